package mysql

import (
	"context"
	"database/sql/driver"
	"errors"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source/relational"
	"github.com/maxsync/maxsync/engine/spec"
)

// An ALTER TABLE can happen after a table is described and before it is read. Rows are converted by the described types, so
// 1.2399 would be accepted for a DECIMAL(10,2). This file checks the types of each result before its first row is read.

// sentType pairs the described type of a column with the type that a result has for it.
type sentType struct {
	table     spec.TableName
	column    string
	described string
	sent      string
}

// unexpectedTypes is the error for a result whose types differ from the table's description. No row of it has been read.
type unexpectedTypes []sentType

func (unexpectedTypes) Error() string { return "the types of a result are not those of its table" }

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
	case c.textCopy != "":
		return sent.Kind == plan.Text || sent.Kind == plan.Binary
	case c.base == "bit":
		return sent.Kind == plan.Integer || sent.Kind == plan.Unsigned
	}
	return sent.Kind == c.Kind && sent.Precision == c.Precision && sent.Scale == c.Scale
}

// withTypesChecked calls read, and handles its unexpectedTypes error by describing the table again. If the description has
// changed, the read fails. If not, read is repeated: some servers send a view's expressions in other types than they declare.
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
				return relational.TypeChanged(found.column)
			}
			q.source.usualTypes.Store(found, true)
		}
	}
}

// describeAgain describes a table on a copy of the source, because describing changes state that other readers are using.
func (s *Source) describeAgain(ctx context.Context, name spec.TableName) (plan.SourceTable, error) {
	if s.job.Query == "" && len(s.job.computed) == 0 {
		return s.Describe(ctx, name)
	}
	return s.forJob(s.job.Selection, s.job.computed).Describe(ctx, name)
}
