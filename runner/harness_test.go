package runner

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/maxsync/maxsync/app/jobstore"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/internal/mysqltest"
	"github.com/maxsync/maxsync/internal/pgtest"
	"github.com/maxsync/maxsync/models"
)

const (
	patience = time.Minute
	password = "correct horse"
	testKey  = "0123456789abcdef0123456789abcdef"
)

var shanghai, _ = spec.LoadZone("Asia/Shanghai")

func TestMain(m *testing.M) {
	if dir := os.Getenv("RUNNER_TEST_VICTIM"); dir != "" {
		beVictim(models.Options{Dir: dir, URL: os.Getenv("RUNNER_TEST_URL"), SecretKey: testKey})
	}
	mysqltest.SharedFlags = mysqltest.BinlogFlags
	defer mysqltest.Stop()
	pgtest.Main(m)
}

type execute = func(context.Context, engine.Request) (engine.Result, error)

// world is an install with the connections shop and warehouse, on a clock that stands at noon on 9 March 2024.
type world struct {
	*testing.T
	options models.Options
	db      *models.DB
	r       *Runner
	clock   atomic.Int64

	mu      sync.Mutex
	execute execute
	// began lists each attempt as "job date".
	began []string
}

func onBoth(t *testing.T, test func(w *world)) {
	t.Parallel()
	pgtest.Each(t, func(t *testing.T, url string) {
		w := &world{T: t, options: models.Options{Dir: t.TempDir(), URL: url, SecretKey: testKey}}
		w.setClock("03-09 12:00:00")
		w.open()
		w.connect(spec.Connection{Name: "shop", Type: spec.MySQL, Host: "db.example", Password: password, Timezone: "Asia/Shanghai"})
		w.connect(spec.Connection{Name: "warehouse", Type: spec.MaxCompute, Endpoint: "https://odps.example/api", Project: "ods"})
		test(w)
	})
}

func (w *world) open() {
	db, err := models.Open(w.Context(), w.options)
	require.NoError(w, err)
	w.Cleanup(func() { _ = db.Close() })
	w.db = db
	w.r = w.newRunner()
}

func (w *world) newRunner() *Runner {
	r, err := New(w.Context(), w.db)
	require.NoError(w, err)
	r.Now = func() time.Time { return time.Unix(0, w.clock.Load()) }
	r.Tick, r.Grace, r.Logger = 25*time.Millisecond, 0, slog.New(slog.DiscardHandler)
	// A jump of the test's clock must not expire a lease, unless the test asks for that.
	r.Lease = 10_000 * time.Hour
	r.Execute = func(ctx context.Context, request engine.Request) (engine.Result, error) {
		w.mu.Lock()
		w.began = append(w.began, request.Job.Name+" "+params.BusinessDate(request.ScheduledAt))
		execute := w.execute
		w.mu.Unlock()
		var result engine.Result
		var err error
		if execute != nil {
			result, err = execute(ctx, request)
		}
		// The fake engine records appends in the ledger, as the real engine does.
		if request.Job.Mode == spec.Append && result.Mode == "" && request.Task == engine.Sync {
			result.State = request.State.WithAdded(request.ScheduledAt)
		}
		return result, err
	}
	w.Cleanup(func() { require.NoError(w, r.Stop(context.Background())) })
	return r
}

func (w *world) start() { require.NoError(w, w.r.Start(w.Context())) }

func (w *world) on(execute execute) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.execute = execute
}

// failing makes the named jobs fail, and all others succeed.
func (w *world) failing(names string) {
	w.on(func(_ context.Context, request engine.Request) (engine.Result, error) {
		if strings.Contains(" "+names+" ", " "+request.Job.Name+" ") {
			return engine.Result{}, os.ErrInvalid
		}
		return engine.Result{}, nil
	})
}

// block makes every attempt wait until release is called, or its context ends.
func (w *world) block() (release func()) {
	released := make(chan struct{})
	w.on(func(ctx context.Context, _ engine.Request) (engine.Result, error) {
		select {
		case <-released:
			return engine.Result{}, nil
		case <-ctx.Done():
			return engine.Result{}, ctx.Err()
		}
	})
	return func() { close(released) }
}

func (w *world) setClock(text string) {
	at, err := time.ParseInLocation(time.DateTime, "2024-"+text, shanghai)
	require.NoError(w, err)
	w.clock.Store(at.UnixNano())
}

// at sets the clock, waits until the runner is idle, and returns the attempts that began.
func (w *world) at(text string) []string {
	w.setClock(text)
	require.NoError(w, w.r.Advance(w.Context()))
	return w.drain()
}

func (w *world) drain() []string {
	w.until(func() bool { return w.count("status IN ?", activeStatuses) == 0 })
	w.mu.Lock()
	defer w.mu.Unlock()
	began := w.began
	w.began = nil
	return began
}

func (w *world) until(condition func() bool) {
	w.Helper()
	for deadline := time.Now().Add(patience); !condition(); time.Sleep(10 * time.Millisecond) {
		require.True(w, time.Now().Before(deadline), "gave up waiting")
	}
}

func (w *world) await(run models.Run, status models.Status) models.Run {
	w.Helper()
	w.until(func() bool { run = w.reload(run); return run.Status == status || run.Status.Finished() })
	require.Equal(w, status, run.Status, "%v %v", run.Reason, run.Error)
	return run
}

func (w *world) read() *gorm.DB { return w.db.Read(w.Context()) }

func (w *world) try(work func(tx *gorm.DB) error) error { return w.db.Tx(w.Context(), work) }

func (w *world) do(work func(tx *gorm.DB) error) {
	w.Helper()
	require.NoError(w, w.try(work))
}

func (w *world) count(where string, args ...any) int {
	var count int64
	require.NoError(w, w.read().Model(&models.Run{}).Where(where, args...).Count(&count).Error)
	return int(count)
}

func (w *world) reload(run models.Run) models.Run {
	run, err := models.RunByID(w.read(), run.ID)
	require.NoError(w, err)
	return run
}

func (w *world) runsOf(job models.Job) (runs []models.Run) {
	require.NoError(w, w.read().Where("job_id = ?", job.ID).Order("id").Find(&runs).Error)
	return runs
}

func (w *world) log(run models.Run, attempt int) string {
	lines, err := models.LogLines(w.read(), models.LogQuery{RunID: run.ID, Attempt: attempt})
	require.NoError(w, err)
	var text strings.Builder
	for i, line := range lines {
		require.EqualValues(w, i+1, line.Line)
		text.WriteString(line.Message.String() + "\n")
	}
	return text.String()
}

// store saves jobs and connections as package app does, and tells the runner of each change.
func (w *world) store() *jobstore.Store { return jobstore.New(w.r.db, w.r, w.r.Now) }

func (w *world) connect(definition spec.Connection) {
	w.do(func(tx *gorm.DB) error { return w.store().SaveConnection(tx, &models.Connection{}, definition) })
}

func (w *world) editConnection(name string, edit func(*spec.Connection)) {
	connection, err := models.ConnectionByName(w.read(), name)
	require.NoError(w, err)
	edit(&connection.Spec)
	w.do(func(tx *gorm.DB) error { return w.store().SaveConnection(tx, &connection, connection.Spec) })
}

type option = func(*spec.Job)

func scheduled(fields string) option { return func(j *spec.Job) { j.Schedule = fields } }
func after(names ...string) option   { return func(j *spec.Job) { j.After = names } }
func mode(m spec.Mode) option        { return func(j *spec.Job) { j.Mode = m } }

// definition returns a window job, in which each business date needs a run of its own.
func definition(name string, options ...option) spec.Job {
	job := spec.Job{
		Name: name, Mode: spec.Window, Source: spec.Source{Connection: "shop", Table: name},
		Target: spec.Target{Connection: "warehouse", Table: name},
	}
	for _, option := range options {
		option(&job)
	}
	return job
}

func (w *world) job(name string, options ...option) models.Job {
	job := models.Job{Spec: definition(name, options...)}
	w.do(func(tx *gorm.DB) error { return w.store().SaveJob(tx, &job, "editor") })
	return job
}

func (w *world) jobs(count int, options ...option) (ids []int64) {
	w.do(func(tx *gorm.DB) error {
		for i := range count {
			job := models.Job{Spec: definition(fmt.Sprint("t", i), options...)}
			if err := w.store().SaveJob(tx, &job, "editor"); err != nil {
				return err
			}
			ids = append(ids, job.ID)
		}
		return nil
	})
	return ids
}

func (w *world) tryOrder(order Request, ids ...int64) (runs []models.Run, err error) {
	err = w.try(func(tx *gorm.DB) error {
		runs, err = w.r.Enqueue(tx, order, ids...)
		return err
	})
	return runs, err
}

func (w *world) order(order Request, ids ...int64) []models.Run {
	runs, err := w.tryOrder(order, ids...)
	require.NoError(w, err)
	return runs
}

func (w *world) run(job models.Job, date string) models.Run {
	return w.order(Request{Date: date}, job.ID)[0]
}

func (w *world) cancel(run models.Run) {
	w.do(func(tx *gorm.DB) error { return w.r.Cancel(tx, run.ID, "editor") })
}

func (w *world) pause(job models.Job, paused bool) {
	w.do(func(tx *gorm.DB) error { return w.store().SetPaused(tx, job.ID, paused, "editor") })
}
