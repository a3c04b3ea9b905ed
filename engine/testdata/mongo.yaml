an absent field is NULL, and the others stay in their columns:
  - documents: ['{"_id": 1, "p": 1, "q": 2, "r": 3}', '{"_id": 2, "p": 4, "r": 6}']
    rows: [1|1|2|3, 2|4|~|6]
  - {job: {mode: append}, agree: [repeat_append], rows: [1|1|2|3, 1|1|2|3, 2|4|~|6, 2|4|~|6]}

values arrive exactly:
  - documents:
      - >-
        {"_id": {"$oid": "65ec87800000000000000001"}, "n": 9007199254740993, "x": 0.1, "ok": true, "at": {"$date": "2024-03-10T00:00:00.123Z"},
        "price": {"$numberDecimal": "12345678901234567890.123456789"}, "wide": {"$numberDecimal": "1.000000000000000000000000000000001"},
        "user": {"name": "名🦊", "home": {"city": "杭州"}}, "items": [{"id": 9223372036854775807, "cost": {"$numberDecimal": "0.10"}}]}
    columns: >-
      _id STRING, _id_time TIMESTAMP, n BIGINT, x DOUBLE, ok BOOLEAN, at TIMESTAMP, price DECIMAL(38,18), wide STRING, user_name STRING,
      user_home_city STRING, items STRING
    rows:
      - >-
        65ec87800000000000000001|2024-03-10 00:00:00|9007199254740993|0.1|true|2024-03-10 08:00:00.123|12345678901234567890.123456789|1.000000000000000000000000000000001|名🦊|杭州|[{"id":9223372036854775807,"cost":{"$numberDecimal":"0.10"}}]
  - {task: verify}

a loaded type stays, and a value that does not fit it is rejected by name:
  - documents: ['{"_id": 1, "ends": {"$date": "2024-03-10T00:00:00Z"}, "n": 1, "later": null}', '{"_id": 2, "ends": null, "n": 2}']
    columns: &typed _id BIGINT, ends TIMESTAMP, n BIGINT
  - mongo: ['{"delete": "t", "deletes": [{"q": {"_id": 1}, "limit": 1}]}']
    documents: ['{"_id": 3, "n": 3.0}', '{"_id": 4, "n": "4"}']
    columns: *typed
    rows: &kept [2|~|2, 3|~|3, 4|~|4]
  - documents: ['{"_id": 5, "n": 5.5}']
    fails: rejected
    says: [_id=5, "of type double"]
    rows: *kept
  - job: {source: {connection: shop, table: t, columns: [_id, {name: n, as: n_text, type: STRING}]}}
    rows: [2|~|~|2, 3|~|~|3, 4|~|~|4, 5|~|~|5.5]

a new field waits for approval:
  - documents: ['{"_id": 1, "a": {"b": 1}, "later": null}']
  - documents: ['{"_id": 2, "a": {"b": 2, "c": "x"}, "later": {"$date": "2024-03-10T00:00:00Z"}}']
    says: ["new column, a.c", "new column, later"]
    rows: [1|1, 2|2]
  - {decide: [later, approve], columns: "_id BIGINT, a_b BIGINT, later TIMESTAMP", rows: [1|1|~, "2|2|2024-03-10 08:00:00"]}

the remaining fields obey exclusions and masks:
  - documents:
      - '{"_id": 1, "user": {"name": "a", "Phone": "13800001111", "city": "x"}, "email": "a@example.com", "log": [{"api_token": "t0ps3cret", "email": "b@example.com"}]}'
      - '{"_id": 2, "user": {"name": "b"}}'
    source: {protect: ["*_token"]}
    job: {source: {connection: shop, table: t, columns: [_id, user.name], remaining_column: rest, exclude: [phone], mask: {email: "keep:1,4"}}}
    never: 13800001111|t0ps3cret|@example
    rows: ['1|a|{"user":{"city":"x"},"email":"a********.com","log":[{"email":"b********.com"}]}', 2|b|~]

a mask that keeps a document's ends shows nothing that other rules hide:
  - documents: ['{"_id": 1, "l": [{"profile": {"n": "a", "pin": "SECRET"}}, {"profile": {"n": "b", "card": "SECRET"}}], "profile": {"pin": "SECRET"}}']
    job: {source: {connection: shop, table: t, exclude: [card], mask: {profile: "keep:0,8", pin: "keep:0,0"}}}
    never: SECRET
    rows: ['1|[{"profile":"**********************\"}"},{"profile":"*\"n\":\"b\"}"}]|******']

a field that is excluded later leaves the JSON that was loaded before:
  - documents:
      - '{"_id": 1, "changed": 1600000000, "items": [{"sku": "a", "cost": 5}]}'
      - '{"_id": 2, "changed": 1710000000, "items": []}'
    job: {mode: merge, updated: changed, deletes: remove}
  - job: {source: {connection: shop, table: t, exclude: [items.cost]}}
    rows: ['1|1600000000|[{"sku":"a"}]', "2|1710000000|[]"]

a rule that spells a path as its column does is a slip:
  - documents: ['{"_id": 1, "user": {"home": {"door": "7"}}}']
    job: {source: {connection: shop, table: t, exclude: [user_home_door]}}
    fails: If you meant user.home.door

a new rule cannot reach the JSON of rows that the source has lost:
  - documents: ['{"_id": 1, "changed": 1710000000, "items": [{"cost": 5}]}', '{"_id": 2, "changed": 1710000000, "items": [{"cost": 6}]}']
    job: {mode: merge, updated: changed, deletes: keep}
  - mongo: ['{"delete": "t", "deletes": [{"q": {"_id": 1}, "limit": 1}]}']
    job: {source: {connection: shop, table: t, exclude: [cost]}}
    says: [inside items have changed]
    rows: ['1|1710000000|[{"cost":5}]', "2|1710000000|[{}]"]

merge by unix numbers of any type:
  - documents:
      - '{"_id": 1, "v": "a", "created_at": 1709999999, "updated_at": 1709999999}'
      - '{"_id": 2, "v": "b", "created_at": {"$numberLong": "1710000000"}, "updated_at": 1710000000}'
      - '{"_id": 3, "v": "c", "updated_at": 1600000000}'
    job: {mode: auto, deletes: remove}
    result: {mode: merge}
    partitions: [pt=00000000, pt=20240309, pt=20240310]
  - mongo:
      - '{"update": "t", "updates": [{"q": {"_id": 1}, "u": {"$set": {"v": "A", "updated_at": 1710100000.0}}}]}'
      - '{"update": "t", "updates": [{"q": {"_id": 2}, "u": {"$set": {"v": "B", "updated_at": "1710100000"}}}]}'
      - '{"delete": "t", "deletes": [{"q": {"_id": 3}, "limit": 1}]}'
    result: {removed: 1}
    rows: [1|A|1709999999|1710100000|20240309, 2|B|1710000000|1710100000|20240310]

a row whose creation time goes bad is rejected, and not taken for deleted:
  - documents: ['{"_id": 1, "made": 1710000000, "changed": 1710000000}', '{"_id": 2, "made": 1710000000, "changed": 1710000000}']
    job: {mode: merge, created: made, updated: changed, deletes: remove, max_rejects: 5}
  - mongo: ['{"update": "t", "updates": [{"q": {"_id": 1}, "u": {"$set": {"made": "soon"}}}]}']
    says: [_id=1]
    rows: [1|1710000000|1710000000|20240310, 2|1710000000|1710000000|20240310]

ids that print alike are different keys, in the key check and in repair:
  - documents:
      - '{"_id": 7, "v": "number", "changed": 1710000000}'
      - '{"_id": "65ec87800000000000000001", "v": "hex", "changed": 1600000000}'
    job: {mode: merge, updated: changed, deletes: remove, reread_days: 0, source: {connection: shop, table: t, exclude: [_id.time]}}
  - documents:
      - '{"_id": "7", "v": "text", "changed": 1500000000}'
      - '{"_id": {"$oid": "65ec87800000000000000001"}, "v": "oid", "changed": 1500000000}'
      - '{"_id": {"a": 1, "at": {"$date": "2024-03-10T00:00:00Z"}}, "v": "document", "changed": 1500000000}'
    result: {mended: 3}
  - mongo: ['{"update": "t", "updates": [{"q": {"_id": "7"}, "u": {"$set": {"v": "TEXT"}}}]}']
    task: verify
    fails: differ
  - task: repair
    rows:
      - 7|number|1710000000
      - '"7"|TEXT|1500000000'
      - '"65ec87800000000000000001"|hex|1600000000'
      - 65ec87800000000000000001|oid|1500000000
      - '{"a":1,"at":{"$date":"2024-03-10T00:00:00.000Z"}}|document|1500000000'

window by the time in the id:
  - documents: ['{"_id": {"$oid": "65ec877fffffffffffffffff"}}', '{"_id": {"$oid": "65ec87800000000000000000"}}', '{"_id": "by hand"}']
    job: {mode: window, created: _id.time}
    date: "20240309"
    partitions: [pt=00000000, pt=20240309]
  - date: "20240310"
    rows: ["65ec877fffffffffffffffff|2024-03-09 23:59:59|20240309", "65ec87800000000000000000|2024-03-10 00:00:00|20240310", by hand|~|00000000]

window by a date, with placeholders far in the future:
  - documents: ['{"_id": 1, "at": {"$date": "2024-03-09T16:00:00Z"}}', '{"_id": 2, "at": {"$date": "9999-01-01T00:00:00Z"}}', '{"_id": 3}']
    job: {mode: window, created: at}
    date: "20240310"
    rows: ["1|2024-03-10 00:00:00|20240310", "2|9999-01-01 08:00:00|00000000", 3|~|00000000]

a filter on a unix field takes the business date:
  - documents: ['{"_id": 1, "made": 1709999999}', '{"_id": 2, "made": 1710000000}', '{"_id": 3, "made": 1710086400}']
    job:
      source: {connection: shop, table: t, where: '{"made": {"$gte": {"$unixSeconds": "${bizdate}"}, "$lt": {"$unixSeconds": "$[yyyymmdd]"}}}'}
    date: "20240310"
    rows: [2|1710000000]

collections as shards, an array joined, and a typed field that no document has:
  - documents: ['{"_id": 1, "tags": ["a", "b"]}']
    mongo: ['{"insert": "u", "documents": [{"_id": 1, "tags": [], "n": 2}]}']
    job: {source: {connection: shop, table: "", shards: [t, u], shard_column: origin, columns: [_id, {name: tags, join: ","}, n, {name: soon, type: BIGINT}]}}
    rows: ["1|a,b|~|~|t", 1||2|~|u]
  - job: {source: {columns: [_id, nmae]}}
    fails: has no column nmae

names that differ only in case:
  - documents: ['{"_id": 1, "userId": 1, "userid": "a"}']
  - {documents: ['{"_id": 2, "userid": "b", "userId": 2}'], columns: "_id BIGINT, userid BIGINT, userid_2 STRING", rows: [1|1|a, 2|2|b]}

paired by position, a field that no document has is NULL:
  - documents: ['{"_id": 1, "a": "x", "b": 2}']
    odps: ["CREATE TABLE ods (one STRING, two BIGINT, three STRING);"]
    job:
      source: {connection: shop, table: t, columns: [a, absent, rest], remaining_column: rest}
      target: {connection: warehouse, table: ods, columns: ["*"]}
    rows: ['x|~|{"_id":1,"b":2}']
  - job: {source: {computed: {c: "1"}}}
    fails: no computed columns

the column for the remaining fields can be renamed:
  - documents: ['{"_id": 1, "a": 1}']
    job: {source: {connection: shop, table: t, columns: [_id], remaining_column: rest}}
  - job: {source: {remaining_column: others}}
    rows: ['1|~|{"a":1}']

an update time of another type among text is still a change:
  - documents: ['{"_id": 1, "v": "a", "changed": "2020-01-01 00:00:00"}', '{"_id": 2, "v": "b", "changed": "2020-01-01 00:00:00"}', '{"_id": 3, "v": "c", "changed": "2024-03-10 02:00:00"}', '{"_id": 4, "v": "d", "changed": "2020-01-01 00:00:00"}', '{"_id": 5, "v": "e", "changed": "2020-01-01 00:00:00"}']
    job: {mode: merge, updated: changed, deletes: remove, source: {columns: [_id, v]}}
  - mongo:
      - '{"update": "t", "updates": [{"q": {"_id": 1}, "u": {"$set": {"v": "A", "changed": {"$date": "2024-03-10T03:00:00+08:00"}}}}]}'
      - '{"update": "t", "updates": [{"q": {"_id": 2}, "u": {"$set": {"v": "B", "changed": 1710100000}}}]}'
    rows: [1|A, 2|B, 3|c, 4|d, 5|e]

ids keep their spelling when another collection joins:
  - documents: ['{"_id": "7", "changed": 1710000000}']
    job: {mode: merge, updated: changed, deletes: keep, source: {columns: [_id]}}
  - mongo: ['{"insert": "u", "documents": [{"_id": 8, "changed": 1710000000}]}']
    job: {source: {table: "", shards: [t, u]}}
    rows: ["7", '{"_id":8}']

ids keep their spelling after half a first load:
  - documents: ['{"_id": "7", "changed": 1710000000}']
    job: {mode: merge, updated: changed, deletes: keep, source: {columns: [_id]}}
    crash_at: Check
  - documents: ['{"_id": 7, "changed": 1710000000}']
    rows: ["7", '{"_id":7}']

a field that drifts after half a first load keeps its type:
  - documents: ['{"_id": 1, "made": 1710000000, "n": 1}']
    job: {mode: window, created: made}
    date: "20240310"
    crash_at: Check
  - documents: ['{"_id": 2, "made": "1710000001", "n": 2.0}']
    rows: [1|1710000000|1|20240310, 2|1710000001|2|20240310]

a time that is an array is rejected, wherever its elements lie:
  - documents: ['{"_id": 1, "made": 1710000000}']
    job: {mode: window, created: made}
    date: "20240310"
  - {documents: ['{"_id": 2, "made": []}'], date: "20240311", fails: _id=2}

a view merges by a key that the job names:
  - mongo:
      - '{"insert": "users", "documents": [{"_id": 1, "at": 1600000000}, {"_id": 2, "at": 1710000000}]}'
      - '{"create": "t", "viewOn": "users", "pipeline": [{"$project": {"_id": 0, "uid": "$_id", "changed": "$at"}}]}'
    job: {mode: merge, key: uid, updated: changed, deletes: remove}
  - mongo: ['{"delete": "users", "deletes": [{"q": {"_id": 1}, "limit": 1}]}', '{"insert": "users", "documents": [{"_id": 3, "at": 1500000000}]}']
    rows: [2|1710000000, 3|1500000000]
  - {task: verify}

a collection that was empty at first:
  - mongo: ['{"create": "t"}']
    job: {mode: replace}
  - documents: ['{"_id": 1, "n": 1}']
    decide: [n, approve]
    rows: [1|1]

the id null is a key like any other:
  - documents: ['{"_id": null, "v": "a", "at": 1600000000}', '{"_id": 1, "v": "b", "at": 1710000000}', '{"_id": "null", "v": "c", "at": 1600000000}']
    job: {mode: merge, updated: at, deletes: remove, source: {columns: [_id, v]}}
    rows: ["null|a", 1|b, '"null"|c']
  - {mongo: ['{"update": "t", "updates": [{"q": {"_id": null}, "u": {"$set": {"v": "A"}}}]}'], task: verify, fails: 1 changed}
  - {task: repair, rows: ["null|A", 1|b, '"null"|c']}
  - {mongo: ['{"delete": "t", "deletes": [{"q": {"_id": null}, "limit": 1}]}'], rows: [1|b, '"null"|c']}

the id null joins ids that are strings:
  - documents: ['{"_id": "a", "at": 1710000000}']
    job: {mode: merge, updated: at, deletes: keep, source: {columns: [_id]}}
  - {documents: ['{"_id": null, "at": 1600000000}'], rows: [a, '{"_id":null}']}

a window loads the id null once:
  - documents: ['{"_id": null, "at": 1710000000}', '{"_id": 1, "at": 1710000000}']
    job: {mode: window, created: at, source: {columns: [_id]}}
    date: "20240310"
  - {rows: ["null|20240310", 1|20240310]}
  - {task: verify}

one document whose time is text is named, and does not retype the others:
  - documents: ['{"_id": 1, "made": {"$date": "2024-03-09T01:00:00Z"}}', '{"_id": 2, "made": {"$date": "2024-03-09T02:00:00Z"}}']
    job: {mode: window, created: made, source: {columns: [_id]}}
    date: "20240310"
  - {documents: ['{"_id": 3, "made": ""}'], date: "20240311", fails: The row _id=3}
  - {job: {max_rejects: 1}, rows: [1|20240309, 2|20240309]}

the remaining fields of a window take in a column that is left out:
  - documents: ['{"_id": 1, "made": {"$date": "2024-03-01T04:00:00Z"}, "a": 1, "b": 2}']
    job: {mode: window, created: made, source: {columns: [_id, a, b], remaining_column: rest}}
    date: "20240310"
  - {job: {source: {columns: [_id, a]}}, date: "20240311"}
  - {task: verify}

a field with no value yet takes the type of its column in the target:
  - mongo: ['{"create": "t"}']
    odps: ["CREATE TABLE ods (`_id` BIGINT, made TIMESTAMP);"]
    job: {source: {columns: [{name: _id, optional: true}, {name: made, optional: true}]}}
  - {documents: ['{"_id": 1, "made": {"$date": "2024-03-01T04:00:00Z"}}'], result: {written: 1}}
