package e2e

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/internal/pgtest"
	"github.com/maxsync/maxsync/models"
)

const erpTables = `
	CREATE SCHEMA sales;
	CREATE TABLE users (id uuid PRIMARY KEY, name text, phone text, zq_diary text, active boolean, profile jsonb);
	COMMENT ON TABLE users IS '用户'; COMMENT ON COLUMN users.name IS '昵称';
	INSERT INTO users SELECT md5(n::text)::uuid, '名' || n, '` + secretMarker + `', '` + secretMarker + `', n % 2 = 0,
		jsonb_build_object('n', n) FROM generate_series(1, 30) n;
	CREATE TABLE sales.orders (id bigint PRIMARY KEY, amount numeric(12,2), zq_memo text, created_at timestamptz, updated_at timestamp);
	INSERT INTO sales.orders SELECT n, n + 0.25, '` + secretMarker + `', to_timestamp(1710000000 + n), '2024-03-10 08:00:01'
		FROM generate_series(1, 500) n;
	CREATE TABLE sales."Tags" (label text, codes int[]); INSERT INTO sales."Tags" VALUES ('a', '{1,2}'), ('a', '{1,2}'), (NULL, NULL);
	CREATE TABLE stock (region int, sku int, PRIMARY KEY (region, sku)) PARTITION BY LIST (region);
	CREATE TABLE stock_1 PARTITION OF stock FOR VALUES IN (1); CREATE TABLE stock_2 PARTITION OF stock FOR VALUES IN (2);
	INSERT INTO stock VALUES (1, 7), (2, 7);
	CREATE VIEW sales.notes AS SELECT id, upper(zq_memo) AS zq_copy FROM sales.orders`

func TestAPostgreSQLDatabaseIsMigrated(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	db := pgtest.NewDatabase(t)
	db.Exec(t, erpTables+"; REVOKE SELECT ON ALL TABLES IN SCHEMA public, sales FROM "+db.Name)
	_, err := s.App.Files().Apply(s.operator, spec.File{Connections: []spec.Connection{s.project.Connection()}})
	require.NoError(t, err)
	sentToServer, connection := db.LogQueries(t), db.Connection(zone)
	b := s.signIn(models.Admin)

	b.open("/connections")
	b.follow("Add PostgreSQL")
	b.fill("name", "erp", "host", connection.Host, "port", strconv.Itoa(connection.Port), "user", connection.User,
		"database", connection.Database, "timezone", zone, "password", connection.Password)
	b.press("Test")
	b.sees("GRANT SELECT ON ALL TABLES IN SCHEMA")
	b.shot("postgres-grant")
	db.Exec(t, eval[string](b, element(`//pre[contains(., "GRANT")]`)+".textContent"))
	b.press("Test")
	b.sees("The connection works.")
	b.follow("Save")

	b.open("/migrations")
	b.follow("New migration")
	b.follow("List the tables")
	b.sees("sales.orders", "用户")
	b.sees("5 of 5 chosen")
	b.shot("postgres-tables")
	b.follow("Next: Columns")
	for _, rule := range []string{"orders.zq_memo", "public.users.zq_diary"} {
		b.fill("rule", rule)
		b.follow("Add the rule")
	}
	b.shot("postgres-columns")
	b.follow("Next: Strategy")
	b.press("Remove it too")
	b.follow("Next: Target")
	b.follow("Next: Review")
	b.shot("postgres-review")
	b.follow("Save and run")
	b.migrationEnds()
	b.sees("5 succeeded")

	queries := map[string]string{
		"ods_users":        "concat_ws('|', id, name, active::text, profile) FROM users",
		"ods_sales_orders": "concat_ws('|', id, amount, created_at::timestamp, updated_at) FROM sales.orders",
		"ods_sales_tags":   `concat_ws('|', coalesce(label, 'NULL'), coalesce(codes::text, 'NULL')) FROM sales."Tags"`,
		"ods_stock":        "concat_ws('|', region, sku) FROM stock",
		"ods_sales_notes":  "id FROM sales.notes",
	}
	require.NoError(t, s.project.Client.Metadata.Tables(t.Context(), "", func(table plan.TargetTable) error {
		require.Contains(t, queries, table.Name)
		return nil
	}))
	for table, query := range queries {
		require.Equal(t, slices.Sorted(slices.Values(db.Exec(t, "SELECT "+query))), s.download(table, table == "ods_sales_orders"), table)
	}
	s.run("erp-all.sales.orders", app.RunRequest{Task: "verify"})
	sent, err := sentToServer()
	require.NoError(t, err)
	require.Positive(t, strings.Count(sent, `"amount"`))
	require.Empty(t, regexp.MustCompile(`.*("zq_|"phone").*`).FindAllString(sent, -1))

	b.open("/catalog/tables/warehouse.ods_users")
	b.sees("昵称", "erp-all.users")
	b.followAt(`form[action="/language"] button`)
	b.open("/jobs/erp-all.sales.orders/preview")
	b.shot("postgres-preview-zh")
	b.open("/connections/erp/edit")
	b.shot("postgres-connection-zh")
}
