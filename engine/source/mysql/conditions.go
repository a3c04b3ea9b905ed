package mysql

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source/sqlsource"
	"github.com/maxsync/maxsync/fault"
)

// condition is one part of a WHERE clause. It has any parentheses that it needs to be joined with AND.
type condition struct {
	sql string
	// shown is the condition as shown to the user. It has no zone conversions, as if the session were in the connection's zone.
	shown   string
	columns []string
	// reads is the lineage of the values that the condition reads.
	reads tracedColumn
	// indexable lists the columns that each need an index for the condition to be served by indexes.
	indexable []string
}

func (q *selection) addFilter() error {
	filter, err := parseFilter(q.Where)
	if err != nil || filter == nil {
		return err
	}
	for _, part := range conjuncts(nil, filter) {
		added, err := q.filterCondition(part)
		if err != nil {
			return atField(filterField, err)
		}
		q.conditions = append(q.conditions, added)
	}
	return nil
}

func (q *selection) filterCondition(part ast.ExprNode) (made condition, err error) {
	instants, keys, uses := map[string]bool{}, keysRead(part), jsonUses(part)
	for _, name := range columnsIn(part) {
		if (name.Table.O != "" && !strings.EqualFold(name.Table.O, q.Table.Name.Table)) ||
			(name.Schema.O != "" && !strings.EqualFold(name.Schema.O, q.source.database(q.Table.Name.Database))) {
			return made, filterFault("A filter can name only the columns of its own table, not %s.", name.OrigColName())
		}
		if shape, _ := q.Table.Column(name.Name.O); q.source.computed[shape.Name] != "" {
			return made, filterFault("A filter cannot name the computed column %s. Write out its expression.", shape.Name)
		}
		found, err := q.column(name.Name.O)
		if err != nil {
			return made, err
		}
		traced, err := q.traceKeys(found, keys[name])
		if err != nil {
			return made, err
		}
		made.reads.inherit(traced.usedAs(uses[name]))
		*name = ast.ColumnName{Name: ast.NewCIStr(found.Name)}
		made.columns, instants[found.Name] = append(made.columns, found.Name), found.Kind == plan.Instant
	}
	if name := indexableColumn(part); name != "" {
		made.indexable = []string{name}
	}
	if made.shown, err = restore(part); err != nil {
		return made, err
	}
	if operands(part) == nil {
		made.shown = "(" + made.shown + ")"
	}
	made.sql, err = inZone(part, q.clock, func(name *ast.ColumnName) bool { return instants[name.Name.O] })
	made.sql = "(" + made.sql + ")"
	return made, err
}

func (q *selection) addSpans() error {
	if len(q.Spans) == 0 {
		return nil
	}
	var added condition
	var sent, shown []string
	for _, span := range q.Spans {
		c, err := q.column(span.Column)
		if err != nil {
			return err
		}
		sql, readable, err := c.within(span)
		if err != nil {
			return err
		}
		sent, shown = append(sent, sql), append(shown, readable)
		if !slices.Contains(added.columns, c.Name) {
			added.columns = append(added.columns, c.Name)
		}
	}
	added.sql, added.shown, added.indexable = sqlsource.AnyOf(sent), sqlsource.AnyOf(shown), added.columns
	q.conditions = append(q.conditions, added)
	return nil
}

// within returns the condition for a time span, both as sent to the server and as shown to the user.
func (c column) within(span plan.Span) (sent, shown string, err error) {
	if span.Null {
		return c.isNull(), c.quoted() + " IS NULL", nil
	}
	if span.From == nil && span.To == nil {
		return c.quoted() + " IS NOT NULL", c.quoted() + " IS NOT NULL", nil
	}
	var sentParts, shownParts []string
	for i, bound := range []any{span.From, span.To} {
		operator := []string{" >= ", " < "}[i]
		if bound == nil {
			continue
		}
		literal, err := c.bound(bound)
		if err != nil {
			return "", "", err
		}
		sentParts = append(sentParts, c.quoted()+operator+literal)
		if at, ok := bound.(time.Time); ok {
			literal = quoteText(at.In(c.clock.zone).Format(wallLayout))
		}
		shownParts = append(shownParts, c.quoted()+operator+literal)
	}
	return strings.Join(sentParts, " AND "), strings.Join(shownParts, " AND "), nil
}

// isNull avoids IS NULL, which also matches the zero dates of a column that is NOT NULL.
func (c column) isNull() string { return c.quoted() + " <=> NULL" }

func (c column) bound(value any) (string, error) {
	switch value := value.(type) {
	case int64:
		return strconv.FormatInt(value, 10), nil
	case string:
		return c.literal(value)
	case time.Time:
		if c.Kind == plan.Instant {
			// Clamp the bound, because in an index search MySQL treats any time before the smallest TIMESTAMP as the zero date.
			return c.literal(time.UnixMicro(max(value.UnixMicro(), 1e6)).UTC().Format(time.RFC3339Nano))
		}
	}
	return "", fault.From(fmt.Errorf("a %T cannot bound the %s column %s", value, c.Type, c.Name))
}
