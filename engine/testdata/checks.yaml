# Checks. `checks` lists each verdict with its count, and `sample` the wrong rows that the first failed check shows.

the rows of a copy are judged with no SQL, and stop the write:
  - mysql: |
      CREATE TABLE t (id INT PRIMARY KEY, no VARCHAR(9), state VARCHAR(9), amount DECIMAL(8,2), user_id INT);
      INSERT INTO t VALUES (1, 'a', 'new', 0, 7), (2, NULL, 'paid', 99.5, 8), (3, NULL, NULL, NULL, 9)
    job:
      checks:
        - not_null: [id, user_id]
        - unique: no
        - {column: state, values: [new, paid]}
        - {column: amount, min: 0, max: 99.50}
        - min_rows: 3
    checks: [passed 0, passed 0, passed 0, passed 0, passed 0, passed 3]
    instances: 1
  - mysql: INSERT INTO t VALUES (4, 'a', 'Paid', 99.51, NULL), (5, 'a', 'new', -0.01, 1), (6, 'A', 'new', 1, NULL)
    fails: The check “user_id is never NULL” failed. 2 rows are wrong. 3 more checks failed. Nothing was written.
    checks: [passed 0, failed 2, failed 3, failed 1, failed 2, passed 6]
    sample: [4|NULL, 6|NULL]
    rows: &first [1|a|new|0|7, 2|~|paid|99.5|8, 3|~|~|~|9]
    instances: 0
  - job: {checks: [{unique: [no, state]}]}
    checks: [failed 2]
    fails: no, state is unique
    sample: [a|new|2]
    rows: *first
  - agree: [ignore_checks]
    checks: [warned 2]
    result: {written: 6}
  - job: {checks: [{unique: no, warn: true, name: Order numbers}]}
    says: [The check “Order numbers” failed. 3 rows are wrong.]
    checks: [warned 3]

MaxCompute gives the verdicts that the streamed rows gave:
  - mysql: |
      CREATE TABLE t (id INT PRIMARY KEY, no VARCHAR(9), amount DECIMAL(8,2), ratio DOUBLE, day DATE, at DATETIME, ts TIMESTAMP(6) NULL, unix BIGINT);
      INSERT INTO t VALUES (1, 'it''s', 10, 0.5, '2024-03-01', '2024-03-01 10:00:00', '2024-03-01 10:00:00.5', 1709258400),
        (2, 'it''s', 9.99, 1.5, '2024-02-29', '2024-03-01 09:59:59', NULL, 1709258300), (3, NULL, -10.01, NULL, NULL, '9999-01-01 00:00:00', NULL, NULL)
    now: 2024-03-01T12:00:00+08:00
    job:
      mode: merge
      deletes: keep
      checks:
        - {not_null: no, warn: true}
        - {unique: no, warn: true}
        - {column: no, values: ["it's"], warn: true}
        - {column: amount, min: -10, max: 9.995, warn: true}
        - {column: ratio, max: 1, warn: true}
        - {column: day, min: 2024-03-01, warn: true}
        - {column: at, min: "2024-03-01 10:00:00", warn: true}
        - {column: id, values: [1, 3], warn: true}
        - {column: at, fresh_within: 3h}
        - {column: unix, unit: seconds, fresh_within: 1h, warn: true}
        - {column: day, fresh_within: 1h}
    checks: &all [warned 1, warned 2, passed 0, warned 2, warned 1, warned 1, warned 1, warned 1, passed 2h, warned 2h, passed 0h]
  - mysql: DELETE FROM t
    checks: *all
    sample: [3|NULL]

a run that reads some rows never passes a table that breaks a check:
  - mysql: |
      CREATE TABLE t (id INT PRIMARY KEY, no INT, user_id INT, changed DATETIME);
      INSERT INTO t VALUES (1, 1, NULL, '2024-01-01'), (2, 2, 2, '2024-01-02'), (3, 3, 3, '2024-03-01')
    job: {mode: merge, deletes: remove, updated: changed, reread_days: 0}
  - {}
  - job: {checks: [{not_null: user_id}, {unique: id}]}
    result: {read: 1}
    fails: The run's rows are in the target
    checks: [failed 1, passed 0]
    sample: [1|NULL]
    instances: 2
  - fails: 1 row is wrong
  - mysql: UPDATE t SET user_id = 1, changed = '2024-03-02' WHERE id = 1
    checks: [passed 0, passed 0]
  - checks: [passed 0, passed 0]
    instances: 0
  - mysql: INSERT INTO t VALUES (4, 2, NULL, '2024-03-03')
    fails: At least 1 row is wrong. Nothing was written.
  - mysql: UPDATE t SET user_id = 4 WHERE id = 4
    job: {checks: [{not_null: user_id}, {unique: no}]}
    fails: no is unique
    checks: [passed 0, failed 2]
    sample: [2|2]

a stream pays for SQL once an hour, unless a check has failed:
  - mysql: |
      CREATE TABLE t (id INT PRIMARY KEY, no INT, user_id INT, changed DATETIME);
      INSERT INTO t VALUES (1, 1, 1, '2024-01-01'), (2, 2, 2, '2024-03-01')
    job:
      mode: merge
      deletes: remove
      updated: changed
      reread_days: 0
      target: {delta: true}
      checks: [{not_null: user_id}, {unique: no}, {max_shrink_percent: 50}, {sql: "SELECT * FROM {table} WHERE user_id < 0"}]
  - {}
  - mysql: INSERT INTO t VALUES (3, 1, 3, '2024-03-02')
    task: stream
    checks: [passed 0, skipped 0, passed 3, skipped 0]
    instances: 0
  - mysql: INSERT INTO t VALUES (4, 4, NULL, '2024-03-03')
    task: stream
    fails: Nothing was written
    instances: 0
  - mysql: UPDATE t SET user_id = 4 WHERE id = 4
    task: stream
    days_later: 1
    fails: no is unique
    checks: [passed 0, failed 2, passed 4, passed 0]
    instances: 2
  - task: stream
    fails: no is unique
  - mysql: UPDATE t SET no = 3, changed = '2024-03-04' WHERE id = 3
    task: stream
    checks: [passed 0, passed 0, passed 4, passed 0]
    instances: 1

another writer's rows are found:
  - mysql: CREATE TABLE t (id INT, user_id INT); INSERT INTO t VALUES (1, 1)
    job: {mode: append, checks: [{not_null: user_id}]}
    date: "20240301"
  - date: "20240302"
    checks: [passed 0]
    instances: 0
  - odps: ["INSERT INTO ods VALUES (9, NULL)"]
    date: "20240303"
    fails: The run's rows are in the target
  - odps: ["INSERT OVERWRITE TABLE ods SELECT id, COALESCE(user_id, 0) FROM ods"]
    checks: [passed 0]
    rows: [1|1, 1|1, 1|1, 9|0]

a table may shrink only so far:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1), (2), (3), (4), (5)
    job: {mode: merge, deletes: remove, checks: [{max_shrink_percent: 20}]}
  - mysql: DELETE FROM t WHERE id = 5
    checks: [passed 4]
  - mysql: DELETE FROM t WHERE id = 4
    fails: It has 3 rows, against 4 before (-25%). Nothing was written.
  - fails: against 4 before
    rows: ["1", "2", "3", "4"]
  - agree: [ignore_checks]
    rows: ["1", "2", "3"]
  - checks: [passed 3]

each date's partition is counted against the dates before it:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, day CHAR(8)); INSERT INTO t VALUES (1, '20240301'), (2, '20240301'), (3, '20240302'), (4, '20240302'), (5, '20240302'), (6, '20240303')
    job: {source: {where: "day = '${bizdate}'"}, target: {partition: "pt=${bizdate}"}, checks: [{max_shrink_percent: 50}, {max_change_percent: 50}]}
    date: "20240301"
    says: [no earlier count]
  - date: "20240302"
    checks: [passed 3, passed 3]
  - date: "20240303"
    fails: against 3 before
    says: ["against an average of 3 (-60%)"]
    partitions: [pt=20240301, pt=20240302]
  - date: "20240301"
    checks: [passed 2, passed 2]

a log is counted by the rows of its date:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, made DATETIME); INSERT INTO t VALUES (1, '2024-03-01 10:00:00'), (2, '2024-03-01 11:00:00'), (3, '2024-03-02 11:00:00')
    job: {mode: window, created: made, checks: [{min_rows: 2}]}
    date: "20240301"
    checks: [passed 2]
  - date: "20240302"
    fails: It has 1 row. Nothing was written.
  - job: {mode: append, source: {where: "DATE(made) = '${bizdate}'"}, target: {table: ods_added}}
    date: "20240301"
    checks: [passed 2]
  - date: "20240302"
    fails: It has 1 row. Nothing was written.

samples have no value that the rules hide:
  - mysql: |
      CREATE TABLE t (id INT PRIMARY KEY, phone VARCHAR(20), secret VARCHAR(9), note VARCHAR(9));
      INSERT INTO t VALUES (1, '13800001111', 'hush', NULL), (2, '13800001111', 'hush', 'x')
    job: {mode: merge, deletes: keep}
  - mysql: DELETE FROM t WHERE id = 1
    job: {source: {exclude: [secret], mask: {phone: "keep:3,0"}}, checks: [{sql: "SELECT * FROM {table}"}, {not_null: note}]}
    fails: 2 rows are wrong
    checks: [failed 2, failed 1]
    sample: []
  - job: {checks: [{not_null: secret}]}
    fails: "checks[0]: secret is excluded"
  - job: {checks: [{column: phone, values: [a]}]}
    fails: phone is masked
  - mysql: INSERT INTO t VALUES (3, '13800001111', 'hush', 'x')
    job: {checks: [{unique: phone}]}
    fails: Nothing was written
    sample: ["138********|2"]

a check that does not fit its table says why:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(9))
    job: {checks: [{not_null: nme}]}
    fails: "checks[0]: ods has no column nme to check."
  - {job: {checks: [{column: id, min: low}]}, fails: low is not a value of id}
  - {job: {checks: [{column: id, min: 2, max: 1}]}, fails: No value is from 2 to 1}
  - {job: {checks: [{column: name, min: 1}]}, fails: cannot judge}
  - {job: {checks: [{column: id, fresh_within: 1h}]}, fails: Give the check their unit}
  - {job: {checks: [{sql: DROP TABLE ods}]}, fails: Only a SELECT}
  - {job: {checks: [{not_null: id, unique: id}]}, fails: are two checks}
  - {job: {checks: [{min: 1}]}, fails: Name the column}
  - {job: {checks: [{warn: true}]}, fails: not complete}

a SQL job's checks share one instance, and its SELECT is kept:
  - odps:
      - CREATE TABLE ods_in (id BIGINT, total BIGINT)
      - CREATE TABLE ods (id BIGINT, total BIGINT) PARTITIONED BY (pt STRING)
      - INSERT INTO ods_in VALUES (1, 5), (2, 6)
    job:
      mode: sql
      source: {connection: "", table: ""}
      target: {partition: "pt=${bizdate}"}
      sql: INSERT OVERWRITE TABLE ods PARTITION (pt='${bizdate}') SELECT * FROM ods_in; SELECT SUM(total) AS total FROM ods_in
      checks:
        - {not_null: total}
        - {unique: id}
        - {max_shrink_percent: 10}
        - {sql: "SELECT id FROM {table} WHERE pt = '${bizdate}' AND total > 100 -- too much"}
    date: "20240301"
    checks: [passed 0, passed 0, passed 2, passed 0]
    result: {outputs: [{statement: 2, columns: [total], rows: [["11"]], total: 1}]}
    instances: 3
  - odps: ["INSERT OVERWRITE TABLE ods_in VALUES (1, 500)"]
    date: "20240302"
    fails: against 2 before
    checks: [passed 0, passed 0, failed 1, failed 1]
  - fails: against 2 before
  - odps: ["INSERT OVERWRITE TABLE ods_in VALUES (1, 5), (2, 7)"]
    checks: [passed 0, passed 0, passed 2, passed 0]
  - job: {checks: [{sql: SELECT nothing FROM ods_in, warn: true}, {unique: id}, {sql: SELECT id FROM ods_in WHERE total = 7}]}
    fails: 1 row is wrong
    says: [MaxCompute refused its SELECT]
    checks: [warned 0, passed 0, failed 1]

only current versions and rows that are not marked are checked:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, no INT); INSERT INTO t VALUES (1, 1), (2, 2), (3, NULL)
    job: {mode: history}
    date: "20240301"
  - mysql: UPDATE t SET no = id
    job: {checks: [{not_null: no}, {unique: no}, {unique: [id, start_date]}, {max_shrink_percent: 50}]}
    date: "20240302"
    checks: [passed 0, passed 0, passed 0, passed 3]
  - mysql: UPDATE t SET no = NULL WHERE id = 3
    job: {mode: merge, deletes: mark, target: {table: ods_marked}, checks: [{not_null: no, warn: true}, {max_shrink_percent: 40}]}
    checks: [warned 1, passed 3]
  - mysql: DELETE FROM t WHERE id = 3
    checks: [passed 0, passed 2]
  - mysql: DELETE FROM t WHERE id = 2
    fails: It has 1 row, against 2 before

a run with no new file counts the partitions that the table has:
  - files: {a.csv: "id,day\n1,2024-03-10\n"}
    job: {mode: append, created: day, source: {table: "*.csv"}, checks: [{min_rows: 1}]}
    date: "20240310"
  - {job: {partition_by: {column: ds}}, says: [It has 1 row]}
