a table with the old DECIMAL keeps to it, whatever the connection makes new tables with:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, big DECIMAL(36,2)); INSERT INTO t VALUES (1, 1234567890123456789012345678901234.5)
    target: {types: "1.0"}
    job: {mode: merge, deletes: remove}
    columns: id BIGINT, big DECIMAL
  - mysql: INSERT INTO t VALUES (2, -1234567890123456789012345678901234.5)
    target: {types: "2.0"}
    rows: [1|1234567890123456789012345678901234.5, 2|-1234567890123456789012345678901234.5]
  - mysql: ALTER TABLE t ADD price DECIMAL(6,2) DEFAULT 1.25
    decide: [price, approve]
    columns: id BIGINT, big DECIMAL, price DECIMAL
  - {task: verify}
  - job: {source: {computed: {tax: price}, columns: [id, big, price, {name: tax, type: "DECIMAL(6,2)"}]}}
    fails: the two kinds cannot share a table

and one with the new DECIMAL keeps to that:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, price DECIMAL(6,2)); INSERT INTO t VALUES (1, 1.25)
    job: {mode: merge, deletes: remove}
  - mysql: UPDATE t SET price = 2.75; ALTER TABLE t ADD tax DECIMAL(4,3) DEFAULT 0.125
    target: {types: "1.0"}
    decide: [tax, approve]
    columns: id BIGINT, price DECIMAL(6,2), tax DECIMAL(4,3)
    rows: [1|2.75|0.125]

a DECIMAL that is given no size is of its table's kind:
  - mysql: CREATE TABLE t (a DECIMAL(6,2), b DECIMAL(6,2)); INSERT INTO t VALUES (1.25, 2.75)
    job: {source: {columns: [a, {name: b, type: DECIMAL}]}}
    columns: a DECIMAL(6,2), b DECIMAL(38,18)
  - odps: [DROP TABLE ods;]
    target: {types: "1.0"}
    job: {source: {columns: [a, {name: b, type: "DECIMAL(8,2)"}]}}
    columns: a DECIMAL(6,2), b DECIMAL(8,2)

the 2.0 types can do without TIMESTAMP_NTZ:
  - mysql: |
      CREATE TABLE t (day DATE, made DATETIME(3), fine DATETIME(6), price DECIMAL(6,2), raw BLOB);
      INSERT INTO t VALUES ('2024-03-10', '2024-03-10 01:02:03.004', '2024-03-10 01:02:03.000005', 1.25, NULL)
    target: {types: 2.0-datetime}
    columns: day DATE, made DATETIME, fine STRING, price DECIMAL(6,2), raw BINARY
    rows: ["2024-03-10|2024-03-10 01:02:03.004|2024-03-10 01:02:03.000005|1.25|~"]

a key of BINARY needs no function that the service lacks:
  - mysql: CREATE TABLE t (id BINARY(16) PRIMARY KEY, v INT); INSERT INTO t VALUES (UNHEX(MD5('a')), 1), (UNHEX(MD5('b')), 2)
    job: {mode: merge, deletes: remove}
  - {mysql: DELETE FROM t WHERE v = 1; UPDATE t SET v = 3, result: {removed: 1, changed: 1}}
  - {task: verify, never: 'HEX\(`'}

a script with variables is one instance:
  - odps: [CREATE TABLE ods (n BIGINT);]
    job:
      mode: sql
      source: {connection: "", table: ""}
      sql: |
        @one := SELECT 1 AS n; -- a comment; with a semicolon
        @Two := SELECT n + 1 AS n FROM @one;
        INSERT OVERWRITE TABLE ods SELECT n FROM @one UNION ALL SELECT n FROM @two
    instances: 1
    rows: ["1", "2"]
  - job: {sql: "SET odps.sql.submit.mode=script; TRUNCATE TABLE ods; INSERT INTO ods VALUES (3)"}
    instances: 1
    rows: ["3"]
