package app

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/datax"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

func (l loading) dryRun(text string) AppliedItem {
	file, err := spec.ReadFile(strings.NewReader(text))
	require.NoError(l.t, err)
	applied, err := l.Files().Check(l.ctx, file)
	require.NoError(l.t, err)
	require.Equal(l.t, Updated, applied.Items[0].Effect)
	return applied.Items[0]
}

// archives has a job that keeps deleted rows load four orders, one of which the source then loses.
func (l loading) archives(job string) {
	l.runs(job, RunRequest{}, models.Succeeded)
	l.shop.Exec(l.t, "DELETE FROM orders WHERE id = 1")
	l.runs(job, RunRequest{}, models.Succeeded)
}

func (l loading) asksBeforeItDropsTheArchive(job string) {
	asking := l.runs(job, RunRequest{Extras: Extras{Agreed: []string{engine.OverwriteExisting}}}, models.Failed)
	require.Equal(l.t, engine.AcceptLoss, asking.Error.Code)
	require.Contains(l.t, asking.Error.Message.String(), "holds 1 row")
	require.Equal(l.t, "[[1] [2] [3] [4]]", l.ids())
	l.runs(job, RunRequest{Extras: Extras{Agreed: []string{engine.AcceptLoss}}}, models.Succeeded)
	require.Equal(l.t, "[[2] [3] [4]]", l.ids())
}

func TestAJobThatStopsKeepingDeletedRowsSaysSoAndAsks(t *testing.T) {
	const merge = "mode: merge, created: {column: created_at}, "
	l := newLoading(t, ordersJob(merge+"deletes: keep"))
	l.archives("orders")
	require.Equal(t, engine.Edit{Effect: engine.Same}, l.dryRun(ordersJob(merge+"deletes: keep, retries: 1")).Edit)
	require.Equal(t, engine.Ask, l.dryRun(ordersJob(merge+"deletes: remove")).Edit.Effect)

	edit := JobEdit{Name: "orders", Version: 1, Definition: l.job("orders").Spec}
	edit.Definition.Deletes = spec.RemoveDeleted
	review, err := l.Jobs().Review(l.ctx, edit, "")
	require.NoError(t, err)
	require.Equal(t, engine.Ask, review.Edit.Effect)
	saved, err := l.Jobs().Save(l.ctx, edit)
	require.NoError(t, err)
	require.Equal(t, review.Edit.Notes, saved.Edit.Notes)
	versions, err := l.Jobs().Versions(l.ctx, "orders", 1)
	require.NoError(t, err)
	require.Equal(t, []engine.Effect{engine.Ask, engine.Same}, []engine.Effect{versions.Items[0].Edit.Effect, versions.Items[1].Edit.Effect})
	l.asksBeforeItDropsTheArchive("orders")
}

func TestAnEditIsExplainedWhileItsSourceIsDown(t *testing.T) {
	l := newLoading(t, ordersJob("mode: merge, deletes: keep"))
	l.runs("orders", RunRequest{}, models.Succeeded)
	l.edit("shop", func(c *spec.Connection) { c.Password = "wrong" })
	item := l.dryRun(ordersJob("mode: merge, deletes: remove"))
	require.Contains(t, item.Notice.String(), "could not be checked")
	require.Equal(t, engine.Ask, item.Edit.Effect)
}

func TestAMigrationThatStopsKeepingDeletedRowsSaysSoAndAsks(t *testing.T) {
	l := newLoading(t, ordersMigration("deletes: keep"))
	l.archives("all.orders")
	require.Empty(t, l.dryRun(ordersMigration("deletes: keep, parallelism: 2")).Edits)
	edits := l.dryRun(ordersMigration("deletes: remove")).Edits
	require.Len(t, edits, 1)
	require.Equal(t, []string{"orders"}, edits[0].Tables)
	require.Equal(t, engine.Ask, edits[0].Effect)

	id, err := l.Drafts().Edit(l.ctx, "all")
	require.NoError(t, err)
	require.NoError(t, l.Drafts().Change(l.ctx, id, func(m *spec.Migration) error { m.Deletes = spec.RemoveDeleted; return nil }))
	draft, err := l.Drafts().Screened(l.ctx, id)
	require.NoError(t, err)
	shown, err := l.Drafts().Edits(l.ctx, draft)
	require.NoError(t, err)
	require.Equal(t, edits, shown)
	_, err = l.Drafts().Finish(l.ctx, id, draft.Revision())
	require.NoError(t, err)
	l.asksBeforeItDropsTheArchive("all.orders")
}

func TestAMigrationsHarmlessEditIsSoInAnyZone(t *testing.T) {
	l := newLoading(t, ordersMigration("deletes: keep"))
	l.edit("shop", func(c *spec.Connection) { c.Timezone = "Asia/Shanghai" })
	l.runs("all.orders", RunRequest{}, models.Succeeded)
	require.Empty(t, l.dryRun(ordersMigration("deletes: keep, parallelism: 2")).Edits)
	masked := l.dryRun(ordersMigration("deletes: keep, overrides: {orders: {source: {exclude: [status]}}}")).Edits
	require.Contains(t, fmt.Sprint(masked[0].Notes), "status is no longer loaded")
}

func TestAnImportSaysWhatItDoesToLoadedRows(t *testing.T) {
	l := newLoading(t, ordersJob("mode: replace"))
	request := func(where string) ImportRequest {
		return ImportRequest{Files: []datax.File{{Name: "j.json", Text: fmt.Sprintf(`{"job": {"content": [{
			"reader": {"name": "mysqlreader", "parameter": {"datasource": "shop", "column": ["id"], "where": %q, "connection": [{"datasource": "shop", "table": ["orders"]}]}},
			"writer": {"name": "odpswriter", "parameter": {"datasource": "warehouse", "table": "j", "column": ["id"], "truncate": true}}}]}}`, where)}}}
	}
	_, err := l.Imports().Import(l.ctx, request("id > 0"))
	require.NoError(t, err)
	l.runs("j", RunRequest{}, models.Succeeded)
	checked, err := l.Imports().Check(l.ctx, request("id > 2"))
	require.NoError(t, err)
	require.Equal(t, engine.Reload, checked.Files[0].Items[0].Edit.Effect)
}

func TestNullIsNoAnswerForAColumnThatTheFilterNeeds(t *testing.T) {
	l := newLoading(t, `jobs: [{name: orders, mode: merge, deletes: keep, source: {connection: shop, table: orders, where: "status = 0"},
		target: {connection: warehouse, table: ods_orders}}]`)
	l.runs("orders", RunRequest{}, models.Succeeded)
	l.shop.Exec(t, "ALTER TABLE orders DROP status, DROP updated_at")
	l.runs("orders", RunRequest{}, models.Failed)
	require.ErrorContains(t, l.Jobs().Decide(l.ctx, "orders", plan.Decision{Column: "status", Action: plan.FillWithNull}), "cannot go on with NULL")
	require.NoError(t, l.Jobs().Decide(l.ctx, "orders", plan.Decision{Column: "updated_at", Action: plan.FillWithNull}))
}
