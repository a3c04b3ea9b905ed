package relational

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/sqlsource"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// selection is a validated source.Query, from which statements are written. Source.column has checked every column in it against the
// rules.
type selection struct {
	source.Query
	source *Source
	// columns are the query's, and then the other columns that text needs to see.
	columns []column
	text    sqlsource.TextCheck
	// keys holds the columns that sqlsource has asked for, by name.
	keys map[string]column
	// conditions come from the query's Spans and Where. A row must pass all the conditions.
	conditions []condition
}

// column is a column that the exclude, mask and protect rules allow a statement to read, with the SQL that refers to the column.
type column struct {
	plan.SourceColumn
	named string
}

// condition is a SQL condition that can be joined to others with AND, with the columns that it names.
type condition struct {
	sql     string
	columns []string
	text    sqlsource.TextLineage
}

func (s *Source) selection(ctx context.Context, query source.Query) (*selection, error) {
	q := &selection{Query: query, source: s, keys: map[string]column{}}
	if err := q.addSpans(); err != nil {
		return nil, err
	}
	filter, err := q.addFilter(ctx)
	if err != nil {
		return nil, AtField(filterField, err)
	}
	q.text = sqlsource.NewTextCheck(query, filter.text, s.rules())
	for _, name := range q.text.Columns() {
		c, err := s.column(query, name)
		if err != nil {
			return nil, err
		}
		q.columns = append(q.columns, c)
	}
	return q, nil
}

// Readable returns a column of a table, unless a rule or the list of hidden columns forbids a statement to name it.
func Readable(table plan.SourceTable, hidden []string, rules policy.Rules, name string) (plan.SourceColumn, error) {
	shape, ok := table.Column(name)
	verdict := policy.Verdict{
		Protected: shape.Protected || rules.In(table.Name.Table).Of(shape.Name).Protected,
		Excluded:  slices.ContainsFunc(hidden, func(other string) bool { return strings.EqualFold(other, shape.Name) }),
	}
	switch {
	case !ok:
		return shape, fault.New(fault.Invalid, "%s has no column named %s.", table.Name, name)
	case shape.Untraced && !verdict.Protected:
		return shape, fault.New(fault.Invalid,
			"The column %s cannot be read, since MaxSync cannot tell whether it comes from a protected column.", shape.Name).
			WithFix("An admin can check it and list it under %s in the connection.", i18n.Setting("trust"))
	}
	return shape, CheckNotHidden(shape.Name, verdict)
}

func (s *Source) column(query source.Query, name string) (column, error) {
	shape, err := Readable(query.Table, query.Hidden, s.rules(), name)
	if err != nil {
		return column{}, err
	}
	if expression := s.computed[shape.Name]; expression != "" {
		return column{shape, Enclosed(expression)}, nil
	}
	return column{shape, s.server.Quote(shape.Name)}, nil
}

// Enclosed puts a user's expression in brackets. If the expression has a -- comment, the closing bracket goes on a new line.
func Enclosed(expression string) string {
	if strings.Contains(expression, "--") {
		expression += "\n"
	}
	return "(" + expression + ")"
}

func (q *selection) addFilter(ctx context.Context) (condition, error) {
	if strings.TrimSpace(q.Where) == "" {
		return condition{}, nil
	}
	type filterKey struct {
		table         spec.TableName
		where, hidden string
	}
	key := filterKey{q.Table.Name, q.Where, fmt.Sprintf("%q", q.Hidden)}
	checked, known := q.source.filters.Load(key)
	if !known {
		traced, named, err := q.source.traceOn(ctx, Filter, q.Where, q.Query)
		if err != nil {
			return condition{}, err
		}
		if at := slices.IndexFunc(named, func(name string) bool { return q.source.computed[name] != "" }); at >= 0 {
			return condition{}, fault.New(fault.Invalid, "A filter cannot name the computed column %s. Write out its expression.", named[at])
		}
		checked = condition{sql: Enclosed(q.Where), columns: named, text: traced.Uses.Text}
		q.source.filters.Store(key, checked)
	}
	q.conditions = append(q.conditions, checked.(condition))
	return checked.(condition), nil
}

func (q *selection) addSpans() error {
	if len(q.Spans) == 0 {
		return nil
	}
	var terms, names []string
	for _, span := range q.Spans {
		c, err := q.source.column(q.Query, span.Column)
		if err != nil {
			return err
		}
		term, err := q.within(c, span)
		if err != nil {
			return err
		}
		terms = append(terms, term)
		if !slices.Contains(names, c.Name) {
			names = append(names, c.Name)
		}
	}
	q.conditions = append(q.conditions, condition{sql: sqlsource.AnyOf(terms), columns: names})
	return nil
}

func (q *selection) within(c column, span plan.Span) (string, error) {
	if span.Null {
		return c.named + " IS NULL", nil
	}
	var parts []string
	for i, bound := range []any{span.From, span.To} {
		if bound == nil {
			continue
		}
		text, isText := bound.(string)
		if !isText {
			text = string(source.AppendText(nil, bound))
		}
		literal, err := q.source.server.Literal(c.SourceColumn, text)
		if err != nil {
			return "", err
		}
		parts = append(parts, c.named+[]string{" >= ", " < "}[i]+literal)
	}
	if len(parts) == 0 {
		return c.named + " IS NOT NULL", nil
	}
	return strings.Join(parts, " AND "), nil
}
