package app

import (
	"time"

	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// Standing is how a job stands for a business date.
type Standing string

// The standings.
const (
	Failed Standing = "failed"
	// Differs would be loaded, but its target is known to differ from its source, or has lost the date's partition.
	Differs Standing = "differs"
	// Late is past its deadline, and has yet to finish.
	Late Standing = "late"
	// Missing was due, but has no run, or only one that was cancelled.
	Missing Standing = "missing"
	// Outdated succeeded, but an upstream job has run again for the date since.
	Outdated Standing = "outdated"
	// Waiting waits for an upstream job, a retry or its turn.
	Waiting Standing = "waiting"
	Running Standing = "running"
	// Upcoming is due later.
	Upcoming Standing = "upcoming"
	// Notices succeeded, with something that deserves a look.
	Notices Standing = "notices"
	Loaded  Standing = "loaded"
	// Covered has no success of its own, but a later date's run has loaded its rows.
	Covered Standing = "covered"
	// NotDue is a date that the job's schedule leaves out, or any date of a job that is paused or has none.
	NotDue Standing = "not_due"
)

// Standings lists them all, those that most need a person first.
var Standings = []Standing{Failed, Differs, Late, Missing, Outdated, Waiting, Running, Upcoming, Notices, Loaded, Covered, NotDue}

// Complete reports whether the date's data is there.
func (s Standing) Complete() bool { return s == Loaded || s == Notices || s == Covered }

// JobDate is how one job stands for one business date.
type JobDate struct {
	Job      string   `json:"job"`
	Date     string   `json:"business_date"`
	Standing Standing `json:"standing"`
	// RunID is the run that decides it, if there is one.
	RunID int64     `json:"run_id,omitempty"`
	Cause i18n.Text `json:"cause,omitzero"`
	// Overdue is the deadline, if that has passed and the data is not there.
	Overdue time.Time `json:"overdue,omitzero"`
	// Run has its Job. Only the overview loads it, and not for a plain success.
	Run *models.Run `json:"-"`

	jobID int64
}

// Error returns the fault of a failed run, or nil.
func (d JobDate) Error() *fault.Error {
	if d.Standing != Failed || d.Run == nil {
		return nil
	}
	return d.Run.Error
}

// scheduleGrace is how long the runner may take to make a run that is due.
const scheduleGrace = time.Minute

// evidence is all that decides a Standing.
type evidence struct {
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

func (e evidence) judge(date string) JobDate {
	d := JobDate{Job: e.job.Name, Date: date, jobID: e.job.ID}
	if e.open != nil {
		d.RunID = e.open.ID
	} else if e.day != nil {
		d.RunID = e.day.RunID
	}
	d.Standing, d.Cause = e.standing()
	// A job that is not due shows its difference too, but only for the present.
	seemsWell := d.Standing.Complete() || d.Standing == NotDue && date >= yesterdayOf(*e.job, e.now)
	if flaw := flawOf(e.job, date); seemsWell && !flaw.IsZero() {
		d.Standing, d.Cause, d.RunID = Differs, flaw, e.job.Health.DifferenceRunID
		return d
	}
	if d.Standing.Complete() {
		return d
	}
	if d.Overdue = e.overdue(); !d.Overdue.IsZero() && d.Standing == Running {
		d.Standing, d.Cause = Late, i18n.New("Its deadline was %s, and it is still running.", clock(d.Overdue))
	} else if !d.Overdue.IsZero() && d.Standing == Waiting {
		d.Standing, d.Cause = Late, i18n.New("Its deadline was %s, and it is still waiting.", clock(d.Overdue))
	}
	return d
}

func (e evidence) standing() (Standing, i18n.Text) {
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
		return Outdated, outdatedBy(*e.day)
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
		return Upcoming, i18n.New("It is due at %s.", clock(e.due))
	case settled == "" && e.job.Spec.Cron() == "" && e.now.Before(e.due.AddDate(0, 0, 1)):
		return Waiting, i18n.New("It starts when the jobs that it runs after have succeeded.")
	}
	return Missing, i18n.New("It was due at %s, and did not run. The job was paused then, or its schedule was different.", clock(e.due))
}

func outdatedBy(day models.JobDay) i18n.Text {
	if day.OutdatedBy == models.EarlierDate {
		return i18n.New("Its result for business date %s is out of date, because it has since run an earlier date.", day.BusinessDate)
	}
	return i18n.New("The upstream job %s ran again for business date %s after this job had begun, so this job's result is out of date.", day.OutdatedBy, day.BusinessDate)
}

// overdue returns the deadline if it has passed. Running a loaded date again misses none.
func (e evidence) overdue() time.Time {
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

func clock(at time.Time) string { return at.Format("2006-01-02 15:04 -07:00") }
