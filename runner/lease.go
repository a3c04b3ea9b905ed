package runner

import (
	"context"
	"errors"
	"maps"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

var errLeaseLost error = fault.New(fault.Conflict, "This worker lost touch with MaxSync's database for too long, so its work was handed on.")

// lease is this process's time-limited claim on one row of the database: a run, a background task, a binlog reader, or
// borrowed connections. The row's lease_until column says when the claim expires, after which another process may take it.
//
// A lease is lost as soon as a write through it matches no row. Every write of the holder goes through the lease, so a
// process that was frozen past its lease can store nothing once the row has a new holder. This is known as fencing.
type lease struct {
	runner *Runner
	// row selects the leased row. It selects nothing once the lease is lost.
	row func(tx *gorm.DB) *gorm.DB
}

// newLease returns the lease on a row of Model's table. The fence must match that row only while this holder has it.
func newLease[Model any](r *Runner, fence string, args ...any) lease {
	return lease{runner: r, row: func(tx *gorm.DB) *gorm.DB { return tx.Model(new(Model)).Where(fence, args...) }}
}

// leaseExpiry returns when a lease that is acquired or renewed now expires.
func (r *Runner) leaseExpiry() time.Time { return r.Now().Add(r.Lease) }

func (r *Runner) renewEvery() time.Duration { return r.Lease / 6 }

// expired narrows a query to the rows whose lease has expired.
func (r *Runner) expired(query *gorm.DB) *gorm.DB { return query.Where("lease_until <= ?", r.Now()) }

// acquire takes the lease of the row that the query selects, and sets the given columns too. The query must match the row
// only while it is free, so that only one of several competing processes succeeds.
func (r *Runner) acquire(free *gorm.DB, columns map[string]any) (acquired bool, err error) {
	values := map[string]any{"worker": r.worker.Name, "lease_until": r.leaseExpiry()}
	maps.Copy(values, columns)
	update := free.UpdateColumns(values)
	return update.RowsAffected > 0, update.Error
}

// update writes to the leased row, or returns errLeaseLost. values is a map of columns, or a model of which only the named
// columns are written.
func (l lease) update(tx *gorm.DB, values any, columns ...string) error {
	row := l.row(tx)
	if len(columns) > 0 {
		row = row.Select(columns)
	}
	update := row.UpdateColumns(values)
	if update.Error == nil && update.RowsAffected == 0 {
		return errLeaseLost
	}
	return update.Error
}

// set writes one column of the leased row, or returns errLeaseLost.
func (l lease) set(tx *gorm.DB, column string, value any) error {
	return l.update(tx, map[string]any{column: value})
}

// renew extends the lease. Inside a transaction it also locks the row, so the lease cannot be lost before the commit.
func (l lease) renew(tx *gorm.DB) error { return l.set(tx, "lease_until", l.runner.leaseExpiry()) }

// keepAlive renews the lease in the background until stop is called. The work that the lease protects must use the returned
// context. That context ends when the lease is lost, or shortly before the lease would expire because renewals keep failing.
// Renewals go on after that, because the work may take a while to stop.
//
// afterRenewal, if not nil, is called after each successful renewal.
func (l lease) keepAlive(parent context.Context, afterRenewal func(context.Context)) (_ context.Context, stop func()) {
	r := l.runner
	work, abandon := context.WithCancelCause(parent)
	safeFor := r.Lease - r.renewEvery()
	expiry := time.AfterFunc(safeFor, func() { abandon(errLeaseLost) })
	stopRenewing := every(context.WithoutCancel(parent), r.renewEvery(), func(ctx context.Context) {
		began := time.Now()
		switch err := l.renew(r.db.Write(ctx)); {
		case errors.Is(err, errLeaseLost):
			abandon(err)
		case err != nil:
			r.Logger.Warn("a lease could not be renewed", "error", models.Explain(err))
		default:
			expiry.Reset(safeFor - time.Since(began))
			if afterRenewal != nil {
				afterRenewal(ctx)
			}
		}
	})
	return work, func() {
		stopRenewing()
		expiry.Stop()
		abandon(nil)
	}
}

// expireAllLeases frees everything that any process holds. It is for when no other process can be alive.
func expireAllLeases(tx *gorm.DB, now time.Time) error {
	return errors.Join(
		tx.Exec("DELETE FROM workers").Error,
		tx.Exec("DELETE FROM loans").Error,
		tx.Exec("UPDATE binlog_readers SET lease_until = NULL").Error,
		tx.Exec("UPDATE chores SET lease_until = ? WHERE lease_until IS NOT NULL", now).Error,
		tx.Exec("UPDATE runs SET lease_until = ? WHERE status = ?", now, models.Running).Error,
	)
}

// every calls work at each interval until stop is called. stop waits for a call that is in progress.
func every(ctx context.Context, interval time.Duration, work func(context.Context)) (stop func()) {
	quit, done := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		ticker := time.NewTicker(interval)
		defer ticker.Stop()
		for {
			select {
			case <-quit:
				return
			case <-ticker.C:
				work(ctx)
			}
		}
	}()
	return func() {
		close(quit)
		<-done
	}
}
