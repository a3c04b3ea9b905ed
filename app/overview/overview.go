// Package overview reports the status of jobs by business date: whether a date is complete, the grid of jobs and dates, row
// volumes, and the history of checks.
package overview

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

// Service reports the status of jobs by business date.
type Service struct {
	app   *app.App
	owner string
}

// New returns the overview service of an install.
func New(a *app.App) Service { return Service{app: a} }

// OwnedBy returns a Service that reports only on one person's jobs. An empty owner means all jobs.
func (s Service) OwnedBy(owner string) Service { return Service{s.app, app.NormalLogin(owner)} }

func ownedBy(tx *gorm.DB, owner string) *gorm.DB { return app.WhereSet(tx, "owner = ?", owner) }

// Summary says whether a business date's data is complete, and which jobs keep it from being complete.
type Summary struct {
	Date string `json:"business_date"`
	// Complete is true if every job that is due or was run for the date has loaded it.
	Complete bool               `json:"complete"`
	Counts   map[DateStatus]int `json:"counts"`
	// Groups holds the jobs that are due and not simply loaded, grouped by status and cause, the most urgent first.
	Groups []Group `json:"groups"`
	// Undecided is the jobs whose column changes wait for a decision.
	Undecided []JobDate `json:"undecided"`
	// FailingStreams is the real-time jobs that are failing now, whether or not they have loaded the date.
	FailingStreams []app.Stream `json:"failing_streams,omitempty"`
	// Partial summarises the jobs whose runs can succeed without comparing every row.
	Partial app.Comparisons `json:"partial,omitzero"`
	// Usage adds up the resources that all attempts for the date used. It is zero in the overview of one person's jobs.
	Usage engine.Usage `json:"usage"`
}

// Due returns how many jobs are due for the date, and how many of those jobs have loaded it.
func (o Summary) Due() (due, loaded int) {
	for status, count := range o.Counts {
		if status != NotDue {
			due += count
		}
		if status.Complete() {
			loaded += count
		}
	}
	return due, loaded
}

// Overview returns the summary of a business date, given as YYYYMMDD. An empty date means yesterday in each job's own time zone.
func (s Service) Overview(ctx context.Context, date string) (Summary, error) {
	eval, dates, err := s.open(ctx, "date", date)
	if err != nil {
		return Summary{}, err
	}
	overview := Summary{Date: dates[0].date, Counts: map[DateStatus]int{}}
	var notable []JobDate
	for _, part := range dates {
		statuses, notDue, err := eval.evaluateUnclear(part)
		if err != nil {
			return overview, err
		}
		overview.Counts[Loaded] += part.jobs - len(statuses) - notDue
		if notDue > 0 {
			overview.Counts[NotDue] += notDue
		}
		for _, status := range statuses {
			overview.Counts[status.Status]++
			if !slices.Contains([]DateStatus{Loaded, Covered, NotDue}, status.Status) {
				notable = append(notable, status)
			}
		}
	}
	if err := eval.explain(ctx, notable); err != nil {
		return overview, err
	}
	due, loaded := overview.Due()
	overview.Complete, overview.Groups = due == loaded, groupByCause(notable)
	if overview.Partial, err = app.ComparisonsOf(ownedBy(eval.tx, s.owner)); err != nil {
		return overview, err
	}
	if s.owner == "" {
		if overview.Usage, err = models.UsageOn(eval.tx, overview.Date); err != nil {
			return overview, err
		}
	}
	if overview.FailingStreams, err = s.app.Streams().Failing(eval.tx, s.owner); err != nil {
		return overview, err
	}
	overview.Undecided, err = undecided(ownedBy(eval.tx, s.owner), overview.Date)
	return overview, err
}

// dateOfJobs is a business date with the jobs that it applies to: those whose time zone comes from one of connections, or all
// jobs if connections is nil.
type dateOfJobs struct {
	date        string
	connections []int64
	owner       string
	jobs        int
}

func (d dateOfJobs) query(tx *gorm.DB) *gorm.DB {
	query := ownedBy(tx.Model(&models.Job{}), d.owner)
	if d.connections == nil {
		return query
	}
	return query.Where("coalesce(source_id, target_id) IN ?", d.connections)
}

// open checks the caller's role and validates date. If date is empty, it returns yesterday's date in each time zone, with the
// date that applies to the most jobs first.
func (s Service) open(ctx context.Context, path, date string) (*evaluator, []dateOfJobs, error) {
	var problems fault.Fields
	app.ValidateDate(&problems, path, date)
	if err := cmp.Or(app.Require(ctx, models.Viewer), problems.Err()); err != nil {
		return nil, nil, err
	}
	eval, err := newEvaluator(ctx, s.app, nil)
	if err != nil {
		return nil, nil, err
	}
	byDate, hasUploads := map[string][]int64{}, false
	for id, connection := range eval.connections {
		// Leave out upload jobs. They are never due for a date, and the person who uploads a file sees the result.
		if connection.Spec.Driver().Uploads {
			hasUploads = true
			continue
		}
		own := cmp.Or(date, params.BusinessDate(eval.now.In(connection.Spec.Zone())))
		byDate[own] = append(byDate[own], id)
	}
	if len(byDate) == 0 {
		byDate[cmp.Or(date, params.BusinessDate(eval.now))] = nil
	}
	var dates []dateOfJobs
	for _, own := range slices.Sorted(maps.Keys(byDate)) {
		part, jobs := dateOfJobs{date: own, owner: s.owner}, int64(0)
		if len(byDate) > 1 || hasUploads {
			part.connections = byDate[own]
		}
		if err := part.query(eval.tx).Count(&jobs).Error; err != nil {
			return nil, nil, err
		}
		part.jobs = int(jobs)
		dates = append(dates, part)
	}
	slices.SortStableFunc(dates, func(a, b dateOfJobs) int { return b.jobs - a.jobs })
	return eval, dates, nil
}

// unclearJobs selects the jobs that have no clean success for a date, and so need to be evaluated in Go. Jobs that are clearly
// not due, with no run for the date and no schedule of their own or upstream, are only counted, in one row whose id is 0.
//
// The literal 'succeeded' lets both databases use the partial index job_days_clean. Each part of judged selects from a small set,
// so that PostgreSQL's cost estimate stays too low to start its slow JIT compiler.
const unclearJobs = `WITH RECURSIVE
	unfinished(id) AS (SELECT job_id FROM runs WHERE status IN @unfinished AND business_date = @date AND task = @task),
	flawed(id) AS (SELECT id FROM jobs JOIN (@jobs) AS own USING (id) WHERE difference IS NOT NULL OR lost IS NOT NULL),
	unclear(id) AS (@jobs
		EXCEPT SELECT job_id FROM job_days WHERE business_date = @date AND status = 'succeeded' AND NOT warning
		UNION SELECT id FROM unfinished JOIN (@jobs) AS own USING (id)
		UNION SELECT id FROM flawed),
	followers(id) AS (SELECT job_id FROM dependencies JOIN jobs ON id = upstream_id
		WHERE (spec LIKE @scheduled OR id IN (SELECT job_id FROM streams))
		UNION SELECT job_id FROM dependencies JOIN followers ON id = upstream_id),
	judged(id) AS (SELECT id FROM unclear JOIN jobs USING (id)
		WHERE NOT paused AND (spec LIKE @scheduled OR id IN (SELECT job_id FROM streams))
		UNION SELECT id FROM unclear JOIN job_days ON job_id = id AND business_date = @date
		UNION SELECT id FROM unclear WHERE id IN (SELECT id FROM followers)
		UNION SELECT id FROM unfinished UNION SELECT id FROM flawed)
SELECT coalesce(judged.id, 0) AS id, count(*) AS jobs FROM unclear LEFT JOIN judged USING (id) GROUP BY 1 ORDER BY 1`

// evaluateUnclear returns the status of each job that is neither clearly loaded nor clearly not due, and counts the jobs that are
// not due. SQL filters out the other jobs, so thousands of healthy jobs cost almost nothing.
func (r *evaluator) evaluateUnclear(part dateOfJobs) (statuses []JobDate, notDue int, err error) {
	var rows []struct {
		ID   int64
		Jobs int
	}
	err = r.tx.Raw(unclearJobs, map[string]any{
		"jobs": part.query(r.tx).Select("id"), "date": part.date,
		"unfinished": models.Unfinished, "task": engine.Sync, "scheduled": `%"schedule":%`,
	}).Scan(&rows).Error
	var ids []int64
	for _, row := range rows {
		if row.ID == 0 {
			notDue = row.Jobs
		} else {
			ids = append(ids, row.ID)
		}
	}
	if err := cmp.Or(err, r.add(ids)); err != nil || len(r.ids) == 0 {
		return nil, notDue, err
	}
	statuses, err = r.statuses(r.ids, part.date)
	return statuses, notDue, err
}

// explain loads the Run of each status, and sets the status's Cause from that run.
func (r *evaluator) explain(ctx context.Context, statuses []JobDate) error {
	byRun := map[int64]*JobDate{}
	for i, status := range statuses {
		if status.RunID != 0 {
			byRun[status.RunID] = &statuses[i]
		}
	}
	query := r.tx.Select("id", "job_id", "task", "business_date", "status", "waits_for", "reason", "error", "result")
	runs, err := app.FindByIDs[models.Run](query, "id IN ?", slices.Collect(maps.Keys(byRun)))
	if err == nil {
		err = app.PrepareRuns(ctx, r.tx, app.PointersTo(runs)...)
	}
	for i := range runs {
		run, status := &runs[i], byRun[runs[i].ID]
		run.Job, status.Run = r.jobs[run.JobID], run
		switch {
		case status.Status == Late || status.Status == Differs:
		case run.Status == models.Failed && run.Error != nil:
			status.Cause = run.Error.Message
		case run.WaitsFor == models.ForRetry && run.Error != nil:
			status.Cause = app.JoinText(run.Error.Message, run.Reason)
		case status.Status == Notices && run.Result != nil && len(run.Result.Notices) > 0:
			status.Cause = run.Result.Notices[0]
		case run.Status == models.Skipped || run.Status == models.Cancelled:
			status.Cause = run.Reason
		}
	}
	return err
}

func undecided(tx *gorm.DB, date string) ([]JobDate, error) {
	var jobs []models.Job
	err := tx.Select("name", "changes").Where("id IN (SELECT id FROM jobs WHERE changes IS NOT NULL)").Find(&jobs).Error
	waiting := make([]JobDate, len(jobs))
	for i, job := range jobs {
		waiting[i] = JobDate{Job: job.Name, Date: date, Status: Waiting, Cause: app.DescribeColumnChanges(job.Changes)}
	}
	slices.SortFunc(waiting, byJob)
	return waiting, err
}

func yesterdayOf(job models.Job, now time.Time) string {
	return params.BusinessDate(now.In(job.Zone()))
}

// daysUpTo returns count consecutive business dates, ending with last, which must be a valid date.
func daysUpTo(last string, count int) []string {
	end, _ := time.Parse(params.DateLayout, last)
	dates := make([]string, count)
	for i := range dates {
		dates[i] = end.AddDate(0, 0, i+1-count).Format(params.DateLayout)
	}
	return dates
}
