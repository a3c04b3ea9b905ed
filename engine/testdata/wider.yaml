rebuilding lets a date gain a time of day:
  - mysql: |
      CREATE TABLE t (id INT, day DATE, paid DATE, changed INT, PRIMARY KEY (id, day));
      INSERT INTO t VALUES (1, '2024-03-01', '2024-03-02', 1600000000), (2, '2024-03-10', NULL, 1710000000)
    job: {mode: merge, updated: changed, deletes: keep, source: {columns: [id, day, paid]}}
  - mysql: DELETE FROM t WHERE id = 1; ALTER TABLE t MODIFY day DATETIME, MODIFY paid TIMESTAMP NULL
    says: ["day has become datetime, which is wider than the target's DATE", make it TIMESTAMP.]
  - {mysql: "INSERT INTO t VALUES (3, '2024-03-10 08:30', NULL, 1710000001)", fails: would lose digits}
  - {task: rebuild, columns: "id BIGINT, day TIMESTAMP_NTZ, paid TIMESTAMP", result: {changes: 0}}
  - result: {changes: 0}
    rows: ["1|2024-03-01 00:00:00|2024-03-02 00:00:00", "2|2024-03-10 00:00:00|~", "3|2024-03-10 08:30:00|~"]
  - {task: verify}

rebuilding lets a time of the 1.0 types gain microseconds:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, at DATETIME(3)); INSERT INTO t VALUES (0, NULL), (1, '2024-03-10 00:30:00.125')
    target: {types: "1.0"}
    job: {mode: append}
    date: "20240309"
  - mysql: ALTER TABLE t MODIFY at DATETIME(6); DELETE FROM t WHERE id = 0; UPDATE t SET id = 2, at = '2024-03-10 08:00:00.000001'
    date: "20240310"
    says: [make it STRING]
    fails: would lose digits
  - {task: rebuild, says: [TO_CHAR(COALESCE(], columns: "id BIGINT, at STRING"}
  - {result: {changes: 0}, rows: [0|~, "1|2024-03-10 00:30:00.125", "2|2024-03-10 08:00:00.000001"]}

a column that becomes text stops the runs until it is rebuilt:
  - mysql: |
      CREATE TABLE t (id INT PRIMARY KEY, fee DECIMAL(5,2), day DATE, at DATETIME(6), seen TIMESTAMP(6) NULL, made INT);
      SET time_zone = '+08:00';
      INSERT INTO t VALUES (1, 2.25, '2024-03-01', '2024-03-01 00:00:00.000001', '2024-03-01 00:00:00.000002', 20240301), (2, NULL, NULL, NULL, NULL, 20240310)
    job: {mode: window, created: made, source: {columns: [id, fee, day, at, seen]}}
    date: "20240310"
  - mysql: |
      DELETE FROM t WHERE id = 1; ALTER TABLE t MODIFY id VARCHAR(9), MODIFY fee TEXT, MODIFY day TEXT, MODIFY at TEXT, MODIFY seen TEXT;
      INSERT INTO t VALUES ('007', 'free', 'soon', 'never', '', 20240310)
    fails: Rebuild the target to make it STRING
  - {task: rebuild, columns: "id STRING, fee STRING, day STRING, at STRING, seen STRING"}
  - fails: could be there twice
  - agree: [accept_loss]
    result: {changes: 0}
    rows: ["1|2.25|2024-03-01|2024-03-01 00:00:00.000001|2024-03-01 00:00:00.000002|20240301", 2|~|~|~|~|20240310, 007|free|soon|never||20240310]

rebuilding does not spell an archive's key otherwise than the source:
  - mysql: CREATE TABLE t (fee DECIMAL(5,2) PRIMARY KEY, changed INT); INSERT INTO t VALUES (2.5, 1710000000)
    job: {mode: merge, updated: changed, deletes: keep, source: {columns: [fee]}}
  - {mysql: ALTER TABLE t MODIFY fee VARCHAR(9), task: rebuild, fails: would be there twice, columns: "fee DECIMAL(5,2)"}
  - {job: {deletes: remove}, task: rebuild}
  - {fails: accept_loss}
  - {agree: [accept_loss], rows: ["2.50"]}

rows that an interrupted append had staged are in the rebuilt table:
  - mysql: CREATE TABLE t (at DATETIME(3)); INSERT INTO t VALUES ('2024-03-10 00:30:00.125')
    target: {types: "1.0"}
    job: {mode: append, created: at}
    date: "20240310"
    crash_at: Write partitions
  - {mysql: ALTER TABLE t MODIFY at DATETIME(6), task: rebuild, rows: &once ["2024-03-10 00:30:00.125|20240310"]}
  - {rows: *once}

a file's time is not cut to fit a column of dates:
  - files: {a.csv: "day\n2024-03-10\n"}
    job: {source: {table: a.csv}}
  - {files: {a.csv: "day\n2024-03-10 08:30:00\n"}, fails: would lose digits, rows: ["2024-03-10"]}

a column may also grow wider by an edit of the query:
  - mysql: CREATE TABLE t (id INT, at DATETIME, code TEXT); INSERT INTO t VALUES (7, '2024-03-10 08:30', '007')
    job: {source: {table: "", query: "SELECT DATE(at) AS at, id AS code FROM t"}}
  - {job: {source: {query: "SELECT at, code FROM t"}}, fails: Rebuild the target to make it STRING}
  - {task: rebuild, columns: "at TIMESTAMP_NTZ, code STRING"}
  - {rows: ["2024-03-10 08:30:00|007"]}
