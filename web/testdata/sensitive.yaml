# What looks sensitive is said before a run, on a new column, on an upload, and afterwards to an admin.
- sql: >-
    CREATE TABLE t (id INT PRIMARY KEY, c7 BIGINT, token VARCHAR(20), nick VARCHAR(20), extra TEXT);
    INSERT INTO t VALUES (1, 13812345678, 'abcd', 'Ann', '{"idCard": "11010519491231002X"}')
- as: editor
  call: POST /apply
  body: &file {jobs: [{name: t, mode: merge, deletes: keep, source: {connection: shop, table: t, exclude: [token]}, target: {connection: warehouse, table: t}}]}
- {call: GET /jobs/t/plan, has: ['{"column":"c7","kind":"phone","by":"values","matched":1,"sampled":1}', '{"column":"extra.idCard","kind":"identity","by":"name"}']}
- {call: GET /sensitive-columns, has: ['"total":0']}
- {call: POST /jobs/t/runs, ends: succeeded}
- {as: editor, call: GET /sensitive-columns, status: 403}
- {call: "GET /sensitive-columns?kind=nothing", status: 422}
- {call: "GET /sensitive-columns?kind=phone", has: ['"total":1', '"target_column":"c7","arrival":"clear","allowed_by":"editor"'], lacks: ["13812345678"]}
- {call: GET /sensitive-columns/download, has: ["shop,t,extra.idCard,\"Identity document, by its name\",In the clear"], lacks: ["11010519491231002X"]}

# A new column can be approved masked, and is held back again if a job file takes the mask away.
- sql: ALTER TABLE t ADD backup_phone VARCHAR(20) DEFAULT 'marker-hidden', CHANGE token contact VARCHAR(20)
- {call: POST /jobs/t/runs, ends: succeeded}
- {call: GET /jobs/t, has: ['"finding":{"column":"backup_phone","kind":"phone","by":"name"}', '"column":"contact","kind":"added","type":"varchar(20)","succeeds":"token"']}
- {call: POST /jobs/t/decisions, body: {decisions: [{column: backup_phone, action: ignore, mask: hash}]}, status: 422}
- {call: POST /jobs/t/decisions, body: {decisions: [{column: backup_phone, action: approve, mask: blur}]}, status: 422}
- {call: POST /jobs/t/decisions, body: {decisions: [{column: backup_phone, action: approve, mask: "keep:1,1", by: someone}, {column: contact, action: ignore}]}}
- {call: POST /jobs/t/runs, ends: succeeded}
- {call: GET /jobs/t/plan, has: ["m***********n"]}
- {call: "GET /sensitive-columns?search=backup", has: ['"arrival":"masked","mask":"keep:1,1","allowed_by":"admin"']}
- {as: editor, call: POST /apply, body: *file}
- {call: POST /jobs/t/runs, ends: succeeded, has: [backup_phone]}
- {call: GET /jobs/t/plan, has: ['"column":"backup_phone","kind":"added"']}

# A hash on a loaded number is saved, said at once, and carried out by a rebuild.
- call: POST /apply
  body: {jobs: [{name: t, mode: merge, deletes: keep, source: {connection: shop, table: t, exclude: [token, id_card], mask: {c7: hash}}, target: {connection: warehouse, table: t}}]}
- {call: GET /jobs/t, has: ['"lingering":["c7","extra"]']}
- {call: GET /jobs/t/plan, has: [Runs stop until the target is rebuilt]}
- {call: "GET /sensitive-columns?arrival=old_values", has: ['"total":2', '"allowed_by":"editor"'], lacks: ['"allowed_by":"admin"']}
- {call: POST /jobs/t/runs, ends: failed, has: [Rebuild the target]}
- {call: POST /jobs/t/runs, body: {task: rebuild}, ends: succeeded}
- {call: POST /jobs/t/runs, ends: succeeded, has: ['"written":0']}
- {call: GET /jobs/t, lacks: ['"lingering"']}
- {call: GET /sensitive-columns, has: ['"target_column":"c7","arrival":"masked","mask":"hash","allowed_by":"admin"'], lacks: [idCard, old_values]}

# An upload is judged too, and its table can be rebuilt without a file.
- {as: editor, call: "POST /uploads?name=a.jsonl", body: {lxdh: "abcd"}, save: {file: id}}
- {as: editor, call: POST /uploads/<<file>>/preview, body: &order {definition: {target: {connection: warehouse, table: u}}}, has: ['{"column":"lxdh","kind":"phone","by":"name"}']}
- {as: editor, call: POST /uploads/<<file>>/load, body: *order, ends: succeeded, save: {run: id}}
- {call: GET /runs/<<run>>/log, has: [lxdh looks sensitive]}
- {call: "GET /sensitive-columns?search=lxdh", has: ['"arrival":"clear","allowed_by":"editor"']}
- {call: "POST /uploads?name=b.jsonl", body: {lxdh: "efgh"}, save: {file: id}}
- {call: POST /uploads/<<file>>/load, body: {definition: {source: {mask: {lxdh: "keep:1,1"}}, target: {connection: warehouse, table: u}}}, ends: succeeded}
- {call: GET /jobs/upload.u, has: ['"lingering":["lxdh"]']}
- {call: POST /jobs/upload.u/runs, body: {task: rebuild}, ends: succeeded, has: [rules applied to every value of lxdh]}
- {call: "GET /jobs?lingering=true", has: ['"total":0']}
- {call: GET /catalog/tables/warehouse.u/download, has: ["a**d", "e**h"], lacks: [abcd]}

# A later upload's exclusion holds for the earlier rows too, though other files have failed or only been checked since.
- {call: "POST /uploads?name=c.jsonl", body: {n: 1, pwd: marker-old, mail: marker-mail}, save: {file: id}}
- {call: POST /uploads/<<file>>/load, body: {definition: {target: &v {connection: warehouse, table: v}}}, ends: succeeded}
- {call: "POST /uploads?name=d.jsonl", body: {n: 2, pwd: marker-new}, save: {file: id}}
- {call: POST /uploads/<<file>>/load, body: {definition: {source: {exclude: [pwd], mask: {"mai?": hash}}, target: *v}}, ends: succeeded}
- {call: GET /jobs/upload.v, has: ['"lingering":["mail","pwd"]']}
- {call: "POST /uploads?name=e.jsonl", body: {n: text}, save: {file: id}}
- {call: POST /uploads/<<file>>/load, body: {definition: {target: *v}}, ends: failed}
- {call: POST /jobs/upload.v/runs, body: {task: rebuild}, ends: succeeded}
- {call: "GET /jobs?lingering=true", has: ['"total":0']}
- {call: GET /catalog/tables/warehouse.v/download, has: ["mail,n\r\n", ",1\r\n,2\r\n"], lacks: [marker]}
