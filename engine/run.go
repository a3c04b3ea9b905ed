package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

const (
	// attempts bounds how often one step is tried within a run. The runner retries whole runs besides.
	attempts    = 4
	tidyTimeout = time.Minute
)

// run is one attempt. Only one goroutine at a time touches state and result.
type run struct {
	Request
	state  State
	result Result

	target *maxcompute.Client
	source source.Source
	table  plan.SourceTable
	plan   *plan.Plan
	// reason says why mode auto chose as it did.
	reason i18n.Text
	// told is what the source had to say to a person who reviews the job.
	told []i18n.Text
	// delivery is nil unless the source is files. nothingNew is set if all of them are loaded, and repeating if the run
	// is to add them again.
	delivery              *delivery
	nothingNew, repeating bool
	// resumed is what this run's earlier attempts added from files.
	resumed addition
	// delivered is set once this run's rows are in the target by a commit, which has then done its work.
	delivered bool
	// claimed is a part of someone else's table that this run may replace.
	claimed *string
	// reported counts the rejected rows that the observer has been given.
	reported int
	found    foundColumns
}

func newRun(request Request) (*run, error) {
	if request.Source.Type == spec.Upload {
		request.Job.Source = request.State.WithEarlierRules(request.Job.Source)
	}
	if err := request.Job.Validate(); err != nil {
		return nil, err
	}
	state, err := request.State.clone()
	if err != nil {
		return nil, err
	}
	r := &run{Request: request, state: state.KnowingSourceAs(request.Job.Source.Connection)}
	r.Job, r.Source, r.Target = r.Job.WithDefaults(), r.Source.WithDefaults(), r.Target.WithDefaults()
	r.Task = cmp.Or(r.Task, Sync)
	r.Tuning.RetryDelay = cmp.Or(r.Tuning.RetryDelay, time.Second)
	r.Tuning.PartitionsPerStatement = cmp.Or(r.Tuning.PartitionsPerStatement, partitionsPerStatement)
	if r.Observer == nil {
		r.Observer = silentObserver{}
	}
	if r.Now == nil {
		r.Now = time.Now
	}
	if r.ScheduledAt.IsZero() {
		r.ScheduledAt = r.Now()
	}
	r.ScheduledAt = r.ScheduledAt.In(r.Job.Zone(r.Source, r.Target))
	r.result.Mode = r.Job.Mode
	return r, nil
}

// Run carries out one attempt at a run. Repeating it after any failure or crash is safe.
func Run(ctx context.Context, request Request) (Result, error) {
	r, err := newRun(request)
	if err != nil {
		return Result{}, err
	}
	defer r.close()
	if err = r.openTarget(); err == nil {
		err = r.carryOut(ctx)
	}
	if err != nil && ctx.Err() != nil {
		err = ctx.Err()
	}
	// What keeps another attempt from adding the rows again is in every state that was saved on the way, tidying
	// included. It leaves only with the one that is stored together with the run's success.
	if r.delivered {
		r.forgetCommit()
	}
	r.state.Target.Repeated, r.state.Target.Added = time.Time{}, addition{}
	r.result.State = r.state
	return r.result, err
}

func (r *run) carryOut(ctx context.Context) error {
	if r.Job.Mode == spec.SQL {
		return r.runScript(ctx)
	}
	if err := r.settleEarlierRuns(ctx); err != nil {
		return err
	}
	if r.Task == CleanUp {
		r.state.discardStages()
		return r.dropLeftovers(ctx)
	}
	r.Observer.Step(i18n.New("Plan"))
	if err := r.prepare(ctx, false); errors.Is(err, errNothingNew) {
		r.noticeNewInnerRules(r.state.Target.Nested)
		r.tidy(ctx, nil)
		return r.finishResumed(ctx)
	} else if err != nil {
		return err
	}
	if r.Task != Rebuild {
		for _, notice := range r.plan.Notices {
			r.notice(notice)
		}
	}
	for _, remark := range r.plan.Remarks {
		r.Observer.Log(Info, remark)
	}
	existed := r.plan.Exists
	err := r.carryOutTask(ctx)
	if !existed && r.plan.Exists && r.Source.Type.HoldsFiles() && fault.Is(err, fault.Data) {
		r.unmakeTable(ctx)
	}
	r.announceFound()
	r.tidy(ctx, err)
	if err == nil {
		r.result.add(r.resumed.Counts)
		r.noticeCounts()
	}
	return err
}

func (r *run) carryOutTask(ctx context.Context) error {
	if r.Task == Sync || r.Task == Repair {
		if err := r.guardHistory(ctx); err != nil {
			return err
		}
	}
	switch {
	case r.Task == Verify || r.Task == Repair:
		return r.verify(ctx)
	case r.Task == Scan:
		return r.scan(ctx)
	case r.Task == Rebuild:
		return r.rebuild(ctx)
	case r.Job.Mode == spec.Replace:
		return r.replace(ctx)
	case r.Job.Mode == spec.Append:
		return r.append(ctx)
	}
	return r.syncInBatches(ctx)
}

// settleEarlierRuns makes sure that nothing which an interrupted run began can still change the target.
func (r *run) settleEarlierRuns(ctx context.Context) error {
	if err := r.abandonScript(ctx); err != nil {
		return err
	}
	return r.finishSwap(ctx)
}

// tidy drops the staging tables that no later run will want, even if this run was cancelled.
func (r *run) tidy(ctx context.Context, outcome error) {
	// What a run that only looks has found says nothing of another run's batch.
	looks := r.Task == Verify || r.Task == Scan
	if batch := r.state.Target.Batch; batch != nil && outcome != nil && !looks && !batch.outlives(outcome) {
		r.state.discardBatch()
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), tidyTimeout)
	defer cancel()
	if err := r.dropLeftovers(ctx); err != nil {
		r.notice(i18n.New("A staging table could not be dropped; the next run will try again. %s", fault.From(err).Message))
	}
}

func (r *run) close() {
	if r.source != nil {
		_ = r.source.Close()
	}
}

// save stores the state, and so proves that this attempt still holds its lease.
func (r *run) save(ctx context.Context) error {
	if r.Save == nil {
		return ctx.Err()
	}
	state, err := r.state.clone()
	if err != nil {
		return err
	}
	return r.Save(ctx, state)
}

// retry repeats a step that is safe to repeat, while it meets passing faults.
func (r *run) retry(ctx context.Context, step func() error) error {
	for attempt := 1; ; attempt++ {
		err := step()
		if !fault.Is(err, fault.Passing) || attempt == attempts || ctx.Err() != nil {
			return err
		}
		r.warn("Trying this step again. %s", fault.From(err).Message)
		if stopped := fault.Pause(ctx, r.Tuning.RetryDelay<<(attempt-1)); stopped != nil {
			return errors.Join(err, stopped)
		}
	}
}

// targetName is for the steps that come before there is a plan.
func (r *run) targetName() string { return strings.ToLower(r.Job.Target.Table) }

// expand fills in the run's parameters.
func (r *run) expand(text string) (string, error) {
	return params.Expand(text, r.Job.Params, r.ScheduledAt)
}

func (r *run) agreed(code string) bool { return slices.Contains(r.Agreed, code) }

func (r *run) info(format i18n.Format, args ...any) { r.Observer.Log(Info, i18n.New(format, args...)) }

func (r *run) warn(format i18n.Format, args ...any) { r.Observer.Log(Warn, i18n.New(format, args...)) }

func (r *run) notice(text i18n.Text) {
	r.result.Notices = append(r.result.Notices, text)
	r.Observer.Log(Warn, text)
}

func (r *run) noticeCounts() {
	counts := r.result.Counts
	if counts.Rejected > 0 {
		r.notice(i18n.New("%d {row was|rows were} rejected, which the job tolerates.", counts.Rejected))
	}
	if counts.ZeroDates > 0 {
		r.notice(i18n.New("%d zero {date|dates} became NULL.", counts.ZeroDates))
	}
	if counts.SkippedHours > 0 {
		r.notice(i18n.New("%d {time|times} fell in an hour that daylight saving skips, and moved forward by it.", counts.SkippedHours))
	}
	if counts.StrayTimes > 0 {
		r.notice(i18n.New("%d {row has|rows have} no usable creation time, and went to partition %s.", counts.StrayTimes, plan.StrayPartition))
	}
	for _, lingering := range r.result.Lingering {
		r.notice(lingeringNotice(lingering))
	}
}

func lingeringNotice(column string) i18n.Text {
	return i18n.New("%s is now excluded, but values loaded earlier may remain in the target. Rebuild the target to remove them.", column)
}
