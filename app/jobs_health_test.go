package app_test

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/alert"
	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/overview"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/internal/apptest"
	"github.com/maxsync/maxsync/models"
)

func TestAKnownDifferenceShowsEverywhereUntilItIsGone(t *testing.T) {
	const job = "all.orders"
	l := apptest.NewLoading(t, apptest.OrdersMigration("deletes: remove"))
	l.RunExpecting(job, app.RunRequest{}, models.Succeeded)
	requireDiffers := func(differs bool) {
		t.Helper()
		migration, err := l.Migrations().Get(l.Ctx, "all")
		require.NoError(t, err)
		table, err := l.Catalog().Get(l.Ctx, "ods_orders")
		require.NoError(t, err)
		summary, err := l.Days().Overview(l.Ctx, "")
		require.NoError(t, err)
		for place, shows := range map[string]bool{
			"job":       l.Job(job).Health.Difference != nil,
			"catalog":   table.Health.Difference != nil,
			"ready":     !l.Ready("ods_orders", "20240310"),
			"migration": migration.Differing == 1, "migration's successes": migration.Counts[models.Succeeded] == 0,
			"overview": summary.Counts[overview.Differs] == 1, "overview's verdict": !summary.Complete,
		} {
			require.Equal(t, differs, shows, place)
		}
	}
	requireDiffers(false)

	l.Shop.Exec(t, "UPDATE orders SET status = 1 WHERE id = 2")
	verify := l.RunExpecting(job, app.RunRequest{Task: engine.Verify}, models.Failed)
	requireDiffers(true)
	require.Equal(t, verify.ID, l.Job(job).Health.DifferenceRunID)
	l.RunExpecting(job, app.RunRequest{Task: engine.Scan}, models.Succeeded)
	requireDiffers(true)

	l.RunExpecting(job, app.RunRequest{}, models.Succeeded)
	requireDiffers(false)
}

func TestADifferenceInOneDatesPartitionHoldsUpOnlyThatDate(t *testing.T) {
	l := apptest.NewLoading(t, `jobs: [{name: orders, mode: replace, source: {
		connection: shop, table: orders, where: "DATE(created_at) = '${bizdate}'",
	},
		target: {connection: warehouse, table: ods_orders, partition: "pt=${bizdate}"}}]`)
	l.RunExpecting("orders", app.RunRequest{Date: "20240309"}, models.Succeeded)
	l.Shop.Exec(t, "UPDATE orders SET status = 1 WHERE id = 2")
	l.RunExpecting("orders", app.RunRequest{Date: "20240309", Task: engine.Verify}, models.Failed)
	l.RunExpecting("orders", app.RunRequest{Date: "20240310"}, models.Succeeded)
	require.False(t, l.Ready("ods_orders", "20240309"))
	require.True(t, l.Ready("ods_orders", "20240310"))
}

func TestTheDateOfALostPartitionIsNotReady(t *testing.T) {
	l := apptest.NewLoading(t, apptest.OrdersJob("mode: window, created: {column: created_at}"))
	l.RunExpecting("orders", app.RunRequest{}, models.Succeeded)
	require.True(t, l.Ready("ods_orders", "20240309"))

	l.Project.Exec(t, "ALTER TABLE ods_orders DROP PARTITION (pt='20240309')")
	l.Shop.Exec(t, "DELETE FROM orders WHERE id < 3")
	l.RunExpecting("orders", app.RunRequest{}, models.Succeeded)
	require.False(t, l.Ready("ods_orders", "20240309"))
	require.True(t, l.Ready("ods_orders", "20240310"))
}

func TestATableThatLosesMostOfItsRowsRaisesAnAlert(t *testing.T) {
	l := apptest.NewLoading(t, apptest.OrdersJob("mode: merge, deletes: remove"))
	hook := l.AddWebhook("ops", i18n.English, alert.Shrinkage)
	l.RunExpecting("orders", app.RunRequest{}, models.Succeeded)
	l.Shop.Exec(t, "DELETE FROM orders WHERE id = 4")
	l.RunExpecting("orders", app.RunRequest{}, models.Succeeded)
	require.Zero(t, hook.Channel().Pending)

	l.Shop.Exec(t, "DELETE FROM orders WHERE id > 1")
	require.True(t, l.RunExpecting("orders", app.RunRequest{}, models.Succeeded).Warning)
	require.Contains(t, hook.Next(), "Over half of the target's rows went")
}

func TestACheckThatOnlyWarnsRaisesOneAlertForEachDate(t *testing.T) {
	l := apptest.NewLoading(t, apptest.OrdersJob("mode: merge, deletes: keep, checks: [{name: small ids, column: id, max: 2, warn: true}]"))
	hook := l.AddWebhook("ops", i18n.English, alert.CheckWarning)
	l.RunExpecting("orders", app.RunRequest{}, models.Succeeded)
	require.Contains(t, hook.Next(), "small ids")

	l.Shop.Exec(t, "UPDATE orders SET status = 1 WHERE id = 4")
	require.True(t, l.RunExpecting("orders", app.RunRequest{}, models.Succeeded).Warning)
	require.Zero(t, hook.Channel().Pending)

	l.Advance(24 * time.Hour)
	l.Shop.Exec(t, "UPDATE orders SET status = 2 WHERE id = 4")
	l.RunExpecting("orders", app.RunRequest{}, models.Succeeded)
	require.Contains(t, hook.Next(), "1 job has quality warnings")
}

func TestAJobThatTrustsItsUpdateTimeShowsWhenItWasComparedInFull(t *testing.T) {
	const job = "all.orders"
	l := apptest.NewLoading(t, apptest.OrdersMigration("deletes: remove, overrides: {orders: {reread_days: 7}}"))
	l.RunExpecting(job, app.RunRequest{}, models.Succeeded)
	compared := l.Now()
	indexes, _ := filepath.Glob(filepath.Join(l.DB.IndexDir(), "*"))
	require.Len(t, indexes, 1)

	l.Shop.Exec(t, "UPDATE orders SET status = 1 WHERE id = 1")
	l.Advance(time.Hour)
	require.False(t, l.RunExpecting(job, app.RunRequest{}, models.Succeeded).Result.ComparedInFull)
	migration, err := l.Migrations().Get(l.Ctx, "all")
	require.NoError(t, err)
	overview, err := l.Days().Overview(l.Ctx, "")
	require.NoError(t, err)
	table, err := l.Catalog().Get(l.Ctx, "ods_orders")
	require.NoError(t, err)
	require.True(t, table.Health.Partial)
	for _, shown := range []*time.Time{
		l.Job(job).Health.ComparedAt, table.Health.ComparedAt, migration.Partial.Oldest, overview.Partial.Oldest,
	} {
		require.WithinDuration(t, compared, *shown, 0)
	}

	l.Advance(7 * 24 * time.Hour)
	counts := l.RunExpecting(job, app.RunRequest{}, models.Succeeded).Result.Counts
	require.Equal(t, []int64{4, 0, 1, 0, 3}, []int64{counts.Read, counts.Added, counts.Changed, counts.Removed, counts.Unchanged})
	require.EqualValues(t, 1, l.Job(job).Health.QuietChanges)
	require.WithinDuration(t, l.Now(), *l.Job(job).Health.ComparedAt, 0)
}
