a table, however it was saved:
  types: order_id BIGINT, zip STRING, price DECIMAL(38,18), day DATE, paid BOOLEAN, note STRING
  rows: ["1|00501|1234.5|2024-03-13|true|a, b", "2|12345|-0.25|2024-02-01|false|~"]
  texts:
    - "order_id,zip,price,day,paid,note\n1,00501,1234.5,2024-03-13,true,\"a, b\"\n2,12345,-0.25,2024-02-01,false,\n"
    - "\uFEFFOrder ID,ZIP,Price,Day,Paid,Note\r\n1,00501,1234.5,2024/3/13,TRUE,\"a, b\"\r\n2,12345,-0.25,2024/2/1,FALSE,"
    - "order_id,zip,price,day,paid,note\r1,00501,1234.5,13-Mar-2024,true,\"a, b\"\r2,12345,−0.25,\"Feb 1, 2024\",false,\r"
    - "order_id;zip;price;day;paid;note\n1;00501;1.234,5;13.03.2024;true;a, b\n2;12345;-0,25;01.02.2024;false;\n"
    - "sep=|\norder_id|zip|price|day|paid|note\n1|00501|1 234.5|03/13/2024|true|a, b\n2|12345|(0.25)|02/01/2024|false|\n"
    - "order_id\tzip\tprice\tday\tpaid\tnote\n1\t00501\t1,234.5\t2024年3月13日\ttrue\ta, b\n2\t12345\t0.25-\t2024年2月1日\tfalse\t\n"
    - "Orders in March,,,,,\nExported,2024-04-01\n,,,,,\norder_id,zip,price,day,paid,note,\n\n1,00501,1.2345e3,2024-03-13,true,\"a, b\",\n,,,,,,\n  \n2,12345,-0.25,2024-02-01,false,,\nTotal,,1234.25,,,,\n\n"
    - "order_id,zip,price,day,paid,note\n1.0,00501,１２３４．５,2024-03-13,true,\"a, b\"\n2.0,12345,-0.25,２０２４-02-01,false,\n"
    - " order_id , zip , price , day , paid , note\n 1 , 00501 , 1234.5 , 2024-03-13 , true , \"a, b\" \n2, 12345, -0.25, 2024-02-01, false, \n"
    - "\"order_id\",\"zip\",\"price\",\"day\",\"paid\",\"note\"\n\"1\",\"00501\",\"1,234.5\",\"2024-03-13\",\"true\",\"a, b\"\n\"2\",\"12345\",\"-0.25\",\"2024-02-01\",\"false\",\"\"\n"

what only looks like a number stays text:
  texts: ["big,most,phone,code,ip,version,long\n9223372036854775808,9223372036854775807,+8613800000000,12E34,192.168.100.200,1.2.24,0.1234567890123456789\n1,-9223372036854775808,+1,1E5,10.100.100.100,1.3.24,1\n"]
  types: big STRING, most BIGINT, phone STRING, code STRING, ip STRING, version STRING, long STRING
  rows: ["9223372036854775808|9223372036854775807|+8613800000000|12E34|192.168.100.200|1.2.24|0.1234567890123456789", "1|-9223372036854775808|+1|1E5|10.100.100.100|1.3.24|1"]

one stray word makes text of a column, and is named:
  texts: ["n\n1\nsome\n"]
  types: n STRING
  rows: ["1", some]
  says: a.csv, line 3 holds

a row of units is named too:
  texts: ["n\nkg\n1\n"]
  types: n STRING
  rows: [kg, "1"]
  says: a.csv, line 2 holds

an id that Excel has shortened:
  texts: ["id,card\n1,1.10101E+17\n", "id;card\n1;1,10101E+17\n"]
  types: id BIGINT, card DECIMAL(38,18)
  rows: ["1|110101000000000000"]
  says: "a.csv, line 2: card holds a long number"
a web page called a spreadsheet:
  name: a.xls
  texts:
    - "<html><body><table><tr><td>a</td></tr>\n<tr><td>1</td></tr></table></body></html>"
    - "\uFEFF\r\n<TABLE border=1>\r\n<tr><td>a</td></tr></TABLE>"
    - "<?xml version=\"1.0\"?>\n<Workbook/>"
  fails: a.xls is a web page or XML

files that were joined:
  texts: ["id,name\n1,a\nid,name\n2,b\n", "\uFEFFid,name\r\n1,a\r\n\uFEFFid,name\r\n2,b\r\nid,name"]
  types: id BIGINT, name STRING
  rows: ["1|a", "2|b"]
  says: a.csv repeats its header, first on line 3
a lone column's name may be one of its values:
  texts: ["word\nword\n"]
  types: word STRING
  rows: [word]

a total below dates:
  texts: ["day,n\n2024-03-01,5\n2024-03-02,17\nTotal,22\n", "day,n\n2024-03-01,5\n2024-03-02,17\n合计：,22\n"]
  types: day DATE, n BIGINT
  rows: ["2024-03-01|5", "2024-03-02|17"]
  says: line 4 was taken for a total
a total that adds up:
  texts: ["firm,n,price\nA,1,0.1\nB,2,0.2\nTotal,3,0.3\n", "firm;n;price\nA;1;0,1\nB;2;0,2\nSum;;0,30\n"]
  types: firm STRING, n BIGINT, price DECIMAL(38,18)
  rows: ["A|1|0.1", "B|2|0.2"]
  says: line 4 was taken for a total
a last row that does not add up:
  texts: ["brand,country,n\nShell,NL,10\nBP,UK,20\nTotal,,7"]
  types: brand STRING, country STRING, n BIGINT
  rows: ["Shell|NL|10", "BP|UK|20", "Total|~|7"]
  says: line 4 looks like a total
a last row of which only one number adds up:
  texts: ["brand,m,n\nShell,1,10\nBP,1,20\nTotal,2,7"]
  types: brand STRING, m BIGINT, n BIGINT
  rows: ["Shell|1|10", "BP|1|20", "Total|2|7"]
a last row that only repeats a number:
  texts: ["brand,country,n\nShell,NL,10\nBP,UK,0\nTotal,,10"]
  types: brand STRING, country STRING, n BIGINT
  rows: ["Shell|NL|10", "BP|UK|0", "Total|~|10"]
a name that is like a total:
  texts: ["firm,n\nShell,5\nTotal,17\n"]
  types: firm STRING, n BIGINT
  rows: ["Shell|5", "Total|17"]

times as Chinese Windows and Excel write them:
  types: a TIMESTAMP_NTZ, b TIMESTAMP_NTZ
  rows: ["2024-03-13 00:05:00|2024-03-13 13:15:09"]
  texts:
    - "a,b\n2024/3/13 上午 12:05:00,2024/3/13 下午 1:15:09\n"
    - "a,b\n2024年3月13日 0时5分,2024年3月13日下午1时15分09秒\n"
    - "a,b\n2024年3月13日00:05,2024/3/13  1:15:09 PM\n"

times with and without a zone:
  texts: ["at,wall\n2024-03-10T08:00:00.5+05:30,3/13/2024 1:02 PM\n2024-03-10 08:00:00,NULL\n"]
  types: at TIMESTAMP, wall TIMESTAMP_NTZ
  rows: ["2024-03-10T02:30:00.5Z|2024-03-13 13:02:00", "2024-03-10T00:00:00Z|~"]

a day that may be a month:
  texts: ["id,day\n1,01/01/2024\n2,01/02/2024\n"]
  fails: "source.format.date_format: a.csv, line 3: in 01/02/2024, the day or the month may come first"
a day that the format settles:
  format: {date_format: dd/mm/yyyy}
  texts: ["id,day\n2,01/02/2024\n", "id,day\n2,1/2/24\n", "id,day\n2,2024-02-01\n"]
  types: id BIGINT, day DATE
  rows: ["2|2024-02-01"]
milliseconds with no point:
  format: {fields: [{name: a, date_format: yyyyMMddHHmmssSSS}, {name: b, date_format: "yyyy-MM-dd HH:mm:ss:SSS"}]}
  texts: ["a,b\n20240310080910123,2024-03-10 08:09:10:045\n"]
  types: a TIMESTAMP_NTZ, b TIMESTAMP_NTZ
  rows: ["2024-03-10 08:09:10.123|2024-03-10 08:09:10.045"]
a month that the format settles:
  format: {fields: [{name: day, date_format: "MM/dd/yyyy HH:mm"}, {name: id, type: string}]}
  texts: ["id,day\n2,01/02/2024 15:04\n", "id,day\n2,1/2/2024 15:04:00\n"]
  types: id STRING, day TIMESTAMP_NTZ
  rows: ["2|2024-01-02 15:04:00"]
a year of two digits:
  texts: ["day\n13/02/24\n"]
  fails: "line 2: the year of 13/02/24 has only two digits"

a point that may group thousands:
  texts: ["id;n\n1;1.234\n", "id,n\n1,1.234\n2,950\n"]
  fails: "source.format.decimal_mark: a.csv, line 2: 1.234 can be read in two ways"
three decimals in every row of a file divided by commas:
  texts: ["id,kg\n1,1.250\n2,12.125\n"]
  types: id BIGINT, kg DECIMAL(38,18)
  rows: ["1|1.250", "2|12.125"]
  says: the point is read as a decimal mark
a comma that may divide a list:
  texts: ["id,n\n1,\"1,2\"\n"]
  fails: "line 2: 1,2 can be read in two ways"
a point that the option settles:
  format: {decimal_mark: ","}
  texts: ["id;n\n1;1.234\n"]
  types: id BIGINT, n BIGINT
  rows: ["1|1234"]
a point that another column settles:
  texts: ["a,b,c\n1.234,0.5,\"1,234\"\n"]
  types: a DECIMAL(38,18), b DECIMAL(38,18), c BIGINT
  rows: ["1.234|0.5|1234"]

a first row that may be data:
  texts: ["1,a\n2,b\n"]
  fails: "source.format.header: a.csv, line 1 holds numbers or dates"
the options of tunnel upload:
  name: a.dat
  format: {header: false, separator: "||", line_separator: '\u0002', null_marker: '\N', quote: none, skip_lines: 1, keep_spaces: true}
  texts: ["title\x021||\"a ||\\N\x022||||b\nc\x02"]
  types: c1 BIGINT, c2 STRING, c3 STRING
  rows: ['1|"a |~', "2||b\nc"]
bad rows are named by their line:
  texts: ["a,b\n1,\"x\ny\"\n2\n3,x,y\n4,\"x\"y\n5,it's 5\" wide\n"]
  types: a BIGINT, b STRING
  rows:
    - "1|x\ny"
    - "line 4: The row has only 1 field, but should have 2. An empty value still needs its separator."
    - "line 5: The row has 3 fields, but should have 2. A value that holds the separator must be in quotes."
    - "line 6: The quotation marks of field 2 do not match. Correct them, or if they are ordinary text, set quote to none."
    - "5|it's 5\" wide"
a quote that is never closed:
  texts: ["a,b\n1,\"x\n2,y\n"]
  fails: "line 2: a quotation mark is never closed"
stray quotes that would swallow rows:
  texts: ["a,b\n1,\"x\n2,y\n3,\"z\"\n"]
  fails: this row runs on to line 4
nothing at all:
  texts: ["", "\n\n"]
  fails: a.csv is empty
repeated and missing names:
  exclude: [phone_number]
  texts: [",a,A,Phone Number,phone number\n1,2,3,138,139\n"]
  types: c1 BIGINT, a BIGINT, a_2 BIGINT
  rows: ["1|2|3"]

another charset:
  saved_as: gb18030
  texts: ["编号,姓名\n1,王芳\n"]
  fails: choose the charset GB18030
another charset below a plain header, which would leave no rows to find types by:
  saved_as: gb18030
  texts: ["id,price,name\n1,2.5,王芳\n", "id,price,name\n1,2.5,王芳\n2,3,Ann\n3,0.5,李娜\n"]
  fails: "line 2: The bytes are not UTF-8"
a few rows in another charset:
  saved_as: gb18030
  texts: ["id,name\n1,Ann\n2,王芳\n"]
  types: id BIGINT, name STRING
  rows: ["1|Ann", "line 3: The bytes are not UTF-8. If the file was saved on Chinese Windows, choose the charset GB18030; for Excel's Unicode text, UTF-16LE (charset)."]
another charset, chosen:
  saved_as: gb18030
  format: {charset: GB18030}
  texts: ["编号,姓名\n1,王芳\n"]
  types: 编号 BIGINT, 姓名 STRING
  rows: ["1|王芳"]
UTF-8 where another charset is chosen:
  format: {charset: GB18030}
  texts: ["id,name\n1,王芳\n", "编号,姓名\n1,Ann\n", "id,name\n1,Ann\n2,José"]
  fails: a.csv is valid UTF-8
plain ASCII suits any charset:
  format: {charset: GB18030}
  texts: ["id,name\n1,Ann\n"]
  types: id BIGINT, name STRING
  rows: ["1|Ann"]
one character that is also UTF-8 does not make a file UTF-8:
  saved_as: gb18030
  format: {charset: GB18030}
  texts: ["id,sex\n1,女\n2,男\n"]
  types: id BIGINT, sex STRING
  rows: ["1|女", "2|男"]
a byte order mark goes before the chosen charset:
  format: {charset: GB18030}
  texts: ["\uFEFF编号,姓名\n1,王芳\n"]
  types: 编号 BIGINT, 姓名 STRING
  rows: ["1|王芳"]
the Unicode text of Excel:
  saved_as: utf-16le
  format: {charset: UTF-16LE}
  texts: ["\uFEFF编号\t姓名\r\n1\t王芳\r\n"]
  types: 编号 BIGINT, 姓名 STRING
  rows: ["1|王芳"]

JSON Lines:
  name: a.log
  texts:
    - |
      {"id": 9007199254740993, "price": 0.1, "zip": "501", "tags": [1, {"a": "b"}], "at": "2024-03-10T00:00:00Z"}
      {"ID": 2, "price": 1e2, "zip": "", "tags": null, "late": true}
      {"id": 3,
      {"id": 4, "id": 5}
      {"id": 6, "price": NaN}
  types: id BIGINT, price DECIMAL(38,18), zip STRING, tags STRING, at TIMESTAMP, late BOOLEAN
  rows:
    - '9007199254740993|0.1|501|[1,{"a":"b"}]|2024-03-10T00:00:00Z|~'
    - 2|100||~|~|true
    - "line 3: The line is not one whole JSON object."
    - "line 4: The line has this key twice."
    - "line 5: The line holds NaN or Infinity, which JSON does not have. Write null instead."
a JSON document:
  name: a.json
  texts: ['[{"a": 1}]', "{\n \"a\": 1\n}\n"]
  fails: is a JSON document

key-value lines:
  name: a.log
  format: {url_decode: true}
  texts:
    - "ip:203.0.113.7|url:/a?b=c:d%20e|time:1710000000\ntime:1710000001|url:100%|\n"
    - "ip=203.0.113.7 url=\"/a?b=c:d e\" time=1710000000\nip= url=100% time=1710000001\n"
  types: ip STRING, url STRING, time BIGINT
  rows: ["203.0.113.7|/a?b=c:d e|1710000000", "~|100%|1710000001"]
broken URL encoding:
  format: {url_decode: true}
  texts: ["id,url\n1,100%\n2,/%E4%B8%AD+x%zz\n3,%E4%B8%AD\n"]
  types: id BIGINT, url STRING
  rows: ["1|100%", "2|/%E4%B8%AD+x%zz", "3|中"]
  says: a.csv, line 3 is the first with a value whose URL encoding is broken
nginx:
  name: access.log.1
  texts:
    - |
      203.0.113.7 - - [10/Mar/2024:08:00:00 +0800] "GET /a?b=\" c HTTP/1.1" 200 512 "-" "curl/8.5"
      2001:db8::1 - ann lee [10/Mar/2024:08:00:01 -0700] "" 400 0 "https://example.com/" "-" "198.51.100.2"
      half a line
  types: remote_addr STRING, remote_user STRING, time_local TIMESTAMP, request STRING, status BIGINT, body_bytes_sent BIGINT, http_referer STRING, http_user_agent STRING, extra STRING
  rows:
    - '203.0.113.7|~|2024-03-10T00:00:00Z|GET /a?b=\" c HTTP/1.1|200|512|~|curl/8.5|~'
    - 2001:db8::1|ann lee|2024-03-10T15:00:01Z|~|400|0|https://example.com/|~|198.51.100.2
    - "line 3: The line is not in nginx's combined format."
a pattern:
  name: a.log
  shard_column: file
  format: {pattern: '^(?P<at>\S+ \S+) (?P<level>[A-Z]+)( (?P<message>.*))?'}
  texts: ["2024-03-10 08:00:00,250 WARN disk, 90%\n2024-03-10 08:00:01,000 OK\n  at main\n"]
  types: at TIMESTAMP_NTZ, level STRING, message STRING, file STRING
  rows: ["2024-03-10 08:00:00.25|WARN|disk, 90%|a.log", "2024-03-10 08:00:01|OK|~|a.log", "line 3: The line does not match the pattern."]
a pattern that no line matches:
  name: a.log
  format: {pattern: '^(?P<n>\d+)$'}
  texts: ["1 a\n2 b\n"]
  fails: "line 1: The line does not match the pattern."
a table called a log:
  name: a.log
  texts: ["id|name\n1|a:b\n"]
  types: id BIGINT, name STRING
  rows: ["1|a:b"]
a log of no known format:
  name: a.log
  texts:
    - "started\nstopped after 5 s\n"
    - "2024-03-10 12:00:00 INFO hello, world\n2024-03-10 12:00:01 WARN bye, all\n"
    - "2024-03-10 12:00:00,123 INFO hello\n2024-03-10 12:00:01,000 WARN bye\n"
    - "ip:203.0.113.7|url:/a|b\nip:203.0.113.8|url:/c|d\n"
  fails: is not one that MaxSync recognises

a title above a table that is set in from the left:
  texts: ["Report,,,,,,\n,,,,,,in euros\n,,,,id,name,n\n,,,,1,a,\n,,,,2,b,3\n"]
  types: id BIGINT, name STRING, n BIGINT
  rows: ["1|a|~", "2|b|3"]
  says: header of a.csv is on line 3

a header with gaps, above rows that could be names too:
  texts: ["name,city,\nann,x,new\nbob,y,old\n", "name,,,,city\nann,a,b,c,x\nbob,d,e,f,y\n"]
  fails: line 1 or line 2 may be the header

a header with gaps, chosen:
  format: {header: true}
  texts: ["name,city,\nann,x,new\nbob,y,old\n"]
  types: name STRING, city STRING, c3 STRING
  rows: ["ann|x|new", "bob|y|old"]

a title of two cells:
  texts: ["Staff,March,\n\nname,city,state\nann,x,new\n", "By:,Bob,\nname,city,state\nann,x,new\n", "# staff, in March\nname,city,state\nann,x,new\n"]
  types: name STRING, city STRING, state STRING
  rows: ["ann|x|new"]

a rule holds for any spelling of a nested key:
  name: a.jsonl
  exclude: [phone_no, user_info.pin, card_no_]
  texts: ['{"User Info":{"Phone No":1,"phone-no":2,"PIN":3,"Card No#":5,"k":6}}']
  types: user_info STRING
  rows: ['{"k":6}']

nothing at all, where the job knows the columns:
  format: {header: false, fields: [{name: c2, type: BIGINT}]}
  texts: [""]
  types: c1 STRING, c2 BIGINT

mobile and identity-card numbers are text:
  texts: ["mobile,card,old_card\n13812345678,110101199003077758,110101900307775\n19900000001,440301198512120011,440301851212001\n62345678,440301198512120011,440301851212001\n"]
  types: mobile STRING, card STRING, old_card STRING
  rows: [13812345678|110101199003077758|110101900307775, 19900000001|440301198512120011|440301851212001, 62345678|440301198512120011|440301851212001]
  says: card is loaded as text, since its values look like mobile or identity-card numbers

other long numbers stay numbers:
  texts: ["id,millis,micros,amount\n734512098341205671,1710000000000,171000000000000,13812345678\n734512098341205672,1710000000001,171000000000001,5\n734512098341205673,1710000000002,171000000000002,6\n"]
  types: id BIGINT, millis BIGINT, micros BIGINT, amount BIGINT
  rows: [734512098341205671|1710000000000|171000000000000|13812345678, 734512098341205672|1710000000001|171000000000001|5, 734512098341205673|1710000000002|171000000000002|6]

a mobile number can be given a numeric type:
  format: {fields: [{name: mobile, type: BIGINT}]}
  texts: ["id,mobile\n1,13812345678\n"]
  types: id BIGINT, mobile BIGINT
  rows: [1|13812345678]

percentages are text, with a notice:
  texts: ["id,rate\n1,12.5%\n2,-3 %\n3,N/A\n"]
  types: id BIGINT, rate STRING
  rows: [1|12.5%, 2|-3 %, 3|N/A]
  says: rate is loaded as text, since its numbers have a percent sign
