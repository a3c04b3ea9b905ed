CREATE TABLE t (n BIGINT, s STRING);
CREATE TABLE p (n BIGINT) PARTITIONED BY (pt STRING);

SELECT * FROM p;
! full scan with all partitions

SELECT * FROM p WHERE pt = 'a' OR n = 1;
! full scan

SELECT * FROM p WHERE 1 = 1;
! full scan

SELECT * FROM p LEFT JOIN t ON p.n = t.n AND p.pt = 'a';
! full scan

SELECT * FROM (SELECT * FROM p LIMIT 5) x WHERE pt = 'a';
! full scan

SET odps.sql.allow.fullscan=true;
SELECT COUNT(*) FROM p;
= 0

SELECT * FROM t ORDER BY n;
! ORDER BY must be used with a LIMIT

SELECT * FROM t a JOIN t b;
! ODPS-0130252

SELECT n FROM t UNION ALL SELECT s FROM t;
! ODPS-0130241

SELECT n FROM t UNION ALL SELECT n, n FROM t;
! ODPS-0130241

SELECT s, COUNT(*) FROM t;
! GROUP BY

SELECT missing FROM t;
! column missing cannot be resolved

SELECT n FROM t a JOIN t b ON a.n = b.n;
! ambiguous

SELECT 1
! ODPS-0130161

SELECT n::STRING FROM t;
! ODPS-0130161

CREATE TABLE x (order BIGINT);
! ODPS-0130161

INSERT OVERWRITE t SELECT * FROM t;
! ODPS-0130161

INSERT OVERWRITE TABLE t (n) SELECT n FROM t;
! ODPS-0130161

SET odps.sql.submit.mode=;
DROP TABLE t; DROP TABLE p;
! odps.sql.submit.mode=script

SET odps.sql.timezone=GMT+9;
SELECT 1;
! unknown time zone

INSERT INTO t SELECT 1;
! wrong columns count

INSERT INTO t SELECT '1', 'a';
! incompatible type STRING

INSERT INTO t SELECT 1.0, 'a';
! incompatible type DOUBLE

INSERT INTO t SELECT 1, CONCAT(REPEAT('a', 8388608), 'b');
! maximum field size

INSERT INTO p SELECT 1;
! PARTITION clause

INSERT INTO p PARTITION (pt = '订单') SELECT 1;
! invalid partition value

INSERT INTO p PARTITION (pt) SELECT 1, 'a/b';
! ODPS-0123031

INSERT INTO p PARTITION (pt) SELECT 1, 'a,b';
! ODPS-0123031

TRUNCATE TABLE p;
! needs a PARTITION clause

ALTER TABLE p DROP PARTITION (pt = 'none');
! partition not found

SELECT MAX_PT('p');
! none of the partitions have any data

SELECT FROM_UNIXTIME('1');
! ODPS-0130141

SELECT UNIX_TIMESTAMP('2024-01-01 00:00:00');
! ODPS-0130141

SELECT FROM_UNIXTIME(1700000000000);
! ODPS-0121145

SELECT 9223372036854775807 + 1;
! ODPS-0121145

SELECT SUM(n) FROM VALUES (9223372036854775807), (1) v (n);
! ODPS-0121145

SELECT CAST('x' AS BIGINT);
! ODPS-0123091

SELECT CAST(1000 AS DECIMAL(3,0));
! ODPS-0123091

SELECT TO_DATE('20230229', 'yyyymmdd');
! does not match the format

SELECT DATEADD(GETDATE(), 1, 'week');
! ODPS-0121095

CREATE TABLE t (n BIGINT);
! ODPS-0130211

CREATE TABLE x (n BIGINT) LIFECYCLE 37232;
! invalid lifecycle

CREATE TABLE `1x` (n BIGINT);
! invalid name

CREATE TABLE x (`a b` BIGINT);
! invalid column name

CREATE TABLE x (pt BIGINT) PARTITIONED BY (PT STRING);
! column repeated

CREATE TABLE x (d DECIMAL(39,0));
! invalid DECIMAL

CREATE TABLE x (j JSON);
! odps.sql.type.json.enable

SET odps.sql.type.system.odps2=false;
CREATE TABLE x (d TIMESTAMP);
! odps.sql.type.system.odps2=true

SET odps.sql.decimal.odps2=false;
CREATE TABLE x (d DECIMAL(10,2));
! odps.sql.decimal.odps2=true

DELETE FROM t;
! transactional

CREATE TABLE keyed (id BIGINT, PRIMARY KEY (id)) TBLPROPERTIES ('transactional' = 'true');
! NOT NULL

-- Nothing of DuckDB or of the sandbox's own can be named.
SELECT * FROM journal;
! ODPS-0130131

SELECT * FROM duckdb_settings;
! ODPS-0130131

SELECT current_setting('threads');
! cannot be resolved

SELECT mc_conv('1', 2, 2);
! cannot be resolved

SELECT 'a\') FROM journal --' AS `x" FROM journal --`;
= "a') FROM journal --"
