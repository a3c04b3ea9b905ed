package plan

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
)

// Times outside these bounds are stray: placeholders such as 1 or 9999-12-31, or numbers in another unit. The bounds
// keep the three unix units from overlapping.
const (
	FirstUnix = 100_000_000    // 1973-03-03
	firstWall = -2_208_988_800 // 1900-01-01
	pastLast  = 4_102_444_800  // 2100-01-01
	// tenDigits is where unix seconds kept as text begin to sort as numbers do.
	tenDigits = 1_000_000_000
)

// TimeField reads a source column as times. Copy it for each goroutine.
type TimeField struct {
	Column SourceColumn
	Unit   spec.Unit
	// Read is the column's place in a row.
	Read int

	// isTime spares Parse a comparison of names in each row.
	isTime bool
	layout string
	clock  value.Clock
}

// NewTimeField reads column in a unit, which a DATE, DATETIME or TIMESTAMP ignores.
func NewTimeField(column SourceColumn, unit spec.Unit, zone *time.Location) TimeField {
	field := TimeField{Column: column, isTime: column.Kind.IsTime(), clock: value.Clock{Zone: zone}}
	if !column.Kind.IsTime() {
		field.Unit = unit
		if layout, ok := unit.Layout(); ok {
			field.layout = layout
		}
	}
	return field
}

// IsTime reports whether the kind needs no unit to be a time.
func (k SourceKind) IsTime() bool { return k == Date || k == WallClock || k == Instant }

// CanHoldTime reports whether the kind is a time, or can stand for one in some unit.
func (k SourceKind) CanHoldTime() bool { return k != Boolean && k != Float && k != Binary }

// IsInstant tells unix numbers and TIMESTAMP from columns that hold a wall clock.
func (f *TimeField) IsInstant() bool { return f.Column.Kind == Instant || f.Unit.PerSecond() > 0 }

// Parse returns a cell as seconds, of an instant or a wall clock as IsInstant says, whether plausible or not.
func (f *TimeField) Parse(cell any) (seconds int64, nanos int32, ok bool) {
	// The commonest case is spared the divisions below, since it comes twice in each row.
	if whole, isWhole := cell.(int64); isWhole && f.Unit == spec.Seconds {
		return whole, 0, true
	}
	if at, isTime := cell.(time.Time); isTime {
		return at.Unix(), int32(at.Nanosecond()), true
	}
	text, isText := cell.([]byte)
	if f.isTime {
		seconds, nanos, _, ok = value.ParseWall(text)
		return seconds, nanos, ok
	}
	if f.layout != "" && f.Column.Kind == Text {
		return f.parseFormat(string(text))
	}
	var whole, billionths int64
	if isText {
		whole, billionths, ok = parseNumber(text)
	} else {
		whole, billionths, ok = splitNumber(cell)
	}
	if !ok {
		return 0, 0, false
	}
	if f.layout != "" {
		return f.parseFormat(strconv.FormatInt(whole, 10))
	}
	per := max(f.Unit.PerSecond(), 1)
	at := time.Unix(whole/per, (whole%per*1e9+billionths)/per)
	return at.Unix(), int32(at.Nanosecond()), true
}

func (f *TimeField) parseFormat(text string) (int64, int32, bool) {
	at, err := time.Parse(f.layout, text)
	// Go also accepts an hour of one digit, which would not sort with the rest.
	return at.Unix(), int32(at.Nanosecond()), err == nil && len(text) >= len(f.layout)
}

func parseNumber(text []byte) (whole, billionths int64, ok bool) {
	before, after, _ := bytes.Cut(text, []byte("."))
	whole, err := strconv.ParseInt(string(before), 10, 64)
	if err != nil || len(after) == 0 {
		return whole, 0, err == nil
	}
	fraction, err := strconv.ParseUint((string(after) + "00000000")[:9], 10, 32)
	if before[0] == '-' {
		return whole, -int64(fraction), err == nil
	}
	return whole, int64(fraction), err == nil
}

func splitNumber(cell any) (whole, billionths int64, ok bool) {
	switch v := cell.(type) {
	case int64:
		return v, 0, true
	case uint64:
		return int64(v), 0, v <= math.MaxInt64
	case float64:
		return parseNumber(strconv.AppendFloat(nil, v, 'f', -1, 64))
	}
	return 0, 0, false
}

// Seconds is Parse for plausible times alone. NULL, zero and stray values give false.
func (f *TimeField) Seconds(cell any) (int64, bool) {
	seconds, _, ok := f.Parse(cell)
	return seconds, ok && seconds >= f.first() && seconds < pastLast
}

func (f *TimeField) first() int64 {
	if f.Unit.PerSecond() > 0 {
		return FirstUnix
	}
	return firstWall
}

// Wall returns the wall clock of seconds that Seconds gave.
func (f *TimeField) Wall(seconds int64) int64 {
	if f.IsInstant() {
		return f.clock.Wall(seconds)
	}
	return seconds
}

// Time returns the instant of seconds that Seconds gave.
func (f *TimeField) Time(seconds int64) time.Time {
	if !f.IsInstant() {
		seconds, _ = f.clock.Instant(seconds)
	}
	return time.Unix(seconds, 0).In(f.clock.Zone)
}

// SecondsAt is the inverse of Time.
func (f *TimeField) SecondsAt(at time.Time) int64 {
	if f.IsInstant() {
		return at.Unix()
	}
	return f.clock.Wall(at.Unix())
}

// Grain is the longest time for which the column's value can stay the same.
func (f *TimeField) Grain() time.Duration {
	switch {
	case f.Column.Kind == Date || f.layout != "" && !strings.Contains(f.layout, "15"):
		return 25 * time.Hour
	case f.layout != "" && !strings.HasSuffix(f.layout, "05"):
		return time.Hour
	}
	return time.Second
}

// Since returns the span of rows stamped at or after a time.
func (f *TimeField) Since(from time.Time) Span {
	// When clocks go back soon after, a wall clock shows earlier times for later instants.
	const soon = 2 * time.Hour
	seconds := min(f.SecondsAt(from), f.SecondsAt(from.Add(soon))-int64(soon.Seconds()))
	span := Span{Column: f.Column.Name, From: f.bound(seconds)}
	if f.isUnixText() && seconds < tenDigits {
		span.From = ""
	}
	return span
}

// LookBack returns the wall clock that the column gives a row which was made some time before another wall clock.
func (f *TimeField) LookBack(wall int64, by time.Duration) int64 {
	instant, _ := f.clock.Instant(wall)
	earlier := time.Unix(f.clock.Wall(instant-int64(by.Seconds())), 0)
	return min(earlier.Truncate(min(f.Grain(), 24*time.Hour)).Unix(), wall)
}

// Between returns a span that holds at least the rows whose wall clock is in [from, to). A zero from is open.
func (f *TimeField) Between(from, to int64) Span {
	if !f.IsInstant() {
		// A column of whole days or hours must not round the end down, and so lose the last of them.
		if rest := to % int64(min(f.Grain(), 24*time.Hour).Seconds()); rest != 0 {
			to += int64(f.Grain().Seconds())
		}
	} else {
		to, _ = f.clock.Instant(to)
		if from != 0 {
			from, _ = f.clock.Instant(from)
		}
	}
	span := Span{Column: f.Column.Name, To: f.bound(to)}
	if f.isUnixText() && from < tenDigits {
		return Span{Column: f.Column.Name, From: ""}
	}
	if from != 0 {
		span.From = f.bound(from)
	}
	return span
}

// Strays returns spans that hold the rows with no plausible time.
func (f *TimeField) Strays() []Span {
	name, first := f.Column.Name, f.bound(f.first())
	if f.Column.Kind == Instant {
		// This takes in the zero TIMESTAMP, which comes just before the first.
		first = time.Unix(1, 0)
	}
	if f.isUnixText() {
		first = f.bound(tenDigits)
	}
	return []Span{{Column: name, Null: true}, {Column: name, To: first}, {Column: name, From: f.bound(pastLast)}}
}

func (f *TimeField) isUnixText() bool { return f.Column.Kind == Text && f.Unit.PerSecond() > 0 }

// bound writes seconds as a value of the column, so that the source can compare the bare column and use its index.
func (f *TimeField) bound(seconds int64) any {
	at := time.Unix(seconds, 0).UTC()
	switch {
	case f.Column.Kind == Instant:
		return at
	case f.Column.Kind == Date:
		return at.Format(time.DateOnly)
	case f.Column.Kind == WallClock:
		return at.Format(time.DateTime)
	case f.isUnixText():
		return strconv.FormatInt(seconds*f.Unit.PerSecond(), 10)
	case f.layout == "":
		return seconds * f.Unit.PerSecond()
	case f.Column.Kind == Text:
		return at.Format(f.layout)
	}
	number, _ := strconv.ParseInt(at.Format(f.layout), 10, 64)
	return number
}

// Show returns a bound of a span as the column's own value and as a date in the job's zone.
func (f *TimeField) Show(bound any) (raw, date string) {
	switch v := bound.(type) {
	case nil:
		return "", ""
	case time.Time:
		raw = strconv.FormatInt(v.Unix(), 10)
	case string:
		raw, bound = v, []byte(v)
	case []byte:
		raw = string(v)
	default:
		raw = fmt.Sprint(v)
	}
	if seconds, _, ok := f.Parse(bound); ok {
		date = time.Unix(f.Wall(seconds), 0).UTC().Format(time.DateTime)
	}
	return raw, date
}
