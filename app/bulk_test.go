package app

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

func TestABulkActionDoesWhatItsPreviewSaid(t *testing.T) {
	eachTeam(t, func(t *testing.T, w *team) {
		w.add("ods_c", "owner: wu, paused: true")
		w.add("ods_b", "after: ods_c, owner: li")
		w.add("ods_a", "after: ods_b")
		w.add("ods_log", "mode: append")
		w.add("report", "after: ods_b")
		for _, c := range []struct {
			request BulkRequest
			want    string
		}{
			{BulkRequest{Action: BulkRun, Date: "20240311"}, "3 jobs will run for business date 20240311. 1 job is left out."},
			{BulkRequest{Action: BulkPause}, "1 job needs no change."},
			{BulkRequest{Action: BulkResume, OwnedBy: "LI"}, "1 job will be resumed."},
			{BulkRequest{Action: BulkReschedule, Schedule: new("0 3 * * *")}, "4 jobs will get the schedule 0 3 * * *."},
			{BulkRequest{Action: BulkReassign, Owner: new("li")}, "3 jobs will get the owner li. 1 job needs no change."},
			{BulkRequest{Action: BulkPrioritize, Priority: new(spec.NormalPriority)}, "4 jobs need no change."},
			{BulkRequest{Action: BulkDelete}, "2 jobs are left out."},
		} {
			c.request.Jobs = []string{"ODS_*", "ods_a"}
			preview, err := w.Bulk().Preview(w.ctx, c.request)
			require.NoError(t, err)
			require.Contains(t, preview.Summary.String(), c.want)
			c.request.Revision = preview.Revision
			done, err := w.Bulk().Apply(w.ctx, c.request)
			require.NoError(t, err)
			require.Equal(t, preview.Counts, done.Counts, c.want)
			w.settle(0)
		}
		names, err := w.Jobs().Names(w.ctx)
		require.NoError(t, err)
		require.Equal(t, []string{"ods_b", "ods_c", "report"}, names)
		kept, err := w.Jobs().Get(w.ctx, "ods_c")
		require.NoError(t, err)
		require.Equal(t, []any{"li", "0 3 * * *", true, models.Succeeded}, []any{kept.Owner, kept.Spec.Schedule, kept.Paused, kept.LastRun.Status})

		all := BulkRequest{Action: BulkDelete, Jobs: []string{"*"}}
		preview, err := w.Bulk().Preview(w.ctx, all)
		require.NoError(t, err)
		w.add("newcomer", "")
		all.Revision = preview.Revision
		_, err = w.Bulk().Apply(w.ctx, all)
		require.True(t, fault.Is(err, fault.Conflict), "the preview did not show the newcomer")
		_, err = w.Bulk().Apply(w.ctx, BulkRequest{Action: BulkPause, Jobs: []string{"report", "odd_*"}})
		require.ErrorContains(t, err, "No job fits odd_*.")
	})
}

func TestAJobRunsAfterAMigrationAsItsTablesComeAndGo(t *testing.T) {
	c := newConnected(t)
	report := func(after string) string {
		return "jobs: [{name: report, mode: sql, sql: 'SELECT 1;', target: {connection: warehouse}, after: [" + after + "]}]\n"
	}
	requireUpstreams := func(want ...string) {
		t.Helper()
		nodes, err := c.Jobs().Graph(c.ctx, "report")
		require.NoError(t, err)
		require.ElementsMatch(t, want, nodes[len(nodes)-1].After)
	}
	_, err := c.apply(report("all") + shopMigration("[t]"))
	require.NoError(t, err)
	requireUpstreams("all.t")
	_, err = c.apply(shopMigration("[t, u]"))
	require.NoError(t, err)
	requireUpstreams("all.t", "all.u")

	_, err = c.apply(shopMigrationWith("[t, u]", "after: [report]"))
	require.ErrorContains(t, err, "would wait for each other")
	require.ErrorContains(t, c.Migrations().Delete(c.ctx, "all"), "because report runs after it")
	_, err = c.apply(shopMigration("[u]"))
	require.NoError(t, err)
	requireUpstreams("all.u")

	done, err := c.Bulk().Apply(c.ctx, BulkRequest{Action: BulkDelete, Jobs: []string{"all"}})
	require.NoError(t, err)
	require.Equal(t, map[BulkOutcome]int{BulkAffected: 1}, done.Counts)
	requireUpstreams()
}
