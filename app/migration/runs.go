package migration

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/fault/retry"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/runner"
)

// RunRequest asks for a run of each of a migration's jobs. The task rebuild applies only to the jobs that need a rebuild.
type RunRequest struct {
	app.RunRequest
	// Failed limits the request to the tables whose last sync did not succeed. If Date is empty, each table runs for the date of
	// that sync.
	Failed bool `json:"failed,omitempty"`
	// Differing limits the request to the tables that are known to differ from their sources.
	Differing bool `json:"differing,omitempty"`
	// Jobs, if not empty, limits the request to the jobs with these names.
	Jobs []string `json:"jobs,omitempty"`
}

// Round identifies the runs that one request created for a migration: for each job, its last run of Task with an id from First to
// Last.
type Round struct {
	Task  engine.Task `json:"task" form:"task"`
	First int64       `json:"first" form:"first"`
	Last  int64       `json:"last" form:"last"`
}

// RoundStatus is the progress of a Round.
type RoundStatus struct {
	Round
	Tally
	// Failures lists the runs that did not succeed, and Notices the runs that succeeded with a warning. Both are empty until all
	// runs have finished.
	Failures, Notices []models.Run
}

// Start creates runs for a migration's jobs. If no table needs a run, the round's Total is 0.
func (s Service) Start(ctx context.Context, name string, request RunRequest) (status RoundStatus, err error) {
	err = s.change(ctx, name, func(tx *gorm.DB, saved models.Migration) error {
		byTime, err := jobsToRun(tx, saved.ID, request)
		if err != nil {
			return err
		}
		for _, when := range slices.SortedFunc(maps.Keys(byTime), func(a, b runTime) int { return a.depth - b.depth }) {
			ids := byTime[when]
			order := runner.Request{
				Task: request.Task, Date: when.date, At: when.at, From: request.From, To: request.To,
				Agreed: request.Agreed, WithFollowers: request.WithFollowers, By: app.Actor(ctx).Login,
			}
			runs, err := s.app.Runner.Enqueue(tx, order, ids...)
			if err != nil {
				return err
			}
			for _, run := range runs[:len(ids)] {
				status.add(run.Status, 1, 0)
				if status.First == 0 {
					status.First = run.ID
				}
				status.Round = Round{Task: run.Task, First: min(status.First, run.ID), Last: max(status.Last, run.ID)}
			}
		}
		return s.app.Record(tx, app.AreaMigration, saved.Name,
			"Started %d {run|runs} (%s). %s", status.Total, i18n.New(app.TaskNames[status.Task]), app.DescribeConsent(request.Agreed))
	})
	return status, err
}

// runTime groups the jobs that can be enqueued together. date is the business date, or empty for yesterday. at is set only when a
// failed run is repeated, and is that run's scheduled time.
type runTime struct {
	date string
	at   time.Time
	// depth is the jobs' depth in the dependency graph. Upstream jobs have a lower depth, and are enqueued first.
	depth int
}

// jobsToRun returns the ids of the jobs that a request selects, grouped by runTime.
func jobsToRun(tx *gorm.DB, migrationID int64, request RunRequest) (map[runTime][]int64, error) {
	query := tx.Model(&models.Job{}).Joins("LEFT JOIN runs ON runs.id = jobs.last_run_id").Where("jobs.migration_id = ?", migrationID)
	if request.Failed {
		query = query.Where("runs.status IN ?", []models.Status{models.Failed, models.Cancelled, models.Skipped})
	}
	if request.Differing {
		query = query.Where("difference IS NOT NULL")
	}
	if len(request.Jobs) > 0 {
		query = query.Where("jobs.name IN ?", request.Jobs)
	}
	if request.Task == engine.Rebuild {
		query = query.Where("lingering IS NOT NULL OR changes LIKE ?", `%"kind":"`+plan.Wider+`"%`)
	}
	var jobs []struct {
		ID          int64
		Date        string
		ScheduledAt time.Time
	}
	// Start the largest tables first, so that a large table does not begin when the others are nearly done.
	err := query.Select("jobs.id, coalesce(business_date, '') AS date, scheduled_at").
		Order("estimated_rows DESC, jobs.id").Scan(&jobs).Error
	depths, depthsErr := runner.Depths(tx)
	byTime := map[runTime][]int64{}
	for _, job := range jobs {
		when := runTime{date: request.Date, depth: depths[job.ID]}
		if request.Failed && request.Date == "" {
			when.date, when.at = job.Date, job.ScheduledAt.UTC()
		}
		byTime[when] = append(byTime[when], job.ID)
	}
	return byTime, errors.Join(err, depthsErr)
}

// roundPollInterval is the first interval at which Wait polls. Wait does not wake for each finished run, because with thousands
// of runs that would slow them down.
const roundPollInterval = 50 * time.Millisecond

// Wait returns a round's status as soon as all its runs have finished, or when the timeout passes.
func (s Service) Wait(ctx context.Context, name string, round Round, timeout time.Duration) (RoundStatus, error) {
	saved, err := s.named(ctx, models.Viewer, name)
	if err != nil {
		return RoundStatus{}, err
	}
	runs := func() *gorm.DB {
		return s.app.DB.Read(ctx).Model(&models.Run{}).Scopes(models.OfLiveJobs).
			Where("migration_id = ? AND id BETWEEN ? AND ? AND task = ? AND triggered_by = ?", saved.ID, round.First, round.Last, round.Task, models.ByHand)
	}
	end := time.Now().Add(min(timeout, app.MaxWait))
	err = retry.Poll(ctx, retry.Between(roundPollInterval, app.MaxPollInterval), func() (bool, error) {
		var open []int64
		err := runs().Where("status IN ?", models.Unfinished).Order("id DESC").Limit(1).Pluck("id", &open).Error
		return len(open) == 0 || !time.Now().Before(end), err
	})
	if err != nil {
		return RoundStatus{}, err
	}
	return roundStatus(ctx, round, func() *gorm.DB { return runs().Where("id IN (?)", runs().Select("max(id)").Group("job_id")) })
}

func roundStatus(ctx context.Context, round Round, runs func() *gorm.DB) (RoundStatus, error) {
	var groups []struct {
		Status  models.Status
		Runs    int
		Written int64
	}
	err := runs().Select("status, count(*) AS runs, sum(rows_written) AS written").Group("status").Scan(&groups).Error
	status := RoundStatus{Round: round}
	for _, group := range groups {
		status.add(group.Status, group.Runs, group.Written)
	}
	if err != nil || status.Unfinished() > 0 {
		return status, err
	}
	err = errors.Join(
		app.WithJob(runs()).Where("status <> ?", models.Succeeded).Order("id").Find(&status.Failures).Error,
		app.WithJob(runs()).Where("status = ? AND warning", models.Succeeded).Order("id").Find(&status.Notices).Error)
	for _, list := range [][]models.Run{status.Failures, status.Notices} {
		for i := range list {
			app.HideRowData(ctx, &list[i])
		}
	}
	return status, err
}

// Cancel cancels all of a migration's unfinished runs. It cancels waiting runs first, so that they do not start in place of the
// running ones.
func (s Service) Cancel(ctx context.Context, name string) error {
	var ids []int64
	err := s.change(ctx, name, func(tx *gorm.DB, saved models.Migration) error {
		err := tx.Model(&models.Run{}).Scopes(models.OfLiveJobs).
			Where("migration_id = ? AND status IN ?", saved.ID, models.Unfinished).Order("status DESC, id DESC").Pluck("id", &ids).Error
		return errors.Join(err, s.app.Record(tx, app.AreaMigration, saved.Name, "Cancelled %d {run|runs}.", len(ids)))
	})
	cancel := func(tx *gorm.DB, id int64) error {
		// A run that is not found has been deleted meanwhile, with its job.
		if err := s.app.Runner.Cancel(tx, id, app.Actor(ctx).Login); !fault.Is(err, fault.NotFound) {
			return err
		}
		return nil
	}
	for some := range slices.Chunk(ids, app.JobsPerTransaction) {
		if err == nil {
			// The audit log already says that all runs were cancelled, so this must not stop halfway if the person closes the
			// browser.
			err = s.app.DB.Tx(context.WithoutCancel(ctx), func(tx *gorm.DB) error { return app.ForEach(tx, some, cancel) })
		}
	}
	return err
}

// PreviewBackfill returns the runs that Backfill would make.
func (s Service) PreviewBackfill(ctx context.Context, name string, request app.BackfillRequest) ([]app.PlannedRun, error) {
	saved, err := s.named(ctx, models.Editor, name)
	if err != nil {
		return nil, err
	}
	ids, err := jobIDs(s.app.DB.Read(ctx), saved.ID)
	if err != nil {
		return nil, err
	}
	return s.app.Runner.PreviewBackfill(s.app.DB.Read(ctx), request.Order(ctx, ids...))
}

// Backfill runs all the jobs over a range of dates. If no date needs a run, the backfill's ID and Total are 0.
func (s Service) Backfill(ctx context.Context, name string, request app.BackfillRequest) (backfill app.Backfill, err error) {
	err = s.change(ctx, name, func(tx *gorm.DB, saved models.Migration) error {
		ids, err := jobIDs(tx, saved.ID)
		if err == nil {
			backfill, err = s.app.Backfills().StartInTx(tx, app.AreaMigration, saved.Name, request.Order(ctx, ids...))
		}
		return err
	})
	return backfill, err
}
