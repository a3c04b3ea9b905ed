package udf

import (
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/maxsync/maxsync/demo/sandbox/internal/refusal"
	"github.com/maxsync/maxsync/demo/sandbox/internal/value"
)

// The parts of a date and time. Each constant is an index into the type clock.
const (
	year = iota
	month
	day
	hour
	minute
	second
	milli
)

// clock is a date and time without a zone, split into its parts from the year to the millisecond.
type clock [milli + 1]int

var (
	unitLetters = []string{"yyyy", "mm", "dd", "hh", "mi", "ss", "ff3"}
	unitWords   = map[string]int{"year": year, "month": month, "mon": month, "day": day, "hour": hour}
	unitDigits  = clock{4, 2, 2, 2, 2, 2, 3}
	unitMillis  = [...]int64{day: 86_400_000, hour: 3_600_000, minute: 60_000, second: 1000, milli: 1}
	unitPattern = regexp.MustCompile("(?i)" + strings.Join(unitLetters, "|"))
	origin      = clock{month: 1, day: 1}

	errTimeRange = refusal.SQL(refusal.Overflow, "the date is outside the years 0001 to 9999")
)

func clockOf(t time.Time) clock {
	return clock{t.Year(), int(t.Month()), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond() / 1e6}
}

func (c clock) in(zone *time.Location) time.Time {
	return time.Date(c[year], time.Month(c[month]), c[day], c[hour], c[minute], c[second], c[milli]*1e6, zone)
}

func (c clock) cutAfter(unit int) clock {
	copy(c[unit+1:], origin[unit+1:])
	return c
}

func (a arguments) zone(i int) *time.Location {
	zone, err := value.Zone(a.text(i))
	if err != nil {
		panic(err)
	}
	return zone
}

// time reads argument i as a time zone and argument i+1 as a time, and returns the time in that zone.
func (a arguments) time(i int) time.Time { return value.Time(a[i+1].(*big.Int)).In(a.zone(i)) }

func (a arguments) unit(i int) int {
	name := strings.ToLower(a.text(i))
	if unit, ok := unitWords[name]; ok {
		return unit
	}
	unit := slices.Index(unitLetters, name)
	if unit < 0 {
		panic(refusal.SQL(refusal.Argument, "%.80q is not a part of a date", name))
	}
	return unit
}

// truncatedNanos returns a time as nanoseconds, cut to the precision of its type: days for DATE, and milliseconds for DATETIME.
func truncatedNanos(t time.Time, kind string) *big.Int {
	switch value.Kind(kind) {
	case value.Date:
		t = clockOf(t).cutAfter(day).in(time.UTC)
	case value.DateTime:
		t = t.Truncate(time.Millisecond)
	}
	return value.Nanos(t)
}

func parseTime(a arguments) (any, error) {
	layout := time.DateTime
	if len(a.text(1)) == len(time.DateOnly) && value.Kind(a.text(2)) == value.Date {
		layout = time.DateOnly
	}
	t, err := time.ParseInLocation(layout, a.text(1), a.zone(0))
	if err != nil {
		return nil, refusal.SQL(refusal.Cast, "value %.80q cannot be cast to %s", a.text(1), a.text(2))
	}
	return truncatedNanos(t, a.text(2)), nil
}

// convertTime casts between time types. If the two types are read in different zones, the date and time of day stay the same.
func convertTime(a arguments) (any, error) {
	t := a.time(0)
	if a.text(0) != a.text(2) {
		t = clockOf(t).in(a.zone(2)).Add(time.Duration(t.Nanosecond() % 1e6))
	}
	return truncatedNanos(t, a.text(3)), nil
}

func formatTime(a arguments) (any, error) {
	return value.FormatTime(a.time(0), value.Kind(a.text(2))), nil
}

func fromUnixTime(a arguments) (any, error) {
	if seconds := a.integer(0); seconds >= -62167305600 && seconds <= 253402387200 {
		return value.Nanos(time.Unix(seconds, 0)), nil
	}
	return nil, errTimeRange
}

// unixTime converts a time to a unix timestamp. An argument gives the timestamp's unit in milliseconds.
func unixTime(a arguments) (any, error) {
	return new(big.Int).Div(a[1].(*big.Int), big.NewInt(a.integer(2)*1e6)).Int64(), nil
}

func toChar(a arguments) (any, error) {
	c := clockOf(a.time(0))
	return unitPattern.ReplaceAllStringFunc(a.text(2), func(letters string) string {
		unit := slices.Index(unitLetters, strings.ToLower(letters))
		return fmt.Sprintf("%0*d", unitDigits[unit], c[unit])
	}), nil
}

// toDate is TO_DATE. It reads each part of the date at its position in the format, and validates the result by formatting it again.
func toDate(a arguments) (any, error) {
	text, format, c := a.text(1), a.text(2), origin
	for _, span := range unitPattern.FindAllStringIndex(format, -1) {
		if span[1] <= len(text) {
			c[slices.Index(unitLetters, strings.ToLower(format[span[0]:span[1]]))], _ = strconv.Atoi(text[span[0]:span[1]])
		}
	}
	if written, _ := toChar(arguments{"UTC", value.Nanos(c.in(time.UTC)), format}); written != text || c[year] == 0 {
		return nil, refusal.SQL(refusal.Argument, "%.80q does not match the format %.80q", text, format)
	}
	return value.Nanos(c.in(a.zone(0))), nil
}

func dateAdd(a arguments) (any, error) {
	t, steps, unit := a.time(0), a.integer(2), a.unit(3)
	if limit := 10_000 * 366 * unitMillis[day] / unitMillis[max(unit, day)]; steps > limit || steps < -limit {
		return nil, errTimeRange
	}
	c := clockOf(t)
	c[unit] += int(steps)
	if unit < day {
		c[day] = min(c[day], time.Date(c[year], time.Month(c[month]+1), 0, 0, 0, 0, 0, time.UTC).Day())
	}
	moved := c.in(t.Location())
	if unit > day {
		moved = time.UnixMilli(t.UnixMilli() + steps*unitMillis[unit]).In(t.Location())
	}
	if moved.Year() < 1 || moved.Year() > 9999 {
		return nil, errTimeRange
	}
	return value.Nanos(moved.Add(time.Duration(t.Nanosecond() % 1e6))), nil
}

func dateTrunc(a arguments) (any, error) {
	return value.Nanos(clockOf(a.time(0)).cutAfter(a.unit(2)).in(a.zone(0))), nil
}

// dateDiff is DATEDIFF. It cuts both times to the requested unit before it subtracts.
func dateDiff(a arguments) (any, error) {
	unit := day
	if len(a) > 4 {
		unit = a.unit(4)
	}
	x, y := clockOf(a.time(0)).cutAfter(unit), clockOf(a.time(2)).cutAfter(unit)
	switch unit {
	case year:
		return int64(x[year] - y[year]), nil
	case month:
		return int64(12*(x[year]-y[year]) + x[month] - y[month]), nil
	}
	return (x.in(time.UTC).UnixMilli() - y.in(time.UTC).UnixMilli()) / unitMillis[unit], nil
}

func datePart(a arguments) (any, error) {
	if a.text(2) == "weekday" {
		return int64(a.time(0).Weekday()+6) % 7, nil // Monday is 0.
	}
	return int64(clockOf(a.time(0))[a.unit(2)]), nil
}
