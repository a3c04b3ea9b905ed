package overview

import (
	"cmp"
	"context"
	"slices"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

// The default and the largest number of dates in a grid or chart.
const (
	DefaultDays = 14
	MaxDays     = 92
)

// DateRange is a number of consecutive business dates that end with To.
type DateRange struct {
	// To defaults to yesterday.
	To   string `form:"to"`
	Days int    `form:"days"`
}

func (s Service) dates(ctx context.Context, q DateRange) (*evaluator, []string, error) {
	eval, yesterdays, err := s.open(ctx, "to", q.To)
	if err != nil {
		return nil, nil, err
	}
	if q.Days < 0 || q.Days > MaxDays {
		return nil, nil, fault.At("days", "Give a number from %d to %d.", 1, MaxDays)
	}
	return eval, daysUpTo(yesterdays[0].date, cmp.Or(q.Days, DefaultDays)), nil
}

// GridQuery selects the jobs and the dates of a Grid. Jobs are searched and sorted as in app.JobQuery.
type GridQuery struct {
	app.Query
	DateRange
	Migration string `form:"migration"`
	// Troubled keeps only the jobs that have a known difference, or a date in the range that failed, did not run, is late or is
	// out of date.
	Troubled bool `form:"troubled"`
}

// Grid is a table with a row for each job and a column for each business date.
type Grid struct {
	app.Page[GridRow]
	Dates []string `json:"dates"`
}

// GridRow is one job's status for each date of a Grid.
type GridRow struct {
	Job   string    `json:"job"`
	Cells []JobDate `json:"cells"`
}

// Grid returns a page of jobs, with each job's status for each date.
func (s Service) Grid(ctx context.Context, q GridQuery) (Grid, error) {
	eval, dates, err := s.dates(ctx, q.DateRange)
	if err != nil {
		return Grid{}, err
	}
	query := app.WhereSet(eval.tx, app.InMigration, q.Migration)
	if q.Troubled {
		absent, err := eval.absent(dates)
		if err != nil {
			return Grid{}, err
		}
		flawed := eval.tx.Model(&models.JobDay{}).Select("job_id").
			Where("business_date BETWEEN ? AND ? AND (status <> 'succeeded' OR outdated_by <> '')", dates[0], dates[len(dates)-1])
		query = query.Where("difference IS NOT NULL OR id IN (?) OR id IN ?", flawed, absent)
	}
	jobs, err := app.FindPage[models.Job](query, app.JobListing, q.Query, func(tx *gorm.DB) *gorm.DB { return tx.Select("id") })
	if err != nil {
		return Grid{}, err
	}
	ids := make([]int64, len(jobs.Items))
	for i, job := range jobs.Items {
		ids[i] = job.ID
	}
	if err := eval.add(ids); err != nil {
		return Grid{}, err
	}
	statuses, err := eval.statuses(eval.ids, dates...)
	grid := Grid{Page: app.Page[GridRow]{Total: jobs.Total, Page: jobs.Page, Size: jobs.Size}, Dates: dates}
	for cells := range slices.Chunk(statuses, len(dates)) {
		grid.Items = append(grid.Items, GridRow{Job: cells[0].Job, Cells: cells})
	}
	return grid, err
}

// absent returns the jobs that have a date which did not run or is late. The database has no row for such a date, so absent
// evaluates every job that could be due and lacks a run for some date.
func (r *evaluator) absent(dates []string) (ids []int64, err error) {
	var suspects []int64
	err = r.tx.Model(&models.Job{}).Where("NOT paused AND (spec LIKE ? OR id IN (SELECT job_id FROM dependencies))", `%"schedule":%`).
		Where("(SELECT count(*) FROM job_days WHERE job_id = jobs.id AND business_date BETWEEN ? AND ?) < ?", dates[0], dates[len(dates)-1], len(dates)).
		Pluck("id", &suspects).Error
	if err := cmp.Or(err, r.add(suspects)); err != nil {
		return nil, err
	}
	statuses, err := r.statuses(r.ids, dates...)
	for _, cell := range statuses {
		if cell.Status == Missing || cell.Status == Late {
			ids = append(ids, cell.JobID)
		}
	}
	return slices.Compact(ids), err
}
