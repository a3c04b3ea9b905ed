package mysql

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source/relational"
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
		added, err := q.scope.filterCondition(part)
		if err != nil {
			return relational.AtField(filterField, err)
		}
		q.conditions = append(q.conditions, added)
	}
	return nil
}

func (q *selection) addSpans() error {
	if len(q.Spans) == 0 {
		return nil
	}
	var added condition
	var sent, shown []string
	for _, span := range q.Spans {
		c, err := q.scope.column(span.Column)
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
