// Package runner decides when and where a run executes: it keeps the schedule, dispatches, holds leases and retries.
//
// The runs table is the truth. Each method that takes a tx must be called inside models.DB.Tx, where it also dispatches
// whatever the change lets go, so that the caller's checks, its audit entry and the runs commit together.
package runner

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/drivers"
	"github.com/maxsync/maxsync/models"
)

// Runner makes runs, and once it is started also executes them. Set its fields and register hooks and chores before Start.
type Runner struct {
	// Now is the clock of schedules, retries and leases.
	Now func() time.Time
	// Execute carries out one attempt. It defaults to engine.Run.
	Execute func(context.Context, engine.Request) (engine.Result, error)
	// FollowLog reads one server's binlog. It defaults to drivers.FollowLog.
	FollowLog func(context.Context, source.LogRequest) error
	Tuning    engine.Tuning
	// Slots is how many runs this process works on at once. Those that wait for MaxCompute do not count.
	Slots int
	// Tick is how often due schedules, retries and chores are looked for. Nothing else waits for it.
	Tick time.Duration
	// Lease is how long a silent worker keeps its runs. Machines' clocks must agree to well within it.
	Lease time.Duration
	// RetryDelay is the wait after a first transient fault. It doubles with each further one.
	RetryDelay time.Duration
	// LoanPatience is how long Borrow waits while runs hold a source's whole cap.
	LoanPatience time.Duration
	// Grace is how long Stop lets runs finish before it interrupts them.
	Grace time.Duration
	// Latency, if it is set, stands for every job's. Only tests set it.
	Latency time.Duration
	// KeepLogs is how long a finished run's log, statements and rejected rows are kept.
	KeepLogs time.Duration
	Logger   *slog.Logger

	db        *models.DB
	queue     *queue
	worker    models.Worker
	hooks     []func(*gorm.DB, models.Run) error
	preparers []func(context.Context, models.Run, *engine.Request) error
	chores    map[string]chore
	// held has the attempt at each run, and what stops each chore, that this process is working on.
	held       sync.Map
	choreSlots chan struct{}
	wake       chan struct{}
	stop       context.CancelFunc
	background sync.WaitGroup
	// working ends when attempts are to be interrupted.
	working   context.Context
	interrupt context.CancelFunc
	// slots and detached have an element for each attempt that has a slot, and that has stepped aside.
	slots, detached chan struct{}
	forSlot         turnstile
	turnstiles      sync.Map
}

// Defaults of a Runner.
const (
	DefaultSlots    = 8
	DefaultLease    = time.Minute
	DefaultKeepLogs = 90 * 24 * time.Hour
)

// New makes a runner with the default settings.
func New(ctx context.Context, db *models.DB) (*Runner, error) {
	host, _ := os.Hostname()
	r := &Runner{
		Now:          time.Now,
		Execute:      engine.Run,
		FollowLog:    drivers.FollowLog,
		Slots:        DefaultSlots,
		Tick:         time.Second,
		Lease:        DefaultLease,
		RetryDelay:   30 * time.Second,
		LoanPatience: 5 * time.Second,
		Grace:        5 * time.Second,
		KeepLogs:     DefaultKeepLogs,
		Logger:       slog.Default(),
		db:           db,
		worker:       models.Worker{Name: fmt.Sprintf("%s-%d-%s", host, os.Getpid(), rand.Text()[:4]), Host: host, PID: os.Getpid()},
		chores:       map[string]chore{},
		choreSlots:   make(chan struct{}, choresAtOnce),
		detached:     make(chan struct{}, maxDetached),
		wake:         make(chan struct{}, 1),
	}
	r.Every("runner.sweep", time.Minute, r.sweep)
	r.Every("runner.prune", time.Hour, r.prune)
	r.Every("runner.streams", 30*time.Second, func(ctx context.Context) error { return errors.Join(r.sampleStreams(ctx), r.foldChanges(ctx)) })
	var err error
	if r.queue, err = openQueue(ctx, db); err != nil {
		return r, err
	}
	return r, r.upgradeJobs(ctx)
}

// OnSettled adds a hook that is called for each run that succeeds, fails, is cancelled or is skipped, with run.Job loaded.
// It runs in the transaction that settles the run, so no crash can lose it; leave slow work to Later. If it fails, only
// its own writes are undone.
func (r *Runner) OnSettled(hook func(tx *gorm.DB, run models.Run) error) {
	r.hooks = append(r.hooks, hook)
}

// OnAttempt adds a hook that may change an attempt's request just before it is carried out.
func (r *Runner) OnAttempt(prepare func(context.Context, models.Run, *engine.Request) error) {
	r.preparers = append(r.preparers, prepare)
}

// UseVersion is for a hook of OnAttempt that has saved a new version of the job, and put that in the request.
func (r *Runner) UseVersion(tx *gorm.DB, runID int64, version int) error {
	return tx.Model(&models.Run{ID: runID}).UpdateColumn("job_version", version).Error
}

// Start begins to keep the schedule and execute runs. They go on until Stop, whatever becomes of ctx.
func (r *Runner) Start(ctx context.Context) error {
	r.worker.Slots, r.worker.StartedAt = r.Slots, r.Now()
	if r.db.Exclusive() {
		if err := r.takeOver(ctx); err != nil {
			return err
		}
	}
	if err := r.heartbeat(ctx); err != nil {
		return err
	}
	if err := r.registerPeriodicChores(ctx); err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	r.working, r.interrupt = context.WithCancel(ctx)
	r.slots = make(chan struct{}, r.Slots)
	if err := r.queue.start(ctx, r); err != nil {
		return err
	}
	ctx, r.stop = context.WithCancel(ctx)
	r.background.Go(func() { r.repeat(ctx, r.Tick, nil, r.Advance) })
	r.background.Go(func() { r.repeat(ctx, r.Tick, r.wake, r.startChores) })
	logs := &binlogs{Runner: r, version: streamsVersion{Streams: -1}, reading: map[string]*logReader{}}
	r.background.Go(func() { r.repeat(ctx, r.Tick, nil, logs.lead) })
	r.background.Go(func() { r.repeat(ctx, r.renewEvery(), nil, r.heartbeat) })
	return nil
}

// Stop takes no more runs, gives those in hand Grace to finish, and hands the rest back to be tried again.
func (r *Runner) Stop(ctx context.Context) error {
	if r.stop == nil {
		return nil
	}
	r.stop()
	r.stop = nil
	time.AfterFunc(r.Grace, r.interrupt)
	if err := r.queue.stop(ctx); err != nil {
		return err
	}
	r.background.Wait()
	return r.db.Write(ctx).Delete(&models.Worker{Name: r.worker.Name}).Error
}

// Advance does what the clock has made due: it makes scheduled runs, and takes up retries and lapsed leases.
// A started runner calls it every Tick.
func (r *Runner) Advance(ctx context.Context) error {
	if err := cmp.Or(r.noticeCancellations(ctx), r.recoverLapsed(ctx)); err != nil {
		return err
	}
	if err := r.releaseRetries(ctx); err != nil {
		return err
	}
	if err := cmp.Or(r.scheduleDue(ctx), r.startStreams(ctx)); err != nil {
		return err
	}
	return r.dispatchRest(ctx)
}

func (r *Runner) repeat(ctx context.Context, interval time.Duration, wake <-chan struct{}, work func(context.Context) error) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for ctx.Err() == nil {
		if err := work(ctx); err != nil && ctx.Err() == nil {
			r.Logger.Error("background work failed, and will be tried again", "error", models.Explain(err))
		}
		select {
		case <-ctx.Done():
		case <-ticker.C:
		case <-wake:
		}
	}
}

// exists lets a caller ask the read pool first, so that an idle runner never takes the writer's lock.
func exists(query *gorm.DB) (bool, error) {
	var found []int
	err := query.Select("1").Limit(1).Scan(&found).Error
	return len(found) > 0, err
}

// first returns the first row of an ordered query, or nil.
func first[T any](query *gorm.DB) (*T, error) {
	var rows []T
	if err := query.Limit(1).Find(&rows).Error; err != nil || len(rows) == 0 {
		return nil, err
	}
	return &rows[0], nil
}
