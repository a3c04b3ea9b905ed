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

// maxTries is how many times in a row a read may fail without returning any new row.
const maxTries = 6

// errEmit replaces emit's error while it passes through the dialect, which could mistake it for a driver error.
var errEmit = errors.New("the reader of the rows failed")

// Read implements source.Source's Read for one query.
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

// reader reads one range or one batch of keys, and tracks its position so that it can resume.
type reader struct {
	*Query
	order       order
	indexes     []string
	after, upTo position
	lookup      lookup
	// wanted, if it is set, is given the marks of the lookup's columns, and says whether to emit the row.
	wanted func(marks []any) bool
	emit   func([]any) error
	// pageRows, if set, is the LIMIT of each statement that reads in key order.
	pageRows int64
	// startOver, if set, discards the rows emitted so far, so that a read with no key order can be retried.
	startOver func()

	emitErr error
	// rows counts all that were read, and statementRows those of the latest statement.
	rows, statementRows int64
	// last holds the key marks of the last row read.
	last []heldMark
}

func (r *reader) read(ctx context.Context) error {
	if r.RateLimit > 0 {
		return r.readRateLimited(ctx)
	}
	return r.stream(ctx)
}

// stream emits the rows of a statement as they arrive, and resumes after a lost connection.
func (r *reader) stream(ctx context.Context) error {
	timeout := r.ReadTimeout
	policy := retry.Policy{Backoff: retry.Backoff{First: r.Backoff}, Attempts: maxTries}
	policy.OnRetry = func(err error, _ time.Duration) {
		r.log("Reading %s goes on after %d {row|rows}. %s", r.Table.Name, r.rows, fault.From(err).Message)
	}
	for tries := 1; ; tries++ {
		r.statementRows = 0
		st := r.statement()
		st.ReadTimeout = timeout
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
			timeout *= 2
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

// statement builds the statement for the remaining rows, and resets r.last for their key marks.
func (r *reader) statement() Select {
	st := r.positions(r.order)
	st.Values, st.Indexes, st.after, st.upTo, st.lookup = true, r.indexes, r.after, r.upTo, r.lookup
	st.Limit = r.pageRows
	if !r.order.unique { // without a unique key a read cannot resume, so skip the sort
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
