package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/internal/odpstest"
	"github.com/maxsync/maxsync/internal/pgtest"
	"github.com/maxsync/maxsync/models"
)

const shopAll = `
migrations:
  - name: shop-all
    source: {connection: shop, tables: ["*"], skip: ["tmp_*"], exclude: ["phone", "*_token"]}
    target: {connection: warehouse, table: "ods_{table}"}
    mode: auto
    deletes: remove
    category: ODS/Shop
`

func TestAMigrationFromAJobFile(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "- {name: report, mode: sql, sql: 'SELECT 1;', target: {connection: warehouse}, after: shop-all.orders}"+shopAll)
	w.source.Exec(t, `CREATE TABLE users (id INT PRIMARY KEY, Phone TEXT, api_token TEXT, email TEXT);
		INSERT INTO users VALUES (1, 'a', 'b', 'c');
		CREATE TABLE tmp_x (id INT); CREATE TABLE tmp_base (id INT); CREATE VIEW broken AS SELECT id FROM tmp_base; DROP TABLE tmp_base`)
	w.serve(models.Options{URL: pgtest.URL(t)})

	w.expect(0, "apply -f jobs.yaml", "migration shop-all: created", "3 added", "says why: broken")
	plan := w.expect(0, "plan shop-all", "updated_at (seconds)", "Phone, api_token", "users: email looks sensitive, and would leave as it is (E-mail address, by its name)", "CREATE TABLE")
	require.NotContains(t, plan.stdout.String(), "`phone`")
	w.expect(1, "run shop-all --wait --json", "1 of 3 tables did not succeed: shop-all.broken")
	w.expect(0, "runs shop-all --status failed", "shop-all.broken")
	w.expect(1, "backfill shop-all --from 20240309 --to 20240309", "of shop-all.broken did not succeed")
	w.requireIDs("ods_orders", "1 2 3")
	require.Equal(t, [][]string{{"1", "c"}}, w.project.Query(t, "SELECT * FROM ods_users"))
	w.expect(0, "apply -f jobs.yaml", "migration shop-all: unchanged")

	w.source.Exec(t, "CREATE TABLE tmp_base (id INT); INSERT INTO tmp_base VALUES (5); CREATE TABLE later (id INT PRIMARY KEY); INSERT INTO later VALUES (9)")
	w.expect(0, "run shop-all --failed --wait", "Started 1 run of")
	w.expect(0, "apply -f jobs.yaml", "migration shop-all: updated", "1 added, 0 changed")
	w.expect(0, "backfill shop-all --from 20240310 --to 20240310", "It also runs 1 job downstream: report.", "5 of 5 succeeded")
	w.requireIDs("ods_later", "9")
	w.expect(0, "verify shop-all", "4 of 4 succeeded")
	w.source.Exec(t, "UPDATE users SET email = 'd'")
	w.expect(1, "verify shop-all", "shop-all.users")

	// An edit of a job lasts, is exported as an override, and cannot take an exclusion away.
	const users = `jobs: [{name: shop-all.users, mode: replace, category: Mine, target: {connection: warehouse, table: ods_users}, source: {connection: shop, table: users, exclude: `
	w.write("edit.yaml", users+`["*_token"]}}]`)
	w.expect(1, "apply -f edit.yaml", "The migration shop-all excludes phone")
	w.write("edit.yaml", users+`[phone, "*_token", email]}}]`)
	w.expect(0, "apply -f edit.yaml")
	w.expect(0, "apply -f jobs.yaml", "migration shop-all: unchanged")
	exported := w.expect(0, "export shop-all", "overrides:", "category: Mine", "exclude: [email]").stdout.String()
	w.write("exported.yaml", exported)
	require.NotRegexp(t, "created|updated", w.expect(0, "apply -f exported.yaml").stdout.String())
	w.expect(0, "rebuild shop-all", "Started 1 run of")
	require.Equal(t, [][]string{{"1"}}, w.project.Query(t, "SELECT * FROM ods_users"))

	w.write("fewer.yaml", `migrations: [{name: shop-all, source: {connection: shop, tables: [orders]}, target: {connection: warehouse, table: "ods_{table}"}, deletes: remove}]`)
	w.expect(0, "apply -f fewer.yaml", "are paused, and their targets stay: broken, later, users")
	w.requireIDs("ods_users", "1")
	w.expect(0, "apply -f jobs.yaml", "3 added")
	require.NotContains(t, w.expect(0, "export shop-all.users", "category: Mine", "email").stdout.String(), "paused")
}

func TestColumnChangesInAMigration(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "  []"+strings.Replace(shopAll, "remove", "keep", 1))
	w.source.Exec(t, "ALTER TABLE orders ADD phone VARCHAR(20) DEFAULT 'marker'")
	w.serve(models.Options{})
	w.expect(0, "apply -f jobs.yaml")

	// These columns are added after the migration was applied, but before its first run.
	w.source.Exec(t, "ALTER TABLE orders ADD weight INT DEFAULT 7, ADD pay_token INT, RENAME COLUMN phone TO contact")
	w.expect(0, "run shop-all --wait", "new column, weight", "new column, contact")
	w.expect(0, "plan shop-all", "These are held back: contact, weight")

	// When the target gains a column, it must keep the old rows that the source has purged.
	w.source.Exec(t, "DELETE FROM orders WHERE id < 3")
	w.expect(0, "decide shop-all.orders weight=approve")
	w.expect(0, "decide shop-all.orders contact=ignore")
	w.expect(0, "run shop-all --wait")
	require.Equal(t, [][]string{{"1", odpstest.Null}, {"2", odpstest.Null}, {"3", "7"}},
		w.project.Query(t, "SELECT id, weight FROM ods_orders ORDER BY id LIMIT 9"))
	require.NotContains(t, w.project.Query(t, "SELECT * FROM ods_orders")[0], "marker")

	w.source.Exec(t, "ALTER TABLE orders RENAME COLUMN weight TO mass")
	w.expect(1, "run shop-all --wait", "no longer has the column weight", "maxsync decide")
	w.expect(0, "decide shop-all.orders weight=follow:mass")
	w.expect(0, "run shop-all --wait")
}
