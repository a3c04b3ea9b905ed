a changed or deleted row closes its version:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, v TEXT); INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c')
    job: {mode: history}
    now: 2024-03-11T02:00:00+08:00
    date: "20240228"
    instances: 4
    rows: [1|a|20240228|99991231, 2|b|20240228|99991231, 3|c|20240228|99991231]
  - mysql: UPDATE t SET v = 'A' WHERE id = 1; DELETE FROM t WHERE id = 2; INSERT INTO t VALUES (4, 'd')
    date: "20240301"
    instances: 3
    result: {added: 1, changed: 1, removed: 1, unchanged: 1}
    rows: &second
      - 1|A|20240301|99991231
      - 1|a|20240228|20240229
      - 2|b|20240228|20240229
      - 3|c|20240228|99991231
      - 4|d|20240301|99991231
  - {date: "20240301", instances: 0, rows: *second}
  - {date: "20240229", fails: has reached business date 20240301, rows: *second}
  - {date: "20240312", fails: is yet to come, rows: *second}
  - {mysql: "INSERT INTO t VALUES (2, 'b')", task: verify, fails: 1 row is missing}
  - {date: "20240301", fails: "past day's snapshot", rows: *second}
  - date: "20240302"
    rows:
      - 1|A|20240301|99991231
      - 1|a|20240228|20240229
      - 2|b|20240228|20240229
      - 2|b|20240302|99991231
      - 3|c|20240228|99991231
      - 4|d|20240301|99991231
  - {task: verify}

the latest date can be run again, and replaces its own versions:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, v TEXT); INSERT INTO t VALUES (1, 'a'), (2, 'b')
    job: {mode: history}
    now: 2024-03-11T02:00:00+08:00
    date: "20240309"
  - mysql: UPDATE t SET v = 'wrong' WHERE id = 1; INSERT INTO t VALUES (3, 'wrong')
    date: "20240310"
  - mysql: UPDATE t SET v = 'right'; DELETE FROM t WHERE id = 3
    date: "20240310"
    rows: [1|a|20240309|20240309, 1|right|20240310|99991231, 2|b|20240309|20240309, 2|right|20240310|99991231]

a history whose source is emptied:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)
    job: {mode: history}
    now: 2024-03-11T02:00:00+08:00
    date: "20240301"
  - {mysql: DELETE FROM t, date: "20240302", fails: allow_empty, rows: [1|20240301|99991231]}
  - {date: "20240302", agree: [allow_empty], crash_at: Check}
  - {date: "20240302", rows: [1|20240301|20240301], partitions: [end_date=20240301]}
  - {mysql: INSERT INTO t VALUES (1), date: "20240303", rows: [1|20240301|20240301, 1|20240303|99991231]}

a history that someone else began goes on from its last date:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, v TEXT); INSERT INTO t VALUES (1, 'new'), (2, 'b')
    odps:
      - CREATE TABLE ods (id BIGINT, v STRING, start_date STRING) PARTITIONED BY (end_date STRING);
      - INSERT INTO ods PARTITION (end_date='99991231') VALUES (1, 'old', '20240305'), (2, 'b', '20230101');
    job: {mode: history}
    now: 2024-03-11T02:00:00+08:00
    fails: overwrite_existing
  - {agree: [overwrite_existing], date: "20240304", fails: has reached business date 20240305}
  - {agree: [overwrite_existing], date: "20240310", rows: [1|new|20240310|99991231, 1|old|20240305|20240309, 2|b|20230101|99991231]}

a history needs a key, and leaves the source's own dates their values:
  - mysql: CREATE TABLE t (id INT, start_date TEXT, end_date TEXT); INSERT INTO t VALUES (1, 'from', 'to')
    job: {mode: history}
    now: 2024-03-11T02:00:00+08:00
    fails: has no primary key
  - job: {key: [id]}
    rows: [1|from|to|20240310|99991231]

a new column begins new versions, and a rebuild masks the closed ones:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, phone TEXT); INSERT INTO t VALUES (1, '13800001111')
    job: {mode: history, new_columns: follow}
    now: 2024-03-11T02:00:00+08:00
    date: "20240301"
  - mysql: ALTER TABLE t ADD tier INT DEFAULT 5
    date: "20240302"
    rows: [1|13800001111|20240301|~|20240301, 1|13800001111|20240302|5|99991231]
  - job: {source: {mask: {phone: "keep:3,4"}}}
    task: rebuild
  - {rows: ["1|138****1111|20240301|~|20240301", "1|138****1111|20240302|5|99991231"]}

a deleted row is marked, and one that comes back is unmarked:
  - mysql: |
      CREATE TABLE t (id INT PRIMARY KEY, made DATE, changed INT);
      INSERT INTO t VALUES (1, '2024-01-01', 1700000000), (2, '2024-01-01', 1700000000), (3, '2024-01-02', 1710000000)
    job: {mode: merge, deletes: mark, created: made, updated: changed, reread_days: 0, source: {columns: [id]}}
    now: 2024-03-11T02:00:00+08:00
    rows: [1|~|20240101, 2|~|20240101, 3|~|20240102]
  - {mysql: DELETE FROM t WHERE id < 3, task: verify, fails: 2 extra}
  - result: {removed: 2}
    rows: &marked ["1|2024-03-11 02:00:00|20240101", "2|2024-03-11 02:00:00|20240101", 3|~|20240102]
  - {now: 2024-03-12T02:00:00+08:00, instances: 0, result: {removed: 0}, rows: *marked}
  - {task: verify}
  - mysql: INSERT INTO t VALUES (1, '2024-01-01', 1700000000)
    instances: 3
    rows: [1|~|20240101, "2|2024-03-11 02:00:00|20240101", 3|~|20240102]
  - {mysql: "INSERT INTO t VALUES (2, '2024-01-03', 1700000000)", task: verify, fails: 1 changed}
  - {rows: &back [1|~|20240101, 2|~|20240103, 3|~|20240102]}
  - {mysql: DELETE FROM t, job: {reread_days: null}, fails: allow_empty, rows: *back}

an archive begins to mark its rows, and a mirror asks before it removes them:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1), (2)
    job: {mode: merge, deletes: keep}
    now: 2024-03-11T02:00:00+08:00
  - {mysql: DELETE FROM t WHERE id = 1, rows: ["1", "2"]}
  - {job: {deletes: mark}, rows: &marked ["1|2024-03-11 02:00:00", 2|~]}
  - {job: {deletes: remove}, fails: accept_loss, rows: *marked}

marks in a Delta table:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, v TEXT); INSERT INTO t VALUES (1, 'a'), (2, 'b')
    job: {mode: merge, deletes: mark, target: {delta: true}}
    now: 2024-03-11T02:00:00+08:00
  - {mysql: DELETE FROM t WHERE id = 1, rows: ["1|a|2024-03-11 02:00:00", 2|b|~]}

the source's own deleted_at is never taken for the mark:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, deleted_at DATETIME); INSERT INTO t VALUES (1, '2020-01-01')
    job: {mode: merge, deletes: keep}
  - {job: {deletes: mark}, fails: holds values of the source}
  - job: {source: {columns: [id, {name: deleted_at, as: removed_at}]}}
    rows: ["1|2020-01-01 00:00:00|~"]

a history whose current versions someone drops says so:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)
    job: {mode: history}
    date: "20240310"
  - {odps: ["ALTER TABLE ods DROP PARTITION (end_date='99991231');"], date: "20240320", says: [dropped]}

a history does not lose the values of a gone column when its first date is run again:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, w TEXT); INSERT INTO t VALUES (1, 'x')
    job: {mode: history}
    now: 2024-03-11T01:00:00+08:00
    date: "20240310"
  - {mysql: ALTER TABLE t DROP w, decide: [w, "null"], rows: [1|x|20240310|99991231]}
  - {mysql: ALTER TABLE t ADD w TEXT, fails: accept_loss, rows: [1|x|20240310|99991231]}
