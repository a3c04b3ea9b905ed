package app

import (
	"context"
	"slices"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/check"
	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/report"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// checkDays is how many business dates a check's history has.
const checkDays = 30

// CheckHistory is how one of a job's checks came out on each recent business date.
type CheckHistory struct {
	Job   string         `json:"job"`
	ID    string         `json:"id"`
	Kind  spec.CheckKind `json:"kind"`
	Title i18n.Text      `json:"title"`
	// Days are in order, with none left out.
	Days []CheckDay `json:"days"`
}

// CheckDay is the last verdict of a business date. It has only its Date if no run of that date judged the check.
type CheckDay struct {
	Date    string         `json:"business_date"`
	RunID   int64          `json:"run_id,omitempty"`
	Verdict report.Verdict `json:"verdict,omitempty"`
	Count   int64          `json:"count"`
	Finding i18n.Text      `json:"finding,omitzero"`
}

// Last returns the latest day that has a verdict, or else the zero day.
func (h CheckHistory) Last() CheckDay {
	for _, day := range slices.Backward(h.Days) {
		if day.Verdict != "" {
			return day
		}
	}
	return CheckDay{}
}

// Checks returns the history of each check that a job has now.
func (s Days) Checks(ctx context.Context, name string) ([]CheckHistory, error) {
	job, err := s.app.Jobs().Get(ctx, name)
	if err != nil || len(job.Spec.Checks) == 0 {
		return nil, err
	}
	tx := s.app.db.Read(ctx)
	var latest []string
	if err := judgedRuns(tx, job).Order("business_date DESC").Limit(1).Pluck("business_date", &latest).Error; err != nil {
		return nil, err
	}
	dates := daysUpTo(append(latest, yesterdayOf(job, s.app.now()))[0], checkDays)
	// A stream's last run may have skipped a check, so the date's last sync counts too.
	lastOfEach := judgedRuns(tx, job).Select("max(id)").Where("business_date >= ?", dates[0]).Group("business_date, task")
	var runs []models.Run
	if err := tx.Select("id", "business_date", "result").Where("id IN (?)", lastOfEach).Order("id").Find(&runs).Error; err != nil {
		return nil, err
	}
	var all []CheckHistory
	for _, listed := range check.List(job.Spec) {
		history := CheckHistory{Job: job.Name, ID: listed.ID, Kind: listed.Kind, Title: listed.Title}
		for _, date := range dates {
			history.Days = append(history.Days, CheckDay{Date: date})
		}
		for _, run := range runs {
			day := slices.Index(dates, run.BusinessDate)
			isOwn := func(found engine.CheckResult) bool { return found.ID == listed.ID && found.Verdict != report.Skipped }
			if at := slices.IndexFunc(run.Result.Checks, isOwn); at >= 0 && day >= 0 {
				found := run.Result.Checks[at]
				history.Days[day] = CheckDay{run.BusinessDate, run.ID, found.Verdict, found.Count, found.Finding}
			}
		}
		all = append(all, history)
	}
	return all, nil
}

// judgedRuns selects the finished runs of a job that came to its checks.
func judgedRuns(tx *gorm.DB, job models.Job) *gorm.DB {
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
	ofDate := last(judgedRuns(tx, job).Where("business_date = ?", date))
	if params.Varies(job.Spec.Target.Partition, job.Spec.Params) || job.Spec.Mode == spec.SQL {
		if failedCheck(ofDate.Error) {
			why = ofDate.Error.Message
		}
		return why, err
	}
	// A run that was stopped before its write says nothing of the table.
	wrote := last(judgedRuns(tx, job).Where("status = ? OR result LIKE ?", models.Succeeded, `%"written":true%`))
	switch {
	case failedCheck(wrote.Error):
		why = wrote.Error.Message
	case failedCheck(ofDate.Error) && (ofDate.ID > wrote.ID || job.Spec.FiltersByDate()):
		why = ofDate.Error.Message
	}
	return why, err
}

// hideSamples takes from a run the rows that its checks and SELECTs gave, unless the reader may see them. The rules that
// kept values out of a sample were those of its time, so it also goes once they may have changed.
func hideSamples(ctx context.Context, run *models.Run) {
	job := run.Job
	isCurrent := job != nil && (job.SourceID == nil || job.Source != nil && run.StartedAt != nil &&
		job.Version == run.JobVersion && !job.Source.UpdatedAt.After(*run.StartedAt))
	if run.Result == nil || isCurrent && Can(ctx, models.Editor) {
		return
	}
	run.Result.Outputs = nil
	for at := range run.Result.Checks {
		run.Result.Checks[at].Sample = nil
	}
}
