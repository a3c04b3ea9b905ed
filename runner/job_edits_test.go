package runner

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

func (w *world) edit(job models.Job, options ...option) {
	w.do(func(tx *gorm.DB) error {
		job, err := models.JobByID(tx, job.ID)
		require.NoError(w, err)
		for _, option := range options {
			option(&job.Spec)
		}
		return w.store().SaveJob(tx, &job, "editor")
	})
}

func byHour(j *spec.Job) { j.Target.Partition = "pt=$[yyyymmddhh24]" }

func TestAScheduleMovedLaterAddsNoDateTwice(t *testing.T) {
	onBoth(t, func(w *world) {
		log := w.job("log", mode(spec.Append), scheduled("0 2 * * *"))
		sql := w.job("sql", mode(spec.SQL), scheduled("0 2 * * *"))
		hourly := w.job("hourly", mode(spec.Append), scheduled("0 2,9 * * *"), byHour)
		tried := w.job("tried", mode(spec.Append))
		w.job("often", mode(spec.Append), scheduled("0 2,5 * * *"))
		w.start()
		require.Len(w, w.at("03-10 02:00:00"), 4)
		w.run(tried, "")
		w.drain()
		for _, job := range []models.Job{log, sql, tried} {
			w.edit(job, scheduled("0 5 * * *"))
		}
		w.edit(hourly, scheduled("30 2,9 * * *"))
		w.job("report", scheduled("0 4 * * *"), after("log"))
		require.Empty(w, w.at("03-10 04:00:00"))
		require.ElementsMatch(w, []string{"often 20240309", "report 20240309"}, w.at("03-10 05:00:00"))
		require.Equal(w, []string{"hourly 20240309"}, w.at("03-10 09:30:00"))
		require.Subset(w, w.at("03-11 05:00:00"), []string{"log 20240310", "sql 20240310", "tried 20240310"})
	})
}

func TestAScheduleMovedEarlierSkipsNoDate(t *testing.T) {
	onBoth(t, func(w *world) {
		log := w.job("log", mode(spec.Append), scheduled("0 5 * * *"))
		weekly := w.job("weekly", scheduled("0 5 * * *"))
		w.start()
		w.at("03-10 03:00:00")
		w.edit(log, scheduled("0 2 * * *"))
		w.edit(weekly, scheduled("0 2 * * 3"))
		require.Equal(w, []string{"log 20240309"}, w.drain())
		w.edit(log, scheduled("0 4 * * *"))
		w.edit(log, scheduled("0 1 * * *"))
		require.Empty(w, w.at("03-10 06:00:00"))
	})
}

func TestANewZoneNeitherSkipsNorRepeatsADate(t *testing.T) {
	onBoth(t, func(w *world) {
		w.job("log", mode(spec.Append), scheduled("0 2 * * *"))
		w.start()
		require.Equal(w, []string{"log 20240309"}, w.at("03-10 03:00:00"))
		w.editConnection("shop", func(c *spec.Connection) { c.Timezone = "UTC" })
		require.Empty(w, w.at("03-11 03:00:00"))
		w.editConnection("shop", func(c *spec.Connection) { c.Timezone = "Asia/Shanghai" })
		require.Equal(w, []string{"log 20240310"}, w.drain())
	})
}

func TestDroppingAnUpstreamFreesTheRunsThatItStopped(t *testing.T) {
	onBoth(t, func(w *world) {
		w.job("broken", scheduled("0 2 * * *"))
		w.job("fine", scheduled("0 2 * * *"))
		report := w.job("report", scheduled("0 3 * * *"), after("broken", "fine"))
		w.failing("broken")
		w.start()
		require.Len(w, w.at("03-10 03:00:00"), 2)
		w.edit(report, after("fine", "broken"))
		require.Empty(w, w.drain())
		w.edit(report, after("fine"))
		require.Equal(w, []string{"report 20240309"}, w.drain())
	})
}

func TestAFollowerSaysThatAPausedUpstreamStoppedIt(t *testing.T) {
	onBoth(t, func(w *world) {
		w.job("a", scheduled("0 2 * * *"))
		b := w.job("b", scheduled("0 1 * * *"))
		report := w.job("report", after("a", "b"))
		w.pause(b, true)
		w.start()
		require.Equal(w, []string{"a 20240309"}, w.at("03-10 02:00:00"))
		runs := w.runsOf(report)
		require.Len(w, runs, 1)
		require.Contains(w, runs[0].Reason.String(), "b is paused")
		w.run(b, "")
		require.Equal(w, []string{"b 20240309", "report 20240309"}, w.drain())
	})
}

func TestABackfillFindsAFollowersFailedHour(t *testing.T) {
	onBoth(t, func(w *world) {
		w.job("a", scheduled("0 1,2 * * *"))
		hours := w.job("hours", mode(spec.Replace), after("a"), byHour)
		w.failing("hours")
		w.start()
		w.at("03-10 01:00:00")
		w.failing("")
		w.at("03-10 02:00:00")
		planned, err := w.r.PreviewBackfill(w.read(), BackfillRequest{JobIDs: []int64{hours.ID}, From: "20240309", To: "20240309"})
		require.NoError(w, err)
		require.Len(w, planned, 1)
		require.Equal(w, 1, planned[0].ScheduledAt.In(shanghai).Hour())
	})
}

func TestAColumnExcludedDuringARunIsKnownToLinger(t *testing.T) {
	onBoth(t, func(w *world) {
		job, edited := w.job("users"), make(chan struct{})
		w.on(func(context.Context, engine.Request) (result engine.Result, err error) {
			<-edited
			result.State.Target.Loaded = []plan.LoadedColumn{{Source: "id", Target: "id"}, {Source: "phone", Target: "phone"}}
			return result, nil
		})
		w.start()
		run := w.await(w.run(job, ""), models.Running)
		w.edit(job, func(j *spec.Job) { j.Source.Exclude = []string{"phone"} })
		close(edited)
		w.await(run, models.Succeeded)
		job, err := models.JobByID(w.read(), job.ID)
		require.NoError(w, err)
		require.Equal(w, []string{"phone"}, job.Lingering)
	})
}

func TestAfterARestoreSQLFollowsWhatAPersonAskedFor(t *testing.T) {
	onBoth(t, func(w *world) {
		a := w.job("a")
		w.job("b", after("a"))
		sql := w.job("sql", mode(spec.SQL), after("b"))
		w.run(a, "20240301")
		w.do(func(tx *gorm.DB) error { return w.r.Restored(tx) })
		w.setClock("03-09 13:00:00")
		w.start()
		require.Equal(w, []string{"a 20240301", "b 20240301"}, w.drain())
		require.Contains(w, w.runsOf(sql)[0].Error.Message.String(), "whether this job's SQL has already run for business date 20240301")
		w.run(a, "20240302")
		require.Equal(w, []string{"a 20240302", "b 20240302", "sql 20240302"}, w.drain())
	})
}

func TestHoursLostToAPauseKeepTheirDatesIncomplete(t *testing.T) {
	onBoth(t, func(w *world) {
		job := w.job("hours", mode(spec.Replace), scheduled("0 1,2 * * *"), byHour)
		w.start()
		w.at("03-10 01:00:00")
		w.pause(job, true)
		w.at("03-12 01:30:00")
		w.pause(job, false)
		require.Equal(w, []string{"hours 20240311"}, w.at("03-12 02:00:00"))
		days := func() (statuses []models.Status) {
			require.NoError(w, w.read().Model(&models.JobDay{}).Order("business_date").Pluck("status", &statuses).Error)
			return statuses
		}
		require.Equal(w, []models.Status{models.Cancelled, models.Cancelled}, days())
		w.do(func(tx *gorm.DB) error {
			_, err := w.r.Backfill(tx, BackfillRequest{JobIDs: []int64{job.ID}, From: "20240309", To: "20240311"})
			return err
		})
		require.Len(w, w.drain(), 4)
		require.Equal(w, []models.Status{models.Succeeded, models.Succeeded, models.Succeeded}, days())
	})
}
