package translate

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/maxsync/maxsync/demo/sandbox/internal/refusal"
	"github.com/maxsync/maxsync/demo/sandbox/internal/syntax"
	"github.com/maxsync/maxsync/demo/sandbox/internal/value"
)

// signature describes a MaxCompute function that translates to a single DuckDB function, after its arguments are converted.
type signature struct {
	name string // in DuckDB
	// params has a letter for the type of each parameter: s is STRING, i is BIGINT, d is DOUBLE, b is STRING or BINARY as bytes, and t is
	// any time type, passed as a zone and a value. An upper-case letter marks an optional parameter.
	params string
	// result is the function's result type. Null means the type of the first argument.
	result value.Kind
	// extra is SQL that is appended to the arguments of the DuckDB call.
	extra string
}

var signatures = map[string]signature{
	"MD5":             {"md5", "b", value.String, ""},
	"SHA1":            {"sha1", "b", value.String, ""},
	"CRC32":           {"mc_crc32", "b", value.BigInt, ""},
	"BASE64":          {"base64", "b", value.String, ""},
	"UNBASE64":        {"from_base64", "s", value.Binary, ""},
	"UNHEX":           {"unhex", "s", value.Binary, ""},
	"CONV":            {"mc_conv", "sii", value.String, ""},
	"LENGTH":          {"length", "s", value.BigInt, ""},
	"CHAR_LENGTH":     {"length", "s", value.BigInt, ""},
	"LENGTHB":         {"octet_length", "b", value.BigInt, ""},
	"SUBSTR":          {"mc_substr", "siI", value.String, ""},
	"SUBSTRING":       {"mc_substr", "siI", value.String, ""},
	"LOWER":           {"lower", "s", value.String, ""},
	"TOLOWER":         {"lower", "s", value.String, ""},
	"UPPER":           {"upper", "s", value.String, ""},
	"TOUPPER":         {"upper", "s", value.String, ""},
	"TRIM":            {"trim", "s", value.String, "' '"},
	"LTRIM":           {"ltrim", "s", value.String, "' '"},
	"RTRIM":           {"rtrim", "s", value.String, "' '"},
	"REVERSE":         {"reverse", "s", value.String, ""},
	"REPLACE":         {"replace", "sss", value.String, ""},
	"TRANSLATE":       {"translate", "sss", value.String, ""},
	"REPEAT":          {"mc_repeat", "si", value.String, ""},
	"LPAD":            {"mc_pad", "sis", value.String, "TRUE"},
	"RPAD":            {"mc_pad", "sis", value.String, "FALSE"},
	"INSTR":           {"instr", "ss", value.BigInt, ""},
	"ASCII":           {"ascii", "s", value.BigInt, ""},
	"CHR":             {"mc_chr", "i", value.String, ""},
	"SPLIT_PART":      {"split_part", "ssi", value.String, ""},
	"REGEXP_REPLACE":  {"regexp_replace", "sss", value.String, "'g'"},
	"REGEXP_EXTRACT":  {"mc_regexp_extract", "ssI", value.String, ""},
	"GET_JSON_OBJECT": {"mc_json_path", "ss", value.String, ""},
	"JSON_PARSE":      {"mc_json", "s", value.JSON, ""},
	"UUID":            {"uuid", "", value.String, ""},
	"RAND":            {"random", "", value.Double, ""},
	"POW":             {"pow", "dd", value.Double, ""},
	"POWER":           {"pow", "dd", value.Double, ""},
	"SQRT":            {"sqrt", "d", value.Double, ""},
	"EXP":             {"exp", "d", value.Double, ""},
	"LN":              {"ln", "d", value.Double, ""},
	"LOG":             {"log", "dd", value.Double, ""},
	"LOG10":           {"log10", "d", value.Double, ""},
	"SIGN":            {"sign", "d", value.Double, ""},
	"UNIX_TIMESTAMP":  {"mc_unix_time", "t", value.BigInt, "1000"},
	"TO_MILLIS":       {"mc_unix_time", "t", value.BigInt, "1"},
	"TO_CHAR":         {"mc_to_char", "ts", value.String, ""},
	"DATEADD":         {"mc_date_add", "tis", value.Null, ""},
	"DATETRUNC":       {"mc_date_trunc", "ts", value.Null, ""},
	"DATEDIFF":        {"mc_date_diff", "ttS", value.BigInt, ""},
	"DATEPART":        {"mc_date_part", "ts", value.BigInt, ""},
	"YEAR":            {"mc_date_part", "t", value.Int, "'yyyy'"},
	"MONTH":           {"mc_date_part", "t", value.Int, "'mm'"},
	"DAY":             {"mc_date_part", "t", value.Int, "'dd'"},
	"HOUR":            {"mc_date_part", "t", value.Int, "'hh'"},
	"MINUTE":          {"mc_date_part", "t", value.Int, "'mi'"},
	"SECOND":          {"mc_date_part", "t", value.Int, "'ss'"},
	"WEEKDAY":         {"mc_date_part", "t", value.BigInt, "'weekday'"},
}

// irregular lists the functions that irregularCall translates, each with its minimum and maximum number of arguments.
var irregular = map[string][2]int{
	"IF": {3, 3}, "COALESCE": {1, math.MaxInt}, "NVL": {2, 2}, "NULLIF": {2, 2}, "ISNULL": {1, 1}, "FAILIF": {2, 2},
	"GREATEST": {1, math.MaxInt}, "LEAST": {1, math.MaxInt}, "CONCAT": {1, math.MaxInt}, "CONCAT_WS": {2, math.MaxInt},
	"HEX": {1, 1}, "SHA2": {2, 2}, "JSON_FORMAT": {1, 1}, "ABS": {1, 1}, "ROUND": {1, 2}, "FLOOR": {1, 1}, "CEIL": {1, 1},
	"GETDATE": {0, 0}, "NOW": {0, 0}, "CURRENT_TIMESTAMP": {0, 0}, "CURRENT_DATE": {0, 0},
	"FROM_UNIXTIME": {1, 1}, "TO_DATE": {1, 2}, "DATE_ADD": {2, 2}, "DATE_SUB": {2, 2},
}

var dateTimeType = value.Of(value.DateTime)

func checkArity(e *syntax.Expr, least, most int) {
	if len(e.Args) < least || len(e.Args) > most {
		fail("function %s cannot take %d arguments", e.Text, len(e.Args))
	}
}

func (t *translator) call(e *syntax.Expr, in *scope) expr {
	if function, ok := aggregates[e.Text]; ok {
		return t.aggregate(e, function, in)
	}
	if e.Over != nil || e.Distinct {
		fail("%s is not an aggregate or window function", e.Text)
	}
	if function, ok := signatures[e.Text]; ok {
		checkArity(e, len(strings.TrimRight(function.params, "SI")), len(function.params))
		return t.regularCall(function, e, t.exprs(e.Args, in))
	}
	if e.Text == "MAX_PT" {
		return t.maxPartition(e)
	}
	arity, ok := irregular[e.Text]
	if !ok {
		fail("function or view '%s' cannot be resolved", e.Text)
	}
	checkArity(e, arity[0], arity[1])
	return t.irregularCall(e, t.exprs(e.Args, in))
}

func (t *translator) regularCall(function signature, e *syntax.Expr, args []expr) expr {
	switch {
	case e.Text == "LENGTH" && args[0].typ.Kind == value.Binary:
		function = signatures["LENGTHB"]
	case e.Text == "UNIX_TIMESTAMP" && !args[0].typ.IsTime():
		args[0] = t.implicit(args[0], dateTimeType)
	case e.Text == "UNIX_TIMESTAMP" || e.Text == "TO_MILLIS":
		args[0] = t.cast(args[0], value.Of(value.Timestamp))
	case function.name == "mc_substr" && !slices.ContainsFunc(e.Args[1:], func(arg *syntax.Expr) bool { return constant(arg) < 1 }):
		// For a positive position, DuckDB's own substr gives MaxCompute's result, and is much faster than the sandbox's function.
		function.name = "substr"
	}
	var params []string
	for i, letter := range strings.ToLower(function.params[:len(args)]) {
		args[i] = t.parameter(args[i], letter)
		if letter == 't' {
			params = append(params, t.zoneOf(args[i].typ))
		}
		params = append(params, args[i].sql)
	}
	if function.extra != "" {
		params = append(params, function.extra)
	}
	if function.result == value.Null {
		return expr{call(function.name, params...), args[0].typ}
	}
	return stored(call(function.name, params...), value.Of(function.result))
}

// constant returns the value of an integer literal, or 0.
func constant(e *syntax.Expr) int {
	n, err := strconv.ParseInt(e.Text, 10, 32)
	if e.Op != syntax.Number || err != nil {
		return 0
	}
	return int(n)
}

func (t *translator) parameter(arg expr, letter rune) expr {
	switch {
	case letter == 'i':
		return t.implicit(arg, bigintType)
	case letter == 'd':
		return t.cast(t.numeric(arg), doubleType)
	case letter == 't' && arg.typ.IsText():
		return t.cast(arg, dateTimeType)
	case letter == 't' && !arg.typ.IsTime():
		return t.implicit(arg, dateTimeType)
	case letter == 't', letter == 'b' && arg.typ.Kind == value.Binary:
		return arg
	case letter == 'b':
		return t.cast(t.implicit(arg, stringType), value.Of(value.Binary))
	}
	return t.implicit(arg, stringType)
}

func (t *translator) irregularCall(e *syntax.Expr, args []expr) expr {
	switch e.Text {
	case "IF":
		return t.choice(args)
	case "FAILIF":
		boolean := value.Of(value.Boolean)
		failure := call("error", call("concat", Quote(refusal.Argument+":Invalid argument - "), t.implicit(args[1], stringType).sql))
		return expr{"CASE WHEN " + t.implicit(args[0], boolean).sql + " THEN " + failure + " ELSE TRUE END", boolean}
	case "ISNULL":
		return t.operation("IS NULL", args)
	case "COALESCE", "NVL", "NULLIF", "GREATEST", "LEAST":
		args = t.unified(args, refusal.ImplicitCast)
		return expr{call(strings.Replace(e.Text, "NVL", "COALESCE", 1), sqlOf(args)...), args[0].typ}
	case "CONCAT":
		return t.concat(args)
	case "CONCAT_WS":
		return t.concatWith(t.implicit(args[0], stringType), t.allImplicit(args[1:], stringType))
	case "HEX":
		if args[0].typ.IsInteger() {
			return expr{call("hex", t.cast(args[0], bigintType).sql), stringType}
		}
		return expr{call("hex", t.parameter(args[0], 'b').sql), stringType}
	case "SHA2":
		if constant(e.Args[1]) != 256 {
			fail("the sandbox has SHA2 only with 256 bits")
		}
		return expr{call("sha256", t.parameter(args[0], 'b').sql), stringType}
	case "JSON_FORMAT":
		return t.cast(args[0], stringType)
	case "ABS", "ROUND", "FLOOR", "CEIL":
		return t.rounding(e, t.numeric(args[0]))
	}
	return t.timeCall(e.Text, args)
}

func (t *translator) concat(args []expr) expr {
	return stored(joined(sqlOf(t.allImplicit(args, stringType)), " || "), stringType)
}

// concatWith is CONCAT_WS. The result is NULL if any part is NULL, except in the Hive-compatible edition.
func (t *translator) concatWith(separator expr, parts []expr) expr {
	if t.Hints.On("odps.sql.hive.compatible") {
		return expr{call("concat_ws", append([]string{separator.sql}, sqlOf(parts)...)...), stringType}
	}
	// The cast is needed because DuckDB gives no type to a concatenation that it knows to be NULL.
	return stored(joined(sqlOf(parts), " || "+separator.sql+" || "), stringType)
}

// joined puts an operator between parts. It builds a balanced tree, so the expression stays shallow however many parts there are.
func joined(parts []string, operator string) string {
	if len(parts) == 1 {
		return parts[0]
	}
	half := len(parts) / 2
	return "(" + joined(parts[:half], operator) + operator + joined(parts[half:], operator) + ")"
}

func (t *translator) rounding(e *syntax.Expr, number expr) expr {
	if number.typ == value.OldDecimal {
		return t.cast(t.rounding(e, t.cast(number, value.DecimalOf(38, 18))), value.OldDecimal)
	}
	switch {
	case e.Text == "FLOOR" || e.Text == "CEIL":
		return stored(call(e.Text, number.sql), bigintType)
	case len(e.Args) == 1:
		return stored(call(e.Text, number.sql), number.typ)
	case e.Args[1].Op != syntax.Number:
		fail("ROUND takes its places as a constant")
	}
	return stored(call("round", number.sql, strconv.Itoa(constant(e.Args[1]))), number.typ)
}

func (t *translator) timeCall(name string, args []expr) expr {
	now, date := expr{t.Now, value.Of(value.Timestamp)}, value.Of(value.Date)
	switch name {
	case "FROM_UNIXTIME":
		return expr{call("mc_from_unix_time", t.implicit(args[0], bigintType).sql), dateTimeType}
	case "TO_DATE":
		if len(args) == 1 {
			return t.cast(args[0], date)
		}
		args = t.allImplicit(args, stringType)
		return expr{call("mc_to_date", t.zoneOf(dateTimeType), args[0].sql, args[1].sql), dateTimeType}
	case "DATE_ADD":
		return expr{call("mc_date_add", "'UTC'", t.cast(args[0], date).sql, t.implicit(args[1], bigintType).sql, "'dd'"), date}
	case "DATE_SUB":
		return t.timeCall("DATE_ADD", []expr{args[0], t.operation(syntax.Negate, args[1:])})
	case "CURRENT_DATE":
		return t.cast(now, date)
	case "CURRENT_TIMESTAMP":
		return now
	}
	return t.cast(now, dateTimeType)
}
