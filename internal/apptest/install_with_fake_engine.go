// Package apptest starts installs for the tests of app and the packages below it.
package apptest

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

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/overview"
	"github.com/maxsync/maxsync/app/services"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/internal/mysqltest"
	"github.com/maxsync/maxsync/internal/pgtest"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/runner"
)

// Install is a running install with a fake engine and a clock that the test advances. The clock starts at midnight on 11 March
// 2024, so yesterday is 20240310.
type Install struct {
	*app.App
	*services.Set
	T     *testing.T
	Ctx   context.Context
	clock atomic.Pointer[time.Time]
	// Outcomes holds a fakeEngine for some jobs, by job name. Every other job succeeds and writes 100 rows.
	Outcomes sync.Map
}

type fakeEngine = func(context.Context, engine.Request) (engine.Result, error)

func OnEachDatabase(t *testing.T, test func(*testing.T, *Install)) {
	pgtest.Each(t, func(t *testing.T, url string) { test(t, New(t, url)) })
}

func New(t *testing.T, url string) *Install {
	db, err := models.Open(t.Context(), models.Options{Dir: t.TempDir(), URL: url})
	require.NoError(t, err)
	runs, err := runner.New(t.Context(), db)
	require.NoError(t, err)
	w := &Install{App: app.New(db, runs), T: t, Ctx: app.AsOperator(t.Context())}
	w.Set = services.New(w.App)
	w.clock.Store(new(time.Date(2024, 3, 11, 0, 0, 0, 0, time.UTC)))
	runs.Now, runs.Execute = func() time.Time { return *w.clock.Load() }, w.execute
	runs.FollowLog = func(ctx context.Context, _ source.LogRequest) error { <-ctx.Done(); return nil }
	runs.Tick, runs.Grace, runs.Lease, runs.Logger = 10*time.Millisecond, 0, 1000*time.Hour, slog.New(slog.DiscardHandler)
	for _, definition := range []spec.Connection{
		{Name: "shop", Type: spec.MySQL, Host: "unused.invalid", User: "u", Database: "d", Timezone: "UTC"},
		{Name: "shanghai", Type: spec.MySQL, Host: "unused.invalid", User: "u", Database: "d", Timezone: "Asia/Shanghai"},
		{
			Name: "warehouse", Type: spec.MaxCompute, Endpoint: "https://unused.invalid/api",
			Project: "ods", AccessKeyID: "i", Timezone: "UTC",
		},
	} {
		var row models.Connection
		require.NoError(t, db.Define(&row, definition))
		require.NoError(t, db.Write(w.Ctx).Create(&row).Error)
	}
	require.NoError(t, runs.Start(t.Context()))
	t.Cleanup(func() {
		require.NoError(t, runs.Stop(context.Background()))
		require.NoError(t, db.Close())
	})
	return w
}

func (w *Install) execute(ctx context.Context, request engine.Request) (engine.Result, error) {
	if own, ok := w.Outcomes.Load(request.Job.Name); ok {
		return own.(fakeEngine)(ctx, request)
	}
	return engine.Result{Counts: engine.Counts{Written: 100}}, nil
}

func (w *Install) Ends(job string, result engine.Result, err error) {
	w.Outcomes.Store(job, func(context.Context, engine.Request) (engine.Result, error) { return result, err })
}

func (w *Install) Hangs(job string) {
	w.Outcomes.Store(job, func(ctx context.Context, _ engine.Request) (engine.Result, error) {
		<-ctx.Done()
		return engine.Result{}, ctx.Err()
	})
}

// AddJob saves a job with the given YAML settings. By default the job copies a table into one partition for each date.
func (w *Install) AddJob(name, settings string) {
	file, err := spec.ReadFile(strings.NewReader("jobs: [{" + settings + "}]"))
	require.NoError(w.T, err)
	job := models.Job{Spec: file.Jobs[0]}
	job.Spec.Name, job.Spec.Target.Connection, job.Spec.Target.Table = name, "warehouse", name
	job.Spec.Source = spec.Source{Connection: cmp.Or(job.Spec.Source.Connection, "shop"), Table: "t"}
	if job.Spec.Mode == "" {
		job.Spec.Mode, job.Spec.Target.Partition = spec.Replace, "pt=${bizdate}"
	}
	require.NoError(w.T, w.DB.Tx(w.Ctx, func(tx *gorm.DB) error { return w.Store.SaveJob(tx, &job, "test") }))
}

// Advance moves the clock forward, and creates the runs that have become due.
func (w *Install) Advance(span time.Duration) {
	w.clock.Store(new(w.Now().Add(span)))
	require.NoError(w.T, w.Runner.Advance(w.Ctx))
}

func (w *Install) Until(condition func() bool) {
	w.T.Helper()
	require.Eventually(w.T, condition, time.Minute, 5*time.Millisecond)
}

// WaitIdle waits until no run is waiting or queued, and exactly hanging runs are still running.
func (w *Install) WaitIdle(hanging int64) {
	w.T.Helper()
	w.Until(func() bool {
		metrics, err := w.Metrics(w.Ctx)
		return err == nil && metrics.Runs[models.Running] == hanging && metrics.Runs[models.Waiting]+metrics.Runs[models.Queued] == 0
	})
}

func (w *Install) Run(job, date string) {
	w.T.Helper()
	w.Advance(2 * time.Second)
	runs, err := w.Runs().Start(w.Ctx, job, app.RunRequest{Date: date})
	require.NoError(w.T, err)
	w.Until(func() bool {
		run, err := w.Runs().Get(w.Ctx, runs[0].ID)
		return err == nil && run.Status.Finished()
	})
}

func (w *Install) Ready(table, date string) bool {
	readiness, err := w.Runs().Ready(w.Ctx, app.TableDate{Connection: "warehouse", Table: table, Date: date})
	require.NoError(w.T, err)
	return readiness.Ready
}

const Nightly = `schedule: "0 2 * * *"`

func Refused(table string) error {
	return fault.New(fault.Permission, "No job writes the table %s.", table)
}

// Groups returns a date's overview, and each of its groups as a line such as "failed: a b".
func (w *Install) Groups(date string) (overview.Summary, []string) {
	summary, err := w.Days().Overview(w.Ctx, date)
	require.NoError(w.T, err)
	var groups []string
	for _, group := range summary.Groups {
		line := string(group.Status) + ":"
		for _, job := range group.Jobs {
			line += " " + job.Job
		}
		groups = append(groups, line)
	}
	return summary, groups
}

// Main is the TestMain of a package that uses this one. It stops the MySQL and PostgreSQL servers after the tests.
func Main(m *testing.M) {
	defer mysqltest.Stop()
	pgtest.Main(m)
}

func RequireKind(t *testing.T, kind fault.Kind, err error) {
	t.Helper()
	require.True(t, fault.Is(err, kind), "want %s, got %v", kind, err)
}
