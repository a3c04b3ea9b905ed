package app

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine"
)

// recordOrder makes jobs succeed, the first of them slowly, and returns a function that lists them as they ended.
func (w *team) recordOrder(jobs ...string) func() []string {
	var mu sync.Mutex
	var ended []string
	for _, job := range jobs {
		w.outcomes.Store(job, func(context.Context, engine.Request) (engine.Result, error) {
			if job == jobs[0] {
				time.Sleep(200 * time.Millisecond)
			}
			mu.Lock()
			defer mu.Unlock()
			ended = append(ended, job)
			return engine.Result{}, nil
		})
	}
	return func() []string {
		w.settle(0)
		return ended
	}
}

func (w *team) ready(table, date string) bool {
	readiness, err := w.Runs().Ready(w.ctx, TableDate{Connection: "warehouse", Table: table, Date: date})
	require.NoError(w.t, err)
	return readiness.Ready
}

func TestRunningAGroupKeepsItsOrder(t *testing.T) {
	eachTeam(t, func(t *testing.T, w *team) {
		w.add("ods_orders", nightly)
		w.add("dws_sales", nightly+", after: ods_orders")
		for _, job := range []string{"ods_orders", "dws_sales"} {
			w.ends(job, engine.Result{}, refused("t"))
			w.run(job, "")
		}
		overview, groups := w.groups("")
		require.Equal(t, []string{"failed: dws_sales ods_orders"}, groups)

		ended := w.recordOrder("ods_orders", "dws_sales")
		w.pass(time.Minute)
		_, err := w.Days().RunGroup(w.ctx, GroupOfDate{Key: overview.Groups[0].Key})
		require.NoError(t, err)
		require.Equal(t, []string{"ods_orders", "dws_sales"}, ended())
	})
}

func TestRunningAMigrationsFailedTablesKeepsTheirOrder(t *testing.T) {
	c := newConnected(t)
	_, err := c.apply(`migrations: [{name: all, source: {connection: shop, tables: [t, u]}, target: {connection: warehouse, table: "ods_{table}"},
      overrides: {t: {schedule: "0 3 * * *", after: [all.u]}, u: {schedule: "0 2 * * *"}}}]`)
	require.NoError(t, err)
	// The jobs' times differ, and Go visits a map of those in a random order.
	for range 6 {
		for _, job := range []string{"all.u", "all.t"} {
			c.ends(job, engine.Result{}, refused("t"))
			c.run(job, "")
		}
		ended := c.recordOrder("all.u", "all.t")
		c.pass(time.Minute)
		_, err = c.Migrations().Start(c.ctx, "all", MigrationRunRequest{Failed: true})
		require.NoError(t, err)
		require.Equal(t, []string{"all.u", "all.t"}, ended())
	}
}

func TestAResultIsOutOfDateOnceItsUpstreamHasRunAgain(t *testing.T) {
	eachTeam(t, func(t *testing.T, w *team) {
		w.add("orders", `schedule: "0 2,4 * * *"`)
		w.add("sales", nightly+", after: orders")
		for range 2 {
			w.pass(2*time.Hour + time.Minute)
			w.settle(0)
		}
		_, groups := w.groups("")
		require.Empty(t, groups, "a time after the job's own does not count")

		w.run("orders", "")
		overview, groups := w.groups("")
		require.Equal(t, []string{"outdated: sales"}, groups)
		require.Contains(t, overview.Groups[0].Jobs[0].Cause.String(), "orders")
		require.False(t, overview.Complete)
		require.False(t, w.ready("sales", "20240310"))

		w.pass(time.Minute)
		require.True(t, overview.Groups[0].Runnable())
		_, err := w.Days().RunGroup(w.ctx, GroupOfDate{Key: overview.Groups[0].Key})
		require.NoError(t, err)
		w.settle(0)
		_, groups = w.groups("")
		require.Empty(t, groups)
		require.True(t, w.ready("sales", "20240310"))
	})
}
