package mysql

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pingcap/tidb/pkg/parser"
	"github.com/pingcap/tidb/pkg/parser/ast"
	"github.com/pingcap/tidb/pkg/parser/format"
	_ "github.com/pingcap/tidb/pkg/parser/test_driver" // despite its name, the parser's literals when it is used on its own
)

const restoreFlags = format.RestoreStringSingleQuotes | format.RestoreStringEscapeBackslash | format.RestoreStringWithoutDefaultCharset |
	format.RestoreKeyWordUppercase | format.RestoreNameBackQuotes | format.RestoreSpacesAroundBinaryOperation

var (
	// quotedOrComment matches comments and quoted text. Quoted text is matched so that a comment marker inside it is skipped.
	quotedOrComment = regexp.MustCompile(`(?s)'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|` + "`[^`]*`" + `|(?:#|--\s)[^\n]*|/\*.*?\*/`)
	activeComment   = regexp.MustCompile(`^/\*([MT]?!|\+)`)
	nearPattern     = regexp.MustCompile(`(?s)near "(.{0,40}?)\n?(?:"|$)|near "(.{40})`)
)

var errSeveralStatements = errors.New("more than one statement")

func parseStatement(sql string) (parsed ast.StmtNode, err error) {
	defer func() {
		if problem := recover(); problem != nil { // the parser panics on a number of more than 81 digits
			err = fmt.Errorf("%v", problem)
		}
	}()
	statements, _, err := parser.New().ParseSQL(sql)
	if err != nil {
		return nil, err
	}
	if len(statements) != 1 {
		return nil, errSeveralStatements
	}
	return statements[0], nil
}

// placeOf returns the text near which parsing failed, if the parser's error includes it.
func placeOf(err error) (place string, told bool) {
	near := nearPattern.FindStringSubmatch(fmt.Sprint(err))
	if near == nil {
		return "", false
	}
	return strings.TrimSpace(near[1] + near[2]), true
}

// hasActiveComment reports whether SQL has an optimizer hint, or a comment that the server would execute, such as /*! … */.
func hasActiveComment(sql string) bool {
	return slices.ContainsFunc(quotedOrComment.FindAllString(sql, -1), activeComment.MatchString)
}

// restore converts a syntax tree back to SQL text.
func restore(node ast.Node) (string, error) {
	var sql strings.Builder
	err := node.Restore(format.NewRestoreCtx(restoreFlags, &sql))
	return sql.String(), err
}

// visitor walks a syntax tree with two plain functions, either of which may be nil.
type visitor struct {
	// enter reports whether to go into the node.
	enter func(ast.Node) bool
	// leave returns what replaces the node.
	leave func(ast.Node) ast.Node
}

// Enter implements ast.Visitor.
func (v visitor) Enter(node ast.Node) (ast.Node, bool) { return node, v.enter != nil && !v.enter(node) }

// Leave implements ast.Visitor.
func (v visitor) Leave(node ast.Node) (ast.Node, bool) {
	if v.leave != nil {
		node = v.leave(node)
	}
	return node, true
}

func (v visitor) walk(node ast.Node) ast.Node {
	node, _ = node.Accept(v)
	return node
}

// columnsIn lists the columns that an expression names, repeats included.
func columnsIn(node ast.Node) []*ast.ColumnName {
	var names []*ast.ColumnName
	visitor{enter: func(node ast.Node) bool {
		if name, ok := node.(*ast.ColumnName); ok {
			names = append(names, name)
		}
		return true
	}}.walk(node)
	return names
}

func unwrap(expression ast.ExprNode) ast.ExprNode {
	for {
		parentheses, ok := expression.(*ast.ParenthesesExpr)
		if !ok {
			return expression
		}
		expression = parentheses.Expr
	}
}
