package overview_test

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app/migration"
	"github.com/maxsync/maxsync/app/overview"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/internal/apptest"
)

// recordOrder makes the jobs succeed, the first job slowly. It returns a function that lists the jobs in the order in which they
// finished.
func recordOrder(w *apptest.Install, jobs ...string) func() []string {
	var mu sync.Mutex
	var ended []string
	for _, job := range jobs {
		w.Outcomes.Store(job, func(context.Context, engine.Request) (engine.Result, error) {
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
		w.WaitIdle(0)
		return ended
	}
}

func TestRunningAGroupKeepsItsOrder(t *testing.T) {
	apptest.OnEachDatabase(t, func(t *testing.T, w *apptest.Install) {
		w.AddJob("ods_orders", apptest.Nightly)
		w.AddJob("dws_sales", apptest.Nightly+", after: ods_orders")
		for _, job := range []string{"ods_orders", "dws_sales"} {
			w.Ends(job, engine.Result{}, apptest.Refused("t"))
			w.Run(job, "")
		}
		summary, groups := w.Groups("")
		require.Equal(t, []string{"failed: dws_sales ods_orders"}, groups)

		ended := recordOrder(w, "ods_orders", "dws_sales")
		w.Advance(time.Minute)
		_, err := w.Days().RunGroup(w.Ctx, overview.GroupOfDate{Key: summary.Groups[0].Key})
		require.NoError(t, err)
		require.Equal(t, []string{"ods_orders", "dws_sales"}, ended())
	})
}

func TestRunningAMigrationsFailedTablesKeepsTheirOrder(t *testing.T) {
	c := apptest.NewConnected(t)
	_, err := c.Apply(`migrations: [{name: all, source: {connection: shop, tables: [t, u]},
		target: {connection: warehouse, table: "ods_{table}"},
      overrides: {t: {schedule: "0 3 * * *", after: [all.u]}, u: {schedule: "0 2 * * *"}}}]`)
	require.NoError(t, err)
	// The jobs' times differ, and Go visits a map of those in a random order.
	for range 6 {
		for _, job := range []string{"all.u", "all.t"} {
			c.Ends(job, engine.Result{}, apptest.Refused("t"))
			c.Run(job, "")
		}
		ended := recordOrder(c.Install, "all.u", "all.t")
		c.Advance(time.Minute)
		_, err = c.Migrations().Start(c.Ctx, "all", migration.RunRequest{Failed: true})
		require.NoError(t, err)
		require.Equal(t, []string{"all.u", "all.t"}, ended())
	}
}

func TestAResultIsOutOfDateOnceItsUpstreamHasRunAgain(t *testing.T) {
	apptest.OnEachDatabase(t, func(t *testing.T, w *apptest.Install) {
		w.AddJob("orders", `schedule: "0 2,4 * * *"`)
		w.AddJob("sales", apptest.Nightly+", after: orders")
		for range 2 {
			w.Advance(2*time.Hour + time.Minute)
			w.WaitIdle(0)
		}
		_, groups := w.Groups("")
		require.Empty(t, groups, "a time after the job's own does not count")

		w.Run("orders", "")
		summary, groups := w.Groups("")
		require.Equal(t, []string{"outdated: sales"}, groups)
		require.Contains(t, summary.Groups[0].Jobs[0].Cause.String(), "orders")
		require.False(t, summary.Complete)
		require.False(t, w.Ready("sales", "20240310"))

		w.Advance(time.Minute)
		require.True(t, summary.Groups[0].Runnable())
		_, err := w.Days().RunGroup(w.Ctx, overview.GroupOfDate{Key: summary.Groups[0].Key})
		require.NoError(t, err)
		w.WaitIdle(0)
		_, groups = w.Groups("")
		require.Empty(t, groups)
		require.True(t, w.Ready("sales", "20240310"))
	})
}
