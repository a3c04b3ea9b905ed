a failed run keeps the old rows:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, v INT); INSERT INTO t VALUES (1, 1), (2, 2), (3, 3)
    job: {target: {partition: "ds=20240310/region='east'"}}
    rows: &old [1|1|20240310|east, 2|2|20240310|east, 3|3|20240310|east]
  - {job: {source: {where: nothing = 1}}, fails: source.where, rows: *old}
  - {job: {source: {where: id IN (SELECT 1 FROM mysql.user)}}, fails: source.where, rows: *old}
  - {job: {source: {where: "", table: missing}}, fails: source.table, rows: *old}

emptying needs consent:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY)
    rows: []
  - {mysql: INSERT INTO t VALUES (1), rows: ["1"]}
  - {mysql: DELETE FROM t, fails: allow_empty, rows: ["1"]}
  - {agree: [allow_empty], rows: []}

a day with no rows is complete:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, day INT); INSERT INTO t VALUES (1, 20240309)
    job: {source: {where: "day = ${bizdate}"}, target: {partition: "pt=${bizdate}"}}
    date: "20240310"
    result: {read: 0}
    partitions: [pt=20240310]
  - {date: "20240309", rows: [1|20240309|20240309]}
  - {mysql: "INSERT INTO t VALUES (2, 20240309)", rows: [1|20240309|20240309, 2|20240309|20240309]}

someone else's rows are not replaced unasked:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, v INT); INSERT INTO t VALUES (1, 1)
    odps: ["CREATE TABLE ods (note STRING, V STRING, id INT);", "INSERT INTO ods VALUES ('theirs', 'x', 9);"]
    fails: overwrite_existing
    rows: [theirs|x|9]
  - {agree: [overwrite_existing], rows: [~|1|1], columns: "note STRING, v STRING, id INT"}
  - {rows: [~|1|1]}
  - odps: [DROP TABLE ods;, "CREATE TABLE ods (id BIGINT, v BIGINT);", "INSERT INTO ods VALUES (8, 8);"]
    fails: overwrite_existing

consent for one partition is not for the next:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)
    odps:
      - CREATE TABLE ods (id BIGINT) PARTITIONED BY (a STRING, b STRING);
      - INSERT INTO ods PARTITION (a='1', b='1') VALUES (9);
    job: {target: {partition: a=1}}
    fails: partitioned by a, b
  - {job: {target: {partition: "b=2,a=1"}}, rows: [1|1|2, 9|1|1]}
  - {job: {target: {partition: "a=1,b=1"}}, fails: overwrite_existing}

a target that lacks a column or is a view is refused:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, at DATETIME); INSERT INTO t VALUES (1, NULL)
    odps: [CREATE TABLE ods (id BIGINT);, CREATE VIEW ods_seen AS SELECT id FROM ods;, "CREATE TABLE ods_odd (id BIGINT, at BIGINT);"]
    fails: ods has no column at
  - {job: {target: {table: ods_seen}}, fails: is a view}
  - {job: {target: {table: ods_odd}}, fails: cannot go into the target's at}

one bad row fails the run unless it is tolerated:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, v INT); INSERT INTO t VALUES (1, 1), (2, 300), (3, 3), (4, 4)
    odps: ["CREATE TABLE ods (id BIGINT, v TINYINT) PARTITIONED BY (pt STRING);"]
    job: {target: {partition: pt=1}}
    fails: "The row id=2 was rejected at column v: 300 is outside the range of TINYINT."
    says: ["reject {id=2 v"]
    partitions: []
  - {job: {max_reject_percent: 20}, fails: 1 of 4 rows were rejected, partitions: []}
  - job: {max_reject_percent: 0, max_rejects: 1}
    result: {read: 4, written: 3, rejected: 1, target_rows: 3}
    says: [1 row was rejected]
  - {task: verify, says: [1 source row does not fit]}

a past snapshot is replaced only with consent:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)
    job: {target: {partition: "pt=${bizdate}"}}
    result: {written: 1}
  - {result: {written: 1}}
  - {odps: [DROP TABLE ods;], date: "20240310", says: [This snapshot was made late], rows: [1|20240310]}
  - {mysql: INSERT INTO t VALUES (2), fails: past day's snapshot, rows: [1|20240310]}
  - {agree: [replace_snapshot], rows: [1|20240310, 2|20240310]}

append adds each run's rows:
  - mysql: CREATE TABLE t (v INT); INSERT INTO t VALUES (1), (1)
    odps: [CREATE TABLE ods (v BIGINT);, INSERT INTO ods VALUES (9);]
    job: {mode: append}
    date: "20240310"
    result: {written: 2, target_rows: 3}
  - {date: "20240311", rows: ["1", "1", "1", "1", "9"]}
  - {task: verify}
  - {task: repair, fails: cannot be repaired}

an interrupted append does not pass for one with other parameters:
  - mysql: CREATE TABLE t (hour INT); INSERT INTO t VALUES (10), (11)
    job: {mode: append, params: {h: "10"}, source: {where: "hour = ${h}"}}
    date: "20240310"
    crash_at: Check
  - {job: {params: {h: "11"}}, fails: had added 1 row with other parameters, rows: ["10"]}
  - {rows: ["10", "11"]}

verify and repair a full copy with no key:
  - mysql: CREATE TABLE t (a INT, b TEXT); INSERT INTO t VALUES (1, 'x'), (1, 'x'), (2, NULL)
  - mysql: DELETE FROM t WHERE a = 1 LIMIT 1; UPDATE t SET b = '' WHERE a = 2
    task: verify
    fails: 1 row is missing, 0 changed and 2 extra
  - {task: repair, rows: [1|x, 2|]}

a SQL job runs its statements in order:
  - job:
      mode: sql
      source: {connection: "", table: ""}
      sql: |
        set odps.sql.type.system.odps2=true; -- for the first; and the second
        CREATE TABLE IF NOT EXISTS ods (day STRING, n INT);
        INSERT INTO ods VALUES ('${bizdate};', 1)
    date: "20240310"
    says: [as instance]
    rows: [20240310;|1]
  - {job: {sql: SELECT * FROM ods_nowhere}, fails: ODPS-0130131}

a past snapshot that an interrupted run had committed is not read again:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)
    job: {target: {partition: "pt=${bizdate}"}}
    date: "20240310"
    crash_at: Check
  - {mysql: INSERT INTO t VALUES (2), days_later: 30, rows: [1|20240310]}

an interrupted append is not repeated by a run of its date at another time of day:
  - mysql: CREATE TABLE t (day INT); INSERT INTO t VALUES (20240310)
    job: {mode: append, source: {where: "day = ${bizdate}"}}
    due: 2024-03-11T02:00:00+08:00
    crash_at: Check
  - {date: "20240310", rows: ["20240310"]}

an interrupted append by time is not repeated at another time of day:
  - mysql: CREATE TABLE t (day INT); INSERT INTO t VALUES (20240310)
    job: {mode: append, created: day}
    due: 2024-03-11T02:00:00+08:00
    crash_at: Check
  - {date: "20240310", rows: [20240310|20240310]}

an interrupted append does not stand for another hour:
  - mysql: CREATE TABLE t (hour INT); INSERT INTO t VALUES (0), (2)
    job: {mode: append, source: {where: "hour = $[hh24]"}}
    due: 2024-03-11T02:00:00+08:00
    crash_at: Check
  - {date: "20240310", rows: ["0", "2"]}

an interrupted append is not added twice after another job's rows:
  - mysql: CREATE TABLE t (id INT, made DATE); INSERT INTO t VALUES (1, '2024-03-10'), (2, '2024-03-10')
    job: {mode: append, created: made, source: {columns: [id]}}
    date: "20240310"
    crash_at: Check
  - {odps: ["INSERT INTO ods PARTITION (pt='20240310') VALUES (9);"], fails: does not hold the rows that it should}
  - {fails: repeat_append}

an interrupted append does not take another job's rows for its own:
  - mysql: CREATE TABLE t (id INT, made DATE); INSERT INTO t VALUES (1, '2024-03-10')
    job: {mode: append, created: made, source: {columns: [id]}}
    date: "20240310"
    crash_at: Write partitions
  - {odps: ["INSERT INTO ods PARTITION (pt='20240310') VALUES (9);"], rows: [1|20240310, 9|20240310]}

a later hour in the schedule does not append a date again:
  - mysql: CREATE TABLE t (id INT, day INT); INSERT INTO t VALUES (1, 20240310)
    job: {mode: append, schedule: "0 2 * * *", source: {where: "day = ${bizdate}", columns: [id]}}
    due: 2024-03-11T02:00:00+08:00
  - {job: {schedule: "0 5 * * *"}, due: 2024-03-11T05:00:00+08:00, fails: repeat_append}

an interrupted append is remembered while the job fills another table:
  - mysql: CREATE TABLE t (id INT); INSERT INTO t VALUES (1)
    job: {mode: append}
    date: "20240310"
    crash_at: Commit
  - {crash_at: Check}
  - {job: {target: {table: ods_other}}, date: "20240311"}
  - {job: {target: {table: ods}}, date: "20240310", fails: repeat_append, rows: ["1"]}

an append does not add a date that a window has loaded:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, day INT); INSERT INTO t VALUES (1, 20240310), (2, 20240311)
    job: {mode: window, created: {column: day, unit: yyyymmdd}, source: {columns: [id]}}
    date: "20240310"
  - {job: {mode: append, source: {where: "day = ${bizdate}"}}, fails: repeat_append}
  - {date: "20240311", rows: [1|20240310, 2|20240311]}
