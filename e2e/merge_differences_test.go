package e2e

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

// The shop sets modify_time when an admin edits an order, and not when a customer pays for one.
const shopOrders = `
	CREATE TABLE oms_order (id BIGINT PRIMARY KEY, status INT, create_time DATETIME, modify_time DATETIME COMMENT '修改时间');
	INSERT INTO oms_order VALUES
		(1, 0, '2024-03-10 10:00:00', NULL), (2, 0, '2024-03-10 11:00:00', NULL), (3, 1, '2024-03-11 09:00:00', '2024-03-12 09:00:00')`

func (b *browser) fact(name string) string {
	b.t.Helper()
	return b.text(`//main//dt[normalize-space(.)=` + quoted(name) + `]/following-sibling::dd[1]`)
}

func TestAnOrderPaidWithoutANewUpdateTimeArrives(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.shop.Exec(t, shopOrders)
	s.connect()
	b := s.signIn(models.Editor)
	b.open("/migrations")
	for _, button := range []string{"New migration", "List the tables", "Next: Columns", "Next: Strategy"} {
		b.follow(button)
	}
	b.press("Remove it too")
	b.sees("Merge changes", "modify_time")
	require.NotContains(t, b.text("main"), "tells when a row last changed")
	for _, button := range []string{"Next: Target", "Next: Review", "Save and run"} {
		b.follow(button)
	}
	b.migrationEnds()
	b.sees("1 succeeded")

	const job = "shop-all.oms_order"
	s.shop.Exec(t, "UPDATE oms_order SET status = 1 WHERE id = 2")
	b.open("/jobs/" + job)
	b.follow("Run")
	b.runEnds(models.Succeeded)
	require.Equal(t, [][]string{{"1", "0"}, {"2", "1"}, {"3", "1"}},
		s.project.Query(t, "SELECT id, status FROM ods_oms_order ORDER BY id LIMIT 9"))
	require.Equal(t, []string{"0", "1", "0", "2"},
		[]string{b.fact("Rows added"), b.fact("Rows changed"), b.fact("Rows removed"), b.fact("Rows unchanged")})
	b.shot("run-counts")
	b.open("/jobs/" + job)
	require.Contains(t, b.fact("Changed without a new update time"), "1 row")
	require.Equal(t, "just now", b.fact("Last compared in full"))
	b.shot("job-health")

	s.shop.Exec(t, "UPDATE oms_order SET status = 1 WHERE id = 1")
	s.run(job, app.RunRequest{Task: engine.Verify})
	pages := map[string]string{
		"job": "/jobs/" + job, "migration": "/migrations/shop-all", "catalog": "/catalog",
		"table": "/catalog/tables/ods_oms_order", "overview": "/",
	}
	chinese := s.signIn(models.Admin)
	chinese.followAt(`form[action="/language"] button`)
	for name, path := range pages {
		b.open(path)
		b.sees("Differs from the source")
		require.NotContains(t, b.text("main"), "1 succeeded")
		b.inspect("differs-" + name)
		chinese.open(path)
		chinese.sees("与源端不一致")
		chinese.shot("differs-" + name + "-zh")
	}
	b.open(pages["migration"])
	b.follow("Repair 1 table")
	b.until(`!document.querySelector("[data-live]")`)
	for _, path := range pages {
		b.open(path)
		require.NotRegexp(t, "Differs from|table differs", b.text("main"))
	}
}

func TestAMergeFromTheFormNeedsNoUpdateTimeAndAsksBeforeALoss(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.shop.Exec(t, "CREATE TABLE stock (id INT PRIMARY KEY, amount INT); INSERT INTO stock VALUES (1, 10), (2, 20), (3, 30)")
	s.connect()
	b, phone := s.signIn(models.Admin), s.signIn(models.Editor)
	phone.followAt(`form[action="/language"] button`)
	phone.do(chromedp.EmulateViewport(390, 800))
	inspectBoth := func(name string) {
		b.inspect(name)
		phone.open(b.path())
		phone.inspect(name + "-zh-phone")
	}
	requireCounts := func(want ...string) {
		t.Helper()
		require.Equal(t, want, []string{b.fact("Rows added"), b.fact("Rows changed"), b.fact("Rows removed"), b.fact("Rows unchanged")})
	}
	b.open("/new/job")
	b.fill("source.table", "stock")
	b.press("Merge changes")
	b.press("Keep it")
	b.follow("Review")
	b.follow("Save and run")
	b.runEnds(models.Succeeded)
	requireCounts("3", "0", "0", "0")

	s.shop.Exec(t, "UPDATE stock SET amount = 21 WHERE id = 2; INSERT INTO stock VALUES (4, 40); DELETE FROM stock WHERE id = 3")
	b.open("/jobs/stock")
	b.follow("Run")
	b.runEnds(models.Succeeded)
	requireCounts("1", "1", "0", "1")
	inspectBoth("merge-counts")
	b.open("/jobs/stock")
	b.sees("1 added, 1 changed, 0 removed, 1 unchanged")
	inspectBoth("merge-job")

	b.open("/jobs/stock/edit")
	b.press("Remove it too")
	b.follow("Save")
	b.sees("What becomes of the rows that are loaded", "asks before it removes any")
	require.Equal(t, 1, s.job("stock").Version)
	b.inspect("merge-edit")
	b.follow("Back to the form")
	b.follow("Review")
	b.sees("asks before it removes any")
	b.follow("Back to the form")
	b.follow("Save")
	b.follow("Save the change")
	b.follow("Run")
	b.runEnds(models.Failed)
	b.sees("holds 1 row that may exist nowhere else")
	inspectBoth("merge-loss")
	b.follow("Give up those rows")
	b.runEnds(models.Succeeded)
	requireCounts("0", "0", "1", "3")
	require.Equal(t, [][]string{{"1", "10"}, {"2", "21"}, {"4", "40"}},
		s.project.Query(t, "SELECT id, amount FROM "+s.job("stock").Spec.Target.Table+" ORDER BY id LIMIT 9"))
}

func TestALargeTableWithOnlyAKeyIsOfferedAMerge(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.shop.Exec(t, `CREATE TABLE stock (id INT PRIMARY KEY, amount INT) STATS_AUTO_RECALC = 0; INSERT INTO stock VALUES (1, 10);
		UPDATE mysql.innodb_table_stats SET n_rows = 5000000 WHERE database_name = DATABASE() AND table_name = 'stock'; FLUSH TABLE stock`)
	s.connect()
	b := s.signIn(models.Editor)
	b.open("/new/job")
	b.fill("source.table", "stock")
	b.sees("This table has a key. Choose")

	b.open("/migrations")
	for _, button := range []string{"New migration", "List the tables", "Next: Columns", "Next: Strategy"} {
		b.follow(button)
	}
	b.sees("A merge needs no update time")
	b.inspect("merge-offer")
	b.follow("Merge it instead")
	b.press("Keep it")
	for _, button := range []string{"Next: Target", "Next: Review", "Save and run"} {
		b.follow(button)
	}
	b.migrationEnds()
	b.sees("1 succeeded")
	require.Equal(t, spec.Merge, s.job("shop-all.stock").Spec.Mode)

	b.follow("Edit the rules")
	draft := strings.Join(strings.Split(b.path(), "/")[:3], "/")
	b.open(draft + "/strategy")
	b.press("Remove it too")
	b.follow("Next: Target")
	b.follow("Next: Review")
	b.sees("What becomes of the loaded rows of stock", "asks before it removes any")
	b.inspect("migration-edit")
}
