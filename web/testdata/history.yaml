- sql: CREATE TABLE t (id INT PRIMARY KEY, made DATE); INSERT INTO t VALUES (1, CURDATE())
- call: POST /apply
  body:
    jobs:
      - &first {name: first, mode: replace, source: {connection: shop, table: t}, target: {connection: warehouse, table: first}}
      - &second {name: second, mode: replace, after: first, source: {connection: shop, table: t}, target: {connection: warehouse, table: second}}

# An earlier version follows the job that it runs after, and not whichever takes that job's old name.
- {call: PUT /jobs/second, body: {version: 1, definition: {<<: *second, description: edited}}}
- {call: PUT /jobs/first, body: {version: 1, definition: {<<: *first, name: renamed}}}
- {call: POST /jobs, body: {definition: {<<: *first, target: {connection: warehouse, table: other}}}}
- {call: POST /jobs/second/restore, body: {version: 1}, has: ['"after":["renamed"]'], lacks: [edited]}
