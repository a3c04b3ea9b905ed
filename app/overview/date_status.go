package overview

import (
	"time"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// DateStatus is how a job stands for a business date.
type DateStatus string

// The standings.
const (
	Failed DateStatus = "failed"
	// Differs would be loaded, but its target is known to differ from its source, or has lost the date's partition.
	Differs DateStatus = "differs"
	// Late is past its deadline, and has yet to finish.
	Late DateStatus = "late"
	// Missing was due, but has no run, or only one that was cancelled.
	Missing DateStatus = "missing"
	// Outdated succeeded, but an upstream job has run again for the date since.
	Outdated DateStatus = "outdated"
	// Waiting waits for an upstream job, a retry or its turn.
	Waiting DateStatus = "waiting"
	Running DateStatus = "running"
	// Upcoming is due later.
	Upcoming DateStatus = "upcoming"
	// Notices succeeded, with something that deserves a look.
	Notices DateStatus = "notices"
	Loaded  DateStatus = "loaded"
	// Covered has no success of its own, but a later date's run has loaded its rows.
	Covered DateStatus = "covered"
	// NotDue is a date that the job's schedule leaves out, or any date of a job that is paused or has none.
	NotDue DateStatus = "not_due"
)

// DateStatuses lists them all, those that most need a person first.
var DateStatuses = []DateStatus{Failed, Differs, Late, Missing, Outdated, Waiting, Running, Upcoming, Notices, Loaded, Covered, NotDue}

// Complete reports whether the date's data is there.
func (s DateStatus) Complete() bool { return s == Loaded || s == Notices || s == Covered }

// JobDate is how one job stands for one business date.
type JobDate struct {
	Job    string     `json:"job"`
	Date   string     `json:"business_date"`
	Status DateStatus `json:"standing"`
	// RunID is the run that decides it, if there is one.
	RunID int64     `json:"run_id,omitempty"`
	Cause i18n.Text `json:"cause,omitzero"`
	// Overdue is the deadline, if that has passed and the data is not there.
	Overdue time.Time `json:"overdue,omitzero"`
	// Run has its Job. Only the overview loads it, and not for a plain success.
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

// scheduleGrace is how long the runner may take to make a run that is due.
const scheduleGrace = time.Minute

// dateFacts is all that decides a Standing.
type dateFacts struct {
	job *models.Job
	now time.Time
	// due is when a run is expected, or zero if none is.
	due time.Time
	// day sums up the runs that have settled, and open is the earliest that has not. Either may be nil.
	day  *models.JobDay
	open *models.Run
	// covered is set if a later success has loaded the date.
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
	// A job that is not due shows its difference too, but only for the present.
	seemsWell := d.Status.Complete() || d.Status == NotDue && date >= yesterdayOf(*e.job, e.now)
	if flaw := app.KnownDataProblem(e.job, date); seemsWell && !flaw.IsZero() {
		d.Status, d.Cause, d.RunID = Differs, flaw, e.job.Health.DifferenceRunID
		return d
	}
	if d.Status.Complete() {
		return d
	}
	if d.Overdue = e.overdue(); !d.Overdue.IsZero() && d.Status == Running {
		d.Status, d.Cause = Late, i18n.New("Its deadline was %s, and it is still running.", app.FormatMinute(d.Overdue))
	} else if !d.Overdue.IsZero() && d.Status == Waiting {
		d.Status, d.Cause = Late, i18n.New("Its deadline was %s, and it is still waiting.", app.FormatMinute(d.Overdue))
	}
	return d
}

func (e dateFacts) status() (DateStatus, i18n.Text) {
	var settled models.Status
	if e.day != nil {
		settled = e.day.Status
	}
	switch {
	case e.open != nil && e.open.Status == models.Running:
		return Running, i18n.Text{}
	case e.open != nil:
		return Waiting, e.open.Reason
	case settled == models.Succeeded && e.day.OutdatedBy != "" && e.covered:
		return Covered, i18n.Text{}
	case settled == models.Succeeded && e.day.OutdatedBy != "":
		return Outdated, app.OutdatedReason(*e.day)
	case settled == models.Succeeded && e.day.Warning:
		return Notices, i18n.Text{}
	case settled == models.Succeeded:
		return Loaded, i18n.Text{}
	case e.covered && (settled != "" || !e.due.IsZero()):
		return Covered, i18n.Text{}
	case settled == models.Failed:
		return Failed, i18n.Text{}
	case settled == models.Skipped:
		return Waiting, i18n.Text{}
	case e.due.IsZero():
		return NotDue, i18n.Text{}
	case settled == "" && e.now.Before(e.due.Add(scheduleGrace)):
		return Upcoming, i18n.New("It is due at %s.", app.FormatMinute(e.due))
	case settled == "" && e.job.Spec.Cron() == "" && e.now.Before(e.due.AddDate(0, 0, 1)):
		return Waiting, i18n.New("It starts when the jobs that it runs after have succeeded.")
	}
	return Missing, i18n.New("It was due at %s, and did not run. The job was paused then, or its schedule was different.", app.FormatMinute(e.due))
}

// overdue returns the deadline if it has passed. Running a loaded date again misses none.
func (e dateFacts) overdue() time.Time {
	since := e.due
	if e.open != nil && e.open.Trigger == models.BySchedule {
		since = e.open.ScheduledAt
	} else if e.open == nil && e.day != nil && e.job.Spec.Cron() != "" {
		since = e.day.ScheduledAt
	}
	repeats := e.day != nil && e.day.Status == models.Succeeded && (e.open == nil || !e.open.ScheduledAt.After(e.day.ScheduledAt))
	deadline := since.Add(time.Duration(e.job.Spec.Deadline))
	if e.due.IsZero() || e.job.Spec.Deadline == 0 || repeats || e.covered || !e.now.After(deadline) {
		return time.Time{}
	}
	return deadline.In(e.job.Zone())
}
