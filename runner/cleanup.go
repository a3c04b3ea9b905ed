package runner

import (
	"context"
	"errors"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/models"
)

// sweep is the periodic safety net for what no event reports: a lost delivery, an expired reservation of connections, or an
// upstream job that is no longer going to run.
func (r *Runner) sweep(ctx context.Context) error {
	return r.transact(ctx, func(d *dispatch) error {
		kinds := []models.Wait{models.ForUpstream, models.ForTarget, models.ForSource, models.ForBackfill}
		lines := d.runs().Distinct("waits_for", "wait_key").Where("waits_for IN ?", kinds)
		return errors.Join(
			each(lines, func(l *waitList) error { d.wake(*l); return nil }),
			// River stamps its deliveries with the real clock, not with Runner.Now.
			d.redeliver(time.Now().Add(-r.Lease)),
			r.expired(d.tx).Delete(&models.Reservation{}).Error,
			d.tx.Where("seen_at < ?", d.now.Add(-24*time.Hour)).Delete(&models.Worker{}).Error,
		)
	})
}

const (
	pruneRuns  = 100
	pruneLines = 5000
)

// prune deletes the logs, statements and rejected rows of old runs. The runs themselves stay.
func (r *Runner) prune(ctx context.Context) error {
	for r.KeepLogs > 0 {
		var ids []int64
		err := r.db.Read(ctx).Model(&models.Run{}).
			Where("logs_pruned = ? AND finished_at < ? AND attempt > 0", false, r.Now().Add(-r.KeepLogs)).
			Limit(pruneRuns).Pluck("id", &ids).Error
		if err != nil || len(ids) == 0 {
			return err
		}
		if err := r.pruneRuns(ctx, ids); err != nil {
			return err
		}
	}
	return nil
}

// pruneRuns deletes log lines in small batches, so that other writers are not blocked for long.
func (r *Runner) pruneRuns(ctx context.Context, ids []int64) error {
	for deleted := int64(pruneLines); deleted == pruneLines; {
		step := r.db.Write(ctx).Exec(`DELETE FROM log_lines WHERE (run_id, attempt, line) IN
			(SELECT run_id, attempt, line FROM log_lines WHERE run_id IN ? LIMIT ?)`, ids, pruneLines)
		if deleted = step.RowsAffected; step.Error != nil {
			return step.Error
		}
	}
	return r.db.Tx(ctx, func(tx *gorm.DB) error {
		return errors.Join(
			tx.Where("run_id IN ?", ids).Delete(&models.Statement{}).Error,
			tx.Where("run_id IN ?", ids).Delete(&models.Reject{}).Error,
			tx.Model(&models.Run{}).Where("id IN ?", ids).UpdateColumn("logs_pruned", true).Error,
		)
	})
}
