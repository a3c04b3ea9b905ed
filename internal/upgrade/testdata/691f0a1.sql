PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE goose_db_version (
		id INTEGER PRIMARY KEY AUTOINCREMENT,
		version_id INTEGER NOT NULL,
		is_applied INTEGER NOT NULL,
		tstamp TIMESTAMP DEFAULT (datetime('now'))
	);
INSERT INTO goose_db_version VALUES(1,0,1,'2027-01-02 13:57:26');
INSERT INTO goose_db_version VALUES(2,1,1,'2027-01-02 13:57:26');
INSERT INTO goose_db_version VALUES(3,2,1,'2027-01-02 13:57:26');
INSERT INTO goose_db_version VALUES(4,3,1,'2027-01-02 13:57:26');
INSERT INTO goose_db_version VALUES(5,4,1,'2027-01-02 13:57:26');
INSERT INTO goose_db_version VALUES(6,5,1,'2027-01-02 13:57:26');
INSERT INTO goose_db_version VALUES(7,10,1,'2027-01-02 13:57:26');
INSERT INTO goose_db_version VALUES(8,14,1,'2027-01-02 13:57:26');
INSERT INTO goose_db_version VALUES(9,20,1,'2027-01-02 13:57:26');
INSERT INTO goose_db_version VALUES(10,30,1,'2027-01-02 13:57:26');
INSERT INTO goose_db_version VALUES(11,31,1,'2027-01-02 13:57:26');
INSERT INTO goose_db_version VALUES(12,32,1,'2027-01-02 13:57:26');
INSERT INTO goose_db_version VALUES(13,33,1,'2027-01-02 13:57:26');
CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value BLOB NOT NULL
);
INSERT INTO settings VALUES('mask_key',X'c18ed85b8995ace57821b117717fe3bf6387b3fcf55be9ff2a02bf1c9ee667aa04618dfe5ea4fc6b7cca78c64d3731fe8be03401d0e975cfb1a77d075bcca3ec8c9c04fb80481ccc58f88a27c272772f');
INSERT INTO settings VALUES('console_url',X'687474703a2f2f3132372e302e302e313a3430383037');
CREATE TABLE connections (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    name       TEXT NOT NULL,
    type       TEXT NOT NULL,
    spec       TEXT NOT NULL,
    secrets    BLOB,
    version    INTEGER NOT NULL,
    created_at TIMESTAMP NOT NULL,
    updated_at TIMESTAMP NOT NULL
, imported BOOLEAN NOT NULL DEFAULT FALSE);
INSERT INTO connections VALUES(1,'sample','mysql','{"name":"sample","type":"mysql","timezone":"Asia/Shanghai","host":"127.0.0.1","port":35135,"user":"reader","database":"shop","protect":["*password*","users.id_card"]}',X'7e95132dad901cf53c1ea80671b236f11ce5bf239c143ee3de03fd101da4b387c60693cf20a738baf88a1ac046dfa7a8c9098a875ff48bf8c3cd930fc220c0b5701792',1,'2027-01-02 13:57:26.294872+00:00','2027-01-02 13:57:26.294872+00:00',0);
INSERT INTO connections VALUES(2,'sandbox','maxcompute','{"name":"sandbox","type":"maxcompute","endpoint":"http://127.0.0.1:42895/api","project":"demo","access_key_id":"3f52d861a080409fb298e973"}',X'6a453fb27524644951019043cc279bb980e64e35c1bf9c564a8ba52ec6e3169b80086b1738a332fecef8aa6f75017f81809b32f3ad284fe702f9790a66e32393fe5aca6fa01328cdcc6c567e',1,'2027-01-02 13:57:26.29553+00:00','2027-01-02 13:57:26.29553+00:00',0);
INSERT INTO connections VALUES(3,'uploads','upload','{"name":"uploads","type":"upload"}',NULL,1,'2027-01-02 13:57:26.396128+00:00','2027-01-02 13:57:26.396128+00:00',0);
INSERT INTO connections VALUES(4,'mongo','mongodb','{"name":"mongo","type":"mongodb","timezone":"UTC","host":"127.0.0.1","port":39649,"user":"test1","database":"test1","tls":"disabled","max_connections":2}',X'2debe0d023e9ce227eb1d7741ded90e9cabe9898b41e82f2a2339e73889c27211f986eb79f4efca247db799eef0a4bcaa9dd05cc4080441c449f201088d31a2a',1,'2027-01-02 13:57:26.933622+00:00','2027-01-02 13:57:26.933622+00:00',0);
INSERT INTO connections VALUES(5,'exports','folder','{"name":"exports","type":"folder","protect":["*secret*"],"path":"/srv/exports"}',NULL,1,'2027-01-02 13:57:26.933935+00:00','2027-01-02 13:57:26.933935+00:00',0);
INSERT INTO connections VALUES(6,'shop','mysql','{"name":"shop","type":"mysql","timezone":"+08:00","host":"127.0.0.1","port":35135,"user":"etl","database":"shop","protect":["*password*","users.id_card"]}',X'2ec31bd19a08bd2f81bf56a62e773a425db0697cf8ba197078069576567707b3c6e820393fee47d402eee810d32b9570224a92a072c078b7',1,'2027-01-02 13:57:26.940904+00:00','2027-01-02 13:57:26.940904+00:00',1);
CREATE TABLE jobs (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    name           TEXT NOT NULL,
    spec           TEXT NOT NULL,
    version        INTEGER NOT NULL,
    paused         BOOLEAN NOT NULL,
    source_id      BIGINT REFERENCES connections (id),
    target_id      BIGINT NOT NULL REFERENCES connections (id),
    target_key     TEXT NOT NULL,
    migration_id   BIGINT,
    state          TEXT,
    approvals      TEXT,
    changes        TEXT,
    lingering      TEXT,
    estimated_rows BIGINT NOT NULL,
    next_due_at    TIMESTAMP,
    last_run_id    BIGINT,
    created_at     TIMESTAMP NOT NULL,
    updated_at     TIMESTAMP NOT NULL,
    deleted_at     TIMESTAMP
);
INSERT INTO jobs VALUES(14,'sample-products','{"name":"sample-products","description":"A full copy. 全量复制。","source":{"connection":"sample","table":"products"},"target":{"connection":"sandbox","table":"sample_products"},"mode":"replace","schedule":"0 2 * * *","category":"Sample shop/Products"}',1,0,1,2,'127.0.0.1:42895/demo/default/sample_products',NULL,'{"table":"products","target":{"name":"demo..sample_products","id":"66416a2f44b87","created":true,"loaded":[{"source":"id","kind":"integer","target":"id","form":"BIGINT "},{"source":"category_id","kind":"integer","target":"category_id","form":"BIGINT "},{"source":"name","kind":"text","target":"name","form":"STRING "},{"source":"price","kind":"decimal","target":"price","form":"DECIMAL(10,2) "},{"source":"weight_kg","kind":"float","target":"weight_kg","form":"FLOAT "},{"source":"on_sale","kind":"integer","target":"on_sale","form":"BIGINT "},{"source":"attributes","kind":"text","target":"attributes","form":"STRING "},{"source":"created_at","kind":"wall_clock","target":"created_at","form":"TIMESTAMP_NTZ "},{"source":"updated_at","kind":"wall_clock","target":"updated_at","form":"TIMESTAMP_NTZ "}],"written":[{"source":"id","kind":"integer","target":"id","form":"BIGINT "},{"source":"category_id","kind":"integer","target":"category_id","form":"BIGINT "},{"source":"name","kind":"text","target":"name","form":"STRING "},{"source":"price","kind":"decimal","target":"price","form":"DECIMAL(10,2) "},{"source":"weight_kg","kind":"float","target":"weight_kg","form":"FLOAT "},{"source":"on_sale","kind":"integer","target":"on_sale","form":"BIGINT "},{"source":"attributes","kind":"text","target":"attributes","form":"STRING "},{"source":"created_at","kind":"wall_clock","target":"created_at","form":"TIMESTAMP_NTZ "},{"source":"updated_at","kind":"wall_clock","target":"updated_at","form":"TIMESTAMP_NTZ "}],"layout":"copied","manner":{"mode":"replace","key":["id"],"zone":"Asia/Shanghai"},"server":{"name":"","type":"mysql","host":"127.0.0.1","port":35135},"reached":1798927046}}','{"baseline":["id","category_id","name","price","weight_kg","on_sale","attributes","created_at","updated_at"]}',NULL,NULL,36,'2027-01-02 18:00:00+00:00',1,'2027-01-02 13:57:26.378762+00:00','2027-01-02 13:57:26.378762+00:00',NULL);
INSERT INTO jobs VALUES(15,'sample-addresses-snapshot','{"name":"sample-addresses-snapshot","description":"A snapshot for each day, with telephone numbers masked. 每日快照，电话号码已脱敏。","source":{"connection":"sample","table":"addresses","exclude":["street"],"mask":{"contact_phone":"keep:3,4"}},"target":{"connection":"sandbox","table":"sample_addresses","partition":"pt=${bizdate}"},"mode":"replace","schedule":"0 2 * * *","category":"Sample shop/Users/Addresses"}',1,0,1,2,'127.0.0.1:42895/demo/default/sample_addresses',NULL,'{"table":"addresses","target":{"name":"demo..sample_addresses","id":"66416a2f44b95","created":true,"loaded":[{"source":"id","kind":"integer","target":"id","form":"BIGINT "},{"source":"uid","kind":"integer","target":"uid","form":"BIGINT "},{"source":"city","kind":"text","target":"city","form":"STRING "},{"source":"contact_phone","kind":"text","target":"contact_phone","mask":"keep:3,4","form":"STRING "},{"source":"gmt_create","kind":"instant","target":"gmt_create","form":"TIMESTAMP "},{"source":"gmt_modified","kind":"instant","target":"gmt_modified","form":"TIMESTAMP "}],"written":[{"source":"id","kind":"integer","target":"id","form":"BIGINT "},{"source":"uid","kind":"integer","target":"uid","form":"BIGINT "},{"source":"city","kind":"text","target":"city","form":"STRING "},{"source":"contact_phone","kind":"text","target":"contact_phone","mask":"keep:3,4","form":"STRING "},{"source":"gmt_create","kind":"instant","target":"gmt_create","form":"TIMESTAMP "},{"source":"gmt_modified","kind":"instant","target":"gmt_modified","form":"TIMESTAMP "}],"layout":"copied","manner":{"mode":"replace","key":["id"],"zone":"Asia/Shanghai"},"server":{"name":"","type":"mysql","host":"127.0.0.1","port":35135},"reached":1798927046}}','{"baseline":["id","uid","city","street","contact_phone","gmt_create","gmt_modified"]}',NULL,NULL,18,'2027-01-02 18:00:00+00:00',2,'2027-01-02 13:57:26.378965+00:00','2027-01-02 13:57:26.378965+00:00',NULL);
INSERT INTO jobs VALUES(16,'sample-stock','{"name":"sample-stock","description":"Adds the rows of the business date. 追加业务日期当天的数据。","source":{"connection":"sample","table":"stock_daily","where":"stat_day = ${bizdate}"},"target":{"connection":"sandbox","table":"sample_stock"},"mode":"append","schedule":"0 2 * * *","category":"Sample shop/Products/Stock"}',1,0,1,2,'127.0.0.1:42895/demo/default/sample_stock',NULL,'{"table":"stock_daily","target":{"name":"demo..sample_stock","id":"66416a2f44c24","created":true,"loaded":[{"source":"stat_day","kind":"integer","target":"stat_day","form":"BIGINT "},{"source":"product_id","kind":"integer","target":"product_id","form":"BIGINT "},{"source":"quantity","kind":"integer","target":"quantity","form":"BIGINT "}],"written":[{"source":"stat_day","kind":"integer","target":"stat_day","form":"BIGINT "},{"source":"product_id","kind":"integer","target":"product_id","form":"BIGINT "},{"source":"quantity","kind":"integer","target":"quantity","form":"BIGINT "}],"layout":"copied","manner":{"mode":"append","keeps":true,"key":["stat_day","product_id"],"zone":"Asia/Shanghai"},"server":{"name":"","type":"mysql","host":"127.0.0.1","port":35135},"reached":1798927046}}','{"baseline":["stat_day","product_id","quantity"]}',NULL,NULL,10,'2027-01-02 18:00:00+00:00',3,'2027-01-02 13:57:26.379132+00:00','2027-01-02 13:57:26.379132+00:00',NULL);
INSERT INTO jobs VALUES(17,'sample-payments','{"name":"sample-payments","description":"Rows are only added, and are partitioned by a DATETIME. 只增不改，按 DATETIME 字段分区。","source":{"connection":"sample","table":"payments","exclude":["*_token"]},"target":{"connection":"sandbox","table":"sample_payments"},"mode":"window","created":{"column":"paid_at"},"schedule":"0 2 * * *","category":"Sample shop/Orders/Payments"}',1,0,1,2,'127.0.0.1:42895/demo/default/sample_payments',NULL,'{"table":"payments","chosen":{"for":"c3eae5f8b78487507baee0d5","mode":"window","created":{"column":"paid_at"}},"target":{"name":"demo..sample_payments","id":"66416a2f44c10","created":true,"loaded":[{"source":"serial_no","kind":"text","target":"serial_no","form":"STRING "},{"source":"order_id","kind":"integer","target":"order_id","form":"BIGINT "},{"source":"channel","kind":"text","target":"channel","form":"STRING "},{"source":"amount","kind":"decimal","target":"amount","form":"DECIMAL(12,2) "},{"source":"paid_at","kind":"wall_clock","target":"paid_at","form":"TIMESTAMP_NTZ "}],"written":[{"source":"serial_no","kind":"text","target":"serial_no","form":"STRING "},{"source":"order_id","kind":"integer","target":"order_id","form":"BIGINT "},{"source":"channel","kind":"text","target":"channel","form":"STRING "},{"source":"amount","kind":"decimal","target":"amount","form":"DECIMAL(12,2) "},{"source":"paid_at","kind":"wall_clock","target":"paid_at","form":"TIMESTAMP_NTZ "}],"rules":"b0bf4884d8bf20fabe6ee9a1","layout":"f0d14ea9effb47aebe71e4f0","manner":{"mode":"window","keeps":true,"key":["serial_no"],"zone":"Asia/Shanghai"},"server":{"name":"","type":"mysql","host":"127.0.0.1","port":35135},"loaded_until":1798848000,"reached":1798848000,"last_full":"2027-01-02T13:57:26.497134037Z"}}','{"baseline":["serial_no","order_id","channel","amount","access_token","paid_at"]}',NULL,NULL,25,'2027-01-02 18:00:00+00:00',4,'2027-01-02 13:57:26.379288+00:00','2027-01-02 13:57:26.379288+00:00',NULL);
INSERT INTO jobs VALUES(18,'sample-users','{"name":"sample-users","description":"Changes are merged by key, with times in unix seconds. 按主键合并，时间为秒级时间戳。","source":{"connection":"sample","table":"users","exclude":["phone"],"mask":{"email":"hash"}},"target":{"connection":"sandbox","table":"sample_users"},"mode":"merge","created":{"column":"created_at","unit":"seconds"},"updated":{"column":"updated_at","unit":"seconds"},"deletes":"remove","schedule":"0 2 * * *","category":"Sample shop/Users"}',1,0,1,2,'127.0.0.1:42895/demo/default/sample_users',NULL,'{"table":"users","chosen":{"for":"49ba5edd7577d371bcef9212","mode":"merge","created":{"column":"created_at","unit":"seconds"},"updated":{"column":"updated_at","unit":"seconds"}},"target":{"name":"demo..sample_users","id":"66416a2f44c14","created":true,"loaded":[{"source":"uid","kind":"integer","target":"uid","form":"BIGINT "},{"source":"name","kind":"text","target":"name","form":"STRING "},{"source":"email","kind":"text","target":"email","mask":"hash","form":"STRING "},{"source":"level","kind":"text","target":"level","form":"STRING "},{"source":"birthday","kind":"date","target":"birthday","form":"DATE "},{"source":"created_at","kind":"integer","target":"created_at","form":"BIGINT "},{"source":"updated_at","kind":"integer","target":"updated_at","form":"BIGINT "}],"written":[{"source":"uid","kind":"integer","target":"uid","form":"BIGINT "},{"source":"name","kind":"text","target":"name","form":"STRING "},{"source":"email","kind":"text","target":"email","mask":"hash","form":"STRING "},{"source":"level","kind":"text","target":"level","form":"STRING "},{"source":"birthday","kind":"date","target":"birthday","form":"DATE "},{"source":"created_at","kind":"integer","target":"created_at","form":"BIGINT "},{"source":"updated_at","kind":"integer","target":"updated_at","form":"BIGINT "}],"rules":"0e5a694568db21e9fc3969d1","layout":"75fa1ea6b67afd63cc5907e2","manner":{"mode":"merge","key":["uid"],"zone":"Asia/Shanghai","unit":"seconds"},"server":{"name":"","type":"mysql","host":"127.0.0.1","port":35135},"reached":1798927046,"watermark":{"newest":"2027-01-01T13:38:32+08:00","newest_seen":"2027-01-02T13:57:26.497959Z","safe":"2027-01-01T13:38:31.931630653+08:00","last_read":"2027-01-02T13:57:26.497959Z"},"last_full":"2027-01-02T13:57:26.499649187Z"}}','{"baseline":["uid","name","phone","email","id_card","password_hash","level","birthday","created_at","updated_at"]}',NULL,NULL,18,'2027-01-02 18:00:00+00:00',5,'2027-01-02 13:57:26.37947+00:00','2027-01-02 13:57:26.37947+00:00',NULL);
INSERT INTO jobs VALUES(19,'sample-orders','{"name":"sample-orders","description":"Changes are merged by key, with times in unix milliseconds. 按主键合并，时间为毫秒级时间戳。","source":{"connection":"sample","table":"orders"},"target":{"connection":"sandbox","table":"sample_orders"},"mode":"merge","created":{"column":"created_ms","unit":"milliseconds"},"updated":{"column":"updated_ms","unit":"milliseconds"},"deletes":"keep","schedule":"0 2 * * *","category":"Sample shop/Orders"}',1,0,1,2,'127.0.0.1:42895/demo/default/sample_orders',NULL,'{"table":"orders","chosen":{"for":"504ad3387b7e10e0f0939a9f","mode":"merge","created":{"column":"created_ms","unit":"milliseconds"},"updated":{"column":"updated_ms","unit":"milliseconds"}},"target":{"name":"demo..sample_orders","id":"66416a2f44c1d","created":true,"loaded":[{"source":"id","kind":"integer","target":"id","form":"BIGINT "},{"source":"uid","kind":"integer","target":"uid","form":"BIGINT "},{"source":"status","kind":"integer","target":"status","form":"BIGINT "},{"source":"amount","kind":"decimal","target":"amount","form":"DECIMAL(12,2) "},{"source":"remark","kind":"text","target":"remark","form":"STRING "},{"source":"created_ms","kind":"integer","target":"created_ms","form":"BIGINT "},{"source":"updated_ms","kind":"integer","target":"updated_ms","form":"BIGINT "}],"written":[{"source":"id","kind":"integer","target":"id","form":"BIGINT "},{"source":"uid","kind":"integer","target":"uid","form":"BIGINT "},{"source":"status","kind":"integer","target":"status","form":"BIGINT "},{"source":"amount","kind":"decimal","target":"amount","form":"DECIMAL(12,2) "},{"source":"remark","kind":"text","target":"remark","form":"STRING "},{"source":"created_ms","kind":"integer","target":"created_ms","form":"BIGINT "},{"source":"updated_ms","kind":"integer","target":"updated_ms","form":"BIGINT "}],"rules":"66c7c73bc7365dea5e183503","layout":"18480c3354a8fdae543fde85","manner":{"mode":"merge","keeps":true,"key":["id"],"zone":"Asia/Shanghai","unit":"milliseconds"},"server":{"name":"","type":"mysql","host":"127.0.0.1","port":35135},"reached":1798927046,"watermark":{"newest":"2027-01-01T21:39:45+08:00","newest_seen":"2027-01-02T13:57:26.505643Z","safe":"2027-01-01T21:39:44.92756022+08:00","last_read":"2027-01-02T13:57:26.505643Z"},"last_full":"2027-01-02T13:57:26.509155205Z"}}','{"baseline":["id","uid","status","amount","remark","created_ms","updated_ms"]}',NULL,NULL,36,'2027-01-02 18:00:00+00:00',6,'2027-01-02 13:57:26.379631+00:00','2027-01-02 13:57:26.379631+00:00',NULL);
INSERT INTO jobs VALUES(20,'sample-daily-sales','{"name":"sample-daily-sales","description":"SQL that runs after orders and users. 在订单和用户同步之后运行的 SQL。","target":{"connection":"sandbox","table":"sample_daily_sales"},"mode":"sql","sql":"CREATE TABLE IF NOT EXISTS sample_daily_sales (\n  level STRING COMMENT ''会员等级'',\n  orders BIGINT COMMENT ''订单数'',\n  amount DECIMAL(18,2) COMMENT ''销售额（元）''\n) COMMENT ''每日销售汇总'' PARTITIONED BY (pt STRING) LIFECYCLE 37231;\n\nINSERT OVERWRITE TABLE sample_daily_sales PARTITION (pt = ''${bizdate}'')\nSELECT u.level, COUNT(*), CAST(SUM(o.amount) AS DECIMAL(18,2))\nFROM (SELECT uid, amount FROM sample_orders WHERE pt = ''${bizdate}'' AND status \u003c\u003e 9) o\nJOIN (SELECT uid, level FROM sample_users WHERE pt \u003c= ''${bizdate}'') u ON u.uid = o.uid\nGROUP BY u.level;\n","schedule":"0 2 * * *","after":["sample-orders","sample-users"],"category":"Sample shop/Reports"}',1,0,NULL,2,'127.0.0.1:42895/demo/default/sample_daily_sales',NULL,'{}','{}',NULL,NULL,0,'2027-01-02 18:00:00+00:00',7,'2027-01-02 13:57:26.379784+00:00','2027-01-02 13:57:26.379784+00:00',NULL);
INSERT INTO jobs VALUES(21,'upload.sample_access_log','{"name":"upload.sample_access_log","description":"An uploaded nginx log, partitioned by time, with addresses masked. 上传的 nginx 日志，按时间分区，IP 地址已脱敏。","source":{"connection":"uploads","table":"access.log","mask":{"remote_addr":"hash"},"format":{"timezone":"Asia/Shanghai"}},"target":{"connection":"sandbox","table":"sample_access_log"},"mode":"append","created":{"column":"time_local"},"category":"Sample shop/Logs"}',1,0,3,2,'127.0.0.1:42895/demo/default/sample_access_log',NULL,'{"table":"access.log","baseline":["remote_addr","remote_user","time_local","request","status","body_bytes_sent","http_referer","http_user_agent"],"chosen":{"for":"4d771240e3617efa26f56ab5","mode":"append","created":{"column":"time_local"}},"target":{"name":"demo..sample_access_log","id":"66416a2f44b70","created":true,"loaded":[{"source":"remote_addr","kind":"text","target":"remote_addr","mask":"hash","form":"STRING "},{"source":"remote_user","kind":"text","target":"remote_user","form":"STRING "},{"source":"time_local","kind":"instant","target":"time_local","form":"TIMESTAMP "},{"source":"request","kind":"text","target":"request","form":"STRING "},{"source":"status","kind":"integer","target":"status","form":"BIGINT "},{"source":"body_bytes_sent","kind":"integer","target":"body_bytes_sent","form":"BIGINT "},{"source":"http_referer","kind":"text","target":"http_referer","form":"STRING "},{"source":"http_user_agent","kind":"text","target":"http_user_agent","form":"STRING "}],"written":[{"source":"remote_addr","kind":"text","target":"remote_addr","mask":"hash","form":"STRING "},{"source":"remote_user","kind":"text","target":"remote_user","form":"STRING "},{"source":"time_local","kind":"instant","target":"time_local","form":"TIMESTAMP "},{"source":"request","kind":"text","target":"request","form":"STRING "},{"source":"status","kind":"integer","target":"status","form":"BIGINT "},{"source":"body_bytes_sent","kind":"integer","target":"body_bytes_sent","form":"BIGINT "},{"source":"http_referer","kind":"text","target":"http_referer","form":"STRING "},{"source":"http_user_agent","kind":"text","target":"http_user_agent","form":"STRING "}],"receipts":{"":[{"name":"access.log","stamp":"42498@1798898246390134235","rows":432,"sum":"12826360252042186067","marks":[23587612,24511127,36094983,51777385,80466430,82072494,102549508,113657087]}]},"layout":"5c82fec4085619eb81253611","manner":{"mode":"append","keeps":true,"zone":"Asia/Shanghai"},"server":{"name":"","type":"upload","path":"/srv/data/uploads/ist4efhd7jngdm4rzrtjghet6n"},"reached":1798927046},"upload_rules":{"mask":{"remote_addr":"hash"}}}','{}',NULL,NULL,432,NULL,8,'2027-01-02 13:57:26.396369+00:00','2027-01-02 13:57:26.396369+00:00',NULL);
INSERT INTO jobs VALUES(22,'shop-logs.categories','{"name":"shop-logs.categories","source":{"connection":"sample","table":"categories","exclude":["action"]},"target":{"connection":"sandbox","table":"ods_categories"},"mode":"replace","schedule":"0 2 * * *","category":"ODS/Shop"}',1,0,1,2,'127.0.0.1:42895/demo/default/ods_categories',2,'{"table":"categories","target":{"name":"demo..ods_categories","id":"66416a2f44d5f","created":true,"loaded":[{"source":"id","kind":"integer","target":"id","form":"BIGINT "},{"source":"parent_id","kind":"integer","target":"parent_id","form":"BIGINT "},{"source":"name","kind":"text","target":"name","form":"STRING "}],"written":[{"source":"id","kind":"integer","target":"id","form":"BIGINT "},{"source":"parent_id","kind":"integer","target":"parent_id","form":"BIGINT "},{"source":"name","kind":"text","target":"name","form":"STRING "}],"layout":"copied","manner":{"mode":"replace","key":["id"],"zone":"Asia/Shanghai"},"server":{"name":"","type":"mysql","host":"127.0.0.1","port":35135},"reached":1798927047}}','{"baseline":["id","parent_id","name"],"shared":["action"]}',NULL,NULL,8,'2027-01-02 18:00:00+00:00',10,'2027-01-02 13:57:26.934439+00:00','2027-01-02 13:57:26.934439+00:00',NULL);
INSERT INTO jobs VALUES(23,'shop-logs.order_log','{"name":"shop-logs.order_log","source":{"connection":"sample","shards":[{"table":"order_log_00"},{"table":"order_log_01"},{"table":"order_log_02"},{"table":"order_log_03"}],"shard_column":"shard","exclude":["action"]},"target":{"connection":"sandbox","table":"ods_order_log"},"mode":"window","created":{"column":"created_at","unit":"seconds"},"schedule":"0 2 * * *","category":"ODS/Shop"}',1,0,1,2,'127.0.0.1:42895/demo/default/ods_order_log',2,'{"chosen":{"for":"fcce56d8d2b3bf0ced4fcbd6","mode":"window","created":{"column":"created_at","unit":"seconds"}},"target":{"name":"demo..ods_order_log","id":"66416a2f44d8e","created":true,"loaded":[{"source":"id","kind":"integer","target":"id","form":"BIGINT "},{"source":"order_id","kind":"integer","target":"order_id","form":"BIGINT "},{"source":"created_at","kind":"integer","target":"created_at","form":"BIGINT "},{"source":"shard","kind":"text","target":"shard","form":"STRING "}],"written":[{"source":"id","kind":"integer","target":"id","form":"BIGINT "},{"source":"order_id","kind":"integer","target":"order_id","form":"BIGINT "},{"source":"created_at","kind":"integer","target":"created_at","form":"BIGINT "},{"source":"shard","kind":"text","target":"shard","form":"STRING "}],"rules":"fcdd8caaa09ebbb96348fe19","layout":"75fa1ea6b67afd63cc5907e2","manner":{"mode":"window","keeps":true,"key":["id","shard"],"zone":"Asia/Shanghai","unit":"seconds"},"server":{"name":"","type":"mysql","host":"127.0.0.1","port":35135},"loaded_until":1798848000,"reached":1798848000,"last_full":"2027-01-02T13:57:27.020877733Z"}}','{"baseline":["id","order_id","action","created_at","shard"],"shared":["action"]}',NULL,NULL,61,'2027-01-02 18:00:00+00:00',9,'2027-01-02 13:57:26.934872+00:00','2027-01-02 13:57:26.934872+00:00',NULL);
INSERT INTO jobs VALUES(24,'carts','{"name":"carts","source":{"connection":"mongo","table":"carts","remaining_column":"rest"},"target":{"connection":"sandbox","table":"ods_carts","lifecycle":30},"mode":"auto","updated":{"column":"changed"},"deletes":"keep","schedule":"30 3 * * 1","paused":true,"retries":0,"deadline":"3h"}',2,1,4,2,'127.0.0.1:42895/demo/default/ods_carts',NULL,'{"table":"carts","chosen":{"for":"bc0462e3cf7b82802c10ddcf","mode":"merge","updated":{"column":"changed"},"reason":{"text":"It has a key, and changed tells when a row last changed, so only changes are merged.","format":"It has a key, and %s tells when a row last changed, so only changes are merged.","args":["changed"]}},"inferred":[{"name":"_id","type":"int","kind":"integer"},{"name":"owner.city","type":"string","kind":"text","nullable":true},{"name":"changed","type":"date","kind":"instant","scale":3,"nullable":true},{"name":"rest","type":"remaining fields","kind":"text","nullable":true}],"target":{"name":"demo..ods_carts","id":"66416a2f44d68","created":true,"loaded":[{"source":"_id","kind":"integer","target":"_id","form":"BIGINT "},{"source":"owner.city","kind":"text","target":"owner_city","form":"STRING "},{"source":"changed","kind":"instant","target":"changed","form":"TIMESTAMP "},{"source":"rest","kind":"text","target":"rest","form":"STRING "}],"written":[{"source":"_id","kind":"integer","target":"_id","form":"BIGINT "},{"source":"owner.city","kind":"text","target":"owner_city","form":"STRING "},{"source":"changed","kind":"instant","target":"changed","form":"TIMESTAMP "},{"source":"rest","kind":"text","target":"rest","form":"STRING "}],"rules":"52f4d8954204c1c552b86843","layout":"merged","manner":{"mode":"merge","keeps":true,"key":["_id"],"zone":"UTC"},"server":{"name":"","type":"mongodb","host":"127.0.0.1","port":39649},"reached":1798898247,"watermark":{"newest":"2024-03-10T04:00:00Z","newest_seen":"2027-01-02T13:57:27.008Z","safe":"2024-03-10T03:59:59.952153829Z","last_read":"2027-01-02T13:57:27.008Z"},"last_full":"2027-01-02T13:57:27.009831937Z"}}','{"baseline":["_id","owner.city","changed","rest"]}',NULL,NULL,1,NULL,11,'2027-01-02 13:57:26.935193+00:00','2027-01-02 13:57:27.164709+00:00',NULL);
INSERT INTO jobs VALUES(25,'prices','{"name":"prices","source":{"connection":"exports","table":"prices/*.csv","format":{"fields":[{"name":"price","type":"DECIMAL(10,2)"}]}},"target":{"connection":"sandbox","table":"ods_prices"},"mode":"append","max_rejects":1}',1,0,5,2,'127.0.0.1:42895/demo/default/ods_prices',NULL,'{"table":"prices/*.csv","target":{"name":"demo..ods_prices","id":"66416a2f44d28","created":true,"loaded":[{"source":"id","kind":"integer","target":"id","form":"BIGINT "},{"source":"price","kind":"decimal","target":"price","form":"DECIMAL(10,2) "}],"written":[{"source":"id","kind":"integer","target":"id","form":"BIGINT "},{"source":"price","kind":"decimal","target":"price","form":"DECIMAL(10,2) "}],"receipts":{"":[{"name":"prices/1.csv","stamp":"26@1798898246886134213","rows":2,"sum":"16966027914041706879","marks":[2169783720,3371433287]},{"name":"prices/2.csv","stamp":"29@1798898247154134202","rows":1,"sum":"13298199200938600176","marks":[3270226531]}]},"layout":"copied","manner":{"mode":"append","keeps":true,"zone":"Asia/Shanghai"},"server":{"name":"","type":"folder","path":"/srv/exports"},"reached":1798927047}}','{"baseline":["id","price"]}','[{"column":"currency","kind":"added","type":"STRING"}]',NULL,2,NULL,16,'2027-01-02 13:57:26.935544+00:00','2027-01-02 13:57:26.935544+00:00',NULL);
INSERT INTO jobs VALUES(26,'strict-prices','{"name":"strict-prices","source":{"connection":"exports","table":"prices/*.csv","format":{"fields":[{"name":"price","type":"DECIMAL(10,2)"}]}},"target":{"connection":"sandbox","table":"strict_prices"},"mode":"replace"}',1,0,5,2,'127.0.0.1:42895/demo/default/strict_prices',NULL,'{"table":"prices/*.csv","target":{"name":"demo..strict_prices","id":"66416a2f44d33","created":true,"server":{"name":"","type":"folder","path":"/srv/exports"}},"running":{"instance":"2027010213572666416a2f44d50"}}','{"baseline":["id","price"]}',NULL,NULL,2,NULL,13,'2027-01-02 13:57:26.935863+00:00','2027-01-02 13:57:26.935863+00:00',NULL);
INSERT INTO jobs VALUES(27,'price-report','{"name":"price-report","target":{"connection":"sandbox"},"mode":"sql","sql":"SELECT COUNT(*) FROM no_such_table;","after":["prices"]}',1,0,NULL,2,'job 27',NULL,'{}','{}',NULL,NULL,0,NULL,18,'2027-01-02 13:57:26.936129+00:00','2027-01-02 13:57:26.936129+00:00',NULL);
INSERT INTO jobs VALUES(28,'busy-users','{"name":"busy-users","source":{"connection":"sample","query":"SELECT uid, COUNT(*) AS n FROM orders WHERE created_ms \u003e $since GROUP BY uid"},"target":{"connection":"sandbox","table":"busy_users"},"mode":"replace","params":{"since":"0"}}',1,0,1,2,'127.0.0.1:42895/demo/default/busy_users',NULL,'{"table":"SELECT uid, COUNT(*) AS n FROM orders WHERE created_ms \u003e $since GROUP BY uid","target":{"name":"demo..busy_users","id":"66416a2f44ddd","created":true,"loaded":[{"source":"uid","kind":"integer","target":"uid","form":"BIGINT "},{"source":"n","kind":"integer","target":"n","form":"BIGINT "}],"written":[{"source":"uid","kind":"integer","target":"uid","form":"BIGINT "},{"source":"n","kind":"integer","target":"n","form":"BIGINT "}],"layout":"copied","manner":{"mode":"replace","zone":"Asia/Shanghai"},"server":{"name":"","type":"mysql","host":"127.0.0.1","port":35135},"reached":1798927047}}','{"baseline":["uid","n"]}',NULL,NULL,14,NULL,14,'2027-01-02 13:57:26.936519+00:00','2027-01-02 13:57:26.936519+00:00',NULL);
INSERT INTO jobs VALUES(29,'slow','{"name":"slow","source":{"connection":"sample","table":"products","columns":[{"name":"id"}]},"target":{"connection":"sandbox","table":"slow"},"mode":"replace","rate_limit":1}',1,0,1,2,'127.0.0.1:42895/demo/default/slow',NULL,'{"table":"products","target":{"name":"demo..slow","id":"66416a2f44e69","created":true,"server":{"name":"","type":"mysql","host":"127.0.0.1","port":35135}}}','{"baseline":["id","category_id","name","price","weight_kg","on_sale","attributes","created_at","updated_at"]}',NULL,NULL,36,NULL,19,'2027-01-02 13:57:26.936863+00:00','2027-01-02 13:57:26.936863+00:00',NULL);
INSERT INTO jobs VALUES(30,'imported','{"name":"imported","source":{"connection":"shop","table":"users","columns":[{"name":"uid","as":"id"},{"name":"name"}]},"target":{"connection":"sandbox","table":"imported_users","partition":"pt=${bizdate}"},"mode":"replace","overwrite_existing":true}',1,0,6,2,'127.0.0.1:42895/demo/default/imported_users',NULL,'{}','{}',NULL,NULL,0,NULL,NULL,'2027-01-02 13:57:26.941531+00:00','2027-01-02 13:57:26.941531+00:00',NULL);
CREATE TABLE job_versions (
    job_id     BIGINT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
    version    INTEGER NOT NULL,
    spec       TEXT NOT NULL,
    author     TEXT NOT NULL,
    created_at TIMESTAMP NOT NULL,
    PRIMARY KEY (job_id, version)
);
INSERT INTO job_versions VALUES(14,1,'{"name":"sample-products","description":"A full copy. 全量复制。","source":{"connection":"sample","table":"products"},"target":{"connection":"sandbox","table":"sample_products"},"mode":"replace","schedule":"0 2 * * *","category":"Sample shop/Products"}','demo','2027-01-02 13:57:26.378762+00:00');
INSERT INTO job_versions VALUES(15,1,'{"name":"sample-addresses-snapshot","description":"A snapshot for each day, with telephone numbers masked. 每日快照，电话号码已脱敏。","source":{"connection":"sample","table":"addresses","exclude":["street"],"mask":{"contact_phone":"keep:3,4"}},"target":{"connection":"sandbox","table":"sample_addresses","partition":"pt=${bizdate}"},"mode":"replace","schedule":"0 2 * * *","category":"Sample shop/Users/Addresses"}','demo','2027-01-02 13:57:26.378965+00:00');
INSERT INTO job_versions VALUES(16,1,'{"name":"sample-stock","description":"Adds the rows of the business date. 追加业务日期当天的数据。","source":{"connection":"sample","table":"stock_daily","where":"stat_day = ${bizdate}"},"target":{"connection":"sandbox","table":"sample_stock"},"mode":"append","schedule":"0 2 * * *","category":"Sample shop/Products/Stock"}','demo','2027-01-02 13:57:26.379132+00:00');
INSERT INTO job_versions VALUES(17,1,'{"name":"sample-payments","description":"Rows are only added, and are partitioned by a DATETIME. 只增不改，按 DATETIME 字段分区。","source":{"connection":"sample","table":"payments","exclude":["*_token"]},"target":{"connection":"sandbox","table":"sample_payments"},"mode":"window","created":{"column":"paid_at"},"schedule":"0 2 * * *","category":"Sample shop/Orders/Payments"}','demo','2027-01-02 13:57:26.379288+00:00');
INSERT INTO job_versions VALUES(18,1,'{"name":"sample-users","description":"Changes are merged by key, with times in unix seconds. 按主键合并，时间为秒级时间戳。","source":{"connection":"sample","table":"users","exclude":["phone"],"mask":{"email":"hash"}},"target":{"connection":"sandbox","table":"sample_users"},"mode":"merge","created":{"column":"created_at","unit":"seconds"},"updated":{"column":"updated_at","unit":"seconds"},"deletes":"remove","schedule":"0 2 * * *","category":"Sample shop/Users"}','demo','2027-01-02 13:57:26.37947+00:00');
INSERT INTO job_versions VALUES(19,1,'{"name":"sample-orders","description":"Changes are merged by key, with times in unix milliseconds. 按主键合并，时间为毫秒级时间戳。","source":{"connection":"sample","table":"orders"},"target":{"connection":"sandbox","table":"sample_orders"},"mode":"merge","created":{"column":"created_ms","unit":"milliseconds"},"updated":{"column":"updated_ms","unit":"milliseconds"},"deletes":"keep","schedule":"0 2 * * *","category":"Sample shop/Orders"}','demo','2027-01-02 13:57:26.379631+00:00');
INSERT INTO job_versions VALUES(20,1,'{"name":"sample-daily-sales","description":"SQL that runs after orders and users. 在订单和用户同步之后运行的 SQL。","target":{"connection":"sandbox","table":"sample_daily_sales"},"mode":"sql","sql":"CREATE TABLE IF NOT EXISTS sample_daily_sales (\n  level STRING COMMENT ''会员等级'',\n  orders BIGINT COMMENT ''订单数'',\n  amount DECIMAL(18,2) COMMENT ''销售额（元）''\n) COMMENT ''每日销售汇总'' PARTITIONED BY (pt STRING) LIFECYCLE 37231;\n\nINSERT OVERWRITE TABLE sample_daily_sales PARTITION (pt = ''${bizdate}'')\nSELECT u.level, COUNT(*), CAST(SUM(o.amount) AS DECIMAL(18,2))\nFROM (SELECT uid, amount FROM sample_orders WHERE pt = ''${bizdate}'' AND status \u003c\u003e 9) o\nJOIN (SELECT uid, level FROM sample_users WHERE pt \u003c= ''${bizdate}'') u ON u.uid = o.uid\nGROUP BY u.level;\n","schedule":"0 2 * * *","after":["sample-orders","sample-users"],"category":"Sample shop/Reports"}','demo','2027-01-02 13:57:26.379784+00:00');
INSERT INTO job_versions VALUES(21,1,'{"name":"upload.sample_access_log","description":"An uploaded nginx log, partitioned by time, with addresses masked. 上传的 nginx 日志，按时间分区，IP 地址已脱敏。","source":{"connection":"uploads","table":"access.log","mask":{"remote_addr":"hash"},"format":{"timezone":"Asia/Shanghai"}},"target":{"connection":"sandbox","table":"sample_access_log"},"mode":"append","created":{"column":"time_local"},"category":"Sample shop/Logs"}','demo','2027-01-02 13:57:26.396369+00:00');
INSERT INTO job_versions VALUES(22,1,'{"name":"shop-logs.categories","source":{"connection":"sample","table":"categories","exclude":["action"]},"target":{"connection":"sandbox","table":"ods_categories"},"mode":"replace","schedule":"0 2 * * *","category":"ODS/Shop"}','demo','2027-01-02 13:57:26.934439+00:00');
INSERT INTO job_versions VALUES(23,1,'{"name":"shop-logs.order_log","source":{"connection":"sample","shards":[{"table":"order_log_00"},{"table":"order_log_01"},{"table":"order_log_02"},{"table":"order_log_03"}],"shard_column":"shard","exclude":["action"]},"target":{"connection":"sandbox","table":"ods_order_log"},"mode":"window","created":{"column":"created_at","unit":"seconds"},"schedule":"0 2 * * *","category":"ODS/Shop"}','demo','2027-01-02 13:57:26.934872+00:00');
INSERT INTO job_versions VALUES(24,1,'{"name":"carts","source":{"connection":"mongo","table":"carts","remaining_column":"rest"},"target":{"connection":"sandbox","table":"ods_carts","lifecycle":30},"mode":"auto","updated":{"column":"changed"},"deletes":"keep","schedule":"30 3 * * 1","retries":0,"deadline":"3h"}','demo','2027-01-02 13:57:26.935193+00:00');
INSERT INTO job_versions VALUES(25,1,'{"name":"prices","source":{"connection":"exports","table":"prices/*.csv","format":{"fields":[{"name":"price","type":"DECIMAL(10,2)"}]}},"target":{"connection":"sandbox","table":"ods_prices"},"mode":"append","max_rejects":1}','demo','2027-01-02 13:57:26.935544+00:00');
INSERT INTO job_versions VALUES(26,1,'{"name":"strict-prices","source":{"connection":"exports","table":"prices/*.csv","format":{"fields":[{"name":"price","type":"DECIMAL(10,2)"}]}},"target":{"connection":"sandbox","table":"strict_prices"},"mode":"replace"}','demo','2027-01-02 13:57:26.935863+00:00');
INSERT INTO job_versions VALUES(27,1,'{"name":"price-report","target":{"connection":"sandbox"},"mode":"sql","sql":"SELECT COUNT(*) FROM no_such_table;","after":["prices"]}','demo','2027-01-02 13:57:26.936129+00:00');
INSERT INTO job_versions VALUES(28,1,'{"name":"busy-users","source":{"connection":"sample","query":"SELECT uid, COUNT(*) AS n FROM orders WHERE created_ms \u003e $since GROUP BY uid"},"target":{"connection":"sandbox","table":"busy_users"},"mode":"replace","params":{"since":"0"}}','demo','2027-01-02 13:57:26.936519+00:00');
INSERT INTO job_versions VALUES(29,1,'{"name":"slow","source":{"connection":"sample","table":"products","columns":[{"name":"id"}]},"target":{"connection":"sandbox","table":"slow"},"mode":"replace","rate_limit":1}','demo','2027-01-02 13:57:26.936863+00:00');
INSERT INTO job_versions VALUES(30,1,'{"name":"imported","source":{"connection":"shop","table":"users","columns":[{"name":"uid","as":"id"},{"name":"name"}]},"target":{"connection":"sandbox","table":"imported_users","partition":"pt=${bizdate}"},"mode":"replace","overwrite_existing":true}','demo','2027-01-02 13:57:26.941531+00:00');
INSERT INTO job_versions VALUES(24,2,'{"name":"carts","source":{"connection":"mongo","table":"carts","remaining_column":"rest"},"target":{"connection":"sandbox","table":"ods_carts","lifecycle":30},"mode":"auto","updated":{"column":"changed"},"deletes":"keep","schedule":"30 3 * * 1","paused":true,"retries":0,"deadline":"3h"}','demo','2027-01-02 13:57:27.164709+00:00');
CREATE TABLE dependencies (
    job_id      BIGINT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
    upstream_id BIGINT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
    PRIMARY KEY (job_id, upstream_id)
);
INSERT INTO dependencies VALUES(20,19);
INSERT INTO dependencies VALUES(20,18);
INSERT INTO dependencies VALUES(27,25);
CREATE TABLE backfills (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    job_id       BIGINT REFERENCES jobs (id) ON DELETE CASCADE,
    migration_id BIGINT,
    from_date    TEXT NOT NULL,
    to_date      TEXT NOT NULL,
    dates        TEXT NOT NULL,
    concurrency  INTEGER NOT NULL,
    total        INTEGER NOT NULL,
    started_by   TEXT NOT NULL,
    created_at   TIMESTAMP NOT NULL,
    cancelled_at TIMESTAMP
);
INSERT INTO backfills VALUES(1,29,NULL,'20240309','20240310','missing',2,2,'demo','2027-01-02 13:57:28.399908+00:00',NULL);
CREATE TABLE runs (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    job_id        BIGINT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
    job_version   INTEGER NOT NULL,
    migration_id  BIGINT,
    backfill_id   BIGINT REFERENCES backfills (id) ON DELETE SET NULL,
    task          TEXT NOT NULL,
    triggered_by  TEXT NOT NULL,
    started_by    TEXT NOT NULL,
    business_date TEXT NOT NULL,
    scheduled_at  TIMESTAMP NOT NULL,
    early         BOOLEAN NOT NULL DEFAULT FALSE,
    from_date     TEXT NOT NULL,
    to_date       TEXT NOT NULL,
    agreed        TEXT,
    priority      INTEGER NOT NULL,
    status        TEXT NOT NULL,
    warning       BOOLEAN NOT NULL,
    waits_for     TEXT NOT NULL,
    wait_key      TEXT NOT NULL,
    reason        TEXT,
    notes         TEXT,
    retry_at      TIMESTAMP,
    attempt       INTEGER NOT NULL,
    failures      INTEGER NOT NULL,
    interruptions INTEGER NOT NULL,
    target_key    TEXT NOT NULL,
    source_id     BIGINT,
    connections   INTEGER NOT NULL,
    delivery_id   BIGINT NOT NULL,
    worker        TEXT NOT NULL,
    lease_until   TIMESTAMP,
    cancelled_by  TEXT,
    progress      TEXT,
    steps         TEXT,
    result        TEXT,
    error         TEXT,
    rows_written  BIGINT NOT NULL,
    logs_pruned   BOOLEAN NOT NULL,
    created_at    TIMESTAMP NOT NULL,
    started_at    TIMESTAMP,
    finished_at   TIMESTAMP
);
INSERT INTO runs VALUES(1,14,1,NULL,NULL,'sync','manual','demo','20270101','2027-01-01 18:00:00+00:00',0,'','',NULL,1,'succeeded',0,'','','""',NULL,NULL,1,0,0,'127.0.0.1:42895/demo/default/sample_products',1,4,1,'host1-8588-ALUM',NULL,NULL,'{"rows":36,"total":36,"bytes_uploaded":1565,"rows_per_second":5065.834031175425,"time_left":0,"slow_side":"reading"}','[{"name":{"text":"Plan"},"started_at":"2027-01-02T13:57:26.408790287Z","finished_at":"2027-01-02T13:57:26.429909092Z"},{"name":{"text":"Copy rows"},"started_at":"2027-01-02T13:57:26.429909313Z","finished_at":"2027-01-02T13:57:26.437017095Z"},{"name":{"text":"Commit"},"started_at":"2027-01-02T13:57:26.437017515Z","finished_at":"2027-01-02T13:57:26.44182256Z"},{"name":{"text":"Check"},"started_at":"2027-01-02T13:57:26.44182304Z","finished_at":"2027-01-02T13:57:26.446123882Z"}]','{"mode":"replace","read":36,"written":36,"rejected":0,"bytes_uploaded":1565,"target_rows":36,"read_at":"2027-01-02T13:57:26.429351Z"}',NULL,36,0,'2027-01-02 13:57:26.381563+00:00','2027-01-02 13:57:26.408124+00:00','2027-01-02 13:57:26.446158+00:00');
INSERT INTO runs VALUES(2,15,1,NULL,NULL,'sync','manual','demo','20270101','2027-01-01 18:00:00+00:00',0,'','',NULL,1,'succeeded',0,'','','""',NULL,NULL,1,0,0,'127.0.0.1:42895/demo/default/sample_addresses',1,3,2,'host1-8588-ALUM',NULL,NULL,'{"rows":18,"total":18,"bytes_uploaded":573,"rows_per_second":1190.493984896864,"time_left":0,"slow_side":"reading"}','[{"name":{"text":"Plan"},"started_at":"2027-01-02T13:57:26.409383092Z","finished_at":"2027-01-02T13:57:26.429899979Z"},{"name":{"text":"Copy rows"},"started_at":"2027-01-02T13:57:26.42990073Z","finished_at":"2027-01-02T13:57:26.445022027Z"},{"name":{"text":"Commit"},"started_at":"2027-01-02T13:57:26.445022517Z","finished_at":"2027-01-02T13:57:26.447333633Z"},{"name":{"text":"Check"},"started_at":"2027-01-02T13:57:26.447334104Z","finished_at":"2027-01-02T13:57:26.449773511Z"}]','{"mode":"replace","read":18,"written":18,"rejected":0,"bytes_uploaded":573,"partition":"pt=20270101","target_rows":18,"read_at":"2027-01-02T13:57:26.429628Z"}',NULL,18,0,'2027-01-02 13:57:26.383809+00:00','2027-01-02 13:57:26.408808+00:00','2027-01-02 13:57:26.46434+00:00');
INSERT INTO runs VALUES(3,16,1,NULL,NULL,'sync','manual','demo','20270101','2027-01-01 18:00:00+00:00',0,'','',NULL,1,'succeeded',0,'','','""',NULL,NULL,1,0,0,'127.0.0.1:42895/demo/default/sample_stock',1,1,4,'host1-8588-ALUM',NULL,NULL,'{"rows":10,"total":10,"bytes_uploaded":198,"rows_per_second":663.6370308932329,"time_left":0,"slow_side":"reading"}','[{"name":{"text":"Plan"},"started_at":"2027-01-02T13:57:26.472841497Z","finished_at":"2027-01-02T13:57:26.522101379Z"},{"name":{"text":"Copy rows"},"started_at":"2027-01-02T13:57:26.522101889Z","finished_at":"2027-01-02T13:57:26.53717257Z"},{"name":{"text":"Commit"},"started_at":"2027-01-02T13:57:26.537173261Z","finished_at":"2027-01-02T13:57:26.541496086Z"},{"name":{"text":"Check"},"started_at":"2027-01-02T13:57:26.541496616Z","finished_at":"2027-01-02T13:57:26.55386623Z"}]','{"mode":"append","read":10,"written":10,"rejected":0,"bytes_uploaded":198,"target_rows":10,"read_at":"2027-01-02T13:57:26.520301Z"}',NULL,10,0,'2027-01-02 13:57:26.385583+00:00','2027-01-02 13:57:26.472133+00:00','2027-01-02 13:57:26.553878+00:00');
INSERT INTO runs VALUES(4,17,1,NULL,NULL,'sync','manual','demo','20270101','2027-01-01 18:00:00+00:00',0,'','',NULL,1,'succeeded',0,'','','""',NULL,NULL,1,0,0,'127.0.0.1:42895/demo/default/sample_payments',1,1,5,'host1-8588-ALUM',NULL,NULL,'{"rows":25,"total":25,"bytes_uploaded":1059,"rows_per_second":1000.7627012698919,"time_left":0,"slow_side":"reading"}','[{"name":{"text":"Plan"},"started_at":"2027-01-02T13:57:26.470437152Z","finished_at":"2027-01-02T13:57:26.512432983Z"},{"name":{"text":"Copy rows to staging"},"started_at":"2027-01-02T13:57:26.512433364Z","finished_at":"2027-01-02T13:57:26.537419659Z"},{"name":{"text":"Compare with the target"},"started_at":"2027-01-02T13:57:26.53742006Z","finished_at":"2027-01-02T13:57:26.542047504Z"},{"name":{"text":"Write partitions"},"started_at":"2027-01-02T13:57:26.542048035Z","finished_at":"2027-01-02T13:57:26.553628425Z"},{"name":{"text":"Check"},"started_at":"2027-01-02T13:57:26.553629126Z","finished_at":"2027-01-02T13:57:26.571781032Z"}]','{"mode":"window","read":25,"written":25,"rejected":0,"bytes_uploaded":1059,"partitions_written":3,"target_rows":25,"read_at":"2027-01-02T13:57:26.496813Z"}',NULL,25,0,'2027-01-02 13:57:26.387197+00:00','2027-01-02 13:57:26.469811+00:00','2027-01-02 13:57:26.571794+00:00');
INSERT INTO runs VALUES(5,18,1,NULL,NULL,'sync','manual','demo','20270101','2027-01-01 18:00:00+00:00',0,'','',NULL,1,'succeeded',0,'','','""',NULL,NULL,1,0,0,'127.0.0.1:42895/demo/default/sample_users',1,1,6,'host1-8588-ALUM',NULL,NULL,'{"rows":18,"total":18,"bytes_uploaded":1867,"rows_per_second":472.196988831282,"time_left":0,"slow_side":"reading"}','[{"name":{"text":"Plan"},"started_at":"2027-01-02T13:57:26.471177853Z","finished_at":"2027-01-02T13:57:26.516251655Z"},{"name":{"text":"Copy rows to staging"},"started_at":"2027-01-02T13:57:26.516252115Z","finished_at":"2027-01-02T13:57:26.554374293Z"},{"name":{"text":"Compare with the target"},"started_at":"2027-01-02T13:57:26.554375084Z","finished_at":"2027-01-02T13:57:26.559243949Z"},{"name":{"text":"Write partitions"},"started_at":"2027-01-02T13:57:26.55924431Z","finished_at":"2027-01-02T13:57:26.564638293Z"},{"name":{"text":"Check"},"started_at":"2027-01-02T13:57:26.564638724Z","finished_at":"2027-01-02T13:57:26.580685952Z"}]','{"mode":"merge","read":18,"written":18,"rejected":0,"bytes_uploaded":1867,"partitions_written":3,"target_rows":18,"read_at":"2027-01-02T13:57:26.497959Z"}',NULL,18,0,'2027-01-02 13:57:26.388483+00:00','2027-01-02 13:57:26.470457+00:00','2027-01-02 13:57:26.5807+00:00');
INSERT INTO runs VALUES(6,19,1,NULL,NULL,'sync','manual','demo','20270101','2027-01-01 18:00:00+00:00',0,'','',NULL,1,'succeeded',0,'','','""',NULL,NULL,1,0,0,'127.0.0.1:42895/demo/default/sample_orders',1,1,7,'host1-8588-ALUM',NULL,NULL,'{"rows":36,"total":36,"bytes_uploaded":1439,"rows_per_second":833.9345190445974,"time_left":0,"slow_side":"reading"}','[{"name":{"text":"Plan"},"started_at":"2027-01-02T13:57:26.471938449Z","finished_at":"2027-01-02T13:57:26.515185699Z"},{"name":{"text":"Copy rows to staging"},"started_at":"2027-01-02T13:57:26.51518636Z","finished_at":"2027-01-02T13:57:26.55835756Z"},{"name":{"text":"Compare with the target"},"started_at":"2027-01-02T13:57:26.558358241Z","finished_at":"2027-01-02T13:57:26.562665212Z"},{"name":{"text":"Write partitions"},"started_at":"2027-01-02T13:57:26.562665632Z","finished_at":"2027-01-02T13:57:26.572779708Z"},{"name":{"text":"Check"},"started_at":"2027-01-02T13:57:26.572780179Z","finished_at":"2027-01-02T13:57:26.588581065Z"}]','{"mode":"merge","read":36,"written":36,"rejected":0,"bytes_uploaded":1439,"partitions_written":3,"target_rows":36,"read_at":"2027-01-02T13:57:26.505643Z"}',NULL,36,0,'2027-01-02 13:57:26.389909+00:00','2027-01-02 13:57:26.471288+00:00','2027-01-02 13:57:26.588596+00:00');
INSERT INTO runs VALUES(7,20,1,NULL,NULL,'sync','manual','demo','20270101','2027-01-01 18:00:00+00:00',0,'','',NULL,1,'succeeded',0,'','','""',NULL,NULL,1,0,0,'127.0.0.1:42895/demo/default/sample_daily_sales',NULL,0,8,'host1-8588-ALUM',NULL,NULL,'{"rows":0,"total":0,"bytes_uploaded":0,"rows_per_second":0,"time_left":0}','[{"name":{"text":"Statement 1 of 2","format":"Statement %d of %d","args":["1","2"]},"started_at":"2027-01-02T13:57:26.623039272Z","finished_at":"2027-01-02T13:57:26.627468866Z"},{"name":{"text":"Statement 2 of 2","format":"Statement %d of %d","args":["2","2"]},"started_at":"2027-01-02T13:57:26.627479902Z","finished_at":"2027-01-02T13:57:26.641461097Z"}]','{"mode":"sql","read":0,"written":0,"rejected":0,"bytes_uploaded":0,"target_rows":0}',NULL,0,0,'2027-01-02 13:57:26.391273+00:00','2027-01-02 13:57:26.621683+00:00','2027-01-02 13:57:26.641478+00:00');
INSERT INTO runs VALUES(8,21,1,NULL,NULL,'sync','manual','demo','20270101','2027-01-01 16:00:00+00:00',0,'','',NULL,1,'succeeded',0,'','','""',NULL,NULL,1,0,0,'127.0.0.1:42895/demo/default/sample_access_log',3,4,3,'host1-8588-ALUM',NULL,NULL,'{"rows":432,"total":432,"bytes_uploaded":22918,"rows_per_second":20953.05656835399,"time_left":0,"slow_side":"reading"}','[{"name":{"text":"Plan"},"started_at":"2027-01-02T13:57:26.407973452Z","finished_at":"2027-01-02T13:57:26.417728592Z"},{"name":{"text":"Copy rows to staging"},"started_at":"2027-01-02T13:57:26.417729283Z","finished_at":"2027-01-02T13:57:26.438350275Z"},{"name":{"text":"Compare with the target"},"started_at":"2027-01-02T13:57:26.438350806Z","finished_at":"2027-01-02T13:57:26.469264411Z"},{"name":{"text":"Write partitions"},"started_at":"2027-01-02T13:57:26.469265002Z","finished_at":"2027-01-02T13:57:26.492128513Z"},{"name":{"text":"Check"},"started_at":"2027-01-02T13:57:26.492129275Z","finished_at":"2027-01-02T13:57:26.507842189Z"}]','{"mode":"append","read":432,"written":432,"rejected":0,"bytes_uploaded":22918,"partitions_written":4,"target_rows":432,"read_at":"2027-01-02T13:57:26.41772707Z"}',NULL,432,0,'2027-01-02 13:57:26.396634+00:00','2027-01-02 13:57:26.407102+00:00','2027-01-02 13:57:26.507854+00:00');
INSERT INTO runs VALUES(9,23,1,2,NULL,'sync','manual','demo','20270101','2027-01-01 18:00:00+00:00',0,'','',NULL,1,'succeeded',0,'','','""',NULL,NULL,1,0,0,'127.0.0.1:42895/demo/default/ods_order_log',1,4,9,'host1-8588-ALUM',NULL,NULL,'{"rows":61,"total":61,"bytes_uploaded":1347,"rows_per_second":1791.3280224666598,"time_left":0,"slow_side":"reading"}','[{"name":{"text":"Plan"},"started_at":"2027-01-02T13:57:26.980353619Z","finished_at":"2027-01-02T13:57:27.03053027Z"},{"name":{"text":"Copy rows to staging"},"started_at":"2027-01-02T13:57:27.030530851Z","finished_at":"2027-01-02T13:57:27.064589026Z"},{"name":{"text":"Compare with the target"},"started_at":"2027-01-02T13:57:27.064589597Z","finished_at":"2027-01-02T13:57:27.070397127Z"},{"name":{"text":"Write partitions"},"started_at":"2027-01-02T13:57:27.070397568Z","finished_at":"2027-01-02T13:57:27.077416242Z"},{"name":{"text":"Check"},"started_at":"2027-01-02T13:57:27.077416733Z","finished_at":"2027-01-02T13:57:27.083146828Z"}]','{"mode":"window","read":61,"written":61,"rejected":0,"bytes_uploaded":1347,"partitions_written":3,"target_rows":61,"read_at":"2027-01-02T13:57:27.020604Z"}',NULL,61,0,'2027-01-02 13:57:26.944027+00:00','2027-01-02 13:57:26.979887+00:00','2027-01-02 13:57:27.083158+00:00');
INSERT INTO runs VALUES(10,22,1,2,NULL,'sync','manual','demo','20270101','2027-01-01 18:00:00+00:00',0,'','',NULL,1,'succeeded',0,'','','""',NULL,NULL,1,0,0,'127.0.0.1:42895/demo/default/ods_categories',1,3,10,'host1-8588-ALUM',NULL,NULL,'{"rows":8,"total":8,"bytes_uploaded":201,"rows_per_second":2888.028256468461,"time_left":0,"slow_side":"reading"}','[{"name":{"text":"Plan"},"started_at":"2027-01-02T13:57:26.9820685Z","finished_at":"2027-01-02T13:57:27.013651219Z"},{"name":{"text":"Copy rows"},"started_at":"2027-01-02T13:57:27.01365174Z","finished_at":"2027-01-02T13:57:27.016423979Z"},{"name":{"text":"Commit"},"started_at":"2027-01-02T13:57:27.016424419Z","finished_at":"2027-01-02T13:57:27.018034623Z"},{"name":{"text":"Check"},"started_at":"2027-01-02T13:57:27.018035074Z","finished_at":"2027-01-02T13:57:27.021817481Z"}]','{"mode":"replace","read":8,"written":8,"rejected":0,"bytes_uploaded":201,"target_rows":8,"read_at":"2027-01-02T13:57:27.013337Z"}',NULL,8,0,'2027-01-02 13:57:26.944027+00:00','2027-01-02 13:57:26.980429+00:00','2027-01-02 13:57:27.022023+00:00');
INSERT INTO runs VALUES(11,24,1,NULL,NULL,'sync','manual','demo','20270101','2027-01-02 03:30:00+00:00',0,'','',NULL,1,'succeeded',0,'','','""',NULL,NULL,1,0,0,'127.0.0.1:42895/demo/default/ods_carts',4,1,11,'host1-8588-ALUM',NULL,NULL,'{"rows":1,"total":1,"bytes_uploaded":70,"rows_per_second":42.50626276649036,"time_left":0,"slow_side":"reading"}','[{"name":{"text":"Plan"},"started_at":"2027-01-02T13:57:26.97924891Z","finished_at":"2027-01-02T13:57:27.013927371Z"},{"name":{"text":"Copy rows to staging"},"started_at":"2027-01-02T13:57:27.013927782Z","finished_at":"2027-01-02T13:57:27.037456181Z"},{"name":{"text":"Compare with the target"},"started_at":"2027-01-02T13:57:27.037456842Z","finished_at":"2027-01-02T13:57:27.042345696Z"},{"name":{"text":"Write partitions"},"started_at":"2027-01-02T13:57:27.042346367Z","finished_at":"2027-01-02T13:57:27.048890132Z"},{"name":{"text":"Check"},"started_at":"2027-01-02T13:57:27.048890693Z","finished_at":"2027-01-02T13:57:27.062066419Z"}]','{"mode":"merge","read":1,"written":1,"rejected":0,"bytes_uploaded":70,"partitions_written":1,"target_rows":1,"read_at":"2027-01-02T13:57:27.008Z"}',NULL,1,0,'2027-01-02 13:57:26.947085+00:00','2027-01-02 13:57:26.978694+00:00','2027-01-02 13:57:27.062081+00:00');
INSERT INTO runs VALUES(12,25,1,NULL,NULL,'sync','manual','demo','20270101','2027-01-01 16:00:00+00:00',0,'','',NULL,1,'succeeded',1,'','','""',NULL,NULL,1,0,0,'127.0.0.1:42895/demo/default/ods_prices',5,4,12,'host1-8588-ALUM',NULL,NULL,'{"rows":2,"total":2,"bytes_uploaded":56,"rows_per_second":780.678214198585,"time_left":0,"slow_side":"reading"}','[{"name":{"text":"Plan"},"started_at":"2027-01-02T13:57:26.978886324Z","finished_at":"2027-01-02T13:57:26.990147667Z"},{"name":{"text":"Copy rows"},"started_at":"2027-01-02T13:57:26.990148438Z","finished_at":"2027-01-02T13:57:26.992712727Z"},{"name":{"text":"Commit"},"started_at":"2027-01-02T13:57:26.992713328Z","finished_at":"2027-01-02T13:57:26.996315216Z"},{"name":{"text":"Check"},"started_at":"2027-01-02T13:57:26.996315877Z","finished_at":"2027-01-02T13:57:27.00138809Z"}]','{"mode":"append","read":2,"written":1,"rejected":1,"bytes_uploaded":56,"target_rows":1,"read_at":"2027-01-02T13:57:26.990147357Z","notices":[{"text":"1 row was rejected, which the job tolerates.","format":"%d {row was|rows were} rejected, which the job tolerates.","args":["1"]}]}',NULL,1,0,'2027-01-02 13:57:26.949577+00:00','2027-01-02 13:57:26.978078+00:00','2027-01-02 13:57:27.0014+00:00');
INSERT INTO runs VALUES(13,26,1,NULL,NULL,'sync','manual','demo','20270101','2027-01-01 16:00:00+00:00',0,'','',NULL,1,'failed',0,'','','""',NULL,NULL,1,0,0,'127.0.0.1:42895/demo/default/strict_prices',5,4,13,'host1-8588-ALUM',NULL,NULL,'{"rows":0,"total":0,"bytes_uploaded":0,"rows_per_second":0,"time_left":0,"slow_side":"reading"}','[{"name":{"text":"Plan"},"started_at":"2027-01-02T13:57:26.979806463Z","finished_at":"2027-01-02T13:57:26.990584354Z"},{"name":{"text":"Copy rows"},"started_at":"2027-01-02T13:57:26.990584775Z","finished_at":"2027-01-02T13:57:26.99936571Z"}]','{"mode":"replace","read":2,"written":0,"rejected":1,"bytes_uploaded":0,"target_rows":0,"read_at":"2027-01-02T13:57:26.990584084Z"}','{"kind":"data","message":{"text":"The row prices/1.csv:3 was rejected at column price: unknown is not a value of type DECIMAL(10,2).","format":"The row %s was rejected at column %s: %s","args":["prices/1.csv:3","price",{"text":"unknown is not a value of type DECIMAL(10,2).","format":"%s is not a value of type %s.","args":["unknown","DECIMAL(10,2)"]}]},"fix":{"text":"The target is unchanged. Correct the row in the source, or let the job tolerate bad rows (max_rejects)."}}',0,0,'2027-01-02 13:57:26.951475+00:00','2027-01-02 13:57:26.97932+00:00','2027-01-02 13:57:26.99938+00:00');
INSERT INTO runs VALUES(14,28,1,NULL,NULL,'sync','manual','demo','20270101','2027-01-01 16:00:00+00:00',0,'','',NULL,1,'succeeded',0,'','','""',NULL,NULL,1,0,0,'127.0.0.1:42895/demo/default/busy_users',1,3,15,'host1-8588-ALUM',NULL,NULL,'{"rows":14,"total":14,"bytes_uploaded":203,"rows_per_second":1944.4863049135085,"time_left":0,"slow_side":"reading"}','[{"name":{"text":"Plan"},"started_at":"2027-01-02T13:57:27.029218652Z","finished_at":"2027-01-02T13:57:27.057614202Z"},{"name":{"text":"Copy rows"},"started_at":"2027-01-02T13:57:27.057614863Z","finished_at":"2027-01-02T13:57:27.064816941Z"},{"name":{"text":"Commit"},"started_at":"2027-01-02T13:57:27.064817392Z","finished_at":"2027-01-02T13:57:27.066963466Z"},{"name":{"text":"Check"},"started_at":"2027-01-02T13:57:27.066964047Z","finished_at":"2027-01-02T13:57:27.068981208Z"}]','{"mode":"replace","read":14,"written":14,"rejected":0,"bytes_uploaded":203,"target_rows":14,"read_at":"2027-01-02T13:57:27.057213Z"}',NULL,14,0,'2027-01-02 13:57:26.953277+00:00','2027-01-02 13:57:27.028588+00:00','2027-01-02 13:57:27.068999+00:00');
INSERT INTO runs VALUES(15,27,1,NULL,NULL,'sync','upstream','','20270101','2027-01-01 16:00:00+00:00',0,'','',NULL,1,'failed',0,'','','""',NULL,NULL,1,0,0,'job 27',NULL,0,14,'host1-8588-ALUM',NULL,NULL,'{"rows":0,"total":0,"bytes_uploaded":0,"rows_per_second":0,"time_left":0}','[{"name":{"text":"Statement 1 of 1","format":"Statement %d of %d","args":["1","1"]},"started_at":"2027-01-02T13:57:27.030319916Z","finished_at":"2027-01-02T13:57:27.033227367Z"}]','{"mode":"sql","read":0,"written":0,"rejected":0,"bytes_uploaded":0,"target_rows":0}','{"kind":"not_found","message":{"text":"The table does not exist in MaxCompute."},"fix":{"text":"Check its name, and the connection''s project and schema."},"code":"ODPS-0130131","detail":"ODPS-0130131:Table not found - table demo.no_such_table cannot be resolved; instance 2027010213572766416a2f44da5"}',0,0,'2027-01-02 13:57:27.0014+00:00','2027-01-02 13:57:27.029723+00:00','2027-01-02 13:57:27.033237+00:00');
INSERT INTO runs VALUES(16,25,1,NULL,NULL,'sync','manual','demo','20270101','2027-01-01 16:00:00+00:00',0,'','',NULL,1,'succeeded',1,'','','""',NULL,NULL,1,0,0,'127.0.0.1:42895/demo/default/ods_prices',5,4,16,'host1-8588-ALUM',NULL,NULL,'{"rows":1,"total":1,"bytes_uploaded":57,"rows_per_second":250.50319829958428,"time_left":0,"slow_side":"reading"}','[{"name":{"text":"Plan"},"started_at":"2027-01-02T13:57:27.182642333Z","finished_at":"2027-01-02T13:57:27.18523891Z"},{"name":{"text":"Copy rows"},"started_at":"2027-01-02T13:57:27.185239531Z","finished_at":"2027-01-02T13:57:27.191050242Z"},{"name":{"text":"Commit"},"started_at":"2027-01-02T13:57:27.191050752Z","finished_at":"2027-01-02T13:57:27.19258961Z"},{"name":{"text":"Check"},"started_at":"2027-01-02T13:57:27.192590041Z","finished_at":"2027-01-02T13:57:27.194361345Z"}]','{"mode":"append","read":1,"written":1,"rejected":0,"bytes_uploaded":57,"target_rows":2,"read_at":"2027-01-02T13:57:27.18523876Z","notices":[{"text":"The source has a new column, currency. It is held back until someone approves it.","format":"The source has a new column, %s. It is held back until someone approves it.","args":["currency"]}],"changes":[{"column":"currency","kind":"added","type":"STRING"}]}',NULL,1,0,'2027-01-02 13:57:27.159035+00:00','2027-01-02 13:57:27.181988+00:00','2027-01-02 13:57:27.195024+00:00');
INSERT INTO runs VALUES(17,18,1,NULL,NULL,'verify','manual','demo','20270101','2027-01-01 18:00:00+00:00',0,'','',NULL,1,'succeeded',0,'','','""',NULL,NULL,1,0,0,'127.0.0.1:42895/demo/default/sample_users',1,4,17,'host1-8588-ALUM',NULL,NULL,'{"rows":18,"total":18,"bytes_uploaded":0,"rows_per_second":6599.05809444132,"time_left":0,"slow_side":"reading"}','[{"name":{"text":"Plan"},"started_at":"2027-01-02T13:57:27.181814613Z","finished_at":"2027-01-02T13:57:27.190170603Z"},{"name":{"text":"Read the source"},"started_at":"2027-01-02T13:57:27.190171064Z","finished_at":"2027-01-02T13:57:27.190919241Z"},{"name":{"text":"Read the target"},"started_at":"2027-01-02T13:57:27.190919481Z","finished_at":"2027-01-02T13:57:27.193836096Z"},{"name":{"text":"Compare"},"started_at":"2027-01-02T13:57:27.193836507Z","finished_at":"2027-01-02T13:57:27.193880572Z"}]','{"mode":"merge","read":18,"written":0,"rejected":0,"bytes_uploaded":0,"target_rows":18,"read_at":"2027-01-02T13:57:27.190383Z","verification":{"partitions":[{"name":"20261230","source_rows":6,"target_rows":6},{"name":"20261231","source_rows":6,"target_rows":6},{"name":"20270101","source_rows":6,"target_rows":6}]}}',NULL,0,0,'2027-01-02 13:57:27.16236+00:00','2027-01-02 13:57:27.1809+00:00','2027-01-02 13:57:27.193898+00:00');
INSERT INTO runs VALUES(18,27,1,NULL,NULL,'sync','upstream','','20270101','2027-01-01 16:00:00+00:00',0,'','',NULL,1,'failed',0,'','','""',NULL,NULL,1,0,0,'job 27',NULL,0,18,'host1-8588-ALUM',NULL,NULL,'{"rows":0,"total":0,"bytes_uploaded":0,"rows_per_second":0,"time_left":0}','[{"name":{"text":"Statement 1 of 1","format":"Statement %d of %d","args":["1","1"]},"started_at":"2027-01-02T13:57:27.232955297Z","finished_at":"2027-01-02T13:57:27.236011671Z"}]','{"mode":"sql","read":0,"written":0,"rejected":0,"bytes_uploaded":0,"target_rows":0}','{"kind":"not_found","message":{"text":"The table does not exist in MaxCompute."},"fix":{"text":"Check its name, and the connection''s project and schema."},"code":"ODPS-0130131","detail":"ODPS-0130131:Table not found - table demo.no_such_table cannot be resolved; instance 2027010213572766416a2f44e57"}',0,0,'2027-01-02 13:57:27.195024+00:00','2027-01-02 13:57:27.232291+00:00','2027-01-02 13:57:27.236021+00:00');
INSERT INTO runs VALUES(19,29,1,NULL,1,'sync','backfill','demo','20240309','2024-03-09 16:00:00+00:00',0,'','',NULL,3,'running',0,'','','""',NULL,NULL,1,0,0,'127.0.0.1:42895/demo/default/slow',1,3,19,'host1-8588-ALUM','2027-01-02 13:58:28.457054+00:00',NULL,'{"rows":0,"total":0,"bytes_uploaded":0,"rows_per_second":0,"time_left":0}',NULL,NULL,NULL,0,0,'2027-01-02 13:57:28.399908+00:00','2027-01-02 13:57:28.447244+00:00',NULL);
INSERT INTO runs VALUES(20,29,1,NULL,1,'sync','backfill','demo','20240310','2024-03-10 16:00:00+00:00',0,'','',NULL,3,'waiting',0,'earlier_run','19','{"text":"Waiting for run 19 of this job, for business date 20240309.","format":"Waiting for run %s of this job, for business date %s.","args":["19","20240309"]}',NULL,NULL,0,0,0,'127.0.0.1:42895/demo/default/slow',1,0,0,'',NULL,NULL,'{"rows":0,"total":0,"bytes_uploaded":0,"rows_per_second":0,"time_left":0}',NULL,NULL,NULL,0,0,'2027-01-02 13:57:28.399908+00:00',NULL,NULL);
CREATE TABLE log_lines (
    run_id  BIGINT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    attempt INTEGER NOT NULL,
    line    BIGINT NOT NULL,
    at      TIMESTAMP NOT NULL,
    level   TEXT NOT NULL,
    message TEXT NOT NULL,
    search  TEXT NOT NULL,
    PRIMARY KEY (run_id, attempt, line)
);
INSERT INTO log_lines VALUES(1,1,1,'2027-01-02 13:57:26.408714+00:00','info','{"text":"Attempt 1 for business date 20270101 begins on host1, with version 1 of the job.","format":"Attempt %d for business date %s begins on %s, with version %s of the job.","args":["1","20270101","host1","1"]}',replace('attempt 1 for business date 20270101 begins on host1, with version 1 of the job.\n第 1 次尝试开始：业务日期 20270101，机器 host1，任务版本 1。','\n',char(10)));
INSERT INTO log_lines VALUES(1,1,2,'2027-01-02 13:57:26.421228+00:00','info','{"text":"Creating the table sample_products.","format":"Creating the table %s.","args":["sample_products"]}',replace('creating the table sample_products.\n正在创建表 sample_products。','\n',char(10)));
INSERT INTO log_lines VALUES(1,1,3,'2027-01-02 13:57:26.437491+00:00','info','{"text":"Committing upload 2027010213572666416a2f44ba7: 36 rows.","format":"Committing upload %s: %d {row|rows}.","args":["2027010213572666416a2f44ba7","36"]}',replace('committing upload 2027010213572666416a2f44ba7: 36 rows.\n正在提交上传 2027010213572666416a2f44ba7：共 36 行。','\n',char(10)));
INSERT INTO log_lines VALUES(1,1,4,'2027-01-02 13:57:26.44608+00:00','info','{"text":"Checked: sample_products holds 36 rows.","format":"Checked: %s holds %d {row|rows}.","args":["sample_products","36"]}',replace('checked: sample_products holds 36 rows.\n核对通过：sample_products 共 36 行。','\n',char(10)));
INSERT INTO log_lines VALUES(1,1,5,'2027-01-02 13:57:26.446158+00:00','info','{"text":"The run succeeded."}',replace('the run succeeded.\n运行成功。','\n',char(10)));
INSERT INTO log_lines VALUES(2,1,1,'2027-01-02 13:57:26.409322+00:00','info','{"text":"Attempt 1 for business date 20270101 begins on host1, with version 1 of the job.","format":"Attempt %d for business date %s begins on %s, with version %s of the job.","args":["1","20270101","host1","1"]}',replace('attempt 1 for business date 20270101 begins on host1, with version 1 of the job.\n第 1 次尝试开始：业务日期 20270101，机器 host1，任务版本 1。','\n',char(10)));
INSERT INTO log_lines VALUES(2,1,2,'2027-01-02 13:57:26.421189+00:00','info','{"text":"Creating the table sample_addresses.","format":"Creating the table %s.","args":["sample_addresses"]}',replace('creating the table sample_addresses.\n正在创建表 sample_addresses。','\n',char(10)));
INSERT INTO log_lines VALUES(2,1,3,'2027-01-02 13:57:26.445692+00:00','info','{"text":"Committing upload 2027010213572666416a2f44bb9: 18 rows.","format":"Committing upload %s: %d {row|rows}.","args":["2027010213572666416a2f44bb9","18"]}',replace('committing upload 2027010213572666416a2f44bb9: 18 rows.\n正在提交上传 2027010213572666416a2f44bb9：共 18 行。','\n',char(10)));
INSERT INTO log_lines VALUES(2,1,4,'2027-01-02 13:57:26.449725+00:00','info','{"text":"Checked: sample_addresses (pt=20270101) holds 18 rows.","format":"Checked: %s holds %d {row|rows}.","args":["sample_addresses (pt=20270101)","18"]}',replace('checked: sample_addresses (pt=20270101) holds 18 rows.\n核对通过：sample_addresses (pt=20270101) 共 18 行。','\n',char(10)));
INSERT INTO log_lines VALUES(2,1,5,'2027-01-02 13:57:26.46434+00:00','info','{"text":"The run succeeded."}',replace('the run succeeded.\n运行成功。','\n',char(10)));
INSERT INTO log_lines VALUES(8,1,1,'2027-01-02 13:57:26.407736+00:00','info','{"text":"Attempt 1 for business date 20270101 begins on host1, with version 1 of the job.","format":"Attempt %d for business date %s begins on %s, with version %s of the job.","args":["1","20270101","host1","1"]}',replace('attempt 1 for business date 20270101 begins on host1, with version 1 of the job.\n第 1 次尝试开始：业务日期 20270101，机器 host1，任务版本 1。','\n',char(10)));
INSERT INTO log_lines VALUES(8,1,2,'2027-01-02 13:57:26.409481+00:00','info','{"text":"Creating the table sample_access_log.","format":"Creating the table %s.","args":["sample_access_log"]}',replace('creating the table sample_access_log.\n正在创建表 sample_access_log。','\n',char(10)));
INSERT INTO log_lines VALUES(8,1,3,'2027-01-02 13:57:26.469267+00:00','info','{"text":"Writing 4 partitions: 20261230, 20261231, 20270101, 20270102.","format":"Writing %d {partition|partitions}: %s.","args":["4","20261230, 20261231, 20270101, 20270102"]}',replace('writing 4 partitions: 20261230, 20261231, 20270101, 20270102.\n正在写入 4 个分区：20261230, 20261231, 20270101, 20270102。','\n',char(10)));
INSERT INTO log_lines VALUES(8,1,4,'2027-01-02 13:57:26.49858+00:00','info','{"text":"Checked: what was written holds 432 rows, as it should.","format":"Checked: what was written holds %d {row|rows}, as it should.","args":["432"]}',replace('checked: what was written holds 432 rows, as it should.\n核对通过：写入的部分共 432 行，与预期一致。','\n',char(10)));
INSERT INTO log_lines VALUES(8,1,5,'2027-01-02 13:57:26.507854+00:00','info','{"text":"The run succeeded."}',replace('the run succeeded.\n运行成功。','\n',char(10)));
INSERT INTO log_lines VALUES(3,1,1,'2027-01-02 13:57:26.472715+00:00','info','{"text":"Attempt 1 for business date 20270101 begins on host1, with version 1 of the job.","format":"Attempt %d for business date %s begins on %s, with version %s of the job.","args":["1","20270101","host1","1"]}',replace('attempt 1 for business date 20270101 begins on host1, with version 1 of the job.\n第 1 次尝试开始：业务日期 20270101，机器 host1，任务版本 1。','\n',char(10)));
INSERT INTO log_lines VALUES(3,1,2,'2027-01-02 13:57:26.509046+00:00','info','{"text":"Creating the table sample_stock.","format":"Creating the table %s.","args":["sample_stock"]}',replace('creating the table sample_stock.\n正在创建表 sample_stock。','\n',char(10)));
INSERT INTO log_lines VALUES(3,1,3,'2027-01-02 13:57:26.539261+00:00','info','{"text":"Committing upload 2027010213572666416a2f44c61: 10 rows.","format":"Committing upload %s: %d {row|rows}.","args":["2027010213572666416a2f44c61","10"]}',replace('committing upload 2027010213572666416a2f44c61: 10 rows.\n正在提交上传 2027010213572666416a2f44c61：共 10 行。','\n',char(10)));
INSERT INTO log_lines VALUES(3,1,4,'2027-01-02 13:57:26.553816+00:00','info','{"text":"Checked: sample_stock holds 10 rows.","format":"Checked: %s holds %d {row|rows}.","args":["sample_stock","10"]}',replace('checked: sample_stock holds 10 rows.\n核对通过：sample_stock 共 10 行。','\n',char(10)));
INSERT INTO log_lines VALUES(3,1,5,'2027-01-02 13:57:26.553878+00:00','info','{"text":"The run succeeded."}',replace('the run succeeded.\n运行成功。','\n',char(10)));
INSERT INTO log_lines VALUES(4,1,1,'2027-01-02 13:57:26.470358+00:00','info','{"text":"Attempt 1 for business date 20270101 begins on host1, with version 1 of the job.","format":"Attempt %d for business date %s begins on %s, with version %s of the job.","args":["1","20270101","host1","1"]}',replace('attempt 1 for business date 20270101 begins on host1, with version 1 of the job.\n第 1 次尝试开始：业务日期 20270101，机器 host1，任务版本 1。','\n',char(10)));
INSERT INTO log_lines VALUES(4,1,2,'2027-01-02 13:57:26.497138+00:00','info','{"text":"Reading the rows created before 2027-01-02 00:00:00.","format":"Reading the rows created before %s.","args":["2027-01-02 00:00:00"]}',replace('reading the rows created before 2027-01-02 00:00:00.\n读取 2027-01-02 00:00:00 之前创建的行。','\n',char(10)));
INSERT INTO log_lines VALUES(4,1,3,'2027-01-02 13:57:26.502962+00:00','info','{"text":"Creating the table sample_payments.","format":"Creating the table %s.","args":["sample_payments"]}',replace('creating the table sample_payments.\n正在创建表 sample_payments。','\n',char(10)));
INSERT INTO log_lines VALUES(4,1,4,'2027-01-02 13:57:26.542058+00:00','info','{"text":"Writing 3 partitions: 20261230, 20261231, 20270101.","format":"Writing %d {partition|partitions}: %s.","args":["3","20261230, 20261231, 20270101"]}',replace('writing 3 partitions: 20261230, 20261231, 20270101.\n正在写入 3 个分区：20261230, 20261231, 20270101。','\n',char(10)));
INSERT INTO log_lines VALUES(4,1,5,'2027-01-02 13:57:26.567212+00:00','info','{"text":"Checked: what was written holds 25 rows, as it should.","format":"Checked: what was written holds %d {row|rows}, as it should.","args":["25"]}',replace('checked: what was written holds 25 rows, as it should.\n核对通过：写入的部分共 25 行，与预期一致。','\n',char(10)));
INSERT INTO log_lines VALUES(4,1,6,'2027-01-02 13:57:26.571794+00:00','info','{"text":"The run succeeded."}',replace('the run succeeded.\n运行成功。','\n',char(10)));
INSERT INTO log_lines VALUES(5,1,1,'2027-01-02 13:57:26.471124+00:00','info','{"text":"Attempt 1 for business date 20270101 begins on host1, with version 1 of the job.","format":"Attempt %d for business date %s begins on %s, with version %s of the job.","args":["1","20270101","host1","1"]}',replace('attempt 1 for business date 20270101 begins on host1, with version 1 of the job.\n第 1 次尝试开始：业务日期 20270101，机器 host1，任务版本 1。','\n',char(10)));
INSERT INTO log_lines VALUES(5,1,2,'2027-01-02 13:57:26.49965+00:00','info','{"text":"This is the first load, so it reads every row."}',replace('this is the first load, so it reads every row.\n这是首次加载，将读取全部数据。','\n',char(10)));
INSERT INTO log_lines VALUES(5,1,3,'2027-01-02 13:57:26.503874+00:00','info','{"text":"Creating the table sample_users.","format":"Creating the table %s.","args":["sample_users"]}',replace('creating the table sample_users.\n正在创建表 sample_users。','\n',char(10)));
INSERT INTO log_lines VALUES(5,1,4,'2027-01-02 13:57:26.559256+00:00','info','{"text":"Writing 3 partitions: 20261230, 20261231, 20270101.","format":"Writing %d {partition|partitions}: %s.","args":["3","20261230, 20261231, 20270101"]}',replace('writing 3 partitions: 20261230, 20261231, 20270101.\n正在写入 3 个分区：20261230, 20261231, 20270101。','\n',char(10)));
INSERT INTO log_lines VALUES(5,1,5,'2027-01-02 13:57:26.568005+00:00','info','{"text":"Checked: what was written holds 18 rows, as it should.","format":"Checked: what was written holds %d {row|rows}, as it should.","args":["18"]}',replace('checked: what was written holds 18 rows, as it should.\n核对通过：写入的部分共 18 行，与预期一致。','\n',char(10)));
INSERT INTO log_lines VALUES(5,1,6,'2027-01-02 13:57:26.5807+00:00','info','{"text":"The run succeeded."}',replace('the run succeeded.\n运行成功。','\n',char(10)));
INSERT INTO log_lines VALUES(6,1,1,'2027-01-02 13:57:26.471892+00:00','info','{"text":"Attempt 1 for business date 20270101 begins on host1, with version 1 of the job.","format":"Attempt %d for business date %s begins on %s, with version %s of the job.","args":["1","20270101","host1","1"]}',replace('attempt 1 for business date 20270101 begins on host1, with version 1 of the job.\n第 1 次尝试开始：业务日期 20270101，机器 host1，任务版本 1。','\n',char(10)));
INSERT INTO log_lines VALUES(6,1,2,'2027-01-02 13:57:26.509156+00:00','info','{"text":"This is the first load, so it reads every row."}',replace('this is the first load, so it reads every row.\n这是首次加载，将读取全部数据。','\n',char(10)));
INSERT INTO log_lines VALUES(6,1,3,'2027-01-02 13:57:26.50969+00:00','info','{"text":"Creating the table sample_orders.","format":"Creating the table %s.","args":["sample_orders"]}',replace('creating the table sample_orders.\n正在创建表 sample_orders。','\n',char(10)));
INSERT INTO log_lines VALUES(6,1,4,'2027-01-02 13:57:26.562677+00:00','info','{"text":"Writing 3 partitions: 20261230, 20261231, 20270101.","format":"Writing %d {partition|partitions}: %s.","args":["3","20261230, 20261231, 20270101"]}',replace('writing 3 partitions: 20261230, 20261231, 20270101.\n正在写入 3 个分区：20261230, 20261231, 20270101。','\n',char(10)));
INSERT INTO log_lines VALUES(6,1,5,'2027-01-02 13:57:26.581564+00:00','info','{"text":"Checked: what was written holds 36 rows, as it should.","format":"Checked: what was written holds %d {row|rows}, as it should.","args":["36"]}',replace('checked: what was written holds 36 rows, as it should.\n核对通过：写入的部分共 36 行，与预期一致。','\n',char(10)));
INSERT INTO log_lines VALUES(6,1,6,'2027-01-02 13:57:26.588596+00:00','info','{"text":"The run succeeded."}',replace('the run succeeded.\n运行成功。','\n',char(10)));
INSERT INTO log_lines VALUES(7,1,1,'2027-01-02 13:57:26.62276+00:00','info','{"text":"Attempt 1 for business date 20270101 begins on host1, with version 1 of the job.","format":"Attempt %d for business date %s begins on %s, with version %s of the job.","args":["1","20270101","host1","1"]}',replace('attempt 1 for business date 20270101 begins on host1, with version 1 of the job.\n第 1 次尝试开始：业务日期 20270101，机器 host1，任务版本 1。','\n',char(10)));
INSERT INTO log_lines VALUES(7,1,2,'2027-01-02 13:57:26.626882+00:00','info','{"text":"MaxCompute runs it as instance 2027010213572666416a2f44d0c.","format":"MaxCompute runs it as instance %s.","args":["2027010213572666416a2f44d0c"]}',replace('maxcompute runs it as instance 2027010213572666416a2f44d0c.\nmaxcompute 实例 id：2027010213572666416a2f44d0c。','\n',char(10)));
INSERT INTO log_lines VALUES(7,1,3,'2027-01-02 13:57:26.640814+00:00','info','{"text":"MaxCompute runs it as instance 2027010213572666416a2f44d13.","format":"MaxCompute runs it as instance %s.","args":["2027010213572666416a2f44d13"]}',replace('maxcompute runs it as instance 2027010213572666416a2f44d13.\nmaxcompute 实例 id：2027010213572666416a2f44d13。','\n',char(10)));
INSERT INTO log_lines VALUES(7,1,4,'2027-01-02 13:57:26.641478+00:00','info','{"text":"The run succeeded."}',replace('the run succeeded.\n运行成功。','\n',char(10)));
INSERT INTO log_lines VALUES(13,1,1,'2027-01-02 13:57:26.979745+00:00','info','{"text":"Attempt 1 for business date 20270101 begins on host1, with version 1 of the job.","format":"Attempt %d for business date %s begins on %s, with version %s of the job.","args":["1","20270101","host1","1"]}',replace('attempt 1 for business date 20270101 begins on host1, with version 1 of the job.\n第 1 次尝试开始：业务日期 20270101，机器 host1，任务版本 1。','\n',char(10)));
INSERT INTO log_lines VALUES(13,1,2,'2027-01-02 13:57:26.987065+00:00','info','{"text":"Creating the table strict_prices.","format":"Creating the table %s.","args":["strict_prices"]}',replace('creating the table strict_prices.\n正在创建表 strict_prices。','\n',char(10)));
INSERT INTO log_lines VALUES(13,1,3,'2027-01-02 13:57:26.995449+00:00','info','{"text":"Dropping the empty table strict_prices again.","format":"Dropping the empty table %s again.","args":["strict_prices"]}',replace('dropping the empty table strict_prices again.\n删除刚创建的空表 strict_prices。','\n',char(10)));
INSERT INTO log_lines VALUES(13,1,4,'2027-01-02 13:57:26.99938+00:00','error','{"text":"The row prices/1.csv:3 was rejected at column price: unknown is not a value of type DECIMAL(10,2). The target is unchanged. Correct the row in the source, or let the job tolerate bad rows (max_rejects).","format":"%s %s","args":[{"text":"The row prices/1.csv:3 was rejected at column price: unknown is not a value of type DECIMAL(10,2).","format":"The row %s was rejected at column %s: %s","args":["prices/1.csv:3","price",{"text":"unknown is not a value of type DECIMAL(10,2).","format":"%s is not a value of type %s.","args":["unknown","DECIMAL(10,2)"]}]},{"text":"The target is unchanged. Correct the row in the source, or let the job tolerate bad rows (max_rejects)."}]}',replace('the row prices/1.csv:3 was rejected at column price: unknown is not a value of type decimal(10,2). the target is unchanged. correct the row in the source, or let the job tolerate bad rows (max_rejects).\n行 prices/1.csv:3 的字段 price 被拒绝：unknown 不是 decimal(10,2) 类型的值。目标表未被改动。请在源端修正该行，也可以允许任务容忍拒绝行（max_rejects）。','\n',char(10)));
INSERT INTO log_lines VALUES(12,1,1,'2027-01-02 13:57:26.978685+00:00','info','{"text":"Attempt 1 for business date 20270101 begins on host1, with version 1 of the job.","format":"Attempt %d for business date %s begins on %s, with version %s of the job.","args":["1","20270101","host1","1"]}',replace('attempt 1 for business date 20270101 begins on host1, with version 1 of the job.\n第 1 次尝试开始：业务日期 20270101，机器 host1，任务版本 1。','\n',char(10)));
INSERT INTO log_lines VALUES(12,1,2,'2027-01-02 13:57:26.97989+00:00','info','{"text":"Creating the table ods_prices.","format":"Creating the table %s.","args":["ods_prices"]}',replace('creating the table ods_prices.\n正在创建表 ods_prices。','\n',char(10)));
INSERT INTO log_lines VALUES(12,1,3,'2027-01-02 13:57:26.993912+00:00','info','{"text":"Committing upload 2027010213572666416a2f44d3c: 1 row.","format":"Committing upload %s: %d {row|rows}.","args":["2027010213572666416a2f44d3c","1"]}',replace('committing upload 2027010213572666416a2f44d3c: 1 row.\n正在提交上传 2027010213572666416a2f44d3c：共 1 行。','\n',char(10)));
INSERT INTO log_lines VALUES(12,1,4,'2027-01-02 13:57:27.00137+00:00','info','{"text":"Checked: ods_prices holds 1 row.","format":"Checked: %s holds %d {row|rows}.","args":["ods_prices","1"]}',replace('checked: ods_prices holds 1 row.\n核对通过：ods_prices 共 1 行。','\n',char(10)));
INSERT INTO log_lines VALUES(12,1,5,'2027-01-02 13:57:27.001376+00:00','warn','{"text":"1 row was rejected, which the job tolerates.","format":"%d {row was|rows were} rejected, which the job tolerates.","args":["1"]}',replace('1 row was rejected, which the job tolerates.\n1 行被拒绝，在任务的容许范围内。','\n',char(10)));
INSERT INTO log_lines VALUES(12,1,6,'2027-01-02 13:57:27.0014+00:00','info','{"text":"The run succeeded."}',replace('the run succeeded.\n运行成功。','\n',char(10)));
INSERT INTO log_lines VALUES(10,1,1,'2027-01-02 13:57:26.98201+00:00','info','{"text":"Attempt 1 for business date 20270101 begins on host1, with version 1 of the job.","format":"Attempt %d for business date %s begins on %s, with version %s of the job.","args":["1","20270101","host1","1"]}',replace('attempt 1 for business date 20270101 begins on host1, with version 1 of the job.\n第 1 次尝试开始：业务日期 20270101，机器 host1，任务版本 1。','\n',char(10)));
INSERT INTO log_lines VALUES(10,1,2,'2027-01-02 13:57:27.006334+00:00','info','{"text":"Creating the table ods_categories.","format":"Creating the table %s.","args":["ods_categories"]}',replace('creating the table ods_categories.\n正在创建表 ods_categories。','\n',char(10)));
INSERT INTO log_lines VALUES(10,1,3,'2027-01-02 13:57:27.016783+00:00','info','{"text":"Committing upload 2027010213572766416a2f44d73: 8 rows.","format":"Committing upload %s: %d {row|rows}.","args":["2027010213572766416a2f44d73","8"]}',replace('committing upload 2027010213572766416a2f44d73: 8 rows.\n正在提交上传 2027010213572766416a2f44d73：共 8 行。','\n',char(10)));
INSERT INTO log_lines VALUES(10,1,4,'2027-01-02 13:57:27.021777+00:00','info','{"text":"Checked: ods_categories holds 8 rows.","format":"Checked: %s holds %d {row|rows}.","args":["ods_categories","8"]}',replace('checked: ods_categories holds 8 rows.\n核对通过：ods_categories 共 8 行。','\n',char(10)));
INSERT INTO log_lines VALUES(10,1,5,'2027-01-02 13:57:27.022023+00:00','info','{"text":"The run succeeded."}',replace('the run succeeded.\n运行成功。','\n',char(10)));
INSERT INTO log_lines VALUES(15,1,1,'2027-01-02 13:57:27.030229+00:00','info','{"text":"Attempt 1 for business date 20270101 begins on host1, with version 1 of the job.","format":"Attempt %d for business date %s begins on %s, with version %s of the job.","args":["1","20270101","host1","1"]}',replace('attempt 1 for business date 20270101 begins on host1, with version 1 of the job.\n第 1 次尝试开始：业务日期 20270101，机器 host1，任务版本 1。','\n',char(10)));
INSERT INTO log_lines VALUES(15,1,2,'2027-01-02 13:57:27.032485+00:00','info','{"text":"MaxCompute runs it as instance 2027010213572766416a2f44da5.","format":"MaxCompute runs it as instance %s.","args":["2027010213572766416a2f44da5"]}',replace('maxcompute runs it as instance 2027010213572766416a2f44da5.\nmaxcompute 实例 id：2027010213572766416a2f44da5。','\n',char(10)));
INSERT INTO log_lines VALUES(15,1,3,'2027-01-02 13:57:27.033237+00:00','error','{"text":"The table does not exist in MaxCompute. Check its name, and the connection''s project and schema. (ODPS-0130131:Table not found - table demo.no_such_table cannot be resolved; instance 2027010213572766416a2f44da5)","format":"%s (%s)","args":[{"text":"The table does not exist in MaxCompute. Check its name, and the connection''s project and schema.","format":"%s %s","args":[{"text":"The table does not exist in MaxCompute."},{"text":"Check its name, and the connection''s project and schema."}]},"ODPS-0130131:Table not found - table demo.no_such_table cannot be resolved; instance 2027010213572766416a2f44da5"]}',replace('the table does not exist in maxcompute. check its name, and the connection''s project and schema. (odps-0130131:table not found - table demo.no_such_table cannot be resolved; instance 2027010213572766416a2f44da5)\nmaxcompute 中不存在该表。请检查表名，以及连接的项目和 schema。（odps-0130131:table not found - table demo.no_such_table cannot be resolved; instance 2027010213572766416a2f44da5）','\n',char(10)));
INSERT INTO log_lines VALUES(11,1,1,'2027-01-02 13:57:26.979185+00:00','info','{"text":"Attempt 1 for business date 20270101 begins on host1, with version 1 of the job.","format":"Attempt %d for business date %s begins on %s, with version %s of the job.","args":["1","20270101","host1","1"]}',replace('attempt 1 for business date 20270101 begins on host1, with version 1 of the job.\n第 1 次尝试开始：业务日期 20270101，机器 host1，任务版本 1。','\n',char(10)));
INSERT INTO log_lines VALUES(11,1,2,'2027-01-02 13:57:27.005517+00:00','info','{"text":"Mode auto chose merge. It has a key, and changed tells when a row last changed, so only changes are merged.","format":"Mode auto chose %s. %s","args":["merge",{"text":"It has a key, and changed tells when a row last changed, so only changes are merged.","format":"It has a key, and %s tells when a row last changed, so only changes are merged.","args":["changed"]}]}',replace('mode auto chose merge. it has a key, and changed tells when a row last changed, so only changes are merged.\nauto 模式选择了 merge。有主键，且 changed 记录了每行的最后更新时间，因此只合并变更。','\n',char(10)));
INSERT INTO log_lines VALUES(11,1,3,'2027-01-02 13:57:27.009833+00:00','info','{"text":"This is the first load, so it reads every row."}',replace('this is the first load, so it reads every row.\n这是首次加载，将读取全部数据。','\n',char(10)));
INSERT INTO log_lines VALUES(11,1,4,'2027-01-02 13:57:27.009888+00:00','info','{"text":"Creating the table ods_carts.","format":"Creating the table %s.","args":["ods_carts"]}',replace('creating the table ods_carts.\n正在创建表 ods_carts。','\n',char(10)));
INSERT INTO log_lines VALUES(11,1,5,'2027-01-02 13:57:27.057662+00:00','info','{"text":"Checked: what was written holds 1 row, as it should.","format":"Checked: what was written holds %d {row|rows}, as it should.","args":["1"]}',replace('checked: what was written holds 1 row, as it should.\n核对通过：写入的部分共 1 行，与预期一致。','\n',char(10)));
INSERT INTO log_lines VALUES(11,1,6,'2027-01-02 13:57:27.062081+00:00','info','{"text":"The run succeeded."}',replace('the run succeeded.\n运行成功。','\n',char(10)));
INSERT INTO log_lines VALUES(14,1,1,'2027-01-02 13:57:27.029149+00:00','info','{"text":"Attempt 1 for business date 20270101 begins on host1, with version 1 of the job.","format":"Attempt %d for business date %s begins on %s, with version %s of the job.","args":["1","20270101","host1","1"]}',replace('attempt 1 for business date 20270101 begins on host1, with version 1 of the job.\n第 1 次尝试开始：业务日期 20270101，机器 host1，任务版本 1。','\n',char(10)));
INSERT INTO log_lines VALUES(14,1,2,'2027-01-02 13:57:27.047524+00:00','info','{"text":"Creating the table busy_users.","format":"Creating the table %s.","args":["busy_users"]}',replace('creating the table busy_users.\n正在创建表 busy_users。','\n',char(10)));
INSERT INTO log_lines VALUES(14,1,3,'2027-01-02 13:57:27.065062+00:00','info','{"text":"Committing upload 2027010213572766416a2f44dfc: 14 rows.","format":"Committing upload %s: %d {row|rows}.","args":["2027010213572766416a2f44dfc","14"]}',replace('committing upload 2027010213572766416a2f44dfc: 14 rows.\n正在提交上传 2027010213572766416a2f44dfc：共 14 行。','\n',char(10)));
INSERT INTO log_lines VALUES(14,1,4,'2027-01-02 13:57:27.06894+00:00','info','{"text":"Checked: busy_users holds 14 rows.","format":"Checked: %s holds %d {row|rows}.","args":["busy_users","14"]}',replace('checked: busy_users holds 14 rows.\n核对通过：busy_users 共 14 行。','\n',char(10)));
INSERT INTO log_lines VALUES(14,1,5,'2027-01-02 13:57:27.068999+00:00','info','{"text":"The run succeeded."}',replace('the run succeeded.\n运行成功。','\n',char(10)));
INSERT INTO log_lines VALUES(9,1,1,'2027-01-02 13:57:26.98031+00:00','info','{"text":"Attempt 1 for business date 20270101 begins on host1, with version 1 of the job.","format":"Attempt %d for business date %s begins on %s, with version %s of the job.","args":["1","20270101","host1","1"]}',replace('attempt 1 for business date 20270101 begins on host1, with version 1 of the job.\n第 1 次尝试开始：业务日期 20270101，机器 host1，任务版本 1。','\n',char(10)));
INSERT INTO log_lines VALUES(9,1,2,'2027-01-02 13:57:27.020882+00:00','info','{"text":"Reading the rows created before 2027-01-02 00:00:00.","format":"Reading the rows created before %s.","args":["2027-01-02 00:00:00"]}',replace('reading the rows created before 2027-01-02 00:00:00.\n读取 2027-01-02 00:00:00 之前创建的行。','\n',char(10)));
INSERT INTO log_lines VALUES(9,1,3,'2027-01-02 13:57:27.021367+00:00','info','{"text":"No index serves this query, so the source scans the table. Its owner can add one: CREATE INDEX `idx_created_at` ON `shop`.`order_log_00` (`created_at`);","format":"No index serves this query, so the source scans the table. Its owner can add one: %s","args":["CREATE INDEX `idx_created_at` ON `shop`.`order_log_00` (`created_at`);"]}',replace('no index serves this query, so the source scans the table. its owner can add one: create index `idx_created_at` on `shop`.`order_log_00` (`created_at`);\n此查询没有可用的索引，源库需要扫描全表。可请其管理员添加：create index `idx_created_at` on `shop`.`order_log_00` (`created_at`);','\n',char(10)));
INSERT INTO log_lines VALUES(9,1,4,'2027-01-02 13:57:27.021396+00:00','info','{"text":"Creating the table ods_order_log.","format":"Creating the table %s.","args":["ods_order_log"]}',replace('creating the table ods_order_log.\n正在创建表 ods_order_log。','\n',char(10)));
INSERT INTO log_lines VALUES(9,1,5,'2027-01-02 13:57:27.070405+00:00','info','{"text":"Writing 3 partitions: 20261230, 20261231, 20270101.","format":"Writing %d {partition|partitions}: %s.","args":["3","20261230, 20261231, 20270101"]}',replace('writing 3 partitions: 20261230, 20261231, 20270101.\n正在写入 3 个分区：20261230, 20261231, 20270101。','\n',char(10)));
INSERT INTO log_lines VALUES(9,1,6,'2027-01-02 13:57:27.080464+00:00','info','{"text":"Checked: what was written holds 61 rows, as it should.","format":"Checked: what was written holds %d {row|rows}, as it should.","args":["61"]}',replace('checked: what was written holds 61 rows, as it should.\n核对通过：写入的部分共 61 行，与预期一致。','\n',char(10)));
INSERT INTO log_lines VALUES(9,1,7,'2027-01-02 13:57:27.083158+00:00','info','{"text":"The run succeeded."}',replace('the run succeeded.\n运行成功。','\n',char(10)));
INSERT INTO log_lines VALUES(17,1,1,'2027-01-02 13:57:27.18165+00:00','info','{"text":"Attempt 1 for business date 20270101 begins on host1, with version 1 of the job.","format":"Attempt %d for business date %s begins on %s, with version %s of the job.","args":["1","20270101","host1","1"]}',replace('attempt 1 for business date 20270101 begins on host1, with version 1 of the job.\n第 1 次尝试开始：业务日期 20270101，机器 host1，任务版本 1。','\n',char(10)));
INSERT INTO log_lines VALUES(17,1,2,'2027-01-02 13:57:27.193847+00:00','info','{"text":"Every value of 18 rows matches the source.","format":"Every value of %d {row|rows} matches the source.","args":["18"]}',replace('every value of 18 rows matches the source.\n18 行的每个值都与源表一致。','\n',char(10)));
INSERT INTO log_lines VALUES(17,1,3,'2027-01-02 13:57:27.193898+00:00','info','{"text":"The run succeeded."}',replace('the run succeeded.\n运行成功。','\n',char(10)));
INSERT INTO log_lines VALUES(16,1,1,'2027-01-02 13:57:27.182479+00:00','info','{"text":"Attempt 1 for business date 20270101 begins on host1, with version 1 of the job.","format":"Attempt %d for business date %s begins on %s, with version %s of the job.","args":["1","20270101","host1","1"]}',replace('attempt 1 for business date 20270101 begins on host1, with version 1 of the job.\n第 1 次尝试开始：业务日期 20270101，机器 host1，任务版本 1。','\n',char(10)));
INSERT INTO log_lines VALUES(16,1,2,'2027-01-02 13:57:27.185225+00:00','warn','{"text":"The source has a new column, currency. It is held back until someone approves it.","format":"The source has a new column, %s. It is held back until someone approves it.","args":["currency"]}',replace('the source has a new column, currency. it is held back until someone approves it.\n源表新增了字段 currency，批准之前不会同步。','\n',char(10)));
INSERT INTO log_lines VALUES(16,1,3,'2027-01-02 13:57:27.191461+00:00','info','{"text":"Committing upload 2027010213572766416a2f44e37: 1 row.","format":"Committing upload %s: %d {row|rows}.","args":["2027010213572766416a2f44e37","1"]}',replace('committing upload 2027010213572766416a2f44e37: 1 row.\n正在提交上传 2027010213572766416a2f44e37：共 1 行。','\n',char(10)));
INSERT INTO log_lines VALUES(16,1,4,'2027-01-02 13:57:27.19435+00:00','info','{"text":"Checked: ods_prices holds 2 rows.","format":"Checked: %s holds %d {row|rows}.","args":["ods_prices","2"]}',replace('checked: ods_prices holds 2 rows.\n核对通过：ods_prices 共 2 行。','\n',char(10)));
INSERT INTO log_lines VALUES(16,1,5,'2027-01-02 13:57:27.195024+00:00','info','{"text":"The run succeeded."}',replace('the run succeeded.\n运行成功。','\n',char(10)));
INSERT INTO log_lines VALUES(18,1,1,'2027-01-02 13:57:27.232826+00:00','info','{"text":"Attempt 1 for business date 20270101 begins on host1, with version 1 of the job.","format":"Attempt %d for business date %s begins on %s, with version %s of the job.","args":["1","20270101","host1","1"]}',replace('attempt 1 for business date 20270101 begins on host1, with version 1 of the job.\n第 1 次尝试开始：业务日期 20270101，机器 host1，任务版本 1。','\n',char(10)));
INSERT INTO log_lines VALUES(18,1,2,'2027-01-02 13:57:27.235539+00:00','info','{"text":"MaxCompute runs it as instance 2027010213572766416a2f44e57.","format":"MaxCompute runs it as instance %s.","args":["2027010213572766416a2f44e57"]}',replace('maxcompute runs it as instance 2027010213572766416a2f44e57.\nmaxcompute 实例 id：2027010213572766416a2f44e57。','\n',char(10)));
INSERT INTO log_lines VALUES(18,1,3,'2027-01-02 13:57:27.236021+00:00','error','{"text":"The table does not exist in MaxCompute. Check its name, and the connection''s project and schema. (ODPS-0130131:Table not found - table demo.no_such_table cannot be resolved; instance 2027010213572766416a2f44e57)","format":"%s (%s)","args":[{"text":"The table does not exist in MaxCompute. Check its name, and the connection''s project and schema.","format":"%s %s","args":[{"text":"The table does not exist in MaxCompute."},{"text":"Check its name, and the connection''s project and schema."}]},"ODPS-0130131:Table not found - table demo.no_such_table cannot be resolved; instance 2027010213572766416a2f44e57"]}',replace('the table does not exist in maxcompute. check its name, and the connection''s project and schema. (odps-0130131:table not found - table demo.no_such_table cannot be resolved; instance 2027010213572766416a2f44e57)\nmaxcompute 中不存在该表。请检查表名，以及连接的项目和 schema。（odps-0130131:table not found - table demo.no_such_table cannot be resolved; instance 2027010213572766416a2f44e57）','\n',char(10)));
CREATE TABLE statements (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    run_id      BIGINT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    attempt     INTEGER NOT NULL,
    at          TIMESTAMP NOT NULL,
    on_source   BOOLEAN NOT NULL,
    sql         TEXT NOT NULL,
    instance_id TEXT NOT NULL
);
INSERT INTO statements VALUES(1,1,1,'2027-01-02 13:57:26.421219+00:00',1,replace('SELECT `id`, `category_id`, `name`, `price`, `weight_kg`, `on_sale`, `attributes`, `created_at`, `updated_at`\nFROM `shop`.`products`','\n',char(10)),'');
INSERT INTO statements VALUES(2,1,1,'2027-01-02 13:57:26.424641+00:00',0,replace('CREATE TABLE IF NOT EXISTS `sample_products` (\n  `id` BIGINT COMMENT ''商品编号'',\n  `category_id` BIGINT COMMENT ''类目编号'',\n  `name` STRING COMMENT ''商品名称'',\n  `price` DECIMAL(10,2) COMMENT ''售价（元）'',\n  `weight_kg` FLOAT COMMENT ''重量（千克）'',\n  `on_sale` BIGINT COMMENT ''是否在售'',\n  `attributes` STRING COMMENT ''商品属性'',\n  `created_at` TIMESTAMP_NTZ COMMENT ''上架时间'',\n  `updated_at` TIMESTAMP_NTZ COMMENT ''更新时间''\n)\nCOMMENT ''商品''\nLIFECYCLE 37231;','\n',char(10)),'2027010213572666416a2f44b85');
INSERT INTO statements VALUES(3,1,1,'2027-01-02 13:57:26.445745+00:00',0,'SELECT COUNT(*) AS `total` FROM `sample_products`;','2027010213572666416a2f44bca');
INSERT INTO statements VALUES(4,2,1,'2027-01-02 13:57:26.421176+00:00',1,replace('SELECT `id`, `uid`, `city`, `contact_phone`, `gmt_create`, `gmt_modified`\nFROM `shop`.`addresses`','\n',char(10)),'');
INSERT INTO statements VALUES(5,2,1,'2027-01-02 13:57:26.42605+00:00',0,replace('CREATE TABLE IF NOT EXISTS `sample_addresses` (\n  `id` BIGINT COMMENT ''地址编号'',\n  `uid` BIGINT COMMENT ''用户编号'',\n  `city` STRING COMMENT ''城市'',\n  `contact_phone` STRING COMMENT ''收件人电话'',\n  `gmt_create` TIMESTAMP COMMENT ''创建时间'',\n  `gmt_modified` TIMESTAMP COMMENT ''修改时间''\n)\nCOMMENT ''收货地址''\nPARTITIONED BY (`pt` STRING)\nLIFECYCLE 37231;','\n',char(10)),'2027010213572666416a2f44b92');
INSERT INTO statements VALUES(6,2,1,'2027-01-02 13:57:26.436439+00:00',0,'ALTER TABLE `sample_addresses` ADD IF NOT EXISTS PARTITION (`pt` = ''20270101'');','2027010213572666416a2f44baa');
INSERT INTO statements VALUES(7,2,1,'2027-01-02 13:57:26.449283+00:00',0,'SELECT COUNT(*) AS `total` FROM `sample_addresses` WHERE `pt` = ''20270101'';','2027010213572666416a2f44be0');
INSERT INTO statements VALUES(8,8,1,'2027-01-02 13:57:26.409458+00:00',1,'access.log:1-432 (nginx)','');
INSERT INTO statements VALUES(9,8,1,'2027-01-02 13:57:26.413326+00:00',0,replace('CREATE TABLE IF NOT EXISTS `sample_access_log` (\n  `remote_addr` STRING,\n  `remote_user` STRING,\n  `time_local` TIMESTAMP,\n  `request` STRING,\n  `status` BIGINT,\n  `body_bytes_sent` BIGINT,\n  `http_referer` STRING,\n  `http_user_agent` STRING\n)\nPARTITIONED BY (`pt` STRING)\nLIFECYCLE 37231;','\n',char(10)),'2027010213572666416a2f44b6e');
INSERT INTO statements VALUES(10,8,1,'2027-01-02 13:57:26.420101+00:00',0,replace('CREATE TABLE IF NOT EXISTS `maxsync_stage_sample_access_log_tfosuvy2zt` (\n  `remote_addr` STRING,\n  `remote_user` STRING,\n  `time_local` TIMESTAMP,\n  `request` STRING,\n  `status` BIGINT,\n  `body_bytes_sent` BIGINT,\n  `http_referer` STRING,\n  `http_user_agent` STRING,\n  `maxsync_partition` STRING,\n  `maxsync_deleted` BOOLEAN\n)\nCOMMENT ''MaxSync\''s staging table for sample_access_log''\nPARTITIONED BY (`maxsync_slice` STRING)\nLIFECYCLE 7;','\n',char(10)),'2027010213572666416a2f44b77');
INSERT INTO statements VALUES(11,8,1,'2027-01-02 13:57:26.422629+00:00',0,'ALTER TABLE `maxsync_stage_sample_access_log_tfosuvy2zt` ADD IF NOT EXISTS PARTITION (`maxsync_slice` = ''00000'');','2027010213572666416a2f44b7e');
INSERT INTO statements VALUES(12,8,1,'2027-01-02 13:57:26.438009+00:00',0,'SELECT COUNT(*) AS `total`, 0 AS `repeats` FROM `maxsync_stage_sample_access_log_tfosuvy2zt` WHERE `maxsync_slice` < ''mend'';','2027010213572666416a2f44bad');
INSERT INTO statements VALUES(13,8,1,'2027-01-02 13:57:26.443223+00:00',0,'SELECT `maxsync_partition`, COUNT(*) AS `total` FROM `maxsync_stage_sample_access_log_tfosuvy2zt` WHERE `maxsync_slice` < ''mend'' GROUP BY `maxsync_partition`;','2027010213572666416a2f44bbd');
INSERT INTO statements VALUES(14,8,1,'2027-01-02 13:57:26.445628+00:00',0,'SELECT `pt` AS `maxsync_partition`, COUNT(*) AS `total` FROM `sample_access_log` WHERE `pt` IN (''20261230'', ''20261231'', ''20270101'', ''20270102'') GROUP BY `pt`;','2027010213572666416a2f44bd0');
INSERT INTO statements VALUES(15,8,1,'2027-01-02 13:57:26.488015+00:00',0,replace('INSERT OVERWRITE TABLE `sample_access_log` PARTITION (`pt`)\nSELECT `remote_addr`, `remote_user`, `time_local`, `request`, `status`, `body_bytes_sent`, `http_referer`, `http_user_agent`, `maxsync_partition` AS `pt`\nFROM (\n  SELECT `a`.`remote_addr`, `a`.`remote_user`, `a`.`time_local`, `a`.`request`, `a`.`status`, `a`.`body_bytes_sent`, `a`.`http_referer`, `a`.`http_user_agent`, `a`.`maxsync_partition`\n  FROM (\n    SELECT `remote_addr`, `remote_user`, `time_local`, `request`, `status`, `body_bytes_sent`, `http_referer`, `http_user_agent`, `pt` AS `maxsync_partition` FROM `sample_access_log` WHERE `pt` IN (''20261230'', ''20261231'', ''20270101'', ''20270102'')\n    UNION ALL\n    SELECT `remote_addr`, `remote_user`, `time_local`, `request`, `status`, `body_bytes_sent`, `http_referer`, `http_user_agent`, `maxsync_partition`\n    FROM (\n      SELECT `remote_addr`, `remote_user`, `time_local`, `request`, `status`, `body_bytes_sent`, `http_referer`, `http_user_agent`, `maxsync_partition` FROM `maxsync_stage_sample_access_log_tfosuvy2zt`\n      WHERE `maxsync_slice` < ''mend'' AND NOT `maxsync_deleted` AND `maxsync_partition` IN (''20261230'', ''20261231'', ''20270101'', ''20270102'')\n    ) `n`\n  ) `a`\n  LEFT ANTI JOIN (\n    SELECT `maxsync_partition` FROM (\n      SELECT `pt` AS `maxsync_partition`, COUNT(*) AS `total` FROM `sample_access_log` WHERE `pt` IN (''20261230'', ''20261231'', ''20270101'', ''20270102'') GROUP BY `pt`\n    ) `c`\n    WHERE CONCAT(`maxsync_partition`, '':'', CAST(`total` AS STRING)) NOT IN (''20261230:0'', ''20261231:0'', ''20270101:0'', ''20270102:0'')\n  ) `b` ON `a`.`maxsync_partition` = `b`.`maxsync_partition`\n) `m`;','\n',char(10)),'2027010213572666416a2f44be8');
INSERT INTO statements VALUES(16,8,1,'2027-01-02 13:57:26.496401+00:00',0,'SELECT `pt` AS `maxsync_partition`, COUNT(*) AS `total` FROM `sample_access_log` WHERE `pt` IN (''20261230'', ''20261231'', ''20270101'', ''20270102'') GROUP BY `pt`;','2027010213572666416a2f44bfe');
INSERT INTO statements VALUES(17,8,1,'2027-01-02 13:57:26.503045+00:00',0,'DROP TABLE IF EXISTS `maxsync_stage_sample_access_log_tfosuvy2zt`;','2027010213572666416a2f44c05');
INSERT INTO statements VALUES(18,3,1,'2027-01-02 13:57:26.508977+00:00',1,replace('SELECT `stat_day`, `product_id`, `quantity`\nFROM `shop`.`stock_daily`\nWHERE `stat_day` = 20270101','\n',char(10)),'');
INSERT INTO statements VALUES(19,3,1,'2027-01-02 13:57:26.515278+00:00',0,replace('CREATE TABLE IF NOT EXISTS `sample_stock` (\n  `stat_day` BIGINT COMMENT ''统计日（yyyymmdd）'',\n  `product_id` BIGINT COMMENT ''商品编号'',\n  `quantity` BIGINT COMMENT ''当日期初库存''\n)\nCOMMENT ''每日库存''\nLIFECYCLE 37231;','\n',char(10)),'2027010213572666416a2f44c21');
INSERT INTO statements VALUES(20,3,1,'2027-01-02 13:57:26.548409+00:00',0,'SELECT COUNT(*) AS `total` FROM `sample_stock`;','2027010213572666416a2f44c96');
INSERT INTO statements VALUES(21,4,1,'2027-01-02 13:57:26.5029+00:00',1,replace('SELECT `serial_no`, `order_id`, `channel`, `amount`, `paid_at`\nFROM `shop`.`payments`\nWHERE (`paid_at` < ''2027-01-02 00:00:00'' OR `paid_at` IS NULL OR `paid_at` < ''1900-01-01 00:00:00'' OR `paid_at` >= ''2100-01-01 00:00:00'')','\n',char(10)),'');
INSERT INTO statements VALUES(22,4,1,'2027-01-02 13:57:26.507126+00:00',0,replace('CREATE TABLE IF NOT EXISTS `sample_payments` (\n  `serial_no` STRING COMMENT ''支付流水号'',\n  `order_id` BIGINT COMMENT ''订单号'',\n  `channel` STRING COMMENT ''支付方式'',\n  `amount` DECIMAL(12,2) COMMENT ''支付金额（元）'',\n  `paid_at` TIMESTAMP_NTZ COMMENT ''支付时间''\n)\nCOMMENT ''支付流水''\nPARTITIONED BY (`pt` STRING)\nLIFECYCLE 37231;','\n',char(10)),'2027010213572666416a2f44c0b');
INSERT INTO statements VALUES(23,4,1,'2027-01-02 13:57:26.515971+00:00',0,replace('CREATE TABLE IF NOT EXISTS `maxsync_stage_sample_payments_p5az4qe2pg` (\n  `serial_no` STRING,\n  `order_id` BIGINT,\n  `channel` STRING,\n  `amount` DECIMAL(12,2),\n  `paid_at` TIMESTAMP_NTZ,\n  `maxsync_partition` STRING,\n  `maxsync_deleted` BOOLEAN\n)\nCOMMENT ''MaxSync\''s staging table for sample_payments''\nPARTITIONED BY (`maxsync_slice` STRING)\nLIFECYCLE 7;','\n',char(10)),'2027010213572666416a2f44c2c');
INSERT INTO statements VALUES(24,4,1,'2027-01-02 13:57:26.524114+00:00',0,'ALTER TABLE `maxsync_stage_sample_payments_p5az4qe2pg` ADD IF NOT EXISTS PARTITION (`maxsync_slice` = ''00000'');','2027010213572666416a2f44c48');
INSERT INTO statements VALUES(25,4,1,'2027-01-02 13:57:26.537068+00:00',0,replace('SELECT SUM(`copies`) AS `total`, SUM(`copies` - 1) AS `repeats`\nFROM (SELECT COUNT(*) AS `copies` FROM `maxsync_stage_sample_payments_p5az4qe2pg` WHERE `maxsync_slice` < ''mend'' GROUP BY `serial_no`) `k`;','\n',char(10)),'2027010213572666416a2f44c7b');
INSERT INTO statements VALUES(26,4,1,'2027-01-02 13:57:26.541437+00:00',0,replace('SELECT `maxsync_partition`, SUM(`present`) AS `present`, SUM(`stays`) AS `stays`, SUM(`arrives`) AS `arrives`, SUM(`hash`) AS `hash`\nFROM (\n  SELECT `a`.`maxsync_partition`, 1 AS `present`, 1 AS `stays`, 0 AS `arrives`, CAST(CONV(SUBSTR(MD5(`a`.`serial_no`), 1, 8), 16, 10) AS BIGINT) AS `hash`\n  FROM (\n    SELECT `serial_no`, `pt` AS `maxsync_partition` FROM `sample_payments` WHERE `pt` >= '''' AND `pt` < ''20270102''\n  ) `a`\n  UNION ALL\n  SELECT `a`.`maxsync_partition`, 0 AS `present`, 0 AS `stays`, 1 AS `arrives`, CAST(CONV(SUBSTR(MD5(`a`.`serial_no`), 1, 8), 16, 10) AS BIGINT) AS `hash`\n  FROM (\n    SELECT `a`.`serial_no`, `a`.`maxsync_partition`\n    FROM (\n      SELECT `serial_no`, `maxsync_partition` FROM `maxsync_stage_sample_payments_p5az4qe2pg`\n      WHERE `maxsync_slice` < ''mend'' AND NOT `maxsync_deleted` AND `maxsync_partition` >= '''' AND `maxsync_partition` < ''20270102''\n    ) `a`\n    LEFT ANTI JOIN (\n      SELECT `serial_no`, `pt` AS `maxsync_partition` FROM `sample_payments` WHERE `pt` >= '''' AND `pt` < ''20270102''\n    ) `b` ON `a`.`serial_no` = `b`.`serial_no` AND `a`.`maxsync_partition` = `b`.`maxsync_partition`\n  ) `a`\n) `s`\nGROUP BY `maxsync_partition`;','\n',char(10)),'2027010213572666416a2f44c84');
INSERT INTO statements VALUES(27,4,1,'2027-01-02 13:57:26.553013+00:00',0,replace('INSERT OVERWRITE TABLE `sample_payments` PARTITION (`pt`)\nSELECT `serial_no`, `order_id`, `channel`, `amount`, `paid_at`, `maxsync_partition` AS `pt`\nFROM (\n  SELECT `serial_no`, `order_id`, `channel`, `amount`, `paid_at`, `maxsync_partition`\n  FROM (\n    SELECT `a`.`serial_no`, `a`.`order_id`, `a`.`channel`, `a`.`amount`, `a`.`paid_at`, `a`.`maxsync_partition`\n    FROM (\n      SELECT `serial_no`, `order_id`, `channel`, `amount`, `paid_at`, `maxsync_partition` FROM `maxsync_stage_sample_payments_p5az4qe2pg`\n      WHERE `maxsync_slice` < ''mend'' AND NOT `maxsync_deleted` AND `maxsync_partition` IN (''20261230'', ''20261231'', ''20270101'')\n    ) `a`\n    LEFT ANTI JOIN (\n      SELECT `serial_no`, `pt` AS `maxsync_partition` FROM `sample_payments` WHERE `pt` IN (''20261230'', ''20261231'', ''20270101'')\n    ) `b` ON `a`.`serial_no` = `b`.`serial_no` AND `a`.`maxsync_partition` = `b`.`maxsync_partition`\n  ) `n`\n) `m`;','\n',char(10)),'2027010213572666416a2f44ca7');
INSERT INTO statements VALUES(28,4,1,'2027-01-02 13:57:26.559174+00:00',0,replace('SELECT `maxsync_partition`, SUM(`present`) AS `present`, SUM(`stays`) AS `stays`, SUM(`arrives`) AS `arrives`, SUM(`hash`) AS `hash`\nFROM (\n  SELECT `a`.`maxsync_partition`, 1 AS `present`, 1 AS `stays`, 0 AS `arrives`, CAST(CONV(SUBSTR(MD5(`a`.`serial_no`), 1, 8), 16, 10) AS BIGINT) AS `hash`\n  FROM (\n    SELECT `serial_no`, `pt` AS `maxsync_partition` FROM `sample_payments` WHERE `pt` IN (''20261230'', ''20261231'', ''20270101'')\n  ) `a`\n) `s`\nGROUP BY `maxsync_partition`;','\n',char(10)),'2027010213572666416a2f44cbd');
INSERT INTO statements VALUES(29,4,1,'2027-01-02 13:57:26.570274+00:00',0,'DROP TABLE IF EXISTS `maxsync_stage_sample_payments_p5az4qe2pg`;','2027010213572666416a2f44cef');
INSERT INTO statements VALUES(30,5,1,'2027-01-02 13:57:26.503832+00:00',1,replace('SELECT `uid`, `name`, `email`, `level`, `birthday`, `created_at`, `updated_at`\nFROM `shop`.`users`','\n',char(10)),'');
INSERT INTO statements VALUES(31,5,1,'2027-01-02 13:57:26.509182+00:00',0,replace('CREATE TABLE IF NOT EXISTS `sample_users` (\n  `uid` BIGINT COMMENT ''用户编号'',\n  `name` STRING COMMENT ''昵称'',\n  `email` STRING COMMENT ''邮箱'',\n  `level` STRING COMMENT ''会员等级'',\n  `birthday` DATE COMMENT ''生日'',\n  `created_at` BIGINT COMMENT ''注册时间（秒）'',\n  `updated_at` BIGINT COMMENT ''更新时间（秒）''\n)\nCOMMENT ''用户''\nPARTITIONED BY (`pt` STRING)\nLIFECYCLE 37231;','\n',char(10)),'2027010213572666416a2f44c0e');
INSERT INTO statements VALUES(32,5,1,'2027-01-02 13:57:26.522119+00:00',0,replace('CREATE TABLE IF NOT EXISTS `maxsync_stage_sample_users_c3bjlxjlzs` (\n  `uid` BIGINT,\n  `name` STRING,\n  `email` STRING,\n  `level` STRING,\n  `birthday` DATE,\n  `created_at` BIGINT,\n  `updated_at` BIGINT,\n  `maxsync_partition` STRING,\n  `maxsync_deleted` BOOLEAN\n)\nCOMMENT ''MaxSync\''s staging table for sample_users''\nPARTITIONED BY (`maxsync_slice` STRING)\nLIFECYCLE 7;','\n',char(10)),'2027010213572666416a2f44c3c');
INSERT INTO statements VALUES(33,5,1,'2027-01-02 13:57:26.526436+00:00',0,'ALTER TABLE `maxsync_stage_sample_users_c3bjlxjlzs` ADD IF NOT EXISTS PARTITION (`maxsync_slice` = ''00000'');','2027010213572666416a2f44c55');
INSERT INTO statements VALUES(34,5,1,'2027-01-02 13:57:26.553517+00:00',0,replace('SELECT SUM(`copies`) AS `total`, SUM(`copies` - 1) AS `repeats`\nFROM (SELECT COUNT(*) AS `copies` FROM `maxsync_stage_sample_users_c3bjlxjlzs` WHERE `maxsync_slice` < ''mend'' GROUP BY `uid`) `k`;','\n',char(10)),'2027010213572666416a2f44ca0');
INSERT INTO statements VALUES(35,5,1,'2027-01-02 13:57:26.558391+00:00',0,replace('SELECT `maxsync_partition`, SUM(`present`) AS `present`, SUM(`stays`) AS `stays`, SUM(`arrives`) AS `arrives`, SUM(`hash`) AS `hash`\nFROM (\n  SELECT `a`.`maxsync_partition`, 1 AS `present`, IF(`b`.`maxsync_partition` IS NULL, 1, 0) AS `stays`, 0 AS `arrives`, IF(`b`.`maxsync_partition` IS NULL, CAST(CONV(SUBSTR(MD5(CAST(`a`.`uid` AS STRING)), 1, 8), 16, 10) AS BIGINT), CAST(0 AS BIGINT)) AS `hash`\n  FROM (\n    SELECT `uid`, `pt` AS `maxsync_partition` FROM `sample_users` WHERE `pt` >= ''''\n  ) `a`\n  LEFT OUTER JOIN (\n    SELECT `uid`, `maxsync_partition` FROM `maxsync_stage_sample_users_c3bjlxjlzs`\n    WHERE `maxsync_slice` < ''mend''\n  ) `b` ON `a`.`uid` = `b`.`uid`\n  UNION ALL\n  SELECT `a`.`maxsync_partition`, 0 AS `present`, 0 AS `stays`, 1 AS `arrives`, CAST(CONV(SUBSTR(MD5(CAST(`a`.`uid` AS STRING)), 1, 8), 16, 10) AS BIGINT) AS `hash`\n  FROM (\n    SELECT `uid`, `maxsync_partition` FROM `maxsync_stage_sample_users_c3bjlxjlzs`\n    WHERE `maxsync_slice` < ''mend'' AND NOT `maxsync_deleted` AND `maxsync_partition` >= ''''\n  ) `a`\n) `s`\nGROUP BY `maxsync_partition`;','\n',char(10)),'2027010213572666416a2f44cba');
INSERT INTO statements VALUES(36,5,1,'2027-01-02 13:57:26.56393+00:00',0,replace('INSERT OVERWRITE TABLE `sample_users` PARTITION (`pt`)\nSELECT `uid`, `name`, `email`, `level`, `birthday`, `created_at`, `updated_at`, `maxsync_partition` AS `pt`\nFROM (\n  SELECT `uid`, `name`, `email`, `level`, `birthday`, `created_at`, `updated_at`, `maxsync_partition`\n  FROM (\n    SELECT `uid`, `name`, `email`, `level`, `birthday`, `created_at`, `updated_at`, `maxsync_partition` FROM `maxsync_stage_sample_users_c3bjlxjlzs`\n    WHERE `maxsync_slice` < ''mend'' AND NOT `maxsync_deleted` AND `maxsync_partition` IN (''20261230'', ''20261231'', ''20270101'')\n  ) `n`\n) `m`;','\n',char(10)),'2027010213572666416a2f44ccb');
INSERT INTO statements VALUES(37,5,1,'2027-01-02 13:57:26.567762+00:00',0,replace('SELECT `maxsync_partition`, SUM(`present`) AS `present`, SUM(`stays`) AS `stays`, SUM(`arrives`) AS `arrives`, SUM(`hash`) AS `hash`\nFROM (\n  SELECT `a`.`maxsync_partition`, 1 AS `present`, 1 AS `stays`, 0 AS `arrives`, CAST(CONV(SUBSTR(MD5(CAST(`a`.`uid` AS STRING)), 1, 8), 16, 10) AS BIGINT) AS `hash`\n  FROM (\n    SELECT `uid`, `pt` AS `maxsync_partition` FROM `sample_users` WHERE `pt` IN (''20261230'', ''20261231'', ''20270101'')\n  ) `a`\n) `s`\nGROUP BY `maxsync_partition`;','\n',char(10)),'2027010213572666416a2f44ce0');
INSERT INTO statements VALUES(38,5,1,'2027-01-02 13:57:26.578926+00:00',0,'DROP TABLE IF EXISTS `maxsync_stage_sample_users_c3bjlxjlzs`;','2027010213572666416a2f44cf5');
INSERT INTO statements VALUES(39,6,1,'2027-01-02 13:57:26.509678+00:00',1,replace('SELECT `id`, `uid`, `status`, `amount`, `remark`, `created_ms`, `updated_ms`\nFROM `shop`.`orders`','\n',char(10)),'');
INSERT INTO statements VALUES(40,6,1,'2027-01-02 13:57:26.513007+00:00',0,replace('CREATE TABLE IF NOT EXISTS `sample_orders` (\n  `id` BIGINT COMMENT ''订单号'',\n  `uid` BIGINT COMMENT ''用户编号'',\n  `status` BIGINT COMMENT ''状态：1 待支付，2 已支付，3 已发货，9 已取消'',\n  `amount` DECIMAL(12,2) COMMENT ''订单金额（元）'',\n  `remark` STRING COMMENT ''买家留言'',\n  `created_ms` BIGINT COMMENT ''下单时间（毫秒）'',\n  `updated_ms` BIGINT COMMENT ''更新时间（毫秒）''\n)\nCOMMENT ''订单''\nPARTITIONED BY (`pt` STRING)\nLIFECYCLE 37231;','\n',char(10)),'2027010213572666416a2f44c1b');
INSERT INTO statements VALUES(41,6,1,'2027-01-02 13:57:26.518671+00:00',0,replace('CREATE TABLE IF NOT EXISTS `maxsync_stage_sample_orders_4ckgulu2by` (\n  `id` BIGINT,\n  `uid` BIGINT,\n  `status` BIGINT,\n  `amount` DECIMAL(12,2),\n  `remark` STRING,\n  `created_ms` BIGINT,\n  `updated_ms` BIGINT,\n  `maxsync_partition` STRING,\n  `maxsync_deleted` BOOLEAN\n)\nCOMMENT ''MaxSync\''s staging table for sample_orders''\nPARTITIONED BY (`maxsync_slice` STRING)\nLIFECYCLE 7;','\n',char(10)),'2027010213572666416a2f44c39');
INSERT INTO statements VALUES(42,6,1,'2027-01-02 13:57:26.525834+00:00',0,'ALTER TABLE `maxsync_stage_sample_orders_4ckgulu2by` ADD IF NOT EXISTS PARTITION (`maxsync_slice` = ''00000'');','2027010213572666416a2f44c46');
INSERT INTO statements VALUES(43,6,1,'2027-01-02 13:57:26.554233+00:00',0,replace('SELECT SUM(`copies`) AS `total`, SUM(`copies` - 1) AS `repeats`\nFROM (SELECT COUNT(*) AS `copies` FROM `maxsync_stage_sample_orders_4ckgulu2by` WHERE `maxsync_slice` < ''mend'' GROUP BY `id`) `k`;','\n',char(10)),'2027010213572666416a2f44ca3');
INSERT INTO statements VALUES(44,6,1,'2027-01-02 13:57:26.562341+00:00',0,replace('SELECT `maxsync_partition`, SUM(`present`) AS `present`, SUM(`stays`) AS `stays`, SUM(`arrives`) AS `arrives`, SUM(`hash`) AS `hash`\nFROM (\n  SELECT `a`.`maxsync_partition`, 1 AS `present`, IF(`b`.`maxsync_partition` IS NULL, 1, 0) AS `stays`, 0 AS `arrives`, IF(`b`.`maxsync_partition` IS NULL, CAST(CONV(SUBSTR(MD5(CAST(`a`.`id` AS STRING)), 1, 8), 16, 10) AS BIGINT), CAST(0 AS BIGINT)) AS `hash`\n  FROM (\n    SELECT `id`, `pt` AS `maxsync_partition` FROM `sample_orders` WHERE `pt` >= ''''\n  ) `a`\n  LEFT OUTER JOIN (\n    SELECT `id`, `maxsync_partition` FROM `maxsync_stage_sample_orders_4ckgulu2by`\n    WHERE `maxsync_slice` < ''mend''\n  ) `b` ON `a`.`id` = `b`.`id`\n  UNION ALL\n  SELECT `a`.`maxsync_partition`, 0 AS `present`, 0 AS `stays`, 1 AS `arrives`, CAST(CONV(SUBSTR(MD5(CAST(`a`.`id` AS STRING)), 1, 8), 16, 10) AS BIGINT) AS `hash`\n  FROM (\n    SELECT `id`, `maxsync_partition` FROM `maxsync_stage_sample_orders_4ckgulu2by`\n    WHERE `maxsync_slice` < ''mend'' AND NOT `maxsync_deleted` AND `maxsync_partition` >= ''''\n  ) `a`\n) `s`\nGROUP BY `maxsync_partition`;','\n',char(10)),'2027010213572666416a2f44cc6');
INSERT INTO statements VALUES(45,6,1,'2027-01-02 13:57:26.567693+00:00',0,replace('INSERT OVERWRITE TABLE `sample_orders` PARTITION (`pt`)\nSELECT `id`, `uid`, `status`, `amount`, `remark`, `created_ms`, `updated_ms`, `maxsync_partition` AS `pt`\nFROM (\n  SELECT `id`, `uid`, `status`, `amount`, `remark`, `created_ms`, `updated_ms`, `maxsync_partition`\n  FROM (\n    SELECT `id`, `uid`, `status`, `amount`, `remark`, `created_ms`, `updated_ms`, `maxsync_partition` FROM `maxsync_stage_sample_orders_4ckgulu2by`\n    WHERE `maxsync_slice` < ''mend'' AND NOT `maxsync_deleted` AND `maxsync_partition` IN (''20261230'', ''20261231'', ''20270101'')\n  ) `n`\n) `m`;','\n',char(10)),'2027010213572666416a2f44cd6');
INSERT INTO statements VALUES(46,6,1,'2027-01-02 13:57:26.57999+00:00',0,replace('SELECT `maxsync_partition`, SUM(`present`) AS `present`, SUM(`stays`) AS `stays`, SUM(`arrives`) AS `arrives`, SUM(`hash`) AS `hash`\nFROM (\n  SELECT `a`.`maxsync_partition`, 1 AS `present`, 1 AS `stays`, 0 AS `arrives`, CAST(CONV(SUBSTR(MD5(CAST(`a`.`id` AS STRING)), 1, 8), 16, 10) AS BIGINT) AS `hash`\n  FROM (\n    SELECT `id`, `pt` AS `maxsync_partition` FROM `sample_orders` WHERE `pt` IN (''20261230'', ''20261231'', ''20270101'')\n  ) `a`\n) `s`\nGROUP BY `maxsync_partition`;','\n',char(10)),'2027010213572666416a2f44cfd');
INSERT INTO statements VALUES(47,6,1,'2027-01-02 13:57:26.587731+00:00',0,'DROP TABLE IF EXISTS `maxsync_stage_sample_orders_4ckgulu2by`;','2027010213572666416a2f44d05');
INSERT INTO statements VALUES(48,7,1,'2027-01-02 13:57:26.626422+00:00',0,replace('CREATE TABLE IF NOT EXISTS sample_daily_sales (\n  level STRING COMMENT ''会员等级'',\n  orders BIGINT COMMENT ''订单数'',\n  amount DECIMAL(18,2) COMMENT ''销售额（元）''\n) COMMENT ''每日销售汇总'' PARTITIONED BY (pt STRING) LIFECYCLE 37231;','\n',char(10)),'2027010213572666416a2f44d0c');
INSERT INTO statements VALUES(49,7,1,'2027-01-02 13:57:26.640317+00:00',0,replace('INSERT OVERWRITE TABLE sample_daily_sales PARTITION (pt = ''20270101'')\nSELECT u.level, COUNT(*), CAST(SUM(o.amount) AS DECIMAL(18,2))\nFROM (SELECT uid, amount FROM sample_orders WHERE pt = ''20270101'' AND status <> 9) o\nJOIN (SELECT uid, level FROM sample_users WHERE pt <= ''20270101'') u ON u.uid = o.uid\nGROUP BY u.level;','\n',char(10)),'2027010213572666416a2f44d13');
INSERT INTO statements VALUES(50,13,1,'2027-01-02 13:57:26.987055+00:00',1,'prices/1.csv:2-3 (csv)','');
INSERT INTO statements VALUES(51,13,1,'2027-01-02 13:57:26.989411+00:00',0,replace('CREATE TABLE IF NOT EXISTS `strict_prices` (\n  `id` BIGINT,\n  `price` DECIMAL(10,2)\n)\nLIFECYCLE 37231;','\n',char(10)),'2027010213572666416a2f44d2e');
INSERT INTO statements VALUES(52,13,1,'2027-01-02 13:57:26.994443+00:00',0,'SELECT COUNT(*) AS `total` FROM `strict_prices`;','2027010213572666416a2f44d43');
INSERT INTO statements VALUES(53,13,1,'2027-01-02 13:57:26.998426+00:00',0,'DROP TABLE IF EXISTS `strict_prices`;','2027010213572666416a2f44d50');
INSERT INTO statements VALUES(54,12,1,'2027-01-02 13:57:26.97988+00:00',1,'prices/1.csv:2-3 (csv)','');
INSERT INTO statements VALUES(55,12,1,'2027-01-02 13:57:26.987255+00:00',0,replace('CREATE TABLE IF NOT EXISTS `ods_prices` (\n  `id` BIGINT,\n  `price` DECIMAL(10,2)\n)\nLIFECYCLE 37231;','\n',char(10)),'2027010213572666416a2f44d24');
INSERT INTO statements VALUES(56,12,1,'2027-01-02 13:57:26.998393+00:00',0,'SELECT COUNT(*) AS `total` FROM `ods_prices`;','2027010213572666416a2f44d56');
INSERT INTO statements VALUES(57,10,1,'2027-01-02 13:57:27.006319+00:00',1,replace('SELECT `id`, `parent_id`, `name`\nFROM `shop`.`categories`','\n',char(10)),'');
INSERT INTO statements VALUES(58,10,1,'2027-01-02 13:57:27.009462+00:00',0,replace('CREATE TABLE IF NOT EXISTS `ods_categories` (\n  `id` BIGINT COMMENT ''类目编号'',\n  `parent_id` BIGINT COMMENT ''上级类目，顶级为空'',\n  `name` STRING COMMENT ''类目名称''\n)\nCOMMENT ''商品类目''\nLIFECYCLE 37231;','\n',char(10)),'2027010213572766416a2f44d5d');
INSERT INTO statements VALUES(59,10,1,'2027-01-02 13:57:27.021584+00:00',0,'SELECT COUNT(*) AS `total` FROM `ods_categories`;','2027010213572766416a2f44d85');
INSERT INTO statements VALUES(60,15,1,'2027-01-02 13:57:27.032172+00:00',0,'SELECT COUNT(*) FROM no_such_table;','2027010213572766416a2f44da5');
INSERT INTO statements VALUES(61,11,1,'2027-01-02 13:57:27.009856+00:00',1,replace('db.getSiblingDB("test1").getCollection("carts").find(\n  {},\n  {}\n)','\n',char(10)),'');
INSERT INTO statements VALUES(62,11,1,'2027-01-02 13:57:27.012284+00:00',0,replace('CREATE TABLE IF NOT EXISTS `ods_carts` (\n  `_id` BIGINT,\n  `owner_city` STRING,\n  `changed` TIMESTAMP,\n  `rest` STRING\n)\nLIFECYCLE 30;','\n',char(10)),'2027010213572766416a2f44d65');
INSERT INTO statements VALUES(63,11,1,'2027-01-02 13:57:27.019777+00:00',0,replace('CREATE TABLE IF NOT EXISTS `maxsync_stage_ods_carts_ijihoe4usb` (\n  `_id` BIGINT,\n  `owner_city` STRING,\n  `changed` TIMESTAMP,\n  `rest` STRING,\n  `maxsync_partition` STRING,\n  `maxsync_deleted` BOOLEAN\n)\nCOMMENT ''MaxSync\''s staging table for ods_carts''\nPARTITIONED BY (`maxsync_slice` STRING)\nLIFECYCLE 7;','\n',char(10)),'2027010213572766416a2f44d7f');
INSERT INTO statements VALUES(64,11,1,'2027-01-02 13:57:27.024971+00:00',0,'ALTER TABLE `maxsync_stage_ods_carts_ijihoe4usb` ADD IF NOT EXISTS PARTITION (`maxsync_slice` = ''00000'');','2027010213572766416a2f44d92');
INSERT INTO statements VALUES(65,11,1,'2027-01-02 13:57:27.037213+00:00',0,replace('SELECT SUM(`copies`) AS `total`, SUM(`copies` - 1) AS `repeats`\nFROM (SELECT COUNT(*) AS `copies` FROM `maxsync_stage_ods_carts_ijihoe4usb` WHERE `maxsync_slice` < ''mend'' GROUP BY `_id`) `k`;','\n',char(10)),'2027010213572766416a2f44db1');
INSERT INTO statements VALUES(66,11,1,'2027-01-02 13:57:27.041208+00:00',0,replace('SELECT `maxsync_partition`, SUM(`present`) AS `present`, SUM(`stays`) AS `stays`, SUM(`arrives`) AS `arrives`, SUM(`hash`) AS `hash`\nFROM (\n  SELECT `a`.`maxsync_partition`, 1 AS `present`, IF(`b`.`maxsync_partition` IS NULL, 1, 0) AS `stays`, 0 AS `arrives`, IF(`b`.`maxsync_partition` IS NULL, CAST(CONV(SUBSTR(MD5(CAST(`a`.`_id` AS STRING)), 1, 8), 16, 10) AS BIGINT), CAST(0 AS BIGINT)) AS `hash`\n  FROM (\n    SELECT `_id`, '''' AS `maxsync_partition` FROM `ods_carts`\n  ) `a`\n  LEFT OUTER JOIN (\n    SELECT `_id`, `maxsync_partition` FROM `maxsync_stage_ods_carts_ijihoe4usb`\n    WHERE `maxsync_slice` < ''mend''\n  ) `b` ON `a`.`_id` = `b`.`_id`\n  UNION ALL\n  SELECT `a`.`maxsync_partition`, 0 AS `present`, 0 AS `stays`, 1 AS `arrives`, CAST(CONV(SUBSTR(MD5(CAST(`a`.`_id` AS STRING)), 1, 8), 16, 10) AS BIGINT) AS `hash`\n  FROM (\n    SELECT `_id`, `maxsync_partition` FROM `maxsync_stage_ods_carts_ijihoe4usb`\n    WHERE `maxsync_slice` < ''mend'' AND NOT `maxsync_deleted`\n  ) `a`\n) `s`\nGROUP BY `maxsync_partition`;','\n',char(10)),'2027010213572766416a2f44dbd');
INSERT INTO statements VALUES(67,11,1,'2027-01-02 13:57:27.046704+00:00',0,replace('INSERT OVERWRITE TABLE `ods_carts`\nSELECT `_id`, `owner_city`, `changed`, `rest`\nFROM (\n  SELECT `_id`, `owner_city`, `changed`, `rest`, `maxsync_partition`\n  FROM (\n    SELECT `_id`, `owner_city`, `changed`, `rest`, `maxsync_partition` FROM `maxsync_stage_ods_carts_ijihoe4usb`\n    WHERE `maxsync_slice` < ''mend'' AND NOT `maxsync_deleted`\n  ) `n`\n) `m`;','\n',char(10)),'2027010213572766416a2f44dcb');
INSERT INTO statements VALUES(68,11,1,'2027-01-02 13:57:27.055816+00:00',0,replace('SELECT `maxsync_partition`, SUM(`present`) AS `present`, SUM(`stays`) AS `stays`, SUM(`arrives`) AS `arrives`, SUM(`hash`) AS `hash`\nFROM (\n  SELECT `a`.`maxsync_partition`, 1 AS `present`, 1 AS `stays`, 0 AS `arrives`, CAST(CONV(SUBSTR(MD5(CAST(`a`.`_id` AS STRING)), 1, 8), 16, 10) AS BIGINT) AS `hash`\n  FROM (\n    SELECT `_id`, '''' AS `maxsync_partition` FROM `ods_carts`\n  ) `a`\n) `s`\nGROUP BY `maxsync_partition`;','\n',char(10)),'2027010213572766416a2f44dd8');
INSERT INTO statements VALUES(69,11,1,'2027-01-02 13:57:27.059986+00:00',0,'DROP TABLE IF EXISTS `maxsync_stage_ods_carts_ijihoe4usb`;','2027010213572766416a2f44df2');
INSERT INTO statements VALUES(70,14,1,'2027-01-02 13:57:27.047511+00:00',1,replace('SELECT `uid`, `n`\nFROM (SELECT `uid` AS `uid`,COUNT(1) AS `n` FROM `shop`.`orders` WHERE `created_ms` > 0 GROUP BY `uid`) AS `query`','\n',char(10)),'');
INSERT INTO statements VALUES(71,14,1,'2027-01-02 13:57:27.053853+00:00',0,replace('CREATE TABLE IF NOT EXISTS `busy_users` (\n  `uid` BIGINT,\n  `n` BIGINT\n)\nLIFECYCLE 37231;','\n',char(10)),'2027010213572766416a2f44ddb');
INSERT INTO statements VALUES(72,14,1,'2027-01-02 13:57:27.068645+00:00',0,'SELECT COUNT(*) AS `total` FROM `busy_users`;','2027010213572766416a2f44e0f');
INSERT INTO statements VALUES(73,9,1,'2027-01-02 13:57:27.021366+00:00',1,replace('SELECT `id`, `order_id`, `created_at`\nFROM `shop`.`order_log_00`\nWHERE (`created_at` < 1798819200 OR `created_at` IS NULL OR `created_at` < 100000000 OR `created_at` >= 4102444800)','\n',char(10)),'');
INSERT INTO statements VALUES(74,9,1,'2027-01-02 13:57:27.02306+00:00',0,replace('CREATE TABLE IF NOT EXISTS `ods_order_log` (\n  `id` BIGINT COMMENT ''日志编号'',\n  `order_id` BIGINT COMMENT ''订单号'',\n  `created_at` BIGINT COMMENT ''操作时间（秒）'',\n  `shard` STRING\n)\nCOMMENT ''订单日志（按用户分表）''\nPARTITIONED BY (`pt` STRING)\nLIFECYCLE 37231;','\n',char(10)),'2027010213572766416a2f44d8c');
INSERT INTO statements VALUES(75,9,1,'2027-01-02 13:57:27.037158+00:00',0,replace('CREATE TABLE IF NOT EXISTS `maxsync_stage_ods_order_log_bwrzz5aozl` (\n  `id` BIGINT,\n  `order_id` BIGINT,\n  `created_at` BIGINT,\n  `shard` STRING,\n  `maxsync_partition` STRING,\n  `maxsync_deleted` BOOLEAN\n)\nCOMMENT ''MaxSync\''s staging table for ods_order_log''\nPARTITIONED BY (`maxsync_slice` STRING)\nLIFECYCLE 7;','\n',char(10)),'2027010213572766416a2f44db4');
INSERT INTO statements VALUES(76,9,1,'2027-01-02 13:57:27.04359+00:00',0,'ALTER TABLE `maxsync_stage_ods_order_log_bwrzz5aozl` ADD IF NOT EXISTS PARTITION (`maxsync_slice` = ''00000'');','2027010213572766416a2f44dc3');
INSERT INTO statements VALUES(77,9,1,'2027-01-02 13:57:27.063847+00:00',0,replace('SELECT SUM(`copies`) AS `total`, SUM(`copies` - 1) AS `repeats`\nFROM (SELECT COUNT(*) AS `copies` FROM `maxsync_stage_ods_order_log_bwrzz5aozl` WHERE `maxsync_slice` < ''mend'' GROUP BY `id`, `shard`) `k`;','\n',char(10)),'2027010213572766416a2f44df8');
INSERT INTO statements VALUES(78,9,1,'2027-01-02 13:57:27.07009+00:00',0,replace('SELECT `maxsync_partition`, SUM(`present`) AS `present`, SUM(`stays`) AS `stays`, SUM(`arrives`) AS `arrives`, SUM(`hash`) AS `hash`\nFROM (\n  SELECT `a`.`maxsync_partition`, 1 AS `present`, 1 AS `stays`, 0 AS `arrives`, CAST(CONV(SUBSTR(MD5(CONCAT_WS(''|'', CAST(`a`.`id` AS STRING), `a`.`shard`)), 1, 8), 16, 10) AS BIGINT) AS `hash`\n  FROM (\n    SELECT `id`, `shard`, `pt` AS `maxsync_partition` FROM `ods_order_log` WHERE `pt` >= '''' AND `pt` < ''20270102''\n  ) `a`\n  UNION ALL\n  SELECT `a`.`maxsync_partition`, 0 AS `present`, 0 AS `stays`, 1 AS `arrives`, CAST(CONV(SUBSTR(MD5(CONCAT_WS(''|'', CAST(`a`.`id` AS STRING), `a`.`shard`)), 1, 8), 16, 10) AS BIGINT) AS `hash`\n  FROM (\n    SELECT `a`.`id`, `a`.`shard`, `a`.`maxsync_partition`\n    FROM (\n      SELECT `id`, `shard`, `maxsync_partition` FROM `maxsync_stage_ods_order_log_bwrzz5aozl`\n      WHERE `maxsync_slice` < ''mend'' AND NOT `maxsync_deleted` AND `maxsync_partition` >= '''' AND `maxsync_partition` < ''20270102''\n    ) `a`\n    LEFT ANTI JOIN (\n      SELECT `id`, `shard`, `pt` AS `maxsync_partition` FROM `ods_order_log` WHERE `pt` >= '''' AND `pt` < ''20270102''\n    ) `b` ON `a`.`id` = `b`.`id` AND `a`.`shard` = `b`.`shard` AND `a`.`maxsync_partition` = `b`.`maxsync_partition`\n  ) `a`\n) `s`\nGROUP BY `maxsync_partition`;','\n',char(10)),'2027010213572766416a2f44e06');
INSERT INTO statements VALUES(79,9,1,'2027-01-02 13:57:27.076954+00:00',0,replace('INSERT OVERWRITE TABLE `ods_order_log` PARTITION (`pt`)\nSELECT `id`, `order_id`, `created_at`, `shard`, `maxsync_partition` AS `pt`\nFROM (\n  SELECT `id`, `order_id`, `created_at`, `shard`, `maxsync_partition`\n  FROM (\n    SELECT `a`.`id`, `a`.`order_id`, `a`.`created_at`, `a`.`shard`, `a`.`maxsync_partition`\n    FROM (\n      SELECT `id`, `order_id`, `created_at`, `shard`, `maxsync_partition` FROM `maxsync_stage_ods_order_log_bwrzz5aozl`\n      WHERE `maxsync_slice` < ''mend'' AND NOT `maxsync_deleted` AND `maxsync_partition` IN (''20261230'', ''20261231'', ''20270101'')\n    ) `a`\n    LEFT ANTI JOIN (\n      SELECT `id`, `shard`, `pt` AS `maxsync_partition` FROM `ods_order_log` WHERE `pt` IN (''20261230'', ''20261231'', ''20270101'')\n    ) `b` ON `a`.`id` = `b`.`id` AND `a`.`shard` = `b`.`shard` AND `a`.`maxsync_partition` = `b`.`maxsync_partition`\n  ) `n`\n) `m`;','\n',char(10)),'2027010213572766416a2f44e19');
INSERT INTO statements VALUES(80,9,1,'2027-01-02 13:57:27.080099+00:00',0,replace('SELECT `maxsync_partition`, SUM(`present`) AS `present`, SUM(`stays`) AS `stays`, SUM(`arrives`) AS `arrives`, SUM(`hash`) AS `hash`\nFROM (\n  SELECT `a`.`maxsync_partition`, 1 AS `present`, 1 AS `stays`, 0 AS `arrives`, CAST(CONV(SUBSTR(MD5(CONCAT_WS(''|'', CAST(`a`.`id` AS STRING), `a`.`shard`)), 1, 8), 16, 10) AS BIGINT) AS `hash`\n  FROM (\n    SELECT `id`, `shard`, `pt` AS `maxsync_partition` FROM `ods_order_log` WHERE `pt` IN (''20261230'', ''20261231'', ''20270101'')\n  ) `a`\n) `s`\nGROUP BY `maxsync_partition`;','\n',char(10)),'2027010213572766416a2f44e25');
INSERT INTO statements VALUES(81,9,1,'2027-01-02 13:57:27.082422+00:00',0,'DROP TABLE IF EXISTS `maxsync_stage_ods_order_log_bwrzz5aozl`;','2027010213572766416a2f44e2c');
INSERT INTO statements VALUES(82,17,1,'2027-01-02 13:57:27.190366+00:00',1,replace('SELECT `uid`, `name`, `email`, `level`, `birthday`, `created_at`, `updated_at`\nFROM `shop`.`users`','\n',char(10)),'');
INSERT INTO statements VALUES(83,17,1,'2027-01-02 13:57:27.193526+00:00',0,'SELECT `uid`, `name`, `email`, `level`, `birthday`, `created_at`, `updated_at`, `pt` AS `maxsync_partition` FROM `sample_users` WHERE `pt` >= '''';','2027010213572766416a2f44e44');
INSERT INTO statements VALUES(84,16,1,'2027-01-02 13:57:27.185233+00:00',1,'prices/2.csv:2-2 (csv)','');
INSERT INTO statements VALUES(85,16,1,'2027-01-02 13:57:27.190834+00:00',0,'SELECT COUNT(*) AS `total` FROM `ods_prices`;','2027010213572766416a2f44e3d');
INSERT INTO statements VALUES(86,16,1,'2027-01-02 13:57:27.194128+00:00',0,'SELECT COUNT(*) AS `total` FROM `ods_prices`;','2027010213572766416a2f44e4c');
INSERT INTO statements VALUES(87,18,1,'2027-01-02 13:57:27.23526+00:00',0,'SELECT COUNT(*) FROM no_such_table;','2027010213572766416a2f44e57');
CREATE TABLE rejects (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    run_id      BIGINT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    attempt     INTEGER NOT NULL,
    row_key     TEXT NOT NULL,
    column_name TEXT NOT NULL,
    reason      TEXT NOT NULL
);
INSERT INTO rejects VALUES(1,13,1,'prices/1.csv:3','price','{"text":"unknown is not a value of type DECIMAL(10,2).","format":"%s is not a value of type %s.","args":["unknown","DECIMAL(10,2)"]}');
INSERT INTO rejects VALUES(2,12,1,'prices/1.csv:3','price','{"text":"unknown is not a value of type DECIMAL(10,2).","format":"%s is not a value of type %s.","args":["unknown","DECIMAL(10,2)"]}');
CREATE TABLE workers (
    name       TEXT PRIMARY KEY,
    host       TEXT NOT NULL,
    pid        INTEGER NOT NULL,
    slots      INTEGER NOT NULL,
    started_at TIMESTAMP NOT NULL,
    seen_at    TIMESTAMP NOT NULL
);
INSERT INTO workers VALUES('host1-8588-ALUM','host1',8588,8,'2027-01-02 13:57:26.301809+00:00','2027-01-02 13:57:26.305497+00:00');
CREATE TABLE chores (
    name        TEXT NOT NULL,
    arg         TEXT NOT NULL,
    due_at      TIMESTAMP,
    worker      TEXT NOT NULL,
    lease_until TIMESTAMP,
    failures    INTEGER NOT NULL,
    PRIMARY KEY (name, arg)
);
INSERT INTO chores VALUES('runner.prune','','2027-01-02 14:57:26.307982+00:00','',NULL,0);
INSERT INTO chores VALUES('alerts.deadlines','','2027-01-02 13:58:26.313387+00:00','',NULL,0);
INSERT INTO chores VALUES('look for new tables','','2027-01-02 14:57:26.31557+00:00','',NULL,0);
INSERT INTO chores VALUES('queries.prune','','2027-01-03 13:57:26.314392+00:00','',NULL,0);
INSERT INTO chores VALUES('runner.sweep','','2027-01-02 13:58:26.315147+00:00','',NULL,0);
INSERT INTO chores VALUES('catalog.schedule','','2027-01-02 13:58:26.317881+00:00','',NULL,0);
INSERT INTO chores VALUES('uploads.sweep','','2027-01-02 13:58:28.39866+00:00','',NULL,0);
INSERT INTO chores VALUES('alerts.deliver','1','2027-01-02 13:57:57.19657+00:00','',NULL,0);
INSERT INTO chores VALUES('alerts.deliver','4','2027-01-02 13:57:57.196626+00:00','',NULL,0);
CREATE TABLE people (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    login         TEXT NOT NULL UNIQUE,
    name          TEXT NOT NULL,
    role          TEXT NOT NULL,
    password_hash BLOB,
    session_epoch BIGINT NOT NULL,
    created_at    TIMESTAMP NOT NULL,
    signed_in_at  TIMESTAMP
);
INSERT INTO people VALUES(1,'demo','Demo','admin',NULL,0,'2027-01-02 13:57:26.304795+00:00',NULL);
INSERT INTO people VALUES(2,'viewer','viewer','viewer',X'24326124313024492e58456e7a434c3434545175787a4d59635567662e4d6c47534354577a48365a43346d564b5576462f7148714771453338715465',0,'2027-01-02 13:57:26.832406+00:00','2027-01-02 13:57:26.832583+00:00');
INSERT INTO people VALUES(3,'editor','editor','editor',X'2432612431302431396967566f794c444e5075496a694e37724e62414f426e544f3973326a6d686562505a36326345506e4a464e73623558434f6553',0,'2027-01-02 13:57:26.882356+00:00','2027-01-02 13:57:26.882504+00:00');
CREATE TABLE links (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    hash       TEXT NOT NULL UNIQUE,
    kind       TEXT NOT NULL,
    role       TEXT NOT NULL,
    note       TEXT NOT NULL,
    person_id  BIGINT REFERENCES people (id) ON DELETE CASCADE,
    maker_id   BIGINT REFERENCES people (id) ON DELETE CASCADE,
    created_at TIMESTAMP NOT NULL,
    expires_at TIMESTAMP NOT NULL
);
INSERT INTO links VALUES(1,'044a9bec821c0b7d83b70cf0b1620c26ead8caba9c9a0eac7498c353449ec97e','sign_in','','',1,NULL,'2027-01-02 13:57:26.399638+00:00','2027-01-03 13:57:26.399635+00:00');
INSERT INTO links VALUES(4,'03ccb7ca93024d051b00019ad6a96fd71c5f550e2f74e2a337350f75e2bc9e94','invitation','admin','mxs_D65ZZNFT76IOMB3PBFXTI4L4RD',NULL,1,'2027-01-02 13:57:26.889266+00:00','2027-01-09 13:57:26.889262+00:00');
CREATE TABLE tokens (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    hash       TEXT NOT NULL UNIQUE,
    name       TEXT NOT NULL,
    role       TEXT NOT NULL,
    person_id  BIGINT NOT NULL REFERENCES people (id) ON DELETE CASCADE,
    created_at TIMESTAMP NOT NULL,
    expires_at TIMESTAMP NOT NULL,
    used_at    TIMESTAMP
);
INSERT INTO tokens VALUES(1,'51943cf9cc329cb5a8b5fb584dfb10838cf44ec35e282d914f7381460cb649f1','demo.env','admin',1,'2027-01-02 13:57:26.399081+00:00','2027-04-02 13:57:26.39904+00:00','2027-01-02 13:57:26.577423+00:00');
INSERT INTO tokens VALUES(2,'827a82f3de8591a39046ffe939fb1ea93a869e3561b6b6873912c425648abc76','metrics','viewer',1,'2027-01-02 13:57:26.888421+00:00','2027-04-02 13:57:26.888399+00:00',NULL);
CREATE TABLE sessions (
    hash       TEXT PRIMARY KEY,
    data       BLOB NOT NULL,
    expires_at TIMESTAMP NOT NULL
);
INSERT INTO sessions VALUES('F1IUE0xXudmV8wuwc_kR7hwDjSwPIW1QpTccILmdjA8',X'257f030102ff800001020108446561646c696e6501ff8200010656616c75657301ff8400000010ff810501010454696d6501ff8200000027ff83040101176d61705b737472696e675d696e74657266616365207b7d01ff8400010c0110000037ff80010f010000000ee2dd6e4634a79075ffff010206706572736f6e05696e743634040200060565706f636805696e7436340402000000','2027-01-16 13:57:26.883396+00:00');
CREATE TABLE password_attempts (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    login   TEXT NOT NULL,
    address TEXT NOT NULL,
    at      TIMESTAMP NOT NULL
);
CREATE TABLE audit_entries (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    at      TIMESTAMP NOT NULL,
    actor   TEXT NOT NULL,
    address TEXT NOT NULL,
    area    TEXT NOT NULL,
    subject TEXT NOT NULL,
    summary TEXT NOT NULL
);
INSERT INTO audit_entries VALUES(1,'2027-01-02 13:57:26.295333+00:00','(operator)','','connection','sample','{"text":"Created the connection."}');
INSERT INTO audit_entries VALUES(2,'2027-01-02 13:57:26.295736+00:00','(operator)','','connection','sandbox','{"text":"Created the connection."}');
INSERT INTO audit_entries VALUES(3,'2027-01-02 13:57:26.304952+00:00','(operator)','','person','demo','{"text":"Created the account, with the role admin.","format":"Created the account, with the role %s.","args":["admin"]}');
INSERT INTO audit_entries VALUES(4,'2027-01-02 13:57:26.375636+00:00','demo','','migration','sample-shop','{"text":"Saved the migration. 13 tables: 13 added, 0 changed, 0 dropped.","format":"Saved the migration. %s","args":[{"text":"13 tables: 13 added, 0 changed, 0 dropped.","format":"%d {table|tables}: %d added, %d changed, %d dropped.","args":["13","13","0","0"]}]}');
INSERT INTO audit_entries VALUES(5,'2027-01-02 13:57:26.378933+00:00','demo','','job','sample-products','{"text":"Created the job."}');
INSERT INTO audit_entries VALUES(6,'2027-01-02 13:57:26.379114+00:00','demo','','job','sample-addresses-snapshot','{"text":"Created the job."}');
INSERT INTO audit_entries VALUES(7,'2027-01-02 13:57:26.379271+00:00','demo','','job','sample-stock','{"text":"Created the job."}');
INSERT INTO audit_entries VALUES(8,'2027-01-02 13:57:26.379449+00:00','demo','','job','sample-payments','{"text":"Created the job."}');
INSERT INTO audit_entries VALUES(9,'2027-01-02 13:57:26.379613+00:00','demo','','job','sample-users','{"text":"Created the job."}');
INSERT INTO audit_entries VALUES(10,'2027-01-02 13:57:26.379767+00:00','demo','','job','sample-orders','{"text":"Created the job."}');
INSERT INTO audit_entries VALUES(11,'2027-01-02 13:57:26.380187+00:00','demo','','job','sample-daily-sales','{"text":"Created the job."}');
INSERT INTO audit_entries VALUES(12,'2027-01-02 13:57:26.383002+00:00','demo','','job','sample-products','{"text":"Started run 1 (sync) for business date 20270101. ","format":"%s %s","args":[{"text":"Started run 1 (sync) for business date 20270101.","format":"Started run %s (%s) for business date %s.","args":["1",{"text":"sync"},"20270101"]},""]}');
INSERT INTO audit_entries VALUES(13,'2027-01-02 13:57:26.384807+00:00','demo','','job','sample-addresses-snapshot','{"text":"Started run 2 (sync) for business date 20270101. ","format":"%s %s","args":[{"text":"Started run 2 (sync) for business date 20270101.","format":"Started run %s (%s) for business date %s.","args":["2",{"text":"sync"},"20270101"]},""]}');
INSERT INTO audit_entries VALUES(14,'2027-01-02 13:57:26.386338+00:00','demo','','job','sample-stock','{"text":"Started run 3 (sync) for business date 20270101. ","format":"%s %s","args":[{"text":"Started run 3 (sync) for business date 20270101.","format":"Started run %s (%s) for business date %s.","args":["3",{"text":"sync"},"20270101"]},""]}');
INSERT INTO audit_entries VALUES(15,'2027-01-02 13:57:26.387905+00:00','demo','','job','sample-payments','{"text":"Started run 4 (sync) for business date 20270101. ","format":"%s %s","args":[{"text":"Started run 4 (sync) for business date 20270101.","format":"Started run %s (%s) for business date %s.","args":["4",{"text":"sync"},"20270101"]},""]}');
INSERT INTO audit_entries VALUES(16,'2027-01-02 13:57:26.389242+00:00','demo','','job','sample-users','{"text":"Started run 5 (sync) for business date 20270101. ","format":"%s %s","args":[{"text":"Started run 5 (sync) for business date 20270101.","format":"Started run %s (%s) for business date %s.","args":["5",{"text":"sync"},"20270101"]},""]}');
INSERT INTO audit_entries VALUES(17,'2027-01-02 13:57:26.390579+00:00','demo','','job','sample-orders','{"text":"Started run 6 (sync) for business date 20270101. ","format":"%s %s","args":[{"text":"Started run 6 (sync) for business date 20270101.","format":"Started run %s (%s) for business date %s.","args":["6",{"text":"sync"},"20270101"]},""]}');
INSERT INTO audit_entries VALUES(18,'2027-01-02 13:57:26.393533+00:00','demo','','job','sample-daily-sales','{"text":"Started run 7 (sync) for business date 20270101. ","format":"%s %s","args":[{"text":"Started run 7 (sync) for business date 20270101.","format":"Started run %s (%s) for business date %s.","args":["7",{"text":"sync"},"20270101"]},""]}');
INSERT INTO audit_entries VALUES(19,'2027-01-02 13:57:26.39762+00:00','demo','','job','upload.sample_access_log','{"text":"Started run 8 (sync) for business date 20270101. ","format":"%s %s","args":[{"text":"Started run 8 (sync) for business date 20270101.","format":"Started run %s (%s) for business date %s.","args":["8",{"text":"sync"},"20270101"]},""]}');
INSERT INTO audit_entries VALUES(20,'2027-01-02 13:57:26.39769+00:00','demo','','job','upload.sample_access_log','{"text":"Uploaded access.log (42,498 bytes).","format":"Uploaded %s (%d {byte|bytes}).","args":["access.log","42498"]}');
INSERT INTO audit_entries VALUES(21,'2027-01-02 13:57:26.399143+00:00','demo','','token','demo.env','{"text":"Made a token with the role admin.","format":"Made a token with the role %s.","args":["admin"]}');
INSERT INTO audit_entries VALUES(22,'2027-01-02 13:57:26.399688+00:00','(operator)','','person','demo','{"text":"Made a one-time link into the account."}');
INSERT INTO audit_entries VALUES(23,'2027-01-02 13:57:26.781971+00:00','demo','127.0.0.1','alert','值班','{"text":"Saved the alert channel."}');
INSERT INTO audit_entries VALUES(24,'2027-01-02 13:57:26.783205+00:00','demo','127.0.0.1','alert','wecom','{"text":"Saved the alert channel."}');
INSERT INTO audit_entries VALUES(25,'2027-01-02 13:57:26.784035+00:00','demo','127.0.0.1','alert','feishu','{"text":"Saved the alert channel."}');
INSERT INTO audit_entries VALUES(26,'2027-01-02 13:57:26.78481+00:00','demo','127.0.0.1','alert','hook','{"text":"Saved the alert channel."}');
INSERT INTO audit_entries VALUES(27,'2027-01-02 13:57:26.785706+00:00','demo','127.0.0.1','alert','mail','{"text":"Saved the alert channel."}');
INSERT INTO audit_entries VALUES(28,'2027-01-02 13:57:26.786593+00:00','demo','127.0.0.1','person','','{"text":"Made an invitation with the role viewer.","format":"Made an invitation with the role %s.","args":["viewer"]}');
INSERT INTO audit_entries VALUES(29,'2027-01-02 13:57:26.832491+00:00','viewer','127.0.0.1','person','viewer','{"text":"Created the account, with the role viewer.","format":"Created the account, with the role %s.","args":["viewer"]}');
INSERT INTO audit_entries VALUES(30,'2027-01-02 13:57:26.832612+00:00','viewer','127.0.0.1','person','viewer','{"text":"Signed in."}');
INSERT INTO audit_entries VALUES(31,'2027-01-02 13:57:26.836892+00:00','demo','127.0.0.1','person','','{"text":"Made an invitation with the role editor.","format":"Made an invitation with the role %s.","args":["editor"]}');
INSERT INTO audit_entries VALUES(32,'2027-01-02 13:57:26.88242+00:00','editor','127.0.0.1','person','editor','{"text":"Created the account, with the role editor.","format":"Created the account, with the role %s.","args":["editor"]}');
INSERT INTO audit_entries VALUES(33,'2027-01-02 13:57:26.882527+00:00','editor','127.0.0.1','person','editor','{"text":"Signed in."}');
INSERT INTO audit_entries VALUES(34,'2027-01-02 13:57:26.888504+00:00','demo','127.0.0.1','token','metrics','{"text":"Made a token with the role viewer.","format":"Made a token with the role %s.","args":["viewer"]}');
INSERT INTO audit_entries VALUES(35,'2027-01-02 13:57:26.889314+00:00','demo','127.0.0.1','person','mxs_D65ZZNFT76IOMB3PBFXTI4L4RD','{"text":"Made an invitation with the role admin.","format":"Made an invitation with the role %s.","args":["admin"]}');
INSERT INTO audit_entries VALUES(36,'2027-01-02 13:57:26.897469+00:00','demo','127.0.0.1','migration','sample-shop','{"text":"Deleted the migration."}');
INSERT INTO audit_entries VALUES(37,'2027-01-02 13:57:26.933837+00:00','demo','127.0.0.1','connection','mongo','{"text":"Created the connection."}');
INSERT INTO audit_entries VALUES(38,'2027-01-02 13:57:26.934081+00:00','demo','127.0.0.1','connection','exports','{"text":"Created the connection."}');
INSERT INTO audit_entries VALUES(39,'2027-01-02 13:57:26.934368+00:00','demo','127.0.0.1','migration','shop-logs','{"text":"Saved the migration. 2 tables: 2 added, 0 changed, 0 dropped.","format":"Saved the migration. %s","args":[{"text":"2 tables: 2 added, 0 changed, 0 dropped.","format":"%d {table|tables}: %d added, %d changed, %d dropped.","args":["2","2","0","0"]}]}');
INSERT INTO audit_entries VALUES(40,'2027-01-02 13:57:26.935509+00:00','demo','127.0.0.1','job','carts','{"text":"Created the job."}');
INSERT INTO audit_entries VALUES(41,'2027-01-02 13:57:26.935832+00:00','demo','127.0.0.1','job','prices','{"text":"Created the job."}');
INSERT INTO audit_entries VALUES(42,'2027-01-02 13:57:26.936097+00:00','demo','127.0.0.1','job','strict-prices','{"text":"Created the job."}');
INSERT INTO audit_entries VALUES(43,'2027-01-02 13:57:26.936486+00:00','demo','127.0.0.1','job','price-report','{"text":"Created the job."}');
INSERT INTO audit_entries VALUES(44,'2027-01-02 13:57:26.936812+00:00','demo','127.0.0.1','job','busy-users','{"text":"Created the job."}');
INSERT INTO audit_entries VALUES(45,'2027-01-02 13:57:26.937107+00:00','demo','127.0.0.1','job','slow','{"text":"Created the job."}');
INSERT INTO audit_entries VALUES(46,'2027-01-02 13:57:26.941474+00:00','demo','127.0.0.1','connection','shop','{"text":"Created the connection."}');
INSERT INTO audit_entries VALUES(47,'2027-01-02 13:57:26.94207+00:00','demo','127.0.0.1','job','imported','{"text":"Created the job."}');
INSERT INTO audit_entries VALUES(48,'2027-01-02 13:57:26.946008+00:00','demo','127.0.0.1','migration','shop-logs','{"text":"Started 2 runs (sync). ","format":"Started %d {run|runs} (%s). %s","args":["2",{"text":"sync"},""]}');
INSERT INTO audit_entries VALUES(49,'2027-01-02 13:57:26.948616+00:00','demo','127.0.0.1','job','carts','{"text":"Started run 11 (sync) for business date 20270101. ","format":"%s %s","args":[{"text":"Started run 11 (sync) for business date 20270101.","format":"Started run %s (%s) for business date %s.","args":["11",{"text":"sync"},"20270101"]},""]}');
INSERT INTO audit_entries VALUES(50,'2027-01-02 13:57:26.950658+00:00','demo','127.0.0.1','job','prices','{"text":"Started run 12 (sync) for business date 20270101. ","format":"%s %s","args":[{"text":"Started run 12 (sync) for business date 20270101.","format":"Started run %s (%s) for business date %s.","args":["12",{"text":"sync"},"20270101"]},""]}');
INSERT INTO audit_entries VALUES(51,'2027-01-02 13:57:26.952487+00:00','demo','127.0.0.1','job','strict-prices','{"text":"Started run 13 (sync) for business date 20270101. ","format":"%s %s","args":[{"text":"Started run 13 (sync) for business date 20270101.","format":"Started run %s (%s) for business date %s.","args":["13",{"text":"sync"},"20270101"]},""]}');
INSERT INTO audit_entries VALUES(52,'2027-01-02 13:57:26.953958+00:00','demo','127.0.0.1','job','busy-users','{"text":"Started run 14 (sync) for business date 20270101. ","format":"%s %s","args":[{"text":"Started run 14 (sync) for business date 20270101.","format":"Started run %s (%s) for business date %s.","args":["14",{"text":"sync"},"20270101"]},""]}');
INSERT INTO audit_entries VALUES(53,'2027-01-02 13:57:27.160959+00:00','demo','127.0.0.1','job','prices','{"text":"Started run 16 (sync) for business date 20270101. ","format":"%s %s","args":[{"text":"Started run 16 (sync) for business date 20270101.","format":"Started run %s (%s) for business date %s.","args":["16",{"text":"sync"},"20270101"]},""]}');
INSERT INTO audit_entries VALUES(54,'2027-01-02 13:57:27.163785+00:00','demo','127.0.0.1','job','sample-users','{"text":"Started run 17 (verify) for business date 20270101. ","format":"%s %s","args":[{"text":"Started run 17 (verify) for business date 20270101.","format":"Started run %s (%s) for business date %s.","args":["17",{"text":"verify"},"20270101"]},""]}');
INSERT INTO audit_entries VALUES(55,'2027-01-02 13:57:27.165303+00:00','demo','127.0.0.1','job','carts','{"text":"Paused the job."}');
INSERT INTO audit_entries VALUES(56,'2027-01-02 13:57:27.37012+00:00','demo','127.0.0.1','category','财务/a\/b','{"text":"Filed 1 table.","format":"Filed %d {table|tables}.","args":["1"]}');
INSERT INTO audit_entries VALUES(57,'2027-01-02 13:57:27.371481+00:00','demo','127.0.0.1','category','财务','{"text":"Added the rule *_prices.","format":"Added the rule %s.","args":["*_prices"]}');
INSERT INTO audit_entries VALUES(58,'2027-01-02 13:57:27.372403+00:00','demo','127.0.0.1','table','sandbox.sample_orders','{"text":"Changed the table''s notes."}');
INSERT INTO audit_entries VALUES(59,'2027-01-02 13:57:27.373606+00:00','demo','127.0.0.1','query','sandbox','{"text":"Ran the query SELECT 1","format":"Ran the query %s","args":["SELECT 1"]}');
INSERT INTO audit_entries VALUES(60,'2027-01-02 13:57:28.401204+00:00','demo','127.0.0.1','job','slow','{"text":"Started backfill 1, from 20240309 to 20240310. ","format":"Started backfill %s, from %s to %s. %s","args":["1","20240309","20240310",""]}');
CREATE TABLE categories (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    parent_id   BIGINT REFERENCES categories (id),
    name        TEXT NOT NULL,
    folded_name TEXT NOT NULL,
    position    INTEGER NOT NULL,
    table_count BIGINT NOT NULL
);
INSERT INTO categories VALUES(1,NULL,'','',0,13);
INSERT INTO categories VALUES(2,1,'','',0,2);
INSERT INTO categories VALUES(3,1,'Sample shop','sample shop',1,8);
INSERT INTO categories VALUES(4,3,'Products','products',1,2);
INSERT INTO categories VALUES(5,3,'Users','users',2,2);
INSERT INTO categories VALUES(6,5,'Addresses','addresses',1,1);
INSERT INTO categories VALUES(7,3,'Logs','logs',3,1);
INSERT INTO categories VALUES(8,4,'Stock','stock',1,1);
INSERT INTO categories VALUES(9,3,'Orders','orders',4,2);
INSERT INTO categories VALUES(10,9,'Payments','payments',1,1);
INSERT INTO categories VALUES(11,3,'Reports','reports',5,1);
INSERT INTO categories VALUES(12,1,'ODS','ods',2,2);
INSERT INTO categories VALUES(13,12,'Shop','shop',1,2);
INSERT INTO categories VALUES(14,1,'财务','财务',3,2);
INSERT INTO categories VALUES(15,14,'a/b','a/b',1,1);
CREATE TABLE category_rules (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    category_id BIGINT NOT NULL REFERENCES categories (id) ON DELETE CASCADE,
    pattern     TEXT NOT NULL
);
INSERT INTO category_rules VALUES(1,14,'*_prices');
CREATE TABLE catalog_tables (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    connection_id  BIGINT NOT NULL REFERENCES connections (id),
    name           TEXT NOT NULL,
    comment        TEXT NOT NULL,
    service_owner  TEXT NOT NULL,
    is_view        BOOLEAN NOT NULL,
    bytes          BIGINT NOT NULL,
    assigned_owner TEXT NOT NULL,
    description    TEXT NOT NULL,
    tags           TEXT,
    modified_at    TIMESTAMP,
    loaded_at      TIMESTAMP,
    checked_at     TIMESTAMP,
    checked_run_id BIGINT NOT NULL,
    described_at   TIMESTAMP,
    gone_at        TIMESTAMP,
    stamp          TEXT NOT NULL,
    stale          BIGINT NOT NULL
);
INSERT INTO catalog_tables VALUES(1,2,'sample_products','商品','ALIYUN$sandbox',0,3686,'','',NULL,'2027-01-02 13:57:26+00:00','2027-01-02 13:57:26.446158+00:00','2027-01-02 13:57:26.446158+00:00',1,'2027-01-02 13:57:28.307689+00:00',NULL,'',0);
INSERT INTO catalog_tables VALUES(2,2,'sample_addresses','收货地址','ALIYUN$sandbox',0,1026,'','',NULL,'2027-01-02 13:57:26+00:00','2027-01-02 13:57:26.46434+00:00','2027-01-02 13:57:26.46434+00:00',2,'2027-01-02 13:57:28.307689+00:00',NULL,'',0);
INSERT INTO catalog_tables VALUES(3,2,'sample_access_log','','ALIYUN$sandbox',0,54002,'','',NULL,'2027-01-02 13:57:26+00:00','2027-01-02 13:57:26.507854+00:00','2027-01-02 13:57:26.507854+00:00',8,'2027-01-02 13:57:28.307689+00:00',NULL,'',0);
INSERT INTO catalog_tables VALUES(4,2,'sample_stock','每日库存','ALIYUN$sandbox',0,240,'','',NULL,'2027-01-02 13:57:26+00:00','2027-01-02 13:57:26.553878+00:00','2027-01-02 13:57:26.553878+00:00',3,'2027-01-02 13:57:28.307689+00:00',NULL,'',0);
INSERT INTO catalog_tables VALUES(5,2,'sample_payments','支付流水','ALIYUN$sandbox',0,1432,'','',NULL,'2027-01-02 13:57:26+00:00','2027-01-02 13:57:26.571794+00:00','2027-01-02 13:57:26.571794+00:00',4,'2027-01-02 13:57:28.307689+00:00',NULL,'',0);
INSERT INTO catalog_tables VALUES(6,2,'sample_users','用户','ALIYUN$sandbox',0,2004,'','',NULL,'2027-01-02 13:57:26+00:00','2027-01-02 13:57:26.5807+00:00','2027-01-02 13:57:27.193898+00:00',17,'2027-01-02 13:57:28.307689+00:00',NULL,'',0);
INSERT INTO catalog_tables VALUES(7,2,'sample_orders','订单','ALIYUN$sandbox',0,2251,'Finance','One row an order.','["core","日报"]','2027-01-02 13:57:26+00:00','2027-01-02 13:57:26.588596+00:00','2027-01-02 13:57:26.588596+00:00',6,'2027-01-02 13:57:28.307689+00:00',NULL,'',0);
INSERT INTO catalog_tables VALUES(8,2,'sample_daily_sales','每日销售汇总','ALIYUN$sandbox',0,60,'','',NULL,'2027-01-02 13:57:26+00:00','2027-01-02 13:57:26.641478+00:00',NULL,0,'2027-01-02 13:57:28.307689+00:00',NULL,'',0);
INSERT INTO catalog_tables VALUES(9,2,'ods_prices','','ALIYUN$sandbox',0,48,'','',NULL,'2027-01-02 13:57:27+00:00','2027-01-02 13:57:27.195024+00:00','2027-01-02 13:57:27.195024+00:00',16,'2027-01-02 13:57:28.307689+00:00',NULL,'',0);
INSERT INTO catalog_tables VALUES(10,2,'ods_categories','商品类目','ALIYUN$sandbox',0,152,'','',NULL,'2027-01-02 13:57:27+00:00','2027-01-02 13:57:27.022023+00:00','2027-01-02 13:57:27.022023+00:00',10,'2027-01-02 13:57:28.307689+00:00',NULL,'',0);
INSERT INTO catalog_tables VALUES(11,2,'ods_carts','','ALIYUN$sandbox',0,26,'','',NULL,'2027-01-02 13:57:27+00:00','2027-01-02 13:57:27.062081+00:00','2027-01-02 13:57:27.062081+00:00',11,'2027-01-02 13:57:28.307689+00:00',NULL,'',0);
INSERT INTO catalog_tables VALUES(12,2,'busy_users','','ALIYUN$sandbox',0,224,'','',NULL,'2027-01-02 13:57:27+00:00','2027-01-02 13:57:27.068999+00:00','2027-01-02 13:57:27.068999+00:00',14,'2027-01-02 13:57:28.307689+00:00',NULL,'',0);
INSERT INTO catalog_tables VALUES(13,2,'ods_order_log','订单日志（按用户分表）','ALIYUN$sandbox',0,2196,'','',NULL,'2027-01-02 13:57:27+00:00','2027-01-02 13:57:27.083158+00:00','2027-01-02 13:57:27.083158+00:00',9,'2027-01-02 13:57:28.307689+00:00',NULL,'',0);
CREATE TABLE catalog_shapes (
    table_id BIGINT PRIMARY KEY REFERENCES catalog_tables (id) ON DELETE CASCADE,
    shape    TEXT NOT NULL
);
INSERT INTO catalog_shapes VALUES(1,'{"name":"sample_products","id":"66416a2f44b87","comment":"商品","owner":"ALIYUN$sandbox","columns":[{"name":"id","type":"BIGINT","comment":"商品编号"},{"name":"category_id","type":"BIGINT","comment":"类目编号"},{"name":"name","type":"STRING","comment":"商品名称"},{"name":"price","type":"DECIMAL(10,2)","comment":"售价（元）"},{"name":"weight_kg","type":"FLOAT","comment":"重量（千克）"},{"name":"on_sale","type":"BIGINT","comment":"是否在售"},{"name":"attributes","type":"STRING","comment":"商品属性"},{"name":"created_at","type":"TIMESTAMP_NTZ","comment":"上架时间"},{"name":"updated_at","type":"TIMESTAMP_NTZ","comment":"更新时间"}],"lifecycle":37231,"bytes":3686,"created":"2027-01-02T13:57:26Z","modified":"2027-01-02T13:57:26Z"}');
INSERT INTO catalog_shapes VALUES(2,'{"name":"sample_addresses","id":"66416a2f44b95","comment":"收货地址","owner":"ALIYUN$sandbox","columns":[{"name":"id","type":"BIGINT","comment":"地址编号"},{"name":"uid","type":"BIGINT","comment":"用户编号"},{"name":"city","type":"STRING","comment":"城市"},{"name":"contact_phone","type":"STRING","comment":"收件人电话"},{"name":"gmt_create","type":"TIMESTAMP","comment":"创建时间"},{"name":"gmt_modified","type":"TIMESTAMP","comment":"修改时间"}],"partition_columns":[{"name":"pt","type":"STRING"}],"lifecycle":37231,"bytes":1026,"created":"2027-01-02T13:57:26Z","modified":"2027-01-02T13:57:26Z"}');
INSERT INTO catalog_shapes VALUES(3,'{"name":"sample_access_log","id":"66416a2f44b70","owner":"ALIYUN$sandbox","columns":[{"name":"remote_addr","type":"STRING"},{"name":"remote_user","type":"STRING"},{"name":"time_local","type":"TIMESTAMP"},{"name":"request","type":"STRING"},{"name":"status","type":"BIGINT"},{"name":"body_bytes_sent","type":"BIGINT"},{"name":"http_referer","type":"STRING"},{"name":"http_user_agent","type":"STRING"}],"partition_columns":[{"name":"pt","type":"STRING"}],"lifecycle":37231,"bytes":54002,"created":"2027-01-02T13:57:26Z","modified":"2027-01-02T13:57:26Z"}');
INSERT INTO catalog_shapes VALUES(4,'{"name":"sample_stock","id":"66416a2f44c24","comment":"每日库存","owner":"ALIYUN$sandbox","columns":[{"name":"stat_day","type":"BIGINT","comment":"统计日（yyyymmdd）"},{"name":"product_id","type":"BIGINT","comment":"商品编号"},{"name":"quantity","type":"BIGINT","comment":"当日期初库存"}],"lifecycle":37231,"bytes":240,"created":"2027-01-02T13:57:26Z","modified":"2027-01-02T13:57:26Z"}');
INSERT INTO catalog_shapes VALUES(5,'{"name":"sample_payments","id":"66416a2f44c10","comment":"支付流水","owner":"ALIYUN$sandbox","columns":[{"name":"serial_no","type":"STRING","comment":"支付流水号"},{"name":"order_id","type":"BIGINT","comment":"订单号"},{"name":"channel","type":"STRING","comment":"支付方式"},{"name":"amount","type":"DECIMAL(12,2)","comment":"支付金额（元）"},{"name":"paid_at","type":"TIMESTAMP_NTZ","comment":"支付时间"}],"partition_columns":[{"name":"pt","type":"STRING"}],"lifecycle":37231,"bytes":1432,"created":"2027-01-02T13:57:26Z","modified":"2027-01-02T13:57:26Z"}');
INSERT INTO catalog_shapes VALUES(6,'{"name":"sample_users","id":"66416a2f44c14","comment":"用户","owner":"ALIYUN$sandbox","columns":[{"name":"uid","type":"BIGINT","comment":"用户编号"},{"name":"name","type":"STRING","comment":"昵称"},{"name":"email","type":"STRING","comment":"邮箱"},{"name":"level","type":"STRING","comment":"会员等级"},{"name":"birthday","type":"DATE","comment":"生日"},{"name":"created_at","type":"BIGINT","comment":"注册时间（秒）"},{"name":"updated_at","type":"BIGINT","comment":"更新时间（秒）"}],"partition_columns":[{"name":"pt","type":"STRING"}],"lifecycle":37231,"bytes":2004,"created":"2027-01-02T13:57:26Z","modified":"2027-01-02T13:57:26Z"}');
INSERT INTO catalog_shapes VALUES(7,'{"name":"sample_orders","id":"66416a2f44c1d","comment":"订单","owner":"ALIYUN$sandbox","columns":[{"name":"id","type":"BIGINT","comment":"订单号"},{"name":"uid","type":"BIGINT","comment":"用户编号"},{"name":"status","type":"BIGINT","comment":"状态：1 待支付，2 已支付，3 已发货，9 已取消"},{"name":"amount","type":"DECIMAL(12,2)","comment":"订单金额（元）"},{"name":"remark","type":"STRING","comment":"买家留言"},{"name":"created_ms","type":"BIGINT","comment":"下单时间（毫秒）"},{"name":"updated_ms","type":"BIGINT","comment":"更新时间（毫秒）"}],"partition_columns":[{"name":"pt","type":"STRING"}],"lifecycle":37231,"bytes":2251,"created":"2027-01-02T13:57:26Z","modified":"2027-01-02T13:57:26Z"}');
INSERT INTO catalog_shapes VALUES(8,'{"name":"sample_daily_sales","id":"66416a2f44d0e","comment":"每日销售汇总","owner":"ALIYUN$sandbox","columns":[{"name":"level","type":"STRING","comment":"会员等级"},{"name":"orders","type":"BIGINT","comment":"订单数"},{"name":"amount","type":"DECIMAL(18,2)","comment":"销售额（元）"}],"partition_columns":[{"name":"pt","type":"STRING"}],"lifecycle":37231,"bytes":60,"created":"2027-01-02T13:57:26Z","modified":"2027-01-02T13:57:26Z"}');
INSERT INTO catalog_shapes VALUES(9,'{"name":"ods_prices","id":"66416a2f44d28","owner":"ALIYUN$sandbox","columns":[{"name":"id","type":"BIGINT"},{"name":"price","type":"DECIMAL(10,2)"}],"lifecycle":37231,"bytes":48,"created":"2027-01-02T13:57:26Z","modified":"2027-01-02T13:57:27Z"}');
INSERT INTO catalog_shapes VALUES(10,'{"name":"ods_categories","id":"66416a2f44d5f","comment":"商品类目","owner":"ALIYUN$sandbox","columns":[{"name":"id","type":"BIGINT","comment":"类目编号"},{"name":"parent_id","type":"BIGINT","comment":"上级类目，顶级为空"},{"name":"name","type":"STRING","comment":"类目名称"}],"lifecycle":37231,"bytes":152,"created":"2027-01-02T13:57:27Z","modified":"2027-01-02T13:57:27Z"}');
INSERT INTO catalog_shapes VALUES(11,'{"name":"ods_carts","id":"66416a2f44d68","owner":"ALIYUN$sandbox","columns":[{"name":"_id","type":"BIGINT"},{"name":"owner_city","type":"STRING"},{"name":"changed","type":"TIMESTAMP"},{"name":"rest","type":"STRING"}],"lifecycle":30,"bytes":26,"created":"2027-01-02T13:57:27Z","modified":"2027-01-02T13:57:27Z"}');
INSERT INTO catalog_shapes VALUES(12,'{"name":"busy_users","id":"66416a2f44ddd","owner":"ALIYUN$sandbox","columns":[{"name":"uid","type":"BIGINT"},{"name":"n","type":"BIGINT"}],"lifecycle":37231,"bytes":224,"created":"2027-01-02T13:57:27Z","modified":"2027-01-02T13:57:27Z"}');
INSERT INTO catalog_shapes VALUES(13,'{"name":"ods_order_log","id":"66416a2f44d8e","comment":"订单日志（按用户分表）","owner":"ALIYUN$sandbox","columns":[{"name":"id","type":"BIGINT","comment":"日志编号"},{"name":"order_id","type":"BIGINT","comment":"订单号"},{"name":"created_at","type":"BIGINT","comment":"操作时间（秒）"},{"name":"shard","type":"STRING"}],"partition_columns":[{"name":"pt","type":"STRING"}],"lifecycle":37231,"bytes":2196,"created":"2027-01-02T13:57:27Z","modified":"2027-01-02T13:57:27Z"}');
CREATE TABLE catalog_texts (
    table_id BIGINT PRIMARY KEY REFERENCES catalog_tables (id) ON DELETE CASCADE,
    name     TEXT NOT NULL,
    notes    TEXT NOT NULL,
    owner    TEXT NOT NULL,
    tags     TEXT NOT NULL,
    columns  TEXT NOT NULL
);
INSERT INTO catalog_texts VALUES(1,'sample_products',replace('商品\n\n','\n',char(10)),'ALIYUN$sandbox','',replace('id	商品编号\ncategory_id	类目编号\nname	商品名称\nprice	售价（元）\nweight_kg	重量（千克）\non_sale	是否在售\nattributes	商品属性\ncreated_at	上架时间\nupdated_at	更新时间\n','\n',char(10)));
INSERT INTO catalog_texts VALUES(2,'sample_addresses',replace('收货地址\n\n','\n',char(10)),'ALIYUN$sandbox','',replace('id	地址编号\nuid	用户编号\ncity	城市\ncontact_phone	收件人电话\ngmt_create	创建时间\ngmt_modified	修改时间\npt	\n','\n',char(10)));
INSERT INTO catalog_texts VALUES(3,'sample_access_log',replace('\n\n','\n',char(10)),'ALIYUN$sandbox','',replace('remote_addr	\nremote_user	\ntime_local	\nrequest	\nstatus	\nbody_bytes_sent	\nhttp_referer	\nhttp_user_agent	\npt	\n','\n',char(10)));
INSERT INTO catalog_texts VALUES(4,'sample_stock',replace('每日库存\n\n','\n',char(10)),'ALIYUN$sandbox','',replace('stat_day	统计日（yyyymmdd）\nproduct_id	商品编号\nquantity	当日期初库存\n','\n',char(10)));
INSERT INTO catalog_texts VALUES(5,'sample_payments',replace('支付流水\n\n','\n',char(10)),'ALIYUN$sandbox','',replace('serial_no	支付流水号\norder_id	订单号\nchannel	支付方式\namount	支付金额（元）\npaid_at	支付时间\npt	\n','\n',char(10)));
INSERT INTO catalog_texts VALUES(6,'sample_users',replace('用户\n\n','\n',char(10)),'ALIYUN$sandbox','',replace('uid	用户编号\nname	昵称\nemail	邮箱\nlevel	会员等级\nbirthday	生日\ncreated_at	注册时间（秒）\nupdated_at	更新时间（秒）\npt	\n','\n',char(10)));
INSERT INTO catalog_texts VALUES(7,'sample_orders',replace('订单\ncore\n日报\nOne row an order.','\n',char(10)),'Finance',replace('core\n日报','\n',char(10)),replace('id	订单号\nuid	用户编号\nstatus	状态：1 待支付，2 已支付，3 已发货，9 已取消\namount	订单金额（元）\nremark	买家留言\ncreated_ms	下单时间（毫秒）\nupdated_ms	更新时间（毫秒）\npt	\n','\n',char(10)));
INSERT INTO catalog_texts VALUES(8,'sample_daily_sales',replace('每日销售汇总\n\n','\n',char(10)),'ALIYUN$sandbox','',replace('level	会员等级\norders	订单数\namount	销售额（元）\npt	\n','\n',char(10)));
INSERT INTO catalog_texts VALUES(9,'ods_prices',replace('\n\n','\n',char(10)),'ALIYUN$sandbox','',replace('id	\nprice	\n','\n',char(10)));
INSERT INTO catalog_texts VALUES(10,'ods_categories',replace('商品类目\n\n','\n',char(10)),'ALIYUN$sandbox','',replace('id	类目编号\nparent_id	上级类目，顶级为空\nname	类目名称\n','\n',char(10)));
INSERT INTO catalog_texts VALUES(11,'ods_carts',replace('\n\n','\n',char(10)),'ALIYUN$sandbox','',replace('_id	\nowner_city	\nchanged	\nrest	\n','\n',char(10)));
INSERT INTO catalog_texts VALUES(12,'busy_users',replace('\n\n','\n',char(10)),'ALIYUN$sandbox','',replace('uid	\nn	\n','\n',char(10)));
INSERT INTO catalog_texts VALUES(13,'ods_order_log',replace('订单日志（按用户分表）\n\n','\n',char(10)),'ALIYUN$sandbox','',replace('id	日志编号\norder_id	订单号\ncreated_at	操作时间（秒）\nshard	\npt	\n','\n',char(10)));
CREATE TABLE catalog_grams (
    field TEXT NOT NULL,
    gram  TEXT NOT NULL,
    block BIGINT NOT NULL,
    bits  BLOB NOT NULL,
    PRIMARY KEY (field, gram, block)
);
INSERT INTO catalog_grams VALUES('category','1',0,X'02043ffe');
INSERT INTO catalog_grams VALUES('name','',0,X'02043ffe');
INSERT INTO catalog_grams VALUES('name','s',0,X'020401fe');
INSERT INTO catalog_grams VALUES('name','sa',0,X'020401fe');
INSERT INTO catalog_grams VALUES('name','',0,X'02043ffe');
INSERT INTO catalog_grams VALUES('name','_',0,X'02043ffe');
INSERT INTO catalog_grams VALUES('name','_p',0,X'02040222');
INSERT INTO catalog_grams VALUES('name','_pr',0,X'02040202');
INSERT INTO catalog_grams VALUES('name','a',0,X'02040dfe');
INSERT INTO catalog_grams VALUES('name','am',0,X'020401fe');
INSERT INTO catalog_grams VALUES('name','amp',0,X'020401fe');
INSERT INTO catalog_grams VALUES('name','c',0,X'02040e1a');
INSERT INTO catalog_grams VALUES('name','ct',0,X'010002');
INSERT INTO catalog_grams VALUES('name','cts',0,X'010002');
INSERT INTO catalog_grams VALUES('name','d',0,X'02042f86');
INSERT INTO catalog_grams VALUES('name','du',0,X'010002');
INSERT INTO catalog_grams VALUES('name','duc',0,X'010002');
INSERT INTO catalog_grams VALUES('name','e',0,X'020437fe');
INSERT INTO catalog_grams VALUES('name','e_',0,X'020401fe');
INSERT INTO catalog_grams VALUES('name','e_p',0,X'010022');
INSERT INTO catalog_grams VALUES('name','l',0,X'020421fe');
INSERT INTO catalog_grams VALUES('name','le',0,X'020401fe');
INSERT INTO catalog_grams VALUES('name','le_',0,X'020401fe');
INSERT INTO catalog_grams VALUES('name','le_pr',0,X'010002');
INSERT INTO catalog_grams VALUES('name','m',0,X'020401fe');
INSERT INTO catalog_grams VALUES('name','mp',0,X'020401fe');
INSERT INTO catalog_grams VALUES('name','mpl',0,X'020401fe');
INSERT INTO catalog_grams VALUES('name','o',0,X'02042e9a');
INSERT INTO catalog_grams VALUES('name','od',0,X'02042e02');
INSERT INTO catalog_grams VALUES('name','odu',0,X'010002');
INSERT INTO catalog_grams VALUES('name','p',0,X'020403fe');
INSERT INTO catalog_grams VALUES('name','pl',0,X'020401fe');
INSERT INTO catalog_grams VALUES('name','ple',0,X'020401fe');
INSERT INTO catalog_grams VALUES('name','pr',0,X'02040202');
INSERT INTO catalog_grams VALUES('name','pro',0,X'010002');
INSERT INTO catalog_grams VALUES('name','r',0,X'02043ec6');
INSERT INTO catalog_grams VALUES('name','ro',0,X'010002');
INSERT INTO catalog_grams VALUES('name','rod',0,X'010002');
INSERT INTO catalog_grams VALUES('name','s',0,X'02043ffe');
INSERT INTO catalog_grams VALUES('name','s',0,X'02041fe6');
INSERT INTO catalog_grams VALUES('name','sa',0,X'020401fe');
INSERT INTO catalog_grams VALUES('name','sam',0,X'020401fe');
INSERT INTO catalog_grams VALUES('name','t',0,X'02040c32');
INSERT INTO catalog_grams VALUES('name','ts',0,X'02040822');
INSERT INTO catalog_grams VALUES('name','ts',0,X'02040822');
INSERT INTO catalog_grams VALUES('name','u',0,X'02041042');
INSERT INTO catalog_grams VALUES('name','uc',0,X'010002');
INSERT INTO catalog_grams VALUES('name','uct',0,X'010002');
INSERT INTO catalog_grams VALUES('category','3',0,X'020401fe');
INSERT INTO catalog_grams VALUES('category','4',0,X'010012');
INSERT INTO catalog_grams VALUES('name','_a',0,X'01000c');
INSERT INTO catalog_grams VALUES('name','_ad',0,X'010004');
INSERT INTO catalog_grams VALUES('name','ad',0,X'010004');
INSERT INTO catalog_grams VALUES('name','add',0,X'010004');
INSERT INTO catalog_grams VALUES('name','dd',0,X'010004');
INSERT INTO catalog_grams VALUES('name','ddr',0,X'010004');
INSERT INTO catalog_grams VALUES('name','dr',0,X'010004');
INSERT INTO catalog_grams VALUES('name','dre',0,X'010004');
INSERT INTO catalog_grams VALUES('name','e_a',0,X'01000c');
INSERT INTO catalog_grams VALUES('name','es',0,X'0204070c');
INSERT INTO catalog_grams VALUES('name','es',0,X'02040704');
INSERT INTO catalog_grams VALUES('name','ess',0,X'01000c');
INSERT INTO catalog_grams VALUES('name','le_ad',0,X'010004');
INSERT INTO catalog_grams VALUES('name','re',0,X'010004');
INSERT INTO catalog_grams VALUES('name','res',0,X'010004');
INSERT INTO catalog_grams VALUES('name','se',0,X'02041044');
INSERT INTO catalog_grams VALUES('name','ses',0,X'010004');
INSERT INTO catalog_grams VALUES('name','ss',0,X'01000c');
INSERT INTO catalog_grams VALUES('name','sse',0,X'010004');
INSERT INTO catalog_grams VALUES('category','5',0,X'010044');
INSERT INTO catalog_grams VALUES('category','6',0,X'010004');
INSERT INTO catalog_grams VALUES('name','_ac',0,X'010008');
INSERT INTO catalog_grams VALUES('name','_l',0,X'02042008');
INSERT INTO catalog_grams VALUES('name','_lo',0,X'02042008');
INSERT INTO catalog_grams VALUES('name','ac',0,X'010008');
INSERT INTO catalog_grams VALUES('name','acc',0,X'010008');
INSERT INTO catalog_grams VALUES('name','cc',0,X'010008');
INSERT INTO catalog_grams VALUES('name','cce',0,X'010008');
INSERT INTO catalog_grams VALUES('name','ce',0,X'02040208');
INSERT INTO catalog_grams VALUES('name','ces',0,X'02040208');
INSERT INTO catalog_grams VALUES('name','g',0,X'02042408');
INSERT INTO catalog_grams VALUES('name','g',0,X'02042008');
INSERT INTO catalog_grams VALUES('name','le_ac',0,X'010008');
INSERT INTO catalog_grams VALUES('name','lo',0,X'02042008');
INSERT INTO catalog_grams VALUES('name','log',0,X'02042008');
INSERT INTO catalog_grams VALUES('name','og',0,X'02042008');
INSERT INTO catalog_grams VALUES('name','og',0,X'02042008');
INSERT INTO catalog_grams VALUES('name','s_',0,X'02042e08');
INSERT INTO catalog_grams VALUES('name','s_l',0,X'010008');
INSERT INTO catalog_grams VALUES('name','ss_',0,X'010008');
INSERT INTO catalog_grams VALUES('name','ss_lo',0,X'010008');
INSERT INTO catalog_grams VALUES('category','7',0,X'010008');
INSERT INTO catalog_grams VALUES('name','_s',0,X'02040110');
INSERT INTO catalog_grams VALUES('name','_st',0,X'010010');
INSERT INTO catalog_grams VALUES('name','ck',0,X'010010');
INSERT INTO catalog_grams VALUES('name','ck',0,X'010010');
INSERT INTO catalog_grams VALUES('name','e_s',0,X'010010');
INSERT INTO catalog_grams VALUES('name','k',0,X'010010');
INSERT INTO catalog_grams VALUES('name','k',0,X'010010');
INSERT INTO catalog_grams VALUES('name','le_st',0,X'010010');
INSERT INTO catalog_grams VALUES('name','oc',0,X'010010');
INSERT INTO catalog_grams VALUES('name','ock',0,X'010010');
INSERT INTO catalog_grams VALUES('name','st',0,X'010010');
INSERT INTO catalog_grams VALUES('name','sto',0,X'010010');
INSERT INTO catalog_grams VALUES('name','to',0,X'010010');
INSERT INTO catalog_grams VALUES('name','toc',0,X'010010');
INSERT INTO catalog_grams VALUES('category','8',0,X'010010');
INSERT INTO catalog_grams VALUES('name','_pa',0,X'010020');
INSERT INTO catalog_grams VALUES('name','ay',0,X'010020');
INSERT INTO catalog_grams VALUES('name','aym',0,X'010020');
INSERT INTO catalog_grams VALUES('name','en',0,X'010020');
INSERT INTO catalog_grams VALUES('name','ent',0,X'010020');
INSERT INTO catalog_grams VALUES('name','le_pa',0,X'010020');
INSERT INTO catalog_grams VALUES('name','me',0,X'010020');
INSERT INTO catalog_grams VALUES('name','men',0,X'010020');
INSERT INTO catalog_grams VALUES('name','n',0,X'010020');
INSERT INTO catalog_grams VALUES('name','nt',0,X'010020');
INSERT INTO catalog_grams VALUES('name','nts',0,X'010020');
INSERT INTO catalog_grams VALUES('name','pa',0,X'010020');
INSERT INTO catalog_grams VALUES('name','pay',0,X'010020');
INSERT INTO catalog_grams VALUES('name','y',0,X'02041120');
INSERT INTO catalog_grams VALUES('name','ym',0,X'010020');
INSERT INTO catalog_grams VALUES('name','yme',0,X'010020');
INSERT INTO catalog_grams VALUES('category','10',0,X'010020');
INSERT INTO catalog_grams VALUES('category','9',0,X'0100a0');
INSERT INTO catalog_grams VALUES('name','_u',0,X'02041040');
INSERT INTO catalog_grams VALUES('name','_us',0,X'02041040');
INSERT INTO catalog_grams VALUES('name','e_u',0,X'010040');
INSERT INTO catalog_grams VALUES('name','er',0,X'020430c0');
INSERT INTO catalog_grams VALUES('name','ers',0,X'020410c0');
INSERT INTO catalog_grams VALUES('name','le_us',0,X'010040');
INSERT INTO catalog_grams VALUES('name','rs',0,X'020410c0');
INSERT INTO catalog_grams VALUES('name','rs',0,X'020410c0');
INSERT INTO catalog_grams VALUES('name','ser',0,X'02041040');
INSERT INTO catalog_grams VALUES('name','us',0,X'02041040');
INSERT INTO catalog_grams VALUES('name','use',0,X'02041040');
INSERT INTO catalog_grams VALUES('name','_o',0,X'02042080');
INSERT INTO catalog_grams VALUES('name','_or',0,X'02042080');
INSERT INTO catalog_grams VALUES('name','de',0,X'02042080');
INSERT INTO catalog_grams VALUES('name','der',0,X'02042080');
INSERT INTO catalog_grams VALUES('name','e_o',0,X'010080');
INSERT INTO catalog_grams VALUES('name','le_or',0,X'010080');
INSERT INTO catalog_grams VALUES('name','or',0,X'02042480');
INSERT INTO catalog_grams VALUES('name','ord',0,X'02042080');
INSERT INTO catalog_grams VALUES('name','rd',0,X'02042080');
INSERT INTO catalog_grams VALUES('name','rde',0,X'02042080');
INSERT INTO catalog_grams VALUES('name','_d',0,X'02040100');
INSERT INTO catalog_grams VALUES('name','_da',0,X'02040100');
INSERT INTO catalog_grams VALUES('name','_sa',0,X'02040100');
INSERT INTO catalog_grams VALUES('name','ai',0,X'02040100');
INSERT INTO catalog_grams VALUES('name','ail',0,X'02040100');
INSERT INTO catalog_grams VALUES('name','al',0,X'02040100');
INSERT INTO catalog_grams VALUES('name','ale',0,X'02040100');
INSERT INTO catalog_grams VALUES('name','da',0,X'02040100');
INSERT INTO catalog_grams VALUES('name','dai',0,X'02040100');
INSERT INTO catalog_grams VALUES('name','e_d',0,X'02040100');
INSERT INTO catalog_grams VALUES('name','i',0,X'02040700');
INSERT INTO catalog_grams VALUES('name','il',0,X'02040100');
INSERT INTO catalog_grams VALUES('name','ily',0,X'02040100');
INSERT INTO catalog_grams VALUES('name','le_da',0,X'02040100');
INSERT INTO catalog_grams VALUES('name','les',0,X'02040100');
INSERT INTO catalog_grams VALUES('name','ly',0,X'02040100');
INSERT INTO catalog_grams VALUES('name','ly_',0,X'02040100');
INSERT INTO catalog_grams VALUES('name','ly_sa',0,X'02040100');
INSERT INTO catalog_grams VALUES('name','sal',0,X'02040100');
INSERT INTO catalog_grams VALUES('name','y_',0,X'02041100');
INSERT INTO catalog_grams VALUES('name','y_s',0,X'02040100');
INSERT INTO catalog_grams VALUES('category','11',0,X'02040100');
INSERT INTO catalog_grams VALUES('category','2',0,X'02041800');
INSERT INTO catalog_grams VALUES('name','o',0,X'02042e00');
INSERT INTO catalog_grams VALUES('name','od',0,X'02042e00');
INSERT INTO catalog_grams VALUES('name','ds',0,X'02042e00');
INSERT INTO catalog_grams VALUES('name','ds_',0,X'02042e00');
INSERT INTO catalog_grams VALUES('name','ds_pr',0,X'02040200');
INSERT INTO catalog_grams VALUES('name','ic',0,X'02040200');
INSERT INTO catalog_grams VALUES('name','ice',0,X'02040200');
INSERT INTO catalog_grams VALUES('name','ods',0,X'02042e00');
INSERT INTO catalog_grams VALUES('name','pri',0,X'02040200');
INSERT INTO catalog_grams VALUES('name','ri',0,X'02040600');
INSERT INTO catalog_grams VALUES('name','ric',0,X'02040200');
INSERT INTO catalog_grams VALUES('name','s_p',0,X'02040200');
INSERT INTO catalog_grams VALUES('name','_c',0,X'02040c00');
INSERT INTO catalog_grams VALUES('name','_ca',0,X'02040c00');
INSERT INTO catalog_grams VALUES('name','at',0,X'02040400');
INSERT INTO catalog_grams VALUES('name','ate',0,X'02040400');
INSERT INTO catalog_grams VALUES('name','ca',0,X'02040c00');
INSERT INTO catalog_grams VALUES('name','cat',0,X'02040400');
INSERT INTO catalog_grams VALUES('name','ds_ca',0,X'02040c00');
INSERT INTO catalog_grams VALUES('name','eg',0,X'02040400');
INSERT INTO catalog_grams VALUES('name','ego',0,X'02040400');
INSERT INTO catalog_grams VALUES('name','go',0,X'02040400');
INSERT INTO catalog_grams VALUES('name','gor',0,X'02040400');
INSERT INTO catalog_grams VALUES('name','ie',0,X'02040400');
INSERT INTO catalog_grams VALUES('name','ies',0,X'02040400');
INSERT INTO catalog_grams VALUES('name','ori',0,X'02040400');
INSERT INTO catalog_grams VALUES('name','rie',0,X'02040400');
INSERT INTO catalog_grams VALUES('name','s_c',0,X'02040c00');
INSERT INTO catalog_grams VALUES('name','te',0,X'02040400');
INSERT INTO catalog_grams VALUES('name','teg',0,X'02040400');
INSERT INTO catalog_grams VALUES('category','12',0,X'02042400');
INSERT INTO catalog_grams VALUES('category','13',0,X'02042400');
INSERT INTO catalog_grams VALUES('name','ar',0,X'02040800');
INSERT INTO catalog_grams VALUES('name','art',0,X'02040800');
INSERT INTO catalog_grams VALUES('name','car',0,X'02040800');
INSERT INTO catalog_grams VALUES('name','rt',0,X'02040800');
INSERT INTO catalog_grams VALUES('name','rts',0,X'02040800');
INSERT INTO catalog_grams VALUES('name','b',0,X'02041000');
INSERT INTO catalog_grams VALUES('name','bu',0,X'02041000');
INSERT INTO catalog_grams VALUES('name','b',0,X'02041000');
INSERT INTO catalog_grams VALUES('name','bu',0,X'02041000');
INSERT INTO catalog_grams VALUES('name','bus',0,X'02041000');
INSERT INTO catalog_grams VALUES('name','sy',0,X'02041000');
INSERT INTO catalog_grams VALUES('name','sy_',0,X'02041000');
INSERT INTO catalog_grams VALUES('name','sy_us',0,X'02041000');
INSERT INTO catalog_grams VALUES('name','usy',0,X'02041000');
INSERT INTO catalog_grams VALUES('name','y_u',0,X'02041000');
INSERT INTO catalog_grams VALUES('name','ds_or',0,X'02042000');
INSERT INTO catalog_grams VALUES('name','er_',0,X'02042000');
INSERT INTO catalog_grams VALUES('name','er_lo',0,X'02042000');
INSERT INTO catalog_grams VALUES('name','r_',0,X'02042000');
INSERT INTO catalog_grams VALUES('name','r_l',0,X'02042000');
INSERT INTO catalog_grams VALUES('name','s_o',0,X'02042000');
INSERT INTO catalog_grams VALUES('category','14',0,X'02040220');
INSERT INTO catalog_grams VALUES('category','15',0,X'010020');
INSERT INTO catalog_grams VALUES('owner','Finance',0,X'010080');
INSERT INTO catalog_grams VALUES('tags','core',0,X'010080');
INSERT INTO catalog_grams VALUES('tags','日报',0,X'010080');
INSERT INTO catalog_grams VALUES('notes','.',0,X'010080');
INSERT INTO catalog_grams VALUES('notes','a',0,X'010080');
INSERT INTO catalog_grams VALUES('notes','an',0,X'010080');
INSERT INTO catalog_grams VALUES('notes','c',0,X'010080');
INSERT INTO catalog_grams VALUES('notes','co',0,X'010080');
INSERT INTO catalog_grams VALUES('notes','cor',0,X'010080');
INSERT INTO catalog_grams VALUES('notes','d',0,X'010080');
INSERT INTO catalog_grams VALUES('notes','de',0,X'010080');
INSERT INTO catalog_grams VALUES('notes','der',0,X'010080');
INSERT INTO catalog_grams VALUES('notes','e',0,X'010080');
INSERT INTO catalog_grams VALUES('notes','er',0,X'010080');
INSERT INTO catalog_grams VALUES('notes','er.',0,X'010080');
INSERT INTO catalog_grams VALUES('notes','n',0,X'010080');
INSERT INTO catalog_grams VALUES('notes','ne',0,X'010080');
INSERT INTO catalog_grams VALUES('notes','o',0,X'010080');
INSERT INTO catalog_grams VALUES('notes','on',0,X'010080');
INSERT INTO catalog_grams VALUES('notes','one',0,X'010080');
INSERT INTO catalog_grams VALUES('notes','or',0,X'010080');
INSERT INTO catalog_grams VALUES('notes','ord',0,X'010080');
INSERT INTO catalog_grams VALUES('notes','ore',0,X'010080');
INSERT INTO catalog_grams VALUES('notes','ow',0,X'010080');
INSERT INTO catalog_grams VALUES('notes','r',0,X'010080');
INSERT INTO catalog_grams VALUES('notes','r.',0,X'010080');
INSERT INTO catalog_grams VALUES('notes','rd',0,X'010080');
INSERT INTO catalog_grams VALUES('notes','rde',0,X'010080');
INSERT INTO catalog_grams VALUES('notes','re',0,X'010080');
INSERT INTO catalog_grams VALUES('notes','ro',0,X'010080');
INSERT INTO catalog_grams VALUES('notes','row',0,X'010080');
INSERT INTO catalog_grams VALUES('notes','w',0,X'010080');
INSERT INTO catalog_grams VALUES('notes','报',0,X'010080');
INSERT INTO catalog_grams VALUES('notes','日',0,X'02042190');
INSERT INTO catalog_grams VALUES('notes','日报',0,X'010080');
INSERT INTO catalog_grams VALUES('notes','付',0,X'010020');
INSERT INTO catalog_grams VALUES('notes','付流',0,X'010020');
INSERT INTO catalog_grams VALUES('notes','分',0,X'02042000');
INSERT INTO catalog_grams VALUES('notes','分表',0,X'02042000');
INSERT INTO catalog_grams VALUES('notes','单',0,X'02042080');
INSERT INTO catalog_grams VALUES('notes','单日',0,X'02042000');
INSERT INTO catalog_grams VALUES('notes','品',0,X'02040402');
INSERT INTO catalog_grams VALUES('notes','品类',0,X'02040400');
INSERT INTO catalog_grams VALUES('notes','售',0,X'02040100');
INSERT INTO catalog_grams VALUES('notes','售汇',0,X'02040100');
INSERT INTO catalog_grams VALUES('notes','商',0,X'02040402');
INSERT INTO catalog_grams VALUES('notes','商品',0,X'02040402');
INSERT INTO catalog_grams VALUES('notes','地',0,X'010004');
INSERT INTO catalog_grams VALUES('notes','地址',0,X'010004');
INSERT INTO catalog_grams VALUES('notes','址',0,X'010004');
INSERT INTO catalog_grams VALUES('notes','存',0,X'010010');
INSERT INTO catalog_grams VALUES('notes','库',0,X'010010');
INSERT INTO catalog_grams VALUES('notes','库存',0,X'010010');
INSERT INTO catalog_grams VALUES('notes','志',0,X'02042000');
INSERT INTO catalog_grams VALUES('notes','志（',0,X'02042000');
INSERT INTO catalog_grams VALUES('notes','总',0,X'02040100');
INSERT INTO catalog_grams VALUES('notes','户',0,X'02042040');
INSERT INTO catalog_grams VALUES('notes','户分',0,X'02042000');
INSERT INTO catalog_grams VALUES('notes','按',0,X'02042000');
INSERT INTO catalog_grams VALUES('notes','按用',0,X'02042000');
INSERT INTO catalog_grams VALUES('notes','支',0,X'010020');
INSERT INTO catalog_grams VALUES('notes','支付',0,X'010020');
INSERT INTO catalog_grams VALUES('notes','收',0,X'010004');
INSERT INTO catalog_grams VALUES('notes','收货',0,X'010004');
INSERT INTO catalog_grams VALUES('notes','日库',0,X'010010');
INSERT INTO catalog_grams VALUES('notes','日志',0,X'02042000');
INSERT INTO catalog_grams VALUES('notes','日销',0,X'02040100');
INSERT INTO catalog_grams VALUES('notes','每',0,X'02040110');
INSERT INTO catalog_grams VALUES('notes','每日',0,X'02040110');
INSERT INTO catalog_grams VALUES('notes','水',0,X'010020');
INSERT INTO catalog_grams VALUES('notes','汇',0,X'02040100');
INSERT INTO catalog_grams VALUES('notes','汇总',0,X'02040100');
INSERT INTO catalog_grams VALUES('notes','流',0,X'010020');
INSERT INTO catalog_grams VALUES('notes','流水',0,X'010020');
INSERT INTO catalog_grams VALUES('notes','用',0,X'02042040');
INSERT INTO catalog_grams VALUES('notes','用户',0,X'02042040');
INSERT INTO catalog_grams VALUES('notes','目',0,X'02040400');
INSERT INTO catalog_grams VALUES('notes','类',0,X'02040400');
INSERT INTO catalog_grams VALUES('notes','类目',0,X'02040400');
INSERT INTO catalog_grams VALUES('notes','表',0,X'02042000');
INSERT INTO catalog_grams VALUES('notes','表）',0,X'02042000');
INSERT INTO catalog_grams VALUES('notes','订',0,X'02042080');
INSERT INTO catalog_grams VALUES('notes','订单',0,X'02042080');
INSERT INTO catalog_grams VALUES('notes','货',0,X'010004');
INSERT INTO catalog_grams VALUES('notes','货地',0,X'010004');
INSERT INTO catalog_grams VALUES('notes','销',0,X'02040100');
INSERT INTO catalog_grams VALUES('notes','销售',0,X'02040100');
INSERT INTO catalog_grams VALUES('notes','（',0,X'02042000');
INSERT INTO catalog_grams VALUES('notes','（按',0,X'02042000');
INSERT INTO catalog_grams VALUES('notes','）',0,X'02042000');
INSERT INTO catalog_grams VALUES('columns','1',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','2',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','3',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','9',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','_',0,X'02042cfe');
INSERT INTO catalog_grams VALUES('columns','_a',0,X'0204206a');
INSERT INTO catalog_grams VALUES('columns','_ad',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','_ag',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','_at',0,X'02042062');
INSERT INTO catalog_grams VALUES('columns','_b',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','_by',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','_c',0,X'02040804');
INSERT INTO catalog_grams VALUES('columns','_ci',0,X'02040800');
INSERT INTO catalog_grams VALUES('columns','_cr',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','_d',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','_da',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','_i',0,X'02042c32');
INSERT INTO catalog_grams VALUES('columns','_id',0,X'02042c32');
INSERT INTO catalog_grams VALUES('columns','_k',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','_kg',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','_l',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','_lo',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','_m',0,X'010084');
INSERT INTO catalog_grams VALUES('columns','_mo',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','_ms',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','_n',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','_no',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','_p',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','_ph',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','_r',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','_re',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','_s',0,X'01000a');
INSERT INTO catalog_grams VALUES('columns','_sa',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','_se',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','_u',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','_us',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','a',0,X'02042dfe');
INSERT INTO catalog_grams VALUES('columns','ac',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','act',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','ad',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','add',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','ag',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','age',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','ai',0,X'010060');
INSERT INTO catalog_grams VALUES('columns','aid',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','ail',0,X'010040');
INSERT INTO catalog_grams VALUES('columns','al',0,X'01002a');
INSERT INTO catalog_grams VALUES('columns','al_',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','al_no',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','ale',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','am',0,X'020405e2');
INSERT INTO catalog_grams VALUES('columns','ame',0,X'02040442');
INSERT INTO catalog_grams VALUES('columns','amo',0,X'020401a0');
INSERT INTO catalog_grams VALUES('columns','an',0,X'02040830');
INSERT INTO catalog_grams VALUES('columns','ang',0,X'02040800');
INSERT INTO catalog_grams VALUES('columns','ann',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','ant',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','ar',0,X'02042480');
INSERT INTO catalog_grams VALUES('columns','ard',0,X'02042000');
INSERT INTO catalog_grams VALUES('columns','are',0,X'02040400');
INSERT INTO catalog_grams VALUES('columns','ark',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','at',0,X'020420fe');
INSERT INTO catalog_grams VALUES('columns','at_',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','at_da',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','ate',0,X'020420c6');
INSERT INTO catalog_grams VALUES('columns','att',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','atu',0,X'010088');
INSERT INTO catalog_grams VALUES('columns','ay',0,X'010050');
INSERT INTO catalog_grams VALUES('columns','b',0,X'01004a');
INSERT INTO catalog_grams VALUES('columns','bi',0,X'010040');
INSERT INTO catalog_grams VALUES('columns','bir',0,X'010040');
INSERT INTO catalog_grams VALUES('columns','bo',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','bod',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','bu',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','but',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','by',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','byt',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','c',0,X'02042afe');
INSERT INTO catalog_grams VALUES('columns','ca',0,X'01000a');
INSERT INTO catalog_grams VALUES('columns','cal',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','cat',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','ce',0,X'02040202');
INSERT INTO catalog_grams VALUES('columns','ch',0,X'02040820');
INSERT INTO catalog_grams VALUES('columns','cha',0,X'02040820');
INSERT INTO catalog_grams VALUES('columns','ci',0,X'02040804');
INSERT INTO catalog_grams VALUES('columns','cit',0,X'02040804');
INSERT INTO catalog_grams VALUES('columns','co',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','con',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','cr',0,X'020420c6');
INSERT INTO catalog_grams VALUES('columns','cre',0,X'020420c6');
INSERT INTO catalog_grams VALUES('columns','ct',0,X'010014');
INSERT INTO catalog_grams VALUES('columns','ct_',0,X'010014');
INSERT INTO catalog_grams VALUES('columns','ct_id',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','ct_ph',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','d',0,X'02043ffe');
INSERT INTO catalog_grams VALUES('columns','d_',0,X'020420e2');
INSERT INTO catalog_grams VALUES('columns','d_a',0,X'02042062');
INSERT INTO catalog_grams VALUES('columns','d_m',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','da',0,X'0100d2');
INSERT INTO catalog_grams VALUES('columns','dat',0,X'0100c2');
INSERT INTO catalog_grams VALUES('columns','day',0,X'010050');
INSERT INTO catalog_grams VALUES('columns','dd',0,X'010018');
INSERT INTO catalog_grams VALUES('columns','ddr',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','de',0,X'02042120');
INSERT INTO catalog_grams VALUES('columns','der',0,X'02042120');
INSERT INTO catalog_grams VALUES('columns','di',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','dif',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','dr',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','du',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','duc',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','dy',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','dy_',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','dy_by',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','d）',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','e',0,X'02042fee');
INSERT INTO catalog_grams VALUES('columns','e_',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','e_a',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','e_l',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','e_u',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','ea',0,X'020420c6');
INSERT INTO catalog_grams VALUES('columns','eat',0,X'020420c6');
INSERT INTO catalog_grams VALUES('columns','ed',0,X'020428c6');
INSERT INTO catalog_grams VALUES('columns','ed_',0,X'020420c2');
INSERT INTO catalog_grams VALUES('columns','ed_at',0,X'02042042');
INSERT INTO catalog_grams VALUES('columns','ed_ms',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','ef',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','efe',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','eg',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','ego',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','ei',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','eig',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','el',0,X'02040160');
INSERT INTO catalog_grams VALUES('columns','em',0,X'0100c8');
INSERT INTO catalog_grams VALUES('columns','ema',0,X'0100c0');
INSERT INTO catalog_grams VALUES('columns','emo',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','en',0,X'02040408');
INSERT INTO catalog_grams VALUES('columns','ent',0,X'02040408');
INSERT INTO catalog_grams VALUES('columns','eq',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','equ',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','er',0,X'02042928');
INSERT INTO catalog_grams VALUES('columns','er_',0,X'02042828');
INSERT INTO catalog_grams VALUES('columns','er_ag',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','er_ci',0,X'02040800');
INSERT INTO catalog_grams VALUES('columns','er_id',0,X'02042020');
INSERT INTO catalog_grams VALUES('columns','ere',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','eri',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','ers',0,X'02040100');
INSERT INTO catalog_grams VALUES('columns','es',0,X'0204080a');
INSERT INTO catalog_grams VALUES('columns','es_',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','es_se',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','est',0,X'02040808');
INSERT INTO catalog_grams VALUES('columns','ev',0,X'02040140');
INSERT INTO catalog_grams VALUES('columns','eve',0,X'02040140');
INSERT INTO catalog_grams VALUES('columns','f',0,X'01000c');
INSERT INTO catalog_grams VALUES('columns','fe',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','fer',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','fi',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','fie',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','g',0,X'0204080e');
INSERT INTO catalog_grams VALUES('columns','ge',0,X'02040808');
INSERT INTO catalog_grams VALUES('columns','ged',0,X'02040800');
INSERT INTO catalog_grams VALUES('columns','gen',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','gh',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','ght',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','gm',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','gmt',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','go',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','gor',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','h',0,X'0204286e');
INSERT INTO catalog_grams VALUES('columns','ha',0,X'02042820');
INSERT INTO catalog_grams VALUES('columns','han',0,X'02040820');
INSERT INTO catalog_grams VALUES('columns','har',0,X'02042000');
INSERT INTO catalog_grams VALUES('columns','hd',0,X'010040');
INSERT INTO catalog_grams VALUES('columns','hda',0,X'010040');
INSERT INTO catalog_grams VALUES('columns','ho',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','hon',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','ht',0,X'01000a');
INSERT INTO catalog_grams VALUES('columns','ht_',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','ht_kg',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','htt',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','i',0,X'02043efe');
INSERT INTO catalog_grams VALUES('columns','ia',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','ial',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','ib',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','ibu',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','ic',0,X'02040202');
INSERT INTO catalog_grams VALUES('columns','ice',0,X'02040202');
INSERT INTO catalog_grams VALUES('columns','id',0,X'02043ef6');
INSERT INTO catalog_grams VALUES('columns','id_',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','id_at',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','ie',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','ied',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','if',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','ifi',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','ig',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','igh',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','il',0,X'010040');
INSERT INTO catalog_grams VALUES('columns','im',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','ime',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','ir',0,X'010040');
INSERT INTO catalog_grams VALUES('columns','irt',0,X'010040');
INSERT INTO catalog_grams VALUES('columns','it',0,X'02040814');
INSERT INTO catalog_grams VALUES('columns','ity',0,X'02040814');
INSERT INTO catalog_grams VALUES('columns','k',0,X'010082');
INSERT INTO catalog_grams VALUES('columns','kg',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','l',0,X'0204016a');
INSERT INTO catalog_grams VALUES('columns','l_',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','l_n',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','le',0,X'02040142');
INSERT INTO catalog_grams VALUES('columns','lev',0,X'02040140');
INSERT INTO catalog_grams VALUES('columns','lo',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','loc',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','m',0,X'020405fe');
INSERT INTO catalog_grams VALUES('columns','ma',0,X'0100c0');
INSERT INTO catalog_grams VALUES('columns','mai',0,X'010040');
INSERT INTO catalog_grams VALUES('columns','mar',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','md',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','mdd',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','me',0,X'0204044a');
INSERT INTO catalog_grams VALUES('columns','me_',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','me_lo',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','mm',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','mmd',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','mo',0,X'020401ac');
INSERT INTO catalog_grams VALUES('columns','mod',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','mot',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','mou',0,X'020401a0');
INSERT INTO catalog_grams VALUES('columns','ms',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','mt',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','mt_',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','mt_cr',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','mt_mo',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','n',0,X'02041dfe');
INSERT INTO catalog_grams VALUES('columns','n_',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','n_s',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','na',0,X'02040442');
INSERT INTO catalog_grams VALUES('columns','nam',0,X'02040442');
INSERT INTO catalog_grams VALUES('columns','ne',0,X'02040824');
INSERT INTO catalog_grams VALUES('columns','nel',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','ner',0,X'02040800');
INSERT INTO catalog_grams VALUES('columns','ng',0,X'02040800');
INSERT INTO catalog_grams VALUES('columns','nge',0,X'02040800');
INSERT INTO catalog_grams VALUES('columns','nn',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','nne',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','no',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','nt',0,X'020405bc');
INSERT INTO catalog_grams VALUES('columns','nt_',0,X'02040400');
INSERT INTO catalog_grams VALUES('columns','nt_id',0,X'02040400');
INSERT INTO catalog_grams VALUES('columns','nta',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','nti',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','o',0,X'020429be');
INSERT INTO catalog_grams VALUES('columns','oc',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','oca',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','od',0,X'01001c');
INSERT INTO catalog_grams VALUES('columns','odi',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','odu',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','ody',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','on',0,X'010006');
INSERT INTO catalog_grams VALUES('columns','on_',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','on_sa',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','one',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','ont',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','or',0,X'02042122');
INSERT INTO catalog_grams VALUES('columns','ord',0,X'02042120');
INSERT INTO catalog_grams VALUES('columns','ory',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','ot',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','ote',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','ou',0,X'020401a0');
INSERT INTO catalog_grams VALUES('columns','oun',0,X'020401a0');
INSERT INTO catalog_grams VALUES('columns','ow',0,X'02040800');
INSERT INTO catalog_grams VALUES('columns','own',0,X'02040800');
INSERT INTO catalog_grams VALUES('columns','p',0,X'020427fe');
INSERT INTO catalog_grams VALUES('columns','p_',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','p_r',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','p_u',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','pa',0,X'02040420');
INSERT INTO catalog_grams VALUES('columns','pai',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','par',0,X'02040400');
INSERT INTO catalog_grams VALUES('columns','pd',0,X'0100c2');
INSERT INTO catalog_grams VALUES('columns','pda',0,X'0100c2');
INSERT INTO catalog_grams VALUES('columns','ph',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','pho',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','pr',0,X'02040212');
INSERT INTO catalog_grams VALUES('columns','pri',0,X'02040202');
INSERT INTO catalog_grams VALUES('columns','pro',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','pt',0,X'020421ec');
INSERT INTO catalog_grams VALUES('columns','q',0,X'010018');
INSERT INTO catalog_grams VALUES('columns','qu',0,X'010018');
INSERT INTO catalog_grams VALUES('columns','qua',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','que',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','r',0,X'02042ffe');
INSERT INTO catalog_grams VALUES('columns','r_',0,X'02042828');
INSERT INTO catalog_grams VALUES('columns','r_a',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','r_c',0,X'02040800');
INSERT INTO catalog_grams VALUES('columns','r_i',0,X'02042020');
INSERT INTO catalog_grams VALUES('columns','rd',0,X'02042120');
INSERT INTO catalog_grams VALUES('columns','rde',0,X'02042120');
INSERT INTO catalog_grams VALUES('columns','re',0,X'02042cce');
INSERT INTO catalog_grams VALUES('columns','rea',0,X'020420c6');
INSERT INTO catalog_grams VALUES('columns','ref',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','rem',0,X'010088');
INSERT INTO catalog_grams VALUES('columns','ren',0,X'02040400');
INSERT INTO catalog_grams VALUES('columns','req',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','rer',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','res',0,X'02040800');
INSERT INTO catalog_grams VALUES('columns','ri',0,X'02040222');
INSERT INTO catalog_grams VALUES('columns','ria',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','rib',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','ric',0,X'02040202');
INSERT INTO catalog_grams VALUES('columns','rk',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','ro',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','rod',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','rs',0,X'02040100');
INSERT INTO catalog_grams VALUES('columns','rt',0,X'010040');
INSERT INTO catalog_grams VALUES('columns','rth',0,X'010040');
INSERT INTO catalog_grams VALUES('columns','ry',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','ry_',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','ry_id',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','s',0,X'020429ba');
INSERT INTO catalog_grams VALUES('columns','s_',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','s_s',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','sa',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','sal',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','se',0,X'010028');
INSERT INTO catalog_grams VALUES('columns','sen',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','ser',0,X'010028');
INSERT INTO catalog_grams VALUES('columns','sh',0,X'02042000');
INSERT INTO catalog_grams VALUES('columns','sha',0,X'02042000');
INSERT INTO catalog_grams VALUES('columns','st',0,X'02040898');
INSERT INTO catalog_grams VALUES('columns','sta',0,X'010098');
INSERT INTO catalog_grams VALUES('columns','t',0,X'02042dfe');
INSERT INTO catalog_grams VALUES('columns','t_',0,X'02040416');
INSERT INTO catalog_grams VALUES('columns','t_c',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','t_d',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','t_i',0,X'02040410');
INSERT INTO catalog_grams VALUES('columns','t_k',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','t_m',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','t_p',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','ta',0,X'01009c');
INSERT INTO catalog_grams VALUES('columns','tac',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','tat',0,X'010098');
INSERT INTO catalog_grams VALUES('columns','te',0,X'020420ce');
INSERT INTO catalog_grams VALUES('columns','te_',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','te_ad',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','te_us',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','ted',0,X'020420c2');
INSERT INTO catalog_grams VALUES('columns','teg',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','tes',0,X'01000a');
INSERT INTO catalog_grams VALUES('columns','th',0,X'010040');
INSERT INTO catalog_grams VALUES('columns','thd',0,X'010040');
INSERT INTO catalog_grams VALUES('columns','ti',0,X'010018');
INSERT INTO catalog_grams VALUES('columns','tim',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','tit',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','tp',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','tp_',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','tp_re',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','tp_us',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','tr',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','tri',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','tt',0,X'01000a');
INSERT INTO catalog_grams VALUES('columns','ttp',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','ttr',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','tu',0,X'010088');
INSERT INTO catalog_grams VALUES('columns','tus',0,X'010088');
INSERT INTO catalog_grams VALUES('columns','ty',0,X'02040814');
INSERT INTO catalog_grams VALUES('columns','u',0,X'020411fe');
INSERT INTO catalog_grams VALUES('columns','ua',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','uan',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','uc',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','uct',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','ue',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','ues',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','ui',0,X'020410c4');
INSERT INTO catalog_grams VALUES('columns','uid',0,X'020410c4');
INSERT INTO catalog_grams VALUES('columns','un',0,X'020401a0');
INSERT INTO catalog_grams VALUES('columns','unt',0,X'020401a0');
INSERT INTO catalog_grams VALUES('columns','up',0,X'0100c2');
INSERT INTO catalog_grams VALUES('columns','upd',0,X'0100c2');
INSERT INTO catalog_grams VALUES('columns','us',0,X'010088');
INSERT INTO catalog_grams VALUES('columns','use',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','ut',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','ute',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','v',0,X'02040140');
INSERT INTO catalog_grams VALUES('columns','ve',0,X'02040140');
INSERT INTO catalog_grams VALUES('columns','vel',0,X'02040140');
INSERT INTO catalog_grams VALUES('columns','w',0,X'02040802');
INSERT INTO catalog_grams VALUES('columns','we',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','wei',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','wn',0,X'02040800');
INSERT INTO catalog_grams VALUES('columns','wne',0,X'02040800');
INSERT INTO catalog_grams VALUES('columns','y',0,X'0204085e');
INSERT INTO catalog_grams VALUES('columns','y_',0,X'01000a');
INSERT INTO catalog_grams VALUES('columns','y_b',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','y_i',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','ym',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','ymm',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','yt',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','yte',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','yy',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','yym',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','yyy',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','上',0,X'02040402');
INSERT INTO catalog_grams VALUES('columns','上架',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','上级',0,X'02040400');
INSERT INTO catalog_grams VALUES('columns','下',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','下单',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','为',0,X'02040400');
INSERT INTO catalog_grams VALUES('columns','为空',0,X'02040400');
INSERT INTO catalog_grams VALUES('columns','买',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','买家',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','人',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','人电',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','付',0,X'0100a0');
INSERT INTO catalog_grams VALUES('columns','付方',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','付时',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','付流',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','付金',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','付，',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','件',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','件人',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','价',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','价（',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','会',0,X'02040140');
INSERT INTO catalog_grams VALUES('columns','会员',0,X'02040140');
INSERT INTO catalog_grams VALUES('columns','作',0,X'02042000');
INSERT INTO catalog_grams VALUES('columns','作时',0,X'02042000');
INSERT INTO catalog_grams VALUES('columns','修',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','修改',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','元',0,X'020401a2');
INSERT INTO catalog_grams VALUES('columns','元）',0,X'020401a2');
INSERT INTO catalog_grams VALUES('columns','克',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','克）',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','册',0,X'010040');
INSERT INTO catalog_grams VALUES('columns','册时',0,X'010040');
INSERT INTO catalog_grams VALUES('columns','创',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','创建',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','初',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','初库',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','千',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','千克',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','单',0,X'020421a0');
INSERT INTO catalog_grams VALUES('columns','单号',0,X'020420a0');
INSERT INTO catalog_grams VALUES('columns','单数',0,X'02040100');
INSERT INTO catalog_grams VALUES('columns','单时',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','单金',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','发',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','发货',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','取',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','取消',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','号',0,X'020424f6');
INSERT INTO catalog_grams VALUES('columns','名',0,X'02040402');
INSERT INTO catalog_grams VALUES('columns','名称',0,X'02040402');
INSERT INTO catalog_grams VALUES('columns','否',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','否在',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','员',0,X'02040140');
INSERT INTO catalog_grams VALUES('columns','员等',0,X'02040140');
INSERT INTO catalog_grams VALUES('columns','品',0,X'010012');
INSERT INTO catalog_grams VALUES('columns','品名',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','品属',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','品编',0,X'010012');
INSERT INTO catalog_grams VALUES('columns','售',0,X'02040102');
INSERT INTO catalog_grams VALUES('columns','售价',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','售额',0,X'02040100');
INSERT INTO catalog_grams VALUES('columns','商',0,X'010012');
INSERT INTO catalog_grams VALUES('columns','商品',0,X'010012');
INSERT INTO catalog_grams VALUES('columns','在',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','在售',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','地',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','地址',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','址',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','址编',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','城',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','城市',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','存',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','家',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','家留',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','属',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','属性',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','已',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','已发',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','已取',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','已支',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','市',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','库',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','库存',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','建',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','建时',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','式',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','当',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','当日',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','待',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','待支',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','志',0,X'02042000');
INSERT INTO catalog_grams VALUES('columns','志编',0,X'02042000');
INSERT INTO catalog_grams VALUES('columns','态',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','态：',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','性',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','户',0,X'0100c4');
INSERT INTO catalog_grams VALUES('columns','户编',0,X'0100c4');
INSERT INTO catalog_grams VALUES('columns','操',0,X'02042000');
INSERT INTO catalog_grams VALUES('columns','操作',0,X'02042000');
INSERT INTO catalog_grams VALUES('columns','支',0,X'0100a0');
INSERT INTO catalog_grams VALUES('columns','支付',0,X'0100a0');
INSERT INTO catalog_grams VALUES('columns','收',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','收件',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','改',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','改时',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','数',0,X'02040100');
INSERT INTO catalog_grams VALUES('columns','新',0,X'0100c2');
INSERT INTO catalog_grams VALUES('columns','新时',0,X'0100c2');
INSERT INTO catalog_grams VALUES('columns','方',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','方式',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','日',0,X'02042050');
INSERT INTO catalog_grams VALUES('columns','日志',0,X'02042000');
INSERT INTO catalog_grams VALUES('columns','日期',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','日（',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','时',0,X'020420e6');
INSERT INTO catalog_grams VALUES('columns','时间',0,X'020420e6');
INSERT INTO catalog_grams VALUES('columns','是',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','是否',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','昵',0,X'010040');
INSERT INTO catalog_grams VALUES('columns','昵称',0,X'010040');
INSERT INTO catalog_grams VALUES('columns','更',0,X'0100c2');
INSERT INTO catalog_grams VALUES('columns','更新',0,X'0100c2');
INSERT INTO catalog_grams VALUES('columns','期',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','期初',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','架',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','架时',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','毫',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','毫秒',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','水',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','水号',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','注',0,X'010040');
INSERT INTO catalog_grams VALUES('columns','注册',0,X'010040');
INSERT INTO catalog_grams VALUES('columns','流',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','流水',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','消',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','状',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','状态',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','生',0,X'010040');
INSERT INTO catalog_grams VALUES('columns','生日',0,X'010040');
INSERT INTO catalog_grams VALUES('columns','用',0,X'0100c4');
INSERT INTO catalog_grams VALUES('columns','用户',0,X'0100c4');
INSERT INTO catalog_grams VALUES('columns','电',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','电话',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','留',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','留言',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','目',0,X'02040402');
INSERT INTO catalog_grams VALUES('columns','目名',0,X'02040400');
INSERT INTO catalog_grams VALUES('columns','目编',0,X'02040402');
INSERT INTO catalog_grams VALUES('columns','目，',0,X'02040400');
INSERT INTO catalog_grams VALUES('columns','秒',0,X'020420c0');
INSERT INTO catalog_grams VALUES('columns','秒）',0,X'020420c0');
INSERT INTO catalog_grams VALUES('columns','称',0,X'02040442');
INSERT INTO catalog_grams VALUES('columns','空',0,X'02040400');
INSERT INTO catalog_grams VALUES('columns','等',0,X'02040140');
INSERT INTO catalog_grams VALUES('columns','等级',0,X'02040140');
INSERT INTO catalog_grams VALUES('columns','箱',0,X'010040');
INSERT INTO catalog_grams VALUES('columns','类',0,X'02040402');
INSERT INTO catalog_grams VALUES('columns','类目',0,X'02040402');
INSERT INTO catalog_grams VALUES('columns','级',0,X'02040540');
INSERT INTO catalog_grams VALUES('columns','级为',0,X'02040400');
INSERT INTO catalog_grams VALUES('columns','级类',0,X'02040400');
INSERT INTO catalog_grams VALUES('columns','统',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','统计',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','编',0,X'020424d6');
INSERT INTO catalog_grams VALUES('columns','编号',0,X'020424d6');
INSERT INTO catalog_grams VALUES('columns','言',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','计',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','计日',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','订',0,X'020421a0');
INSERT INTO catalog_grams VALUES('columns','订单',0,X'020421a0');
INSERT INTO catalog_grams VALUES('columns','话',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','货',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','货，',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','邮',0,X'010040');
INSERT INTO catalog_grams VALUES('columns','邮箱',0,X'010040');
INSERT INTO catalog_grams VALUES('columns','重',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','重量',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','量',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','量（',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','金',0,X'0100a0');
INSERT INTO catalog_grams VALUES('columns','金额',0,X'0100a0');
INSERT INTO catalog_grams VALUES('columns','销',0,X'02040100');
INSERT INTO catalog_grams VALUES('columns','销售',0,X'02040100');
INSERT INTO catalog_grams VALUES('columns','间',0,X'020420e6');
INSERT INTO catalog_grams VALUES('columns','间（',0,X'020420c0');
INSERT INTO catalog_grams VALUES('columns','顶',0,X'02040400');
INSERT INTO catalog_grams VALUES('columns','顶级',0,X'02040400');
INSERT INTO catalog_grams VALUES('columns','额',0,X'020401a0');
INSERT INTO catalog_grams VALUES('columns','额（',0,X'020401a0');
INSERT INTO catalog_grams VALUES('columns','（',0,X'020421f2');
INSERT INTO catalog_grams VALUES('columns','（y',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','（元',0,X'020401a2');
INSERT INTO catalog_grams VALUES('columns','（千',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','（毫',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','（秒',0,X'02042040');
INSERT INTO catalog_grams VALUES('columns','）',0,X'020421f2');
INSERT INTO catalog_grams VALUES('columns','，',0,X'02040480');
INSERT INTO catalog_grams VALUES('columns','，2',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','，3',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','，9',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','，顶',0,X'02040400');
INSERT INTO catalog_grams VALUES('columns','：',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','：1',0,X'010080');
INSERT INTO catalog_grams VALUES('owner','ALIYUN$sandbox',0,X'02043f7e');
CREATE TABLE filings (
    category_id BIGINT NOT NULL REFERENCES categories (id) ON DELETE CASCADE,
    table_id    BIGINT NOT NULL REFERENCES catalog_tables (id) ON DELETE CASCADE,
    rule_id     BIGINT REFERENCES category_rules (id) ON DELETE SET NULL,
    PRIMARY KEY (category_id, table_id)
);
INSERT INTO filings VALUES(4,1,NULL);
INSERT INTO filings VALUES(6,2,NULL);
INSERT INTO filings VALUES(7,3,NULL);
INSERT INTO filings VALUES(8,4,NULL);
INSERT INTO filings VALUES(10,5,NULL);
INSERT INTO filings VALUES(5,6,NULL);
INSERT INTO filings VALUES(9,7,NULL);
INSERT INTO filings VALUES(11,8,NULL);
INSERT INTO filings VALUES(13,10,NULL);
INSERT INTO filings VALUES(13,13,NULL);
INSERT INTO filings VALUES(15,5,NULL);
INSERT INTO filings VALUES(14,9,1);
CREATE TABLE category_members (
    table_id    BIGINT NOT NULL REFERENCES catalog_tables (id) ON DELETE CASCADE,
    category_id BIGINT NOT NULL REFERENCES categories (id) ON DELETE CASCADE,
    table_name  TEXT NOT NULL,
    PRIMARY KEY (table_id, category_id)
);
INSERT INTO category_members VALUES(1,4,'sample_products');
INSERT INTO category_members VALUES(1,3,'sample_products');
INSERT INTO category_members VALUES(1,1,'sample_products');
INSERT INTO category_members VALUES(2,6,'sample_addresses');
INSERT INTO category_members VALUES(2,5,'sample_addresses');
INSERT INTO category_members VALUES(2,3,'sample_addresses');
INSERT INTO category_members VALUES(2,1,'sample_addresses');
INSERT INTO category_members VALUES(3,7,'sample_access_log');
INSERT INTO category_members VALUES(3,3,'sample_access_log');
INSERT INTO category_members VALUES(3,1,'sample_access_log');
INSERT INTO category_members VALUES(4,8,'sample_stock');
INSERT INTO category_members VALUES(4,4,'sample_stock');
INSERT INTO category_members VALUES(4,3,'sample_stock');
INSERT INTO category_members VALUES(4,1,'sample_stock');
INSERT INTO category_members VALUES(6,5,'sample_users');
INSERT INTO category_members VALUES(6,3,'sample_users');
INSERT INTO category_members VALUES(6,1,'sample_users');
INSERT INTO category_members VALUES(7,9,'sample_orders');
INSERT INTO category_members VALUES(7,3,'sample_orders');
INSERT INTO category_members VALUES(7,1,'sample_orders');
INSERT INTO category_members VALUES(8,11,'sample_daily_sales');
INSERT INTO category_members VALUES(8,3,'sample_daily_sales');
INSERT INTO category_members VALUES(8,1,'sample_daily_sales');
INSERT INTO category_members VALUES(10,13,'ods_categories');
INSERT INTO category_members VALUES(10,12,'ods_categories');
INSERT INTO category_members VALUES(10,1,'ods_categories');
INSERT INTO category_members VALUES(11,2,'ods_carts');
INSERT INTO category_members VALUES(11,1,'ods_carts');
INSERT INTO category_members VALUES(12,2,'busy_users');
INSERT INTO category_members VALUES(12,1,'busy_users');
INSERT INTO category_members VALUES(13,13,'ods_order_log');
INSERT INTO category_members VALUES(13,12,'ods_order_log');
INSERT INTO category_members VALUES(13,1,'ods_order_log');
INSERT INTO category_members VALUES(5,10,'sample_payments');
INSERT INTO category_members VALUES(5,15,'sample_payments');
INSERT INTO category_members VALUES(5,9,'sample_payments');
INSERT INTO category_members VALUES(5,14,'sample_payments');
INSERT INTO category_members VALUES(5,3,'sample_payments');
INSERT INTO category_members VALUES(5,1,'sample_payments');
INSERT INTO category_members VALUES(9,14,'ods_prices');
INSERT INTO category_members VALUES(9,1,'ods_prices');
CREATE TABLE favourites (
    person_id BIGINT NOT NULL REFERENCES people (id) ON DELETE CASCADE,
    table_id  BIGINT NOT NULL REFERENCES catalog_tables (id) ON DELETE CASCADE,
    PRIMARY KEY (person_id, table_id)
);
INSERT INTO favourites VALUES(1,7);
CREATE TABLE job_targets (
    job_id      BIGINT PRIMARY KEY REFERENCES jobs (id) ON DELETE CASCADE,
    table_id    BIGINT NOT NULL REFERENCES catalog_tables (id) ON DELETE CASCADE,
    path        TEXT NOT NULL,
    category_id BIGINT REFERENCES categories (id) ON DELETE SET NULL
);
INSERT INTO job_targets VALUES(14,1,'Sample shop/Products',4);
INSERT INTO job_targets VALUES(15,2,'Sample shop/Users/Addresses',6);
INSERT INTO job_targets VALUES(21,3,'Sample shop/Logs',7);
INSERT INTO job_targets VALUES(16,4,'Sample shop/Products/Stock',8);
INSERT INTO job_targets VALUES(17,5,'Sample shop/Orders/Payments',10);
INSERT INTO job_targets VALUES(18,6,'Sample shop/Users',5);
INSERT INTO job_targets VALUES(19,7,'Sample shop/Orders',9);
INSERT INTO job_targets VALUES(20,8,'Sample shop/Reports',11);
INSERT INTO job_targets VALUES(25,9,'',NULL);
INSERT INTO job_targets VALUES(22,10,'ODS/Shop',13);
INSERT INTO job_targets VALUES(24,11,'',NULL);
INSERT INTO job_targets VALUES(28,12,'',NULL);
INSERT INTO job_targets VALUES(23,13,'ODS/Shop',13);
CREATE TABLE catalog_refreshes (
    connection_id      BIGINT PRIMARY KEY REFERENCES connections (id) ON DELETE CASCADE,
    connection_version INTEGER NOT NULL,
    pending            BOOLEAN NOT NULL,
    asked_at           TIMESTAMP NOT NULL,
    succeeded_at       TIMESTAMP,
    error              TEXT
);
INSERT INTO catalog_refreshes VALUES(2,1,0,'2027-01-02 13:57:26.310968+00:00','2027-01-02 13:57:26.319547+00:00',NULL);
CREATE TABLE queries (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    connection_id BIGINT NOT NULL REFERENCES connections (id) ON DELETE CASCADE,
    login         TEXT NOT NULL,
    sql           TEXT NOT NULL,
    full_scan     BOOLEAN NOT NULL,
    instance_id   TEXT NOT NULL,
    status        TEXT NOT NULL,
    error         TEXT,
    created_at    TIMESTAMP NOT NULL
);
INSERT INTO queries VALUES(1,2,'demo','SELECT 1',0,'2027010213572766416a2f44e5d','succeeded',NULL,'2027-01-02 13:57:27.373793+00:00');
CREATE TABLE migrations (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    name       TEXT NOT NULL,
    spec       TEXT NOT NULL,
    version    INTEGER NOT NULL,
    source_id  BIGINT NOT NULL REFERENCES connections (id) ON DELETE CASCADE,
    target_id  BIGINT NOT NULL REFERENCES connections (id) ON DELETE CASCADE,
    known      TEXT,
    unseen     TEXT,
    created_at TIMESTAMP NOT NULL,
    updated_at TIMESTAMP NOT NULL
);
INSERT INTO migrations VALUES(2,'shop-logs','{"name":"shop-logs","source":{"connection":"sample","tables":["categories","order_log"],"shards":[{"name":"order_log","tables":["order_log_??"]}],"exclude":["action"]},"target":{"connection":"sandbox","table":"ods_{table}"},"deletes":"remove","schedule":"0 2 * * *","category":"ODS/Shop","overrides":{"order_log":{"mode":"window","created":{"column":"created_at","unit":"seconds"}}}}',1,1,2,'[{"table":"addresses"},{"table":"categories"},{"table":"legacy_records"},{"table":"order_items"},{"table":"order_log_00"},{"table":"order_log_01"},{"table":"order_log_02"},{"table":"order_log_03"},{"table":"orders"},{"table":"page_views"},{"table":"paid_orders"},{"table":"payments"},{"table":"products"},{"table":"reviews"},{"table":"stock_daily"},{"table":"tmp_price_import"},{"table":"users"}]',NULL,'2027-01-02 13:57:26.9343+00:00','2027-01-02 13:57:26.934294+00:00');
CREATE TABLE migration_tables (
    migration_id BIGINT NOT NULL REFERENCES migrations (id) ON DELETE CASCADE,
    name         TEXT NOT NULL,
    job_id       BIGINT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
    stem         TEXT NOT NULL,
    base         TEXT NOT NULL,
    proposal     TEXT,
    dropped      BOOLEAN NOT NULL,
    PRIMARY KEY (migration_id, name)
);
INSERT INTO migration_tables VALUES(2,'categories',22,'categories','{"name":"shop-logs.categories","source":{"connection":"sample","table":"categories","exclude":["action"]},"target":{"connection":"sandbox","table":"ods_categories"},"mode":"replace","schedule":"0 2 * * *","category":"ODS/Shop"}','{"mode":"replace","key":["id"],"reason":{"text":"No column tells when a row last changed, so it is copied whole."}}',0);
INSERT INTO migration_tables VALUES(2,'order_log',23,'order_log','{"name":"shop-logs.order_log","source":{"connection":"sample","shards":[{"table":"order_log_00"},{"table":"order_log_01"},{"table":"order_log_02"},{"table":"order_log_03"}],"shard_column":"shard","exclude":["action"]},"target":{"connection":"sandbox","table":"ods_order_log"},"mode":"window","created":{"column":"created_at","unit":"seconds"},"schedule":"0 2 * * *","category":"ODS/Shop"}','{"mode":"replace","key":["id"],"created":{"column":"created_at","unit":"seconds"},"reason":{"text":"No column tells when a row last changed, so it is copied whole."},"time_columns":[{"column":"order_id","unit":"yyyymmddhhmi","sample":"202701010006","sample_date":"2027-01-01 00:06:00"},{"column":"created_at","unit":"seconds","sample":"1798776605","sample_date":"2027-01-01 12:10:05"}]}',0);
CREATE TABLE migration_drafts (
    id                INTEGER PRIMARY KEY AUTOINCREMENT,
    migration_id      BIGINT REFERENCES migrations (id) ON DELETE CASCADE,
    migration_version INTEGER NOT NULL,
    spec              TEXT NOT NULL,
    version           INTEGER NOT NULL,
    source_id         BIGINT NOT NULL REFERENCES connections (id) ON DELETE CASCADE,
    target_id         BIGINT NOT NULL REFERENCES connections (id) ON DELETE CASCADE,
    screened          TEXT,
    samples           TEXT,
    problem           TEXT,
    surveys           INTEGER NOT NULL,
    author            TEXT NOT NULL,
    updated_at        TIMESTAMP NOT NULL
);
INSERT INTO migration_drafts VALUES(1,NULL,0,'{"name":"drafted","source":{"connection":"mongo","tables":["*"]},"target":{"connection":"sandbox","table":"ods_{table}"},"mode":"auto","schedule":"0 2 * * *"}',0,4,2,NULL,NULL,NULL,0,'editor','2027-01-02 13:57:28.395078+00:00');
CREATE TABLE migration_surveys (
    draft_id BIGINT PRIMARY KEY REFERENCES migration_drafts (id) ON DELETE CASCADE,
    survey   TEXT NOT NULL
);
INSERT INTO migration_surveys VALUES(1,'{"shapes":[{"name":{"table":"carts"},"inferred":true,"rows":1,"bytes":60,"columns":[{"name":"_id","type":"int","kind":"integer"},{"name":"owner.city","type":"string","kind":"text","nullable":true},{"name":"changed","type":"date","kind":"instant","scale":3,"nullable":true}],"key":["_id"],"indexes":[{"name":"_id_","columns":["_id"],"unique":true}]}],"source_version":1,"existing":{"busy_users":true,"ods_carts":true,"ods_categories":true,"ods_order_log":true,"ods_prices":true,"sample_access_log":true,"sample_addresses":true,"sample_daily_sales":true,"sample_orders":true,"sample_payments":true,"sample_products":true,"sample_stock":true,"sample_users":true}}');
CREATE TABLE job_days (
    job_id        BIGINT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
    business_date TEXT NOT NULL,
    run_id        BIGINT NOT NULL,
    status        TEXT NOT NULL,
    warning       BOOLEAN NOT NULL,
    scheduled_at  TIMESTAMP NOT NULL,
    rows_written  BIGINT NOT NULL,
    millis        BIGINT NOT NULL,
    PRIMARY KEY (job_id, business_date)
);
INSERT INTO job_days VALUES(14,'20270101',1,'succeeded',0,'2027-01-01 18:00:00+00:00',36,38);
INSERT INTO job_days VALUES(15,'20270101',2,'succeeded',0,'2027-01-01 18:00:00+00:00',18,55);
INSERT INTO job_days VALUES(21,'20270101',8,'succeeded',0,'2027-01-01 16:00:00+00:00',432,100);
INSERT INTO job_days VALUES(16,'20270101',3,'succeeded',0,'2027-01-01 18:00:00+00:00',10,81);
INSERT INTO job_days VALUES(17,'20270101',4,'succeeded',0,'2027-01-01 18:00:00+00:00',25,101);
INSERT INTO job_days VALUES(18,'20270101',5,'succeeded',0,'2027-01-01 18:00:00+00:00',18,110);
INSERT INTO job_days VALUES(19,'20270101',6,'succeeded',0,'2027-01-01 18:00:00+00:00',36,117);
INSERT INTO job_days VALUES(20,'20270101',7,'succeeded',0,'2027-01-01 18:00:00+00:00',0,19);
INSERT INTO job_days VALUES(26,'20270101',13,'failed',0,'2027-01-01 16:00:00+00:00',0,0);
INSERT INTO job_days VALUES(25,'20270101',16,'succeeded',1,'2027-01-01 16:00:00+00:00',1,13);
INSERT INTO job_days VALUES(22,'20270101',10,'succeeded',0,'2027-01-01 18:00:00+00:00',8,41);
INSERT INTO job_days VALUES(27,'20270101',18,'failed',0,'2027-01-01 16:00:00+00:00',0,0);
INSERT INTO job_days VALUES(24,'20270101',11,'succeeded',0,'2027-01-02 03:30:00+00:00',1,83);
INSERT INTO job_days VALUES(28,'20270101',14,'succeeded',0,'2027-01-01 16:00:00+00:00',14,40);
INSERT INTO job_days VALUES(23,'20270101',9,'succeeded',0,'2027-01-01 18:00:00+00:00',61,103);
CREATE TABLE day_totals (
    business_date TEXT PRIMARY KEY,
    rows_written  BIGINT NOT NULL,
    millis        BIGINT NOT NULL
);
INSERT INTO day_totals VALUES('20270101',660,901);
CREATE TABLE alert_channels (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    name       TEXT NOT NULL,
    kind       TEXT NOT NULL,
    lang       TEXT NOT NULL,
    topics     TEXT NOT NULL,
    sealed     BLOB NOT NULL,
    sent_at    TIMESTAMP,
    error      TEXT,
    failures   INTEGER NOT NULL,
    retry_at   TIMESTAMP,
    created_at TIMESTAMP NOT NULL
);
INSERT INTO alert_channels VALUES(1,'值班','dingtalk','zh-CN','["failure","lateness","schema_change","recovery"]',X'54771385f48622add3cf30131bcf2f13dcda18b7ac1395f09d6938ca49460ba89a422b4cfc967cd5b749baf50c192163abb02a435016ce65769588b1250e469231d60e0c28dbda2b2ebd92025ae2ef4a3f4e50215273843b3c17bfdf6a1b53db5273b11840267d22efa84d',NULL,NULL,0,NULL,'2027-01-02 13:57:26.781803+00:00');
INSERT INTO alert_channels VALUES(2,'wecom','wecom','en','["lateness"]',X'fb1661139948178fa95cefca4aa75a48bbc7a9a710743be8e6a7c9d22c7720dbbbbe6712789d99e67c47abac40feb40a84e54d63bd13b34ccd1cadad6579b27254e47957a93b6f5b2b47ecef',NULL,NULL,0,NULL,'2027-01-02 13:57:26.783112+00:00');
INSERT INTO alert_channels VALUES(3,'feishu','feishu','en','["recovery"]',X'da04dd66d82c5268a4225ee13b47f6d360356014fca835ec96f1df24dee5b98f40e0b48154a7ffe27b33a197325389cddcba721162be407bbb0210d1cce2cdd78fe52ce6c8000471f5da9131ed0ce2db0b4d6a38fb4e6107291d9bdaa3c28a848429',NULL,NULL,0,NULL,'2027-01-02 13:57:26.783933+00:00');
INSERT INTO alert_channels VALUES(4,'hook','webhook','en','["schema_change"]',X'cf2d77ba6b73726177d95f5eb785507998ba3bcb811ca8d99a0810ed4aacffd209bb943dba6cf0831a7040b77094a3b9116b3e654bbbcc7eab25d9dc979aaf4300a9e52e53ee27c2677c07adb13ae34ea0496cb048fd0d1f11',NULL,NULL,0,NULL,'2027-01-02 13:57:26.784716+00:00');
INSERT INTO alert_channels VALUES(5,'mail','email','en','["lateness"]',X'13a2d492b54feca4b56a5a1c8ef0f837ee6a2f4d260ab94a8977133739287d537386b8bb250f5b8ad36ee8a1265fcd97bfc0c4cd4e1950427dd493dc571adb534ab46969b7a395b7fb19ce3577570cdf0e1f0c44e585cfe46151ad69397fae95b080c7e72cb32f13b530c4833f4dce736ce6c087b3c7d1d79c946b7268be30a5d59dbc76a6a1159cbc2505fff11f6eae385558abe7c7eb66f0ae83ef5429124e4c532f6da988052f',NULL,NULL,0,NULL,'2027-01-02 13:57:26.78561+00:00');
CREATE TABLE pending_alerts (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    channel_id BIGINT NOT NULL REFERENCES alert_channels (id) ON DELETE CASCADE,
    event      TEXT NOT NULL,
    at         TIMESTAMP NOT NULL
);
INSERT INTO pending_alerts VALUES(1,1,'{"id":0,"topic":"failure","job":"strict-prices","business_date":"20270101","run_id":13,"cause":{"text":"Rows were rejected, or a check of the result failed."}}','2027-01-02 13:57:27.000495+00:00');
INSERT INTO pending_alerts VALUES(2,1,'{"id":0,"topic":"failure","job":"price-report","business_date":"20270101","run_id":15,"cause":{"text":"The table does not exist in MaxCompute."}}','2027-01-02 13:57:27.033872+00:00');
INSERT INTO pending_alerts VALUES(3,1,'{"id":0,"topic":"schema_change","job":"prices","business_date":"20270101","cause":{"text":"New in the source, and not read until someone approves: currency.","format":"New in the source, and not read until someone approves: %s.","args":["currency"]}}','2027-01-02 13:57:27.196567+00:00');
INSERT INTO pending_alerts VALUES(4,4,'{"id":0,"topic":"schema_change","job":"prices","business_date":"20270101","cause":{"text":"New in the source, and not read until someone approves: currency.","format":"New in the source, and not read until someone approves: %s.","args":["currency"]}}','2027-01-02 13:57:27.196624+00:00');
CREATE TABLE alert_marks (
    job_id       BIGINT PRIMARY KEY REFERENCES jobs (id) ON DELETE CASCADE,
    trouble_date TEXT NOT NULL,
    failure      TEXT NOT NULL,
    late_date    TEXT NOT NULL,
    changes      TEXT
);
INSERT INTO alert_marks VALUES(26,'20270101','20270101 Rows were rejected, or a check of the result failed.','',NULL);
INSERT INTO alert_marks VALUES(27,'20270101','20270101 The table does not exist in MaxCompute.','',NULL);
INSERT INTO alert_marks VALUES(25,'','','','["added currency"]');
CREATE TABLE uploads (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    name       TEXT NOT NULL,
    bytes      BIGINT NOT NULL,
    stored     TEXT NOT NULL,
    host       TEXT NOT NULL,
    person     TEXT NOT NULL,
    spec       TEXT NOT NULL,
    run_id     BIGINT REFERENCES runs (id) ON DELETE SET NULL,
    created_at TIMESTAMP NOT NULL
);
INSERT INTO uploads VALUES(2,'later.csv',5,'e3wyht72ia4y3duyaz7zyhpybm','host1','demo','{}',NULL,'2027-01-02 13:57:28.398507+00:00');
CREATE TABLE upload_states (
    target_key TEXT PRIMARY KEY,
    state      TEXT
);
INSERT INTO upload_states VALUES('127.0.0.1:42895/demo/default/sample_access_log','{"table":"access.log","baseline":["remote_addr","remote_user","time_local","request","status","body_bytes_sent","http_referer","http_user_agent"],"chosen":{"for":"4d771240e3617efa26f56ab5","mode":"append","created":{"column":"time_local"}},"target":{"name":"demo..sample_access_log","id":"66416a2f44b70","created":true,"loaded":[{"source":"remote_addr","kind":"text","target":"remote_addr","mask":"hash","form":"STRING "},{"source":"remote_user","kind":"text","target":"remote_user","form":"STRING "},{"source":"time_local","kind":"instant","target":"time_local","form":"TIMESTAMP "},{"source":"request","kind":"text","target":"request","form":"STRING "},{"source":"status","kind":"integer","target":"status","form":"BIGINT "},{"source":"body_bytes_sent","kind":"integer","target":"body_bytes_sent","form":"BIGINT "},{"source":"http_referer","kind":"text","target":"http_referer","form":"STRING "},{"source":"http_user_agent","kind":"text","target":"http_user_agent","form":"STRING "}],"written":[{"source":"remote_addr","kind":"text","target":"remote_addr","mask":"hash","form":"STRING "},{"source":"remote_user","kind":"text","target":"remote_user","form":"STRING "},{"source":"time_local","kind":"instant","target":"time_local","form":"TIMESTAMP "},{"source":"request","kind":"text","target":"request","form":"STRING "},{"source":"status","kind":"integer","target":"status","form":"BIGINT "},{"source":"body_bytes_sent","kind":"integer","target":"body_bytes_sent","form":"BIGINT "},{"source":"http_referer","kind":"text","target":"http_referer","form":"STRING "},{"source":"http_user_agent","kind":"text","target":"http_user_agent","form":"STRING "}],"receipts":{"":[{"name":"access.log","stamp":"42498@1798898246390134235","rows":432,"sum":"12826360252042186067","marks":[23587612,24511127,36094983,51777385,80466430,82072494,102549508,113657087]}]},"layout":"5c82fec4085619eb81253611","manner":{"mode":"append","keeps":true,"zone":"Asia/Shanghai"},"server":{"name":"","type":"upload","path":"/srv/data/uploads/ist4efhd7jngdm4rzrtjghet6n"},"reached":1798927046},"upload_rules":{"mask":{"remote_addr":"hash"}}}');
CREATE TABLE loans (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    source_id   BIGINT NOT NULL REFERENCES connections (id) ON DELETE CASCADE,
    connections INTEGER NOT NULL,
    lease_until TIMESTAMP NOT NULL
);
CREATE TABLE river_leader (
    elected_at timestamp NOT NULL,
    expires_at timestamp NOT NULL,
    leader_id text NOT NULL,
    name text PRIMARY KEY NOT NULL DEFAULT 'default' CHECK (name = 'default'),
    CONSTRAINT name_length CHECK (length(name) > 0 AND length(name) < 128),
    CONSTRAINT leader_id_length CHECK (length(leader_id) > 0 AND length(leader_id) < 128)
);
INSERT INTO river_leader VALUES('2027-01-02 13:57:26.303','2027-01-02 13:57:41.303','host1_2027_01_02T13_57_26_303001','default');
CREATE TABLE river_migration (
    line text NOT NULL,
    version integer NOT NULL,
    created_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
    CONSTRAINT line_length CHECK (length(line) > 0 AND length(line) < 128),
    CONSTRAINT version_gte_1 CHECK (version >= 1),
    PRIMARY KEY (line, version)
);
INSERT INTO river_migration VALUES('main',1,'2027-01-02 13:57:26');
INSERT INTO river_migration VALUES('main',2,'2027-01-02 13:57:26');
INSERT INTO river_migration VALUES('main',3,'2027-01-02 13:57:26');
INSERT INTO river_migration VALUES('main',4,'2027-01-02 13:57:26');
INSERT INTO river_migration VALUES('main',5,'2027-01-02 13:57:26');
INSERT INTO river_migration VALUES('main',6,'2027-01-02 13:57:26');
INSERT INTO river_migration VALUES('main',7,'2027-01-02 13:57:26');
INSERT INTO river_migration VALUES('main',8,'2027-01-02 13:57:26');
CREATE TABLE river_notification (
    id integer PRIMARY KEY AUTOINCREMENT,
    created_at timestamp NOT NULL DEFAULT (datetime('now', 'subsec')),
    payload text NOT NULL,
    topic text NOT NULL,
    CONSTRAINT topic_length CHECK (length(topic) > 0 AND length(topic) < 128)
);
INSERT INTO river_notification VALUES(1,'2027-01-02 13:57:26.382','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(2,'2027-01-02 13:57:26.384','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(3,'2027-01-02 13:57:26.397','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(4,'2027-01-02 13:57:26.458','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(5,'2027-01-02 13:57:26.459','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(6,'2027-01-02 13:57:26.591','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(7,'2027-01-02 13:57:26.945','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(8,'2027-01-02 13:57:26.948','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(9,'2027-01-02 13:57:26.950','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(10,'2027-01-02 13:57:26.952','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(11,'2027-01-02 13:57:27.002','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(12,'2027-01-02 13:57:27.023','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(13,'2027-01-02 13:57:27.160','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(14,'2027-01-02 13:57:27.163','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(15,'2027-01-02 13:57:27.196','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(16,'2027-01-02 13:57:28.400','{"queue": "default"}','river_insert');
CREATE TABLE river_queue (
    name text PRIMARY KEY NOT NULL,
    created_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
    metadata blob NOT NULL DEFAULT (jsonb('{}')),
    paused_at timestamp,
    updated_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP
);
INSERT INTO river_queue VALUES('default','2027-01-02 13:57:26.303',X'0c',NULL,'2027-01-02 13:57:26.303');
CREATE TABLE river_job (
    id integer PRIMARY KEY AUTOINCREMENT,
    args blob NOT NULL DEFAULT (jsonb('{}')),
    attempt integer NOT NULL DEFAULT 0,
    attempted_at timestamp,
    attempted_by blob, -- json
    created_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
    errors blob, -- json
    finalized_at timestamp,
    kind text NOT NULL,
    max_attempts integer NOT NULL DEFAULT 25,
    metadata blob NOT NULL DEFAULT (jsonb('{}')),
    priority integer NOT NULL DEFAULT 1,
    queue text NOT NULL DEFAULT 'default',
    state text NOT NULL DEFAULT 'available',
    scheduled_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
    tags blob NOT NULL DEFAULT (jsonb('[]')),
    unique_key blob,
    unique_states integer,
    CONSTRAINT finalized_or_finalized_at_null CHECK (
        (finalized_at IS NULL AND state NOT IN ('cancelled', 'completed', 'discarded')) OR
        (finalized_at IS NOT NULL AND state IN ('cancelled', 'completed', 'discarded'))
    ),
    CONSTRAINT priority_in_range CHECK (priority >= 1 AND priority <= 4),
    CONSTRAINT queue_length CHECK (length(queue) > 0 AND length(queue) < 128),
    CONSTRAINT kind_length CHECK (length(kind) > 0 AND length(kind) < 128),
    CONSTRAINT state_valid CHECK (state IN ('available', 'cancelled', 'completed', 'discarded', 'pending', 'retryable', 'running', 'scheduled'))
);
INSERT INTO river_job VALUES(1,X'9c6772756e5f69641331',1,'2027-01-02 13:57:26.406',X'cb1fc71d766d5f323032375f30315f30325431335f35375f32365f333033303031','2027-01-02 13:57:26.382',NULL,'2027-01-02 13:57:26.464','run',1,X'cc26c71272697665723a756e697175655f6e6f6e6365c71035313735616666646131363831383133',1,'default','completed','2027-01-02 13:57:26.382',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(2,X'9c6772756e5f69641332',1,'2027-01-02 13:57:26.406',X'cb1fc71d766d5f323032375f30315f30325431335f35375f32365f333033303031','2027-01-02 13:57:26.384',NULL,'2027-01-02 13:57:26.467','run',1,X'cc26c71272697665723a756e697175655f6e6f6e6365c71033653062343330636166326665333165',1,'default','completed','2027-01-02 13:57:26.384',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(3,X'9c6772756e5f69641338',1,'2027-01-02 13:57:26.406',X'cb1fc71d766d5f323032375f30315f30325431335f35375f32365f333033303031','2027-01-02 13:57:26.397',NULL,'2027-01-02 13:57:26.511','run',1,X'cc26c71272697665723a756e697175655f6e6f6e6365c71064363261666364323966653732313334',1,'default','completed','2027-01-02 13:57:26.397',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(4,X'9c6772756e5f69641333',1,'2027-01-02 13:57:26.468',X'cb1fc71d766d5f323032375f30315f30325431335f35375f32365f333033303031','2027-01-02 13:57:26.457',NULL,'2027-01-02 13:57:26.557','run',1,X'cc26c71272697665723a756e697175655f6e6f6e6365c71066376532343661333236313562623332',1,'default','completed','2027-01-02 13:57:26.457',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(5,X'9c6772756e5f69641334',1,'2027-01-02 13:57:26.468',X'cb1fc71d766d5f323032375f30315f30325431335f35375f32365f333033303031','2027-01-02 13:57:26.458',NULL,'2027-01-02 13:57:26.579','run',1,X'cc26c71272697665723a756e697175655f6e6f6e6365c71037636664366233373262376632333863',1,'default','completed','2027-01-02 13:57:26.458',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(6,X'9c6772756e5f69641335',1,'2027-01-02 13:57:26.468',X'cb1fc71d766d5f323032375f30315f30325431335f35375f32365f333033303031','2027-01-02 13:57:26.459',NULL,'2027-01-02 13:57:26.585','run',1,X'cc26c71272697665723a756e697175655f6e6f6e6365c71062626331326636373263396665636435',1,'default','completed','2027-01-02 13:57:26.459',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(7,X'9c6772756e5f69641336',1,'2027-01-02 13:57:26.468',X'cb1fc71d766d5f323032375f30315f30325431335f35375f32365f333033303031','2027-01-02 13:57:26.459',NULL,'2027-01-02 13:57:26.594','run',1,X'cc26c71272697665723a756e697175655f6e6f6e6365c71038636139396134396564326464643637',1,'default','completed','2027-01-02 13:57:26.459',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(8,X'9c6772756e5f69641337',1,'2027-01-02 13:57:26.620',X'cb1fc71d766d5f323032375f30315f30325431335f35375f32365f333033303031','2027-01-02 13:57:26.590',NULL,'2027-01-02 13:57:26.645','run',1,X'cc26c71272697665723a756e697175655f6e6f6e6365c71061326239316434633064383962363264',1,'default','completed','2027-01-02 13:57:26.590',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(9,X'9c6772756e5f69641339',1,'2027-01-02 13:57:26.976',X'cb1fc71d766d5f323032375f30315f30325431335f35375f32365f333033303031','2027-01-02 13:57:26.945',NULL,'2027-01-02 13:57:27.086','run',1,X'cc26c71272697665723a756e697175655f6e6f6e6365c71033653166636663616137303439633561',1,'default','completed','2027-01-02 13:57:26.945',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(10,X'ac6772756e5f6964233130',1,'2027-01-02 13:57:26.976',X'cb1fc71d766d5f323032375f30315f30325431335f35375f32365f333033303031','2027-01-02 13:57:26.945',NULL,'2027-01-02 13:57:27.027','run',1,X'cc26c71272697665723a756e697175655f6e6f6e6365c71039303162326532376330633630353461',1,'default','completed','2027-01-02 13:57:26.945',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(11,X'ac6772756e5f6964233131',1,'2027-01-02 13:57:26.976',X'cb1fc71d766d5f323032375f30315f30325431335f35375f32365f333033303031','2027-01-02 13:57:26.948',NULL,'2027-01-02 13:57:27.064','run',1,X'cc26c71272697665723a756e697175655f6e6f6e6365c71036383437333065633363633131653631',1,'default','completed','2027-01-02 13:57:26.948',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(12,X'ac6772756e5f6964233132',1,'2027-01-02 13:57:26.976',X'cb1fc71d766d5f323032375f30315f30325431335f35375f32365f333033303031','2027-01-02 13:57:26.950',NULL,'2027-01-02 13:57:27.007','run',1,X'cc26c71272697665723a756e697175655f6e6f6e6365c71039393136646562633631623234663265',1,'default','completed','2027-01-02 13:57:26.950',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(13,X'ac6772756e5f6964233133',1,'2027-01-02 13:57:26.976',X'cb1fc71d766d5f323032375f30315f30325431335f35375f32365f333033303031','2027-01-02 13:57:26.952',NULL,'2027-01-02 13:57:27.001','run',1,X'cc26c71272697665723a756e697175655f6e6f6e6365c71065653039653562306634316330386333',1,'default','completed','2027-01-02 13:57:26.952',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(14,X'ac6772756e5f6964233135',1,'2027-01-02 13:57:27.028',X'cb1fc71d766d5f323032375f30315f30325431335f35375f32365f333033303031','2027-01-02 13:57:27.002',NULL,'2027-01-02 13:57:27.034','run',1,X'cc26c71272697665723a756e697175655f6e6f6e6365c71037373738366435663536396565396138',1,'default','completed','2027-01-02 13:57:27.002',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(15,X'ac6772756e5f6964233134',1,'2027-01-02 13:57:27.028',X'cb1fc71d766d5f323032375f30315f30325431335f35375f32365f333033303031','2027-01-02 13:57:27.023',NULL,'2027-01-02 13:57:27.072','run',1,X'cc26c71272697665723a756e697175655f6e6f6e6365c71061663830343033663563643834626664',1,'default','completed','2027-01-02 13:57:27.023',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(16,X'ac6772756e5f6964233136',1,'2027-01-02 13:57:27.180',X'cb1fc71d766d5f323032375f30315f30325431335f35375f32365f333033303031','2027-01-02 13:57:27.160',NULL,'2027-01-02 13:57:27.197','run',1,X'cc26c71272697665723a756e697175655f6e6f6e6365c71064333039393738363033303638376431',1,'default','completed','2027-01-02 13:57:27.160',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(17,X'ac6772756e5f6964233137',1,'2027-01-02 13:57:27.180',X'cb1fc71d766d5f323032375f30315f30325431335f35375f32365f333033303031','2027-01-02 13:57:27.163',NULL,'2027-01-02 13:57:27.195','run',1,X'cc26c71272697665723a756e697175655f6e6f6e6365c71031623465313363366564636337626434',1,'default','completed','2027-01-02 13:57:27.163',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(18,X'ac6772756e5f6964233138',1,'2027-01-02 13:57:27.231',X'cb1fc71d766d5f323032375f30315f30325431335f35375f32365f333033303031','2027-01-02 13:57:27.196',NULL,'2027-01-02 13:57:27.237','run',1,X'cc26c71272697665723a756e697175655f6e6f6e6365c71034613435373130623938343261616130',1,'default','completed','2027-01-02 13:57:27.196',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(19,X'ac6772756e5f6964233139',1,'2027-01-02 13:57:28.446',X'cb1fc71d766d5f323032375f30315f30325431335f35375f32365f333033303031','2027-01-02 13:57:28.400',NULL,NULL,'run',1,X'cc26c71272697665723a756e697175655f6e6f6e6365c71064656461383939303733333737373036',3,'default','running','2027-01-02 13:57:28.400',X'0b',NULL,NULL);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('goose_db_version',13);
INSERT INTO sqlite_sequence VALUES('categories',15);
INSERT INTO sqlite_sequence VALUES('river_job',19);
INSERT INTO sqlite_sequence VALUES('connections',6);
INSERT INTO sqlite_sequence VALUES('audit_entries',60);
INSERT INTO sqlite_sequence VALUES('people',3);
INSERT INTO sqlite_sequence VALUES('loans',13);
INSERT INTO sqlite_sequence VALUES('migrations',2);
INSERT INTO sqlite_sequence VALUES('jobs',30);
INSERT INTO sqlite_sequence VALUES('runs',20);
INSERT INTO sqlite_sequence VALUES('river_notification',16);
INSERT INTO sqlite_sequence VALUES('uploads',2);
INSERT INTO sqlite_sequence VALUES('tokens',2);
INSERT INTO sqlite_sequence VALUES('links',4);
INSERT INTO sqlite_sequence VALUES('statements',87);
INSERT INTO sqlite_sequence VALUES('catalog_tables',13);
INSERT INTO sqlite_sequence VALUES('alert_channels',5);
INSERT INTO sqlite_sequence VALUES('rejects',2);
INSERT INTO sqlite_sequence VALUES('pending_alerts',4);
INSERT INTO sqlite_sequence VALUES('category_rules',1);
INSERT INTO sqlite_sequence VALUES('queries',1);
INSERT INTO sqlite_sequence VALUES('migration_drafts',1);
INSERT INTO sqlite_sequence VALUES('backfills',1);
CREATE UNIQUE INDEX connections_name ON connections (lower(name));
CREATE UNIQUE INDEX jobs_name ON jobs (lower(name)) WHERE deleted_at IS NULL;
CREATE INDEX jobs_source ON jobs (source_id);
CREATE INDEX jobs_target ON jobs (target_id);
CREATE INDEX jobs_target_key ON jobs (target_key);
CREATE INDEX jobs_migration ON jobs (migration_id);
CREATE INDEX jobs_due ON jobs (next_due_at);
CREATE INDEX dependencies_upstream ON dependencies (upstream_id);
CREATE INDEX backfills_job ON backfills (job_id);
CREATE UNIQUE INDEX runs_once_per_time ON runs (job_id, scheduled_at) WHERE triggered_by = 'schedule';
CREATE INDEX runs_begun ON runs (job_id, finished_at) WHERE attempt > 0 AND finished_at IS NULL;
CREATE INDEX runs_job ON runs (job_id, id);
CREATE INDEX runs_job_date ON runs (job_id, business_date, id);
CREATE INDEX runs_job_status ON runs (job_id, status, scheduled_at, id);
CREATE INDEX runs_date ON runs (business_date, id);
CREATE INDEX runs_status ON runs (status, id);
CREATE INDEX runs_migration ON runs (migration_id, id);
CREATE INDEX runs_backfill ON runs (backfill_id, status, waits_for);
CREATE INDEX runs_line ON runs (waits_for, wait_key, priority, id);
CREATE INDEX runs_pruning ON runs (logs_pruned, finished_at);
CREATE INDEX statements_run ON statements (run_id, attempt, id);
CREATE INDEX rejects_run ON rejects (run_id, attempt, id);
CREATE INDEX chores_due ON chores (due_at);
CREATE INDEX tokens_person ON tokens (person_id);
CREATE INDEX sessions_expiry ON sessions (expires_at);
CREATE INDEX password_attempts_login ON password_attempts (login);
CREATE INDEX password_attempts_address ON password_attempts (address);
CREATE INDEX password_attempts_at ON password_attempts (at);
CREATE INDEX audit_entries_subject ON audit_entries (area, subject, id);
CREATE UNIQUE INDEX categories_name ON categories (parent_id, folded_name);
CREATE INDEX category_rules_category ON category_rules (category_id);
CREATE UNIQUE INDEX catalog_tables_name ON catalog_tables (name, connection_id);
CREATE INDEX catalog_tables_stale ON catalog_tables (connection_id, id) WHERE stale > 0;
CREATE INDEX filings_table ON filings (table_id);
CREATE INDEX filings_rule ON filings (rule_id) WHERE rule_id IS NOT NULL;
CREATE INDEX category_members_page ON category_members (category_id, table_name, table_id);
CREATE INDEX favourites_table ON favourites (table_id);
CREATE INDEX job_targets_table ON job_targets (table_id);
CREATE INDEX queries_login ON queries (login, id);
CREATE UNIQUE INDEX migrations_name ON migrations (lower(name));
CREATE INDEX migration_tables_job ON migration_tables (job_id);
CREATE INDEX job_days_clean ON job_days (business_date, job_id) WHERE status = 'succeeded' AND NOT warning;
CREATE INDEX job_days_troubled ON job_days (business_date, job_id) WHERE status <> 'succeeded';
CREATE INDEX jobs_live ON jobs (id, source_id, target_id) WHERE deleted_at IS NULL;
CREATE INDEX jobs_undecided ON jobs (id) WHERE changes IS NOT NULL;
CREATE INDEX jobs_deleted ON jobs (id) WHERE deleted_at IS NOT NULL;
CREATE INDEX runs_unsuccessful ON runs (status, business_date, id) WHERE status <> 'succeeded';
CREATE INDEX runs_migration_date ON runs (migration_id, business_date, id);
CREATE INDEX runs_checks ON runs (id) WHERE task <> 'sync';
CREATE UNIQUE INDEX alert_channels_name ON alert_channels (lower(name));
CREATE INDEX pending_alerts_channel ON pending_alerts (channel_id, id);
CREATE INDEX uploads_run ON uploads (run_id);
CREATE INDEX audit_entries_actor ON audit_entries (actor, id);
CREATE INDEX log_lines_troubled ON log_lines (run_id, attempt, line) WHERE level IN ('warn', 'error');
CREATE INDEX river_notification_created_at_idx ON river_notification (created_at);
CREATE INDEX river_notification_topic_id_idx ON river_notification (topic, id);
CREATE INDEX river_job_kind ON river_job (kind);
CREATE INDEX river_job_state_and_finalized_at_index ON river_job (state, finalized_at) WHERE finalized_at IS NOT NULL;
CREATE INDEX river_job_prioritized_fetching_index ON river_job (state, queue, priority, scheduled_at, id);
CREATE UNIQUE INDEX river_job_unique_idx ON river_job (unique_key)
    WHERE unique_key IS NOT NULL
        AND unique_states IS NOT NULL
        AND CASE state
            WHEN 'available' THEN unique_states & (1 << 0)
            WHEN 'cancelled' THEN unique_states & (1 << 1)
            WHEN 'completed' THEN unique_states & (1 << 2)
            WHEN 'discarded' THEN unique_states & (1 << 3)
            WHEN 'pending'   THEN unique_states & (1 << 4)
            WHEN 'retryable' THEN unique_states & (1 << 5)
            WHEN 'running'   THEN unique_states & (1 << 6)
            WHEN 'scheduled' THEN unique_states & (1 << 7)
            ELSE 0
        END >= 1;
COMMIT;
