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

// evaluator is some jobs, and those upstream of any that has no schedule, ready to be judged. Its cost follows their number,
// not that of all jobs or runs.
type evaluator struct {
	tx  *gorm.DB
	now time.Time
	// ids are those that were asked for and exist.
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

// scheduleDate is a date of a schedule, which the jobs of a migration share by the hundred.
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

// load returns the upstream jobs that must be loaded next.
func (r *evaluator) load(ids []int64) (next []int64, err error) {
	jobs, err := app.FindByIDs[models.Job](r.tx.Select("id", "name", "spec", "paused", "source_id", "target_id", "created_at", "difference", "differing", "difference_run_id", "lost"), "id IN ?", ids)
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
		if r.jobs[job.ID] = job; job.Spec.Schedule == "" && len(job.Spec.After) > 0 {
			followers = append(followers, job.ID)
		}
	}
	links, err := app.FindByIDs[models.Dependency](r.tx, "job_id IN ?", followers)
	for _, link := range links {
		if r.upstreams[link.JobID] = append(r.upstreams[link.JobID], link.UpstreamID); r.jobs[link.UpstreamID] == nil {
			next = append(next, link.UpstreamID)
		}
	}
	return next, err
}

// due returns the first time at which a job is expected to run for a date, or zero. One with no schedule is due when
// the last of its upstream jobs is.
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
	// A job made during the day is due at the first of that day's times that it could keep.
	if first.Before(job.CreatedAt) && job.CreatedAt.Sub(first) < 24*time.Hour {
		if next := runner.ScheduleOf(job.Spec, zone).Next(job.CreatedAt); next.YearDay() == first.YearDay() {
			return next
		}
	}
	return first
}

// statuses judges jobs for dates, which are in order. It returns all of the first job's, then the next one's.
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
	settled, open := map[jobDate]*models.JobDay{}, map[jobDate]*models.Run{}
	for i, day := range days {
		settled[jobDate{day.JobID, day.BusinessDate}] = &days[i]
	}
	for i, run := range unfinished {
		open[jobDate{run.JobID, run.BusinessDate}] = &unfinished[i]
	}
	statuses := make([]JobDate, 0, len(ids)*len(dates))
	for _, id := range ids {
		for _, date := range dates {
			key := jobDate{id, date}
			found := dateFacts{job: r.jobs[id], now: r.now, due: r.due(id, date), day: settled[key], open: open[key], covered: loadedUntil[id] > date}
			statuses = append(statuses, found.evaluate(date))
		}
	}
	return statuses, err
}

// loadedUntil returns the last date that succeeded, for those jobs whose success also loads the dates before it.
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
