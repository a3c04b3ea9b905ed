package runner

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

func TestManyJobsDueAtOnceAllRunOnce(t *testing.T) {
	onBoth(t, func(w *world) {
		w.jobs(300, scheduled("0 1 * * *"))
		w.start()
		require.NoError(w, w.newRunner().Start(w.Context()))
		require.Len(w, w.at("03-10 01:00:00"), 300)
		require.Equal(w, 300, w.count("status = ? AND business_date = ?", models.Succeeded, "20240309"))
		require.Equal(w, 300, w.count("true"))
	})
}

func TestMissedDatesAreMadeUpInOrder(t *testing.T) {
	onBoth(t, func(w *world) {
		w.job("events", scheduled("0 2 * * *"))
		w.start()
		require.Equal(w, []string{"events 20240309", "events 20240310", "events 20240311"}, w.at("03-12 09:00:00"))
	})
}

func TestOneRunCatchesUpWhereThatIsEnough(t *testing.T) {
	onBoth(t, func(w *world) {
		merge := w.job("merge", mode(spec.Merge), scheduled("0 2 * * *"))
		w.job("copy", mode(spec.Replace), scheduled("0 2 * * *"))
		w.job("snapshot", mode(spec.Replace), scheduled("0 2 * * *"), after("merge"), func(j *spec.Job) {
			j.Target.Partition = "pt=${bizdate}"
		})
		w.start()
		require.ElementsMatch(w, []string{
			"merge 20240310", "copy 20240310", "snapshot 20240309", "snapshot 20240310",
		}, w.at("03-11 09:00:00"))
		require.Contains(w, w.log(w.runsOf(merge)[0], 1), "also makes up for 1 missed time, from 2024-03-10 02:00:00")
	})
}

func TestALongGapIsCappedAndShown(t *testing.T) {
	onBoth(t, func(w *world) {
		job := w.job("events", scheduled("0 * * * *"))
		w.setClock("03-29 12:00:00")
		require.NoError(w, w.r.Advance(w.Context()))
		runs := w.runsOf(job)
		require.Len(w, runs, MaxMissed)
		require.Contains(w, fmt.Sprint(runs[0].Notes), "80 earlier times, from business date 20240308, will not be made up")
	})
}

func TestALateStartSaysWhy(t *testing.T) {
	onBoth(t, func(w *world) {
		job := w.job("events", scheduled("0 2 * * *"))
		w.start()
		w.at("03-10 02:00:10")
		w.at("03-11 02:00:01")
		runs := w.runsOf(job)
		require.Contains(w, w.log(runs[0], 1), "due at 2024-03-10 02:00:00 +08:00, but MaxSync was stopped or busy until 2024-03-10 02:00:10")
		require.Empty(w, runs[1].Notes)
	})
}

func TestPausingAndAClockSetBackMakeNoExtraRuns(t *testing.T) {
	onBoth(t, func(w *world) {
		job := w.job("events", scheduled("0 2 * * *"))
		w.start()
		w.pause(job, true)
		require.Empty(w, w.at("03-14 12:00:00"))
		w.pause(job, false)
		require.Equal(w, []string{"events 20240314"}, w.at("03-15 02:00:00"))

		w.setClock("03-15 01:00:00")
		w.pause(job, true)
		w.pause(job, false)
		require.Empty(w, w.at("03-15 02:00:00"))
	})
}

func TestASlowMergeDoesNotPileUp(t *testing.T) {
	onBoth(t, func(w *world) {
		job := w.job("orders", mode(spec.Merge), scheduled("* * * * *"))
		for minute := 1; minute < 6; minute++ {
			w.setClock(fmt.Sprintf("03-09 12:%02d:00", minute))
			require.NoError(w, w.r.Advance(w.Context()))
		}
		require.Len(w, w.runsOf(job), 2)
	})
}

func TestAPasswordIsChangedInOnePlace(t *testing.T) {
	onBoth(t, func(w *world) {
		w.jobs(2, scheduled("0 2 * * *"))
		w.editConnection("shop", func(c *spec.Connection) { c.Password = "rotated" })
		w.on(func(_ context.Context, request engine.Request) (engine.Result, error) {
			if request.Source.Password != "rotated" || !request.Scheduled {
				return engine.Result{}, context.Canceled
			}
			return engine.Result{}, nil
		})
		w.start()
		w.at("03-10 02:00:00")
		require.Equal(w, 2, w.count("status = ?", models.Succeeded))
	})
}
