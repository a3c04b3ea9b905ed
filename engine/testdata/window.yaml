history first, then each day, with no gap and no loss to a purge:
  - mysql: |
      CREATE TABLE t (id INT PRIMARY KEY, made INT);
      INSERT INTO t VALUES (1, 1600000000), (2, 1710000000), (3, 1710086399), (4, 1710086400), (5, NULL), (6, 1710300000)
    job: {mode: window, created: {column: made, unit: seconds}, source: {columns: [id]}}
    date: "20240310"
    rows: [1|20200913, 2|20240310, 3|20240310, 5|00000000]
  - mysql: INSERT INTO t VALUES (7, 1710086398), (8, 0); DELETE FROM t WHERE id IN (1, 2)
    date: "20240311"
    rows: [1|20200913, 2|20240310, 3|20240310, 4|20240311, 5|00000000, 7|20240310, 8|00000000]
  - {date: "20240314", result: {partitions_written: 1}}
  - mysql: INSERT INTO t VALUES (9, 1710000001)
    task: verify
    fails: 1 row is missing, 0 changed and 0 extra
  - date: "20240310"
    rows: [1|20200913, 2|20240310, 3|20240310, 4|20240311, 5|00000000, 6|20240313, 7|20240310, 8|00000000, 9|20240310]
  - {result: {partitions_written: 0}}
  - {task: verify}
  - {job: {partition_by: {period: month}}, fails: accept_loss}

a day with no rows succeeds:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, made DATETIME)
    job: {mode: window, created: made}
    date: "20240310"
    result: {read: 0}
  - {date: "20240311", result: {read: 0}}

ids that start again are new rows:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, made INT); INSERT INTO t VALUES (1, 20240310)
    job: {mode: window, created: {column: made, unit: yyyymmdd}}
    date: "20240310"
  - {mysql: "TRUNCATE t; INSERT INTO t VALUES (1, 20240311)", date: "20240311", rows: [1|20240310|20240310, 1|20240311|20240311]}
  - {task: verify}

with no key, a late row is added, and a period that may have changed is kept and flagged:
  - mysql: CREATE TABLE t (v INT, made DATETIME); INSERT INTO t VALUES (1, '2024-03-09 10:00'), (2, '2024-03-10 10:00'), (2, '2024-03-10 10:00')
    job: {mode: window, created: made, source: {columns: [v]}}
    date: "20240310"
    rows: &loaded [1|20240309, 2|20240310, 2|20240310]
  - {rows: *loaded}
  - mysql: INSERT INTO t VALUES (3, '2024-03-10 23:59:58'), (4, '2024-03-11 00:00')
    date: "20240311"
    rows: &late [1|20240309, 2|20240310, 2|20240310, 3|20240310, 4|20240311]
  - mysql: UPDATE t SET v = 6 WHERE v = 4
    says: [1 partition differs from the source (20240311)]
    health: {partitions: ["20240311"]}
    rows: *late
  - {task: repair, fails: accept_loss, rows: *late}
  - {task: repair, agree: [accept_loss], health: {}, rows: [1|20240309, 2|20240310, 2|20240310, 3|20240310, 6|20240311]}

with no key, a month grows day by day:
  - mysql: CREATE TABLE t (made DATE); INSERT INTO t VALUES ('2024-03-09'), ('2024-03-10'), ('2024-03-11')
    job: {mode: window, created: made, partition_by: {period: month}}
    date: "20240309"
    rows: [2024-03-09|202403]
  - {date: "20240311", rows: &month [2024-03-09|202403, 2024-03-10|202403, 2024-03-11|202403]}
  - {date: "20240310", rows: *month}

DATETIME and TIMESTAMP fall in the same partition:
  - mysql: |
      CREATE TABLE t (id INT PRIMARY KEY, opened DATETIME, seen TIMESTAMP NULL, text VARCHAR(19), micros VARCHAR(16));
      INSERT INTO t VALUES (1, '2024-05-06 21:15:00', '2024-05-06 13:15:00', '2024/05/06 21:15:00', '1715001300000000'), (2, 0, 0, '', 'never')
    job: {mode: window, created: opened, partition_by: {period: hour}, source: {columns: [id]}}
    date: "20240506"
    rows: &same [1|2024050621, 2|00000000]
  - {odps: [DROP TABLE ods;], job: {created: seen}, rows: *same}
  - {odps: [DROP TABLE ods;], job: {created: text}, rows: *same}
  - {odps: [DROP TABLE ods;], job: {created: {column: micros, unit: microseconds}}, rows: *same}

a day of 25 hours:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, made INT); INSERT INTO t VALUES (1, 1730606399), (2, 1730606400), (3, 1730696399), (4, 1730696400)
    source: {timezone: America/New_York}
    job: {mode: window, created: made, source: {columns: [id]}}
    date: "20241102"
    rows: [1|20241102]
  - {date: "20241103", rows: [1|20241102, 2|20241103, 3|20241103]}

the look-back reaches a whole day of a column of dates:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, day DATE, number INT); INSERT INTO t VALUES (1, '2024-03-10', 20240310)
    job: {mode: window, created: day, source: {columns: [id]}}
    date: "20240310"
  - {mysql: "INSERT INTO t VALUES (2, '2024-03-10', 20240310)", date: "20240311", rows: [1|20240310, 2|20240310]}
  - {odps: [DROP TABLE ods;], job: {created: number}, date: "20240310"}
  - {mysql: "INSERT INTO t VALUES (3, '2024-03-10', 20240310)", date: "20240311", rows: [1|20240310, 2|20240310, 3|20240310]}

the look-back steps over an hour that daylight saving skips:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, made INT); INSERT INTO t VALUES (1, 1710050400)
    source: {timezone: America/New_York}
    job: {mode: window, created: made, overlap: 30m, partition_by: {period: hour}, source: {columns: [id]}}
    due: 2024-03-10T03:00:00-04:00
    rows: [1|2024031001]
  - mysql: INSERT INTO t VALUES (2, 1710053999), (3, 1710054000)
    due: 2024-03-10T04:00:00-04:00
    rows: [1|2024031001, 2|2024031001, 3|2024031003]

with no key, a month that is still growing loses nothing to a purge:
  - mysql: CREATE TABLE t (v INT, made DATE); INSERT INTO t VALUES (1, '2024-03-08'), (2, '2024-03-09')
    job: {mode: window, created: made, partition_by: {period: month}, source: {columns: [v]}}
    date: "20240309"
  - mysql: DELETE FROM t WHERE v = 1; INSERT INTO t VALUES (3, '2024-03-10'), (4, '2024-03-10')
    date: "20240310"
    rows: [1|202403, 2|202403, 3|202403, 4|202403]
  - {mysql: "INSERT INTO t VALUES (5, '2024-03-11')", date: "20240311", rows: [1|202403, 2|202403, 3|202403, 4|202403, 5|202403]}

with no key, someone else's rows in a later period are not replaced unasked:
  - mysql: CREATE TABLE t (v INT, made DATE); INSERT INTO t VALUES (1, '2024-03-10'), (2, '2024-03-11'), (3, '2024-03-11')
    odps: [CREATE TABLE ods (v BIGINT) PARTITIONED BY (pt STRING);, "INSERT INTO ods PARTITION (pt = '20240311') VALUES (9);"]
    job: {mode: window, created: made, source: {columns: [v]}}
    date: "20240311"
    fails: accept_loss
    rows: [9|20240311]
  - {agree: [accept_loss], rows: [1|20240310, 2|20240311, 3|20240311]}

with no key, nor are those in the period that is still growing:
  - mysql: CREATE TABLE t (v INT, made DATE); INSERT INTO t VALUES (1, '2024-03-10'), (2, '2024-03-11')
    odps: [CREATE TABLE ods (v BIGINT) PARTITIONED BY (pt STRING);, "INSERT INTO ods PARTITION (pt = '202403') VALUES (9);"]
    job: {mode: window, created: made, partition_by: {period: month}, source: {columns: [v]}}
    date: "20240310"
    fails: accept_loss
    rows: [9|202403]

with no key, nor are they when history is read again:
  - mysql: CREATE TABLE t (v INT, w INT, made DATE); INSERT INTO t VALUES (1, 1, '2024-03-10')
    odps: ["CREATE TABLE ods (v BIGINT, w BIGINT) PARTITIONED BY (pt STRING);", "INSERT INTO ods PARTITION (pt = '20240310') VALUES (9, 9);"]
    job: {mode: window, created: made, source: {columns: [v]}}
    date: "20240310"
    fails: accept_loss
  - {job: {source: {columns: [v, w]}}, fails: accept_loss, rows: [9|9|20240310]}

a table that was made for the job and found empty is its own:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, v INT, made DATE); INSERT INTO t VALUES (1, 2, '2024-03-10')
    odps: ["CREATE TABLE ods (id BIGINT, v BIGINT) PARTITIONED BY (pt STRING);"]
    job: {mode: window, created: made, source: {columns: [id]}}
    date: "20240310"
  - {job: {source: {columns: [id, v]}}, rows: [1|2|20240310]}

text that is no time goes to the stray partition, though it sorts after the window:
  - mysql: |
      CREATE TABLE t (id INT PRIMARY KEY, made VARCHAR(19));
      INSERT INTO t VALUES (1, '2024-03-09 10:00:00'), (2, '2024-03-10 10:00:00'), (3, '2024/03/10 10:00:00'), (4, '2024-03-12 10:00:00')
    job: {mode: window, created: {column: made, unit: "yyyy-mm-dd hh:mi:ss"}, source: {columns: [id]}}
    date: "20240310"
    rows: [1|20240309, 2|20240310, 3|00000000]
  - {mysql: "INSERT INTO t VALUES (5, '2099/03/11 10:00:00')", task: verify, fails: 1 row is missing}
  - {date: "20240311", rows: [1|20240309, 2|20240310, 3|00000000, 5|00000000]}

a window brings a row whose date has a zero day:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, made DATE); INSERT INTO t VALUES (1, '2024-03-09')
    job: {mode: window, created: made, source: {columns: [id]}}
    date: "20240310"
  - mysql: SET SESSION sql_mode = ''; INSERT INTO t VALUES (2, '2024-03-00')
    date: "20240311"
    rows: [1|20240309, 2|00000000]

a window brings a row whose time is misspelt:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, made VARCHAR(20)); INSERT INTO t VALUES (1, '2024-03-09 10:00:00')
    job: {mode: window, created: {column: made, unit: "yyyy-mm-dd hh:mi:ss"}, source: {columns: [id]}}
    date: "20240310"
  - mysql: INSERT INTO t VALUES (2, '2024-02-30 10:00:00'), (3, '2024-03-11 9:00:00')
    date: "20240313"
    rows: [1|20240309, 2|00000000, 3|00000000]

with no key, a window brings a row whose time is misspelt:
  - mysql: CREATE TABLE t (id INT, made INT); INSERT INTO t VALUES (1, 20240309)
    job: {mode: window, created: {column: made, unit: yyyymmdd}, source: {columns: [id]}}
    date: "20240310"
  - {mysql: "INSERT INTO t VALUES (2, 20240230)", date: "20240311", rows: [1|20240309, 2|00000000]}

a late row reaches a partition that the lifecycle has not removed:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, made DATE); INSERT INTO t VALUES (1, '2024-03-01')
    job: {mode: window, created: made, source: {columns: [id]}, target: {lifecycle: 365}}
    date: "20240310"
  - {mysql: "INSERT INTO t VALUES (2, '2024-03-01')", date: "20240311", rows: [1|20240301, 2|20240301]}

late rows are held to max_rejects:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, v TEXT, made DATE); INSERT INTO t VALUES (1, '1', '2024-03-01')
    job: {mode: window, created: made, max_rejects: 1, source: {columns: [id, {name: v, type: BIGINT}]}}
    date: "20240310"
  - mysql: INSERT INTO t VALUES (2, 'x', '2024-03-05'), (3, 'x', '2024-03-05'), (4, 'x', NULL), (5, 'x', NULL)
    date: "20240311"
    fails: rejected

with no key, a setting for values does not lose purged rows:
  - mysql: CREATE TABLE t (v TEXT, made DATE); INSERT INTO t VALUES ('a', '2024-03-01'), ('b', '2024-03-02'), ('c', '2024-03-09')
    job: {mode: window, created: made, partition_by: {period: month}}
    date: "20240309"
  - mysql: DELETE FROM t WHERE made < '2024-03-03'; INSERT INTO t VALUES ('d', '2024-03-10'), ('e', '2024-03-10')
    job: {target: {empty_as_null: true}}
    date: "20240310"
    rows: [a|2024-03-01|202403, b|2024-03-02|202403, c|2024-03-09|202403, d|2024-03-10|202403, e|2024-03-10|202403]

with no key, a new row does not pass for a purged one that differs only in a rewritten column:
  - mysql: CREATE TABLE t (v TEXT, made DATE); INSERT INTO t VALUES ('a', '2024-03-01')
    job: {mode: window, created: made, partition_by: {period: month}, source: {columns: [v]}}
    date: "20240309"
  - mysql: DELETE FROM t; INSERT INTO t VALUES ('d', '2024-03-10')
    job: {source: {mask: {v: hash}}}
    date: "20240310"
    fails: accept_loss

a rejected row is no repeat of its id in another partition:
  - mysql: CREATE TABLE t (id INT, v TEXT, made DATE); INSERT INTO t VALUES (1, '1', '2024-03-09')
    job: {mode: window, key: id, created: made, max_rejects: 5, source: {columns: [id, {name: v, type: BIGINT}]}}
    date: "20240309"
  - {mysql: "DELETE FROM t; INSERT INTO t VALUES (1, 'x', '2024-03-10'), (1, '1', '2024-03-09')", date: "20240310", rows: [1|1|20240309]}

with no key, a date that is made up late is loaded or stays on record:
  - mysql: CREATE TABLE t (id INT, day INT); INSERT INTO t VALUES (1, 20240309), (2, 20240310), (3, 20240311)
    job: {mode: window, created: {column: day, unit: yyyymmdd}, partition_by: {period: month}, source: {columns: [id], where: "day = ${bizdate}"}}
    date: "20240310"
  - {date: "20240309", rows: [2|202403], health: {partitions: ["202403"]}}
  - {date: "20240311", rows: [2|202403, 3|202403], health: {partitions: ["202403"]}}

with no key, a date's late row is loaded or recorded though the counts agree:
  - mysql: CREATE TABLE t (id INT, made DATE, day INT); INSERT INTO t VALUES (1, '2024-03-09', 20240309), (2, '2024-03-10', 20240310), (3, '2024-03-09', 20240311), (4, '2024-03-12', 20240312)
    job: {mode: window, created: made, source: {columns: [id], where: "day = ${bizdate}"}}
    date: "20240309"
  - {date: "20240310"}
  - {date: "20240311", rows: [1|20240309, 2|20240310], health: {partitions: ["20240309"]}}

with no key, a file's rows that were left out stay on record on the next date:
  - files:
      20240309.csv: "id,at\n1,2024-03-09 10:00:00\n"
      20240310.csv: "id,at\n2,2024-03-09 08:00:00\n3,2024-03-09 09:00:00\n4,2024-03-10 09:00:00\n"
      20240311.csv: "id,at\n5,2024-03-11 09:00:00\n"
    job: {mode: window, created: at, source: {table: "${bizdate}.csv", columns: [id]}}
    date: "20240309"
  - {date: "20240310", rows: [1|20240309, 4|20240310], health: {partitions: ["20240309"]}}
  - {date: "20240311", rows: [1|20240309, 4|20240310, 5|20240311], health: {partitions: ["20240309"]}}

a window loads the row of a date's filter that was created after midnight:
  - mysql: |
      CREATE TABLE t (id INT PRIMARY KEY, day INT, made DATETIME);
      INSERT INTO t VALUES (1, 20240310, '2024-03-10 20:00'), (2, 20240310, '2024-03-11 00:30'), (3, 20240311, '2024-03-11 12:00')
    job: {mode: window, created: made, source: {columns: [id], where: "day = ${bizdate}"}}
    due: 2024-03-11T02:00:00+08:00
  - {due: 2024-03-12T02:00:00+08:00}
  - {due: 2024-03-13T02:00:00+08:00, rows: [1|20240310, 2|20240311, 3|20240311]}

with no key, a window loads the row of a date's table that was created after midnight:
  - mysql: |
      CREATE TABLE t_20240310 (id INT, made DATETIME); CREATE TABLE t_20240311 LIKE t_20240310;
      INSERT INTO t_20240310 VALUES (1, '2024-03-10 20:00'), (2, '2024-03-11 00:00:01'); INSERT INTO t_20240311 VALUES (3, '2024-03-11 12:00')
    job: {mode: window, created: made, source: {table: "", query: "SELECT id, made FROM t_${bizdate}", columns: [id]}}
    due: 2024-03-11T02:00:00+08:00
  - {due: 2024-03-12T02:00:00+08:00, rows: [1|20240310, 2|20240311, 3|20240311]}

a window loads the document of a date's filter that was created after midnight:
  - documents: ['{"_id": 1, "day": 20240310, "made": {"$date": "2024-03-10T16:30:00Z"}}', '{"_id": 2, "day": 20240311, "made": {"$date": "2024-03-11T04:00:00Z"}}']
    job: {mode: window, created: made, source: {columns: [_id], where: '{"day": ${bizdate}}'}}
    date: "20240310"
  - {date: "20240311", rows: [1|20240311, 2|20240311]}

a backfill fills a new column in a window with a date in its filter:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, v TEXT, day INT, made DATE); INSERT INTO t VALUES (1, 'a', 20240309, '2024-03-01'), (2, 'b', 20240310, '2024-03-10')
    job: {mode: window, created: made, source: {columns: [id], where: "day = ${bizdate}"}}
    date: "20240309"
  - {job: {source: {columns: [id, v]}}, date: "20240310"}
  - {date: "20240309", rows: [1|a|20240301, 2|b|20240310]}

a window puts right an old partition that it has seen someone rewrite:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, v TEXT, made DATE); INSERT INTO t VALUES (1, 'a', '2024-03-01')
    job: {mode: window, created: made, source: {columns: [id, v]}}
    date: "20240310"
  - {odps: ["INSERT OVERWRITE TABLE ods PARTITION (pt='20240301') VALUES (1, 'wrong');"], date: "20240311", rows: [1|a|20240301]}

a row of a query moves out of the stray partition once it has a time:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, paid DATE); INSERT INTO t VALUES (1, NULL), (2, '2024-03-09')
    job: {mode: window, key: id, created: paid, source: {table: "", query: "SELECT id, paid FROM t"}}
    date: "20240309"
  - {mysql: "UPDATE t SET paid = '2024-03-10' WHERE id = 1", date: "20240310", rows: [1|2024-03-10|20240310, 2|2024-03-09|20240309]}

a row of a view moves out of the stray partition once it has a time:
  - mysql: CREATE TABLE b (id INT PRIMARY KEY, paid DATE); INSERT INTO b VALUES (1, NULL), (2, '2024-03-09'); CREATE VIEW t AS SELECT * FROM b
    job: {mode: window, key: id, created: paid, source: {columns: [id]}}
    date: "20240309"
  - {mysql: "UPDATE b SET paid = '2024-03-10' WHERE id = 1", date: "20240310", rows: [1|20240310, 2|20240309]}

with no key, a row past midnight does not keep out the next date's rows:
  - mysql: |
      CREATE TABLE t (id INT, day INT, made DATETIME);
      INSERT INTO t VALUES (1, 20240310, '2024-03-10 12:00'), (2, 20240310, '2024-03-11 00:30')
    job: {mode: window, created: made, source: {where: "day = ${bizdate}", columns: [id]}}
    date: "20240310"
  - mysql: INSERT INTO t VALUES (3, 20240311, '2024-03-11 00:10'), (4, 20240311, '2024-03-11 12:00')
    date: "20240311"
    rows: [1|20240310, 2|20240311, 3|20240311, 4|20240311]

with no key and a column of dates, a row past midnight does not keep out the whole next date:
  - mysql: CREATE TABLE t (id INT, day INT, made DATE); INSERT INTO t VALUES (1, 20240310, '2024-03-10'), (2, 20240310, '2024-03-11')
    job: {mode: window, created: made, source: {where: "day = ${bizdate}", columns: [id]}}
    date: "20240310"
  - mysql: INSERT INTO t VALUES (3, 20240311, '2024-03-11'), (4, 20240311, '2024-03-11')
    date: "20240311"
    rows: [1|20240310, 2|20240311, 3|20240311, 4|20240311]

with no key, a load date does not keep a late row out:
  - mysql: CREATE TABLE t (id INT, made DATETIME); INSERT INTO t VALUES (1, '2024-03-10 23:59:59')
    job: {mode: window, created: made, source: {columns: [id, etl], computed: {etl: "'${bizdate}'"}}}
    date: "20240310"
  - {mysql: "INSERT INTO t VALUES (2, '2024-03-10 23:59:58')", date: "20240311", result: {added: 1}}

a failed run does not make a window forget that someone rewrote a partition:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, made DATE, v TEXT); INSERT INTO t VALUES (1, '2024-03-01', 'a')
    job: {mode: window, created: made, source: {columns: [id, v]}}
    date: "20240310"
  - odps: ["INSERT OVERWRITE TABLE ods PARTITION (pt = '20240301') VALUES (1, 'wrong');"]
    date: "20240311"
    crash_at: Copy rows to staging
  - {rows: [1|a|20240301]}

a window with a date in its filter puts right what someone has changed:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, made DATE, v TEXT); INSERT INTO t VALUES (1, '2024-03-01', 'a')
    job: {mode: window, created: made, source: {where: "made <= '${yyyy-mm-dd}'", columns: [id, v]}}
    date: "20240310"
  - {odps: ["INSERT OVERWRITE TABLE ods PARTITION (pt = '20240301') VALUES (1, 'wrong');"], date: "20240311", rows: [1|a|20240301]}

a window does not put an older version from a backfill over a newer one:
  - mysql: |
      CREATE TABLE t (id INT, day INT, v TEXT, made DATE, PRIMARY KEY (id, day));
      INSERT INTO t VALUES (1, 20240310, 'old', '2024-03-10'), (1, 20240311, 'new', '2024-03-10')
    job: {mode: window, key: id, created: made, source: {where: "day = ${bizdate}", columns: [id, v]}}
    date: "20240310"
  - {date: "20240311"}
  - {date: "20240310", fails: A later date is already merged, rows: [1|new|20240310]}

a load date is no difference in a window with no key:
  - mysql: CREATE TABLE t (id INT, made DATETIME); INSERT INTO t VALUES (1, '2024-03-10 12:00')
    job: {mode: window, created: made, source: {columns: [id, etl], computed: {etl: "'${bizdate}'"}}}
    date: "20240310"
  - {mysql: "INSERT INTO t VALUES (2, '2024-03-11 12:00')", date: "20240311", health: {}}

an id that is used again does not take the place of a kept row with no time:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, v TEXT, made DATE); INSERT INTO t VALUES (1, 'old', '2024-03-10'), (2, 'old', NULL)
    job: {mode: window, created: made, source: {columns: [id, v]}}
    date: "20240310"
    rows: &old [1|old|20240310, 2|old|00000000]
  - mysql: TRUNCATE t; INSERT INTO t VALUES (1, 'new', '2024-03-11'), (2, 'new', '2024-03-11')
    date: "20240311"
    fails: another creation time
    rows: *old

a column that someone renames and adds again is filled again:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, v TEXT, made DATE); INSERT INTO t VALUES (1, 'a', '2024-03-01')
    job: {mode: window, created: made, source: {columns: [id, v]}}
    date: "20240310"
  - odps: ["ALTER TABLE ods CHANGE COLUMN v RENAME TO was;", "ALTER TABLE ods ADD COLUMNS (v STRING);"]
    date: "20240311"
    rows: [1|a|a|20240301]

a window does not pass over a late row whose key is NULL:
  - mysql: CREATE TABLE t (code VARCHAR(9) UNIQUE, made DATE); INSERT INTO t VALUES ('a', '2024-03-01')
    job: {mode: window, key: code, created: made}
    date: "20240310"
  - {mysql: "INSERT INTO t VALUES (NULL, '2024-03-02')", date: "20240311", fails: rejected}

a window does not pass over a late row whose key a Delta table cannot take:
  - mysql: CREATE TABLE t (code VARCHAR(9) PRIMARY KEY, made DATE) CHARSET utf8mb4; INSERT INTO t VALUES ('a', '2024-03-01')
    job: {mode: window, created: made, target: {delta: true}}
    date: "20240310"
  - {mysql: "INSERT INTO t VALUES ('退款1', '2024-03-02')", date: "20240311", fails: rejected}

a window brings a row whose unix time in text is implausible:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, made VARCHAR(20)); INSERT INTO t VALUES (1, '1710000000'), (2, '1710000001'), (3, '1710000002')
    job: {mode: window, created: {column: made, unit: seconds}, source: {columns: [id]}}
    date: "20240310"
  - mysql: INSERT INTO t VALUES (4, '1709000000000'), (5, '123456')
    date: "20240311"
    rows: [1|20240310, 2|20240310, 3|20240310, 4|00000000, 5|00000000]

a window does not pass over a late row whose id an older period already holds:
  - mysql: |
      CREATE TABLE t_20240310 (id INT PRIMARY KEY, v TEXT, made DATETIME); CREATE TABLE t_20240311 LIKE t_20240310; CREATE TABLE t_20240312 LIKE t_20240310;
      INSERT INTO t_20240310 VALUES (1, 'first', '2024-03-10 00:00:05'); INSERT INTO t_20240312 VALUES (1, 'late', '2024-03-10 23:59:59')
    job: {mode: window, key: id, created: made, source: {table: "", query: "SELECT * FROM t_${bizdate}"}}
    date: "20240310"
  - {date: "20240311"}
  - {date: "20240312", fails: another creation time, rows: ["1|first|2024-03-10 00:00:05|20240310"]}

with no key, a row that was deleted long ago does not hide a late row:
  - mysql: CREATE TABLE t (v TEXT, made DATE); INSERT INTO t VALUES ('a', '2024-03-01'), ('b', '2024-03-01')
    job: {mode: window, created: made}
    date: "20240310"
  - {mysql: DELETE FROM t WHERE v = 'b', date: "20240311"}
  - {mysql: "INSERT INTO t VALUES ('late', '2024-03-01')", date: "20240312", health: {partitions: ["20240301"]}}

with no key, a query that labels its rows with the date does not double those after midnight:
  - mysql: CREATE TABLE t (id INT, made DATETIME); INSERT INTO t VALUES (1, '2024-03-11 00:30')
    job: {mode: window, created: made, source: {table: "", query: "SELECT id, made, '${bizdate}' AS etl_date FROM t"}}
    date: "20240310"
    rows: []
  - {date: "20240311", rows: ["1|2024-03-11 00:30:00|20240311|20240311"]}

a row of a dated query moves out of the stray partition once it has a time:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, paid DATE, changed INT); INSERT INTO t VALUES (1, NULL, 20240310)
    job: {mode: window, key: id, created: paid, source: {table: "", query: "SELECT id, paid FROM t WHERE changed >= ${bizdate}"}}
    date: "20240310"
  - {mysql: "UPDATE t SET paid = '2024-03-11', changed = 20240311", date: "20240311", rows: [1|2024-03-11|20240311]}

a row that leaves the stray partition does not give another row the values of a column that has gone:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, note TEXT, v INT, made DATE); INSERT INTO t VALUES (1, 'of 1', 0, '2024-03-10'), (2, 'of 2', 0, NULL)
    job: {mode: window, created: made, source: {columns: [id, note, v]}}
    date: "20240310"
  - {mysql: "UPDATE t SET made = '2024-03-11', note = 'of the second 1' WHERE id = 1", date: "20240311"}
  - mysql: ALTER TABLE t DROP note; UPDATE t SET v = 5, made = '2024-03-10' WHERE id = 1; UPDATE t SET made = '2024-03-11' WHERE id = 2
    decide: [note, "null"]
    date: "20240311"
    fails: another creation time
  - {agree: [accept_loss], rows: [1|of 1|5|20240310, 1|of the second 1|0|20240311, 2|of 2|0|20240311]}

a window does not drop a row of its date's filter whose time lies ahead:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, day INT, made DATETIME); INSERT INTO t VALUES (1, 20240310, '2024-03-10 12:00'), (2, 20240310, NOW() + INTERVAL 1 DAY)
    job: {mode: window, created: made, source: {where: "day = ${bizdate}", columns: [id]}}
    date: "20240310"
    result: {written: 2}

a keyless window with && in its filter loads its row:
  - mysql: CREATE TABLE t (id INT, status INT, day INT, made DATETIME); INSERT INTO t VALUES (1, 1, 20240310, '2024-03-11 00:30')
    job: {mode: window, created: made, source: {columns: [id], where: "day = ${bizdate} && status > 0"}}
    date: "20240310"
  - {date: "20240311", rows: [1|20240311]}

a keyless window with a less-than in a function loads its row:
  - mysql: CREATE TABLE t (id INT, status INT, day INT, made DATETIME); INSERT INTO t VALUES (1, 1, 20240310, '2024-03-11 00:30')
    job: {mode: window, created: made, source: {columns: [id], where: "IF(status < 2, day, 0) = ${bizdate}"}}
    date: "20240310"
  - {date: "20240311", rows: [1|20240311]}
