# catalog is a row of sys.columns, and arrives is the MaxCompute type. selected and marks are parts of what is sent for the
# column v, and literal is sent for the first of read. On a real server, values are stored and must be read as read.
- {type: bit, catalog: {type: bit}, arrives: BOOLEAN, values: ["1", "0"], read: ["true", "false"], literal: "CAST(N'true' AS bit)"}
- {type: tinyint, catalog: {type: tinyint}, arrives: BIGINT, values: ["255", "0"], read: ["255", "0"], literal: "255"}
- {type: bigint, catalog: {type: bigint}, arrives: BIGINT, values: &big ["9007199254740993", "-9223372036854775808"], read: *big, literal: "9007199254740993"}
- {type: real, catalog: {type: real}, arrives: FLOAT, values: ["0.1"], read: ["0.1"], literal: CAST(1e-01 AS real)}
- {type: float, catalog: {type: float}, arrives: DOUBLE, values: [3.0000000000000004e-1], read: ["0.30000000000000004"], literal: CAST(3.0000000000000004e-01 AS float)}
- type: decimal(30,12)
  catalog: {type: decimal, precision: 30, scale: 12}
  arrives: DECIMAL(30,12)
  values: &exact ["123456789012345678.000000000001", "123456789012345678.000000000002"]
  read: *exact
  literal: "123456789012345678.000000000001"
- {type: "numeric(38,38)", catalog: {type: numeric, precision: 38, scale: 38}, arrives: STRING, no_key: true}
- {type: money, catalog: {type: money}, arrives: "DECIMAL(19,4)", values: &cash ["-922337203685477.5807"], read: *cash, literal: "-922337203685477.5807"}
- {type: date, catalog: {type: date}, arrives: DATE, values: ["'0001-01-01'"], read: ["0001-01-01"], literal: "CAST(N'0001-01-01' AS date)"}
- type: datetime
  catalog: {type: datetime, scale: 3}
  arrives: TIMESTAMP_NTZ
  values: ["'2024-03-10T00:00:00.003'", "'2024-03-10T00:00:00.000'", "'2024-03-10T00:00:00.007'"]
  read: ["2024-03-10 00:00:00.003", "2024-03-10 00:00:00.000", "2024-03-10 00:00:00.007"]
  literal: CAST(N'2024-03-10T00:00:00.003' AS datetime)
- type: smalldatetime
  catalog: {type: smalldatetime}
  arrives: TIMESTAMP_NTZ
  values: ["'2079-06-06T23:59:00'"]
  read: ["2079-06-06 23:59:00"]
  literal: CAST(N'2079-06-06T23:59:00' AS datetime)
- type: datetime2(7)
  catalog: {type: datetime2, scale: 7}
  arrives: TIMESTAMP_NTZ
  values: ["'2024-03-10T00:00:00.5000001'", "'2024-03-10T00:00:00.5000004'"]
  read: ["2024-03-10 00:00:00.5000001", "2024-03-10 00:00:00.5000004"]
  literal: CAST(N'2024-03-10T00:00:00.5000001' AS datetime2)
- type: datetimeoffset(7)
  catalog: {type: datetimeoffset, scale: 7}
  arrives: TIMESTAMP
  values: ["'0001-03-05 00:00 +02:00'"]
  read: ["0001-03-04T22:00:00Z"]
  literal: CAST(N'0001-03-04T22:00:00Z' AS datetimeoffset)
- {type: time(7), catalog: {type: time, scale: 7}, arrives: STRING, values: ["'01:02:03.0000004'"], read: ["01:02:03.0000004"], literal: "CAST(N'01:02:03.0000004' AS time)"}
- type: uniqueidentifier
  catalog: {type: uniqueidentifier}
  arrives: STRING
  values: ["'EE000000-0000-0000-0000-000000000003'", "'01020304-0506-0708-0000-000000000009'"]
  read: [EE000000-0000-0000-0000-000000000003, 01020304-0506-0708-0000-000000000009]
  selected: CAST(CAST(v AS nvarchar(max)) AS varbinary(max))
  literal: CAST(N'EE000000-0000-0000-0000-000000000003' AS uniqueidentifier)
- type: varchar(9)
  catalog: {type: varchar, max_length: 9}
  arrives: STRING
  values: ["'a-c'", "'ab'", "''"]
  read: [a-c, ab, ""]
  literal: CAST(N'a-c' AS varchar(8000))
  marks: CAST(v AS varbinary(8000))
- type: varchar(9) COLLATE Greek_CI_AS
  catalog: {type: varchar, max_length: 9, foreign_collation: Greek_CI_AS}
  arrives: STRING
  values: ["N'ώ'"]
  read: [ώ]
  literal: N'ώ'
  marks: none
- {type: nvarchar(9), catalog: {type: nvarchar, max_length: 18}, arrives: STRING, values: ["N'名🦊'", "N'a'"], read: [名🦊, a], literal: "N'名🦊'", selected: CAST(v AS varbinary(max))}
- {type: nvarchar(max), catalog: {type: nvarchar, max_length: -1}, arrives: STRING, no_key: true, values: ["N''"], read: [""]}
- {type: varbinary(9), catalog: {type: varbinary, max_length: 9}, arrives: BINARY, values: ["0x0027"], read: ["\0'"], literal: "0x0027"}
- {type: rowversion, catalog: {type: timestamp, max_length: 8}, arrives: BINARY, no_key: true}
- {type: xml, catalog: {type: xml}, arrives: STRING, no_key: true, values: ["N'<a>名</a>'"], read: [<a>名</a>]}
- type: sql_variant
  catalog: {type: sql_variant}
  arrives: STRING
  no_key: true
  values: [CAST(12 AS sql_variant), CAST(CAST(1.2345 AS money) AS sql_variant)]
  read: ["12", "1.2345"]
  selected: CONVERT(nvarchar(max), CAST(v AS money), 2)
- {type: hierarchyid, catalog: {type: hierarchyid}, arrives: STRING, values: ["'/1/2/'"], read: [/1/2/], literal: "CAST(N'/1/2/' AS hierarchyid)"}
- {type: geometry, catalog: {type: geometry}, arrives: STRING, no_key: true, values: ["'POINT (1 2)'"], read: [SRID=0;POINT (1 2)], selected: v.AsTextZM()}
- {type: OwnClrType, catalog: {type: OwnClrType}, arrives: BINARY, no_key: true, selected: CAST(v AS varbinary(max))}
