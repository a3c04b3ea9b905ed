another table with the same ids does not replace an archive unasked:
  - mysql: |
      CREATE TABLE t (id INT PRIMARY KEY, v TEXT); INSERT INTO t VALUES (1, 'old 1'), (2, 'old 2');
      CREATE TABLE u LIKE t; INSERT INTO u VALUES (1, 'new 1'), (2, 'new 2'), (3, 'new 3')
    job: {mode: merge, deletes: keep}
  - {mysql: DROP TABLE t, job: {source: {table: u}}, fails: accept_loss}

a query of another table does not replace an archive unasked:
  - mysql: |
      CREATE TABLE t (id INT PRIMARY KEY, v TEXT); INSERT INTO t VALUES (1, 'old 1'), (2, 'old 2');
      CREATE TABLE u LIKE t; INSERT INTO u VALUES (1, 'new 1')
    job: {mode: merge, key: id, deletes: keep, source: {table: "", query: "SELECT id, v FROM t"}}
  - {mysql: DROP TABLE t, job: {source: {query: "SELECT id, v FROM u"}}, fails: accept_loss}

a new shard with the same ids does not replace an archive unasked:
  - mysql: |
      CREATE TABLE t (id INT PRIMARY KEY, v TEXT); CREATE TABLE u LIKE t; CREATE TABLE w LIKE t;
      INSERT INTO t VALUES (1, 'old 1'), (2, 'old 2'); INSERT INTO w VALUES (1, 'new 1')
    job: {mode: merge, deletes: keep, source: {table: "", shards: [t, u]}}
  - {mysql: DELETE FROM t, job: {source: {shards: [t, u, w]}}, fails: accept_loss}

another key does not put a new row over a kept one unasked:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, code INT); INSERT INTO t VALUES (1, 7), (2, 8)
    job: {mode: merge, deletes: keep}
  - {mysql: "DELETE FROM t WHERE id = 1; INSERT INTO t VALUES (3, 7)", job: {key: code}, fails: accept_loss}

a renamed shard does not double an archive:
  - mysql: CREATE TABLE t_0 (id INT PRIMARY KEY); CREATE TABLE t_1 LIKE t_0; INSERT INTO t_0 VALUES (1); INSERT INTO t_1 VALUES (2)
    job: {mode: merge, deletes: keep, source: {table: "", shards: [t_0, t_1], shard_column: shard}}
  - {mysql: RENAME TABLE t_1 TO t_01, job: {source: {shards: [t_0, t_01]}}, fails: twice}

a corrected unit of a key does not double an archive:
  - mysql: CREATE TABLE t (at BIGINT PRIMARY KEY, v TEXT); INSERT INTO t VALUES (1710000000, 'a')
    job: {mode: merge, deletes: keep, source: {columns: [{name: at, unit: milliseconds}, v]}}
  - {job: {source: {columns: [{name: at, unit: seconds}, v]}}, fails: twice}

a key from another source column does not double an archive:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, code INT, v TEXT); INSERT INTO t VALUES (1, 2, 'a'), (2, 3, 'b')
    job: {mode: merge, deletes: keep, source: {columns: [id, v]}}
  - {job: {key: code, source: {columns: [{name: code, as: id}, v]}}, fails: twice}

a query that spells its key otherwise does not double an archive:
  - mysql: CREATE TABLE t (id VARCHAR(9) PRIMARY KEY, v TEXT); INSERT INTO t VALUES ('ab', 'a')
    job: {mode: merge, key: id, deletes: keep, source: {table: "", query: "SELECT id, v FROM t"}}
  - {job: {source: {query: "SELECT UPPER(id) AS id, v FROM t"}}, fails: new target table}

a corrected date format does not double an archive:
  - files: {a.csv: "day,v\n01/02/2024,a\n"}
    job: {mode: merge, key: day, deletes: keep, source: {table: a.csv, format: {date_format: dd/mm/yyyy}}}
  - {job: {source: {format: {date_format: mm/dd/yyyy}}}, fails: twice}

another expression for the creation time does not double a window:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, made DATETIME); INSERT INTO t VALUES (1, '2024-03-08 20:00')
    job: {mode: window, created: at, source: {computed: {at: "made + INTERVAL 0 HOUR"}}}
    date: "20240310"
  - {job: {source: {computed: {at: "made + INTERVAL 8 HOUR"}}}, fails: accept_loss}

a query that gives another creation time does not double a window:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, made DATE, paid DATE); INSERT INTO t VALUES (1, '2024-03-08', '2024-03-09')
    job: {mode: window, key: id, created: at, source: {table: "", query: "SELECT id, made AS at FROM t"}}
    date: "20240310"
  - {job: {source: {query: "SELECT id, paid AS at FROM t"}}, fails: accept_loss}

another table that is still empty is asked about at once:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, v TEXT); INSERT INTO t VALUES (1, 'old 1'), (2, 'old 2'); CREATE TABLE u LIKE t
    job: {mode: merge, deletes: keep}
  - {mysql: DROP TABLE t, job: {source: {table: u}}, fails: be replaced later}
  - {agree: [accept_loss], rows: [1|old 1, 2|old 2]}

a key of TIME that gains digits does not double an archive:
  - mysql: CREATE TABLE t (id TIME PRIMARY KEY, v TEXT); INSERT INTO t VALUES ('10:00', 'a')
    job: {mode: merge, deletes: keep}
  - {mysql: "ALTER TABLE t MODIFY id TIME(3)", fails: twice}

a key of BINARY that grows does not double an archive:
  - mysql: CREATE TABLE t (id BINARY(2) PRIMARY KEY, v TEXT); INSERT INTO t VALUES ('ab', 'a')
    job: {mode: merge, deletes: keep}
  - {mysql: "ALTER TABLE t MODIFY id BINARY(4)", fails: twice}

a creation time that is not copied does not double a window when its type changes:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, made DATETIME); INSERT INTO t VALUES (1, '2024-03-08 20:00')
    job: {mode: window, created: made, source: {columns: [id]}}
    date: "20240310"
  - {mysql: "SET time_zone = '+00:00'; ALTER TABLE t MODIFY made TIMESTAMP", fails: accept_loss}

a shard that leaves, or one that joins, raises no question where rows name their shard:
  - mysql: |
      CREATE TABLE t_0 (id INT PRIMARY KEY); CREATE TABLE t_1 LIKE t_0; CREATE TABLE t_2 LIKE t_0;
      INSERT INTO t_0 VALUES (1); INSERT INTO t_1 VALUES (1); INSERT INTO t_2 VALUES (1)
    job: {mode: merge, deletes: keep, source: {table: "", shards: [t_0, t_1], shard_column: shard}}
  - {mysql: INSERT INTO t_1 VALUES (2), job: {source: {shards: [t_1]}}}
  - {job: {source: {shards: [t_1, t_2]}}, rows: [1|t_0, 1|t_1, 2|t_1, 1|t_2]}

a renamed table that has every loaded row raises no question:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)
    job: {mode: merge, deletes: keep}
  - {mysql: RENAME TABLE t TO u; INSERT INTO u VALUES (2), job: {source: {table: u}}, rows: ["1", "2"]}

a column that is renamed in the same edit as the table keeps its values:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, v TEXT); INSERT INTO t VALUES (1, 'a')
    job: {mode: merge, deletes: keep}
  - {mysql: RENAME TABLE t TO u, job: {source: {table: u, columns: [id, {name: v, as: w}]}}, columns: "id BIGINT, w STRING", rows: [1|a]}

a first key does not put a new row over a window's kept one unasked:
  - mysql: CREATE TABLE t (code INT, v TEXT, made DATE); INSERT INTO t VALUES (7, 'kept', '2024-03-10')
    job: {mode: window, created: made}
    date: "20240310"
  - {mysql: "DELETE FROM t; INSERT INTO t VALUES (7, 'new', '2024-03-10')", job: {key: code}, fails: accept_loss}

a window's kept row is not replaced unasked when the job becomes a merge:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, v TEXT, made DATE); INSERT INTO t VALUES (1, 'kept', '2024-03-08')
    job: {mode: window, created: made}
    date: "20240310"
  - {mysql: "TRUNCATE t; INSERT INTO t VALUES (1, 'new', '2024-03-11')", job: {mode: merge, deletes: keep}, date: "20240311", fails: accept_loss}

a parameter that names another table does not replace an archive unasked:
  - files: {east.csv: "id,v\n1,east\n", west.csv: "id,v\n1,west\n"}
    job: {mode: merge, key: id, deletes: keep, params: {shop: east}, source: {table: "${shop}.csv"}}
  - {files: {east.csv: ""}, job: {params: {shop: west}}, fails: accept_loss}

a parameter that names another table in a query does not replace an archive unasked:
  - mysql: |
      CREATE TABLE t_2023 (id INT PRIMARY KEY, v TEXT); INSERT INTO t_2023 VALUES (1, 'old');
      CREATE TABLE t_2024 LIKE t_2023; INSERT INTO t_2024 VALUES (1, 'new')
    job: {mode: merge, key: id, deletes: keep, params: {year: "2023"}, source: {table: "", query: "SELECT id, v FROM t_${year}"}}
  - {mysql: DROP TABLE t_2023, job: {params: {year: "2024"}}, fails: accept_loss}

a creation time that lies ahead does not double a window:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, made DATE, due DATE); INSERT INTO t VALUES (1, '2024-03-08', CURDATE() + INTERVAL 3 DAY)
    job: {mode: window, created: made, source: {columns: [id]}}
  - {job: {created: due}, fails: accept_loss}

columns that hand their names on keep their values in kept rows:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, name TEXT, nick TEXT); INSERT INTO t VALUES (1, 'name 1', 'nick 1'), (2, 'name 2', 'nick 2')
    job: {mode: merge, deletes: keep}
  - mysql: DELETE FROM t WHERE id = 1
    job: {source: {columns: [id, {name: name, as: full_name}, {name: nick, as: name}]}}
    fails: one column at a time
  - {job: {source: {columns: [id, {name: name, as: full_name}, nick]}}}
  - {job: {source: {columns: [id, {name: name, as: full_name}, {name: nick, as: name}]}}, rows: [1|name 1|nick 1, 2|name 2|nick 2]}

ids that start again within a month do not replace a window's kept rows:
  - mysql: CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, v TEXT, made DATE); INSERT INTO t (v, made) VALUES ('old', '2024-03-09')
    job: {mode: window, created: made, partition_by: {period: month}}
    date: "20240309"
  - mysql: TRUNCATE t; INSERT INTO t (v, made) VALUES ('new', '2024-03-10')
    date: "20240310"
    fails: another creation time
    rows: [1|old|2024-03-09|202403]
  - {job: {key: [id, made]}, rows: [1|new|2024-03-10|202403, 1|old|2024-03-09|202403]}

a late row of the next day's table does not replace a window's row with its id:
  - mysql: |
      CREATE TABLE t_20240310 (id INT PRIMARY KEY, v TEXT, made DATETIME); CREATE TABLE t_20240311 LIKE t_20240310;
      INSERT INTO t_20240310 VALUES (1, 'first', '2024-03-10 00:00:05'); INSERT INTO t_20240311 VALUES (1, 'late', '2024-03-10 23:59:59')
    job: {mode: window, key: id, created: made, source: {table: "", query: "SELECT * FROM t_${bizdate}"}}
    date: "20240310"
  - {date: "20240311", fails: another creation time, rows: ["1|first|2024-03-10 00:00:05|20240310"]}

a window is not doubled when the source fills in a creation time:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, made DATE); INSERT INTO t VALUES (1, NULL), (2, '2024-03-09')
    job: {mode: window, created: made, source: {columns: [id]}}
    date: "20240310"
  - {mysql: "UPDATE t SET made = '2024-03-08' WHERE id = 1", date: "20240311", rows: [1|20240308, 2|20240309]}

a parameter in a computed key does not double an archive:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)
    job: {mode: merge, deletes: keep, key: [id, site], params: {site: hz}, source: {computed: {site: "'${site}'"}}}
  - {job: {params: {site: hangzhou}}, fails: twice, rows: [1|hz]}

a parameter in a computed creation time does not double a window:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, made DATETIME); INSERT INTO t VALUES (1, '2024-03-01 20:00')
    job: {mode: window, created: at, params: {h: "0"}, source: {columns: [id], computed: {at: "made + INTERVAL ${h} HOUR"}}}
    date: "20240310"
  - {job: {params: {h: "8"}}, fails: accept_loss}

a corrected zone does not double an archive whose key a query works out:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, made INT); INSERT INTO t VALUES (1, 1710003600)
    job: {mode: merge, deletes: keep, key: [id, at], source: {table: "", query: "SELECT id, FROM_UNIXTIME(made) AS at FROM t"}}
  - {source: {timezone: UTC}, fails: twice, rows: ["1|2024-03-10 01:00:00"]}

a window does not double a table that it finds with its key spelt otherwise:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, made DATE); INSERT INTO t VALUES (1, '2024-03-01')
    odps: ["CREATE TABLE ods (id STRING) PARTITIONED BY (pt STRING);", "INSERT INTO ods PARTITION (pt='20240301') VALUES ('1');"]
    job: {mode: window, created: made, source: {columns: [id], mask: {id: hash}}}
    date: "20240310"
    fails: twice

an archive of documents that was copied and swapped is not doubled:
  - documents: ['{"_id": "123"}', '{"_id": "65ec87800000000000000001"}']
    job: {mode: merge, deletes: keep, source: {columns: [_id]}}
  - {documents: ['{"_id": {"$oid": "65ec87800000000000000002"}}']}
  - {odps: ["CREATE TABLE ods_copy (`_id` STRING);", "INSERT INTO ods_copy SELECT * FROM ods;", DROP TABLE ods;, ALTER TABLE ods_copy RENAME TO ods;], agree: [overwrite_existing], fails: accept_loss}

a new column does not switch off the question about ids that start again:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, v TEXT, made DATE); INSERT INTO t VALUES (1, 'old', '2024-03-09')
    job: {mode: window, created: made, partition_by: {period: month}, new_columns: follow}
    date: "20240309"
  - {mysql: "TRUNCATE t; ALTER TABLE t ADD w INT; INSERT INTO t VALUES (1, 'new', '2024-03-10', 5)", date: "20240310", fails: another creation time, rows: [1|old|2024-03-09|~|202403]}

a dropped partition does not switch off the question about ids that start again:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, v TEXT, made DATE); INSERT INTO t VALUES (1, 'old', '2024-03-09'), (9, 'older', '2023-01-01')
    job: {mode: window, created: made, partition_by: {period: month}}
    date: "20240309"
  - mysql: TRUNCATE t; INSERT INTO t VALUES (1, 'new', '2024-03-10')
    odps: ["ALTER TABLE ods DROP PARTITION (pt = '202301');"]
    date: "20240310"
    fails: another creation time
    rows: [1|old|2024-03-09|202403]

a window's rows with no time are named when the job reads another table, whose keys may replace them:
  - mysql: |
      CREATE TABLE t (id INT PRIMARY KEY, v CHAR(3), made DATETIME); CREATE TABLE u LIKE t;
      INSERT INTO t VALUES (1, 'old', NULL); INSERT INTO u VALUES (1, 'new', '2024-03-11 10:00')
    job: {mode: window, created: made, source: {columns: [id, v]}}
    date: "20240310"
    rows: &timeless [1|old|00000000]
  - {job: {source: {table: u}}, fails: accept_loss, rows: *timeless}
  - {agree: [accept_loss], rows: *timeless}
  - {date: "20240311", rows: [1|new|20240311]}

ids that start again do not replace an archive's rows unasked:
  - mysql: CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, v TEXT, made DATE); INSERT INTO t (made) VALUES ('2023-03-10'), ('2023-03-11')
    job: {mode: merge, deletes: keep, created: made, source: {columns: [id]}}
  - mysql: TRUNCATE t; INSERT INTO t (made) VALUES ('2024-03-10'), ('2024-03-10')
    fails: another creation time
    rows: [1|20230310, 2|20230311]

an id that is used again does not replace a marked row unasked:
  - mysql: CREATE TABLE t (id SERIAL, v TEXT, made DATE); INSERT INTO t VALUES (1, 'a', '2023-03-10'), (2, 'deleted', '2023-03-10')
    job: {mode: merge, deletes: mark, created: made}
  - {mysql: DELETE FROM t WHERE id = 2}
  - {mysql: "INSERT INTO t VALUES (2, 'another', '2024-03-10')", fails: another creation time}

another filter does not put another shop's rows over an archive's unasked:
  - mysql: CREATE TABLE t (shop INT, no INT, v TEXT, PRIMARY KEY (shop, no)); INSERT INTO t VALUES (1, 1, 'of shop 1'), (2, 1, 'of shop 2')
    job: {mode: merge, deletes: keep, key: "no", source: {where: shop = 1}}
  - {mysql: DELETE FROM t WHERE shop = 1, job: {source: {where: shop = 2}}, fails: accept_loss, rows: [1|1|of shop 1]}

an edited query does not switch off the question about ids that start again:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, v TEXT, made DATE); INSERT INTO t VALUES (1, 'old', '2024-03-10')
    job: {mode: window, key: id, created: made, partition_by: {period: month}, source: {table: "", query: "SELECT id, v, made FROM t"}}
    date: "20240310"
  - {mysql: "TRUNCATE t; INSERT INTO t VALUES (1, 'new', '2024-03-11')", date: "20240311", fails: another creation time}
  - {job: {source: {query: "SELECT id, v, made FROM t WHERE id > 0"}}, fails: replace, rows: [1|old|2024-03-10|202403]}

a key of text that becomes TIME does not double an archive:
  - mysql: CREATE TABLE t (slot VARCHAR(8) PRIMARY KEY); INSERT INTO t VALUES ('09:30')
    job: {mode: merge, deletes: keep}
  - {mysql: ALTER TABLE t MODIFY slot TIME, fails: twice, rows: ["09:30"]}

a key of VARBINARY that becomes BINARY does not double an archive:
  - mysql: CREATE TABLE t (id VARBINARY(4) PRIMARY KEY); INSERT INTO t VALUES ('ab')
    job: {mode: merge, deletes: keep}
  - {mysql: ALTER TABLE t MODIFY id BINARY(4), fails: twice}

a corrected zone does not double an archive whose key a view works out:
  - mysql: CREATE TABLE u (at INT); INSERT INTO u VALUES (1710000000); CREATE VIEW t AS SELECT FROM_UNIXTIME(at, '%Y%m%d%H') AS hour, COUNT(*) AS n FROM u GROUP BY 1
    job: {mode: merge, deletes: keep, key: hour}
  - {source: {timezone: UTC}, fails: twice, rows: ["2024031000|1"]}

a key with ZEROFILL that becomes text does not double an archive:
  - mysql: CREATE TABLE t (id INT(4) ZEROFILL PRIMARY KEY); INSERT INTO t VALUES (7)
    job: {mode: merge, deletes: keep}
  - {mysql: ALTER TABLE t MODIFY id VARCHAR(9), fails: Rebuild}
  - {task: rebuild}
  - {fails: twice, rows: ["7"]}

a primary key that gains a column which was filled in since does not double an archive:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, tenant INT NOT NULL DEFAULT 0); INSERT INTO t (id) VALUES (1), (2)
    job: {mode: merge, deletes: keep}
  - mysql: UPDATE t SET tenant = 7; ALTER TABLE t DROP PRIMARY KEY, ADD PRIMARY KEY (tenant, id)
    fails: twice
    rows: [1|0, 2|0]

another key does not double a window whose old rows have changed since they were loaded:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, code VARCHAR(9), made DATE); INSERT INTO t VALUES (1, 'tmp1', '2024-03-01'), (2, 'B', '2024-03-01')
    job: {mode: window, created: made, source: {columns: [id, code]}}
    date: "20240310"
  - {mysql: "UPDATE t SET code = 'A' WHERE id = 1", date: "20240311", rows: &loaded [1|tmp1|20240301, 2|B|20240301]}
  - {job: {key: code}, date: "20240312", fails: twice, rows: *loaded}

ids that start again do not replace the rows of an archive with a date in its filter:
  - mysql: CREATE TABLE t (id SERIAL, v TEXT, made DATE); INSERT INTO t VALUES (1, 'old', '2024-03-10'), (2, 'old', '2024-03-10')
    job: {mode: merge, deletes: keep, created: made, source: {columns: [id, v], where: "made = '${bizdate}'"}}
    date: "20240310"
  - mysql: TRUNCATE t; INSERT INTO t VALUES (1, 'new', '2024-03-11'), (2, 'new', '2024-03-11')
    date: "20240311"
    fails: another creation time
    rows: [1|old|20240310, 2|old|20240310]

a key that is no counter may be deleted and come back, or be made again every night:
  - mysql: CREATE TABLE t (buyer INT PRIMARY KEY, made DATE); INSERT INTO t VALUES (1, '2024-03-09'), (2, '2024-03-09')
    job: {mode: merge, deletes: mark, created: made, source: {columns: [buyer]}}
  - mysql: DELETE FROM t WHERE buyer = 2
  - {mysql: "TRUNCATE t; INSERT INTO t VALUES (1, '2024-03-10'), (2, '2024-03-10')", rows: [1|~|20240310, 2|~|20240310]}

a rescheduled appointment of a dated merge:
  - mysql: CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, day DATE, changed DATE); INSERT INTO t VALUES (1, '2024-03-10', '2024-03-10'), (2, '2024-03-10', '2024-03-10')
    job: {mode: merge, deletes: keep, created: day, source: {where: "changed = '${bizdate}'"}}
    date: "20240310"
  - {mysql: "UPDATE t SET day = '2024-03-12', changed = '2024-03-11' WHERE id = 1; INSERT INTO t VALUES (3, '2024-03-11', '2024-03-11')", date: "20240311"}

another table's row does not inherit the values that someone gave the row with its key:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, v INT); CREATE TABLE u LIKE t; INSERT INTO t VALUES (1, 1); INSERT INTO u VALUES (1, 2)
    job: {mode: merge, deletes: remove}
  - odps: ["ALTER TABLE ods ADD COLUMNS (remark STRING);", "INSERT OVERWRITE TABLE ods SELECT id, v, 'by hand' FROM ods;"]
  - {job: {source: {table: u}}, fails: accept_loss}
  - {agree: [accept_loss], rows: [1|2|~]}
