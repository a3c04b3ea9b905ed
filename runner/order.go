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

// consents are what an order can agree to.
var consents = []string{
	engine.AcceptLoss, engine.AddChanged, AfterRestore, engine.AllowEmpty, engine.IgnoreChecks, engine.LoadToday, engine.OnlyNewRows,
	engine.OverwriteExisting, engine.ReloadFiles, engine.RepeatAppend, engine.ReplaceSnapshot, engine.AddUnconfirmed, engine.SkipUnconfirmed,
}

// doubleClick is how long a second request from one person is taken for the first, even though its run has begun.
const doubleClick = time.Second

// Order is a person's request for runs.
type Order struct {
	// Task defaults to Sync.
	Task engine.Task
	// Date is the business date, as YYYYMMDD. It defaults to yesterday in each job's zone.
	Date string
	// At is the scheduled time of an earlier run of that date, to repeat one hour of an hourly job.
	At time.Time
	// From and To limit Verify and Repair.
	From, To string
	// Agreed lists consents, such as engine.RepeatAppend and engine.AllowEmpty.
	Agreed []string
	// WithFollowers also runs every job downstream that is not paused, each after its upstreams.
	WithFollowers bool
	// Note, if there is one, is shown with each run.
	Note i18n.Text
	// By names the person.
	By string
}

// Again returns the order that repeats a run. What was agreed for that run is not carried over.
func Again(run models.Run, by string) Order {
	if run.Task == engine.Stream {
		return Order{By: by}
	}
	return Order{Task: run.Task, Date: run.BusinessDate, At: run.ScheduledAt, From: run.FromDate, To: run.ToDate, By: by}
}

// Enqueue makes a run of each job, and returns them in that order, followed by those of any followers. Where the same run
// has been asked for and has not begun, it returns that one.
func (r *Runner) Enqueue(tx *gorm.DB, order Order, jobIDs ...int64) ([]models.Run, error) {
	order.Task = cmp.Or(order.Task, engine.Sync)
	if err := order.validate(); err != nil {
		return nil, err
	}
	var runs []models.Run
	err := r.within(tx, func(d *dispatch) error {
		jobs, err := d.ordered(order, jobIDs)
		if err != nil {
			return err
		}
		for _, job := range jobs {
			run, err := d.order(job, order)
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

// Refusals returns, by job, why Enqueue would refuse an order for a sync of that job alone. It only reads.
func (r *Runner) Refusals(tx *gorm.DB, order Order, jobIDs []int64) (map[int64]error, error) {
	order.Task = engine.Sync
	if err := order.validate(); err != nil {
		return nil, err
	}
	refusals := map[int64]error{}
	return refusals, r.within(tx, func(d *dispatch) error {
		jobs, err := d.allJobs(jobIDs)
		for _, job := range jobs {
			at, err := order.timeFor(job, d.now)
			run := newRun(job, models.ByHand, at)
			refusals[job.ID] = cmp.Or(err, d.markEarly(job, run), d.refuseRepeat(job, run))
		}
		return err
	})
}

// reload brings runs, each of which is there once, up to date.
func reload(tx *gorm.DB, runs []models.Run) error {
	for some := range slices.Chunk(runs, runsPerTransaction) {
		places := map[int64]*models.Run{}
		for i := range some {
			places[some[i].ID] = &some[i]
		}
		err := each(tx.Where("id IN ?", slices.Collect(maps.Keys(places))), func(run *models.Run) error { *places[run.ID] = *run; return nil })
		if err != nil {
			return err
		}
	}
	return nil
}

func (o Order) validate() error {
	var problems fault.Fields
	if !slices.Contains([]engine.Task{engine.Sync, engine.Verify, engine.Repair, engine.Rebuild, engine.Scan}, o.Task) {
		problems.Add("task", "Choose one of: %s.", "sync, verify, repair, rebuild, scan")
	}
	if o.Date != "" {
		checkDate(&problems, "date", o.Date)
	}
	if o.From != "" || o.To != "" {
		checkRange(&problems, cmp.Or(o.From, "00010101"), cmp.Or(o.To, "99991231"))
	}
	checkAgreed(&problems, o.Agreed)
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

func (d *dispatch) ordered(order Order, ids []int64) ([]*models.Job, error) {
	jobs, err := d.allJobs(ids)
	switch {
	case err != nil:
		return nil, err
	case len(jobs) == 0 && len(ids) > 0:
		return nil, fault.New(fault.NotFound, "This job does not exist, or has been deleted.")
	case order.WithFollowers && order.Task == engine.Sync:
		return d.withDownstreams(jobs, func(job *models.Job) bool { return !job.Paused })
	}
	return jobs, nil
}

func (d *dispatch) order(job *models.Job, order Order) (*models.Run, error) {
	if job.Spec.Mode == spec.SQL && order.Task != engine.Sync {
		return nil, fault.New(fault.Invalid, "%s is a SQL job, so it has no source to compare with or rebuild from.", job.Name)
	}
	at, err := order.timeFor(job, d.now)
	if err != nil {
		return nil, err
	}
	run := newRun(job, models.ByHand, at)
	run.Task, run.FromDate, run.ToDate, run.Agreed, run.StartedBy = order.Task, order.From, order.To, order.Agreed, order.By
	if !order.Note.IsZero() {
		run.Notes = append(run.Notes, order.Note)
	}
	if err := d.markEarly(job, run); err != nil {
		return nil, err
	}
	pending, err := d.twin(job, run, func(other models.Run) bool { return d.serves(job, other, run) })
	if err != nil {
		return nil, err
	}
	if pending != nil {
		return pending, d.join(pending, order)
	}
	if err := d.refuseRepeat(job, run); err != nil {
		return nil, err
	}
	return run, d.add(run)
}

func (d *dispatch) markEarly(job *models.Job, run *models.Run) error {
	if run.Early = run.Task == engine.Sync && !d.hasEnded(job, run.BusinessDate); !run.Early {
		return nil
	}
	run.Notes = append(run.Notes, i18n.New("Business date %s has not ended, so some of its rows may be yet to come.", run.BusinessDate))
	return d.refuseEarlyAppend(job, run.BusinessDate)
}

func (d *dispatch) hasEnded(job *models.Job, date string) bool {
	return date <= params.BusinessDate(d.now.In(job.Zone()))
}

// refuseEarlyAppend keeps a date from being added before all its rows exist, since no later run may add it again.
func (d *dispatch) refuseEarlyAppend(job *models.Job, date string) error {
	if !appendsBlindly(job) || d.hasEnded(job, date) {
		return nil
	}
	return fault.New(fault.Invalid, "%s adds each date's rows only once, and business date %s has not ended, so its later rows would never arrive.", job.Name, date).
		WithFix("Choose a date up to %s.", params.BusinessDate(d.now.In(job.Zone())))
}

func (o Order) timeFor(job *models.Job, now time.Time) (time.Time, error) {
	date := cmp.Or(o.Date, params.BusinessDate(now.In(job.Zone())))
	schedule := scheduleOf(job)
	ownTime := job.Spec.Cron() == "" || schedule.has(o.At)
	if ownTime && params.BusinessDate(o.At.In(job.Zone())) == date {
		return o.At, nil
	}
	return schedule.TimeFor(date)
}

// serves reports whether an existing run will do what a new one would. One that has been reading for a while will not,
// since a manual run reads afresh; but a second append would add its rows twice.
func (d *dispatch) serves(job *models.Job, other models.Run, run *models.Run) bool {
	switch {
	case other.Status.Finished() || other.CancelledBy != nil || other.FromDate != run.FromDate || other.ToDate != run.ToDate:
		return false
	case job.LoadsUploads():
		// Each run of such a job has a file of its own.
		return false
	case job.Spec.Mode == spec.Append && run.Task == engine.Sync:
		return true
	case other.Trigger != models.ByHand:
		return false
	}
	sameClick := other.StartedBy == run.StartedBy && slices.Equal(other.Agreed, run.Agreed) && d.now.Sub(other.CreatedAt) < doubleClick
	return other.Status != models.Running || sameClick
}

// join adds an order's consents to the run that serves it, and spares that run the rest of its wait for a retry.
func (d *dispatch) join(run *models.Run, order Order) error {
	run.Agreed = slices.Compact(slices.Sorted(slices.Values(append(run.Agreed, order.Agreed...))))
	if run.WaitsFor == models.ForRetry {
		d.offer(run)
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

// Cancel stops a run, in whichever process has it. A running run stays so until its worker has stopped the engine, and
// may yet succeed if it was already committing. Cancelling a finished run does nothing.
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
	return d.settle(run, models.Cancelled, line{}, "cancelled_by")
}

func (d *dispatch) cancelAll(query *gorm.DB, by string) error {
	return each(query.Where("status IN ?", models.Unfinished).Order("id"), func(run *models.Run) error { return d.cancel(run, by) })
}
