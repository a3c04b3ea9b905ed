package views

import (
	"context"
	"slices"
	"time"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

type statusLook struct {
	status models.Status
	name   i18n.Format
	tone   Tone
}

var statusLooks = []statusLook{
	{models.Failed, "Failed", Bad},
	{models.Succeeded, "Succeeded", Good},
	{models.Running, "Running", Info},
	{models.Queued, "Queued", Info},
	{models.Waiting, "Waiting", Neutral},
	{models.Cancelled, "Cancelled", Neutral},
	{models.Skipped, "Skipped", Neutral},
}

// RunStatus returns the tone and the short label of a run's status. A nil run means that the job has never run.
func RunStatus(ctx context.Context, run *models.Run) (Tone, string) {
	switch {
	case run == nil:
		return Neutral, T(ctx, "Never run")
	case run.Status == models.Succeeded && run.Warning:
		return Warning, T(ctx, "Succeeded with notices")
	case run.NeedsDecision():
		return Warning, T(ctx, "Needs a decision")
	case run.Asked():
		return Neutral, T(ctx, "Stopped to ask")
	case !run.Status.Finished() && run.CancelledBy != nil:
		return Neutral, T(ctx, "Stopping")
	}
	look := statusLooks[max(0, slices.IndexFunc(statusLooks, func(look statusLook) bool { return look.status == run.Status }))]
	return look.tone, T(ctx, look.name)
}

// StatusOptions offers the statuses to a filter.
func StatusOptions(ctx context.Context) []Option {
	options := []Option{{Label: T(ctx, "Any")}}
	for _, look := range statusLooks {
		options = append(options, Option{Value: string(look.status), Label: T(ctx, look.name)})
	}
	return options
}

var taskNames = map[engine.Task]i18n.Format{
	engine.Sync: "Sync", engine.Verify: "Verify", engine.Repair: "Repair",
	engine.Rebuild: "Rebuild", engine.Scan: "Check every row", engine.CleanUp: "Clean up",
	engine.Stream: "Real-time sync",
}

func taskOptions(ctx context.Context) []Option {
	options := []Option{{Label: T(ctx, "Any")}}
	for _, task := range []engine.Task{engine.Sync, engine.Stream, engine.Verify, engine.Repair, engine.Rebuild} {
		options = append(options, Option{Value: string(task), Label: T(ctx, taskNames[task])})
	}
	return options
}

var triggerNames = map[models.Trigger]i18n.Format{
	models.BySchedule: "On schedule", models.ByHand: "By hand", models.ByUpstream: "After another job", models.ByBackfill: "Backfill",
	models.ByChanges: "On new changes",
}

var slowSides = map[engine.Side]i18n.Format{
	engine.Reading: "Reading the source", engine.Uploading: "Uploading to MaxCompute", engine.RateLimited: "The job's rate limit",
}

// took returns how long a run's last attempt took, or has taken so far.
func took(ctx context.Context, run models.Run) string {
	switch {
	case run.StartedAt != nil && run.FinishedAt != nil:
		return Say(ctx, Span(run.FinishedAt.Sub(*run.StartedAt)))
	case run.StartedAt != nil && run.Status == models.Running:
		return Say(ctx, Span(time.Since(*run.StartedAt)))
	}
	return ""
}

// rowsOf returns the rows that a sync has written, or read so far.
func rowsOf(run models.Run) string {
	isSQL := run.Job != nil && run.Job.Spec.Mode == spec.SQL
	switch {
	case !run.Task.Loads() || isSQL:
		return ""
	case run.Status == models.Running:
		return i18n.Count(run.Progress.Rows)
	case run.Status == models.Succeeded:
		return i18n.Count(run.RowsWritten)
	}
	return ""
}

// hasChangeCounts reports whether a run's result has the numbers of added, changed and unchanged rows. Only a run that compared rows
// has them, and runs of earlier releases do not.
func hasChangeCounts(result engine.Result) bool {
	compares := result.Mode == spec.Merge || result.Mode == spec.Window || result.Mode == spec.History
	return compares && result.Added+result.Changed == result.Written && result.Read == result.Written+result.Unchanged+result.Rejected
}

// rowChanges returns the numbers of added, changed, removed and unchanged rows of a successful sync, for a list of runs.
func rowChanges(ctx context.Context, run models.Run) string {
	if !run.Task.Loads() || run.Status != models.Succeeded || !hasChangeCounts(orZero(run.Result)) {
		return ""
	}
	return T(ctx, "%d added, %d changed, %d removed, %d unchanged", run.Result.Added,
		run.Result.Changed, run.Result.Removed, run.Result.Unchanged)
}

func anyUnfinished(runs []models.Run) bool {
	return slices.ContainsFunc(runs, func(run models.Run) bool { return !run.Status.Finished() })
}

func aboutConnection(problem *fault.Error) bool {
	return problem != nil && slices.Contains([]fault.Kind{fault.Network, fault.Login, fault.Permission}, problem.Kind)
}

// connectionsOf names the connections that a job's runs sign in to.
func connectionsOf(job models.Job) []string {
	if job.Spec.Source.Connection == "" || job.LoadsUploads() {
		return []string{job.Spec.Target.Connection}
	}
	return append(job.Spec.Source.Connections(), job.Spec.Target.Connection)
}

// hasCounts reports whether a run has row counts to show. A SQL or verify run has none, nor does a run that failed before reading
// a row.
func hasCounts(run models.Run) bool {
	if run.Result == nil || run.Job.Spec.Mode == spec.SQL || run.Task == engine.Verify {
		return false
	}
	return run.Status == models.Succeeded || run.Result.Read > 0
}
