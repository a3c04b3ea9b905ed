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

// takeOver is for a process that holds the data directory's lock: whatever is leased belongs to one that has died.
func (r *Runner) takeOver(ctx context.Context) error {
	leftovers, _ := os.ReadDir(r.db.WorkDir())
	for _, file := range leftovers {
		_ = os.RemoveAll(filepath.Join(r.db.WorkDir(), file.Name()))
	}
	return r.transact(ctx, func(d *dispatch) error {
		return errors.Join(
			expireAllLeases(d.tx, d.now),
			d.redeliver(time.Now()),
			each(d.runs().Where("status = ?", models.Running), d.recover),
		)
	})
}

func (r *Runner) recoverLapsed(ctx context.Context) error {
	lapsed := func(tx *gorm.DB) *gorm.DB {
		return r.expired(tx.Model(&models.Run{}).Where("status = ?", models.Running))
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
