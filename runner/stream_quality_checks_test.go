package runner

import (
	"context"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/check"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

func TestAStreamThatFailsACheckHoldsBackItsFollowers(t *testing.T) {
	onBoth(t, func(w *world) {
		orders := w.job("orders", realTime, scheduled("0 1 * * *"), func(j *spec.Job) { j.Checks = []spec.Check{{MinRows: 1}} })
		report := w.job("report", mode(spec.SQL), scheduled("0 3 * * *"), after("orders"))
		var isBroken atomic.Bool
		w.on(func(context.Context, engine.Request) (engine.Result, error) {
			if isBroken.Load() {
				return engine.Result{}, fault.New(fault.Data, "No row is wrong.").WithCode(check.Failed)
			}
			return engine.Result{}, nil
		})
		w.startWithNoLog()
		require.Equal(w, []string{"orders 20240309"}, w.at("03-10 01:00:00"))
		isBroken.Store(true)
		w.change(orders, "1")
		require.Equal(w, 1, w.after(time.Minute))
		w.at("03-10 03:00:00")
		require.Equal(w, models.Skipped, w.runsOf(report)[0].Status)

		isBroken.Store(false)
		w.after(time.Hour)
		require.Equal(w, models.Succeeded, w.runsOf(report)[0].Status)
	})
}
