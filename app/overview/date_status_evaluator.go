package overview

import (
	"cmp"
	"context"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/runner"
)

// evaluator computes the DateStatus of some jobs. It loads only those jobs, and the upstream jobs of those that have no schedule,
// so its cost does not grow with the total number of jobs or runs.
type evaluator struct {
	tx  *gorm.DB
	now time.Time
	// ids is the jobs that were last passed to add and that exist.
	ids         []int64
	jobs        map[int64]*models.Job
	connections map[int64]*models.Connection
	upstreams   map[int64][]int64
	dues        map[jobDate]time.Time
	firstTimes  map[scheduleDate]time.Time
}

type jobDate struct {
	job  int64
	date string
}

// scheduleDate is the key under which a schedule's first time for a date is cached. Hundreds of a migration's jobs share one
// schedule.
type scheduleDate struct {
	schedule, zone, date string
}

func newEvaluator(ctx context.Context, a *app.App, ids []int64) (*evaluator, error) {
	r := &evaluator{
		tx: a.DB.Read(ctx), now: a.Now(), jobs: map[int64]*models.Job{}, connections: map[int64]*models.Connection{},
		upstreams: map[int64][]int64{}, dues: map[jobDate]time.Time{}, firstTimes: map[scheduleDate]time.Time{},
	}
	var connections []models.Connection
	if err := r.tx.Select("id", "spec").Find(&connections).Error; err != nil {
		return nil, err
	}
	for i := range connections {
		r.connections[connections[i].ID] = &connections[i]
	}
	return r, r.add(ids)
}

func (r *evaluator) add(ids []int64) (err error) {
	for wanted := ids; len(wanted) > 0 && err == nil; {
		wanted, err = r.load(wanted)
	}
	r.ids = slices.DeleteFunc(slices.Clone(ids), func(id int64) bool { return r.jobs[id] == nil })
	return err
}

// load loads jobs, and returns the ids of the upstream jobs that must be loaded next.
func (r *evaluator) load(ids []int64) (next []int64, err error) {
	query := r.tx.Select("id", "name", "spec", "paused", "source_id", "target_id",
		"created_at", "difference", "differing", "difference_run_id", "lost")
	jobs, err := app.FindByIDs[models.Job](query, "id IN ?", ids)
	if err != nil {
		return nil, err
	}
	var followers []int64
	for i := range jobs {
		job := &jobs[i]
		job.Target, job.Source = r.connections[job.TargetID], r.connections[*cmp.Or(job.SourceID, &job.TargetID)]
		if r.jobs[job.ID] != nil || job.Target == nil || job.Source == nil {
			continue
		}
		r.jobs[job.ID] = job
		if job.Spec.Schedule == "" && len(job.Spec.After) > 0 {
			followers = append(followers, job.ID)
		}
	}
	links, err := app.FindByIDs[models.Dependency](r.tx, "job_id IN ?", followers)
	for _, link := range links {
		r.upstreams[link.JobID] = append(r.upstreams[link.JobID], link.UpstreamID)
		if r.jobs[link.UpstreamID] == nil {
			next = append(next, link.UpstreamID)
		}
	}
	return next, err
}

// due returns the first time at which a job is expected to run for a date, or zero if it is not expected. A job with no schedule
// is due when the last of its upstream jobs is due.
func (r *evaluator) due(id int64, date string) time.Time {
	job, key := r.jobs[id], jobDate{id, date}
	due, known := r.dues[key]
	if known || job == nil || job.Paused {
		return due
	}
	if job.Spec.Cron() != "" {
		due = r.scheduled(job, date)
	}
	for _, upstream := range r.upstreams[id] {
		if at := r.due(upstream, date); at.After(due) {
			due = at
		}
	}
	if due.Before(job.CreatedAt) {
		due = time.Time{}
	}
	r.dues[key] = due
	return due
}

func (r *evaluator) scheduled(job *models.Job, date string) time.Time {
	zone := job.Zone()
	key := scheduleDate{job.Spec.Cron(), zone.String(), date}
	first, known := r.firstTimes[key]
	if !known {
		first = runner.ScheduleOf(job.Spec, zone).DueFor(date, time.Time{})
		r.firstTimes[key] = first
	}
	// A job that was created during the day is due at the day's first scheduled time after its creation.
	if first.Before(job.CreatedAt) && job.CreatedAt.Sub(first) < 24*time.Hour {
		if next := runner.ScheduleOf(job.Spec, zone).Next(job.CreatedAt); next.YearDay() == first.YearDay() {
			return next
		}
	}
	return first
}

// statuses returns the status of each job for each date. dates must be sorted. The result has all dates of the first job, then
// all dates of the second job, and so on.
func (r *evaluator) statuses(ids []int64, dates ...string) ([]JobDate, error) {
	inRange := r.tx.Where("business_date BETWEEN ? AND ?", dates[0], dates[len(dates)-1]).Session(&gorm.Session{})
	days, err := app.FindByIDs[models.JobDay](inRange, "job_id IN ?", ids)
	if err != nil {
		return nil, err
	}
	var unfinished []models.Run
	err = inRange.Select("id", "job_id", "business_date", "status", "triggered_by", "scheduled_at", "reason").
		Where("status IN ? AND task = ?", models.Unfinished, engine.Sync).Order("scheduled_at DESC, id DESC").Find(&unfinished).Error
	if err != nil {
		return nil, err
	}
	loadedUntil, err := r.loadedUntil(ids)
	finished, open := map[jobDate]*models.JobDay{}, map[jobDate]*models.Run{}
	for i, day := range days {
		finished[jobDate{day.JobID, day.BusinessDate}] = &days[i]
	}
	for i, run := range unfinished {
		open[jobDate{run.JobID, run.BusinessDate}] = &unfinished[i]
	}
	statuses := make([]JobDate, 0, len(ids)*len(dates))
	for _, id := range ids {
		for _, date := range dates {
			key := jobDate{id, date}
			found := dateFacts{
				job: r.jobs[id], now: r.now, due: r.due(id, date),
				day: finished[key], open: open[key], covered: loadedUntil[id] > date,
			}
			statuses = append(statuses, found.evaluate(date))
		}
	}
	return statuses, err
}

// loadedUntil returns the last successful business date of each job whose runs also load all earlier dates, such as a merge job.
func (r *evaluator) loadedUntil(ids []int64) (map[int64]string, error) {
	ids = slices.DeleteFunc(slices.Clone(ids), func(id int64) bool { return !runner.CoversEarlier(r.jobs[id].Spec) })
	rows, err := app.FindByIDs[struct {
		ID   int64
		Date string
	}](r.tx.Table("jobs").Select(`id, coalesce((SELECT business_date FROM job_days WHERE job_id = jobs.id AND status = ?
		ORDER BY business_date DESC LIMIT 1), '') AS date`, models.Succeeded), "id IN ?", ids)
	until := map[int64]string{}
	for _, row := range rows {
		until[row.ID] = row.Date
	}
	return until, err
}
