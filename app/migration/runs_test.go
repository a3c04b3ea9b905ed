package migration_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/migration"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/internal/apptest"
	"github.com/maxsync/maxsync/models"
)

func TestAMigrationRunsAgainTheHourThatFailed(t *testing.T) {
	c := apptest.NewConnected(t)
	_, err := c.Apply(apptest.ShopMigration("[t]"))
	require.NoError(t, err)
	job, err := models.JobByID(c.DB.Read(c.Ctx), 1)
	require.NoError(t, err)
	job.Spec.Mode, job.Spec.Schedule, job.Spec.Target.Partition = spec.Replace, "0 1,2 * * *", "h=$[yyyymmddhh24]"
	require.NoError(t, c.DB.Tx(c.Ctx, func(tx *gorm.DB) error { return c.Store.SaveJob(tx, &job, "test") }))
	for range 2 {
		c.Advance(time.Hour)
		c.WaitIdle(0)
		c.Ends(job.Name, engine.Result{}, apptest.Refused("t"))
	}
	c.Outcomes.Clear()
	_, err = c.Migrations().Start(c.Ctx, "all", migration.RunRequest{Failed: true})
	require.NoError(t, err)
	c.WaitIdle(0)
	overview, _ := c.Groups("")
	require.True(t, overview.Complete)
}

func TestCancellingALargeMigrationLeavesNoRun(t *testing.T) {
	c := apptest.NewConnected(t)
	for i := range app.JobsPerTransaction {
		c.Shop.Exec(t, fmt.Sprintf("CREATE TABLE t%d LIKE t", i))
	}
	_, err := c.Apply(apptest.ShopMigration(`["*"]`))
	require.NoError(t, err)
	names, err := c.Jobs().Names(c.Ctx)
	require.NoError(t, err)
	for _, name := range names {
		c.Hangs(name)
	}
	started, err := c.Migrations().Start(c.Ctx, "all", migration.RunRequest{})
	require.NoError(t, err)
	require.NoError(t, c.Migrations().Cancel(c.Ctx, "all"))
	c.WaitIdle(0)
	cancelled, err := c.Runs().List(c.Ctx, app.RunQuery{Status: models.Cancelled})
	require.NoError(t, err)
	require.EqualValues(t, []int{app.JobsPerTransaction + 2, app.JobsPerTransaction + 2}, []int{started.Total, int(cancelled.Total)})
}
