PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE goose_db_version (
		id INTEGER PRIMARY KEY AUTOINCREMENT,
		version_id INTEGER NOT NULL,
		is_applied INTEGER NOT NULL,
		tstamp TIMESTAMP DEFAULT (datetime('now'))
	);
INSERT INTO goose_db_version VALUES(1,0,1,'2027-01-02 19:39:41');
INSERT INTO goose_db_version VALUES(2,1,1,'2027-01-02 19:39:41');
INSERT INTO goose_db_version VALUES(3,2,1,'2027-01-02 19:39:41');
INSERT INTO goose_db_version VALUES(4,3,1,'2027-01-02 19:39:41');
INSERT INTO goose_db_version VALUES(5,4,1,'2027-01-02 19:39:41');
INSERT INTO goose_db_version VALUES(6,5,1,'2027-01-02 19:39:41');
INSERT INTO goose_db_version VALUES(7,10,1,'2027-01-02 19:39:41');
INSERT INTO goose_db_version VALUES(8,14,1,'2027-01-02 19:39:41');
INSERT INTO goose_db_version VALUES(9,20,1,'2027-01-02 19:39:41');
INSERT INTO goose_db_version VALUES(10,30,1,'2027-01-02 19:39:41');
INSERT INTO goose_db_version VALUES(11,31,1,'2027-01-02 19:39:41');
INSERT INTO goose_db_version VALUES(12,32,1,'2027-01-02 19:39:41');
INSERT INTO goose_db_version VALUES(13,33,1,'2027-01-02 19:39:41');
CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value BLOB NOT NULL
);
INSERT INTO settings VALUES('mask_key',X'33cbd673f8b5234c14e7f9046137618609095c828f913bf6d1dac5b770dc20def92f7d2556a8f28d3b561593d0f3bd8c80e192c98d94df8f1563cbc40aff6fda74202084eab5aabeac40ea887b0f6158');
INSERT INTO settings VALUES('console_url',X'687474703a2f2f3132372e302e302e313a3436303037');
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
INSERT INTO connections VALUES(1,'sample','mysql','{"name":"sample","type":"mysql","timezone":"Asia/Shanghai","host":"127.0.0.1","port":46797,"user":"reader","database":"shop","protect":["*password*","users.id_card"]}',X'd4bf9fe79215306a13b02041759b41e3b9baf350ad720186d67b02dacd2a03086e88f247410d79c127ab7d7cca1e21ce6d99e01d697d0e7b6cbce09e5396b721fd15a4',1,'2027-01-02 19:39:41.356949+00:00','2027-01-02 19:39:41.356949+00:00',0);
INSERT INTO connections VALUES(2,'sandbox','maxcompute','{"name":"sandbox","type":"maxcompute","endpoint":"http://127.0.0.1:35409/api","project":"demo","access_key_id":"3f52d861a080409fb298e973"}',X'7f24dfcf8419c3f3ff84e3f579de0ac7e235a2b952b2cc4231a330f38f0e242e107eb4070fa6633910d2310cf274e2161965f95887a0e1540253d5cd1449bf11e6ace29f561fec7300e8920f',1,'2027-01-02 19:39:41.358137+00:00','2027-01-02 19:39:41.358137+00:00',0);
INSERT INTO connections VALUES(3,'uploads','upload','{"name":"uploads","type":"upload"}',NULL,1,'2027-01-02 19:39:41.593831+00:00','2027-01-02 19:39:41.593831+00:00',0);
INSERT INTO connections VALUES(4,'mongo','mongodb','{"name":"mongo","type":"mongodb","timezone":"UTC","host":"127.0.0.1","port":34761,"user":"test1","database":"test1","tls":"disabled","max_connections":2}',X'a5f2b22f71a578f6287b99e27dbf54ad3cf6698b61ff646638bf30aa9df22fe18562248b093bbecd79c16a3d4183e9fb94e262786ef9e779f9492ff8a14e9913',1,'2027-01-02 19:39:42.320295+00:00','2027-01-02 19:39:42.320295+00:00',0);
INSERT INTO connections VALUES(5,'exports','folder','{"name":"exports","type":"folder","protect":["*secret*"],"path":"/srv/exports"}',NULL,1,'2027-01-02 19:39:42.320778+00:00','2027-01-02 19:39:42.320778+00:00',0);
INSERT INTO connections VALUES(6,'shop','mysql','{"name":"shop","type":"mysql","timezone":"+08:00","host":"127.0.0.1","port":46797,"user":"etl","database":"shop","protect":["*password*","users.id_card"]}',X'99b6bfd91aeab2519dd38579a7cf07a6eac3fb3ddfcb18c8bcc91cfa066dc3554972770dba74cbb8868f587fa0371d8be8044d0b78fd4ce9',1,'2027-01-02 19:39:42.335431+00:00','2027-01-02 19:39:42.335431+00:00',1);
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
INSERT INTO jobs VALUES(14,'sample-products','{"name":"sample-products","description":"A full copy. 全量复制。","source":{"connection":"sample","table":"products"},"target":{"connection":"sandbox","table":"sample_products"},"mode":"replace","schedule":"0 2 * * *","category":"Sample shop/Products"}',1,0,1,2,'127.0.0.1:35409/demo/default/sample_products',NULL,'{"connection":"sample","table":"products","target":{"name":"demo..sample_products","id":"6641b6aeeee5c","created":true,"loaded":[{"source":"id","kind":"integer","target":"id","form":"BIGINT "},{"source":"category_id","kind":"integer","target":"category_id","form":"BIGINT "},{"source":"name","kind":"text","target":"name","form":"STRING "},{"source":"price","kind":"decimal","target":"price","form":"DECIMAL(10,2) "},{"source":"weight_kg","kind":"float","target":"weight_kg","form":"FLOAT "},{"source":"on_sale","kind":"integer","target":"on_sale","form":"BIGINT "},{"source":"attributes","kind":"text","target":"attributes","form":"STRING "},{"source":"created_at","kind":"wall_clock","target":"created_at","form":"TIMESTAMP_NTZ "},{"source":"updated_at","kind":"wall_clock","target":"updated_at","form":"TIMESTAMP_NTZ "}],"written":[{"source":"id","kind":"integer","target":"id","form":"BIGINT "},{"source":"category_id","kind":"integer","target":"category_id","form":"BIGINT "},{"source":"name","kind":"text","target":"name","form":"STRING "},{"source":"price","kind":"decimal","target":"price","form":"DECIMAL(10,2) "},{"source":"weight_kg","kind":"float","target":"weight_kg","form":"FLOAT "},{"source":"on_sale","kind":"integer","target":"on_sale","form":"BIGINT "},{"source":"attributes","kind":"text","target":"attributes","form":"STRING "},{"source":"created_at","kind":"wall_clock","target":"created_at","form":"TIMESTAMP_NTZ "},{"source":"updated_at","kind":"wall_clock","target":"updated_at","form":"TIMESTAMP_NTZ "}],"layout":"copied","manner":{"mode":"replace","key":["id"],"zone":"Asia/Shanghai"},"server":{"name":"","type":"mysql","host":"127.0.0.1","port":46797},"reached":1798947581}}','{"baseline":["id","category_id","name","price","weight_kg","on_sale","attributes","created_at","updated_at"]}',NULL,NULL,36,'2027-01-03 18:00:00+00:00',1,'2027-01-02 19:39:41.547557+00:00','2027-01-02 19:39:41.547557+00:00',NULL);
INSERT INTO jobs VALUES(15,'sample-addresses-snapshot','{"name":"sample-addresses-snapshot","description":"A snapshot for each day, with telephone numbers masked. 每日快照，电话号码已脱敏。","source":{"connection":"sample","table":"addresses","exclude":["street"],"mask":{"contact_phone":"keep:3,4"}},"target":{"connection":"sandbox","table":"sample_addresses","partition":"pt=${bizdate}"},"mode":"replace","schedule":"0 2 * * *","category":"Sample shop/Users/Addresses"}',1,0,1,2,'127.0.0.1:35409/demo/default/sample_addresses',NULL,'{"connection":"sample","table":"addresses","target":{"name":"demo..sample_addresses","id":"6641b6aeeee3a","created":true,"loaded":[{"source":"id","kind":"integer","target":"id","form":"BIGINT "},{"source":"uid","kind":"integer","target":"uid","form":"BIGINT "},{"source":"city","kind":"text","target":"city","form":"STRING "},{"source":"contact_phone","kind":"text","target":"contact_phone","mask":"keep:3,4","form":"STRING "},{"source":"gmt_create","kind":"instant","target":"gmt_create","form":"TIMESTAMP "},{"source":"gmt_modified","kind":"instant","target":"gmt_modified","form":"TIMESTAMP "}],"written":[{"source":"id","kind":"integer","target":"id","form":"BIGINT "},{"source":"uid","kind":"integer","target":"uid","form":"BIGINT "},{"source":"city","kind":"text","target":"city","form":"STRING "},{"source":"contact_phone","kind":"text","target":"contact_phone","mask":"keep:3,4","form":"STRING "},{"source":"gmt_create","kind":"instant","target":"gmt_create","form":"TIMESTAMP "},{"source":"gmt_modified","kind":"instant","target":"gmt_modified","form":"TIMESTAMP "}],"layout":"copied","manner":{"mode":"replace","key":["id"],"zone":"Asia/Shanghai"},"server":{"name":"","type":"mysql","host":"127.0.0.1","port":46797},"reached":1798947581}}','{"baseline":["id","uid","city","street","contact_phone","gmt_create","gmt_modified"]}',NULL,NULL,18,'2027-01-03 18:00:00+00:00',2,'2027-01-02 19:39:41.548174+00:00','2027-01-02 19:39:41.548174+00:00',NULL);
INSERT INTO jobs VALUES(16,'sample-stock','{"name":"sample-stock","description":"Adds the rows of the business date. 追加业务日期当天的数据。","source":{"connection":"sample","table":"stock_daily","where":"stat_day = ${bizdate}"},"target":{"connection":"sandbox","table":"sample_stock"},"mode":"append","schedule":"0 2 * * *","category":"Sample shop/Products/Stock"}',1,0,1,2,'127.0.0.1:35409/demo/default/sample_stock',NULL,'{"connection":"sample","table":"stock_daily","target":{"name":"demo..sample_stock","id":"6641b6aeeeec3","created":true,"loaded":[{"source":"stat_day","kind":"integer","target":"stat_day","form":"BIGINT "},{"source":"product_id","kind":"integer","target":"product_id","form":"BIGINT "},{"source":"quantity","kind":"integer","target":"quantity","form":"BIGINT "}],"written":[{"source":"stat_day","kind":"integer","target":"stat_day","form":"BIGINT "},{"source":"product_id","kind":"integer","target":"product_id","form":"BIGINT "},{"source":"quantity","kind":"integer","target":"quantity","form":"BIGINT "}],"layout":"copied","manner":{"mode":"append","keeps":true,"key":["stat_day","product_id"],"zone":"Asia/Shanghai"},"server":{"name":"","type":"mysql","host":"127.0.0.1","port":46797},"reached":1798947581}}','{"baseline":["stat_day","product_id","quantity"]}',NULL,NULL,10,'2027-01-03 18:00:00+00:00',3,'2027-01-02 19:39:41.548744+00:00','2027-01-02 19:39:41.548744+00:00',NULL);
INSERT INTO jobs VALUES(17,'sample-payments','{"name":"sample-payments","description":"Rows are only added, and are partitioned by a DATETIME. 只增不改，按 DATETIME 字段分区。","source":{"connection":"sample","table":"payments","exclude":["*_token"]},"target":{"connection":"sandbox","table":"sample_payments"},"mode":"window","created":{"column":"paid_at"},"schedule":"0 2 * * *","category":"Sample shop/Orders/Payments"}',1,0,1,2,'127.0.0.1:35409/demo/default/sample_payments',NULL,'{"connection":"sample","table":"payments","chosen":{"for":"c3eae5f8b78487507baee0d5","mode":"window","created":{"column":"paid_at"}},"target":{"name":"demo..sample_payments","id":"6641b6aeeeed1","created":true,"loaded":[{"source":"serial_no","kind":"text","target":"serial_no","form":"STRING "},{"source":"order_id","kind":"integer","target":"order_id","form":"BIGINT "},{"source":"channel","kind":"text","target":"channel","form":"STRING "},{"source":"amount","kind":"decimal","target":"amount","form":"DECIMAL(12,2) "},{"source":"paid_at","kind":"wall_clock","target":"paid_at","form":"TIMESTAMP_NTZ "}],"written":[{"source":"serial_no","kind":"text","target":"serial_no","form":"STRING "},{"source":"order_id","kind":"integer","target":"order_id","form":"BIGINT "},{"source":"channel","kind":"text","target":"channel","form":"STRING "},{"source":"amount","kind":"decimal","target":"amount","form":"DECIMAL(12,2) "},{"source":"paid_at","kind":"wall_clock","target":"paid_at","form":"TIMESTAMP_NTZ "}],"rules":"b0bf4884d8bf20fabe6ee9a1","layout":"f0d14ea9effb47aebe71e4f0","manner":{"mode":"window","keeps":true,"key":["serial_no"],"zone":"Asia/Shanghai"},"server":{"name":"","type":"mysql","host":"127.0.0.1","port":46797},"loaded_until":1798934400,"reached":1798934400,"last_full":"2027-01-02T19:39:41.757947228Z"}}','{"baseline":["serial_no","order_id","channel","amount","access_token","paid_at"]}',NULL,NULL,25,'2027-01-03 18:00:00+00:00',4,'2027-01-02 19:39:41.549327+00:00','2027-01-02 19:39:41.549327+00:00',NULL);
INSERT INTO jobs VALUES(18,'sample-users','{"name":"sample-users","description":"Changes are merged by key, with times in unix seconds. 按主键合并，时间为秒级时间戳。","source":{"connection":"sample","table":"users","exclude":["phone"],"mask":{"email":"hash"}},"target":{"connection":"sandbox","table":"sample_users"},"mode":"merge","created":{"column":"created_at","unit":"seconds"},"updated":{"column":"updated_at","unit":"seconds"},"deletes":"remove","schedule":"0 2 * * *","category":"Sample shop/Users"}',1,0,1,2,'127.0.0.1:35409/demo/default/sample_users',NULL,'{"connection":"sample","table":"users","chosen":{"for":"49ba5edd7577d371bcef9212","mode":"merge","created":{"column":"created_at","unit":"seconds"},"updated":{"column":"updated_at","unit":"seconds"}},"target":{"name":"demo..sample_users","id":"6641b6aeeeebd","created":true,"loaded":[{"source":"uid","kind":"integer","target":"uid","form":"BIGINT "},{"source":"name","kind":"text","target":"name","form":"STRING "},{"source":"email","kind":"text","target":"email","mask":"hash","form":"STRING "},{"source":"level","kind":"text","target":"level","form":"STRING "},{"source":"birthday","kind":"date","target":"birthday","form":"DATE "},{"source":"created_at","kind":"integer","target":"created_at","form":"BIGINT "},{"source":"updated_at","kind":"integer","target":"updated_at","form":"BIGINT "}],"written":[{"source":"uid","kind":"integer","target":"uid","form":"BIGINT "},{"source":"name","kind":"text","target":"name","form":"STRING "},{"source":"email","kind":"text","target":"email","mask":"hash","form":"STRING "},{"source":"level","kind":"text","target":"level","form":"STRING "},{"source":"birthday","kind":"date","target":"birthday","form":"DATE "},{"source":"created_at","kind":"integer","target":"created_at","form":"BIGINT "},{"source":"updated_at","kind":"integer","target":"updated_at","form":"BIGINT "}],"rules":"0e5a694568db21e9fc3969d1","layout":"75fa1ea6b67afd63cc5907e2","manner":{"mode":"merge","key":["uid"],"zone":"Asia/Shanghai","unit":"seconds"},"server":{"name":"","type":"mysql","host":"127.0.0.1","port":46797},"reached":1798947581,"watermark":{"newest":"2027-01-02T13:38:32+08:00","newest_seen":"2027-01-02T19:39:41.754891Z","safe":"2027-01-02T13:38:31.851955367+08:00","last_read":"2027-01-02T19:39:41.754891Z"},"last_full":"2027-01-02T19:39:41.75549536Z"}}','{"baseline":["uid","name","phone","email","id_card","password_hash","level","birthday","created_at","updated_at"]}',NULL,NULL,18,'2027-01-03 18:00:00+00:00',5,'2027-01-02 19:39:41.549922+00:00','2027-01-02 19:39:41.549922+00:00',NULL);
INSERT INTO jobs VALUES(19,'sample-orders','{"name":"sample-orders","description":"Changes are merged by key, with times in unix milliseconds. 按主键合并，时间为毫秒级时间戳。","source":{"connection":"sample","table":"orders"},"target":{"connection":"sandbox","table":"sample_orders"},"mode":"merge","created":{"column":"created_ms","unit":"milliseconds"},"updated":{"column":"updated_ms","unit":"milliseconds"},"deletes":"keep","schedule":"0 2 * * *","category":"Sample shop/Orders"}',1,0,1,2,'127.0.0.1:35409/demo/default/sample_orders',NULL,'{"connection":"sample","table":"orders","chosen":{"for":"504ad3387b7e10e0f0939a9f","mode":"merge","created":{"column":"created_ms","unit":"milliseconds"},"updated":{"column":"updated_ms","unit":"milliseconds"}},"target":{"name":"demo..sample_orders","id":"6641b6aeeeef2","created":true,"loaded":[{"source":"id","kind":"integer","target":"id","form":"BIGINT "},{"source":"uid","kind":"integer","target":"uid","form":"BIGINT "},{"source":"status","kind":"integer","target":"status","form":"BIGINT "},{"source":"amount","kind":"decimal","target":"amount","form":"DECIMAL(12,2) "},{"source":"remark","kind":"text","target":"remark","form":"STRING "},{"source":"created_ms","kind":"integer","target":"created_ms","form":"BIGINT "},{"source":"updated_ms","kind":"integer","target":"updated_ms","form":"BIGINT "}],"written":[{"source":"id","kind":"integer","target":"id","form":"BIGINT "},{"source":"uid","kind":"integer","target":"uid","form":"BIGINT "},{"source":"status","kind":"integer","target":"status","form":"BIGINT "},{"source":"amount","kind":"decimal","target":"amount","form":"DECIMAL(12,2) "},{"source":"remark","kind":"text","target":"remark","form":"STRING "},{"source":"created_ms","kind":"integer","target":"created_ms","form":"BIGINT "},{"source":"updated_ms","kind":"integer","target":"updated_ms","form":"BIGINT "}],"rules":"66c7c73bc7365dea5e183503","layout":"18480c3354a8fdae543fde85","manner":{"mode":"merge","keeps":true,"key":["id"],"zone":"Asia/Shanghai","unit":"milliseconds"},"server":{"name":"","type":"mysql","host":"127.0.0.1","port":46797},"reached":1798947581,"watermark":{"newest":"2027-01-02T21:39:45+08:00","newest_seen":"2027-01-02T19:39:41.8037Z","safe":"2027-01-02T21:39:44.898419643+08:00","last_read":"2027-01-02T19:39:41.8037Z"},"last_full":"2027-01-02T19:39:41.805637012Z"}}','{"baseline":["id","uid","status","amount","remark","created_ms","updated_ms"]}',NULL,NULL,36,'2027-01-03 18:00:00+00:00',6,'2027-01-02 19:39:41.550491+00:00','2027-01-02 19:39:41.550491+00:00',NULL);
INSERT INTO jobs VALUES(20,'sample-daily-sales','{"name":"sample-daily-sales","description":"SQL that runs after orders and users. 在订单和用户同步之后运行的 SQL。","target":{"connection":"sandbox","table":"sample_daily_sales"},"mode":"sql","sql":"CREATE TABLE IF NOT EXISTS sample_daily_sales (\n  level STRING COMMENT ''会员等级'',\n  orders BIGINT COMMENT ''订单数'',\n  amount DECIMAL(18,2) COMMENT ''销售额（元）''\n) COMMENT ''每日销售汇总'' PARTITIONED BY (pt STRING) LIFECYCLE 37231;\n\nINSERT OVERWRITE TABLE sample_daily_sales PARTITION (pt = ''${bizdate}'')\nSELECT u.level, COUNT(*), CAST(SUM(o.amount) AS DECIMAL(18,2))\nFROM (SELECT uid, amount FROM sample_orders WHERE pt = ''${bizdate}'' AND status \u003c\u003e 9) o\nJOIN (SELECT uid, level FROM sample_users WHERE pt \u003c= ''${bizdate}'') u ON u.uid = o.uid\nGROUP BY u.level;\n","schedule":"0 2 * * *","after":["sample-orders","sample-users"],"category":"Sample shop/Reports"}',1,0,NULL,2,'127.0.0.1:35409/demo/default/sample_daily_sales',NULL,'{}','{}',NULL,NULL,0,'2027-01-03 18:00:00+00:00',7,'2027-01-02 19:39:41.551049+00:00','2027-01-02 19:39:41.551049+00:00',NULL);
INSERT INTO jobs VALUES(21,'upload.sample_access_log','{"name":"upload.sample_access_log","description":"An uploaded nginx log, partitioned by time, with addresses masked. 上传的 nginx 日志，按时间分区，IP 地址已脱敏。","source":{"connection":"uploads","table":"access.log","mask":{"remote_addr":"hash"},"format":{"timezone":"Asia/Shanghai"}},"target":{"connection":"sandbox","table":"sample_access_log"},"mode":"append","created":{"column":"time_local"},"category":"Sample shop/Logs"}',1,0,3,2,'127.0.0.1:35409/demo/default/sample_access_log',NULL,'{"connection":"uploads","table":"access.log","baseline":["remote_addr","remote_user","time_local","request","status","body_bytes_sent","http_referer","http_user_agent"],"chosen":{"for":"4d771240e3617efa26f56ab5","mode":"append","created":{"column":"time_local"}},"target":{"name":"demo..sample_access_log","id":"6641b6aeeee28","created":true,"loaded":[{"source":"remote_addr","kind":"text","target":"remote_addr","mask":"hash","form":"STRING "},{"source":"remote_user","kind":"text","target":"remote_user","form":"STRING "},{"source":"time_local","kind":"instant","target":"time_local","form":"TIMESTAMP "},{"source":"request","kind":"text","target":"request","form":"STRING "},{"source":"status","kind":"integer","target":"status","form":"BIGINT "},{"source":"body_bytes_sent","kind":"integer","target":"body_bytes_sent","form":"BIGINT "},{"source":"http_referer","kind":"text","target":"http_referer","form":"STRING "},{"source":"http_user_agent","kind":"text","target":"http_user_agent","form":"STRING "}],"written":[{"source":"remote_addr","kind":"text","target":"remote_addr","mask":"hash","form":"STRING "},{"source":"remote_user","kind":"text","target":"remote_user","form":"STRING "},{"source":"time_local","kind":"instant","target":"time_local","form":"TIMESTAMP "},{"source":"request","kind":"text","target":"request","form":"STRING "},{"source":"status","kind":"integer","target":"status","form":"BIGINT "},{"source":"body_bytes_sent","kind":"integer","target":"body_bytes_sent","form":"BIGINT "},{"source":"http_referer","kind":"text","target":"http_referer","form":"STRING "},{"source":"http_user_agent","kind":"text","target":"http_user_agent","form":"STRING "}],"receipts":{"":[{"name":"access.log","stamp":"42498@1798918781586631033","rows":432,"sum":"1084086110382044122","marks":[3505785,5006384,6423462,8211662,15734133,21008244,32168614,40263963,59994228,81015893,81109633,96775941,101907857,108049092,111595664,111754499,113689135,117016536,121059719,137301857,137714910,160152459,178418234,184384227,194846900,210994473,212089712,224301294,227718434,254517884,270517480,281941772,287098443,291407199,310688390,341223317,344082889,354548909,375286830,381890562,385663759,386555282,386936782,398154121,399675686,408769579,416060825,418727142,424929157,465146345,467564378,471709146,475066506,507685397,520684197,521561538,522294437,531543122,547781423,549436758,550051111,563206853,583415471,594508723,594952071,597580039,600552242,601290839,647771383,691054383,698898328,701881219,702353786,708620545,713067446,714518108,726100821,733696836,737605440,752564878,754088317,757533442,764214407,768717779,777759481,842878718,854741838,865667203,872836788,882350630,884845715,888463224,897595465,902855959,903862979,912174453,918149469,935398630,945116174,949657206,966518403,993622684,994207200,997716508,1003986581,1039676780,1074956161,1077513449,1077934597,1078205580,1081274151,1102575886,1108113848,1124016700,1131674164,1146278949,1161386258,1194913569,1209615028,1211395007,1212977774,1215529805,1222216384,1243016240,1254152395,1254402986,1259105799,1267385075]}]},"layout":"5c82fec4085619eb81253611","manner":{"mode":"append","keeps":true,"zone":"Asia/Shanghai"},"server":{"name":"","type":"upload","path":"/srv/data/uploads/tlp7faq7rd3clttzbxqxiasday"},"reading":"bb02f70c6885274db698725987b929354f134292abb6c3f0","inner_rules":["remote_addr=hash"],"times":["time_local"],"reached":1798947581},"upload_rules":{"mask":{"remote_addr":"hash"}}}','{}',NULL,NULL,432,NULL,8,'2027-01-02 19:39:41.59452+00:00','2027-01-02 19:39:41.59452+00:00',NULL);
INSERT INTO jobs VALUES(22,'shop-logs.categories','{"name":"shop-logs.categories","source":{"connection":"sample","table":"categories","exclude":["action"]},"target":{"connection":"sandbox","table":"ods_categories"},"mode":"replace","schedule":"0 2 * * *","category":"ODS/Shop"}',1,0,1,2,'127.0.0.1:35409/demo/default/ods_categories',2,'{"connection":"sample","table":"categories","target":{"name":"demo..ods_categories","id":"6641b6aeef01f","created":true,"loaded":[{"source":"id","kind":"integer","target":"id","form":"BIGINT "},{"source":"parent_id","kind":"integer","target":"parent_id","form":"BIGINT "},{"source":"name","kind":"text","target":"name","form":"STRING "}],"written":[{"source":"id","kind":"integer","target":"id","form":"BIGINT "},{"source":"parent_id","kind":"integer","target":"parent_id","form":"BIGINT "},{"source":"name","kind":"text","target":"name","form":"STRING "}],"layout":"copied","manner":{"mode":"replace","key":["id"],"zone":"Asia/Shanghai"},"server":{"name":"","type":"mysql","host":"127.0.0.1","port":46797},"reached":1798947582}}','{"baseline":["id","parent_id","name"],"shared":["action"]}',NULL,NULL,8,'2027-01-03 18:00:00+00:00',10,'2027-01-02 19:39:42.32165+00:00','2027-01-02 19:39:42.32165+00:00',NULL);
INSERT INTO jobs VALUES(23,'shop-logs.order_log','{"name":"shop-logs.order_log","source":{"connection":"sample","shards":[{"table":"order_log_00"},{"table":"order_log_01"},{"table":"order_log_02"},{"table":"order_log_03"}],"shard_column":"shard","exclude":["action"]},"target":{"connection":"sandbox","table":"ods_order_log"},"mode":"window","created":{"column":"created_at","unit":"seconds"},"schedule":"0 2 * * *","category":"ODS/Shop"}',1,0,1,2,'127.0.0.1:35409/demo/default/ods_order_log',2,'{"connection":"sample","chosen":{"for":"fcce56d8d2b3bf0ced4fcbd6","mode":"window","created":{"column":"created_at","unit":"seconds"}},"target":{"name":"demo..ods_order_log","id":"6641b6aeef032","created":true,"loaded":[{"source":"id","kind":"integer","target":"id","form":"BIGINT "},{"source":"order_id","kind":"integer","target":"order_id","form":"BIGINT "},{"source":"created_at","kind":"integer","target":"created_at","form":"BIGINT "},{"source":"shard","kind":"text","target":"shard","form":"STRING "}],"written":[{"source":"id","kind":"integer","target":"id","form":"BIGINT "},{"source":"order_id","kind":"integer","target":"order_id","form":"BIGINT "},{"source":"created_at","kind":"integer","target":"created_at","form":"BIGINT "},{"source":"shard","kind":"text","target":"shard","form":"STRING "}],"rules":"fcdd8caaa09ebbb96348fe19","layout":"75fa1ea6b67afd63cc5907e2","manner":{"mode":"window","keeps":true,"key":["id","shard"],"zone":"Asia/Shanghai","unit":"seconds"},"server":{"name":"","type":"mysql","host":"127.0.0.1","port":46797},"loaded_until":1798934400,"reached":1798934400,"last_full":"2027-01-02T19:39:42.478176823Z"}}','{"baseline":["id","order_id","action","created_at","shard"],"shared":["action"]}',NULL,NULL,61,'2027-01-03 18:00:00+00:00',9,'2027-01-02 19:39:42.322235+00:00','2027-01-02 19:39:42.322235+00:00',NULL);
INSERT INTO jobs VALUES(24,'carts','{"name":"carts","source":{"connection":"mongo","table":"carts","remaining_column":"rest"},"target":{"connection":"sandbox","table":"ods_carts","lifecycle":30},"mode":"auto","updated":{"column":"changed"},"deletes":"keep","schedule":"30 3 * * 1","paused":true,"retries":0,"deadline":"3h"}',2,1,4,2,'127.0.0.1:35409/demo/default/ods_carts',NULL,'{"connection":"mongo","table":"carts","chosen":{"for":"bc0462e3cf7b82802c10ddcf","mode":"merge","updated":{"column":"changed"},"reason":{"text":"It has a key, and changed tells when a row last changed, so only changes are merged.","format":"It has a key, and %s tells when a row last changed, so only changes are merged.","args":["changed"]}},"inferred":[{"name":"_id","type":"int","kind":"integer"},{"name":"owner.city","type":"string","kind":"text","nullable":true},{"name":"changed","type":"date","kind":"instant","scale":3,"nullable":true},{"name":"rest","type":"remaining fields","kind":"text","nullable":true}],"target":{"name":"demo..ods_carts","id":"6641b6aeef01a","created":true,"loaded":[{"source":"_id","kind":"integer","target":"_id","form":"BIGINT "},{"source":"owner.city","kind":"text","target":"owner_city","form":"STRING "},{"source":"changed","kind":"instant","target":"changed","form":"TIMESTAMP "},{"source":"rest","kind":"text","target":"rest","form":"STRING "}],"written":[{"source":"_id","kind":"integer","target":"_id","form":"BIGINT "},{"source":"owner.city","kind":"text","target":"owner_city","form":"STRING "},{"source":"changed","kind":"instant","target":"changed","form":"TIMESTAMP "},{"source":"rest","kind":"text","target":"rest","form":"STRING "}],"rules":"52f4d8954204c1c552b86843","layout":"merged","manner":{"mode":"merge","keeps":true,"key":["_id"],"zone":"UTC"},"server":{"name":"","type":"mongodb","host":"127.0.0.1","port":34761},"reached":1798918782,"watermark":{"newest":"2024-03-10T04:00:00Z","newest_seen":"2027-01-02T19:39:42.456Z","safe":"2024-03-10T03:59:59.894513099Z","last_read":"2027-01-02T19:39:42.456Z"},"last_full":"2027-01-02T19:39:42.46268795Z"}}','{"baseline":["_id","owner.city","changed","rest"]}',NULL,NULL,1,NULL,11,'2027-01-02 19:39:42.322649+00:00','2027-01-02 19:39:42.781163+00:00',NULL);
INSERT INTO jobs VALUES(25,'prices','{"name":"prices","source":{"connection":"exports","table":"prices/*.csv","format":{"fields":[{"name":"price","type":"DECIMAL(10,2)"}]}},"target":{"connection":"sandbox","table":"ods_prices"},"mode":"append","max_rejects":1}',1,0,5,2,'127.0.0.1:35409/demo/default/ods_prices',NULL,'{"connection":"exports","table":"prices/*.csv","target":{"name":"demo..ods_prices","id":"6641b6aeeefe8","created":true,"loaded":[{"source":"id","kind":"integer","target":"id","form":"BIGINT "},{"source":"price","kind":"decimal","target":"price","form":"DECIMAL(10,2) "}],"written":[{"source":"id","kind":"integer","target":"id","form":"BIGINT "},{"source":"price","kind":"decimal","target":"price","form":"DECIMAL(10,2) "}],"receipts":{"":[{"name":"prices/1.csv","stamp":"26@1798918782238631052","rows":2,"sum":"16966027914041706879","marks":[885944213,3779827970]},{"name":"prices/2.csv","stamp":"29@1798918782766631068","rows":1,"sum":"13298199200938600176","marks":[2856865113]}]},"layout":"copied","manner":{"mode":"append","keeps":true,"zone":"Asia/Shanghai"},"server":{"name":"","type":"folder","path":"/srv/exports"},"reading":"f12a900552d7ba31dbd39649cd0a7071c6df17e37c8847d1","inner_rules":["*secret*"],"reached":1798947582}}','{"baseline":["id","price"]}','[{"column":"currency","kind":"added","type":"STRING"}]',NULL,2,NULL,16,'2027-01-02 19:39:42.323218+00:00','2027-01-02 19:39:42.323218+00:00',NULL);
INSERT INTO jobs VALUES(26,'strict-prices','{"name":"strict-prices","source":{"connection":"exports","table":"prices/*.csv","format":{"fields":[{"name":"price","type":"DECIMAL(10,2)"}]}},"target":{"connection":"sandbox","table":"strict_prices"},"mode":"replace"}',1,0,5,2,'127.0.0.1:35409/demo/default/strict_prices',NULL,'{"connection":"exports","table":"prices/*.csv","target":{"name":"demo..strict_prices","id":"6641b6aeeefe0","created":true,"server":{"name":"","type":"folder","path":"/srv/exports"},"reading":"f12a900552d7ba31dbd39649cd0a7071c6df17e37c8847d1"},"running":{"instance":"202701021939426641b6aeef008"}}','{"baseline":["id","price"]}',NULL,NULL,2,NULL,13,'2027-01-02 19:39:42.323764+00:00','2027-01-02 19:39:42.323764+00:00',NULL);
INSERT INTO jobs VALUES(27,'price-report','{"name":"price-report","target":{"connection":"sandbox"},"mode":"sql","sql":"SELECT COUNT(*) FROM no_such_table;","after":["prices"]}',1,0,NULL,2,'job 27',NULL,'{}','{}',NULL,NULL,0,NULL,18,'2027-01-02 19:39:42.324279+00:00','2027-01-02 19:39:42.324279+00:00',NULL);
INSERT INTO jobs VALUES(28,'busy-users','{"name":"busy-users","source":{"connection":"sample","query":"SELECT uid, COUNT(*) AS n FROM orders WHERE created_ms \u003e $since GROUP BY uid"},"target":{"connection":"sandbox","table":"busy_users"},"mode":"replace","params":{"since":"0"}}',1,0,1,2,'127.0.0.1:35409/demo/default/busy_users',NULL,'{"connection":"sample","table":"SELECT uid, COUNT(*) AS n FROM orders WHERE created_ms \u003e $since GROUP BY uid","target":{"name":"demo..busy_users","id":"6641b6aeef0c1","created":true,"loaded":[{"source":"uid","kind":"integer","target":"uid","form":"BIGINT "},{"source":"n","kind":"integer","target":"n","form":"BIGINT "}],"written":[{"source":"uid","kind":"integer","target":"uid","form":"BIGINT "},{"source":"n","kind":"integer","target":"n","form":"BIGINT "}],"layout":"copied","manner":{"mode":"replace","zone":"Asia/Shanghai"},"server":{"name":"","type":"mysql","host":"127.0.0.1","port":46797},"reached":1798947582}}','{"baseline":["uid","n"]}',NULL,NULL,14,NULL,14,'2027-01-02 19:39:42.325036+00:00','2027-01-02 19:39:42.325036+00:00',NULL);
INSERT INTO jobs VALUES(29,'slow','{"name":"slow","source":{"connection":"sample","table":"products","columns":[{"name":"id"}]},"target":{"connection":"sandbox","table":"slow"},"mode":"replace","rate_limit":1}',1,0,1,2,'127.0.0.1:35409/demo/default/slow',NULL,'{"connection":"sample","table":"products","target":{"name":"demo..slow","id":"6641b6aeef121","created":true,"server":{"name":"","type":"mysql","host":"127.0.0.1","port":46797}}}','{"baseline":["id","category_id","name","price","weight_kg","on_sale","attributes","created_at","updated_at"]}',NULL,NULL,36,NULL,19,'2027-01-02 19:39:42.325607+00:00','2027-01-02 19:39:42.325607+00:00',NULL);
INSERT INTO jobs VALUES(30,'imported','{"name":"imported","source":{"connection":"shop","table":"users","columns":[{"name":"uid","as":"id"},{"name":"name"}]},"target":{"connection":"sandbox","table":"imported_users","partition":"pt=${bizdate}"},"mode":"replace","overwrite_existing":true}',1,0,6,2,'127.0.0.1:35409/demo/default/imported_users',NULL,'{}','{}',NULL,NULL,0,NULL,NULL,'2027-01-02 19:39:42.335949+00:00','2027-01-02 19:39:42.335949+00:00',NULL);
CREATE TABLE job_versions (
    job_id     BIGINT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
    version    INTEGER NOT NULL,
    spec       TEXT NOT NULL,
    author     TEXT NOT NULL,
    created_at TIMESTAMP NOT NULL,
    PRIMARY KEY (job_id, version)
);
INSERT INTO job_versions VALUES(14,1,'{"name":"sample-products","description":"A full copy. 全量复制。","source":{"connection":"sample","table":"products"},"target":{"connection":"sandbox","table":"sample_products"},"mode":"replace","schedule":"0 2 * * *","category":"Sample shop/Products"}','demo','2027-01-02 19:39:41.547557+00:00');
INSERT INTO job_versions VALUES(15,1,'{"name":"sample-addresses-snapshot","description":"A snapshot for each day, with telephone numbers masked. 每日快照，电话号码已脱敏。","source":{"connection":"sample","table":"addresses","exclude":["street"],"mask":{"contact_phone":"keep:3,4"}},"target":{"connection":"sandbox","table":"sample_addresses","partition":"pt=${bizdate}"},"mode":"replace","schedule":"0 2 * * *","category":"Sample shop/Users/Addresses"}','demo','2027-01-02 19:39:41.548174+00:00');
INSERT INTO job_versions VALUES(16,1,'{"name":"sample-stock","description":"Adds the rows of the business date. 追加业务日期当天的数据。","source":{"connection":"sample","table":"stock_daily","where":"stat_day = ${bizdate}"},"target":{"connection":"sandbox","table":"sample_stock"},"mode":"append","schedule":"0 2 * * *","category":"Sample shop/Products/Stock"}','demo','2027-01-02 19:39:41.548744+00:00');
INSERT INTO job_versions VALUES(17,1,'{"name":"sample-payments","description":"Rows are only added, and are partitioned by a DATETIME. 只增不改，按 DATETIME 字段分区。","source":{"connection":"sample","table":"payments","exclude":["*_token"]},"target":{"connection":"sandbox","table":"sample_payments"},"mode":"window","created":{"column":"paid_at"},"schedule":"0 2 * * *","category":"Sample shop/Orders/Payments"}','demo','2027-01-02 19:39:41.549327+00:00');
INSERT INTO job_versions VALUES(18,1,'{"name":"sample-users","description":"Changes are merged by key, with times in unix seconds. 按主键合并，时间为秒级时间戳。","source":{"connection":"sample","table":"users","exclude":["phone"],"mask":{"email":"hash"}},"target":{"connection":"sandbox","table":"sample_users"},"mode":"merge","created":{"column":"created_at","unit":"seconds"},"updated":{"column":"updated_at","unit":"seconds"},"deletes":"remove","schedule":"0 2 * * *","category":"Sample shop/Users"}','demo','2027-01-02 19:39:41.549922+00:00');
INSERT INTO job_versions VALUES(19,1,'{"name":"sample-orders","description":"Changes are merged by key, with times in unix milliseconds. 按主键合并，时间为毫秒级时间戳。","source":{"connection":"sample","table":"orders"},"target":{"connection":"sandbox","table":"sample_orders"},"mode":"merge","created":{"column":"created_ms","unit":"milliseconds"},"updated":{"column":"updated_ms","unit":"milliseconds"},"deletes":"keep","schedule":"0 2 * * *","category":"Sample shop/Orders"}','demo','2027-01-02 19:39:41.550491+00:00');
INSERT INTO job_versions VALUES(20,1,'{"name":"sample-daily-sales","description":"SQL that runs after orders and users. 在订单和用户同步之后运行的 SQL。","target":{"connection":"sandbox","table":"sample_daily_sales"},"mode":"sql","sql":"CREATE TABLE IF NOT EXISTS sample_daily_sales (\n  level STRING COMMENT ''会员等级'',\n  orders BIGINT COMMENT ''订单数'',\n  amount DECIMAL(18,2) COMMENT ''销售额（元）''\n) COMMENT ''每日销售汇总'' PARTITIONED BY (pt STRING) LIFECYCLE 37231;\n\nINSERT OVERWRITE TABLE sample_daily_sales PARTITION (pt = ''${bizdate}'')\nSELECT u.level, COUNT(*), CAST(SUM(o.amount) AS DECIMAL(18,2))\nFROM (SELECT uid, amount FROM sample_orders WHERE pt = ''${bizdate}'' AND status \u003c\u003e 9) o\nJOIN (SELECT uid, level FROM sample_users WHERE pt \u003c= ''${bizdate}'') u ON u.uid = o.uid\nGROUP BY u.level;\n","schedule":"0 2 * * *","after":["sample-orders","sample-users"],"category":"Sample shop/Reports"}','demo','2027-01-02 19:39:41.551049+00:00');
INSERT INTO job_versions VALUES(21,1,'{"name":"upload.sample_access_log","description":"An uploaded nginx log, partitioned by time, with addresses masked. 上传的 nginx 日志，按时间分区，IP 地址已脱敏。","source":{"connection":"uploads","table":"access.log","mask":{"remote_addr":"hash"},"format":{"timezone":"Asia/Shanghai"}},"target":{"connection":"sandbox","table":"sample_access_log"},"mode":"append","created":{"column":"time_local"},"category":"Sample shop/Logs"}','demo','2027-01-02 19:39:41.59452+00:00');
INSERT INTO job_versions VALUES(22,1,'{"name":"shop-logs.categories","source":{"connection":"sample","table":"categories","exclude":["action"]},"target":{"connection":"sandbox","table":"ods_categories"},"mode":"replace","schedule":"0 2 * * *","category":"ODS/Shop"}','demo','2027-01-02 19:39:42.32165+00:00');
INSERT INTO job_versions VALUES(23,1,'{"name":"shop-logs.order_log","source":{"connection":"sample","shards":[{"table":"order_log_00"},{"table":"order_log_01"},{"table":"order_log_02"},{"table":"order_log_03"}],"shard_column":"shard","exclude":["action"]},"target":{"connection":"sandbox","table":"ods_order_log"},"mode":"window","created":{"column":"created_at","unit":"seconds"},"schedule":"0 2 * * *","category":"ODS/Shop"}','demo','2027-01-02 19:39:42.322235+00:00');
INSERT INTO job_versions VALUES(24,1,'{"name":"carts","source":{"connection":"mongo","table":"carts","remaining_column":"rest"},"target":{"connection":"sandbox","table":"ods_carts","lifecycle":30},"mode":"auto","updated":{"column":"changed"},"deletes":"keep","schedule":"30 3 * * 1","retries":0,"deadline":"3h"}','demo','2027-01-02 19:39:42.322649+00:00');
INSERT INTO job_versions VALUES(25,1,'{"name":"prices","source":{"connection":"exports","table":"prices/*.csv","format":{"fields":[{"name":"price","type":"DECIMAL(10,2)"}]}},"target":{"connection":"sandbox","table":"ods_prices"},"mode":"append","max_rejects":1}','demo','2027-01-02 19:39:42.323218+00:00');
INSERT INTO job_versions VALUES(26,1,'{"name":"strict-prices","source":{"connection":"exports","table":"prices/*.csv","format":{"fields":[{"name":"price","type":"DECIMAL(10,2)"}]}},"target":{"connection":"sandbox","table":"strict_prices"},"mode":"replace"}','demo','2027-01-02 19:39:42.323764+00:00');
INSERT INTO job_versions VALUES(27,1,'{"name":"price-report","target":{"connection":"sandbox"},"mode":"sql","sql":"SELECT COUNT(*) FROM no_such_table;","after":["prices"]}','demo','2027-01-02 19:39:42.324279+00:00');
INSERT INTO job_versions VALUES(28,1,'{"name":"busy-users","source":{"connection":"sample","query":"SELECT uid, COUNT(*) AS n FROM orders WHERE created_ms \u003e $since GROUP BY uid"},"target":{"connection":"sandbox","table":"busy_users"},"mode":"replace","params":{"since":"0"}}','demo','2027-01-02 19:39:42.325036+00:00');
INSERT INTO job_versions VALUES(29,1,'{"name":"slow","source":{"connection":"sample","table":"products","columns":[{"name":"id"}]},"target":{"connection":"sandbox","table":"slow"},"mode":"replace","rate_limit":1}','demo','2027-01-02 19:39:42.325607+00:00');
INSERT INTO job_versions VALUES(30,1,'{"name":"imported","source":{"connection":"shop","table":"users","columns":[{"name":"uid","as":"id"},{"name":"name"}]},"target":{"connection":"sandbox","table":"imported_users","partition":"pt=${bizdate}"},"mode":"replace","overwrite_existing":true}','demo','2027-01-02 19:39:42.335949+00:00');
INSERT INTO job_versions VALUES(24,2,'{"name":"carts","source":{"connection":"mongo","table":"carts","remaining_column":"rest"},"target":{"connection":"sandbox","table":"ods_carts","lifecycle":30},"mode":"auto","updated":{"column":"changed"},"deletes":"keep","schedule":"30 3 * * 1","paused":true,"retries":0,"deadline":"3h"}','demo','2027-01-02 19:39:42.781163+00:00');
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
INSERT INTO backfills VALUES(1,29,NULL,'20240309','20240310','missing',2,2,'demo','2027-01-02 19:39:43.435966+00:00',NULL);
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
INSERT INTO runs VALUES(1,14,1,NULL,NULL,'sync','manual','demo','20270102','2027-01-02 18:00:00+00:00',0,'','',NULL,1,'succeeded',0,'','','""',NULL,NULL,1,0,0,'127.0.0.1:35409/demo/default/sample_products',1,4,1,'host1-18352-DFDX',NULL,NULL,'{"rows":36,"total":36,"bytes_uploaded":1573,"rows_per_second":4777.552510278705,"time_left":0,"slow_side":"reading"}','[{"name":{"text":"Plan"},"started_at":"2027-01-02T19:39:41.612573192Z","finished_at":"2027-01-02T19:39:41.678379708Z"},{"name":{"text":"Copy rows"},"started_at":"2027-01-02T19:39:41.67838077Z","finished_at":"2027-01-02T19:39:41.685920899Z"},{"name":{"text":"Commit"},"started_at":"2027-01-02T19:39:41.685922071Z","finished_at":"2027-01-02T19:39:41.715015415Z"},{"name":{"text":"Check"},"started_at":"2027-01-02T19:39:41.715017178Z","finished_at":"2027-01-02T19:39:41.721730817Z"}]','{"mode":"replace","read":36,"written":36,"rejected":0,"bytes_uploaded":1573,"target_rows":36,"read_at":"2027-01-02T19:39:41.677508Z"}',NULL,36,0,'2027-01-02 19:39:41.555484+00:00','2027-01-02 19:39:41.61108+00:00','2027-01-02 19:39:41.721785+00:00');
INSERT INTO runs VALUES(2,15,1,NULL,NULL,'sync','manual','demo','20270102','2027-01-02 18:00:00+00:00',0,'','',NULL,1,'succeeded',0,'','','""',NULL,NULL,1,0,0,'127.0.0.1:35409/demo/default/sample_addresses',1,3,2,'host1-18352-DFDX',NULL,NULL,'{"rows":18,"total":18,"bytes_uploaded":571,"rows_per_second":1224.3183913435792,"time_left":0,"slow_side":"reading"}','[{"name":{"text":"Plan"},"started_at":"2027-01-02T19:39:41.611419709Z","finished_at":"2027-01-02T19:39:41.646618041Z"},{"name":{"text":"Copy rows"},"started_at":"2027-01-02T19:39:41.646619073Z","finished_at":"2027-01-02T19:39:41.661324818Z"},{"name":{"text":"Commit"},"started_at":"2027-01-02T19:39:41.66132583Z","finished_at":"2027-01-02T19:39:41.67061606Z"},{"name":{"text":"Check"},"started_at":"2027-01-02T19:39:41.670616852Z","finished_at":"2027-01-02T19:39:41.681293872Z"}]','{"mode":"replace","read":18,"written":18,"rejected":0,"bytes_uploaded":571,"partition":"pt=20270102","target_rows":18,"read_at":"2027-01-02T19:39:41.645464Z"}',NULL,18,0,'2027-01-02 19:39:41.562472+00:00','2027-01-02 19:39:41.609074+00:00','2027-01-02 19:39:41.681344+00:00');
INSERT INTO runs VALUES(3,16,1,NULL,NULL,'sync','manual','demo','20270102','2027-01-02 18:00:00+00:00',0,'','',NULL,1,'succeeded',0,'','','""',NULL,NULL,1,0,0,'127.0.0.1:35409/demo/default/sample_stock',1,1,4,'host1-18352-DFDX',NULL,NULL,'{"rows":10,"total":10,"bytes_uploaded":193,"rows_per_second":428.232733185142,"time_left":0,"slow_side":"reading"}','[{"name":{"text":"Plan"},"started_at":"2027-01-02T19:39:41.714139352Z","finished_at":"2027-01-02T19:39:41.779781199Z"},{"name":{"text":"Copy rows"},"started_at":"2027-01-02T19:39:41.779782091Z","finished_at":"2027-01-02T19:39:41.803137936Z"},{"name":{"text":"Commit"},"started_at":"2027-01-02T19:39:41.803138858Z","finished_at":"2027-01-02T19:39:41.819932709Z"},{"name":{"text":"Check"},"started_at":"2027-01-02T19:39:41.8199335Z","finished_at":"2027-01-02T19:39:41.827039605Z"}]','{"mode":"append","read":10,"written":10,"rejected":0,"bytes_uploaded":193,"target_rows":10,"read_at":"2027-01-02T19:39:41.778686Z"}',NULL,10,0,'2027-01-02 19:39:41.568127+00:00','2027-01-02 19:39:41.712844+00:00','2027-01-02 19:39:41.82715+00:00');
INSERT INTO runs VALUES(4,17,1,NULL,NULL,'sync','manual','demo','20270102','2027-01-02 18:00:00+00:00',0,'','',NULL,1,'succeeded',0,'','','""',NULL,NULL,1,0,0,'127.0.0.1:35409/demo/default/sample_payments',1,1,5,'host1-18352-DFDX',NULL,NULL,'{"rows":25,"total":25,"bytes_uploaded":1057,"rows_per_second":418.66747854664106,"time_left":0,"slow_side":"reading"}','[{"name":{"text":"Plan"},"started_at":"2027-01-02T19:39:41.715239525Z","finished_at":"2027-01-02T19:39:41.791162421Z"},{"name":{"text":"Copy rows to staging"},"started_at":"2027-01-02T19:39:41.791164104Z","finished_at":"2027-01-02T19:39:41.85089672Z"},{"name":{"text":"Compare with the target"},"started_at":"2027-01-02T19:39:41.850898093Z","finished_at":"2027-01-02T19:39:41.865269992Z"},{"name":{"text":"Write partitions"},"started_at":"2027-01-02T19:39:41.865271855Z","finished_at":"2027-01-02T19:39:41.880429538Z"},{"name":{"text":"Check"},"started_at":"2027-01-02T19:39:41.880430901Z","finished_at":"2027-01-02T19:39:41.898336877Z"}]','{"mode":"window","read":25,"written":25,"rejected":0,"bytes_uploaded":1057,"partitions_written":3,"target_rows":25,"read_at":"2027-01-02T19:39:41.757317Z"}',NULL,25,0,'2027-01-02 19:39:41.573598+00:00','2027-01-02 19:39:41.714187+00:00','2027-01-02 19:39:41.89837+00:00');
INSERT INTO runs VALUES(5,18,1,NULL,NULL,'sync','manual','demo','20270102','2027-01-02 18:00:00+00:00',0,'','',NULL,1,'succeeded',0,'','','""',NULL,NULL,1,0,0,'127.0.0.1:35409/demo/default/sample_users',1,1,6,'host1-18352-DFDX',NULL,NULL,'{"rows":18,"total":18,"bytes_uploaded":1874,"rows_per_second":213.11076360901657,"time_left":0,"slow_side":"reading"}','[{"name":{"text":"Plan"},"started_at":"2027-01-02T19:39:41.716373682Z","finished_at":"2027-01-02T19:39:41.774239377Z"},{"name":{"text":"Copy rows to staging"},"started_at":"2027-01-02T19:39:41.77424094Z","finished_at":"2027-01-02T19:39:41.858710182Z"},{"name":{"text":"Compare with the target"},"started_at":"2027-01-02T19:39:41.858711364Z","finished_at":"2027-01-02T19:39:41.871907468Z"},{"name":{"text":"Write partitions"},"started_at":"2027-01-02T19:39:41.87190835Z","finished_at":"2027-01-02T19:39:41.889783288Z"},{"name":{"text":"Check"},"started_at":"2027-01-02T19:39:41.88978476Z","finished_at":"2027-01-02T19:39:41.9112231Z"}]','{"mode":"merge","read":18,"written":18,"rejected":0,"bytes_uploaded":1874,"partitions_written":3,"target_rows":18,"read_at":"2027-01-02T19:39:41.754891Z"}',NULL,18,0,'2027-01-02 19:39:41.577756+00:00','2027-01-02 19:39:41.71536+00:00','2027-01-02 19:39:41.911255+00:00');
INSERT INTO runs VALUES(6,19,1,NULL,NULL,'sync','manual','demo','20270102','2027-01-02 18:00:00+00:00',0,'','',NULL,1,'succeeded',0,'','','""',NULL,NULL,1,0,0,'127.0.0.1:35409/demo/default/sample_orders',1,2,7,'host1-18352-DFDX',NULL,NULL,'{"rows":36,"total":36,"bytes_uploaded":1445,"rows_per_second":750.0467060334237,"time_left":0,"slow_side":"reading"}','[{"name":{"text":"Plan"},"started_at":"2027-01-02T19:39:41.776685705Z","finished_at":"2027-01-02T19:39:41.817244227Z"},{"name":{"text":"Copy rows to staging"},"started_at":"2027-01-02T19:39:41.81724553Z","finished_at":"2027-01-02T19:39:41.865248141Z"},{"name":{"text":"Compare with the target"},"started_at":"2027-01-02T19:39:41.865249404Z","finished_at":"2027-01-02T19:39:41.876656844Z"},{"name":{"text":"Write partitions"},"started_at":"2027-01-02T19:39:41.876657866Z","finished_at":"2027-01-02T19:39:41.895967734Z"},{"name":{"text":"Check"},"started_at":"2027-01-02T19:39:41.895968957Z","finished_at":"2027-01-02T19:39:41.919571715Z"}]','{"mode":"merge","read":36,"written":36,"rejected":0,"bytes_uploaded":1445,"partitions_written":3,"target_rows":36,"read_at":"2027-01-02T19:39:41.8037Z"}',NULL,36,0,'2027-01-02 19:39:41.581743+00:00','2027-01-02 19:39:41.774314+00:00','2027-01-02 19:39:41.919597+00:00');
INSERT INTO runs VALUES(7,20,1,NULL,NULL,'sync','manual','demo','20270102','2027-01-02 18:00:00+00:00',0,'','',NULL,1,'succeeded',0,'','','""',NULL,NULL,1,0,0,'127.0.0.1:35409/demo/default/sample_daily_sales',NULL,0,8,'host1-18352-DFDX',NULL,NULL,'{"rows":0,"total":0,"bytes_uploaded":0,"rows_per_second":0,"time_left":0}','[{"name":{"text":"Statement 1 of 2","format":"Statement %d of %d","args":["1","2"]},"started_at":"2027-01-02T19:39:41.931395636Z","finished_at":"2027-01-02T19:39:41.941149837Z"},{"name":{"text":"Statement 2 of 2","format":"Statement %d of %d","args":["2","2"]},"started_at":"2027-01-02T19:39:41.941165336Z","finished_at":"2027-01-02T19:39:41.956135968Z"}]','{"mode":"sql","read":0,"written":0,"rejected":0,"bytes_uploaded":0,"target_rows":0}',NULL,0,0,'2027-01-02 19:39:41.58577+00:00','2027-01-02 19:39:41.929696+00:00','2027-01-02 19:39:41.956164+00:00');
INSERT INTO runs VALUES(8,21,1,NULL,NULL,'sync','manual','demo','20270102','2027-01-02 16:00:00+00:00',0,'','',NULL,1,'succeeded',0,'','','""',NULL,NULL,1,0,0,'127.0.0.1:35409/demo/default/sample_access_log',3,4,3,'host1-18352-DFDX',NULL,NULL,'{"rows":432,"total":432,"bytes_uploaded":22884,"rows_per_second":10194.579598663944,"time_left":0,"slow_side":"reading"}','[{"name":{"text":"Plan"},"started_at":"2027-01-02T19:39:41.614454039Z","finished_at":"2027-01-02T19:39:41.636117912Z"},{"name":{"text":"Copy rows to staging"},"started_at":"2027-01-02T19:39:41.636119084Z","finished_at":"2027-01-02T19:39:41.678498341Z"},{"name":{"text":"Compare with the target"},"started_at":"2027-01-02T19:39:41.678499483Z","finished_at":"2027-01-02T19:39:41.715622173Z"},{"name":{"text":"Write partitions"},"started_at":"2027-01-02T19:39:41.715623094Z","finished_at":"2027-01-02T19:39:41.745531617Z"},{"name":{"text":"Check"},"started_at":"2027-01-02T19:39:41.745533009Z","finished_at":"2027-01-02T19:39:41.793436895Z"}]','{"mode":"append","read":432,"written":432,"rejected":0,"bytes_uploaded":22884,"partitions_written":4,"target_rows":432,"read_at":"2027-01-02T19:39:41.636109265Z"}',NULL,432,0,'2027-01-02 19:39:41.595346+00:00','2027-01-02 19:39:41.612818+00:00','2027-01-02 19:39:41.793484+00:00');
INSERT INTO runs VALUES(9,23,1,2,NULL,'sync','manual','demo','20270102','2027-01-02 18:00:00+00:00',0,'','',NULL,1,'succeeded',0,'','','""',NULL,NULL,1,0,0,'127.0.0.1:35409/demo/default/ods_order_log',1,4,9,'host1-18352-DFDX',NULL,NULL,'{"rows":61,"total":61,"bytes_uploaded":1348,"rows_per_second":1428.1429188038474,"time_left":0,"slow_side":"reading"}','[{"name":{"text":"Plan"},"started_at":"2027-01-02T19:39:42.39673529Z","finished_at":"2027-01-02T19:39:42.488746723Z"},{"name":{"text":"Copy rows to staging"},"started_at":"2027-01-02T19:39:42.488747866Z","finished_at":"2027-01-02T19:39:42.531467531Z"},{"name":{"text":"Compare with the target"},"started_at":"2027-01-02T19:39:42.531468743Z","finished_at":"2027-01-02T19:39:42.541601613Z"},{"name":{"text":"Write partitions"},"started_at":"2027-01-02T19:39:42.541602545Z","finished_at":"2027-01-02T19:39:42.563151592Z"},{"name":{"text":"Check"},"started_at":"2027-01-02T19:39:42.563152825Z","finished_at":"2027-01-02T19:39:42.585232978Z"}]','{"mode":"window","read":61,"written":61,"rejected":0,"bytes_uploaded":1348,"partitions_written":3,"target_rows":61,"read_at":"2027-01-02T19:39:42.477524Z"}',NULL,61,0,'2027-01-02 19:39:42.33962+00:00','2027-01-02 19:39:42.395343+00:00','2027-01-02 19:39:42.585263+00:00');
INSERT INTO runs VALUES(10,22,1,2,NULL,'sync','manual','demo','20270102','2027-01-02 18:00:00+00:00',0,'','',NULL,1,'succeeded',0,'','','""',NULL,NULL,1,0,0,'127.0.0.1:35409/demo/default/ods_categories',1,3,10,'host1-18352-DFDX',NULL,NULL,'{"rows":8,"total":8,"bytes_uploaded":201,"rows_per_second":1227.7133577822217,"time_left":0,"slow_side":"reading"}','[{"name":{"text":"Plan"},"started_at":"2027-01-02T19:39:42.405945229Z","finished_at":"2027-01-02T19:39:42.477649985Z"},{"name":{"text":"Copy rows"},"started_at":"2027-01-02T19:39:42.477650927Z","finished_at":"2027-01-02T19:39:42.484170552Z"},{"name":{"text":"Commit"},"started_at":"2027-01-02T19:39:42.484171314Z","finished_at":"2027-01-02T19:39:42.491019686Z"},{"name":{"text":"Check"},"started_at":"2027-01-02T19:39:42.491020757Z","finished_at":"2027-01-02T19:39:42.494645154Z"}]','{"mode":"replace","read":8,"written":8,"rejected":0,"bytes_uploaded":201,"target_rows":8,"read_at":"2027-01-02T19:39:42.477067Z"}',NULL,8,0,'2027-01-02 19:39:42.33962+00:00','2027-01-02 19:39:42.404154+00:00','2027-01-02 19:39:42.494668+00:00');
INSERT INTO runs VALUES(11,24,1,NULL,NULL,'sync','manual','demo','20270101','2027-01-02 03:30:00+00:00',0,'','',NULL,1,'succeeded',0,'','','""',NULL,NULL,1,0,0,'127.0.0.1:35409/demo/default/ods_carts',4,1,11,'host1-18352-DFDX',NULL,NULL,'{"rows":1,"total":1,"bytes_uploaded":70,"rows_per_second":19.861722686655504,"time_left":0,"slow_side":"reading"}','[{"name":{"text":"Plan"},"started_at":"2027-01-02T19:39:42.401991486Z","finished_at":"2027-01-02T19:39:42.476578536Z"},{"name":{"text":"Copy rows to staging"},"started_at":"2027-01-02T19:39:42.476579669Z","finished_at":"2027-01-02T19:39:42.526932246Z"},{"name":{"text":"Compare with the target"},"started_at":"2027-01-02T19:39:42.526933659Z","finished_at":"2027-01-02T19:39:42.533382311Z"},{"name":{"text":"Write partitions"},"started_at":"2027-01-02T19:39:42.533383453Z","finished_at":"2027-01-02T19:39:42.548252765Z"},{"name":{"text":"Check"},"started_at":"2027-01-02T19:39:42.548253987Z","finished_at":"2027-01-02T19:39:42.57728281Z"}]','{"mode":"merge","read":1,"written":1,"rejected":0,"bytes_uploaded":70,"partitions_written":1,"target_rows":1,"read_at":"2027-01-02T19:39:42.456Z"}',NULL,1,0,'2027-01-02 19:39:42.345653+00:00','2027-01-02 19:39:42.396848+00:00','2027-01-02 19:39:42.577524+00:00');
INSERT INTO runs VALUES(12,25,1,NULL,NULL,'sync','manual','demo','20270102','2027-01-02 16:00:00+00:00',0,'','',NULL,1,'succeeded',1,'','','""',NULL,NULL,1,0,0,'127.0.0.1:35409/demo/default/ods_prices',5,4,12,'host1-18352-DFDX',NULL,NULL,'{"rows":2,"total":2,"bytes_uploaded":56,"rows_per_second":235.98870180491238,"time_left":0,"slow_side":"reading"}','[{"name":{"text":"Plan"},"started_at":"2027-01-02T19:39:42.395500925Z","finished_at":"2027-01-02T19:39:42.419471764Z"},{"name":{"text":"Copy rows"},"started_at":"2027-01-02T19:39:42.419472726Z","finished_at":"2027-01-02T19:39:42.427951564Z"},{"name":{"text":"Commit"},"started_at":"2027-01-02T19:39:42.427952847Z","finished_at":"2027-01-02T19:39:42.443517573Z"},{"name":{"text":"Check"},"started_at":"2027-01-02T19:39:42.443519105Z","finished_at":"2027-01-02T19:39:42.449952118Z"}]','{"mode":"append","read":2,"written":1,"rejected":1,"bytes_uploaded":56,"target_rows":1,"read_at":"2027-01-02T19:39:42.419471143Z","notices":[{"text":"1 row was rejected, which the job tolerates.","format":"%d {row was|rows were} rejected, which the job tolerates.","args":["1"]}]}',NULL,1,0,'2027-01-02 19:39:42.350048+00:00','2027-01-02 19:39:42.394078+00:00','2027-01-02 19:39:42.454576+00:00');
INSERT INTO runs VALUES(13,26,1,NULL,NULL,'sync','manual','demo','20270102','2027-01-02 16:00:00+00:00',0,'','',NULL,1,'failed',0,'','','""',NULL,NULL,1,0,0,'127.0.0.1:35409/demo/default/strict_prices',5,4,13,'host1-18352-DFDX',NULL,NULL,'{"rows":0,"total":0,"bytes_uploaded":0,"rows_per_second":0,"time_left":0,"slow_side":"reading"}','[{"name":{"text":"Plan"},"started_at":"2027-01-02T19:39:42.394180008Z","finished_at":"2027-01-02T19:39:42.4169685Z"},{"name":{"text":"Copy rows"},"started_at":"2027-01-02T19:39:42.416970002Z","finished_at":"2027-01-02T19:39:42.449469153Z"}]','{"mode":"replace","read":2,"written":0,"rejected":1,"bytes_uploaded":0,"target_rows":0,"read_at":"2027-01-02T19:39:42.416967368Z"}','{"kind":"data","message":{"text":"The row prices/1.csv:3 was rejected at column price: unknown is not a value of type DECIMAL(10,2).","format":"The row %s was rejected at column %s: %s","args":["prices/1.csv:3","price",{"text":"unknown is not a value of type DECIMAL(10,2).","format":"%s is not a value of type %s.","args":["unknown","DECIMAL(10,2)"]}]},"fix":{"text":"The target is unchanged. Correct the row in the source, or let the job tolerate bad rows (max_rejects)."}}',0,0,'2027-01-02 19:39:42.353818+00:00','2027-01-02 19:39:42.392855+00:00','2027-01-02 19:39:42.449523+00:00');
INSERT INTO runs VALUES(14,28,1,NULL,NULL,'sync','manual','demo','20270102','2027-01-02 16:00:00+00:00',0,'','',NULL,1,'succeeded',0,'','','""',NULL,NULL,1,0,0,'127.0.0.1:35409/demo/default/busy_users',1,3,15,'host1-18352-DFDX',NULL,NULL,'{"rows":14,"total":14,"bytes_uploaded":203,"rows_per_second":3078.630194281356,"time_left":0,"slow_side":"reading"}','[{"name":{"text":"Plan"},"started_at":"2027-01-02T19:39:42.547064317Z","finished_at":"2027-01-02T19:39:42.585036369Z"},{"name":{"text":"Copy rows"},"started_at":"2027-01-02T19:39:42.585038092Z","finished_at":"2027-01-02T19:39:42.58959111Z"},{"name":{"text":"Commit"},"started_at":"2027-01-02T19:39:42.589591871Z","finished_at":"2027-01-02T19:39:42.592985635Z"},{"name":{"text":"Check"},"started_at":"2027-01-02T19:39:42.592986637Z","finished_at":"2027-01-02T19:39:42.596839562Z"}]','{"mode":"replace","read":14,"written":14,"rejected":0,"bytes_uploaded":203,"target_rows":14,"read_at":"2027-01-02T19:39:42.58412Z"}',NULL,14,0,'2027-01-02 19:39:42.357923+00:00','2027-01-02 19:39:42.545959+00:00','2027-01-02 19:39:42.59687+00:00');
INSERT INTO runs VALUES(15,27,1,NULL,NULL,'sync','upstream','','20270102','2027-01-02 16:00:00+00:00',0,'','',NULL,1,'failed',0,'','','""',NULL,NULL,1,0,0,'job 27',NULL,0,14,'host1-18352-DFDX',NULL,NULL,'{"rows":0,"total":0,"bytes_uploaded":0,"rows_per_second":0,"time_left":0}','[{"name":{"text":"Statement 1 of 1","format":"Statement %d of %d","args":["1","1"]},"started_at":"2027-01-02T19:39:42.491675806Z","finished_at":"2027-01-02T19:39:42.509109446Z"}]','{"mode":"sql","read":0,"written":0,"rejected":0,"bytes_uploaded":0,"target_rows":0}','{"kind":"not_found","message":{"text":"The table does not exist in MaxCompute."},"fix":{"text":"Check its name, and the connection''s project and schema."},"code":"ODPS-0130131","detail":"ODPS-0130131:Table not found - table demo.no_such_table cannot be resolved; instance 202701021939426641b6aeef04a"}',0,0,'2027-01-02 19:39:42.454576+00:00','2027-01-02 19:39:42.490474+00:00','2027-01-02 19:39:42.509153+00:00');
INSERT INTO runs VALUES(16,25,1,NULL,NULL,'sync','manual','demo','20270102','2027-01-02 16:00:00+00:00',0,'','',NULL,1,'succeeded',1,'','','""',NULL,NULL,1,0,0,'127.0.0.1:35409/demo/default/ods_prices',5,4,16,'host1-18352-DFDX',NULL,NULL,'{"rows":1,"total":1,"bytes_uploaded":57,"rows_per_second":250.50006074626475,"time_left":0,"slow_side":"reading"}','[{"name":{"text":"Plan"},"started_at":"2027-01-02T19:39:42.802618915Z","finished_at":"2027-01-02T19:39:42.80397637Z"},{"name":{"text":"Copy rows"},"started_at":"2027-01-02T19:39:42.803976922Z","finished_at":"2027-01-02T19:39:42.812269672Z"},{"name":{"text":"Commit"},"started_at":"2027-01-02T19:39:42.812271215Z","finished_at":"2027-01-02T19:39:42.818227153Z"},{"name":{"text":"Check"},"started_at":"2027-01-02T19:39:42.818228646Z","finished_at":"2027-01-02T19:39:42.823166224Z"}]','{"mode":"append","read":1,"written":1,"rejected":0,"bytes_uploaded":57,"target_rows":2,"read_at":"2027-01-02T19:39:42.80397609Z","notices":[{"text":"The source has a new column, currency. It is held back until someone approves it.","format":"The source has a new column, %s. It is held back until someone approves it.","args":["currency"]}],"changes":[{"column":"currency","kind":"added","type":"STRING"}]}',NULL,1,0,'2027-01-02 19:39:42.771208+00:00','2027-01-02 19:39:42.800843+00:00','2027-01-02 19:39:42.823216+00:00');
INSERT INTO runs VALUES(17,18,1,NULL,NULL,'verify','manual','demo','20270102','2027-01-02 18:00:00+00:00',0,'','',NULL,1,'succeeded',0,'','','""',NULL,NULL,1,0,0,'127.0.0.1:35409/demo/default/sample_users',1,4,17,'host1-18352-DFDX',NULL,NULL,'{"rows":18,"total":18,"bytes_uploaded":0,"rows_per_second":3313.686852174221,"time_left":0,"slow_side":"reading"}','[{"name":{"text":"Plan"},"started_at":"2027-01-02T19:39:42.803534452Z","finished_at":"2027-01-02T19:39:42.820302083Z"},{"name":{"text":"Read the source"},"started_at":"2027-01-02T19:39:42.820302684Z","finished_at":"2027-01-02T19:39:42.823391937Z"},{"name":{"text":"Read the target"},"started_at":"2027-01-02T19:39:42.823393009Z","finished_at":"2027-01-02T19:39:42.82916373Z"},{"name":{"text":"Compare"},"started_at":"2027-01-02T19:39:42.829164552Z","finished_at":"2027-01-02T19:39:42.829250273Z"}]','{"mode":"merge","read":18,"written":0,"rejected":0,"bytes_uploaded":0,"target_rows":18,"read_at":"2027-01-02T19:39:42.821988Z","verification":{"partitions":[{"name":"20261231","source_rows":6,"target_rows":6},{"name":"20270101","source_rows":6,"target_rows":6},{"name":"20270102","source_rows":6,"target_rows":6}]}}',NULL,0,0,'2027-01-02 19:39:42.776063+00:00','2027-01-02 19:39:42.802255+00:00','2027-01-02 19:39:42.829278+00:00');
INSERT INTO runs VALUES(18,27,1,NULL,NULL,'sync','upstream','','20270102','2027-01-02 16:00:00+00:00',0,'','',NULL,1,'failed',0,'','','""',NULL,NULL,1,0,0,'job 27',NULL,0,18,'host1-18352-DFDX',NULL,NULL,'{"rows":0,"total":0,"bytes_uploaded":0,"rows_per_second":0,"time_left":0}','[{"name":{"text":"Statement 1 of 1","format":"Statement %d of %d","args":["1","1"]},"started_at":"2027-01-02T19:39:42.853275773Z","finished_at":"2027-01-02T19:39:42.859259794Z"}]','{"mode":"sql","read":0,"written":0,"rejected":0,"bytes_uploaded":0,"target_rows":0}','{"kind":"not_found","message":{"text":"The table does not exist in MaxCompute."},"fix":{"text":"Check its name, and the connection''s project and schema."},"code":"ODPS-0130131","detail":"ODPS-0130131:Table not found - table demo.no_such_table cannot be resolved; instance 202701021939426641b6aeef10f"}',0,0,'2027-01-02 19:39:42.823216+00:00','2027-01-02 19:39:42.852043+00:00','2027-01-02 19:39:42.859292+00:00');
INSERT INTO runs VALUES(19,29,1,NULL,1,'sync','backfill','demo','20240309','2024-03-09 16:00:00+00:00',0,'','',NULL,3,'running',0,'','','""',NULL,NULL,1,0,0,'127.0.0.1:35409/demo/default/slow',1,3,19,'host1-18352-DFDX','2027-01-02 19:40:43.488826+00:00',NULL,'{"rows":0,"total":0,"bytes_uploaded":0,"rows_per_second":0,"time_left":0}',NULL,NULL,NULL,0,0,'2027-01-02 19:39:43.435966+00:00','2027-01-02 19:39:43.459717+00:00',NULL);
INSERT INTO runs VALUES(20,29,1,NULL,1,'sync','backfill','demo','20240310','2024-03-10 16:00:00+00:00',0,'','',NULL,3,'waiting',0,'earlier_run','19','{"text":"Waiting for run 19 of this job, for business date 20240309.","format":"Waiting for run %s of this job, for business date %s.","args":["19","20240309"]}',NULL,NULL,0,0,0,'127.0.0.1:35409/demo/default/slow',1,0,0,'',NULL,NULL,'{"rows":0,"total":0,"bytes_uploaded":0,"rows_per_second":0,"time_left":0}',NULL,NULL,NULL,0,0,'2027-01-02 19:39:43.435966+00:00',NULL,NULL);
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
INSERT INTO log_lines VALUES(2,1,1,'2027-01-02 19:39:41.611061+00:00','info','{"text":"Attempt 1 for business date 20270102 begins on host1, with version 1 of the job.","format":"Attempt %d for business date %s begins on %s, with version %s of the job.","args":["1","20270102","host1","1"]}',replace('attempt 1 for business date 20270102 begins on host1, with version 1 of the job.\n第 1 次尝试开始：业务日期 20270102，机器 host1，任务版本 1。','\n',char(10)));
INSERT INTO log_lines VALUES(2,1,2,'2027-01-02 19:39:41.640176+00:00','info','{"text":"Creating the table sample_addresses.","format":"Creating the table %s.","args":["sample_addresses"]}',replace('creating the table sample_addresses.\n正在创建表 sample_addresses。','\n',char(10)));
INSERT INTO log_lines VALUES(2,1,3,'2027-01-02 19:39:41.663901+00:00','info','{"text":"Committing upload 202701021939416641b6aeeee55: 18 rows.","format":"Committing upload %s: %d {row|rows}.","args":["202701021939416641b6aeeee55","18"]}',replace('committing upload 202701021939416641b6aeeee55: 18 rows.\n正在提交上传 202701021939416641b6aeeee55：共 18 行。','\n',char(10)));
INSERT INTO log_lines VALUES(2,1,4,'2027-01-02 19:39:41.681222+00:00','info','{"text":"Checked: sample_addresses (pt=20270102) holds 18 rows.","format":"Checked: %s holds %d {row|rows}.","args":["sample_addresses (pt=20270102)","18"]}',replace('checked: sample_addresses (pt=20270102) holds 18 rows.\n核对通过：sample_addresses (pt=20270102) 共 18 行。','\n',char(10)));
INSERT INTO log_lines VALUES(2,1,5,'2027-01-02 19:39:41.681344+00:00','info','{"text":"The run succeeded."}',replace('the run succeeded.\n运行成功。','\n',char(10)));
INSERT INTO log_lines VALUES(1,1,1,'2027-01-02 19:39:41.612463+00:00','info','{"text":"Attempt 1 for business date 20270102 begins on host1, with version 1 of the job.","format":"Attempt %d for business date %s begins on %s, with version %s of the job.","args":["1","20270102","host1","1"]}',replace('attempt 1 for business date 20270102 begins on host1, with version 1 of the job.\n第 1 次尝试开始：业务日期 20270102，机器 host1，任务版本 1。','\n',char(10)));
INSERT INTO log_lines VALUES(1,1,2,'2027-01-02 19:39:41.656705+00:00','info','{"text":"Creating the table sample_products.","format":"Creating the table %s.","args":["sample_products"]}',replace('creating the table sample_products.\n正在创建表 sample_products。','\n',char(10)));
INSERT INTO log_lines VALUES(1,1,3,'2027-01-02 19:39:41.708778+00:00','info','{"text":"Committing upload 202701021939416641b6aeeee81: 36 rows.","format":"Committing upload %s: %d {row|rows}.","args":["202701021939416641b6aeeee81","36"]}',replace('committing upload 202701021939416641b6aeeee81: 36 rows.\n正在提交上传 202701021939416641b6aeeee81：共 36 行。','\n',char(10)));
INSERT INTO log_lines VALUES(1,1,4,'2027-01-02 19:39:41.721666+00:00','info','{"text":"Checked: sample_products holds 36 rows.","format":"Checked: %s holds %d {row|rows}.","args":["sample_products","36"]}',replace('checked: sample_products holds 36 rows.\n核对通过：sample_products 共 36 行。','\n',char(10)));
INSERT INTO log_lines VALUES(1,1,5,'2027-01-02 19:39:41.721785+00:00','info','{"text":"The run succeeded."}',replace('the run succeeded.\n运行成功。','\n',char(10)));
INSERT INTO log_lines VALUES(8,1,1,'2027-01-02 19:39:41.613904+00:00','info','{"text":"Attempt 1 for business date 20270102 begins on host1, with version 1 of the job.","format":"Attempt %d for business date %s begins on %s, with version %s of the job.","args":["1","20270102","host1","1"]}',replace('attempt 1 for business date 20270102 begins on host1, with version 1 of the job.\n第 1 次尝试开始：业务日期 20270102，机器 host1，任务版本 1。','\n',char(10)));
INSERT INTO log_lines VALUES(8,1,2,'2027-01-02 19:39:41.620487+00:00','info','{"text":"Creating the table sample_access_log.","format":"Creating the table %s.","args":["sample_access_log"]}',replace('creating the table sample_access_log.\n正在创建表 sample_access_log。','\n',char(10)));
INSERT INTO log_lines VALUES(8,1,3,'2027-01-02 19:39:41.715626+00:00','info','{"text":"Writing 4 partitions: 20261231, 20270101, 20270102, 20270103.","format":"Writing %d {partition|partitions}: %s.","args":["4","20261231, 20270101, 20270102, 20270103"]}',replace('writing 4 partitions: 20261231, 20270101, 20270102, 20270103.\n正在写入 4 个分区：20261231, 20270101, 20270102, 20270103。','\n',char(10)));
INSERT INTO log_lines VALUES(8,1,4,'2027-01-02 19:39:41.762316+00:00','info','{"text":"Checked: what was written holds 432 rows, as it should.","format":"Checked: what was written holds %d {row|rows}, as it should.","args":["432"]}',replace('checked: what was written holds 432 rows, as it should.\n核对通过：写入的部分共 432 行，与预期一致。','\n',char(10)));
INSERT INTO log_lines VALUES(8,1,5,'2027-01-02 19:39:41.793484+00:00','info','{"text":"The run succeeded."}',replace('the run succeeded.\n运行成功。','\n',char(10)));
INSERT INTO log_lines VALUES(3,1,1,'2027-01-02 19:39:41.71396+00:00','info','{"text":"Attempt 1 for business date 20270102 begins on host1, with version 1 of the job.","format":"Attempt %d for business date %s begins on %s, with version %s of the job.","args":["1","20270102","host1","1"]}',replace('attempt 1 for business date 20270102 begins on host1, with version 1 of the job.\n第 1 次尝试开始：业务日期 20270102，机器 host1，任务版本 1。','\n',char(10)));
INSERT INTO log_lines VALUES(3,1,2,'2027-01-02 19:39:41.760945+00:00','info','{"text":"Creating the table sample_stock.","format":"Creating the table %s.","args":["sample_stock"]}',replace('creating the table sample_stock.\n正在创建表 sample_stock。','\n',char(10)));
INSERT INTO log_lines VALUES(3,1,3,'2027-01-02 19:39:41.812931+00:00','info','{"text":"Committing upload 202701021939416641b6aeeeedd: 10 rows.","format":"Committing upload %s: %d {row|rows}.","args":["202701021939416641b6aeeeedd","10"]}',replace('committing upload 202701021939416641b6aeeeedd: 10 rows.\n正在提交上传 202701021939416641b6aeeeedd：共 10 行。','\n',char(10)));
INSERT INTO log_lines VALUES(3,1,4,'2027-01-02 19:39:41.826915+00:00','info','{"text":"Checked: sample_stock holds 10 rows.","format":"Checked: %s holds %d {row|rows}.","args":["sample_stock","10"]}',replace('checked: sample_stock holds 10 rows.\n核对通过：sample_stock 共 10 行。','\n',char(10)));
INSERT INTO log_lines VALUES(3,1,5,'2027-01-02 19:39:41.82715+00:00','info','{"text":"The run succeeded."}',replace('the run succeeded.\n运行成功。','\n',char(10)));
INSERT INTO log_lines VALUES(4,1,1,'2027-01-02 19:39:41.715173+00:00','info','{"text":"Attempt 1 for business date 20270102 begins on host1, with version 1 of the job.","format":"Attempt %d for business date %s begins on %s, with version %s of the job.","args":["1","20270102","host1","1"]}',replace('attempt 1 for business date 20270102 begins on host1, with version 1 of the job.\n第 1 次尝试开始：业务日期 20270102，机器 host1，任务版本 1。','\n',char(10)));
INSERT INTO log_lines VALUES(4,1,2,'2027-01-02 19:39:41.757954+00:00','info','{"text":"Reading the rows created before 2027-01-03 00:00:00.","format":"Reading the rows created before %s.","args":["2027-01-03 00:00:00"]}',replace('reading the rows created before 2027-01-03 00:00:00.\n读取 2027-01-03 00:00:00 之前创建的行。','\n',char(10)));
INSERT INTO log_lines VALUES(4,1,3,'2027-01-02 19:39:41.762495+00:00','info','{"text":"Creating the table sample_payments.","format":"Creating the table %s.","args":["sample_payments"]}',replace('creating the table sample_payments.\n正在创建表 sample_payments。','\n',char(10)));
INSERT INTO log_lines VALUES(4,1,4,'2027-01-02 19:39:41.865292+00:00','info','{"text":"Writing 3 partitions: 20261231, 20270101, 20270102.","format":"Writing %d {partition|partitions}: %s.","args":["3","20261231, 20270101, 20270102"]}',replace('writing 3 partitions: 20261231, 20270101, 20270102.\n正在写入 3 个分区：20261231, 20270101, 20270102。','\n',char(10)));
INSERT INTO log_lines VALUES(4,1,5,'2027-01-02 19:39:41.888052+00:00','info','{"text":"Checked: what was written holds 25 rows, as it should.","format":"Checked: what was written holds %d {row|rows}, as it should.","args":["25"]}',replace('checked: what was written holds 25 rows, as it should.\n核对通过：写入的部分共 25 行，与预期一致。','\n',char(10)));
INSERT INTO log_lines VALUES(4,1,6,'2027-01-02 19:39:41.89837+00:00','info','{"text":"The run succeeded."}',replace('the run succeeded.\n运行成功。','\n',char(10)));
INSERT INTO log_lines VALUES(5,1,1,'2027-01-02 19:39:41.716308+00:00','info','{"text":"Attempt 1 for business date 20270102 begins on host1, with version 1 of the job.","format":"Attempt %d for business date %s begins on %s, with version %s of the job.","args":["1","20270102","host1","1"]}',replace('attempt 1 for business date 20270102 begins on host1, with version 1 of the job.\n第 1 次尝试开始：业务日期 20270102，机器 host1，任务版本 1。','\n',char(10)));
INSERT INTO log_lines VALUES(5,1,2,'2027-01-02 19:39:41.755504+00:00','info','{"text":"This is the first load, so it reads every row."}',replace('this is the first load, so it reads every row.\n这是首次加载，将读取全部数据。','\n',char(10)));
INSERT INTO log_lines VALUES(5,1,3,'2027-01-02 19:39:41.756048+00:00','info','{"text":"Creating the table sample_users.","format":"Creating the table %s.","args":["sample_users"]}',replace('creating the table sample_users.\n正在创建表 sample_users。','\n',char(10)));
INSERT INTO log_lines VALUES(5,1,4,'2027-01-02 19:39:41.871928+00:00','info','{"text":"Writing 3 partitions: 20261231, 20270101, 20270102.","format":"Writing %d {partition|partitions}: %s.","args":["3","20261231, 20270101, 20270102"]}',replace('writing 3 partitions: 20261231, 20270101, 20270102.\n正在写入 3 个分区：20261231, 20270101, 20270102。','\n',char(10)));
INSERT INTO log_lines VALUES(5,1,5,'2027-01-02 19:39:41.903514+00:00','info','{"text":"Checked: what was written holds 18 rows, as it should.","format":"Checked: what was written holds %d {row|rows}, as it should.","args":["18"]}',replace('checked: what was written holds 18 rows, as it should.\n核对通过：写入的部分共 18 行，与预期一致。','\n',char(10)));
INSERT INTO log_lines VALUES(5,1,6,'2027-01-02 19:39:41.911255+00:00','info','{"text":"The run succeeded."}',replace('the run succeeded.\n运行成功。','\n',char(10)));
INSERT INTO log_lines VALUES(6,1,1,'2027-01-02 19:39:41.776556+00:00','info','{"text":"Attempt 1 for business date 20270102 begins on host1, with version 1 of the job.","format":"Attempt %d for business date %s begins on %s, with version %s of the job.","args":["1","20270102","host1","1"]}',replace('attempt 1 for business date 20270102 begins on host1, with version 1 of the job.\n第 1 次尝试开始：业务日期 20270102，机器 host1，任务版本 1。','\n',char(10)));
INSERT INTO log_lines VALUES(6,1,2,'2027-01-02 19:39:41.805639+00:00','info','{"text":"This is the first load, so it reads every row."}',replace('this is the first load, so it reads every row.\n这是首次加载，将读取全部数据。','\n',char(10)));
INSERT INTO log_lines VALUES(6,1,3,'2027-01-02 19:39:41.806116+00:00','info','{"text":"Creating the table sample_orders.","format":"Creating the table %s.","args":["sample_orders"]}',replace('creating the table sample_orders.\n正在创建表 sample_orders。','\n',char(10)));
INSERT INTO log_lines VALUES(6,1,4,'2027-01-02 19:39:41.876675+00:00','info','{"text":"Writing 3 partitions: 20261231, 20270101, 20270102.","format":"Writing %d {partition|partitions}: %s.","args":["3","20261231, 20270101, 20270102"]}',replace('writing 3 partitions: 20261231, 20270101, 20270102.\n正在写入 3 个分区：20261231, 20270101, 20270102。','\n',char(10)));
INSERT INTO log_lines VALUES(6,1,5,'2027-01-02 19:39:41.907189+00:00','info','{"text":"Checked: what was written holds 36 rows, as it should.","format":"Checked: what was written holds %d {row|rows}, as it should.","args":["36"]}',replace('checked: what was written holds 36 rows, as it should.\n核对通过：写入的部分共 36 行，与预期一致。','\n',char(10)));
INSERT INTO log_lines VALUES(6,1,6,'2027-01-02 19:39:41.919597+00:00','info','{"text":"The run succeeded."}',replace('the run succeeded.\n运行成功。','\n',char(10)));
INSERT INTO log_lines VALUES(7,1,1,'2027-01-02 19:39:41.931062+00:00','info','{"text":"Attempt 1 for business date 20270102 begins on host1, with version 1 of the job.","format":"Attempt %d for business date %s begins on %s, with version %s of the job.","args":["1","20270102","host1","1"]}',replace('attempt 1 for business date 20270102 begins on host1, with version 1 of the job.\n第 1 次尝试开始：业务日期 20270102，机器 host1，任务版本 1。','\n',char(10)));
INSERT INTO log_lines VALUES(7,1,2,'2027-01-02 19:39:41.940191+00:00','info','{"text":"MaxCompute runs it as instance 202701021939416641b6aeeefc4.","format":"MaxCompute runs it as instance %s.","args":["202701021939416641b6aeeefc4"]}',replace('maxcompute runs it as instance 202701021939416641b6aeeefc4.\nmaxcompute 实例 id：202701021939416641b6aeeefc4。','\n',char(10)));
INSERT INTO log_lines VALUES(7,1,3,'2027-01-02 19:39:41.95511+00:00','info','{"text":"MaxCompute runs it as instance 202701021939416641b6aeeefcb.","format":"MaxCompute runs it as instance %s.","args":["202701021939416641b6aeeefcb"]}',replace('maxcompute runs it as instance 202701021939416641b6aeeefcb.\nmaxcompute 实例 id：202701021939416641b6aeeefcb。','\n',char(10)));
INSERT INTO log_lines VALUES(7,1,4,'2027-01-02 19:39:41.956164+00:00','info','{"text":"The run succeeded."}',replace('the run succeeded.\n运行成功。','\n',char(10)));
INSERT INTO log_lines VALUES(13,1,1,'2027-01-02 19:39:42.394035+00:00','info','{"text":"Attempt 1 for business date 20270102 begins on host1, with version 1 of the job.","format":"Attempt %d for business date %s begins on %s, with version %s of the job.","args":["1","20270102","host1","1"]}',replace('attempt 1 for business date 20270102 begins on host1, with version 1 of the job.\n第 1 次尝试开始：业务日期 20270102，机器 host1，任务版本 1。','\n',char(10)));
INSERT INTO log_lines VALUES(13,1,2,'2027-01-02 19:39:42.395271+00:00','info','{"text":"Creating the table strict_prices.","format":"Creating the table %s.","args":["strict_prices"]}',replace('creating the table strict_prices.\n正在创建表 strict_prices。','\n',char(10)));
INSERT INTO log_lines VALUES(13,1,3,'2027-01-02 19:39:42.437304+00:00','info','{"text":"Dropping the empty table strict_prices again.","format":"Dropping the empty table %s again.","args":["strict_prices"]}',replace('dropping the empty table strict_prices again.\n删除刚创建的空表 strict_prices。','\n',char(10)));
INSERT INTO log_lines VALUES(13,1,4,'2027-01-02 19:39:42.449523+00:00','error','{"text":"The row prices/1.csv:3 was rejected at column price: unknown is not a value of type DECIMAL(10,2). The target is unchanged. Correct the row in the source, or let the job tolerate bad rows (max_rejects).","format":"%s %s","args":[{"text":"The row prices/1.csv:3 was rejected at column price: unknown is not a value of type DECIMAL(10,2).","format":"The row %s was rejected at column %s: %s","args":["prices/1.csv:3","price",{"text":"unknown is not a value of type DECIMAL(10,2).","format":"%s is not a value of type %s.","args":["unknown","DECIMAL(10,2)"]}]},{"text":"The target is unchanged. Correct the row in the source, or let the job tolerate bad rows (max_rejects)."}]}',replace('the row prices/1.csv:3 was rejected at column price: unknown is not a value of type decimal(10,2). the target is unchanged. correct the row in the source, or let the job tolerate bad rows (max_rejects).\n行 prices/1.csv:3 的字段 price 被拒绝：unknown 不是 decimal(10,2) 类型的值。目标表未被改动。请在源端修正该行，也可以允许任务容忍拒绝行（max_rejects）。','\n',char(10)));
INSERT INTO log_lines VALUES(12,1,1,'2027-01-02 19:39:42.395236+00:00','info','{"text":"Attempt 1 for business date 20270102 begins on host1, with version 1 of the job.","format":"Attempt %d for business date %s begins on %s, with version %s of the job.","args":["1","20270102","host1","1"]}',replace('attempt 1 for business date 20270102 begins on host1, with version 1 of the job.\n第 1 次尝试开始：业务日期 20270102，机器 host1，任务版本 1。','\n',char(10)));
INSERT INTO log_lines VALUES(12,1,2,'2027-01-02 19:39:42.404173+00:00','info','{"text":"Creating the table ods_prices.","format":"Creating the table %s.","args":["ods_prices"]}',replace('creating the table ods_prices.\n正在创建表 ods_prices。','\n',char(10)));
INSERT INTO log_lines VALUES(12,1,3,'2027-01-02 19:39:42.428893+00:00','info','{"text":"Committing upload 202701021939426641b6aeeeff7: 1 row.","format":"Committing upload %s: %d {row|rows}.","args":["202701021939426641b6aeeeff7","1"]}',replace('committing upload 202701021939426641b6aeeeff7: 1 row.\n正在提交上传 202701021939426641b6aeeeff7：共 1 行。','\n',char(10)));
INSERT INTO log_lines VALUES(12,1,4,'2027-01-02 19:39:42.449925+00:00','info','{"text":"Checked: ods_prices holds 1 row.","format":"Checked: %s holds %d {row|rows}.","args":["ods_prices","1"]}',replace('checked: ods_prices holds 1 row.\n核对通过：ods_prices 共 1 行。','\n',char(10)));
INSERT INTO log_lines VALUES(12,1,5,'2027-01-02 19:39:42.449935+00:00','warn','{"text":"1 row was rejected, which the job tolerates.","format":"%d {row was|rows were} rejected, which the job tolerates.","args":["1"]}',replace('1 row was rejected, which the job tolerates.\n1 行被拒绝，在任务的容许范围内。','\n',char(10)));
INSERT INTO log_lines VALUES(12,1,6,'2027-01-02 19:39:42.454576+00:00','info','{"text":"The run succeeded."}',replace('the run succeeded.\n运行成功。','\n',char(10)));
INSERT INTO log_lines VALUES(10,1,1,'2027-01-02 19:39:42.405843+00:00','info','{"text":"Attempt 1 for business date 20270102 begins on host1, with version 1 of the job.","format":"Attempt %d for business date %s begins on %s, with version %s of the job.","args":["1","20270102","host1","1"]}',replace('attempt 1 for business date 20270102 begins on host1, with version 1 of the job.\n第 1 次尝试开始：业务日期 20270102，机器 host1，任务版本 1。','\n',char(10)));
INSERT INTO log_lines VALUES(10,1,2,'2027-01-02 19:39:42.466864+00:00','info','{"text":"Creating the table ods_categories.","format":"Creating the table %s.","args":["ods_categories"]}',replace('creating the table ods_categories.\n正在创建表 ods_categories。','\n',char(10)));
INSERT INTO log_lines VALUES(10,1,3,'2027-01-02 19:39:42.485382+00:00','info','{"text":"Committing upload 202701021939426641b6aeef02b: 8 rows.","format":"Committing upload %s: %d {row|rows}.","args":["202701021939426641b6aeef02b","8"]}',replace('committing upload 202701021939426641b6aeef02b: 8 rows.\n正在提交上传 202701021939426641b6aeef02b：共 8 行。','\n',char(10)));
INSERT INTO log_lines VALUES(10,1,4,'2027-01-02 19:39:42.494585+00:00','info','{"text":"Checked: ods_categories holds 8 rows.","format":"Checked: %s holds %d {row|rows}.","args":["ods_categories","8"]}',replace('checked: ods_categories holds 8 rows.\n核对通过：ods_categories 共 8 行。','\n',char(10)));
INSERT INTO log_lines VALUES(10,1,5,'2027-01-02 19:39:42.494668+00:00','info','{"text":"The run succeeded."}',replace('the run succeeded.\n运行成功。','\n',char(10)));
INSERT INTO log_lines VALUES(15,1,1,'2027-01-02 19:39:42.491501+00:00','info','{"text":"Attempt 1 for business date 20270102 begins on host1, with version 1 of the job.","format":"Attempt %d for business date %s begins on %s, with version %s of the job.","args":["1","20270102","host1","1"]}',replace('attempt 1 for business date 20270102 begins on host1, with version 1 of the job.\n第 1 次尝试开始：业务日期 20270102，机器 host1，任务版本 1。','\n',char(10)));
INSERT INTO log_lines VALUES(15,1,2,'2027-01-02 19:39:42.503135+00:00','info','{"text":"MaxCompute runs it as instance 202701021939426641b6aeef04a.","format":"MaxCompute runs it as instance %s.","args":["202701021939426641b6aeef04a"]}',replace('maxcompute runs it as instance 202701021939426641b6aeef04a.\nmaxcompute 实例 id：202701021939426641b6aeef04a。','\n',char(10)));
INSERT INTO log_lines VALUES(15,1,3,'2027-01-02 19:39:42.509153+00:00','error','{"text":"The table does not exist in MaxCompute. Check its name, and the connection''s project and schema. (ODPS-0130131:Table not found - table demo.no_such_table cannot be resolved; instance 202701021939426641b6aeef04a)","format":"%s (%s)","args":[{"text":"The table does not exist in MaxCompute. Check its name, and the connection''s project and schema.","format":"%s %s","args":[{"text":"The table does not exist in MaxCompute."},{"text":"Check its name, and the connection''s project and schema."}]},"ODPS-0130131:Table not found - table demo.no_such_table cannot be resolved; instance 202701021939426641b6aeef04a"]}',replace('the table does not exist in maxcompute. check its name, and the connection''s project and schema. (odps-0130131:table not found - table demo.no_such_table cannot be resolved; instance 202701021939426641b6aeef04a)\nmaxcompute 中不存在该表。请检查表名，以及连接的项目和 schema。（odps-0130131:table not found - table demo.no_such_table cannot be resolved; instance 202701021939426641b6aeef04a）','\n',char(10)));
INSERT INTO log_lines VALUES(11,1,1,'2027-01-02 19:39:42.401626+00:00','info','{"text":"Attempt 1 for business date 20270101 begins on host1, with version 1 of the job.","format":"Attempt %d for business date %s begins on %s, with version %s of the job.","args":["1","20270101","host1","1"]}',replace('attempt 1 for business date 20270101 begins on host1, with version 1 of the job.\n第 1 次尝试开始：业务日期 20270101，机器 host1，任务版本 1。','\n',char(10)));
INSERT INTO log_lines VALUES(11,1,2,'2027-01-02 19:39:42.456546+00:00','info','{"text":"Mode auto chose merge. It has a key, and changed tells when a row last changed, so only changes are merged.","format":"Mode auto chose %s. %s","args":["merge",{"text":"It has a key, and changed tells when a row last changed, so only changes are merged.","format":"It has a key, and %s tells when a row last changed, so only changes are merged.","args":["changed"]}]}',replace('mode auto chose merge. it has a key, and changed tells when a row last changed, so only changes are merged.\nauto 模式选择了 merge。有主键，且 changed 记录了每行的最后更新时间，因此只合并变更。','\n',char(10)));
INSERT INTO log_lines VALUES(11,1,3,'2027-01-02 19:39:42.46269+00:00','info','{"text":"This is the first load, so it reads every row."}',replace('this is the first load, so it reads every row.\n这是首次加载，将读取全部数据。','\n',char(10)));
INSERT INTO log_lines VALUES(11,1,4,'2027-01-02 19:39:42.462785+00:00','info','{"text":"Creating the table ods_carts.","format":"Creating the table %s.","args":["ods_carts"]}',replace('creating the table ods_carts.\n正在创建表 ods_carts。','\n',char(10)));
INSERT INTO log_lines VALUES(11,1,5,'2027-01-02 19:39:42.56815+00:00','info','{"text":"Checked: what was written holds 1 row, as it should.","format":"Checked: what was written holds %d {row|rows}, as it should.","args":["1"]}',replace('checked: what was written holds 1 row, as it should.\n核对通过：写入的部分共 1 行，与预期一致。','\n',char(10)));
INSERT INTO log_lines VALUES(11,1,6,'2027-01-02 19:39:42.577524+00:00','info','{"text":"The run succeeded."}',replace('the run succeeded.\n运行成功。','\n',char(10)));
INSERT INTO log_lines VALUES(9,1,1,'2027-01-02 19:39:42.396605+00:00','info','{"text":"Attempt 1 for business date 20270102 begins on host1, with version 1 of the job.","format":"Attempt %d for business date %s begins on %s, with version %s of the job.","args":["1","20270102","host1","1"]}',replace('attempt 1 for business date 20270102 begins on host1, with version 1 of the job.\n第 1 次尝试开始：业务日期 20270102，机器 host1，任务版本 1。','\n',char(10)));
INSERT INTO log_lines VALUES(9,1,2,'2027-01-02 19:39:42.478183+00:00','info','{"text":"Reading the rows created before 2027-01-03 00:00:00.","format":"Reading the rows created before %s.","args":["2027-01-03 00:00:00"]}',replace('reading the rows created before 2027-01-03 00:00:00.\n读取 2027-01-03 00:00:00 之前创建的行。','\n',char(10)));
INSERT INTO log_lines VALUES(9,1,3,'2027-01-02 19:39:42.479028+00:00','info','{"text":"No index serves this query, so the source scans the table. Its owner can add one: CREATE INDEX `idx_created_at` ON `shop`.`order_log_00` (`created_at`);","format":"No index serves this query, so the source scans the table. Its owner can add one: %s","args":["CREATE INDEX `idx_created_at` ON `shop`.`order_log_00` (`created_at`);"]}',replace('no index serves this query, so the source scans the table. its owner can add one: create index `idx_created_at` on `shop`.`order_log_00` (`created_at`);\n此查询没有可用的索引，源库需要扫描全表。可请其管理员添加：create index `idx_created_at` on `shop`.`order_log_00` (`created_at`);','\n',char(10)));
INSERT INTO log_lines VALUES(9,1,4,'2027-01-02 19:39:42.479088+00:00','info','{"text":"Creating the table ods_order_log.","format":"Creating the table %s.","args":["ods_order_log"]}',replace('creating the table ods_order_log.\n正在创建表 ods_order_log。','\n',char(10)));
INSERT INTO log_lines VALUES(9,1,5,'2027-01-02 19:39:42.541626+00:00','info','{"text":"Writing 3 partitions: 20261231, 20270101, 20270102.","format":"Writing %d {partition|partitions}: %s.","args":["3","20261231, 20270101, 20270102"]}',replace('writing 3 partitions: 20261231, 20270101, 20270102.\n正在写入 3 个分区：20261231, 20270101, 20270102。','\n',char(10)));
INSERT INTO log_lines VALUES(9,1,6,'2027-01-02 19:39:42.571996+00:00','info','{"text":"Checked: what was written holds 61 rows, as it should.","format":"Checked: what was written holds %d {row|rows}, as it should.","args":["61"]}',replace('checked: what was written holds 61 rows, as it should.\n核对通过：写入的部分共 61 行，与预期一致。','\n',char(10)));
INSERT INTO log_lines VALUES(9,1,7,'2027-01-02 19:39:42.585263+00:00','info','{"text":"The run succeeded."}',replace('the run succeeded.\n运行成功。','\n',char(10)));
INSERT INTO log_lines VALUES(14,1,1,'2027-01-02 19:39:42.546957+00:00','info','{"text":"Attempt 1 for business date 20270102 begins on host1, with version 1 of the job.","format":"Attempt %d for business date %s begins on %s, with version %s of the job.","args":["1","20270102","host1","1"]}',replace('attempt 1 for business date 20270102 begins on host1, with version 1 of the job.\n第 1 次尝试开始：业务日期 20270102，机器 host1，任务版本 1。','\n',char(10)));
INSERT INTO log_lines VALUES(14,1,2,'2027-01-02 19:39:42.56801+00:00','info','{"text":"Creating the table busy_users.","format":"Creating the table %s.","args":["busy_users"]}',replace('creating the table busy_users.\n正在创建表 busy_users。','\n',char(10)));
INSERT INTO log_lines VALUES(14,1,3,'2027-01-02 19:39:42.590653+00:00','info','{"text":"Committing upload 202701021939426641b6aeef0d9: 14 rows.","format":"Committing upload %s: %d {row|rows}.","args":["202701021939426641b6aeef0d9","14"]}',replace('committing upload 202701021939426641b6aeef0d9: 14 rows.\n正在提交上传 202701021939426641b6aeef0d9：共 14 行。','\n',char(10)));
INSERT INTO log_lines VALUES(14,1,4,'2027-01-02 19:39:42.596774+00:00','info','{"text":"Checked: busy_users holds 14 rows.","format":"Checked: %s holds %d {row|rows}.","args":["busy_users","14"]}',replace('checked: busy_users holds 14 rows.\n核对通过：busy_users 共 14 行。','\n',char(10)));
INSERT INTO log_lines VALUES(14,1,5,'2027-01-02 19:39:42.59687+00:00','info','{"text":"The run succeeded."}',replace('the run succeeded.\n运行成功。','\n',char(10)));
INSERT INTO log_lines VALUES(16,1,1,'2027-01-02 19:39:42.802234+00:00','info','{"text":"Attempt 1 for business date 20270102 begins on host1, with version 1 of the job.","format":"Attempt %d for business date %s begins on %s, with version %s of the job.","args":["1","20270102","host1","1"]}',replace('attempt 1 for business date 20270102 begins on host1, with version 1 of the job.\n第 1 次尝试开始：业务日期 20270102，机器 host1，任务版本 1。','\n',char(10)));
INSERT INTO log_lines VALUES(16,1,2,'2027-01-02 19:39:42.803957+00:00','warn','{"text":"The source has a new column, currency. It is held back until someone approves it.","format":"The source has a new column, %s. It is held back until someone approves it.","args":["currency"]}',replace('the source has a new column, currency. it is held back until someone approves it.\n源表新增了字段 currency，批准之前不会同步。','\n',char(10)));
INSERT INTO log_lines VALUES(16,1,3,'2027-01-02 19:39:42.813047+00:00','info','{"text":"Committing upload 202701021939426641b6aeef0ef: 1 row.","format":"Committing upload %s: %d {row|rows}.","args":["202701021939426641b6aeef0ef","1"]}',replace('committing upload 202701021939426641b6aeef0ef: 1 row.\n正在提交上传 202701021939426641b6aeef0ef：共 1 行。','\n',char(10)));
INSERT INTO log_lines VALUES(16,1,4,'2027-01-02 19:39:42.823142+00:00','info','{"text":"Checked: ods_prices holds 2 rows.","format":"Checked: %s holds %d {row|rows}.","args":["ods_prices","2"]}',replace('checked: ods_prices holds 2 rows.\n核对通过：ods_prices 共 2 行。','\n',char(10)));
INSERT INTO log_lines VALUES(16,1,5,'2027-01-02 19:39:42.823216+00:00','info','{"text":"The run succeeded."}',replace('the run succeeded.\n运行成功。','\n',char(10)));
INSERT INTO log_lines VALUES(17,1,1,'2027-01-02 19:39:42.803317+00:00','info','{"text":"Attempt 1 for business date 20270102 begins on host1, with version 1 of the job.","format":"Attempt %d for business date %s begins on %s, with version %s of the job.","args":["1","20270102","host1","1"]}',replace('attempt 1 for business date 20270102 begins on host1, with version 1 of the job.\n第 1 次尝试开始：业务日期 20270102，机器 host1，任务版本 1。','\n',char(10)));
INSERT INTO log_lines VALUES(17,1,2,'2027-01-02 19:39:42.829194+00:00','info','{"text":"Every value of 18 rows matches the source.","format":"Every value of %d {row|rows} matches the source.","args":["18"]}',replace('every value of 18 rows matches the source.\n18 行的每个值都与源表一致。','\n',char(10)));
INSERT INTO log_lines VALUES(17,1,3,'2027-01-02 19:39:42.829278+00:00','info','{"text":"The run succeeded."}',replace('the run succeeded.\n运行成功。','\n',char(10)));
INSERT INTO log_lines VALUES(18,1,1,'2027-01-02 19:39:42.853059+00:00','info','{"text":"Attempt 1 for business date 20270102 begins on host1, with version 1 of the job.","format":"Attempt %d for business date %s begins on %s, with version %s of the job.","args":["1","20270102","host1","1"]}',replace('attempt 1 for business date 20270102 begins on host1, with version 1 of the job.\n第 1 次尝试开始：业务日期 20270102，机器 host1，任务版本 1。','\n',char(10)));
INSERT INTO log_lines VALUES(18,1,2,'2027-01-02 19:39:42.858034+00:00','info','{"text":"MaxCompute runs it as instance 202701021939426641b6aeef10f.","format":"MaxCompute runs it as instance %s.","args":["202701021939426641b6aeef10f"]}',replace('maxcompute runs it as instance 202701021939426641b6aeef10f.\nmaxcompute 实例 id：202701021939426641b6aeef10f。','\n',char(10)));
INSERT INTO log_lines VALUES(18,1,3,'2027-01-02 19:39:42.859292+00:00','error','{"text":"The table does not exist in MaxCompute. Check its name, and the connection''s project and schema. (ODPS-0130131:Table not found - table demo.no_such_table cannot be resolved; instance 202701021939426641b6aeef10f)","format":"%s (%s)","args":[{"text":"The table does not exist in MaxCompute. Check its name, and the connection''s project and schema.","format":"%s %s","args":[{"text":"The table does not exist in MaxCompute."},{"text":"Check its name, and the connection''s project and schema."}]},"ODPS-0130131:Table not found - table demo.no_such_table cannot be resolved; instance 202701021939426641b6aeef10f"]}',replace('the table does not exist in maxcompute. check its name, and the connection''s project and schema. (odps-0130131:table not found - table demo.no_such_table cannot be resolved; instance 202701021939426641b6aeef10f)\nmaxcompute 中不存在该表。请检查表名，以及连接的项目和 schema。（odps-0130131:table not found - table demo.no_such_table cannot be resolved; instance 202701021939426641b6aeef10f）','\n',char(10)));
CREATE TABLE statements (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    run_id      BIGINT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    attempt     INTEGER NOT NULL,
    at          TIMESTAMP NOT NULL,
    on_source   BOOLEAN NOT NULL,
    sql         TEXT NOT NULL,
    instance_id TEXT NOT NULL
);
INSERT INTO statements VALUES(1,2,1,'2027-01-02 19:39:41.640134+00:00',1,replace('SELECT `id`, `uid`, `city`, `contact_phone`, `gmt_create`, `gmt_modified`\nFROM `shop`.`addresses`','\n',char(10)),'');
INSERT INTO statements VALUES(2,2,1,'2027-01-02 19:39:41.643663+00:00',0,replace('CREATE TABLE IF NOT EXISTS `sample_addresses` (\n  `id` BIGINT COMMENT ''地址编号'',\n  `uid` BIGINT COMMENT ''用户编号'',\n  `city` STRING COMMENT ''城市'',\n  `contact_phone` STRING COMMENT ''收件人电话'',\n  `gmt_create` TIMESTAMP COMMENT ''创建时间'',\n  `gmt_modified` TIMESTAMP COMMENT ''修改时间''\n)\nCOMMENT ''收货地址''\nPARTITIONED BY (`pt` STRING)\nLIFECYCLE 37231;','\n',char(10)),'202701021939416641b6aeeee36');
INSERT INTO statements VALUES(3,2,1,'2027-01-02 19:39:41.651053+00:00',0,'ALTER TABLE `sample_addresses` ADD IF NOT EXISTS PARTITION (`pt` = ''20270102'');','202701021939416641b6aeeee4b');
INSERT INTO statements VALUES(4,2,1,'2027-01-02 19:39:41.678092+00:00',0,'SELECT COUNT(*) AS `total` FROM `sample_addresses` WHERE `pt` = ''20270102'';','202701021939416641b6aeeee73');
INSERT INTO statements VALUES(5,1,1,'2027-01-02 19:39:41.656654+00:00',1,replace('SELECT `id`, `category_id`, `name`, `price`, `weight_kg`, `on_sale`, `attributes`, `created_at`, `updated_at`\nFROM `shop`.`products`','\n',char(10)),'');
INSERT INTO statements VALUES(6,1,1,'2027-01-02 19:39:41.663015+00:00',0,replace('CREATE TABLE IF NOT EXISTS `sample_products` (\n  `id` BIGINT COMMENT ''商品编号'',\n  `category_id` BIGINT COMMENT ''类目编号'',\n  `name` STRING COMMENT ''商品名称'',\n  `price` DECIMAL(10,2) COMMENT ''售价（元）'',\n  `weight_kg` FLOAT COMMENT ''重量（千克）'',\n  `on_sale` BIGINT COMMENT ''是否在售'',\n  `attributes` STRING COMMENT ''商品属性'',\n  `created_at` TIMESTAMP_NTZ COMMENT ''上架时间'',\n  `updated_at` TIMESTAMP_NTZ COMMENT ''更新时间''\n)\nCOMMENT ''商品''\nLIFECYCLE 37231;','\n',char(10)),'202701021939416641b6aeeee58');
INSERT INTO statements VALUES(7,1,1,'2027-01-02 19:39:41.720177+00:00',0,'SELECT COUNT(*) AS `total` FROM `sample_products`;','202701021939416641b6aeeee9b');
INSERT INTO statements VALUES(8,8,1,'2027-01-02 19:39:41.620414+00:00',1,'access.log:1-432 (nginx)','');
INSERT INTO statements VALUES(9,8,1,'2027-01-02 19:39:41.633662+00:00',0,replace('CREATE TABLE IF NOT EXISTS `sample_access_log` (\n  `remote_addr` STRING,\n  `remote_user` STRING,\n  `time_local` TIMESTAMP,\n  `request` STRING,\n  `status` BIGINT,\n  `body_bytes_sent` BIGINT,\n  `http_referer` STRING,\n  `http_user_agent` STRING\n)\nPARTITIONED BY (`pt` STRING)\nLIFECYCLE 37231;','\n',char(10)),'202701021939416641b6aeeee26');
INSERT INTO statements VALUES(10,8,1,'2027-01-02 19:39:41.639566+00:00',0,replace('CREATE TABLE IF NOT EXISTS `maxsync_stage_sample_access_log_7yty7frppl` (\n  `remote_addr` STRING,\n  `remote_user` STRING,\n  `time_local` TIMESTAMP,\n  `request` STRING,\n  `status` BIGINT,\n  `body_bytes_sent` BIGINT,\n  `http_referer` STRING,\n  `http_user_agent` STRING,\n  `maxsync_partition` STRING,\n  `maxsync_deleted` BOOLEAN\n)\nCOMMENT ''MaxSync\''s staging table for sample_access_log''\nPARTITIONED BY (`maxsync_slice` STRING)\nLIFECYCLE 7;','\n',char(10)),'202701021939416641b6aeeee2f');
INSERT INTO statements VALUES(11,8,1,'2027-01-02 19:39:41.645971+00:00',0,'ALTER TABLE `maxsync_stage_sample_access_log_7yty7frppl` ADD IF NOT EXISTS PARTITION (`maxsync_slice` = ''00000'');','202701021939416641b6aeeee39');
INSERT INTO statements VALUES(12,8,1,'2027-01-02 19:39:41.678027+00:00',0,'SELECT COUNT(*) AS `total`, 0 AS `repeats` FROM `maxsync_stage_sample_access_log_7yty7frppl` WHERE `maxsync_slice` < ''mend'';','202701021939416641b6aeeee76');
INSERT INTO statements VALUES(13,8,1,'2027-01-02 19:39:41.685664+00:00',0,'SELECT `maxsync_partition`, COUNT(*) AS `total` FROM `maxsync_stage_sample_access_log_7yty7frppl` WHERE `maxsync_slice` < ''mend'' GROUP BY `maxsync_partition`;','202701021939416641b6aeeee7e');
INSERT INTO statements VALUES(14,8,1,'2027-01-02 19:39:41.689557+00:00',0,'SELECT `pt` AS `maxsync_partition`, COUNT(*) AS `total` FROM `sample_access_log` WHERE `pt` IN (''20261231'', ''20270101'', ''20270102'', ''20270103'') GROUP BY `pt`;','202701021939416641b6aeeee8c');
INSERT INTO statements VALUES(15,8,1,'2027-01-02 19:39:41.735747+00:00',0,replace('INSERT OVERWRITE TABLE `sample_access_log` PARTITION (`pt`)\nSELECT `remote_addr`, `remote_user`, `time_local`, `request`, `status`, `body_bytes_sent`, `http_referer`, `http_user_agent`, `maxsync_partition` AS `pt`\nFROM (\n  SELECT `a`.`remote_addr`, `a`.`remote_user`, `a`.`time_local`, `a`.`request`, `a`.`status`, `a`.`body_bytes_sent`, `a`.`http_referer`, `a`.`http_user_agent`, `a`.`maxsync_partition`\n  FROM (\n    SELECT `remote_addr`, `remote_user`, `time_local`, `request`, `status`, `body_bytes_sent`, `http_referer`, `http_user_agent`, `pt` AS `maxsync_partition` FROM `sample_access_log` WHERE `pt` IN (''20261231'', ''20270101'', ''20270102'', ''20270103'')\n    UNION ALL\n    SELECT `remote_addr`, `remote_user`, `time_local`, `request`, `status`, `body_bytes_sent`, `http_referer`, `http_user_agent`, `maxsync_partition`\n    FROM (\n      SELECT `remote_addr`, `remote_user`, `time_local`, `request`, `status`, `body_bytes_sent`, `http_referer`, `http_user_agent`, `maxsync_partition` FROM `maxsync_stage_sample_access_log_7yty7frppl`\n      WHERE `maxsync_slice` < ''mend'' AND NOT `maxsync_deleted` AND `maxsync_partition` IN (''20261231'', ''20270101'', ''20270102'', ''20270103'')\n    ) `n`\n  ) `a`\n  LEFT ANTI JOIN (\n    SELECT `maxsync_partition` FROM (\n      SELECT `pt` AS `maxsync_partition`, COUNT(*) AS `total` FROM `sample_access_log` WHERE `pt` IN (''20261231'', ''20270101'', ''20270102'', ''20270103'') GROUP BY `pt`\n    ) `c`\n    WHERE CONCAT(`maxsync_partition`, '':'', CAST(`total` AS STRING)) NOT IN (''20261231:0'', ''20270101:0'', ''20270102:0'', ''20270103:0'')\n  ) `b` ON `a`.`maxsync_partition` = `b`.`maxsync_partition`\n) `m`;','\n',char(10)),'202701021939416641b6aeeeea3');
INSERT INTO statements VALUES(16,8,1,'2027-01-02 19:39:41.760311+00:00',0,'SELECT `pt` AS `maxsync_partition`, COUNT(*) AS `total` FROM `sample_access_log` WHERE `pt` IN (''20261231'', ''20270101'', ''20270102'', ''20270103'') GROUP BY `pt`;','202701021939416641b6aeeeeb4');
INSERT INTO statements VALUES(17,8,1,'2027-01-02 19:39:41.778101+00:00',0,'DROP TABLE IF EXISTS `maxsync_stage_sample_access_log_7yty7frppl`;','202701021939416641b6aeeeed5');
INSERT INTO statements VALUES(18,3,1,'2027-01-02 19:39:41.760866+00:00',1,replace('SELECT `stat_day`, `product_id`, `quantity`\nFROM `shop`.`stock_daily`\nWHERE `stat_day` = 20270102','\n',char(10)),'');
INSERT INTO statements VALUES(19,3,1,'2027-01-02 19:39:41.767748+00:00',0,replace('CREATE TABLE IF NOT EXISTS `sample_stock` (\n  `stat_day` BIGINT COMMENT ''统计日（yyyymmdd）'',\n  `product_id` BIGINT COMMENT ''商品编号'',\n  `quantity` BIGINT COMMENT ''当日期初库存''\n)\nCOMMENT ''每日库存''\nLIFECYCLE 37231;','\n',char(10)),'202701021939416641b6aeeeec0');
INSERT INTO statements VALUES(20,3,1,'2027-01-02 19:39:41.826121+00:00',0,'SELECT COUNT(*) AS `total` FROM `sample_stock`;','202701021939416641b6aeeef0c');
INSERT INTO statements VALUES(21,4,1,'2027-01-02 19:39:41.761753+00:00',1,replace('SELECT `serial_no`, `order_id`, `channel`, `amount`, `paid_at`\nFROM `shop`.`payments`\nWHERE (`paid_at` < ''2027-01-03 00:00:00'' OR `paid_at` IS NULL OR `paid_at` < ''1900-01-01 00:00:00'' OR `paid_at` >= ''2100-01-01 00:00:00'')','\n',char(10)),'');
INSERT INTO statements VALUES(22,4,1,'2027-01-02 19:39:41.776472+00:00',0,replace('CREATE TABLE IF NOT EXISTS `sample_payments` (\n  `serial_no` STRING COMMENT ''支付流水号'',\n  `order_id` BIGINT COMMENT ''订单号'',\n  `channel` STRING COMMENT ''支付方式'',\n  `amount` DECIMAL(12,2) COMMENT ''支付金额（元）'',\n  `paid_at` TIMESTAMP_NTZ COMMENT ''支付时间''\n)\nCOMMENT ''支付流水''\nPARTITIONED BY (`pt` STRING)\nLIFECYCLE 37231;','\n',char(10)),'202701021939416641b6aeeeecc');
INSERT INTO statements VALUES(23,4,1,'2027-01-02 19:39:41.815648+00:00',0,replace('CREATE TABLE IF NOT EXISTS `maxsync_stage_sample_payments_x5kp6ddaiq` (\n  `serial_no` STRING,\n  `order_id` BIGINT,\n  `channel` STRING,\n  `amount` DECIMAL(12,2),\n  `paid_at` TIMESTAMP_NTZ,\n  `maxsync_partition` STRING,\n  `maxsync_deleted` BOOLEAN\n)\nCOMMENT ''MaxSync\''s staging table for sample_payments''\nPARTITIONED BY (`maxsync_slice` STRING)\nLIFECYCLE 7;','\n',char(10)),'202701021939416641b6aeeeef0');
INSERT INTO statements VALUES(24,4,1,'2027-01-02 19:39:41.82592+00:00',0,'ALTER TABLE `maxsync_stage_sample_payments_x5kp6ddaiq` ADD IF NOT EXISTS PARTITION (`maxsync_slice` = ''00000'');','202701021939416641b6aeeef0a');
INSERT INTO statements VALUES(25,4,1,'2027-01-02 19:39:41.850522+00:00',0,replace('SELECT SUM(`copies`) AS `total`, SUM(`copies` - 1) AS `repeats`\nFROM (SELECT COUNT(*) AS `copies` FROM `maxsync_stage_sample_payments_x5kp6ddaiq` WHERE `maxsync_slice` < ''mend'' GROUP BY `serial_no`) `k`;','\n',char(10)),'202701021939416641b6aeeef3b');
INSERT INTO statements VALUES(26,4,1,'2027-01-02 19:39:41.864421+00:00',0,replace('SELECT `maxsync_partition`, SUM(`present`) AS `present`, SUM(`stays`) AS `stays`, SUM(`arrives`) AS `arrives`, SUM(`hash`) AS `hash`\nFROM (\n  SELECT `a`.`maxsync_partition`, 1 AS `present`, 1 AS `stays`, 0 AS `arrives`, CAST(CONV(SUBSTR(MD5(`a`.`serial_no`), 1, 8), 16, 10) AS BIGINT) AS `hash`\n  FROM (\n    SELECT `serial_no`, `pt` AS `maxsync_partition` FROM `sample_payments` WHERE `pt` >= '''' AND `pt` < ''20270103''\n  ) `a`\n  UNION ALL\n  SELECT `a`.`maxsync_partition`, 0 AS `present`, 0 AS `stays`, 1 AS `arrives`, CAST(CONV(SUBSTR(MD5(`a`.`serial_no`), 1, 8), 16, 10) AS BIGINT) AS `hash`\n  FROM (\n    SELECT `a`.`serial_no`, `a`.`maxsync_partition`\n    FROM (\n      SELECT `serial_no`, `maxsync_partition` FROM `maxsync_stage_sample_payments_x5kp6ddaiq`\n      WHERE `maxsync_slice` < ''mend'' AND NOT `maxsync_deleted` AND `maxsync_partition` >= '''' AND `maxsync_partition` < ''20270103''\n    ) `a`\n    LEFT ANTI JOIN (\n      SELECT `serial_no`, `pt` AS `maxsync_partition` FROM `sample_payments` WHERE `pt` >= '''' AND `pt` < ''20270103''\n    ) `b` ON `a`.`serial_no` = `b`.`serial_no` AND `a`.`maxsync_partition` = `b`.`maxsync_partition`\n  ) `a`\n) `s`\nGROUP BY `maxsync_partition`;','\n',char(10)),'202701021939416641b6aeeef51');
INSERT INTO statements VALUES(27,4,1,'2027-01-02 19:39:41.879048+00:00',0,replace('INSERT OVERWRITE TABLE `sample_payments` PARTITION (`pt`)\nSELECT `serial_no`, `order_id`, `channel`, `amount`, `paid_at`, `maxsync_partition` AS `pt`\nFROM (\n  SELECT `serial_no`, `order_id`, `channel`, `amount`, `paid_at`, `maxsync_partition`\n  FROM (\n    SELECT `a`.`serial_no`, `a`.`order_id`, `a`.`channel`, `a`.`amount`, `a`.`paid_at`, `a`.`maxsync_partition`\n    FROM (\n      SELECT `serial_no`, `order_id`, `channel`, `amount`, `paid_at`, `maxsync_partition` FROM `maxsync_stage_sample_payments_x5kp6ddaiq`\n      WHERE `maxsync_slice` < ''mend'' AND NOT `maxsync_deleted` AND `maxsync_partition` IN (''20261231'', ''20270101'', ''20270102'')\n    ) `a`\n    LEFT ANTI JOIN (\n      SELECT `serial_no`, `pt` AS `maxsync_partition` FROM `sample_payments` WHERE `pt` IN (''20261231'', ''20270101'', ''20270102'')\n    ) `b` ON `a`.`serial_no` = `b`.`serial_no` AND `a`.`maxsync_partition` = `b`.`maxsync_partition`\n  ) `n`\n) `m`;','\n',char(10)),'202701021939416641b6aeeef6e');
INSERT INTO statements VALUES(28,4,1,'2027-01-02 19:39:41.887542+00:00',0,replace('SELECT `maxsync_partition`, SUM(`present`) AS `present`, SUM(`stays`) AS `stays`, SUM(`arrives`) AS `arrives`, SUM(`hash`) AS `hash`\nFROM (\n  SELECT `a`.`maxsync_partition`, 1 AS `present`, 1 AS `stays`, 0 AS `arrives`, CAST(CONV(SUBSTR(MD5(`a`.`serial_no`), 1, 8), 16, 10) AS BIGINT) AS `hash`\n  FROM (\n    SELECT `serial_no`, `pt` AS `maxsync_partition` FROM `sample_payments` WHERE `pt` IN (''20261231'', ''20270101'', ''20270102'')\n  ) `a`\n) `s`\nGROUP BY `maxsync_partition`;','\n',char(10)),'202701021939416641b6aeeef88');
INSERT INTO statements VALUES(29,4,1,'2027-01-02 19:39:41.896428+00:00',0,'DROP TABLE IF EXISTS `maxsync_stage_sample_payments_x5kp6ddaiq`;','202701021939416641b6aeeefa3');
INSERT INTO statements VALUES(30,5,1,'2027-01-02 19:39:41.756022+00:00',1,replace('SELECT `uid`, `name`, `email`, `level`, `birthday`, `created_at`, `updated_at`\nFROM `shop`.`users`','\n',char(10)),'');
INSERT INTO statements VALUES(31,5,1,'2027-01-02 19:39:41.766318+00:00',0,replace('CREATE TABLE IF NOT EXISTS `sample_users` (\n  `uid` BIGINT COMMENT ''用户编号'',\n  `name` STRING COMMENT ''昵称'',\n  `email` STRING COMMENT ''邮箱'',\n  `level` STRING COMMENT ''会员等级'',\n  `birthday` DATE COMMENT ''生日'',\n  `created_at` BIGINT COMMENT ''注册时间（秒）'',\n  `updated_at` BIGINT COMMENT ''更新时间（秒）''\n)\nCOMMENT ''用户''\nPARTITIONED BY (`pt` STRING)\nLIFECYCLE 37231;','\n',char(10)),'202701021939416641b6aeeeeb9');
INSERT INTO statements VALUES(32,5,1,'2027-01-02 19:39:41.799511+00:00',0,replace('CREATE TABLE IF NOT EXISTS `maxsync_stage_sample_users_f2brv36ygy` (\n  `uid` BIGINT,\n  `name` STRING,\n  `email` STRING,\n  `level` STRING,\n  `birthday` DATE,\n  `created_at` BIGINT,\n  `updated_at` BIGINT,\n  `maxsync_partition` STRING,\n  `maxsync_deleted` BOOLEAN\n)\nCOMMENT ''MaxSync\''s staging table for sample_users''\nPARTITIONED BY (`maxsync_slice` STRING)\nLIFECYCLE 7;','\n',char(10)),'202701021939416641b6aeeeee3');
INSERT INTO statements VALUES(33,5,1,'2027-01-02 19:39:41.82176+00:00',0,'ALTER TABLE `maxsync_stage_sample_users_f2brv36ygy` ADD IF NOT EXISTS PARTITION (`maxsync_slice` = ''00000'');','202701021939416641b6aeeeefb');
INSERT INTO statements VALUES(34,5,1,'2027-01-02 19:39:41.854579+00:00',0,replace('SELECT SUM(`copies`) AS `total`, SUM(`copies` - 1) AS `repeats`\nFROM (SELECT COUNT(*) AS `copies` FROM `maxsync_stage_sample_users_f2brv36ygy` WHERE `maxsync_slice` < ''mend'' GROUP BY `uid`) `k`;','\n',char(10)),'202701021939416641b6aeeef42');
INSERT INTO statements VALUES(35,5,1,'2027-01-02 19:39:41.869653+00:00',0,replace('SELECT `maxsync_partition`, SUM(`present`) AS `present`, SUM(`stays`) AS `stays`, SUM(`arrives`) AS `arrives`, SUM(`hash`) AS `hash`\nFROM (\n  SELECT `a`.`maxsync_partition`, 1 AS `present`, IF(`b`.`maxsync_partition` IS NULL, 1, 0) AS `stays`, 0 AS `arrives`, IF(`b`.`maxsync_partition` IS NULL, CAST(CONV(SUBSTR(MD5(CAST(`a`.`uid` AS STRING)), 1, 8), 16, 10) AS BIGINT), CAST(0 AS BIGINT)) AS `hash`\n  FROM (\n    SELECT `uid`, `pt` AS `maxsync_partition` FROM `sample_users` WHERE `pt` >= ''''\n  ) `a`\n  LEFT OUTER JOIN (\n    SELECT `uid`, `maxsync_partition` FROM `maxsync_stage_sample_users_f2brv36ygy`\n    WHERE `maxsync_slice` < ''mend''\n  ) `b` ON `a`.`uid` = `b`.`uid`\n  UNION ALL\n  SELECT `a`.`maxsync_partition`, 0 AS `present`, 0 AS `stays`, 1 AS `arrives`, CAST(CONV(SUBSTR(MD5(CAST(`a`.`uid` AS STRING)), 1, 8), 16, 10) AS BIGINT) AS `hash`\n  FROM (\n    SELECT `uid`, `maxsync_partition` FROM `maxsync_stage_sample_users_f2brv36ygy`\n    WHERE `maxsync_slice` < ''mend'' AND NOT `maxsync_deleted` AND `maxsync_partition` >= ''''\n  ) `a`\n) `s`\nGROUP BY `maxsync_partition`;','\n',char(10)),'202701021939416641b6aeeef60');
INSERT INTO statements VALUES(36,5,1,'2027-01-02 19:39:41.886728+00:00',0,replace('INSERT OVERWRITE TABLE `sample_users` PARTITION (`pt`)\nSELECT `uid`, `name`, `email`, `level`, `birthday`, `created_at`, `updated_at`, `maxsync_partition` AS `pt`\nFROM (\n  SELECT `uid`, `name`, `email`, `level`, `birthday`, `created_at`, `updated_at`, `maxsync_partition`\n  FROM (\n    SELECT `uid`, `name`, `email`, `level`, `birthday`, `created_at`, `updated_at`, `maxsync_partition` FROM `maxsync_stage_sample_users_f2brv36ygy`\n    WHERE `maxsync_slice` < ''mend'' AND NOT `maxsync_deleted` AND `maxsync_partition` IN (''20261231'', ''20270101'', ''20270102'')\n  ) `n`\n) `m`;','\n',char(10)),'202701021939416641b6aeeef81');
INSERT INTO statements VALUES(37,5,1,'2027-01-02 19:39:41.89816+00:00',0,replace('SELECT `maxsync_partition`, SUM(`present`) AS `present`, SUM(`stays`) AS `stays`, SUM(`arrives`) AS `arrives`, SUM(`hash`) AS `hash`\nFROM (\n  SELECT `a`.`maxsync_partition`, 1 AS `present`, 1 AS `stays`, 0 AS `arrives`, CAST(CONV(SUBSTR(MD5(CAST(`a`.`uid` AS STRING)), 1, 8), 16, 10) AS BIGINT) AS `hash`\n  FROM (\n    SELECT `uid`, `pt` AS `maxsync_partition` FROM `sample_users` WHERE `pt` IN (''20261231'', ''20270101'', ''20270102'')\n  ) `a`\n) `s`\nGROUP BY `maxsync_partition`;','\n',char(10)),'202701021939416641b6aeeef98');
INSERT INTO statements VALUES(38,5,1,'2027-01-02 19:39:41.909579+00:00',0,'DROP TABLE IF EXISTS `maxsync_stage_sample_users_f2brv36ygy`;','202701021939416641b6aeeefb4');
INSERT INTO statements VALUES(39,6,1,'2027-01-02 19:39:41.806088+00:00',1,replace('SELECT `id`, `uid`, `status`, `amount`, `remark`, `created_ms`, `updated_ms`\nFROM `shop`.`orders`','\n',char(10)),'');
INSERT INTO statements VALUES(40,6,1,'2027-01-02 19:39:41.81339+00:00',0,replace('CREATE TABLE IF NOT EXISTS `sample_orders` (\n  `id` BIGINT COMMENT ''订单号'',\n  `uid` BIGINT COMMENT ''用户编号'',\n  `status` BIGINT COMMENT ''状态：1 待支付，2 已支付，3 已发货，9 已取消'',\n  `amount` DECIMAL(12,2) COMMENT ''订单金额（元）'',\n  `remark` STRING COMMENT ''买家留言'',\n  `created_ms` BIGINT COMMENT ''下单时间（毫秒）'',\n  `updated_ms` BIGINT COMMENT ''更新时间（毫秒）''\n)\nCOMMENT ''订单''\nPARTITIONED BY (`pt` STRING)\nLIFECYCLE 37231;','\n',char(10)),'202701021939416641b6aeeeeed');
INSERT INTO statements VALUES(41,6,1,'2027-01-02 19:39:41.829108+00:00',0,replace('CREATE TABLE IF NOT EXISTS `maxsync_stage_sample_orders_wzja7nm7mf` (\n  `id` BIGINT,\n  `uid` BIGINT,\n  `status` BIGINT,\n  `amount` DECIMAL(12,2),\n  `remark` STRING,\n  `created_ms` BIGINT,\n  `updated_ms` BIGINT,\n  `maxsync_partition` STRING,\n  `maxsync_deleted` BOOLEAN\n)\nCOMMENT ''MaxSync\''s staging table for sample_orders''\nPARTITIONED BY (`maxsync_slice` STRING)\nLIFECYCLE 7;','\n',char(10)),'202701021939416641b6aeeef14');
INSERT INTO statements VALUES(42,6,1,'2027-01-02 19:39:41.845113+00:00',0,'ALTER TABLE `maxsync_stage_sample_orders_wzja7nm7mf` ADD IF NOT EXISTS PARTITION (`maxsync_slice` = ''00000'');','202701021939416641b6aeeef2f');
INSERT INTO statements VALUES(43,6,1,'2027-01-02 19:39:41.864873+00:00',0,replace('SELECT SUM(`copies`) AS `total`, SUM(`copies` - 1) AS `repeats`\nFROM (SELECT COUNT(*) AS `copies` FROM `maxsync_stage_sample_orders_wzja7nm7mf` WHERE `maxsync_slice` < ''mend'' GROUP BY `id`) `k`;','\n',char(10)),'202701021939416641b6aeeef5c');
INSERT INTO statements VALUES(44,6,1,'2027-01-02 19:39:41.876025+00:00',0,replace('SELECT `maxsync_partition`, SUM(`present`) AS `present`, SUM(`stays`) AS `stays`, SUM(`arrives`) AS `arrives`, SUM(`hash`) AS `hash`\nFROM (\n  SELECT `a`.`maxsync_partition`, 1 AS `present`, IF(`b`.`maxsync_partition` IS NULL, 1, 0) AS `stays`, 0 AS `arrives`, IF(`b`.`maxsync_partition` IS NULL, CAST(CONV(SUBSTR(MD5(CAST(`a`.`id` AS STRING)), 1, 8), 16, 10) AS BIGINT), CAST(0 AS BIGINT)) AS `hash`\n  FROM (\n    SELECT `id`, `pt` AS `maxsync_partition` FROM `sample_orders` WHERE `pt` >= ''''\n  ) `a`\n  LEFT OUTER JOIN (\n    SELECT `id`, `maxsync_partition` FROM `maxsync_stage_sample_orders_wzja7nm7mf`\n    WHERE `maxsync_slice` < ''mend''\n  ) `b` ON `a`.`id` = `b`.`id`\n  UNION ALL\n  SELECT `a`.`maxsync_partition`, 0 AS `present`, 0 AS `stays`, 1 AS `arrives`, CAST(CONV(SUBSTR(MD5(CAST(`a`.`id` AS STRING)), 1, 8), 16, 10) AS BIGINT) AS `hash`\n  FROM (\n    SELECT `id`, `maxsync_partition` FROM `maxsync_stage_sample_orders_wzja7nm7mf`\n    WHERE `maxsync_slice` < ''mend'' AND NOT `maxsync_deleted` AND `maxsync_partition` >= ''''\n  ) `a`\n) `s`\nGROUP BY `maxsync_partition`;','\n',char(10)),'202701021939416641b6aeeef6b');
INSERT INTO statements VALUES(45,6,1,'2027-01-02 19:39:41.893846+00:00',0,replace('INSERT OVERWRITE TABLE `sample_orders` PARTITION (`pt`)\nSELECT `id`, `uid`, `status`, `amount`, `remark`, `created_ms`, `updated_ms`, `maxsync_partition` AS `pt`\nFROM (\n  SELECT `id`, `uid`, `status`, `amount`, `remark`, `created_ms`, `updated_ms`, `maxsync_partition`\n  FROM (\n    SELECT `id`, `uid`, `status`, `amount`, `remark`, `created_ms`, `updated_ms`, `maxsync_partition` FROM `maxsync_stage_sample_orders_wzja7nm7mf`\n    WHERE `maxsync_slice` < ''mend'' AND NOT `maxsync_deleted` AND `maxsync_partition` IN (''20261231'', ''20270101'', ''20270102'')\n  ) `n`\n) `m`;','\n',char(10)),'202701021939416641b6aeeef84');
INSERT INTO statements VALUES(46,6,1,'2027-01-02 19:39:41.906638+00:00',0,replace('SELECT `maxsync_partition`, SUM(`present`) AS `present`, SUM(`stays`) AS `stays`, SUM(`arrives`) AS `arrives`, SUM(`hash`) AS `hash`\nFROM (\n  SELECT `a`.`maxsync_partition`, 1 AS `present`, 1 AS `stays`, 0 AS `arrives`, CAST(CONV(SUBSTR(MD5(CAST(`a`.`id` AS STRING)), 1, 8), 16, 10) AS BIGINT) AS `hash`\n  FROM (\n    SELECT `id`, `pt` AS `maxsync_partition` FROM `sample_orders` WHERE `pt` IN (''20261231'', ''20270101'', ''20270102'')\n  ) `a`\n) `s`\nGROUP BY `maxsync_partition`;','\n',char(10)),'202701021939416641b6aeeefab');
INSERT INTO statements VALUES(47,6,1,'2027-01-02 19:39:41.912061+00:00',0,'DROP TABLE IF EXISTS `maxsync_stage_sample_orders_wzja7nm7mf`;','202701021939416641b6aeeefbc');
INSERT INTO statements VALUES(48,7,1,'2027-01-02 19:39:41.939583+00:00',0,replace('CREATE TABLE IF NOT EXISTS sample_daily_sales (\n  level STRING COMMENT ''会员等级'',\n  orders BIGINT COMMENT ''订单数'',\n  amount DECIMAL(18,2) COMMENT ''销售额（元）''\n) COMMENT ''每日销售汇总'' PARTITIONED BY (pt STRING) LIFECYCLE 37231;','\n',char(10)),'202701021939416641b6aeeefc4');
INSERT INTO statements VALUES(49,7,1,'2027-01-02 19:39:41.954198+00:00',0,replace('INSERT OVERWRITE TABLE sample_daily_sales PARTITION (pt = ''20270102'')\nSELECT u.level, COUNT(*), CAST(SUM(o.amount) AS DECIMAL(18,2))\nFROM (SELECT uid, amount FROM sample_orders WHERE pt = ''20270102'' AND status <> 9) o\nJOIN (SELECT uid, level FROM sample_users WHERE pt <= ''20270102'') u ON u.uid = o.uid\nGROUP BY u.level;','\n',char(10)),'202701021939416641b6aeeefcb');
INSERT INTO statements VALUES(50,13,1,'2027-01-02 19:39:42.395261+00:00',1,'prices/1.csv:2-3 (csv)','');
INSERT INTO statements VALUES(51,13,1,'2027-01-02 19:39:42.414206+00:00',0,replace('CREATE TABLE IF NOT EXISTS `strict_prices` (\n  `id` BIGINT,\n  `price` DECIMAL(10,2)\n)\nLIFECYCLE 37231;','\n',char(10)),'202701021939426641b6aeeefde');
INSERT INTO statements VALUES(52,13,1,'2027-01-02 19:39:42.427129+00:00',0,'SELECT COUNT(*) AS `total` FROM `strict_prices`;','202701021939426641b6aeeeffa');
INSERT INTO statements VALUES(53,13,1,'2027-01-02 19:39:42.447272+00:00',0,'DROP TABLE IF EXISTS `strict_prices`;','202701021939426641b6aeef008');
INSERT INTO statements VALUES(54,12,1,'2027-01-02 19:39:42.40416+00:00',1,'prices/1.csv:2-3 (csv)','');
INSERT INTO statements VALUES(55,12,1,'2027-01-02 19:39:42.415389+00:00',0,replace('CREATE TABLE IF NOT EXISTS `ods_prices` (\n  `id` BIGINT,\n  `price` DECIMAL(10,2)\n)\nLIFECYCLE 37231;','\n',char(10)),'202701021939426641b6aeeefe6');
INSERT INTO statements VALUES(56,12,1,'2027-01-02 19:39:42.448727+00:00',0,'SELECT COUNT(*) AS `total` FROM `ods_prices`;','202701021939426641b6aeef00b');
INSERT INTO statements VALUES(57,10,1,'2027-01-02 19:39:42.466844+00:00',1,replace('SELECT `id`, `parent_id`, `name`\nFROM `shop`.`categories`','\n',char(10)),'');
INSERT INTO statements VALUES(58,10,1,'2027-01-02 19:39:42.474705+00:00',0,replace('CREATE TABLE IF NOT EXISTS `ods_categories` (\n  `id` BIGINT COMMENT ''类目编号'',\n  `parent_id` BIGINT COMMENT ''上级类目，顶级为空'',\n  `name` STRING COMMENT ''类目名称''\n)\nCOMMENT ''商品类目''\nLIFECYCLE 37231;','\n',char(10)),'202701021939426641b6aeef017');
INSERT INTO statements VALUES(59,10,1,'2027-01-02 19:39:42.494197+00:00',0,'SELECT COUNT(*) AS `total` FROM `ods_categories`;','202701021939426641b6aeef046');
INSERT INTO statements VALUES(60,15,1,'2027-01-02 19:39:42.499688+00:00',0,'SELECT COUNT(*) FROM no_such_table;','202701021939426641b6aeef04a');
INSERT INTO statements VALUES(61,11,1,'2027-01-02 19:39:42.462724+00:00',1,replace('db.getSiblingDB("test1").getCollection("carts").find(\n  {},\n  {}\n)','\n',char(10)),'');
INSERT INTO statements VALUES(62,11,1,'2027-01-02 19:39:42.474121+00:00',0,replace('CREATE TABLE IF NOT EXISTS `ods_carts` (\n  `_id` BIGINT,\n  `owner_city` STRING,\n  `changed` TIMESTAMP,\n  `rest` STRING\n)\nLIFECYCLE 30;','\n',char(10)),'202701021939426641b6aeef016');
INSERT INTO statements VALUES(63,11,1,'2027-01-02 19:39:42.490646+00:00',0,replace('CREATE TABLE IF NOT EXISTS `maxsync_stage_ods_carts_fdj5fmshgn` (\n  `_id` BIGINT,\n  `owner_city` STRING,\n  `changed` TIMESTAMP,\n  `rest` STRING,\n  `maxsync_partition` STRING,\n  `maxsync_deleted` BOOLEAN\n)\nCOMMENT ''MaxSync\''s staging table for ods_carts''\nPARTITIONED BY (`maxsync_slice` STRING)\nLIFECYCLE 7;','\n',char(10)),'202701021939426641b6aeef037');
INSERT INTO statements VALUES(64,11,1,'2027-01-02 19:39:42.511544+00:00',0,'ALTER TABLE `maxsync_stage_ods_carts_fdj5fmshgn` ADD IF NOT EXISTS PARTITION (`maxsync_slice` = ''00000'');','202701021939426641b6aeef052');
INSERT INTO statements VALUES(65,11,1,'2027-01-02 19:39:42.526524+00:00',0,replace('SELECT SUM(`copies`) AS `total`, SUM(`copies` - 1) AS `repeats`\nFROM (SELECT COUNT(*) AS `copies` FROM `maxsync_stage_ods_carts_fdj5fmshgn` WHERE `maxsync_slice` < ''mend'' GROUP BY `_id`) `k`;','\n',char(10)),'202701021939426641b6aeef07e');
INSERT INTO statements VALUES(66,11,1,'2027-01-02 19:39:42.532865+00:00',0,replace('SELECT `maxsync_partition`, SUM(`present`) AS `present`, SUM(`stays`) AS `stays`, SUM(`arrives`) AS `arrives`, SUM(`hash`) AS `hash`\nFROM (\n  SELECT `a`.`maxsync_partition`, 1 AS `present`, IF(`b`.`maxsync_partition` IS NULL, 1, 0) AS `stays`, 0 AS `arrives`, IF(`b`.`maxsync_partition` IS NULL, CAST(CONV(SUBSTR(MD5(CAST(`a`.`_id` AS STRING)), 1, 8), 16, 10) AS BIGINT), CAST(0 AS BIGINT)) AS `hash`\n  FROM (\n    SELECT `_id`, '''' AS `maxsync_partition` FROM `ods_carts`\n  ) `a`\n  LEFT OUTER JOIN (\n    SELECT `_id`, `maxsync_partition` FROM `maxsync_stage_ods_carts_fdj5fmshgn`\n    WHERE `maxsync_slice` < ''mend''\n  ) `b` ON `a`.`_id` = `b`.`_id`\n  UNION ALL\n  SELECT `a`.`maxsync_partition`, 0 AS `present`, 0 AS `stays`, 1 AS `arrives`, CAST(CONV(SUBSTR(MD5(CAST(`a`.`_id` AS STRING)), 1, 8), 16, 10) AS BIGINT) AS `hash`\n  FROM (\n    SELECT `_id`, `maxsync_partition` FROM `maxsync_stage_ods_carts_fdj5fmshgn`\n    WHERE `maxsync_slice` < ''mend'' AND NOT `maxsync_deleted`\n  ) `a`\n) `s`\nGROUP BY `maxsync_partition`;','\n',char(10)),'202701021939426641b6aeef08b');
INSERT INTO statements VALUES(67,11,1,'2027-01-02 19:39:42.541389+00:00',0,replace('INSERT OVERWRITE TABLE `ods_carts`\nSELECT `_id`, `owner_city`, `changed`, `rest`\nFROM (\n  SELECT `_id`, `owner_city`, `changed`, `rest`, `maxsync_partition`\n  FROM (\n    SELECT `_id`, `owner_city`, `changed`, `rest`, `maxsync_partition` FROM `maxsync_stage_ods_carts_fdj5fmshgn`\n    WHERE `maxsync_slice` < ''mend'' AND NOT `maxsync_deleted`\n  ) `n`\n) `m`;','\n',char(10)),'202701021939426641b6aeef098');
INSERT INTO statements VALUES(68,11,1,'2027-01-02 19:39:42.561219+00:00',0,replace('SELECT `maxsync_partition`, SUM(`present`) AS `present`, SUM(`stays`) AS `stays`, SUM(`arrives`) AS `arrives`, SUM(`hash`) AS `hash`\nFROM (\n  SELECT `a`.`maxsync_partition`, 1 AS `present`, 1 AS `stays`, 0 AS `arrives`, CAST(CONV(SUBSTR(MD5(CAST(`a`.`_id` AS STRING)), 1, 8), 16, 10) AS BIGINT) AS `hash`\n  FROM (\n    SELECT `_id`, '''' AS `maxsync_partition` FROM `ods_carts`\n  ) `a`\n) `s`\nGROUP BY `maxsync_partition`;','\n',char(10)),'202701021939426641b6aeef0aa');
INSERT INTO statements VALUES(69,11,1,'2027-01-02 19:39:42.574673+00:00',0,'DROP TABLE IF EXISTS `maxsync_stage_ods_carts_fdj5fmshgn`;','202701021939426641b6aeef0c8');
INSERT INTO statements VALUES(70,9,1,'2027-01-02 19:39:42.479027+00:00',1,replace('SELECT `id`, `order_id`, `created_at`\nFROM `shop`.`order_log_00`\nWHERE (`created_at` < 1798905600 OR `created_at` IS NULL OR `created_at` < 100000000 OR `created_at` >= 4102444800)','\n',char(10)),'');
INSERT INTO statements VALUES(71,9,1,'2027-01-02 19:39:42.484271+00:00',0,replace('CREATE TABLE IF NOT EXISTS `ods_order_log` (\n  `id` BIGINT COMMENT ''日志编号'',\n  `order_id` BIGINT COMMENT ''订单号'',\n  `created_at` BIGINT COMMENT ''操作时间（秒）'',\n  `shard` STRING\n)\nCOMMENT ''订单日志（按用户分表）''\nPARTITIONED BY (`pt` STRING)\nLIFECYCLE 37231;','\n',char(10)),'202701021939426641b6aeef02e');
INSERT INTO statements VALUES(72,9,1,'2027-01-02 19:39:42.512651+00:00',0,replace('CREATE TABLE IF NOT EXISTS `maxsync_stage_ods_order_log_zh74tmnzub` (\n  `id` BIGINT,\n  `order_id` BIGINT,\n  `created_at` BIGINT,\n  `shard` STRING,\n  `maxsync_partition` STRING,\n  `maxsync_deleted` BOOLEAN\n)\nCOMMENT ''MaxSync\''s staging table for ods_order_log''\nPARTITIONED BY (`maxsync_slice` STRING)\nLIFECYCLE 7;','\n',char(10)),'202701021939426641b6aeef053');
INSERT INTO statements VALUES(73,9,1,'2027-01-02 19:39:42.516431+00:00',0,'ALTER TABLE `maxsync_stage_ods_order_log_zh74tmnzub` ADD IF NOT EXISTS PARTITION (`maxsync_slice` = ''00000'');','202701021939426641b6aeef066');
INSERT INTO statements VALUES(74,9,1,'2027-01-02 19:39:42.531066+00:00',0,replace('SELECT SUM(`copies`) AS `total`, SUM(`copies` - 1) AS `repeats`\nFROM (SELECT COUNT(*) AS `copies` FROM `maxsync_stage_ods_order_log_zh74tmnzub` WHERE `maxsync_slice` < ''mend'' GROUP BY `id`, `shard`) `k`;','\n',char(10)),'202701021939426641b6aeef086');
INSERT INTO statements VALUES(75,9,1,'2027-01-02 19:39:42.540292+00:00',0,replace('SELECT `maxsync_partition`, SUM(`present`) AS `present`, SUM(`stays`) AS `stays`, SUM(`arrives`) AS `arrives`, SUM(`hash`) AS `hash`\nFROM (\n  SELECT `a`.`maxsync_partition`, 1 AS `present`, 1 AS `stays`, 0 AS `arrives`, CAST(CONV(SUBSTR(MD5(CONCAT_WS(''|'', CAST(`a`.`id` AS STRING), `a`.`shard`)), 1, 8), 16, 10) AS BIGINT) AS `hash`\n  FROM (\n    SELECT `id`, `shard`, `pt` AS `maxsync_partition` FROM `ods_order_log` WHERE `pt` >= '''' AND `pt` < ''20270103''\n  ) `a`\n  UNION ALL\n  SELECT `a`.`maxsync_partition`, 0 AS `present`, 0 AS `stays`, 1 AS `arrives`, CAST(CONV(SUBSTR(MD5(CONCAT_WS(''|'', CAST(`a`.`id` AS STRING), `a`.`shard`)), 1, 8), 16, 10) AS BIGINT) AS `hash`\n  FROM (\n    SELECT `a`.`id`, `a`.`shard`, `a`.`maxsync_partition`\n    FROM (\n      SELECT `id`, `shard`, `maxsync_partition` FROM `maxsync_stage_ods_order_log_zh74tmnzub`\n      WHERE `maxsync_slice` < ''mend'' AND NOT `maxsync_deleted` AND `maxsync_partition` >= '''' AND `maxsync_partition` < ''20270103''\n    ) `a`\n    LEFT ANTI JOIN (\n      SELECT `id`, `shard`, `pt` AS `maxsync_partition` FROM `ods_order_log` WHERE `pt` >= '''' AND `pt` < ''20270103''\n    ) `b` ON `a`.`id` = `b`.`id` AND `a`.`shard` = `b`.`shard` AND `a`.`maxsync_partition` = `b`.`maxsync_partition`\n  ) `a`\n) `s`\nGROUP BY `maxsync_partition`;','\n',char(10)),'202701021939426641b6aeef093');
INSERT INTO statements VALUES(76,9,1,'2027-01-02 19:39:42.561308+00:00',0,replace('INSERT OVERWRITE TABLE `ods_order_log` PARTITION (`pt`)\nSELECT `id`, `order_id`, `created_at`, `shard`, `maxsync_partition` AS `pt`\nFROM (\n  SELECT `id`, `order_id`, `created_at`, `shard`, `maxsync_partition`\n  FROM (\n    SELECT `a`.`id`, `a`.`order_id`, `a`.`created_at`, `a`.`shard`, `a`.`maxsync_partition`\n    FROM (\n      SELECT `id`, `order_id`, `created_at`, `shard`, `maxsync_partition` FROM `maxsync_stage_ods_order_log_zh74tmnzub`\n      WHERE `maxsync_slice` < ''mend'' AND NOT `maxsync_deleted` AND `maxsync_partition` IN (''20261231'', ''20270101'', ''20270102'')\n    ) `a`\n    LEFT ANTI JOIN (\n      SELECT `id`, `shard`, `pt` AS `maxsync_partition` FROM `ods_order_log` WHERE `pt` IN (''20261231'', ''20270101'', ''20270102'')\n    ) `b` ON `a`.`id` = `b`.`id` AND `a`.`shard` = `b`.`shard` AND `a`.`maxsync_partition` = `b`.`maxsync_partition`\n  ) `n`\n) `m`;','\n',char(10)),'202701021939426641b6aeef0a4');
INSERT INTO statements VALUES(77,9,1,'2027-01-02 19:39:42.568334+00:00',0,replace('SELECT `maxsync_partition`, SUM(`present`) AS `present`, SUM(`stays`) AS `stays`, SUM(`arrives`) AS `arrives`, SUM(`hash`) AS `hash`\nFROM (\n  SELECT `a`.`maxsync_partition`, 1 AS `present`, 1 AS `stays`, 0 AS `arrives`, CAST(CONV(SUBSTR(MD5(CONCAT_WS(''|'', CAST(`a`.`id` AS STRING), `a`.`shard`)), 1, 8), 16, 10) AS BIGINT) AS `hash`\n  FROM (\n    SELECT `id`, `shard`, `pt` AS `maxsync_partition` FROM `ods_order_log` WHERE `pt` IN (''20261231'', ''20270101'', ''20270102'')\n  ) `a`\n) `s`\nGROUP BY `maxsync_partition`;','\n',char(10)),'202701021939426641b6aeef0b8');
INSERT INTO statements VALUES(78,9,1,'2027-01-02 19:39:42.57657+00:00',0,'DROP TABLE IF EXISTS `maxsync_stage_ods_order_log_zh74tmnzub`;','202701021939426641b6aeef0cf');
INSERT INTO statements VALUES(79,14,1,'2027-01-02 19:39:42.567995+00:00',1,replace('SELECT `uid`, `n`\nFROM (SELECT `uid` AS `uid`,COUNT(1) AS `n` FROM `shop`.`orders` WHERE `created_ms` > 0 GROUP BY `uid`) AS `query`','\n',char(10)),'');
INSERT INTO statements VALUES(80,14,1,'2027-01-02 19:39:42.573857+00:00',0,replace('CREATE TABLE IF NOT EXISTS `busy_users` (\n  `uid` BIGINT,\n  `n` BIGINT\n)\nLIFECYCLE 37231;','\n',char(10)),'202701021939426641b6aeef0bf');
INSERT INTO statements VALUES(81,14,1,'2027-01-02 19:39:42.59622+00:00',0,'SELECT COUNT(*) AS `total` FROM `busy_users`;','202701021939426641b6aeef0e5');
INSERT INTO statements VALUES(82,16,1,'2027-01-02 19:39:42.803969+00:00',1,'prices/2.csv:2-2 (csv)','');
INSERT INTO statements VALUES(83,16,1,'2027-01-02 19:39:42.810827+00:00',0,'SELECT COUNT(*) AS `total` FROM `ods_prices`;','202701021939426641b6aeef0f5');
INSERT INTO statements VALUES(84,16,1,'2027-01-02 19:39:42.822751+00:00',0,'SELECT COUNT(*) AS `total` FROM `ods_prices`;','202701021939426641b6aeef100');
INSERT INTO statements VALUES(85,17,1,'2027-01-02 19:39:42.82194+00:00',1,replace('SELECT `uid`, `name`, `email`, `level`, `birthday`, `created_at`, `updated_at`\nFROM `shop`.`users`','\n',char(10)),'');
INSERT INTO statements VALUES(86,17,1,'2027-01-02 19:39:42.82844+00:00',0,'SELECT `uid`, `name`, `email`, `level`, `birthday`, `created_at`, `updated_at`, `pt` AS `maxsync_partition` FROM `sample_users` WHERE `pt` >= '''';','202701021939426641b6aeef107');
INSERT INTO statements VALUES(87,18,1,'2027-01-02 19:39:42.857425+00:00',0,'SELECT COUNT(*) FROM no_such_table;','202701021939426641b6aeef10f');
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
INSERT INTO workers VALUES('host1-18352-DFDX','host1',18352,8,'2027-01-02 19:39:41.375545+00:00','2027-01-02 19:39:41.389744+00:00');
CREATE TABLE chores (
    name        TEXT NOT NULL,
    arg         TEXT NOT NULL,
    due_at      TIMESTAMP,
    worker      TEXT NOT NULL,
    lease_until TIMESTAMP,
    failures    INTEGER NOT NULL,
    PRIMARY KEY (name, arg)
);
INSERT INTO chores VALUES('runner.sweep','','2027-01-02 19:40:41.39954+00:00','',NULL,0);
INSERT INTO chores VALUES('catalog.schedule','','2027-01-02 19:40:41.40475+00:00','',NULL,0);
INSERT INTO chores VALUES('queries.prune','','2027-01-03 19:39:41.401202+00:00','',NULL,0);
INSERT INTO chores VALUES('runner.prune','','2027-01-02 20:39:41.404103+00:00','',NULL,0);
INSERT INTO chores VALUES('alerts.deadlines','','2027-01-02 19:40:41.406013+00:00','',NULL,0);
INSERT INTO chores VALUES('look for new tables','','2027-01-02 20:39:41.409355+00:00','',NULL,0);
INSERT INTO chores VALUES('uploads.sweep','','2027-01-02 19:40:43.431282+00:00','',NULL,0);
INSERT INTO chores VALUES('alerts.deliver','1','2027-01-02 19:40:12.452537+00:00','',NULL,0);
INSERT INTO chores VALUES('alerts.deliver','4','2027-01-02 19:40:12.826893+00:00','',NULL,0);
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
INSERT INTO people VALUES(1,'demo','Demo','admin',NULL,0,'2027-01-02 19:39:41.383432+00:00',NULL);
INSERT INTO people VALUES(2,'viewer','viewer','viewer',X'24326124313024494a57424d725273614454356f6b59704670587559656c654343777a51537259707a64555275456d6c546a3366566532366f756447',0,'2027-01-02 19:39:42.150793+00:00','2027-01-02 19:39:42.151057+00:00');
INSERT INTO people VALUES(3,'editor','editor','editor',X'24326124313024756d424d6f32716a3866736679556c43556b6b6162655649624d633050342e4b4d3572686c5475586732434d3173786c554c53314f',0,'2027-01-02 19:39:42.230996+00:00','2027-01-02 19:39:42.231305+00:00');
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
INSERT INTO links VALUES(1,'3d2e4b3e3724944e0394955912d1d57f1230e1cb65d24a03f1ffa91f77b70ba4','sign_in','','',1,NULL,'2027-01-02 19:39:41.604925+00:00','2027-01-03 19:39:41.604908+00:00');
INSERT INTO links VALUES(4,'1922dd1170c58678f3397de71f348a27bf55373598af8c3c5178a5b40ef48e4f','invitation','admin','mxs_ETLOUVFMY5WD4WC56WWBL5QZQS',NULL,1,'2027-01-02 19:39:42.241594+00:00','2027-01-09 19:39:42.241588+00:00');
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
INSERT INTO tokens VALUES(1,'f25db9e814a7addc68758977c651b7b6242e6c14d5f5c5f83d98e6ed49177d98','demo.env','admin',1,'2027-01-02 19:39:41.603417+00:00','2027-04-02 19:39:41.603211+00:00','2027-01-02 19:39:41.6671+00:00');
INSERT INTO tokens VALUES(2,'191fc68f675c311615cc06cda02b5d76221c4768a61a4ca72fc8ff7358c32b44','metrics','viewer',1,'2027-01-02 19:39:42.240111+00:00','2027-04-02 19:39:42.240062+00:00',NULL);
CREATE TABLE sessions (
    hash       TEXT PRIMARY KEY,
    data       BLOB NOT NULL,
    expires_at TIMESTAMP NOT NULL
);
INSERT INTO sessions VALUES('aIcPKAHNIx5OtctWFmSzqdhc7x1CzgKSLEgkaJu9ZwI',X'257f030102ff800001020108446561646c696e6501ff8200010656616c75657301ff8400000010ff810501010454696d6501ff8200000027ff83040101176d61705b737472696e675d696e74657266616365207b7d01ff8400010c0110000037ff80010f010000000ee2ddbe7e0e0bfb58ffff010206706572736f6e05696e743634040200060565706f636805696e7436340402000000','2027-01-16 19:39:42.235666+00:00');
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
INSERT INTO audit_entries VALUES(1,'2027-01-02 19:39:41.357702+00:00','(operator)','','connection','sample','{"text":"Created the connection."}');
INSERT INTO audit_entries VALUES(2,'2027-01-02 19:39:41.358762+00:00','(operator)','','connection','sandbox','{"text":"Created the connection."}');
INSERT INTO audit_entries VALUES(3,'2027-01-02 19:39:41.383586+00:00','(operator)','','person','demo','{"text":"Created the account, with the role admin.","format":"Created the account, with the role %s.","args":["admin"]}');
INSERT INTO audit_entries VALUES(4,'2027-01-02 19:39:41.535614+00:00','demo','','migration','sample-shop','{"text":"Saved the migration. 13 tables: 13 added, 0 changed, 0 dropped.","format":"Saved the migration. %s","args":[{"text":"13 tables: 13 added, 0 changed, 0 dropped.","format":"%d {table|tables}: %d added, %d changed, %d dropped.","args":["13","13","0","0"]}]}');
INSERT INTO audit_entries VALUES(5,'2027-01-02 19:39:41.548081+00:00','demo','','job','sample-products','{"text":"Created the job."}');
INSERT INTO audit_entries VALUES(6,'2027-01-02 19:39:41.54867+00:00','demo','','job','sample-addresses-snapshot','{"text":"Created the job."}');
INSERT INTO audit_entries VALUES(7,'2027-01-02 19:39:41.549253+00:00','demo','','job','sample-stock','{"text":"Created the job."}');
INSERT INTO audit_entries VALUES(8,'2027-01-02 19:39:41.549833+00:00','demo','','job','sample-payments','{"text":"Created the job."}');
INSERT INTO audit_entries VALUES(9,'2027-01-02 19:39:41.550387+00:00','demo','','job','sample-users','{"text":"Created the job."}');
INSERT INTO audit_entries VALUES(10,'2027-01-02 19:39:41.550976+00:00','demo','','job','sample-orders','{"text":"Created the job."}');
INSERT INTO audit_entries VALUES(11,'2027-01-02 19:39:41.552114+00:00','demo','','job','sample-daily-sales','{"text":"Created the job."}');
INSERT INTO audit_entries VALUES(12,'2027-01-02 19:39:41.560557+00:00','demo','','job','sample-products','{"text":"Started run 1 (sync) for business date 20270102. ","format":"%s %s","args":[{"text":"Started run 1 (sync) for business date 20270102.","format":"Started run %s (%s) for business date %s.","args":["1",{"text":"sync"},"20270102"]},""]}');
INSERT INTO audit_entries VALUES(13,'2027-01-02 19:39:41.565763+00:00','demo','','job','sample-addresses-snapshot','{"text":"Started run 2 (sync) for business date 20270102. ","format":"%s %s","args":[{"text":"Started run 2 (sync) for business date 20270102.","format":"Started run %s (%s) for business date %s.","args":["2",{"text":"sync"},"20270102"]},""]}');
INSERT INTO audit_entries VALUES(14,'2027-01-02 19:39:41.571796+00:00','demo','','job','sample-stock','{"text":"Started run 3 (sync) for business date 20270102. ","format":"%s %s","args":[{"text":"Started run 3 (sync) for business date 20270102.","format":"Started run %s (%s) for business date %s.","args":["3",{"text":"sync"},"20270102"]},""]}');
INSERT INTO audit_entries VALUES(15,'2027-01-02 19:39:41.57607+00:00','demo','','job','sample-payments','{"text":"Started run 4 (sync) for business date 20270102. ","format":"%s %s","args":[{"text":"Started run 4 (sync) for business date 20270102.","format":"Started run %s (%s) for business date %s.","args":["4",{"text":"sync"},"20270102"]},""]}');
INSERT INTO audit_entries VALUES(16,'2027-01-02 19:39:41.580161+00:00','demo','','job','sample-users','{"text":"Started run 5 (sync) for business date 20270102. ","format":"%s %s","args":[{"text":"Started run 5 (sync) for business date 20270102.","format":"Started run %s (%s) for business date %s.","args":["5",{"text":"sync"},"20270102"]},""]}');
INSERT INTO audit_entries VALUES(17,'2027-01-02 19:39:41.584126+00:00','demo','','job','sample-orders','{"text":"Started run 6 (sync) for business date 20270102. ","format":"%s %s","args":[{"text":"Started run 6 (sync) for business date 20270102.","format":"Started run %s (%s) for business date %s.","args":["6",{"text":"sync"},"20270102"]},""]}');
INSERT INTO audit_entries VALUES(18,'2027-01-02 19:39:41.588869+00:00','demo','','job','sample-daily-sales','{"text":"Started run 7 (sync) for business date 20270102. ","format":"%s %s","args":[{"text":"Started run 7 (sync) for business date 20270102.","format":"Started run %s (%s) for business date %s.","args":["7",{"text":"sync"},"20270102"]},""]}');
INSERT INTO audit_entries VALUES(19,'2027-01-02 19:39:41.599678+00:00','demo','','job','upload.sample_access_log','{"text":"Started run 8 (sync) for business date 20270102. ","format":"%s %s","args":[{"text":"Started run 8 (sync) for business date 20270102.","format":"Started run %s (%s) for business date %s.","args":["8",{"text":"sync"},"20270102"]},""]}');
INSERT INTO audit_entries VALUES(20,'2027-01-02 19:39:41.599965+00:00','demo','','job','upload.sample_access_log','{"text":"Uploaded access.log (42,498 bytes).","format":"Uploaded %s (%d {byte|bytes}).","args":["access.log","42498"]}');
INSERT INTO audit_entries VALUES(21,'2027-01-02 19:39:41.603606+00:00','demo','','token','demo.env','{"text":"Made a token with the role admin.","format":"Made a token with the role %s.","args":["admin"]}');
INSERT INTO audit_entries VALUES(22,'2027-01-02 19:39:41.605063+00:00','(operator)','','person','demo','{"text":"Made a one-time link into the account."}');
INSERT INTO audit_entries VALUES(23,'2027-01-02 19:39:42.075202+00:00','demo','127.0.0.1','alert','值班','{"text":"Saved the alert channel."}');
INSERT INTO audit_entries VALUES(24,'2027-01-02 19:39:42.077719+00:00','demo','127.0.0.1','alert','wecom','{"text":"Saved the alert channel."}');
INSERT INTO audit_entries VALUES(25,'2027-01-02 19:39:42.079339+00:00','demo','127.0.0.1','alert','feishu','{"text":"Saved the alert channel."}');
INSERT INTO audit_entries VALUES(26,'2027-01-02 19:39:42.080897+00:00','demo','127.0.0.1','alert','hook','{"text":"Saved the alert channel."}');
INSERT INTO audit_entries VALUES(27,'2027-01-02 19:39:42.082354+00:00','demo','127.0.0.1','alert','mail','{"text":"Saved the alert channel."}');
INSERT INTO audit_entries VALUES(28,'2027-01-02 19:39:42.083841+00:00','demo','127.0.0.1','person','','{"text":"Made an invitation with the role viewer.","format":"Made an invitation with the role %s.","args":["viewer"]}');
INSERT INTO audit_entries VALUES(29,'2027-01-02 19:39:42.150906+00:00','viewer','127.0.0.1','person','viewer','{"text":"Created the account, with the role viewer.","format":"Created the account, with the role %s.","args":["viewer"]}');
INSERT INTO audit_entries VALUES(30,'2027-01-02 19:39:42.151101+00:00','viewer','127.0.0.1','person','viewer','{"text":"Signed in."}');
INSERT INTO audit_entries VALUES(31,'2027-01-02 19:39:42.163347+00:00','demo','127.0.0.1','person','','{"text":"Made an invitation with the role editor.","format":"Made an invitation with the role %s.","args":["editor"]}');
INSERT INTO audit_entries VALUES(32,'2027-01-02 19:39:42.231135+00:00','editor','127.0.0.1','person','editor','{"text":"Created the account, with the role editor.","format":"Created the account, with the role %s.","args":["editor"]}');
INSERT INTO audit_entries VALUES(33,'2027-01-02 19:39:42.231355+00:00','editor','127.0.0.1','person','editor','{"text":"Signed in."}');
INSERT INTO audit_entries VALUES(34,'2027-01-02 19:39:42.240229+00:00','demo','127.0.0.1','token','metrics','{"text":"Made a token with the role viewer.","format":"Made a token with the role %s.","args":["viewer"]}');
INSERT INTO audit_entries VALUES(35,'2027-01-02 19:39:42.241701+00:00','demo','127.0.0.1','person','mxs_ETLOUVFMY5WD4WC56WWBL5QZQS','{"text":"Made an invitation with the role admin.","format":"Made an invitation with the role %s.","args":["admin"]}');
INSERT INTO audit_entries VALUES(36,'2027-01-02 19:39:42.254653+00:00','demo','127.0.0.1','migration','sample-shop','{"text":"Deleted the migration."}');
INSERT INTO audit_entries VALUES(37,'2027-01-02 19:39:42.320624+00:00','demo','127.0.0.1','connection','mongo','{"text":"Created the connection."}');
INSERT INTO audit_entries VALUES(38,'2027-01-02 19:39:42.321005+00:00','demo','127.0.0.1','connection','exports','{"text":"Created the connection."}');
INSERT INTO audit_entries VALUES(39,'2027-01-02 19:39:42.321536+00:00','demo','127.0.0.1','migration','shop-logs','{"text":"Saved the migration. 2 tables: 2 added, 0 changed, 0 dropped.","format":"Saved the migration. %s","args":[{"text":"2 tables: 2 added, 0 changed, 0 dropped.","format":"%d {table|tables}: %d added, %d changed, %d dropped.","args":["2","2","0","0"]}]}');
INSERT INTO audit_entries VALUES(40,'2027-01-02 19:39:42.323153+00:00','demo','127.0.0.1','job','carts','{"text":"Created the job."}');
INSERT INTO audit_entries VALUES(41,'2027-01-02 19:39:42.323702+00:00','demo','127.0.0.1','job','prices','{"text":"Created the job."}');
INSERT INTO audit_entries VALUES(42,'2027-01-02 19:39:42.324214+00:00','demo','127.0.0.1','job','strict-prices','{"text":"Created the job."}');
INSERT INTO audit_entries VALUES(43,'2027-01-02 19:39:42.324977+00:00','demo','127.0.0.1','job','price-report','{"text":"Created the job."}');
INSERT INTO audit_entries VALUES(44,'2027-01-02 19:39:42.32553+00:00','demo','127.0.0.1','job','busy-users','{"text":"Created the job."}');
INSERT INTO audit_entries VALUES(45,'2027-01-02 19:39:42.326135+00:00','demo','127.0.0.1','job','slow','{"text":"Created the job."}');
INSERT INTO audit_entries VALUES(46,'2027-01-02 19:39:42.335836+00:00','demo','127.0.0.1','connection','shop','{"text":"Created the connection."}');
INSERT INTO audit_entries VALUES(47,'2027-01-02 19:39:42.337108+00:00','demo','127.0.0.1','job','imported','{"text":"Created the job."}');
INSERT INTO audit_entries VALUES(48,'2027-01-02 19:39:42.343459+00:00','demo','127.0.0.1','migration','shop-logs','{"text":"Started 2 runs (sync). ","format":"Started %d {run|runs} (%s). %s","args":["2",{"text":"sync"},""]}');
INSERT INTO audit_entries VALUES(49,'2027-01-02 19:39:42.348321+00:00','demo','127.0.0.1','job','carts','{"text":"Started run 11 (sync) for business date 20270101. ","format":"%s %s","args":[{"text":"Started run 11 (sync) for business date 20270101.","format":"Started run %s (%s) for business date %s.","args":["11",{"text":"sync"},"20270101"]},""]}');
INSERT INTO audit_entries VALUES(50,'2027-01-02 19:39:42.35193+00:00','demo','127.0.0.1','job','prices','{"text":"Started run 12 (sync) for business date 20270102. ","format":"%s %s","args":[{"text":"Started run 12 (sync) for business date 20270102.","format":"Started run %s (%s) for business date %s.","args":["12",{"text":"sync"},"20270102"]},""]}');
INSERT INTO audit_entries VALUES(51,'2027-01-02 19:39:42.356148+00:00','demo','127.0.0.1','job','strict-prices','{"text":"Started run 13 (sync) for business date 20270102. ","format":"%s %s","args":[{"text":"Started run 13 (sync) for business date 20270102.","format":"Started run %s (%s) for business date %s.","args":["13",{"text":"sync"},"20270102"]},""]}');
INSERT INTO audit_entries VALUES(52,'2027-01-02 19:39:42.359496+00:00','demo','127.0.0.1','job','busy-users','{"text":"Started run 14 (sync) for business date 20270102. ","format":"%s %s","args":[{"text":"Started run 14 (sync) for business date 20270102.","format":"Started run %s (%s) for business date %s.","args":["14",{"text":"sync"},"20270102"]},""]}');
INSERT INTO audit_entries VALUES(53,'2027-01-02 19:39:42.773809+00:00','demo','127.0.0.1','job','prices','{"text":"Started run 16 (sync) for business date 20270102. ","format":"%s %s","args":[{"text":"Started run 16 (sync) for business date 20270102.","format":"Started run %s (%s) for business date %s.","args":["16",{"text":"sync"},"20270102"]},""]}');
INSERT INTO audit_entries VALUES(54,'2027-01-02 19:39:42.778507+00:00','demo','127.0.0.1','job','sample-users','{"text":"Started run 17 (verify) for business date 20270102. ","format":"%s %s","args":[{"text":"Started run 17 (verify) for business date 20270102.","format":"Started run %s (%s) for business date %s.","args":["17",{"text":"verify"},"20270102"]},""]}');
INSERT INTO audit_entries VALUES(55,'2027-01-02 19:39:42.783988+00:00','demo','127.0.0.1','job','carts','{"text":"Paused the job."}');
INSERT INTO audit_entries VALUES(56,'2027-01-02 19:39:42.993283+00:00','demo','127.0.0.1','category','财务/a\/b','{"text":"Filed 1 table.","format":"Filed %d {table|tables}.","args":["1"]}');
INSERT INTO audit_entries VALUES(57,'2027-01-02 19:39:42.996148+00:00','demo','127.0.0.1','category','财务','{"text":"Added the rule *_prices.","format":"Added the rule %s.","args":["*_prices"]}');
INSERT INTO audit_entries VALUES(58,'2027-01-02 19:39:42.998078+00:00','demo','127.0.0.1','table','sandbox.sample_orders','{"text":"Changed the table''s notes."}');
INSERT INTO audit_entries VALUES(59,'2027-01-02 19:39:43.000065+00:00','demo','127.0.0.1','query','sandbox','{"text":"Ran the query SELECT 1","format":"Ran the query %s","args":["SELECT 1"]}');
INSERT INTO audit_entries VALUES(60,'2027-01-02 19:39:43.438618+00:00','demo','127.0.0.1','job','slow','{"text":"Started backfill 1, from 20240309 to 20240310. ","format":"Started backfill %s, from %s to %s. %s","args":["1","20240309","20240310",""]}');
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
INSERT INTO categories VALUES(4,3,'Users','users',1,2);
INSERT INTO categories VALUES(5,4,'Addresses','addresses',1,1);
INSERT INTO categories VALUES(6,3,'Products','products',2,2);
INSERT INTO categories VALUES(7,3,'Logs','logs',3,1);
INSERT INTO categories VALUES(8,6,'Stock','stock',1,1);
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
INSERT INTO catalog_tables VALUES(1,2,'sample_addresses','收货地址','ALIYUN$sandbox',0,1026,'','',NULL,'2027-01-02 19:39:41+00:00','2027-01-02 19:39:41.681344+00:00','2027-01-02 19:39:41.681344+00:00',2,'2027-01-02 19:39:43.391565+00:00',NULL,'',0);
INSERT INTO catalog_tables VALUES(2,2,'sample_products','商品','ALIYUN$sandbox',0,3686,'','',NULL,'2027-01-02 19:39:41+00:00','2027-01-02 19:39:41.721785+00:00','2027-01-02 19:39:41.721785+00:00',1,'2027-01-02 19:39:43.391565+00:00',NULL,'',0);
INSERT INTO catalog_tables VALUES(3,2,'sample_access_log','','ALIYUN$sandbox',0,54002,'','',NULL,'2027-01-02 19:39:41+00:00','2027-01-02 19:39:41.793484+00:00','2027-01-02 19:39:41.793484+00:00',8,'2027-01-02 19:39:43.391565+00:00',NULL,'',0);
INSERT INTO catalog_tables VALUES(4,2,'sample_stock','每日库存','ALIYUN$sandbox',0,240,'','',NULL,'2027-01-02 19:39:41+00:00','2027-01-02 19:39:41.82715+00:00','2027-01-02 19:39:41.82715+00:00',3,'2027-01-02 19:39:43.391565+00:00',NULL,'',0);
INSERT INTO catalog_tables VALUES(5,2,'sample_payments','支付流水','ALIYUN$sandbox',0,1432,'','',NULL,'2027-01-02 19:39:41+00:00','2027-01-02 19:39:41.89837+00:00','2027-01-02 19:39:41.89837+00:00',4,'2027-01-02 19:39:43.391565+00:00',NULL,'',0);
INSERT INTO catalog_tables VALUES(6,2,'sample_users','用户','ALIYUN$sandbox',0,2004,'','',NULL,'2027-01-02 19:39:41+00:00','2027-01-02 19:39:41.911255+00:00','2027-01-02 19:39:42.829278+00:00',17,'2027-01-02 19:39:43.391565+00:00',NULL,'',0);
INSERT INTO catalog_tables VALUES(7,2,'sample_orders','订单','ALIYUN$sandbox',0,2251,'Finance','One row an order.','["core","日报"]','2027-01-02 19:39:41+00:00','2027-01-02 19:39:41.919597+00:00','2027-01-02 19:39:41.919597+00:00',6,'2027-01-02 19:39:43.391565+00:00',NULL,'',0);
INSERT INTO catalog_tables VALUES(8,2,'sample_daily_sales','每日销售汇总','ALIYUN$sandbox',0,60,'','',NULL,'2027-01-02 19:39:41+00:00','2027-01-02 19:39:41.956164+00:00',NULL,0,'2027-01-02 19:39:43.391565+00:00',NULL,'',0);
INSERT INTO catalog_tables VALUES(9,2,'ods_prices','','ALIYUN$sandbox',0,48,'','',NULL,'2027-01-02 19:39:42+00:00','2027-01-02 19:39:42.823216+00:00','2027-01-02 19:39:42.823216+00:00',16,'2027-01-02 19:39:43.391565+00:00',NULL,'',0);
INSERT INTO catalog_tables VALUES(10,2,'ods_categories','商品类目','ALIYUN$sandbox',0,152,'','',NULL,'2027-01-02 19:39:42+00:00','2027-01-02 19:39:42.494668+00:00','2027-01-02 19:39:42.494668+00:00',10,'2027-01-02 19:39:43.391565+00:00',NULL,'',0);
INSERT INTO catalog_tables VALUES(11,2,'ods_carts','','ALIYUN$sandbox',0,26,'','',NULL,'2027-01-02 19:39:42+00:00','2027-01-02 19:39:42.577524+00:00','2027-01-02 19:39:42.577524+00:00',11,'2027-01-02 19:39:43.391565+00:00',NULL,'',0);
INSERT INTO catalog_tables VALUES(12,2,'ods_order_log','订单日志（按用户分表）','ALIYUN$sandbox',0,2196,'','',NULL,'2027-01-02 19:39:42+00:00','2027-01-02 19:39:42.585263+00:00','2027-01-02 19:39:42.585263+00:00',9,'2027-01-02 19:39:43.391565+00:00',NULL,'',0);
INSERT INTO catalog_tables VALUES(13,2,'busy_users','','ALIYUN$sandbox',0,224,'','',NULL,'2027-01-02 19:39:42+00:00','2027-01-02 19:39:42.59687+00:00','2027-01-02 19:39:42.59687+00:00',14,'2027-01-02 19:39:43.391565+00:00',NULL,'',0);
CREATE TABLE catalog_shapes (
    table_id BIGINT PRIMARY KEY REFERENCES catalog_tables (id) ON DELETE CASCADE,
    shape    TEXT NOT NULL
);
INSERT INTO catalog_shapes VALUES(1,'{"name":"sample_addresses","id":"6641b6aeeee3a","comment":"收货地址","owner":"ALIYUN$sandbox","columns":[{"name":"id","type":"BIGINT","comment":"地址编号"},{"name":"uid","type":"BIGINT","comment":"用户编号"},{"name":"city","type":"STRING","comment":"城市"},{"name":"contact_phone","type":"STRING","comment":"收件人电话"},{"name":"gmt_create","type":"TIMESTAMP","comment":"创建时间"},{"name":"gmt_modified","type":"TIMESTAMP","comment":"修改时间"}],"partition_columns":[{"name":"pt","type":"STRING"}],"lifecycle":37231,"bytes":1026,"created":"2027-01-02T19:39:41Z","modified":"2027-01-02T19:39:41Z"}');
INSERT INTO catalog_shapes VALUES(2,'{"name":"sample_products","id":"6641b6aeeee5c","comment":"商品","owner":"ALIYUN$sandbox","columns":[{"name":"id","type":"BIGINT","comment":"商品编号"},{"name":"category_id","type":"BIGINT","comment":"类目编号"},{"name":"name","type":"STRING","comment":"商品名称"},{"name":"price","type":"DECIMAL(10,2)","comment":"售价（元）"},{"name":"weight_kg","type":"FLOAT","comment":"重量（千克）"},{"name":"on_sale","type":"BIGINT","comment":"是否在售"},{"name":"attributes","type":"STRING","comment":"商品属性"},{"name":"created_at","type":"TIMESTAMP_NTZ","comment":"上架时间"},{"name":"updated_at","type":"TIMESTAMP_NTZ","comment":"更新时间"}],"lifecycle":37231,"bytes":3686,"created":"2027-01-02T19:39:41Z","modified":"2027-01-02T19:39:41Z"}');
INSERT INTO catalog_shapes VALUES(3,'{"name":"sample_access_log","id":"6641b6aeeee28","owner":"ALIYUN$sandbox","columns":[{"name":"remote_addr","type":"STRING"},{"name":"remote_user","type":"STRING"},{"name":"time_local","type":"TIMESTAMP"},{"name":"request","type":"STRING"},{"name":"status","type":"BIGINT"},{"name":"body_bytes_sent","type":"BIGINT"},{"name":"http_referer","type":"STRING"},{"name":"http_user_agent","type":"STRING"}],"partition_columns":[{"name":"pt","type":"STRING"}],"lifecycle":37231,"bytes":54002,"created":"2027-01-02T19:39:41Z","modified":"2027-01-02T19:39:41Z"}');
INSERT INTO catalog_shapes VALUES(4,'{"name":"sample_stock","id":"6641b6aeeeec3","comment":"每日库存","owner":"ALIYUN$sandbox","columns":[{"name":"stat_day","type":"BIGINT","comment":"统计日（yyyymmdd）"},{"name":"product_id","type":"BIGINT","comment":"商品编号"},{"name":"quantity","type":"BIGINT","comment":"当日期初库存"}],"lifecycle":37231,"bytes":240,"created":"2027-01-02T19:39:41Z","modified":"2027-01-02T19:39:41Z"}');
INSERT INTO catalog_shapes VALUES(5,'{"name":"sample_payments","id":"6641b6aeeeed1","comment":"支付流水","owner":"ALIYUN$sandbox","columns":[{"name":"serial_no","type":"STRING","comment":"支付流水号"},{"name":"order_id","type":"BIGINT","comment":"订单号"},{"name":"channel","type":"STRING","comment":"支付方式"},{"name":"amount","type":"DECIMAL(12,2)","comment":"支付金额（元）"},{"name":"paid_at","type":"TIMESTAMP_NTZ","comment":"支付时间"}],"partition_columns":[{"name":"pt","type":"STRING"}],"lifecycle":37231,"bytes":1432,"created":"2027-01-02T19:39:41Z","modified":"2027-01-02T19:39:41Z"}');
INSERT INTO catalog_shapes VALUES(6,'{"name":"sample_users","id":"6641b6aeeeebd","comment":"用户","owner":"ALIYUN$sandbox","columns":[{"name":"uid","type":"BIGINT","comment":"用户编号"},{"name":"name","type":"STRING","comment":"昵称"},{"name":"email","type":"STRING","comment":"邮箱"},{"name":"level","type":"STRING","comment":"会员等级"},{"name":"birthday","type":"DATE","comment":"生日"},{"name":"created_at","type":"BIGINT","comment":"注册时间（秒）"},{"name":"updated_at","type":"BIGINT","comment":"更新时间（秒）"}],"partition_columns":[{"name":"pt","type":"STRING"}],"lifecycle":37231,"bytes":2004,"created":"2027-01-02T19:39:41Z","modified":"2027-01-02T19:39:41Z"}');
INSERT INTO catalog_shapes VALUES(7,'{"name":"sample_orders","id":"6641b6aeeeef2","comment":"订单","owner":"ALIYUN$sandbox","columns":[{"name":"id","type":"BIGINT","comment":"订单号"},{"name":"uid","type":"BIGINT","comment":"用户编号"},{"name":"status","type":"BIGINT","comment":"状态：1 待支付，2 已支付，3 已发货，9 已取消"},{"name":"amount","type":"DECIMAL(12,2)","comment":"订单金额（元）"},{"name":"remark","type":"STRING","comment":"买家留言"},{"name":"created_ms","type":"BIGINT","comment":"下单时间（毫秒）"},{"name":"updated_ms","type":"BIGINT","comment":"更新时间（毫秒）"}],"partition_columns":[{"name":"pt","type":"STRING"}],"lifecycle":37231,"bytes":2251,"created":"2027-01-02T19:39:41Z","modified":"2027-01-02T19:39:41Z"}');
INSERT INTO catalog_shapes VALUES(8,'{"name":"sample_daily_sales","id":"6641b6aeeefc6","comment":"每日销售汇总","owner":"ALIYUN$sandbox","columns":[{"name":"level","type":"STRING","comment":"会员等级"},{"name":"orders","type":"BIGINT","comment":"订单数"},{"name":"amount","type":"DECIMAL(18,2)","comment":"销售额（元）"}],"partition_columns":[{"name":"pt","type":"STRING"}],"lifecycle":37231,"bytes":60,"created":"2027-01-02T19:39:41Z","modified":"2027-01-02T19:39:41Z"}');
INSERT INTO catalog_shapes VALUES(9,'{"name":"ods_prices","id":"6641b6aeeefe8","owner":"ALIYUN$sandbox","columns":[{"name":"id","type":"BIGINT"},{"name":"price","type":"DECIMAL(10,2)"}],"lifecycle":37231,"bytes":48,"created":"2027-01-02T19:39:42Z","modified":"2027-01-02T19:39:42Z"}');
INSERT INTO catalog_shapes VALUES(10,'{"name":"ods_categories","id":"6641b6aeef01f","comment":"商品类目","owner":"ALIYUN$sandbox","columns":[{"name":"id","type":"BIGINT","comment":"类目编号"},{"name":"parent_id","type":"BIGINT","comment":"上级类目，顶级为空"},{"name":"name","type":"STRING","comment":"类目名称"}],"lifecycle":37231,"bytes":152,"created":"2027-01-02T19:39:42Z","modified":"2027-01-02T19:39:42Z"}');
INSERT INTO catalog_shapes VALUES(11,'{"name":"ods_carts","id":"6641b6aeef01a","owner":"ALIYUN$sandbox","columns":[{"name":"_id","type":"BIGINT"},{"name":"owner_city","type":"STRING"},{"name":"changed","type":"TIMESTAMP"},{"name":"rest","type":"STRING"}],"lifecycle":30,"bytes":26,"created":"2027-01-02T19:39:42Z","modified":"2027-01-02T19:39:42Z"}');
INSERT INTO catalog_shapes VALUES(12,'{"name":"ods_order_log","id":"6641b6aeef032","comment":"订单日志（按用户分表）","owner":"ALIYUN$sandbox","columns":[{"name":"id","type":"BIGINT","comment":"日志编号"},{"name":"order_id","type":"BIGINT","comment":"订单号"},{"name":"created_at","type":"BIGINT","comment":"操作时间（秒）"},{"name":"shard","type":"STRING"}],"partition_columns":[{"name":"pt","type":"STRING"}],"lifecycle":37231,"bytes":2196,"created":"2027-01-02T19:39:42Z","modified":"2027-01-02T19:39:42Z"}');
INSERT INTO catalog_shapes VALUES(13,'{"name":"busy_users","id":"6641b6aeef0c1","owner":"ALIYUN$sandbox","columns":[{"name":"uid","type":"BIGINT"},{"name":"n","type":"BIGINT"}],"lifecycle":37231,"bytes":224,"created":"2027-01-02T19:39:42Z","modified":"2027-01-02T19:39:42Z"}');
CREATE TABLE catalog_texts (
    table_id BIGINT PRIMARY KEY REFERENCES catalog_tables (id) ON DELETE CASCADE,
    name     TEXT NOT NULL,
    notes    TEXT NOT NULL,
    owner    TEXT NOT NULL,
    tags     TEXT NOT NULL,
    columns  TEXT NOT NULL
);
INSERT INTO catalog_texts VALUES(1,'sample_addresses',replace('收货地址\n\n','\n',char(10)),'ALIYUN$sandbox','',replace('id	地址编号\nuid	用户编号\ncity	城市\ncontact_phone	收件人电话\ngmt_create	创建时间\ngmt_modified	修改时间\npt	\n','\n',char(10)));
INSERT INTO catalog_texts VALUES(2,'sample_products',replace('商品\n\n','\n',char(10)),'ALIYUN$sandbox','',replace('id	商品编号\ncategory_id	类目编号\nname	商品名称\nprice	售价（元）\nweight_kg	重量（千克）\non_sale	是否在售\nattributes	商品属性\ncreated_at	上架时间\nupdated_at	更新时间\n','\n',char(10)));
INSERT INTO catalog_texts VALUES(3,'sample_access_log',replace('\n\n','\n',char(10)),'ALIYUN$sandbox','',replace('remote_addr	\nremote_user	\ntime_local	\nrequest	\nstatus	\nbody_bytes_sent	\nhttp_referer	\nhttp_user_agent	\npt	\n','\n',char(10)));
INSERT INTO catalog_texts VALUES(4,'sample_stock',replace('每日库存\n\n','\n',char(10)),'ALIYUN$sandbox','',replace('stat_day	统计日（yyyymmdd）\nproduct_id	商品编号\nquantity	当日期初库存\n','\n',char(10)));
INSERT INTO catalog_texts VALUES(5,'sample_payments',replace('支付流水\n\n','\n',char(10)),'ALIYUN$sandbox','',replace('serial_no	支付流水号\norder_id	订单号\nchannel	支付方式\namount	支付金额（元）\npaid_at	支付时间\npt	\n','\n',char(10)));
INSERT INTO catalog_texts VALUES(6,'sample_users',replace('用户\n\n','\n',char(10)),'ALIYUN$sandbox','',replace('uid	用户编号\nname	昵称\nemail	邮箱\nlevel	会员等级\nbirthday	生日\ncreated_at	注册时间（秒）\nupdated_at	更新时间（秒）\npt	\n','\n',char(10)));
INSERT INTO catalog_texts VALUES(7,'sample_orders',replace('订单\ncore\n日报\nOne row an order.','\n',char(10)),'Finance',replace('core\n日报','\n',char(10)),replace('id	订单号\nuid	用户编号\nstatus	状态：1 待支付，2 已支付，3 已发货，9 已取消\namount	订单金额（元）\nremark	买家留言\ncreated_ms	下单时间（毫秒）\nupdated_ms	更新时间（毫秒）\npt	\n','\n',char(10)));
INSERT INTO catalog_texts VALUES(8,'sample_daily_sales',replace('每日销售汇总\n\n','\n',char(10)),'ALIYUN$sandbox','',replace('level	会员等级\norders	订单数\namount	销售额（元）\npt	\n','\n',char(10)));
INSERT INTO catalog_texts VALUES(9,'ods_prices',replace('\n\n','\n',char(10)),'ALIYUN$sandbox','',replace('id	\nprice	\n','\n',char(10)));
INSERT INTO catalog_texts VALUES(10,'ods_categories',replace('商品类目\n\n','\n',char(10)),'ALIYUN$sandbox','',replace('id	类目编号\nparent_id	上级类目，顶级为空\nname	类目名称\n','\n',char(10)));
INSERT INTO catalog_texts VALUES(11,'ods_carts',replace('\n\n','\n',char(10)),'ALIYUN$sandbox','',replace('_id	\nowner_city	\nchanged	\nrest	\n','\n',char(10)));
INSERT INTO catalog_texts VALUES(12,'ods_order_log',replace('订单日志（按用户分表）\n\n','\n',char(10)),'ALIYUN$sandbox','',replace('id	日志编号\norder_id	订单号\ncreated_at	操作时间（秒）\nshard	\npt	\n','\n',char(10)));
INSERT INTO catalog_texts VALUES(13,'busy_users',replace('\n\n','\n',char(10)),'ALIYUN$sandbox','',replace('uid	\nn	\n','\n',char(10)));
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
INSERT INTO catalog_grams VALUES('name','_a',0,X'01000a');
INSERT INTO catalog_grams VALUES('name','_ad',0,X'010002');
INSERT INTO catalog_grams VALUES('name','a',0,X'02040dfe');
INSERT INTO catalog_grams VALUES('name','ad',0,X'010002');
INSERT INTO catalog_grams VALUES('name','add',0,X'010002');
INSERT INTO catalog_grams VALUES('name','am',0,X'020401fe');
INSERT INTO catalog_grams VALUES('name','amp',0,X'020401fe');
INSERT INTO catalog_grams VALUES('name','d',0,X'02041f86');
INSERT INTO catalog_grams VALUES('name','dd',0,X'010002');
INSERT INTO catalog_grams VALUES('name','ddr',0,X'010002');
INSERT INTO catalog_grams VALUES('name','dr',0,X'010002');
INSERT INTO catalog_grams VALUES('name','dre',0,X'010002');
INSERT INTO catalog_grams VALUES('name','e',0,X'020437fe');
INSERT INTO catalog_grams VALUES('name','e_',0,X'020401fe');
INSERT INTO catalog_grams VALUES('name','e_a',0,X'01000a');
INSERT INTO catalog_grams VALUES('name','es',0,X'0204070a');
INSERT INTO catalog_grams VALUES('name','es',0,X'02040702');
INSERT INTO catalog_grams VALUES('name','ess',0,X'01000a');
INSERT INTO catalog_grams VALUES('name','l',0,X'020411fe');
INSERT INTO catalog_grams VALUES('name','le',0,X'020401fe');
INSERT INTO catalog_grams VALUES('name','le_',0,X'020401fe');
INSERT INTO catalog_grams VALUES('name','le_ad',0,X'010002');
INSERT INTO catalog_grams VALUES('name','m',0,X'020401fe');
INSERT INTO catalog_grams VALUES('name','mp',0,X'020401fe');
INSERT INTO catalog_grams VALUES('name','mpl',0,X'020401fe');
INSERT INTO catalog_grams VALUES('name','p',0,X'020403fe');
INSERT INTO catalog_grams VALUES('name','pl',0,X'020401fe');
INSERT INTO catalog_grams VALUES('name','ple',0,X'020401fe');
INSERT INTO catalog_grams VALUES('name','r',0,X'02043ec6');
INSERT INTO catalog_grams VALUES('name','re',0,X'010002');
INSERT INTO catalog_grams VALUES('name','res',0,X'010002');
INSERT INTO catalog_grams VALUES('name','s',0,X'02043ffe');
INSERT INTO catalog_grams VALUES('name','s',0,X'02042fe6');
INSERT INTO catalog_grams VALUES('name','sa',0,X'020401fe');
INSERT INTO catalog_grams VALUES('name','sam',0,X'020401fe');
INSERT INTO catalog_grams VALUES('name','se',0,X'02042042');
INSERT INTO catalog_grams VALUES('name','ses',0,X'010002');
INSERT INTO catalog_grams VALUES('name','ss',0,X'01000a');
INSERT INTO catalog_grams VALUES('name','sse',0,X'010002');
INSERT INTO catalog_grams VALUES('category','3',0,X'020401fe');
INSERT INTO catalog_grams VALUES('category','4',0,X'010042');
INSERT INTO catalog_grams VALUES('category','5',0,X'010002');
INSERT INTO catalog_grams VALUES('name','_p',0,X'02040224');
INSERT INTO catalog_grams VALUES('name','_pr',0,X'02040204');
INSERT INTO catalog_grams VALUES('name','c',0,X'02040e1c');
INSERT INTO catalog_grams VALUES('name','ct',0,X'010004');
INSERT INTO catalog_grams VALUES('name','cts',0,X'010004');
INSERT INTO catalog_grams VALUES('name','du',0,X'010004');
INSERT INTO catalog_grams VALUES('name','duc',0,X'010004');
INSERT INTO catalog_grams VALUES('name','e_p',0,X'010024');
INSERT INTO catalog_grams VALUES('name','le_pr',0,X'010004');
INSERT INTO catalog_grams VALUES('name','o',0,X'02041e9c');
INSERT INTO catalog_grams VALUES('name','od',0,X'02041e04');
INSERT INTO catalog_grams VALUES('name','odu',0,X'010004');
INSERT INTO catalog_grams VALUES('name','pr',0,X'02040204');
INSERT INTO catalog_grams VALUES('name','pro',0,X'010004');
INSERT INTO catalog_grams VALUES('name','ro',0,X'010004');
INSERT INTO catalog_grams VALUES('name','rod',0,X'010004');
INSERT INTO catalog_grams VALUES('name','t',0,X'02040c34');
INSERT INTO catalog_grams VALUES('name','ts',0,X'02040824');
INSERT INTO catalog_grams VALUES('name','ts',0,X'02040824');
INSERT INTO catalog_grams VALUES('name','u',0,X'02042044');
INSERT INTO catalog_grams VALUES('name','uc',0,X'010004');
INSERT INTO catalog_grams VALUES('name','uct',0,X'010004');
INSERT INTO catalog_grams VALUES('category','6',0,X'010014');
INSERT INTO catalog_grams VALUES('name','_ac',0,X'010008');
INSERT INTO catalog_grams VALUES('name','_l',0,X'02041008');
INSERT INTO catalog_grams VALUES('name','_lo',0,X'02041008');
INSERT INTO catalog_grams VALUES('name','ac',0,X'010008');
INSERT INTO catalog_grams VALUES('name','acc',0,X'010008');
INSERT INTO catalog_grams VALUES('name','cc',0,X'010008');
INSERT INTO catalog_grams VALUES('name','cce',0,X'010008');
INSERT INTO catalog_grams VALUES('name','ce',0,X'02040208');
INSERT INTO catalog_grams VALUES('name','ces',0,X'02040208');
INSERT INTO catalog_grams VALUES('name','g',0,X'02041408');
INSERT INTO catalog_grams VALUES('name','g',0,X'02041008');
INSERT INTO catalog_grams VALUES('name','le_ac',0,X'010008');
INSERT INTO catalog_grams VALUES('name','lo',0,X'02041008');
INSERT INTO catalog_grams VALUES('name','log',0,X'02041008');
INSERT INTO catalog_grams VALUES('name','og',0,X'02041008');
INSERT INTO catalog_grams VALUES('name','og',0,X'02041008');
INSERT INTO catalog_grams VALUES('name','s_',0,X'02041e08');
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
INSERT INTO catalog_grams VALUES('name','y',0,X'02042120');
INSERT INTO catalog_grams VALUES('name','ym',0,X'010020');
INSERT INTO catalog_grams VALUES('name','yme',0,X'010020');
INSERT INTO catalog_grams VALUES('category','10',0,X'010020');
INSERT INTO catalog_grams VALUES('category','9',0,X'0100a0');
INSERT INTO catalog_grams VALUES('name','_u',0,X'02042040');
INSERT INTO catalog_grams VALUES('name','_us',0,X'02042040');
INSERT INTO catalog_grams VALUES('name','e_u',0,X'010040');
INSERT INTO catalog_grams VALUES('name','er',0,X'020430c0');
INSERT INTO catalog_grams VALUES('name','ers',0,X'020420c0');
INSERT INTO catalog_grams VALUES('name','le_us',0,X'010040');
INSERT INTO catalog_grams VALUES('name','rs',0,X'020420c0');
INSERT INTO catalog_grams VALUES('name','rs',0,X'020420c0');
INSERT INTO catalog_grams VALUES('name','ser',0,X'02042040');
INSERT INTO catalog_grams VALUES('name','us',0,X'02042040');
INSERT INTO catalog_grams VALUES('name','use',0,X'02042040');
INSERT INTO catalog_grams VALUES('name','_o',0,X'02041080');
INSERT INTO catalog_grams VALUES('name','_or',0,X'02041080');
INSERT INTO catalog_grams VALUES('name','de',0,X'02041080');
INSERT INTO catalog_grams VALUES('name','der',0,X'02041080');
INSERT INTO catalog_grams VALUES('name','e_o',0,X'010080');
INSERT INTO catalog_grams VALUES('name','le_or',0,X'010080');
INSERT INTO catalog_grams VALUES('name','or',0,X'02041480');
INSERT INTO catalog_grams VALUES('name','ord',0,X'02041080');
INSERT INTO catalog_grams VALUES('name','rd',0,X'02041080');
INSERT INTO catalog_grams VALUES('name','rde',0,X'02041080');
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
INSERT INTO catalog_grams VALUES('name','y_',0,X'02042100');
INSERT INTO catalog_grams VALUES('name','y_s',0,X'02040100');
INSERT INTO catalog_grams VALUES('category','11',0,X'02040100');
INSERT INTO catalog_grams VALUES('category','2',0,X'02042800');
INSERT INTO catalog_grams VALUES('name','o',0,X'02041e00');
INSERT INTO catalog_grams VALUES('name','od',0,X'02041e00');
INSERT INTO catalog_grams VALUES('name','ds',0,X'02041e00');
INSERT INTO catalog_grams VALUES('name','ds_',0,X'02041e00');
INSERT INTO catalog_grams VALUES('name','ds_pr',0,X'02040200');
INSERT INTO catalog_grams VALUES('name','ic',0,X'02040200');
INSERT INTO catalog_grams VALUES('name','ice',0,X'02040200');
INSERT INTO catalog_grams VALUES('name','ods',0,X'02041e00');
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
INSERT INTO catalog_grams VALUES('category','12',0,X'02041400');
INSERT INTO catalog_grams VALUES('category','13',0,X'02041400');
INSERT INTO catalog_grams VALUES('name','ar',0,X'02040800');
INSERT INTO catalog_grams VALUES('name','art',0,X'02040800');
INSERT INTO catalog_grams VALUES('name','car',0,X'02040800');
INSERT INTO catalog_grams VALUES('name','rt',0,X'02040800');
INSERT INTO catalog_grams VALUES('name','rts',0,X'02040800');
INSERT INTO catalog_grams VALUES('name','ds_or',0,X'02041000');
INSERT INTO catalog_grams VALUES('name','er_',0,X'02041000');
INSERT INTO catalog_grams VALUES('name','er_lo',0,X'02041000');
INSERT INTO catalog_grams VALUES('name','r_',0,X'02041000');
INSERT INTO catalog_grams VALUES('name','r_l',0,X'02041000');
INSERT INTO catalog_grams VALUES('name','s_o',0,X'02041000');
INSERT INTO catalog_grams VALUES('name','b',0,X'02042000');
INSERT INTO catalog_grams VALUES('name','bu',0,X'02042000');
INSERT INTO catalog_grams VALUES('name','b',0,X'02042000');
INSERT INTO catalog_grams VALUES('name','bu',0,X'02042000');
INSERT INTO catalog_grams VALUES('name','bus',0,X'02042000');
INSERT INTO catalog_grams VALUES('name','sy',0,X'02042000');
INSERT INTO catalog_grams VALUES('name','sy_',0,X'02042000');
INSERT INTO catalog_grams VALUES('name','sy_us',0,X'02042000');
INSERT INTO catalog_grams VALUES('name','usy',0,X'02042000');
INSERT INTO catalog_grams VALUES('name','y_u',0,X'02042000');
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
INSERT INTO catalog_grams VALUES('notes','日',0,X'02041190');
INSERT INTO catalog_grams VALUES('notes','日报',0,X'010080');
INSERT INTO catalog_grams VALUES('notes','付',0,X'010020');
INSERT INTO catalog_grams VALUES('notes','付流',0,X'010020');
INSERT INTO catalog_grams VALUES('notes','分',0,X'02041000');
INSERT INTO catalog_grams VALUES('notes','分表',0,X'02041000');
INSERT INTO catalog_grams VALUES('notes','单',0,X'02041080');
INSERT INTO catalog_grams VALUES('notes','单日',0,X'02041000');
INSERT INTO catalog_grams VALUES('notes','品',0,X'02040404');
INSERT INTO catalog_grams VALUES('notes','品类',0,X'02040400');
INSERT INTO catalog_grams VALUES('notes','售',0,X'02040100');
INSERT INTO catalog_grams VALUES('notes','售汇',0,X'02040100');
INSERT INTO catalog_grams VALUES('notes','商',0,X'02040404');
INSERT INTO catalog_grams VALUES('notes','商品',0,X'02040404');
INSERT INTO catalog_grams VALUES('notes','地',0,X'010002');
INSERT INTO catalog_grams VALUES('notes','地址',0,X'010002');
INSERT INTO catalog_grams VALUES('notes','址',0,X'010002');
INSERT INTO catalog_grams VALUES('notes','存',0,X'010010');
INSERT INTO catalog_grams VALUES('notes','库',0,X'010010');
INSERT INTO catalog_grams VALUES('notes','库存',0,X'010010');
INSERT INTO catalog_grams VALUES('notes','志',0,X'02041000');
INSERT INTO catalog_grams VALUES('notes','志（',0,X'02041000');
INSERT INTO catalog_grams VALUES('notes','总',0,X'02040100');
INSERT INTO catalog_grams VALUES('notes','户',0,X'02041040');
INSERT INTO catalog_grams VALUES('notes','户分',0,X'02041000');
INSERT INTO catalog_grams VALUES('notes','按',0,X'02041000');
INSERT INTO catalog_grams VALUES('notes','按用',0,X'02041000');
INSERT INTO catalog_grams VALUES('notes','支',0,X'010020');
INSERT INTO catalog_grams VALUES('notes','支付',0,X'010020');
INSERT INTO catalog_grams VALUES('notes','收',0,X'010002');
INSERT INTO catalog_grams VALUES('notes','收货',0,X'010002');
INSERT INTO catalog_grams VALUES('notes','日库',0,X'010010');
INSERT INTO catalog_grams VALUES('notes','日志',0,X'02041000');
INSERT INTO catalog_grams VALUES('notes','日销',0,X'02040100');
INSERT INTO catalog_grams VALUES('notes','每',0,X'02040110');
INSERT INTO catalog_grams VALUES('notes','每日',0,X'02040110');
INSERT INTO catalog_grams VALUES('notes','水',0,X'010020');
INSERT INTO catalog_grams VALUES('notes','汇',0,X'02040100');
INSERT INTO catalog_grams VALUES('notes','汇总',0,X'02040100');
INSERT INTO catalog_grams VALUES('notes','流',0,X'010020');
INSERT INTO catalog_grams VALUES('notes','流水',0,X'010020');
INSERT INTO catalog_grams VALUES('notes','用',0,X'02041040');
INSERT INTO catalog_grams VALUES('notes','用户',0,X'02041040');
INSERT INTO catalog_grams VALUES('notes','目',0,X'02040400');
INSERT INTO catalog_grams VALUES('notes','类',0,X'02040400');
INSERT INTO catalog_grams VALUES('notes','类目',0,X'02040400');
INSERT INTO catalog_grams VALUES('notes','表',0,X'02041000');
INSERT INTO catalog_grams VALUES('notes','表）',0,X'02041000');
INSERT INTO catalog_grams VALUES('notes','订',0,X'02041080');
INSERT INTO catalog_grams VALUES('notes','订单',0,X'02041080');
INSERT INTO catalog_grams VALUES('notes','货',0,X'010002');
INSERT INTO catalog_grams VALUES('notes','货地',0,X'010002');
INSERT INTO catalog_grams VALUES('notes','销',0,X'02040100');
INSERT INTO catalog_grams VALUES('notes','销售',0,X'02040100');
INSERT INTO catalog_grams VALUES('notes','（',0,X'02041000');
INSERT INTO catalog_grams VALUES('notes','（按',0,X'02041000');
INSERT INTO catalog_grams VALUES('notes','）',0,X'02041000');
INSERT INTO catalog_grams VALUES('columns','1',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','2',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','3',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','9',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','_',0,X'02041cfe');
INSERT INTO catalog_grams VALUES('columns','_a',0,X'0204106c');
INSERT INTO catalog_grams VALUES('columns','_ad',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','_ag',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','_at',0,X'02041064');
INSERT INTO catalog_grams VALUES('columns','_b',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','_by',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','_c',0,X'02040802');
INSERT INTO catalog_grams VALUES('columns','_ci',0,X'02040800');
INSERT INTO catalog_grams VALUES('columns','_cr',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','_d',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','_da',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','_i',0,X'02041c34');
INSERT INTO catalog_grams VALUES('columns','_id',0,X'02041c34');
INSERT INTO catalog_grams VALUES('columns','_k',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','_kg',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','_l',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','_lo',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','_m',0,X'010082');
INSERT INTO catalog_grams VALUES('columns','_mo',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','_ms',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','_n',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','_no',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','_p',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','_ph',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','_r',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','_re',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','_s',0,X'01000c');
INSERT INTO catalog_grams VALUES('columns','_sa',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','_se',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','_u',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','_us',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','a',0,X'02041dfe');
INSERT INTO catalog_grams VALUES('columns','ac',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','act',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','ad',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','add',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','ag',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','age',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','ai',0,X'010060');
INSERT INTO catalog_grams VALUES('columns','aid',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','ail',0,X'010040');
INSERT INTO catalog_grams VALUES('columns','al',0,X'01002c');
INSERT INTO catalog_grams VALUES('columns','al_',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','al_no',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','ale',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','am',0,X'020405e4');
INSERT INTO catalog_grams VALUES('columns','ame',0,X'02040444');
INSERT INTO catalog_grams VALUES('columns','amo',0,X'020401a0');
INSERT INTO catalog_grams VALUES('columns','an',0,X'02040830');
INSERT INTO catalog_grams VALUES('columns','ang',0,X'02040800');
INSERT INTO catalog_grams VALUES('columns','ann',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','ant',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','ar',0,X'02041480');
INSERT INTO catalog_grams VALUES('columns','ard',0,X'02041000');
INSERT INTO catalog_grams VALUES('columns','are',0,X'02040400');
INSERT INTO catalog_grams VALUES('columns','ark',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','at',0,X'020410fe');
INSERT INTO catalog_grams VALUES('columns','at_',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','at_da',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','ate',0,X'020410c6');
INSERT INTO catalog_grams VALUES('columns','att',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','atu',0,X'010088');
INSERT INTO catalog_grams VALUES('columns','ay',0,X'010050');
INSERT INTO catalog_grams VALUES('columns','b',0,X'01004c');
INSERT INTO catalog_grams VALUES('columns','bi',0,X'010040');
INSERT INTO catalog_grams VALUES('columns','bir',0,X'010040');
INSERT INTO catalog_grams VALUES('columns','bo',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','bod',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','bu',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','but',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','by',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','byt',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','c',0,X'02041afe');
INSERT INTO catalog_grams VALUES('columns','ca',0,X'01000c');
INSERT INTO catalog_grams VALUES('columns','cal',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','cat',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','ce',0,X'02040204');
INSERT INTO catalog_grams VALUES('columns','ch',0,X'02040820');
INSERT INTO catalog_grams VALUES('columns','cha',0,X'02040820');
INSERT INTO catalog_grams VALUES('columns','ci',0,X'02040802');
INSERT INTO catalog_grams VALUES('columns','cit',0,X'02040802');
INSERT INTO catalog_grams VALUES('columns','co',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','con',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','cr',0,X'020410c6');
INSERT INTO catalog_grams VALUES('columns','cre',0,X'020410c6');
INSERT INTO catalog_grams VALUES('columns','ct',0,X'010012');
INSERT INTO catalog_grams VALUES('columns','ct_',0,X'010012');
INSERT INTO catalog_grams VALUES('columns','ct_id',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','ct_ph',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','d',0,X'02043ffe');
INSERT INTO catalog_grams VALUES('columns','d_',0,X'020410e4');
INSERT INTO catalog_grams VALUES('columns','d_a',0,X'02041064');
INSERT INTO catalog_grams VALUES('columns','d_m',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','da',0,X'0100d4');
INSERT INTO catalog_grams VALUES('columns','dat',0,X'0100c4');
INSERT INTO catalog_grams VALUES('columns','day',0,X'010050');
INSERT INTO catalog_grams VALUES('columns','dd',0,X'010018');
INSERT INTO catalog_grams VALUES('columns','ddr',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','de',0,X'02041120');
INSERT INTO catalog_grams VALUES('columns','der',0,X'02041120');
INSERT INTO catalog_grams VALUES('columns','di',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','dif',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','dr',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','du',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','duc',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','dy',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','dy_',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','dy_by',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','d）',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','e',0,X'02041fee');
INSERT INTO catalog_grams VALUES('columns','e_',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','e_a',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','e_l',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','e_u',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','ea',0,X'020410c6');
INSERT INTO catalog_grams VALUES('columns','eat',0,X'020410c6');
INSERT INTO catalog_grams VALUES('columns','ed',0,X'020418c6');
INSERT INTO catalog_grams VALUES('columns','ed_',0,X'020410c4');
INSERT INTO catalog_grams VALUES('columns','ed_at',0,X'02041044');
INSERT INTO catalog_grams VALUES('columns','ed_ms',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','ef',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','efe',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','eg',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','ego',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','ei',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','eig',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','el',0,X'02040160');
INSERT INTO catalog_grams VALUES('columns','em',0,X'0100c8');
INSERT INTO catalog_grams VALUES('columns','ema',0,X'0100c0');
INSERT INTO catalog_grams VALUES('columns','emo',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','en',0,X'02040408');
INSERT INTO catalog_grams VALUES('columns','ent',0,X'02040408');
INSERT INTO catalog_grams VALUES('columns','eq',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','equ',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','er',0,X'02041928');
INSERT INTO catalog_grams VALUES('columns','er_',0,X'02041828');
INSERT INTO catalog_grams VALUES('columns','er_ag',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','er_ci',0,X'02040800');
INSERT INTO catalog_grams VALUES('columns','er_id',0,X'02041020');
INSERT INTO catalog_grams VALUES('columns','ere',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','eri',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','ers',0,X'02040100');
INSERT INTO catalog_grams VALUES('columns','es',0,X'0204080c');
INSERT INTO catalog_grams VALUES('columns','es_',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','es_se',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','est',0,X'02040808');
INSERT INTO catalog_grams VALUES('columns','ev',0,X'02040140');
INSERT INTO catalog_grams VALUES('columns','eve',0,X'02040140');
INSERT INTO catalog_grams VALUES('columns','f',0,X'01000a');
INSERT INTO catalog_grams VALUES('columns','fe',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','fer',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','fi',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','fie',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','g',0,X'0204080e');
INSERT INTO catalog_grams VALUES('columns','ge',0,X'02040808');
INSERT INTO catalog_grams VALUES('columns','ged',0,X'02040800');
INSERT INTO catalog_grams VALUES('columns','gen',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','gh',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','ght',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','gm',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','gmt',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','go',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','gor',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','h',0,X'0204186e');
INSERT INTO catalog_grams VALUES('columns','ha',0,X'02041820');
INSERT INTO catalog_grams VALUES('columns','han',0,X'02040820');
INSERT INTO catalog_grams VALUES('columns','har',0,X'02041000');
INSERT INTO catalog_grams VALUES('columns','hd',0,X'010040');
INSERT INTO catalog_grams VALUES('columns','hda',0,X'010040');
INSERT INTO catalog_grams VALUES('columns','ho',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','hon',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','ht',0,X'01000c');
INSERT INTO catalog_grams VALUES('columns','ht_',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','ht_kg',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','htt',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','i',0,X'02043efe');
INSERT INTO catalog_grams VALUES('columns','ia',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','ial',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','ib',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','ibu',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','ic',0,X'02040204');
INSERT INTO catalog_grams VALUES('columns','ice',0,X'02040204');
INSERT INTO catalog_grams VALUES('columns','id',0,X'02043ef6');
INSERT INTO catalog_grams VALUES('columns','id_',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','id_at',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','ie',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','ied',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','if',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','ifi',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','ig',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','igh',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','il',0,X'010040');
INSERT INTO catalog_grams VALUES('columns','im',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','ime',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','ir',0,X'010040');
INSERT INTO catalog_grams VALUES('columns','irt',0,X'010040');
INSERT INTO catalog_grams VALUES('columns','it',0,X'02040812');
INSERT INTO catalog_grams VALUES('columns','ity',0,X'02040812');
INSERT INTO catalog_grams VALUES('columns','k',0,X'010084');
INSERT INTO catalog_grams VALUES('columns','kg',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','l',0,X'0204016c');
INSERT INTO catalog_grams VALUES('columns','l_',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','l_n',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','le',0,X'02040144');
INSERT INTO catalog_grams VALUES('columns','lev',0,X'02040140');
INSERT INTO catalog_grams VALUES('columns','lo',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','loc',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','m',0,X'020405fe');
INSERT INTO catalog_grams VALUES('columns','ma',0,X'0100c0');
INSERT INTO catalog_grams VALUES('columns','mai',0,X'010040');
INSERT INTO catalog_grams VALUES('columns','mar',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','md',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','mdd',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','me',0,X'0204044c');
INSERT INTO catalog_grams VALUES('columns','me_',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','me_lo',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','mm',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','mmd',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','mo',0,X'020401aa');
INSERT INTO catalog_grams VALUES('columns','mod',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','mot',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','mou',0,X'020401a0');
INSERT INTO catalog_grams VALUES('columns','ms',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','mt',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','mt_',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','mt_cr',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','mt_mo',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','n',0,X'02042dfe');
INSERT INTO catalog_grams VALUES('columns','n_',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','n_s',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','na',0,X'02040444');
INSERT INTO catalog_grams VALUES('columns','nam',0,X'02040444');
INSERT INTO catalog_grams VALUES('columns','ne',0,X'02040822');
INSERT INTO catalog_grams VALUES('columns','nel',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','ner',0,X'02040800');
INSERT INTO catalog_grams VALUES('columns','ng',0,X'02040800');
INSERT INTO catalog_grams VALUES('columns','nge',0,X'02040800');
INSERT INTO catalog_grams VALUES('columns','nn',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','nne',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','no',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','nt',0,X'020405ba');
INSERT INTO catalog_grams VALUES('columns','nt_',0,X'02040400');
INSERT INTO catalog_grams VALUES('columns','nt_id',0,X'02040400');
INSERT INTO catalog_grams VALUES('columns','nta',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','nti',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','o',0,X'020419be');
INSERT INTO catalog_grams VALUES('columns','oc',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','oca',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','od',0,X'01001a');
INSERT INTO catalog_grams VALUES('columns','odi',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','odu',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','ody',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','on',0,X'010006');
INSERT INTO catalog_grams VALUES('columns','on_',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','on_sa',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','one',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','ont',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','or',0,X'02041124');
INSERT INTO catalog_grams VALUES('columns','ord',0,X'02041120');
INSERT INTO catalog_grams VALUES('columns','ory',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','ot',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','ote',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','ou',0,X'020401a0');
INSERT INTO catalog_grams VALUES('columns','oun',0,X'020401a0');
INSERT INTO catalog_grams VALUES('columns','ow',0,X'02040800');
INSERT INTO catalog_grams VALUES('columns','own',0,X'02040800');
INSERT INTO catalog_grams VALUES('columns','p',0,X'020417fe');
INSERT INTO catalog_grams VALUES('columns','p_',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','p_r',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','p_u',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','pa',0,X'02040420');
INSERT INTO catalog_grams VALUES('columns','pai',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','par',0,X'02040400');
INSERT INTO catalog_grams VALUES('columns','pd',0,X'0100c4');
INSERT INTO catalog_grams VALUES('columns','pda',0,X'0100c4');
INSERT INTO catalog_grams VALUES('columns','ph',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','pho',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','pr',0,X'02040214');
INSERT INTO catalog_grams VALUES('columns','pri',0,X'02040204');
INSERT INTO catalog_grams VALUES('columns','pro',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','pt',0,X'020411ea');
INSERT INTO catalog_grams VALUES('columns','q',0,X'010018');
INSERT INTO catalog_grams VALUES('columns','qu',0,X'010018');
INSERT INTO catalog_grams VALUES('columns','qua',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','que',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','r',0,X'02041ffe');
INSERT INTO catalog_grams VALUES('columns','r_',0,X'02041828');
INSERT INTO catalog_grams VALUES('columns','r_a',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','r_c',0,X'02040800');
INSERT INTO catalog_grams VALUES('columns','r_i',0,X'02041020');
INSERT INTO catalog_grams VALUES('columns','rd',0,X'02041120');
INSERT INTO catalog_grams VALUES('columns','rde',0,X'02041120');
INSERT INTO catalog_grams VALUES('columns','re',0,X'02041cce');
INSERT INTO catalog_grams VALUES('columns','rea',0,X'020410c6');
INSERT INTO catalog_grams VALUES('columns','ref',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','rem',0,X'010088');
INSERT INTO catalog_grams VALUES('columns','ren',0,X'02040400');
INSERT INTO catalog_grams VALUES('columns','req',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','rer',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','res',0,X'02040800');
INSERT INTO catalog_grams VALUES('columns','ri',0,X'02040224');
INSERT INTO catalog_grams VALUES('columns','ria',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','rib',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','ric',0,X'02040204');
INSERT INTO catalog_grams VALUES('columns','rk',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','ro',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','rod',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','rs',0,X'02040100');
INSERT INTO catalog_grams VALUES('columns','rt',0,X'010040');
INSERT INTO catalog_grams VALUES('columns','rth',0,X'010040');
INSERT INTO catalog_grams VALUES('columns','ry',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','ry_',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','ry_id',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','s',0,X'020419bc');
INSERT INTO catalog_grams VALUES('columns','s_',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','s_s',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','sa',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','sal',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','se',0,X'010028');
INSERT INTO catalog_grams VALUES('columns','sen',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','ser',0,X'010028');
INSERT INTO catalog_grams VALUES('columns','sh',0,X'02041000');
INSERT INTO catalog_grams VALUES('columns','sha',0,X'02041000');
INSERT INTO catalog_grams VALUES('columns','st',0,X'02040898');
INSERT INTO catalog_grams VALUES('columns','sta',0,X'010098');
INSERT INTO catalog_grams VALUES('columns','t',0,X'02041dfe');
INSERT INTO catalog_grams VALUES('columns','t_',0,X'02040416');
INSERT INTO catalog_grams VALUES('columns','t_c',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','t_d',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','t_i',0,X'02040410');
INSERT INTO catalog_grams VALUES('columns','t_k',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','t_m',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','t_p',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','ta',0,X'01009a');
INSERT INTO catalog_grams VALUES('columns','tac',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','tat',0,X'010098');
INSERT INTO catalog_grams VALUES('columns','te',0,X'020410ce');
INSERT INTO catalog_grams VALUES('columns','te_',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','te_ad',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','te_us',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','ted',0,X'020410c4');
INSERT INTO catalog_grams VALUES('columns','teg',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','tes',0,X'01000c');
INSERT INTO catalog_grams VALUES('columns','th',0,X'010040');
INSERT INTO catalog_grams VALUES('columns','thd',0,X'010040');
INSERT INTO catalog_grams VALUES('columns','ti',0,X'010018');
INSERT INTO catalog_grams VALUES('columns','tim',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','tit',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','tp',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','tp_',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','tp_re',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','tp_us',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','tr',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','tri',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','tt',0,X'01000c');
INSERT INTO catalog_grams VALUES('columns','ttp',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','ttr',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','tu',0,X'010088');
INSERT INTO catalog_grams VALUES('columns','tus',0,X'010088');
INSERT INTO catalog_grams VALUES('columns','ty',0,X'02040812');
INSERT INTO catalog_grams VALUES('columns','u',0,X'020421fe');
INSERT INTO catalog_grams VALUES('columns','ua',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','uan',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','uc',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','uct',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','ue',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','ues',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','ui',0,X'020420c2');
INSERT INTO catalog_grams VALUES('columns','uid',0,X'020420c2');
INSERT INTO catalog_grams VALUES('columns','un',0,X'020401a0');
INSERT INTO catalog_grams VALUES('columns','unt',0,X'020401a0');
INSERT INTO catalog_grams VALUES('columns','up',0,X'0100c4');
INSERT INTO catalog_grams VALUES('columns','upd',0,X'0100c4');
INSERT INTO catalog_grams VALUES('columns','us',0,X'010088');
INSERT INTO catalog_grams VALUES('columns','use',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','ut',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','ute',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','v',0,X'02040140');
INSERT INTO catalog_grams VALUES('columns','ve',0,X'02040140');
INSERT INTO catalog_grams VALUES('columns','vel',0,X'02040140');
INSERT INTO catalog_grams VALUES('columns','w',0,X'02040804');
INSERT INTO catalog_grams VALUES('columns','we',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','wei',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','wn',0,X'02040800');
INSERT INTO catalog_grams VALUES('columns','wne',0,X'02040800');
INSERT INTO catalog_grams VALUES('columns','y',0,X'0204085e');
INSERT INTO catalog_grams VALUES('columns','y_',0,X'01000c');
INSERT INTO catalog_grams VALUES('columns','y_b',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','y_i',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','ym',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','ymm',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','yt',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','yte',0,X'010008');
INSERT INTO catalog_grams VALUES('columns','yy',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','yym',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','yyy',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','上',0,X'02040404');
INSERT INTO catalog_grams VALUES('columns','上架',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','上级',0,X'02040400');
INSERT INTO catalog_grams VALUES('columns','下',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','下单',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','为',0,X'02040400');
INSERT INTO catalog_grams VALUES('columns','为空',0,X'02040400');
INSERT INTO catalog_grams VALUES('columns','买',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','买家',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','人',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','人电',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','付',0,X'0100a0');
INSERT INTO catalog_grams VALUES('columns','付方',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','付时',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','付流',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','付金',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','付，',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','件',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','件人',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','价',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','价（',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','会',0,X'02040140');
INSERT INTO catalog_grams VALUES('columns','会员',0,X'02040140');
INSERT INTO catalog_grams VALUES('columns','作',0,X'02041000');
INSERT INTO catalog_grams VALUES('columns','作时',0,X'02041000');
INSERT INTO catalog_grams VALUES('columns','修',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','修改',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','元',0,X'020401a4');
INSERT INTO catalog_grams VALUES('columns','元）',0,X'020401a4');
INSERT INTO catalog_grams VALUES('columns','克',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','克）',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','册',0,X'010040');
INSERT INTO catalog_grams VALUES('columns','册时',0,X'010040');
INSERT INTO catalog_grams VALUES('columns','创',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','创建',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','初',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','初库',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','千',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','千克',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','单',0,X'020411a0');
INSERT INTO catalog_grams VALUES('columns','单号',0,X'020410a0');
INSERT INTO catalog_grams VALUES('columns','单数',0,X'02040100');
INSERT INTO catalog_grams VALUES('columns','单时',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','单金',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','发',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','发货',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','取',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','取消',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','号',0,X'020414f6');
INSERT INTO catalog_grams VALUES('columns','名',0,X'02040404');
INSERT INTO catalog_grams VALUES('columns','名称',0,X'02040404');
INSERT INTO catalog_grams VALUES('columns','否',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','否在',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','员',0,X'02040140');
INSERT INTO catalog_grams VALUES('columns','员等',0,X'02040140');
INSERT INTO catalog_grams VALUES('columns','品',0,X'010014');
INSERT INTO catalog_grams VALUES('columns','品名',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','品属',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','品编',0,X'010014');
INSERT INTO catalog_grams VALUES('columns','售',0,X'02040104');
INSERT INTO catalog_grams VALUES('columns','售价',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','售额',0,X'02040100');
INSERT INTO catalog_grams VALUES('columns','商',0,X'010014');
INSERT INTO catalog_grams VALUES('columns','商品',0,X'010014');
INSERT INTO catalog_grams VALUES('columns','在',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','在售',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','地',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','地址',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','址',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','址编',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','城',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','城市',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','存',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','家',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','家留',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','属',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','属性',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','已',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','已发',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','已取',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','已支',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','市',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','库',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','库存',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','建',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','建时',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','式',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','当',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','当日',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','待',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','待支',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','志',0,X'02041000');
INSERT INTO catalog_grams VALUES('columns','志编',0,X'02041000');
INSERT INTO catalog_grams VALUES('columns','态',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','态：',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','性',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','户',0,X'0100c2');
INSERT INTO catalog_grams VALUES('columns','户编',0,X'0100c2');
INSERT INTO catalog_grams VALUES('columns','操',0,X'02041000');
INSERT INTO catalog_grams VALUES('columns','操作',0,X'02041000');
INSERT INTO catalog_grams VALUES('columns','支',0,X'0100a0');
INSERT INTO catalog_grams VALUES('columns','支付',0,X'0100a0');
INSERT INTO catalog_grams VALUES('columns','收',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','收件',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','改',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','改时',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','数',0,X'02040100');
INSERT INTO catalog_grams VALUES('columns','新',0,X'0100c4');
INSERT INTO catalog_grams VALUES('columns','新时',0,X'0100c4');
INSERT INTO catalog_grams VALUES('columns','方',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','方式',0,X'010020');
INSERT INTO catalog_grams VALUES('columns','日',0,X'02041050');
INSERT INTO catalog_grams VALUES('columns','日志',0,X'02041000');
INSERT INTO catalog_grams VALUES('columns','日期',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','日（',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','时',0,X'020410e6');
INSERT INTO catalog_grams VALUES('columns','时间',0,X'020410e6');
INSERT INTO catalog_grams VALUES('columns','是',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','是否',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','昵',0,X'010040');
INSERT INTO catalog_grams VALUES('columns','昵称',0,X'010040');
INSERT INTO catalog_grams VALUES('columns','更',0,X'0100c4');
INSERT INTO catalog_grams VALUES('columns','更新',0,X'0100c4');
INSERT INTO catalog_grams VALUES('columns','期',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','期初',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','架',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','架时',0,X'010004');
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
INSERT INTO catalog_grams VALUES('columns','用',0,X'0100c2');
INSERT INTO catalog_grams VALUES('columns','用户',0,X'0100c2');
INSERT INTO catalog_grams VALUES('columns','电',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','电话',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','留',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','留言',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','目',0,X'02040404');
INSERT INTO catalog_grams VALUES('columns','目名',0,X'02040400');
INSERT INTO catalog_grams VALUES('columns','目编',0,X'02040404');
INSERT INTO catalog_grams VALUES('columns','目，',0,X'02040400');
INSERT INTO catalog_grams VALUES('columns','秒',0,X'020410c0');
INSERT INTO catalog_grams VALUES('columns','秒）',0,X'020410c0');
INSERT INTO catalog_grams VALUES('columns','称',0,X'02040444');
INSERT INTO catalog_grams VALUES('columns','空',0,X'02040400');
INSERT INTO catalog_grams VALUES('columns','等',0,X'02040140');
INSERT INTO catalog_grams VALUES('columns','等级',0,X'02040140');
INSERT INTO catalog_grams VALUES('columns','箱',0,X'010040');
INSERT INTO catalog_grams VALUES('columns','类',0,X'02040404');
INSERT INTO catalog_grams VALUES('columns','类目',0,X'02040404');
INSERT INTO catalog_grams VALUES('columns','级',0,X'02040540');
INSERT INTO catalog_grams VALUES('columns','级为',0,X'02040400');
INSERT INTO catalog_grams VALUES('columns','级类',0,X'02040400');
INSERT INTO catalog_grams VALUES('columns','统',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','统计',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','编',0,X'020414d6');
INSERT INTO catalog_grams VALUES('columns','编号',0,X'020414d6');
INSERT INTO catalog_grams VALUES('columns','言',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','计',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','计日',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','订',0,X'020411a0');
INSERT INTO catalog_grams VALUES('columns','订单',0,X'020411a0');
INSERT INTO catalog_grams VALUES('columns','话',0,X'010002');
INSERT INTO catalog_grams VALUES('columns','货',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','货，',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','邮',0,X'010040');
INSERT INTO catalog_grams VALUES('columns','邮箱',0,X'010040');
INSERT INTO catalog_grams VALUES('columns','重',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','重量',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','量',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','量（',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','金',0,X'0100a0');
INSERT INTO catalog_grams VALUES('columns','金额',0,X'0100a0');
INSERT INTO catalog_grams VALUES('columns','销',0,X'02040100');
INSERT INTO catalog_grams VALUES('columns','销售',0,X'02040100');
INSERT INTO catalog_grams VALUES('columns','间',0,X'020410e6');
INSERT INTO catalog_grams VALUES('columns','间（',0,X'020410c0');
INSERT INTO catalog_grams VALUES('columns','顶',0,X'02040400');
INSERT INTO catalog_grams VALUES('columns','顶级',0,X'02040400');
INSERT INTO catalog_grams VALUES('columns','额',0,X'020401a0');
INSERT INTO catalog_grams VALUES('columns','额（',0,X'020401a0');
INSERT INTO catalog_grams VALUES('columns','（',0,X'020411f4');
INSERT INTO catalog_grams VALUES('columns','（y',0,X'010010');
INSERT INTO catalog_grams VALUES('columns','（元',0,X'020401a4');
INSERT INTO catalog_grams VALUES('columns','（千',0,X'010004');
INSERT INTO catalog_grams VALUES('columns','（毫',0,X'010080');
INSERT INTO catalog_grams VALUES('columns','（秒',0,X'02041040');
INSERT INTO catalog_grams VALUES('columns','）',0,X'020411f4');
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
INSERT INTO filings VALUES(5,1,NULL);
INSERT INTO filings VALUES(6,2,NULL);
INSERT INTO filings VALUES(7,3,NULL);
INSERT INTO filings VALUES(8,4,NULL);
INSERT INTO filings VALUES(10,5,NULL);
INSERT INTO filings VALUES(4,6,NULL);
INSERT INTO filings VALUES(9,7,NULL);
INSERT INTO filings VALUES(11,8,NULL);
INSERT INTO filings VALUES(13,10,NULL);
INSERT INTO filings VALUES(13,12,NULL);
INSERT INTO filings VALUES(15,5,NULL);
INSERT INTO filings VALUES(14,9,1);
CREATE TABLE category_members (
    table_id    BIGINT NOT NULL REFERENCES catalog_tables (id) ON DELETE CASCADE,
    category_id BIGINT NOT NULL REFERENCES categories (id) ON DELETE CASCADE,
    table_name  TEXT NOT NULL,
    PRIMARY KEY (table_id, category_id)
);
INSERT INTO category_members VALUES(1,5,'sample_addresses');
INSERT INTO category_members VALUES(1,4,'sample_addresses');
INSERT INTO category_members VALUES(1,3,'sample_addresses');
INSERT INTO category_members VALUES(1,1,'sample_addresses');
INSERT INTO category_members VALUES(2,6,'sample_products');
INSERT INTO category_members VALUES(2,3,'sample_products');
INSERT INTO category_members VALUES(2,1,'sample_products');
INSERT INTO category_members VALUES(3,7,'sample_access_log');
INSERT INTO category_members VALUES(3,3,'sample_access_log');
INSERT INTO category_members VALUES(3,1,'sample_access_log');
INSERT INTO category_members VALUES(4,8,'sample_stock');
INSERT INTO category_members VALUES(4,6,'sample_stock');
INSERT INTO category_members VALUES(4,3,'sample_stock');
INSERT INTO category_members VALUES(4,1,'sample_stock');
INSERT INTO category_members VALUES(6,4,'sample_users');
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
INSERT INTO category_members VALUES(12,13,'ods_order_log');
INSERT INTO category_members VALUES(12,12,'ods_order_log');
INSERT INTO category_members VALUES(12,1,'ods_order_log');
INSERT INTO category_members VALUES(13,2,'busy_users');
INSERT INTO category_members VALUES(13,1,'busy_users');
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
INSERT INTO job_targets VALUES(15,1,'Sample shop/Users/Addresses',5);
INSERT INTO job_targets VALUES(14,2,'Sample shop/Products',6);
INSERT INTO job_targets VALUES(21,3,'Sample shop/Logs',7);
INSERT INTO job_targets VALUES(16,4,'Sample shop/Products/Stock',8);
INSERT INTO job_targets VALUES(17,5,'Sample shop/Orders/Payments',10);
INSERT INTO job_targets VALUES(18,6,'Sample shop/Users',4);
INSERT INTO job_targets VALUES(19,7,'Sample shop/Orders',9);
INSERT INTO job_targets VALUES(20,8,'Sample shop/Reports',11);
INSERT INTO job_targets VALUES(25,9,'',NULL);
INSERT INTO job_targets VALUES(22,10,'ODS/Shop',13);
INSERT INTO job_targets VALUES(24,11,'',NULL);
INSERT INTO job_targets VALUES(23,12,'ODS/Shop',13);
INSERT INTO job_targets VALUES(28,13,'',NULL);
CREATE TABLE catalog_refreshes (
    connection_id      BIGINT PRIMARY KEY REFERENCES connections (id) ON DELETE CASCADE,
    connection_version INTEGER NOT NULL,
    pending            BOOLEAN NOT NULL,
    asked_at           TIMESTAMP NOT NULL,
    succeeded_at       TIMESTAMP,
    error              TEXT
);
INSERT INTO catalog_refreshes VALUES(2,1,0,'2027-01-02 19:39:41.40269+00:00','2027-01-02 19:39:41.412259+00:00',NULL);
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
INSERT INTO queries VALUES(1,2,'demo','SELECT 1',0,'202701021939436641b6aeef115','succeeded',NULL,'2027-01-02 19:39:43.000378+00:00');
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
INSERT INTO migrations VALUES(2,'shop-logs','{"name":"shop-logs","source":{"connection":"sample","tables":["categories","order_log"],"shards":[{"name":"order_log","tables":["order_log_??"]}],"exclude":["action"]},"target":{"connection":"sandbox","table":"ods_{table}"},"deletes":"remove","schedule":"0 2 * * *","category":"ODS/Shop","overrides":{"order_log":{"mode":"window","created":{"column":"created_at","unit":"seconds"}}}}',1,1,2,'[{"table":"addresses"},{"table":"categories"},{"table":"legacy_records"},{"table":"order_items"},{"table":"order_log_00"},{"table":"order_log_01"},{"table":"order_log_02"},{"table":"order_log_03"},{"table":"orders"},{"table":"page_views"},{"table":"paid_orders"},{"table":"payments"},{"table":"products"},{"table":"reviews"},{"table":"stock_daily"},{"table":"tmp_price_import"},{"table":"users"}]',NULL,'2027-01-02 19:39:42.321415+00:00','2027-01-02 19:39:42.321393+00:00');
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
INSERT INTO migration_tables VALUES(2,'order_log',23,'order_log','{"name":"shop-logs.order_log","source":{"connection":"sample","shards":[{"table":"order_log_00"},{"table":"order_log_01"},{"table":"order_log_02"},{"table":"order_log_03"}],"shard_column":"shard","exclude":["action"]},"target":{"connection":"sandbox","table":"ods_order_log"},"mode":"window","created":{"column":"created_at","unit":"seconds"},"schedule":"0 2 * * *","category":"ODS/Shop"}','{"mode":"replace","key":["id"],"created":{"column":"created_at","unit":"seconds"},"reason":{"text":"No column tells when a row last changed, so it is copied whole."},"time_columns":[{"column":"order_id","unit":"yyyymmddhhmi","sample":"202701020006","sample_date":"2027-01-02 00:06:00"},{"column":"created_at","unit":"seconds","sample":"1798863005","sample_date":"2027-01-02 12:10:05"}]}',0);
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
INSERT INTO migration_drafts VALUES(1,NULL,0,'{"name":"drafted","source":{"connection":"mongo","tables":["*"]},"target":{"connection":"sandbox","table":"ods_{table}"},"mode":"auto","schedule":"0 2 * * *"}',0,4,2,NULL,NULL,NULL,0,'editor','2027-01-02 19:39:43.426176+00:00');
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
INSERT INTO job_days VALUES(15,'20270102',2,'succeeded',0,'2027-01-02 18:00:00+00:00',18,72);
INSERT INTO job_days VALUES(14,'20270102',1,'succeeded',0,'2027-01-02 18:00:00+00:00',36,110);
INSERT INTO job_days VALUES(21,'20270102',8,'succeeded',0,'2027-01-02 16:00:00+00:00',432,180);
INSERT INTO job_days VALUES(16,'20270102',3,'succeeded',0,'2027-01-02 18:00:00+00:00',10,114);
INSERT INTO job_days VALUES(17,'20270102',4,'succeeded',0,'2027-01-02 18:00:00+00:00',25,184);
INSERT INTO job_days VALUES(18,'20270102',5,'succeeded',0,'2027-01-02 18:00:00+00:00',18,195);
INSERT INTO job_days VALUES(19,'20270102',6,'succeeded',0,'2027-01-02 18:00:00+00:00',36,145);
INSERT INTO job_days VALUES(20,'20270102',7,'succeeded',0,'2027-01-02 18:00:00+00:00',0,26);
INSERT INTO job_days VALUES(26,'20270102',13,'failed',0,'2027-01-02 16:00:00+00:00',0,0);
INSERT INTO job_days VALUES(25,'20270102',16,'succeeded',1,'2027-01-02 16:00:00+00:00',1,22);
INSERT INTO job_days VALUES(22,'20270102',10,'succeeded',0,'2027-01-02 18:00:00+00:00',8,90);
INSERT INTO job_days VALUES(27,'20270102',18,'failed',0,'2027-01-02 16:00:00+00:00',0,0);
INSERT INTO job_days VALUES(24,'20270101',11,'succeeded',0,'2027-01-02 03:30:00+00:00',1,180);
INSERT INTO job_days VALUES(23,'20270102',9,'succeeded',0,'2027-01-02 18:00:00+00:00',61,189);
INSERT INTO job_days VALUES(28,'20270102',14,'succeeded',0,'2027-01-02 16:00:00+00:00',14,50);
CREATE TABLE day_totals (
    business_date TEXT PRIMARY KEY,
    rows_written  BIGINT NOT NULL,
    millis        BIGINT NOT NULL
);
INSERT INTO day_totals VALUES('20270102',659,1377);
INSERT INTO day_totals VALUES('20270101',1,180);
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
INSERT INTO alert_channels VALUES(1,'值班','dingtalk','zh-CN','["failure","lateness","schema_change","recovery"]',X'f0da09b5fca434b29f311c27119a33b64afaeafdd3c79be574f8abe0eb2d11063613b30338c307fabc87773d27507050e898989b06363a8577a3d77b64cb5d95231617fd2cd707ecd601f5a96bc611ff87182b53f1bf999fdc759761ccd3a6c4c41ca61e951bb52d539a3c',NULL,NULL,0,NULL,'2027-01-02 19:39:42.075003+00:00');
INSERT INTO alert_channels VALUES(2,'wecom','wecom','en','["lateness"]',X'9680b37b6bf96c678f91d5e86d2e5134e152336c06d9e12fde4a9781c4eeb50afc705c9e0b07cc2bbc4c44db1c1a933479d6ff4dc61b270b5ec484a73b19606e3b1aae2e0be732bf6686bc25',NULL,NULL,0,NULL,'2027-01-02 19:39:42.077517+00:00');
INSERT INTO alert_channels VALUES(3,'feishu','feishu','en','["recovery"]',X'b392e906c9f96fc253cf36ff01b743a1169cebc4c910af7024c0f4ce9f56bfbc15aae15be0a47ec2c5ebfe31ce4f41d26a9dbc65e3787ef7de6b339b12a14246e782b7d6f1601e3d3861dd5414c0c3988cb2eb322fe843df185d48cb893304b8cb09',NULL,NULL,0,NULL,'2027-01-02 19:39:42.079178+00:00');
INSERT INTO alert_channels VALUES(4,'hook','webhook','en','["schema_change"]',X'739ac9fa7f65489d5ae0b2fa917155b04b4c1c98a3c29ad9b1eeb27f93b2757f5a1b0da017c8bbebfadd03fa433306123b9c50ea92839c6b39233bd17954c1565bd76d73b984de1f684e936e1425b174398bc8fd435fb87853',NULL,NULL,0,NULL,'2027-01-02 19:39:42.080757+00:00');
INSERT INTO alert_channels VALUES(5,'mail','email','en','["lateness"]',X'0d952a940e409c9b9896e6309d620730730a41d5abadb85c038ca890e89d16b28bc1afaaa1e5b2e80553ebea438ea1a54c947c5046148ba9b2bfb69ed513ac1cea6b8581d63ddd3c6896bdd13714cef6f5461e7269f81c0a038ce88799ce104d5cd34414ae790c802af7a6d707f0d8bf67bfddd9fa3d777b23790dbbbd593fc6cc09fb25021a5bc46213e8b92b369bf4f4e421627886b7e9c21c4a795f1afe14d9959774352c38ad',NULL,NULL,0,NULL,'2027-01-02 19:39:42.082219+00:00');
CREATE TABLE pending_alerts (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    channel_id BIGINT NOT NULL REFERENCES alert_channels (id) ON DELETE CASCADE,
    event      TEXT NOT NULL,
    at         TIMESTAMP NOT NULL
);
INSERT INTO pending_alerts VALUES(1,1,'{"id":0,"topic":"failure","job":"strict-prices","business_date":"20270102","run_id":13,"cause":{"text":"Rows were rejected, or a check of the result failed."}}','2027-01-02 19:39:42.452329+00:00');
INSERT INTO pending_alerts VALUES(2,1,'{"id":0,"topic":"failure","job":"price-report","business_date":"20270102","run_id":15,"cause":{"text":"The table does not exist in MaxCompute."}}','2027-01-02 19:39:42.510438+00:00');
INSERT INTO pending_alerts VALUES(3,1,'{"id":0,"topic":"schema_change","job":"prices","business_date":"20270102","cause":{"text":"New in the source, and not read until someone approves: currency.","format":"New in the source, and not read until someone approves: %s.","args":["currency"]}}','2027-01-02 19:39:42.826684+00:00');
INSERT INTO pending_alerts VALUES(4,4,'{"id":0,"topic":"schema_change","job":"prices","business_date":"20270102","cause":{"text":"New in the source, and not read until someone approves: currency.","format":"New in the source, and not read until someone approves: %s.","args":["currency"]}}','2027-01-02 19:39:42.826824+00:00');
CREATE TABLE alert_marks (
    job_id       BIGINT PRIMARY KEY REFERENCES jobs (id) ON DELETE CASCADE,
    trouble_date TEXT NOT NULL,
    failure      TEXT NOT NULL,
    late_date    TEXT NOT NULL,
    changes      TEXT
);
INSERT INTO alert_marks VALUES(26,'20270102','20270102 Rows were rejected, or a check of the result failed.','',NULL);
INSERT INTO alert_marks VALUES(27,'20270102','20270102 The table does not exist in MaxCompute.','',NULL);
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
INSERT INTO uploads VALUES(2,'later.csv',5,'hgnl7kumv3wgukkpebyez6pbyz','host1','demo','{}',NULL,'2027-01-02 19:39:43.430851+00:00');
CREATE TABLE upload_states (
    target_key TEXT PRIMARY KEY,
    state      TEXT
);
INSERT INTO upload_states VALUES('127.0.0.1:35409/demo/default/sample_access_log','{"connection":"uploads","table":"access.log","baseline":["remote_addr","remote_user","time_local","request","status","body_bytes_sent","http_referer","http_user_agent"],"chosen":{"for":"4d771240e3617efa26f56ab5","mode":"append","created":{"column":"time_local"}},"target":{"name":"demo..sample_access_log","id":"6641b6aeeee28","created":true,"loaded":[{"source":"remote_addr","kind":"text","target":"remote_addr","mask":"hash","form":"STRING "},{"source":"remote_user","kind":"text","target":"remote_user","form":"STRING "},{"source":"time_local","kind":"instant","target":"time_local","form":"TIMESTAMP "},{"source":"request","kind":"text","target":"request","form":"STRING "},{"source":"status","kind":"integer","target":"status","form":"BIGINT "},{"source":"body_bytes_sent","kind":"integer","target":"body_bytes_sent","form":"BIGINT "},{"source":"http_referer","kind":"text","target":"http_referer","form":"STRING "},{"source":"http_user_agent","kind":"text","target":"http_user_agent","form":"STRING "}],"written":[{"source":"remote_addr","kind":"text","target":"remote_addr","mask":"hash","form":"STRING "},{"source":"remote_user","kind":"text","target":"remote_user","form":"STRING "},{"source":"time_local","kind":"instant","target":"time_local","form":"TIMESTAMP "},{"source":"request","kind":"text","target":"request","form":"STRING "},{"source":"status","kind":"integer","target":"status","form":"BIGINT "},{"source":"body_bytes_sent","kind":"integer","target":"body_bytes_sent","form":"BIGINT "},{"source":"http_referer","kind":"text","target":"http_referer","form":"STRING "},{"source":"http_user_agent","kind":"text","target":"http_user_agent","form":"STRING "}],"receipts":{"":[{"name":"access.log","stamp":"42498@1798918781586631033","rows":432,"sum":"1084086110382044122","marks":[3505785,5006384,6423462,8211662,15734133,21008244,32168614,40263963,59994228,81015893,81109633,96775941,101907857,108049092,111595664,111754499,113689135,117016536,121059719,137301857,137714910,160152459,178418234,184384227,194846900,210994473,212089712,224301294,227718434,254517884,270517480,281941772,287098443,291407199,310688390,341223317,344082889,354548909,375286830,381890562,385663759,386555282,386936782,398154121,399675686,408769579,416060825,418727142,424929157,465146345,467564378,471709146,475066506,507685397,520684197,521561538,522294437,531543122,547781423,549436758,550051111,563206853,583415471,594508723,594952071,597580039,600552242,601290839,647771383,691054383,698898328,701881219,702353786,708620545,713067446,714518108,726100821,733696836,737605440,752564878,754088317,757533442,764214407,768717779,777759481,842878718,854741838,865667203,872836788,882350630,884845715,888463224,897595465,902855959,903862979,912174453,918149469,935398630,945116174,949657206,966518403,993622684,994207200,997716508,1003986581,1039676780,1074956161,1077513449,1077934597,1078205580,1081274151,1102575886,1108113848,1124016700,1131674164,1146278949,1161386258,1194913569,1209615028,1211395007,1212977774,1215529805,1222216384,1243016240,1254152395,1254402986,1259105799,1267385075]}]},"layout":"5c82fec4085619eb81253611","manner":{"mode":"append","keeps":true,"zone":"Asia/Shanghai"},"server":{"name":"","type":"upload","path":"/srv/data/uploads/tlp7faq7rd3clttzbxqxiasday"},"reading":"bb02f70c6885274db698725987b929354f134292abb6c3f0","inner_rules":["remote_addr=hash"],"times":["time_local"],"reached":1798947581},"upload_rules":{"mask":{"remote_addr":"hash"}}}');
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
INSERT INTO river_leader VALUES('2027-01-02 19:39:41.381','2027-01-02 19:39:56.381','host1_2027_01_02T19_39_41_379098','default');
CREATE TABLE river_migration (
    line text NOT NULL,
    version integer NOT NULL,
    created_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
    CONSTRAINT line_length CHECK (length(line) > 0 AND length(line) < 128),
    CONSTRAINT version_gte_1 CHECK (version >= 1),
    PRIMARY KEY (line, version)
);
INSERT INTO river_migration VALUES('main',1,'2027-01-02 19:39:41');
INSERT INTO river_migration VALUES('main',2,'2027-01-02 19:39:41');
INSERT INTO river_migration VALUES('main',3,'2027-01-02 19:39:41');
INSERT INTO river_migration VALUES('main',4,'2027-01-02 19:39:41');
INSERT INTO river_migration VALUES('main',5,'2027-01-02 19:39:41');
INSERT INTO river_migration VALUES('main',6,'2027-01-02 19:39:41');
INSERT INTO river_migration VALUES('main',7,'2027-01-02 19:39:41');
INSERT INTO river_migration VALUES('main',8,'2027-01-02 19:39:41');
CREATE TABLE river_notification (
    id integer PRIMARY KEY AUTOINCREMENT,
    created_at timestamp NOT NULL DEFAULT (datetime('now', 'subsec')),
    payload text NOT NULL,
    topic text NOT NULL,
    CONSTRAINT topic_length CHECK (length(topic) > 0 AND length(topic) < 128)
);
INSERT INTO river_notification VALUES(1,'2027-01-02 19:39:41.559','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(2,'2027-01-02 19:39:41.564','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(3,'2027-01-02 19:39:41.598','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(4,'2027-01-02 19:39:41.695','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(5,'2027-01-02 19:39:41.696','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(6,'2027-01-02 19:39:41.697','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(7,'2027-01-02 19:39:41.724','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(8,'2027-01-02 19:39:41.923','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(9,'2027-01-02 19:39:42.341','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(10,'2027-01-02 19:39:42.343','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(11,'2027-01-02 19:39:42.347','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(12,'2027-01-02 19:39:42.351','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(13,'2027-01-02 19:39:42.355','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(14,'2027-01-02 19:39:42.459','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(15,'2027-01-02 19:39:42.498','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(16,'2027-01-02 19:39:42.773','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(17,'2027-01-02 19:39:42.777','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(18,'2027-01-02 19:39:42.826','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(19,'2027-01-02 19:39:43.438','{"queue": "default"}','river_insert');
CREATE TABLE river_queue (
    name text PRIMARY KEY NOT NULL,
    created_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
    metadata blob NOT NULL DEFAULT (jsonb('{}')),
    paused_at timestamp,
    updated_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP
);
INSERT INTO river_queue VALUES('default','2027-01-02 19:39:41.379',X'0c',NULL,'2027-01-02 19:39:41.379');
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
INSERT INTO river_job VALUES(1,X'9c6772756e5f69641331',1,'2027-01-02 19:39:41.606',X'cb1fc71d766d5f323032375f30315f30325431395f33395f34315f333739303938','2027-01-02 19:39:41.558',NULL,'2027-01-02 19:39:41.729','run',1,X'cc26c71272697665723a756e697175655f6e6f6e6365c71038306566353531346135653836353035',1,'default','completed','2027-01-02 19:39:41.558',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(2,X'9c6772756e5f69641332',1,'2027-01-02 19:39:41.606',X'cb1fc71d766d5f323032375f30315f30325431395f33395f34315f333739303938','2027-01-02 19:39:41.564',NULL,'2027-01-02 19:39:41.705','run',1,X'cc26c71272697665723a756e697175655f6e6f6e6365c71063646439653563393534623732613130',1,'default','completed','2027-01-02 19:39:41.564',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(3,X'9c6772756e5f69641338',1,'2027-01-02 19:39:41.606',X'cb1fc71d766d5f323032375f30315f30325431395f33395f34315f333739303938','2027-01-02 19:39:41.597',NULL,'2027-01-02 19:39:41.807','run',1,X'cc26c71272697665723a756e697175655f6e6f6e6365c71061383834643835626633333738373331',1,'default','completed','2027-01-02 19:39:41.597',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(4,X'9c6772756e5f69641333',1,'2027-01-02 19:39:41.711',X'cb1fc71d766d5f323032375f30315f30325431395f33395f34315f333739303938','2027-01-02 19:39:41.694',NULL,'2027-01-02 19:39:41.834','run',1,X'cc26c71272697665723a756e697175655f6e6f6e6365c71035623238613465663632663538353835',1,'default','completed','2027-01-02 19:39:41.694',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(5,X'9c6772756e5f69641334',1,'2027-01-02 19:39:41.711',X'cb1fc71d766d5f323032375f30315f30325431395f33395f34315f333739303938','2027-01-02 19:39:41.696',NULL,'2027-01-02 19:39:41.905','run',1,X'cc26c71272697665723a756e697175655f6e6f6e6365c71061373165356536333437343031323566',1,'default','completed','2027-01-02 19:39:41.696',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(6,X'9c6772756e5f69641335',1,'2027-01-02 19:39:41.711',X'cb1fc71d766d5f323032375f30315f30325431395f33395f34315f333739303938','2027-01-02 19:39:41.697',NULL,'2027-01-02 19:39:41.918','run',1,X'cc26c71272697665723a756e697175655f6e6f6e6365c71033383334646434333535356536366166',1,'default','completed','2027-01-02 19:39:41.697',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(7,X'9c6772756e5f69641336',1,'2027-01-02 19:39:41.766',X'cb1fc71d766d5f323032375f30315f30325431395f33395f34315f333739303938','2027-01-02 19:39:41.724',NULL,'2027-01-02 19:39:41.927','run',1,X'cc26c71272697665723a756e697175655f6e6f6e6365c71062363064636338643538353639356631',1,'default','completed','2027-01-02 19:39:41.724',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(8,X'9c6772756e5f69641337',1,'2027-01-02 19:39:41.928',X'cb1fc71d766d5f323032375f30315f30325431395f33395f34315f333739303938','2027-01-02 19:39:41.922',NULL,'2027-01-02 19:39:41.961','run',1,X'cc26c71272697665723a756e697175655f6e6f6e6365c71063323635643162653633613131373266',1,'default','completed','2027-01-02 19:39:41.922',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(9,X'9c6772756e5f69641339',1,'2027-01-02 19:39:42.390',X'cb1fc71d766d5f323032375f30315f30325431395f33395f34315f333739303938','2027-01-02 19:39:42.341',NULL,'2027-01-02 19:39:42.590','run',1,X'cc26c71272697665723a756e697175655f6e6f6e6365c71031653530363166383263636239353562',1,'default','completed','2027-01-02 19:39:42.341',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(10,X'ac6772756e5f6964233130',1,'2027-01-02 19:39:42.390',X'cb1fc71d766d5f323032375f30315f30325431395f33395f34315f333739303938','2027-01-02 19:39:42.342',NULL,'2027-01-02 19:39:42.503','run',1,X'cc26c71272697665723a756e697175655f6e6f6e6365c71039633562386632636663353865346465',1,'default','completed','2027-01-02 19:39:42.342',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(11,X'ac6772756e5f6964233131',1,'2027-01-02 19:39:42.390',X'cb1fc71d766d5f323032375f30315f30325431395f33395f34315f333739303938','2027-01-02 19:39:42.347',NULL,'2027-01-02 19:39:42.583','run',1,X'cc26c71272697665723a756e697175655f6e6f6e6365c71030323664656437613239353931376163',1,'default','completed','2027-01-02 19:39:42.347',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(12,X'ac6772756e5f6964233132',1,'2027-01-02 19:39:42.390',X'cb1fc71d766d5f323032375f30315f30325431395f33395f34315f333739303938','2027-01-02 19:39:42.351',NULL,'2027-01-02 19:39:42.464','run',1,X'cc26c71272697665723a756e697175655f6e6f6e6365c71065363034643537623966396432626638',1,'default','completed','2027-01-02 19:39:42.351',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(13,X'ac6772756e5f6964233133',1,'2027-01-02 19:39:42.390',X'cb1fc71d766d5f323032375f30315f30325431395f33395f34315f333739303938','2027-01-02 19:39:42.355',NULL,'2027-01-02 19:39:42.454','run',1,X'cc26c71272697665723a756e697175655f6e6f6e6365c71037396536363166343034346630386534',1,'default','completed','2027-01-02 19:39:42.355',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(14,X'ac6772756e5f6964233135',1,'2027-01-02 19:39:42.489',X'cb1fc71d766d5f323032375f30315f30325431395f33395f34315f333739303938','2027-01-02 19:39:42.458',NULL,'2027-01-02 19:39:42.511','run',1,X'cc26c71272697665723a756e697175655f6e6f6e6365c71031326564353161383232306537343137',1,'default','completed','2027-01-02 19:39:42.458',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(15,X'ac6772756e5f6964233134',1,'2027-01-02 19:39:42.544',X'cb1fc71d766d5f323032375f30315f30325431395f33395f34315f333739303938','2027-01-02 19:39:42.498',NULL,'2027-01-02 19:39:42.602','run',1,X'cc26c71272697665723a756e697175655f6e6f6e6365c71064353934386365393631313335336630',1,'default','completed','2027-01-02 19:39:42.498',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(16,X'ac6772756e5f6964233136',1,'2027-01-02 19:39:42.799',X'cb1fc71d766d5f323032375f30315f30325431395f33395f34315f333739303938','2027-01-02 19:39:42.772',NULL,'2027-01-02 19:39:42.828','run',1,X'cc26c71272697665723a756e697175655f6e6f6e6365c71066643461316630326432356463383161',1,'default','completed','2027-01-02 19:39:42.772',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(17,X'ac6772756e5f6964233137',1,'2027-01-02 19:39:42.799',X'cb1fc71d766d5f323032375f30315f30325431395f33395f34315f333739303938','2027-01-02 19:39:42.777',NULL,'2027-01-02 19:39:42.831','run',1,X'cc26c71272697665723a756e697175655f6e6f6e6365c71038626439356637616130306232623435',1,'default','completed','2027-01-02 19:39:42.777',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(18,X'ac6772756e5f6964233138',1,'2027-01-02 19:39:42.850',X'cb1fc71d766d5f323032375f30315f30325431395f33395f34315f333739303938','2027-01-02 19:39:42.826',NULL,'2027-01-02 19:39:42.861','run',1,X'cc26c71272697665723a756e697175655f6e6f6e6365c71037346633313364303535626664373166',1,'default','completed','2027-01-02 19:39:42.826',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(19,X'ac6772756e5f6964233139',1,'2027-01-02 19:39:43.458',X'cb1fc71d766d5f323032375f30315f30325431395f33395f34315f333739303938','2027-01-02 19:39:43.438',NULL,NULL,'run',1,X'cc26c71272697665723a756e697175655f6e6f6e6365c71039383863623237346539663735623630',3,'default','running','2027-01-02 19:39:43.438',X'0b',NULL,NULL);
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
INSERT INTO sqlite_sequence VALUES('river_notification',19);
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
