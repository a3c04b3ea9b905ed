package translate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/maxsync/maxsync/demo/sandbox/internal/refusal"
	"github.com/maxsync/maxsync/demo/sandbox/internal/syntax"
	"github.com/maxsync/maxsync/demo/sandbox/internal/value"
)

// expr is a DuckDB expression with its MaxCompute type. The SQL needs no further brackets, and its DuckDB type is the type's Storage.
type expr struct {
	sql string
	typ value.Type
}

var (
	booleanType = value.Of(value.Boolean)
	bigintType  = value.Of(value.BigInt)
	doubleType  = value.Of(value.Double)
	stringType  = value.Of(value.String)

	suffixTypes = map[string]value.Kind{"Y": value.TinyInt, "S": value.SmallInt, "L": value.BigInt, "F": value.Float}
)

func sqlOf(list []expr) []string {
	texts := make([]string, len(list))
	for i, e := range list {
		texts[i] = e.sql
	}
	return texts
}

// stored casts a DuckDB expression to the DuckDB type that stores the MaxCompute type t.
func stored(sql string, t value.Type) expr {
	return expr{"CAST(" + sql + " AS " + t.Storage() + ")", t}
}

func test(format string, args ...any) expr {
	return expr{"(" + fmt.Sprintf(format, args...) + ")", booleanType}
}

func (t *translator) exprs(list []*syntax.Expr, in *scope) []expr {
	translated := make([]expr, len(list))
	for i, e := range list {
		translated[i] = t.expr(e, in)
	}
	return translated
}

func (t *translator) condition(e *syntax.Expr, in *scope) string {
	return t.implicit(t.expr(e, in), booleanType).sql
}

func (t *translator) expr(e *syntax.Expr, in *scope) (result expr) {
	switch {
	case e.Op == syntax.Column && t.pruning != nil:
		result = t.partitionColumn(in.find(e.Name))
	case e.Op == syntax.Column:
		c := in.find(e.Name)
		t.use(c.uses)
		result = c.expr
	case e.Op == syntax.Star:
		fail("* cannot stand here")
	case e.Op == syntax.Literal:
		result = literal(e)
	case e.Op == syntax.Number:
		result = t.number(e.Text)
	case e.Op == syntax.Call:
		result = t.call(e, in)
	case e.Op == syntax.Cast && e.Type.Kind == value.Int && !t.Hints.On(newTypes):
		result = t.cast(t.expr(e.Args[0], in), bigintType)
	case e.Op == syntax.Cast:
		result = t.cast(t.expr(e.Args[0], in), t.Hints.resolve(e.Type))
	case e.Query != nil:
		result = t.subquery(e, in)
	default:
		result = t.operation(e.Op, t.exprs(e.Args, in))
	}
	t.spend(result.sql)
	return result
}

func literal(e *syntax.Expr) expr {
	switch {
	case e.Type.Kind == value.Null:
		return null(e.Type)
	case !utf8.ValidString(e.Text):
		fail("a string is not UTF-8")
	}
	return stored(Quote(e.Text), e.Type)
}

func (t *translator) number(text string) expr {
	digits := strings.TrimRight(text, "BDLSYF")
	suffix := text[len(digits):]
	_, notInt := strconv.ParseInt(digits, 10, 32)
	_, notBigint := strconv.ParseInt(digits, 10, 64)
	switch {
	case suffix == "BD" && t.Hints.On(newDecimal):
		whole, fraction, _ := strings.Cut(strings.TrimLeft(digits, "-0"), ".")
		return t.cast(expr{Quote(digits), stringType}, value.DecimalOf(max(1, len(whole)+min(18, len(fraction))), len(fraction)))
	case suffix == "BD":
		return t.cast(expr{Quote(digits), stringType}, value.OldDecimal)
	case suffixTypes[suffix] != "":
		return stored(Quote(digits), t.Hints.resolve(value.Of(suffixTypes[suffix])))
	case suffix == "D" || notBigint != nil:
		return stored(Quote(digits), doubleType)
	case notInt == nil && t.Hints.On(newTypes):
		return stored(Quote(digits), value.Of(value.Int))
	}
	return stored(Quote(digits), bigintType)
}

func (t *translator) subquery(e *syntax.Expr, in *scope) expr {
	pruning, outer := t.pruning, in
	if pruning != nil {
		// A subquery in a partition filter cannot refer to the outer row.
		outer = nil
	}
	t.pruning = nil
	rel := t.aliased(t.query(e.Query, outer), "", nil)
	t.pruning = pruning
	if e.Op == "EXISTS" {
		return test("EXISTS (SELECT 1 FROM %s)", rel.sql)
	}
	if len(rel.columns) != 1 {
		fail("the subquery must have one column, not %d", len(rel.columns))
	}
	only := rel.columns[0]
	t.use(only.uses)
	if e.Op == syntax.Scalar {
		return expr{fmt.Sprintf("(SELECT %s FROM %s)", only.sql, rel.sql), only.typ}
	}
	pair := t.comparable([]expr{t.expr(e.Args[0], in), only.expr})
	return test("%s IN (SELECT %s FROM %s)", pair[0].sql, pair[1].sql, rel.sql)
}

func (t *translator) operation(op string, args []expr) expr {
	switch op {
	case "AND", "OR":
		return test("%s", strings.Join(sqlOf(t.allImplicit(args, booleanType)), " "+op+" "))
	case "NOT":
		return test("NOT %s", t.implicit(args[0], booleanType).sql)
	case "IS NULL":
		return test("%s IS NULL", args[0].sql)
	case "=", "<>", "<", "<=", ">", ">=", "<=>":
		args = t.comparable(args)
		return test("%s %s %s", args[0].sql, strings.Replace(op, "<=>", "IS NOT DISTINCT FROM", 1), args[1].sql)
	case "IN":
		args = t.comparable(args)
		return test("%s IN %s", args[0].sql, call("", sqlOf(args[1:])...))
	case "LIKE":
		args = t.allImplicit(args, stringType)
		return test(`%s LIKE %s ESCAPE '\'`, args[0].sql, args[1].sql)
	case "RLIKE":
		return test("%s", call("regexp_matches", sqlOf(t.allImplicit(args, stringType))...))
	case "||":
		return t.concat(args)
	case syntax.Case:
		return t.choice(args)
	case syntax.Negate:
		return t.arithmetic("*", args[0], stored("-1", value.Of(value.TinyInt)))
	case "^":
		return expr{call("xor", sqlOf(t.allImplicit(args, bigintType))...), bigintType}
	case "&", "|", "DIV":
		operator := strings.Replace(op, "DIV", "//", 1)
		return expr{"(" + strings.Join(sqlOf(t.allImplicit(args, bigintType)), " "+operator+" ") + ")", bigintType}
	}
	return t.arithmetic(op, args[0], args[1])
}

// choice translates a CASE. Its arguments are pairs of a condition and a result, followed by the default result.
func (t *translator) choice(args []expr) expr {
	var results []expr
	for pair := range slices.Chunk(args, 2) {
		results = append(results, pair[len(pair)-1])
	}
	results = t.unified(results, refusal.ImplicitCast)
	var sql strings.Builder
	for i, result := range results[:len(results)-1] {
		fmt.Fprintf(&sql, " WHEN %s THEN %s", t.implicit(args[2*i], booleanType).sql, result.sql)
	}
	return expr{"(CASE" + sql.String() + " ELSE " + results[len(results)-1].sql + " END)", results[0].typ}
}

// numeric converts a text expression to DOUBLE, as MaxCompute's operators and functions do.
func (t *translator) numeric(e expr) expr {
	switch {
	case e.typ.IsNumber():
		return e
	case e.typ.Kind == value.Null:
		return null(bigintType)
	}
	return t.implicit(e, doubleType)
}

func (t *translator) arithmetic(op string, a, b expr) expr {
	a, b = t.numeric(a), t.numeric(b)
	result := commonNumber(a.typ, b.typ)
	switch {
	case result.Kind == value.Decimal:
		result = decimalResult(op, asDecimal(a.typ), asDecimal(b.typ))
		exact := call("mc_decimal_math", Quote(op), t.cast(a, stringType).sql, t.cast(b, stringType).sql, strconv.Itoa(result.Scale))
		return t.cast(expr{exact, stringType}, result)
	case op == "/":
		result = doubleType
	}
	return stored(t.cast(a, result).sql+" "+op+" "+t.cast(b, result).sql, result)
}

func decimalResult(op string, a, b value.Type) value.Type {
	switch {
	case a == value.OldDecimal || b == value.OldDecimal:
		return value.OldDecimal
	case op == "*":
		return value.DecimalOf(a.Size+b.Size+1, a.Scale+b.Scale)
	case op == "/":
		scale := min(18, max(6, a.Scale+b.Size+1))
		return value.DecimalOf(a.Size-a.Scale+b.Scale+scale, scale)
	}
	widest := commonNumber(a, b)
	return value.DecimalOf(widest.Size+1, widest.Scale)
}
