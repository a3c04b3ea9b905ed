an append does not add a date that a full copy has loaded:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, day INT); INSERT INTO t VALUES (1, 20240309), (2, 20240310)
    job: {mode: replace, source: {columns: [id]}}
    date: "20240310"
  - {job: {mode: append, source: {where: "day = ${bizdate}"}}, fails: repeat_append, rows: ["1", "2"]}

an append does not add a date whose partition replace has filled:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, day INT); INSERT INTO t VALUES (1, 20240310)
    job: {mode: replace, source: {columns: [id], where: "day = ${bizdate}"}, target: {partition: "pt=${bizdate}"}}
    date: "20240310"
  - {job: {mode: append}, fails: repeat_append, rows: [1|20240310]}

an append does not add the dated files that replace has loaded:
  - files: {20240309.csv: "id\n1\n", 20240310.csv: "id\n2\n"}
    job: {mode: replace, source: {table: "${bizdate}.csv"}, target: {partition: "pt=${bizdate}"}}
    date: "20240309"
  - {date: "20240310"}
  - {job: {mode: append}, date: "20240309", rows: [1|20240309, 2|20240310]}

one day that is reloaded by replace does not make an append forget its other files:
  - files: {a.csv: "id\n1\n"}
    job: {mode: append, source: {table: "*.csv"}, target: {partition: "pt=${bizdate}"}}
    date: "20240309"
  - {files: {b.csv: "id\n2\n"}, job: {mode: replace, source: {table: b.csv}}, date: "20240310"}
  - {files: {c.csv: "id\n3\n"}, job: {mode: append, source: {table: "*.csv"}}, date: "20240311", rows: [1|20240309, 2|20240310, 3|20240311]}

files are not added again to a target that was renamed:
  - files: {a.csv: "id\n1\n"}
    job: {mode: append, source: {table: "*.csv"}, target: {table: draft}}
  - {odps: [ALTER TABLE draft RENAME TO ods;], files: {b.csv: "id\n2\n"}, job: {target: {table: ods}}, fails: holds 1 of the 1 row of a.csv}
  - {agree: [only_new_rows], rows: ["1", "2"]}

files are not added again to a target that was copied and swapped:
  - files: {a.csv: "id\n1\n"}
    job: {mode: append, source: {table: "*.csv"}}
  - odps: [CREATE TABLE fixed (id BIGINT);, INSERT INTO fixed SELECT id FROM ods;, DROP TABLE ods;, ALTER TABLE fixed RENAME TO ods;]
    files: {b.csv: "id\n2\n"}
    fails: holds 1 of the 1 row of a.csv

a date is not added again to a target that was renamed:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, day INT); INSERT INTO t VALUES (1, 20240310)
    job: {mode: append, source: {columns: [id], where: "day = ${bizdate}"}, target: {table: draft}}
    date: "20240310"
  - {odps: [ALTER TABLE draft RENAME TO ods;], job: {target: {table: ods}}, fails: repeat_append, rows: ["1"]}

a dated file is loaded again after its partition was dropped:
  - files: {20240310.csv: "id\n1\n"}
    job: {mode: append, source: {table: "${bizdate}.csv"}, target: {partition: "pt=${bizdate}"}}
    date: "20240310"
  - {odps: ["ALTER TABLE ods DROP PARTITION (pt='20240310');"], rows: [1|20240310]}

a key does not put a new row over an appended one unasked:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, code INT); INSERT INTO t VALUES (1, 7), (2, 8)
    job: {mode: append}
    date: "20240310"
  - {mysql: "DELETE FROM t WHERE id = 1; INSERT INTO t VALUES (3, 7)", job: {mode: merge, deletes: keep, key: code}, fails: accept_loss}

files that a merge has laid out by time are not appended to one partition unasked:
  - files: {a.csv: "id,at\n1,2024-03-10\n"}
    job: {mode: merge, key: id, created: at, deletes: remove, source: {table: "*.csv", columns: [id]}}
  - {job: {mode: append, created: "", deletes: "", target: {partition: pt=all}}, fails: add_uncompared, rows: [1|20240310]}

a monthly append does not add its month again on another date:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, month INT); INSERT INTO t VALUES (1, 202402)
    job: {mode: append, schedule: "0 2 1 * *", source: {columns: [id], where: "month = ${bizmonth}"}, target: {partition: "pt=${bizmonth}"}}
    due: 2024-03-01T02:00:00+08:00
  - {date: "20240310", fails: repeat_append, rows: [1|202402]}

an append that is given a day's lag does not add a day again:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, day INT); INSERT INTO t VALUES (1, 20240310)
    job: {mode: append, schedule: "0 2 * * *", source: {columns: [id], where: "day = ${bizdate}"}}
    due: 2024-03-11T02:00:00+08:00
  - {job: {source: {where: "day = ${yyyymmdd-1}"}}, due: 2024-03-12T02:00:00+08:00, fails: repeat_append, rows: ["1"]}

an append does not add a date that its own first full load has added:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, day INT); INSERT INTO t VALUES (1, 20240309), (2, 20240310), (3, 20240311)
    job: {mode: append, source: {columns: [id]}}
    date: "20240310"
  - {job: {source: {where: "day = ${bizdate}"}}, date: "20240311", fails: repeat_append, rows: ["1", "2", "3"]}

a corrected zone does not make an append forget a date:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, day INT); INSERT INTO t VALUES (1, 20240310)
    job: {mode: append, source: {columns: [id], where: "day = ${bizdate}"}}
    date: "20240310"
  - {source: {timezone: UTC}, date: "20240310", fails: repeat_append, rows: ["1"]}

an append does not add the hours that an hourly window has loaded:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, made DATETIME); INSERT INTO t VALUES (1, '2024-03-11 08:30')
    job: {mode: window, created: made, partition_by: {period: hour}, source: {columns: [id]}}
    due: 2024-03-11T10:00:00+08:00
  - {job: {mode: append, source: {where: "DATE(made) = '${yyyy-mm-dd}'"}}, date: "20240311", fails: repeat_append, rows: [1|2024031108]}

verify finds a date that was appended twice:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, day INT); INSERT INTO t VALUES (1, 20240310)
    job: {mode: append, source: {columns: [id], where: "day = ${bizdate}"}, target: {partition: "pt=${bizdate}"}}
    date: "20240310"
  - {agree: [repeat_append]}
  - {task: verify, fails: extra}

an interrupted append by time is not green once its partition is dropped:
  - mysql: CREATE TABLE t (id INT, made DATE); INSERT INTO t VALUES (1, '2024-03-10')
    job: {mode: append, created: made, source: {columns: [id], where: "made = '${yyyy-mm-dd}'"}}
    date: "20240310"
    crash_at: Check
  - {date: "20240311"}
  - {odps: ["ALTER TABLE ods DROP PARTITION (pt='20240310');"], date: "20240310", fails: should hold}
  - {rows: [1|20240310]}

a monthly append that was run early by hand is not added again by its schedule:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, month INT); INSERT INTO t VALUES (1, 202403)
    job: {mode: append, schedule: "0 2 5 * *", source: {where: "month = ${bizmonth}", columns: [id]}}
    now: 2024-04-02T10:00:00+08:00
    date: "20240401"
    rows: ["1"]
  - {now: 2024-04-05T02:00:10+08:00, due: 2024-04-05T02:00:00+08:00, rows: ["1"], fails: repeat_append}

an interrupted monthly append is not added again by a run by hand on the next day:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, month INT); INSERT INTO t VALUES (1, 202403)
    job: {mode: append, schedule: "0 2 1 * *", source: {where: "month = ${bizmonth}", columns: [id]}}
    now: 2024-04-01T02:00:10+08:00
    due: 2024-04-01T02:00:00+08:00
    crash_at: Check
  - {now: 2024-04-02T10:00:00+08:00, date: "20240401", rows: ["1"]}

a monthly append whose filter is corrected is not added again:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, month INT); INSERT INTO t VALUES (1, 202403)
    job: {mode: append, schedule: "0 2 1 * *", source: {where: "month = ${bizmonth}", columns: [id]}}
    now: 2024-04-01T02:00:10+08:00
    due: 2024-04-01T02:00:00+08:00
  - {job: {source: {where: "month = ${bizmonth} AND id > 0"}}, now: 2024-04-10T10:00:00+08:00, date: "20240409", fails: repeat_append, rows: ["1"]}

an append does not add a date that its first load up to a date has added:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, day INT); INSERT INTO t VALUES (1, 20240309), (2, 20240310)
    job: {mode: append, source: {where: "day <= ${bizdate}", columns: [id]}}
    date: "20240310"
  - {job: {source: {where: "day = ${bizdate}"}}, date: "20240309", fails: repeat_append, rows: ["1", "2"]}

an append does not add the rows of today that an open filter has merged:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, day INT); INSERT INTO t VALUES (1, 20240310), (2, 20240311)
    job: {mode: merge, deletes: keep, source: {where: "day >= ${bizdate}", columns: [id]}}
    now: 2024-03-11T02:00:10+08:00
    date: "20240310"
  - {job: {mode: append, deletes: "", source: {where: "day = ${bizdate}"}}, days_later: 1, date: "20240311", fails: repeat_append, rows: ["1", "2"]}

an append that is scheduled twice a day does not add its date twice:
  - mysql: CREATE TABLE t (id INT, day INT); INSERT INTO t VALUES (1, 20240310)
    job: {mode: append, schedule: "0 2,14 * * *", source: {where: "day = ${bizdate}", columns: [id]}}
    due: 2024-03-11T02:00:00+08:00
  - {due: 2024-03-11T14:00:00+08:00, fails: repeat_append, rows: ["1"]}

a corrected zone does not make an append add some hours twice:
  - mysql: SET time_zone = '+00:00'; CREATE TABLE t (id INT, at TIMESTAMP NULL); INSERT INTO t VALUES (1, '2024-03-10 20:00')
    source: {timezone: UTC}
    job: {mode: append, source: {where: "DATE(at) = '${yyyy-mm-dd}'", columns: [id]}}
    date: "20240310"
    rows: ["1"]
  - {source: {timezone: Asia/Shanghai}, date: "20240311", fails: repeat_append, rows: ["1"]}

an hourly append that becomes daily does not add its last hours again:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, made DATETIME); INSERT INTO t VALUES (1, '2024-03-11 09:30')
    job:
      mode: append
      schedule: "0 * * * *"
      source: {columns: [id], where: "made >= '$[yyyy-mm-dd hh24-1/24]:00' AND made < '$[yyyy-mm-dd hh24]:00'"}
    due: 2024-03-11T10:00:00+08:00
    rows: ["1"]
  - job: {schedule: "0 2 * * *", source: {where: "DATE(made) = '${yyyy-mm-dd}'"}}
    due: 2024-03-12T02:00:00+08:00
    fails: repeat_append
    rows: ["1"]

a new append does not add a date whose partition another tool has filled:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, made DATE); INSERT INTO t VALUES (1, '2024-03-10')
    odps: ["CREATE TABLE ods (id BIGINT) PARTITIONED BY (pt STRING);", "INSERT INTO ods PARTITION (pt='20240310') VALUES (1);"]
    job: {mode: append, source: {columns: [id], where: "made = '${bizdate}'"}, target: {partition: "pt=${bizdate}"}}
    date: "20240310"
    fails: repeat_append
    rows: [1|20240310]

a backfill of an append does not add a date that another tool has filled:
  - mysql: CREATE TABLE t (id INT, day INT); INSERT INTO t VALUES (1, 20240309), (2, 20240310)
    odps: ["CREATE TABLE ods (id BIGINT, day BIGINT) PARTITIONED BY (pt STRING);", "INSERT INTO ods PARTITION (pt='20240309') VALUES (1, 20240309);"]
    job: {mode: append, source: {where: "day = ${bizdate}"}, target: {partition: "pt=${bizdate}"}}
    date: "20240310"
  - {date: "20240309", fails: repeat_append}

a new append by time does not add a date that another tool has filled:
  - mysql: CREATE TABLE t (id INT, made DATE); INSERT INTO t VALUES (1, '2024-03-10')
    odps: ["CREATE TABLE ods (id BIGINT) PARTITIONED BY (pt STRING);", "INSERT INTO ods PARTITION (pt='20240310') VALUES (1);"]
    job: {mode: append, created: made, source: {columns: [id], where: "made = '${bizdate}'"}}
    date: "20240310"
    fails: repeat_append

dated files that a window has loaded are not appended unasked:
  - files: {20240310.csv: "id,at\n1,2024-03-10\n"}
    job: {mode: window, key: id, created: at, source: {table: "${bizdate}.csv"}}
    date: "20240310"
  - {job: {mode: append, key: []}, fails: nothing was added, rows: [1|2024-03-10|20240310]}

a log that a window has loaded is not appended unasked once it has grown:
  - files: {app.log: "n:1|time:1710000000\n"}
    job: {mode: window, key: n, created: time, source: {table: app.log}}
    date: "20240310"
  - files: {app.log: "n:1|time:1710000000\nn:2|time:1710090000\n"}
    job: {mode: append, key: []}
    date: "20240311"
    fails: nothing was added
    rows: [1|1710000000|20240310]

an append with the clock in its filter does not add what a window has loaded:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, made DATE); INSERT INTO t VALUES (1, CURDATE() - INTERVAL 2 DAY)
    job: {mode: window, created: made}
  - {job: {mode: append, source: {where: "made >= CURDATE() - INTERVAL 3 DAY"}}, fails: repeat_append}

an append does not add to the snapshot that replace has made for its date:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)
    job: {mode: replace, target: {partition: "pt=${bizdate}"}}
    date: "20240310"
  - {job: {mode: append}, fails: repeat_append, rows: [1|20240310]}
