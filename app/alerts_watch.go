package app

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/alert"
	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/runner"
)

// announce raises the events that news makes of a job's mark, and stores what it made of the mark.
func (s Alerts) announce(tx *gorm.DB, jobID int64, news func(*models.AlertMark) []alert.Event) error {
	var channels []models.AlertChannel
	if err := tx.Select("id", "topics", "owners", "migration_ids", "category_ids").Find(&channels).Error; err != nil || len(channels) == 0 {
		return err
	}
	mark := models.AlertMark{JobID: jobID}
	if err := tx.Find(&mark).Error; err != nil {
		return err
	}
	changes := mark.Changes
	events := news(&mark)
	// A message tells of recoveries last, so one that is still waiting would have the last word over new trouble.
	isTrouble := func(event alert.Event) bool { return event.Topic == alert.Failure || event.Topic == alert.Lateness }
	if (mark.TroubleDate != "" || mark.Lagging) && slices.ContainsFunc(events, isTrouble) {
		if err := tx.Where("recovered_job_id = ?", jobID).Delete(&models.PendingAlert{}).Error; err != nil {
			return err
		}
	}
	for _, event := range events {
		if err := s.raise(tx, channels, jobID, event); err != nil {
			return err
		}
	}
	if len(events) == 0 && slices.Equal(changes, mark.Changes) {
		return nil
	}
	return tx.Save(&mark).Error
}

func (s Alerts) onSettled(tx *gorm.DB, run models.Run) error {
	// Whoever sends a file sees how its load ends.
	if run.Job.LoadsUploads() {
		return nil
	}
	return s.announce(tx, run.JobID, func(mark *models.AlertMark) []alert.Event {
		return slices.Concat(outcomeNews(mark, run), shrinkageNews(run), columnNews(mark, run))
	})
}

// outcomeNews tells of a failure once for each date and cause, however often the job runs, and then of its recovery.
func outcomeNews(mark *models.AlertMark, run models.Run) []alert.Event {
	event := alert.Event{Topic: alert.Failure, Job: run.Job.Name, BusinessDate: run.BusinessDate, RunID: run.ID}
	switch {
	case run.Status == models.Failed:
		event.Cause = rowless(run.Error)
	case run.Status == models.Skipped && run.WaitsFor == models.ForRecovery:
		event.Cause = i18n.New("It did not run. %s", run.Reason)
	case run.Status == models.Succeeded && run.Task.Loads():
		return recoveryNews(mark, run)
	default:
		return nil
	}
	if !run.Task.Loads() {
		event.Cause = i18n.New("The task was %s. %s", i18n.New(taskWords[run.Task]), event.Cause)
		return []alert.Event{event}
	}
	if told, known := mark.Troubles[run.BusinessDate]; known && told == event.Cause.Pattern() {
		return nil
	}
	noteTrouble(mark, run.BusinessDate, event.Cause.Pattern())
	return []alert.Event{event}
}

// troublesKept bounds the mark of a job that fails for ever.
const troublesKept = 400

func noteTrouble(mark *models.AlertMark, date, cause string) {
	if mark.Troubles == nil {
		mark.Troubles = map[string]string{}
	}
	if _, known := mark.Troubles[date]; !known && len(mark.Troubles) >= troublesKept {
		delete(mark.Troubles, slices.Min(slices.Collect(maps.Keys(mark.Troubles))))
	}
	mark.Troubles[date], mark.TroubleDate = cause, max(mark.TroubleDate, date)
}

// recoveryNews tells of a success for a date that was in trouble, and of the first success for a date after it.
func recoveryNews(mark *models.AlertMark, run models.Run) []alert.Event {
	date := run.BusinessDate
	_, wasTroubled := mark.Troubles[date]
	isLatest := mark.TroubleDate != "" && date >= mark.TroubleDate
	if !wasTroubled && !isLatest {
		return nil
	}
	covers := runner.CoversEarlier(run.Job.Spec)
	maps.DeleteFunc(mark.Troubles, func(other, _ string) bool { return other == date || covers && other < date })
	if isLatest {
		mark.TroubleDate = ""
	}
	event := alert.Event{Topic: alert.Recovery, Job: run.Job.Name, BusinessDate: date, RunID: run.ID}
	if len(mark.Troubles) > 0 {
		event.Cause = i18n.New("Still not loaded: %s.", Listed(slices.Sorted(maps.Keys(mark.Troubles))))
	}
	return []alert.Event{event}
}

// shrinkageNews tells of a success that more often shows a broken source than a right one.
func shrinkageNews(run models.Run) []alert.Event {
	if run.Status != models.Succeeded || run.Result == nil || !run.Result.Shrank {
		return nil
	}
	cause := i18n.New("Over half of the target's rows went in one run. Check that the source is complete.")
	return []alert.Event{{Topic: alert.Shrinkage, Job: run.Job.Name, BusinessDate: run.BusinessDate, RunID: run.ID, Cause: cause}}
}

// rowless says what went wrong without the parts that may quote a row: a server's own words, and any fault of the data.
func rowless(problem *fault.Error) i18n.Text {
	switch {
	case problem == nil:
		return i18n.Text{}
	case problem.Kind == fault.Data && !failedCheck(problem):
		return i18n.New("Rows were rejected, or a check of the result failed.")
	}
	return problem.Message
}

func columnNews(mark *models.AlertMark, run models.Run) []alert.Event {
	known := mark.Changes
	mark.Changes = nil
	for _, change := range run.Job.Changes {
		mark.Changes = append(mark.Changes, string(change.Kind)+" "+change.Column)
	}
	if !slices.ContainsFunc(mark.Changes, func(change string) bool { return !slices.Contains(known, change) }) {
		return nil
	}
	return []alert.Event{{Topic: alert.SchemaChange, Job: run.Job.Name, BusinessDate: run.BusinessDate, Cause: describeChanges(run.Job.Changes)}}
}

func describeChanges(changes []plan.ColumnChange) i18n.Text {
	byKind := map[plan.ChangeKind][]string{}
	for _, change := range changes {
		byKind[change.Kind] = append(byKind[change.Kind], change.Column)
	}
	if gone := byKind[plan.Gone]; len(gone) > 0 {
		return i18n.New("Runs stop until someone decides about what is gone from the source: %s.", strings.Join(gone, ", "))
	}
	added := i18n.New("New in the source, and not read until someone approves: %s.", strings.Join(byKind[plan.Added], ", "))
	wider := i18n.New("Wider in the source than in the target, until that is rebuilt: %s.", strings.Join(byKind[plan.Wider], ", "))
	switch {
	case len(byKind[plan.Wider]) == 0:
		return added
	case len(byKind[plan.Added]) == 0:
		return wider
	}
	return i18n.New("%s %s", added, wider)
}

// watchDeadlines tells, once for each job and date, of data that is not there by its deadline, whether its run failed,
// is still going or was never made.
func (s Alerts) watchDeadlines(ctx context.Context) error {
	tx := s.app.db.Read(ctx)
	var channels, ids []int64
	err := cmp.Or(
		tx.Model(&models.AlertChannel{}).Pluck("id", &channels).Error,
		tx.Model(&models.Job{}).Where("NOT paused AND spec LIKE ?", `%"deadline":%`).Pluck("id", &ids).Error,
	)
	if err != nil || len(channels) == 0 || len(ids) == 0 {
		return err
	}
	roll, err := s.app.roll(ctx, ids)
	if err != nil {
		return err
	}
	byDate := map[string][]int64{}
	for _, id := range roll.ids {
		job := roll.jobs[id]
		// The deadline that passed last belongs to one of two dates.
		passed := roll.now.Add(-time.Duration(job.Spec.Deadline)).In(job.Zone())
		for _, at := range []time.Time{passed, passed.AddDate(0, 0, -1)} {
			byDate[params.BusinessDate(at)] = append(byDate[params.BusinessDate(at)], id)
		}
	}
	var late []JobDate
	for date, ids := range byDate {
		standings, err := roll.standings(ids, date)
		if err != nil {
			return err
		}
		late = append(late, slices.DeleteFunc(standings, func(standing JobDate) bool { return standing.Overdue.IsZero() })...)
	}
	slices.SortFunc(late, func(a, b JobDate) int { return cmp.Compare(a.Date, b.Date) })
	return s.announceLate(ctx, late)
}

func (s Alerts) announceLate(ctx context.Context, late []JobDate) error {
	for _, standing := range late {
		var told int64
		err := s.app.db.Read(ctx).Model(&models.AlertMark{}).Where("job_id = ? AND late_date >= ?", standing.jobID, standing.Date).Count(&told).Error
		if err == nil && told == 0 {
			err = s.app.db.Tx(ctx, func(tx *gorm.DB) error { return s.announce(tx, standing.jobID, standing.lateNews) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (d JobDate) lateNews(mark *models.AlertMark) []alert.Event {
	mark.LateDate = d.Date
	noteTrouble(mark, d.Date, mark.Troubles[d.Date])
	event := alert.Event{Topic: alert.Lateness, Job: d.Job, BusinessDate: d.Date, RunID: d.RunID, Cause: d.Cause}
	switch d.Standing {
	case Failed:
		event.Cause = i18n.New("Its deadline was %s, and its run did not succeed.", clock(d.Overdue))
	case Missing:
		event.Cause = i18n.New("Its deadline was %s, and it did not run.", clock(d.Overdue))
	}
	return []alert.Event{event}
}
