package alerts

import (
	"maps"
	"slices"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/alert"
	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/check"
	"github.com/maxsync/maxsync/engine/report"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/runner"
)

// announce loads a job's AlertMark, which records the alerts already sent about the job. It calls news, which returns new events
// and updates the mark. Then it queues the events and stores the mark.
func (s Service) announce(tx *gorm.DB, jobID int64, news func(*models.AlertMark) []alert.Event) error {
	var channels []models.AlertChannel
	query := tx.Select("id", "topics", "owners", "migration_ids", "category_ids")
	if err := query.Find(&channels).Error; err != nil || len(channels) == 0 {
		return err
	}
	mark := models.AlertMark{JobID: jobID}
	if err := tx.Find(&mark).Error; err != nil {
		return err
	}
	changes := mark.Changes
	events := news(&mark)
	// A message lists recoveries last. Drop a recovery that is still waiting to be sent, or the job would seem to have recovered
	// from this new failure.
	isTrouble := func(event alert.Event) bool { return event.Topic == alert.Failure || event.Topic == alert.Lateness }
	inTrouble := mark.TroubleDate != "" || mark.Lagging
	if inTrouble && slices.ContainsFunc(events, isTrouble) {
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

func (s Service) onRunFinished(tx *gorm.DB, run models.Run) error {
	// An upload raises no alert, because the person who uploaded the file sees the result.
	if run.Job.LoadsUploads() {
		return nil
	}
	return s.announce(tx, run.JobID, func(mark *models.AlertMark) []alert.Event {
		return slices.Concat(outcomeEvents(mark, run), shrinkageEvents(run), checkWarningEvents(mark, run), columnEvents(mark, run))
	})
}

// outcomeEvents returns the failure or recovery event for a finished run. A failure is reported once for each business date and
// cause, however often the job runs.
func outcomeEvents(mark *models.AlertMark, run models.Run) []alert.Event {
	event := alert.Event{Topic: alert.Failure, Job: run.Job.Name, BusinessDate: run.BusinessDate, RunID: run.ID}
	switch {
	case run.Status == models.Failed:
		event.Cause = app.MessageWithoutRows(run.Error)
	case run.Status == models.Skipped && run.WaitsFor == models.ForRecovery:
		event.Cause = i18n.New("It did not run. %s", run.Reason)
	case run.Status == models.Succeeded && run.Task.Loads():
		return recoveryEvents(mark, run)
	default:
		return nil
	}
	if !run.Task.Loads() {
		event.Cause = i18n.New("The task was %s. %s", i18n.New(app.TaskNames[run.Task]), event.Cause)
		return []alert.Event{event}
	}
	if told, known := mark.Troubles[run.BusinessDate]; known && told == event.Cause.Pattern() {
		return nil
	}
	recordTrouble(mark, run.BusinessDate, event.Cause.Pattern())
	return []alert.Event{event}
}

// maxTroubleDates is the most failed dates that a job's mark records, so that the mark of a job which always fails stays small.
const maxTroubleDates = 400

func recordTrouble(mark *models.AlertMark, date, cause string) {
	if mark.Troubles == nil {
		mark.Troubles = map[string]string{}
	}
	if _, known := mark.Troubles[date]; !known && len(mark.Troubles) >= maxTroubleDates {
		delete(mark.Troubles, slices.Min(slices.Collect(maps.Keys(mark.Troubles))))
	}
	mark.Troubles[date], mark.TroubleDate = cause, max(mark.TroubleDate, date)
}

// recoveryEvents returns a recovery event if a run succeeded for a date that had failed or was late, or is the first success for
// a later date.
func recoveryEvents(mark *models.AlertMark, run models.Run) []alert.Event {
	date := run.BusinessDate
	_, wasTroubled := mark.Troubles[date]
	isLatest := mark.TroubleDate != "" && date >= mark.TroubleDate
	if !wasTroubled && !isLatest {
		return nil
	}
	covers := runner.CoversEarlier(run.Job.Spec)
	maps.DeleteFunc(mark.Troubles, func(other, _ string) bool {
		loadedToo := covers && other < date
		return other == date || loadedToo
	})
	if isLatest {
		mark.TroubleDate = ""
	}
	event := alert.Event{Topic: alert.Recovery, Job: run.Job.Name, BusinessDate: date, RunID: run.ID}
	if len(mark.Troubles) > 0 {
		event.Cause = i18n.New("Still not loaded: %s.", app.Listed(slices.Sorted(maps.Keys(mark.Troubles))))
	}
	return []alert.Event{event}
}

// shrinkageEvents returns a warning if a successful run removed over half of the target's rows, which usually means that the
// source is incomplete.
func shrinkageEvents(run models.Run) []alert.Event {
	if run.Status != models.Succeeded || run.Result == nil || !run.Result.Shrank {
		return nil
	}
	cause := i18n.New("Over half of the target's rows went in one run. Check that the source is complete.")
	return []alert.Event{{Topic: alert.Shrinkage, Job: run.Job.Name, BusinessDate: run.BusinessDate, RunID: run.ID, Cause: cause}}
}

func columnEvents(mark *models.AlertMark, run models.Run) []alert.Event {
	known := mark.Changes
	mark.Changes = nil
	for _, change := range run.Job.Changes {
		mark.Changes = append(mark.Changes, string(change.Kind)+" "+change.Column)
	}
	if !slices.ContainsFunc(mark.Changes, func(change string) bool { return !slices.Contains(known, change) }) {
		return nil
	}
	cause := app.DescribeColumnChanges(run.Job.Changes)
	return []alert.Event{{Topic: alert.SchemaChange, Job: run.Job.Name, BusinessDate: run.BusinessDate, Cause: cause}}
}

// checkWarningEvents reports each quality check that warned in a successful run, once for each business date however often
// the job runs. It reports nothing for a run that was told to ignore the checks, because a person already knows of them.
func checkWarningEvents(mark *models.AlertMark, run models.Run) (events []alert.Event) {
	if run.Status != models.Succeeded || run.Result == nil || slices.Contains(run.Agreed, engine.IgnoreChecks) {
		return nil
	}
	for _, result := range run.Result.Checks {
		if result.Verdict != report.Warned {
			continue
		}
		if mark.WarnedDate != run.BusinessDate {
			mark.WarnedDate, mark.WarnedChecks = run.BusinessDate, nil
		}
		if !slices.Contains(mark.WarnedChecks, result.ID) {
			mark.WarnedChecks = append(mark.WarnedChecks, result.ID)
			events = append(events, alert.Event{
				Topic: alert.CheckWarning, Job: run.Job.Name, BusinessDate: run.BusinessDate, RunID: run.ID, Cause: check.Describe(result),
			})
		}
	}
	return events
}
