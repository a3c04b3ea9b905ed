package runner

import (
	"context"
	"maps"
	"slices"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/maxsync/maxsync/models"
)

const (
	maxConcurrentTasks = 8
	// maxTaskFailures is how often a one-off background task may fail before it is given up.
	maxTaskFailures = 10
)

type backgroundTask struct {
	do func(ctx context.Context, arg string) error
	// interval is 0 for a task that runs only when Later asks for it.
	interval time.Duration
}

type taskKey struct{ name, arg string }

// Every registers a periodic background task, which one process at a time runs: first when it is registered, and then an interval
// after each time that it ends. To run it sooner, call Later with an empty arg.
func (r *Runner) Every(name string, interval time.Duration, do func(context.Context) error) {
	r.tasks[name] = backgroundTask{interval: interval, do: func(ctx context.Context, _ string) error { return do(ctx) }}
}

// Handle registers a background task that runs when Later asks for it. It is retried, with backoff, after an error or a crash.
func (r *Runner) Handle(name string, do func(ctx context.Context, arg string) error) {
	r.tasks[name] = backgroundTask{do: do}
}

// Later asks for a background task to be run after a delay, by one process. Requests with the same name and arg merge into the
// earliest one, so a delay also batches them. A request that is made while the task is running makes it run again. Keep arg short.
func (r *Runner) Later(tx *gorm.DB, name, arg string, delay time.Duration) error {
	earliest := gorm.Expr("CASE WHEN chores.due_at < excluded.due_at THEN chores.due_at ELSE excluded.due_at END")
	return tx.Clauses(clause.OnConflict{
		Columns:   []clause.Column{{Name: "name"}, {Name: "arg"}},
		DoUpdates: clause.Assignments(map[string]any{"due_at": earliest}),
	}).Create(&models.BackgroundTask{Name: name, Arg: arg, DueAt: new(r.Now().Add(delay))}).Error
}

// Withdraw cancels what Later asked for. If the task is running, its context ends: immediately in this process, and in another process
// when that next renews the task's lease.
func (r *Runner) Withdraw(tx *gorm.DB, name, arg string) error {
	if stop, busy := r.held.Load(taskKey{name, arg}); busy {
		stop.(context.CancelFunc)()
	}
	return tx.Where("name = ? AND arg = ?", name, arg).Delete(&models.BackgroundTask{}).Error
}

func (r *Runner) registerPeriodicTasks(ctx context.Context) error {
	var rows []models.BackgroundTask
	for name, c := range r.tasks {
		if c.interval > 0 {
			rows = append(rows, models.BackgroundTask{Name: name, DueAt: new(r.Now())})
		}
	}
	return insert(r.db.Write(ctx), rows)
}

func (r *Runner) startTasks(ctx context.Context) error {
	due := func(tx *gorm.DB) *gorm.DB {
		return tx.Model(&models.BackgroundTask{}).Where("name IN ?", slices.Collect(maps.Keys(r.tasks))).
			Where("lease_until <= @now OR lease_until IS NULL AND due_at <= @now", map[string]any{"now": r.Now()})
	}
	return each(due(r.db.Read(ctx)).Order("due_at").Limit(2*maxConcurrentTasks), func(row *models.BackgroundTask) error {
		key := taskKey{row.Name, row.Arg}
		if _, busy := r.held.Load(key); busy || len(r.taskSlots) == cap(r.taskSlots) {
			return nil
		}
		free := due(r.db.Write(ctx)).Where("name = ? AND arg = ?", row.Name, row.Arg)
		if acquired, err := r.acquire(free, map[string]any{"due_at": nil}); !acquired {
			return err
		}
		ctx, stop := context.WithCancel(ctx)
		r.held.Store(key, stop)
		r.taskSlots <- struct{}{}
		r.background.Go(func() {
			defer stop()
			r.runTask(ctx, key)
			r.held.Delete(key)
			<-r.taskSlots
			select {
			case r.taskEnded <- struct{}{}:
			default:
			}
		})
		return nil
	})
}

func (r *Runner) taskLease(key taskKey) lease {
	return newLease[models.BackgroundTask](r, "name = ? AND arg = ? AND worker = ?", key.name, key.arg, r.worker.Name)
}

func (r *Runner) runTask(ctx context.Context, key taskKey) {
	ctx, stopRenewing := r.taskLease(key).keepAlive(ctx, nil)
	failure := r.catchPanic(func() error { return r.tasks[key.name].do(ctx, key.arg) })
	interrupted := failure != nil && ctx.Err() != nil
	stopRenewing()
	if failure != nil && !interrupted {
		r.Logger.Warn("a background task failed", "task", key.name, "error", failure)
	}
	err := r.db.Tx(context.WithoutCancel(ctx), func(tx *gorm.DB) error { return r.endTask(tx, key, failure, interrupted) })
	if err != nil {
		r.Logger.Error("the end of a background task could not be stored", "task", key.name, "error", err)
	}
}

func (r *Runner) endTask(tx *gorm.DB, key taskKey, failure error, interrupted bool) error {
	lease := r.taskLease(key)
	row, err := first[models.BackgroundTask](lease.row(tx))
	if row == nil {
		return err
	}
	interval := r.tasks[key.name].interval
	next := row.DueAt
	switch {
	case interrupted:
		next = new(r.Now())
	case failure != nil && interval == 0 && row.Failures+1 < maxTaskFailures:
		row.Failures++
		next = new(r.Now().Add(r.retryDelay(row.Failures)))
	case next != nil:
		row.Failures = 0
	case interval > 0:
		next = new(r.Now().Add(interval))
	default:
		return lease.row(tx).Delete(&models.BackgroundTask{}).Error
	}
	return lease.update(tx, map[string]any{"due_at": next, "worker": "", "lease_until": nil, "failures": row.Failures})
}
