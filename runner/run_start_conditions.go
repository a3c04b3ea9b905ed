package runner

import (
	"slices"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// blocker is the reason why a run cannot start now, and the wait list in which the run waits for that to change.
type blocker struct {
	waitList
	reason i18n.Text
	// skip is set if waiting would not help, so the run is to be skipped.
	skip bool
}

// admit queues a waiting run for a worker, or else moves the run to the wait list of the first thing that blocks it.
func (d *dispatch) admit(run *models.Run) error {
	job, err := d.job(run.JobID)
	if err != nil {
		return err
	}
	run.TargetKey, run.SourceID, run.PeerIDs = job.TargetKey, job.SourceID, job.PeerIDs
	for _, check := range []func(*models.Job, *models.Run) (*blocker, error){
		d.checkOrder, d.checkInterrupted, d.checkRepeat, d.checkUpstreams, d.checkPrevious, d.checkTarget, d.checkBackfill, d.checkSource,
	} {
		found, err := check(job, run)
		if err != nil {
			return err
		}
		if found != nil {
			return d.hold(run, *found)
		}
	}
	return d.enqueue(run)
}

func (d *dispatch) hold(run *models.Run, by blocker) error {
	if by.skip {
		run.Reason = by.reason
		return d.finishRun(run, models.Skipped, by.waitList)
	}
	left := waitList{run.WaitsFor, run.WaitKey}
	if left == by.waitList && run.Reason.String() == by.reason.String() {
		return nil
	}
	if left.WaitsFor == models.ForSource && run.BackfillID != nil {
		d.wake(waitListFor(models.ForBackfill, *run.BackfillID))
	}
	run.WaitsFor, run.WaitKey, run.Reason, run.RetryAt = by.WaitsFor, by.WaitKey, by.reason, nil
	return d.save(run)
}

func (d *dispatch) enqueue(run *models.Run) (err error) {
	if run.Attempt == 0 && run.WaitsFor != models.ForDispatch && d.now.Sub(run.CreatedAt) > lateAfter {
		run.Notes = append(run.Notes, i18n.New("This run was held up. %s", run.Reason))
	}
	if run.DeliveryID, err = d.runner.queue.send(d.tx, run); err != nil {
		return err
	}
	run.Status, run.WaitsFor, run.WaitKey, run.RetryAt = models.Queued, models.ForWorker, "", nil
	run.Reason = i18n.New("Waiting for a free worker.")
	d.holders = append(d.holders, holder{run.TargetKey, run.SourceID, run.PeerIDs, run.Connections, 0})
	return d.save(run)
}

// checkInterrupted makes a new run wait while an interrupted run of the same job is unfinished. The job's state may hold a commit
// of the interrupted run whose outcome is still unknown.
func (d *dispatch) checkInterrupted(job *models.Job, run *models.Run) (*blocker, error) {
	if run.Attempt > 0 {
		return nil, nil
	}
	// The 0 is a literal, not a parameter, so that SQLite and PostgreSQL can use the partial index runs_begun.
	unfinished := d.runs().Where("job_id = ? AND attempt > 0 AND finished_at IS NULL", job.ID)
	begun, err := first[models.Run](unfinished.Select("id", "business_date"))
	return behind(begun), err
}

// checkOrder keeps a job's syncs in order of date. The exception is that an ordinary run never waits for a backfill's run. Each
// run waits for the run just before it, so a run that finishes wakes only one other.
func (d *dispatch) checkOrder(job *models.Job, run *models.Run) (*blocker, error) {
	if run.Task != engine.Sync || run.Attempt > 0 {
		return nil, nil
	}
	for _, status := range models.Unfinished {
		earlier, err := first[models.Run](d.syncs(job.ID).Select("id", "business_date").
			Where("status = ? AND priority <= ? AND (scheduled_at, id) < (?, ?)", status, max(run.Priority, lowPriority), run.ScheduledAt, run.ID).
			Order("scheduled_at DESC, id DESC"))
		if earlier != nil || err != nil {
			return behind(earlier), err
		}
	}
	return nil, nil
}

func behind(other *models.Run) *blocker {
	if other == nil {
		return nil
	}
	return &blocker{
		waitList: waitListFor(models.ForEarlierRun, other.ID),
		reason:   i18n.New("Waiting for run %s of this job, for business date %s.", other.ID, other.BusinessDate),
	}
}

// checkRepeat skips an append run whose rows are already in the target, because another run added them while this run waited, or
// before this run was scheduled.
func (d *dispatch) checkRepeat(job *models.Job, run *models.Run) (*blocker, error) {
	if repeats, err := d.repeatsAppend(job, run); !repeats {
		return nil, err
	}
	return &blocker{skip: true, reason: i18n.New("%s has already added the rows of business date %s.", job.Name, run.BusinessDate)}, nil
}

// repeatsAppend reports whether a run would, without consent, append rows that the job's ledger says are already loaded. The
// engine checks the ledger too, but this check lets a request be refused before a run exists.
func (d *dispatch) repeatsAppend(job *models.Job, run *models.Run) (bool, error) {
	if !duplicatesOnRerun(job) || run.Task != engine.Sync || run.Attempt > 0 || slices.Contains(run.Agreed, engine.RepeatAppend) {
		return false, nil
	}
	var stored models.Job
	if err := d.jobRow(job.ID).Select("state").Take(&stored).Error; err != nil {
		return false, err
	}
	return stored.State.HasAdded(job.Spec, run.ScheduledAt.In(job.Zone()), run.Trigger == models.BySchedule), nil
}

// findDuplicate returns the latest other run of the job that has the same task, business date and date parameters as the given
// run, and for which matches is true. It returns nil if there is none.
func (d *dispatch) findDuplicate(job *models.Job, run *models.Run, matches func(models.Run) bool) (*models.Run, error) {
	var others []models.Run
	err := d.runs().Omit("result", "steps").Where("job_id = ? AND business_date = ? AND task = ? AND id <> ?", job.ID, run.BusinessDate,
		run.Task, run.ID).
		Order("id DESC").Find(&others).Error
	for _, other := range others {
		if matches(other) && sameDataSlice(job, other.ScheduledAt, run.ScheduledAt) {
			return &other, nil
		}
	}
	return nil, err
}
