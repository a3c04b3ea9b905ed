# A server's own words may quote a row. A viewer never sees them, and with rules they are not even stored.
- sql: CREATE TABLE t (id INT PRIMARY KEY, token VARCHAR(40)); INSERT INTO t VALUES (1, '6ccd780c-baba-1026-9564-5b8c656024db')
- call: POST /apply
  body:
    connections:
      - {name: open, type: mysql, host: 127.0.0.1, port: <<port>>, user: <<database>>, password: <<password>>, database: <<database>>, timezone: UTC}
    jobs:
      - {name: plain, mode: replace, source: {connection: open, table: t, where: "uuid_to_bin(token) IS NOT NULL"}, target: {connection: warehouse, table: a}}
      - name: masked
        mode: replace
        source: {connection: open, table: t, where: "uuid_to_bin(token) IS NOT NULL", mask: {token: hash}}
        target: {connection: warehouse, table: b}
- sql: INSERT INTO t VALUES (2, 'row-marker')
- {call: POST /jobs/plain/runs, ends: failed, has: [row-marker], save: {run: id}}
- {as: editor, call: GET /runs/<<run>>/log, has: [row-marker]}
- {as: viewer, call: GET /runs/<<run>>, has: [MySQL refused the query, "1411"], lacks: [row-marker]}
- {as: viewer, call: GET /runs/<<run>>/log, lacks: [row-marker]}
- {as: viewer, call: "GET /runs/<<run>>/log?search=row-marker", lacks: [only editors]}
- {as: viewer, call: GET /runs, lacks: [row-marker]}
- {as: viewer, call: GET /jobs, lacks: [row-marker]}
- {as: viewer, call: GET /jobs/plain, lacks: [row-marker]}
- {as: viewer, call: GET /overview, lacks: [row-marker]}
- {call: POST /jobs/masked/runs, ends: failed, has: ["1411"], lacks: [row-marker], save: {run: id}}
- {call: GET /runs/<<run>>/log, lacks: [row-marker]}
