package e2e

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine"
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

// shots saves a picture of each page, given as name and path in turn.
func (b *browser) shots(pairs ...string) {
	for i := 0; i < len(pairs); i += 2 {
		b.open(pairs[i+1])
		b.shot(pairs[i])
	}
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
	require.Equal(t, [][]string{{"1", "0"}, {"2", "1"}, {"3", "1"}}, s.project.Query(t, "SELECT id, status FROM ods_oms_order ORDER BY id LIMIT 9"))
	require.Equal(t, []string{"0", "1", "0", "2"}, []string{b.fact("Rows added"), b.fact("Rows changed"), b.fact("Rows removed"), b.fact("Rows unchanged")})
	b.shot("run-counts")
	b.open("/jobs/" + job)
	require.Contains(t, b.fact("Changed without a new update time"), "1 row")
	require.Equal(t, "just now", b.fact("Last compared in full"))
	b.shot("job-health")

	s.shop.Exec(t, "UPDATE oms_order SET status = 1 WHERE id = 1")
	s.run(job, app.RunRequest{Task: engine.Verify})
	pages := map[string]string{
		"job": "/jobs/" + job, "migration": "/migrations/shop-all", "catalog": "/catalog", "table": "/catalog/tables/ods_oms_order", "overview": "/",
	}
	for name, path := range pages {
		b.open(path)
		b.sees("Differs from the source")
		require.NotContains(t, b.text("main"), "1 succeeded")
		b.shot("differs-" + name)
	}
	b.open(pages["migration"])
	b.follow("Repair 1 table")
	b.until(`!document.querySelector("[data-live]")`)
	for _, path := range pages {
		b.open(path)
		require.NotContains(t, b.text("main"), "iffers from")
	}
}
