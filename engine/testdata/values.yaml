# Each scenario is a list of runs; scenario_test.go describes the keys. In rows, ~ is NULL.
integers at their extremes:
  - mysql: |
      CREATE TABLE t (id INT PRIMARY KEY, stage TINYINT(1), tiny TINYINT UNSIGNED, small SMALLINT, medium MEDIUMINT UNSIGNED,
        hits INT UNSIGNED, ref BIGINT, token BIGINT UNSIGNED, live BIT(1), mask BIT(12), wide BIT(64), vintage YEAR, padded INT(5) ZEROFILL);
      INSERT INTO t VALUES
        (1, 5, 255, -32768, 16777215, 3000000001, 9007199254740993, 18000000000000000007, 0, 1029, 18446744073709551615, 0, 42),
        (2, -7, 0, 32767, 0, 4294967295, -9223372036854775808, 18446744073709551615, 1, 0, 0, 1901, 0),
        (3, -128, NULL, NULL, NULL, 0, 9223372036854775807, 0, NULL, NULL, NULL, 2155, NULL)
    columns: id BIGINT, stage BIGINT, tiny BIGINT, small BIGINT, medium BIGINT, hits BIGINT, ref BIGINT, token DECIMAL(20,0), live BIGINT, mask BIGINT, wide DECIMAL(20,0), vintage BIGINT, padded BIGINT
    rows:
      - 1|5|255|-32768|16777215|3000000001|9007199254740993|18000000000000000007|0|1029|18446744073709551615|0|42
      - 2|-7|0|32767|0|4294967295|-9223372036854775808|18446744073709551615|1|0|0|1901|0
      - 3|-128|~|~|~|0|9223372036854775807|0|~|~|~|2155|~
  - {task: verify, result: {target_rows: 3}}

decimals and floats:
  - mysql: |
      CREATE TABLE t (id INT PRIMARY KEY, total DECIMAL(20,2), rate DECIMAL(18,10), full38 DECIMAL(38,18), huge DECIMAL(60,25), f FLOAT, d DOUBLE);
      INSERT INTO t VALUES
        (1, 812345678901234567.89, 0.0000000123, -99999999999999999999.999999999999999999, 12345678901234567890123456789012345.1234567890123456789012345, 3.4028234e38, 1.7976931348623157e308),
        (2, -0.01, -99999999.9999999999, 0, 0, 1.2345678, 4.9e-324)
    columns: id BIGINT, total DECIMAL(20,2), rate DECIMAL(18,10), full38 DECIMAL(38,18), huge STRING, f FLOAT, d DOUBLE
    says: [copied exactly as STRING]
    rows:
      - 1|812345678901234567.89|0.0000000123|-99999999999999999999.999999999999999999|12345678901234567890123456789012345.1234567890123456789012345|3.4028235e+38|1.7976931348623157e+308
      - 2|-0.01|-99999999.9999999999|0|0.0000000000000000000000000|1.2345678|5e-324
  - {task: verify}

times:
  - mysql: |
      CREATE TABLE t (id INT PRIMARY KEY, day DATE, opened DATETIME(6), seen TIMESTAMP(6) NULL, spent TIME, fine TIME(6));
      INSERT INTO t VALUES
        (1, '1965-03-02', '2024-02-03 04:05:06.000789', '2024-01-15 12:00:00', '-02:10:00', '838:59:59'),
        (2, '9999-12-31', '9999-12-31 23:59:59.999999', '2024-07-15 12:00:00.000001', '130:05:09', '-00:00:00.000001'),
        (3, '1000-01-01', '1958-11-20 08:00:00', '1970-01-01 00:00:01', '-838:59:59', NULL),
        (4, '2024-03-10', '1986-05-04 02:30:00', '2038-01-19 03:14:07.999999', '00:00:00', NULL)
    columns: id BIGINT, day DATE, opened TIMESTAMP_NTZ, seen TIMESTAMP, spent STRING, fine STRING
    rows:
      - 1|1965-03-02|2024-02-03 04:05:06.000789|2024-01-15 20:00:00|-02:10:00|838:59:59.000000
      - 2|9999-12-31|9999-12-31 23:59:59.999999|2024-07-15 20:00:00.000001|130:05:09|-00:00:00.000001
      - 3|1000-01-01|1958-11-20 08:00:00|1970-01-01 08:00:01|-838:59:59|~
      - 4|2024-03-10|1986-05-04 02:30:00|2038-01-19 11:14:07.999999|00:00:00|~
  - {task: verify}

an hour that daylight saving skips:
  - mysql: CREATE TABLE t (rang_at DATETIME); INSERT INTO t VALUES ('2024-03-10 02:30:00')
    source: {timezone: America/New_York}
    job: {source: {columns: [rang_at, {name: rang_at, as: instant, type: DATETIME}]}}
    result: {skipped_hours: 1}
    rows: ["2024-03-10 02:30:00|2024-03-10 03:30:00"]

zero dates follow one rule:
  - mysql: |
      CREATE TABLE t (id INT PRIMARY KEY, due DATE NOT NULL, closed DATETIME NOT NULL, seen TIMESTAMP NULL);
      INSERT INTO t VALUES (1, '0000-00-00', '0000-00-00 00:00:00', '0000-00-00 00:00:00'), (2, '0000-06-15', '2023-01-01', NULL),
        (3, '2023-00-00', '2023-01-01', NULL), (4, '2023-04-00', '2023-01-01', NULL)
    result: {written: 4, zero_dates: 6}
    rows: [1|~|~|~, "2|~|2023-01-01 00:00:00|~", "3|~|2023-01-01 00:00:00|~", "4|~|2023-01-01 00:00:00|~"]
  - job: {source: {zero_dates: reject}}
    fails: "The row id=1 was rejected at column due: 0000-00-00 is not a date"
  - odps: [DROP TABLE ods;]
    job: {source: {zero_dates: text, where: id < 3}}
    rows: ["1|0000-00-00|0000-00-00 00:00:00|0000-00-00 00:00:00", "2|0000-06-15|2023-01-01 00:00:00|~"]

text and bytes:
  - mysql: |
      CREATE TABLE t (id INT PRIMARY KEY, memo TEXT CHARACTER SET utf8mb4, old VARCHAR(9) CHARACTER SET gbk, tier ENUM('tin','gold'),
        tags SET('a','b'), doc JSON, raw VARBINARY(9), spot POINT);
      INSERT INTO t VALUES (1, 'ok🦊𠮷', '订单', 'gold', 'a,b', '{"n": 9007199254740993}', x'00ff80', POINT(1, 2)), (2, '', '', 'tin', '', '[]', '', NULL);
      INSERT INTO t (id, memo) VALUES (3, NULL), (4, 'NULL'), (5, '\\N'), (6, 'a\0b')
    columns: id BIGINT, memo STRING, old STRING, tier STRING, tags STRING, doc STRING, raw BINARY, spot BINARY
    rows:
      - '1|ok🦊𠮷|订单|gold|a,b|{"n": 9007199254740993}|0x00ff80|0x000000000101000000000000000000f03f0000000000000040'
      - 2|||tin||[]|0x|~
      - 3|~|~|~|~|~|~|~
      - 4|NULL|~|~|~|~|~|~
      - 5|\N|~|~|~|~|~|~
      - "6|a\0b|~|~|~|~|~|~"
  - {task: verify}

text that MySQL takes for latin1:
  - mysql: |
      CREATE TABLE t (code VARCHAR(9) PRIMARY KEY, colour VARCHAR(9), old VARCHAR(9), french VARCHAR(9), twice TEXT CHARSET utf8mb4, doc TEXT) CHARSET latin1;
      INSERT INTO t VALUES ('a', BINARY '青色', X'C7E0C9AB', 'café', CONVERT(BINARY '🦊' USING latin1), BINARY '{"密码": "s3cret", "色": 1}'),
        ('b', '', NULL, 'x', '已经正确', NULL)
    job: {mode: merge, deletes: remove, source: {exclude: [doc]}}
    rows: ["a|é\u009D’è‰²|ÇàÉ«|café|ðŸ¦Š", "b||~|x|已经正确"]
  - job: {new_columns: follow, source: {exclude: [密码], charsets: {"*": utf-8, t.old: gbk, french: latin1}}}
    never: s3cret
    rows: ['a|青色|青色|café|🦊|{"色": 1}', "b||~|x|已经正确|~"]
  - {task: verify}
  - mysql: INSERT INTO t (code, colour) VALUES ('c', X'E99D92E889')
    fails: "The row code=c was rejected at column colour: The stored bytes are not utf-8 text"
  - job: {rate_limit: 1000}
    fails: "The row code=c was rejected at column colour: The stored bytes are not utf-8 text"
  - job: {source: {charsets: {code: utf-8}}}
    fails: code is a key
  - job: {source: {charsets: {code: utf8mb4}}}
    fails: gbk

awkward names:
  - mysql: CREATE TABLE `group` (`rank` INT PRIMARY KEY, `key` INT, `unit price` INT, `单价` INT, pt INT); INSERT INTO `group` VALUES (1, 2, 3, 4, 5)
    job: {source: {table: group}, target: {partition: pt=a}}
    columns: rank BIGINT, key BIGINT, unit_price BIGINT, 单价 BIGINT, pt_2 BIGINT
    says: [unit price is called unit_price]
    rows: [1|2|3|4|5|a]

the 1.0 types:
  - mysql: |
      CREATE TABLE t (id BIGINT UNSIGNED PRIMARY KEY, f FLOAT, day DATE, at DATETIME(3), fine DATETIME(6), raw BLOB, fee DECIMAL(38,2), changed INT);
      INSERT INTO t VALUES (18000000000000000007, 0.1, '1965-03-02', '2024-05-06 21:15:00.125', '2024-02-03 04:05:06.000789', x'00ff', 123456789012345678901234567890123456.78, 1710000000)
    target: {types: "1.0"}
    job: {mode: merge, updated: changed, deletes: remove}
    columns: id DECIMAL, f DOUBLE, day STRING, at DATETIME, fine STRING, raw STRING, fee DECIMAL, changed BIGINT
    rows: ["18000000000000000007|0.1|1965-03-02|2024-05-06 21:15:00.125|2024-02-03 04:05:06.000789|00ff|123456789012345678901234567890123456.78|1710000000"]
  - {task: verify}

a filter means the connection's zone:
  - mysql: |
      CREATE TABLE t (id INT PRIMARY KEY, made INT);
      INSERT INTO t VALUES (1, 1709999999), (2, 1710000000), (3, 1710086399), (4, 1710086400)
    job: {source: {where: "made >= UNIX_TIMESTAMP('${bizdate}') AND made < UNIX_TIMESTAMP('${next}')"}, params: {next: "$[yyyy-mm-dd]"}}
    date: "20240310"
    rows: [2|1710000000, 3|1710086399]
