package runner

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/fault/retry"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

const (
	maxRetryDelay = 30 * time.Minute
	// manualRetrySpeedup divides the retry delay of a run that was started by hand, because a person is waiting for it.
	manualRetrySpeedup = 10
)

// outcome is how an attempt ended. stopped is the cause of the end of the attempt's context, or nil if the context had not ended.
type outcome struct {
	result       engine.Result
	err, stopped error
}

// finish stores the outcome of an attempt. If the database keeps refusing it, the lease expires and a new attempt finishes the
// run.
func (a *attempt) finish(ctx context.Context, end outcome) error {
	if end.err != nil && errors.Is(end.stopped, errTimeLimit) {
		end.stopped = nil
		end.err = fault.New(fault.Invalid, "The run was stopped at its time limit of %s.", a.job.Spec.WithDefaults().Timeout).
			WithFix("Raise the job's %s, or have it read less.", i18n.Setting("timeout"))
	}
	a.recorder.endStep()
	err := retry.Policy{
		Backoff:  retry.Backoff{First: a.runner.Tick, Max: a.runner.Tick},
		Attempts: 5,
		If:       func(err error) bool { return !errors.Is(err, errLeaseLost) },
	}.Do(ctx, func() error {
		return a.runner.transact(ctx, func(d *dispatch) error { return a.conclude(d, end) })
	})
	if errors.Is(err, errLeaseLost) {
		a.runner.Logger.Warn("a run was handed to another worker before this one finished it", "run", a.run.ID, "attempt", a.run.Attempt)
		return nil
	}
	return err
}

func (a *attempt) conclude(d *dispatch, end outcome) error {
	run, err := first[models.Run](a.lease.row(d.tx))
	if run == nil {
		return cmp.Or(err, errLeaseLost)
	}
	end.result.Notices = a.recorder.secrets.hideAll(end.result.Notices)
	run.Result, run.RowsWritten = &end.result, 0
	level, closing, store := a.decide(d, run, end)
	records := a.recorder.peek()
	records.lines = append(records.lines, models.LogLine{
		RunID: run.ID, Attempt: run.Attempt, Line: records.lastLine + 1, At: d.now, Level: level, Message: closing,
	})
	err = errors.Join(a.store(d.tx, records), a.storeFindings(d, end), models.AddUsage(d.tx, run.BusinessDate, end.result.Usage))
	if err != nil {
		return err
	}
	if err := store("result", "rows_written", "warning", "error", "failures"); err != nil {
		return err
	}
	if run.Status == models.Failed && end.result.MustStore {
		return a.storeState(d, end.result.State, nil)
	}
	return nil
}

// decide chooses whether a run succeeds, fails, is cancelled or is retried. It returns the level and text of the last line of the
// attempt's log, and a function that stores the run.
func (a *attempt) decide(d *dispatch, run *models.Run, end outcome) (engine.Level, i18n.Text, func(columns ...string) error) {
	finishAs := func(status models.Status) func(...string) error {
		return func(columns ...string) error { return d.finishRun(run, status, waitList{}, columns...) }
	}
	switch {
	case end.err == nil:
		run.Reason, run.RowsWritten = i18n.Text{}, end.result.Written
		run.Warning = end.result.Rejected > 0 || len(end.result.Notices) > 0
		return engine.Info, i18n.New("The run succeeded."), finishAs(models.Succeeded)
	case run.CancelledBy != nil:
		return engine.Warn, run.Reason, finishAs(models.Cancelled)
	case end.stopped != nil:
		return engine.Warn, i18n.New("This attempt was interrupted, because its worker is stopping or lost touch with the database. The run will be tried again."),
			func(columns ...string) error { return d.requeue(run, columns...) }
	}
	run.Error = a.recorder.secrets.hideFault(fault.From(end.err))
	if !fault.Retryable(end.err) || run.Failures >= *a.job.Spec.WithDefaults().Retries {
		return engine.Error, run.Error.Text(), finishAs(models.Failed)
	}
	a.deferRetry(d, run)
	level := engine.Warn
	if run.Error.Detail != "" {
		level = engine.Error // only editors see error lines, and a server's error text may quote a row
	}
	return level, i18n.New("%s %s", run.Error.Text(), run.Reason), func(columns ...string) error { return d.save(run, columns...) }
}

func (a *attempt) deferRetry(d *dispatch, run *models.Run) {
	d.releaseResources(run)
	run.Failures++
	delay := a.runner.retryDelay(run.Failures)
	if run.Trigger == models.ByHand {
		delay /= manualRetrySpeedup
	}
	run.Status, run.WaitsFor, run.RetryAt = models.Waiting, models.ForRetry, new(d.now.Add(delay))
	retries, retryAt := *a.job.Spec.WithDefaults().Retries, run.RetryAt.In(a.job.Zone()).Format(timeLayout)
	run.Reason = i18n.New("The fault may pass, so retry %d of %d begins at %s.", run.Failures, retries, retryAt)
}

func (r *Runner) retryDelay(failures int) time.Duration {
	return retry.Backoff{First: r.RetryDelay, Max: maxRetryDelay}.Delay(failures)
}

// storeFindings stores on the job what a run found out: its state, changed columns, excluded columns still in the target, and
// size.
func (a *attempt) storeFindings(d *dispatch, end outcome) error {
	job, err := d.job(a.job.ID)
	if err != nil {
		return err
	}
	found, result := models.Job{}, end.result
	var columns []string
	if result.ChangesKnown {
		// A column change that someone decided during the run must not be shown as undecided again.
		decided := job.Approvals.Decisions[min(len(a.job.Approvals.Decisions), len(job.Approvals.Decisions)):]
		for _, change := range result.Changes {
			if !slices.ContainsFunc(decided, func(decision plan.Decision) bool { return decision.Column == change.Column }) {
				found.Changes = append(found.Changes, change)
			}
		}
		columns = append(columns, "changes")
	}
	if end.err == nil {
		var synced *engine.Result
		if a.run.Task.Loads() {
			synced = &result
		}
		if err := errors.Join(a.storeState(d, result.State, synced), a.releaseChanges(d)); err != nil {
			return err
		}
	}
	if end.err == nil && (a.run.Task.Loads() || a.run.Task == engine.Rebuild) {
		lingering, err := a.lingering(d.tx, job, result)
		if err != nil {
			return err
		}
		found.Lingering, found.EstimatedRows = lingering, max(result.Read, result.TargetRows)
		columns = append(columns, "lingering")
		if a.run.Task != engine.Stream || result.ComparedInFull {
			columns = append(columns, "estimated_rows")
		}
	}
	if len(columns) == 0 {
		return nil
	}
	delete(d.jobs, job.ID)
	return d.jobRow(job.ID).Select(columns).UpdateColumns(&found).Error
}

// lingering returns the excluded or protected columns whose values are still in the target: those that the run found, and those
// that were excluded while it ran. now is the job as it is stored now.
func (a *attempt) lingering(tx *gorm.DB, now *models.Job, result engine.Result) ([]string, error) {
	names := slices.Clone(result.Lingering)
	if !result.ChangesKnown {
		// A run that finds no new file never looks at the columns, so keep what was known before.
		names = append(names, now.Lingering...)
	}
	if now.Source != nil && (now.Version != a.job.Version || now.Source.Version != a.job.Source.Version || len(now.PeerIDs) > 0) {
		protect, err := now.Protect(tx)
		if err != nil {
			return nil, err
		}
		noted := slices.DeleteFunc(slices.Clone(now.Lingering), func(name string) bool { return slices.Contains(a.job.Lingering, name) })
		names = slices.Concat(names, noted, result.State.Lingering(now.Spec.Source, protect, now.Approvals, plan.SourceTable{}))
	}
	return slices.Compact(slices.Sorted(slices.Values(names))), nil
}

func (r *Runner) releaseRetries(ctx context.Context) error {
	due := func(tx *gorm.DB) *gorm.DB {
		return tx.Model(&models.Run{}).Where("waits_for = ? AND retry_at <= ?", models.ForRetry, r.Now())
	}
	if found, err := exists(due(r.db.Read(ctx))); !found {
		return err
	}
	return r.transact(ctx, func(d *dispatch) error {
		return each(due(d.tx), func(run *models.Run) error {
			d.markForDispatch(run)
			return d.save(run)
		})
	})
}
