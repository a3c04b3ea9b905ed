package runner

import (
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/check"
	"github.com/maxsync/maxsync/models"
)

// A stream's runs count as no date's sync, so the jobs that follow it would not hear that one has failed a check.

// streamFailsCheck reports whether the last word on a job's table is that of a stream's run which failed a check.
func (d *dispatch) streamFailsCheck(job *models.Job) (bool, error) {
	if len(job.Spec.Checks) == 0 || !job.Streams() {
		return false, nil
	}
	loads := d.runs().Select("task", "error").Where("job_id = ? AND task IN ?", job.ID, []engine.Task{engine.Sync, engine.Stream})
	decided := loads.Where("status = ? OR status = ? AND error LIKE ?", models.Succeeded, models.Failed, `%"code":"`+check.Failed+`"%`)
	last, err := first[models.Run](decided.Order("id DESC"))
	return last != nil && last.Task == engine.Stream && last.Error != nil && last.Error.Code == check.Failed, err
}

// releaseFollowers lets the runs go ahead that a stream's failed check has held back.
func (d *dispatch) releaseFollowers(job *models.Job, run *models.Run) error {
	if run.Task != engine.Stream || run.Status != models.Succeeded {
		return nil
	}
	return each(d.standingIn(lineFor(models.ForRecovery, job.ID)), d.revive)
}
