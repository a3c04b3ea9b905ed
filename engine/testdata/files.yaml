a file is added once, under any name:
  - files: {a.csv: "id,zip\n"}
    job: {mode: append, source: {table: "*.csv*"}}
    fails: a.csv has no rows to find the types of a new table by
  - files: {a.csv: "id,zip\n1,007\n"}
    columns: id BIGINT, zip STRING
    rows: [1|007]
  - {says: [nothing new], result: {written: 0}, rows: [1|007]}
  - files: {a.csv: "", renamed.csv: "ID,Zip\r\n1,007\r\n", b.csv: "id,zip\n2,8\n", copy.csv: "id,zip\n2,8\n"}
    says: [copy.csv has the same rows as b.csv]
    rows: [1|007, 2|8]
  - files: {renamed.csv: "", b.csv: "", copy.csv: ""}
    rows: [1|007, 2|8]
  - files: {back.csv: "id,zip\n1,007\n"}
    rows: [1|007, 2|8]
  - {agree: [reload_files], rows: [1|007, 1|007, 2|8]}
  - {odps: [DROP TABLE ods;], rows: [1|007]}

a log that grows and is rotated:
  - files: {app.log: "n:1|v:a\nn:2|v:b\nn:3|v:hal"}
    job: {mode: append, source: {table: "app.log*"}}
    says: ["app.log, line 3 has no end yet"]
    rows: [1|a, 2|b]
  - files: {app.log: "n:1|v:a\nn:2|v:b\nn:3|v:half\n"}
    result: {read: 1}
    rows: [1|a, 2|b, 3|half]
  - files: {app.log.1: "n:1|v:a\nn:2|v:b\nn:3|v:half\nn:4|v:d\n", app.log: "n:5|x:new\n"}
    says: [new column, x]
    rows: [1|a, 2|b, 3|half, 4|d, 5|~]
  - files: {app.log: "n:5|x:new\nn:6|\n"}
    rows: [1|a, 2|b, 3|half, 4|d, 5|~, 6|~]

a file that was edited:
  - files: {a.csv: "id,v\n1,a\n2,b\n3,c"}
    job: {mode: append, source: {table: a.csv}}
  - files: {a.csv: "id,v\n1,a\n2,b\n3,c\n4,d\n"}
    rows: [1|a, 2|b, 3|c, 4|d]
  - files: {a.csv: "id,v\n1,A\n2,b\n3,c\n4,d\n5,e\n"}
    fails: ods holds 3 of the 5 rows of a.csv already
    rows: [1|a, 2|b, 3|c, 4|d]
  - {agree: [only_new_rows], result: {read: 5, written: 2}, rows: [1|a, 1|A, 2|b, 3|c, 4|d, 5|e]}
  - {files: {a.csv: "id,v\n6,f\n"}, instances: 0, result: {written: 1}}
  - files: {a.csv: "id,v\n4,d\n"}
    agree: [add_changed_files]
    rows: [1|a, 1|A, 2|b, 3|c, 4|d, 4|d, 5|e, 6|f]

types stay as they were loaded:
  - files: {20240310.csv: "id,code,price,day\n1,A1,1.5,2024-03-10\n"}
    job: {mode: replace, source: {table: "${bizdate}.csv"}, target: {partition: "pt=${bizdate}"}}
    date: "20240310"
  - files: {20240311.csv: "price,id,code,day\n2,2.0,0012,20240311\n"}
    date: "20240311"
    columns: id BIGINT, code STRING, price DECIMAL(38,18), day DATE
    rows: [1|A1|1.5|2024-03-10|20240310, 2|0012|2|2024-03-11|20240311]
  - {date: "20240311"}
  - {date: "20240312", fails: No file matches 20240312.csv}
  - files: {20240312.csv: "id,code,price,day\n3,,,\nx,,,\n4,,,2024-02-30\n"}
    fails: "The row 20240312.csv:3 was rejected at column id: x is not a value of type BIGINT."
    partitions: [pt=20240310, pt=20240311]
  - {task: scan, fails: 2 rows would be rejected, says: ["20240312.csv:4"], partitions: [pt=20240310, pt=20240311]}
  - {job: {max_rejects: 2}, result: {read: 3, written: 1, rejected: 2}}

an existing table's types rule, by position if there is no header:
  - odps: ["CREATE TABLE ods (id INT, code STRING, price DECIMAL(6,2), ratio DOUBLE, at DATETIME);"]
    files: {a.csv: "007,1.10,\"1,234.500\",1e-3,2024-03-10T00:00:00Z\n8,x,1.005,,\n"}
    job: {mode: append, max_rejects: 1, source: {table: a.csv, format: {header: false}}}
    says: ["1.005 would lose digits as DECIMAL(6,2)"]
    rows: ["7|1.10|1234.5|0.001|2024-03-10 08:00:00"]

excluded and masked columns:
  - files: {a.csv: "id,Phone Number,email,born\n1,13800000001,ann@example.com,01/02/2024\nx,13800000002,bob@example.com,oops,more\n"}
    source: {protect: [born]}
    job: {mode: append, max_rejects: 1, source: {table: a.csv, exclude: [phone_number], mask: {email: "keep:1,0"}}}
    never: 1380000|example|01/02|oops
    rows: ["1|a**************"]

a format cannot get round a protected column:
  - files: {a.csv: "id,password\n1,hunter2\n", a.log: "id:1|password:hunter2\n"}
    source: {protect: [password]}
    job: {source: {table: a.csv, format: {header: false}}}
    fails: has protected columns
  - {job: {source: {format: {header: true, separator: ";"}}}, fails: has protected columns}
  - {job: {source: {format: {separator: ","}}}, rows: ["1"]}
  - {job: {source: {table: a.log, format: {type: pattern, pattern: "(?P<line>.*)"}}}, fails: has protected columns}

rules also hold inside nested JSON:
  - files: {a.jsonl: '{"id":1,"user":{"Phone":"13800000001","tags":[[],{},{"email":"ann@example.com","n":1.10}],"password":"13800000002"}}'}
    source: {protect: [password]}
    job: {source: {table: a.jsonl, exclude: [phone], mask: {email: "keep:1,0"}}}
    never: 1380000|example
    rows: ['1|{"tags":[[],{},{"email":"a**************","n":1.10}]}']

a mask that keeps an object's ends shows nothing that other rules hide:
  - files: {a.jsonl: '{"id":1,"l":[{"profile":{"n":"a","pin":"SECRET"}},{"profile":{"n":"b","card":"SECRET"}}]}'}
    job: {source: {table: a.jsonl, exclude: [card], mask: {profile: "keep:0,8", pin: "keep:0,0"}}}
    never: SECRET
    rows: ['1|[{"profile":"**********************\"}"},{"profile":"*\"n\":\"b\"}"}]']

rows go to the partitions of their times:
  - files: {a.log: "n:1|time:1710000000\nn:2|time:1710090000\nn:3|time:\n"}
    job: {mode: append, source: {table: "*.log"}, created: time}
    rows: [1|1710000000|20240310, 2|1710090000|20240311, 3|~|00000000]
  - files: {b.log: "n:1|time:1710000000\n"}
    agree: [add_changed_files]
    result: {written: 1, partitions_written: 1, target_rows: 2}
  - rows: [1|1710000000|20240310, 1|1710000000|20240310, 2|1710090000|20240311, 3|~|00000000]
  - {task: verify}
  - job: {source: {format: {timezone: UTC}}}
    files: {c.log: "n:4|time:1710000000\n"}
    partitions: [pt=00000000, pt=20240309, pt=20240310, pt=20240311]

files can be merged by key:
  - files: {a.csv: "id,v,at\n1,a,2024-03-10 08:00:00\n2,b,2024-03-10 09:00:00\n"}
    job: {mode: merge, key: id, updated: at, deletes: remove, source: {table: a.csv}}
  - files: {a.csv: "id,v,at\n2,B,2024-03-11 09:00:00\n3,c,2024-03-11 09:00:00\n"}
    rows: ["2|B|2024-03-11 09:00:00", "3|c|2024-03-11 09:00:00"]

a date in a path counts however it is written:
  - files: {20240310.csv: "id,at\n1,2024-03-10\n"}
    job: {mode: merge, key: id, updated: at, deletes: remove, source: {table: $bizdate.csv}}
    date: "20240310"
    fails: each run would remove the rows of every other date

columns that pair with all of a table's are text until it says otherwise:
  - files: {a.csv: "1|01/02/2024|1.10\n"}
    job: {source: {table: a.csv, format: {header: false}}, target: {columns: "*"}}
    columns: c1 STRING, c2 STRING, c3 STRING
    rows: [1|01/02/2024|1.10]
  - odps: [DROP TABLE ods;, "CREATE TABLE ods (id INT, day STRING, price DECIMAL(4,2));"]
    rows: [1|01/02/2024|1.1]
  - odps: [DROP TABLE ods;, "CREATE TABLE ods (c3 INT, c1 DATE, c2 DOUBLE, spare STRING);"]
    files: {a.csv: "1|2024-02-01|1.5\n"}
    rows: [1|2024-02-01|1.5|~]
  - odps: [DROP TABLE ods;, "CREATE TABLE ods (id INT, day DATE);"]
    fails: The source gives 3 columns, but only 2
  - odps: [DROP TABLE ods;, "CREATE TABLE ods (price DOUBLE, day DATE, id INT);"]
    job: {target: {columns: [id, day, price]}}
    rows: [1.5|2024-02-01|1]

verify leaves out a copy of a file, as the run did:
  - {files: {a.csv: "n\n1\n", b.csv: "n\n1\n"}, job: {mode: append, source: {table: "*.csv"}}, rows: ["1"]}
  - {task: verify}

a first file that fails leaves no table to hold the next to its types:
  - {files: {a.csv: "n,v\n1,2\n3,4,5\n"}, job: {mode: append, source: {table: a.csv}}, fails: was rejected, says: [Dropping the empty table]}
  - {files: {a.csv: "n,v\n1,2\n3,\"4,5x\"\n"}, columns: "n BIGINT, v STRING", rows: [1|2, "3|4,5x"]}

a new rule cannot reach the JSON of files that are loaded:
  - files: {a.jsonl: "{\"id\": 1, \"items\": [{\"cost\": 5}]}\n"}
    job: {mode: append, source: {table: "*.jsonl"}}
  - {job: {source: {exclude: [cost]}}, says: [nothing new, inside items have changed]}
  - {files: {b.jsonl: "{\"id\": 2}\n"}, says: [inside items have changed]}
  - {files: {c.jsonl: "{\"id\": 3, \"items\": [{\"cost\": 6}]}\n"}, never: inside items, rows: ['1|[{"cost":5}]', 2|~, "3|[{}]"]}
  - {files: {d.jsonl: "{\"id\": 4}\n"}, source: {protect: [sku]}, says: [inside items have changed]}
  - {files: {e.jsonl: "{\"id\": 5}\n"}, job: {source: {mask: {name: hash}}}, says: [inside items have changed]}

a target is rebuilt though its files are gone:
  - files: {a.csv: "id,phone,made\n1,138,2024-03-10\n"}
    job: {mode: append, created: made, source: {table: "*.csv", shard_column: file, columns: [id, phone, file]}}
  - {files: {a.csv: ""}, job: {source: {columns: [id, file], exclude: [phone]}}, task: rebuild, rows: [1|a.csv|20240310]}
  - {files: {b.csv: "id,phone,made\n2,139,2024-03-11\n"}, rows: [1|a.csv|20240310, 2|b.csv|20240311]}

a paused writer's half row is left for later in a file that grows:
  - {files: {a.csv: "id,n\n1,2\n12,34"}, job: {mode: append, source: {table: a.csv, format: {growing: true}}}, rows: [1|2]}
  - {days_later: 2, rows: [1|2]}
  - {files: {a.csv: "id,n\n1,2\n12,3456\n"}, rows: [1|2, 12|3456]}

a dated file belongs to its date, even if it equals another:
  - files: {20240310.csv: "id\n1\n", 20240311.csv: "id\n1\n"}
    job: {mode: append, source: {table: "${bizdate}.csv"}, target: {partition: "pt=${bizdate}"}}
    date: "20240310"
  - {date: "20240311", rows: [1|20240310, 1|20240311]}
  - {rows: [1|20240310, 1|20240311]}

a file that is saved again is known by its values, in the partitions of their times:
  - files: {a.csv: "id,price,day\n1,1.50,2024-03-13\n2,2.00,2024-03-14\n"}
    job: {mode: append, created: day, source: {table: a.csv}}
  - {files: {a.csv: "Day;ID;Price\r\n14.03.2024;2;2\r\n13.03.2024;1;1,5\r\n15.03.2024;3;3\r\n"}, fails: holds 2 of the 3 rows}
  - {agree: [only_new_rows], rows: [1|1.5|2024-03-13|20240313, 2|2|2024-03-14|20240314, 3|3|2024-03-15|20240315]}

placeholders among numbers are pointed out, and can be NULL:
  - files: {a.csv: "n,day,cost,v\n1,2024-03-10,$5,n/a\nn/a,-,$6,b\n#DIV/0!,2024-03-11,$7,c\n"}
    job: {source: {table: a.csv}}
    says: ["n is loaded as text, since 2 of its values are placeholders, such as n/a on line 3", day is loaded as text, cost is loaded as text]
    columns: n STRING, day STRING, cost STRING, v STRING
  - odps: [DROP TABLE ods;]
    job: {source: {format: {null_placeholders: true}}}
    columns: n BIGINT, day DATE, cost STRING, v STRING
    rows: [1|2024-03-10|$5|n/a, ~|~|$6|b, ~|2024-03-11|$7|c]

an extract or an edited copy under a new name is known by its values:
  - files: {a.csv: "id,v\n1,a\n2,b\n3,c\n4,d\n5,e\n6,f\n"}
    job: {mode: append, source: {table: "*.csv"}}
  - {files: {extract.csv: "id,v\n4,d\n"}, fails: ods holds 1 of the 1 row of extract.csv already}
  - files: {extract.csv: "", sorted.csv: "V;ID\ng;7\nf;6\nE;5\nd;4\nc;3\nb;2\n", other.csv: "id,v\n10,a\n11,a\n12,a\n13,a\n14,a\n15,a\n"}
    fails: ods holds 4 of the 6 rows of sorted.csv
  - {agree: [only_new_rows], result: {written: 8}}
  - {files: {next.csv: "id,v\n20,a\n"}, instances: 0, result: {written: 1}}

equal rows, one of them is enough to ask:
  - {files: {a.csv: "n\n1\n2\n3\n"}, job: {mode: append, source: {table: "*.csv"}}}
  - {files: {b.csv: "n\n3\n4\n5\n"}, fails: ods holds 1 of the 3 rows of b.csv already, rows: ["1", "2", "3"]}
  - {agree: [add_changed_files], rows: ["1", "2", "3", "3", "4", "5"]}
  - {files: {c.csv: "n\n6\n"}, instances: 0, result: {written: 1}}

equal rows, in an extract of a loaded log:
  - {files: {app.log: "n:1|v:a\nn:2|v:ERROR\nn:3|v:c\n"}, job: {mode: append, source: {table: "*.log"}}}
  - {files: {errors.log: "n:2|v:ERROR\n"}, fails: ods holds 1 of the 1 row of errors.log already, rows: [1|a, 2|ERROR, 3|c]}
  - files: {app.log: "n:1|v:a\nn:2|v:ERROR\nn:3|v:c\nn:4|v:ERROR\n", errors.log: "n:4|v:ERROR\n"}
    fails: app.log and errors.log have 1 row in common
  - {agree: [only_new_rows], rows: [1|a, 2|ERROR, 3|c, 4|ERROR]}

equal rows, in a loaded file that is joined to another:
  - {files: {a.log: "n:1|v:a\n", b.log: "n:2|v:b\n"}, job: {mode: append, source: {table: "*.log"}}}
  - {files: {a.log: "n:1|v:a\nn:2|v:b\n", b.log: ""}, fails: ods holds 1 of the 1 row of a.log already, rows: [1|a, 2|b]}

equal rows, within one log that grows, are all added:
  - {files: {app.log: "n:1|v:a\nn:1|v:a\n"}, job: {mode: append, source: {table: "app.log*"}}}
  - {files: {app.log: "n:1|v:a\nn:1|v:a\nn:1|v:a\n"}, rows: [1|a, 1|a, 1|a]}
  - {files: {app.log.1: "n:1|v:a\nn:1|v:a\nn:1|v:a\nn:1|v:a\n", app.log: "n:2|v:b\n"}, rows: [1|a, 1|a, 1|a, 1|a, 2|b]}
  - {files: {app.log: "n:2|v:b\nn:2|v:b\nn:1|v:a\n"}, agree: [only_new_rows], rows: [1|a, 1|a, 1|a, 1|a, 2|b, 2|b]}

a job can say what equal rows are:
  - files: {a.csv: "v\nx\ny\n", b.csv: "v\nx\nx\nz\n"}
    job: {mode: append, equal_rows: skip, source: {table: "*.csv"}}
    rows: [x, x, y, z]
    says: [a.csv and b.csv have 1 row in common. Such rows were left out]
  - {task: verify}
  - {files: {c.csv: "v\nx\nx\nx\nw\n"}, instances: 0, result: {read: 4, written: 2}, rows: [w, x, x, x, y, z]}
  - {files: {d.csv: "v\nw\n"}, job: {equal_rows: add}, instances: 0, rows: [w, w, x, x, x, y, z]}
  - {files: {e.csv: "v\nw\nw\nw\n"}, job: {equal_rows: ask}, fails: ods holds 2 of the 3 rows of e.csv}

only the partitions of a file's rows are downloaded:
  - {files: {a.csv: "id,day\n1,2024-03-10\n2,2024-03-11\n"}, job: {mode: append, equal_rows: add, created: day, source: {table: "*.csv"}}}
  - {files: {b.csv: "id,day\n3,2024-03-12\n"}, job: {equal_rows: ask}, never: into the row index}
  - {files: {c.csv: "id,day\n2,2024-03-11\n3,2024-03-12\n"}, says: [Reading 1 partition], fails: holds 2 of the 2 rows}
  - {odps: ["ALTER TABLE ods DROP PARTITION (pt='20240312');"], fails: holds 1 of the 2 rows}

an extract is noticed beside its original in one run:
  - files: {a.csv: "id,day\n1,2024-03-10\n2,2024-03-10\n3,2024-03-11\n4,2024-03-11\n", b.csv: "day;id\n2024/3/11;3\n"}
    job: {mode: append, created: day, source: {table: "*.csv"}}
    fails: a.csv and b.csv have 1 row in common
    rows: []
  - {files: {b.csv: "id,day\n3,2024-03-11\n5,2024-03-11\n6,2024-03-11\n"}, fails: a.csv and b.csv have 1 row in common}
  - {agree: [add_changed_files], result: {written: 7}}

rows that name their file may repeat:
  - {files: {a.csv: "v\nx\ny\n", b.csv: "v\nx\n"}, job: {mode: append, source: {table: "*.csv", shard_column: file}}}
  - {files: {c.csv: "v\ny\n"}, rows: [x|a.csv, x|b.csv, y|a.csv, y|c.csv]}

earlier files settle what a later one leaves open, until they disagree:
  - files: {a.csv: "day;price\n13.03.2024;1,5\n"}
    job: {mode: append, source: {table: "*.csv"}}
  - files: {b.csv: "day;price\n01.04.2024;1.234\n"}
    says: [They are read as dd.MM.yyyy, "They are read as 1.234,5"]
    rows: [2024-03-13|1.5, 2024-04-01|1234]
  - {files: {c.csv: "day;price\n02/04/2024;1\n"}, fails: the day or the month may come first}
  - {files: {c.csv: "day,price\n02.04.2024,1\n"}, fails: the day or the month may come first}
  - {files: {c.csv: "day;price\n04.13.2024;1\n"}, rows: [2024-03-13|1.5, 2024-04-01|1234, 2024-04-13|1]}
  - {files: {d.csv: "day;price\n02.05.2024;1\n"}, fails: the day or the month may come first}

a format that the job gives is followed, and another is suggested:
  - {files: {a.txt: "id,v\n1,a\n"}, job: {source: {table: a.txt, format: {separator: ","}}}}
  - {files: {a.txt: "id;v\n1;a\n"}, fails: id, says: ['a.txt seems to be divided by ";"']}
  - {job: {source: {format: {type: jsonl}}}, fails: a.txt, says: ["a.txt looks like csv, but this job reads jsonl"]}

a job with no saved format reads each file as it comes:
  - {files: {a.csv: "id,v\n1,a\n"}, job: {mode: append, source: {table: "*"}}}
  - {files: {b.jsonl: "{\"id\": 2, \"v\": \"b\"}\n"}}
  - {files: {c.log: "id:3|v:c\n"}, rows: [1|a, 2|b, 3|c]}

an overlapping export is not doubled on the second night after it gains a column:
  - files: {a.csv: "id,v\n1,a\n2,b\n3,c\n"}
    job: {mode: append, equal_rows: skip, new_columns: follow, source: {table: "*.csv"}}
  - {files: {b.csv: "id,v,w\n2,b,x\n3,c,x\n4,d,x\n"}, rows: [1|a|~, 2|b|~, 3|c|~, 4|d|x]}
  - {files: {c.csv: "id,v,w\n3,c,x\n4,d,x\n5,e,x\n"}, rows: [1|a|~, 2|b|~, 3|c|~, 4|d|x, 5|e|x]}

the answer only new rows does not double a file that has a new column:
  - files: {a.csv: "id,v\n1,a\n2,b\n"}
    job: {mode: append, new_columns: follow, source: {table: "*.csv"}}
  - {files: {b.csv: "id,v,w\n1,a,x\n2,b,x\n3,c,x\n"}, fails: only_new_rows}
  - {agree: [only_new_rows], rows: [1|a|~, 2|b|~, 3|c|x]}

a corrected format does not double an overlapping export unasked:
  - files: {a.csv: "id,url\n1,a%20b\n"}
    job: {mode: append, equal_rows: skip, source: {table: "*.csv"}}
  - {files: {b.csv: "id,url\n1,a%20b\n2,c\n"}, job: {source: {format: {url_decode: true}}}, fails: add_uncompared}
  - {agree: [add_uncompared], result: {written: 2}}

an overlapping export is not doubled unasked by a corrected zone:
  - files: {a.csv: "id,at\n1,1710093600\n"}
    source: {timezone: UTC}
    job: {mode: append, created: {column: at, unit: seconds}, source: {table: "*.csv"}}
    rows: [1|1710093600|20240310]
  - {files: {b.csv: "id,at\n1,1710093600\n2,1710193600\n"}, source: {timezone: Asia/Shanghai}, fails: nothing was added}

a dropped partition is filled again from a file that had grown:
  - files: {20240310.csv: "id\n1\n"}
    job: {mode: append, source: {table: "${bizdate}.csv"}, target: {partition: "pt=${bizdate}"}}
    date: "20240310"
  - {files: {20240310.csv: "id\n1\n2\n"}, rows: [1|20240310, 2|20240310]}
  - {odps: ["ALTER TABLE ods DROP PARTITION (pt='20240310');"], rows: [1|20240310, 2|20240310]}

a dropped partition is filled again from a file that was delivered twice:
  - files: {20240310.csv: "id\n1\n"}
    job: {mode: append, source: {table: "${bizdate}.csv"}, target: {partition: "pt=${bizdate}"}}
    date: "20240310"
  - {files: {20240310.csv: "id\n1\n"}, rows: [1|20240310]}
  - {odps: ["ALTER TABLE ods DROP PARTITION (pt='20240310');"], rows: [1|20240310]}

files of different dates, and logs, may have equal rows:
  - files: {20240310.csv: "v\na\nb\n", 20240311.csv: "v\na\nb\n"}
    job: {mode: append, source: {table: "${bizdate}.csv"}}
    date: "20240310"
  - {date: "20240311", result: {notices: 0}, rows: [a, a, b, b]}
  - {files: {web1.log: "v=ping\nv=c\n", web2.log: "v=ping\nv=d\n"}, job: {source: {table: "*.log", format: {type: kv, key_separator: "="}}, target: {table: ods_log}}, result: {written: 4}}
  - {files: {grep.log: "v=c\n"}, fails: only_new_rows}
  - {files: {grep.log: "", a.log: "v=f\n", web3.log: "v=e\nv=f\nv=g\n"}, fails: in common}
  - {files: {a.log: "", web4.log: "v=ping\nv=h\n"}, job: {equal_rows: ask}, fails: only_new_rows}

dated csv files of two shops share a row:
  - files: {20240310_north.csv: "sku,n\na,1\nb,2\nc,3\n", 20240310_south.csv: "sku,n\na,1\nd,5\ne,6\n"}
    job: {mode: append, source: {table: "${bizdate}_*.csv"}}
    date: "20240310"
    result: {written: 6}

a new empty partition needs no comparison:
  - {files: {a.csv: "id\n1\n"}, job: {mode: append, equal_rows: skip, source: {table: "*.csv"}, target: {partition: "pt=2024"}}}
  - {files: {b.csv: "id\n2\n"}, job: {target: {partition: "pt=2025"}}, result: {written: 1}}

an emptied table needs no comparison after a format edit:
  - {files: {a.csv: "id,v\n1,a%20b\n"}, job: {mode: append, source: {table: "*.csv"}}}
  - {odps: ["TRUNCATE TABLE ods;"], job: {source: {format: {url_decode: true}}}, files: {b.csv: "id,v\n2,c\n"}}

an optional column of daily files is answered once:
  - files: {20240310.csv: "id,w\n1,x\n", 20240311.csv: "id\n2\n", 20240312.csv: "id,w\n3,x\n", 20240313.csv: "id\n4\n"}
    job: {mode: append, source: {table: "${bizdate}.csv"}}
    date: "20240310"
  - {date: "20240311", decide: [w, "null"]}
  - {date: "20240312"}
  - {date: "20240313"}

skip does not drop a row that differs in a late column:
  - files: {a.csv: "shop,n\nnorth,1\n"}
    job: {mode: append, equal_rows: skip, new_columns: follow, source: {table: "*.csv"}}
  - {files: {b.csv: "shop,n,order_id\nnorth,2,100\n"}}
  - {files: {c.csv: "shop,n,order_id\nnorth,2,101\n"}, rows: [north|1|~, north|2|100, north|2|101]}

a column that one file lacked still tells rows apart:
  - {files: {a.csv: "order_id,sku\n1,a\n"}, job: {mode: append, equal_rows: skip, source: {table: "*.csv"}}}
  - {files: {a.csv: "", b.csv: "sku\nb\n"}, decide: [order_id, "null"]}
  - {files: {b.csv: "", c.csv: "order_id,sku\n3,c\n"}}
  - {files: {d.csv: "order_id,sku\n4,a\n5,c\n"}, result: {written: 2}}

a code with leading zeros is not changed to fit a type that was guessed:
  - files: {a.csv: "id,zip\n1,90210\n"}
    job: {mode: append, source: {table: "*.csv"}}
  - {files: {b.csv: "id,zip\n2,00501\n"}, fails: "00501", rows: [1|90210]}

a dated file that is sent again under another name does not double its date:
  - files: {20240310.csv: "id,v\n1,a\n2,b\n"}
    job: {mode: append, source: {table: "${bizdate}*.csv"}, target: {partition: "pt=${bizdate}"}}
    date: "20240310"
  - {files: {20240310_v2.csv: "id,v\n1,a\n2,B\n", 20240310.csv: ""}, fails: nothing was added, rows: [1|a|20240310, 2|b|20240310]}

a dated file of JSON that is corrected in place does not double its date:
  - files: {20240310.jsonl: "{\"id\":1}\n{\"id\":2}\n{\"id\":3}\n"}
    job: {mode: append, source: {table: "${bizdate}.jsonl"}, target: {partition: "pt=${bizdate}"}}
    date: "20240310"
  - {files: {20240310.jsonl: "{\"id\":1}\n{\"id\":3}\n"}, fails: nothing was added, rows: [1|20240310, 2|20240310, 3|20240310]}

a log is not added again to a target that was copied and swapped:
  - files: {app.log: "n:1|v:a\nn:2|v:b\n"}
    job: {mode: append, source: {table: app.log}}
  - files: {app.log: "n:1|v:a\nn:2|v:b\nn:3|v:c\n"}
    odps: ["CREATE TABLE ods_new AS SELECT * FROM ods;", "DROP TABLE ods;", "ALTER TABLE ods_new RENAME TO ods;"]
    fails: nothing was added
    rows: [1|a, 2|b]

a new append does not add a dated file that another tool has loaded:
  - odps:
      - CREATE TABLE ods (id BIGINT, v STRING) PARTITIONED BY (pt STRING);
      - INSERT INTO ods PARTITION (pt='20240310') VALUES (1, 'a'), (2, 'b');
    files: {20240310.csv: "id,v\n1,a\n2,b\n"}
    job: {mode: append, source: {table: "${bizdate}.csv"}, target: {partition: "pt=${bizdate}"}}
    date: "20240310"
    fails: nothing was added
    rows: [1|a|20240310, 2|b|20240310]

an edited constant does not double an overlapping export:
  - files: {a.csv: "id,v\n1,a\n2,b\n"}
    job: {mode: append, source: {table: "*.csv", computed: {origin: "'erp'"}}}
  - {files: {b.csv: "id,v\n2,b\n3,c\n"}, job: {source: {computed: {origin: "'ERP'"}}}, fails: nothing was added}
