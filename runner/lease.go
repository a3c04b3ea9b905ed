package runner

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// maxInterruptions ends a run that may itself be what brings its workers down.
const maxInterruptions = 10

var errLeaseLost error = fault.New(fault.Conflict, "This worker lost touch with MaxSync's database for too long, so its work was handed on.")

func stillHeld(update *gorm.DB) error {
	if update.Error == nil && update.RowsAffected == 0 {
		return errLeaseLost
	}
	return update.Error
}

func (r *Runner) renewEvery() time.Duration { return r.Lease / 6 }

// keepLease renews a lease until stop is called. The context that it returns ends when the lease is lost, or is about to
// lapse for want of a renewal. Renewing goes on after that, since work may take a while to stop.
func (r *Runner) keepLease(parent context.Context, renew func(context.Context) error) (_ context.Context, stop func()) {
	work, abandon := context.WithCancelCause(parent)
	safeFor := r.Lease - r.renewEvery()
	lapse := time.AfterFunc(safeFor, func() { abandon(errLeaseLost) })
	stopRenewing := every(context.WithoutCancel(parent), r.renewEvery(), func(ctx context.Context) {
		began := time.Now()
		err := renew(ctx)
		switch {
		case err == nil:
			lapse.Reset(safeFor - time.Since(began))
		case errors.Is(err, errLeaseLost), errors.Is(err, errCancelled):
			abandon(err)
		default:
			r.Logger.Warn("a lease could not be renewed", "error", err)
		}
	})
	return work, func() {
		stopRenewing()
		lapse.Stop()
		abandon(nil)
	}
}

// every calls work at intervals until stop, which waits for a call in progress.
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

// takeOver is for a process that holds the data directory's lock: whatever is leased belongs to one that has died.
func (r *Runner) takeOver(ctx context.Context) error {
	leftovers, _ := os.ReadDir(r.db.WorkDir())
	for _, file := range leftovers {
		_ = os.RemoveAll(filepath.Join(r.db.WorkDir(), file.Name()))
	}
	return r.transact(ctx, func(d *dispatch) error {
		return errors.Join(
			d.tx.Exec("DELETE FROM workers").Error,
			d.tx.Exec("DELETE FROM loans").Error,
			d.tx.Exec("UPDATE binlog_readers SET lease_until = NULL").Error,
			d.tx.Model(&models.Chore{}).Where("lease_until IS NOT NULL").UpdateColumn("lease_until", d.now).Error,
			d.redeliver(time.Now()),
			each(d.runs().Where("status = ?", models.Running), d.recover),
		)
	})
}

func (r *Runner) recoverLapsed(ctx context.Context) error {
	lapsed := func(tx *gorm.DB) *gorm.DB {
		return tx.Model(&models.Run{}).Where("status = ? AND lease_until < ?", models.Running, r.Now())
	}
	if found, err := exists(lapsed(r.db.Read(ctx))); !found {
		return err
	}
	return r.transact(ctx, func(d *dispatch) error {
		// The lock keeps a late renewal from slipping in between this query and the update.
		return each(lapsed(d.tx).Clauses(clause.Locking{Strength: clause.LockingStrengthUpdate}), func(run *models.Run) error {
			// This process's own work is alive, however the clock has jumped.
			if _, alive := r.held.Load(run.ID); alive && run.Worker == r.worker.Name {
				return nil
			}
			return d.recover(run)
		})
	})
}

// recover takes a run from a worker that has vanished. The next attempt finds out how far this one got.
func (d *dispatch) recover(run *models.Run) error {
	last, err := models.LogLength(d.tx, run.ID, run.Attempt)
	if err != nil {
		return err
	}
	message := i18n.New("The worker %s stopped without finishing this attempt.", run.Worker)
	err = errors.Join(
		d.tx.Create(&models.LogLine{RunID: run.ID, Attempt: run.Attempt, Line: last + 1, At: d.now, Level: engine.Warn, Message: message}).Error,
		d.runner.queue.cancel(d.tx, run.DeliveryID),
	)
	run.Interruptions++
	switch {
	case err != nil:
		return err
	case run.CancelledBy != nil:
		return d.settle(run, models.Cancelled, line{})
	case run.Interruptions >= maxInterruptions:
		run.Error = fault.New(fault.Internal, "This run's worker stopped %d times without finishing it.", run.Interruptions).
			WithFix("An admin should look at the server's log and memory, and then run it again.")
		return d.settle(run, models.Failed, line{}, "interruptions", "error")
	}
	return d.putBack(run, "interruptions")
}

// redeliver sends again each queued run whose delivery ended unclaimed, or was picked up before a time.
func (d *dispatch) redeliver(before time.Time) error {
	return each(d.runs().Where("status = ?", models.Queued), func(run *models.Run) error {
		if lost, err := d.runner.queue.lost(d.tx, run.DeliveryID, before); !lost {
			return err
		}
		if err := d.runner.queue.cancel(d.tx, run.DeliveryID); err != nil {
			return err
		}
		return d.putBack(run)
	})
}

func (r *Runner) heartbeat(ctx context.Context) error {
	worker := r.worker
	worker.SeenAt = r.Now()
	return r.db.Write(ctx).Clauses(clause.OnConflict{UpdateAll: true}).Create(&worker).Error
}
