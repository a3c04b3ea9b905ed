package runner

import (
	"errors"
	"slices"

	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// moveDue sets a job's next due time after its schedule or time zone has changed. wasFor is the business date that was to run
// next, or empty. If that date's new time has already passed, it runs now, so that it is not missed.
func (d *dispatch) moveDue(job *models.Job, wasFor string) error {
	if err := d.setDue(job); err != nil || wasFor == "" || job.NextDueAt == nil {
		return err
	}
	for date := wasFor; date < nextDate(job); {
		if at := scheduleOf(job).DueFor(date, d.now); at.After(job.CreatedAt) {
			run := newRun(job, models.BySchedule, at)
			run.Notes = append(run.Notes, i18n.New("The job's schedule was moved to a time that had already passed, so this run began at once."))
			if err := d.addScheduled(job, run); err != nil {
				return err
			}
		}
		midnight, err := params.ScheduledFor(date, job.Zone())
		if err != nil {
			return err
		}
		date = midnight.Format(params.DateLayout)
	}
	return nil
}

// nextDate returns the business date of a job's next scheduled run, if there is one.
func nextDate(job *models.Job) string {
	if job.NextDueAt == nil {
		return ""
	}
	return params.BusinessDate(job.NextDueAt.In(job.Zone()))
}

// ranUnderOldSchedule reports whether a scheduled run would repeat an append or SQL that another run, created under the job's
// previous schedule, has done or is about to do.
func (d *dispatch) ranUnderOldSchedule(job *models.Job, run *models.Run) (bool, error) {
	sql := job.Spec.Mode == spec.SQL
	safeToRepeat := !sql && !duplicatesOnRerun(job)
	if safeToRepeat || asksAgain(job, run) {
		return false, nil
	}
	earlier, err := d.findDuplicate(job, run, func(other models.Run) bool {
		stands := other.Status == models.Succeeded || !other.Status.Finished() || other.WaitsFor == models.ForRecovery
		regular := automatic(&other) && !other.Early
		return stands && !scheduleOf(job).has(other.ScheduledAt) && (!sql || regular)
	})
	return earlier != nil, err
}

// asksAgain reports whether the job's schedule repeats this run's work on purpose: it has an earlier time on the same business
// date with the same date parameters.
func asksAgain(job *models.Job, run *models.Run) bool {
	before := scheduleOf(job).DueFor(run.BusinessDate, run.ScheduledAt.Add(-1))
	return before.Before(run.ScheduledAt) && sameDataSlice(job, before, run.ScheduledAt)
}

// markPausedHours is for an hourly job that is resumed. It records the hours that the pause skipped, on its first and last date,
// as cancelled runs. Otherwise the hours that did run would make those dates look complete.
func (d *dispatch) markPausedHours(job *models.Job, by string) error {
	last, err := first[models.Run](d.syncs(job.ID).Select("business_date").Where("triggered_by = ?", models.BySchedule).Order("id DESC"))
	if err != nil {
		return err
	}
	dates := []string{params.BusinessDate(d.now.In(job.Zone()))}
	if last != nil && last.BusinessDate < dates[0] {
		dates = slices.Insert(dates, 0, last.BusinessDate)
	}
	for _, date := range dates {
		if times, err := timesOf(job, date); err != nil || len(times) < 2 {
			return err
		}
		if err := d.cancelUnrun(job, date, by); err != nil {
			return err
		}
	}
	return nil
}

func (d *dispatch) cancelUnrun(job *models.Job, date, by string) error {
	missing, err := d.planDates(job, []string{date}, models.MissingDates)
	var runs []*models.Run
	for _, gap := range missing {
		if gap.Last == "" && gap.ScheduledAt.After(job.CreatedAt) && !gap.ScheduledAt.After(d.now) {
			run := newRun(job, models.BySchedule, gap.ScheduledAt)
			run.Status, run.CancelledBy, run.Reason = models.Cancelled, &by, i18n.New("The job was paused at this time.")
			run.CreatedAt, run.FinishedAt = d.now, new(d.now)
			runs = append(runs, run)
		}
	}
	if err != nil || len(runs) == 0 {
		return err
	}
	return errors.Join(d.tx.Create(runs).Error, d.updateDailyStatus(job, date))
}
