package runner

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// MaxMissed is how many of a job's missed scheduled times get a run after downtime. Earlier times are left as a gap, for a
// backfill.
const MaxMissed = 400

const (
	// lateAfter is how late a run must start for it to get a note that explains the delay.
	lateAfter          = 5 * time.Second
	runsPerTransaction = 200
	timeLayout         = "2006-01-02 15:04:05 -07:00"
)

func (r *Runner) scheduleDue(ctx context.Context) error {
	due := func(tx *gorm.DB) *gorm.DB { return tx.Model(&models.Job{}).Where("next_due_at <= ?", r.Now()) }
	for {
		if found, err := exists(due(r.db.Read(ctx))); !found {
			return err
		}
		err := r.transact(ctx, func(d *dispatch) error {
			var ids []int64
			if err := due(d.tx).Order("next_due_at, id").Limit(runsPerTransaction).Pluck("id", &ids).Error; err != nil {
				return err
			}
			for _, id := range ids {
				if err := d.schedule(id); err != nil || d.made >= runsPerTransaction {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
}

// schedule creates the runs of a job that are due, and advances the job's next due time.
func (d *dispatch) schedule(jobID int64) error {
	job, err := d.job(jobID)
	if err != nil {
		return err
	}
	limit := MaxMissed
	if catchesUp(job.Spec) {
		limit = 1
	}
	due := job.NextDueAt.In(job.Zone())
	times, dropped := scheduleOf(job).Missed(due, d.now, limit)
	for i, at := range times {
		run := newRun(job, models.BySchedule, at)
		if d.now.Sub(at) > lateAfter {
			run.Notes = append(run.Notes, i18n.New("This run was due at %s, but MaxSync was stopped or busy until %s.", at.Format(timeLayout), d.now.In(at.Location()).Format(timeLayout)))
		}
		if i == 0 && dropped > 0 {
			run.Notes = append(run.Notes, gapNote(job, due, dropped))
		}
		if err := d.addScheduled(job, run); err != nil {
			return err
		}
	}
	return d.setDue(job)
}

func gapNote(job *models.Job, from time.Time, count int) i18n.Text {
	if catchesUp(job.Spec) {
		return i18n.New("This run also makes up for %d missed {time|times}, from %s.", count, from.Format(timeLayout))
	}
	return i18n.New("%d earlier {time|times}, from business date %s, will not be made up. Backfill the missing dates to load them.", count, params.BusinessDate(from))
}

func (d *dispatch) addScheduled(job *models.Job, run *models.Run) error {
	scheduled := func() *gorm.DB {
		return d.syncs(job.ID).Where("business_date = ? AND triggered_by = ?", run.BusinessDate, models.BySchedule)
	}
	// After the clock is set back, a time that already has a run can become due again.
	if found, err := exists(scheduled().Where("scheduled_at = ?", run.ScheduledAt)); found || err != nil {
		return err
	}
	if ran, err := d.ranUnderOldSchedule(job, run); ran || err != nil {
		d.wake(waitListFor(models.ForUpstream, job.ID))
		return err
	}
	if !catchesUp(job.Spec) {
		return d.add(run)
	}
	// A job that is slower than its schedule must not pile up runs that would all read the same rows.
	pending, err := first[models.Run](scheduled().Where("status = ? AND attempt = 0", models.Waiting))
	if err != nil {
		return err
	}
	if pending == nil {
		return d.add(run)
	}
	pending.Notes = []i18n.Text{i18n.New("This run was still waiting at %s, so it stands for the scheduled times up to then too.", run.ScheduledAt.Format(timeLayout))}
	return d.save(pending)
}

// setDue sets a job's next due time to its first scheduled time after now, so the times that passed during a pause are not run.
func (d *dispatch) setDue(job *models.Job) error {
	job.NextDueAt = nil
	if next := scheduleOf(job).Next(d.now); !next.IsZero() && !job.Paused {
		job.NextDueAt = &next
	}
	return d.jobRow(job.ID).UpdateColumn("next_due_at", job.NextDueAt).Error
}
