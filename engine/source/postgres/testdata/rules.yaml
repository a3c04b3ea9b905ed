# Each case is a job's source, with its connection's protect and trust. It gives its columns and rows, or fails.
# schema is keyed by the first version that can run it.
schema:
  "10": |
    CREATE SCHEMA crm;
    CREATE TABLE users (id int PRIMARY KEY, gone int, name text, phone text, doc jsonb, seen timestamptz);
    ALTER TABLE users DROP gone;
    INSERT INTO users VALUES (1, 'a', 'SECRET1', '{"city": "x", "home": {"tel": "SECRET2"}, "n": 5}', '2024-03-09 16:00:00Z'),
      (2, 'b', 'SECRET3', '{"city": "y", "list": [{"tel": "SECRET4"}]}', '2024-03-09 15:59:59Z');
    CREATE TABLE crm.orders (id int PRIMARY KEY, user_id int, "Card No" text);
    INSERT INTO crm.orders VALUES (10, 1, 'SECRET5');
    CREATE FUNCTION phone_of(int) RETURNS text IMMUTABLE LANGUAGE sql AS 'SELECT phone FROM users WHERE id = $1';
    CREATE FUNCTION lower(int) RETURNS text IMMUTABLE LANGUAGE sql AS 'SELECT phone FROM users WHERE id = $1';
    CREATE OPERATOR ### (RIGHTARG = int, PROCEDURE = phone_of);
    CREATE FUNCTION purge() RETURNS int SECURITY DEFINER LANGUAGE sql AS 'DELETE FROM users RETURNING id';
    CREATE VIEW renamed AS SELECT id, phone AS p, upper(name) AS n, length(phone) AS size FROM users WHERE phone <> '';
    CREATE VIEW stacked AS SELECT id, p || '!' AS q, n FROM renamed;
    CREATE MATERIALIZED VIEW kept AS SELECT id, phone AS p FROM users;
    CREATE VIEW unioned AS SELECT id, name AS x FROM users UNION ALL SELECT id, phone FROM users WHERE false;
    CREATE VIEW joined AS SELECT * FROM (SELECT id, name AS x FROM users) a FULL JOIN (SELECT phone AS x FROM users WHERE false) b USING (x);
    CREATE VIEW looked_up AS SELECT id, (SELECT phone FROM users u WHERE u.id = user_id) AS p,
      EXISTS (SELECT * FROM users u WHERE u.id = user_id) AS known FROM crm.orders;
    CREATE VIEW grouped AS SELECT name, max(phone) AS p, count(*) FILTER (WHERE phone > '') AS c, count(*) AS n FROM users GROUP BY name;
    CREATE VIEW shifted AS WITH RECURSIVE r(n, a, b, c) AS (SELECT id, phone, '', '' FROM users UNION ALL SELECT n + 9, '', a, b FROM r WHERE false)
      SELECT n, c FROM r;
    CREATE VIEW lateral_rows AS SELECT id, piece FROM users, unnest(string_to_array(phone, 'z')) AS piece;
    CREATE VIEW whole AS SELECT id, u::text AS everything FROM users u;
    CREATE VIEW keyed AS SELECT id, doc #>> '{home,tel}' AS a, doc -> 'list' -> 0 ->> 'tel' AS b, doc ->> 'city' AS city, doc -> 'home' AS home FROM users;
    CREATE VIEW unkeyed AS SELECT id, doc -> 'home' ->> ('t' || 'el') AS x FROM users;
    CREATE VIEW called AS SELECT id, phone_of(id) AS x FROM users;
    CREATE VIEW writing AS SELECT purge() AS id;
    CREATE VIEW statistics AS SELECT 1 AS id, most_common_vals::text AS x FROM pg_stats WHERE false;
    CREATE TABLE calls (id int, tel text) PARTITION BY RANGE (id);
    CREATE TABLE calls_1 PARTITION OF calls FOR VALUES FROM (0) TO (10);
    INSERT INTO calls VALUES (1, 'SECRET6');
    CREATE TYPE contact AS (city text, tel text);
    CREATE TABLE nested (c contact, docs jsonb[], note text, tags text[]);
    INSERT INTO nested VALUES (('x', 'SECRET7'), ARRAY['{"tel": "SECRET8"}'::jsonb], '{"tel": "SECRET9", "a": 1}', '{a,"b c"}');
  "12": |
    CREATE TABLE made (id int, phone text, doc jsonb, head text GENERATED ALWAYS AS (left(phone, 7)) STORED,
      t text GENERATED ALWAYS AS (doc ->> 'tel') STORED, next int GENERATED ALWAYS AS (id + 1) STORED);
    INSERT INTO made VALUES (1, 'SECRET1', '{"tel": "SECRET2"}');
cases:
  a view's columns are traced under any name: {table: renamed, exclude: [phone], gives: [id|n, 1|A, 2|B]}
  a view over a view: {table: stacked, protect: [users.phone], gives: [id|n, 1|A, 2|B]}
  a rule for the view between: {table: stacked, exclude: [renamed.p], gives: [id|n, 1|A, 2|B]}
  a materialized view: {table: kept, protect: [public.users.phone], gives: [id, "1", "2"]}
  the second query of a union: {table: unioned, exclude: [phone], gives: [id, "1", "2"]}
  a column that a join merges: {table: joined, exclude: [phone], gives: [id, "1", "2"]}
  a subquery: {table: looked_up, protect: [phone], gives: [id|known, 10|true]}
  aggregates: {table: grouped, protect: [phone], gives: [name|n, a|1, b|1]}
  a value that recursion hands on: {table: shifted, protect: [phone], gives: [n, "1", "2"]}
  a function in FROM: {table: lateral_rows, protect: [phone], gives: [id, "1", "2"]}
  a whole row: {table: whole, protect: [phone], gives: [id, "1", "2"]}
  keys of JSON in a view: {table: keyed, protect: [doc.home.tel, doc.list.tel], gives: [id|city|home, "1|x|{}", 2|y|<null>]}
  a key that is worked out: {table: unkeyed, protect: [tel], gives: [id, "1", "2"]}
  a user's function is untraced: {table: called, protect: [phone], gives: [id, "1", "2"]}
  until an admin trusts it: {table: called, protect: [name], trust: [called.x], gives: [id|x, 1|SECRET1, 2|SECRET3]}
  an exclusion that could miss it: {table: called, exclude: [phone], fails: cannot see where the view called takes x from}
  the server's statistics are untraced: {table: statistics, protect: [phone], gives: [id]}
  a view that writes: {table: writing, fails: read-only transaction}
  generated columns: {table: made, since: "12", protect: [phone, tel], gives: [id|doc|next, "1|{}|2"]}
  a rule for the parent holds for a partition: {table: calls_1, exclude: [calls.tel], gives: [id, "1"]}
  a rule for a partition holds for the parent: {table: calls, protect: [calls_1.tel], gives: [id, "1"]}
  a rule needs no schema: {table: crm.orders, exclude: [orders.Card No], gives: [id|user_id, 10|1]}
  a rule may have the schema: {table: crm.orders, protect: [crm.orders.card*], gives: [id|user_id, 10|1]}
  a rule may have the default schema: {table: calls, exclude: [public.calls.tel], gives: [id, "1"]}
  a rule for any schema: {table: calls, exclude: ["*.calls.tel"], gives: [id, "1"]}
  a rule for another schema: {table: calls, exclude: [crm.calls.tel], gives: [id|tel, 1|SECRET6]}
  rules reach into all that has named fields:
    table: nested
    exclude: [tel]
    gives: [c|docs|note|tags, '{"city":"x"}|[{}]|{"a": 1}|{a,"b c"}']

  a filter is in the connection's zone: {table: kept, where: "id IN (SELECT id FROM users WHERE seen >= '2024-03-10') -- one", gives: [id|p, 1|SECRET1]}
  a filter may use the clock and keys:
    {table: keyed, exclude: [tel], where: "to_char(now(), 'yyyy') > '2000' AND home -> 'n' IS NULL AND keyed.city ILIKE 'Y'", gives: [id|city|home, 2|y|<null>]}
  a filter on an excluded column: {table: users, exclude: [phone], where: "phone LIKE 'S%'", fails: "source.where: The column phone is excluded"}
  a filter on a quoted column: {table: crm.orders, protect: [card no], where: '"Card No" > ''''', fails: Card No is protected}
  a filter on a view's copy: {table: stacked, protect: [phone], where: "q > ''", fails: is protected}
  a filter on an untraced column: {table: called, protect: [phone], where: "x > ''", fails: cannot tell}
  a filter on the whole row: {table: users, exclude: [phone], where: "users::text > ''", fails: phone is excluded}
  a filter on another table: {table: crm.orders, protect: [phone], where: "EXISTS (SELECT FROM stacked WHERE q > '')", fails: is protected}
  a filter on another table's untraced column: {table: crm.orders, protect: [phone], where: "'a' IN (SELECT x FROM called)", fails: cannot tell}
  a filter on a hidden key: {table: users, since: "12", exclude: [tel], where: "jsonb_extract_path_text(doc, 'home', 'tel') > ''", fails: doc.home.tel is excluded}
  a filter on a subscript: {table: users, since: "14", exclude: [tel], where: "doc['home']['tel'] IS NULL", fails: doc.home.tel is excluded}
  a filter on all of some JSON: {table: users, exclude: [tel], where: "doc::text LIKE '%S%'", fails: without naming its keys}
  which is free where there is no rule: {table: keyed, where: "home @> '{}' AND b IS NULL", gives: [id|a|b|city|home, '1|SECRET2|<null>|x|{"tel": "SECRET2"}']}
  a filter that closes its brackets: {table: kept, where: "true) UNION (SELECT", fails: Write one condition}
  a filter that goes on: {table: users, where: "true ORDER BY 1", fails: Write one condition}
  a second statement: {table: users, where: "true); DELETE FROM users WHERE (true", fails: PostgreSQL refused this}
  a parameter: {table: users, where: id = $1, fails: Write one condition}
  a slip: {table: users, where: nme = 'a', fails: 'column "nme" does not exist. Perhaps you meant'}
  a function that waits: {table: users, where: pg_sleep(0) IS NULL, fails: cannot use pg_sleep()}
  a function that changes a setting: {table: users, where: "set_config('row_security', 'on', true) > ''", fails: cannot use set_config()}
  a function that reads a table: {table: users, where: "table_to_xml('users', true, true, '') IS NULL", fails: cannot use table_to_xml()}
  a user's function with a built-in's name: {table: users, where: lower(id) > '', fails: cannot use lower()}
  a user's operator: {table: users, where: "(### id) > ''", fails: cannot use phone_of()}
  an error does not quote a value: {table: users, mask: {phone: hash}, where: phone::int > 0, fails: "#22P02"}

  a query leaves out hidden columns:
    {query: "SELECT o.*, u.phone AS p FROM crm.orders o JOIN users u ON u.id = o.user_id;", exclude: [card no], protect: [phone], gives: [id|user_id, 10|1]}
  a query with aggregates and windows:
    query: WITH n AS (SELECT name, count(*) AS c FROM users GROUP BY name) SELECT name, sum(c) OVER (ORDER BY name) AS total, NULL AS x FROM n
    where: total > 1
    protect: [phone]
    gives: [name|total|x, b|2|<null>]
  a query that sorts by a hidden column: {query: SELECT id FROM users ORDER BY phone LIMIT 1, protect: [phone], fails: "source.query: The column phone is"}
  a query that groups by one: {query: SELECT count(*) FROM users GROUP BY phone, exclude: [phone], fails: phone is excluded}
  a query that joins by one: {query: SELECT 1 AS x FROM kept NATURAL JOIN (SELECT 'a'::text AS p) guess, exclude: [phone], fails: phone is excluded}
  a query that intersects with one: {query: SELECT 'a' AS x INTERSECT SELECT phone FROM users, exclude: [phone], fails: phone is excluded}
  a query that computes from one: {query: "SELECT id, left(phone, 3) AS x FROM users", exclude: [phone], fails: phone is excluded}
  a query that renames a masked column: {query: SELECT phone AS p FROM users, mask: {phone: hash}, fails: p is made from a masked column}
  a filter on a query's hidden column: {query: SELECT name AS n FROM users, exclude: [n], where: n > '', fails: n is excluded}
  a query that deletes: {query: DELETE FROM users RETURNING id, fails: Write one whole SELECT}
  a query that deletes in WITH: {query: WITH d AS (DELETE FROM users RETURNING id) SELECT * FROM d, fails: data-modifying}
  a query that calls a function to write: {query: SELECT purge(), fails: cannot use purge()}
  a query that locks: {query: SELECT id FROM users FOR UPDATE, fails: cannot use FOR UPDATE}
  a query of the statistics: {query: SELECT attname FROM pg_stats, fails: cannot use pg_catalog.pg_stats}
  a query's columns are told apart: {query: "SELECT id, name AS id, 7 FROM users", where: id_2 = 'a', gives: [id|id_2|column_3, 1|a|7]}
  a query of nothing: {query: ";", fails: Write one whole SELECT}

  computed columns:
    table: crm.orders
    exclude: [card no]
    computed: {a: "'cn'", b: "id / 4.0::float8", c: "(SELECT (doc ->> 'n')::int FROM users WHERE users.id = user_id)"}
    gives: [id|user_id|a|b|c, 10|1|cn|2.5|5]
  a computed copy of a hidden column: {table: users, exclude: [phone], computed: {x: phone}, fails: "source.computed.x: The column phone is excluded"}
  a computed copy of a masked column: {table: users, mask: {phone: hash}, computed: {x: upper(phone)}, fails: needs a mask too}
  a computed aggregate: {table: users, computed: {x: count(*)}, fails: one value for each row}
  a computed column that gives several rows: {table: users, computed: {x: "generate_series(1, 2)"}, fails: one value for each row}
  JSON in text that a computed column cuts: {table: nested, exclude: [tel], computed: {x: "substr(note, 2)"}, fails: note holds JSON with a key}
  JSON in text that a filter searches: {table: nested, protect: [tel], where: "note LIKE '%no row%'", fails: note holds JSON with a key}
  JSON in text that a query cuts: {query: "SELECT 'x' || n AS x FROM (SELECT note AS n FROM nested) a", protect: [tel], fails: note holds JSON}
  JSON in text that a subquery searches:
    {table: kept, protect: [tel], where: "EXISTS (SELECT FROM nested WHERE note ~ 'S')", fails: note holds JSON with a key}
  an object that is read as text: {table: users, exclude: [tel], computed: {x: "'x' || (doc ->> 'home')"}, fails: doc holds JSON with a key}
  JSON in text that is only compared or read by key:
    {query: "SELECT upper(note::jsonb ->> 'a') AS a FROM nested WHERE note <> ''", protect: [tel], gives: [a, "1"]}
