package file

import (
	"bytes"
	"slices"
	"strings"
	"time"
)

// date holds the parts of a parsed date and optional time. It may be invalid, such as 30 February.
type date struct {
	year, month, day            int
	hour, minute, second, nanos int
	// digits is the number of digits in the fraction of a second. offset is the zone's offset from UTC in seconds.
	digits, offset   int
	hasTime, hasZone bool
	// eitherWay is set for a date such as 01/02/2024, where the day or the month may come first. It is stored as day first.
	eitherWay bool
	// shortYear is set for a two-digit year. Such a date is ambiguous unless the job gives a date format.
	shortYear bool
}

func (d date) swapped() date {
	d.month, d.day = d.day, d.month
	return d
}

func (d date) isValid() bool {
	if d.year == 0 || d.month < 1 || d.month > 12 || d.day < 1 {
		return false
	}
	return d.day <= 28 || d.day <= time.Date(d.year, time.Month(d.month)+1, 0, 0, 0, 0, 0, time.UTC).Day()
}

func (d date) isZero() bool { return d.month == 0 && d.day == 0 }

// instant takes a date with no zone to be in UTC.
func (d date) instant() time.Time {
	return time.Date(d.year, time.Month(d.month), d.day, d.hour, d.minute, d.second-d.offset, d.nanos, time.UTC)
}

// parseLayout reads a date by a Go layout.
func parseLayout(text []byte, layout string) (date, bool) {
	// Go reads a fraction only after a point or comma, but formats also end in ssSSS and ss:SSS.
	if head := strings.TrimRight(layout, "0"); len(layout)-len(head) >= len("SSS") && len(text) > len(layout)-len(head) {
		fraction, seconds := len(text)-(len(layout)-len(head)), strings.TrimSuffix(head, ":")
		if whole, ok := bytes.CutSuffix(text[:fraction], []byte(head[len(seconds):])); ok && strings.HasSuffix(seconds, "05") {
			text, layout = slices.Concat(whole, []byte("."), text[fraction:]), seconds+"."+layout[len(head):]
		}
	}
	at, err := time.Parse(layout, string(text))
	d := date{
		year: at.Year(), month: int(at.Month()), day: at.Day(),
		hour: at.Hour(), minute: at.Minute(), second: at.Second(), nanos: at.Nanosecond(),
	}
	_, d.offset = at.Zone()
	d.hasTime, d.hasZone = strings.Contains(layout, "15") || strings.Contains(layout, "3"), strings.Contains(layout, "Z07")
	d.digits = 9
	for rest := d.nanos; d.digits > 0 && rest%10 == 0; rest /= 10 {
		d.digits--
	}
	return d, err == nil
}

// cursor scans the text of a date from left to right. Once a step fails, failed stays set, so callers check it only at the end.
type cursor struct {
	text   []byte
	failed bool
}

func (c *cursor) number(fewest, most int) (n int) {
	count := countDigits(c.text)
	if count < fewest || count > most {
		c.failed = true
		return 0
	}
	for _, digit := range c.text[:count] {
		n = n*10 + int(digit-'0')
	}
	c.text = c.text[count:]
	return n
}

// skip consumes the next character if it is among choices, and returns it. Otherwise it returns 0.
func (c *cursor) skip(choices string) byte {
	if len(c.text) == 0 || !slices.Contains([]byte(choices), c.text[0]) {
		return 0
	}
	taken := c.text[0]
	c.text = c.text[1:]
	return taken
}

func (c *cursor) word(word string) bool {
	found := len(c.text) >= len(word) && strings.EqualFold(string(c.text[:len(word)]), word)
	if found {
		c.text = c.text[len(word):]
	}
	return found
}

func (c *cursor) need(ok bool) { c.failed = c.failed || !ok }

func (c *cursor) monthName() int {
	for month := time.January; len(c.text) >= 3 && !isDigit(c.text[0]) && month <= time.December; month++ {
		if name := month.String(); c.text[0]|0x20 == name[0]|0x20 && c.word(name[:3]) {
			_ = c.word(name[3:]) || (month == time.September && c.word("t"))
			return int(month)
		}
	}
	return 0
}

// parseDate reads 2024-03-10, 2024/3/10, 2024年3月10日, 10.03.2024, 10-Mar-2024 and March 10, 2024, each with an optional time and
// zone. It does not check that the date exists in the calendar.
func parseDate(text []byte) (d date, ok bool) {
	if len(text) < 6 || len(text) > 48 {
		return d, false
	}
	c := cursor{text: text}
	switch countDigits(text) {
	case 4:
		c.yearFirst(&d)
	case 1, 2:
		c.yearLast(&d)
	case 0:
		d.month = c.monthName()
		c.skip(".")
		c.need(d.month > 0 && c.skip(" -/") != 0)
		d.day = c.number(1, 2)
		c.skip(",")
		c.need(c.skip(" -/") != 0)
		d.year = c.number(4, 4)
	default:
		return d, false
	}
	if !c.failed && len(c.text) > 0 {
		c.clock(&d)
	}
	return d, !c.failed && len(c.text) == 0
}

func (c *cursor) yearFirst(d *date) {
	d.year = c.number(4, 4)
	separator := c.skip("-/.")
	c.need(separator != 0 || c.word("年"))
	d.month = c.monthName()
	if d.month == 0 {
		d.month = c.number(1, 2)
	}
	c.need(c.skip("-/.") == separator && (separator != 0 || c.word("月")))
	d.day = c.number(1, 2)
	c.need(separator != 0 || c.word("日"))
}

func (c *cursor) yearLast(d *date) {
	d.day = c.number(1, 2)
	separator := c.skip("-/. ")
	d.month = c.monthName()
	if d.month == 0 {
		d.month, d.eitherWay = c.number(1, 2), true
	}
	c.need(separator != 0 && c.skip("-/. ") == separator && (separator != ' ' || !d.eitherWay))
	// A two-digit year is accepted only with slashes or a month's name: 1.2.24 is usually a version, and 12-34-56 a code.
	d.shortYear = countDigits(c.text) == 2 && (separator == '/' || !d.eitherWay)
	if !d.shortYear {
		d.year = c.number(4, 4)
	} else if d.year = 2000 + c.number(2, 2); d.year >= 2069 {
		d.year -= 100
	}
}

// clock reads 8:15, 08:15:00.25, 8:15 PM, 下午 8:15 and 8时15分00秒.
func (c *cursor) clock(d *date) {
	c.skip(",")
	c.skip("Tt:")
	c.skipSpaces()
	half := c.halfDay("上午", "下午")
	d.hour, d.hasTime = c.number(1, 2), true
	c.minutes(d)
	c.text = bytes.TrimPrefix(c.text, []byte("\u202f"))
	c.skipSpaces()
	if half < 0 {
		half = c.halfDay("am", "pm")
	}
	if half >= 0 {
		c.need(d.hour >= 1 && d.hour <= 12)
		d.hour = d.hour%12 + half
	}
	c.need(d.hour < 24 && d.minute < 60 && d.second < 60)
	c.zone(d)
}

func (c *cursor) skipSpaces() { c.text = bytes.TrimLeft(c.text, " ") }

// halfDay consumes an AM or PM marker. It returns 0 for AM, 12 for PM, and -1 if there is no marker.
func (c *cursor) halfDay(morning, afternoon string) (hour int) {
	switch {
	case len(c.text) == 0 || isDigit(c.text[0]):
		return -1
	case c.word(afternoon):
		hour = 12
	case !c.word(morning):
		return -1
	}
	c.skipSpaces()
	return hour
}

// minutes reads the minutes, seconds and fraction that follow the hour.
func (c *cursor) minutes(d *date) {
	if c.skip(":") == 0 {
		c.need(c.word("时"))
		d.minute = c.number(1, 2)
		c.need(c.word("分"))
		if countDigits(c.text) > 0 {
			d.second = c.number(1, 2)
			c.need(c.word("秒"))
		}
		return
	}
	d.minute = c.number(2, 2)
	if c.skip(":") == 0 {
		return
	}
	d.second = c.number(2, 2)
	if c.skip(".,") != 0 {
		d.digits = countDigits(c.text)
		d.nanos = c.number(1, 9)
		for range 9 - d.digits {
			d.nanos *= 10
		}
	}
}

func (c *cursor) zone(d *date) {
	d.hasZone = c.skip("Zz") != 0 || c.word("UTC") || c.word("GMT")
	sign := c.skip("+-")
	if sign == 0 {
		return
	}
	var hours, minutes int
	if countDigits(c.text) == 4 {
		both := c.number(4, 4)
		hours, minutes = both/100, both%100
	} else if hours = c.number(1, 2); c.skip(":") != 0 {
		minutes = c.number(2, 2)
	}
	c.need(hours <= 18 && minutes < 60)
	d.offset, d.hasZone = hours*3600+minutes*60, true
	if sign == '-' {
		d.offset = -d.offset
	}
}
