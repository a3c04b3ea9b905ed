package runner

import (
	"errors"
	"slices"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

// CoversEarlier reports whether a job's success also loads what the dates before it lack.
func CoversEarlier(job spec.Job) bool {
	return catchesUp(job) || job.Mode == spec.Window && !params.Varies(job.Source.Where, job.Params)
}

// sumUpDay brings a job's JobDay, and the date's total, up to date with its settled syncs.
func (d *dispatch) sumUpDay(job *models.Job, date string) error {
	var runs []models.Run
	var before models.JobDay
	err := errors.Join(
		d.syncs(job.ID).Scopes(models.StandingForTheirDates(job)).
			Select("id", "status", "warning", "scheduled_at", "rows_written", "started_at", "finished_at").
			Where("business_date = ? AND finished_at IS NOT NULL", date).Order("id").Find(&runs).Error,
		d.tx.Where("job_id = ? AND business_date = ?", job.ID, date).Find(&before).Error,
	)
	if err != nil || len(runs) == 0 {
		return err
	}
	run, volume := decidesDay(job, runs), volumeOf(runs)
	outdatedBy, err := d.outdatedBy(job, date, run)
	if err != nil {
		return err
	}
	err = d.tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&models.JobDay{
		JobID: job.ID, BusinessDate: date, RunID: run.ID, Status: run.Status, ScheduledAt: run.ScheduledAt, Volume: volume,
		Warning: run.Warning || outdatedBy != "", OutdatedBy: outdatedBy,
	}).Error
	if err != nil || !slices.ContainsFunc(runs, func(run models.Run) bool { return run.Status == models.Succeeded }) {
		return err
	}
	gain := models.Volume{RowsWritten: volume.RowsWritten - before.RowsWritten, Millis: volume.Millis - before.Millis}
	return d.tx.Clauses(clause.OnConflict{Columns: []clause.Column{{Name: "business_date"}}, DoUpdates: clause.Assignments(map[string]any{
		"rows_written": gorm.Expr("day_totals.rows_written + excluded.rows_written"), "millis": gorm.Expr("day_totals.millis + excluded.millis"),
	})}).Create(&models.DayTotal{BusinessDate: date, Volume: gain}).Error
}

// outdatedBy names an upstream job that has succeeded for a date since a successful run began, or returns "".
func (d *dispatch) outdatedBy(job *models.Job, date string, run *models.Run) (string, error) {
	if run.Status != models.Succeeded {
		return "", nil
	}
	if found, err := d.earlierRanSince(job, date, run); found || err != nil {
		return models.EarlierDate, err
	}
	upstreams, err := d.upstreams(job)
	if err != nil {
		return "", err
	}
	for _, upstream := range upstreams {
		due := scheduleOf(upstream).DueFor(date, run.ScheduledAt)
		since := d.syncs(upstream.ID).Scopes(dueBy(due)).
			Where("business_date = ? AND status = ? AND finished_at > ?", date, models.Succeeded, run.StartedAt)
		if found, err := exists(since); found || err != nil {
			return upstream.Name, err
		}
	}
	return "", nil
}

// decidesDay picks the last run, unless an earlier one had work of its own, such as one hour's rows, and left it undone.
func decidesDay(job *models.Job, runs []models.Run) *models.Run {
	pieces := map[work][]models.Run{}
	var order []work
	for _, run := range runs {
		piece := workAt(job, run.ScheduledAt)
		if pieces[piece] = append(pieces[piece], run); len(pieces[piece]) == 1 {
			order = append(order, piece)
		}
	}
	var last *models.Run
	for _, piece := range order {
		run := decisive(pieces[piece])
		if run.Status != models.Succeeded {
			return run
		}
		if last == nil || run.ScheduledAt.After(last.ScheduledAt) {
			last = run
		}
	}
	return last
}

// volumeOf counts the largest success of each scheduled time, so that running a date again does not double it.
func volumeOf(runs []models.Run) (total models.Volume) {
	largest := map[int64]models.Run{}
	for _, run := range slices.Backward(runs) {
		at := run.ScheduledAt.Unix()
		if known, ok := largest[at]; run.Status == models.Succeeded && (!ok || run.RowsWritten > known.RowsWritten) {
			largest[at] = run
		}
	}
	for _, run := range largest {
		total.RowsWritten += run.RowsWritten
		total.Millis += int64(run.FinishedAt.Sub(*run.StartedAt) / time.Millisecond)
	}
	return total
}
