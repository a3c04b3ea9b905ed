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

// The range of plausible times, in seconds. A value outside it is a placeholder such as 1 or 9999-12-31, or a number in another
// unit. With these bounds, no number is plausible in more than one of seconds, milliseconds and microseconds.
const (
	FirstUnix = 100_000_000    // 1973-03-03
	firstWall = -2_208_988_800 // 1900-01-01
	pastLast  = 4_102_444_800  // 2100-01-01
	// tenDigits is the first unix time with ten digits (September 2001). From there on, unix times stored as text sort in numeric
	// order.
	tenDigits = 1_000_000_000
)

// TimeField parses a source column's values as times. It is not safe for concurrent use, so give each goroutine its own copy.
type TimeField struct {
	Column SourceColumn
	Unit   spec.Unit
	// Read is the index of the column in each row that is read.
	Read int

	// isTime caches Column.Kind.IsTime(), so that Parse does not compare strings for each row.
	isTime bool
	layout string
	clock  value.Clock
}

// NewTimeField returns a parser for a time column. unit is ignored for DATE, DATETIME and TIMESTAMP columns.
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

// IsInstant reports whether the column holds absolute instants (TIMESTAMP or unix time), rather than local dates and times with no
// zone.
func (f *TimeField) IsInstant() bool { return f.Column.Kind == Instant || f.Unit.PerSecond() > 0 }

// Parse converts a cell to seconds: unix seconds if IsInstant, and otherwise wall-clock seconds. Unlike Seconds, it accepts
// implausible times.
func (f *TimeField) Parse(cell any) (seconds int64, nanos int32, ok bool) {
	// Fast path for unix seconds, the most common case. It avoids the divisions below for two columns of every row.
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
	// time.Parse also accepts a one-digit hour. Reject that by its length, because such text would not sort in time order.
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

// Seconds is like Parse, but returns false for NULL, zero and implausible times, such as those from the year 2100 on.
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

// Wall converts a result of Seconds to wall-clock seconds: local time in the job's zone, counted as if it were UTC.
func (f *TimeField) Wall(seconds int64) int64 {
	if f.IsInstant() {
		return f.clock.Wall(seconds)
	}
	return seconds
}

// Time converts a result of Seconds to a time.Time in the job's zone.
func (f *TimeField) Time(seconds int64) time.Time {
	if !f.IsInstant() {
		seconds, _ = f.clock.Instant(seconds)
	}
	return time.Unix(seconds, 0).In(f.clock.Zone)
}

// SecondsAt converts a time.Time to the seconds that Seconds would return for it.
func (f *TimeField) SecondsAt(at time.Time) int64 {
	if f.IsInstant() {
		return at.Unix()
	}
	return f.clock.Wall(at.Unix())
}

// Grain returns the column's time resolution: a second, an hour, or 25 hours for dates (the longest day under daylight saving
// time).
func (f *TimeField) Grain() time.Duration {
	switch {
	case f.Column.Kind == Date, f.layout != "" && !strings.Contains(f.layout, "15"):
		return 25 * time.Hour
	case f.layout != "" && !strings.HasSuffix(f.layout, "05"):
		return time.Hour
	}
	return time.Second
}

// Since returns the span of rows stamped at or after a time.
func (f *TimeField) Since(from time.Time) Span {
	// If daylight saving time ends soon after from, later rows have earlier local times. Start early enough to include them.
	const soon = 2 * time.Hour
	seconds := min(f.SecondsAt(from), f.SecondsAt(from.Add(soon))-int64(soon.Seconds()))
	span := Span{Column: f.Column.Name, From: f.bound(seconds)}
	if f.isUnixText() && seconds < tenDigits {
		span.From = ""
	}
	return span
}

// LookBack subtracts a duration from a wall-clock time, and rounds the result down to the column's resolution.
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

// Strays returns the ranges that match rows with a NULL or implausible time.
func (f *TimeField) Strays() []Span {
	name, first := f.Column.Name, f.bound(f.first())
	if f.Column.Kind == Instant {
		// "Before unix second 1" matches MySQL's zero TIMESTAMP, which sorts just below the smallest valid TIMESTAMP.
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
