package sqlsource

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/fault/retry"
)

// maxTries is how often in a row a read may fail without bringing a row.
const maxTries = 6

// errEmit stands in for emit's own error, which must not be mistaken for the driver's.
var errEmit = errors.New("the reader of the rows failed")

// Read does the work of source.Source's.
func (q *Query) Read(ctx context.Context, part source.Range, emit func(row []any) error) error {
	b, err := q.boundsOf(part)
	if err != nil {
		return err
	}
	r := reader{Query: q, order: q.order(), emit: emit}
	if len(q.Keys) > 0 {
		return r.readKeys(ctx, b.Keys)
	}
	if part.Bounds != "" {
		columns, err := q.resolve(b.Columns)
		if err != nil {
			return err
		}
		r.order = order{columns: columns, unique: b.Unique && len(columns) > 0}
		r.indexes, r.after, r.upTo = b.Indexes, b.After, b.UpTo
	}
	return r.read(ctx)
}

// reader reads one range or one batch of keys, and knows how far it has come.
type reader struct {
	*Query
	order       order
	indexes     []string
	after, upTo position
	lookup      lookup
	// wanted, if it is set, is given the marks of the lookup's columns, and says whether to emit the row.
	wanted func(marks []any) bool
	emit   func([]any) error
	// pageRows, if it is set, limits each statement that has an order.
	pageRows int64
	// startOver, if it is set, takes back the rows that were emitted.
	startOver func()

	emitErr error
	// rows counts all that were read, and statementRows those of the latest statement.
	rows, statementRows int64
	// last holds the order's marks of the last row.
	last []heldMark
}

func (r *reader) read(ctx context.Context) error {
	if r.RateLimit > 0 {
		return r.readPaced(ctx)
	}
	return r.stream(ctx)
}

// stream emits the rows of a statement as they arrive, and goes on after a cut.
func (r *reader) stream(ctx context.Context) error {
	patience := r.Patience
	policy := retry.Policy{Backoff: retry.Backoff{First: r.Backoff}, Attempts: maxTries}
	policy.OnRetry = func(err error, _ time.Duration) {
		r.log("Reading %s goes on after %d {row|rows}. %s", r.Table.Name, r.rows, fault.From(err).Message)
	}
	for tries := 1; ; tries++ {
		r.statementRows = 0
		st := r.statement()
		st.Patience = patience
		err := r.Dialect.Run(ctx, st, r.visit)
		switch {
		case r.emitErr != nil:
			return r.emitErr
		case errors.Is(err, ErrCannotSort) && r.order.unique && r.statementRows == 0:
			r.order.unique, r.pageRows = false, 0
			continue
		case ctx.Err() != nil || !fault.Retryable(err):
			return err
		case errors.Is(err, ErrStalled):
			patience *= 2
		}
		switch {
		case r.statementRows == 0:
		case r.order.unique:
			tries, r.after = 1, heldPosition(r.last)
		case r.startOver != nil:
			r.rows -= r.statementRows
			r.startOver()
		default:
			return err
		}
		if err := policy.Wait(ctx, tries, err); err != nil {
			return err
		}
	}
}

// statement asks for the rows that are still to come, and makes room for their position.
func (r *reader) statement() Select {
	st := r.positions(r.order)
	st.Values, st.Indexes, st.after, st.upTo, st.lookup = true, r.indexes, r.after, r.upTo, r.lookup
	st.Limit = r.pageRows
	if !r.order.unique { // such a read cannot go on after a cut, so it needs no order
		st.Marks, st.sorted = nil, false
	}
	r.last = make([]heldMark, len(st.Marks))
	if r.wanted != nil {
		st.Marks = slices.Concat(st.Marks, r.lookup.columns)
	}
	return st
}

func (r *reader) visit(row, marks []any) error {
	for i := range r.last {
		r.last[i].hold(marks[i])
	}
	r.rows++
	r.statementRows++
	if r.wanted != nil && !r.wanted(marks[len(r.last):]) {
		return nil
	}
	if r.emitErr = r.emit(row); r.emitErr != nil {
		return errEmit
	}
	return nil
}
