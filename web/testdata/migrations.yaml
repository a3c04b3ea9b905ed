- sql: CREATE TABLE users (id INT PRIMARY KEY, updated_at DATETIME); INSERT INTO users VALUES (1, '2024-03-10'); CREATE TABLE stock (id INT PRIMARY KEY)

# Settings for all tables are checked once, by the migration's own keys.
- call: POST /apply
  body:
    migrations:
      - <<: &all {name: all, source: {connection: shop, tables: ["*"]}, target: {connection: warehouse, table: "ods_{table}"}, deletes: remove}
        retries: 99
  status: 422
  has: ['"migrations[all].retries"']
- {call: POST /apply, body: {migrations: [{<<: *all, after: [nobody]}]}, status: 422, has: ['"migrations[all].after"'], lacks: [overrides]}

- {call: POST /apply, body: {migrations: [*all]}, has: [created]}
- {call: POST /jobs/all.users/runs, ends: succeeded}
- call: POST /apply
  body: &settings
    migrations:
      - <<: *all
        source: {connection: shop, tables: ["*"], computed: {twice: id * 2}}
        reread_days: 7
        overlap: 2h
        retries: 0
        timeout: 3h
        max_rejects: 5
        after: [all.users]
  has: [updated]
- {call: GET /jobs/all.users, has: ['"reread_days":7', '"overlap":"2h"', '"retries":0', '"timeout":"3h"', '"max_rejects":5', '"twice":"id * 2"'], lacks: ['"after"']}
- {call: GET /jobs/all.stock, has: ['"after":["all.users"]'], lacks: [reread_days]}

# A table that is loaded gains the computed column, and the rules then stand as they are.
- {call: POST /jobs/all.users/runs, ends: succeeded}
- {call: POST /apply, body: *settings, has: [unchanged]}
- {call: GET /export, has: ['"reread_days":7'], lacks: [overrides]}
