an archive is not replaced unasked, though the job no longer says keep:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, changed INT); INSERT INTO t VALUES (1, 1710000000), (2, 1710000000)
    job: {mode: merge, updated: changed, deletes: keep, source: {columns: [id]}}
  - {mysql: DELETE FROM t WHERE id = 1, job: {mode: replace, updated: "", deletes: ""}, fails: accept_loss, rows: ["1", "2"]}
  - {agree: [accept_loss], rows: ["2"]}
  - {rows: ["2"]}

appended rows are not replaced unasked:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, changed INT); INSERT INTO t VALUES (1, 1710000000)
    job: {mode: append}
  - {mysql: UPDATE t SET id = 2, job: {mode: replace}, fails: accept_loss, rows: [1|1710000000]}

appended versions are not merged into one unasked:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, changed INT); INSERT INTO t VALUES (1, 1710000000)
    job: {mode: append}
    date: "20240310"
  - {mysql: UPDATE t SET changed = 1710000001, date: "20240311"}
  - {job: {mode: merge, updated: changed, deletes: keep}, fails: accept_loss, rows: [1|1710000000, 1|1710000001]}
  - {agree: [accept_loss], rows: [1|1710000001]}
  - {rows: [1|1710000001]}

ids that started again are not merged into one unasked:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, made INT); INSERT INTO t VALUES (1, 20240310)
    job: {mode: window, created: made, source: {columns: [id]}}
    date: "20240310"
  - {mysql: UPDATE t SET made = 20240311, date: "20240311"}
  - {job: {mode: merge, updated: made, deletes: keep}, fails: accept_loss, rows: [1|20240310, 1|20240311]}

another key does not merge an archive's rows into one unasked:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, code INT, changed INT); INSERT INTO t VALUES (1, 7, 1710000000)
    job: {mode: merge, updated: changed, deletes: keep, source: {columns: [id, code]}}
  - {mysql: UPDATE t SET id = 2, rows: &both [1|7, 2|7]}
  - {job: {key: code}, fails: accept_loss, rows: *both}

another key is held to the rows of partitions that no one query reads:
  - mysql: |
      CREATE TABLE t (id INT PRIMARY KEY, code INT, made DATE);
      INSERT INTO t WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 10) SELECT i, i % 10, '2024-03-01' + INTERVAL i DAY FROM n
    job: {mode: merge, created: made, updated: made, deletes: keep}
  - {mysql: DELETE FROM t WHERE id = 0, per_statement: 1, job: {key: code}, fails: accept_loss}
  - {job: {key: [code, made]}}

a key that loaded rows lack does not double them:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, code INT, changed INT); INSERT INTO t VALUES (1, NULL, 1710000000)
    job: {mode: merge, updated: changed, deletes: remove, source: {columns: [id, code]}}
  - {mysql: "UPDATE t SET code = 7, changed = 1710000001", job: {key: code}, rows: [1|7]}

a key whose values depend on the zone would double an archive:
  - mysql: CREATE TABLE t (at DATETIME PRIMARY KEY); INSERT INTO t VALUES ('2024-03-10 10:00')
    target: {types: "1.0"}
    job: {mode: merge, updated: at, deletes: keep}
  - {source: {timezone: UTC}, fails: would be there twice, rows: ["2024-03-10 02:00:00"]}
  - {job: {deletes: remove}, fails: accept_loss}
  - {agree: [accept_loss], rows: ["2024-03-10 10:00:00"]}

another unit does not put a window's rows in a second partition:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, made BIGINT); INSERT INTO t VALUES (1, 1710000000), (2, 1710000001), (3, 1710000002000)
    job: {mode: window, created: {column: made, unit: seconds}, source: {columns: [id]}}
    date: "20240310"
    rows: &strayed [1|20240310, 2|20240310, 3|00000000]
  - mysql: UPDATE t SET made = made * 1000 WHERE id < 3
    job: {created: {column: made, unit: milliseconds}}
    fails: accept_loss
    rows: *strayed
  - {task: repair, fails: accept_loss, rows: *strayed}
  - {agree: [accept_loss], rows: [1|20240310, 2|20240310, 3|20240310]}

with no key, another unit is refused if it moves rows:
  - mysql: CREATE TABLE t (id INT, made BIGINT); INSERT INTO t VALUES (1, 1710000000), (2, 1710000001), (3, 1710100000000)
    job: {mode: window, created: {column: made, unit: seconds}, source: {columns: [id]}}
    date: "20240311"
  - mysql: UPDATE t SET made = made * 1000 WHERE id < 3
    job: {created: {column: made, unit: milliseconds}}
    fails: would go to other partitions
    rows: *strayed

a window does not add to partitions of another period that it finds:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, made INT); INSERT INTO t VALUES (1, 20240301)
    job: {mode: window, created: made, source: {columns: [id]}}
    date: "20240310"
  - {job: {target: {table: ods_monthly}, partition_by: {period: month}}}
  - {job: {target: {table: ods}}, fails: accept_loss, rows: [1|20240301]}
  - {mysql: ALTER TABLE t DROP PRIMARY KEY, fails: would go to other partitions, rows: [1|20240301]}

a window does not repeat the history that another tool put in one partition:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, made INT); INSERT INTO t VALUES (1, 20240301), (2, 20240310)
    odps: [CREATE TABLE ods (id BIGINT) PARTITIONED BY (pt STRING);, "INSERT INTO ods PARTITION (pt = '20240320') VALUES (1), (9);"]
    job: {mode: window, created: made, source: {columns: [id]}}
    date: "20240310"
    fails: accept_loss
    rows: [1|20240320, 9|20240320]
  - {agree: [accept_loss], rows: &moved [1|20240301, 2|20240310, 9|20240320]}
  - {date: "20240311", rows: *moved}

an edit after half a first window reaches the rows that it wrote:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, name TEXT, made INT); INSERT INTO t VALUES (1, 'abcd', 20240301), (2, 'efgh', 20240310)
    job: {mode: window, created: made, source: {columns: [id, name]}}
    date: "20240310"
    crash_at: Check
  - {job: {source: {mask: {name: "keep:1,1"}}}, date: "20240305", rows: &masked [1|a**d|20240301, 2|e**h|20240310]}

with no key, an edit after half a first window reaches them too:
  - mysql: CREATE TABLE t (id INT, name TEXT, made INT); INSERT INTO t VALUES (1, 'abcd', 20240301), (2, 'efgh', 20240310)
    job: {mode: window, created: made, source: {columns: [id, name]}}
    date: "20240310"
    crash_at: Check
  - {job: {source: {mask: {name: "keep:1,1"}}}, date: "20240305", rows: *masked}

a column that comes with the change to window is filled:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, v INT, made INT); INSERT INTO t VALUES (1, 5, 20240301), (2, 6, 20240311)
    job: {mode: merge, created: made, updated: made, deletes: keep, source: {columns: [id]}}
  - {job: {mode: window, updated: "", source: {columns: [id, v]}}, date: "20240310", rows: [1|5|20240301, 2|6|20240311]}

files are not added again to a target that the job comes back to:
  - files: {a.csv: "id\n1\n"}
    job: {mode: append, source: {table: "*.csv"}}
    rows: ["1"]
  - {job: {target: {table: ods_trial}}, result: {written: 1}}
  - {files: {b.csv: "id\n2\n"}, job: {target: {table: ods}}, rows: ["1", "2"]}

nor does it repeat that history on later dates:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, made INT); INSERT INTO t VALUES (1, 20240301), (2, 20240311)
    odps: [CREATE TABLE ods (id BIGINT) PARTITIONED BY (pt STRING);, "INSERT INTO ods PARTITION (pt = '20240320') VALUES (1), (2);"]
    job: {mode: window, created: made, source: {columns: [id]}}
    date: "20240310"
    fails: accept_loss
  - {agree: [accept_loss]}
  - {date: "20240311", rows: [1|20240301, 2|20240311]}

nor when its first date has no rows:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, made INT); INSERT INTO t VALUES (2, 20240311)
    odps: [CREATE TABLE ods (id BIGINT) PARTITIONED BY (pt STRING);, "INSERT INTO ods PARTITION (pt = '20240320') VALUES (2);"]
    job: {mode: window, created: made, source: {columns: [id]}}
    date: "20240310"
    fails: accept_loss
  - {date: "20240311", fails: accept_loss, rows: [2|20240320]}

ids may start again in a table that a window found empty:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, made INT); INSERT INTO t VALUES (1, 20240310)
    odps: [CREATE TABLE ods (id BIGINT) PARTITIONED BY (pt STRING);]
    job: {mode: window, created: made, source: {columns: [id]}}
    date: "20240310"
  - {mysql: UPDATE t SET made = 20240311, date: "20240311", rows: [1|20240310, 1|20240311]}

a stray that another unit gives a later date is not there twice:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, made BIGINT); INSERT INTO t VALUES (1, 1710000000), (2, 1710000001), (3, 1710100000000)
    job: {mode: window, created: {column: made, unit: seconds}, source: {columns: [id]}}
    date: "20240310"
  - {mysql: UPDATE t SET made = made * 1000 WHERE id < 3, job: {created: {column: made, unit: milliseconds}}}
  - {date: "20240311", rows: [1|20240310, 2|20240310, 3|20240311]}

a key that the source now spells otherwise would double an archive:
  - mysql: CREATE TABLE t (day DATE PRIMARY KEY, changed INT); INSERT INTO t VALUES ('2024-03-10', 1710000000)
    job: {mode: merge, updated: changed, deletes: keep, source: {zero_dates: text, columns: [day]}}
  - {mysql: ALTER TABLE t MODIFY day DATETIME, fails: would be there twice, rows: ["2024-03-10"]}
  - {job: {deletes: remove}, fails: accept_loss}
  - {agree: [accept_loss], rows: ["2024-03-10 00:00:00"]}
  - {job: {deletes: keep}}
  - {mysql: ALTER TABLE t MODIFY day DATETIME(3), fails: would be there twice}
  - {mysql: ALTER TABLE t MODIFY day DATETIME; ALTER TABLE t MODIFY day VARCHAR(30), rows: ["2024-03-10 00:00:00"]}
