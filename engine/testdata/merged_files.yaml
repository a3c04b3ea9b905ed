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
  - {job: {source: {columns: [id, v]}}, fails: must copy at, rows: *newest}

the weekly read of an old date's files leaves newer rows where they are:
  - files:
      20240310.csv: "id,made,at\n1,2024-03-01,2024-03-10\n2,2024-03-01,2024-03-10\n"
      20240311.csv: "id,made,at\n1,2024-03-02,2024-03-11\n"
    job: {mode: merge, key: id, created: made, updated: at, deletes: keep, source: {table: "${bizdate}.csv"}}
    date: "20240311"
  - {date: "20240310", days_later: 8, rows: [1|2024-03-02|2024-03-11|20240302, 2|2024-03-01|2024-03-10|20240301]}

a window loads the rows that a date's file has of other days:
  - files:
      20240310.csv: "id,at\n1,2024-03-10 08:00:00\n2,2024-03-11 02:00:00\n"
      20240311.csv: "id,at\n3,2024-03-09 08:00:00\n4,2024-03-11 08:00:00\n"
    job: {mode: window, key: id, created: at, source: {table: "${bizdate}.csv", columns: [id]}}
    date: "20240310"
  - {date: "20240311", rows: [1|20240310, 2|20240311, 3|20240309, 4|20240311]}

a corrected format reaches the rows that were merged:
  - files: {a.csv: "id,v,at\n1,-,2020-03-10\n2,b,2024-03-10\n"}
    job: {mode: merge, key: id, updated: at, deletes: remove, source: {table: a.csv, columns: [id, v]}}
  - {job: {source: {format: {null_marker: "-"}}}, rows: [1|~, 2|b]}

a key that is excluded later leaves the JSON that a window loaded:
  - files: {a.jsonl: "{\"id\": 1, \"at\": \"2024-03-01\", \"items\": [{\"sku\": \"a\", \"cost\": 5}]}\n"}
    job: {mode: window, key: id, created: at, source: {table: a.jsonl, columns: [id, items]}}
    date: "20240310"
  - {job: {source: {exclude: [cost]}}, rows: ['1|[{"sku":"a"}]|20240301']}

a corrected date format does not put a window's rows in a second partition:
  - files: {a.csv: "id,at\n1,03/01/2024\n"}
    job: {mode: window, key: id, created: at, source: {table: a.csv, columns: [id], format: {date_format: dd/MM/yyyy}}}
    date: "20240110"
  - {job: {source: {format: {date_format: MM/dd/yyyy}}}, date: "20240310", fails: would be there twice, rows: [1|20240103]}
  - {agree: [overwrite_existing], rows: [1|20240301]}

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
  - {job: {mode: append}, fails: reload_files, rows: [1|20240310]}
  - {files: {a.csv: "", b.csv: "id,at\n2,2024-03-11\n"}, agree: [reload_files], rows: &both [1|20240310, 2|20240311]}
  - {date: "20240311", rows: *both}

a time column that turns into text does not put a window's rows among the strays too:
  - files: {a.csv: "id,made\n1,2024-03-10 08:00:00\n"}
    job: {mode: window, key: id, created: made, source: {table: "*.csv", columns: [id]}}
    date: "20240310"
  - files: {b.csv: "id,made\n2,soon\n3,2024/03/11 08:00:00\n4,2024/03/11 09:00:00\n5,2024/03/11 09:00:00\n"}
    date: "20240311"
    fails: would be there twice
    rows: [1|20240310]
