package app_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/internal/apptest"
	"github.com/maxsync/maxsync/models"
)

func TestABulkActionDoesWhatItsPreviewSaid(t *testing.T) {
	apptest.OnEachDatabase(t, func(t *testing.T, w *apptest.Install) {
		w.AddJob("ods_c", "owner: wu, paused: true")
		w.AddJob("ods_b", "after: ods_c, owner: li")
		w.AddJob("ods_a", "after: ods_b")
		w.AddJob("ods_log", "mode: append")
		w.AddJob("report", "after: ods_b")
		for _, c := range []struct {
			request app.BulkRequest
			want    string
		}{
			{app.BulkRequest{Action: app.BulkRun, Date: "20240311"}, "3 jobs will run for business date 20240311. 1 job is left out."},
			{app.BulkRequest{Action: app.BulkPause}, "1 job needs no change."},
			{app.BulkRequest{Action: app.BulkResume, OwnedBy: "LI"}, "1 job will be resumed."},
			{app.BulkRequest{Action: app.BulkReschedule, Schedule: new("0 3 * * *")}, "4 jobs will get the schedule 0 3 * * *."},
			{app.BulkRequest{Action: app.BulkReassign, Owner: new("li")}, "3 jobs will get the owner li. 1 job needs no change."},
			{app.BulkRequest{Action: app.BulkPrioritize, Priority: new(spec.NormalPriority)}, "4 jobs need no change."},
			{app.BulkRequest{Action: app.BulkDelete}, "2 jobs are left out."},
		} {
			c.request.Jobs = []string{"ODS_*", "ods_a"}
			preview, err := w.Bulk().Preview(w.Ctx, c.request)
			require.NoError(t, err)
			require.Contains(t, preview.Summary.String(), c.want)
			c.request.Revision = preview.Revision
			done, err := w.Bulk().Apply(w.Ctx, c.request)
			require.NoError(t, err)
			require.Equal(t, preview.Counts, done.Counts, c.want)
			w.WaitIdle(0)
		}
		names, err := w.Jobs().Names(w.Ctx)
		require.NoError(t, err)
		require.Equal(t, []string{"ods_b", "ods_c", "report"}, names)
		kept, err := w.Jobs().Get(w.Ctx, "ods_c")
		require.NoError(t, err)
		require.Equal(t, []any{"li", "0 3 * * *", true, models.Succeeded}, []any{
			kept.Owner, kept.Spec.Schedule, kept.Paused, kept.LastRun.Status,
		})

		all := app.BulkRequest{Action: app.BulkDelete, Jobs: []string{"*"}}
		preview, err := w.Bulk().Preview(w.Ctx, all)
		require.NoError(t, err)
		w.AddJob("newcomer", "")
		all.Revision = preview.Revision
		_, err = w.Bulk().Apply(w.Ctx, all)
		require.True(t, fault.Is(err, fault.Conflict), "the preview did not show the newcomer")
		_, err = w.Bulk().Apply(w.Ctx, app.BulkRequest{Action: app.BulkPause, Jobs: []string{"report", "odd_*"}})
		require.ErrorContains(t, err, "No job fits odd_*.")
	})
}

func TestAJobRunsAfterAMigrationAsItsTablesComeAndGo(t *testing.T) {
	c := apptest.NewConnected(t)
	report := func(after string) string {
		return "jobs: [{name: report, mode: sql, sql: 'SELECT 1;', target: {connection: warehouse}, after: [" + after + "]}]\n"
	}
	requireUpstreams := func(want ...string) {
		t.Helper()
		nodes, err := c.Jobs().Graph(c.Ctx, "report")
		require.NoError(t, err)
		require.ElementsMatch(t, want, nodes[len(nodes)-1].After)
	}
	_, err := c.Apply(report("all") + apptest.ShopMigration("[t]"))
	require.NoError(t, err)
	requireUpstreams("all.t")
	_, err = c.Apply(apptest.ShopMigration("[t, u]"))
	require.NoError(t, err)
	requireUpstreams("all.t", "all.u")

	_, err = c.Apply(apptest.ShopMigrationWith("[t, u]", "after: [report]"))
	require.ErrorContains(t, err, "would wait for each other")
	require.ErrorContains(t, c.Migrations().Delete(c.Ctx, "all"), "because report runs after it")
	_, err = c.Apply(apptest.ShopMigration("[u]"))
	require.NoError(t, err)
	requireUpstreams("all.u")

	done, err := c.Bulk().Apply(c.Ctx, app.BulkRequest{Action: app.BulkDelete, Jobs: []string{"all"}})
	require.NoError(t, err)
	require.Equal(t, map[app.BulkOutcome]int{app.BulkAffected: 1}, done.Counts)
	requireUpstreams()
}
