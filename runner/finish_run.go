package runner

import (
	"errors"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/models"
)

// releaseResources gives up a run's lease, target table, source connections and place in its backfill, and wakes the runs that
// wait for them.
func (d *dispatch) releaseResources(run *models.Run) {
	d.holders = nil
	run.LeaseUntil = nil
	d.wake(waitList{models.ForTarget, run.TargetKey})
	d.wakeSources(run)
	if run.BackfillID != nil {
		d.wake(waitListFor(models.ForBackfill, *run.BackfillID))
	}
}

// finishRun gives a run its final status, and starts or skips what depends on it. A skipped run is left in the wait list stays,
// from which it is revived if its upstream job succeeds later.
func (d *dispatch) finishRun(run *models.Run, status models.Status, stays waitList, more ...string) error {
	// Wake the runs that wait for the target before the job's own next run, so that a daily run can go between two runs of a
	// backfill.
	d.releaseResources(run)
	d.wake(waitListFor(models.ForEarlierRun, run.ID))
	run.Status, run.WaitsFor, run.WaitKey, run.RetryAt, run.FinishedAt = status, stays.WaitsFor, stays.WaitKey, nil, new(d.now)
	if err := d.save(run, more...); err != nil {
		return err
	}
	job, err := d.job(run.JobID)
	if err != nil {
		return err
	}
	finished := *run
	finished.Job = job
	d.finished = append(d.finished, finished)
	if job.Streams() {
		if err := d.rescheduleStream(job, run); err != nil {
			return err
		}
	}
	if run.Task != engine.Sync {
		return d.releaseFollowers(job, run)
	}
	if err := errors.Join(d.markLast(run), d.updateDailyStatus(job, run.BusinessDate)); err != nil {
		return err
	}
	return errors.Join(d.notifyNextDate(job, run), d.notifyDownstream(job, run))
}

// notifyDownstream starts, skips or revives the runs of downstream jobs, according to how an upstream run ended.
func (d *dispatch) notifyDownstream(job *models.Job, run *models.Run) error {
	downstreams, err := d.downstreams(job)
	if err != nil || len(downstreams) == 0 {
		return err
	}
	d.wake(waitListFor(models.ForUpstream, job.ID))
	if run.Status == models.Succeeded {
		skipped := d.waitingIn(waitListFor(models.ForRecovery, job.ID))
		if !catchesUp(job.Spec) {
			skipped = skipped.Where("business_date = ?", run.BusinessDate)
		}
		if err := each(skipped, d.revive); err != nil {
			return err
		}
	}
	for _, downstream := range downstreams {
		if run.Status == models.Succeeded {
			// If the downstream job has already run for this date, its result is now out of date.
			if err := d.updateDailyStatus(downstream, run.BusinessDate); err != nil {
				return err
			}
		}
		// A backfill plans the runs of its downstream jobs in advance, so its runs start no others.
		if !follows(downstream) || run.BackfillID != nil {
			continue
		}
		if err := d.startFollower(downstream, run); err != nil {
			return err
		}
	}
	return nil
}

// revive dispatches a run that was skipped for a failed upstream job or previous date, unless the run is still blocked or no
// longer needed.
func (d *dispatch) revive(run *models.Run) error {
	job, err := d.job(run.JobID)
	if err != nil {
		return err
	}
	again, err := d.findDuplicate(job, run, func(other models.Run) bool {
		return other.ID > run.ID && other.Trigger != models.BySchedule && other.Status != models.Skipped
	})
	if err != nil {
		return err
	}
	stale, err := d.isSuperseded(job, run)
	if err != nil {
		return err
	}
	found, err := d.checkUpstreams(job, run)
	if found == nil && err == nil {
		found, err = d.checkPrevious(job, run)
	}
	switch {
	case err != nil:
		return err
	case again != nil || stale || job.Paused:
		run.WaitsFor, run.WaitKey = "", ""
	case found != nil && found.skip:
		run.WaitKey, run.Reason = found.WaitKey, found.reason
	default:
		d.markForDispatch(run)
	}
	return d.save(run)
}

// isSuperseded reports whether a run would overwrite the rows of a later business date with those of an earlier one.
func (d *dispatch) isSuperseded(job *models.Job, run *models.Run) (bool, error) {
	if !overwrites(job.Spec) || catchesUp(job.Spec) {
		return false, nil
	}
	return exists(d.syncsFor(run, job).Where("status IN ? AND scheduled_at > ?", append(activeStatuses, models.Succeeded), run.ScheduledAt))
}

// startFollower creates the run of a downstream job that has no schedule of its own. After a scheduled upstream run has failed, it
// still creates a run, to be skipped, so that the date shows why it is missing.
func (d *dispatch) startFollower(job *models.Job, upstream *models.Run) error {
	if upstream.Status != models.Succeeded && !automatic(upstream) {
		return nil
	}
	if upstream.Early && duplicatesOnRerun(job) {
		// A date is appended only once, so wait for the upstream run that covers the whole date.
		return nil
	}
	at, err := timeAfter(job, upstream.BusinessDate, upstream.ScheduledAt)
	if err != nil {
		return err
	}
	run := newRun(job, models.ByUpstream, at)
	run.Priority, run.Early, run.CreatedAt = upstream.Priority, upstream.Early, d.now
	if wanted, err := d.needsFollowerRun(job, run, upstream); !wanted {
		return err
	}
	return d.add(run)
}

// timeAfter returns the scheduled time of a downstream run. That is the upstream run's time, unless it belongs to another business
// date in the downstream job's time zone.
func timeAfter(job *models.Job, date string, at time.Time) (time.Time, error) {
	if at = at.In(job.Zone()); params.BusinessDate(at) == date {
		return at, nil
	}
	return params.ScheduledFor(date, job.Zone())
}

func (d *dispatch) needsFollowerRun(job *models.Job, run, upstream *models.Run) (bool, error) {
	// Look for a waiting run first, because that is cheap, and each of a migration's many jobs may get here in turn.
	waiting, err := d.findDuplicate(job, run, func(other models.Run) bool { return other.Attempt == 0 && !other.Status.Finished() })
	if waiting != nil || err != nil {
		return false, err
	}
	found, err := d.checkUpstreams(job, run)
	succeeded, skip := upstream.Status == models.Succeeded, found != nil && found.skip
	// Record a skipped run only in the daily routine. A backfill of one upstream job would otherwise leave one for every date that
	// another upstream job lacks.
	routine := automatic(upstream) && upstream.Priority != backfillPriority && !upstream.Early
	// A failed upstream run is recorded as a skipped run. A successful one starts a run, unless that would only be skipped.
	wanted := skip
	if succeeded {
		wanted = !skip || routine
	}
	if err != nil || !wanted {
		return false, err
	}
	existing, err := d.findDuplicate(job, run, func(other models.Run) bool {
		return other.Attempt == 0 && skip && other.WaitsFor == models.ForRecovery
	})
	if existing != nil || err != nil {
		return false, err
	}
	if repeats, err := d.repeatsAppend(job, run); repeats || err != nil {
		return false, err
	}
	stale, err := d.isSuperseded(job, run)
	return err == nil && !stale, err
}

// callHooks calls the OnFinished hooks for each run that this transaction finished, and purges each deleted job whose last run has
// ended.
func (d *dispatch) callHooks() error {
	for _, run := range d.finished {
		if run.Job.DeletedAt.Valid {
			if err := d.purge(run.JobID); err != nil {
				return err
			}
			continue
		}
		for _, hook := range d.runner.hooks {
			err := d.tx.Transaction(func(tx *gorm.DB) error { return d.runner.catchPanic(func() error { return hook(tx, run) }) })
			if err != nil {
				d.runner.Logger.Error("a hook failed", "run", run.ID, "error", err)
			}
		}
	}
	return nil
}
