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

// CoversEarlier reports whether a successful run of a job also loads the rows that earlier, missed dates would have loaded.
func CoversEarlier(job spec.Job) bool {
	resumesFromWatermark := job.Mode == spec.Window && !params.Varies(job.Source.Where, job.Params)
	return catchesUp(job) || resumesFromWatermark
}

// updateDailyStatus recomputes a job's models.JobDay for a business date from its finished syncs, and adjusts the date's
// models.DayTotal.
func (d *dispatch) updateDailyStatus(job *models.Job, date string) error {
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
	run, volume := decidingRunOfDay(job, runs), volumeOf(runs)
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
		"rows_written": gorm.Expr("day_totals.rows_written + excluded.rows_written"),
		"millis":       gorm.Expr("day_totals.millis + excluded.millis"),
	})}).Create(&models.DayTotal{BusinessDate: date, Volume: gain}).Error
}

// outdatedBy returns the name of an upstream job that has succeeded again for the date since the given successful run began, which
// makes that run's result out of date. It returns "" if there is none.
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

// decidingRunOfDay picks the run whose status stands for a business date. That is the last run, unless an earlier slice of the
// date, such as one hour's rows, has not succeeded.
func decidingRunOfDay(job *models.Job, runs []models.Run) *models.Run {
	bySlice := map[dataSlice][]models.Run{}
	var order []dataSlice
	for _, run := range runs {
		slice := dataSliceAt(job, run.ScheduledAt)
		bySlice[slice] = append(bySlice[slice], run)
		if len(bySlice[slice]) == 1 {
			order = append(order, slice)
		}
	}
	var last *models.Run
	for _, slice := range order {
		run := decidingRun(bySlice[slice])
		if run.Status != models.Succeeded {
			return run
		}
		if last == nil || run.ScheduledAt.After(last.ScheduledAt) {
			last = run
		}
	}
	return last
}

// volumeOf adds up the rows and time of a date's runs. It counts only the largest success of each scheduled time, so that a rerun
// does not double the volume.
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
