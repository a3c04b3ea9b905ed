package overview

import (
	"context"
	"slices"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/check"
	"github.com/maxsync/maxsync/engine/report"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// checkDays is how many business dates a check's history has.
const checkDays = 30

// CheckHistory is the result of one of a job's quality checks on each recent business date.
type CheckHistory struct {
	Job   string         `json:"job"`
	ID    string         `json:"id"`
	Kind  spec.CheckKind `json:"kind"`
	Title i18n.Text      `json:"title"`
	// Days has an entry for every date of the period, the oldest first.
	Days []CheckDay `json:"days"`
}

// CheckDay is a check's last result for one business date. Only Date is set if no run of that date evaluated the check.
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
func (s Service) Checks(ctx context.Context, name string) ([]CheckHistory, error) {
	job, err := s.app.Jobs().Get(ctx, name)
	if err != nil || len(job.Spec.Checks) == 0 {
		return nil, err
	}
	tx := s.app.DB.Read(ctx)
	var latest []string
	if err := app.RunsWithChecks(tx, job).Order("business_date DESC").Limit(1).Pluck("business_date", &latest).Error; err != nil {
		return nil, err
	}
	dates := daysUpTo(append(latest, yesterdayOf(job, s.app.Now()))[0], checkDays)
	// Take the last run of each task, because a real-time run may skip a check that the date's full sync evaluated.
	lastOfEach := app.RunsWithChecks(tx, job).Select("max(id)").Where("business_date >= ?", dates[0]).Group("business_date, task")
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
