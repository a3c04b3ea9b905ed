package mysql

import (
	"context"
	"database/sql/driver"
	"fmt"
	"slices"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/sqlsource"
	"github.com/maxsync/maxsync/fault"
)

// syntax turns off row comparisons such as (a, b) > (1, 2), for which some servers do not use an index. It also limits the keys
// in a statement: with many more, the optimizer exceeds range_optimizer_max_mem_size and scans the table.
var syntax = sqlsource.Syntax{MaxKeyValues: 5000}

// Split implements source.Source.
func (s *Source) Split(ctx context.Context, query source.Query, readers int) ([]source.Range, error) {
	q, err := s.checked(ctx, query, false)
	if err != nil {
		return nil, err
	}
	if err := s.checkTimes(ctx, q, ""); err != nil {
		return nil, err
	}
	return q.shared().Split(ctx, readers)
}

// Read implements source.Source.
func (s *Source) Read(ctx context.Context, query source.Query, part source.Range, emit func(row []any) error) error {
	q, err := s.checked(ctx, query, false)
	if err != nil {
		return err
	}
	return q.shared().Read(ctx, part, emit)
}

// Sample implements source.Source.
func (s *Source) Sample(ctx context.Context, query source.Query, limit int) ([][]any, error) {
	q, err := s.checked(ctx, query, true)
	if err != nil || limit <= 0 {
		return nil, err
	}
	if err := s.checkTimes(ctx, q, fmt.Sprintf(" LIMIT %d", limit)); err != nil {
		return nil, err
	}
	return q.shared().Sample(ctx, limit)
}

// checked validates a query, and checks its text inputs.
func (s *Source) checked(ctx context.Context, query source.Query, isSample bool) (*selection, error) {
	q, err := s.selection(query)
	if err != nil {
		return nil, err
	}
	plain := s.forJob(s.job.Selection, nil).Source // it has not described the job's query, so it reads tables
	tables := sqlsource.Tables{Describe: plain.Describe, Quote: quoteName, Own: s.open, Other: plain.open, Passed: s.job.textPassed}
	return q, q.text.Before(ctx, tables, isSample)
}

func (s *Source) open(_ context.Context, query source.Query) (*sqlsource.Query, error) {
	q, err := s.selection(query)
	if err != nil {
		return nil, err
	}
	return q.shared(), nil
}

func (q *selection) shared() *sqlsource.Query {
	return &sqlsource.Query{Query: q.Query, Settings: q.source.Settings, Syntax: syntax, Dialect: q}
}

// Column implements sqlsource.Dialect.
func (q *selection) Column(name string) (sqlsource.Column, error) {
	c, err := q.scope.column(name)
	if err != nil {
		return sqlsource.Column{}, err
	}
	q.keyColumns[c.Name] = &c
	return sqlsource.Column{Name: c.Name, SQL: c.quoted(), Ordered: c.isOrdered(), Integer: c.isInteger()}, nil
}

// Value implements sqlsource.Binder.
func (q *selection) Value(key sqlsource.Column, text string) (string, error) {
	return q.keyColumns[key.Name].literal(text)
}

// Mark implements sqlsource.Binder.
func (q *selection) Mark(key sqlsource.Column, text []byte) (string, error) {
	c := *q.keyColumns[key.Name]
	switch {
	case c.base == "char", c.base == "varchar":
		return quoteBytes(string(text)), nil // the server gives it the column's collation
	case c.base == "enum":
		c.Kind = plan.Integer
	case c.Kind == plan.Instant:
		return quoteText(string(text)), nil // the text is already at the session's offset
	}
	return c.literal(string(text))
}

// markField returns the expression that reads a key column's mark, the value from which a read can resume. Text is read as its
// stored bytes, since not every value survives conversion to UTF-8 and back. An ENUM is read as its number, by which it sorts.
func (q *selection) markField(c *column) string {
	inUTF8, _ := q.source.catalog.keysInUTF8.Load(q.source.client.qualified(q.Table.Name) + "." + c.quoted())
	switch {
	case (c.base == "char" || c.base == "varchar") && inUTF8 != true:
		return "CAST(" + c.quoted() + " AS BINARY)"
	case c.base == "enum":
		return "CAST(" + c.quoted() + " AS UNSIGNED)"
	}
	return c.selected()
}

// clausesOf builds the clauses of a statement. marksAt gives the position of each key mark among the fields.
func (q *selection) clausesOf(st sqlsource.Select) (parts clauses, marksAt []int, err error) {
	if st.Values {
		parts.fields = q.fields()
	}
	for _, key := range st.Marks {
		field := q.markField(q.keyColumns[key.Name])
		if !slices.Contains(parts.fields, field) {
			parts.fields = append(parts.fields, field)
		}
		marksAt = append(marksAt, slices.Index(parts.fields, field))
	}
	parts.indexes = q.hint(st.Indexes)
	parts.where, err = st.Conditions(q)
	isOffIndex := func(name string) bool {
		return !slices.ContainsFunc(st.Marks, func(key sqlsource.Column) bool { return key.Name == name })
	}
	for _, c := range q.conditions {
		if !st.Seek || !slices.ContainsFunc(c.columns, isOffIndex) {
			parts.where = append(parts.where, c.sql)
		}
	}
	if order := st.OrderBy(); order != "" {
		parts.tail = " ORDER BY " + order
	}
	if st.Limit > 0 {
		parts.tail += fmt.Sprintf(" LIMIT %d OFFSET %d", st.Limit, st.Offset)
	}
	return parts, marksAt, err
}

// hint returns the indexes to force. It omits an index named after an excluded column, so that the name appears in no statement.
func (q *selection) hint(indexes []string) []string {
	return slices.DeleteFunc(slices.Clone(indexes), func(index string) bool {
		_, isColumn := q.Table.Column(index)
		_, err := q.scope.column(index)
		return index == "" || (isColumn && err != nil)
	})
}

// Run implements sqlsource.Dialect.
func (q *selection) Run(ctx context.Context, st sqlsource.Select, visit func(row, marks []any) error) error {
	parts, marksAt, err := q.clausesOf(st)
	if err != nil {
		return err
	}
	floats := q.floatFields(st, marksAt)
	attempt := func() error {
		written := q.statement(parts)
		written.readTimeout = st.ReadTimeout
		if len(floats) > 0 {
			written.asText = q.statement(floats.widenedIn(parts)).sql
		}
		return q.source.client.run(ctx, written, func(rows driver.Rows) error {
			layout := resultLayout{values: st.Values, marksAt: marksAt}
			if len(rows.Columns()) > len(parts.fields) {
				layout.floats = floats
			}
			return q.stream(rows, layout, visit)
		})
	}
	err = q.withTypesChecked(ctx, attempt)
	if serverCode(err) == codeUnknownIndex && len(parts.indexes) > 0 {
		parts.indexes = nil
		err = q.withTypesChecked(ctx, attempt)
	}
	problem := q.explain(ctx, err)
	if serverCode(err) == codeSortMemory && ctx.Err() == nil { // large JSON values do not fit the sort buffer
		return fault.From(problem).WithCause(sqlsource.ErrCannotSort)
	}
	return problem
}

// resultLayout says what the fields of a result are for.
type resultLayout struct {
	values  bool
	marksAt []int
	floats  floatFields
}

func (q *selection) stream(rows driver.Rows, layout resultLayout, visit func(row, marks []any) error) (err error) {
	d := &decoder{}
	if layout.values {
		if d, err = q.newDecoder(rows); err != nil {
			return err
		}
	}
	marks := make([]any, len(layout.marksAt))
	return eachRow(rows, func(cells []any) error {
		layout.floats.restore(cells)
		for i, at := range layout.marksAt {
			marks[i] = cells[at]
		}
		row, err := d.decode(cells)
		if err != nil {
			return err
		}
		return visit(row, marks)
	})
}
