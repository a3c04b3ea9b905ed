package overview

import (
	"time"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// DateStatus is the status of a job for one business date.
type DateStatus string

// The values of DateStatus.
const (
	Failed DateStatus = "failed"
	// Differs means that the run succeeded, but the target is known to differ from the source, or has lost the date's partition.
	Differs DateStatus = "differs"
	// Late means that the deadline has passed, and the run has not finished.
	Late DateStatus = "late"
	// Missing means that the job was due, but has no run, or only a cancelled run.
	Missing DateStatus = "missing"
	// Outdated means that the run succeeded, but an upstream job has since run again for the date.
	Outdated DateStatus = "outdated"
	// Waiting means that the run waits for an upstream job, a retry or a free slot.
	Waiting DateStatus = "waiting"
	Running DateStatus = "running"
	// Upcoming means that the job is due later.
	Upcoming DateStatus = "upcoming"
	// Notices means that the run succeeded with a warning.
	Notices DateStatus = "notices"
	Loaded  DateStatus = "loaded"
	// Covered means that the date has no successful run of its own, but a later date's run has loaded its rows.
	Covered DateStatus = "covered"
	// NotDue means that the job's schedule skips the date, or that the job is paused or has no schedule.
	NotDue DateStatus = "not_due"
)

// DateStatuses lists every DateStatus, the most urgent first.
var DateStatuses = []DateStatus{Failed, Differs, Late, Missing, Outdated, Waiting, Running, Upcoming, Notices, Loaded, Covered, NotDue}

// Complete reports whether the status means that the date's data is in the target.
func (s DateStatus) Complete() bool { return s == Loaded || s == Notices || s == Covered }

// JobDate is the status of one job for one business date.
type JobDate struct {
	Job    string     `json:"job"`
	Date   string     `json:"business_date"`
	Status DateStatus `json:"standing"`
	// RunID is the run that determines the status, if there is one.
	RunID int64     `json:"run_id,omitempty"`
	Cause i18n.Text `json:"cause,omitzero"`
	// Overdue is the job's deadline, if the deadline has passed and the date is not loaded.
	Overdue time.Time `json:"overdue,omitzero"`
	// Run is the run with RunID, with its Job loaded. Only Service.Overview sets it, and only for a job that appears in a Group.
	Run *models.Run `json:"-"`

	JobID int64 `json:"-"`
}

// Error returns the fault of a failed run, or nil.
func (d JobDate) Error() *fault.Error {
	if d.Status != Failed || d.Run == nil {
		return nil
	}
	return d.Run.Error
}

// scheduleGrace is how long after its due time a job with no run still counts as Upcoming, to give the runner time to create the
// run.
const scheduleGrace = time.Minute

// dateFacts is everything that determines a job's DateStatus for one date.
type dateFacts struct {
	job *models.Job
	now time.Time
	// due is when a run is expected, or zero if none is.
	due time.Time
	// day summarises the date's finished runs, and open is its earliest unfinished run. Either may be nil.
	day  *models.JobDay
	open *models.Run
	// covered is true if a successful run for a later date has loaded this date too.
	covered bool
}

func (e dateFacts) evaluate(date string) JobDate {
	d := JobDate{Job: e.job.Name, Date: date, JobID: e.job.ID}
	if e.open != nil {
		d.RunID = e.open.ID
	} else if e.day != nil {
		d.RunID = e.day.RunID
	}
	d.Status, d.Cause = e.status()
	// A job that is not due also shows its known difference, but only for yesterday and later dates.
	notDueNow := d.Status == NotDue && date >= yesterdayOf(*e.job, e.now)
	seemsWell := d.Status.Complete() || notDueNow
	if flaw := app.KnownDataProblem(e.job, date); seemsWell && !flaw.IsZero() {
		d.Status, d.Cause, d.RunID = Differs, flaw, e.job.Health.DifferenceRunID
		return d
	}
	if d.Status.Complete() {
		return d
	}
	d.Overdue = e.overdue()
	if !d.Overdue.IsZero() && d.Status == Running {
		d.Status, d.Cause = Late, i18n.New("Its deadline was %s, and it is still running.", app.FormatMinute(d.Overdue))
	} else if !d.Overdue.IsZero() && d.Status == Waiting {
		d.Status, d.Cause = Late, i18n.New("Its deadline was %s, and it is still waiting.", app.FormatMinute(d.Overdue))
	}
	return d
}

func (e dateFacts) status() (DateStatus, i18n.Text) {
	var finished models.Status
	if e.day != nil {
		finished = e.day.Status
	}
	ranOrWasDue := finished != "" || !e.due.IsZero()
	switch {
	case e.open != nil && e.open.Status == models.Running:
		return Running, i18n.Text{}
	case e.open != nil:
		return Waiting, e.open.Reason
	case finished == models.Succeeded && e.day.OutdatedBy != "" && e.covered:
		return Covered, i18n.Text{}
	case finished == models.Succeeded && e.day.OutdatedBy != "":
		return Outdated, app.OutdatedReason(*e.day)
	case finished == models.Succeeded && e.day.Warning:
		return Notices, i18n.Text{}
	case finished == models.Succeeded:
		return Loaded, i18n.Text{}
	case e.covered && ranOrWasDue:
		return Covered, i18n.Text{}
	case finished == models.Failed:
		return Failed, i18n.Text{}
	case finished == models.Skipped:
		return Waiting, i18n.Text{}
	case e.due.IsZero():
		return NotDue, i18n.Text{}
	case finished == "" && e.now.Before(e.due.Add(scheduleGrace)):
		return Upcoming, i18n.New("It is due at %s.", app.FormatMinute(e.due))
	case finished == "" && e.job.Spec.Cron() == "" && e.now.Before(e.due.AddDate(0, 0, 1)):
		return Waiting, i18n.New("It starts when the jobs that it runs after have succeeded.")
	}
	return Missing, i18n.New("It was due at %s, and did not run. The job was paused then, or its schedule was different.", app.FormatMinute(e.due))
}

// overdue returns the date's deadline if it has passed, and otherwise zero. A date that is already loaded is never overdue, even
// while it runs again.
func (e dateFacts) overdue() time.Time {
	since := e.due
	if e.open != nil && e.open.Trigger == models.BySchedule {
		since = e.open.ScheduledAt
	} else if e.open == nil && e.day != nil && e.job.Spec.Cron() != "" {
		since = e.day.ScheduledAt
	}
	loaded := e.day != nil && e.day.Status == models.Succeeded
	hasLaterRun := loaded && e.open != nil && e.open.ScheduledAt.After(e.day.ScheduledAt)
	repeats := loaded && !hasLaterRun
	deadline := since.Add(time.Duration(e.job.Spec.Deadline))
	if e.due.IsZero() || e.job.Spec.Deadline == 0 || repeats || e.covered || !e.now.After(deadline) {
		return time.Time{}
	}
	return deadline.In(e.job.Zone())
}
