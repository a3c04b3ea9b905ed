package app

import (
	"cmp"
	"context"
	"slices"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

// How many dates a grid or chart shows.
const (
	DefaultDays = 14
	MaxDays     = 92
)

// DateRange is some days up to a business date.
type DateRange struct {
	// To defaults to yesterday.
	To   string `form:"to"`
	Days int    `form:"days"`
}

func (s Days) dates(ctx context.Context, q DateRange) (*roll, []string, error) {
	roll, yesterdays, err := s.open(ctx, "to", q.To)
	if err != nil {
		return nil, nil, err
	}
	if q.Days < 0 || q.Days > MaxDays {
		return nil, nil, fault.At("days", "Give a number from %d to %d.", 1, MaxDays)
	}
	return roll, daysUpTo(yesterdays[0].date, cmp.Or(q.Days, DefaultDays)), nil
}

// GridQuery picks jobs, as JobQuery does, and dates.
type GridQuery struct {
	Query
	DateRange
	Migration string `form:"migration"`
	// Troubled keeps the jobs with a date in the range that failed, did not run, is late or is out of date,
	// and those with a known difference.
	Troubled bool `form:"troubled"`
}

// Grid is jobs down the side and business dates across.
type Grid struct {
	Page[GridRow]
	Dates []string `json:"dates"`
}

// GridRow has one standing for each date of its grid.
type GridRow struct {
	Job   string    `json:"job"`
	Cells []JobDate `json:"cells"`
}

// Grid returns a page of jobs, with how each stands for each date.
func (s Days) Grid(ctx context.Context, q GridQuery) (Grid, error) {
	roll, dates, err := s.dates(ctx, q.DateRange)
	if err != nil {
		return Grid{}, err
	}
	query := whereSet(roll.tx, ofMigration, q.Migration)
	if q.Troubled {
		absent, err := roll.absent(dates)
		if err != nil {
			return Grid{}, err
		}
		flawed := roll.tx.Model(&models.JobDay{}).Select("job_id").
			Where("business_date BETWEEN ? AND ? AND (status <> 'succeeded' OR outdated_by <> '')", dates[0], dates[len(dates)-1])
		query = query.Where("difference IS NOT NULL OR id IN (?) OR id IN ?", flawed, absent)
	}
	jobs, err := list[models.Job](query, jobListing, q.Query, func(tx *gorm.DB) *gorm.DB { return tx.Select("id") })
	if err != nil {
		return Grid{}, err
	}
	ids := make([]int64, len(jobs.Items))
	for i, job := range jobs.Items {
		ids[i] = job.ID
	}
	if err := roll.add(ids); err != nil {
		return Grid{}, err
	}
	standings, err := roll.standings(roll.ids, dates...)
	grid := Grid{Page: Page[GridRow]{Total: jobs.Total, Page: jobs.Page, Size: jobs.Size}, Dates: dates}
	for cells := range slices.Chunk(standings, len(dates)) {
		grid.Items = append(grid.Items, GridRow{Job: cells[0].Job, Cells: cells})
	}
	return grid, err
}

// absent returns the jobs with a date that did not run or is late. No row records those, so each job that could be due
// and that lacks a run for some date is judged.
func (r *roll) absent(dates []string) (ids []int64, err error) {
	var suspects []int64
	err = r.tx.Model(&models.Job{}).Where("NOT paused AND (spec LIKE ? OR id IN (SELECT job_id FROM dependencies))", `%"schedule":%`).
		Where("(SELECT count(*) FROM job_days WHERE job_id = jobs.id AND business_date BETWEEN ? AND ?) < ?", dates[0], dates[len(dates)-1], len(dates)).
		Pluck("id", &suspects).Error
	if err := cmp.Or(err, r.add(suspects)); err != nil {
		return nil, err
	}
	standings, err := r.standings(r.ids, dates...)
	for _, cell := range standings {
		if cell.Standing == Missing || cell.Standing == Late {
			ids = append(ids, cell.jobID)
		}
	}
	return slices.Compact(ids), err
}
