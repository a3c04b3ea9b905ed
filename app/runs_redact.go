package app

import (
	"context"
	"slices"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/runner"
)

// PrepareRuns readies runs, any of which may be nil, for whoever is asking.
func PrepareRuns(ctx context.Context, tx *gorm.DB, runs ...*models.Run) error {
	var asked []*models.Run
	var jobIDs []int64
	for _, run := range runs {
		HideRowData(ctx, run)
		if run != nil && run.Asked() {
			asked, jobIDs = append(asked, run), append(jobIDs, run.JobID)
		}
	}
	jobs, err := FindByIDs[models.Job](tx.Unscoped().Select("id", "spec", "changes", "source_id").Preload("Source"), "id IN ?", jobIDs)
	for i := 0; i < len(asked) && err == nil; i++ {
		if at := slices.IndexFunc(jobs, func(job models.Job) bool { return job.ID == asked[i].JobID }); at >= 0 {
			asked[i].Decided, err = isDecided(tx, jobs[at], *asked[i])
		}
	}
	return err
}

// isDecided reports whether a run's question has been answered, or has passed to a later run.
func isDecided(tx *gorm.DB, job models.Job, run models.Run) (decided bool, err error) {
	var found *gorm.DB
	later := tx.Model(&models.Run{}).Where("job_id = ? AND task = ? AND id > ?", job.ID, run.Task, run.ID)
	switch {
	case run.Error.Code == engine.ColumnGone:
		return !slices.ContainsFunc(job.Changes, func(change plan.ColumnChange) bool { return change.Kind == plan.Gone }), nil
	case run.ReadsUpload(job):
		// Later runs may be of other files, so only this one's file tells.
		var files int64
		err = tx.Model(&models.Upload{}).Where("run_id = ?", run.ID).Count(&files).Error
		return files == 0, err
	case runner.CoversEarlier(job.Spec):
		found = later.Where("business_date = ? AND status <> ? OR business_date > ? AND status = ?", run.BusinessDate, models.Cancelled, run.BusinessDate, models.Succeeded)
	default:
		found = later.Where("business_date = ? AND status <> ?", run.BusinessDate, models.Cancelled)
	}
	err = tx.Raw("SELECT EXISTS (?)", found.Select("1")).Scan(&decided).Error
	return decided, err
}

func PointersTo[T any](items []T) []*T {
	pointers := make([]*T, len(items))
	for i := range items {
		pointers[i] = &items[i]
	}
	return pointers
}

// HideRowData takes from a run, which may be nil, the keys and values of rows that a viewer may not see.
func HideRowData(ctx context.Context, run *models.Run) {
	if run == nil {
		return
	}
	if hideSamples(ctx, run); Can(ctx, models.Editor) {
		return
	}
	if run.Error != nil && run.Error.Kind == fault.Data && !failedCheck(run.Error) {
		run.Error = fault.New(fault.Data, "Rows were rejected, or a check of the result failed.").WithFix("An editor can see which.")
	} else if run.Error != nil && mayQuoteRows(run.Error) {
		run.Error = new(*run.Error)
		run.Error.Detail = "" // a server's own words may quote a value
	}
	if run.Result != nil && run.Result.Verification != nil {
		for i := range run.Result.Verification.Partitions {
			run.Result.Verification.Partitions[i].Samples = nil
		}
	}
}

// MessageWithoutRows says what went wrong without the parts that may quote a row: a server's own words, and any fault of the data.
func MessageWithoutRows(problem *fault.Error) i18n.Text {
	switch {
	case problem == nil:
		return i18n.Text{}
	case problem.Kind == fault.Data && !failedCheck(problem):
		return i18n.New("Rows were rejected, or a check of the result failed.")
	}
	return problem.Message
}

// hideSamples takes from a run the rows that its checks and SELECTs gave, unless the reader may see them. The rules that
// kept values out of a sample were those of its time, so it also goes once they may have changed.
func hideSamples(ctx context.Context, run *models.Run) {
	job := run.Job
	isCurrent := job != nil && (job.SourceID == nil || job.Source != nil && run.StartedAt != nil &&
		job.Version == run.JobVersion && !job.Source.UpdatedAt.After(*run.StartedAt))
	if run.Result == nil || isCurrent && Can(ctx, models.Editor) {
		return
	}
	run.Result.Outputs = nil
	for at := range run.Result.Checks {
		run.Result.Checks[at].Sample = nil
	}
}
