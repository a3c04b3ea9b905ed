// Package runner decides when and where a run executes: it keeps the schedule, dispatches runs, holds their leases and retries
// them.
//
// The runs table is the source of truth. A method that takes a tx must be called inside models.DB.Tx. It also dispatches the runs
// that its change unblocks, so that the caller's checks, its audit entry and those runs are committed together.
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

// Runner creates runs, and also executes them once it is started. Set its fields, and register hooks and background tasks, before
// calling Start.
type Runner struct {
	// Now is the clock of schedules, retries and leases.
	Now func() time.Time
	// Execute carries out one attempt. It defaults to engine.Run.
	Execute func(context.Context, engine.Request) (engine.Result, error)
	// FollowLog reads one server's binlog. It defaults to drivers.FollowLog.
	FollowLog func(context.Context, source.LogRequest) error
	Tuning    engine.Tuning
	// Slots is how many runs this process works on at the same time. A run that is only waiting for MaxCompute does not use a slot.
	Slots int
	// Tick is the interval at which the runner looks for schedules, retries and background tasks that are due. A run that is
	// started by hand, or unblocked by another run, does not wait for a tick.
	Tick time.Duration
	// Lease is how long a worker that has stopped responding keeps its runs. The clocks of all machines must differ by much less
	// than this.
	Lease time.Duration
	// RetryDelay is the delay before a run's first retry. It doubles with each further retry.
	RetryDelay time.Duration
	// BorrowTimeout is how long Borrow waits while runs are using every connection that a source allows.
	BorrowTimeout time.Duration
	// Grace is how long Stop lets runs finish before it interrupts them.
	Grace time.Duration
	// Latency, if set, replaces the latency setting of every streaming job. Only tests set it.
	Latency time.Duration
	// KeepLogs is how long a finished run's log, statements and rejected rows are kept.
	KeepLogs time.Duration
	Logger   *slog.Logger

	db        *models.DB
	queue     *queue
	worker    models.Worker
	hooks     []func(*gorm.DB, models.Run) error
	preparers []func(context.Context, models.Run, *engine.Request) error
	tasks     map[string]backgroundTask
	// held has the work that this process is doing: the *attempt for each run id, and the cancel function for each taskKey.
	held       sync.Map
	taskSlots  chan struct{}
	taskEnded  chan struct{}
	stop       context.CancelFunc
	background sync.WaitGroup
	// working is the parent context of all attempts. Stop cancels it when the grace period is over.
	working   context.Context
	interrupt context.CancelFunc
	// slots and detached are semaphores. slots counts the attempts that are working, and detached counts those that have given up
	// their slot at least once to wait for MaxCompute.
	slots, detached  chan struct{}
	slotQueue        semaphoreQueue
	connectionQueues sync.Map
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
		Now:           time.Now,
		Execute:       engine.Run,
		FollowLog:     drivers.FollowLog,
		Slots:         DefaultSlots,
		Tick:          time.Second,
		Lease:         DefaultLease,
		RetryDelay:    30 * time.Second,
		BorrowTimeout: 5 * time.Second,
		Grace:         5 * time.Second,
		KeepLogs:      DefaultKeepLogs,
		Logger:        slog.Default(),
		db:            db,
		worker:        models.Worker{Name: fmt.Sprintf("%s-%d-%s", host, os.Getpid(), rand.Text()[:4]), Host: host, PID: os.Getpid()},
		tasks:         map[string]backgroundTask{},
		taskSlots:     make(chan struct{}, maxConcurrentTasks),
		detached:      make(chan struct{}, maxDetached),
		taskEnded:     make(chan struct{}, 1),
	}
	r.Every("runner.sweep", time.Minute, r.sweep)
	r.Every("runner.prune", time.Hour, r.prune)
	r.Every("runner.streams", 30*time.Second, func(ctx context.Context) error {
		return errors.Join(r.sampleStreams(ctx), r.foldChanges(ctx))
	})
	var err error
	if r.queue, err = openQueue(ctx, db); err != nil {
		return r, err
	}
	return r, r.upgradeJobs(ctx)
}

// OnFinished adds a hook that is called for each run that succeeds, fails, is cancelled or is skipped, with run.Job loaded. The
// hook runs in the transaction that finishes the run, so a crash cannot lose it; leave slow work to Later. If the hook fails, only
// its own writes are rolled back.
func (r *Runner) OnFinished(hook func(tx *gorm.DB, run models.Run) error) {
	r.hooks = append(r.hooks, hook)
}

// OnAttempt adds a hook that may change an attempt's request just before it is carried out.
func (r *Runner) OnAttempt(prepare func(context.Context, models.Run, *engine.Request) error) {
	r.preparers = append(r.preparers, prepare)
}

// UseVersion records which version of its job a run executes. An OnAttempt hook calls it after saving a new version of the job and
// putting that version in the request.
func (r *Runner) UseVersion(tx *gorm.DB, runID int64, version int) error {
	return tx.Model(&models.Run{ID: runID}).UpdateColumn("job_version", version).Error
}

// Start begins to keep the schedule and execute runs. That goes on until Stop, even if ctx ends.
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
	if err := r.registerPeriodicTasks(ctx); err != nil {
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
	r.background.Go(func() { r.repeat(ctx, r.Tick, r.taskEnded, r.startTasks) })
	logs := &binlogs{Runner: r, version: streamsVersion{Streams: -1}, reading: map[string]*logReader{}}
	r.background.Go(func() { r.repeat(ctx, r.Tick, nil, logs.lead) })
	r.background.Go(func() { r.repeat(ctx, r.renewEvery(), nil, r.heartbeat) })
	return nil
}

// Stop takes no more runs, and gives the running ones the Grace period to finish. It then interrupts the rest, and queues them to
// be tried again.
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

// Advance does the work that has become due: it creates scheduled runs, starts retries, and recovers runs whose lease has expired.
// A started runner calls it every Tick.
func (r *Runner) Advance(ctx context.Context) error {
	if err := cmp.Or(r.noticeCancellations(ctx), r.recoverExpired(ctx)); err != nil {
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

// exists reports whether a query matches any row. Callers use it on the read pool before they open a transaction, so that an idle
// runner never takes the database's write lock.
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
