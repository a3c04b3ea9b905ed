- sql: >
    CREATE TABLE codes (name VARCHAR(20) PRIMARY KEY, amount INT);
    INSERT INTO codes VALUES ('small', 1), ('secret-key', 1000);
    CREATE TABLE events (id INT PRIMARY KEY, created_at INT, updated_at INT);
    INSERT INTO events VALUES (7701, 1710000000, 1710000000)
- call: POST /apply
  body:
    jobs:
      - {name: codes, mode: replace, source: {connection: shop, table: codes, columns: [name, {name: amount, type: TINYINT}]}, target: {connection: warehouse, table: codes}}
      - {name: events, mode: merge, deletes: remove, source: {connection: shop, table: events}, target: {connection: warehouse, table: events}, created: {column: created_at, unit: seconds}, updated: {column: updated_at, unit: seconds}}
      - {name: daily, mode: append, after: events, source: {connection: shop, table: events}, target: {connection: warehouse, table: daily, partition: "pt=${bizdate}"}}

# A viewer sees that a row was rejected, but nowhere which.
- {as: editor, call: POST /jobs/codes/runs, ends: failed, has: [secret-key], save: {run: id}}
- {as: editor, call: GET /runs/<<run>>/rejects, has: [secret-key, '"column":"amount"']}
- {as: editor, call: GET /runs/<<run>>/statements, has: [SELECT]}
- {as: editor, call: "GET /runs/<<run>>/log?level=error&search=SECRET-k", has: [secret-key], lacks: ['"level":"info"']}
- {as: editor, call: "GET /runs/<<run>>/log?after=1&limit=1", has: ['"lines":[{"line":2,', '"more":true']}
- {as: editor, call: "GET /runs/<<run>>/log?attempt=2", status: 404}
- {as: viewer, call: GET /runs/<<run>>, has: [Rows were rejected], lacks: [secret-key]}
- {as: viewer, call: "GET /runs?job=codes&status=failed", has: ['"total":1'], lacks: [secret-key]}
- {as: viewer, call: GET /jobs, lacks: [secret-key]}
- {as: viewer, call: GET /jobs/codes, lacks: [secret-key]}
- {as: viewer, call: GET /runs/<<run>>/log.txt, has: [only editors], lacks: [secret-key]}
- {as: viewer, call: "GET /runs/<<run>>/log?search=secret-k", has: ['"lines":[]']}

# A chain, and whether its tables are ready.
- {as: viewer, call: "GET /ready?connection=warehouse&table=events&date=20240310", has: ['{"ready":false']}
- {call: POST /jobs/events/runs, body: {date: 10 March}, status: 422, has: ['"path":"date"']}
- {call: POST /jobs/events/runs, body: {date: "20240310", with_followers: true}, ends: succeeded, save: {run: id}}
- {call: GET /runs/3, ends: succeeded, has: ['"job":"daily"']}
- {as: viewer, call: "GET /ready?connection=warehouse&table=daily&date=20240310", has: ['{"ready":true']}
- {as: viewer, call: "GET /ready?connection=warehouse&table=daily&date=20240309", has: ['{"ready":false']}
- {as: viewer, call: "GET /ready?connection=warehouse&table=events&date=20240309", has: ['{"ready":true']}
- {as: viewer, call: "GET /ready?connection=warehouse&table=events&date=20240311", has: ['{"ready":false']}
- {as: viewer, call: "GET /ready?connection=warehouse&table=nothing&date=20240310", status: 404}

# Consent is for one run, and is recorded.
- {call: POST /runs/3/again, status: 409, has: ['"code":"repeat_append"']}
- {call: POST /runs/3/again, body: {agreed: [repeat_append]}, ends: succeeded, has: ['"target_rows":2']}
- {call: "GET /audit?subject=daily", has: [Agreed to repeat_append.]}

# Verify finds a change that left the update time alone.
- sql: UPDATE events SET created_at = created_at + 1
- {call: POST /jobs/events/runs, body: {task: verify}, ends: failed, has: [id=7701], save: {run: id}}
- {as: viewer, call: GET /runs/<<run>>/log, has: ['"changed":1'], lacks: [id=7701]}
- {call: POST /jobs/events/runs, body: {task: repair}, ends: succeeded, has: ['"repaired":true']}

- {call: POST /jobs/codes/backfills/preview, body: &range {from: "20240308", to: "20240309"}, has: ['"business_date":"20240309"']}
- {call: POST /jobs/events/backfills, body: {from: "20240310", to: "20240310"}, has: ['"total":0', '"finished":true']}
- {call: POST /jobs/events/backfills/preview, body: *range, has: ['"follower":true']}
- {call: POST /jobs/events/backfills, body: {from: "20240308", to: "20240309", with_followers: false}, has: ['"total":2'], save: {backfill: id}}
- {call: POST /backfills/<<backfill>>/cancel}
- {call: "GET /runs?backfill=<<backfill>>&from=20240309&search=even", has: ['"total":1']}

# A date that has not ended is not ready, whatever has run for it.
- {call: POST /jobs/events/runs, body: {date: "20991231"}, ends: succeeded}
- {call: "GET /ready?connection=warehouse&table=events&date=20991231", has: ['{"ready":false']}
