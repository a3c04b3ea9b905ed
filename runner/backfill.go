package runner

import (
	"cmp"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// Defaults and limits of a backfill.
const (
	DefaultBackfillConcurrency = 2
	MaxBackfillConcurrency     = 32
	MaxBackfillDays            = 3660
	MaxBackfillRuns            = 10_000
)

// BackfillRequest asks for jobs to be run over a range of business dates.
type BackfillRequest struct {
	JobIDs []int64
	// From and To, as YYYYMMDD, are both included.
	From, To string
	// Dates says which dates of the range to run. The default is the dates that have not succeeded.
	Dates models.BackfillDates
	// Concurrency is how many runs may execute at the same time. The runs of one job always execute one at a time, in order of date.
	Concurrency int
	// Alone leaves out the downstream jobs, which are otherwise backfilled too.
	Alone  bool
	Agreed []string
	By     string
}

// PlannedRun is a run that a backfill would make.
type PlannedRun struct {
	JobID        int64     `json:"job_id"`
	Job          string    `json:"job"`
	BusinessDate string    `json:"business_date"`
	ScheduledAt  time.Time `json:"scheduled_at"`
	// Last is the status of the job's last run for BusinessDate. It is empty if there has been no run.
	Last models.Status `json:"last,omitempty"`
	// Follower is set for the run of a downstream job, which is planned only because an upstream job is backfilled.
	Follower bool `json:"follower,omitempty"`
}

// PreviewBackfill returns the runs that Backfill would make, in order of date. It only reads, so tx may be DB.Read.
func (r *Runner) PreviewBackfill(tx *gorm.DB, request BackfillRequest) (planned []PlannedRun, err error) {
	err = r.within(tx, func(d *dispatch) error {
		planned, err = d.planBackfill(request.withDefaults())
		return err
	})
	return planned, err
}

// Lacks reports whether a job still needs a run for a business date: one of the date's scheduled times has neither a successful
// run nor an unfinished one. It only reads.
func (r *Runner) Lacks(tx *gorm.DB, jobID int64, date string) (lacks bool, err error) {
	err = r.within(tx, func(d *dispatch) error {
		job, err := d.job(jobID)
		if err != nil {
			return err
		}
		missing, err := d.planDates(job, []string{date}, models.MissingDates)
		lacks = len(missing) > 0
		return err
	})
	return lacks, err
}

// Backfill creates the runs of a backfill. If no date needs a run it stores nothing, and returns a Backfill whose ID and Total are
// 0.
func (r *Runner) Backfill(tx *gorm.DB, request BackfillRequest) (models.Backfill, error) {
	request = request.withDefaults()
	backfill := models.Backfill{
		FromDate: request.From, ToDate: request.To, Dates: request.Dates, Concurrency: request.Concurrency,
		StartedBy: request.By, CreatedAt: r.Now(),
	}
	err := r.within(tx, func(d *dispatch) error {
		planned, err := d.planBackfill(request)
		if err != nil || len(planned) == 0 {
			return err
		}
		backfill.Total = len(planned)
		backfill.JobID, backfill.MigrationID = d.owners(request.JobIDs)
		if err := tx.Create(&backfill).Error; err != nil {
			return err
		}
		for _, plan := range planned {
			job := d.jobs[plan.JobID]
			run := newRun(job, models.ByBackfill, plan.ScheduledAt)
			run.BackfillID, run.Priority, run.Agreed, run.StartedBy = &backfill.ID, backfillPriority, request.Agreed, request.By
			if plan.Follower {
				// A downstream run must wait for its upstream jobs, and the consents that were given for those jobs do not cover
				// it.
				run.Trigger, run.Agreed = models.ByUpstream, nil
			}
			if err := cmp.Or(d.markEarly(job, run), d.refuseRepeat(job, run)); err != nil {
				return err
			}
			if err := d.add(run); err != nil {
				return err
			}
		}
		return nil
	})
	return backfill, err
}

// CancelBackfill cancels a backfill's unfinished runs.
func (r *Runner) CancelBackfill(tx *gorm.DB, id int64, by string) error {
	return r.within(tx, func(d *dispatch) error {
		backfill, err := models.Take[models.Backfill](tx.Where("id = ?", id), "There is no backfill %s.", id)
		if err != nil {
			return err
		}
		if open, err := exists(d.runs().Where("backfill_id = ? AND status IN ?", id, models.Unfinished)); !open {
			return err
		}
		if err := tx.Model(&backfill).Update("cancelled_at", d.now).Error; err != nil {
			return err
		}
		return d.cancelAll(d.runs().Where("backfill_id = ?", id), by)
	})
}

func (q BackfillRequest) withDefaults() BackfillRequest {
	q.Dates, q.Concurrency = cmp.Or(q.Dates, models.MissingDates), cmp.Or(q.Concurrency, DefaultBackfillConcurrency)
	return q
}

// dates validates the request, and returns every date of its range.
func (q BackfillRequest) dates() ([]string, error) {
	var problems fault.Fields
	checkRange(&problems, q.From, q.To)
	checkAgreed(&problems, q.Agreed)
	if !slices.Contains([]models.BackfillDates{models.MissingDates, models.FailedDates, models.AllDates}, q.Dates) {
		problems.Add("dates", "Choose one of: %s.", "missing, failed, all")
	}
	if q.Concurrency < 1 || q.Concurrency > MaxBackfillConcurrency {
		problems.Add("concurrency", "Give a number from %d to %d.", 1, MaxBackfillConcurrency)
	}
	if err := problems.Err(); err != nil {
		return nil, err
	}
	day, _ := time.Parse(params.DateLayout, q.From)
	last, _ := time.Parse(params.DateLayout, q.To)
	var dates []string
	for ; !day.After(last); day = day.AddDate(0, 0, 1) {
		if dates = append(dates, day.Format(params.DateLayout)); len(dates) > MaxBackfillDays {
			return nil, tooLarge(i18n.New("A backfill can cover at most %d days.", MaxBackfillDays))
		}
	}
	return dates, nil
}

func errTooManyRuns() error {
	return tooLarge(i18n.New("A backfill can make at most %d runs.", MaxBackfillRuns))
}

func tooLarge(message i18n.Text) error {
	return (&fault.Error{Kind: fault.TooMany, Message: message}).WithFix("Divide it into shorter ranges.")
}

func (d *dispatch) planBackfill(request BackfillRequest) ([]PlannedRun, error) {
	dates, err := request.dates()
	if err != nil {
		return nil, err
	}
	jobs, err := d.allJobs(request.JobIDs)
	if err != nil {
		return nil, err
	}
	var planned []PlannedRun
	for _, job := range jobs {
		for _, date := range dates {
			if err := d.refuseEarlyAppend(job, date); err != nil {
				return nil, err
			}
		}
		own, err := d.planDates(job, dates, request.Dates)
		if err != nil {
			return nil, err
		}
		if planned = append(planned, own...); len(planned) > MaxBackfillRuns {
			return nil, errTooManyRuns()
		}
	}
	if !request.Alone {
		if planned, err = d.planFollowers(jobs, planned); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(planned, func(a, b PlannedRun) int { return cmp.Compare(a.BusinessDate, b.BusinessDate) })
	return planned, nil
}

// planDates plans a job's runs for the given dates. It leaves out a date that already has an unfinished run, so that a double
// click creates nothing twice.
func (d *dispatch) planDates(job *models.Job, dates []string, which models.BackfillDates) ([]PlannedRun, error) {
	history := map[string][]models.Run{}
	err := each(d.syncs(job.ID).Scopes(models.StandingForTheirDates(job)).Select("business_date", "scheduled_at", "status", "triggered_by").
		Where("business_date BETWEEN ? AND ?", dates[0], dates[len(dates)-1]).Order("id"), func(run *models.Run) error {
		history[run.BusinessDate] = append(history[run.BusinessDate], *run)
		return nil
	})
	if err != nil {
		return nil, err
	}
	var planned []PlannedRun
	for _, date := range dates {
		times, err := timesOf(job, date)
		if err != nil {
			return nil, err
		}
		if job.Spec.Schedule == "" && len(job.Spec.After) > 0 {
			times = followedTimes(job, times, history[date])
		}
		for _, at := range times {
			// Leave the hours that are still in the future to the schedule.
			if len(times) > 1 && at.After(d.now) && d.hasEnded(job, date) {
				continue
			}
			past := slices.DeleteFunc(slices.Clone(history[date]), func(run models.Run) bool {
				return len(times) > 1 && !sameDataSlice(job, run.ScheduledAt, at)
			})
			if last, wanted := wants(which, past); wanted {
				planned = append(planned, PlannedRun{JobID: job.ID, Job: job.Name, BusinessDate: date, ScheduledAt: at, Last: last})
			}
		}
		if len(planned) > MaxBackfillRuns {
			break
		}
	}
	return planned, nil
}

// timesOf returns the scheduled times that make up a business date. There is one, unless the job's date parameters differ from
// hour to hour.
func timesOf(job *models.Job, date string) ([]time.Time, error) {
	schedule := scheduleOf(job)
	at, err := schedule.TimeFor(date)
	times := []time.Time{at}
	for next := schedule.Next(at); err == nil && params.BusinessDate(next) == date; next = schedule.Next(next) {
		if !sameDataSlice(job, times[len(times)-1], next) {
			times = append(times, next)
		}
	}
	return times, err
}

// followedTimes is for a job with no schedule of its own. It returns the times at which upstream jobs started the job, one for
// each slice of data, or else the usual times if they never did.
func followedTimes(job *models.Job, usual []time.Time, runs []models.Run) []time.Time {
	var times []time.Time
	seen := map[dataSlice]bool{}
	for _, run := range runs {
		if slice := dataSliceAt(job, run.ScheduledAt); run.Trigger == models.ByUpstream && !seen[slice] {
			times, seen[slice] = append(times, run.ScheduledAt.In(job.Zone())), true
		}
	}
	if len(times) == 0 {
		return usual
	}
	return times
}

func wants(which models.BackfillDates, past []models.Run) (last models.Status, wanted bool) {
	if run := decidingRun(past); run != nil {
		last = run.Status
	}
	switch {
	case slices.ContainsFunc(past, func(run models.Run) bool { return !run.Status.Finished() }):
		return last, false
	case which == models.MissingDates:
		return last, last != models.Succeeded
	case which == models.FailedDates:
		return last, last != "" && last != models.Succeeded
	}
	return last, true
}

// owners returns the job that a backfill is listed under, if it has only one, and the migration, if all its jobs belong to the
// same one. The jobs must already be in d.jobs.
func (d *dispatch) owners(ids []int64) (jobID, migrationID *int64) {
	jobID, migrationID = &ids[0], d.jobs[ids[0]].MigrationID
	for _, id := range ids {
		if id != ids[0] {
			jobID = nil
		}
		if other := d.jobs[id].MigrationID; other == nil || migrationID == nil || *other != *migrationID {
			migrationID = nil
		}
	}
	return jobID, migrationID
}
