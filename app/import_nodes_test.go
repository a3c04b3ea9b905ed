package app_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/jobfile"
	"github.com/maxsync/maxsync/engine/datax"
	"github.com/maxsync/maxsync/internal/apptest"
	"github.com/maxsync/maxsync/models"
)

func importText(c apptest.Connected, name, text string) jobfile.Imported {
	c.T.Helper()
	imported, err := c.Imports().Import(c.Ctx, jobfile.ImportRequest{Files: []datax.File{{Name: name, Text: text}}})
	require.NoError(c.T, err)
	require.NoError(c.T, imported.Files[0].Report.Err())
	return imported
}

func resume(c apptest.Connected, jobs ...string) {
	_, err := c.Bulk().Apply(c.Ctx, app.BulkRequest{Action: app.BulkResume, Jobs: jobs})
	require.NoError(c.T, err)
}

func TestAnImportedNodeDoesNotRunUntilItIsResumed(t *testing.T) {
	c := apptest.NewConnected(t)
	importNode := func(name, more string) []string {
		return importText(c, "node.json", apptest.NodeFile(name, "ODPS_SQL", "SELECT 1;", more)).ToResume()
	}
	runsAfterADay := func(job string) (runs int64) {
		c.Advance(24 * time.Hour)
		c.WaitIdle(0)
		require.NoError(t, c.DB.Read(c.Ctx).Model(&models.Run{}).Where("job_id = ?", c.Job(job).ID).Count(&runs).Error)
		return runs
	}
	for range 2 {
		toResume := importNode("totals", apptest.NodeTrigger)
		require.Zero(t, runsAfterADay("totals"))
		require.Equal(t, []string{"totals"}, toResume)
	}
	resume(c, "totals")
	require.EqualValues(t, 1, runsAfterADay("totals"))

	require.Empty(t, importNode("totals", apptest.NodeTrigger))
	require.Empty(t, importNode("totals", apptest.NodeTrigger+`"recurrence": "Pause",`), "the node was stopped, as the first import asked")
	require.EqualValues(t, 2, runsAfterADay("totals"))

	require.Equal(t, []string{"report"}, importNode("report", `"inputs": {"nodeOutputs": [{"data": "ods.totals"}]},`))
	require.Zero(t, runsAfterADay("report"), "a job with no schedule would run after its upstream job")

	require.Empty(t, importNode("frozen", apptest.NodeTrigger+`"recurrence": "Pause",`))
	require.True(t, c.Job("frozen").Paused)
	require.Empty(t, importNode("manual", `"trigger": {"type": "Manual"},`))
	require.False(t, c.Job("manual").Paused)
}

func TestAnImportPausesACopyOnlyIfItWouldBeginToRun(t *testing.T) {
	c := apptest.NewConnected(t)
	script := func(more string) string {
		return `{"steps": [
			{"category": "reader", "stepType": "mysql", "parameter": {"datasource": "shop", "table": "t", "column": ["id"]}},
			{"category": "writer", "stepType": "odps", "parameter": {` + more + ` "postSql": ["SELECT 2"],
				"datasource": "warehouse", "table": "ods_t", "column": ["id"], "truncate": true}}]}`
	}
	requirePaused := func(want ...string) {
		t.Helper()
		var paused []string
		require.NoError(t, c.DB.Read(c.Ctx).Model(&models.Job{}).Where("paused").Pluck("name", &paused).Error)
		require.ElementsMatch(t, want, paused)
	}
	importText(c, "copy.json", script(""))
	requirePaused()

	importText(c, "node.json", apptest.NodeFile("copy", "DI", script(""), apptest.NodeTrigger))
	requirePaused("copy")
	resume(c, "copy")

	// The running copy would be skipped behind a new, paused job for its preSql.
	importText(c, "node.json", apptest.NodeFile("copy", "DI", script(`"preSql": ["SELECT 1"],`), apptest.NodeTrigger))
	require.NotEmpty(t, c.Job("copy-pre").Spec.Schedule)
	requirePaused()
}
