# Some failures let the next run go on differently, since a person has seen them. If the worker dies before the failure is recorded,
# nobody has, and the retry must stop in the same place.

a SQL job starts over only after its error was shown:
  - odps: ["CREATE TABLE ods (n BIGINT);"]
    job: {mode: sql, source: {connection: "", table: ""}, sql: "INSERT INTO ods VALUES (1); INSERT INTO ods_new VALUES (2)"}
    date: "20240310"
    unreported: true
    fails: ods_new
  - {fails: ods_new, rows: ["1"]}
  - {odps: ["CREATE TABLE ods_new (n BIGINT);"], rows: ["1", "1"]}

a SQL job repeats no statement unasked after another date has overtaken it:
  - odps: ["CREATE TABLE ods (n BIGINT);"]
    job: {mode: sql, source: {connection: "", table: ""}, sql: "INSERT INTO ods VALUES (${bizdate}); INSERT INTO ods VALUES (2)"}
    date: "20240310"
    crash_at: Statement 2 of 2
  - {date: "20240311", rows: ["20240310", "20240311", "2"]}
  - {date: "20240310", unreported: true, fails: has come between}
  - {fails: has come between, rows: ["20240310", "20240311", "2"]}
  - rows: ["20240310", "20240310", "20240311", "2", "2"]

an agreement does not answer a question that was never shown:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1), (2), (3)
    job: {mode: merge, deletes: keep}
    date: "20240310"
  - {mysql: DELETE FROM t WHERE id = 1, job: {deletes: remove}, fails: holds 1 row that}
  - {mysql: DELETE FROM t WHERE id = 2, agree: [accept_loss], unreported: true, fails: holds 2 rows that}
  - {agree: [accept_loss], fails: holds 2 rows that, rows: ["1", "2", "3"]}
  - {agree: [accept_loss], rows: ["3"]}

an append with other parameters adds rows only after it has said that an earlier run did:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)
    job: {mode: append}
    date: "20240310"
    unreported: true
  - {job: {source: {where: id > 0}}, unreported: true, fails: with other parameters}
  - {fails: with other parameters, rows: ["1"]}

an interrupted SQL job does not go on from another date's scratch table:
  - odps: ["CREATE TABLE ods (day STRING) PARTITIONED BY (pt STRING);", "CREATE TABLE ods_tmp (day STRING);"]
    job:
      mode: sql
      source: {connection: "", table: ""}
      target: {table: ""}
      sql: |
        INSERT OVERWRITE TABLE ods_tmp SELECT '${bizdate}';
        INSERT OVERWRITE TABLE ods PARTITION (pt = '${bizdate}') SELECT day FROM ods_tmp;
    date: "20240310"
    crash_at: Statement 2 of 2
  - {date: "20240311", rows: [20240311|20240311]}
  - {date: "20240310", fails: another run of the job has come between}
  - {rows: [20240310|20240310, 20240311|20240311]}
