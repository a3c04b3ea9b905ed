package runner

import (
	"errors"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

// AfterRestore is the consent to add rows that an install may have added after the backup that it was restored from.
const AfterRestore = "after_restore"

const restoredSetting = "restored_at"

// Release readies a copy of an install for other processes and another queue. What was queued or running is taken up
// as soon as one starts.
func (r *Runner) Release(tx *gorm.DB) error {
	return errors.Join(
		expireAllLeases(tx, r.Now()),
		// The new queue numbers its deliveries from the start, so the old ids would name other runs' deliveries.
		tx.Model(&models.Run{}).Where("status IN ?", models.Unfinished).UpdateColumn("delivery_id", 0).Error,
		tx.Exec("UPDATE chores SET due_at = ?", r.Now()).Error,
	)
}

// Restored is Release for a backup, which knows nothing of what its install went on to write.
func (r *Runner) Restored(tx *gorm.DB) error {
	return errors.Join(
		r.Release(tx),
		models.WriteSetting(tx, restoredSetting, r.Now().Format(time.RFC3339Nano)),
		// What people agreed to was about the target as it was then.
		tx.Model(&models.Run{}).Where("status IN ?", models.Unfinished).UpdateColumn("agreed", nil).Error,
		each(tx.Unscoped().Select("id", "state"), func(job *models.Job) error {
			return tx.Unscoped().Model(job).Select("state").UpdateColumns(&models.Job{State: job.State.Restored()}).Error
		}),
	)
}

// CancelAll cancels every unfinished run.
func (r *Runner) CancelAll(tx *gorm.DB, by string) error {
	return r.within(tx, func(d *dispatch) error { return d.cancelAll(d.runs(), by) })
}

// RestoredAt returns when the install was last restored from a backup, or zero if it never was.
func RestoredAt(tx *gorm.DB) (time.Time, error) {
	setting, err := models.ReadSetting(tx, restoredSetting)
	if setting == "" {
		return time.Time{}, err
	}
	return time.Parse(time.RFC3339Nano, setting)
}

// doubtAfterRestore stops a run that would add rows which the install may have added after its backup was taken.
func (a *attempt) doubtAfterRestore(tx *gorm.DB) error {
	mode := a.job.Spec.Mode
	if mode != spec.Append && mode != spec.SQL || !a.run.Task.Loads() || slices.Contains(a.run.Agreed, AfterRestore) {
		return nil
	}
	restored, err := RestoredAt(tx)
	if err != nil || a.job.CreatedAt.After(restored) {
		return err
	}
	if a.job.Source != nil && a.job.Source.Type.HoldsFiles() {
		return a.doubtFiles(tx, restored)
	}
	if a.run.CreatedAt.After(restored) && a.run.ScheduledAt.After(restored) {
		return nil
	}
	if mode == spec.SQL {
		return a.doubtSQL(tx, restored)
	}
	return fault.New(fault.Consent, "MaxSync was restored from a backup, so it cannot tell whether this job has already added the rows of business date %s.", a.run.BusinessDate).
		WithFix("Look at the target, and agree only if the rows are not there.").WithCode(AfterRestore)
}

// doubtSQL lets go what a person has asked for since the restore. To run a SQL job, or one that it follows, is always a
// choice to repeat its SQL.
func (a *attempt) doubtSQL(tx *gorm.DB, restored time.Time) error {
	if !automatic(&a.run) && a.run.CreatedAt.After(restored) {
		return nil
	}
	if a.run.Trigger == models.ByUpstream {
		above := tx.Raw(`WITH RECURSIVE above (id) AS (SELECT upstream_id FROM dependencies WHERE job_id = ?
			UNION SELECT upstream_id FROM dependencies JOIN above ON job_id = above.id) SELECT id FROM above`, a.job.ID)
		asked, err := exists(tx.Model(&models.Run{}).Where("job_id IN (?) AND business_date = ? AND task = ?", above, a.run.BusinessDate, engine.Sync).
			Where("triggered_by IN ? AND status = ? AND created_at > ?", []models.Trigger{models.ByHand, models.ByBackfill}, models.Succeeded, restored))
		if asked || err != nil {
			return err
		}
	}
	return fault.New(fault.Consent, "MaxSync was restored from a backup, so it cannot tell whether this job's SQL has already run for business date %s.", a.run.BusinessDate).
		WithFix("If it has not, or can safely run twice, run it again. A backfill of the failed dates runs them all.").WithCode(AfterRestore)
}

// doubtFiles holds every run until one has been agreed to, since any of them would add the files that the backup does
// not know to be loaded.
func (a *attempt) doubtFiles(tx *gorm.DB, restored time.Time) error {
	since := tx.Model(&models.Run{}).Where("job_id = ? AND task = ? AND status = ? AND finished_at > ?", a.job.ID, engine.Sync, models.Succeeded, restored)
	if agreed, err := exists(since); agreed || err != nil {
		return err
	}
	if a.job.LoadsEvents() {
		return fault.New(fault.Consent, "MaxSync was restored from a backup, so it does not know which of the spool's events this job has added since then.").
			WithFix("Agree to load all that the spool holds. Any of its events that this job has loaded since the backup are added again.").WithCode(AfterRestore)
	}
	return fault.New(fault.Consent, "MaxSync was restored from a backup, so it does not know which files this job has added since then.").
		WithFix("Take away the files that the target already holds, and then agree.").WithCode(AfterRestore)
}
