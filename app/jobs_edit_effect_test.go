package app_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/jobfile"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/datax"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/internal/apptest"
	"github.com/maxsync/maxsync/models"
)

func dryRun(l apptest.Loading, text string) app.AppliedItem {
	file, err := spec.ReadFile(strings.NewReader(text))
	require.NoError(l.T, err)
	applied, err := l.Files().Check(l.Ctx, file)
	require.NoError(l.T, err)
	require.Equal(l.T, app.Updated, applied.Items[0].Effect)
	return applied.Items[0]
}

// archives loads four orders with a job that keeps deleted rows, then deletes one order from the source and runs the job again.
func archives(l apptest.Loading, job string) {
	l.RunExpecting(job, app.RunRequest{}, models.Succeeded)
	l.Shop.Exec(l.T, "DELETE FROM orders WHERE id = 1")
	l.RunExpecting(job, app.RunRequest{}, models.Succeeded)
}

func asksBeforeItDropsTheArchive(l apptest.Loading, job string) {
	asking := l.RunExpecting(job, app.RunRequest{Extras: app.Extras{Agreed: []string{engine.OverwriteExisting}}}, models.Failed)
	require.Equal(l.T, engine.AcceptLoss, asking.Error.Code)
	require.Contains(l.T, asking.Error.Message.String(), "holds 1 row")
	require.Equal(l.T, "[[1] [2] [3] [4]]", l.IDs())
	l.RunExpecting(job, app.RunRequest{Extras: app.Extras{Agreed: []string{engine.AcceptLoss}}}, models.Succeeded)
	require.Equal(l.T, "[[2] [3] [4]]", l.IDs())
}

func TestAJobThatStopsKeepingDeletedRowsSaysSoAndAsks(t *testing.T) {
	const merge = "mode: merge, created: {column: created_at}, "
	l := apptest.NewLoading(t, apptest.OrdersJob(merge+"deletes: keep"))
	archives(l, "orders")
	require.Equal(t, engine.Edit{Effect: engine.Same}, dryRun(l, apptest.OrdersJob(merge+"deletes: keep, retries: 1")).Edit)
	require.Equal(t, engine.Ask, dryRun(l, apptest.OrdersJob(merge+"deletes: remove")).Edit.Effect)

	edit := app.JobEdit{Name: "orders", Version: 1, Definition: l.Job("orders").Spec}
	edit.Definition.Deletes = spec.RemoveDeleted
	review, err := l.Jobs().Review(l.Ctx, edit, "")
	require.NoError(t, err)
	require.Equal(t, engine.Ask, review.Edit.Effect)
	saved, err := l.Jobs().Save(l.Ctx, edit)
	require.NoError(t, err)
	require.Equal(t, review.Edit.Notes, saved.Edit.Notes)
	versions, err := l.Jobs().Versions(l.Ctx, "orders", 1)
	require.NoError(t, err)
	require.Equal(t, []engine.Effect{engine.Ask, engine.Same}, []engine.Effect{
		versions.Items[0].Edit.Effect, versions.Items[1].Edit.Effect,
	})
	asksBeforeItDropsTheArchive(l, "orders")
}

func TestAnEditIsExplainedWhileItsSourceIsDown(t *testing.T) {
	l := apptest.NewLoading(t, apptest.OrdersJob("mode: merge, deletes: keep"))
	l.RunExpecting("orders", app.RunRequest{}, models.Succeeded)
	l.EditConnection("shop", func(c *spec.Connection) { c.Password = "wrong" })
	item := dryRun(l, apptest.OrdersJob("mode: merge, deletes: remove"))
	require.Contains(t, item.Notice.String(), "could not be checked")
	require.Equal(t, engine.Ask, item.Edit.Effect)
}

func TestAMigrationThatStopsKeepingDeletedRowsSaysSoAndAsks(t *testing.T) {
	l := apptest.NewLoading(t, apptest.OrdersMigration("deletes: keep"))
	archives(l, "all.orders")
	require.Empty(t, dryRun(l, apptest.OrdersMigration("deletes: keep, parallelism: 2")).Edits)
	edits := dryRun(l, apptest.OrdersMigration("deletes: remove")).Edits
	require.Len(t, edits, 1)
	require.Equal(t, []string{"orders"}, edits[0].Tables)
	require.Equal(t, engine.Ask, edits[0].Effect)

	id, err := l.Drafts().Edit(l.Ctx, "all")
	require.NoError(t, err)
	require.NoError(t, l.Drafts().Change(l.Ctx, id, func(m *spec.Migration) error { m.Deletes = spec.RemoveDeleted; return nil }))
	draft, err := l.Drafts().Screened(l.Ctx, id)
	require.NoError(t, err)
	shown, err := l.Drafts().Edits(l.Ctx, draft)
	require.NoError(t, err)
	require.Equal(t, edits, shown)
	_, err = l.Drafts().Finish(l.Ctx, id, draft.Revision())
	require.NoError(t, err)
	asksBeforeItDropsTheArchive(l, "all.orders")
}

func TestAMigrationsHarmlessEditIsSoInAnyZone(t *testing.T) {
	l := apptest.NewLoading(t, apptest.OrdersMigration("deletes: keep"))
	l.EditConnection("shop", func(c *spec.Connection) { c.Timezone = "Asia/Shanghai" })
	l.RunExpecting("all.orders", app.RunRequest{}, models.Succeeded)
	require.Empty(t, dryRun(l, apptest.OrdersMigration("deletes: keep, parallelism: 2")).Edits)
	masked := dryRun(l, apptest.OrdersMigration("deletes: keep, overrides: {orders: {source: {exclude: [status]}}}")).Edits
	require.Contains(t, fmt.Sprint(masked[0].Notes), "status is no longer loaded")
}

func TestAnImportSaysWhatItDoesToLoadedRows(t *testing.T) {
	l := apptest.NewLoading(t, apptest.OrdersJob("mode: replace"))
	request := func(where string) jobfile.ImportRequest {
		return jobfile.ImportRequest{Files: []datax.File{{Name: "j.json", Text: fmt.Sprintf(`{"job": {"content": [{
			"reader": {
				"name": "mysqlreader",
				"parameter": {
					"datasource": "shop", "column": ["id"], "where": %q,
					"connection": [{"datasource": "shop", "table": ["orders"]}],
				},
			},
			"writer": {
				"name": "odpswriter",
				"parameter": {"datasource": "warehouse", "table": "j", "column": ["id"], "truncate": true},
			}}]}}`, where)}}}
	}
	_, err := l.Imports().Import(l.Ctx, request("id > 0"))
	require.NoError(t, err)
	l.RunExpecting("j", app.RunRequest{}, models.Succeeded)
	checked, err := l.Imports().Check(l.Ctx, request("id > 2"))
	require.NoError(t, err)
	require.Equal(t, engine.Reload, checked.Files[0].Items[0].Edit.Effect)
}

func TestNullIsNoAnswerForAColumnThatTheFilterNeeds(t *testing.T) {
	l := apptest.NewLoading(t, `jobs: [{name: orders, mode: merge, deletes: keep,
		source: {connection: shop, table: orders, where: "status = 0"},
		target: {connection: warehouse, table: ods_orders}}]`)
	l.RunExpecting("orders", app.RunRequest{}, models.Succeeded)
	l.Shop.Exec(t, "ALTER TABLE orders DROP status, DROP updated_at")
	l.RunExpecting("orders", app.RunRequest{}, models.Failed)
	require.ErrorContains(t, l.Jobs().Decide(l.Ctx, "orders", plan.Decision{Column: "status", Action: plan.FillWithNull}),
		"cannot go on with NULL")
	require.NoError(t, l.Jobs().Decide(l.Ctx, "orders", plan.Decision{Column: "updated_at", Action: plan.FillWithNull}))
}

func TestAHarmlessEditOfAMigrationSaysNothingOfItsJSONColumns(t *testing.T) {
	migration := func(settings string) string {
		changes := strings.NewReplacer("tables:", "exclude: [phone], tables:", "ods_", "all_")
		return changes.Replace(apptest.OrdersMigration("deletes: remove" + settings))
	}
	l := apptest.NewLoading(t, apptest.OrdersJob("mode: replace"))
	l.Shop.Exec(t, `ALTER TABLE orders ADD doc JSON, ADD phone TEXT; UPDATE orders SET doc = '{"a": 1}'`)
	_, err := l.Apply(migration(""))
	require.NoError(t, err)
	l.RunExpecting("all.orders", app.RunRequest{}, models.Succeeded)
	require.Empty(t, dryRun(l, migration(", parallelism: 2")).Edits)
}
