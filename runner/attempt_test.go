package runner

import (
	"context"
	"encoding/json"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

func TestARunIsRecordedLiveAndWithoutSecrets(t *testing.T) {
	onBoth(t, func(w *world) {
		seen := make(chan struct{})
		w.on(func(_ context.Context, request engine.Request) (engine.Result, error) {
			leak := i18n.New("There is no job named %s.", i18n.New("%s %s", "x\x00", request.Source.Password))
			request.Observer.Step(leak)
			request.Observer.Log(engine.Info, leak)
			request.Observer.Statement(engine.Statement{SQL: "SELECT '\xff" + password + "'"})
			request.Observer.Reject(engine.Reject{Key: password, Column: "c", Reason: leak})
			request.Observer.Progress(engine.Progress{Rows: 5})
			<-seen
			for range 1000 {
				request.Observer.Log(engine.Debug, i18n.Raw("more"))
			}
			return engine.Result{Notices: []i18n.Text{leak}}, errors.New("denied: " + password)
		})
		w.start()
		run := w.run(w.job("orders"), "")
		w.until(func() bool { return w.reload(run).Progress.Rows == 5 })
		close(seen)
		run = w.await(run, models.Failed)
		require.Equal(w, "denied: ***", run.Error.Detail)
		require.False(w, run.Steps[0].FinishedAt.IsZero())
		require.Contains(w, run.Steps[0].Name.In(i18n.Chinese), "没有名为")
		require.Contains(w, w.log(run, 1), "more\nSomething unexpected went wrong. (denied: ***)\n")
		for table, count := range map[string]int{"runs": 1, "log_lines": 1003, "statements": 1, "rejects": 1, "connections": 2} {
			var rows []map[string]any
			require.NoError(w, w.read().Table(table).Find(&rows).Error)
			require.Len(w, rows, count, table)
			dump, err := json.Marshal(rows)
			require.NoError(w, err)
			require.NotContains(w, string(dump), password)
		}

		w.setClock("12-01 00:00:00")
		w.until(func() bool { return w.reload(run).LogsPruned })
		require.Empty(w, w.log(run, 1))
	})
}

func TestOnlyASuccessStoresState(t *testing.T) {
	onBoth(t, func(w *world) {
		job := w.job("orders")
		stateStored := func() bool {
			found, err := exists(w.read().Table("jobs").Where("state IS NOT NULL"))
			require.NoError(w, err)
			return found
		}
		w.do(func(tx *gorm.DB) error { return tx.Exec("UPDATE jobs SET state = NULL").Error })
		result := engine.Result{
			Counts: engine.Counts{Read: 3, Written: 2, Rejected: 1}, ChangesKnown: true,
			Changes: []plan.ColumnChange{{Column: "phone"}}, Lingering: []string{"old"},
		}
		w.on(func(context.Context, engine.Request) (engine.Result, error) { return result, context.Canceled })
		w.start()
		w.await(w.run(job, ""), models.Failed)
		require.False(w, stateStored())

		w.on(func(context.Context, engine.Request) (engine.Result, error) { return result, nil })
		run := w.await(w.run(job, ""), models.Succeeded)
		require.True(w, stateStored())
		require.True(w, run.Warning)
		require.EqualValues(w, 2, run.RowsWritten)
		job, err := models.JobByID(w.read(), job.ID)
		require.NoError(w, err)
		require.Equal(w, []any{result.Changes, result.Lingering, &run.ID}, []any{job.Changes, job.Lingering, job.LastRunID})
	})
}

func TestTransientFaultsAreRetriedWithBackoff(t *testing.T) {
	onBoth(t, func(w *world) {
		w.on(func(context.Context, engine.Request) (engine.Result, error) {
			return engine.Result{}, &fault.Error{Kind: fault.Transient, Message: i18n.Raw("busy")}
		})
		w.start()
		job := w.job("orders", func(j *spec.Job) { j.Retries = new(2) })
		run := w.run(job, "20240305")
		require.Len(w, w.drain(), 1)
		earlier := w.run(job, "20240301")
		require.Equal(w, models.ForEarlierRun, earlier.WaitsFor, "a run that has begun ends first")
		w.cancel(earlier)
		require.Empty(w, w.at("03-09 12:00:02"))
		require.Len(w, w.at("03-09 12:00:03"), 1)
		require.Contains(w, w.reload(run).Reason.String(), "retry 2 of 2 begins at 2024-03-09 12:00:09")
		require.Len(w, w.at("03-09 12:00:09"), 1)
		require.Equal(w, 3, w.await(run, models.Failed).Attempt)

		w.job("nightly", scheduled("0 2 * * *"))
		require.Len(w, w.at("03-10 02:00:00"), 1)
		require.Empty(w, w.at("03-10 02:00:29"), "with nobody waiting, the fault is given longer to pass")
		require.Len(w, w.at("03-10 02:00:30"), 1)
	})
}

func TestAPanicOrTheTimeLimitFailsOnlyThatRun(t *testing.T) {
	onBoth(t, func(w *world) {
		w.on(func(context.Context, engine.Request) (engine.Result, error) { panic("oops") })
		w.start()
		require.Equal(w, "panic: oops", w.await(w.run(w.job("a"), ""), models.Failed).Error.Detail)
		w.block()
		slow := w.run(w.job("b", func(j *spec.Job) { j.Timeout = spec.Duration(time.Millisecond) }), "")
		require.ErrorContains(w, w.await(slow, models.Failed).Error, "time limit of 1ms")
	})
}

func TestCancelReachesAnotherProcess(t *testing.T) {
	onBoth(t, func(w *world) {
		job := w.job("orders")
		running, waiting := w.run(job, "20240301"), w.run(job, "20240302")
		w.block()
		require.NoError(w, w.newRunner().Start(w.Context()))
		w.await(running, models.Running)
		w.cancel(waiting)
		w.cancel(running)
		require.Equal(w, "Cancelled by editor.", w.await(running, models.Cancelled).Reason.String())
		require.Zero(w, w.await(waiting, models.Cancelled).Attempt)
	})
}

func TestHooksAndBackgroundTasks(t *testing.T) {
	onBoth(t, func(w *world) {
		done := make(chan string, 100)
		for _, r := range []*Runner{w.r, w.newRunner()} {
			r.OnFinished(func(tx *gorm.DB, _ models.Run) error { return tx.Exec("not SQL").Error })
			r.OnFinished(func(tx *gorm.DB, run models.Run) error { return r.Later(tx, "alert", run.Job.Name, time.Minute) })
			r.Handle("alert", func(_ context.Context, arg string) error {
				done <- arg
				if r.Now().Minute() == 1 {
					return context.DeadlineExceeded
				}
				return nil
			})
			r.Every("refresh", time.Hour, func(context.Context) error { done <- "refresh"; return nil })
			require.NoError(w, r.Start(w.Context()))
		}
		expect := func(want string) {
			w.until(func() bool {
				busy, err := exists(w.read().Table("chores").Where("lease_until IS NOT NULL OR due_at <= ?", w.r.Now()))
				return err == nil && !busy
			})
			require.Len(w, done, 1)
			require.Equal(w, want, <-done)
		}
		expect("refresh")
		job := w.job("orders")
		w.await(w.run(job, "20240301"), models.Succeeded)
		w.await(w.run(job, "20240302"), models.Succeeded)
		for _, step := range [][2]string{{"12:01", "orders"}, {"12:02", "orders"}, {"13:00", "refresh"}} {
			w.setClock("03-09 " + step[0] + ":00")
			expect(step[1])
		}
	})
}

func TestAWithdrawnTaskStopsInAnotherProcess(t *testing.T) {
	onBoth(t, func(w *world) {
		began, stopped := make(chan struct{}, 10), make(chan struct{}, 10)
		w.r.Lease = 3 * time.Second
		w.r.Handle("long", func(ctx context.Context, _ string) error {
			began <- struct{}{}
			<-ctx.Done()
			stopped <- struct{}{}
			return ctx.Err()
		})
		w.do(func(tx *gorm.DB) error { return w.r.Later(tx, "long", "", 0) })
		w.start()
		<-began
		other := w.newRunner()
		w.do(func(tx *gorm.DB) error { return other.Withdraw(tx, "long", "") })
		<-stopped
		require.NoError(w, w.r.Stop(w.Context()))
		due, err := exists(w.read().Table("chores").Where("name = 'long'"))
		require.NoError(w, err)
		require.False(w, due)
	})
}
