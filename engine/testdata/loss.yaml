kept rows are removed only with consent to that very loss:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1), (2), (3), (4), (5)
    job: {mode: merge, deletes: keep}
  - {mysql: DELETE FROM t WHERE id = 1, rows: &all ["1", "2", "3", "4", "5"]}
  - {job: {deletes: remove, overwrite_existing: true}, agree: [accept_loss], fails: holds 1 row that may exist nowhere else, rows: *all}
  - {mysql: DELETE FROM t WHERE id = 2, agree: [accept_loss], fails: holds 2 rows that may exist nowhere else, rows: *all}
  - {agree: [accept_loss], rows: ["3", "4", "5"]}
  - {mysql: DELETE FROM t WHERE id = 3, rows: ["4", "5"]}

adopting another tool's table does not drop its snapshots:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, made DATE); INSERT INTO t VALUES (1, '2024-01-01')
    odps: [CREATE TABLE ods (id BIGINT) PARTITIONED BY (pt STRING);, "INSERT INTO ods PARTITION (pt) VALUES (1, '20240308'), (1, '20240309'), (2, '20240309');"]
    job: {mode: merge, created: made, deletes: remove, source: {columns: [id]}}
    fails: "3 rows that this job did not write, in 2 partitions: 20240308, 20240309"
  - job: {overwrite_existing: true}
    fails: "3 rows that may exist nowhere else, and that this run would remove or replace, in 2 partitions: 20240308, 20240309"
    rows: [1|20240308, 1|20240309, 2|20240309]
  - {agree: [accept_loss], rows: [1|20240101]}

rows keep the values of a column that has left the source:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, v TEXT, note TEXT, made DATE); INSERT INTO t VALUES (1, 'a', 'one', '2024-03-01'), (2, 'b', 'two', '2024-03-01')
    job: {mode: merge, created: made, deletes: remove, source: {columns: [id, v, note]}}
  - mysql: |
      ALTER TABLE t DROP note; UPDATE t SET v = 'A' WHERE id = 1; UPDATE t SET made = '2024-03-02' WHERE id = 2;
      INSERT INTO t VALUES (3, 'c', '2024-03-01')
    fails: note
  - {decide: [note, "null"], rows: [1|A|one|20240301, 2|b|two|20240302, 3|c|~|20240301]}
  - {task: verify}

a column with a new name keeps its values, in kept rows too:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, memo TEXT); INSERT INTO t VALUES (1, 'a'), (2, 'b')
    job: {mode: merge, deletes: keep}
  - mysql: DELETE FROM t WHERE id = 1
    job: {source: {columns: [id, {name: memo, as: remark}]}}
    columns: id BIGINT, remark STRING
    rows: [1|a, 2|b]

replace does not lose the values of a column that has gone:
  - &noted
    mysql: CREATE TABLE t (id INT PRIMARY KEY, note TEXT); INSERT INTO t VALUES (1, 'one')
    job: {mode: merge, deletes: remove}
  - &dropped {mysql: ALTER TABLE t DROP note, decide: [note, "null"], rows: [1|one]}
  - {job: {mode: replace, deletes: ""}, fails: accept_loss}

nor does another key of a mirror:
  - *noted
  - *dropped
  - {mysql: "ALTER TABLE t ADD tenant INT NOT NULL DEFAULT 1, DROP PRIMARY KEY, ADD PRIMARY KEY (id, tenant)", job: {new_columns: follow}, fails: accept_loss}

nor does an empty column of its name:
  - *noted
  - *dropped
  - {mysql: ALTER TABLE t ADD note TEXT, fails: accept_loss, rows: [1|one]}

a date in the filter does not let a run replace an old snapshot unasked:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, v TEXT, day INT); INSERT INTO t VALUES (1, 'then', 20240301)
    job: {target: {partition: "pt=${bizdate}"}}
    date: "20240310"
  - {mysql: "UPDATE t SET v = 'now'", fails: snapshot}
  - {job: {source: {where: "day >= ${bizdate} - 30"}}, fails: accept_loss}

nor does another parameter of the partition:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, v TEXT); INSERT INTO t VALUES (1, 'then')
    job: {params: {day: "${bizdate}"}, target: {partition: "pt=${day}"}}
    date: "20240310"
  - {mysql: "UPDATE t SET v = 'now'", job: {params: {day: "20240310"}}, date: "20240311", fails: accept_loss}

an adopted archive that no run has changed is not emptied unasked:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1), (2), (3)
    odps: [CREATE TABLE ods (id BIGINT);, "INSERT INTO ods VALUES (1), (2), (3);"]
    job: {mode: merge, deletes: keep}
    agree: [overwrite_existing]
  - {mysql: DELETE FROM t WHERE id = 1, rows: ["1", "2", "3"]}
  - {job: {deletes: remove}, fails: accept_loss}

with no key, an empty column of a lost one's name does not wipe its values:
  - mysql: CREATE TABLE t (id INT, made DATE, note TEXT); INSERT INTO t VALUES (1, '2024-03-08', 'one')
    job: {mode: window, created: made, new_columns: follow}
    date: "20240310"
  - {mysql: ALTER TABLE t DROP note, decide: [note, "null"], rows: &noted [1|2024-03-08|one|20240308]}
  - {mysql: ALTER TABLE t ADD note TEXT, fails: accept_loss, rows: *noted}

a date in the filter does not let an empty column wipe a lost one's values:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, day INT, note TEXT); INSERT INTO t VALUES (1, 20240309, 'one')
    job: {mode: merge, deletes: keep, source: {where: "day = ${bizdate}"}}
    date: "20240309"
  - {mysql: ALTER TABLE t DROP note, decide: [note, "null"], date: "20240310"}
  - {mysql: ALTER TABLE t ADD note TEXT, date: "20240311", fails: accept_loss, rows: [1|20240309|one]}

a narrower filter does not lose the values of a column that has gone:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, note TEXT); INSERT INTO t VALUES (1, 'one'), (2, 'two')
    job: {mode: merge, deletes: remove}
  - {mysql: ALTER TABLE t DROP note, decide: [note, "null"]}
  - {job: {source: {where: id > 1}}, fails: accept_loss, rows: [1|one, 2|two]}

a mirror of another table does not keep the first table's values in its rows:
  - mysql: |
      CREATE TABLE t (id INT PRIMARY KEY, name TEXT, phone TEXT); INSERT INTO t VALUES (1, 'Ann', 'of Ann');
      CREATE TABLE u (id INT PRIMARY KEY, name TEXT); INSERT INTO u VALUES (1, 'Bob')
    job: {mode: merge, deletes: remove}
  - {job: {source: {table: u}}, fails: accept_loss}
  - {agree: [accept_loss], rows: [1|Bob|~]}

an earlier date of a table with a row for each date does not replace a later one:
  - mysql: >
      CREATE TABLE t (id INT, dt INT, v TEXT, changed INT, PRIMARY KEY (id, dt));
      INSERT INTO t VALUES (1, 20240309, 'old', 1709900000), (2, 20240309, 'gone', 1709900000), (1, 20240310, 'new', 1710000000)
    job: {mode: merge, key: id, deletes: keep, updated: changed, source: {where: "dt = ${bizdate}", columns: [id, v, changed]}}
    date: "20240310"
    rows: [1|new|1710000000]
  - {date: "20240309", rows: [1|new|1710000000, 2|gone|1709900000]}

with no update time, such a date asks before it replaces a row:
  - mysql: >
      CREATE TABLE t (id INT, dt INT, v TEXT, PRIMARY KEY (id, dt));
      INSERT INTO t VALUES (2, 20240308, 'gone'), (1, 20240309, 'old'), (1, 20240310, 'new')
    job: {mode: merge, key: id, deletes: keep, source: {where: "dt = ${bizdate}", columns: [id, v]}}
    date: "20240310"
    rows: [1|new]
  - {date: "20240308", rows: [1|new, 2|gone]}
  - {date: "20240309", fails: "would replace 1 row", rows: [1|new, 2|gone]}
  - {date: "20240309", agree: [accept_loss], rows: [1|old, 2|gone]}

an earlier date of a table with one row for each key brings its changes unasked:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, dt INT, v TEXT); INSERT INTO t VALUES (1, 20240309, 'a'), (2, 20240310, 'b')
    job: {mode: merge, deletes: keep, source: {where: "dt = ${bizdate}", columns: [id, v]}}
    date: "20240309"
  - {date: "20240310"}
  - {mysql: "UPDATE t SET v = 'c' WHERE id = 1", date: "20240309", rows: [1|c, 2|b]}

a query that only labels its rows with the date does not replace an old snapshot unasked:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, v TEXT); INSERT INTO t VALUES (1, 'then'), (2, 'purged')
    job: {source: {table: "", query: "SELECT id, v, '${bizdate}' AS etl_date FROM t"}, target: {partition: "pt=${bizdate}"}}
    date: "20240310"
  - mysql: UPDATE t SET v = 'now'; DELETE FROM t WHERE id = 2
    fails: snapshot
    rows: [1|then|20240310|20240310, 2|purged|20240310|20240310]

a query that only labels its rows with the date does not hide the clock in its filter:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, made DATETIME); INSERT INTO t VALUES (1, '2024-03-10 10:00'), (2, NOW())
    job: {source: {table: "", query: "SELECT id, '${bizdate}' AS etl_date FROM t WHERE made >= CURDATE() - INTERVAL 1 DAY"}, target: {partition: "pt=${bizdate}"}}
    date: "20240310"
    fails: today's rows
    rows: []

a run by hand does not replace last month's snapshot unasked:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, v TEXT); INSERT INTO t VALUES (1, 'then'), (2, 'purged')
    job: {schedule: "0 2 1 * *", target: {partition: "pt=${bizmonth}"}}
    now: 2024-03-01T03:00:00+08:00
  - mysql: UPDATE t SET v = 'now'; DELETE FROM t WHERE id = 2
    days_later: 1
    fails: snapshot

an archive with the date in its key does not replace an old date's rows unasked:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, v TEXT); INSERT INTO t VALUES (1, 'then')
    job: {mode: merge, deletes: keep, key: [id, day], source: {computed: {day: "'${bizdate}'"}}}
    date: "20240310"
  - {mysql: "UPDATE t SET v = 'now'", date: "20240311", rows: &days [1|then|20240310, 1|now|20240311]}
  - {date: "20240310", fails: snapshot, rows: *days}

a backfill of replace does not wipe the values of a column that has gone:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, day INT, note TEXT); INSERT INTO t VALUES (1, 20240309, 'one'), (2, 20240310, 'two')
    job: {source: {where: "day = ${bizdate}"}, target: {partition: "pt=${bizdate}"}}
    date: "20240309"
  - {mysql: ALTER TABLE t DROP note, decide: [note, "null"], date: "20240310"}
  - {date: "20240309", fails: accept_loss, rows: [1|20240309|one|20240309, 2|20240310|~|20240310]}

replace does not wipe a column that only the target has:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)
    odps: ["CREATE TABLE ods (id BIGINT, legacy STRING);", "INSERT INTO ods VALUES (1, 'only here');"]
    job: {mode: merge, deletes: remove}
    agree: [overwrite_existing]
    rows: [1|only here]
  - {job: {mode: replace, deletes: ""}, fails: accept_loss, rows: [1|only here]}

a date that labels the rows of a union does not let a backfill replace a snapshot:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, v TEXT); CREATE TABLE u LIKE t; INSERT INTO t VALUES (1, 'then'); INSERT INTO u VALUES (2, 'then')
    job:
      source: {table: "", query: "(SELECT id, v, '${bizdate}' AS dt FROM t) UNION ALL (SELECT id, v, '${bizdate}' AS dt FROM u)"}
      target: {partition: "pt=${bizdate}"}
    date: "20240310"
  - {mysql: "UPDATE t SET v = 'now'; DELETE FROM u", fails: snapshot, rows: [1|then|20240310|20240310, 2|then|20240310|20240310]}

a run by hand does not replace an earlier hour's snapshot unasked:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, v TEXT); INSERT INTO t VALUES (1, 'then')
    job: {schedule: "0 * * * *", target: {partition: "pt=$[yyyymmddhh24]"}}
    now: 2024-03-11T00:00:10+08:00
    due: 2024-03-11T00:00:00+08:00
  - {mysql: "UPDATE t SET v = 'now'", now: 2024-03-11T15:00:10+08:00, due: 2024-03-11T15:00:00+08:00}
  - {date: "20240310", fails: snapshot, rows: [1|then|2024031100, 1|now|2024031115]}

a late scheduled run into this month's partition does not ask:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)
    job: {schedule: "30 23 * * *", target: {partition: "pt=${yyyymm}"}}
    now: 2024-03-10T23:30:10+08:00
    due: 2024-03-10T23:30:00+08:00
  - {now: 2024-03-12T00:05:00+08:00, due: 2024-03-11T23:30:00+08:00, rows: [1|202403]}

a run by hand does not replace the snapshot of a job that only follows others:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, v TEXT); INSERT INTO t VALUES (1, 'then'), (2, 'purged')
    job: {after: [monthly], target: {partition: "pt=${yyyymm}"}}
    now: 2024-03-10T03:00:00+08:00
  - {rows: &month [1|then|202403, 2|purged|202403]}
  - {mysql: "UPDATE t SET v = 'now'; DELETE FROM t WHERE id = 2", days_later: 1, fails: snapshot, rows: *month}
  - {due: 2024-03-11T02:00:00+08:00, rows: [1|now|202403]}

a backfill of replace does not wipe the values of a column that has gone and come back:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, day INT, note TEXT); INSERT INTO t VALUES (1, 20240309, 'one'), (2, 20240310, 'two')
    job: {source: {where: "day = ${bizdate}"}, target: {partition: "pt=${bizdate}"}}
    date: "20240309"
  - {mysql: ALTER TABLE t DROP note, decide: [note, "null"], date: "20240310"}
  - {mysql: "ALTER TABLE t ADD note TEXT; INSERT INTO t VALUES (3, 20240311, 'three')", date: "20240311"}
  - {date: "20240311"}
  - {date: "20240309", fails: accept_loss, rows: [1|20240309|one|20240309, 2|20240310|~|20240310, 3|20240311|three|20240311]}

a new source column does not wipe the values of a column that only the target had:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)
    job: {mode: merge, deletes: remove}
  - odps: ["ALTER TABLE ods ADD COLUMNS (remark STRING);", "INSERT OVERWRITE TABLE ods SELECT id, 'by hand' FROM ods;"]
    rows: [1|by hand]
  - {mysql: ALTER TABLE t ADD remark TEXT, rows: [1|by hand]}
  - {decide: [remark, approve], fails: accept_loss, rows: [1|by hand]}

a shard that leaves a mirror does not lose the values of a column that has gone:
  - mysql: CREATE TABLE t_0 (id INT PRIMARY KEY, v TEXT); CREATE TABLE t_1 LIKE t_0; INSERT INTO t_0 VALUES (1, 'a'); INSERT INTO t_1 VALUES (2, 'b')
    job: {mode: merge, deletes: remove, source: {table: "", shards: [t_0, t_1]}}
  - {mysql: ALTER TABLE t_0 DROP v; ALTER TABLE t_1 DROP v, decide: [v, "null"], rows: &both [1|a, 2|b]}
  - {job: {source: {shards: [t_0]}}, fails: accept_loss, rows: *both}

a past date does not add today's rows to a snapshot that has the date in its key:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)
    job: {mode: merge, deletes: keep, key: [id, day], source: {computed: {day: "'${bizdate}'"}}}
    date: "20240310"
  - {mysql: INSERT INTO t VALUES (2), date: "20240311", rows: &days [1|20240310, 1|20240311, 2|20240311]}
  - {date: "20240310", fails: snapshot, rows: *days}

a date that labels the rows of a subquery does not let a backfill replace a snapshot:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, v TEXT); INSERT INTO t VALUES (1, 'then')
    job: {source: {table: "", query: "SELECT s.v, s.day FROM (SELECT v, '${bizdate}' AS day FROM t) s"}, target: {partition: "pt=${bizdate}"}}
    date: "20240310"
  - {mysql: "UPDATE t SET v = 'now'", fails: snapshot, rows: [then|20240310|20240310]}

marks do not take over a column that only the target had:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)
    job: {mode: merge, deletes: keep}
  - odps: ["ALTER TABLE ods ADD COLUMNS (deleted_at DATETIME);", "INSERT OVERWRITE TABLE ods SELECT id, CAST('2024-03-10 00:00:00' AS DATETIME) FROM ods;"]
  - {job: {deletes: mark}, fails: would now fill deleted_at}

a column that comes back while a run is waiting for a decision does not wipe its values:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, w TEXT); INSERT INTO t VALUES (1, 'x')
    job: {mode: merge, deletes: keep}
  - {mysql: ALTER TABLE t DROP w, fails: no longer has}
  - {mysql: ALTER TABLE t ADD w TEXT, fails: accept_loss, rows: [1|x]}

an earlier date does not replace a newer row whose update time was not copied yet:
  - mysql: >
      CREATE TABLE t (id INT, dt INT, v TEXT, changed INT, PRIMARY KEY (id, dt));
      INSERT INTO t VALUES (1, 20240309, 'old', 1709900000), (1, 20240310, 'new', 1710000000)
    job: {mode: merge, key: id, deletes: keep, source: {where: "dt = ${bizdate}", columns: [id, v]}}
    date: "20240310"
  - {date: "20240309", fails: name an update time, rows: [1|new]}
  - {job: {updated: changed, source: {columns: [id, v, changed]}}, date: "20240309", fails: may be newer, rows: [1|new|~]}

an earlier date does not replace a newer row with the same update time:
  - mysql: >
      CREATE TABLE t (id INT, dt INT, v TEXT, changed INT, PRIMARY KEY (id, dt));
      INSERT INTO t VALUES (1, 20240309, 'old', 1709900000), (1, 20240310, 'new', 1709900000)
    job: {mode: merge, key: id, deletes: keep, updated: changed, source: {where: "dt = ${bizdate}", columns: [id, v, changed]}}
    date: "20240310"
  - {date: "20240309", fails: may be newer, rows: [1|new|1709900000]}

a past date does not replace a month's snapshot of a job that is started from outside:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, stock INT); INSERT INTO t VALUES (1, 10)
    job: {target: {partition: "pt=${bizmonth}"}}
    now: 2024-03-01T02:00:00+08:00
    date: "20240229"
  - {mysql: UPDATE t SET stock = 3, now: 2024-03-25T10:00:00+08:00, fails: snapshot, rows: [1|10|202402]}

a dropped partition that a date's filter fills only in part stays on record:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, made DATE, changed DATE); INSERT INTO t VALUES (1, '2024-03-10', '2024-03-10'), (2, '2024-03-10', '2024-03-10')
    job: {mode: merge, deletes: keep, created: made, source: {columns: [id], where: "changed = '${bizdate}'"}}
    date: "20240310"
  - mysql: UPDATE t SET changed = '2024-03-11' WHERE id = 1
    odps: ["ALTER TABLE ods DROP PARTITION (pt='20240310');"]
    date: "20240311"
    health: {lost: ["20240310"]}
  - {date: "20240312", health: {lost: ["20240310"]}}
  - {date: "20240310", health: {}, rows: [1|20240310, 2|20240310]}

a backfill takes a row that has got its first update time:
  - mysql: >
      CREATE TABLE t (id INT PRIMARY KEY, made DATE, v TEXT, changed DATETIME);
      INSERT INTO t VALUES (1, '2024-03-09', 'a', NULL), (2, '2024-03-09', 'b', '2024-03-09 10:00'), (3, '2024-03-10', 'c', NULL)
    job: {mode: merge, key: id, deletes: keep, updated: changed, source: {table: "", query: "SELECT * FROM t WHERE made = '${bizdate}'"}}
    date: "20240309"
  - {date: "20240310"}
  - {mysql: "UPDATE t SET v = 'new', changed = '2024-03-11 10:00' WHERE id = 2", date: "20240309"}
  - {mysql: "UPDATE t SET v = 'new', changed = '2024-03-11 10:00' WHERE id = 1", date: "20240309"}

a kept row does not lose a value of its own when it comes back after the job has begun to fill that column:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)
    job: {mode: merge, deletes: keep}
  - odps: ["ALTER TABLE ods ADD COLUMNS (remark STRING);", "INSERT OVERWRITE TABLE ods SELECT id, 'by hand' FROM ods;"]
  - {mysql: DELETE FROM t; ALTER TABLE t ADD remark TEXT, decide: [remark, approve], fails: would now fill remark}
