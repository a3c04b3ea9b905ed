package runner

import (
	"slices"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// obstacle is why a run cannot go now.
type obstacle struct {
	line
	reason i18n.Text
	// skip is set if waiting would not help.
	skip bool
}

// admit queues a waiting run, or puts it in the line for the first thing that it lacks.
func (d *dispatch) admit(run *models.Run) error {
	job, err := d.job(run.JobID)
	if err != nil {
		return err
	}
	run.TargetKey, run.SourceID, run.PeerIDs = job.TargetKey, job.SourceID, job.PeerIDs
	for _, check := range []func(*models.Job, *models.Run) (*obstacle, error){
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

func (d *dispatch) hold(run *models.Run, by obstacle) error {
	if by.skip {
		run.Reason = by.reason
		return d.settle(run, models.Skipped, by.line)
	}
	left := line{run.WaitsFor, run.WaitKey}
	if left == by.line && run.Reason.String() == by.reason.String() {
		return nil
	}
	if left.WaitsFor == models.ForSource && run.BackfillID != nil {
		d.stir(lineFor(models.ForBackfill, *run.BackfillID))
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

// checkInterrupted lets a run that has begun end before any other of its job begins, since the job's state may hold a
// commit of that run whose outcome is unknown.
func (d *dispatch) checkInterrupted(job *models.Job, run *models.Run) (*obstacle, error) {
	if run.Attempt > 0 {
		return nil, nil
	}
	// The literal lets both databases use the partial index runs_begun.
	begun, err := first[models.Run](d.runs().Select("id", "business_date").Where("job_id = ? AND attempt > 0 AND finished_at IS NULL", job.ID))
	return behind(begun), err
}

// checkOrder keeps a job's syncs in order of date, except that none but a backfill's waits for a backfill's. Each waits for the
// one just before it, so that finishing one stirs only the next.
func (d *dispatch) checkOrder(job *models.Job, run *models.Run) (*obstacle, error) {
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

func behind(other *models.Run) *obstacle {
	if other == nil {
		return nil
	}
	return &obstacle{
		line:   lineFor(models.ForEarlierRun, other.ID),
		reason: i18n.New("Waiting for run %s of this job, for business date %s.", other.ID, other.BusinessDate),
	}
}

// checkRepeat skips an append whose rows another run added while it waited, or ahead of its schedule.
func (d *dispatch) checkRepeat(job *models.Job, run *models.Run) (*obstacle, error) {
	if repeats, err := d.repeatsAppend(job, run); !repeats {
		return nil, err
	}
	return &obstacle{skip: true, reason: i18n.New("%s has already added the rows of business date %s.", job.Name, run.BusinessDate)}, nil
}

// repeatsAppend asks the job's ledger whether a run would, without consent, add rows that are there. The engine asks it
// too, but only once the run has been made.
func (d *dispatch) repeatsAppend(job *models.Job, run *models.Run) (bool, error) {
	if !appendsBlindly(job) || run.Task != engine.Sync || run.Attempt > 0 || slices.Contains(run.Agreed, engine.RepeatAppend) {
		return false, nil
	}
	var stored models.Job
	if err := d.jobRow(job.ID).Select("state").Take(&stored).Error; err != nil {
		return false, err
	}
	return stored.State.HasAdded(job.Spec, run.ScheduledAt.In(job.Zone()), run.Trigger == models.BySchedule), nil
}

// twin returns the last other run that has the same task, date and date parameters as a run, and that matches.
func (d *dispatch) twin(job *models.Job, run *models.Run, matches func(models.Run) bool) (*models.Run, error) {
	var others []models.Run
	err := d.runs().Omit("result", "steps").Where("job_id = ? AND business_date = ? AND task = ? AND id <> ?", job.ID, run.BusinessDate, run.Task, run.ID).
		Order("id DESC").Find(&others).Error
	for _, other := range others {
		if matches(other) && sameWork(job, other.ScheduledAt, run.ScheduledAt) {
			return &other, nil
		}
	}
	return nil, err
}
