package translate

import (
	"slices"
	"strings"

	"github.com/maxsync/maxsync/demo/sandbox/internal/syntax"
	"github.com/maxsync/maxsync/demo/sandbox/internal/value"
)

// aggregate describes an aggregate or window function.
type aggregate struct {
	name             string // in DuckDB
	minArgs, maxArgs int
	// result is the function's result type. Null means the type of the first argument.
	result     value.Kind
	windowOnly bool
}

var aggregates = map[string]aggregate{
	"COUNT":           {"count", 1, 100, value.BigInt, false},
	"COUNT_IF":        {"count_if", 1, 1, value.BigInt, false},
	"APPROX_DISTINCT": {"approx_count_distinct", 1, 1, value.BigInt, false},
	"SUM":             {"sum", 1, 1, value.Null, false},
	"AVG":             {"avg", 1, 1, value.Double, false},
	"MIN":             {"min", 1, 1, value.Null, false},
	"MAX":             {"max", 1, 1, value.Null, false},
	"ANY_VALUE":       {"any_value", 1, 1, value.Null, false},
	"MAX_BY":          {"arg_max", 2, 2, value.Null, false},
	"MIN_BY":          {"arg_min", 2, 2, value.Null, false},
	"MEDIAN":          {"median", 1, 1, value.Double, false},
	"STDDEV":          {"stddev_pop", 1, 1, value.Double, false},
	"STDDEV_SAMP":     {"stddev_samp", 1, 1, value.Double, false},
	"VARIANCE":        {"var_pop", 1, 1, value.Double, false},
	"VAR_SAMP":        {"var_samp", 1, 1, value.Double, false},
	"WM_CONCAT":       {"string_agg", 2, 2, value.String, false},
	"ROW_NUMBER":      {"row_number", 0, 0, value.BigInt, true},
	"RANK":            {"rank", 0, 0, value.BigInt, true},
	"DENSE_RANK":      {"dense_rank", 0, 0, value.BigInt, true},
	"PERCENT_RANK":    {"percent_rank", 0, 0, value.Double, true},
	"CUME_DIST":       {"cume_dist", 0, 0, value.Double, true},
	"NTILE":           {"ntile", 1, 1, value.BigInt, true},
	"LAG":             {"lag", 1, 3, value.Null, true},
	"LEAD":            {"lead", 1, 3, value.Null, true},
	"FIRST_VALUE":     {"first_value", 1, 1, value.Null, true},
	"LAST_VALUE":      {"last_value", 1, 1, value.Null, true},
	"NTH_VALUE":       {"nth_value", 2, 2, value.Null, true},
}

func callsAggregate(e *syntax.Expr) bool {
	_, found := aggregates[e.Text]
	isAggregate := found && e.Op == syntax.Call
	return isAggregate || slices.ContainsFunc(e.Args, callsAggregate)
}

func (t *translator) aggregate(e *syntax.Expr, function aggregate, in *scope) expr {
	checkArity(e, function.minArgs, function.maxArgs)
	if function.windowOnly && e.Over == nil {
		fail("window function %s needs an OVER clause", e.Text)
	}
	over := t.over(e.Over, in)
	if e.Text == "COUNT" && e.Args[0].Op == syntax.Star {
		return expr{"count(*)" + over, bigintType}
	}
	apply := func(name string, args ...string) string {
		if e.Distinct {
			return name + "(DISTINCT " + strings.Join(args, ", ") + ")" + over
		}
		return call(name, args...) + over
	}
	args := t.aggregateArgs(e.Text, function, t.exprs(e.Args, in))
	switch {
	case e.Text == "SUM":
		return t.sum(args[0], apply)
	case e.Text == "AVG" && args[0].typ.Kind == value.Decimal:
		count := expr{call("nullif", apply("count", args[0].sql), "0"), bigintType}
		mean := t.arithmetic("/", t.cast(t.sum(args[0], apply), value.OldDecimal), count)
		if of := args[0].typ; of != value.OldDecimal {
			return t.cast(mean, value.DecimalOf(of.Size+4, of.Scale+4))
		}
		return mean
	case function.result == value.Null:
		return expr{apply(function.name, sqlOf(args)...), args[0].typ}
	}
	return stored(apply(function.name, sqlOf(args)...), value.Of(function.result))
}

func (t *translator) aggregateArgs(name string, function aggregate, args []expr) []expr {
	switch {
	case name == "COUNT" && len(args) > 1:
		present := strings.Join(sqlOf(args), " IS NOT NULL AND ") + " IS NOT NULL"
		return []expr{{sql: "CASE WHEN " + present + " THEN " + call("row", sqlOf(args)...) + " END"}}
	case name == "COUNT_IF":
		return t.allImplicit(args, booleanType)
	case name == "WM_CONCAT":
		return t.allImplicit([]expr{args[1], args[0]}, stringType)
	case name == "SUM", name == "AVG" && args[0].typ.Kind == value.Decimal:
		return []expr{t.numeric(args[0])}
	case function.result == value.Double && len(args) == 1:
		return []expr{t.cast(t.numeric(args[0]), doubleType)}
	case (name == "LAG" || name == "LEAD") && len(args) == 3:
		args[2] = t.implicit(args[2], args[0].typ)
	}
	return args
}

func (t *translator) sum(e expr, apply func(string, ...string) string) expr {
	switch {
	case e.typ.IsInteger():
		return expr{call("mc_bigint", apply("sum", e.sql)), bigintType}
	case e.typ.IsFloat():
		return stored(apply("sum", e.sql), doubleType)
	case e.typ == value.OldDecimal:
		// A DECIMAL of the 1.0 edition is stored as the digits of an integer with a bias. As a BIGNUM, DuckDB can add it without
		// overflow.
		total := "CAST(" + apply("sum", "CAST("+e.sql+" AS BIGNUM)") + " AS VARCHAR)"
		return expr{call("mc_unbias_sum", total, apply("count", e.sql)), e.typ}
	}
	return stored(apply("sum", e.sql), value.DecimalOf(e.typ.Size+10, e.typ.Scale))
}

func (t *translator) over(window *syntax.Window, in *scope) string {
	if window == nil {
		return ""
	}
	t.windowed = true
	partition := ""
	if window.PartitionBy != nil {
		partition = "PARTITION BY " + t.keys(window.PartitionBy, in)
	}
	return " OVER (" + partition + t.orderBy(window.OrderBy, nil, in) + " " + window.Frame + ")"
}
