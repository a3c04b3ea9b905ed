# The body of each upload is its one line of JSON.
- {as: editor, call: "POST /uploads?name=../a.jsonl", body: {id: 1, zip: "007"}, has: ['"name":"a.jsonl"'], save: {file: id}}
- {as: editor, call: POST /uploads/<<file>>/preview, body: {definition: {target: {connection: nowhere, table: t}}}, status: 404}
- {as: editor, call: POST /uploads/<<file>>/load, body: {definition: {mode: merge}}, status: 422}
- {as: editor, call: POST /uploads/<<file>>/preview, body: &order {definition: {target: {connection: warehouse, table: t}}}, has: ['"sample":[["1","007"]]']}
- {as: editor, call: POST /uploads/<<file>>/load, body: *order, ends: succeeded, has: ['"job":"upload.t"', '"written":1']}
- {as: editor, call: GET /uploads, has: ['"items":[]']}
- {call: POST /jobs/upload.t/runs, ends: failed, has: [Upload a file to run it]}

# What a table holds is remembered without the upload, and without the job.
- {call: DELETE /jobs/upload.t}
- {call: "POST /uploads?name=b.jsonl", body: {id: 1, zip: "007"}, save: {file: id}}
- {as: editor, call: GET /uploads, has: ['"items":[]']}
- {as: editor, call: DELETE /uploads/<<file>>, status: 404}
- {call: POST /uploads/<<file>>/load, body: *order, ends: succeeded, has: [already loaded, '"written":0']}

# So are its masks.
- {call: "POST /uploads?name=m.jsonl", body: {tel: "138"}, save: {file: id}}
- {call: POST /uploads/<<file>>/load, body: {definition: {source: {mask: {tel: "keep:1,0"}}, target: {connection: warehouse, table: m}}}, ends: succeeded}
- {call: DELETE /jobs/upload.m}
- {call: "POST /uploads?name=m.jsonl", body: {tel: "239"}, save: {file: id}}
- {call: POST /uploads/<<file>>/preview, body: {definition: {target: {connection: warehouse, table: m}}}, has: ['"sample":[["2**"]]']}
- {call: POST /uploads/<<file>>/preview, body: {definition: {source: {mask: {tel: none}}, target: {connection: warehouse, table: m}}}, has: ['"sample":[["239"]]']}

# One file may be meant for two partitions.
- {call: "POST /uploads?name=c.jsonl", body: {id: 1}, save: {file: id}}
- {call: POST /uploads/<<file>>/load, body: {definition: {target: {connection: warehouse, table: p, partition: pt=1}}}, ends: succeeded}
- {call: "POST /uploads?name=c.jsonl", body: {id: 1}, save: {file: id}}
- {call: POST /uploads/<<file>>/load, body: {definition: {target: {connection: warehouse, table: p, partition: pt=2}}}, ends: succeeded, has: ['"written":1']}

- {call: POST /connections, body: {definition: {name: all, type: folder, path: /}}, status: 422, has: [own data directory]}

# A table that a job fills is replaced only with consent, and is added to with a warning.
- sql: CREATE TABLE users (id BIGINT PRIMARY KEY); INSERT INTO users VALUES (1)
- {call: POST /jobs, body: {definition: {name: users, mode: replace, source: {connection: shop, table: users}, target: {connection: warehouse, table: filled}}}}
- {call: POST /jobs/users/runs, ends: succeeded}
- {call: "POST /uploads?name=d.jsonl", body: {id: 2}, save: {file: id}}
- {call: POST /uploads/<<file>>/preview, body: &add {definition: {target: {connection: warehouse, table: filled}}}, has: [The job users fills filled]}
- {call: POST /uploads/<<file>>/load, body: *add, ends: succeeded, has: [The job users fills filled]}
- {call: "POST /uploads?name=e.jsonl", body: {id: 3}, save: {file: id}}
- {call: POST /uploads/<<file>>/preview, body: &swap {definition: {mode: replace, target: {connection: warehouse, table: filled}}}, has: ['"effect":"reload"', would replace rows that the job loaded]}
- {call: POST /uploads/<<file>>/load, body: *swap, status: 409, has: [The job users fills filled, overwrite_existing]}
- {call: POST /uploads/<<file>>/load, body: {<<: *swap, agreed: [overwrite_existing]}, ends: succeeded}

# It is the table that says which rows it holds, whatever was uploaded before.
- {call: "POST /uploads?name=f.jsonl", body: {id: 3}, save: {file: id}}
- {call: POST /uploads/<<file>>/preview, body: *add, has: ['"overlap":{"rows":1,"held":1}']}
- {call: POST /uploads/<<file>>/load, body: *add, ends: succeeded, has: [already loaded, '"written":0']}
- {call: POST /jobs/users/runs, ends: succeeded}
- {call: "POST /uploads?name=f.jsonl", body: {id: 3}, save: {file: id}}
- {call: POST /uploads/<<file>>/preview, body: *add, has: ['"overlap":{"rows":1,"held":0}']}
- {call: POST /uploads/<<file>>/load, body: *add, ends: succeeded, has: ['"written":1']}
- {call: "POST /uploads?name=extract.jsonl", body: {id: 1}, save: {file: id}}
- {call: POST /uploads/<<file>>/load, body: *add, ends: failed, has: [holds 1 of the 1 row, add_changed_files]}
- {call: POST /uploads/<<file>>/load, body: {<<: *add, agreed: [only_new_rows]}, ends: succeeded, has: ['"written":0']}

# A table that is laid out by time takes the next upload in the same way.
- {call: "POST /uploads?name=g.jsonl", body: {day: "2024-03-10"}, save: {file: id}}
- {call: POST /uploads/<<file>>/load, body: {definition: {created: {column: day}, target: {connection: warehouse, table: days}}}, ends: succeeded}
- {call: "POST /uploads?name=h.jsonl", body: {day: "2024-03-11"}, save: {file: id}}
- {call: POST /uploads/<<file>>/load, body: {definition: {target: {connection: warehouse, table: days}}}, ends: succeeded, has: ['"partitions_written":1']}
