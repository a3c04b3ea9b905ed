package mysql

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pingcap/tidb/pkg/parser/ast"
	"github.com/pingcap/tidb/pkg/parser/opcode"

	"github.com/maxsync/maxsync/engine/source/relational"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

const (
	filterField    = "source.where"
	filterPrefix   = "SELECT 1 FROM `t` WHERE "
	maxFilterBytes = 256 << 10
	maxFilterDepth = 100
)

var offsetPattern = regexp.MustCompile(`^[+-]\d\d?:\d\d$`)

// CheckFilter validates a row filter as far as is possible without its table. An empty filter is valid.
func CheckFilter(where string) error {
	_, err := parseFilter(where)
	return err
}

func filterFault(format i18n.Format, args ...any) error {
	return fault.At(filterField, format, args...)
}

// parseFilter parses a row filter, and checks that it is one expression of allowed parts. It returns nil for an empty filter.
func parseFilter(where string) (ast.ExprNode, error) {
	if strings.TrimSpace(where) == "" {
		return nil, nil //nolint:nilnil // no filter is no expression
	}
	if len(where) > maxFilterBytes {
		return nil, filterFault("A filter can be at most %d bytes long.", maxFilterBytes)
	}
	if !utf8.ValidString(where) {
		return nil, filterFault("The filter is not valid UTF-8 text.")
	}
	if hasActiveComment(where) {
		return nil, filterFault("A filter cannot hold a hint or a comment that the server would execute.")
	}
	parsed, err := parseStatement(filterPrefix + where + "\n")
	if err != nil {
		return nil, syntaxFault(err)
	}
	selected, ok := parsed.(*ast.SelectStmt)
	if !ok {
		return nil, notOneExpression()
	}
	tooDeep := filterFault("A filter can be nested at most %d levels deep.", maxFilterDepth)
	if err := checkTree(selected.Where, checkNode, tooDeep); err != nil {
		return nil, err
	}
	expression := selected.Where
	selected.Where = ast.NewValueExpr(1, "", "")
	if rest, err := restore(selected); err != nil || rest != filterPrefix+"1" {
		return nil, notOneExpression()
	}
	return visitor{leave: bracketRemainder}.walk(expression).(ast.ExprNode), nil
}

func notOneExpression() error {
	return relational.AtField(filterField, relational.WrongForm(relational.Filter))
}

func syntaxFault(err error) error {
	switch place, told := placeOf(err); {
	case !told, strings.HasPrefix(strings.ToUpper(place), "WHERE "):
		return notOneExpression()
	case place == "":
		return filterFault("The filter ends too soon. Check its brackets and its last condition.")
	default:
		return filterFault("The filter is not valid SQL near: %s", place)
	}
}

// bracketRemainder keeps the meaning of MOD(a + 1, b), which the parser would write back as a + 1 % b.
func bracketRemainder(node ast.Node) ast.Node {
	operation, ok := node.(*ast.BinaryOperationExpr)
	if !ok || operation.Op != opcode.Mod {
		return node
	}
	for _, operand := range []*ast.ExprNode{&operation.L, &operation.R} {
		if _, compound := (*operand).(*ast.BinaryOperationExpr); compound {
			*operand = &ast.ParenthesesExpr{Expr: *operand}
		}
	}
	return &ast.ParenthesesExpr{Expr: operation}
}

func checkTree(tree ast.Node, check func(ast.Node) error, tooDeep error) error {
	var problem error
	depth := 0
	visitor{
		enter: func(node ast.Node) bool {
			depth += nesting(node)
			if problem == nil && depth > maxFilterDepth {
				problem = tooDeep
			}
			if problem == nil {
				problem = check(node)
			}
			return problem == nil
		},
		leave: func(node ast.Node) ast.Node {
			depth -= nesting(node)
			return node
		},
	}.walk(tree)
	return problem
}

// nesting returns how much a node adds to an expression's depth. AND and OR add nothing, so that a long list of them is allowed.
func nesting(node ast.Node) int {
	if operation, ok := node.(*ast.BinaryOperationExpr); ok && (operation.Op == opcode.LogicAnd || operation.Op == opcode.LogicOr) {
		return 0
	}
	return 1
}

func checkNode(node ast.Node) error {
	switch node := node.(type) {
	case ast.ParamMarkerExpr:
		return filterFault("A filter cannot hold the placeholder ?. Write the value, or a parameter such as ${bizdate}.")
	case *ast.FuncCallExpr:
		return checkCall(node)
	case *ast.SubqueryExpr, *ast.ExistsSubqueryExpr, *ast.CompareSubqueryExpr:
		return filterFault("A filter cannot hold a subquery. To read from several tables, give the job a query in place of a table.")
	case *ast.VariableExpr:
		return filterFault("A filter cannot use variables.")
	case ast.ValueExpr, *ast.ColumnNameExpr, *ast.ColumnName, *ast.ParenthesesExpr, *ast.RowExpr,
		*ast.BinaryOperationExpr, *ast.UnaryOperationExpr, *ast.BetweenExpr, *ast.IsNullExpr, *ast.IsTruthExpr,
		*ast.PatternInExpr, *ast.PatternLikeOrIlikeExpr, *ast.PatternRegexpExpr, *ast.MatchAgainst,
		*ast.CaseExpr, *ast.WhenClause, *ast.FuncCastExpr, *ast.SetCollationExpr,
		*ast.TimeUnitExpr, *ast.TrimDirectionExpr, *ast.GetFormatSelectorExpr:
		return nil
	}
	text, _ := restore(node)
	return errNotInFilter(text)
}

func errNotInFilter(text string) error {
	return filterFault("A filter cannot use %s. It may use comparisons and MySQL's functions for text, numbers, dates and JSON.", text)
}

func checkCall(call *ast.FuncCallExpr) error {
	name := functionName(call)
	if call.Schema.L != "" || !filterFunctions[name] {
		return errNotInFilter(calledName(call))
	}
	// On a server without zone tables, CONVERT_TZ with a named zone returns NULL, and the filter would match nothing.
	if name == ast.ConvertTz && (len(call.Args) != 3 || !isOffset(call.Args[1]) || !isOffset(call.Args[2])) {
		return filterFault("Give CONVERT_TZ its zones as offsets, such as '+08:00'.")
	}
	return nil
}

func isOffset(expression ast.ExprNode) bool {
	value, ok := expression.(ast.ValueExpr)
	return ok && offsetPattern.MatchString(value.GetString())
}

// conjuncts divides an expression at its outermost ANDs.
func conjuncts(into []ast.ExprNode, expression ast.ExprNode) []ast.ExprNode {
	if operation, ok := unwrap(expression).(*ast.BinaryOperationExpr); ok && operation.Op == opcode.LogicAnd {
		return conjuncts(conjuncts(into, operation.L), operation.R)
	}
	return append(into, unwrap(expression))
}

// operands returns what a comparison compares, or nil for any other node.
func operands(node ast.Node) []ast.ExprNode {
	switch node := node.(type) {
	case *ast.BinaryOperationExpr:
		if slices.Contains([]opcode.Op{opcode.EQ, opcode.NE, opcode.NullEQ, opcode.LT, opcode.LE, opcode.GT, opcode.GE}, node.Op) {
			return []ast.ExprNode{node.L, node.R}
		}
	case *ast.BetweenExpr:
		return []ast.ExprNode{node.Expr, node.Left, node.Right}
	case *ast.PatternInExpr:
		if node.Sel == nil {
			return append([]ast.ExprNode{node.Expr}, node.List...)
		}
	case *ast.IsNullExpr:
		return []ast.ExprNode{node.Expr}
	}
	return nil
}

// indexableColumn returns the column's name if the expression compares one bare column with constants, so that an index could
// serve it. Otherwise it returns "".
func indexableColumn(expression ast.ExprNode) string {
	switch node := expression.(type) {
	case *ast.BinaryOperationExpr:
		if node.Op == opcode.NE {
			return ""
		}
	case *ast.PatternInExpr:
		if node.Not {
			return ""
		}
	}
	for _, operand := range operands(expression) {
		if bare, ok := unwrap(operand).(*ast.ColumnNameExpr); ok && len(columnsIn(expression)) == 1 {
			return bare.Name.Name.O
		}
	}
	return ""
}
