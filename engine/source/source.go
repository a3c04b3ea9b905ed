// Package source is the seam between the engine and whatever it reads rows from.
package source

import (
	"context"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
)

// Source reads one connection. It is safe for concurrent use, holds at most the connection's MaxConnections at once,
// never writes, and returns errors of package fault.
type Source interface {
	// Tables lists a database's tables and views with their columns, in a number of queries that does not grow with
	// them. An empty database is the connection's own.
	Tables(ctx context.Context, database string) ([]plan.SourceTable, error)
	// Describe returns one table's present shape, or a fault of kind NotFound.
	Describe(ctx context.Context, name spec.TableName) (plan.SourceTable, error)
	// Now returns the server's clock.
	Now(ctx context.Context) (time.Time, error)
	// Explain checks a query, its filter above all, and says how it would be read. It reads no rows.
	Explain(ctx context.Context, query Query) (Explanation, error)
	// Split divides a query into ranges that together hold each row once. They are short enough to be gentle on the
	// server, and of comparable size, so that readers can share them.
	Split(ctx context.Context, query Query, readers int) ([]Range, error)
	// Read calls emit for each row of a range, exactly once, with values as plan.SourceKind describes them. The row is
	// valid only during the call, and an error from emit is returned as it is. If the connection is cut, Read goes on
	// after the last row that it emitted; where it cannot, it returns a fault of kind Transient.
	Read(ctx context.Context, query Query, part Range, emit func(row []any) error) error
	// Sample returns copies of up to limit rows, cheaply, from both ends of the table where it can.
	Sample(ctx context.Context, query Query, limit int) ([][]any, error)
	Close() error
}

// Pooled is a source that keeps connections open between calls.
type Pooled interface {
	// CloseIdle closes those that are not in use. Later calls open others.
	CloseIdle()
}

// Selector is a Source whose table depends on the job that reads it, as a file's does on its format. The engine calls
// Select in place of Describe, and reads from the Source that it returns. Closing that one closes both.
type Selector interface {
	Select(ctx context.Context, selection Selection) (Source, plan.SourceTable, error)
}

// Lister is a Source that can name a database's tables far more cheaply than it can describe them.
type Lister interface {
	Names(ctx context.Context, database string) ([]spec.TableName, error)
}

// Selection is what a job asks of a Selector.
type Selection struct {
	spec.Source
	// Expand fills in the run's date parameters.
	Expand func(text string) (string, error)
	// Loaded is what earlier runs wrote, so that a source which infers its columns can keep them as they were.
	Loaded []plan.LoadedColumn
	// Known are the columns of an Inferred table that the job has met, and that must not go for a sample's missing them.
	// One with no Type is known by name alone.
	Known []plan.SourceColumn
	// Relied names the job's key and time columns.
	Relied []string
	// NewMasker makes a mask's function, for one goroutine, for values that lie inside a column. It may be nil.
	NewMasker func(spec.Mask) func(text []byte) []byte
	// Target is the table that exists, or nil. Created is the job's time column.
	Target  *plan.TargetTable
	Created spec.TimeColumn
	// Saved is what the job's files have shown of their format before.
	Saved plan.FileFormat
	// Reviewing is set when a person is looking at the job, and nothing will be written.
	Reviewing bool
	// Appending asks a source of files to leave out copies, and what Earlier covers. AddChanged lets it add two files that begin alike.
	Appending, AddChanged bool
	Earlier               []Receipt
	// Only, if there are any, limits a source of events to these segments.
	Only []Receipt
	// Account, if it is set, is given what Earlier becomes once the rows are in the target. If all was loaded before,
	// fresh is false, and the table need have no columns.
	Account func(receipts []Receipt, fresh bool)
	// Doubt, if it is set, hears of the files that are to be added and may not be new. With Unaccounted, those are all:
	// the target may hold rows of files that Earlier does not list.
	Doubt       func(Doubt)
	Unaccounted bool
	// Partition names the one that takes all of the run's rows, if there is one.
	Partition string
	// Tell, if it is set, hears of choices that the source made.
	Tell  func(deservesLook bool, text i18n.Text)
	Files FileOptions
}

// FileOptions say how a source of files is to read them.
type FileOptions struct {
	// Times names the time columns in which earlier runs found dates or times, whether or not they are copied.
	Times []string
	// Required are the masks and exclusions that must name something in the files.
	Required []string
	// Rebuilding is set when only the columns matter, so that those which were loaded can stand in for files that are gone.
	Rebuilding bool
	// Rereading is set if the rows will be read more than once, which is then done from a copy in WorkDir.
	Rereading bool
	WorkDir   string
	// BytesRead, if it is set, counts what is read from the files.
	BytesRead *atomic.Int64
}

// Origin may follow the last value of a row, as a pointer that the source reuses.
type Origin struct {
	// File and Line, if they are set, name the row in place of its key.
	File string
	Line int64
	// Problem, if it is set, rejects the row. Column is where the problem lies, if in one.
	Problem i18n.Text
	Column  string
	// Keep, if it is set, stores the row among those that a job has rejected. It is for a source that keeps no other copy.
	Keep func(job, column string, reason i18n.Text)
}

// Query says which rows and columns to read. A row must pass Where, Spans and Keys. Files, which have no index,
// ignore Spans and Keys: the engine holds each row to its window in any case.
type Query struct {
	Table plan.SourceTable
	// Columns are the names to read, in the order of a row's values.
	Columns []string
	// Hidden columns must not be named in anything that is sent to the server: not to filter, split or order by.
	// Protected and untraced columns are always hidden.
	Hidden []string
	// Where is the user's filter, with its parameters already expanded. Its faults carry the field "source.where".
	Where string
	// Spans, if there are any, keep the rows that are in at least one of them.
	Spans []plan.Span
	// Keys, if there are any, keep the rows whose KeyColumns equal one of them. Values are as AppendText wrote them.
	// A collation may let more rows through.
	KeyColumns []string
	Keys       [][]string
	// Uncopied are those of Columns that are read only for their times, and reach no column of the target.
	Uncopied []string
	// RateLimit, if it is set, is the rows a second at which emit will take them. A source whose open query holds a lock
	// then ends each query before it emits the rows, which wait in SpoolDir, or else in the system's temporary directory.
	RateLimit int
	SpoolDir  string
	// Found, if it is set, is told of values that no column of an Inferred table holds, from any goroutine.
	Found func(plan.SourceColumn)
	// Log, if it is set, is told of retries and of choices that affect speed.
	Log func(i18n.Text)
}

// Range is a part of a query. It can be stored, and read later by another process.
type Range struct {
	// Bounds is private to the source that made it. The zero Range is the whole query.
	Bounds string `json:"bounds,omitempty"`
	// Rows is an estimate.
	Rows int64 `json:"rows,omitempty"`
}

// Explanation is how a source would answer a query.
type Explanation struct {
	Statement string `json:"statement"`
	// Rows is an estimate.
	Rows int64 `json:"rows"`
	// Index names the indexes that serve the filter and spans. It is empty if the whole table would be scanned.
	Index string `json:"index,omitempty"`
	// Advice is the statements that would create the missing indexes, if they would help.
	Advice string `json:"advice,omitempty"`
}

// AppendText writes a value of a row, other than nil, as text that loses nothing. An instant is RFC 3339 in UTC.
func AppendText(dst []byte, cell any) []byte {
	switch v := cell.(type) {
	case []byte:
		return append(dst, v...)
	case int64:
		return strconv.AppendInt(dst, v, 10)
	case uint64:
		return strconv.AppendUint(dst, v, 10)
	case float32:
		return strconv.AppendFloat(dst, float64(v), 'f', -1, 32)
	case float64:
		return strconv.AppendFloat(dst, v, 'f', -1, 64)
	case bool:
		return strconv.AppendBool(dst, v)
	case time.Time:
		return v.UTC().AppendFormat(dst, time.RFC3339Nano)
	}
	return dst
}
