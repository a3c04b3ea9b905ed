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

// AfterRestore is the consent to append rows, or run SQL, that MaxSync may already have handled after the restored backup was
// taken.
const AfterRestore = "after_restore"

const restoredSetting = "restored_at"

// Release prepares a copy of MaxSync's database for use by new processes and a new queue. The runs that were queued or running are
// recovered as soon as a runner starts.
func (r *Runner) Release(tx *gorm.DB) error {
	return errors.Join(
		expireAllLeases(tx, r.Now()),
		// The new queue numbers its deliveries from the start, so the old ids would name other runs' deliveries.
		tx.Model(&models.Run{}).Where("status IN ?", models.Unfinished).UpdateColumn("delivery_id", 0).Error,
		tx.Exec("UPDATE chores SET due_at = ?", r.Now()).Error,
	)
}

// Restored prepares a database that was restored from a backup, and so does not know what was written to the targets afterwards.
func (r *Runner) Restored(tx *gorm.DB) error {
	return errors.Join(
		r.Release(tx),
		models.WriteSetting(tx, restoredSetting, r.Now().Format(time.RFC3339Nano)),
		// Drop the consents of unfinished runs, because the targets may have changed since they were given.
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

// RestoredAt returns when the database was last restored from a backup, or zero if it never was.
func RestoredAt(tx *gorm.DB) (time.Time, error) {
	setting, err := models.ReadSetting(tx, restoredSetting)
	if setting == "" {
		return time.Time{}, err
	}
	return time.Parse(time.RFC3339Nano, setting)
}

// checkAfterRestore asks for consent before a run appends rows, or runs SQL, that may already have been handled after the restored
// backup was taken.
func (a *attempt) checkAfterRestore(tx *gorm.DB) error {
	mode := a.job.Spec.Mode
	safeToRepeat := mode != spec.Append && mode != spec.SQL
	if safeToRepeat || !a.run.Task.Loads() || slices.Contains(a.run.Agreed, AfterRestore) {
		return nil
	}
	restored, err := RestoredAt(tx)
	if err != nil || a.job.CreatedAt.After(restored) {
		return err
	}
	if a.job.Source != nil && a.job.Source.Type.HoldsFiles() {
		return a.checkFilesAfterRestore(tx, restored)
	}
	if a.run.CreatedAt.After(restored) && a.run.ScheduledAt.After(restored) {
		return nil
	}
	if mode == spec.SQL {
		return a.checkSQLAfterRestore(tx, restored)
	}
	return fault.New(fault.Consent, "MaxSync was restored from a backup, so it cannot tell whether this job has already added the rows of business date %s.", a.run.BusinessDate).
		WithFix("Look at the target, and agree only if the rows are not there.").WithCode(AfterRestore)
}

// checkSQLAfterRestore needs no consent for a run that a person has started since the restore, directly or through an upstream
// job. To start a SQL job by hand is always a choice to repeat its SQL.
func (a *attempt) checkSQLAfterRestore(tx *gorm.DB, restored time.Time) error {
	if !automatic(&a.run) && a.run.CreatedAt.After(restored) {
		return nil
	}
	if a.run.Trigger == models.ByUpstream {
		above := tx.Raw(`WITH RECURSIVE above (id) AS (SELECT upstream_id FROM dependencies WHERE job_id = ?
			UNION SELECT upstream_id FROM dependencies JOIN above ON job_id = above.id) SELECT id FROM above`, a.job.ID)
		asked, err := exists(tx.Model(&models.Run{}).
			Where("job_id IN (?) AND business_date = ? AND task = ?", above, a.run.BusinessDate, engine.Sync).
			Where("triggered_by IN ? AND status = ? AND created_at > ?", []models.Trigger{models.ByHand, models.ByBackfill},
				models.Succeeded, restored))
		if asked || err != nil {
			return err
		}
	}
	return fault.New(fault.Consent, "MaxSync was restored from a backup, so it cannot tell whether this job's SQL has already run for business date %s.", a.run.BusinessDate).
		WithFix("If it has not, or can safely run twice, run it again. A backfill of the failed dates runs them all.").WithCode(AfterRestore)
}

// checkFilesAfterRestore blocks a file job, after MaxSync is restored from a backup, until a run that a user approved succeeds.
// Any run would append again the files that were loaded after the backup was taken.
func (a *attempt) checkFilesAfterRestore(tx *gorm.DB, restored time.Time) error {
	since := tx.Model(&models.Run{}).Where("job_id = ? AND task = ? AND status = ? AND finished_at > ?", a.job.ID, engine.Sync,
		models.Succeeded, restored)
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
