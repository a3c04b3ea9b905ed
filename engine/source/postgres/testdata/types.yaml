# values are as the server takes them, and read as MaxSync gives them where that differs. shape is the kind, precision and scale.
- {type: smallint, shape: integer, values: ["-32768", "32767"]}
- {type: integer, shape: integer, values: ["-2147483648", "0", "2147483647"]}
- {type: bigint, shape: integer, values: ["-9223372036854775808", "9007199254740993", "9223372036854775807"]}
- {type: boolean, shape: boolean, values: ["true", "false"]}
- {type: real, shape: float, values: ["0.1", "-3.402823", NaN]}
- type: double precision
  shape: double
  values: ["0.30000000000000004", "-0", NaN, Infinity, -Infinity]
  read: ["0.30000000000000004", "-0", NaN, +Inf, -Inf]
- {type: "numeric(8,2)", shape: "decimal 8,2", values: [NaN, "0.00", "-4.25"]}
- {type: numeric, shape: decimal, values: ["0.0000000000000000000000001", "123456789012345678901234567890123456789012345"]}
- {type: "numeric(2,-3)", since: "15", shape: "decimal 5,0", values: ["99000", "-1000"]}
- {type: "numeric(2,5)", since: "15", shape: "decimal 5,5", values: ["0.00099", "-0.00001"]}
- {type: price, shape: "decimal 8,2", values: ["1.50", "2.00"]}
- {type: money, shape: "decimal 19,2", values: ["1234.50", "-0.05", "0.00", "-92233720368547758.08"]}
- {type: text, shape: text, values: ["", "a", "A", "名 '🦊' \\", "a "]}
- {type: char(3), shape: text, values: [a, bcd], read: ["a  ", bcd]}
- {type: bytea, shape: binary, values: ['\x00ff27', '\x'], no_key: true, read: [!!binary AP8n, ""]}
- {type: bytea, shape: binary, values: ['\x00275c', '\x61'], read: ["\0'\\", a]}
- {type: date, shape: date, values: ["0001-01-01", "2024-02-29", "0044-03-15 BC", "12000-01-01", infinity]}
- {type: timestamp, shape: "wall_clock 0,6", values: ["2024-03-10 02:30:00.000001", "0044-03-15 00:00:00 BC", -infinity]}
- {type: timestamp(0), shape: wall_clock, values: ["1969-12-31 23:59:59", "9999-12-31 23:59:59"]}
- type: timestamptz
  shape: instant 0,6
  values: ["1900-01-01 08:05:43+08:05:43", "1999-12-31 23:59:59.999999Z", "0044-03-15 00:00:00.5+00 BC", "12000-01-01 00:00:00Z", infinity]
  read: ["1900-01-01T00:00:00Z", "1999-12-31T23:59:59.999999Z", "0044-03-15 00:00:00.5+00 BC", "12000-01-01 00:00:00+00", infinity]
- {type: time, shape: text, values: ["24:00:00", "01:02:03.000004"]}
- {type: interval, shape: text, values: ["1 mon -2 days +03:00:00", "-00:00:00.000001"]}
- {type: uuid, shape: text, values: [ee000000-0000-0000-0000-000000000003, 01020304-0506-0708-0000-000000000009]}
- {type: inet, shape: text, values: [10.0.0.1, 9.0.0.0/8, "::1"]}
- {type: mood, shape: text, values: [happy, sad, ok]}
- {type: bit(3), shape: text, values: ["101", "010"]}
- {type: "int[]", shape: text, values: ["{1,NULL}", "[0:0][1:2]={{1,2}}"]}
- {type: "float8[]", since: "12", shape: text, values: ["{0.5}", "{0.30000000000000004}"]}
- {type: int4range, shape: text, values: ["[1,5)", empty]}
- {type: json, shape: text, no_key: true, values: ['{"a":  1.10, "a": 9007199254740993}']}
- {type: jsonb, shape: text, no_key: true, values: ['{"b":1.10,"a":2}'], read: ['{"a": 2, "b": 1.10}']}
- {type: "jsonb[]", shape: text, no_key: true, values: ['{"{\"a\": 1}"}'], read: ['[{"a": 1}]']}
- {type: person, shape: text, no_key: true, values: ["(名,3)"], read: ['{"name":"名","age":3}']}
