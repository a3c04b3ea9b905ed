package app

import (
	"context"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/runner"
)

// DefaultBackfillConcurrency is how many of a backfill's runs execute at the same time if the request does not say.
const DefaultBackfillConcurrency = runner.DefaultBackfillConcurrency

// Backfills runs jobs over ranges of business dates. Runs.List finds a backfill's runs.
type Backfills struct{ app *App }

// Backfills returns the backfills.
func (a *App) Backfills() Backfills { return Backfills{a} }

// BackfillRequest asks for runs over a range of business dates. From and To are YYYYMMDD, and both are included.
type BackfillRequest struct {
	From string `json:"from"`
	To   string `json:"to"`
	// Dates says which dates of the range to run: "missing" (the default), "failed" or "all".
	Dates       models.BackfillDates `json:"dates,omitempty"`
	Concurrency int                  `json:"concurrency,omitempty"`
	Agreed      []string             `json:"agreed,omitempty"`
	// WithFollowers also runs the downstream jobs for the same dates. It defaults to true.
	WithFollowers *bool `json:"with_followers,omitempty"`
}

// PlannedRun is a run that a backfill would make.
type PlannedRun = runner.PlannedRun

// Backfill is a saved backfill with the number of its runs in each status.
type Backfill struct {
	models.Backfill
	Counts map[models.Status]int
}

// Finished reports whether all of the backfill's runs have finished.
func (b Backfill) Finished() bool {
	return b.Counts[models.Waiting]+b.Counts[models.Queued]+b.Counts[models.Running] == 0
}

func (r BackfillRequest) Order(ctx context.Context, jobIDs ...int64) runner.BackfillRequest {
	return runner.BackfillRequest{
		JobIDs: jobIDs, From: r.From, To: r.To, Dates: r.Dates, Concurrency: r.Concurrency, Agreed: r.Agreed, By: Actor(ctx).Login,
		Alone: r.WithFollowers != nil && !*r.WithFollowers,
	}
}

// FollowersIn returns the sorted names of the downstream jobs in a backfill's plan, without duplicates.
func FollowersIn(planned []PlannedRun) (names []string) {
	for _, run := range planned {
		if run.Follower {
			names = append(names, run.Job)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Preview returns the runs that Start would make.
func (s Backfills) Preview(ctx context.Context, name string, request BackfillRequest) ([]PlannedRun, error) {
	if err := Require(ctx, models.Editor); err != nil {
		return nil, err
	}
	job, err := models.JobByName(s.app.DB.Read(ctx), name)
	if err != nil {
		return nil, err
	}
	return s.app.Runner.PreviewBackfill(s.app.DB.Read(ctx), request.Order(ctx, job.ID))
}

// Start creates the runs of a job's backfill. If no date needs a run, the returned backfill's ID and Total are 0.
func (s Backfills) Start(ctx context.Context, name string, request BackfillRequest) (backfill Backfill, err error) {
	err = s.app.changeJob(ctx, name, func(tx *gorm.DB, job models.Job) error {
		backfill, err = s.StartInTx(tx, AreaJob, job.Name, request.Order(ctx, job.ID))
		return err
	})
	return backfill, err
}

// StartInTx creates the backfill of a job or migration and writes its audit entry. The caller must have checked the role.
func (s Backfills) StartInTx(tx *gorm.DB, area Area, name string, order runner.BackfillRequest) (Backfill, error) {
	made, err := s.app.Runner.Backfill(tx, order)
	if err != nil || made.ID == 0 {
		return Backfill{Backfill: made}, err
	}
	err = s.app.Record(tx, area, name,
		"Started backfill %s, from %s to %s. %s", made.ID, made.FromDate, made.ToDate, DescribeConsent(order.Agreed))
	if err != nil {
		return Backfill{}, err
	}
	return backfillByID(tx, made.ID)
}

// Get returns one backfill.
func (s Backfills) Get(ctx context.Context, id int64) (Backfill, error) {
	if err := Require(ctx, models.Viewer); err != nil {
		return Backfill{}, err
	}
	return backfillByID(s.app.DB.Read(ctx), id)
}

func backfillByID(tx *gorm.DB, id int64) (backfill Backfill, err error) {
	backfill.Backfill, err = models.Take[models.Backfill](tx.Where("id = ?", id), "There is no backfill %s.", id)
	if err != nil {
		return backfill, err
	}
	var groups []struct {
		Status models.Status
		Runs   int
	}
	err = tx.Model(&models.Run{}).Select("status, count(*) AS runs").Where("backfill_id = ?", id).Group("status").Scan(&groups).Error
	backfill.Counts = map[models.Status]int{}
	for _, group := range groups {
		backfill.Counts[group.Status] = group.Runs
	}
	return backfill, err
}

// Wait returns a backfill as soon as it has finished, or its current state when the timeout passes.
func (s Backfills) Wait(ctx context.Context, id int64, timeout time.Duration) (backfill Backfill, err error) {
	err = s.app.await(ctx, timeout, func() (bool, error) {
		backfill, err = s.Get(ctx, id)
		return backfill.Finished(), err
	})
	return backfill, err
}

// Cancel cancels a backfill's unfinished runs.
func (s Backfills) Cancel(ctx context.Context, id int64) error {
	return s.app.Change(ctx, models.Editor, func(tx *gorm.DB) error {
		if err := s.app.Runner.CancelBackfill(tx, id, Actor(ctx).Login); err != nil {
			return err
		}
		var name string
		err := tx.Model(&models.Job{}).Select("name").Where("id = (SELECT job_id FROM backfills WHERE id = ?)", id).Scan(&name).Error
		if err != nil {
			return err
		}
		return s.app.Record(tx, AreaJob, name, "Cancelled backfill %s.", id)
	})
}
