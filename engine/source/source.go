// Package source defines the interface between the engine and the databases, files and logs that it reads rows from.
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

// Source reads one connection. It is safe for concurrent use, holds at most the connection's MaxConnections at the same time,
// never writes, and returns errors of package fault.
type Source interface {
	// Tables lists a database's tables and views with their columns, in a fixed number of queries. An empty database name means
	// the connection's own.
	Tables(ctx context.Context, database string) ([]plan.SourceTable, error)
	// Describe returns a table's current columns, key and indexes, or a fault of kind NotFound.
	Describe(ctx context.Context, name spec.TableName) (plan.SourceTable, error)
	// Now returns the server's clock.
	Now(ctx context.Context) (time.Time, error)
	// Explain validates a query, especially its filter, and says how it would be read. It reads no rows.
	Explain(ctx context.Context, query Query) (Explanation, error)
	// Split divides a query into ranges that together hold each row once. They are short enough to be gentle on the
	// server, and of comparable size, so that readers can share them.
	Split(ctx context.Context, query Query, readers int) ([]Range, error)
	// Read calls emit for each row of a range, exactly once, with values as plan.SourceKind describes them. The row is
	// valid only during the call, and an error from emit is returned unchanged. If the connection is lost, Read resumes
	// after the last emitted row. If it cannot resume, it returns a fault of kind Transient.
	Read(ctx context.Context, query Query, part Range, emit func(row []any) error) error
	// Sample returns copies of up to limit rows, cheaply, from both ends of the table where it can.
	Sample(ctx context.Context, query Query, limit int) ([][]any, error)
	Close() error
}

// Pooled is a source that keeps connections open between calls.
type Pooled interface {
	// CloseIdle closes the connections that are not in use. Later calls open new ones.
	CloseIdle()
}

// Selector is a Source whose columns depend on the job, as a file's columns depend on the job's format. The engine calls Select
// instead of Describe, and reads from the Source that Select returns. Closing either Source closes both.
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
	// Known lists the columns of an Inferred table that earlier runs have seen. They stay columns even if today's sample lacks
	// them. A column with no Type is known only by name.
	Known []plan.SourceColumn
	// Relied names the job's key and time columns.
	Relied []string
	// NewMasker returns a masking function for values inside JSON. Each goroutine needs its own. NewMasker may be nil.
	NewMasker func(spec.Mask) func(text []byte) []byte
	// Target is the existing target table, or nil. Created is the job's creation-time column.
	Target  *plan.TargetTable
	Created spec.TimeColumn
	// Saved is the file format that was detected earlier and saved with the job.
	Saved plan.FileFormat
	// Reviewing is set for a preview, in which nothing will be written.
	Reviewing bool
	// Appending tells a file source to skip duplicate files, and the rows that the receipts in Earlier cover.
	Appending bool
	Earlier   []Receipt
	// Only, if not empty, limits a source of pushed events to these segments.
	Only []Receipt
	// Account, if set, is called with the receipts to save once the rows are in the target. fresh is false if there is nothing
	// new to load, and the selected table may then have no columns.
	Account func(receipts []Receipt, fresh bool)
	// Adding, if set, is called for each selected file, in order of name.
	Adding func(NewRows)
	// Partition names the target partition that takes all of the run's rows, or is empty if there are several.
	Partition string
	// Tell, if set, receives messages about choices that the source made. deservesLook marks a warning.
	Tell  func(deservesLook bool, text i18n.Text)
	Files FileOptions
}

// FileOptions say how a source of files is to read them.
type FileOptions struct {
	// Times names the time columns in which earlier runs found dates or times, whether or not they are copied.
	Times []string
	// Required lists the mask and exclude rules that must each match some column or JSON key in the files.
	Required []string
	// Rebuilding is set when only the columns are needed. If the files are gone, the columns that were loaded earlier are used.
	Rebuilding bool
	// Rereading is set if the rows will be read more than once. The source then keeps a temporary copy in WorkDir.
	Rereading bool
	WorkDir   string
	// OwnTable is set if the job made its target, so that the types which it does not declare were inferred from earlier files.
	OwnTable bool
	// FinishedBy is set if no later run reads these files. One that was last written before this time is taken to be complete.
	FinishedBy time.Time
	// BytesRead, if it is set, counts what is read from the files.
	BytesRead *atomic.Int64
}

// Origin says where a row came from, and whether it is rejected. A source may append an *Origin after a row's last value, and
// reuses it for the next row.
type Origin struct {
	// File and Line, if they are set, name the row in place of its key.
	File string
	Line int64
	// Problem, if set, rejects the row. Column names the column at fault, if there is one.
	Problem i18n.Text
	Column  string
	// Keep, if set, saves the row as one that a job has rejected. Pushed events need this, because they have no other copy.
	Keep func(job, column string, reason i18n.Text)
}

// Query says which rows and columns to read. A row must match Where, Spans and Keys. File sources ignore Spans and Keys, which is
// safe because the engine checks each row against the time window itself.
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
	// Keys, if not empty, selects the rows whose KeyColumns equal one of the keys. Values are in AppendText's form. A
	// case-insensitive collation may match extra rows.
	KeyColumns []string
	Keys       [][]string
	// Uncopied lists the Columns that are read only for their times, and are not written to the target.
	Uncopied []string
	// RateLimit, if set, is the number of rows per second that emit accepts. A source whose open query holds a lock must then
	// finish each query before emitting its rows. The rows wait in SpoolDir, which defaults to the system's temporary directory.
	RateLimit int
	SpoolDir  string
	// Found, if set, is called for each new field that no column of an Inferred table holds. It may be called from any goroutine.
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

// AppendText appends a non-nil cell as text, without loss. An instant is written as RFC 3339 in UTC.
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
