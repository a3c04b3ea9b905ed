package mysql

import (
	"slices"
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/fault"
)

var (
	// jsonKeepers are the functions whose result has the JSON of their arguments with its keys, so that rules still find them.
	jsonKeepers = wordSet(`coalesce if ifnull nullif convert min max json_unquote json_pretty json_array json_object json_arrayagg
		json_objectagg json_insert json_remove json_replace json_set json_merge_patch json_merge_preserve`)
	// shapeReaders are the functions whose result describes JSON, and holds none of its values.
	shapeReaders = wordSet(`isnull count length char_length crc32 md5 sha sha1 sha2 json_contains json_contains_path json_depth json_keys
		json_length json_memberof json_overlaps json_type json_valid`)
)

// jsonUse is what an expression does with a value that may be JSON.
type jsonUse int

const (
	keepsJSON      jsonUse = iota // returns the JSON with its keys
	readsNamedKeys                // returns the values at literal paths, or no value at all
	readsAnyKey                   // returns values by a wildcard or a computed path
	readsAsText                   // applies another function, such as CONCAT, which may part values from their keys
)

// jsonUses tells what an expression does with each column and subquery in it.
func jsonUses(expression ast.Node) map[ast.Node]jsonUse {
	uses := map[ast.Node]jsonUse{}
	var nested []ast.Node
	visitor{
		enter: func(node ast.Node) bool {
			nested = append(nested, node)
			switch node.(type) {
			case *ast.ColumnName, *ast.SubqueryExpr:
				uses[node] = jsonUseOf(nested)
				return false
			}
			return true
		},
		leave: func(node ast.Node) ast.Node {
			nested = nested[:len(nested)-1]
			return node
		},
	}.walk(expression)
	return uses
}

// jsonUseOf tells what happens to the last of some nodes, each of which is inside the one before.
func jsonUseOf(nested []ast.Node) jsonUse {
	use := keepsJSON
	for i := len(nested) - 2; i >= 0; i-- {
		name, arguments := callOf(nested[i])
		switch {
		case keepsValue(nested[i]) || jsonKeepers[name]:
		case shapeReaders[name]:
			return readsNamedKeys
		case keyReaders[name] && len(arguments) > 1 && arguments[0] == nested[i+1]:
			if slices.ContainsFunc(arguments[1:], mayBeAnyKey) {
				return readsAnyKey
			}
			use = readsNamedKeys
		case use == keepsJSON:
			return readsAsText
		default:
			return use
		}
	}
	return use
}

// callOf returns the name and arguments of a call, or "" for another kind of node.
func callOf(node ast.Node) (name string, arguments []ast.ExprNode) {
	switch node := node.(type) {
	case *ast.FuncCallExpr:
		return node.FnName.L, node.Args
	case *ast.AggregateFuncExpr:
		return strings.ToLower(node.F), node.Args
	case *ast.IsNullExpr:
		return ast.IsNull, []ast.ExprNode{node.Expr}
	}
	return "", nil
}

func keepsValue(node ast.Node) bool {
	switch node.(type) {
	case *ast.ColumnNameExpr, *ast.ParenthesesExpr, *ast.FuncCastExpr, *ast.SetCollationExpr, *ast.CaseExpr, *ast.WhenClause:
		return true
	}
	return false
}

// generatedUse tells what a generated column does with JSON. Its expression cannot be parsed, so its paths and its type must do.
func generatedUse(c plan.SourceColumn, expression string) jsonUse {
	paths := pathLiteral.FindAllString(expression, -1)
	switch {
	case slices.ContainsFunc(paths, hasWildcardKey):
		return readsAnyKey
	case len(paths) == 0 && c.Kind == plan.Text && !c.Nested:
		return readsAsText
	}
	return readsNamedKeys
}

func mayBeAnyKey(path ast.ExprNode) bool {
	literal, ok := unwrap(path).(ast.ValueExpr)
	return !ok || hasWildcardKey(literal.GetString())
}

// hasWildcardKey reports whether a JSON path has .* or **. The wildcard [*] is harmless, since rules do not spell out array indexes.
func hasWildcardKey(path string) bool {
	return strings.Count(path, "*") > strings.Count(path, "[*]")
}

// usedAs returns the lineage of the value that an expression makes from the column.
func (c tracedColumn) usedAs(use jsonUse) tracedColumn {
	if use == readsAnyKey || (use == readsAsText && c.taint&wholeJSON != 0) {
		c.taint |= unkeyed
	}
	if use != keepsJSON {
		c.taint &^= wholeJSON
	}
	return c
}

// checkKeysNamed refuses a column of a query, or a computed column, that could hold the value of a key that a rule hides.
func (j *job) checkKeysNamed(name string, made tracedColumn) error {
	if made.taint&unkeyed == 0 || j.rules.Empty() {
		return nil
	}
	return fault.New(fault.Invalid, "%s reads JSON without naming its keys, so MaxSync cannot tell whether a rule hides them. "+
		"Name each key, as in doc->>'$.status'.", name)
}
