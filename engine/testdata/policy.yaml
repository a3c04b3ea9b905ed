rules hold inside a JSON column:
  - mysql: |
      CREATE TABLE t (id INT PRIMARY KEY, phone VARCHAR(11), email TEXT, doc JSON);
      INSERT INTO t VALUES
        (1, 'MARKER1', 'MARKER2', '{"n": 9007199254740993, "phone": "MARKER3", "kin": [{"Phone": 4, "email": "MARKER5", "pin": "MARKER6"}]}'),
        (2, NULL, NULL, '{"note": "phone", "email": null}')
    source: {protect: [pin]}
    job: {source: {exclude: [phone], mask: {email: "keep:1,0"}}}
    never: MARKER\d
    rows:
      - '1|M******|{"n": 9007199254740993, "kin": [{"email": "M******"}]}'
      - '2|~|{"note": "phone", "email": null}'
  - {task: verify, never: MARKER\d}

a path names one key:
  - mysql: |
      CREATE TABLE t (id INT PRIMARY KEY, receiver JSON, extra JSON);
      INSERT INTO t VALUES (1, '{"phone": "MARKER1", "city": "x"}', '{"phone": "shop", "receiver": {"phone": "MARKER2"}}')
    job: {source: {exclude: [receiver.phone]}}
    never: MARKER\d
    rows: ['1|{"city": "x"}|{"phone": "shop", "receiver": {}}']

rules hold in text that is JSON, whole or cut short:
  - mysql: |
      CREATE TABLE t (id INT PRIMARY KEY, params VARCHAR(200));
      INSERT INTO t VALUES (1, '{"idCard":"MARKER1","price":1.10}'), (2, '{"n":1,"id_card":"MARKER2'), (3, '[INFO] id_card'), (4, '')
    job: {source: {exclude: [id_card]}}
    never: MARKER\d
    rows: ['1|{"price":1.10}', '2|{"n":1', '3|[INFO] id_card', '4|']

a rejected document shows no excluded key:
  - mysql: |
      CREATE TABLE t (id INT PRIMARY KEY, doc TEXT); INSERT INTO t VALUES (1, '{"phone": "MARKER1", "n": 1}'), (2, '7')
    job: {max_rejects: 1, source: {exclude: [phone], columns: [id, {name: doc, type: BIGINT}]}}
    never: MARKER\d
    says: ['{"n": 1} is not a value']

a key is followed out of its document:
  - mysql: |
      CREATE TABLE orders (id INT PRIMARY KEY, doc JSON, tel VARCHAR(20) AS (JSON_UNQUOTE(JSON_EXTRACT(doc, '$.receiver.phone'))), city VARCHAR(20) AS (JSON_UNQUOTE(JSON_EXTRACT(doc, '$.receiver.city'))));
      INSERT INTO orders (id, doc) VALUES (1, '{"receiver": {"phone": "MARKER1", "city": "x"}}');
      CREATE VIEW t AS SELECT id, tel, city, JSON_UNQUOTE(JSON_EXTRACT(doc, '$.receiver.phone')) AS contact, JSON_EXTRACT(doc, '$.receiver') AS person, doc AS whole FROM orders
    job: {source: {exclude: [orders.doc.receiver.phone]}}
    never: MARKER\d
    rows: ['1|x|{"city": "x"}|{"receiver": {"city": "x"}}']
  - job: {source: {table: "", query: "SELECT id, city, doc->'$.receiver' AS person, o.doc AS whole FROM (SELECT * FROM orders) o"}}
    never: MARKER\d
    rows: ['1|x|{"city": "x"}|{"receiver": {"city": "x"}}']
  - job: {source: {query: "SELECT id, o.doc->>'$.receiver.phone' AS city FROM orders o"}}
    fails: so the query cannot name it
  - job: {source: {table: orders, query: "", columns: [id, city, person], computed: {person: "JSON_EXTRACT(doc, '$.receiver')"}}}
    never: MARKER\d
    rows: ['1|x|{"city": "x"}|~']
  - job: {source: {computed: {person: "doc->>'$.receiver.\"phone\"'"}}}
    fails: doc.receiver.phone is excluded
  - job: {source: {computed: {person: "NULL"}, where: "doc->>'$.receiver.phone' LIKE 'M%'"}}
    fails: doc.receiver.phone is excluded

a value cannot be made from JSON without naming its keys:
  - mysql: |
      CREATE TABLE t (id INT PRIMARY KEY, doc JSON); INSERT INTO t VALUES (1, '{"phone": "MARKER1", "tags": ["a"]}')
    job: {source: {exclude: [phone], columns: [id, made], computed: {made: "JSON_UNQUOTE(JSON_EXTRACT(doc, '$.*'))"}}}
    fails: made reads JSON without naming its keys
  - job: {source: {computed: {made: "JSON_UNQUOTE(JSON_EXTRACT(doc, CONCAT('$.pho', 'ne')))"}}}
    fails: made reads JSON without naming its keys
  - job: {source: {computed: {made: "CONCAT('x', COALESCE(doc, ''))"}}}
    fails: made reads JSON without naming its keys
  - job: {source: {computed: {made: "CONCAT(JSON_LENGTH(doc), doc IS NULL, JSON_EXTRACT(doc, '$.tags[*]'))"}}}
    rows: ['1|20["a"]']

a query cannot make a value from JSON without naming its keys:
  - mysql: |
      CREATE TABLE orders (id INT PRIMARY KEY, doc JSON); INSERT INTO orders VALUES (1, '{"phone": "MARKER1", "n": 1}')
    job: {source: {table: "", exclude: [phone], query: "SELECT id, CONCAT('x', d) AS made FROM (SELECT id, doc AS d FROM orders) o"}}
    fails: made reads JSON without naming its keys
  - job: {source: {query: "SELECT 1 AS id, SUBSTRING((SELECT doc FROM orders), 2) AS made"}}
    fails: made reads JSON without naming its keys
  - job: {source: {query: "SELECT id, IF(id > 0, doc, NULL) AS made FROM orders"}}
    never: MARKER\d
    rows: ['1|{"n": 1}']

a view's or generated column that reads JSON without naming its keys is untraced:
  - mysql: |
      CREATE TABLE orders (id INT PRIMARY KEY, doc JSON, every TEXT AS (JSON_UNQUOTE(JSON_EXTRACT(doc, '$.*'))));
      INSERT INTO orders (id, doc) VALUES (1, '{"phone": "MARKER1"}');
      CREATE VIEW t AS SELECT id, every, CONCAT('x', doc) AS made FROM orders
    job: {source: {exclude: [phone]}}
    fails: cannot see where the view t takes every, made from
  - job: {source: {table: orders}}
    fails: takes every from

a key that is taken out of its document needs the key's mask:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, doc JSON); INSERT INTO t VALUES (1, JSON_OBJECT('email', 'MARKER1'))
    job: {source: {mask: {email: "keep:1,0"}, computed: {contact: "doc->>'$.email'"}}}
    fails: contact is made from a masked column
  - job: {source: {mask: {contact: "keep:1,0"}}}
    rows: ['1|{"email": "M******"}|M******']

rules hold in a file's text that is JSON:
  - files: {a.csv: "id,params\n1,\"{\"\"phone\"\": \"\"MARKER1\"\", \"\"n\"\": 1.10}\"\n"}
    job: {source: {table: a.csv, exclude: [phone]}}
    never: MARKER\d
    rows: ['1|{"n": 1.10}']

rules hold in a document's text that is JSON:
  - documents: ['{"_id": 1, "params": "{\"phone\":\"MARKER1\",\"n\":1}", "items": [{"at": {"$date": "2024-03-10T00:00:00Z"}, "raw": "{\"phone\":\"MARKER2\"}"}]}']
    job: {source: {exclude: [phone, "*date*"]}}
    never: MARKER\d
    rows: ['1|{"n":1}|[{"at":{"$date":"2024-03-10T00:00:00.000Z"},"raw":"{}"}]']

a column that the job's list leaves out is not followed under a new name:
  - mysql: CREATE TABLE t (id INT PRIMARY KEY, note TEXT); INSERT INTO t VALUES (1, 'private')
    job: {new_columns: follow, source: {columns: [id]}}
  - {mysql: ALTER TABLE t CHANGE note remark TEXT, says: [held back], rows: ["1"]}

JSON in a text column cannot be read as text if it has a key with a rule:
  - mysql: |
      CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(20), doc TEXT);
      INSERT INTO t VALUES (1, 'ann', '{"a": 1}'), (2, '[bob]', '{"n": 2, "home": {"phone": "MARKER1"}, "shop": {"city": "x"}}')
    job: {source: {exclude: [phone], columns: [id, made], computed: {made: "CONCAT('x', doc)"}}}
    fails: &as_text doc holds JSON with a key that a rule hides or masks
    never: MARKER\d
  - job: {source: {computed: {made: "SUBSTRING(doc->>'$.home', 2)"}}}
    fails: *as_text
  - job: {source: {computed: {made: "CAST(doc AS BINARY)"}}}
    fails: *as_text
  - job: {source: {computed: {made: "JSON_OBJECT(doc, 1)"}}}
    fails: *as_text
  - job: {source: {computed: {made: "CONCAT(UPPER(name), doc->>'$.shop')"}, where: "doc LIKE '%no row has this%'"}}
    fails: *as_text
  - job: {source: {where: "name LIKE '%b%' AND doc <> '' AND doc->>'$.n' > 1"}}
    rows: ['2|[BOB]{"city": "x"}']

a filter is refused by a key in any row that it matches:
  - mysql: |
      CREATE TABLE d (n INT); INSERT INTO d VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
      CREATE TABLE t (id INT PRIMARY KEY, doc TEXT); INSERT INTO t SELECT a.n * 100 + b.n * 10 + c.n, 'plain' FROM d a, d b, d c;
      UPDATE t SET doc = '{"phone": "MARKER1"}' WHERE id = 500
    job: {source: {exclude: [phone], columns: [id], where: "doc LIKE '%MARK%'"}}
    fails: *as_text
  - job: {source: {where: "", columns: [id, made], computed: {made: 'doc->>''$."\\u0070hone"'''}}}
    fails: made reads JSON without naming its keys

a query cannot read JSON as text if it has a key with a rule:
  - mysql: |
      CREATE TABLE orders (id INT PRIMARY KEY, name VARCHAR(20), doc TEXT);
      INSERT INTO orders VALUES (1, 'ann', '{"phone": "MARKER1"}'), (2, 'bob', '{}')
    job: {source: {table: "", mask: {phone: hash}, query: "SELECT id, CONCAT('x', d) AS made FROM (SELECT id, doc AS d FROM orders) o"}}
    fails: *as_text
  - job: {source: {query: "SELECT id, name AS made FROM orders WHERE doc LIKE '%MARK%'"}}
    fails: *as_text
  - job: {source: {query: "SELECT id, MAX(name) AS made FROM orders GROUP BY id HAVING MAX(doc) > '{'"}}
    fails: *as_text
  - job: {source: {query: "SELECT 1 AS id, JSON_EXTRACT((SELECT doc FROM orders WHERE id = 1), '$.phone') AS made"}}
    fails: made is made from a masked column
  - job: {source: {query: "SELECT id, UPPER(name) AS made FROM orders WHERE name LIKE '%n' OR doc LIKE 'a%' ORDER BY doc"}}
    rows: [1|ANN]

a view or a generated column cannot read JSON as text if it has a key with a rule:
  - mysql: |
      CREATE TABLE orders (id INT PRIMARY KEY, doc TEXT, tail TEXT AS (SUBSTRING(doc, 2)));
      INSERT INTO orders (id, doc) VALUES (1, '{"a": 1}');
      CREATE VIEW t AS SELECT id, CONCAT('x', doc) AS tail FROM orders
    job: {source: {exclude: [phone], columns: [id, tail]}}
    rows: ['1|x{"a": 1}']
  - mysql: |
      INSERT INTO orders (id, doc) VALUES (2, '{"phone": "MARKER1"}')
    fails: *as_text
    never: MARKER\d
  - job: {source: {table: orders}, target: {table: ods_orders}}
    fails: *as_text
