package runner

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

func TestSavingAJobRefusesWhatCannotWork(t *testing.T) {
	onBoth(t, func(w *world) {
		a := w.job("a")
		w.job("b", after("a"))
		w.job("c", after("b"))
		for want, edit := range map[string]func(*models.Job){
			"after: c already runs after a":                  func(j *models.Job) { j.Spec.After = spec.Names{"C"} },
			"after: There is no job named z":                 func(j *models.Job) { j.Spec.After = spec.Names{"z"} },
			"name: There is already a job named B":           func(j *models.Job) { j.Spec.Name = "B" },
			"source.connection: There is no connection":      func(j *models.Job) { j.Spec.Source.Connection = "z" },
			"target.connection: shop is not a MaxCompute":    func(j *models.Job) { j.Spec.Target.Connection = "shop" },
			"Someone else has changed a since you opened it": func(j *models.Job) { j.Version = 0 },
		} {
			edited := a
			edit(&edited)
			require.ErrorContains(w, w.try(func(tx *gorm.DB) error { return w.store().SaveJob(tx, &edited, "editor") }), want)
		}
	})
}

func TestJobsFollowNewNamesAndZones(t *testing.T) {
	onBoth(t, func(w *world) {
		a := w.job("a")
		b := w.job("b", after("a"), scheduled("0 2 * * *"))
		a.Spec.Name = "users"
		w.do(func(tx *gorm.DB) error { return w.store().SaveJob(tx, &a, "editor") })
		w.editConnection("shop", func(c *spec.Connection) { c.Name, c.Timezone = "store", "UTC" })
		w.editConnection("warehouse", func(c *spec.Connection) { c.Project = "dw" })

		b, err := models.JobByID(w.read(), b.ID)
		require.NoError(w, err)
		require.Equal(w, spec.Names{"users"}, b.Spec.After)
		require.Equal(w, "store", b.Spec.Source.Connection)
		require.Equal(w, "odps.example/dw/default/b", b.TargetKey)
		require.Equal(w, time.Date(2024, 3, 10, 2, 0, 0, 0, time.UTC), *b.NextDueAt)
		var versions []int
		require.NoError(w, w.read().Model(&models.JobVersion{}).Where("job_id = ?", a.ID).
			Order("version").Pluck("version", &versions).Error)
		require.Equal(w, []int{1, 2}, versions)
	})
}

func TestDeletingAJobStopsItAndCleansUp(t *testing.T) {
	onBoth(t, func(w *world) {
		tasks := make(chan engine.Task, 10)
		w.on(func(ctx context.Context, request engine.Request) (engine.Result, error) {
			if tasks <- request.Task; request.Task == engine.Sync {
				<-ctx.Done()
			}
			return engine.Result{}, ctx.Err()
		})
		w.start()
		a, b := w.job("a"), w.job("b", after("a"))
		w.run(a, "20240301")
		w.run(a, "20240302")
		require.Equal(w, engine.Sync, <-tasks)
		deleteJob := func(id int64) error {
			return w.try(func(tx *gorm.DB) error { return w.store().DeleteJob(tx, id, "editor") })
		}
		deleteSource := func(tx *gorm.DB) error { return w.store().DeleteConnection(tx, *a.SourceID) }
		require.ErrorContains(w, deleteJob(a.ID), "b runs after it")
		require.ErrorContains(w, w.try(deleteSource), "the job a uses it")
		require.NoError(w, deleteJob(b.ID))
		require.NoError(w, deleteJob(a.ID))
		again := w.job("a")
		w.drain()
		require.Len(w, tasks, 1)
		require.Equal(w, engine.CleanUp, <-tasks)
		var ids []int64
		require.NoError(w, w.read().Table("jobs").Pluck("id", &ids).Error)
		require.Equal(w, []int64{again.ID}, ids)
		require.NoError(w, deleteJob(again.ID))
		w.do(deleteSource)
	})
}
