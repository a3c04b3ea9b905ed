package runner

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

func TestOneWriterPerTargetWhateverTheConnection(t *testing.T) {
	onBoth(t, func(w *world) {
		w.connect(spec.Connection{Name: "alias", Type: spec.MaxCompute, Endpoint: "http://ODPS.example:80/api/", Project: "ODS"})
		first := w.run(w.job("orders"), "")
		second := w.run(w.job("other", func(j *spec.Job) { j.Target = spec.Target{Connection: "alias", Table: "Orders"} }), "")
		require.Equal(w, models.ForTarget, second.WaitsFor)
		w.cancel(first)
		require.Equal(w, models.Queued, w.reload(second).Status)
	})
}

func TestSharesOfASource(t *testing.T) {
	onBoth(t, func(w *world) {
		alone := w.run(w.job("alone"), "")
		require.Equal(w, spec.DefaultParallelism, alone.Connections)
		w.cancel(alone)

		small := w.order(Request{}, w.jobs(7)...)
		require.Equal(w, 7, w.count("status = ? AND connections = 1", models.Queued))
		job := models.Job{Spec: definition("large"), EstimatedRows: 1e8}
		w.do(func(tx *gorm.DB) error { return w.store().SaveJob(tx, &job, "editor") })
		large := w.run(job, "")
		w.cancel(small[0])
		require.Equal(w, models.ForSource, w.run(w.job("behind"), "").WaitsFor, "a small run may not pass a large one")
		for _, run := range small[1:3] {
			w.cancel(run)
		}
		require.Equal(w, 3, w.await(large, models.Queued).Connections)

		w.editConnection("shop", func(c *spec.Connection) { c.MaxConnections = 9 })
		require.Zero(w, w.count("status = ?", models.Waiting))
	})
}

func TestFreeingASlotCostsTheSameHoweverManyWait(t *testing.T) {
	onBoth(t, func(w *world) {
		var rows atomic.Int64
		require.NoError(w, w.db.Write(w.Context()).Callback().Query().After("gorm:query").Register("count", func(tx *gorm.DB) {
			rows.Add(1 + tx.RowsAffected)
		}))
		ids := w.jobs(100)
		cost := func(count int, from, to string) int64 {
			var backfill models.Backfill
			w.do(func(tx *gorm.DB) (err error) {
				backfill, err = w.r.Backfill(tx, BackfillRequest{JobIDs: ids[:count], From: from, To: to, Concurrency: 12})
				return err
			})
			head, err := first[models.Run](w.read().Where("status = ?", models.Queued).Order("id"))
			require.NoError(w, err)
			rows.Store(0)
			w.cancel(*head)
			defer w.do(func(tx *gorm.DB) error { return w.r.CancelBackfill(tx, backfill.ID, "editor") })
			return rows.Load()
		}
		require.Equal(w, cost(20, "20240301", "20240302"), cost(100, "20240303", "20240304"))
	})
}

func TestAGreatManyRunsAreDispatchedInSteps(t *testing.T) {
	onBoth(t, func(w *world) {
		w.order(Request{}, w.jobs(runsPerTransaction+10)...)
		require.Equal(w, 10, w.count("waits_for = ?", models.ForDispatch))
		require.NoError(w, w.r.Advance(w.Context()))
		require.Zero(w, w.count("waits_for = ?", models.ForDispatch))
	})
}

func TestARollbackLeavesNothing(t *testing.T) {
	onBoth(t, func(w *world) {
		job := w.job("orders")
		require.ErrorIs(w, w.try(func(tx *gorm.DB) error {
			_, err := w.r.Enqueue(tx, Request{}, job.ID)
			return errors.Join(err, context.Canceled)
		}), context.Canceled)
		found, err := exists(w.read().Table("river_job"))
		require.NoError(w, err)
		require.False(w, found)
		require.Zero(w, w.count("true"))
	})
}

func TestADoubleClickGivesOneRunButALaterOneReadsAfresh(t *testing.T) {
	onBoth(t, func(w *world) {
		job := w.job("orders", scheduled("30 2 * * *"))
		run := w.run(job, "")
		require.Equal(w, "2024-03-09 02:30:00", run.ScheduledAt.In(shanghai).Format(time.DateTime))
		require.Equal(w, run.ID, w.run(job, "20240308").ID)
		w.block()
		w.start()
		w.await(run, models.Running)
		require.Equal(w, run.ID, w.run(job, "").ID)
		w.setClock("03-09 12:01:00")
		require.Equal(w, models.ForEarlierRun, w.run(job, "").WaitsFor)
	})
}

func TestAnAppendIsRepeatedOnlyWithConsent(t *testing.T) {
	onBoth(t, func(w *world) {
		job := w.job("log", mode(spec.Append), scheduled("0 2 * * *"))
		w.start()
		w.setClock("03-10 01:00:00")
		w.await(w.run(job, "20240309"), models.Succeeded)
		_, err := w.tryOrder(Request{Date: "20240309"}, job.ID)
		require.True(w, fault.Is(err, fault.Consent))
		require.Equal(w, engine.RepeatAppend, fault.From(err).Code)
		require.Len(w, w.at("03-10 02:00:00"), 1, "the schedule does not repeat it either")
		w.await(w.order(Request{Agreed: []string{engine.RepeatAppend}}, job.ID)[0], models.Succeeded)
	})
}

func TestBadRequestsAreRefused(t *testing.T) {
	onBoth(t, func(w *world) {
		job := w.job("orders")
		for want, order := range map[string]Request{
			"date: 2024-03-01 is not a date": {Date: "2024-03-01"},
			"task: Choose":                   {Task: engine.CleanUp},
			"agreed: Choose":                 {Agreed: []string{"anything"}},
			"to: The last date":              {Task: engine.Verify, From: "20240302", To: "20240301"},
		} {
			_, err := w.tryOrder(order, job.ID)
			require.ErrorContains(w, err, want)
		}
		_, err := w.r.PreviewBackfill(w.read(), BackfillRequest{JobIDs: []int64{job.ID}, From: "20140222", To: "20240301"}) // 3,661 days
		require.True(w, fault.Is(err, fault.TooMany))
	})
}

func TestBackfillPicksItsDates(t *testing.T) {
	onBoth(t, func(w *world) {
		job := w.job("events")
		w.start()
		w.await(w.run(job, "20240301"), models.Succeeded)
		w.await(w.order(Request{Task: engine.Verify, Date: "20240303"}, job.ID)[0], models.Succeeded)
		w.failing("events")
		w.await(w.run(job, "20240302"), models.Failed)
		wantedDays := map[models.BackfillDates]string{models.MissingDates: "23", models.FailedDates: "2", models.AllDates: "123"}
		for dates, want := range wantedDays {
			planned, err := w.r.PreviewBackfill(w.read(), BackfillRequest{
				JobIDs: []int64{job.ID}, From: "20240301", To: "20240303", Dates: dates,
			})
			require.NoError(w, err)
			days := ""
			for _, plan := range planned {
				days += plan.BusinessDate[7:]
			}
			require.Equal(w, want, days)
		}

		hourly := w.job("hourly", mode(spec.Replace), scheduled("0 * * * *"), func(j *spec.Job) {
			j.Target.Partition = "pt=$[yyyymmddhh24]"
		})
		planned, err := w.r.PreviewBackfill(w.read(), BackfillRequest{JobIDs: []int64{hourly.ID}, From: "20240301", To: "20240301"})
		require.NoError(w, err)
		require.Len(w, planned, 24)
		_, err = w.r.PreviewBackfill(w.read(), BackfillRequest{JobIDs: []int64{hourly.ID}, From: "20230101", To: "20240221"}) // 417 days
		require.ErrorContains(w, err, "at most 10,000 runs")
	})
}

func TestABackfillKeepsItsCapAndLetsDailyRunsPass(t *testing.T) {
	onBoth(t, func(w *world) {
		job := w.job("events", scheduled("0 2 * * *"))
		order := BackfillRequest{JobIDs: append([]int64{job.ID}, w.jobs(2)...), From: "20240301", To: "20240303", Concurrency: 1}
		for _, total := range []int{9, 0} {
			w.do(func(tx *gorm.DB) error {
				backfill, err := w.r.Backfill(tx, order)
				require.Equal(w, total, backfill.Total)
				return err
			})
		}
		require.Equal(w, 1, w.count("status = ?", models.Queued))
		w.setClock("03-10 02:00:00")
		require.NoError(w, w.r.Advance(w.Context()))
		w.start()
		var own []string
		for _, began := range w.drain() {
			var date string
			if _, err := fmt.Sscanf(began, "events %s", &date); err == nil {
				own = append(own, date)
			}
		}
		require.Equal(w, []string{"20240301", "20240309", "20240302", "20240303"}, own)
		require.Equal(w, 10, w.count("status = ?", models.Succeeded))
	})
}
