- sql: CREATE TABLE users (id INT PRIMARY KEY, password_hash TEXT) COMMENT '用户'
- {as: viewer, call: GET /connections/SHOP, has: ['"has_secret":true', '"version":1']}
- {as: editor, call: POST /connections/shop/test, has: ['"ok":true']}
- {as: editor, call: POST /connections/warehouse/test, has: ['"ok":true']}
- {as: editor, call: GET /connections/shop/source-tables, has: [用户, '"protected":true']}
- {as: editor, call: "GET /connections/shop/source-table?table=missing", status: 404}
- {as: editor, call: GET /connections/warehouse/source-tables, status: 422}
- {as: editor, call: GET /connections/warehouse/target-tables, has: ['"items":[]']}

# The report of an examination is kept. An editor can read it, but not have tables made.
- {as: editor, call: GET /connections/warehouse/doctor, status: 404}
- {as: editor, call: POST /connections/warehouse/doctor, status: 403}
- {call: POST /connections/shop/doctor, status: 422}
- {call: POST /connections/warehouse/doctor, has: ['"ok":true', One script can rename two tables]}
- {as: editor, call: GET /connections/warehouse/doctor, has: ['"ok":true', finished_at]}

# A blank secret is the saved one, but only for the same host with no weaker TLS.
- call: POST /drafts/connection/test
  body: {saved: shop, definition: &shop {name: shop, type: mysql, host: 127.0.0.1, port: <<port>>, user: <<database>>, database: <<database>>, timezone: UTC}}
  has: ['"ok":true']
- {call: POST /drafts/connection/test, body: {definition: {<<: *shop, password: marker-hidden}}, has: ['"ok":false', '"kind":"login"']}
- {call: POST /drafts/connection/test, body: {saved: shop, definition: {<<: *shop, host: localhost}}, status: 422, has: ['"path":"password"']}
- {call: PUT /connections/shop, body: {version: 1, definition: {<<: *shop, port: 1}}, status: 422, has: ['"path":"password"']}
- {call: PUT /connections/shop, body: {version: 1, definition: {<<: *shop, tls: disabled}}, status: 422, has: [TLS is now weaker]}
- {call: PUT /connections/shop, body: {version: 1, definition: {<<: *shop, password_env: HOME}}, status: 422, has: [never reads]}
- {call: PUT /connections/shop, body: {version: 1, definition: *shop}, has: ['"version":2']}
- {call: PUT /connections/shop, body: {version: 1, definition: *shop}, status: 409, has: [admin has changed shop]}
- {call: POST /connections, body: {definition: {<<: *shop, name: Shop}}, status: 422, has: [already a connection]}
- {call: POST /connections/shop/test, has: ['"ok":true']}

# Jobs share their connection's password, and follow its name.
- {call: PUT /connections/shop, body: {version: 2, definition: *shop, forget_secrets: true}, has: ['"has_secret":false']}
- call: POST /jobs
  body: {definition: {name: users, mode: replace, source: {connection: shop, table: users, columns: [id]}, target: {connection: warehouse, table: users}}}
  has: [could not be checked]
- {call: PUT /connections/shop, body: {version: 3, definition: {<<: *shop, password: marker-hidden}}}
- {call: POST /jobs/users/runs, ends: failed, has: ['"kind":"login"'], save: {run: id}}
- {as: viewer, call: GET /runs/<<run>>/log.txt, has: [ERROR], lacks: [only editors]}
- {call: PUT /connections/shop, body: {version: 4, definition: {<<: *shop, name: store, password: <<password>>}}}
- {call: POST /runs/<<run>>/again, ends: succeeded}
- {call: "GET /jobs?connection=store", has: ['"connection":"store"']}

- {as: viewer, call: DELETE /connections/store, status: 403}
- {call: DELETE /connections/store, status: 409, has: [the job users uses it]}
- {call: DELETE /jobs/users}
- {call: DELETE /connections/store}
- {call: "GET /audit?area=connection", has: ["Changed protect, timezone.", "Saved the connection's secrets.", Deleted the connection.]}

# Only an admin can lend a connection the machine's credentials, and only for the vendor's endpoints.
- {as: editor, call: POST /connections, body: {definition: &role {name: role, type: maxcompute, endpoint: "http://127.0.0.1:1/api", project: ods, credentials: environment}}, status: 403}
- {as: editor, call: POST /drafts/connection/test, body: {definition: *role}, status: 403}
- {as: editor, call: POST /apply, body: {connections: [*role]}, status: 403}
- {call: POST /connections, body: {definition: *role}, status: 422, has: ['"path":"endpoint"']}
- {call: POST /drafts/connection/test, body: {definition: *role}, status: 422, has: ['"path":"endpoint"']}
