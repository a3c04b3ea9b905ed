# A filter that reads the clock picks today's rows for every business date. Saving says so, and a past date asks.
- sql: CREATE TABLE t (id INT PRIMARY KEY, made DATE); INSERT INTO t VALUES (1, CURDATE())
- call: POST /jobs
  body: {definition: &job {name: t, mode: replace, source: {connection: shop, table: t, where: "made >= CURDATE() - INTERVAL 2 DAY"}, target: {connection: warehouse, table: t, partition: "pt=${bizdate}"}}}
  has: [The filter uses CURDATE]
- {call: POST /jobs/t/runs, ends: succeeded}
- {call: POST /jobs/t/runs, body: {date: "20240310"}, ends: failed, has: ['"code":"load_today"']}
- {call: POST /jobs/t/runs, body: {date: "20240310", agreed: [load_today]}, ends: succeeded, has: ['"written":1']}
- call: PUT /jobs/t
  body: {version: 1, definition: {<<: *job, source: {connection: shop, table: t, where: "id > 0 OR 'now()' = ''"}}}
  lacks: [The filter uses]
