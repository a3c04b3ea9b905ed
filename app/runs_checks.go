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

// RunsWithChecks selects the finished runs of a job that came to its checks.
func RunsWithChecks(tx *gorm.DB, job models.Job) *gorm.DB {
	ended := []models.Status{models.Succeeded, models.Failed}
	return tx.Model(&models.Run{}).Where("job_id = ? AND status IN ? AND result LIKE ?", job.ID, ended, `%"checks":[%`)
}

func failedCheck(problem *fault.Error) bool { return problem != nil && problem.Code == check.Failed }

// brokenCheck says why a check keeps a date from being ready, whatever succeeded before. That is so while the last run
// that judged the date has failed, or while the table that all dates share is known to break a check.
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
	// A run that was stopped before its write says nothing of the table.
	wrote := last(RunsWithChecks(tx, job).Where("status = ? OR result LIKE ?", models.Succeeded, `%"written":true%`))
	switch {
	case failedCheck(wrote.Error):
		why = wrote.Error.Message
	case failedCheck(ofDate.Error) && (ofDate.ID > wrote.ID || job.Spec.FiltersByDate()):
		why = ofDate.Error.Message
	}
	return why, err
}
