each date's files are merged whole, and an older row never replaces a newer:
  - files:
      20240309.csv: "id,v,at\n1,a,2024-03-09 08:00:00\n2,a,2024-03-09 08:00:00\n"
      20240310.csv: "id,v,at\n1,b,2024-03-10 08:00:00\n2,b,2024-03-10 08:00:00\n"
      20240311.csv: "id,v,at\n1,c,2024-03-11 08:00:00\n"
    job: {mode: merge, key: id, updated: at, deletes: keep, source: {table: "${bizdate}.csv"}}
    date: "20240309"
  - {date: "20240311"}
  - {date: "20240310", rows: &newest ["1|c|2024-03-11 08:00:00", "2|b|2024-03-10 08:00:00"]}
  - {date: "20240309", task: repair, rows: *newest}
  - {date: "20240309", days_later: 8, rows: *newest}
  - {job: {source: {columns: [id, v]}}, fails: A later date is already merged, rows: *newest}

the weekly read of an old date's files leaves newer rows where they are:
  - files:
      20240310.csv: "id,made,at\n1,2024-03-01,2024-03-10\n2,2024-03-01,2024-03-10\n"
      20240311.csv: "id,made,at\n1,2024-03-02,2024-03-11\n"
    job: {mode: merge, key: id, created: made, updated: at, deletes: keep, source: {table: "${bizdate}.csv"}}
    date: "20240311"
  - {date: "20240310", days_later: 8, rows: [1|2024-03-02|2024-03-11|20240302, 2|2024-03-01|2024-03-10|20240301]}

a merge that has not noted its latest files goes on with newer ones, and stops at older:
  - files:
      20240309.csv: "id,v,at\n1,a,2024-03-09\n"
      20240310.csv: "id,v,at\n1,b,2024-03-10\n"
      20240311.csv: "id,v,at\n1,c,2024-03-11\n"
    job: {mode: merge, key: id, updated: at, deletes: keep, source: {table: 20240310.csv, columns: [id, v]}}
    now: 2024-03-11T04:00:00Z
  - {job: {source: {table: "${bizdate}.csv"}}, date: "20240309", fails: accept_loss, rows: [1|b]}
  - {date: "20240311", fails: accept_loss}
  - {agree: [accept_loss], rows: [1|c]}
  - {date: "20240310", fails: A later date is already merged, rows: [1|c]}

a window loads the rows that a date's file has of other days:
  - files:
      20240310.csv: "id,at\n1,2024-03-10 08:00:00\n2,2024-03-11 02:00:00\n"
      20240311.csv: "id,at\n3,2024-03-09 08:00:00\n4,2024-03-11 08:00:00\n"
    job: {mode: window, key: id, created: at, source: {table: "${bizdate}.csv", columns: [id]}}
    date: "20240310"
  - {date: "20240311", rows: [1|20240310, 2|20240311, 3|20240309, 4|20240311]}

a window of a date's file adds what is new, whatever its day:
  - files:
      20240310.csv: "id,at\n1,2024-03-01\n2,2024-03-08\n"
      20240311.csv: "id,at\n2,2024-03-08\n3,2024-03-12\n4,\n5,2099-01-01\n"
      20240312.csv: "id,at\n6,2024-03-12\n,2024-02-01\n"
    job: {mode: window, key: id, created: at, source: {table: "${bizdate}.csv", columns: [id]}}
    date: "20240310"
  - {date: "20240311", result: {unchanged: 1, added: 3}, rows: [1|20240301, 2|20240308, 3|20240312, 4|00000000, 5|20990101]}
  - {date: "20240312", fails: "20240312.csv:3"}

a corrected format reaches the rows that were merged:
  - files: {a.csv: "id,v,at\n1,-,2020-03-10\n2,b,2024-03-10\n"}
    job: {mode: merge, key: id, updated: at, deletes: remove, source: {table: a.csv, columns: [id, v]}}
  - {job: {source: {format: {null_marker: "-"}}}, rows: [1|~, 2|b]}

a key that is excluded later leaves the JSON that a window loaded:
  - files: {a.jsonl: "{\"id\": 1, \"at\": \"2024-03-01\", \"items\": [{\"sku\": \"a\", \"cost\": 5}]}\n"}
    job: {mode: window, key: id, created: at, source: {table: a.jsonl, columns: [id, items]}}
    date: "20240310"
  - {job: {source: {exclude: [cost]}}, rows: ['1|[{"sku":"a"}]|20240301']}

a new rule does not have a window read again files that hold no JSON:
  - files: {a.csv: "id,v,phone,at\n1,a,5,2024-03-01\n"}
    job: {mode: window, key: id, created: at, source: {table: a.csv, columns: [id, v]}}
    date: "20240310"
  - files: {a.csv: "id,v,phone,at\n1,b,5,2024-03-01\n"}
    source: {protect: ["*password*"]}
    job: {source: {exclude: [phone]}}
    result: {read: 0}
    rows: [1|a|20240301]

a corrected date format does not put a window's rows in a second partition:
  - files: {a.csv: "id,at\n1,03/01/2024\n"}
    job: {mode: window, key: id, created: at, source: {table: a.csv, columns: [id], format: {date_format: dd/MM/yyyy}}}
    date: "20240110"
  - {job: {source: {format: {date_format: MM/dd/yyyy}}}, date: "20240310", fails: accept_loss, rows: [1|20240103]}
  - {agree: [accept_loss], rows: [1|20240301]}

with no key, another date format is refused if it moves rows:
  - files: {a.csv: "id,at\n1,03/01/2024\n"}
    job: {mode: window, created: at, source: {table: a.csv, columns: [id], format: {date_format: dd/MM/yyyy}}}
    date: "20240110"
  - {job: {source: {format: {date_format: MM/dd/yyyy}}}, date: "20240310", fails: would go to other partitions, rows: [1|20240103]}
  - {files: {a.csv: "id,at\n1,03/01/2024\n2,1/2/2024\n"}, job: {source: {format: {date_format: d/M/yyyy}}}, rows: [1|20240103, 2|20240201]}

files that a window has loaded are not appended unasked:
  - files: {a.csv: "id,at\n1,2024-03-10\n"}
    job: {mode: window, created: at, source: {table: "*.csv", columns: [id]}}
    date: "20240310"
  - {job: {mode: append}, fails: add_changed_files, rows: [1|20240310]}
  - {files: {a.csv: "", b.csv: "id,at\n2,2024-03-11\n"}, rows: &both [1|20240310, 2|20240311]}
  - {date: "20240311", rows: *both}

a time column that is not copied stays one, and a bad time is rejected:
  - files: {a.csv: "id,made\n1,2024-03-10 08:00:00\n"}
    job: {mode: window, key: id, created: made, source: {table: "*.csv", columns: [id]}}
    date: "20240310"
  - files: {b.csv: "id,made\n2,soon\n3,2024/03/11 08:00:00\n4,2024/03/11 09:00:00\n5,2024/03/11 09:00:00\n"}
    date: "20240311"
    fails: b.csv:2 was rejected at column made
    rows: [1|20240310]
  - {job: {max_rejects: 1}, rows: [1|20240310, 3|20240311, 4|20240311, 5|20240311]}

a date that is not copied may gain a time:
  - files: {a.csv: "id,made\n1,2024-03-10\n"}
    job: {mode: append, created: made, partition_by: {period: hour}, source: {table: "*.csv", columns: [id]}}
  - {files: {b.csv: "id,made\n2,2024-03-10 08:00:00\n"}, rows: [1|2024031000, 2|2024031008]}

a row whose time goes bad is rejected, and not taken for deleted:
  - files: {a.csv: "made,id,at\n2024-03-10,1,2024-03-10\n2024-03-10,2,2024-03-10\n2024-03-10,3,2024-03-10\n"}
    job: {mode: merge, key: id, created: made, updated: at, deletes: remove, max_rejects: 1, source: {table: a.csv}}
  - files: {a.csv: "made,id,at\nsoon,1,2024-03-10\n2024-03-10,2,2024-03-10\n"}
    result: {rejected: 1, removed: 1}
    rows: [2024-03-10|1|2024-03-10|20240310, 2024-03-10|2|2024-03-10|20240310]

a mirror removes nothing while a line hides its key:
  - files: {a.csv: "id,at\n1,2024-03-10\n2,2024-03-10\n3,2024-03-10\n"}
    job: {mode: merge, key: id, updated: at, deletes: remove, max_rejects: 1, source: {table: a.csv, columns: [id], format: {header: true}}}
  - {files: {a.csv: "id,at\n1,2024-03-10,oops\n2,2024-03-10\n4,2024-03-11\n"}, says: [The key of a.csv:2 cannot be read], rows: ["1", "2", "3", "4"]}
  - {files: {a.csv: "id,at\n1?,2024-03-10\n2,2024-03-10\n4,2024-03-11\n"}, rows: ["1", "2", "3", "4"]}
  - {files: {a.csv: "id,at\n1,2024-03-10\n2,2024-03-10\n4,2024-03-11\n"}, rows: ["1", "2", "4"]}

with no key, a window stops at a file's rows that other dates would load:
  - files:
      20240309.csv: "id,at\n1,2024-03-09 08:00:00\n"
      20240310.csv: "id,at\n2,2024-03-10 08:00:00\n3,2024-03-11 02:00:00\n"
    job: {mode: window, created: at, source: {table: "${bizdate}.csv", columns: [id]}}
    date: "20240309"
  - {date: "20240310", fails: rows for partition 20240311, rows: [1|20240309]}
  - {files: {20240310.csv: "id,at\n2,2024-03-10 08:00:00\n3,2024-03-09 23:00:00\n"}, fails: rows for partition 20240309}
  - {files: {20240310.csv: "id,at\n2,2024-03-10 08:00:00\n3,\n"}, fails: rows for partition 00000000}
  - {files: {20240310.csv: "id,at\n2,2024-03-10 08:00:00\n"}, never: partition differs, rows: [1|20240309, 2|20240310]}

with no key, a window takes its day from each full export:
  - files:
      20240309.csv: "id,at\n1,2024-03-07\n2,2024-03-07\n3,2024-03-08\n4,2024-03-08\n5,2024-03-09\n6,2024-03-10\n7,\n"
      20240311.csv: "id,at\n1,2024-03-07\n3,2024-03-08\n4,2024-03-08\n5,2024-03-09\n6,2024-03-10\n7,\n8,2024-03-10\n9,2024-03-11\n"
    job: {mode: window, created: at, source: {table: "${bizdate}.csv", columns: [id]}}
    date: "20240309"
    rows: [1|20240307, 2|20240307, 3|20240308, 4|20240308, 5|20240309, 7|00000000]
  - files: {20240310.csv: "id,at\n1,2024-03-07\n2,2024-03-07\n3,2024-03-08\n4,2024-03-08\n5,2024-03-09\n6,2024-03-10\n7,\n8,2024-03-10\n"}
    date: "20240310"
    never: differ
    rows: [1|20240307, 2|20240307, 3|20240308, 4|20240308, 5|20240309, 6|20240310, 7|00000000, 8|20240310]
  - date: "20240311"
    rows: [1|20240307, 2|20240307, 3|20240308, 4|20240308, 5|20240309, 6|20240310, 7|00000000, 8|20240310, 9|20240311]

with no key, a window flags late rows that are most of a file:
  - files: {20240309.csv: "id,at\n1,2024-03-09\n", 20240310.csv: "id,at\n2,2024-03-09\n3,2024-03-09\n4,2024-03-10\n"}
    job: {mode: window, created: at, source: {table: "${bizdate}.csv", columns: [id]}}
    date: "20240309"
  - {date: "20240310", says: [differs], rows: [1|20240309, 4|20240310]}

with no key, a window cannot make a month of each day's files:
  - files: {20240310.csv: "id,at\n1,2024-03-10\n"}
    job: {mode: window, created: at, partition_by: {period: month}, source: {table: "${bizdate}.csv"}}
    date: "20240310"
    fails: rows for partition 202403

with no key, a window takes a month's file day by day:
  - files: {202403.csv: "id,at\n1,2024-03-09\n2,2024-03-10\n3,2024-03-11\n"}
    job: {mode: window, created: at, source: {table: "${yyyymm}.csv", columns: [id]}}
    date: "20240310"
    rows: [1|20240309, 2|20240310]
  - {date: "20240311", rows: [1|20240309, 2|20240310, 3|20240311]}

with no key, a window takes each hour's file:
  - files: {"2024031008.csv": "id,at\n1,2024-03-10 08:30:00\n", "2024031009.csv": "id,at\n2,2024-03-10 09:30:00\n"}
    job: {mode: window, created: at, partition_by: {period: hour}, source: {table: "$[yyyymmddhh24-1/24].csv", columns: [id]}}
    due: 2024-03-10T09:05:00+08:00
  - {due: 2024-03-10T10:05:00+08:00, rows: [1|2024031008, 2|2024031009]}

with no key, a window by hours takes all of a day's file:
  - files: {20240310.csv: "id,at\n1,2024-03-10 08:30:00\n", 20240311.csv: "id,at\n2,2024-03-11 00:30:00\n"}
    job: {mode: window, created: at, partition_by: {period: hour}, source: {table: "${bizdate}.csv", columns: [id]}}
    due: 2024-03-11T06:00:00+08:00
  - {due: 2024-03-12T06:00:00+08:00, rows: [1|2024031008, 2|2024031100]}

a window takes a corrected file of its own date:
  - files: {20240310.csv: "id,v,at\n1,wrong,2024-03-10\n"}
    job: {mode: window, key: id, created: at, source: {table: "${bizdate}.csv", columns: [id, v]}}
    date: "20240310"
  - {files: {20240310.csv: "id,v,at\n1,right,2024-03-10\n"}, rows: [1|right|20240310]}

an older file does not replace the rows of a newer one whose run was interrupted:
  - files:
      20240309.csv: "id,v,at\n1,a,2024-03-09\n"
      20240310.csv: "id,v,at\n1,b,2024-03-10\n"
      20240311.csv: "id,v,at\n1,c,2024-03-11\n"
    job: {mode: merge, key: id, updated: at, deletes: keep, source: {table: "${bizdate}.csv"}}
    date: "20240309"
  - {date: "20240311", crash_at: Check}
  - {date: "20240310", rows: [1|c|2024-03-11]}

a window takes a corrected hourly file:
  - files: {2024031010.csv: "id,v,made\n1,wrong,2024-03-10 10:30:00\n"}
    job: {mode: window, key: id, created: made, schedule: "5 * * * *", source: {table: "$[yyyymmddhh24-1/24].csv", columns: [id, v]}}
    due: 2024-03-10T11:05:00+08:00
    rows: [1|wrong|20240310]
  - {files: {2024031010.csv: "id,v,made\n1,right,2024-03-10 10:30:00\n"}, due: 2024-03-10T11:05:00+08:00, rows: [1|right|20240310]}

a window takes a corrected file that comes a day late:
  - files: {20240309.csv: "id,v,made\n1,wrong,2024-03-09 10:30:00\n"}
    job: {mode: window, key: id, created: made, source: {table: "${yyyymmdd-1}.csv", columns: [id, v]}}
    date: "20240310"
  - {files: {20240309.csv: "id,v,made\n1,right,2024-03-09 10:30:00\n"}, rows: [1|right|20240309]}

a late row of the next day's file is not dropped for its id:
  - files: {20240310.csv: "id,v,made\n1,first,2024-03-10 00:00:05\n", 20240311.csv: "id,v,made\n1,late,2024-03-10 23:59:59\n2,b,2024-03-11 00:00:01\n"}
    job: {mode: window, key: id, created: made, source: {table: "${bizdate}.csv"}}
    date: "20240310"
  - {date: "20240311", fails: another creation time}

a file that lacked a column is delivered again, corrected:
  - files: {20240310.csv: "id,v,w\n1,a,x\n2,b,x\n"}
    job: {mode: merge, key: id, deletes: keep, source: {table: "${bizdate}.csv"}}
    date: "20240310"
  - {files: {20240311.csv: "id,v\n3,c\n"}, date: "20240311", fails: column}
  - {files: {20240311.csv: "id,v,w\n3,c,x\n"}, date: "20240311", rows: [1|a|x, 2|b|x, 3|c|x]}

a key with leading zeros does not replace another row of an archive:
  - files: {20240310.csv: "sku,v\n123,apple\n"}
    job: {mode: merge, key: sku, deletes: keep, source: {table: "${bizdate}.csv"}}
    date: "20240310"
  - {files: {20240311.csv: "sku,v\n0123,pear\n"}, date: "20240311", fails: "0123", rows: [123|apple]}

a new column does not let a backfill put an older file over a window's newer row:
  - files: {20240310.csv: "id,v,at,w\n1,old,2024-03-08,x\n", 20240311.csv: "id,v,at,w\n1,new,2024-03-08,x\n"}
    job: {mode: window, key: id, created: at, source: {table: "${bizdate}.csv", columns: [id, v, at]}}
    date: "20240310"
  - {date: "20240311"}
  - {job: {source: {columns: [id, v, at, w]}}, date: "20240310", rows: [1|new|2024-03-08|~|20240308]}

repair of an earlier date does not put an older file over a window's newer row:
  - files: {20240310.csv: "id,v,at\n1,old,2024-03-08\n", 20240311.csv: "id,v,at\n1,new,2024-03-08\n"}
    job: {mode: window, key: id, created: at, source: {table: "${bizdate}.csv"}}
    date: "20240310"
  - {date: "20240311"}
  - {task: repair, date: "20240310", rows: [1|new|2024-03-08|20240308]}

a backfill does not put an older file over an adopted archive's newer row:
  - odps: ["CREATE TABLE ods (id BIGINT, v STRING, at DATE);", "INSERT INTO ods VALUES (1, 'new', DATE '2024-03-20');"]
    files: {20240309.csv: "id,v,at\n2,b,2024-03-09\n", 20240310.csv: "id,v,at\n1,old,2024-03-10\n"}
    job: {mode: merge, key: id, updated: at, deletes: keep, source: {table: "${bizdate}.csv"}}
    agree: [overwrite_existing]
    date: "20240309"
  - {date: "20240310", rows: [1|new|2024-03-20, 2|b|2024-03-09]}

a backfill does not put an older date's version over an adopted archive's newer row:
  - mysql: |
      CREATE TABLE t (id INT, day INT, v TEXT, up DATE, PRIMARY KEY (id, day));
      INSERT INTO t VALUES (1, 20240310, 'old', '2024-03-10'), (1, 20240311, 'new', '2024-03-11')
    odps: ["CREATE TABLE ods (id BIGINT, day BIGINT, v STRING, up DATE);", "INSERT INTO ods VALUES (1, 20240311, 'new', DATE '2024-03-11');"]
    job: {mode: merge, key: id, updated: up, deletes: keep, source: {where: "day = ${bizdate}"}}
    date: "20240309"
    agree: [overwrite_existing]
  - {date: "20240310", rows: [1|20240311|new|2024-03-11]}
