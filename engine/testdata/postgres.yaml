values arrive exactly:
  - postgres: |
      CREATE SCHEMA sales;
      CREATE TABLE sales.t (id bigint PRIMARY KEY, ok boolean, amount numeric(30,12), cash money, ratio real, name varchar(9), raw bytea,
        day date, wall timestamp, at timestamptz, tag uuid, doc jsonb, list int[]);
      INSERT INTO sales.t VALUES (9007199254740993, true, 123456789012345678.000000000001, 1234.5, 0.1, '名🦊', '\x00ff', '0001-01-01',
        '2024-03-10 02:30:00.000001', '2024-03-09 16:00:00.5Z', 'ee000000-0000-0000-0000-000000000003', '{"n": 1.10}', '{1,NULL}');
      INSERT INTO sales.t (id) VALUES (2)
    job: {source: {connection: shop, table: sales.t}}
    columns: >-
      id BIGINT, ok BOOLEAN, amount DECIMAL(30,12), cash DECIMAL(19,2), ratio FLOAT, name STRING, raw BINARY, day DATE,
      wall TIMESTAMP_NTZ, at TIMESTAMP, tag STRING, doc STRING, list STRING
    rows:
      - 2|~|~|~|~|~|~|~|~|~|~|~|~
      - >-
        9007199254740993|true|123456789012345678.000000000001|1234.5|0.1|名🦊|0x00ff|0001-01-01|2024-03-10 02:30:00.000001|2024-03-10 00:00:00.5|ee000000-0000-0000-0000-000000000003|{"n": 1.10}|{1,NULL}
  - {task: verify}

far dates are rejected:
  - postgres: &far |
      CREATE TABLE t (id int PRIMARY KEY, wall timestamp(0), at timestamptz(0));
      INSERT INTO t VALUES (1, '0044-03-15 BC', NULL), (2, '12000-01-01', NULL), (3, 'infinity', NULL),
        (4, NULL, '0044-03-15 BC'), (5, NULL, '12000-01-01'), (6, NULL, 'infinity'), (7, '2024-03-10', '2024-03-10')
    fails: rejected
  - job: {max_rejects: 6}
    says: ["0044-03-15 00:00:00 BC is not", "infinity is not"]
    result: {rejected: 6}
    rows: ["7|2024-03-10 00:00:00|2024-03-10 08:00:00"]

far dates are kept as text by choice:
  - postgres: *far
    job: {source: {connection: shop, table: t, zero_dates: text}}
    rows: ["1|0044-03-15 00:00:00 BC|~", "2|12000-01-01 00:00:00|~", 3|infinity|~, "4|~|0044-03-15 00:00:00+00 BC",
           "5|~|12000-01-01 00:00:00+00", 6|~|infinity, "7|2024-03-10 00:00:00|2024-03-10 08:00:00"]

NaN is rejected from a DECIMAL, or is NULL by choice:
  - postgres: CREATE TABLE t (id int PRIMARY KEY, n numeric(8,2)); INSERT INTO t VALUES (1, 'NaN'), (2, 0), (3, 4.25)
    job: {max_rejects: 1}
    says: ["NaN is not a value of type DECIMAL(8,2)"]
    rows: [2|0, 3|4.25]
  - job: {source: {connection: shop, query: "SELECT id, NULLIF(n, 'NaN')::numeric(8,2) AS n FROM t", table: ""}, target: {connection: warehouse, table: ods}}
    rows: [1|~, 2|0, 3|4.25]

a plain numeric is exact as text:
  - postgres: &plain |
      CREATE TABLE t (n numeric); INSERT INTO t VALUES (1e-25), (123456789012345678901234567890123456789012345), (1.5)
    columns: n STRING
    rows: ["0.0000000000000000000000001", "123456789012345678901234567890123456789012345", "1.5"]

a plain numeric is never rounded into a DECIMAL:
  - postgres: *plain
    job: {max_rejects: 2, source: {connection: shop, table: t, columns: [{name: n, type: "DECIMAL(38,18)"}]}}
    says: [would lose digits, outside the range]
    rows: ["1.5"]

floats that are no numbers stay apart:
  - postgres: CREATE TABLE t (id int PRIMARY KEY, x float8); INSERT INTO t VALUES (1, 'NaN'), (2, 'Infinity'), (3, '-Infinity'), (4, NULL)
    job: {mode: merge, deletes: remove}
    rows: [1|NaN, 2|+Inf, 3|-Inf, 4|~]
  - {result: {written: 0, unchanged: 4}}

a key does not bind the tables that inherit:
  - postgres: |
      CREATE TABLE t (id int PRIMARY KEY, v text); CREATE TABLE child () INHERITS (t);
      INSERT INTO t VALUES (1, 'parent'); INSERT INTO child VALUES (1, 'child'), (2, 'child')
    job: {mode: merge, deletes: remove}
    fails: no primary key
  - {job: {key: id}, fails: same key, rows: []}
  - {job: {mode: replace, deletes: "", key: []}, rows: [1|child, 1|parent, 2|child]}

a row that commits late with a stamp already seen arrives:
  - postgres: |
      CREATE TABLE t (id uuid PRIMARY KEY, v text, made timestamptz(0), changed timestamptz);
      INSERT INTO t VALUES ('00000000-0000-0000-0000-000000000001', 'a', '2024-03-09 16:00Z', date_trunc('hour', now()) + '1 hour')
    job: {mode: merge, deletes: remove, created: made, updated: changed, reread_days: 0, source: {connection: shop, table: t, columns: [id, v, made]}}
    partitions: [pt=20240310]
  - postgres: INSERT INTO t SELECT '00000000-0000-0000-0000-000000000002', 'b', '2024-03-09 15:59:59Z', changed FROM t
    result: {written: 1}
    partitions: [pt=20240309, pt=20240310]
  - postgres: DELETE FROM t WHERE v = 'a'
    rows: ["00000000-0000-0000-0000-000000000002|b|2024-03-09 23:59:59|20240309"]
  - {task: verify}

a window over a partitioned table, with a hidden column:
  - postgres: |
      CREATE TABLE t (id int, made timestamp(0), zq_phone text, PRIMARY KEY (id, made)) PARTITION BY RANGE (made);
      CREATE TABLE t_rest PARTITION OF t DEFAULT; CREATE TABLE t_10 PARTITION OF t FOR VALUES FROM ('2024-03-10') TO ('2024-03-11');
      INSERT INTO t VALUES (1, '2024-03-09 23:59:59', 'Zq138'), (2, '2024-03-10 00:00:00', 'Zq139')
    job: {mode: window, created: made, source: {connection: shop, table: t, exclude: [zq_phone]}}
    date: "20240310"
    never: Zq13|zq_phone"
    rows: ["1|2024-03-09 23:59:59|20240309", "2|2024-03-10 00:00:00|20240310"]
  - postgres: INSERT INTO t VALUES (3, '2024-03-01 12:00:00', 'Zq137')
    date: "20240311"
    never: Zq13|zq_phone"
    partitions: [pt=20240301, pt=20240309, pt=20240310]

row-level security stops the run, and the target keeps its rows:
  - postgres: CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1), (2)
    job: {mode: merge, deletes: remove}
  - postgres: ALTER TABLE t ENABLE ROW LEVEL SECURITY; CREATE POLICY one ON t USING (id = 1)
    fails: Row-level security may hide rows
    rows: ["1", "2"]

a sequence that starts again does not replace an archive's rows unasked:
  - postgres: CREATE TABLE t (id serial PRIMARY KEY, made date); INSERT INTO t (made) VALUES ('2023-03-10'), ('2023-03-10')
    job: {mode: merge, deletes: keep, created: made}
  - postgres: TRUNCATE t RESTART IDENTITY; INSERT INTO t (made) VALUES ('2024-03-10'), ('2024-03-10')
    fails: another creation time
