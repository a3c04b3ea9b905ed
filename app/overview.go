package app

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

// Days is how jobs stand for business dates.
type Days struct {
	app   *App
	owner string
}

// Days returns the overview, the grid and the volumes.
func (a *App) Days() Days { return Days{app: a} }

// OwnedBy narrows the overview to one owner's jobs, unless owner is empty.
func (s Days) OwnedBy(owner string) Days { return Days{s.app, normalLogin(owner)} }

func ownedBy(tx *gorm.DB, owner string) *gorm.DB { return whereSet(tx, "owner = ?", owner) }

// Overview answers whether a business date's data is complete.
type Overview struct {
	Date string `json:"business_date"`
	// Complete is set if every job that is due, or was run, has loaded the date.
	Complete bool             `json:"complete"`
	Counts   map[Standing]int `json:"counts"`
	// Groups holds the jobs that are not plainly loaded, by standing and cause, those that most need a person first.
	Groups []Group `json:"groups"`
	// Undecided is the jobs whose column changes wait for a decision.
	Undecided []JobDate `json:"undecided"`
	// FailingStreams is the real-time jobs that are failing now, whether or not they have loaded the date.
	FailingStreams []Stream `json:"failing_streams,omitempty"`
	// Partial is the jobs whose success does not show that every row is equal.
	Partial Comparisons `json:"partial,omitzero"`
	// Usage is the sum of every attempt for the date. One owner's overview has none.
	Usage engine.Usage `json:"usage"`
}

// Due counts the jobs that the date needs, and those of them that have loaded it.
func (o Overview) Due() (due, loaded int) {
	for standing, count := range o.Counts {
		if standing != NotDue {
			due += count
		}
		if standing.Complete() {
			loaded += count
		}
	}
	return due, loaded
}

// Overview judges every job for a date, as YYYYMMDD, or if that is empty for yesterday in each one's zone.
func (s Days) Overview(ctx context.Context, date string) (Overview, error) {
	roll, dates, err := s.open(ctx, "date", date)
	if err != nil {
		return Overview{}, err
	}
	overview := Overview{Date: dates[0].date, Counts: map[Standing]int{}}
	var notable []JobDate
	for _, part := range dates {
		standings, notDue, err := roll.unclear(part)
		if err != nil {
			return overview, err
		}
		overview.Counts[Loaded] += part.jobs - len(standings) - notDue
		if notDue > 0 {
			overview.Counts[NotDue] += notDue
		}
		for _, standing := range standings {
			overview.Counts[standing.Standing]++
			if !slices.Contains([]Standing{Loaded, Covered, NotDue}, standing.Standing) {
				notable = append(notable, standing)
			}
		}
	}
	if err := roll.explain(ctx, notable); err != nil {
		return overview, err
	}
	due, loaded := overview.Due()
	overview.Complete, overview.Groups = due == loaded, groupByCause(notable)
	if overview.Partial, err = comparisonsOf(ownedBy(roll.tx, s.owner)); err != nil {
		return overview, err
	}
	if s.owner == "" {
		if overview.Usage, err = models.UsageOn(roll.tx, overview.Date); err != nil {
			return overview, err
		}
	}
	if overview.FailingStreams, err = s.app.Streams().failing(roll.tx, s.owner); err != nil {
		return overview, err
	}
	overview.Undecided, err = undecided(ownedBy(roll.tx, s.owner), overview.Date)
	return overview, err
}

// dateOfJobs is a business date, with the connections for whose jobs it is meant. None stands for all.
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

// open checks who asks and for which date. With none, it returns each zone's yesterday, that of most jobs first.
func (s Days) open(ctx context.Context, path, date string) (*roll, []dateOfJobs, error) {
	var problems fault.Fields
	businessDate(&problems, path, date)
	if err := cmp.Or(allow(ctx, models.Viewer), problems.Err()); err != nil {
		return nil, nil, err
	}
	roll, err := s.app.roll(ctx, nil)
	if err != nil {
		return nil, nil, err
	}
	byDate, hasUploads := map[string][]int64{}, false
	for id, connection := range roll.connections {
		// No date waits for an upload, and the person who sends one sees how it ends.
		if connection.Spec.Driver().Uploads {
			hasUploads = true
			continue
		}
		own := cmp.Or(date, params.BusinessDate(roll.now.In(connection.Spec.Zone())))
		byDate[own] = append(byDate[own], id)
	}
	if len(byDate) == 0 {
		byDate[cmp.Or(date, params.BusinessDate(roll.now))] = nil
	}
	var dates []dateOfJobs
	for _, own := range slices.Sorted(maps.Keys(byDate)) {
		part, jobs := dateOfJobs{date: own, owner: s.owner}, int64(0)
		if len(byDate) > 1 || hasUploads {
			part.connections = byDate[own]
		}
		if err := part.query(roll.tx).Count(&jobs).Error; err != nil {
			return nil, nil, err
		}
		part.jobs = int(jobs)
		dates = append(dates, part)
	}
	slices.SortStableFunc(dates, func(a, b dateOfJobs) int { return b.jobs - a.jobs })
	return roll, dates, nil
}

// unclearJobs finds the jobs that have not plainly loaded a date. Those that are plainly not due, with no run for it
// and no schedule of their own or upstream, share one row whose id is 0. The literals let both databases use the partial
// index job_days_clean. Each part of judged is drawn from a small set, lest PostgreSQL think it worth compiling.
const unclearJobs = `WITH RECURSIVE
	unfinished(id) AS (SELECT job_id FROM runs WHERE status IN @unfinished AND business_date = @date AND task = @task),
	flawed(id) AS (SELECT id FROM jobs JOIN (@jobs) AS own USING (id) WHERE difference IS NOT NULL OR lost IS NOT NULL),
	unclear(id) AS (@jobs
		EXCEPT SELECT job_id FROM job_days WHERE business_date = @date AND status = 'succeeded' AND NOT warning
		UNION SELECT id FROM unfinished JOIN (@jobs) AS own USING (id)
		UNION SELECT id FROM flawed),
	followers(id) AS (SELECT job_id FROM dependencies JOIN jobs ON id = upstream_id WHERE (spec LIKE @scheduled OR id IN (SELECT job_id FROM streams))
		UNION SELECT job_id FROM dependencies JOIN followers ON id = upstream_id),
	judged(id) AS (SELECT id FROM unclear JOIN jobs USING (id) WHERE NOT paused AND (spec LIKE @scheduled OR id IN (SELECT job_id FROM streams))
		UNION SELECT id FROM unclear JOIN job_days ON job_id = id AND business_date = @date
		UNION SELECT id FROM unclear WHERE id IN (SELECT id FROM followers)
		UNION SELECT id FROM unfinished UNION SELECT id FROM flawed)
SELECT coalesce(judged.id, 0) AS id, count(*) AS jobs FROM unclear LEFT JOIN judged USING (id) GROUP BY 1 ORDER BY 1`

// unclear judges the jobs that are neither plainly loaded nor plainly not due, and counts the latter. The database
// sorts them out, so the many that are well or idle cost next to nothing.
func (r *roll) unclear(part dateOfJobs) (standings []JobDate, notDue int, err error) {
	var rows []struct {
		ID   int64
		Jobs int
	}
	err = r.tx.Raw(unclearJobs, map[string]any{
		"jobs": part.query(r.tx).Select("id"), "date": part.date, "unfinished": models.Unfinished, "task": engine.Sync, "scheduled": `%"schedule":%`,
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
	standings, err = r.standings(r.ids, part.date)
	return standings, notDue, err
}

// explain gives standings their runs, and the causes that those hold.
func (r *roll) explain(ctx context.Context, standings []JobDate) error {
	byRun := map[int64]*JobDate{}
	for i, standing := range standings {
		if standing.RunID != 0 {
			byRun[standing.RunID] = &standings[i]
		}
	}
	runs, err := findByIDs[models.Run](r.tx.Select("id", "job_id", "task", "business_date", "status", "waits_for", "reason", "error", "result"), "id IN ?", slices.Collect(maps.Keys(byRun)))
	if err == nil {
		err = present(ctx, r.tx, pointersTo(runs)...)
	}
	for i := range runs {
		run, standing := &runs[i], byRun[runs[i].ID]
		run.Job, standing.Run = r.jobs[run.JobID], run
		switch {
		case standing.Standing == Late || standing.Standing == Differs:
		case run.Status == models.Failed && run.Error != nil:
			standing.Cause = run.Error.Message
		case run.WaitsFor == models.ForRetry && run.Error != nil:
			standing.Cause = joined(run.Error.Message, run.Reason)
		case standing.Standing == Notices && run.Result != nil && len(run.Result.Notices) > 0:
			standing.Cause = run.Result.Notices[0]
		case run.Status == models.Skipped || run.Status == models.Cancelled:
			standing.Cause = run.Reason
		}
	}
	return err
}

func undecided(tx *gorm.DB, date string) ([]JobDate, error) {
	var jobs []models.Job
	err := tx.Select("name", "changes").Where("id IN (SELECT id FROM jobs WHERE changes IS NOT NULL)").Find(&jobs).Error
	waiting := make([]JobDate, len(jobs))
	for i, job := range jobs {
		waiting[i] = JobDate{Job: job.Name, Date: date, Standing: Waiting, Cause: describeChanges(job.Changes)}
	}
	slices.SortFunc(waiting, byJob)
	return waiting, err
}

func yesterdayOf(job models.Job, now time.Time) string {
	return params.BusinessDate(now.In(job.Zone()))
}

// daysUpTo returns count business dates, of which a valid one is the last.
func daysUpTo(last string, count int) []string {
	end, _ := time.Parse(params.DateLayout, last)
	dates := make([]string, count)
	for i := range dates {
		dates[i] = end.AddDate(0, 0, i+1-count).Format(params.DateLayout)
	}
	return dates
}
