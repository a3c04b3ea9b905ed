package runner

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/internal/mysqltest"
	"github.com/maxsync/maxsync/internal/odpstest"
	"github.com/maxsync/maxsync/models"
)

func TestAStopBetweenCommitAndStatusAppendsOnce(t *testing.T) {
	onBoth(t, func(w *world) {
		source, target := mysqltest.NewDatabase(w), odpstest.New(w)
		source.Exec(w, "CREATE TABLE visits (id INT PRIMARY KEY); INSERT INTO visits VALUES (1), (2), (3)")
		w.editConnection("shop", func(c *spec.Connection) {
			*c = source.Connection("Asia/Shanghai")
			c.Name, c.MaxConnections = "shop", 1
		})
		w.editConnection("warehouse", func(c *spec.Connection) { *c = target.Connection() })
		w.clock.Store(time.Now().UnixNano())
		job := w.job("visits", mode(spec.Append))

		committed := make(chan error, 1)
		w.on(func(ctx context.Context, request engine.Request) (engine.Result, error) {
			_, err := engine.Run(ctx, request)
			committed <- err
			<-ctx.Done()
			return engine.Result{}, ctx.Err()
		})
		w.start()
		run := w.run(job, "")
		require.NoError(w, <-committed)
		require.NoError(w, w.r.Stop(w.Context()))

		w.on(engine.Run)
		require.NoError(w, w.newRunner().Start(w.Context()))
		require.EqualValues(w, 3, w.await(run, models.Succeeded).RowsWritten)
		require.Equal(w, [][]string{{"3"}}, target.Query(w, "SELECT COUNT(*) FROM visits"))

		w.await(w.order(Request{Agreed: []string{engine.RepeatAppend}}, job.ID)[0], models.Succeeded)
		require.Equal(w, [][]string{{"6"}}, target.Query(w, "SELECT COUNT(*) FROM visits"))
	})
}

func TestARenamedConnectionChangesNothingThatAJobReads(t *testing.T) {
	onBoth(t, func(w *world) {
		source, target := mysqltest.NewDatabase(w), odpstest.New(w)
		source.Exec(w, "CREATE TABLE visits (id INT PRIMARY KEY, changed INT); INSERT INTO visits VALUES (1, 1600000000), (2, 1710000000)")
		w.editConnection("shop", func(c *spec.Connection) {
			*c = source.Connection("Asia/Shanghai")
			c.Name = "shop"
		})
		w.editConnection("warehouse", func(c *spec.Connection) { *c = target.Connection() })
		w.clock.Store(time.Now().UnixNano())
		job := w.job("visits", mode(spec.Merge), func(j *spec.Job) { j.Updated.Column, j.Deletes = "changed", spec.RemoveDeleted })
		w.on(engine.Run)
		w.start()
		require.EqualValues(w, 2, w.await(w.run(job, ""), models.Succeeded).RowsWritten)

		w.editConnection("shop", func(c *spec.Connection) { c.Name = "store" })
		w.editConnection("warehouse", func(c *spec.Connection) { c.Name = "lake" })
		require.EqualValues(w, 2, w.await(w.run(job, ""), models.Succeeded).Result.Unchanged)
		var first models.JobVersion
		require.NoError(w, w.read().Take(&first).Error)
		require.Equal(w, []string{"store", "lake"}, []string{first.Spec.Source.Connection, first.Spec.Target.Connection})
	})
}

func TestARunThatFindsNothingNewLeavesColumnsLingering(t *testing.T) {
	onBoth(t, func(w *world) {
		job := w.job("visits")
		w.start()
		for _, result := range []engine.Result{{ChangesKnown: true, Lingering: []string{"phone"}}, {}} {
			w.on(func(context.Context, engine.Request) (engine.Result, error) { return result, nil })
			w.await(w.run(job, ""), models.Succeeded)
			stored, err := models.JobByID(w.read(), job.ID)
			require.NoError(w, err)
			require.Equal(w, []string{"phone"}, stored.Lingering)
		}
	})
}

func TestABackfillUpToYesterdayLeavesTodaysLaterHoursToTheSchedule(t *testing.T) {
	onBoth(t, func(w *world) {
		source, target := mysqltest.NewDatabase(w), odpstest.New(w)
		source.Exec(w, "CREATE TABLE visits (id INT PRIMARY KEY, hour INT); INSERT INTO visits VALUES (1, 2024030910)")
		w.editConnection("shop", func(c *spec.Connection) {
			*c = source.Connection("Asia/Shanghai")
			c.Name = "shop"
		})
		w.editConnection("warehouse", func(c *spec.Connection) { *c = target.Connection() })
		job := w.job("visits", mode(spec.Append), scheduled("0 11,15 * * *"), func(j *spec.Job) {
			j.Source.Where = "hour = $[yyyymmddhh24-1/24]"
		})
		w.on(engine.Run)
		w.start()
		// It is noon on 9 March.
		w.do(func(tx *gorm.DB) error {
			_, err := w.r.Backfill(tx, BackfillRequest{JobIDs: []int64{job.ID}, From: "20240308", To: "20240308"})
			return err
		})
		w.drain()
		source.Exec(w, "INSERT INTO visits VALUES (2, 2024030914)")
		w.at("03-09 15:00:00")
		require.Equal(w, [][]string{{"2"}}, target.Query(w, "SELECT COUNT(*) FROM visits"))
	})
}

func TestAQuestionCanBeAnsweredOnlyOnceItsRunHasFailed(t *testing.T) {
	onBoth(t, func(w *world) {
		source, target := mysqltest.NewDatabase(w), odpstest.New(w)
		source.Exec(w, "CREATE TABLE visits (id INT PRIMARY KEY); INSERT INTO visits VALUES (1)")
		w.editConnection("shop", func(c *spec.Connection) {
			*c = source.Connection("Asia/Shanghai")
			c.Name, c.MaxConnections = "shop", 1
		})
		w.editConnection("warehouse", func(c *spec.Connection) { *c = target.Connection() })
		w.clock.Store(time.Now().UnixNano())
		job := w.job("visits", func(job *spec.Job) { job.Mode, job.Deletes = spec.Merge, spec.KeepDeleted })
		w.on(engine.Run)
		w.start()
		w.await(w.run(job, ""), models.Succeeded)
		source.Exec(w, "UPDATE visits SET id = 2")

		asked, agreed := make(chan error, 1), Request{Agreed: []string{engine.AcceptLoss}}
		removing := func(ctx context.Context, request engine.Request) (engine.Result, error) {
			request.Job.Deletes = spec.RemoveDeleted
			return engine.Run(ctx, request)
		}
		w.on(func(ctx context.Context, request engine.Request) (engine.Result, error) {
			result, err := removing(ctx, request)
			asked <- err
			<-ctx.Done()
			return result, err
		})
		run := w.order(agreed, job.ID)[0]
		require.ErrorContains(w, <-asked, engine.AcceptLoss)
		require.NoError(w, w.r.Stop(w.Context()))

		w.on(removing)
		require.NoError(w, w.newRunner().Start(w.Context()))
		w.await(run, models.Failed)
		w.await(w.order(agreed, job.ID)[0], models.Succeeded)
		require.Equal(w, [][]string{{"2"}}, target.Query(w, "SELECT id FROM visits"))
	})
}
