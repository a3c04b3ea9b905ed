// Package sqlsource is what the readers of all SQL servers share: dividing a table into ranges of its key, going on
// after a cut connection, sampling, and reading by key.
//
// A source checks a source.Query, wraps it in a Query with a Dialect, and calls Split, Read or Sample. Only the server
// compares keys, apart from integers: a bound is a value that it sent, and that is sent back as it came.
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
	// Run calls visit for each row of a statement, and stops at visit's first error. The row is the query's columns if
	// the statement has Values. The marks are one for each of its Marks: any cell that source.AppendText writes, and
	// that Binder.Mark reads back. Both are valid only during the call.
	Run(ctx context.Context, st Select, visit func(row, marks []any) error) error
	// Route says how the server would find a statement's rows. A dialect that does not ask gives the table's Rows.
	Route(ctx context.Context, st Select) (Route, error)
}

// Column is a column by which rows are ordered or looked up.
type Column struct {
	Name string
	// SQL stands for the column in a condition and in ORDER BY.
	SQL string
	// Ordered is set if the column compares with a mark exactly as its index sorts. A float, for one, does not.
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
	// ErrStalled says that the server was silent for longer than the statement's Patience.
	ErrStalled = errors.New("the server sent nothing for too long")
	// ErrCannotSort says that the server could give the rows, but not in order.
	ErrCannotSort = errors.New("the rows are too large to sort")
)

// Settings are those that tests change. A source embeds them.
type Settings struct {
	// Backoff is the pause before a cut read is tried again. It doubles with each try that brings no row.
	Backoff time.Duration
	// Patience is how long the server may be silent. It doubles after each silence, since the query may just be slow.
	Patience time.Duration
	// MinRangeRows and MaxRangeRows bound the size of the ranges that Split aims for.
	MinRangeRows, MaxRangeRows int64
}

// DefaultSettings suit any server.
func DefaultSettings() Settings {
	return Settings{Backoff: 250 * time.Millisecond, Patience: 5 * time.Minute, MinRangeRows: 10_000, MaxRangeRows: 250_000}
}

// Syntax is what a server's conditions can be made of.
type Syntax struct {
	// RowComparison is set if (a, b) > (x, y) and (a, b) IN (...) seek in an index. Otherwise they are spelled with OR.
	RowComparison bool
	// MaxKeyValues is the most values of keys that one statement may hold.
	MaxKeyValues int
}

// Query is a query that its source has checked.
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

// runShort runs a short statement, and again if it met a pooled connection that had died. begin precedes each try.
func (q *Query) runShort(ctx context.Context, st Select, begin func(), visit func(row, marks []any)) error {
	st.Patience = q.Patience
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
