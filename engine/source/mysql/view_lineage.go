package mysql

import (
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/maxsync/maxsync/engine/spec"
)

// traceView returns the lineage of a view's columns, or nil if the user cannot see its definition or it cannot be parsed.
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

// hidesOrigin reports whether a node in a view's expression is a variable or a stored function, whose values cannot be traced.
func (r *resolver) hidesOrigin(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.VariableExpr:
		return true
	case *ast.FuncCallExpr:
		return !isBuiltIn(node, r.view)
	}
	return false
}

// isBuiltIn reports whether a call in a view is to a known built-in function. A stored function with the same name is recognised
// by its quotes in the definition, which must be in lower case.
func isBuiltIn(call *ast.FuncCallExpr, definition string) bool {
	name := functionName(call)
	return call.Schema.O == "" && (filterFunctions[name] || viewFunctions[name]) && !strings.Contains(definition, quoteName(name)+"(")
}

// guess resolves a name in a view against tables whose columns cannot be listed. It assumes that each has a column of that name,
// so that exclude and mask rules on the name still apply.
func (r *resolver) guess(f *scope, name *ast.ColumnName) (meanings []result) {
	for at := f; at != nil; at = at.outer {
		for _, source := range at.unknown {
			if name.Table.O == "" || strings.EqualFold(name.Table.O, source.alias) {
				c := tracedColumn{name: name.Name.O, taint: r.apply(untraced, source.table, name.Name.O)}
				meanings = append(meanings, result{tracedColumn: c.readFrom(spec.TableName{Database: r.database, Table: source.table})})
			}
		}
	}
	return meanings
}
