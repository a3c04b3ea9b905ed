- sql: CREATE TABLE users (id INT PRIMARY KEY)

# Every problem is named by its place, and nothing is saved.
- call: POST /apply
  body:
    connections: [&replica {name: replica, type: mysql, host: 127.0.0.1, port: <<port>>, user: <<database>>, password: <<password>>, database: <<database>>, timezone: UTC}]
    jobs:
      - &east {name: east, mode: replace, after: [west], source: {connection: replica, table: users}, target: {connection: warehouse, table: t, partition: "pt=${bizdate},region=east"}}
      - &west {name: west, mode: append, source: {connection: replica, table: users}, target: {connection: warehouse, table: t, partition: "pt=${bizdate},region=west"}}
      - {name: lost, mode: replace, source: {connection: replica, table: missing}, target: {connection: warehouse, table: a}}
      - {name: typo, mode: replace, source: {connection: shop, table: users, columns: [idd]}, target: {connection: warehouse, table: b}}
  status: 422
  has: ['"jobs[lost].source.table"', '"jobs[typo].source.columns']
- {call: POST /apply, body: {jobs: [{name: a, mdoe: merge}]}, status: 422, has: ['"jobs[a].mdoe"']}
- {call: POST /apply, body: {connections: [*replica, *replica]}, status: 422, has: [listed twice]}
- {call: POST /apply/check, body: &file {jobs: [*east, *west], connections: [*replica]}, has: [created]}
- {call: GET /connections/replica, status: 404}
- {as: editor, call: POST /apply, body: *file, status: 403}

- {call: POST /apply, body: *file, lacks: [unchanged, updated, notice]}
- {call: POST /apply, body: *file, lacks: [created, updated]}
- {call: GET /jobs/east, has: ['"version":1']}
# An editor cannot use apply to test a guess at a password.
- {as: editor, call: POST /apply, body: *file, status: 403}

# Order does not matter, even where a dependency turns round, and what is left out stays.
- {as: editor, call: POST /apply, body: {jobs: [{<<: *west, after: [east]}, {<<: *east, after: []}]}, lacks: [created, unchanged]}
- {call: POST /apply, body: {jobs: [*east]}, status: 422, has: ['"jobs[east].after"']}
- {call: GET /connections, has: ['"total":3']}

# An export holds no secret, and goes back in as it is.
- {as: viewer, call: GET /export, has: [REPLICA_PASSWORD, WAREHOUSE_ACCESS_KEY_SECRET], lacks: [sts_token], save: {export: .}}
- {as: editor, call: POST /apply, body: <<export>>, has: [the saved value is kept], lacks: [created, updated]}
- {call: "GET /export?job=west", has: [replica], lacks: ['"name":"east"', '"name":"shop"']}
- call: POST /apply
  body: {connections: [&unset {<<: *replica, password: "", password_env: HOME, max_connections: 2}]}
  has: [updated]
- {call: POST /connections/replica/test, has: ['"ok":true']}
- {call: POST /apply, body: {connections: [{<<: *unset, host: localhost}]}, status: 422, has: ['"connections[replica].password"']}
- {call: POST /apply, body: {connections: [{<<: *unset, name: fresh}]}, status: 422, has: [The variable HOME is not set]}

# What would change is shown, but for secrets. A connection that has loaded tables leads elsewhere only with consent.
- {call: POST /apply/check, body: {jobs: [{<<: *east, after: [], retries: 1}]}, has: ['"changes":[{"key":"retries","to":"1"}]']}
- sql: INSERT INTO users VALUES (1)
- {call: POST /jobs/east/runs, ends: succeeded}
- call: POST /apply/check
  body: &moved {connections: [{<<: *replica, host: localhost, password: marker-hidden}]}
  has: ['{"key":"host","from":"127.0.0.1","to":"localhost"}', '{"key":"password"}', has loaded tables]
- {call: POST /apply, body: *moved, status: 409, has: ['"code":"repoint"']}
- {call: PUT /connections/replica, body: {version: 2, definition: {<<: *replica, database: other}}, status: 409, has: ['"code":"repoint"']}
- {call: "POST /apply?agreed=repoint", body: *moved, has: [updated]}
- {call: PUT /connections/replica, body: {version: 3, definition: *replica, agreed: [repoint]}}
