# Each job has loaded the table orders (id, code, phone, made, changed). Each edit is made to that job alone.
# `connection` edits the source's connection, and `says` is a part of what the person is told.

- job: {mode: merge, deletes: remove, created: made, updated: changed}
  edits:
    - {edit: {}, effect: same}
    - {edit: {name: other, description: d, category: c, schedule: "0 2 * * *", after: [x], paused: true}, effect: same}
    - {edit: {parallelism: 9, rate_limit: 5, compression: zstd, retries: 0, timeout: 1h, max_rejects: 3}, effect: same}
    - {edit: {reread_days: 7, skip_key_check: true, overlap: 2h, overwrite_existing: true}, effect: same}
    - {edit: {key: [id], created: MADE, source: {columns: [id, code, phone, made, changed]}}, effect: same}
    - {edit: {connection: {name: renamed, user: other, password: other}}, effect: same}
    - {edit: {source: {columns: [id, {name: code, as: order_no}, phone, made, changed]}}, effect: extend, says: code becomes order_no}
    - {edit: {source: {columns: [{name: id, as: order_id}, code, phone, made, changed]}}, effect: extend, says: id becomes order_id}
    - {edit: {source: {exclude: [phone]}}, effect: extend, says: phone is no longer loaded}
    - {edit: {source: {mask: {phone: hash}}}, effect: reload, says: values of phone change}
    - {edit: {source: {where: id > 5}}, effect: reload, says: removes those that the source no longer gives}
    - {edit: {source: {table: orders_v2}}, effect: reload}
    - {edit: {target: {empty_as_null: true}}, effect: reload}
    - {edit: {key: [code]}, effect: reload}
    - {edit: {created: changed}, effect: reload}
    - {edit: {partition_by: {period: month}}, effect: reload}
    - {edit: {deletes: keep}, effect: reload}
    - {edit: {connection: {host: replica}}, effect: reload}
    - {edit: {connection: {timezone: UTC}}, effect: reload}

- job: {mode: merge, deletes: remove, source: {columns: [id, code]}}
  edits:
    - {edit: {source: {columns: [id, code, phone]}}, effect: extend, says: phone is added}
    - {edit: {partition_by: {period: month}}, effect: same}
    - {edit: {mode: replace}, effect: reload, says: replaces its rows}

- job: {mode: merge, deletes: keep}
  edits:
    - {edit: {source: {where: id > 5}}, effect: reload, says: stay as they are}
    - {edit: {source: {mask: {phone: hash}}}, effect: reload, says: keep their earlier values}
    - {edit: {deletes: remove}, effect: ask, says: asks before it removes any}
    - {edit: {mode: replace}, effect: ask, says: asks before it removes any}
    - {edit: {key: [code]}, effect: ask, says: one row of several}
    - {edit: {source: {table: orders_v2}}, effect: ask, says: another table}
    - {edit: {connection: {database: shop_test}}, effect: ask, says: another table}

- job: {mode: merge, deletes: keep, key: [code]}
  edits:
    - {edit: {source: {mask: {code: hash}}}, effect: ask, refused: true, says: would be there twice}

- job: {mode: merge, deletes: keep, source: {table: "", shards: [{table: orders_0}, {table: orders_1}]}}
  edits:
    - {edit: {source: {shards: [{table: orders_0}, {table: orders_1}, {table: orders_2}]}}, effect: ask, says: another table}
    - {edit: {source: {shards: [{table: orders_0}]}}, effect: reload}

- job: {mode: merge, deletes: keep, source: {table: "", shards: [{table: orders_0}, {table: orders_1}], shard_column: shard}}
  edits:
    - {edit: {source: {shards: [{table: orders_0}, {table: orders_1}, {table: orders_2}]}}, effect: reload}
    - {edit: {source: {shards: [{table: orders_0}, {table: orders_2}]}}, effect: ask, says: added again}

- job: {mode: window, created: made}
  edits:
    - {edit: {source: {where: id > 5}}, effect: reload}
    - {edit: {partition_by: {period: month}}, effect: ask, says: asks before it moves any}
    - {edit: {created: changed}, effect: ask, says: asks before it moves any}
    - {edit: {mode: merge, deletes: remove}, effect: ask, says: asks before it removes any}
    - {edit: {mode: merge, deletes: keep}, effect: ask, says: one row of several}

- job: {mode: replace, target: {partition: "pt=${bizdate}"}}
  edits:
    - {edit: {source: {where: id > 5}}, effect: reload}
    - {edit: {target: {partition: "pt=$[yyyymmdd]"}}, effect: ask, says: rows of earlier runs}
    - {edit: {mode: merge, deletes: remove, created: made, target: {partition: ""}}, effect: ask, says: rows of earlier runs}

- job: {mode: append}
  edits:
    - {edit: {source: {where: id > 5}}, effect: reload, says: those that later runs add}
    - {edit: {mode: replace}, effect: ask, says: asks before it removes any}
