package app

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/alert"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/internal/mysqltest"
	"github.com/maxsync/maxsync/internal/odpstest"
	"github.com/maxsync/maxsync/models"
)

// loading is a connected team whose jobs are run by the real engine, on a table of four orders over two days.
type loading struct {
	connected
	project *odpstest.Project
}

func newLoading(t *testing.T, file string) loading {
	l := loading{connected{newTeam(t, ""), mysqltest.NewDatabase(t)}, odpstest.New(t)}
	l.shop.Exec(t, `CREATE TABLE orders (id INT PRIMARY KEY, status INT, created_at DATETIME, updated_at DATETIME);
		INSERT INTO orders VALUES (1, 0, '2024-03-09 10:00', '2024-03-09 10:00'), (2, 0, '2024-03-09 11:00', '2024-03-09 11:00'),
			(3, 0, '2024-03-10 10:00', '2024-03-10 10:00'), (4, 0, '2024-03-10 11:00', '2024-03-10 11:00')`)
	shop := l.shop.Connection("UTC")
	shop.Name = "shop"
	_, err := l.Files().Apply(l.ctx, spec.File{Connections: []spec.Connection{shop, l.project.Connection()}})
	require.NoError(t, err)
	_, err = l.apply(file)
	require.NoError(t, err)
	return l
}

func ordersJob(settings string) string {
	return "jobs: [{name: orders, source: {connection: shop, table: orders}, target: {connection: warehouse, table: ods_orders}, " + settings + "}]"
}

func ordersMigration(settings string) string {
	return `migrations: [{name: all, source: {connection: shop, tables: [orders]}, target: {connection: warehouse, table: "ods_{table}"}, ` + settings + "}]"
}

func (l loading) runs(job string, request RunRequest, want models.Status) models.Run {
	l.t.Helper()
	l.outcomes.Store(job, engine.Run)
	l.pass(2 * time.Second)
	started, err := l.Runs().Start(l.ctx, job, request)
	require.NoError(l.t, err)
	l.settle(0)
	run, err := l.Runs().Get(l.ctx, started[0].ID)
	require.NoError(l.t, err)
	require.Equal(l.t, want, run.Status, "%v", run.Error)
	return run
}

func (l loading) ids() string {
	return fmt.Sprint(l.project.Query(l.t, "SELECT id FROM ods_orders WHERE pt <> '' ORDER BY id LIMIT 9"))
}

func TestAKnownDifferenceShowsEverywhereUntilItIsGone(t *testing.T) {
	const job = "all.orders"
	l := newLoading(t, ordersMigration("deletes: remove"))
	l.runs(job, RunRequest{}, models.Succeeded)
	requireDiffers := func(differs bool) {
		t.Helper()
		migration, err := l.Migrations().Get(l.ctx, "all")
		require.NoError(t, err)
		table, err := l.Catalog().Get(l.ctx, "ods_orders")
		require.NoError(t, err)
		overview, err := l.Days().Overview(l.ctx, "")
		require.NoError(t, err)
		for place, shows := range map[string]bool{
			"job": l.job(job).Health.Difference != nil, "catalog": table.Health.Difference != nil, "ready": !l.ready("ods_orders", "20240310"),
			"migration": migration.Differing == 1, "migration's successes": migration.Counts[models.Succeeded] == 0,
			"overview": overview.Counts[Differs] == 1, "overview's verdict": !overview.Complete,
		} {
			require.Equal(t, differs, shows, place)
		}
	}
	requireDiffers(false)

	l.shop.Exec(t, "UPDATE orders SET status = 1 WHERE id = 2")
	verify := l.runs(job, RunRequest{Task: engine.Verify}, models.Failed)
	requireDiffers(true)
	require.Equal(t, verify.ID, l.job(job).Health.DifferenceRunID)
	l.runs(job, RunRequest{Task: engine.Scan}, models.Succeeded)
	requireDiffers(true)

	l.runs(job, RunRequest{}, models.Succeeded)
	requireDiffers(false)
}

func TestADifferenceInOneDatesPartitionHoldsUpOnlyThatDate(t *testing.T) {
	l := newLoading(t, `jobs: [{name: orders, mode: replace, source: {connection: shop, table: orders, where: "DATE(created_at) = '${bizdate}'"},
		target: {connection: warehouse, table: ods_orders, partition: "pt=${bizdate}"}}]`)
	l.runs("orders", RunRequest{Date: "20240309"}, models.Succeeded)
	l.shop.Exec(t, "UPDATE orders SET status = 1 WHERE id = 2")
	l.runs("orders", RunRequest{Date: "20240309", Task: engine.Verify}, models.Failed)
	l.runs("orders", RunRequest{Date: "20240310"}, models.Succeeded)
	require.False(t, l.ready("ods_orders", "20240309"))
	require.True(t, l.ready("ods_orders", "20240310"))
}

func TestTheDateOfALostPartitionIsNotReady(t *testing.T) {
	l := newLoading(t, ordersJob("mode: window, created: {column: created_at}"))
	l.runs("orders", RunRequest{}, models.Succeeded)
	require.True(t, l.ready("ods_orders", "20240309"))

	l.project.Exec(t, "ALTER TABLE ods_orders DROP PARTITION (pt='20240309')")
	l.shop.Exec(t, "DELETE FROM orders WHERE id < 3")
	l.runs("orders", RunRequest{}, models.Succeeded)
	require.False(t, l.ready("ods_orders", "20240309"))
	require.True(t, l.ready("ods_orders", "20240310"))
}

func TestATableThatLosesMostOfItsRowsRaisesAnAlert(t *testing.T) {
	l := newLoading(t, ordersJob("mode: merge, deletes: remove"))
	hook := l.hook("ops", i18n.English, alert.Shrinkage)
	l.runs("orders", RunRequest{}, models.Succeeded)
	l.shop.Exec(t, "DELETE FROM orders WHERE id = 4")
	l.runs("orders", RunRequest{}, models.Succeeded)
	require.Zero(t, hook.channel().Pending)

	l.shop.Exec(t, "DELETE FROM orders WHERE id > 1")
	require.True(t, l.runs("orders", RunRequest{}, models.Succeeded).Warning)
	require.Contains(t, hook.next(), "Over half of the target's rows went")
}

func TestAJobThatTrustsItsUpdateTimeShowsWhenItWasComparedInFull(t *testing.T) {
	const job = "all.orders"
	l := newLoading(t, ordersMigration("deletes: remove, overrides: {orders: {reread_days: 7}}"))
	l.runs(job, RunRequest{}, models.Succeeded)
	compared := l.now()
	indexes, _ := filepath.Glob(filepath.Join(l.db.IndexDir(), "*"))
	require.Len(t, indexes, 1)

	l.shop.Exec(t, "UPDATE orders SET status = 1 WHERE id = 1")
	l.pass(time.Hour)
	require.False(t, l.runs(job, RunRequest{}, models.Succeeded).Result.ComparedInFull)
	migration, err := l.Migrations().Get(l.ctx, "all")
	require.NoError(t, err)
	overview, err := l.Days().Overview(l.ctx, "")
	require.NoError(t, err)
	table, err := l.Catalog().Get(l.ctx, "ods_orders")
	require.NoError(t, err)
	require.True(t, table.Health.Partial)
	for _, shown := range []*time.Time{l.job(job).Health.ComparedAt, table.Health.ComparedAt, migration.Partial.Oldest, overview.Partial.Oldest} {
		require.WithinDuration(t, compared, *shown, 0)
	}

	l.pass(7 * 24 * time.Hour)
	counts := l.runs(job, RunRequest{}, models.Succeeded).Result.Counts
	require.Equal(t, []int64{4, 0, 1, 0, 3}, []int64{counts.Read, counts.Added, counts.Changed, counts.Removed, counts.Unchanged})
	require.EqualValues(t, 1, l.job(job).Health.QuietChanges)
	require.WithinDuration(t, l.now(), *l.job(job).Health.ComparedAt, 0)
}
