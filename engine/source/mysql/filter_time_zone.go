package mysql

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"
	"github.com/pingcap/tidb/pkg/parser/format"

	"github.com/maxsync/maxsync/engine/plan"
)

// maxZonedBytes limits a filter's size after zone conversions are added. Each nested conversion multiplies the size.
const maxZonedBytes = 4 << 20

// zoneRewriter rewrites a filter so that, in a session with a fixed offset, it means what it would in the connection's zone.
//
// TIMESTAMP columns, NOW() and FROM_UNIXTIME() give times at the session's offset, so they are converted to the zone. All other
// times are assumed to be in the zone already. If a TIMESTAMP column is compared with a constant, the constant is converted
// instead, so that the column's index can still be used.
type zoneRewriter struct {
	clock     *clock
	isInstant func(*ast.ColumnName) bool
	// inSession holds the nodes that must give a time at the session's offset, and not in the zone.
	inSession map[ast.Node]bool
	written   int
	err       error
}

// inZone returns an expression as SQL, with zone conversions added. The TIMESTAMP columns in kept are not converted, because they
// are read as instants.
func inZone(expression ast.Node, clock *clock, isInstant func(*ast.ColumnName) bool, kept ...ast.ExprNode) (string, error) {
	if len(clock.shifts) == 0 {
		return restore(expression)
	}
	z := &zoneRewriter{clock: clock, isInstant: isInstant, inSession: map[ast.Node]bool{}}
	for _, node := range kept {
		z.inSession[node] = z.isInstantColumn(node)
	}
	sql := z.sql(visitor{enter: z.enter, leave: z.leave}.walk(expression))
	return sql, z.err
}

func (z *zoneRewriter) enter(node ast.Node) bool {
	compared := operands(node)
	needsZone := func(operand ast.ExprNode) bool { return !z.givesSession(operand) && len(columnsIn(operand)) > 0 }
	if slices.ContainsFunc(compared, z.isInstantColumn) && !slices.ContainsFunc(compared, needsZone) {
		for _, operand := range compared {
			z.inSession[unwrap(operand)] = true
		}
	}
	if call, ok := node.(*ast.FuncCallExpr); ok && call.FnName.L == ast.UnixTimestamp && len(call.Args) == 1 {
		z.inSession[unwrap(call.Args[0])] = true
	}
	return true
}

func (z *zoneRewriter) isInstantColumn(expression ast.ExprNode) bool {
	bare, ok := unwrap(expression).(*ast.ColumnNameExpr)
	return ok && z.isInstant(bare.Name)
}

func (z *zoneRewriter) givesSession(expression ast.ExprNode) bool {
	call, ok := unwrap(expression).(*ast.FuncCallExpr)
	if !ok {
		return z.isInstantColumn(expression)
	}
	switch call.FnName.L {
	case ast.Now, ast.CurrentTimestamp, ast.LocalTime, ast.LocalTimestamp, ast.Sysdate:
		return true
	}
	return call.FnName.L == ast.FromUnixTime && len(call.Args) == 1
}

func (z *zoneRewriter) leave(node ast.Node) ast.Node {
	expression, ok := node.(ast.ExprNode)
	if !ok || expression != unwrap(expression) || z.err != nil {
		return node
	}
	switch wanted, given := z.inSession[node], z.givesSession(expression); {
	case wanted && given:
		return node
	case wanted:
		return z.toSession(z.call(expression))
	case given:
		return z.shift(expression, z.clock.toZone)
	}
	return z.call(expression)
}

// call rewrites functions such as CURDATE(), which return part of a time at the session's offset.
func (z *zoneRewriter) call(expression ast.ExprNode) ast.ExprNode {
	call, ok := expression.(*ast.FuncCallExpr)
	if !ok {
		return expression
	}
	switch name := call.FnName.L; {
	case name == ast.Curdate, name == ast.CurrentDate:
		return z.write(call, "DATE(%s)", z.clock.toZone("NOW()"))
	case name == ast.Curtime, name == ast.CurrentTime:
		precision := plan.JoinEach(call.Args, ", ", func(arg ast.ExprNode) string { return z.sql(arg) })
		return z.write(call, "TIME(%s)", z.clock.toZone("NOW("+precision+")"))
	case name == ast.FromUnixTime && len(call.Args) == 2:
		return z.write(call, "DATE_FORMAT(%s, %s)", z.clock.toZone("FROM_UNIXTIME("+z.sql(call.Args[0])+")"), z.sql(call.Args[1]))
	}
	return expression
}

func (z *zoneRewriter) toSession(expression ast.ExprNode) ast.ExprNode {
	if value, ok := expression.(ast.ValueExpr); ok {
		text := fmt.Sprint(value.GetValue())
		if wall, ok := parseWall(text); ok {
			return z.write(expression, "%s", z.clock.literal(z.clock.instant(wall)))
		}
		if value.GetValue() == nil || strings.Trim(text, "0-:. ") == "" {
			return expression
		}
	}
	return z.shift(expression, z.clock.toSession)
}

func (z *zoneRewriter) shift(expression ast.ExprNode, convert func(string) string) ast.ExprNode {
	sql := z.sql(expression)
	// Shifting a zero date gives NULL, so fall back to the original value.
	if _, bare := expression.(*ast.ColumnNameExpr); bare {
		return z.write(expression, "IFNULL(%s, %s)", convert(sql), sql)
	}
	return z.write(expression, "%s", convert(sql))
}

func (z *zoneRewriter) sql(node ast.Node) string {
	sql, err := restore(node)
	if z.err == nil {
		z.err = err
	}
	return sql
}

func (z *zoneRewriter) write(replaced ast.ExprNode, layout string, args ...any) ast.ExprNode {
	sql := fmt.Sprintf(layout, args...)
	z.written += len(sql)
	if z.written > maxZonedBytes {
		z.err = filterFault("The filter converts times too often. Compare time columns directly with dates.")
	}
	return &verbatim{ExprNode: replaced, sql: sql}
}

// verbatim is a syntax tree node that holds finished SQL text.
type verbatim struct {
	ast.ExprNode
	sql string
}

// Accept implements ast.Node. There is nothing inside to visit.
func (v *verbatim) Accept(ast.Visitor) (ast.Node, bool) { return v, true }

// Restore implements ast.Node.
func (v *verbatim) Restore(ctx *format.RestoreCtx) error {
	ctx.WritePlain(v.sql)
	return nil
}
