package app

import (
	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine/check"
	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// RunsWithChecks selects a job's finished runs that got far enough to evaluate its quality checks.
func RunsWithChecks(tx *gorm.DB, job models.Job) *gorm.DB {
	ended := []models.Status{models.Succeeded, models.Failed}
	return tx.Model(&models.Run{}).Where("job_id = ? AND status IN ? AND result LIKE ?", job.ID, ended, `%"checks":[%`)
}

func failedCheck(problem *fault.Error) bool { return problem != nil && problem.Code == check.Failed }

// brokenCheck returns the message of a failed quality check that makes a business date not ready, even if an earlier run
// succeeded. That happens when the date's last run failed a check, or when all dates share one table and the last write to it
// failed a check.
func brokenCheck(tx *gorm.DB, job models.Job, date string) (why i18n.Text, err error) {
	if len(job.Spec.Checks) == 0 {
		return why, nil
	}
	last := func(query *gorm.DB) (run models.Run) {
		if err == nil {
			err = query.Select("id", "business_date", "result", "error").Order("id DESC").Limit(1).Find(&run).Error
		}
		return run
	}
	ofDate := last(RunsWithChecks(tx, job).Where("business_date = ?", date))
	if params.Varies(job.Spec.Target.Partition, job.Spec.Params) || job.Spec.Mode == spec.SQL {
		if failedCheck(ofDate.Error) {
			why = ofDate.Error.Message
		}
		return why, err
	}
	// A run that failed a check before writing left the table unchanged, so only runs that wrote are considered here.
	wrote := last(RunsWithChecks(tx, job).Where("status = ? OR result LIKE ?", models.Succeeded, `%"written":true%`))
	notSuperseded := ofDate.ID > wrote.ID || job.Spec.FiltersByDate()
	switch {
	case failedCheck(wrote.Error):
		why = wrote.Error.Message
	case failedCheck(ofDate.Error) && notSuperseded:
		why = ofDate.Error.Message
	}
	return why, err
}
