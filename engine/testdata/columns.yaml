an excluded column is never read:
  - mysql: |
      CREATE TABLE t (id INT PRIMARY KEY, ID_Card VARCHAR(9), v INT, changed INT, UNIQUE (id_card));
      INSERT INTO t VALUES (1, 'MARKER1', 1, 1710000000), (2, 'MARKER2', 300, 1710000000)
    job: {mode: merge, updated: changed, deletes: remove, max_rejects: 1, source: {exclude: [id_card], columns: [id, id_card, {name: v, type: TINYINT}]}}
    never: &secret (?i)MARKER\d|id_card
    rows: [1|1]
  - {task: verify, never: *secret}
  - {job: {source: {where: "id_card LIKE 'M%'"}}, fails: source.where, never: MARKER\d|LIKE}
  - {job: {key: id_card, source: {where: ""}}, fails: "key: The key column id_card is left out"}

a slip in a rule is refused:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, phone TEXT, email TEXT); INSERT INTO t VALUES (1, '13812345678', 'a@example.com')
    job: {source: {exclude: [phnoe]}}
    fails: If you meant phone
  - {job: {source: {exclude: [fax], mask: {emial: hash}}}, fails: If you meant email}

protect follows a view and a generated column:
  - mysql: |
      CREATE TABLE people (id INT PRIMARY KEY, phone VARCHAR(11), tail VARCHAR(4) AS (RIGHT(phone, 4)));
      INSERT INTO people (id, phone) VALUES (1, '13812345678');
      CREATE VIEW t AS SELECT id, CONCAT('+', phone) AS contact, tail FROM people
    source: {protect: [people.PHONE]}
    rows: ["1"]

masks hide values, and a hashed key still merges:
  - mysql: CREATE TABLE t (mail VARCHAR(50) PRIMARY KEY, phone BIGINT, changed INT); INSERT INTO t VALUES ('gone', 13812345678, 1600000000), ('stays', NULL, 1710000000)
    job: {mode: merge, updated: changed, deletes: remove, source: {mask: {mail: hash, "PH*": "keep:3,4"}}}
    columns: mail STRING, phone STRING, changed BIGINT
  - mysql: DELETE FROM t; INSERT INTO t VALUES ('The quick brown fox jumps over the lazy dog', 13812345678, 1500000000)
    rows: [f7bc83f430538424b13298e6aa6fb143ef4d59a14946175997479dbc2d1a3cd8|138****5678|1500000000]

a new column is held back, then filled for the history that the source still has:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, made INT); INSERT INTO t VALUES (1, 20240201), (2, 20240310)
    job: {mode: window, created: made}
    date: "20240310"
  - mysql: ALTER TABLE t ADD weight INT DEFAULT 77; DELETE FROM t WHERE id = 1
    says: ["a new column, weight"]
    columns: id BIGINT, made BIGINT
  - {date: "20240315", decide: [weight, approve], rows: [1|20240201|~|20240201, 2|20240310|77|20240310]}

following new columns stops when a sensitive one goes:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, phone TEXT, changed INT); INSERT INTO t VALUES (1, 'MARKER1', 1600000000), (2, 'MARKER2', 1710000000)
    job: {mode: merge, updated: changed, deletes: remove, new_columns: follow, source: {exclude: [phone]}}
  - {mysql: ALTER TABLE t ADD weight INT DEFAULT 7, rows: &rows [1|1600000000|7, 2|1710000000|7]}
  - mysql: ALTER TABLE t CHANGE phone contact TEXT
    says: ["a new column, contact", no longer has the excluded column phone]
    never: MARKER\d|`contact`
    rows: *rows
  - {decide: [contact, ignore], result: {changes: 0}, rows: *rows}

a column that is gone stops the run until someone decides:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, name TEXT, note TEXT); INSERT INTO t VALUES (1, 'abcd', 'n')
    job: {source: {mask: {name: "keep:1,1"}}}
  - mysql: ALTER TABLE t CHANGE name full_name TEXT, DROP note
    fails: no longer has the column name, note
    rows: [1|a**d|n]
  - {decide: [name, follow, full_name], fails: no longer has the column note}
  - {decide: [note, "null"], rows: [1|a**d|~], result: {changes: 0}}
  - {rows: [1|a**d|~], result: {changes: 0}}

a renamed time column is followed:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, changed INT); INSERT INTO t VALUES (1, 1710000000)
    job: {mode: merge, updated: changed, deletes: remove}
  - {mysql: "ALTER TABLE t CHANGE changed touched INT; UPDATE t SET touched = 1710000001", fails: no longer has the column changed}
  - {decide: [changed, follow, touched], rows: [1|1710000001]}

a widened type goes on if it fits, and any other change stops:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, fee DECIMAL(5,2), code INT); INSERT INTO t VALUES (1, 2.5, 7)
  - {mysql: "ALTER TABLE t MODIFY id BIGINT UNSIGNED, MODIFY fee DECIMAL(9,3)", rows: &fits [1|2.5|7]}
  - {mysql: UPDATE t SET fee = 2.125, fails: would lose digits, rows: *fits}
  - {mysql: "ALTER TABLE t MODIFY code VARCHAR(5); UPDATE t SET fee = 1, code = '007'", fails: has become varchar(5), rows: *fits}
  - {job: {source: {columns: [id, fee, {name: code, as: code_text}]}}, rows: [1|1|~|007]}

rebuilding widens the columns that have outgrown an archive, and keeps its history:
  - mysql: |
      CREATE TABLE t (id INT PRIMARY KEY, fee DECIMAL(5,2), share FLOAT, n INT, made INT, changed INT);
      INSERT INTO t VALUES (1, 999.99, 0.5, 7, 1600000000, 1600000000), (2, 1, 1, 8, 1710000000, 1710000000)
    job: {mode: merge, created: made, updated: changed, deletes: keep, source: {columns: [id, fee, share, n]}}
  - {mysql: DELETE FROM t WHERE id = 1, result: {changes: 0}}
  - mysql: ALTER TABLE t MODIFY id BIGINT UNSIGNED, MODIFY fee DECIMAL(6,4), MODIFY share DOUBLE, MODIFY n BIGINT
    says: ["fee has become decimal(6,4), which is wider than the target's DECIMAL(5,2)", "make it DECIMAL(20,0)", make it DOUBLE]
  - {mysql: "INSERT INTO t VALUES (18000000000000000007, 2.1255, 0.1, 9, 1710000001, 1710000001)", fails: was rejected}
  - {task: rebuild, columns: "id DECIMAL(20,0), fee DECIMAL(7,4), share DOUBLE, n BIGINT", result: {changes: 0}}
  - {result: {changes: 0}, rows: &all [18000000000000000007|2.1255|0.1|9|20240310, 1|999.99|0.5|7|20200913, 2|1|1|8|20240310]}
  - {says: [No partition needs to change], rows: *all}

a narrow column of someone else's table is not called outgrown:
  - mysql: CREATE TABLE t (fee DECIMAL(9,3)); INSERT INTO t VALUES (1)
    odps: ["CREATE TABLE ods (fee DECIMAL(5,2));"]
  - {result: {changes: 0}, rows: ["1"]}

rebuilding removes an excluded column and keeps the history:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, phone TEXT, made INT); INSERT INTO t VALUES (1, 'x', 20240201), (2, 'y', 20240310)
    job: {mode: window, created: made}
    date: "20240310"
  - {mysql: DELETE FROM t WHERE id = 1, job: {source: {exclude: [phone]}}, result: {lingering: [phone]}, says: [values loaded earlier may remain]}
  - {task: rebuild, columns: "id BIGINT, made BIGINT", rows: &rebuilt [1|20240201|20240201, 2|20240310|20240310]}
  - {result: {lingering: 0, partitions_written: 0}, rows: *rebuilt}

a name that comes back does not take the place of the column that was followed:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, name TEXT); INSERT INTO t VALUES (1, 'abcd')
    job: {source: {mask: {name: "keep:1,1"}}}
  - {mysql: ALTER TABLE t CHANGE name full_name TEXT, decide: [name, follow, full_name], rows: [1|a**d]}
  - {mysql: ALTER TABLE t ADD name TEXT, fails: has a column name again, rows: [1|a**d]}
  - {job: {source: {columns: [id, {name: full_name, as: name}], mask: {full_name: "keep:1,1"}}}, rows: [1|a**d]}

clear values linger when a column is masked under another name:
  - mysql: CREATE TABLE t (phone BIGINT); INSERT INTO t VALUES (13800001111)
    job: {target: {partition: pt=1}}
  - job: {source: {columns: [{name: phone, as: masked}], mask: {phone: "keep:3,4"}}, target: {partition: pt=2}}
    result: {lingering: [phone]}
  - {task: rebuild, rows: [~|1, 138****1111|2]}

a column lingers when it is excluded by its new name:
  - mysql: CREATE TABLE t (id INT, phone TEXT); INSERT INTO t VALUES (1, 'a')
    job: {target: {partition: pt=1}}
  - mysql: ALTER TABLE t CHANGE phone mobile TEXT
    decide: [phone, follow, mobile]
    job: {source: {exclude: [mobile]}, target: {partition: pt=2}}
    result: {lingering: [phone]}

a protected column lingers after the source has dropped it:
  - mysql: CREATE TABLE t (id INT, phone TEXT); INSERT INTO t VALUES (1, 'a')
    job: {target: {partition: pt=1}}
  - {mysql: ALTER TABLE t DROP phone, source: {protect: [phone]}, job: {target: {partition: pt=2}}, result: {lingering: [phone]}}

a column that someone renames in the target is filled again:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, made DATE, v TEXT); INSERT INTO t VALUES (1, '2024-03-01', 'a')
    job: {mode: merge, created: made, deletes: remove, source: {columns: [id, v]}}
  - {odps: [ALTER TABLE ods CHANGE COLUMN v RENAME TO w;], rows: [1|a|a|20240301]}

an answer about a column that went once does not answer its going again:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, w TEXT); INSERT INTO t VALUES (1, 'x')
  - {mysql: ALTER TABLE t DROP w, decide: [w, "null"], rows: [1|~]}
  - {mysql: "ALTER TABLE t ADD w TEXT; UPDATE t SET w = 'y'", rows: [1|y]}
  - {mysql: ALTER TABLE t CHANGE w w2 TEXT, fails: no longer has the column, rows: [1|y]}
  - {decide: [w, "null"], rows: [1|~]}
