package mysql

import (
	"slices"
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/maxsync/maxsync/engine/plan"
)

// zoneFunctions are the functions whose results depend on the session's time zone.
var zoneFunctions = wordSet(`
	from_unixtime unix_timestamp now current_timestamp localtime localtimestamp sysdate curdate current_date curtime current_time
`)

// instants lists a table's TIMESTAMP columns.
func (t *table) instants() (names []string) {
	for _, c := range t.Columns {
		if c.Kind == plan.Instant {
			names = append(names, c.Name)
		}
	}
	return names
}

// dependsOnZone reports whether a view or a table's virtual columns may give other values in another time zone. If a definition
// cannot be read, the answer is true.
func (t *tracer) dependsOnZone(found *table) bool {
	if !found.View {
		return slices.ContainsFunc(found.virtual, found.generatesTime)
	}
	if _, known := t.timed[found]; !known {
		t.timed[found] = true
		if parsed, err := parseStatement(found.definition); err == nil {
			t.timed[found] = t.viewDependsOnZone(found, parsed)
		}
	}
	return t.timed[found]
}

func (t *table) generatesTime(column string) bool {
	expression := strings.ToLower(t.generated[column])
	return strings.Contains(expression, ast.FromUnixTime) || strings.Contains(expression, ast.UnixTimestamp) ||
		slices.ContainsFunc(t.instants(), func(name string) bool { return t.mentions(column, name) })
}

// mentions reports whether a generated column's expression names another column.
func (t *table) mentions(generated, name string) bool {
	expression := strings.ToLower(t.generated[generated])
	quoted := quoteName(name)
	return strings.Contains(expression, strings.ToLower(quoted)) || strings.Contains(expression, strings.ToLower(garbled(quoted)))
}

// viewDependsOnZone is dependsOnZone for a parsed view. Any use of a TIMESTAMP counts, except selecting it unchanged.
func (t *tracer) viewDependsOnZone(view *table, parsed ast.Node) (does bool) {
	if created, ok := parsed.(*ast.CreateViewStmt); ok {
		parsed = created.Select
	}
	definition, instants := strings.ToLower(view.definition), map[string]bool{}
	visitor{enter: func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.TableName:
			if read := t.fetch(tableNamed(node, view.database)); read == nil || t.dependsOnZone(read) {
				does = true
			} else {
				for _, name := range read.instants() {
					instants[strings.ToLower(name)] = true
				}
			}
		case *ast.FuncCallExpr:
			does = does || zoneFunctions[node.FnName.L] || !isBuiltIn(node, definition)
		}
		return !does
	}}.walk(parsed)
	uses := slices.DeleteFunc(columnsIn(parsed), func(name *ast.ColumnName) bool { return !instants[name.Name.L] })
	return does || len(uses) > bareFields(parsed, instants)
}

// bareFields counts the fields of a SELECT that are just one of the named columns, with no expression around it.
func bareFields(query ast.Node, names map[string]bool) (count int) {
	if plain, ok := query.(*ast.SelectStmt); ok && plain.Fields != nil {
		for _, field := range plain.Fields.Fields {
			if bare, ok := field.Expr.(*ast.ColumnNameExpr); ok && names[bare.Name.Name.L] {
				count++
			}
		}
	}
	return count
}
