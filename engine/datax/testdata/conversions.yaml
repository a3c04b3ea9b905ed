# reader, writer and setting are laid over a plain DataX job; null takes a key out. text is a whole file.
# job is what it must become, less the fields of the plain job that stay. report lists "outcome key: words".
the plain job:
  added: [{name: shop, type: mysql, host: db, port: 3307, user: reader, password: SECRET1, database: shop, timezone: "+08:00"},
          {name: ods, type: maxcompute, endpoint: "http://odps/api", project: ods, access_key_id: id, access_key_secret: SECRET2}]
  report: ["differs reader.parameter: DataX's own, GMT+8", "differs errorLimit: Here one fails the run"]

columns, constants and expressions pair by position:
  reader: {column: ["`order`", "'x'", 1, "null", "a + 1 AS b", current_date, 3d, "${col}"]}
  writer: {column: [order, b, c, d, e, f, g, h, i]}
  params: -Dcol=名称
  job:
    source:
      computed: {computed_2: "'x'", computed_3: "1", computed_4: "null", computed_5: a + 1, computed_6: current_date}
      columns: [order, {name: computed_2, as: b}, {name: computed_3, as: c}, {name: computed_4, as: d}, {name: computed_5, as: e},
                {name: computed_6, as: f}, {name: 3d, as: g}, {name: 名称, as: h}]
    params: {col: 名称}
  report: ["differs writer.parameter.column: fills i"]
a star in the reader: {reader: {column: "*"}, job: {source: {columns: null}, target: {columns: [id]}}}
a star in the writer: {writer: {column: ["*"]}, job: {target: {columns: ["*"]}}}
more columns than the writer has: {reader: {column: [a, b]}, report: ["refused writer.parameter.column: gives 2 columns"]}
a writer's column twice: {reader: {column: [a, b]}, writer: {column: [a, A]}, report: ["refused column[1]: already called"]}

several tables and databases:
  reader:
    connection:
      - {jdbcUrl: ["jdbc:mysql://db:3307/shop", "jdbc:mysql://spare/shop"], table: ["t_[08-10]", "`a b`, old.t"]}
      - {jdbcUrl: "jdbc:mysql://DB:3307/shop2", table: t}
  job: {source: {table: "", shards: [t_08, t_09, t_10, a b, {database: old, table: t}, {database: shop2, table: t}]}}
  report: ["no_effect jdbcUrl[1]: spare"]
several servers:
  reader:
    connection:
      - {jdbcUrl: "jdbc:mysql://a/shop", table: t}
      - {jdbcUrl: "jdbc:mysql://b/shop", table: "t_[0-1]"}
      - {jdbcUrl: "jdbc:mysql://b/old", table: t}
      - {jdbcUrl: "jdbc:mysql://a/old", table: t}
  job:
    source:
      table: ""
      shards: [t, {connection: shop_2, table: t_0}, {connection: shop_2, table: t_1}, {connection: shop_2, database: old, table: t},
               {database: old, table: t}]
  report: ["honoured connection[1].jdbcUrl: becomes the connection shop_2", "honoured connection[2].jdbcUrl: through the connection shop_2"]
querySql on several servers:
  reader: {connection: [{jdbcUrl: "jdbc:mysql://a/shop", querySql: SELECT 1}, {jdbcUrl: "jdbc:mysql://b/shop", querySql: SELECT 1}]}
  report: ["refused connection[1].jdbcUrl: runs on one server"]
a subquery on several servers:
  reader:
    where: id IN (SELECT id FROM u)
    connection: [{jdbcUrl: "jdbc:mysql://a/shop", table: t}, {jdbcUrl: "jdbc:mysql://b/shop", table: t}]
  report: ["refused connection[1].table: runs on one server"]
too many tables: {reader: {connection: [{jdbcUrl: "jdbc:mysql://a/shop", table: "t[0-999999999]"}]}, report: ["refused table: at most 4,096"]}

querySql goes before the table:
  reader: {where: a > 1, connection: [{jdbcUrl: "jdbc:mysql://db/shop", table: t, querySql: ["SELECT 1 -- one", "SELECT 2;"]}]}
  job: {source: {table: "", columns: null, query: "(SELECT 1 -- one\n) UNION ALL (\nSELECT 2\n)"}, target: {columns: [id]}}
  report: ["no_effect where: querySql says", "no_effect table: querySql says", "no_effect reader.parameter.column: querySql says"]
querySql that writes: {reader: {querySql: DELETE FROM t}, report: ["refused querySql: one whole SELECT"]}
a subquery in where makes a query:
  reader: {where: id IN (SELECT id FROM u)}
  job: {source: {table: "", columns: null, query: "SELECT id\nFROM `t`\nWHERE id IN (SELECT id FROM u)"}, target: {columns: [id]}}
a table named by date makes a query:
  reader: {connection: [{jdbcUrl: "jdbc:mysql://db/shop", table: "log_${bizdate}"}]}
  job: {source: {table: "", columns: null, query: "SELECT id\nFROM log_${bizdate}"}, target: {columns: [id]}}
a side effect: {reader: {where: SLEEP(1)}, report: ["refused reader.parameter: cannot use SLEEP()"]}

parameters:
  reader: {where: "day = '${day}' AND at < '$at';", password: "${pw}"}
  writer: {partition: "pt=${bizdate}/hour=$[hh24]", table: "ods_${region}"}
  params: -Dday=2024-03-10 at='$[yyyy-mm-dd hh24:mi:ss]' -Dregion=east -Dpw=SECRET3 -Dunused=1
  job:
    source: {where: "day = '${day}' AND at < '$at'"}
    target: {table: ods_east, partition: "pt=${bizdate}/hour=$[hh24]"}
    params: {day: "2024-03-10", at: "$[yyyy-mm-dd hh24:mi:ss]"}
  report: ["differs where: day is fixed at 2024-03-10"]
parameters that are not given:
  reader: {where: "a = ${a}", password: "${SECRET3}"}
  writer: {table: "ods_${bizdate}"}
  report: ["refused where: ${a} is not defined", "refused password: not given", "refused table: cannot change with the date"]

settings:
  setting: {speed: {channel: "100", record: 500, byte: 1048576}, errorLimit: {percentage: 0.07}, colour: red}
  writer: {truncate: "False", emptyAsNull: "true", isCompress: false, overLengthRule: keepOn}
  reader: {splitPk: id, session: []}
  job: {mode: append, overwrite_existing: false, parallelism: 64, rate_limit: 500, max_reject_percent: 7, target: {empty_as_null: true}}
  report: ["differs byte: limits rows", "differs colour: does not know", "no_effect splitPk: primary key", "no_effect isCompress: by itself"]
a count of bad rows goes before a share:
  setting: {errorLimit: {record: "3", percentage: 0.5}}
  job: {max_rejects: 3}
  report: ["no_effect percentage: record says"]
what would change rows is refused:
  reader: {wehre: a > 1, session: [set names gbk], mandatoryEncoding: GBK}
  writer: {truncate: null, partitionColumnMapping: [{name: pt}], supportDynamicPartition: true, partition: "pt=*", emptyAsNull: perhaps}
  setting: {dryRun: true, speed: {channel: [1, 2]}}
  report: ["refused wehre: does not know", "refused session: read-only", "refused mandatoryEncoding: charset", "refused truncate: required",
           "refused partitionColumnMapping: one partition", "refused supportDynamicPartition: one partition", "refused partition: does not accept",
           "refused emptyAsNull: true or false", "refused dryRun: always writes", "refused channel: single value"]

statements before and after:
  writer: {preSql: "DROP TABLE ods_t_old", postSql: ["SELECT 1;", "SELECT 2 -- two"]}
  job: {after: [job-pre]}
  scripts: ["job-pre [] DROP TABLE ods_t_old;", "job-post [job] SELECT 1;\nSELECT 2 -- two\n;"]
clearing the target first: {writer: {preSql: ["alter table ods.ODS_T drop if exists partition (pt='1')"]}, report: ["refused preSql: would lose them"]}

options of the URL:
  reader: {username: null, password: null, connection: [{table: t, jdbcUrl: "jdbc:mysql://[::1]/shop?useUnicode=true&serverTimezone=GMT%2B5:30&useSSL=true&user=u&password=SECRET4"}]}
  saved: &warehouse [{name: ods, type: maxcompute, endpoint: "https://ODPS/api/", project: ods, access_key_id: id}]
  added: [{name: shop, type: mysql, host: "::1", user: u, password: SECRET4, database: shop, timezone: "+05:30", tls: required}]
  report: ["no_effect useUnicode: driver", "honoured serverTimezone: +05:30"]
options that are refused:
  reader: {connection: [{table: t, jdbcUrl: "jdbc:mysql://db/shop?serverTimezone=CST&sessionVariables=a=1&password=x&SECRET5"}]}
  report: ["refused serverTimezone: ambiguous", "refused sessionVariables: read-only", "refused ?…: does not know"]
a password before the host: {reader: {connection: [{table: t, jdbcUrl: "jdbc:mysql://u:SECRET6@db/shop"}]}, report: ["refused jdbcUrl: Write one server"]}

a saved connection is used, in its own zone:
  saved: [&saved {name: live, type: mysql, host: DB, port: 3307, user: reader, database: shop, timezone: America/Chicago, protect: [card]}]
  job: {source: {connection: live}}
  report: ["differs reader.parameter: DataX would have taken GMT+8"]
another user's connection inherits the rules, by any name of the host:
  saved: [{name: ods, type: maxcompute, endpoint: "http://odps/api", project: ods, access_key_id: id},
          {name: shop, type: mysql, host: 10.0.0.1, user: other, database: shop, timezone: UTC, protect: [card]},
          {name: crm, type: mysql, host: db, port: 3307, user: other, database: crm, timezone: UTC, protect: [phone]},
          {name: far, type: mysql, host: far, user: other, database: far, timezone: UTC, protect: [name]}]
  job: {source: {connection: shop_2}}
  added: [{name: shop_2, type: mysql, host: db, port: 3307, user: reader, password: SECRET1, database: shop, timezone: "+08:00", protect: [card, phone]}]
an editor gets the connection with the rules, whoever its user:
  editor: true
  saved: [{name: open, type: mysql, host: db, port: 3307, user: reader, database: shop, timezone: UTC},
          {name: strict, type: mysql, host: db, port: 3307, user: other, database: shop, timezone: UTC, protect: [card]},
          {name: ods, type: maxcompute, endpoint: "http://odps/api", project: ods, access_key_id: other}]
  job: {source: {connection: strict}}
another database's rules hold too:
  editor: true
  reader: {querySql: SELECT card FROM `crm` . users}
  saved: [{name: open, type: mysql, host: db, port: 3307, user: reader, database: shop, timezone: UTC},
          {name: crm, type: mysql, host: db, port: 3307, user: reader, database: crm, timezone: UTC, protect: [card]}]
  report: ["refused jdbcUrl[0]: only an admin"]
a stated zone needs a connection in it:
  editor: true
  reader: {connection: [{table: t, jdbcUrl: "jdbc:mysql://db:3307/shop?serverTimezone=UTC"}]}
  saved: [*saved]
  report: ["refused jdbcUrl: only an admin"]

DataWorks 1.0, loosely written:
  text: "\uFEFF// exported\n{type: 'job', 'version': \"1.0\", /* \"old\": ${x} */ \"configuration\": {
    \"reader\": {\"plugin\": \"mysql\", \"parameter\": {\"datasource\": \"rds\", \"table\": \"x\", \"table\": \"t\", \"column\": [${cols},], \"where\": \"u = 'http://a'\n AND v = '\\ud83d\\ude00'\",}},
    \"writer\": {\"plugin\": \"odps\", \"parameter\": {\"datasource\": \"ODS\", \"table\": ${table}, \"column\": [\"id\", \"n\"], \"truncate\": ${yes}}},
    \"setting\": {\"errorLimit\": {\"record\": \"\"}, \"speed\": {\"concurrent\": ${n}, \"mbps\": \"1\", \"throttle\": false}}}}"
  params: -Dcols="id","n" -Dtable=ods_t -Dyes=true -Dn=2
  datasources: {rds: live}
  saved: [*saved, {name: ods, type: maxcompute}]
  job: {source: {connection: live, columns: [id, "n"], where: "u = 'http://a'\n AND v = '😀'"}, parallelism: 2}
  report: ["differs table: written twice", "no_effect mbps: changes nothing"]
DataWorks 2.0 as its wizard saves it:
  text: |
    {"version": "2.0", "steps": [
      {"category": "reader", "stepType": "mysql", "parameter": {"connection": [{"datasource": "live", "table": ["t"]}], "column": ["id"]}},
      {"category": "processor", "name": "Processor", "copies": 1, "parameter": {"nodes": [], "edges": [], "groups": [], "version": "2.0"}},
      {"category": "writer", "stepType": "odps",
       "parameter": {"datasource": "ods", "table": "ods_t", "column": ["id"], "truncate": true, "isSupportThreeModel": false, "partitionKey": null}}]}
  saved: [*saved, {name: ods, type: maxcompute}]
  job: {source: {connection: live}}
  report: ["no_effect steps[1].parameter.nodes: empty", "no_effect isSupportThreeModel: DataWorks itself"]
the wizard's choice of replica, and of what to do with long values:
  reader: {useReadOnly: true, canReadPrimary: false, checkSlave: "true", slaveDelayLimit: 300, masterSlave: slave, preSql: [SELECT 0],
           indexes: [id], envType: 1, useSpecialSecret: false, socketTimeout: 3600000}
  writer: {overLengthRule: truncate, maxOdpsFieldLength: 8388608, tunnelQuota: default, encoding: UTF-8, useSpecialSecret: false}
  saved: [*saved]
  job: {source: {connection: live}}
  added: [{name: ods, type: maxcompute, endpoint: "http://odps/api", project: ods, access_key_id: id, access_key_secret: SECRET2}]
  report: ["differs checkSlave: however far it lags", "differs preSql: tests a server", "no_effect canReadPrimary: changes nothing",
           "no_effect indexes: primary key", "differs overLengthRule: rejects its row"]
the wizard's MongoDB reader:
  plugin: mongodbreader
  reader: {connection: null, username: null, password: null, datasource: app, collectionName: t, query: "", column: [{name: id, type: arrays}],
           objectIdOutputType: json, enableJsonPrintNull: false, useSplitVector: false, batchSize: 1000, cursorTimeoutInMs: "3600000"}
  saved: [{name: app, type: mongodb}]
  job: {source: {connection: app, columns: [{name: id, optional: true}]}}
  report: ["differs objectIdOutputType: hexadecimal", "differs enableJsonPrintNull: keeps null"]
DataWorks 2.0 with a processor that has work:
  text: '{"steps": [{"category": "processor", "parameter": {"nodes": [{"type": "replace"}], "version": "2.0"}}]}'
  report: ["refused steps[0]: no step between"]
DataWorks 2.0 with a step between, and no connections:
  text: |
    {"version": "2.0", "steps": [
      {"category": "writer", "stepType": "odps", "parameter": {"datasource": "odps_first", "table": "t", "column": ["*"], "truncate": true}},
      {"category": "map", "stepType": "script", "parameter": {"code": "x"}},
      {"category": "reader", "stepType": "oracle", "parameter": {"password": "SECRET7"}}]}
  report: ["refused steps[1]: no step between", "refused steps[2].stepType: no such plugin", "refused datasource: no maxcompute connection named odps_first"]
a transformer, and a second pair:
  text: '{"job": {"content": [{"transformer": [{"name": "dx_substr"}]}, {"reader": {"parameter": {"password": "SECRET8"}}}]}}'
  report: ["refused transformer: no transformers", "refused content[1]: only the first", "refused reader.name: required"]
a missing comma: {text: "{\"job\": {\n \"password\": \"SECRET9\" \"b\": 1}}", report: ["refused : line 2, column 24. A comma or }"]}
an open quote: {text: '{"password": "SECRET9}', report: ["refused : column 14. This quotation mark"]}
a Windows path: {text: '{"path": "C:\data"}', report: ["refused : Write a backslash as two"]}
another kind of file: {text: '{"name": "x"}', report: ["refused : not a job for DataX"]}

MongoDB:
  plugin: mongodbreader
  reader:
    {connection: null, address: ["m1:27018", m2], dbName: app, authDb: admin, collectionName: t, query: "{a: {$gt: ${n}}}",
     column: [{name: _id, type: string}, {name: tags, type: Array, splitter: " "}, {name: a.b, type: document.long}, {name: x, type: combine}]}
  writer: {column: [id, tags, b, rest]}
  params: -Dn=1
  saved: *warehouse
  job:
    source: {connection: app, where: "{a: {$gt: ${n}}}", remaining_column: remaining_fields,
             columns: [{name: _id, as: id, optional: true}, {name: tags, join: " ", optional: true}, {name: a.b, as: b, optional: true},
                       {name: remaining_fields, as: rest}]}
    params: {"n": "1"}
  added: [{name: app, type: mongodb, host: m1, port: 27018, hosts: ["m2:27017"], user: reader, password: SECRET1, database: app, auth_database: admin, timezone: "+08:00"}]
MongoDB's types and splitters, as DataX's manual writes them:
  plugin: mongodbreader
  reader: &documents
    {connection: null, username: null, password: null, datasource: app, collectionName: t,
     column: [{name: a, type: Array, spliter: " "}, {name: b, type: array, spliter: ","}, {name: c, type: Array, splitter: ","}, {name: d, type: long, splitter: ","}]}
  writer: {column: [a, b, c, d]}
  saved: [{name: app, type: mongodb}]
  job: {source: {connection: app, columns: [{name: a, optional: true}, {name: b, optional: true}, {name: c, join: ",", optional: true}, {name: d, optional: true}]}}
  report: ["no_effect [0].spliter: reads only splitter", "no_effect [1].spliter: reads only splitter", "differs [0].type: as JSON", "differs [1].type: as JSON",
           "differs [2].type: exactly array", "no_effect [3].splitter: only for the type array", "differs reader.parameter.column: create the table first"]
an array with two splitters:
  plugin: mongodbreader
  reader: {<<: *documents, column: [{name: a, type: array, splitter: " "}, {name: a, type: array, splitter: ","}]}
  writer: {column: [a, b]}
  saved: [{name: app, type: mongodb}]
  report: ["refused column[1]: the same splitter"]
a password in MongoDB's address:
  plugin: mongodbreader
  reader: {connection: null, address: "mongodb://u:SECRET1@m1/app", dbName: app, collectionName: t, column: [{name: a, tpye: long}]}
  report: ["refused tpye: does not know"]

text files:
  plugin: txtfilereader
  reader: &files
    {connection: null, username: null, password: null, path: ["/data/in/${bizdate}/*.csv", /data/in/late.csv], fieldDelimiter: "\t", skipHeader: "true", encoding: GBK,
     compress: gzip, csvReaderConfig: {useTextQualifier: false}, column: [{index: 2, type: date, format: dd/MM/yyyy}, {value: "it's", type: string}]}
  writer: {column: [day, word]}
  saved: [{name: data, type: folder, path: /data}]
  job:
    source:
      {connection: data, table: "", shards: ["in/${bizdate}/*.csv", in/late.csv], computed: {computed_2: "'it''s'"},
       columns: [{name: c3, as: day}, {name: computed_2, as: word}],
       format: {type: csv, charset: GBK, separator: "\t", quote: none, skip_lines: 1, header: false, decimal_mark: ".", null_marker: '\N', fields: [{name: c3, type: DATETIME, date_format: dd/MM/yyyy}]}}
a text file's constants, appended:
  plugin: txtfilereader
  reader: {connection: null, username: null, password: null, path: /data/a.csv, nullFormat: "-",
           column: [{value: " a ", type: string}, {value: " ", type: string}, {value: "-", type: long}]}
  writer: {column: [computed_1, computed_2, computed_3], truncate: false}
  job:
    mode: append
    overwrite_existing: false
    source: {connection: data, table: a.csv, computed: {computed_1: "' a '", computed_2: "' '", computed_3: "NULL"},
             columns: [computed_1, computed_2, computed_3], format: {type: csv, separator: ",", header: false, decimal_mark: ".", null_marker: "-"}}
  report: ["differs truncate: added once"]
a text file's empty lines:
  plugin: txtfilereader
  reader: &lines {connection: null, username: null, password: null, path: /data/a.csv, column: ["*"]}
  job: &star {source: {connection: data, table: a.csv, columns: null, format: {type: csv, separator: ",", header: false, decimal_mark: ".", null_marker: '\N'}}, target: {columns: [id]}}
  report: ["differs skipEmptyRecords: holds only separators"]
a text file's empty lines, kept:
  plugin: txtfilereader
  reader: {<<: *lines, csvReaderConfig: {skipEmptyRecords: false}}
  job: *star
  report: ["differs skipEmptyRecords: a line that is empty"]
a misspelt separator that is a tab:
  plugin: txtfilereader
  reader: {<<: *lines, fieldDelimter: "\t"}
  report: ["refused fieldDelimter: does not know"]
all of a text file's columns:
  plugin: txtfilereader
  reader: {connection: null, username: null, password: null, path: /data/a.csv, column: ["*"]}
  job: {source: {connection: data, table: a.csv, columns: null, format: {type: csv, separator: ",", header: false, decimal_mark: ".", null_marker: '\N'}}, target: {columns: [id]}}
a path that leaves an editor's folder:
  plugin: txtfilereader
  editor: true
  reader: {connection: null, username: null, password: null, path: /data/../srv/a.csv, column: ["*"]}
  saved: [{name: data, type: folder, path: /data}]
  report: ["refused path: only an admin"]

PostgreSQL:
  plugin: postgresqlreader
  reader:
    column: [ID, '"Mixed Case"', "'x'", "price::float8 AS p"]
    where: made >= '${bizdate}' AND id IN (SELECT id FROM sales.kept)
    connection: [{jdbcUrl: ["jdbc:postgresql://db/shop?ssl=true&ApplicationName=datax"], table: [Sales.Orders]}]
  writer: {column: [id, b, c, d]}
  added: [{name: shop, type: postgresql, host: db, user: reader, password: SECRET1, database: shop, timezone: "+08:00", tls: verify_identity},
          {name: ods, type: maxcompute, endpoint: "http://odps/api", project: ods, access_key_id: id, access_key_secret: SECRET2}]
  job:
    source:
      table: sales.orders
      where: made >= '${bizdate}' AND id IN (SELECT id FROM sales.kept)
      computed: {computed_3: "'x'", computed_4: "price::float8"}
      columns: [id, {name: Mixed Case, as: b}, {name: computed_3, as: c}, {name: computed_4, as: d}]
  report: ["no_effect ApplicationName: Java's driver"]
PostgreSQL's current schema:
  plugin: postgresqlreader
  reader: {connection: [{jdbcUrl: "jdbc:postgresql://db:5433/shop?currentSchema=sales&sslmode=require", table: ["t_[0-1]", 'old."T.1"']}]}
  job: {source: {table: "", shards: [sales.t_0, sales.t_1, 'old."T.1"']}}
  report: ["honoured currentSchema: read from sales"]
a query in PostgreSQL's current schema:
  plugin: postgresqlreader
  reader: {connection: [{jdbcUrl: "jdbc:postgresql://db/shop?currentSchema=sales", querySql: SELECT id FROM t}]}
  report: ["refused currentSchema: Write the schema before"]
PostgreSQL's session options:
  plugin: postgresqlreader
  reader: {connection: [{jdbcUrl: "jdbc:postgresql://db/shop?options=-c%20role=x&password=SECRET3", table: t}]}
  report: ["refused ?…: does not know"]
MySQL's URL in PostgreSQL's reader: {plugin: postgresqlreader, report: ["refused jdbcUrl[0]: jdbc:postgresql://host:5432/database"]}
PostgreSQL in DataWorks:
  saved: [{name: shop, type: postgresql, timezone: Asia/Shanghai, host: db, user: u, database: shop},
          {name: ods, type: maxcompute, endpoint: "http://odps/api", project: ods}]
  text: |
    {"type": "job", "version": "2.0", "steps": [
      {"stepType": "postgresql", "category": "reader", "name": "Reader",
       "parameter": {"datasource": "shop", "envType": 1, "column": ["\"id\""], "table": "public.t", "where": "", "splitPk": "id"}},
      {"stepType": "odps", "category": "writer", "name": "Writer",
       "parameter": {"datasource": "ods", "table": "ods_t", "column": ["id"], "truncate": true}}]}
  job: {source: {table: public.t}}

SQL Server:
  plugin: sqlserverreader
  reader:
    column: [Id, "[Order Date]", "price * 2 AS [twice]"]
    where: "[Order Date] >= '${bizdate}'"
    connection: [{jdbcUrl: ["jdbc:sqlserver://db:1434;DatabaseName=shop;encrypt=true;trustServerCertificate=true;"], table: ["[Sales].[Orders]"]}]
  writer: {column: [id, b, c]}
  added: [{name: shop, type: sqlserver, host: db, port: 1434, user: reader, password: SECRET1, database: shop, timezone: "+08:00", tls: required},
          {name: ods, type: maxcompute, endpoint: "http://odps/api", project: ods, access_key_id: id, access_key_secret: SECRET2}]
  job:
    source:
      table: Sales.Orders
      where: "[Order Date] >= '${bizdate}'"
      computed: {computed_3: price * 2}
      columns: [{name: Id, as: id}, {name: Order Date, as: b}, {name: computed_3, as: c}]
a subquery on SQL Server makes a query:
  plugin: sqlserverreader
  reader: {where: id IN (SELECT id FROM u), connection: [{jdbcUrl: "jdbc:jtds:sqlserver://db/shop", table: dbo.t}]}
  job: {source: {table: "", columns: null, query: "SELECT id\nFROM [dbo].[t]\nWHERE id IN (SELECT id FROM u)"}, target: {columns: [id]}}
NOLOCK:
  plugin: sqlserverreader
  reader: {connection: [{jdbcUrl: "jdbc:sqlserver://db;database=shop", querySql: SELECT id FROM t WITH (NOLOCK)}]}
  report: ["refused querySql: cannot use WITH"]
a named instance:
  plugin: sqlserverreader
  reader: {connection: [{jdbcUrl: 'jdbc:sqlserver://db\one;database=shop', table: t}]}
  report: ["refused jdbcUrl: host:1433"]
a Windows login:
  plugin: sqlserverreader
  reader: {connection: [{jdbcUrl: "jdbc:sqlserver://db;database=shop;integratedSecurity=true", table: t}]}
  report: ["refused integratedSecurity: does not know"]
SQL Server in DataWorks:
  saved: [{name: shop, type: sqlserver, timezone: Asia/Shanghai, host: db, user: u, database: shop},
          {name: ods, type: maxcompute, endpoint: "http://odps/api", project: ods}]
  text: |
    {"type": "job", "version": "1.0", "configuration": {
      "reader": {"plugin": "sqlserver", "parameter": {"datasource": "shop", "column": ["[id]"], "table": "dbo.t", "fetchSize": 1024}},
      "writer": {"plugin": "odps", "parameter": {"datasource": "ods", "table": "ods_t", "column": ["id"], "truncate": true}}}}
  job: {source: {table: dbo.t}}
