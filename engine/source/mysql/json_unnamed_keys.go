package mysql

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"
	"github.com/pingcap/tidb/pkg/parser/opcode"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/fault"
)

var (
	// jsonKeepers are the functions whose result has the JSON of their arguments with its keys, so that rules still find them.
	jsonKeepers = wordSet(`coalesce if ifnull nullif convert min max json_unquote json_pretty json_array json_arrayagg json_remove
		json_merge_patch json_merge_preserve`)
	// jsonNesters are the functions that put JSON under another path, or use it as a key, where a rule may miss it.
	jsonNesters = wordSet("json_object json_objectagg json_insert json_replace json_set")
	plainStart  = regexp.MustCompile(`^[\pL\pN]`)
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

// jsonRead is what an expression does with one of its columns or subqueries.
type jsonRead struct {
	use jsonUse
	// keys are the literal paths that are read, as ".a.b" for doc->'$.a.b'. There are none if the whole value is read.
	keys []string
	// asText are the paths of the values that are searched or changed as text, and intact of those that are returned unchanged. The
	// path "" is the whole value.
	asText, intact []string
}

// jsonReads tells what an expression does with each column and subquery in it.
func jsonReads(expression ast.Node) map[ast.Node]jsonRead {
	reads := map[ast.Node]jsonRead{}
	var nested []ast.Node
	visitor{
		enter: func(node ast.Node) bool {
			nested = append(nested, node)
			switch node.(type) {
			case *ast.ColumnName, *ast.SubqueryExpr:
				reads[node] = jsonReadOf(nested)
				return false
			}
			return true
		},
		leave: func(node ast.Node) ast.Node {
			nested = nested[:len(nested)-1]
			return node
		},
	}.walk(expression)
	return reads
}

// jsonReadOf tells what happens to the last of some nodes, each of which is inside the one before.
func jsonReadOf(nested []ast.Node) jsonRead {
	read := jsonRead{intact: []string{""}}
	for i := len(nested) - 2; i >= 0; i-- {
		node, inner := nested[i], nested[i+1]
		name, arguments := callOf(node)
		var paths []string
		readsKeys := keyReaders[name] && len(arguments) > 1 && arguments[0] == inner
		if readsKeys {
			paths = literalPaths(arguments[1:])
			read.keys = chained(read.keys, paths)
		}
		switch {
		case read.intact == nil:
		case jsonNesters[name] && (arguments[0] != inner || strings.HasPrefix(name, "json_object")):
			read.asText = append(read.asText, read.intact...)
		case keepsValue(node) || jsonKeepers[name] || jsonNesters[name]:
		case shapeReaders[name] || comparesWhole(node, inner):
			read.use, read.intact = readsNamedKeys, nil
		case readsKeys && !slices.ContainsFunc(arguments[1:], mayBeAnyKey):
			read.use, read.intact = readsNamedKeys, chained(read.intact, paths)
		default:
			if readsKeys {
				read.use = readsAnyKey
			}
			read.use, read.asText, read.intact = cmp.Or(read.use, readsAsText), append(read.asText, read.intact...), nil
		}
	}
	return read
}

func literalPaths(arguments []ast.ExprNode) (paths []string) {
	for _, argument := range arguments {
		if literal, ok := unwrap(argument).(ast.ValueExpr); ok && strings.HasPrefix(literal.GetString(), "$") {
			paths = append(paths, stepsOf(literal.GetString()))
		}
	}
	return paths
}

// comparesWhole reports whether a node cannot look inside JSON in one of its operands. That holds for sorting, for equality, and for a
// comparison that the first character decides, such as name LIKE 'a%'.
func comparesWhole(node, operand ast.Node) bool {
	switch node := node.(type) {
	case *ast.ByItem, *ast.PatternInExpr:
		return true
	case *ast.BinaryOperationExpr:
		if node.Op == opcode.EQ || node.Op == opcode.NE || node.Op == opcode.NullEQ {
			return true
		}
	case *ast.PatternLikeOrIlikeExpr:
		return node.Escape == '\\' && startsPlainly(node.Pattern)
	}
	mayBeJSON := func(other ast.ExprNode) bool { return other != operand && !startsPlainly(other) }
	return operands(node) != nil && !slices.ContainsFunc(operands(node), mayBeJSON)
}

// startsPlainly reports whether an expression is a literal that begins with a letter or a digit, as no JSON with keys does.
func startsPlainly(expression ast.ExprNode) bool {
	literal, ok := unwrap(expression).(ast.ValueExpr)
	return ok && plainStart.MatchString(fmt.Sprint(literal.GetValue()))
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

// generatedRead tells what a generated column does with JSON. Its expression cannot be parsed, so its paths and its type must do.
func generatedRead(c plan.SourceColumn, expression string) jsonRead {
	paths, whole := pathLiteral.FindAllString(expression, -1), []string{""}
	switch {
	case slices.ContainsFunc(paths, hasWildcardKey):
		return jsonRead{use: readsAnyKey, keys: keysNamedIn(expression), asText: whole}
	case len(paths) == 0 && c.Kind == plan.Text && !c.Nested:
		return jsonRead{use: readsAsText, asText: whole}
	}
	return jsonRead{use: readsNamedKeys, keys: keysNamedIn(expression)}
}

// mayBeAnyKey reports whether a path is computed, has a wildcard, or has an escape such as \u0070, behind which a rule would miss a key.
func mayBeAnyKey(path ast.ExprNode) bool {
	literal, ok := unwrap(path).(ast.ValueExpr)
	return !ok || hasWildcardKey(literal.GetString()) || strings.Contains(literal.GetString(), `\`)
}

// hasWildcardKey reports whether a JSON path has .* or **. The wildcard [*] is harmless, since rules do not spell out array indexes.
func hasWildcardKey(path string) bool {
	return strings.Count(path, "*") > strings.Count(path, "[*]")
}

// usedAs returns the lineage of the value that an expression makes from the column.
func (c tracedColumn) usedAs(read jsonRead) tracedColumn {
	c.text = c.text.At(read.asText...).AsText().With(c.text.At(read.intact...))
	if read.use == readsAnyKey || (read.use == readsAsText && c.taint&wholeJSON != 0) {
		c.taint |= unkeyed
	}
	if read.use != keepsJSON {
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
