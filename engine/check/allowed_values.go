package check

import (
	"bytes"
	"cmp"
	"math"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/fault"
)

// allowed is the values that a column may have: a list of them in order, or else a range. NULL is always allowed.
type allowed struct {
	column
	list     []value.Value
	min, max *value.Value
	// small has a bit for each of the list's values, if all are whole numbers from 0 to 63, as most statuses are.
	small uint64
}

func newAllowed(check spec.Check, c column, zone *time.Location) (*allowed, error) {
	if c.field.Mask != "" {
		return nil, errMasked(c)
	}
	a := &allowed{column: c}
	for _, literal := range check.Values {
		parsed, err := c.parse(string(literal), zone)
		if err != nil {
			return nil, err
		}
		a.list = append(a.list, parsed)
	}
	slices.SortFunc(a.list, func(x, y value.Value) int { return compare(c.Type.Kind, &x, &y) })
	if c.Type.IsInteger() && len(a.list) > 0 && a.list[0].Int >= 0 && a.list[len(a.list)-1].Int < 64 {
		for _, v := range a.list {
			a.small |= 1 << v.Int
		}
	}
	var errLow, errHigh error
	a.min, errLow = c.parseBound(check.Min, zone)
	a.max, errHigh = c.parseBound(check.Max, zone)
	if a.min != nil && a.max != nil && compare(c.Type.Kind, a.min, a.max) > 0 {
		return nil, fault.New(fault.Invalid, "No value is from %s to %s.", check.Min, check.Max)
	}
	return a, cmp.Or(errLow, errHigh)
}

func errMasked(c column) error {
	return fault.New(fault.Invalid, "%s is masked, so its values cannot be checked.", c.Name)
}

func (a *allowed) has(v *value.Value) bool {
	kind := a.Type.Kind
	if v.Null {
		return true
	}
	if a.list == nil {
		return (a.min == nil || compare(kind, v, a.min) >= 0) && (a.max == nil || compare(kind, v, a.max) <= 0)
	}
	if a.small != 0 {
		return a.small>>uint64(v.Int)&1 != 0
	}
	_, found := sort.Find(len(a.list), func(at int) int { return compare(kind, v, &a.list[at]) })
	return found
}

// breach returns the SQL condition that is true for a value which is not allowed.
func (a *allowed) breach(zone *time.Location) string {
	name, literal := plan.Name(a.Name), func(v value.Value) string { return a.literal(v, zone) }
	if a.list != nil {
		return "NOT (" + name + " IN (" + plan.JoinEach(a.list, ", ", literal) + "))"
	}
	var bounds []string
	if a.min != nil {
		bounds = append(bounds, name+" >= "+literal(*a.min))
	}
	if a.max != nil {
		bounds = append(bounds, name+" <= "+literal(*a.max))
	}
	return "NOT (" + strings.Join(bounds, " AND ") + ")"
}

func (c column) parseBound(literal spec.Literal, zone *time.Location) (*value.Value, error) {
	if literal == "" {
		return nil, nil //nolint:nilnil // an open end
	}
	// A range on a text column is refused unless its bounds are times: compared as text, 10 would be less than 9.
	if _, isTime := parseTime(string(literal), zone); c.Type.IsText() && !isTime {
		return nil, errType(c)
	}
	parsed, err := c.parse(string(literal), zone)
	return &parsed, err
}

var decimalPattern = regexp.MustCompile(`^-?\d{1,20}(\.\d{1,18})?$`)

// parse reads a value of the column as a person writes it.
func (c column) parse(text string, zone *time.Location) (v value.Value, err error) {
	fits := true
	switch kind := c.Type.Kind; {
	case kind == value.Boolean:
		var isTrue bool
		if isTrue, err = strconv.ParseBool(text); isTrue {
			v.Int = 1
		}
	case c.Type.IsInteger():
		v.Int, err = strconv.ParseInt(text, 10, 64)
	case kind == value.Float || kind == value.Double:
		var number float64
		number, err = strconv.ParseFloat(text, map[value.Kind]int{value.Float: 32, value.Double: 64}[kind])
		v, fits = value.OfFloat(number), !math.IsNaN(number) && !math.IsInf(number, 0)
	case kind == value.Decimal:
		v.Bytes, fits = []byte(text), decimalPattern.MatchString(text)
	case c.Type.IsText() && kind != value.JSON:
		v.Bytes = []byte(text)
	case c.isTime():
		var at time.Time
		at, fits = parseTime(text, zone)
		v = c.ofTime(at)
	default:
		return v, errType(c)
	}
	if err != nil || !fits {
		return v, fault.New(fault.Invalid, "%s is not a value of %s, which is of type %s.", text, c.Name, c.Type)
	}
	return v, nil
}

func parseTime(text string, zone *time.Location) (time.Time, bool) {
	for _, layout := range []string{time.DateTime, time.DateOnly, "2006-01-02 15:04"} {
		if at, err := time.ParseInLocation(layout, text, zone); err == nil {
			return at, true
		}
	}
	return time.Time{}, false
}

func (c column) isTime() bool { return c.Type.Kind >= value.Date }

// ofTime returns the value of a time column for a time, which is in the zone of the column's wall clocks.
func (c column) ofTime(at time.Time) value.Value {
	_, offset := at.Zone()
	wall := at.Unix() + int64(offset)
	switch c.Type.Kind {
	case value.Date:
		return value.Value{Int: int64(math.Floor(float64(wall) / 86400))}
	case value.DateTime:
		return value.Value{Int: at.UnixMilli()}
	case value.TimestampNTZ:
		return value.Value{Int: wall, Nanos: int32(at.Nanosecond())}
	}
	return value.Value{Int: at.Unix(), Nanos: int32(at.Nanosecond())}
}

// compare orders two values that are not NULL, as MaxCompute does.
func compare(kind value.Kind, a, b *value.Value) int {
	switch kind {
	case value.Float:
		return cmp.Compare(float32(a.Float()), float32(b.Float()))
	case value.Double:
		return cmp.Compare(a.Float(), b.Float())
	case value.Decimal:
		return compareDecimals(a.Bytes, b.Bytes)
	case value.String, value.Varchar, value.Char:
		return bytes.Compare(kind.Canonical(a.Bytes), kind.Canonical(b.Bytes))
	case value.Timestamp, value.TimestampNTZ:
		return cmp.Or(cmp.Compare(a.Int, b.Int), cmp.Compare(a.Nanos, b.Nanos))
	}
	return cmp.Compare(a.Int, b.Int)
}

func compareDecimals(a, b []byte) int {
	signA, wholeA, fractionA := splitDecimal(a)
	signB, wholeB, fractionB := splitDecimal(b)
	switch {
	case signA != signB:
		return cmp.Compare(signA, signB)
	case len(wholeA) != len(wholeB):
		return signA * cmp.Compare(len(wholeA), len(wholeB))
	}
	return signA * cmp.Or(bytes.Compare(wholeA, wholeB), bytes.Compare(fractionA, fractionB))
}

// splitDecimal leaves out the zeros that do not count. The sign of zero is 0.
func splitDecimal(text []byte) (sign int, whole, fraction []byte) {
	if sign = 1; len(text) > 0 && text[0] == '-' {
		sign, text = -1, text[1:]
	}
	// Plain loops are used because a decimal has only a few bytes, for which a library call costs more than the work.
	for len(text) > 0 && text[0] == '0' {
		text = text[1:]
	}
	point := 0
	for point < len(text) && text[point] != '.' {
		point++
	}
	whole, fraction = text[:point], text[min(point+1, len(text)):]
	for len(fraction) > 0 && fraction[len(fraction)-1] == '0' {
		fraction = fraction[:len(fraction)-1]
	}
	if len(whole)+len(fraction) == 0 {
		sign = 0
	}
	return sign, whole, fraction
}

// literal writes a value for a statement that runs in a zone.
func (c column) literal(v value.Value, zone *time.Location) string {
	text := string(c.Type.Append(nil, v, zone))
	switch kind := c.Type.Kind; {
	case v.Int == math.MinInt64 && c.Type.IsInteger():
		return "CAST(" + plan.Literal(text) + " AS BIGINT)"
	case kind == value.Boolean || c.Type.IsInteger():
		return text
	case c.Type.IsText():
		return plan.Literal(text)
	case kind == value.Decimal && c.Type.Size > 0:
		// A cast to the column's own type would round.
		return text + "BD"
	}
	return "CAST(" + plan.Literal(text) + " AS " + c.Type.String() + ")"
}
