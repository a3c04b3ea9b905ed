# The demo applies this file at its first start. Every schedule is at 02:00, the time at which cmd/maxsync-demo replays each past night.
connections:
  - {name: sample-site, type: intake, protect: ["*_token"]}

jobs:
  - name: sample-products
    description: A full copy. 全量同步。
    source: {connection: sample, table: products}
    target: {connection: sandbox, table: sample_products}
    mode: replace
    schedule: "0 2 * * *"
    category: Sample shop/Products

  - name: sample-addresses-snapshot
    description: A snapshot for each day, with telephone numbers masked. 每日快照，电话号码已脱敏。
    source: {connection: sample, table: addresses, exclude: [street], mask: {contact_phone: "keep:3,4"}}
    target: {connection: sandbox, table: sample_addresses, partition: "pt=${bizdate}"}
    mode: replace
    schedule: "0 2 * * *"
    category: Sample shop/Users/Addresses

  - name: sample-stock
    description: Adds the rows of the business date. 追加业务日期当天的数据。
    source: {connection: sample, table: stock_daily, where: "stat_day = ${bizdate}"}
    target: {connection: sandbox, table: sample_stock}
    mode: append
    schedule: "0 2 * * *"
    category: Sample shop/Products/Stock

  - name: sample-payments
    description: Rows are only added, and are partitioned by a DATETIME. 只增不改，按 DATETIME 字段分区。
    source: {connection: sample, table: payments, exclude: ["*_token"]}
    target: {connection: sandbox, table: sample_payments}
    mode: window
    created: paid_at
    checks:
      - {max_change_percent: 150, warn: true}
    schedule: "0 2 * * *"
    category: Sample shop/Orders/Payments

  - name: sample-users
    description: Changes are merged by key, with times in unix seconds. 按主键合并，时间为秒级时间戳。
    source: {connection: sample, table: users, exclude: [phone], mask: {email: hash}}
    target: {connection: sandbox, table: sample_users}
    mode: merge
    created: {column: created_at, unit: seconds}
    updated: {column: updated_at, unit: seconds}
    deletes: remove
    schedule: "0 2 * * *"
    category: Sample shop/Users

  - name: sample-user-history
    description: Keeps every version of each user, with its first and last date. 拉链表，保留每个用户的所有历史版本。
    source: {connection: sample, table: users, exclude: [phone, email, birthday]}
    target: {connection: sandbox, table: sample_user_history}
    mode: history
    schedule: "0 2 * * *"
    category: Sample shop/Users/History

  - name: sample-orders
    description: Changes are merged by key, with times in unix milliseconds. 按主键合并，时间为毫秒级时间戳。
    source: {connection: sample, table: orders}
    target: {connection: sandbox, table: sample_orders}
    mode: merge
    created: {column: created_ms, unit: milliseconds}
    updated: {column: updated_ms, unit: milliseconds}
    deletes: keep
    checks:
      - not_null: [uid, amount]
      - {column: amount, min: 0}
      - {column: status, values: [1, 2, 3, 9]}
    schedule: "0 2 * * *"
    category: Sample shop/Orders

  - name: sample-clicks
    description: Page views that the site pushes, loaded every minute. 网站推送的访问日志，每分钟实时同步一次。
    source: {connection: sample-site, table: web.click}
    target: {connection: sandbox, table: sample_clicks}
    mode: append
    created: _event_time_
    partition_by: {period: hour}
    latency: 1m
    category: Sample shop/Logs

  - name: sample-daily-sales
    description: SQL that runs after orders and users. 在订单和用户同步之后运行的 SQL。
    target: {connection: sandbox, table: sample_daily_sales}
    mode: sql
    sql: |
      CREATE TABLE IF NOT EXISTS sample_daily_sales (
        level STRING COMMENT '会员等级',
        orders BIGINT COMMENT '订单数',
        amount DECIMAL(18,2) COMMENT '销售额（元）'
      ) COMMENT '每日销售汇总' PARTITIONED BY (pt STRING) LIFECYCLE 37231;

      INSERT OVERWRITE TABLE sample_daily_sales PARTITION (pt = '${bizdate}')
      SELECT u.level, COUNT(*), CAST(SUM(o.amount) AS DECIMAL(18,2))
      FROM (SELECT uid, amount FROM sample_orders WHERE pt = '${bizdate}' AND status <> 9) o
      JOIN (SELECT uid, level FROM sample_users WHERE pt <= '${bizdate}') u ON u.uid = o.uid
      GROUP BY u.level;
    after: [sample-orders, sample-users]
    schedule: "0 2 * * *"
    category: Sample shop/Reports

migrations:
  - name: sample-shop
    description: The whole shop by rules. Press Run all to copy it. 按规则迁移整个商城，点击“全部运行”即可同步。
    source:
      connection: sample
      tables: ["*"]
      skip: ["tmp_*"]
      shards: [{name: order_log, tables: ["order_log_??"]}]
      exclude: ["*phone", street, "*_token"]
      mask: {email: hash}
    target: {connection: sandbox, table: "sample_all_{table}"}
    mode: auto
    deletes: remove
    category: Sample shop/Whole database
    overrides:
      payments: {mode: window, created: paid_at}
