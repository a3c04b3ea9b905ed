a merge takes three SQL instances, and none if nothing has changed:
  - mysql: |
      CREATE TABLE t (id INT PRIMARY KEY, v INT, made DATE);
      INSERT INTO t WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 499) SELECT i, 0, '2022-01-01' + INTERVAL i DAY FROM n
    job: {mode: merge, created: made, deletes: remove}
    instances: 4
  - {instances: 0, result: {unchanged: 500, bytes_uploaded: 0}}
  - {mysql: UPDATE t SET v = 1, instances: 3, result: {partitions_written: 500}}
  - {mysql: UPDATE t SET v = 2; DELETE FROM t WHERE id % 2 = 0, instances: 3, result: {changed: 250, removed: 250}}
  - {mysql: DELETE FROM t WHERE id = 1, instances: 3, result: {removed: 1}}
  - {instances: 0}

so does a merge into a table with no partitions:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, v INT); INSERT INTO t VALUES (1, 0), (2, 0), (3, 0)
    job: {mode: merge, deletes: remove}
    instances: 4
  - {instances: 0}
  - {mysql: UPDATE t SET v = 1; DELETE FROM t WHERE id = 1, instances: 3, rows: [2|1, 3|1]}
  - {instances: 0}

and a window, with a key or without:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, made DATE); INSERT INTO t VALUES (1, '2024-03-09'), (2, '2024-03-10')
    job: {mode: window, created: made}
    date: "20240309"
    instances: 4
  - {date: "20240310", instances: 3, result: {added: 1}}
  - {date: "20240311", instances: 0}
  - {odps: [DROP TABLE ods;], mysql: ALTER TABLE t DROP PRIMARY KEY, date: "20240309", instances: 4}
  - {date: "20240310", instances: 3, result: {added: 1}}
  - {date: "20240311", instances: 0}

a replace takes none once its table exists:
  - mysql: CREATE TABLE t (id INT); INSERT INTO t VALUES (1)
    instances: 1
  - {instances: 0, result: {replaced: 1}}
  - {odps: [DROP TABLE ods;], job: {target: {partition: "pt=${bizdate}"}}, instances: 1}
  - {days_later: 1, instances: 0}
