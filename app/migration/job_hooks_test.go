package migration_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/jobstore"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/internal/apptest"
	"github.com/maxsync/maxsync/models"
)

// A migration's row lists all its tables, so saving it for each deleted job would take quadratic time.
func TestABulkDeletionSavesTheMigrationOnce(t *testing.T) {
	c := apptest.NewConnected(t)
	for i := range 5 {
		c.Shop.Exec(t, fmt.Sprintf("CREATE TABLE old_%d LIKE t", i))
	}
	file := apptest.ShopMigration(`["*"]`)
	_, err := c.Apply(file)
	require.NoError(t, err)
	c.AddJob("report", "after: all.old_4")
	before, err := c.Migrations().Get(c.Ctx, "all")
	require.NoError(t, err)

	done, err := c.Bulk().Apply(c.Ctx, app.BulkRequest{Action: app.BulkDelete, Jobs: []string{"all.old_*"}})
	require.NoError(t, err)
	require.Equal(t, map[app.BulkOutcome]int{app.BulkAffected: 4, app.BulkRefused: 1}, done.Counts)
	after, err := c.Migrations().Get(c.Ctx, "all")
	require.NoError(t, err)
	require.ElementsMatch(t, []string{"old_0", "old_1", "old_2", "old_3"}, after.Spec.Source.Skip)
	require.Equal(t, 3, after.Total)
	require.Equal(t, before.Version+1, after.Version)
}

func TestALargeDeletionSavesTheMigrationAtMostTwentyTimes(t *testing.T) {
	const tables = 1201
	c := apptest.NewConnected(t)
	_, err := c.Apply(apptest.ShopMigration(`["*"]`))
	require.NoError(t, err)
	addMembers(t, c, tables)

	_, err = c.Bulk().Apply(c.Ctx, app.BulkRequest{Action: app.BulkDelete, Jobs: []string{"all.old_*"}})
	require.NoError(t, err)
	after, err := c.Migrations().Get(c.Ctx, "all")
	require.NoError(t, err)
	require.Len(t, after.Spec.Source.Skip, tables)
	require.Equal(t, 2, after.Total)
	require.LessOrEqual(t, after.Version, 1+20)
}

func TestAJobThatCannotBeDeletedDoesNotSlowItsBatch(t *testing.T) {
	c := apptest.NewConnected(t)
	_, err := c.Apply(apptest.ShopMigration(`["*"]`))
	require.NoError(t, err)
	addMembers(t, c, 32)
	// The hook stands in for a change to the job after the preview.
	c.Hooks.DeletingJobs.Add(func(_ *gorm.DB, jobs []models.Job) error {
		if slices.ContainsFunc(jobs, func(job models.Job) bool { return job.Name == "all.old_7" }) {
			return jobstore.ErrAwaited("all.old_7", "report")
		}
		return nil
	})

	done, err := c.Bulk().Apply(c.Ctx, app.BulkRequest{Action: app.BulkDelete, Jobs: []string{"all.old_*"}})
	require.NoError(t, err)
	require.Equal(t, map[app.BulkOutcome]int{app.BulkAffected: 31, app.BulkRefused: 1}, done.Counts)
	after, err := c.Migrations().Get(c.Ctx, "all")
	require.NoError(t, err)
	require.Len(t, after.Spec.Source.Skip, 31)
	require.NotContains(t, after.Spec.Source.Skip, "old_7")
	require.LessOrEqual(t, after.Version, 1+5)
}

// addMembers gives the migration "all" jobs for tables named old_N, which is much faster than creating and sampling the tables.
func addMembers(t *testing.T, c apptest.Connected, count int) {
	t.Helper()
	model := c.Job("all.t")
	require.NoError(t, c.DB.Write(c.Ctx).Transaction(func(tx *gorm.DB) error {
		saved, err := models.MigrationByName(tx, "all")
		require.NoError(t, err)
		for i := range count {
			table := fmt.Sprint("old_", i)
			job := models.Job{Name: "all." + table, Spec: model.Spec, MigrationID: &saved.ID}
			job.SourceID, job.TargetID = model.SourceID, model.TargetID
			job.Spec.Name, job.Spec.Source.Table, job.Spec.Target.Table = job.Name, table, table
			require.NoError(t, tx.Create(&job).Error)
			require.NoError(t, tx.Create(&models.MigrationTable{MigrationID: saved.ID, Name: table, JobID: job.ID, Base: job.Spec}).Error)
			saved.Known = append(saved.Known, spec.TableName{Table: table})
		}
		return tx.Model(&saved).Select("known").UpdateColumns(&saved).Error
	}))
}
