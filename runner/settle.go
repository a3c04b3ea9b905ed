package runner

import (
	"errors"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/models"
)

// vacate gives up what a run holds, or its place in line.
func (d *dispatch) vacate(run *models.Run) {
	d.holders = nil
	run.LeaseUntil = nil
	d.stir(line{models.ForTarget, run.TargetKey})
	d.stirSources(run)
	if run.BackfillID != nil {
		d.stir(lineFor(models.ForBackfill, *run.BackfillID))
	}
}

// settle gives a run its final status. A skipped run may stay in a line.
func (d *dispatch) settle(run *models.Run, status models.Status, stays line, more ...string) error {
	// Those in line for the target go before the job's next run, so that a daily run gets in between a backfill's.
	d.vacate(run)
	d.stir(lineFor(models.ForEarlierRun, run.ID))
	run.Status, run.WaitsFor, run.WaitKey, run.RetryAt, run.FinishedAt = status, stays.WaitsFor, stays.WaitKey, nil, new(d.now)
	if err := d.save(run, more...); err != nil {
		return err
	}
	job, err := d.job(run.JobID)
	if err != nil {
		return err
	}
	settled := *run
	settled.Job = job
	d.settled = append(d.settled, settled)
	if job.Streams() {
		if err := d.settleStream(job, run); err != nil {
			return err
		}
	}
	if run.Task != engine.Sync {
		return d.releaseFollowers(job, run)
	}
	if err := errors.Join(d.markLast(run), d.sumUpDay(job, run.BusinessDate)); err != nil {
		return err
	}
	return errors.Join(d.passOnToNext(job, run), d.passOn(job, run))
}

// passOn tells the jobs downstream how a run ended.
func (d *dispatch) passOn(job *models.Job, run *models.Run) error {
	downstreams, err := d.downstreams(job)
	if err != nil || len(downstreams) == 0 {
		return err
	}
	d.stir(lineFor(models.ForUpstream, job.ID))
	if run.Status == models.Succeeded {
		skipped := d.standingIn(lineFor(models.ForRecovery, job.ID))
		if !catchesUp(job.Spec) {
			skipped = skipped.Where("business_date = ?", run.BusinessDate)
		}
		if err := each(skipped, d.revive); err != nil {
			return err
		}
	}
	for _, downstream := range downstreams {
		if run.Status == models.Succeeded {
			// A result that the downstream job has for this date is now out of date.
			if err := d.sumUpDay(downstream, run.BusinessDate); err != nil {
				return err
			}
		}
		// A backfill has made the runs of all the followers that it is to run.
		if !follows(downstream) || run.BackfillID != nil {
			continue
		}
		if err := d.follow(downstream, run); err != nil {
			return err
		}
	}
	return nil
}

// revive lets a skipped run go ahead after all, unless it is no longer wanted.
func (d *dispatch) revive(run *models.Run) error {
	job, err := d.job(run.JobID)
	if err != nil {
		return err
	}
	again, err := d.twin(job, run, func(other models.Run) bool {
		return other.ID > run.ID && other.Trigger != models.BySchedule && other.Status != models.Skipped
	})
	if err != nil {
		return err
	}
	stale, err := d.overtaken(job, run)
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
		d.offer(run)
	}
	return d.save(run)
}

// overtaken reports whether a run would put an older date's rows in place of a newer one's.
func (d *dispatch) overtaken(job *models.Job, run *models.Run) (bool, error) {
	if !overwrites(job.Spec) || catchesUp(job.Spec) {
		return false, nil
	}
	return exists(d.syncsFor(run, job).Where("status IN ? AND scheduled_at > ?", append(holding, models.Succeeded), run.ScheduledAt))
}

// follow makes the run of a job that has no schedule of its own. After an automatic run it makes one even if that must
// be skipped, so that the date shows why it is missing.
func (d *dispatch) follow(job *models.Job, upstream *models.Run) error {
	if upstream.Status != models.Succeeded && !automatic(upstream) {
		return nil
	}
	if upstream.Early && appendsBlindly(job) {
		// The date's rows are added once, after the upstream's run for the whole date.
		return nil
	}
	at, err := timeAfter(job, upstream.BusinessDate, upstream.ScheduledAt)
	if err != nil {
		return err
	}
	run := newRun(job, models.ByUpstream, at)
	run.Priority, run.Early, run.CreatedAt = upstream.Priority, upstream.Early, d.now
	if wanted, err := d.wantsFollowing(job, run, upstream); !wanted {
		return err
	}
	return d.add(run)
}

// timeAfter gives a follower its upstream's scheduled time, unless in the follower's zone that is of another date.
func timeAfter(job *models.Job, date string, at time.Time) (time.Time, error) {
	if at = at.In(job.Zone()); params.BusinessDate(at) == date {
		return at, nil
	}
	return params.ScheduledFor(date, job.Zone())
}

func (d *dispatch) wantsFollowing(job *models.Job, run, upstream *models.Run) (bool, error) {
	// This is asked first because it is cheap, and each of a migration's many jobs may ask in turn.
	waiting, err := d.twin(job, run, func(other models.Run) bool { return other.Attempt == 0 && !other.Status.Finished() })
	if waiting != nil || err != nil {
		return false, err
	}
	found, err := d.checkUpstreams(job, run)
	succeeded, skip := upstream.Status == models.Succeeded, found != nil && found.skip
	// A backfill of one upstream job is no reason to tell, date by date, of the others.
	routine := automatic(upstream) && upstream.Priority != backfillPriority && !upstream.Early
	if err != nil || !succeeded && !skip || succeeded && skip && !routine {
		return false, err
	}
	existing, err := d.twin(job, run, func(other models.Run) bool { return other.Attempt == 0 && skip && other.WaitsFor == models.ForRecovery })
	if existing != nil || err != nil {
		return false, err
	}
	if repeats, err := d.repeatsAppend(job, run); repeats || err != nil {
		return false, err
	}
	stale, err := d.overtaken(job, run)
	return err == nil && !stale, err
}

// announce calls the hooks, and removes each deleted job whose last run has ended.
func (d *dispatch) announce() error {
	for _, run := range d.settled {
		if run.Job.DeletedAt.Valid {
			if err := d.purge(run.JobID); err != nil {
				return err
			}
			continue
		}
		for _, hook := range d.runner.hooks {
			err := d.tx.Transaction(func(tx *gorm.DB) error { return d.runner.contain(func() error { return hook(tx, run) }) })
			if err != nil {
				d.runner.Logger.Error("a hook failed", "run", run.ID, "error", err)
			}
		}
	}
	return nil
}
