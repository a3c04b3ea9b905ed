package value

import "time"

// A wall-clock time is a local date and time with no zone. It is held as the unix time that the same date and time would have in
// UTC.

// ParseWall reads yyyy-mm-dd, optionally followed by hh:mm:ss and a fraction. wellFormed is false for other text;
// real is false for a date of the right form that is not in the calendar, such as 0000-00-00 or 2023-04-00.
func ParseWall(text []byte) (wall int64, nanos int32, wellFormed, real bool) {
	if len(text) < 10 || text[4] != '-' || text[7] != '-' {
		return 0, 0, false, false
	}
	year, month, day := pair(text, 0)*100+pair(text, 2), pair(text, 5), pair(text, 8)
	var hour, minute, second, fraction int
	if len(text) > 10 {
		if len(text) < 19 || (text[10] != ' ' && text[10] != 'T') || text[13] != ':' || text[16] != ':' {
			return 0, 0, false, false
		}
		hour, minute, second = pair(text, 11), pair(text, 14), pair(text, 17)
	}
	if len(text) > 19 {
		if text[19] != '.' || len(text) == 20 || len(text) > 29 {
			return 0, 0, false, false
		}
		fraction = digits(text[20:])
		for range 29 - len(text) {
			fraction *= 10
		}
	}
	if year|month|day|hour|minute|second|fraction < 0 || hour > 23 || minute > 59 || second > 59 {
		return 0, 0, false, false
	}
	if year == 0 || month == 0 || month > 12 || day == 0 || (day > monthDays[month] && !isLeapDay(year, month, day)) {
		return 0, 0, true, false
	}
	return daysSinceEpoch(year, month, day)*86400 + int64(hour*3600+minute*60+second), int32(fraction), true, true
}

// pair parses two digits. For other text it returns -10,000, so that a year computed from the result is also negative.
func pair(text []byte, at int) int {
	tens, ones := text[at]-'0', text[at+1]-'0'
	if tens > 9 || ones > 9 {
		return -10_000
	}
	return int(tens)*10 + int(ones)
}

// digits returns -1 unless text is all digits.
func digits(text []byte) int {
	n := 0
	for _, c := range text {
		if c-'0' > 9 {
			return -1
		}
		n = n*10 + int(c-'0')
	}
	return n
}

var monthDays = [...]int{1: 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}

func isLeapDay(year, month, day int) bool {
	return month == 2 && day == 29 && year%4 == 0 && (year%100 != 0 || year%400 == 0)
}

// daysSinceEpoch returns the days from 1970-01-01 to a date. It runs for every copied date, and is several times as fast as
// time.Date. It counts years from March, which puts the leap day last.
func daysSinceEpoch(year, month, day int) int64 {
	months := uint(12*year + month - 3)
	y, m := months/12, months%12
	return int64(365*y+y/4-y/100+y/400+(153*m+2)/5) + int64(day) - 719469
}

// Clock converts between instants and one zone's wall-clock times. It caches the last offset, so it is not safe for concurrent
// use.
type Clock struct {
	Zone               *time.Location
	from, until, shift int64
}

// Wall returns the wall clock at an instant.
func (c *Clock) Wall(unix int64) int64 {
	if unix < c.from || unix >= c.until {
		at := time.Unix(unix, 0).In(c.Zone)
		_, offset := at.Zone()
		start, end := at.ZoneBounds()
		c.from, c.until, c.shift = start.Unix(), end.Unix(), int64(offset)
		if end.IsZero() {
			c.until = 1 << 62
		}
	}
	return unix + c.shift
}

// Instant returns the first instant at which the wall clock shows a time. A time that daylight saving skips moves
// forward by the length of the gap.
func (c *Clock) Instant(wall int64) (unix int64, skipped bool) {
	if c.from <= wall-86400 && wall+86400 < c.until {
		return wall - c.shift, false
	}
	before, after := c.Wall(wall-86400)-(wall-86400), c.Wall(wall+86400)-(wall+86400)
	if before == after || c.Wall(wall-before) == wall {
		return wall - before, false
	}
	if c.Wall(wall-after) == wall {
		return wall - after, false
	}
	return wall - before, true
}
