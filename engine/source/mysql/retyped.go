package mysql

import (
	"context"
	"database/sql/driver"
	"errors"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// An ALTER TABLE can come between describing a table and any statement that reads it, and rows are converted by the
// described types: 1.2399 would pass for a DECIMAL(10,2). So the types of each result are checked before its first row.

// sentType is a column as it was described, with the type that a result gives it.
type sentType struct {
	table     spec.TableName
	column    string
	described string
	sent      string
}

// unexpectedTypes is the error of a result that has not been read, since its types are not the described ones.
type unexpectedTypes []sentType

func (unexpectedTypes) Error() string { return "the types of a result are not those of its table" }

func errRetyped(column string) error {
	return fault.New(fault.Conflict, "The type of the column %s has changed.", column).WithFix("Run the job again to see what changed.")
}

func (q *selection) checkTypes(rows driver.Rows) error {
	var unexpected unexpectedTypes
	for i, c := range q.columns {
		found := sentType{table: q.Table.Name, column: c.Name, described: c.Type, sent: resultType(rows, i)}
		if _, usual := q.source.usualTypes.Load(found); !usual && !c.isSentAs(parseType(found.sent)) {
			unexpected = append(unexpected, found)
		}
	}
	if len(unexpected) > 0 {
		return unexpected
	}
	return nil
}

// isSentAs reports whether a result's type is the one that the column's declared type leads to.
func (c column) isSentAs(sent plan.SourceColumn) bool {
	switch {
	case c.twin != "":
		return sent.Kind == plan.Text || sent.Kind == plan.Binary
	case c.base == "bit":
		return sent.Kind == plan.Integer || sent.Kind == plan.Unsigned
	}
	return sent.Kind == c.Kind && sent.Precision == c.Precision && sent.Scale == c.Scale
}

// withTypesChecked calls read, which makes a decoder before it takes a row. Some servers send a view's expressions
// in other types than they declare, so unexpected types are an error only if the table is now described differently.
func (q *selection) withTypesChecked(ctx context.Context, read func() error) error {
	for {
		err := read()
		unexpected, ok := errors.AsType[unexpectedTypes](err)
		if !ok {
			return err
		}
		now, err := q.source.describeAgain(ctx, q.Table.Name)
		if err != nil {
			return err
		}
		for _, found := range unexpected {
			if column, _ := now.Column(found.column); !strings.EqualFold(column.Type, found.described) {
				return errRetyped(found.column)
			}
			q.source.usualTypes.Store(found, true)
		}
	}
}

// describeAgain works on a copy, since describing a job's table changes the source that other readers are using.
func (s *Source) describeAgain(ctx context.Context, name spec.TableName) (plan.SourceTable, error) {
	if s.job.Query == "" && len(s.computed) == 0 {
		return s.Describe(ctx, name)
	}
	own := *s
	own.derived = derived{job: s.job, computed: s.computed, zoned: map[spec.TableName]zoning{}}
	return selected{&own}.Describe(ctx, name)
}
