inserts, updates, moves and deletes:
  - mysql: |
      CREATE TABLE t (uid INT PRIMARY KEY, name TEXT, created_at INT, updated_at INT);
      INSERT INTO t VALUES (1, 'a', 1709999999, 1709999999), (2, 'b', 1710000000, 1710000000), (3, 'c', 1600000000, 1600000000),
        (4, 'd', NULL, NULL), (5, 'e', 0, 1710000500), (6, 'f', 1500000000, 1500000000)
    job: {mode: merge, created: {column: created_at, unit: seconds}, updated: {column: updated_at, unit: seconds}, deletes: remove}
    result: {written: 6, stray_times: 2, partitions_written: 5, target_rows: 6}
    partitions: [pt=00000000, pt=20170714, pt=20200913, pt=20240309, pt=20240310]
  - mysql: |
      UPDATE t SET name = 'A', updated_at = 1710100000 WHERE uid = 1;
      UPDATE t SET created_at = 1710000001, updated_at = 1710100000 WHERE uid = 3;
      DELETE FROM t WHERE uid = 4;
      INSERT INTO t VALUES (7, 'g', 1710100000, NULL)
    result: {removed: 1, mended: 0}
    partitions: [pt=00000000, pt=20170714, pt=20240309, pt=20240310, pt=20240311]
    rows: &second
      - 1|A|1709999999|1710100000|20240309
      - 2|b|1710000000|1710000000|20240310
      - 3|c|1710000001|1710100000|20240310
      - 5|e|0|1710000500|00000000
      - 6|f|1500000000|1500000000|20170714
      - 7|g|1710100000|~|20240311
  - {date: "20200913", says: [No partition needs to change], rows: *second}
  - {task: verify}

rows that share a stamp, commit late or come from a lagging replica:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, v TEXT, changed INT); INSERT INTO t VALUES (1, 'a', 1710000500), (2, 'b', 1700000000)
    job: {mode: merge, updated: changed, deletes: keep, skip_key_check: true}
  - mysql: INSERT INTO t VALUES (3, 'c', 1710000500); UPDATE t SET v = 'late', changed = 1710000400 WHERE id = 2
    rows: [1|a|1710000500, 2|late|1710000400, 3|c|1710000500]

a stamp from the future does not move the watermark:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, v TEXT, changed DATETIME); INSERT INTO t VALUES (1, 'a', '2024-01-01'), (2, 'b', '2099-01-01')
    job: {mode: merge, updated: changed, deletes: remove}
  - mysql: UPDATE t SET v = 'new', changed = '2024-02-01' WHERE id = 1
    rows: ["1|new|2024-02-01 00:00:00", "2|b|2099-01-01 00:00:00"]

the key check finds what the window cannot, and the weekly read the rest:
  - mysql: |
      CREATE TABLE t (id INT PRIMARY KEY, v TEXT, made DATE, changed BIGINT);
      INSERT INTO t VALUES (1, 'a', '2020-01-01', 1577836800000), (2, 'b', '2020-01-02', 1577936800000), (3, 'c', '2024-01-01', 1710000000000)
    job: {mode: merge, created: made, updated: changed, deletes: remove, reread_days: 7, partition_by: {column: month, period: month}, source: {columns: [id, v]}}
  - mysql: INSERT INTO t VALUES (4, 'old', '2019-01-01', 1546300800000); UPDATE t SET v = 'silent' WHERE id = 1; UPDATE t SET made = '2018-01-01' WHERE id = 2
    result: {mended: 2}
    rows: [1|a|202001, 2|b|201801, 3|c|202401, 4|old|201901]
  - {days_later: 7, rows: &equal [1|silent|202001, 2|b|201801, 3|c|202401, 4|old|201901]}
  - odps: ["INSERT INTO ods PARTITION (month='202401') VALUES (3, 'twice'), (9, 'stranger');", "INSERT OVERWRITE TABLE ods PARTITION (month='202001') VALUES (1, 'wrong');"]
    result: {removed: 1}
    rows: *equal

keep makes an archive:
  - mysql: |
      CREATE TABLE t (id INT PRIMARY KEY, made INT, changed INT);
      INSERT INTO t VALUES (1, 1600000000, 1600000000), (2, 1600000001, 1600000001), (3, 1710000000, 1710000000)
    job: {mode: merge, created: made, updated: changed, deletes: keep, source: {columns: [id]}}
  - {mysql: DELETE FROM t WHERE id = 1, rows: &all [1|20200913, 2|20200913, 3|20240310]}
  - {says: [No partition needs to change], rows: *all}
  - {task: verify}
  - {days_later: 8, mysql: DELETE FROM t, rows: *all}
  - {job: {deletes: remove}, fails: allow_empty, rows: *all}
  - {agree: [allow_empty], fails: accept_loss, rows: *all}
  - {agree: [allow_empty, accept_loss], rows: [], partitions: []}

composite, text, binary and time keys:
  - mysql: |
      CREATE TABLE t (code VARCHAR(9) COLLATE utf8mb4_general_ci, raw VARBINARY(4), at TIMESTAMP(3), day DATE, fee DECIMAL(8,3), big BIGINT UNSIGNED,
        v INT, changed INT, PRIMARY KEY (code, raw, at, day, fee, big));
      INSERT INTO t VALUES ('b2', x'00ff', '2024-01-01 00:00:00.5', '2024-01-01', 2.100, 18000000000000000007, 1, 1600000000),
        ('订|''', '', '2024-01-01', '1965-03-02', 0, 0, 2, 1710000000)
    job: {mode: merge, updated: changed, deletes: remove, reread_days: 0}
  - {says: [No partition needs to change]}
  - mysql: UPDATE t SET code = 'B2' WHERE v = 1
    result: {mended: 1, removed: 1}
    rows:
      - B2|0x00ff|2024-01-01 08:00:00.5|2024-01-01|2.1|18000000000000000007|1|1600000000
      - 订|'|0x|2024-01-01 08:00:00|1965-03-02|0|0|2|1710000000

a wrong unit stops the run:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, changed BIGINT); INSERT INTO t VALUES (1, 1710000000000), (2, 1710000000001), (3, 0), (4, 0), (5, 0)
    job: {mode: merge, updated: {column: changed, unit: seconds}, deletes: remove}
    fails: "updated.unit: Most values of changed are in the unit milliseconds"
  - {job: {updated: {column: id, unit: ""}}, fails: do not look like times}

a key that repeats is refused:
  - mysql: CREATE TABLE t (id INT, v INT, changed INT); INSERT INTO t VALUES (1, 1, 1600000000), (1, 2, 1710000000), (2, 2, 1710000000)
    job: {mode: merge, updated: changed, deletes: remove}
    fails: has no primary key
  - {job: {key: id}, fails: same key, rows: []}
  - {mysql: DELETE FROM t WHERE v = 1, rows: &two [1|2|1710000000, 2|2|1710000000]}
  - {mysql: "INSERT INTO t VALUES (1, 1, 1600000000)", fails: same key, rows: *two}
  - {mysql: "UPDATE t SET id = NULL, changed = 1710000000 WHERE v = 1", fails: cannot be NULL, rows: *two}

a row that was rejected before is tried again, and does not use up the tolerance of an increment:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, v INT, changed INT); INSERT INTO t VALUES (1, 300, 1600000000), (2, 2, 1600000000), (3, 3, 1710000000)
    job: {mode: merge, updated: changed, deletes: remove, reread_days: 0, max_rejects: 1, source: {columns: [id, {name: v, type: TINYINT}]}}
    result: {rejected: 1}
  - {says: [No partition needs to change], result: {rejected: 1}}
  - {mysql: "DELETE FROM t WHERE id = 2; UPDATE t SET v = 400 WHERE id = 3", result: {rejected: 2, removed: 1}, rows: [3|3]}
  - {mysql: "UPDATE t SET v = 1, changed = 1710000001", rows: [1|1, 3|1]}
  - {says: [No partition needs to change]}

a row that leaves the filter leaves a mirror, and a wider filter brings history:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, status INT, changed INT); INSERT INTO t VALUES (1, 1, 1600000000), (2, 9, 1600000000), (3, 1, 1710000000)
    job: {mode: merge, updated: changed, deletes: remove, source: {where: status <> 9, columns: [id]}}
  - {mysql: "UPDATE t SET status = 9, changed = 1710000001 WHERE id = 1", rows: ["3"]}
  - {job: {source: {where: ""}}, rows: ["1", "2", "3"]}

verify names the rows that differ, and repair mends them:
  - mysql: |
      CREATE TABLE t (id INT PRIMARY KEY, v TEXT, made INT, changed INT);
      INSERT INTO t VALUES (1, 'a', 1600000000, 1600000000), (2, 'b', 1600000000, 1600000000), (3, 'c', 1500000000, 1500000000), (4, 'd', 1710000000, 1710000000)
    job: {mode: merge, created: made, updated: changed, deletes: remove, source: {columns: [id, v]}}
  - mysql: UPDATE t SET v = 'A' WHERE id = 1; DELETE FROM t WHERE id = 2; UPDATE t SET v = 'C' WHERE id = 3
    task: verify
    from: "20200101"
    to: "20240310"
    health: {partitions: ["20200913"]}
    fails: 0 rows are missing, 1 changed and 1 extra
    result:
      verification:
        partitions:
          - {name: "20200913", source_rows: 1, target_rows: 2, changed: 1, extra: 1, samples: [{kind: changed, key: id=1}, {kind: extra, key: id=2}]}
          - {name: "20240310", source_rows: 1, target_rows: 1}
  - {task: repair, health: {}, rows: [1|A|20200913, 3|C|20170714, 4|d|20240310]}
  - {task: verify}

merge does not take over someone else's rows unasked:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, changed INT); INSERT INTO t VALUES (1, 1710000000)
    odps: ["CREATE TABLE ods (id BIGINT, changed BIGINT);", "INSERT INTO ods VALUES (9, 9);"]
    job: {mode: merge, updated: changed, deletes: remove}
    fails: overwrite_existing
  - {job: {overwrite_existing: true}, rows: [1|1710000000]}
  - {odps: [DROP TABLE ods;], says: [first load], rows: [1|1710000000]}

auto picks the mode, columns and units:
  - mysql: |
      CREATE TABLE t (id INT PRIMARY KEY, addtime VARCHAR(13), gmt_modified DATETIME);
      INSERT INTO t VALUES (1, '1710000000000', '2024-03-10 00:00:00')
    job: {mode: auto}
    fails: "deletes: Say what happens"
  - {job: {deletes: remove}, result: {mode: merge}, rows: ["1|1710000000000|2024-03-10 00:00:00|20240310"]}
  - {odps: [DROP TABLE ods;], job: {source: {mask: {id: "keep:1,1"}}}, result: {mode: replace}}

shards fill one target:
  - mysql: |
      CREATE TABLE t_0 (id INT PRIMARY KEY, changed INT); CREATE TABLE t_1 LIKE t_0;
      INSERT INTO t_0 VALUES (1, 1600000000), (2, 1710000000); INSERT INTO t_1 VALUES (1, 1600000000)
    job: {mode: merge, updated: changed, deletes: remove, source: {table: "", shards: [t_0, t_1], columns: [id]}}
    fails: same key
  - {job: {source: {shard_column: shard}}, rows: [1|t_0, 1|t_1, 2|t_0]}
  - {mysql: "DELETE FROM t_0 WHERE id = 1; INSERT INTO t_1 VALUES (2, 1500000000)", rows: [1|t_1, 2|t_0, 2|t_1]}
  - {mysql: ALTER TABLE t_1 ADD v INT, fails: "source.shards[1]"}

a copy in a stranger's partition goes with consent, and the row stays:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, made INT); INSERT INTO t VALUES (1, 20200101), (2, 20240310)
    job: {mode: merge, created: made, updated: made, deletes: remove, source: {columns: [id]}}
  - {odps: &copy ["INSERT INTO ods PARTITION (pt='20210101') VALUES (1);"], fails: accept_loss}
  - {agree: [accept_loss], result: {removed: 0}, rows: &once [1|20200101, 2|20240310]}
  - {job: {deletes: keep}}
  - {odps: *copy, fails: accept_loss}
  - {agree: [accept_loss], rows: *once}

an update time in another zone than the creation time loses no change:
  - mysql: |
      CREATE TABLE t (id INT PRIMARY KEY, v TEXT, made INT, changed DATETIME);
      INSERT INTO t VALUES (1, 'a', 1600000000, FROM_UNIXTIME(1600000000)), (2, 'b', 1710000000, FROM_UNIXTIME(1710000000))
    job: {mode: merge, created: made, updated: changed, deletes: remove, source: {columns: [id, v]}}
  - {mysql: "UPDATE t SET v = 'new', changed = FROM_UNIXTIME(1710000060) WHERE id = 1", rows: [1|new|20200913, 2|b|20240310]}

keys that only MySQL takes for equal are each read again once:
  - mysql: |
      CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, code VARCHAR(9) COLLATE utf8mb4_general_ci NOT NULL, changed INT, KEY (code));
      INSERT INTO t (code, changed) VALUES ('first', 1710000000)
    job: {mode: merge, key: code, updated: changed, deletes: remove, reread_days: 0}
  - mysql: |
      INSERT INTO t (code, changed) WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 40)
      SELECT CONCAT(letter, a.i, '_', b.i), 1600000000 FROM n a, n b, (SELECT 'a' AS letter UNION ALL SELECT 'A') letters
    says: [Many older rows are missing]
    result: {added: 3200, target_rows: 3201}
  - mysql: INSERT INTO t (code, changed) VALUES ('x', 1600000000), ('X', 1600000000), ('FIRST', 1600000000)
    result: {mended: 3, added: 3, target_rows: 3204}

a mirror keeps a row that is only rejected:
  - odps: ["CREATE TABLE ods (v TINYINT, id BIGINT) PARTITIONED BY (pt STRING);"]
    mysql: CREATE TABLE t (v INT, id INT PRIMARY KEY, made DATE, changed INT); INSERT INTO t VALUES (1, 1, '2024-03-10', 1710000000), (2, 2, '2024-03-10', 1710000000)
    job: {mode: merge, created: made, updated: changed, deletes: remove, max_rejects: 1, source: {columns: [v, id]}}
  - {mysql: "UPDATE t SET v = 999, made = NULL WHERE id = 1", result: {rejected: 1}, rows: [1|1|20240310, 2|2|20240310]}

a merge brings a late row whose key it cannot ask for:
  - mysql: CREATE TABLE t (id INT, kind ENUM('a', ''), changed INT, PRIMARY KEY (id, kind)); INSERT INTO t VALUES (1, 'a', 1710000000)
    job: {mode: merge, updated: changed, deletes: remove, source: {columns: [id, kind]}}
    due: 2024-03-11T02:00:00+08:00
  - mysql: SET SESSION sql_mode = ''; INSERT INTO t VALUES (2, 'bad', 1600000000)
    due: 2024-03-11T03:00:00+08:00
    rows: [1|a, 2|]

auto merges a table with no update time if it is to keep deleted rows:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, created_at INT); INSERT INTO t VALUES (1, 1710000000), (2, 1710000000)
    job: {mode: auto, deletes: remove}
    result: {mode: replace}
  - {job: {deletes: keep}, result: {mode: merge}}
  - {mysql: DELETE FROM t WHERE id = 1, rows: [1|1710000000, 2|1710000000]}

auto goes on in the same table once it follows the binlog:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, created_at INT); INSERT INTO t VALUES (1, 1710000000)
    job: {mode: auto, deletes: remove}
  - {job: {changes: binlog}, result: {mode: merge}, rows: [1|1710000000]}

the binlog needs a table with a key:
  - mysql: CREATE TABLE t (id INT, made DATE); CREATE VIEW v AS SELECT * FROM t
    job: {mode: window, created: made, changes: binlog}
    fails: has no primary key
  - {job: {key: [id], source: {table: v}}, fails: is a view}

the binlog cannot tell when a row passes a filter that reads the clock or another table:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, made DATE)
    job: {mode: merge, deletes: remove, changes: binlog, source: {where: made > NOW() - INTERVAL 1 DAY}}
    fails: uses NOW
  - {job: {source: {where: id IN (SELECT id FROM t)}}, fails: uses SELECT}
  - {job: {source: {where: "made <> '2000-01-01' /* 'select' */"}}, rows: []}

auto says that it cannot keep the deleted rows of a table with no key:
  - mysql: CREATE TABLE t (id INT); INSERT INTO t VALUES (1), (2)
    job: {mode: auto, deletes: keep}
    says: [cannot be kept]
