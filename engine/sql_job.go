package engine

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/maxsync/maxsync/engine/load"
	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/publish"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// scriptProgress lets an interrupted run of a SQL job go on without running a statement twice: an analyst's statements, unlike
// ours, need not be safe to repeat.
type scriptProgress struct {
	ScheduledAt time.Time `json:"scheduled_at"`
	Script      string    `json:"script"`
	Done        int       `json:"done"`
	publish.Submission
	// Reported is set once a run has failed to say that the statement's outcome is unknown. The next run may then send the
	// statement again.
	Reported bool `json:"reported,omitempty"`
}

// script is a run of a SQL job.
type script struct{ *run }

func (r script) statements() ([]plan.ScriptStatement, error) {
	text, err := r.expand(r.Job.SQL)
	statements := plan.SplitScript(text)
	if err == nil && len(statements) == 0 {
		err = fault.At("sql", "There is no statement here, only comments or settings.")
	}
	return statements, err
}

func (r script) execute(ctx context.Context) error {
	if r.Task == CleanUp {
		return nil
	} else if r.Task != Sync {
		return fault.New(fault.Invalid, "A SQL job has no source to compare its result with.")
	}
	statements, err := r.statements()
	if err == nil {
		err = r.resume(ctx, statements)
	}
	if err != nil {
		return err
	}
	for progress := r.state.Script; progress.Done < len(statements); {
		r.log.Step(i18n.New("Statement %d of %d", progress.Done+1, len(statements)))
		if err := r.slot.Await(ctx, func() error { return r.runStatement(ctx, progress, statements[progress.Done]) }); err != nil {
			return err
		}
	}
	if err := checker(r).conclude(ctx); err != nil {
		return r.startOverAfter(err)
	}
	r.state.Script = nil
	return nil
}

// resume makes this run's progress the current one. That is the progress of an interrupted run of the same time and SQL, if there
// was one.
func (r script) resume(ctx context.Context, statements []plan.ScriptStatement) error {
	digest := load.InputID(statements)
	isOwn := func(earlier *scriptProgress) bool {
		return earlier != nil && earlier.ScheduledAt.Equal(r.ScheduledAt) && earlier.Script == digest
	}
	if isOwn(r.state.Script) {
		return nil
	}
	if err := r.setAside(ctx); err != nil {
		return err
	}
	forget := func() {
		r.state.Overtaken = slices.DeleteFunc(r.state.Overtaken, func(earlier *scriptProgress) bool {
			return earlier.ScheduledAt.Equal(r.ScheduledAt)
		})
	}
	progress := &scriptProgress{ScheduledAt: r.ScheduledAt, Script: digest}
	if at := slices.IndexFunc(r.state.Overtaken, isOwn); at >= 0 {
		progress = r.state.Overtaken[at]
	}
	// Going on could read a scratch table that the other run has filled, and starting over could add rows twice.
	if progress.Done > 0 && progress.Done < len(statements) {
		return load.OnceRecorded(fault.New(fault.Conflict, "An interrupted run of this date had run %d of its %d statements, and another run of the job has come between, so it cannot go on.", progress.Done, len(statements)).
			WithFix("Running this date again starts from the top. First undo those statements, if they are not safe to repeat."), forget)
	}
	forget()
	r.state.Script = progress
	return nil
}

// setAside stops the statement of an interrupted run, and keeps a record of that run for its retry, if any statement took effect.
func (r script) setAside(ctx context.Context) error {
	if err := r.target.StopRunning(ctx); err != nil || r.state.Script == nil {
		return err
	}
	earlier := r.state.Script
	if err := r.target.StopSubmitted(ctx, &earlier.Submission); err != nil {
		return err
	}
	if earlier.Instance != "" {
		failure, err := r.target.SQL.Outcome(ctx, earlier.Instance)
		if err != nil && !fault.Is(err, fault.NotFound) {
			return err
		}
		if err == nil && failure == nil {
			earlier.Done++
		}
		if err == nil {
			earlier.Instance = ""
		}
	}
	if r.state.Script = nil; earlier.Done > 0 || earlier.Submission != (publish.Submission{}) {
		r.state.Overtaken = append(r.state.Overtaken, earlier)
	}
	return nil
}

// startOverAfter takes the error of a statement or a check. If a retry cannot cure it, a person will look at it, and expects
// their next run to start from the top. No other error may come here: after a full disk, say, that would repeat statements.
func (r script) startOverAfter(err error) error {
	if err == nil || fault.Retryable(err) {
		return err
	}
	return load.OnceRecorded(err, func() { r.state.Script = nil })
}

func (r script) runStatement(ctx context.Context, progress *scriptProgress, statement plan.ScriptStatement) error {
	if err := r.target.Identify(ctx, &progress.Submission); err != nil {
		return err
	}
	isUnknown := progress.Ticket.Name != ""
	if progress.Instance != "" {
		r.log.Info("Asking what became of instance %s, from an interrupted attempt.", progress.Instance)
		// A statement that failed or was stopped is sent again, as a person would do.
		failure, err := r.target.SQL.Outcome(ctx, progress.Instance)
		if isUnknown = fault.Is(err, fault.NotFound); !isUnknown && failure == nil {
			return r.statementEnded(ctx, progress, statement, err)
		}
	}
	if isUnknown && !progress.Reported {
		return errUnknownStatement(progress)
	}
	progress.Submission, progress.Reported = publish.Submission{Ticket: maxcompute.NewTicket()}, false
	if err := r.save(ctx); err != nil {
		return err
	}
	id, err := r.target.Start(ctx, maxcompute.Statement{
		SQL: statement.SQL, Hints: statement.Hints, Zone: r.Target.Timezone, ProjectTypes: true, Ticket: progress.Ticket,
	})
	if publish.IsSubmitUnknown(err) {
		return errUnknownStatement(progress)
	}
	progress.Submission = publish.Submission{Instance: id}
	saving, cancel := publish.CleanupContext(ctx)
	defer cancel()
	if err := cmp.Or(r.save(saving), r.startOverAfter(err)); err != nil {
		return err
	}
	r.log.Info("MaxCompute runs it as instance %s.", id)
	failure, err := r.target.SQL.Outcome(ctx, id)
	return r.statementEnded(ctx, progress, statement, cmp.Or(err, r.startOverAfter(failure)))
}

func (r script) statementEnded(ctx context.Context, progress *scriptProgress, statement plan.ScriptStatement, outcome error) error {
	if outcome != nil {
		return outcome
	}
	instance := progress.Instance
	progress.Done, progress.Instance, progress.Reported = progress.Done+1, "", false
	if err := r.save(ctx); err != nil {
		return err
	}
	if statement.GivesRows() && len(r.result.Outputs) < maxOutputs {
		r.keepOutput(ctx, progress.Done, instance)
	}
	return nil
}

// A run keeps the first rows of the first few of its SELECTs.
const (
	maxOutputs = 10
	outputRows = 100
)

// keepOutput stores the first rows of a SELECT's result. A failure to read them is only logged, since the statement itself
// succeeded.
func (r script) keepOutput(ctx context.Context, statement int, instance string) {
	rows, err := r.target.Head(ctx, instance, outputRows, r.Target.Zone())
	if err != nil {
		r.log.Warn("The result of statement %d could not be read. %s", statement, fault.From(err).Message)
		return
	}
	r.result.Outputs = append(r.result.Outputs, Output{Statement: statement, Rows: *rows})
}

// errUnknownStatement leaves it to a person whether the statement is sent again.
func errUnknownStatement(progress *scriptProgress) error {
	unknown := fault.New(fault.Conflict, "Statement %d was sent, but it is unknown whether MaxCompute ran it.", progress.Done+1).
		WithFix("Look for it in the project's list of instances. Running this date again goes on at that statement, and sends it only if it is still not found.")
	return load.OnceRecorded(unknown, func() { progress.Reported = true })
}
