package translate

import (
	"fmt"
	"strconv"

	"github.com/maxsync/maxsync/demo/sandbox/internal/refusal"
	"github.com/maxsync/maxsync/demo/sandbox/internal/value"
)

var integerDigits = map[value.Kind]int{value.TinyInt: 3, value.SmallInt: 5, value.Int: 10, value.BigInt: 19}

// convertible reports whether the project's type edition converts from one type to another implicitly.
func (t *translator) convertible(from, to value.Type) bool {
	switch {
	case from.Kind == value.Null || from.Kind == to.Kind:
		return true
	case to.IsText():
		return from.IsText() || from.IsNumber() || from.IsTime()
	case (!t.Hints.On(newTypes) || t.Hints.On("odps.sql.hive.compatible")) && (from.IsText() || from.IsNumber()):
		textToDateTime := from.IsText() && to.Kind == value.DateTime
		return to.IsNumber() || textToDateTime
	case to.IsInteger():
		return from.IsInteger() && from.Width() <= to.Width()
	case to.Kind == value.Float:
		return from.IsInteger()
	case to.Kind == value.Double:
		return from.IsInteger() || from.IsFloat() || from.IsText()
	case to.Kind == value.Decimal:
		return from.IsNumber() || from.IsText()
	}
	widensDate := from.Kind == value.Date && to.IsTime()
	widensDateTime := from.Kind == value.DateTime && to.Kind == value.Timestamp
	return widensDate || widensDateTime
}

func (t *translator) implicit(e expr, to value.Type) expr {
	if !t.convertible(e.typ, to) {
		refusal.Raise(refusal.ImplicitCast, "cannot implicitly convert %s to %s", e.typ, to)
	}
	return t.lenient(e, to)
}

// lenient casts an operator's argument implicitly. Text that is not a number becomes NULL, and does not fail the job.
func (t *translator) lenient(e expr, to value.Type) expr {
	if e.typ.IsText() && to.Kind == value.Double {
		return expr{"TRY_CAST(" + e.sql + " AS DOUBLE)", to}
	}
	return t.cast(e, to)
}

func (t *translator) allImplicit(list []expr, to value.Type) []expr {
	for i, e := range list {
		list[i] = t.implicit(e, to)
	}
	return list
}

func asDecimal(t value.Type) value.Type {
	if t.IsInteger() {
		return value.DecimalOf(integerDigits[t.Kind], 0)
	}
	return t
}

func commonNumber(a, b value.Type) value.Type {
	switch {
	case a == b, a.IsInteger() && b.IsInteger() && a.Width() > b.Width(), a.Kind == value.Float && b.IsInteger():
		return a
	case a.IsInteger() && (b.IsInteger() || b.Kind == value.Float):
		return b
	case a.IsFloat() || b.IsFloat():
		return doubleType
	case a == value.OldDecimal || b == value.OldDecimal:
		return value.OldDecimal
	}
	a, b = asDecimal(a), asDecimal(b)
	scale := max(a.Scale, b.Scale)
	return value.DecimalOf(max(a.Size-a.Scale, b.Size-b.Scale)+scale, scale)
}

// commonType returns a type that can hold the values of both a and b.
func (t *translator) commonType(a, b value.Type, code string) value.Type {
	switch {
	case a == b || b.Kind == value.Null:
		return a
	case a.IsNumber() && b.IsNumber():
		return commonNumber(a, b)
	case a.Kind == value.Null:
		return b
	case a.IsText() && t.convertible(b, a), b.IsText() && t.convertible(a, b):
		return stringType
	case t.convertible(a, b):
		return b
	case !t.convertible(b, a):
		refusal.Raise(code, "types %s and %s have no common type", a, b)
	}
	return a
}

// unified converts a list of expressions, such as the branches of a CASE, to one common type.
func (t *translator) unified(list []expr, code string) []expr {
	to := value.Of(value.Null)
	for _, e := range list {
		to = t.commonType(to, e.typ, code)
	}
	for i, e := range list {
		list[i] = t.cast(e, to)
	}
	return list
}

// comparable converts the sides of a comparison to one type. Text that is compared with a number or a time is converted to match.
func (t *translator) comparable(list []expr) []expr {
	to, text := value.Of(value.Null), false
	for _, e := range list {
		checkKey(e.typ)
		if e.typ.IsText() {
			text = true
		} else {
			to = t.commonType(to, e.typ, refusal.ImplicitCast)
		}
	}
	switch {
	case !text || to.IsTime():
	case to.IsNumber():
		to = doubleType
	default:
		to = t.commonType(to, stringType, refusal.ImplicitCast)
	}
	for i, e := range list {
		list[i] = t.lenient(e, to)
	}
	return list
}

// cast is CAST(e AS to).
func (t *translator) cast(e expr, to value.Type) expr {
	switch from := e.typ; {
	case from == to:
		return e
	case from.Kind == value.Null:
		return null(to)
	case to.IsText() && from.Kind != value.Complex:
		return expr{fitted(t.text(e), to), to}
	case to.IsNumber() && (from.IsNumber() || from.IsText() || from.Kind == value.Boolean):
		return t.toNumber(e, to)
	case to.IsTime() && from.IsText():
		return expr{call("mc_parse_time", t.zoneOf(to), e.sql, Quote(string(to.Kind))), to}
	case to.IsTime() && from.IsTime():
		return expr{call("mc_convert_time", t.zoneOf(from), e.sql, t.zoneOf(to), Quote(string(to.Kind))), to}
	case to.Kind == value.Boolean && from.IsNumber():
		return test("%s <> 0", t.cast(e, doubleType).sql)
	case to.Kind == value.Boolean && from.IsText():
		return stored(e.sql, to)
	case to.Kind == value.Binary && from.IsText():
		return expr{call("encode", e.sql), to}
	case to.Kind == value.JSON && from.IsText():
		return expr{call("mc_json", e.sql), to}
	}
	fail("cannot cast from %s to %s", e.typ, to)
	return expr{}
}

// zoneOf returns the time zone in which a value of the type is shown.
func (t *translator) zoneOf(typ value.Type) string {
	if typ.IsWallClock() {
		return "'UTC'"
	}
	return Quote(t.Hints.Zone())
}

func (t *translator) text(e expr) string {
	switch from := e.typ; {
	case from.IsTime():
		return call("mc_format_time", t.zoneOf(from), e.sql, Quote(string(from.Kind)))
	case from.IsFloat():
		return call("mc_format_float", e.sql)
	case from == value.OldDecimal:
		return call("mc_unpack_decimal", e.sql)
	case from.Scale > 0 && !t.Hints.Off("odps.sql.decimal.tostring.trimzero"):
		return fmt.Sprintf("rtrim(rtrim(CAST(CAST(%s AS DECIMAL(38,%d)) AS VARCHAR), '0'), '.')", e.sql, from.Scale)
	case from.Kind == value.Binary:
		return call("decode", e.sql)
	case from.Kind == value.Char:
		return call("rtrim", e.sql, "' '")
	}
	return stored(e.sql, stringType).sql
}

func fitted(text string, to value.Type) string {
	switch to.Kind {
	case value.Varchar:
		return call("left", text, strconv.Itoa(to.Size))
	case value.Char:
		return call("rpad", text, strconv.Itoa(to.Size), "' '")
	}
	return text
}

func (t *translator) toNumber(e expr, to value.Type) expr {
	if e.typ.Kind == value.Boolean {
		e = stored(e.sql, bigintType)
	}
	switch from := e.typ; {
	case to == value.OldDecimal:
		return expr{call("mc_pack_decimal", t.text(e)), to}
	case to.IsInteger() && (from.IsText() || from == value.OldDecimal):
		return stored(call("mc_parse_integer", t.text(e)), to)
	case to.IsInteger() && !from.IsInteger():
		return stored(call("trunc", e.sql), to)
	case from == value.OldDecimal, from.IsFloat() && to.Kind == value.Decimal:
		return stored(t.text(e), to)
	}
	return stored(e.sql, to)
}
