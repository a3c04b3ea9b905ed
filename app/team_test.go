package app

import (
	"cmp"
	"context"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/internal/pgtest"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/runner"
)

// team is a running install whose engine does as the test says, and whose clock the test moves. It begins at midnight
// on 11 March 2024, so that yesterday is 20240310.
type team struct {
	*App
	t     *testing.T
	ctx   context.Context
	clock atomic.Pointer[time.Time]
	// outcomes has a job's outcome by its name. Any other writes 100 rows.
	outcomes sync.Map
}

type fakeEngine = func(context.Context, engine.Request) (engine.Result, error)

func eachTeam(t *testing.T, test func(*testing.T, *team)) {
	pgtest.Each(t, func(t *testing.T, url string) { test(t, newTeam(t, url)) })
}

func newTeam(t *testing.T, url string) *team {
	db, err := models.Open(t.Context(), models.Options{Dir: t.TempDir(), URL: url})
	require.NoError(t, err)
	runs, err := runner.New(t.Context(), db)
	require.NoError(t, err)
	w := &team{App: New(db, runs), t: t, ctx: AsOperator(t.Context())}
	w.clock.Store(new(time.Date(2024, 3, 11, 0, 0, 0, 0, time.UTC)))
	runs.Now, runs.Execute = func() time.Time { return *w.clock.Load() }, w.execute
	runs.FollowLog = func(ctx context.Context, _ source.LogRequest) error { <-ctx.Done(); return nil }
	runs.Tick, runs.Grace, runs.Lease, runs.Logger = 10*time.Millisecond, 0, 1000*time.Hour, slog.New(slog.DiscardHandler)
	for _, definition := range []spec.Connection{
		{Name: "shop", Type: spec.MySQL, Host: "unused.invalid", User: "u", Database: "d", Timezone: "UTC"},
		{Name: "shanghai", Type: spec.MySQL, Host: "unused.invalid", User: "u", Database: "d", Timezone: "Asia/Shanghai"},
		{Name: "warehouse", Type: spec.MaxCompute, Endpoint: "https://unused.invalid/api", Project: "ods", AccessKeyID: "i", Timezone: "UTC"},
	} {
		var row models.Connection
		require.NoError(t, db.Define(&row, definition))
		require.NoError(t, db.Write(w.ctx).Create(&row).Error)
	}
	require.NoError(t, runs.Start(t.Context()))
	t.Cleanup(func() {
		require.NoError(t, runs.Stop(context.Background()))
		require.NoError(t, db.Close())
	})
	return w
}

func (w *team) execute(ctx context.Context, request engine.Request) (engine.Result, error) {
	if own, ok := w.outcomes.Load(request.Job.Name); ok {
		return own.(fakeEngine)(ctx, request)
	}
	return engine.Result{Counts: engine.Counts{Written: 100}}, nil
}

func (w *team) ends(job string, result engine.Result, err error) {
	w.outcomes.Store(job, func(context.Context, engine.Request) (engine.Result, error) { return result, err })
}

func (w *team) hangs(job string) {
	w.outcomes.Store(job, func(ctx context.Context, _ engine.Request) (engine.Result, error) {
		<-ctx.Done()
		return engine.Result{}, ctx.Err()
	})
}

// add saves a job that by default copies a table into a partition for each date.
func (w *team) add(name, settings string) {
	file, err := spec.ReadFile(strings.NewReader("jobs: [{" + settings + "}]"))
	require.NoError(w.t, err)
	job := models.Job{Spec: file.Jobs[0]}
	job.Spec.Name, job.Spec.Target.Connection, job.Spec.Target.Table = name, "warehouse", name
	job.Spec.Source = spec.Source{Connection: cmp.Or(job.Spec.Source.Connection, "shop"), Table: "t"}
	if job.Spec.Mode == "" {
		job.Spec.Mode, job.Spec.Target.Partition = spec.Replace, "pt=${bizdate}"
	}
	require.NoError(w.t, w.db.Tx(w.ctx, func(tx *gorm.DB) error { return w.runner.SaveJob(tx, &job, "test") }))
}

// pass moves the clock, and makes the runs that have become due.
func (w *team) pass(span time.Duration) {
	w.clock.Store(new(w.now().Add(span)))
	require.NoError(w.t, w.runner.Advance(w.ctx))
}

func (w *team) until(condition func() bool) {
	w.t.Helper()
	require.Eventually(w.t, condition, time.Minute, 5*time.Millisecond)
}

// settle waits until all runs have ended, but for those that hang.
func (w *team) settle(hanging int64) {
	w.t.Helper()
	w.until(func() bool {
		vitals, err := w.Vitals(w.ctx)
		return err == nil && vitals.Runs[models.Running] == hanging && vitals.Runs[models.Waiting]+vitals.Runs[models.Queued] == 0
	})
}

func (w *team) run(job, date string) {
	w.t.Helper()
	w.pass(2 * time.Second)
	runs, err := w.Runs().Start(w.ctx, job, RunRequest{Date: date})
	require.NoError(w.t, err)
	w.until(func() bool {
		run, err := w.Runs().Get(w.ctx, runs[0].ID)
		return err == nil && run.Status.Finished()
	})
}
