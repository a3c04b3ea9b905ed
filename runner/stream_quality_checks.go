package runner

import (
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/check"
	"github.com/maxsync/maxsync/models"
)

// streamFailsCheck reports whether a stream's run has failed a quality check since the job last succeeded. Stream runs belong to
// no business date, so downstream jobs would otherwise not notice the failure.
func (d *dispatch) streamFailsCheck(job *models.Job) (bool, error) {
	if len(job.Spec.Checks) == 0 || !job.Streams() {
		return false, nil
	}
	loads := d.runs().Select("task", "error").Where("job_id = ? AND task IN ?", job.ID, []engine.Task{engine.Sync, engine.Stream})
	decided := loads.Where("status = ? OR status = ? AND error LIKE ?", models.Succeeded, models.Failed, `%"code":"`+check.Failed+`"%`)
	last, err := first[models.Run](decided.Order("id DESC"))
	return last != nil && last.Task == engine.Stream && last.Error != nil && last.Error.Code == check.Failed, err
}

// releaseFollowers revives the downstream runs that were skipped for a stream's failed check, once a run of the stream succeeds.
func (d *dispatch) releaseFollowers(job *models.Job, run *models.Run) error {
	if run.Task != engine.Stream || run.Status != models.Succeeded {
		return nil
	}
	return each(d.waitingIn(waitListFor(models.ForRecovery, job.ID)), d.revive)
}
