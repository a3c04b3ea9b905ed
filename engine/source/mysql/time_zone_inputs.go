package mysql

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
)

// timeInput is a column whose values a view or virtual column may convert by the session's time zone.
type timeInput struct {
	table  spec.TableName
	column string
	kind   plan.SourceKind
}

// timeInputs lists the time inputs of some tables and views, including those of the views that they read.
func (t *tracer) timeInputs(tables []*table) (inputs []timeInput) {
	tables = slices.Clone(tables)
	for i := 0; i < len(tables); i++ {
		read, takes := t.timeUse(tables[i])
		for _, from := range read {
			if !slices.Contains(tables, from) {
				tables = append(tables, from)
			}
			for at, c := range from.Columns {
				input := timeInput{from.fullName(), c.Name, c.Kind}
				if takes(c) && t.trace(from)[at].taint&hidden == 0 && !slices.Contains(inputs, input) {
					inputs = append(inputs, input)
				}
			}
		}
	}
	return inputs
}

// timeUse returns the tables that a view or table reads, and a function that reports whether one of their columns may be
// converted by the session's zone.
func (t *tracer) timeUse(found *table) (read []*table, takes func(plan.SourceColumn) bool) {
	if !found.View {
		return []*table{found}, func(c plan.SourceColumn) bool {
			usesColumn := func(name string) bool { return found.generatesTime(name) && found.mentions(name, c.Name) }
			return slices.ContainsFunc(found.virtual, usesColumn)
		}
	}
	parsed, err := parseStatement(found.definition)
	if err != nil || !t.dependsOnZone(found) {
		return nil, nil
	}
	var converted []*ast.ColumnName
	aliases := map[string][]*ast.ColumnName{}
	visitor{enter: func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.TableName:
			if from := t.fetch(tableNamed(node, found.database)); from != nil {
				read = append(read, from)
			}
		case *ast.SelectField:
			aliases[node.AsName.L] = append(aliases[node.AsName.L], columnsIn(node)...)
		case *ast.FuncCallExpr:
			if zoneFunctions[node.FnName.L] {
				converted = append(converted, columnsIn(node)...)
			}
		}
		return true
	}}.walk(parsed)
	for i := 0; i < len(converted); i++ {
		name := converted[i].Name.L
		converted = append(converted, aliases[name]...)
		delete(aliases, name)
	}
	used := columnsIn(parsed)
	return read, func(c plan.SourceColumn) bool {
		name := strings.ToLower(c.Name)
		other := func(column *ast.ColumnName) bool { return column.Name.L != name }
		count := func(columns []*ast.ColumnName) int { return len(slices.DeleteFunc(slices.Clone(columns), other)) }
		isInstantInExpression := c.Kind == plan.Instant && count(used) > bareFields(parsed, map[string]bool{name: true})
		return count(converted) > 0 || isInstantInExpression
	}
}

// shifted returns conditions to join with OR. They match a value within a day of a past period in which the zone's offset
// differed from the session's. A number is tried as unix seconds, milliseconds and microseconds. Times around 0 are ignored,
// since 0 usually means "no time".
func (c *clock) shifted(value string, kind plan.SourceKind) (anyOf []string) {
	const day = 86400
	for i, next := range c.shifts[1:] {
		if c.shifts[i].ahead == 0 {
			continue
		}
		from, to := max(c.shifts[i].from-day, 2*day), next.from+day
		if kind.IsTime() || kind == plan.Text {
			anyOf = append(anyOf, fmt.Sprintf("%s BETWEEN %s AND %s", value, c.literal(time.Unix(from, 0)), c.literal(time.Unix(to, 0))))
		}
		for perSecond := int64(1); perSecond <= 1e6 && !kind.IsTime(); perSecond *= 1000 {
			anyOf = append(anyOf, fmt.Sprintf("%s BETWEEN %d AND %d", value, from*perSecond, to*perSecond))
			// Skip the first years after 1970 for finer units: as milliseconds, those times look like today's seconds.
			from = max(from, plan.FirstUnix)
		}
	}
	return anyOf
}

// shiftedInstants returns conditions that match a TIMESTAMP of unknown origin at a time when the zone's offset differed from the
// session's. They are the only evidence available if a view's definition is hidden.
func (c *clock) shiftedInstants(columns []column) (anyOf []string) {
	for _, read := range columns {
		if read.Opaque && read.Kind == plan.Instant {
			anyOf = append(anyOf, c.shifted(read.quoted(), read.Kind)...)
		}
	}
	return anyOf
}
