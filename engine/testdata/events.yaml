events are added once, with no SQL after the first run:
  - events: {other: '{"n":0}'}
    job: {mode: append, created: at, partition_by: {period: hour}, source: {table: "web.*", shard_column: tag, columns: [n, at]}}
    says: [nothing new]
    instances: 0
  - events: {web.click: "{\"n\":1,\"at\":\"2024-03-10 08:59:59\"}\n{\"n\":1,\"at\":\"2024-03-10 08:59:59\"}", web.view: '[{"n":2,"at":"2024-03-10 09:00:00"}]'}
    instances: 1
    columns: n BIGINT, at TIMESTAMP_NTZ, tag STRING
    partitions: [pt=2024031008, pt=2024031009]
  - events: {web.click: "{\"n\":3,\"at\":\"2024-03-10 08:00:00\"}\n{\"n\":4}"}
    instances: 0
    result: {read: 2, written: 2}
    rows:
      - 1|2024-03-10 08:59:59|web.click|2024031008
      - 1|2024-03-10 08:59:59|web.click|2024031008
      - 2|2024-03-10 09:00:00|web.view|2024031009
      - 3|2024-03-10 08:00:00|web.click|2024031008
      - 4|~|web.click|00000000
  - {says: [nothing new], instances: 0}
  - {task: verify, fails: nothing to compare}
  - {task: "", job: {mode: replace, created: {column: ""}}, fails: a job can only add them}

a bad event is kept, and stops no others:
  - events: {t: "nonsense"}
    job: {mode: append, source: {exclude: [phone, _event_time_], mask: {card: "keep:1,1"}}}
    fails: None of the events can be read as jsonl
    rows: []
  - events: {t: '{"n":1,"phone":"marker-1","card":"marker-2"}'}
    result: {written: 1, rejected: 1}
  - events: {t: "{\"n\":\"x\",\"phone\":\"marker-3\",\"card\":\"marker-4\"}\n{\"n\":2}\n{\"n\":3,\"n\":4}\n{\"n\":oops,\"phone\":\"marker-5\"}"}
    says: [3 events were rejected, x is not a value of type BIGINT]
    rows: ["1|m******2", "2|~"]
    kept: [nonsense, '{"n":"x"}', '{"n":3,"n":4}', ""]
    never: marker-
  - events: {t: "a=1 b=2"}
    result: {written: 0, rejected: 1}
  - {says: [nothing new]}
  - events: {t: "x\ny\n{\"n\":5}"}
    job: {max_rejects: 1}
    fails: More than 1 row was rejected
  - job: {max_rejects: 0}
    rows: ["1|m******2", "2|~", "5|~"]

a new field is held back until it is approved:
  - events: {t: '{"n":1}'}
    job: {mode: append, source: {exclude: [_event_time_]}}
  - events: {t: '{"n":2,"price":1.5}'}
    says: [new column, price]
    rows: ["1", "2"]
  - events: {t: '{"other":true}'}
    says: ["new column, price", "new column, other"]
  - decide: [price, approve]
    events: {t: '{"n":3}'}
    columns: n BIGINT, price DECIMAL(38,18)
  - events: {t: '{"Price":2}'}
    rows: ["1|~", "2|~", "~|~", "3|~", "~|2"]

each event has its time of arrival, unless the table has no column for it:
  - events: {t: '{"n":1}'}
    job: {mode: append, created: _event_time_}
    columns: n BIGINT, _event_time_ TIMESTAMP
  - events: {t: '{"n":2,"_event_time_":5}'}
    says: [has this key twice]
  - odps: [CREATE TABLE ods_made (n STRING);]
    job: {created: {column: ""}, target: {table: ods_made}}
    result: {written: 2}

lines are parsed as those of a file, also inside a shipper's record:
  - events:
      t: |
        203.0.113.7 - - [10/Mar/2024:08:15:00 +0800] "GET /a HTTP/1.1" 200 12 "-" "curl"
    job: {mode: append, source: {columns: [remote_addr, status]}}
    rows: [203.0.113.7|200]
  - events: {t: '{"log":"203.0.113.8 - - [10/Mar/2024:08:15:00 +0800] \"GET /a HTTP/1.1\" 404 12 \"-\" \"curl\"\n"}'}
    rows: [203.0.113.7|200, 203.0.113.8|404]
  - events: {kv: "status:500|remote_addr:a\nstatus:501|remote_addr:b"}
    job: {source: {table: kv, format: {type: kv}}}
    result: {written: 2}
  - events: {app: "{\"message\":\"c said 302\"}\nno match"}
    job: {source: {table: app, format: {type: pattern, pattern: '^(?P<remote_addr>\w+) said (?P<status>\d+)$'}}}
    rows: [203.0.113.7|200, 203.0.113.8|404, a|500, b|501, c|302]
    kept: [no match]

a date that can be read in two ways rejects only its own event:
  - events: {t: '{"n":1,"day":"2024-03-10"}'}
    job: {mode: append, source: {columns: [n, day]}}
  - events: {t: "{\"n\":2,\"day\":\"01/02/2024\"}\n{\"n\":3,\"day\":\"2024-03-11\"}"}
    says: [the day or the month may come first]
    rows: [1|2024-03-10, 3|2024-03-11]

a job that comes back to a tag does not add its events again:
  - events: {a: '{"n":1}', b: '{"n":2}'}
    job: {mode: append, source: {table: a, columns: [n]}}
  - {job: {source: {table: b}}, rows: ["1", "2"]}
  - {job: {source: {table: "*"}}, says: [nothing new], rows: ["1", "2"]}

a rebuild masks loaded events, and loads none:
  - events: {t: '{"n":1,"card":"marker-1"}'}
    job: {mode: append, source: {columns: [n, card]}}
  - events: {t: '{"n":2,"card":"marker-2"}'}
    job: {source: {mask: {card: "keep:1,1"}}}
    task: rebuild
    rows: ["1|m******1"]
  - rows: ["1|m******1", "2|m******2"]
