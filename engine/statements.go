package engine

import (
	"cmp"
	"context"
	"strconv"
	"time"

	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/fault"
)

// submission is a statement that was sent: it has a Ticket from just before that, until its Instance is known.
type submission struct {
	Ticket   maxcompute.Ticket `json:"ticket,omitzero"`
	Instance string            `json:"instance,omitempty"`
}

// execute runs a statement that changes something and is safe to repeat.
func (r *run) execute(ctx context.Context, sql string) error {
	return r.executeIn(ctx, time.UTC, sql)
}

// executeIn is execute for a statement whose casts between times depend on the zone.
func (r *run) executeIn(ctx context.Context, zone *time.Location, sql string) error {
	return r.retry(ctx, func() error {
		return r.executeOnce(ctx, maxcompute.Statement{SQL: sql, Zone: zone.String(), Repeatable: true})
	})
}

// executeOnce stores the statement's instance while it runs, so that a later attempt can stop it before going on.
func (r *run) executeOnce(ctx context.Context, statement maxcompute.Statement) error {
	if err := r.stopInstance(ctx); err != nil {
		return err
	}
	statement.Ticket = maxcompute.NewTicket()
	r.state.Running.Ticket = statement.Ticket
	if err := r.save(ctx); err != nil {
		r.state.Running = submission{}
		return err
	}
	id, err := r.submit(ctx, statement)
	if !isSubmitUnknown(err) {
		r.state.Running = submission{Instance: id}
	}
	if err != nil {
		return err
	}
	if err := r.save(ctx); err != nil {
		// Nobody else knows of the instance, so it must not outlive this attempt.
		stopping, cancel := context.WithTimeout(context.WithoutCancel(ctx), tidyTimeout)
		defer cancel()
		_ = r.stopInstance(stopping)
		return err
	}
	if err := r.target.Wait(ctx, id); err != nil {
		return err
	}
	r.state.Running = submission{}
	return nil
}

func isSubmitUnknown(err error) bool {
	return err != nil && fault.From(err).Code == maxcompute.SubmitUnknown
}

// identify looks for the instance of a statement of which only the ticket is known. It may find none.
func (r *run) identify(ctx context.Context, sent *submission) error {
	if sent.Ticket.Name == "" {
		return nil
	}
	id, err := r.target.Find(ctx, sent.Ticket)
	if id != "" {
		*sent = submission{Instance: id}
	}
	// An account that may not list instances must still be able to go on.
	if fault.MayPass(err) {
		return err
	}
	return ctx.Err()
}

func (r *run) stopInstance(ctx context.Context) error {
	if err := r.identify(ctx, &r.state.Running); err != nil {
		return err
	}
	if id := r.state.Running.Instance; id != "" {
		if err := r.target.Stop(ctx, id); err != nil {
			return err
		}
	}
	r.state.Running = submission{}
	return nil
}

func (r *run) submit(ctx context.Context, statement maxcompute.Statement) (string, error) {
	id, err := r.target.Submit(ctx, statement)
	r.Observer.Statement(Statement{SQL: statement.SQL, InstanceID: id})
	return id, err
}

func (r *run) runQuery(ctx context.Context, sql string) (id string, err error) {
	err = r.retry(ctx, func() error {
		if id, err = r.submit(ctx, maxcompute.Statement{SQL: sql, Repeatable: true}); err != nil {
			return err
		}
		return r.target.Wait(ctx, id)
	})
	return id, err
}

// download streams a query's rows, however many.
func (r *run) download(ctx context.Context, sql string, each func([]value.Value) error) error {
	id, err := r.runQuery(ctx, sql)
	if err == nil {
		_, err = r.target.ReadResult(ctx, id, each)
	}
	return err
}

// summary returns a query's few rows as text. It spends none of the downloads that a project is allowed.
func (r *run) summary(ctx context.Context, sql string) ([][]string, error) {
	id, err := r.runQuery(ctx, sql)
	if err != nil {
		return nil, err
	}
	return r.target.ReadSummary(ctx, id)
}

// numbers reads cells that hold counts or sums. A sum of no rows is NULL, and counts as 0.
func numbers(cells []string, into ...*int64) error {
	var err error
	for i := 0; i < len(cells) && len(cells) == len(into) && err == nil; i++ {
		*into[i], err = strconv.ParseInt(cmp.Or(cells[i], "0"), 10, 64)
	}
	if err != nil || len(cells) != len(into) {
		return fault.New(fault.Internal, "MaxCompute answered a count with something else: %s", cells)
	}
	return nil
}

// summaryRow runs a query whose result is one row of numbers.
func (r *run) summaryRow(ctx context.Context, sql string, into ...*int64) error {
	rows, err := r.summary(ctx, sql)
	if err != nil {
		return err
	}
	var cells []string
	for _, row := range rows {
		cells = append(cells, row...)
	}
	return numbers(cells, into...)
}

func (r *run) countRows(ctx context.Context, partition spec.Partition) (count int64, err error) {
	err = r.summaryRow(ctx, plan.CountRows(r.targetName(), partition), &count)
	return count, err
}

// rowsIn counts a table that exists, or a partition of it that may not.
func (r *run) rowsIn(ctx context.Context, partition spec.Partition) (int64, error) {
	if len(partition) > 0 {
		if exists, err := r.target.HasPartition(ctx, r.targetName(), partition); err != nil || !exists {
			return 0, err
		}
	}
	return r.countRows(ctx, partition)
}

func (r *run) dropLeftovers(ctx context.Context) error {
	for len(r.state.Leftovers) > 0 {
		if err := r.execute(ctx, plan.DropTable(r.state.Leftovers[0])); err != nil {
			return err
		}
		if r.state.Leftovers = r.state.Leftovers[1:]; len(r.state.Leftovers) == 0 {
			return r.save(ctx)
		}
	}
	return nil
}
