# The engine's tests hash with one fixed key. A sync that writes nothing after a rebuild shows that both hash alike.
a new mask lingers in kept rows until a rebuild masks them:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, phone VARCHAR(20)); INSERT INTO t VALUES (1, '13800001111'), (2, '13800002222'), (3, NULL)
    job: {mode: merge, deletes: keep}
  - mysql: DELETE FROM t WHERE id = 1
    job: {source: {mask: {phone: "keep:3,4"}}}
    result: {lingering: [phone]}
    rows: [1|13800001111, 2|138****2222, 3|~]
  - {result: {lingering: [phone]}}
  - {task: rebuild, result: {lingering: 0}, rows: &masked [1|138****1111, 2|138****2222, 3|~]}
  - {result: {lingering: 0, written: 0}, rows: *masked}
  - {job: {source: {mask: {phone: "keep:4,4"}}}, result: {lingering: 0}}

a rebuild hashes old snapshots once, and leaves the rows that are hashed already:
  - mysql: CREATE TABLE t (id INT, phone TEXT); INSERT INTO t VALUES (1, 'clear-marker')
    job: {target: {partition: pt=1}}
  - {job: {source: {mask: {phone: hash}}, target: {partition: pt=2}}, result: {lingering: [phone]}}
  - {task: rebuild, never: clear-marker, partitions: [pt=1, pt=2]}
  - {task: verify}
  - {job: {target: {partition: pt=1}}, task: verify}

a copy that replaces every row leaves nothing to rebuild:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, phone TEXT, mail TEXT); INSERT INTO t VALUES (1, 'abcd', 'efgh')
  - {job: {source: {mask: {phone: "keep:1,1"}}}, result: {lingering: 0}, rows: [1|a**d|efgh]}
  - {job: {mode: merge, deletes: remove, source: {mask: {mail: "keep:1,1"}}}, result: {lingering: 0}, rows: [1|a**d|e**h]}

an excluded column that a copy has emptied holds no old values, and can still be removed:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, phone TEXT); INSERT INTO t VALUES (1, 'abcd')
  - {job: {source: {exclude: [phone]}}, result: {lingering: 0}, never: may remain, rows: [1|~]}
  - {result: {lingering: 0}}
  - {job: {source: {exclude: []}}, rows: [1|abcd]}
  - {job: {mode: append, source: {exclude: [phone]}}, agree: [repeat_append], result: {lingering: [phone]}}
  - {job: {mode: replace}, agree: [accept_loss], fails: may exist nowhere else}
  - {agree: [accept_loss], result: {lingering: 0}}
  - {task: rebuild, columns: id BIGINT}

a mask on loaded numbers and times waits for a rebuild, which spells them as the source does:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, pay DECIMAL(8,2), born DATE, seen DATETIME(3), made INT);
      INSERT INTO t VALUES (1, 2.50, '1990-01-02', '2024-01-02 03:04:05.600', 20240201), (2, 7, NULL, '2024-01-02 03:04:05', 20240310)
    job: {mode: merge, deletes: keep, created: made}
  - {job: {source: {mask: {id: hash, pay: hash, born: hash, seen: hash}}}, fails: Rebuild the target}
  - {task: rebuild, columns: "id STRING, pay STRING, born STRING, seen STRING, made BIGINT"}
  - {result: {lingering: 0, written: 0, read: 2}}

a clear value that looks like a hash is not taken for one:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, token TEXT); INSERT INTO t VALUES (1, REPEAT('ab', 32)), (2, 'x')
    job: {mode: merge, deletes: keep}
  - {mysql: DELETE FROM t WHERE id = 1, job: {source: {mask: {token: hash}}}, result: {lingering: [token]}}
  - {task: rebuild, never: abababab, says: [hashed twice]}
  - {result: {lingering: 0, written: 1}}

a rebuild applies new rules to the JSON that is loaded:
  - mysql: >-
      CREATE TABLE t (id INT PRIMARY KEY, doc TEXT, note TEXT);
      INSERT INTO t VALUES (1, '{"phone": "a", "mail": "bcde", "fee": 1.50}', '[x] phone'), (2, '{"mail": "fghi"}', '')
    job: {mode: merge, deletes: keep}
  - {mysql: DELETE FROM t WHERE id = 1, job: {source: {exclude: [phone], mask: {mail: "keep:1,1"}}}, result: {lingering: [doc]}}
  - {task: rebuild, rows: ['1|{"mail": "b**e", "fee": 1.50}|[x] phone', '2|{"mail": "f**i"}|']}
  - {result: {lingering: 0, written: 0}}
  - {job: {source: {exclude: [phone, salt]}}, result: {lingering: [doc]}}
  - {task: rebuild, says: [nothing to rebuild], result: {lingering: 0}}
  - {result: {lingering: 0}}

a rebuild that is cut short at the swap does not hash twice:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, phone TEXT); INSERT INTO t VALUES (1, 'clear-marker')
    job: {mode: merge, deletes: keep}
  - {job: {source: {mask: {phone: hash}}}, task: rebuild, crash_at: "Put it in the target's place"}
  - {task: rebuild, never: clear-marker}
  - {task: rebuild, says: [nothing to rebuild]}
  - {result: {lingering: 0, written: 0}}
