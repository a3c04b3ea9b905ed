# Each case loads the table t into ods, and then takes its steps. A step's SQL runs in one session. A run follows each step,
# and must leave the target equal to the source. `reads` is the rows that it looked up by key, or `all` if it had to compare
# every row, or `nothing` if the log called for no run. A case that is `alone` would disturb the readers of the others.

inserts, updates and deletes:
  job: {allow_empty: true}
  setup: CREATE TABLE t (id INT PRIMARY KEY, v TEXT); INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c'); CREATE TABLE tt LIKE t
  steps:
    - {sql: "INSERT INTO t VALUES (4, 'd'); UPDATE t SET v = 'B' WHERE id = 2; DELETE FROM t WHERE id = 1", reads: 2, rows: [2 B, 3 c, 4 d]}
    - {sql: "UPDATE t SET id = -30 WHERE id = 3", reads: 1, rows: [-30 c, 2 B, 4 d]}
    - {sql: "INSERT INTO t VALUES (9, 'x'); DELETE FROM t WHERE id = 9", reads: 0}
    - {sql: "INSERT INTO tt VALUES (1, 't'); ALTER TABLE tt ADD w INT; TRUNCATE tt; CREATE TABLE t2 (id INT)", reads: nothing}
    - {sql: "BEGIN; DELETE FROM t; ROLLBACK; FLUSH LOGS", reads: nothing}
    - {restart: true, sql: "REPLACE INTO t VALUES (2, 'r')", reads: 1}
    - {sql: DELETE FROM t, reads: 0, rows: []}

a filter, a mask and an excluded column:
  job: {source: {where: v <> 'draft', mask: {id: hash}, exclude: [secret]}}
  setup: CREATE TABLE t (secret TEXT, id INT PRIMARY KEY, v TEXT); INSERT INTO t VALUES ('s', 1, 'a'), ('s', 2, 'draft'), ('s', 3, 'c')
  steps:
    - {sql: "UPDATE t SET v = IF(id = 1, 'draft', 'b') WHERE id < 3", reads: 1}
    - {sql: DELETE FROM t WHERE id = 3, reads: 0}

an archive keeps deleted rows:
  job: {deletes: keep}
  setup: CREATE TABLE t (id INT PRIMARY KEY, v TEXT); INSERT INTO t VALUES (1, 'a'), (2, 'b')
  steps:
    - {sql: "DELETE FROM t WHERE id = 1; UPDATE t SET v = 'B'", reads: 1, rows: [1 a, 2 B]}

a window takes today's rows and late ones:
  job: {mode: window, deletes: "", created: {column: at}}
  setup: CREATE TABLE t (id INT PRIMARY KEY, at DATETIME); INSERT INTO t VALUES (1, '2024-03-01 10:00'), (2, UTC_TIMESTAMP())
  columns: id
  steps:
    - {sql: "INSERT INTO t VALUES (3, UTC_TIMESTAMP()), (4, '2023-01-01'); DELETE FROM t WHERE id = 1", reads: 2, rows: [1, 2, 3, 4]}

a row moves to another partition of a Delta table:
  job: {created: {column: at}, target: {delta: true}}
  setup: CREATE TABLE t (id INT PRIMARY KEY, at DATETIME); INSERT INTO t VALUES (1, '2024-03-01 10:00'), (2, '2024-03-01 11:00')
  columns: id, pt
  steps:
    - {sql: "UPDATE t SET at = '2024-03-02' WHERE id = 1; DELETE FROM t WHERE id = 2", reads: 1, rows: [1 20240302]}

shards whose ids overlap:
  job: {source: {table: "", shards: [t, t_1], shard_column: shard}}
  setup: CREATE TABLE t (id INT PRIMARY KEY, v TEXT); CREATE TABLE t_1 LIKE t; INSERT INTO t VALUES (1, 'a'); INSERT INTO t_1 VALUES (1, 'b')
  steps:
    - {sql: "DELETE FROM t; INSERT INTO t_1 VALUES (2, 'c')", reads: 1, rows: [1 b t_1, 2 c t_1]}

a row moves between shards:
  job: {source: {table: "", shards: [t, t_1]}}
  setup: CREATE TABLE t (id INT PRIMARY KEY, v TEXT); CREATE TABLE t_1 LIKE t; INSERT INTO t VALUES (1, 'a')
  steps:
    - {sql: "INSERT INTO t_1 SELECT * FROM t; DELETE FROM t", reads: 1, rows: [1 a]}

the key comes after a column of each type:
  setup: >
    CREATE TABLE t (a TINYINT, b SMALLINT, c MEDIUMINT, d BIGINT, e FLOAT, f DOUBLE, g DECIMAL(30, 11), h BIT(13), i YEAR, j DATE,
      k TIME(3), l DATETIME(6), m TIMESTAMP(1) NULL, n CHAR(3), o CHAR(255), p VARCHAR(10), q VARCHAR(300), r TINYBLOB, s LONGTEXT,
      u ENUM('x', 'y'), v SET('1', '2', '3', '4', '5', '6', '7', '8', '9'), w JSON, x POINT, y BINARY(4), z BIT(8), id INT PRIMARY KEY);
    INSERT INTO t (id) VALUES (1)
  steps:
    - sql: >
        INSERT INTO t VALUES (1, 2, 3, 4, 5.5, 6.5, -7.25, 8, 2024, '2024-03-01', '-10:00:01.5', '2024-03-01 10:00:00.000001',
          '2024-03-01 10:00:00.5', 'n', REPEAT('长', 200), 'p', REPEAT('q', 290), 'r', REPEAT('s', 70000), 'y', '1,9', '{"a": [1]}',
          POINT(1, 2), 'y', 1, 2);
        INSERT INTO t (c, q, id) VALUES (1, '', 3), (NULL, 'q', 4)
      reads: 3
    - {sql: UPDATE t SET id = id + 10, reads: 4}

a key of each type:
  setup: >
    CREATE TABLE t (a TINYINT UNSIGNED, b MEDIUMINT UNSIGNED, c BIGINT UNSIGNED, d MEDIUMINT, e DECIMAL(12, 4), f DATE, g DATETIME(3),
      h TIMESTAMP(2) DEFAULT '2000-01-01', i CHAR(4), j BINARY(4), k VARBINARY(4), l ENUM('New', 'it''s'), m YEAR, n VARCHAR(4) CHARSET gbk,
      o BIGINT, v INT, PRIMARY KEY (a, b, c, d, e, f, g, h, i, j, k, l, m, n, o));
    INSERT INTO t VALUES (1, 1, 1, 1, 1, '2024-01-01', '2024-01-01', '2024-01-01', '', '', '', 'New', 2001, '', 1, 1)
  steps:
    - sql: >
        INSERT INTO t VALUES (200, 16777215, 18446744073709551615, -5, -0.5, '1999-12-31', '2024-03-01 10:00:00.120',
          '2024-03-01 10:00:00.05', '仓库 ', X'0102', X'00FF00', 'it''s', 2155, 'ab', -9223372036854775807, 2)
      reads: 1
    - {sql: UPDATE t SET v = v + 1, reads: 2}
    - {sql: DELETE FROM t WHERE a = 200, reads: 0}

a key that only the server can convert:
  setup: CREATE TABLE t (id VARCHAR(4) CHARSET gbk PRIMARY KEY); INSERT INTO t VALUES ('a')
  steps:
    - {sql: INSERT INTO t VALUES ('仓库'), reads: all, rows: [a, 仓库]}

a key that ignores letter case:
  setup: >
    CREATE TABLE t (id VARCHAR(9) COLLATE utf8mb4_general_ci PRIMARY KEY, v INT);
    INSERT INTO t VALUES ('apple', 1), ('Berry', 1), ('cherry', 1), ('Date', 1)
  steps:
    - sql: UPDATE t SET v = 2 WHERE id = 'date'; UPDATE t SET id = 'APPLE' WHERE id = 'apple'
      reads: 2
      rows: [APPLE 1, Berry 1, Date 2, cherry 1]

a key other than the primary one:
  job: {key: [code]}
  setup: CREATE TABLE t (id INT PRIMARY KEY, code VARCHAR(9) UNIQUE, v INT); INSERT INTO t VALUES (1, 'a', 1), (2, 'b', 1)
  steps:
    - {sql: UPDATE t SET code = 'c' WHERE id = 1, reads: 1, rows: [1 c 1, 2 b 1]}
    - {sql: SET binlog_row_image = MINIMAL; DELETE FROM t WHERE id = 1, reads: all, rows: [2 b 1]}

minimal row images:
  setup: CREATE TABLE t (v TEXT, a INT DEFAULT 7, b INT, PRIMARY KEY (a, b)); INSERT INTO t VALUES ('x', 1, 1), ('y', 1, 2)
  steps:
    - {sql: "SET binlog_row_image = MINIMAL; UPDATE t SET b = 3 WHERE b = 1; UPDATE t SET v = 'z' WHERE b = 2", reads: 2, rows: [x 1 3, z 1 2]}
    - {sql: SET binlog_row_image = NOBLOB; DELETE FROM t WHERE b = 3, reads: 0, rows: [z 1 2]}

values arrive as SELECT gives them:
  setup: >
    CREATE TABLE t (id INT PRIMARY KEY, e ENUM('new', 'paid'), s SET('x', 'y', 'z'), a TINYINT UNSIGNED, b MEDIUMINT UNSIGNED,
      c BIGINT UNSIGNED, d MEDIUMINT, g VARCHAR(9) CHARSET gbk, l VARCHAR(9) CHARSET latin1);
    INSERT INTO t VALUES (1, 'paid', 'x,z', 1, 1, 1, 1, 'g', 'l')
  steps:
    - sql: INSERT INTO t VALUES (2, 'paid', 'x,z', 200, 16777215, 18446744073709551615, -5, '仓库', '€é')
      reads: 1
      rows: ["1 paid x,z 1 1 1 1 g l", "2 paid x,z 200 16777215 18446744073709551615 -5 仓库 €é"]

JSON keeps its text, and partial updates all arrive:
  only: mysql
  setup: >
    CREATE TABLE t (doc JSON, qty INT, id INT PRIMARY KEY);
    INSERT INTO t VALUES (JSON_OBJECT('a', 2e0, 'b', 7.50, 'c', DATE '2024-03-01', 'd', 'a<b', 'e', REPEAT('e', 500)), 1, 1)
  columns: substr(doc, 1, 52), qty
  steps:
    - {sql: UPDATE t SET qty = 2, reads: 1, rows: ['{"a": 2.0, "b": 7.50, "c": "2024-03-01", "d": "a<b", 2']}
    - sql: SET binlog_row_value_options = PARTIAL_JSON; UPDATE t SET doc = JSON_REMOVE(JSON_SET(doc, '$.a', 8, '$.b', 9), '$.c'), qty = 4, id = 2
      reads: 1
      rows: ['{"a": 8, "b": 9, "d": "a<b", "e": "eeeeeeeeeeeeeeeee 4']

a compressed transaction:
  only: mysql
  setup: CREATE TABLE t (v TEXT, id INT PRIMARY KEY); INSERT INTO t VALUES ('', 1)
  columns: id, length(v)
  steps:
    - sql: SET binlog_transaction_compression = ON; INSERT INTO t VALUES (REPEAT('a', 2000), 2), (REPEAT('b', 2000), 3), (REPEAT('c', 2000), 4)
      reads: 3
      rows: [1 0, 2 2000, 3 2000, 4 2000]

MariaDB's compressed events and columns:
  only: mariadb
  alone: true
  setup: CREATE TABLE t (v TEXT, id INT PRIMARY KEY); INSERT INTO t VALUES ('', 1)
  columns: id, length(v)
  steps:
    - sql: SET GLOBAL log_bin_compress = ON; INSERT INTO t VALUES (REPEAT('a', 2000), 2); UPDATE t SET id = 3 WHERE id = 2
      reads: 1
    - {sql: "ALTER TABLE t MODIFY v TEXT COMPRESSED COMMENT 'long enough to be compressed: …………………………………………………………………………………………………………………………………………………………………………………………………………………………………………'", reads: all}
    - {sql: "SET GLOBAL log_bin_compress = OFF; INSERT INTO t VALUES (REPEAT('b', 2000), 4)", reads: all, rows: [1 0, 3 2000, 4 2000]}

a hidden column after the table's own:
  only: mariadb
  setup: CREATE TABLE t (id INT PRIMARY KEY, v TEXT, UNIQUE (v)); INSERT INTO t VALUES (1, 'a')
  steps:
    - {sql: "INSERT INTO t VALUES (2, 'b')", reads: 1, rows: [1 a, 2 b]}

an added default fills the old rows:
  job: {new_columns: follow}
  setup: CREATE TABLE t (id INT PRIMARY KEY, v INT); INSERT INTO t VALUES (1, 1), (2, 1), (3, 1)
  columns: id, v, tier
  steps:
    - {sql: ALTER TABLE t ADD tier INT NOT NULL DEFAULT 5 FIRST; UPDATE t SET v = 2 WHERE id = 1, reads: all, rows: [1 2 5, 2 1 5, 3 1 5]}
    - {sql: DELETE FROM t WHERE id = 2, reads: 0, rows: [1 2 5, 3 1 5]}

statements that leave no rows in the log:
  setup: >
    CREATE TABLE t (id INT PRIMARY KEY, v INT) PARTITION BY RANGE (id) (PARTITION a VALUES LESS THAN (5), PARTITION b VALUES LESS THAN (99));
    INSERT INTO t VALUES (1, 1), (2, 1), (7, 1)
  steps:
    - {sql: ALTER TABLE t TRUNCATE PARTITION b, reads: all, rows: [1 1, 2 1]}
    - {sql: "/* tool */ truncate `t`; INSERT INTO t VALUES (3, 3)", reads: all, rows: [3 3]}
    - {sql: "CREATE TABLE _t_gho (v INT, id INT PRIMARY KEY); INSERT INTO _t_gho VALUES (4, 3)", reads: nothing}
    - {sql: "USE mysql; RENAME TABLE {db}.t TO {db}._t_del, {db}._t_gho TO {db}.t", reads: all, rows: [3 4]}
    - {sql: "INSERT INTO t VALUES (8, 5)", reads: 1, rows: [3 4, 5 8]}

a write that is logged as a statement:
  alone: true
  setup: CREATE TABLE t (id INT PRIMARY KEY, qty INT); INSERT INTO t VALUES (1, 1), (2, 1); CREATE VIEW stock AS SELECT * FROM t
  steps:
    - {sql: SET binlog_format = MIXED; UPDATE t SET qty = qty + 1, reads: all, rows: [1 2, 2 2]}
    - {sql: SET binlog_format = STATEMENT; UPDATE stock SET qty = 7 WHERE id = 1, reads: all, rows: [1 7, 2 2]}
    - sql: >
        CREATE DATABASE other; CREATE TABLE other.u (id INT); USE other;
        CREATE TRIGGER passes AFTER INSERT ON u FOR EACH ROW UPDATE {db}.t SET qty = 8
      reads: all
    - {sql: USE other; SET binlog_format = STATEMENT; INSERT INTO u VALUES (1), reads: all, rows: [1 8, 2 8]}
    - sql: >
        USE mysql; CREATE TABLE IF NOT EXISTS ha_health_check (id BIGINT, type CHAR(1) PRIMARY KEY); REPLACE INTO ha_health_check VALUES (1, 'm');
        SET binlog_format = STATEMENT; /* rds internal mark */ REPLACE INTO ha_health_check VALUES (2, 'm')
      reads: nothing

cascades from a parent and a grandparent:
  setup: >
    CREATE TABLE shops (id INT PRIMARY KEY);
    CREATE TABLE orders (note TEXT, id INT PRIMARY KEY, shop INT, FOREIGN KEY (shop) REFERENCES shops (id) ON DELETE CASCADE);
    CREATE TABLE t (id INT PRIMARY KEY, order_id INT, FOREIGN KEY (order_id) REFERENCES orders (id) ON DELETE CASCADE ON UPDATE CASCADE);
    INSERT INTO shops VALUES (1), (2); INSERT INTO orders VALUES ('', 1, 1), ('', 2, 1), ('', 3, 2);
    INSERT INTO t VALUES (10, 1), (11, 1), (20, 2), (30, 3)
  steps:
    - {sql: "UPDATE orders SET note = 'paid'; INSERT INTO orders VALUES ('', 4, 1)", reads: nothing}
    - {sql: DELETE FROM orders WHERE id = 1, reads: all, rows: [20 2, 30 3]}
    - {sql: UPDATE orders SET id = 5 WHERE id = 2, reads: all, rows: [20 5, 30 3]}
    - {sql: DELETE FROM shops WHERE id = 2, reads: all, rows: [20 5]}

a foreign key that is added later:
  setup: CREATE TABLE p (id INT PRIMARY KEY); CREATE TABLE t (id INT PRIMARY KEY, p INT); INSERT INTO p VALUES (1); INSERT INTO t VALUES (1, 1)
  columns: id, coalesce(p, 0)
  steps:
    - {sql: ALTER TABLE t ADD FOREIGN KEY (p) REFERENCES p (id) ON DELETE SET NULL, reads: all}
    - {sql: RENAME TABLE p TO q, reads: all}
    - {sql: DELETE FROM q, reads: all, rows: [1 0]}

XA transactions:
  alone: true
  setup: CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (0)
  steps:
    - {sql: XA START 'a'; INSERT INTO t VALUES (1); XA END 'a'; XA PREPARE 'a', reads: 0}
    - {sql: XA START 'b'; INSERT INTO t VALUES (2); XA END 'b'; XA PREPARE 'b', reads: 0, rows: [0]}
    - {restart: true, sql: XA ROLLBACK 'a', reads: nothing}
    - {sql: XA COMMIT 'b', reads: all, rows: [0, 2]}
    - {sql: XA START 'c'; INSERT INTO t VALUES (3); XA END 'c'; XA PREPARE 'c', reads: 0}
    - {sql: XA COMMIT 'c', reads: 1, rows: [0, 2, 3]}
    - {sql: XA START 'd'; INSERT INTO t VALUES (4); XA END 'd'; XA COMMIT 'd' ONE PHASE, reads: 1, rows: [0, 2, 3, 4]}
