package runner

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/spec"
)

func TestRunsGoByPriorityWhichUpstreamJobsInherit(t *testing.T) {
	priority := func(p spec.Priority) option { return func(j *spec.Job) { j.Priority = p } }
	paused := func(j *spec.Job) { j.Paused = true }
	onBoth(t, func(w *world) {
		w.editConnection("shop", func(c *spec.Connection) { c.MaxConnections = 1 })
		low, usual, awaited := w.job("low", priority(spec.LowPriority)), w.job("usual"), w.job("awaited", priority(spec.LowPriority))
		far, high := w.job("far"), w.job("high", priority(spec.HighPriority))
		w.job("totals", after("awaited"), paused)
		w.job("near", after("far"), paused)
		w.job("report", after("near"), paused, priority(spec.HighPriority))
		w.order(Request{}, low.ID, usual.ID, awaited.ID, far.ID, high.ID)
		w.start()
		require.Equal(w, []string{"far 20240308", "high 20240308", "awaited 20240308", "usual 20240308", "low 20240308"}, w.drain())
	})
}
