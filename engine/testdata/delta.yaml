changed rows reach a Delta table with no SQL:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, v INT); INSERT INTO t VALUES (1, 0), (2, 0), (3, 0)
    job: {mode: merge, deletes: remove, target: {delta: true}}
    instances: 1
    says: ["PRIMARY KEY (`id`)", "'write.bucket.num' = '16'"]
    rows: [1|0, 2|0, 3|0]
  - {instances: 0, result: {unchanged: 3, bytes_uploaded: 0}}
  - mysql: UPDATE t SET v = NULL WHERE id = 2; DELETE FROM t WHERE id = 1; INSERT INTO t VALUES (4, 4)
    instances: 0
    result: {added: 1, changed: 1, removed: 1}
    rows: [2|~, 3|0, 4|4]
  - {task: verify}
  - {mysql: ALTER TABLE t ADD w INT DEFAULT 7, job: {new_columns: follow}, rows: [2|~|7, 3|0|7, 4|4|7]}
  - {mysql: DELETE FROM t, fails: empty, rows: [2|~|7, 3|0|7, 4|4|7]}
  - {job: {allow_empty: true}, instances: 0, rows: []}

a row that moves leaves its old partition, and only a partition that comes or goes takes SQL:
  - mysql: |
      CREATE TABLE t (id INT PRIMARY KEY, made INT);
      INSERT INTO t VALUES (1, 20240301), (2, 20240301), (3, 20240302), (4, 20240302)
    job: {mode: merge, created: made, deletes: remove, target: {delta: true}}
    instances: 2
  - mysql: UPDATE t SET made = IF(id = 1, 20240302, 20240301) WHERE id IN (1, 3)
    instances: 0
    rows: [1|20240302|20240302, 2|20240301|20240301, 3|20240301|20240301, 4|20240302|20240302]
  - mysql: UPDATE t SET made = 20240303 WHERE made = 20240301
    instances: 2
    rows: [1|20240302|20240302, 2|20240303|20240303, 3|20240303|20240303, 4|20240302|20240302]
    partitions: [pt=20240302, pt=20240303]
  - {instances: 0}

a window keeps a key that is used again on another day:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, made INT); INSERT INTO t VALUES (1, 20240309)
    job: {mode: window, created: made, target: {delta: true}}
    date: "20240309"
  - {mysql: UPDATE t SET made = 20240310, date: "20240310", instances: 1, rows: [1|20240309|20240309, 1|20240310|20240310]}

an existing Delta table is any keyed job's target, and what others write to it is found:
  - mysql: CREATE TABLE t (a INT, b VARCHAR(9), v INT, PRIMARY KEY (a, b)); INSERT INTO t VALUES (1, 'x', 1), (2, 'y', 2)
    odps:
      - CREATE TABLE ods (v BIGINT, b STRING NOT NULL, a BIGINT NOT NULL, PRIMARY KEY (b, a)) TBLPROPERTIES ('transactional' = 'true', 'write.bucket.num' = '5');
      - INSERT INTO ods VALUES (0, 'x', 1), (9, 'z', 9);
    fails: Choose the mode merge or window
  - {job: {mode: merge, deletes: remove, key: [a]}, fails: "The primary key of the Delta table ods is b, a"}
  - {job: {mode: auto, key: [a, b], overwrite_existing: true}, instances: 1, rows: [1|x|1, 2|y|2]}
  - {odps: ["INSERT OVERWRITE TABLE ods VALUES (5, 'x', 1);"], task: verify, fails: differ}
  - {says: [Reading 1 partition of the target], rows: [1|x|1, 2|y|2]}
  - {instances: 0}

each type of key on which the SDKs agree finds its bucket:
  - mysql: |
      SET time_zone = '+08:00';
      CREATE TABLE t (n BIGINT, u BIGINT UNSIGNED, s VARCHAR(40), d DATE, m DECIMAL(9,3), at TIMESTAMP(6), w DATETIME(3), b INT, v INT,
        PRIMARY KEY (n, u, s, d, m, at, w, b));
      INSERT INTO t WITH RECURSIVE n (i) AS (SELECT -20 UNION ALL SELECT i + 1 FROM n WHERE i < 19)
      SELECT i << 1 & 255, i + 20, MD5(i), '1970-01-01' + INTERVAL i * 999 DAY, i * 1.25, '2024-03-10 01:02:03.000456' + INTERVAL i DAY,
        '1970-01-01 08:00:00.5' + INTERVAL i HOUR, i % 2 = 0, 0 FROM n
    job:
      mode: merge
      deletes: remove
      source: {columns: [n, u, s, d, m, at, {name: w, type: DATETIME}, {name: b, type: BOOLEAN}, v]}
      target: {delta: true}
    target: {types: "2.0"}
    columns: n BIGINT, u BIGINT, s STRING, d DATE, m DECIMAL(9,3), at TIMESTAMP, w DATETIME, b BOOLEAN, v BIGINT
  - {mysql: UPDATE t SET v = 1; DELETE FROM t WHERE u < 10, instances: 0, result: {changed: 30, removed: 10}}
  - {task: verify}

a key on which they disagree is refused:
  - mysql: |
      CREATE TABLE t (id VARBINARY(9) PRIMARY KEY, n DECIMAL(12,0), at DATETIME, name VARCHAR(9)) CHARSET utf8mb4;
      INSERT INTO t VALUES ('a', 1, '2024-03-10', 'li'), ('b', 2, '2024-03-11', '李')
    job: {mode: merge, deletes: remove, target: {delta: true}}
    target: {types: "2.0"}
    fails: id is BINARY, which cannot be in the key of a Delta table
  - {job: {key: [n]}, fails: "n is DECIMAL(12,0), which cannot be in the key"}
  - {job: {key: [at]}, fails: "at is TIMESTAMP_NTZ, which cannot be in the key"}
  - {job: {key: [name], source: {columns: [name, n]}}, fails: 李 cannot be a key in a Delta table, rows: []}
  - {job: {max_rejects: 1}, result: {rejected: 1}, rows: [li|1]}
  - {odps: ["INSERT INTO ods VALUES ('王', NULL);"], fails: whose bucket is not certain, rows: [li|1, 王|~]}

a job needs a key and a new table for it:
  - mysql: CREATE TABLE t (id INT, made INT); INSERT INTO t VALUES (1, 20240309)
    job: {target: {delta: true}}
    fails: Mode replace does not use this
  - {job: {mode: window, created: made}, date: "20240309", fails: has no primary key}
  - {job: {target: {delta: false}}}
  - {job: {key: [id], target: {delta: true}}, fails: cannot become a Delta table}

the values of a column that the source has dropped are kept by SQL:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, v INT, old INT); INSERT INTO t VALUES (1, 0, 5), (2, 0, 6)
    job: {mode: merge, deletes: remove, target: {delta: true}}
  - mysql: ALTER TABLE t DROP old; UPDATE t SET v = 1
    decide: [old, "null"]
    says: [An upsert would empty old]
    rows: [1|1|5, 2|1|6]

a rebuilt Delta table is still one:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, v INT, secret INT); INSERT INTO t VALUES (1, 0, 5), (2, 0, 6)
    job: {mode: merge, deletes: keep, target: {delta: true}}
  - {job: {source: {exclude: [secret]}}, task: rebuild, rows: [1|0, 2|0]}
  - {mysql: UPDATE t SET v = 1 WHERE id = 1, says: [Upserting 1 change], rows: [1|1, 2|0]}
