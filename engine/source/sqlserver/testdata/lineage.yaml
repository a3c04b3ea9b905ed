# A flow lists its origins, and ends in ? if it may have others.
catalog:
  - name: users
    type: U
    columns:
      - {name: id}
      - {name: phone}
      - {name: doc}
      - {name: head, is_computed: 1, definition: "(left([phone],(3)))"}
      - {name: tel, is_computed: 1, definition: "(json_value([doc],'$.home.tel'))"}
      - {name: own, is_computed: 1, definition: "([dbo].[f]([id]))"}
      - {name: unseen, is_computed: 1}
    flows: ["", "", "", users.phone, users.doc users.doc.home.tel, "users.id ?", "?"]
  - {name: elsewhere, type: SN}
  - name: renamed
    type: V
    definition: CREATE VIEW renamed (k, p, h, e) AS SELECT id, phone, head, id + 1 FROM dbo.users WITH (NOLOCK)
    columns:
      - {name: k, source_table: users, source_column: id, is_local: 1}
      - {name: p, source_table: users, source_column: phone, is_local: 1}
      - {name: h, source_table: users, source_column: head, is_local: 1}
      - {name: e}
    flows: [users.id, users.phone, users.head users.phone, users.head users.id users.phone]
  - name: stacked
    type: V
    definition: CREATE VIEW stacked AS SELECT k AS id2, p AS q FROM renamed
    columns: [{name: id2, source_table: users, source_column: id, is_local: 1}, {name: q, source_table: users, source_column: phone, is_local: 1}]
    flows: [renamed.k users.id, renamed.p users.phone]
  - name: unioned
    type: V
    definition: CREATE VIEW unioned AS SELECT id AS z FROM users UNION SELECT phone FROM users
    columns: [{name: z, source_table: users, source_column: id, is_local: 1}]
    flows: [users.id users.phone]
  - name: over_union
    type: V
    definition: CREATE VIEW over_union AS SELECT z FROM unioned
    columns: [{name: z, source_table: users, source_column: id, is_local: 1}]
    flows: [unioned.z users.id users.phone]
  - {name: undefined, type: V, columns: [{name: a, source_table: users, source_column: id, is_local: 1}, {name: b}], flows: ["users.id ?", "?"]}
  - {name: calling, type: V, definition: CREATE VIEW calling AS SELECT dbo.f(id) AS x FROM users, columns: [{name: x}], flows: ["users.id ?"]}
  - {name: by_synonym, type: V, definition: CREATE VIEW by_synonym AS SELECT a + 1 AS x FROM elsewhere, columns: [{name: x}], flows: ["?"]}
  - name: far
    type: V
    definition: CREATE VIEW far AS SELECT a, b + 1 AS x FROM other..accounts
    columns: [{name: a, source_table: accounts, source_column: a}, {name: x}]
    flows: ["accounts.a ?", "?"]
filters:
  "users.ID > 1 AND 'phone' <> N'it''s' /* phone /* nested */ phone */ -- phone": users.id
  "[phone] LIKE '1%' COLLATE Latin1_General_BIN": users.phone
  '1=1AND"phone">''''': users.phone
  "DATEADD(day, id, GETDATE()) >= CAST('20240310' AS date)": users.id
  "JSON_VALUE(JSON_QUERY(doc, '$.a[0]'), 'lax $.\"b c\"') = ''": users.doc users.doc.a users.doc.a.b c users.doc.b c
  "JSON_VALUE(doc, '$.t' + 'el') = ''": users.doc ?
  "phóne > ''": "refused: has no column named phóne"
  "1 = 1) DELETE users WHERE (1 = 1": "refused: Write one condition"
  "1 = 1; DROP TABLE users": "refused: Write one condition"
  "1 = 1 DROP TABLE users": "refused: has no column named DROP"
  "1 = 1 --\r) DELETE users --": "refused: cannot use"
  "id = 1 /* /* */": "refused: not closed"
  "id IN (SELECT 1)": "refused: cannot hold a subquery"
  "dbo.len(id) > 0": "refused: cannot use len"
  "id = @@SPID": "refused: cannot use @"
queries:
  "SELECT id * 2 AS x, COUNT(*) AS n FROM users GROUP BY id": users.id
  "SELECT DISTINCT TOP (5) * FROM stacked": renamed.k renamed.p stacked.id2 stacked.q users.id users.phone
  "(SELECT k FROM renamed) UNION ALL (SELECT 1)": renamed.k users.id
  "SELECT a FROM other.dbo.accounts": "?"
  "SELECT id INTO copy FROM users": "refused: Write one whole SELECT"
  "DELETE FROM users": "refused: Write one whole SELECT"
  "SELECT 1 AS a) x; EXEC p SELECT * FROM (SELECT 1 AS a": "refused: Write one whole SELECT"
  "SELECT id FROM users WITH (NOLOCK)": "refused: cannot use WITH"
  "SELECT * FROM OPENQUERY(far, 'DELETE t')": "refused: cannot use OPENQUERY"
  "SELECT name FROM sys.sql_logins": "refused: cannot use sys"
text:
  "SELECT id, u.doc FROM users u WHERE phone = '' AND (doc IS NULL OR doc IN ('')) ORDER BY doc": ""
  "SELECT UPPER(JSON_VALUE(doc, '$.city')) AS a, JSON_QUERY(doc, '$.home') AS b FROM users": ""
  "SELECT 'x' + u.doc AS a FROM users u": doc
  "SELECT SUBSTRING((doc), 2, 9) AS a FROM users": doc
  "SELECT id FROM users WHERE JSON_QUERY(doc, '$.home') LIKE '%1%'": doc
  "SELECT (SELECT doc FROM users) + '' AS a": doc
  "SELECT UPPER(d) AS a FROM (SELECT doc AS d FROM users) x": doc
  "SELECT UPPER(id) AS a FROM (SELECT doc AS id FROM users) x": id doc
  "SELECT head FROM users": phone
