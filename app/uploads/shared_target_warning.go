package uploads

import (
	"slices"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// sharedTarget returns a warning if an ordinary job also fills the table that a file is uploaded to. Otherwise it returns the
// zero text.
func sharedTarget(tx *gorm.DB, target spec.Connection, upload spec.Job) (i18n.Text, error) {
	var jobs []string
	targetKey := models.TargetKey(target, upload.Target.Table)
	err := tx.Model(&models.Job{}).Where("target_key = ? AND id NOT IN (?)", targetKey, app.UploadJobs(tx).Select("id")).
		Order("lower(name)").Pluck("name", &jobs).Error
	switch {
	case err != nil || len(jobs) == 0:
		return i18n.Text{}, err
	case upload.Mode == spec.Replace:
		return i18n.New("The job %s fills %s. The file would replace rows that the job loaded, and those that its source no longer has cannot be loaded again.", app.Listed(jobs), upload.Target.Table), nil
	}
	return i18n.New("The job %s fills %s. The file's rows are mixed with the job's, and its next run may remove them.", app.Listed(jobs), upload.Target.Table), nil
}

// checkSharedTarget refuses to replace the rows of a table that jobs fill, unless the person has agreed.
func checkSharedTarget(tx *gorm.DB, job models.Job, order Order) (warning i18n.Text, err error) {
	if order.Scan {
		return warning, nil
	}
	warning, err = sharedTarget(tx, job.Target.Spec, job.Spec)
	if warning.IsZero() || job.Spec.Mode != spec.Replace || slices.Contains(order.Agreed, engine.OverwriteExisting) {
		return warning, err
	}
	return warning, (&fault.Error{Kind: fault.Consent, Message: warning}).WithCode(engine.OverwriteExisting).
		WithFix("Choose another table, or agree to replace the job's rows.")
}
