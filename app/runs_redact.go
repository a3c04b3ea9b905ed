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

// PrepareRuns gets runs ready to show to the caller: it hides the row data that the caller may not see, and sets Decided on runs
// that stopped to ask a question. Any of the runs may be nil.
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

// isDecided reports whether a run that stopped to ask a question no longer needs an answer: a person has given one, or a later
// run has replaced this run.
func isDecided(tx *gorm.DB, job models.Job, run models.Run) (decided bool, err error) {
	var found *gorm.DB
	later := tx.Model(&models.Run{}).Where("job_id = ? AND task = ? AND id > ?", job.ID, run.Task, run.ID)
	switch {
	case run.Error.Code == engine.ColumnGone:
		return !slices.ContainsFunc(job.Changes, func(change plan.ColumnChange) bool { return change.Kind == plan.Gone }), nil
	case run.ReadsUpload(job):
		// Later runs of an upload job may load other files. The question stays open for as long as this run's own file is
		// waiting.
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

// HideRowData removes from a run the keys and values of source rows, unless the caller is an editor. The run may be nil.
func HideRowData(ctx context.Context, run *models.Run) {
	if run == nil {
		return
	}
	hideSamples(ctx, run)
	if Can(ctx, models.Editor) {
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

// MessageWithoutRows returns an error's message without anything that may quote a row. It leaves out the server's own text, and
// replaces an error about data with a general sentence.
func MessageWithoutRows(problem *fault.Error) i18n.Text {
	switch {
	case problem == nil:
		return i18n.Text{}
	case problem.Kind == fault.Data && !failedCheck(problem):
		return i18n.New("Rows were rejected, or a check of the result failed.")
	}
	return problem.Message
}

// hideSamples removes from a run the sample rows of its checks and the output of its SELECT statements, unless the caller is an
// editor. It also removes them if the job or its source connection has been edited since the run, because a column may have been
// excluded since.
func hideSamples(ctx context.Context, run *models.Run) {
	maySee := rulesUnchangedSince(run) && Can(ctx, models.Editor)
	if run.Result == nil || maySee {
		return
	}
	run.Result.Outputs = nil
	for at := range run.Result.Checks {
		run.Result.Checks[at].Sample = nil
	}
}

// rulesUnchangedSince reports whether a run's job and source connection are known to be as they were when the run began.
func rulesUnchangedSince(run *models.Run) bool {
	job := run.Job
	switch {
	case job == nil:
		return false
	case job.SourceID == nil:
		// A SQL job has no source, and so no column rules.
		return true
	case job.Source == nil || run.StartedAt == nil:
		return false
	}
	return job.Version == run.JobVersion && !job.Source.UpdatedAt.After(*run.StartedAt)
}
