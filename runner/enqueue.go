package runner

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// consents are the risks that a person can agree to when starting a run.
var consents = []string{
	engine.AcceptLoss, engine.AddChanged, AfterRestore, engine.AllowEmpty, engine.IgnoreChecks, engine.LoadToday, engine.OnlyNewRows,
	engine.OverwriteExisting, engine.ReloadFiles, engine.RepeatAppend, engine.ReplaceSnapshot,
	engine.AddUncompared, engine.AddUnconfirmed, engine.SkipUnconfirmed,
}

// doubleClick is the time within which the same person's second request counts as a repeat of the first, even if the first
// request's run has begun.
const doubleClick = time.Second

// Request is a person's request for runs.
type Request struct {
	// Task defaults to Sync.
	Task engine.Task
	// Date is the business date, as YYYYMMDD. It defaults to yesterday in each job's zone.
	Date string
	// At is the scheduled time of an earlier run for Date. It is set to repeat one hour of an hourly job.
	At time.Time
	// From and To limit the dates that the tasks Verify and Repair look at.
	From, To string
	// Agreed lists consents, such as engine.RepeatAppend and engine.AllowEmpty.
	Agreed []string
	// WithFollowers also runs every downstream job that is not paused, each after its upstream jobs.
	WithFollowers bool
	// Note, if there is one, is shown with each run.
	Note i18n.Text
	// By is the login of the person who asks.
	By string
}

// Again returns the request that repeats a run. The consents that were given for that run are not carried over.
func Again(run models.Run, by string) Request {
	if run.Task == engine.Stream {
		return Request{By: by}
	}
	return Request{Task: run.Task, Date: run.BusinessDate, At: run.ScheduledAt, From: run.FromDate, To: run.ToDate, By: by}
}

// Enqueue creates a run of each job, and returns the runs in the order of jobIDs, followed by the runs of any downstream jobs. If
// the same run has already been asked for and has not begun, Enqueue returns that run instead of a new one.
func (r *Runner) Enqueue(tx *gorm.DB, request Request, jobIDs ...int64) ([]models.Run, error) {
	request.Task = cmp.Or(request.Task, engine.Sync)
	if err := request.validate(); err != nil {
		return nil, err
	}
	var runs []models.Run
	err := r.within(tx, func(d *dispatch) error {
		jobs, err := d.requestedJobs(request, jobIDs)
		if err != nil {
			return err
		}
		for _, job := range jobs {
			run, err := d.runForRequest(job, request)
			if err != nil {
				return err
			}
			runs = append(runs, *run)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return runs, reload(tx, runs)
}

// Refusals returns, by job id, the error with which Enqueue would refuse a sync of that job, or nil if it would not. It only
// reads.
func (r *Runner) Refusals(tx *gorm.DB, request Request, jobIDs []int64) (map[int64]error, error) {
	request.Task = engine.Sync
	if err := request.validate(); err != nil {
		return nil, err
	}
	refusals := map[int64]error{}
	return refusals, r.within(tx, func(d *dispatch) error {
		jobs, err := d.allJobs(jobIDs)
		for _, job := range jobs {
			at, err := request.timeFor(job, d.now)
			run := newRun(job, models.ByHand, at)
			refusals[job.ID] = cmp.Or(err, d.markEarly(job, run), d.refuseRepeat(job, run))
		}
		return err
	})
}

// reload reads runs from the database again, in place. No run may be in the slice twice.
func reload(tx *gorm.DB, runs []models.Run) error {
	for some := range slices.Chunk(runs, runsPerTransaction) {
		places := map[int64]*models.Run{}
		for i := range some {
			places[some[i].ID] = &some[i]
		}
		err := each(tx.Where("id IN ?", slices.Collect(maps.Keys(places))), func(run *models.Run) error {
			*places[run.ID] = *run
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (q Request) validate() error {
	var problems fault.Fields
	if !slices.Contains([]engine.Task{engine.Sync, engine.Verify, engine.Repair, engine.Rebuild, engine.Scan}, q.Task) {
		problems.Add("task", "Choose one of: %s.", "sync, verify, repair, rebuild, scan")
	}
	if q.Date != "" {
		checkDate(&problems, "date", q.Date)
	}
	if q.From != "" || q.To != "" {
		checkRange(&problems, cmp.Or(q.From, "00010101"), cmp.Or(q.To, "99991231"))
	}
	checkAgreed(&problems, q.Agreed)
	return problems.Err()
}

func checkDate(problems *fault.Fields, path, date string) bool {
	_, err := params.ScheduledFor(date, time.UTC)
	problems.Include(path, err)
	return err == nil
}

func checkRange(problems *fault.Fields, from, to string) {
	if fromOK, toOK := checkDate(problems, "from", from), checkDate(problems, "to", to); fromOK && toOK && to < from {
		problems.Add("to", "The last date cannot be before the first.")
	}
}

func checkAgreed(problems *fault.Fields, agreed []string) {
	for _, code := range agreed {
		if !slices.Contains(consents, code) {
			problems.Add("agreed", "Choose one of: %s.", strings.Join(consents, ", "))
			return
		}
	}
}

func (d *dispatch) requestedJobs(request Request, ids []int64) ([]*models.Job, error) {
	jobs, err := d.allJobs(ids)
	switch {
	case err != nil:
		return nil, err
	case len(jobs) == 0 && len(ids) > 0:
		return nil, fault.New(fault.NotFound, "This job does not exist, or has been deleted.")
	case request.WithFollowers && request.Task == engine.Sync:
		return d.withDownstreams(jobs, func(job *models.Job) bool { return !job.Paused })
	}
	return jobs, nil
}

func (d *dispatch) runForRequest(job *models.Job, request Request) (*models.Run, error) {
	if job.Spec.Mode == spec.SQL && request.Task != engine.Sync {
		return nil, fault.New(fault.Invalid, "%s is a SQL job, so it has no source to compare with or rebuild from.", job.Name)
	}
	at, err := request.timeFor(job, d.now)
	if err != nil {
		return nil, err
	}
	run := newRun(job, models.ByHand, at)
	run.Task, run.FromDate, run.ToDate, run.Agreed, run.StartedBy = request.Task, request.From, request.To, request.Agreed, request.By
	if !request.Note.IsZero() {
		run.Notes = append(run.Notes, request.Note)
	}
	if err := d.markEarly(job, run); err != nil {
		return nil, err
	}
	pending, err := d.findDuplicate(job, run, func(other models.Run) bool { return d.serves(job, other, run) })
	if err != nil {
		return nil, err
	}
	if pending != nil {
		return pending, d.join(pending, request)
	}
	if err := d.refuseRepeat(job, run); err != nil {
		return nil, err
	}
	return run, d.add(run)
}

func (d *dispatch) markEarly(job *models.Job, run *models.Run) error {
	run.Early = run.Task == engine.Sync && !d.hasEnded(job, run.BusinessDate)
	if !run.Early {
		return nil
	}
	run.Notes = append(run.Notes, i18n.New("Business date %s has not ended, so some of its rows may be yet to come.", run.BusinessDate))
	return d.refuseEarlyAppend(job, run.BusinessDate)
}

func (d *dispatch) hasEnded(job *models.Job, date string) bool {
	return date <= params.BusinessDate(d.now.In(job.Zone()))
}

// refuseEarlyAppend refuses to append a business date that has not ended. Each date is appended only once, so the rest of its rows
// would never be loaded.
func (d *dispatch) refuseEarlyAppend(job *models.Job, date string) error {
	if !duplicatesOnRerun(job) || d.hasEnded(job, date) {
		return nil
	}
	return fault.New(fault.Invalid, "%s adds each date's rows only once, and business date %s has not ended, so its later rows would never arrive.", job.Name, date).
		WithFix("Choose a date up to %s.", params.BusinessDate(d.now.In(job.Zone())))
}

func (q Request) timeFor(job *models.Job, now time.Time) (time.Time, error) {
	date := cmp.Or(q.Date, params.BusinessDate(now.In(job.Zone())))
	schedule := scheduleOf(job)
	ownTime := job.Spec.Cron() == "" || schedule.has(q.At)
	if ownTime && params.BusinessDate(q.At.In(job.Zone())) == date {
		return q.At, nil
	}
	return schedule.TimeFor(date)
}

// serves reports whether the existing run other makes a new run unnecessary. A run that is already reading does not, because a
// manual run should see the latest rows. An unfinished append always does, because a second append would duplicate its rows.
func (d *dispatch) serves(job *models.Job, other models.Run, run *models.Run) bool {
	switch {
	case other.Status.Finished() || other.CancelledBy != nil || other.FromDate != run.FromDate || other.ToDate != run.ToDate:
		return false
	case job.LoadsUploads():
		// Each run of an upload job loads a different file.
		return false
	case job.Spec.Mode == spec.Append && run.Task == engine.Sync:
		return true
	case other.Trigger != models.ByHand:
		return false
	}
	sameClick := other.StartedBy == run.StartedBy && slices.Equal(other.Agreed, run.Agreed) && d.now.Sub(other.CreatedAt) < doubleClick
	return other.Status != models.Running || sameClick
}

// join adds a request's consents to the existing run that serves it. If that run is waiting for a retry, it starts immediately.
func (d *dispatch) join(run *models.Run, request Request) error {
	run.Agreed = slices.Compact(slices.Sorted(slices.Values(append(run.Agreed, request.Agreed...))))
	if run.WaitsFor == models.ForRetry {
		d.markForDispatch(run)
	}
	return d.save(run, "agreed")
}

func (d *dispatch) refuseRepeat(job *models.Job, run *models.Run) error {
	if repeats, err := d.repeatsAppend(job, run); !repeats {
		return err
	}
	return fault.New(fault.Consent, "%s has already added the rows of business date %s.", job.Name, run.BusinessDate).
		WithFix("Running it again adds them a second time. If that is what you want, agree to %s.", i18n.Setting("repeat_append")).WithCode(engine.RepeatAppend)
}

// Cancel stops a run, in whichever process it executes. A running run keeps that status until its worker has stopped the engine,
// and may still succeed if it was already committing. Cancelling a finished run does nothing.
func (r *Runner) Cancel(tx *gorm.DB, runID int64, by string) error {
	return r.within(tx, func(d *dispatch) error {
		run, err := models.RunByID(tx, runID)
		if err != nil {
			return err
		}
		return d.cancel(&run, by)
	})
}

func (d *dispatch) cancel(run *models.Run, by string) error {
	if run.Status.Finished() || run.CancelledBy != nil {
		return nil
	}
	run.CancelledBy, run.Reason = &by, i18n.New("Cancelled by %s.", by)
	if run.Status != models.Waiting {
		if err := d.runner.queue.cancel(d.tx, run.DeliveryID); err != nil {
			return err
		}
	}
	if run.Status == models.Running {
		return d.save(run, "cancelled_by")
	}
	return d.finishRun(run, models.Cancelled, waitList{}, "cancelled_by")
}

func (d *dispatch) cancelAll(query *gorm.DB, by string) error {
	return each(query.Where("status IN ?", models.Unfinished).Order("id"), func(run *models.Run) error { return d.cancel(run, by) })
}
