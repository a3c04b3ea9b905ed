package mysql

import (
	"context"
	"database/sql/driver"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// timeInput is a column that a view or a virtual column may take through the session's zone.
type timeInput struct {
	table  spec.TableName
	column string
	kind   plan.SourceKind
}

// timeInputs lists those of some tables, and of the views that they read, as far as their definitions show.
func (t *tracer) timeInputs(tables []*table) (inputs []timeInput) {
	tables = slices.Clone(tables)
	for i := 0; i < len(tables); i++ {
		read, takes := t.timeUse(tables[i])
		for _, from := range read {
			if !slices.Contains(tables, from) {
				tables = append(tables, from)
			}
			for at, c := range from.Columns {
				input := timeInput{spec.TableName{Database: from.database, Table: from.Name.Table}, c.Name, c.Kind}
				if takes(c) && t.trace(from)[at].taint&hidden == 0 && !slices.Contains(inputs, input) {
					inputs = append(inputs, input)
				}
			}
		}
	}
	return inputs
}

// timeUse returns the tables that a definition reads, and tells which of their columns it may take through the zone.
func (t *tracer) timeUse(found *table) (read []*table, takes func(plan.SourceColumn) bool) {
	if !found.View {
		return []*table{found}, func(c plan.SourceColumn) bool {
			return slices.ContainsFunc(found.virtual, func(name string) bool { return found.generatesTime(name) && found.mentions(name, c.Name) })
		}
	}
	parsed, err := parseStatement(found.definition)
	if err != nil || !t.worksOutTimes(found) {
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
		return count(converted) > 0 || c.Kind == plan.Instant && count(used) > bareFields(parsed, map[string]bool{name: true})
	}
}

// holdShiftedTimes reports whether any row of the inputs has a time at which the zone differed from the session.
func (s *Source) holdShiftedTimes(ctx context.Context, inputs []timeInput) (hold bool, err error) {
	conditions := map[spec.TableName][]string{}
	for _, input := range inputs {
		conditions[input.table] = append(conditions[input.table], s.clock.shifted(quoteName(input.column), input.kind)...)
	}
	for name, anyOf := range conditions {
		st := statement{sql: "SELECT 1 FROM " + s.qualified(name) + " WHERE " + strings.Join(anyOf, " OR ") + " LIMIT 1", zone: s.clock.session}
		err := s.withSession(ctx, checksumPatience*s.Patience, func(c *session) error {
			return c.query(ctx, st, func(rows driver.Rows) error { return eachRecord(rows, func(record) { hold = true }) })
		})
		// The user may have a right to only some of what a view reads.
		if hold || err != nil && !fault.Is(s.explain(ctx, err, name), fault.Permission) {
			return hold, err
		}
	}
	return false, nil
}

// shiftedInstants are conditions for a row's having such a time in a TIMESTAMP whose origin is unknown. It is all that
// there is to go by where a view's definition is hidden.
func (q *selection) shiftedInstants() (anyOf []string) {
	for _, c := range q.columns {
		if c.Opaque && c.Kind == plan.Instant {
			anyOf = append(anyOf, q.clock.shifted(c.quoted(), c.Kind)...)
		}
	}
	return anyOf
}

// shifted returns conditions, of which one holds if a value is within a day of a past period in which the zone differed
// from the session. A number is a unix time of any unit. The days around 0, which stands for no time at all, do not count.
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
			from = max(from, plan.FirstUnix) // in a finer unit, the first years look like today in a coarser one
		}
	}
	return anyOf
}
