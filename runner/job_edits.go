package runner

import (
	"errors"
	"slices"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

// Package jobstore stores jobs and connections, and calls the exported methods of this file in the same transaction. They
// bring schedules and runs into line with what it has stored.

// JobSaved schedules a job that has just been stored. old is the job as it was before, or nil for a new job.
func (r *Runner) JobSaved(tx *gorm.DB, old, job *models.Job, by string) error {
	return r.within(tx, func(d *dispatch) error {
		d.jobs[job.ID] = job
		if err := d.keepStream(old, job); err != nil {
			return err
		}
		if old == nil {
			return d.setDue(job)
		}
		return d.applyEdit(old, job, by)
	})
}

// applyEdit updates a job's next due time, its waiting runs and the runs downstream after an edit of the job.
func (d *dispatch) applyEdit(old, job *models.Job, by string) error {
	if old.Spec.Cron() != job.Spec.Cron() || old.Paused != job.Paused || old.Zone().String() != job.Zone().String() {
		if err := d.moveDue(job, nextDate(old)); err != nil {
			return err
		}
	}
	if old.Paused && !job.Paused {
		if err := d.markPausedHours(job, by); err != nil {
			return err
		}
	}
	if !slices.Equal(old.Spec.After, job.Spec.After) || old.Spec.AfterPrevious != job.Spec.AfterPrevious {
		if err := d.reviveAll(d.syncs(job.ID).Where("status = ? AND waits_for = ?", models.Skipped, models.ForRecovery)); err != nil {
			return err
		}
	}
	if old.Priority != job.Priority {
		if err := d.reprioritize(job); err != nil {
			return err
		}
	}
	if job.Paused && !old.Paused {
		unbegun := d.runs().Where("job_id = ? AND attempt = 0", job.ID).
			Where("triggered_by IN ?", []models.Trigger{models.BySchedule, models.ByUpstream, models.ByChanges})
		if err := d.cancelAll(unbegun, by); err != nil {
			return err
		}
	}
	d.wake(waitListFor(models.ForUpstream, job.ID))
	unaffected := []models.Wait{models.ForEarlierRun, models.ForRetry}
	return d.admitAll(d.runs().Where("job_id = ? AND status = ? AND waits_for NOT IN ?", job.ID, models.Waiting, unaffected))
}

// FollowersUnlinked releases the runs that an upstream job was holding back, after some jobs have stopped running after it.
func (r *Runner) FollowersUnlinked(tx *gorm.DB, upstreamID int64) error {
	return r.within(tx, func(d *dispatch) error {
		d.wake(waitListFor(models.ForUpstream, upstreamID))
		return each(d.waitingIn(waitListFor(models.ForRecovery, upstreamID)), d.revive)
	})
}

// JobDeleted cancels and deletes the runs of a job that has been marked as deleted. If a run may have left a staging table,
// JobDeleted adds a last run to drop that table, and the job's row is removed when that run ends.
func (r *Runner) JobDeleted(tx *gorm.DB, job *models.Job, by string) error {
	return r.within(tx, func(d *dispatch) error { return d.deleteRuns(job, by) })
}

func (d *dispatch) deleteRuns(job *models.Job, by string) error {
	err := errors.Join(
		d.tx.Where("job_id = ?", job.ID).Delete(&models.Stream{}).Error,
		d.cancelAll(d.runs().Where("job_id = ?", job.ID), by),
		d.tx.Where("job_id = ? AND status NOT IN ? AND attempt = 0", job.ID, models.Unfinished).Delete(&models.Run{}).Error,
	)
	if err != nil {
		return err
	}
	begun, err := exists(d.runs().Where("job_id = ?", job.ID))
	if err != nil {
		return err
	}
	if err := d.tx.Where("job_id = ? AND status NOT IN ?", job.ID, models.Unfinished).Delete(&models.Run{}).Error; err != nil {
		return err
	}
	if !begun || job.Spec.Mode == spec.SQL {
		return d.purge(job.ID)
	}
	run := newRun(job, models.ByHand, d.now)
	run.Task, run.StartedBy = engine.CleanUp, by
	return d.add(run)
}

// purge removes the row of a deleted job, unless the job still has an unfinished run.
func (d *dispatch) purge(jobID int64) error {
	if busy, err := exists(d.runs().Where("job_id = ? AND status IN ?", jobID, models.Unfinished)); busy || err != nil {
		return err
	}
	return d.jobRow(jobID).Delete(&models.Job{}).Error
}

// ConnectionSaved dispatches the runs that a higher cap on connections lets start. If the time zone has changed, it also
// reschedules the jobs that take their zone from the connection. old is zero for a new connection.
func (r *Runner) ConnectionSaved(tx *gorm.DB, old, saved models.Connection) error {
	return r.within(tx, func(d *dispatch) error {
		d.wake(waitListFor(models.ForSource, saved.ID))
		if old.ID == 0 || old.Spec.Zone().String() == saved.Spec.Zone().String() {
			return nil
		}
		// A job takes its zone from its source, and a SQL job from its target.
		return each(tx.Select("id").Where("coalesce(source_id, target_id) = ?", saved.ID), func(row *models.Job) error {
			job, err := d.job(row.ID)
			if err != nil {
				return err
			}
			before := *job
			before.Source, before.Target = &old, &old
			return d.moveDue(job, nextDate(&before))
		})
	})
}

// PurgeDeletedJobs removes the deleted jobs that use a connection which is about to be deleted. Their runs that would drop
// staging tables are given up, because those runs need the connection.
func (r *Runner) PurgeDeletedJobs(tx *gorm.DB, connectionID int64) error {
	deleted := func() *gorm.DB {
		using := tx.Unscoped().Model(&models.Job{}).Where("? OR target_id = ?", models.Reading(connectionID), connectionID)
		return using.Where("deleted_at IS NOT NULL")
	}
	return r.within(tx, func(d *dispatch) error {
		err := each(d.runs().Where("job_id IN (?)", deleted().Select("id")), func(run *models.Run) error {
			d.releaseResources(run)
			return nil
		})
		return errors.Join(err, deleted().Delete(&models.Job{}).Error)
	})
}
