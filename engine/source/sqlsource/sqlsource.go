// Package sqlsource holds what all SQL sources share: splitting a table into key ranges, resuming after a lost connection,
// sampling, and reading by key.
//
// A source validates a source.Query, wraps it in a Query with a Dialect, and calls Split, Read or Sample. Apart from integers,
// only the server compares keys: a range's bound, called a mark, is a value that the server sent and that is sent back unchanged.
package sqlsource

import (
	"context"
	"errors"
	"time"

	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// Dialect writes and runs the statements of one query. It applies the query's Where and Spans itself, and its errors
// are those of package fault.
type Dialect interface {
	// Column returns a column that statements may name. It refuses one that is hidden or unknown.
	Column(name string) (Column, error)
	// Run calls visit for each row of a statement, and stops at visit's first error. row holds the query's columns if st.Values
	// is set. marks has one cell for each of st.Marks, which Binder.Mark must accept once source.AppendText has written it. Both
	// slices are valid only during the call.
	Run(ctx context.Context, st Select, visit func(row, marks []any) error) error
	// Route returns the server's plan for a statement. A dialect that cannot ask the server returns the table's row count.
	Route(ctx context.Context, st Select) (Route, error)
}

// Column is a column by which rows are ordered or looked up.
type Column struct {
	Name string
	// SQL is the expression for the column in a condition and in ORDER BY.
	SQL string
	// Ordered is set if comparing the column with a key range's bound follows the order of its index exactly. That is not so for a
	// float.
	Ordered bool
	// Integer is set if the column's values and marks are whole numbers, which lets ranges be worked out by arithmetic.
	Integer bool
}

// Route is how the server would find the rows that pass some conditions.
type Route struct {
	// Indexes is empty for a scan of the whole table.
	Indexes []string
	// Examined and Matched are estimates of the rows read, and of those that pass.
	Examined, Matched int64
}

// Causes of Run's errors that change what a read does next.
var (
	// ErrStalled means that the server sent nothing for longer than the statement's ReadTimeout.
	ErrStalled = errors.New("the server sent nothing for too long")
	// ErrCannotSort says that the server could give the rows, but not in order.
	ErrCannotSort = errors.New("the rows are too large to sort")
)

// Settings holds timing and size limits. A source embeds it, so that tests can change them.
type Settings struct {
	// Backoff is the pause before an interrupted read is retried. It doubles with each try that returns no row.
	Backoff time.Duration
	// ReadTimeout is how long the server may send nothing. It doubles after each timeout, since the query may just be slow.
	ReadTimeout time.Duration
	// MinRangeRows and MaxRangeRows bound the size of the ranges that Split aims for.
	MinRangeRows, MaxRangeRows int64
}

// DefaultSettings suit any server.
func DefaultSettings() Settings {
	return Settings{Backoff: 250 * time.Millisecond, ReadTimeout: 5 * time.Minute, MinRangeRows: 10_000, MaxRangeRows: 250_000}
}

// Syntax says which forms of condition a server handles well.
type Syntax struct {
	// RowComparison is set if (a, b) > (x, y) and (a, b) IN (...) can use an index. Otherwise they are written with OR.
	RowComparison bool
	// MaxKeyValues is the most values of keys that one statement may hold.
	MaxKeyValues int
}

// Query is a source.Query that its source has validated, with the Dialect that runs its statements.
type Query struct {
	source.Query
	Settings
	Syntax
	Dialect Dialect
}

func (q *Query) log(format i18n.Format, args ...any) {
	if q.Log != nil {
		q.Log(i18n.New(format, args...))
	}
}

func (q *Query) resolve(names []string) ([]Column, error) {
	columns := make([]Column, len(names))
	for i, name := range names {
		var err error
		if columns[i], err = q.Dialect.Column(name); err != nil {
			return nil, err
		}
	}
	return columns, nil
}

// runShort runs a short statement, and retries once if a pooled connection was dead. begin is called before each try.
func (q *Query) runShort(ctx context.Context, st Select, begin func(), visit func(row, marks []any)) error {
	st.ReadTimeout = q.ReadTimeout
	try := func() error {
		begin()
		return q.Dialect.Run(ctx, st, func(row, marks []any) error {
			visit(row, marks)
			return nil
		})
	}
	err := try()
	if fault.IsTransient(err) && !errors.Is(err, ErrStalled) && ctx.Err() == nil {
		return try()
	}
	return err
}
