// Package publish takes uploaded rows into a target, so that each partition holds its old rows or its new ones.
package publish

import (
	"context"
	"time"

	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/report"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/fault/retry"
)

// cleanupTimeout limits the clean-up that still runs after a run is cancelled.
const cleanupTimeout = time.Minute

// CleanupContext returns a context for clean-up, which goes on for a minute even if ctx is cancelled.
func CleanupContext(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), cleanupTimeout)
}

// Submission identifies a statement that was sent to MaxCompute. Ticket is stored before it is sent, so that it can be found if the
// reply is lost. Instance replaces the ticket once the id is known.
type Submission struct {
	Ticket   maxcompute.Ticket `json:"ticket,omitzero"`
	Instance string            `json:"instance,omitempty"`
}

// Pending is what a run has begun in MaxCompute, and the next run must end if this one does not.
type Pending struct {
	// Running is a statement that may still be running.
	Running Submission `json:"running,omitzero"`
	// Leftovers are staging tables that have yet to be dropped.
	Leftovers []string `json:"leftovers,omitempty"`
	Swap      *Swap    `json:"swap,omitempty"`
}

// Slot is told when a run waits for MaxCompute and when it moves rows again, so that other runs can use its worker slot meanwhile.
type Slot interface {
	// Await runs one instance, from its submission to its end.
	Await(ctx context.Context, instance func() error) error
	CountInstance()
	// Work comes before moving rows.
	Work(ctx context.Context) error
}

// Target is a run's table in MaxCompute.
type Target struct {
	*maxcompute.Client
	Name    string
	Pending *Pending
	// Save stores the run's state, Pending included. It fails if the run has lost its lease.
	Save func(context.Context) error
	// Unclaim is called for each partition that an interrupted upsert did not write, so that the job gives up owning it.
	Unclaim func(Rewrite)
	Log     report.Log
	// Slot may be nil.
	Slot       Slot
	RetryDelay time.Duration
	// PartitionsPerStatement is how many partitions one statement may write.
	PartitionsPerStatement int
	// SolePartition, if set, limits Stamps to one partition, such as the current versions of a history table.
	SolePartition string
	Uploads       maxcompute.UploadOptions
	// Unconfirmed is a person's answer, for this run, about an append whose outcome cannot be learned. It is usually empty.
	Unconfirmed string
	// OldDecimal is set if the table uses the DECIMAL of MaxCompute's 1.0 types. Its staging table must then use the same type.
	OldDecimal bool
	Local      LocalSlices

	// staging is the staging table that this attempt has created.
	staging string
	// sent counts the statements that this attempt has submitted.
	sent int
}

func (t *Target) await(ctx context.Context, instance func() error) error {
	if t.Slot == nil {
		return instance()
	}
	return t.Slot.Await(ctx, instance)
}

func (t *Target) work(ctx context.Context) error {
	if t.Slot == nil {
		return nil
	}
	return t.Slot.Work(ctx)
}

// Execute runs a statement that changes something and is safe to repeat.
func (t *Target) Execute(ctx context.Context, sql string) error {
	_, err := t.execute(ctx, maxcompute.Statement{SQL: sql})
	return err
}

func (t *Target) execute(ctx context.Context, statement maxcompute.Statement) (id string, err error) {
	statement.Repeatable = true
	err = retry.Step(ctx, t.RetryDelay, t.Log.Warn, func() error {
		id, err = t.ExecuteOnce(ctx, statement)
		return err
	})
	return id, err
}

// ExecuteOnce runs a statement with no retry. It stores the instance id while the statement runs, so that a later attempt can stop
// it before going on.
func (t *Target) ExecuteOnce(ctx context.Context, statement maxcompute.Statement) (id string, err error) {
	err = t.await(ctx, func() error {
		id, err = t.runRecorded(ctx, statement)
		return err
	})
	return id, err
}

func (t *Target) runRecorded(ctx context.Context, statement maxcompute.Statement) (string, error) {
	if err := t.StopRunning(ctx); err != nil {
		return "", err
	}
	statement.Ticket = maxcompute.NewTicket()
	t.Pending.Running.Ticket = statement.Ticket
	if err := t.Save(ctx); err != nil {
		t.Pending.Running = Submission{}
		return "", err
	}
	id, err := t.Start(ctx, statement)
	if !IsSubmitUnknown(err) {
		t.Pending.Running = Submission{Instance: id}
	}
	if err != nil {
		return "", err
	}
	if err := t.Save(ctx); err != nil {
		// The instance id could not be stored, so no later attempt could stop it. Stop it now.
		stopping, cancel := CleanupContext(ctx)
		defer cancel()
		_ = t.StopRunning(stopping)
		return "", err
	}
	if err := t.SQL.Wait(ctx, id); err != nil {
		return "", err
	}
	t.Pending.Running = Submission{}
	return id, nil
}

// IsSubmitUnknown reports whether an error leaves open whether a statement started.
func IsSubmitUnknown(err error) bool {
	return err != nil && fault.From(err).Code == maxcompute.SubmitUnknown
}

// Identify looks for the instance of a statement whose submission got no reply, and puts its id in sent. It may find none.
func (t *Target) Identify(ctx context.Context, sent *Submission) error {
	if sent.Ticket.Name == "" {
		return nil
	}
	id, err := t.SQL.Find(ctx, sent.Ticket)
	if id != "" {
		*sent = Submission{Instance: id}
	}
	// An account that may not list instances must still be able to go on.
	if fault.Retryable(err) {
		return err
	}
	return ctx.Err()
}

// StopRunning makes sure that no earlier statement can still change the target.
func (t *Target) StopRunning(ctx context.Context) error {
	err := t.StopSubmitted(ctx, &t.Pending.Running)
	if err == nil {
		t.Pending.Running = Submission{}
	}
	return err
}

// StopSubmitted stops a statement, if it can be found and is still running.
func (t *Target) StopSubmitted(ctx context.Context, sent *Submission) error {
	if err := t.Identify(ctx, sent); err != nil || sent.Instance == "" {
		return err
	}
	return t.SQL.Stop(ctx, sent.Instance)
}

// Start submits a statement, and logs it.
func (t *Target) Start(ctx context.Context, statement maxcompute.Statement) (string, error) {
	statement.OldDecimal = t.OldDecimal
	t.sent++
	id, err := t.SQL.Submit(ctx, statement)
	if id != "" && t.Slot != nil {
		t.Slot.CountInstance()
	}
	t.Log.Statement(report.Statement{SQL: statement.SQL, InstanceID: id})
	return id, err
}

// DropLeftovers drops the staging tables that no run needs any more.
func (t *Target) DropLeftovers(ctx context.Context) error {
	for len(t.Pending.Leftovers) > 0 {
		if err := t.Execute(ctx, plan.DropTable(t.Pending.Leftovers[0])); err != nil {
			return err
		}
		if t.Pending.Leftovers = t.Pending.Leftovers[1:]; len(t.Pending.Leftovers) == 0 {
			return t.Save(ctx)
		}
	}
	return nil
}

// OpenUpload starts a session on a table that must have certain columns.
func (t *Target) OpenUpload(ctx context.Context, to maxcompute.Destination, columns []plan.TargetColumn) (*maxcompute.Upload, error) {
	if err := t.work(ctx); err != nil {
		return nil, err
	}
	upload, err := t.Tunnel.StartUpload(ctx, to, t.Uploads)
	if err != nil {
		return nil, err
	}
	// Tunnel goes by position, so a table that changed since the plan would take values in the wrong columns.
	if !plan.SameColumns(upload.Columns(), columns) {
		upload.Close()
		return nil, maxcompute.ErrTableChanged(to.Table)
	}
	return upload, nil
}

// ErrCountDiffers is the error for a table or partition whose row count is not what the run wrote.
func ErrCountDiffers(place string, have, want int64) *fault.Error {
	return fault.New(fault.Data, "%s holds %d {row|rows}, but should hold %d.", place, have, want).
		WithFix("Find out whether something else writes to this table, then run the job again.")
}

// Place names a partition of the target for a person.
func (t *Target) Place(partition spec.Partition) string {
	if len(partition) == 0 {
		return t.Name
	}
	return t.Name + " (" + partition.String() + ")"
}
