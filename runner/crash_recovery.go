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

// maxInterruptions is how often a run may lose its worker before the run fails. The run itself may be what crashes the workers.
const maxInterruptions = 10

// takeOver recovers everything that is leased, without waiting for the leases to expire. It is only for a process that holds the
// data directory's exclusive lock, which proves that the previous holders are dead.
func (r *Runner) takeOver(ctx context.Context) error {
	leftovers, _ := os.ReadDir(r.db.WorkDir())
	for _, file := range leftovers {
		_ = os.RemoveAll(filepath.Join(r.db.WorkDir(), file.Name()))
	}
	return r.transact(ctx, func(d *dispatch) error {
		return errors.Join(
			expireAllLeases(d.tx, d.now),
			d.redeliver(time.Now()),
			each(d.runs().Where("status = ?", models.Running), d.recoverRun),
		)
	})
}

func (r *Runner) recoverExpired(ctx context.Context) error {
	expiredRuns := func(tx *gorm.DB) *gorm.DB {
		return r.expired(tx.Model(&models.Run{}).Where("status = ?", models.Running))
	}
	if found, err := exists(expiredRuns(r.db.Read(ctx))); !found {
		return err
	}
	return r.transact(ctx, func(d *dispatch) error {
		// Lock the rows, so that a late renewal cannot succeed between this query and the recovery.
		return each(expiredRuns(d.tx).Clauses(clause.Locking{Strength: clause.LockingStrengthUpdate}), func(run *models.Run) error {
			// A run that this process is executing is alive, even if a jump of the clock has expired its lease.
			if _, alive := r.held.Load(run.ID); alive && run.Worker == r.worker.Name {
				return nil
			}
			return d.recoverRun(run)
		})
	})
}

// recoverRun requeues a run whose worker has vanished. The next attempt finds out how far the lost attempt got.
func (d *dispatch) recoverRun(run *models.Run) error {
	last, err := models.LogLength(d.tx, run.ID, run.Attempt)
	if err != nil {
		return err
	}
	message := i18n.New("The worker %s stopped without finishing this attempt.", run.Worker)
	err = errors.Join(
		d.tx.Create(&models.LogLine{
			RunID: run.ID, Attempt: run.Attempt, Line: last + 1, At: d.now, Level: engine.Warn, Message: message,
		}).Error,
		d.runner.queue.cancel(d.tx, run.DeliveryID),
	)
	run.Interruptions++
	switch {
	case err != nil:
		return err
	case run.CancelledBy != nil:
		return d.finishRun(run, models.Cancelled, waitList{})
	case run.Interruptions >= maxInterruptions:
		run.Error = fault.New(fault.Internal, "This run's worker stopped %d times without finishing it.", run.Interruptions).
			WithFix("An admin should look at the server's log and memory, and then run it again.")
		return d.finishRun(run, models.Failed, waitList{}, "interruptions", "error")
	}
	return d.requeue(run, "interruptions")
}

// redeliver requeues each queued run whose delivery was lost: the delivery has ended, or a worker picked it up before the given
// time, and still nobody has claimed the run.
func (d *dispatch) redeliver(before time.Time) error {
	return each(d.runs().Where("status = ?", models.Queued), func(run *models.Run) error {
		if lost, err := d.runner.queue.lost(d.tx, run.DeliveryID, before); !lost {
			return err
		}
		if err := d.runner.queue.cancel(d.tx, run.DeliveryID); err != nil {
			return err
		}
		return d.requeue(run)
	})
}

func (r *Runner) heartbeat(ctx context.Context) error {
	worker := r.worker
	worker.SeenAt = r.Now()
	return r.db.Write(ctx).Clauses(clause.OnConflict{UpdateAll: true}).Create(&worker).Error
}
