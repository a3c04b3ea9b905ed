package overview

import (
	"context"
	"slices"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/models"
)

// DayVolume is what was loaded for one business date.
type DayVolume struct {
	Date string `json:"business_date"`
	// Loaded is false for a date with no success.
	Loaded bool `json:"loaded"`
	models.Volume
	// RunID is set in one job's volumes.
	RunID int64 `json:"run_id,omitempty"`
	// Unusual is true if the number of rows is far from Usual, which is the median of the preceding days.
	Unusual bool  `json:"unusual,omitempty"`
	Usual   int64 `json:"usual,omitempty"`
}

// Totals returns the rows and time of all jobs together, for each date.
func (s Service) Totals(ctx context.Context, q DateRange) ([]DayVolume, error) {
	eval, dates, err := s.dates(ctx, q)
	if err != nil {
		return nil, err
	}
	var totals []models.DayTotal
	err = eval.tx.Where("business_date BETWEEN ? AND ?", dates[0], dates[len(dates)-1]).Find(&totals).Error
	volumes := emptyVolumes(dates)
	for _, total := range totals {
		volumes[slices.Index(dates, total.BusinessDate)] = DayVolume{Date: total.BusinessDate, Loaded: true, Volume: total.Volume}
	}
	return volumes, err
}

// Volumes returns what one job loaded for each date.
func (s Service) Volumes(ctx context.Context, name string, q DateRange) ([]DayVolume, error) {
	job, err := s.app.Jobs().Get(ctx, name)
	if err != nil {
		return nil, err
	}
	if q.To == "" {
		q.To = yesterdayOf(job, s.app.Now())
	}
	eval, shown, err := s.dates(ctx, q)
	if err != nil {
		return nil, err
	}
	dates := daysUpTo(q.To, len(shown)+usualDays)
	// If a date's last run failed, use its last successful run, whose rows are still in the target.
	success := app.SyncsOf(eval.tx.Model(&models.Run{}), job).Select("max(id)").Where("runs.business_date = job_days.business_date AND status || '' = ?", models.Succeeded)
	var days []models.JobDay
	err = eval.tx.Select("business_date, rows_written, millis, CASE WHEN status = ? THEN run_id ELSE coalesce((?), 0) END AS run_id", models.Succeeded, success).
		Where("job_id = ? AND business_date BETWEEN ? AND ?", job.ID, dates[0], q.To).Find(&days).Error
	volumes := emptyVolumes(dates)
	for _, day := range days {
		volumes[slices.Index(dates, day.BusinessDate)] = DayVolume{
			Date: day.BusinessDate, Loaded: day.RunID != 0, Volume: day.Volume, RunID: day.RunID,
		}
	}
	markUnusual(volumes)
	return volumes[usualDays:], err
}

func emptyVolumes(dates []string) []DayVolume {
	volumes := make([]DayVolume, len(dates))
	for i, date := range dates {
		volumes[i].Date = date
	}
	return volumes
}

const (
	// A day is compared with the usualDays before it, if at least fewestUsualDays of those days were loaded.
	usualDays       = 14
	fewestUsualDays = 5
	// A day is unusual if its rows differ from the median by more than a factor of unusualFactor, and by at least unusualRows.
	unusualFactor = 3
	unusualRows   = 20
)

// markUnusual sets Usual and Unusual on each day. A day that resembles the same weekday of the week before is not unusual, which
// allows for weekends and weekly full reads.
func markUnusual(days []DayVolume) {
	far := func(a, b int64) bool {
		return max(a, b) > unusualFactor*min(a, b) && max(a, b)-min(a, b) >= unusualRows
	}
	for i := range days {
		var before []int64
		for _, day := range days[max(0, i-usualDays):i] {
			if day.Loaded {
				before = append(before, day.RowsWritten)
			}
		}
		if day := &days[i]; day.Loaded && len(before) >= fewestUsualDays {
			slices.Sort(before)
			weekly := i >= 7 && days[i-7].Loaded && !far(day.RowsWritten, days[i-7].RowsWritten)
			day.Usual = before[len(before)/2]
			day.Unusual = far(day.RowsWritten, day.Usual) && !weekly
		}
	}
}
