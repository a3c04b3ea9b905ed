# A failed check tells anyone its count, and an editor its rows, until the job's rules may have changed.
- sql: CREATE TABLE t (id INT PRIMARY KEY, code VARCHAR(20), amount INT); INSERT INTO t VALUES (1, 'fine', 1)
- call: POST /jobs
  body: {definition: &job {name: t, mode: merge, deletes: remove, source: {connection: shop, table: t}, target: {connection: warehouse, table: t},
    checks: [{column: amount, min: 0, max: 9.0}, {sql: "SELECT code FROM {table} WHERE amount = 5"}]}}
- {call: POST /jobs/t/runs, body: {date: "20240310"}, ends: succeeded, has: ['"verdict":"passed"']}
- sql: INSERT INTO t VALUES (2, 'quoted-value', 5)
- {call: POST /jobs/t/runs, body: {date: "20240311"}, ends: failed, has: ['"code":"check_failed"', quoted-value], save: {run: id}}
- {as: viewer, call: GET /runs/<<run>>, has: [1 row is wrong], lacks: [quoted-value]}
- {as: viewer, call: GET /runs, lacks: [quoted-value]}
- {as: viewer, call: GET /jobs/t/checks, has: ['"verdict":"failed","count":1'], lacks: [quoted-value]}
- {call: "GET /ready?connection=warehouse&table=t&date=20240310", has: ['"ready":false', 1 row is wrong]}
- call: PUT /jobs/t
  body: {version: 1, definition: {<<: *job, source: {connection: shop, table: t, mask: {code: hash}}}}
- {call: GET /runs/<<run>>, has: [1 row is wrong], lacks: [quoted-value]}
- {call: POST /jobs/t/runs, body: {date: "20240311", agreed: [ignore_checks]}, ends: succeeded, has: ['"verdict":"warned"'], lacks: [quoted-value]}
- {call: "GET /ready?connection=warehouse&table=t&date=20240310", lacks: ['"ready":false']}
- call: PUT /jobs/t
  body: {version: 2, definition: {<<: *job, checks: [{not_null: missing}]}}
  status: 422
  has: [has no column missing]
