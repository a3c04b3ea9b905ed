package mysql

import (
	"context"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// selection is a validated source.Query, from which statements are built. Each column in a statement comes from the column
// method, which enforces the exclude and protect rules.
type selection struct {
	source.Query
	source  *Source
	clock   *clock
	columns []column
	// keyColumns holds the key columns that sqlsource has asked for, by name.
	keyColumns map[string]*column
	// conditions come from the query's Where and Spans. A row must match all of them.
	conditions []condition
}

func (s *Source) selection(query source.Query) (*selection, error) {
	q := &selection{Query: query, source: s, clock: s.clockOf(query.Table.Name), keyColumns: map[string]*column{}}
	var err error
	if q.columns, err = q.resolve(query.Columns); err != nil {
		return nil, err
	}
	if err := q.addSpans(); err != nil {
		return nil, err
	}
	return q, q.addFilter()
}

func (q *selection) explain(ctx context.Context, err error) error {
	return q.source.explain(ctx, err, q.Table.Name)
}

func (q *selection) column(name string) (column, error) {
	shape, ok := q.Table.Column(name)
	switch {
	case !ok:
		return column{}, fault.New(fault.Invalid, "%s has no column named %s.", q.Table.Name, name)
	case shape.Protected || q.source.rules(q.Table.Name.Table).Of(shape.Name).Protected:
		return column{}, fault.New(fault.Invalid, "The column %s is protected on this connection, so it cannot be read.", shape.Name)
	case shape.Untraced:
		return column{}, fault.New(fault.Invalid, "The column %s cannot be read, since MaxSync cannot tell whether it comes from a protected column.", shape.Name).
			WithFix("An admin can check it and list it under %s in the connection.", i18n.Setting("trust"))
	case slices.ContainsFunc(q.Hidden, func(hidden string) bool { return strings.EqualFold(hidden, shape.Name) }):
		return column{}, fault.New(fault.Invalid, "The column %s is excluded, so it cannot be read.", shape.Name)
	}
	made := newColumn(shape, q.clock)
	made.textCopy = q.source.textCopies[shape.Name]
	if expression := q.source.computed[shape.Name]; expression != "" {
		var err error
		made.formula, err = q.formula(expression)
		return made, err
	}
	return made, nil
}

func (q *selection) resolve(names []string) ([]column, error) {
	columns := make([]column, len(names))
	for i, name := range names {
		var err error
		if columns[i], err = q.column(name); err != nil {
			return nil, err
		}
	}
	return columns, nil
}

// clauses are the parts of a SELECT that vary.
type clauses struct {
	fields []string
	// indexes are named in FORCE INDEX.
	indexes []string
	where   []string
	tail    string
}

// from returns what follows FROM: the table, or the job's SELECT as a subquery. query is that SELECT's text, or "".
func (q *selection) from(query string) string {
	if query == "" {
		return q.source.qualified(q.Table.Name)
	}
	return "(" + query + ") AS " + quoteName(spec.QueryTable)
}

func (q *selection) statement(c clauses) statement {
	if len(c.fields) == 0 {
		c.fields = []string{"1"}
	}
	sql := "SELECT " + strings.Join(c.fields, ", ") + " FROM " + q.from(q.source.query.sql)
	if len(c.indexes) > 0 {
		sql += " FORCE INDEX (" + quoteNames(c.indexes) + ")"
	}
	if len(c.where) > 0 {
		sql += " WHERE " + strings.Join(c.where, " AND ")
	}
	return statement{sql: sql + c.tail, zone: q.clock.session, binary: true}
}

func (q *selection) fields() []string {
	fields := make([]string, len(q.columns))
	for i, c := range q.columns {
		fields[i] = c.selected()
	}
	return fields
}

func (q *selection) where() []string {
	where := make([]string, len(q.conditions))
	for i, c := range q.conditions {
		where[i] = c.sql
	}
	return where
}
