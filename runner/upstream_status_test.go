package runner

import (
	"testing"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

func TestARunWaitsForItsUpstreamsTime(t *testing.T) {
	onBoth(t, func(w *world) {
		w.job("users", scheduled("0 3 * * *"))
		w.job("clean", after("users"))
		orders := w.job("orders", scheduled("0 2 * * *"), after("clean"))
		w.start()
		require.Empty(w, w.at("03-10 02:00:00"))
		require.Equal(w, "Waiting for clean to succeed for business date 20240309.", w.runsOf(orders)[0].Reason.String())
		require.Equal(w, []string{"users 20240309", "clean 20240309", "orders 20240309"}, w.at("03-10 03:00:00"))
		require.Contains(w, w.log(w.runsOf(orders)[0], 1), "held up. Waiting for clean")
	})
}

func TestAFollowerRunsOnceAfterAllItsUpstreams(t *testing.T) {
	onBoth(t, func(w *world) {
		w.job("a", scheduled("0 1 * * *"))
		w.job("b", scheduled("0 2 * * *"))
		w.job("weekly", scheduled("0 2 * * 3"))
		w.job("report", after("a", "b", "weekly"), mode(spec.SQL))
		w.start()
		require.Equal(w, []string{"a 20240309"}, w.at("03-10 01:00:00"))
		require.Equal(w, []string{"b 20240309", "report 20240309"}, w.at("03-10 02:00:00"))
	})
}

func TestHourlyAgainstDaily(t *testing.T) {
	onBoth(t, func(w *world) {
		w.setClock("03-09 23:30:00")
		w.job("hourly", scheduled("0 * * * *"))
		w.job("daily", scheduled("0 1 * * *"), after("hourly"))
		w.job("late", scheduled("30 * * * *"), after("daily"))
		w.start()
		require.Equal(w, []string{"hourly 20240309"}, w.at("03-10 00:30:00"))
		require.Equal(w, []string{"hourly 20240309", "daily 20240309", "late 20240309"}, w.at("03-10 01:00:00"))
		require.Equal(w, []string{"late 20240309"}, w.at("03-10 01:30:00"))
	})
}

func TestAFailureSkipsTheChainUntilItIsFixed(t *testing.T) {
	for name, order := range map[string]Request{"alone": {}, "with followers": {WithFollowers: true}} {
		t.Run(name, func(t *testing.T) {
			onBoth(t, func(w *world) {
				a := w.job("a", scheduled("0 2 * * *"))
				b := w.job("b", after("a"))
				w.job("c", scheduled("0 2 * * *"), after("b"), mode(spec.Append))
				w.failing("a")
				w.start()
				require.Equal(w, []string{"a 20240309"}, w.at("03-10 02:00:00"))
				require.Equal(w, 2, w.count("status = ?", models.Skipped))
				require.Contains(w, w.runsOf(b)[0].Reason.String(), "The upstream job a did not succeed for business date 20240309.")

				w.failing("")
				require.Equal(w, []string{"a 20240310", "b 20240310", "c 20240310"}, w.at("03-11 02:00:00"))
				order.Date = "20240309"
				w.order(order, a.ID)
				require.Equal(w, []string{"a 20240309", "b 20240309", "c 20240309"}, w.drain())
				require.Zero(w, w.count("status = ?", models.Waiting))
			})
		})
	}
}

func TestAnOldDateNeverOverwritesANewerOneUnasked(t *testing.T) {
	onBoth(t, func(w *world) {
		a := w.job("a", scheduled("0 2 * * *"))
		w.job("latest", after("a"), mode(spec.Replace), func(j *spec.Job) { j.Source.Where = "day = ${bizdate}" })
		w.failing("a")
		w.start()
		w.at("03-10 02:00:00")
		w.failing("")
		require.Equal(w, []string{"a 20240310", "latest 20240310"}, w.at("03-11 02:00:00"))
		w.run(a, "20240309")
		require.Equal(w, []string{"a 20240309"}, w.drain())
	})
}

func TestUpstreamsThatNobodyWillRun(t *testing.T) {
	onBoth(t, func(w *world) {
		manual := w.job("manual")
		paused := w.job("paused", scheduled("0 3 * * *"))
		x := w.job("x", scheduled("0 2 * * *"), after("manual"))
		y := w.job("y", scheduled("0 2 * * *"), after("paused"))
		w.start()
		require.Empty(w, w.at("03-10 02:00:00"))
		w.pause(paused, true)
		require.Contains(w, w.await(w.runsOf(x)[0], models.Skipped).Reason.String(), "nothing is due to start it")
		require.Contains(w, w.await(w.runsOf(y)[0], models.Skipped).Reason.String(), "paused is paused")

		byHand := w.await(w.run(y, ""), models.Succeeded)
		require.Contains(w, w.log(byHand, 1), "asked for by hand, so it goes ahead")
		w.order(Request{Task: engine.Verify}, manual.ID)
		require.Equal(w, []string{"y 20240309", "manual 20240309"}, w.drain(), "a verify is not a date's sync")
		w.run(manual, "")
		require.Equal(w, []string{"manual 20240309", "x 20240309"}, w.drain())
	})
}

func TestAChainByHandStopsAtAFailure(t *testing.T) {
	onBoth(t, func(w *world) {
		a := w.job("a")
		b := w.job("b", after("a"))
		w.job("c", after("b"))
		w.start()
		w.order(Request{WithFollowers: true}, a.ID)
		require.Equal(w, []string{"a 20240308", "b 20240308", "c 20240308"}, w.drain())

		w.failing("a")
		w.order(Request{WithFollowers: true}, a.ID)
		require.Equal(w, []string{"a 20240308"}, w.drain())
		require.Equal(w, 2, w.count("status = ?", models.Skipped))
		w.run(b, "")
		require.Equal(w, []string{"b 20240308", "c 20240308"}, w.drain())
	})
}

func TestAMistypedYearDoesNotStopAFollower(t *testing.T) {
	onBoth(t, func(w *world) {
		users := w.job("users", scheduled("0 2 * * *"))
		w.job("copy", after("users"))
		w.start()
		early := w.run(users, "20420309")
		require.Equal(w, []string{"users 20420309", "copy 20420309"}, w.drain())
		require.Contains(w, w.log(early, 1), "Business date 20420309 has not ended")
		require.Equal(w, []string{"users 20240309", "copy 20240309"}, w.at("03-10 02:00:00"))
	})
}

func TestARunBeforeTheDateHasEndedDoesNotStandForIt(t *testing.T) {
	onBoth(t, func(w *world) {
		w.setClock("03-09 15:00:00")
		users := w.job("users", scheduled("0 2 * * *"))
		w.job("report", scheduled("0 1 * * *"), after("users"))
		w.start()
		w.run(users, "20240309")
		require.Equal(w, []string{"users 20240309"}, w.drain())

		missing, err := w.r.PreviewBackfill(w.read(), BackfillRequest{JobIDs: []int64{users.ID}, From: "20240309", To: "20240309"})
		require.NoError(w, err)
		require.Len(w, missing, 1)
		var days []models.JobDay
		require.NoError(w, w.read().Find(&days).Error)
		require.Empty(w, days)
		require.Empty(w, w.at("03-10 01:00:00"))
		require.Equal(w, []string{"users 20240309", "report 20240309"}, w.at("03-10 02:00:00"))
	})
}

func TestAnAppendIsRefusedForADateThatHasNotEnded(t *testing.T) {
	onBoth(t, func(w *world) {
		users := w.job("users", scheduled("0 2 * * *"))
		log := w.job("log", mode(spec.Append), after("users"))
		w.start()
		_, err := w.tryOrder(Request{Date: "20240309"}, log.ID)
		require.ErrorContains(w, err, "20240309 has not ended")
		_, err = w.tryOrder(Request{Date: "20240309", WithFollowers: true}, users.ID)
		require.ErrorContains(w, err, "20240309 has not ended")
		backfill := BackfillRequest{JobIDs: []int64{log.ID}, From: "20240308", To: "20240310"}
		_, err = w.r.PreviewBackfill(w.read(), backfill)
		require.ErrorContains(w, err, "20240309 has not ended")
		err = w.try(func(tx *gorm.DB) error { _, err := w.r.Backfill(tx, backfill); return err })
		require.ErrorContains(w, err, "20240309 has not ended")

		w.run(users, "20240309")
		require.Equal(w, []string{"users 20240309"}, w.drain())
		require.Equal(w, []string{"users 20240309", "log 20240309"}, w.at("03-10 02:00:00"))
	})
}
