a change that leaves the update time alone arrives with the next run:
  - mysql: |
      CREATE TABLE t (id INT PRIMARY KEY, paid INT, create_time DATETIME, modify_time DATETIME);
      INSERT INTO t VALUES (1, 0, '2024-01-01', NULL), (2, 0, '2024-01-02', NULL), (3, 0, '2024-03-09', '2024-03-09')
    job: {mode: auto, deletes: remove, source: {columns: [id, paid]}}
    due: 2024-03-10T02:00:00+08:00
    result: {mode: merge, added: 3}
  - mysql: UPDATE t SET paid = 1 WHERE id = 1
    due: 2024-03-11T02:00:00+08:00
    result: {read: 3, written: 1, changed: 1, unchanged: 2, quiet_changes: 1, compared_in_full: true}
    rows: [1|1|20240101, 2|0|20240102, 3|0|20240309]

later runs of a date read by the update time, and a run by hand compares every row:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, v TEXT, changed INT); INSERT INTO t VALUES (1, 'a', 1600000000), (2, 'b', 1710000000), (3, 'c', 1600000000)
    job: {mode: merge, updated: changed, deletes: remove, source: {columns: [id, v]}}
    due: 2024-03-11T02:00:00+08:00
  - mysql: UPDATE t SET v = 'quiet' WHERE id = 1; UPDATE t SET v = 'B', changed = 1710000100 WHERE id = 2; DELETE FROM t WHERE id = 3
    due: 2024-03-11T03:00:00+08:00
    result: {read: 1, changed: 1, removed: 1, compared_in_full: null}
    rows: [1|a, 2|B]
  - {date: "20240310", result: {quiet_changes: 1}, rows: [1|quiet, 2|B]}

a merge needs no update time:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, v TEXT); INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c')
    job: {mode: merge, deletes: remove}
  - mysql: UPDATE t SET v = 'A' WHERE id = 1; DELETE FROM t WHERE id = 2; INSERT INTO t VALUES (4, 'd')
    result: {added: 1, changed: 1, removed: 1, unchanged: 1, quiet_changes: 0}
    rows: [1|A, 3|c, 4|d]

the target follows a source that is restored from a backup:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, v TEXT, changed INT); INSERT INTO t VALUES (1, 'new', 1710000000), (2, 'b', 1700000000)
    job: {mode: merge, updated: changed, deletes: remove, source: {columns: [id, v]}}
  - {mysql: "UPDATE t SET v = 'old', changed = 1600000000 WHERE id = 1", rows: [1|old, 2|b]}
  - {mysql: "UPDATE t SET v = 'new', changed = 1710000000 WHERE id = 1", job: {reread_days: 0}}
  - {mysql: "UPDATE t SET v = 'old', changed = 1600000000 WHERE id = 1", says: [as after a restore], rows: [1|old, 2|b]}

a window brings rows however late they come:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, made DATETIME); INSERT INTO t VALUES (1, '2024-03-01 10:00')
    job: {mode: window, created: made, source: {columns: [id]}}
    date: "20240301"
  - {date: "20240305"}
  - {mysql: "INSERT INTO t VALUES (2, '2024-03-01 19:00')", date: "20240306", rows: &late [1|20240301, 2|20240301]}
  - {odps: [DROP TABLE ods;], mysql: ALTER TABLE t DROP PRIMARY KEY; DELETE FROM t WHERE id = 2}
  - {mysql: "INSERT INTO t VALUES (2, '2024-03-01 19:00')", date: "20240307", rows: *late}

partitions that someone drops are filled again, or known to be lost:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, made DATE); INSERT INTO t VALUES (1, '2024-03-01'), (2, '2024-03-02'), (3, '2024-03-10')
    job: {mode: window, created: made, skip_key_check: true, source: {columns: [id]}}
    date: "20240310"
  - mysql: DELETE FROM t WHERE id = 1
    odps: ["ALTER TABLE ods DROP PARTITION (pt='20240301'), PARTITION (pt='20240302');"]
    date: "20240311"
    says: [Someone has dropped or emptied 2 partitions]
    health: {lost: ["20240301"]}
    rows: [2|20240302, 3|20240310]

a value that someone else changes in the target is put right:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, v TEXT); INSERT INTO t VALUES (1, 'a'), (2, 'b')
    job: {mode: merge, deletes: remove}
  - {odps: ["INSERT OVERWRITE TABLE ods VALUES (1, 'x'), (2, 'b');"], result: {changed: 1, unchanged: 1}, rows: [1|a, 2|b]}

verify compares each date that is asked for, or says that it cannot:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, day INT, v TEXT); INSERT INTO t VALUES (1, 20240308, 'a'), (2, 20240309, 'b')
    job: {source: {where: "day = ${bizdate}"}, target: {partition: "pt=${bizdate}"}}
    date: "20240308"
  - {date: "20240309"}
  - {mysql: UPDATE t SET v = 'A' WHERE id = 1, task: verify, says: [only those of 20240309 are compared]}
  - {task: verify, from: "20240308", to: "20240309", fails: 1 changed, health: {partitions: ["20240308"]}}
  - {date: "20240309", health: {partitions: ["20240308"]}}
  - {date: "20240308", health: {}}
  - {job: {source: {where: ""}}, task: verify, from: "20240308", to: "20240309", fails: "snapshots of the source as it was then: 20240308, 20240309"}

an append refuses a date that has not ended:
  - mysql: CREATE TABLE t (id INT); INSERT INTO t VALUES (1)
    job: {mode: append}
    date: "20990101"
    fails: has not ended
    rows: []

a run tells when over half of the rows go at once:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1), (2), (3), (4), (5), (6)
    job: {mode: merge, deletes: remove}
  - {mysql: DELETE FROM t WHERE id = 6, result: {shrank: null}}
  - {mysql: DELETE FROM t WHERE id > 2, says: [went from 5 rows to 2], result: {shrank: true}}
  - {odps: [DROP TABLE ods;], mysql: "INSERT INTO t VALUES (3), (4), (5)", job: {mode: replace, deletes: ""}}
  - {mysql: DELETE FROM t WHERE id > 2, says: [went from 5 rows to 2], result: {shrank: true}}

a stranger's change is undone by a merge that trusts update times, also once its row index is gone:
  - mysql: |
      CREATE TABLE t (id INT PRIMARY KEY, v INT, at DATETIME);
      INSERT INTO t VALUES (1, 1, '2024-03-01 10:00'), (2, 2, '2024-03-10 10:00')
    job: {mode: merge, updated: at, deletes: remove, reread_days: 0, source: {columns: [id, v]}}
    rows: &untouched [1|1, 2|2]
  - odps:
      - INSERT OVERWRITE TABLE ods VALUES (1, 777), (2, 2)
      - CREATE TABLE ods_theirs (id BIGINT, v BIGINT)
      - INSERT INTO ods_theirs VALUES (9, 9)
    job: {target: {table: ods_theirs}}
    fails: overwrite_existing
  - {job: {target: {table: ods}}, rows: *untouched}

a stranger's change is undone although the run that first saw it died:
  - mysql: |
      CREATE TABLE t (id INT PRIMARY KEY, v INT, at DATETIME);
      INSERT INTO t VALUES (1, 1, '2024-03-01 10:00'), (2, 2, '2024-03-10 10:00')
    job: {mode: merge, updated: at, deletes: remove, reread_days: 0, source: {columns: [id, v]}}
  - {odps: ["INSERT OVERWRITE TABLE ods VALUES (1, 777), (2, 2)"], crash_at: Plan}
  - rows: [1|1, 2|2]
