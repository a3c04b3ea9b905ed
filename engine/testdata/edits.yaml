a column that is let in again is filled for the days that it missed:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, phone TEXT, made INT); INSERT INTO t VALUES (1, 'a', 20240301), (2, 'b', 20240305)
    job: {mode: window, created: made}
    date: "20240301"
  - {job: {source: {exclude: [phone]}}, date: "20240310"}
  - {job: {source: {exclude: []}}, date: "20240311", rows: [1|a|20240301|20240301, 2|b|20240305|20240305]}

a column that was left out before it was excluded still lingers:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, phone TEXT); INSERT INTO t VALUES (1, 'a'); CREATE TABLE u LIKE t; INSERT INTO u VALUES (2, 'b')
    job: {target: {partition: pt=1}}
  - {job: {source: {columns: [id]}, target: {partition: pt=2}}}
  - {job: {source: {exclude: [phone]}}, result: {lingering: [phone]}}
  - {job: {source: {table: u}}, result: {lingering: [phone]}}
  - {task: rebuild, rows: [1|1, 2|2]}

a column lingers though the run that wrote it never ended:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, phone TEXT); INSERT INTO t VALUES (1, 'a')
    job: {target: {partition: pt=1}}
    crash_at: Check
  - {job: {source: {exclude: [phone]}, target: {partition: pt=2}}, result: {lingering: [phone]}}

a new mask cannot reach the rows that the source has purged:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, name TEXT, made INT); INSERT INTO t VALUES (1, 'abcd', 20240301), (2, 'efgh', 20240302)
    job: {mode: window, created: made, source: {columns: [id, name]}}
    date: "20240310"
  - mysql: DELETE FROM t WHERE id = 1
    job: {source: {mask: {name: "keep:1,1"}}}
    says: [name has a new mask]
    rows: [1|abcd|20240301, 2|e**h|20240302]

a key with other values would double an archive:
  - mysql: CREATE TABLE t (mail VARCHAR(50) PRIMARY KEY, changed INT); INSERT INTO t VALUES ('The quick brown fox jumps over the lazy dog', 1710000000)
    job: {mode: merge, updated: changed, deletes: keep}
    rows: &clear [The quick brown fox jumps over the lazy dog|1710000000]
  - {job: {source: {mask: {mail: hash}}}, fails: would be there twice, rows: *clear}
  - {task: repair, fails: would be there twice, rows: *clear}
  - {job: {deletes: remove}, fails: accept_loss}
  - {agree: [accept_loss], rows: [f7bc83f430538424b13298e6aa6fb143ef4d59a14946175997479dbc2d1a3cd8|1710000000]}

a key with a new name keeps its values:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, changed INT); INSERT INTO t VALUES (1, 1710000000)
    job: {mode: merge, updated: changed, deletes: remove, source: {columns: [id]}}
  - {job: {source: {columns: [{name: id, as: uid}]}}, columns: uid BIGINT, rows: ["1"]}

window does not add to rows that are laid out in another way:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, made INT); INSERT INTO t VALUES (1, 20240301)
    job: {mode: merge, created: made, updated: made, deletes: keep, source: {columns: [id]}}
    date: "20240310"
  - {job: {mode: window, updated: "", partition_by: {period: month}}, fails: accept_loss, rows: &day [1|20240301]}
  - {job: {partition_by: {period: day}}, rows: *day}
  - {job: {partition_by: {period: month}}, task: repair, fails: accept_loss, rows: *day}

the layout of a first load counts though the run never ended:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, made INT); INSERT INTO t VALUES (1, 20240301)
    job: {mode: window, created: made, source: {columns: [id]}}
    date: "20240310"
    crash_at: Check
  - {job: {partition_by: {period: month}}, fails: accept_loss, rows: [1|20240301]}

snapshots are not merged away unasked:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, made INT); INSERT INTO t VALUES (1, 20240301)
    job: {target: {partition: "pt=${bizdate}"}, source: {columns: [id]}}
    date: "20240310"
  - {date: "20240311", rows: &snapshots [1|20240310, 1|20240311]}
  - {job: {mode: window, created: made, target: {partition: ""}}, fails: accept_loss, rows: *snapshots}
  - {job: {mode: merge, updated: made, deletes: remove}, fails: accept_loss, rows: *snapshots}
  - {agree: [accept_loss], rows: [1|20240301]}
  - {rows: [1|20240301]}

auto keeps an archive that loses its update time:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, updated_at DATETIME); INSERT INTO t VALUES (1, '2024-03-10'), (2, '2024-03-10')
    job: {mode: auto, deletes: keep, source: {columns: [id]}}
    result: {mode: merge}
  - {mysql: DELETE FROM t WHERE id = 1, job: {source: {exclude: [updated_at]}}, result: {mode: merge}, rows: ["1", "2"]}
  - {job: {deletes: remove}, fails: accept_loss, rows: ["1", "2"]}
  - {agree: [accept_loss], rows: ["2"]}
  - {rows: ["2"]}

an edit that is taken back after half a run leaves nothing behind:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, a TEXT, b TEXT, changed INT); INSERT INTO t VALUES (1, 'a', 'b', 1600000000), (2, 'a', 'b', 1710000000)
    job: {mode: merge, updated: changed, deletes: remove, source: {columns: [id, a]}}
  - {job: {source: {columns: [id, {name: b, as: a}]}}, crash_at: Check}
  - {job: {source: {columns: [id, a]}}, rows: [1|a, 2|a]}

each date's filter is read whole:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, day INT, v TEXT, changed INT); INSERT INTO t VALUES (1, 20240309, 'a', 1600000000), (2, 20240310, 'b', 1710000000)
    job: {mode: merge, updated: changed, deletes: keep, source: {where: "day = ${bizdate}", columns: [id, v]}}
    date: "20240309"
  - {mysql: "UPDATE t SET v = 'new', changed = 1700000000 WHERE id = 1", date: "20240310"}
  - {date: "20240309", rows: [1|new, 2|b]}

each date's query is read whole:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, day INT, v TEXT, changed INT); INSERT INTO t VALUES (1, 20240309, 'a', 1600000000), (2, 20240310, 'b', 1710000000)
    job: {mode: merge, key: id, updated: changed, deletes: keep, source: {table: "", query: "SELECT id, v, changed FROM t WHERE day = ${bizdate}", columns: [id, v, changed]}}
    date: "20240309"
  - {mysql: "UPDATE t SET v = 'new', changed = 1700000000 WHERE id = 1", date: "20240310"}
  - {date: "20240309", rows: [1|new|1700000000, 2|b|1710000000]}

a corrected time zone does not move the watermark past changes:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, v TEXT, changed DATETIME); INSERT INTO t VALUES (1, 'a', '2024-03-10 10:00')
    source: {timezone: UTC}
    job: {mode: merge, updated: changed, deletes: remove, source: {columns: [id, v]}}
  - {mysql: "UPDATE t SET v = 'new', changed = '2024-03-10 11:00'", source: {timezone: Asia/Shanghai}, rows: [1|new]}

a snapshot does not take the place of a day's rows unasked:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, made INT); INSERT INTO t VALUES (1, 20240309), (2, 20240310)
    job: {mode: window, created: made, source: {columns: [id]}}
    date: "20240310"
  - mysql: DELETE FROM t WHERE id = 2
    job: {mode: replace, created: "", target: {partition: pt=20240310}}
    fails: accept_loss
    rows: [1|20240309, 2|20240310]
  - {agree: [accept_loss], rows: [1|20240309, 1|20240310]}

a renamed connection makes a merge read no more:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, changed INT); INSERT INTO t VALUES (1, 1600000000), (2, 1710000000)
    job: {mode: merge, updated: changed, deletes: remove, reread_days: 0}
  - {source: {name: store}, job: {source: {connection: store}}, result: {read: 1}}

a renamed connection makes a window rewrite nothing:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, v TEXT, made INT); INSERT INTO t VALUES (1, 'a', 20240301)
    job: {mode: window, created: made, source: {columns: [id, v]}}
    date: "20240310"
  - {mysql: UPDATE t SET v = 'b', source: {name: store}, job: {source: {connection: store}}, date: "20240311", result: {read: 0}, rows: [1|a|20240301]}

a renamed connection leaves an interrupted snapshot its own:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)
    job: {target: {partition: "pt=${bizdate}"}}
    date: "20240310"
    crash_at: Check
  - {mysql: UPDATE t SET id = 2, source: {name: store}, job: {source: {connection: store}}, rows: [1|20240310]}

a renamed connection adds no file again:
  - files: {a.csv: "id\n1\n"}
    job: {mode: append, source: {table: "*.csv"}}
  - {source: {name: store}, job: {source: {connection: store}, target: {connection: lake}}, target: {name: lake}, rows: ["1"]}
