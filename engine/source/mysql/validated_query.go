package mysql

import (
	"context"
	"strings"

	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/sqlsource"
)

// selection is a validated source.Query, from which statements are built.
type selection struct {
	source.Query
	source *Source
	scope  tableScope
	// columns are the query's, and then the other columns that text needs to see.
	columns []column
	text    sqlsource.TextCheck
	// keyColumns holds the key columns that sqlsource has asked for, by name.
	keyColumns map[string]*column
	// conditions come from the query's Where and Spans. A row must match all of them.
	conditions []condition
}

func (s *Source) selection(query source.Query) (*selection, error) {
	q := &selection{Query: query, source: s, scope: s.scopeOf(query.Table, query.Hidden), keyColumns: map[string]*column{}}
	if err := q.addSpans(); err != nil {
		return nil, err
	}
	err := q.addFilter()
	if err != nil {
		return nil, err
	}
	var filter sqlsource.TextLineage
	for _, c := range q.conditions {
		filter = filter.With(c.reads.text)
	}
	q.text = sqlsource.NewTextCheck(query, filter, s.job.rules)
	q.columns, err = q.scope.resolve(q.text.Columns())
	return q, err
}

func (q *selection) explain(ctx context.Context, err error) error {
	return q.source.client.explain(ctx, err, q.Table.Name)
}

// clauses are the parts of a SELECT that vary.
type clauses struct {
	fields []string
	// indexes are named in FORCE INDEX.
	indexes []string
	where   []string
	tail    string
}

func (q *selection) statement(c clauses) statement {
	if len(c.fields) == 0 {
		c.fields = []string{"1"}
	}
	sql := "SELECT " + strings.Join(c.fields, ", ") + " FROM " + q.source.client.from(q.Table.Name, q.source.job.query.sql)
	if len(c.indexes) > 0 {
		sql += " FORCE INDEX (" + quoteNames(c.indexes) + ")"
	}
	if len(c.where) > 0 {
		sql += " WHERE " + strings.Join(c.where, " AND ")
	}
	return statement{sql: sql + c.tail, zone: q.scope.clock.session, binary: true}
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
