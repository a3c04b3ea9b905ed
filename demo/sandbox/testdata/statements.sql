CREATE TABLE IF NOT EXISTS `orders` (`id` BIGINT COMMENT '编号', `code` STRING) COMMENT 'O\'Reilly'
PARTITIONED BY (`pt` STRING) LIFECYCLE 37231;
CREATE TABLE batch (id BIGINT, code STRING, dest STRING);
INSERT INTO batch VALUES (1, 'a', '20240101'), (2, 'b', '20240101'), (3, NULL, '20240102');
INSERT OVERWRITE TABLE orders PARTITION (pt) SELECT id, code, dest FROM batch;

SELECT `pt`, COUNT(*), SUM(CAST(CONV(SUBSTR(MD5(CONCAT_WS('|', CAST(`id` AS STRING), `code`)), 1, 8), 16, 10) AS BIGINT))
FROM (SELECT * FROM orders WHERE pt IN ('20240101', '20240102')) `m` GROUP BY `pt` ORDER BY pt LIMIT 9;
= "20240101",2,5911549472
= "20240102",1,"\N"

-- A merge reads what it overwrites. A partition that receives no row keeps its old ones.
INSERT OVERWRITE TABLE batch VALUES (2, 'B', '20240101'), (3, 'C', '20240103');

INSERT OVERWRITE TABLE orders PARTITION (pt)
SELECT t.id, t.code, t.pt FROM (SELECT * FROM orders WHERE pt >= '2024') t LEFT ANTI JOIN batch b ON t.id = b.id
UNION ALL SELECT id, code, dest FROM batch;

SELECT * FROM orders WHERE pt > '' ORDER BY pt, id LIMIT 9;
= 1,"a","20240101"
= 2,"B","20240101"
= 3,"\N","20240102"
= 3,"C","20240103"

-- A static overwrite with no rows empties its partition, which MAX_PT then passes over.
INSERT OVERWRITE TABLE orders PARTITION (pt = '20240103') SELECT id, code FROM batch WHERE FALSE;
SELECT id, pt FROM orders WHERE pt = MAX_PT('orders');
= 3,"20240102"

ALTER TABLE orders DROP IF EXISTS PARTITION (pt = '20240102'), PARTITION (pt = 'none');
ALTER TABLE orders ADD IF NOT EXISTS PARTITION (pt = '20240101') PARTITION (pt = '20240104');
ALTER TABLE orders ADD COLUMNS (price DECIMAL(10,2) COMMENT 'new');
INSERT INTO orders PARTITION (pt = '20240104') (id, price) VALUES (4, 1.5BD);

ALTER TABLE orders RENAME TO sales;
SELECT * FROM demo.sales WHERE pt > '' ORDER BY 1 DESC LIMIT 2;
= 4,"\N",1.5,"20240104"
= 2,"B","\N","20240101"

-- A job that fails changes nothing.
TRUNCATE TABLE batch;
INSERT OVERWRITE TABLE sales PARTITION (pt) VALUES (9, 'x', NULL, '20240101'), (9, 'x', NULL, NULL);
! ODPS-0123031

SELECT (SELECT COUNT(*) FROM batch), COUNT(*) FROM sales WHERE pt = 20240101;
= 2,2

CREATE TABLE copy LIKE sales;
CREATE TABLE flat LIFECYCLE 7 AS SELECT id, pt FROM sales WHERE pt <> 'x';
CREATE VIEW recent (n, day) AS SELECT id, pt FROM sales;
TRUNCATE TABLE sales PARTITION (pt = '20240101');
SELECT n, (SELECT COUNT(*) FROM flat), (SELECT COUNT(*) FROM copy WHERE pt = '1') FROM recent WHERE day > '2';
= 4,3,0

CREATE TABLE hours (n INT NOT NULL, note STRING DEFAULT 'none') PARTITIONED BY (d STRING, h BIGINT);
INSERT INTO hours PARTITION (d = 'a', h) (n) VALUES (1, 10), (2, 9);
SELECT * FROM hours WHERE h > 9;
= 1,"none","a",10

INSERT INTO hours PARTITION (d = 'a', h = 1) VALUES (NULL, '');
! NOT NULL

ALTER TABLE hours DROP PARTITION (d = 'a');
SELECT COUNT(*) FROM hours WHERE d = 'a';
= 0

SET odps.namespace.schema=true;
CREATE SCHEMA ods;
CREATE TABLE ods.batch AS SELECT 7 AS n;
SELECT n, (SELECT COUNT(*) FROM demo.default.batch) FROM ods.batch;
= 7,2

SELECT * FROM ods.batch;
! ODPS-0130131

DROP SCHEMA ods;
! not empty

DROP TABLE IF EXISTS nothing;
DROP VIEW recent;
DROP TABLE sales;

SELECT * FROM sales;
! ODPS-0130131
