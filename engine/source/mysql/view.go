package mysql

import (
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"
)

// traceView returns nil for a definition that is hidden or cannot be parsed.
func (t *tracer) traceView(view *table) (columns relation) {
	parsed, err := parseStatement(view.definition)
	if err != nil {
		return nil
	}
	var definition ast.Node = parsed
	if create, ok := parsed.(*ast.CreateViewStmt); ok {
		definition = create.Select
	}
	r := t.newResolver(view.database)
	r.view = strings.ToLower(view.definition)
	for _, c := range r.query(nil, definition) {
		columns = append(columns, c.tracedColumn)
	}
	return columns
}

// hidesOrigin reports whether a part of a view's expression brings in values from where they cannot be followed: from a
// variable, or a stored function.
func (r *resolver) hidesOrigin(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.VariableExpr:
		return true
	case *ast.FuncCallExpr:
		return !isBuiltIn(node, r.view)
	}
	return false
}

// isBuiltIn also catches a stored function with a built-in's name, which the server writes in quotes. The definition is
// in lower case.
func isBuiltIn(call *ast.FuncCallExpr, definition string) bool {
	name := functionName(call)
	return call.Schema.O == "" && (filterFunctions[name] || viewFunctions[name]) && !strings.Contains(definition, quoteName(name)+"(")
}

// guess returns what a view's name could mean in the tables whose columns are unknown. Rules still find it by that name.
func (r *resolver) guess(f *frame, name *ast.ColumnName) (meanings []result) {
	for at := f; at != nil; at = at.outer {
		for _, source := range at.unknown {
			if name.Table.O == "" || strings.EqualFold(name.Table.O, source.alias) {
				c := tracedColumn{name: name.Name.O, taint: r.apply(untraced, source.table, name.Name.O)}
				meanings = append(meanings, result{tracedColumn: c.readFrom(source.table)})
			}
		}
	}
	return meanings
}
