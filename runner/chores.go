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
	choresAtOnce = 8
	// maxChoreFailures is how often a one-off chore may fail before it is given up.
	maxChoreFailures = 10
)

type chore struct {
	do func(ctx context.Context, arg string) error
	// interval is 0 for a chore that runs only when asked.
	interval time.Duration
}

type choreKey struct{ name, arg string }

// Every registers background work that one machine at a time does: when it is first registered, and then each interval
// after it last ended. Later, with an empty arg, brings it forward.
func (r *Runner) Every(name string, interval time.Duration, do func(context.Context) error) {
	r.chores[name] = chore{interval: interval, do: func(ctx context.Context, _ string) error { return do(ctx) }}
}

// Handle registers background work that Later asks for. It is tried again, with back-off, after an error or a crash.
func (r *Runner) Handle(name string, do func(ctx context.Context, arg string) error) {
	r.chores[name] = chore{do: do}
}

// Later asks for a chore to be done after a delay, by one machine. Requests with the same name and arg merge into the
// earliest, so a delay also groups them; one made while the chore is being done has it done again. Keep arg short.
func (r *Runner) Later(tx *gorm.DB, name, arg string, delay time.Duration) error {
	earliest := gorm.Expr("CASE WHEN chores.due_at < excluded.due_at THEN chores.due_at ELSE excluded.due_at END")
	return tx.Clauses(clause.OnConflict{
		Columns:   []clause.Column{{Name: "name"}, {Name: "arg"}},
		DoUpdates: clause.Assignments(map[string]any{"due_at": earliest}),
	}).Create(&models.Chore{Name: name, Arg: arg, DueAt: new(r.Now().Add(delay))}).Error
}

// Withdraw takes back what Later asked for. If the chore is being done its context ends: in this process at once, and in
// another when that next renews its lease.
func (r *Runner) Withdraw(tx *gorm.DB, name, arg string) error {
	if stop, busy := r.held.Load(choreKey{name, arg}); busy {
		stop.(context.CancelFunc)()
	}
	return tx.Where("name = ? AND arg = ?", name, arg).Delete(&models.Chore{}).Error
}

func (r *Runner) registerPeriodicChores(ctx context.Context) error {
	var rows []models.Chore
	for name, c := range r.chores {
		if c.interval > 0 {
			rows = append(rows, models.Chore{Name: name, DueAt: new(r.Now())})
		}
	}
	return insert(r.db.Write(ctx), rows)
}

func (r *Runner) startChores(ctx context.Context) error {
	due := func(tx *gorm.DB) *gorm.DB {
		return tx.Model(&models.Chore{}).Where("name IN ?", slices.Collect(maps.Keys(r.chores))).
			Where("lease_until <= @now OR lease_until IS NULL AND due_at <= @now", map[string]any{"now": r.Now()})
	}
	return each(due(r.db.Read(ctx)).Order("due_at").Limit(2*choresAtOnce), func(row *models.Chore) error {
		key := choreKey{row.Name, row.Arg}
		if _, busy := r.held.Load(key); busy || len(r.choreSlots) == cap(r.choreSlots) {
			return nil
		}
		free := due(r.db.Write(ctx)).Where("name = ? AND arg = ?", row.Name, row.Arg)
		if acquired, err := r.acquire(free, map[string]any{"due_at": nil}); !acquired {
			return err
		}
		ctx, stop := context.WithCancel(ctx)
		r.held.Store(key, stop)
		r.choreSlots <- struct{}{}
		r.background.Go(func() {
			defer stop()
			r.doChore(ctx, key)
			r.held.Delete(key)
			<-r.choreSlots
			select {
			case r.wake <- struct{}{}:
			default:
			}
		})
		return nil
	})
}

func (r *Runner) choreLease(key choreKey) lease {
	return newLease[models.Chore](r, "name = ? AND arg = ? AND worker = ?", key.name, key.arg, r.worker.Name)
}

func (r *Runner) doChore(ctx context.Context, key choreKey) {
	ctx, stopRenewing := r.choreLease(key).keepAlive(ctx, nil)
	failure := r.contain(func() error { return r.chores[key.name].do(ctx, key.arg) })
	interrupted := failure != nil && ctx.Err() != nil
	stopRenewing()
	if failure != nil && !interrupted {
		r.Logger.Warn("a chore failed", "chore", key.name, "error", failure)
	}
	err := r.db.Tx(context.WithoutCancel(ctx), func(tx *gorm.DB) error { return r.endChore(tx, key, failure, interrupted) })
	if err != nil {
		r.Logger.Error("the end of a chore could not be stored", "chore", key.name, "error", err)
	}
}

func (r *Runner) endChore(tx *gorm.DB, key choreKey, failure error, interrupted bool) error {
	lease := r.choreLease(key)
	row, err := first[models.Chore](lease.row(tx))
	if row == nil {
		return err
	}
	interval := r.chores[key.name].interval
	next := row.DueAt
	switch {
	case interrupted:
		next = new(r.Now())
	case failure != nil && interval == 0 && row.Failures+1 < maxChoreFailures:
		row.Failures++
		next = new(r.Now().Add(r.backOff(row.Failures)))
	case next != nil:
		row.Failures = 0
	case interval > 0:
		next = new(r.Now().Add(interval))
	default:
		return lease.row(tx).Delete(&models.Chore{}).Error
	}
	return lease.update(tx, map[string]any{"due_at": next, "worker": "", "lease_until": nil, "failures": row.Failures})
}
