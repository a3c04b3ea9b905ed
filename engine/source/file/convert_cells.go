package file

import (
	"bytes"
	"strconv"
	"time"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/value"
)

// cellReader converts the text of one column to values of the column's kind. Text that does not match the kind is passed on
// unchanged, so that the engine can reject it and name the target's type. It is not safe for concurrent use.
type cellReader struct {
	column
	nullMarker       string
	nullPlaceholders bool
	clock            value.Clock
	scratch          []byte
	// json removes or masks keys inside JSON values. It is nil if the job has no exclude, mask or protect rules.
	json *policy.Filter
	// lastText and lastTime cache the last parsed time, because many lines of a log share the same second.
	lastText []byte
	lastTime any
}

// read converts one field. It returns false for text that must be rejected here because the engine would misread it, such as 30
// February, or a number written with the wrong decimal mark.
func (c *cellReader) read(f field) (cell any, ok bool) {
	if f.form == absent || (string(f.text) == c.nullMarker && (f.form != jsonString || c.nullMarker != "")) {
		return nil, true
	}
	if c.Kind == plan.Text {
		return f.text, true
	}
	if n, ok := shortInteger(f.text); ok && c.Kind == plan.Integer {
		return n, true
	}
	text := tidy(f.text)
	switch {
	case isNull(text) || (c.nullPlaceholders && isPlaceholder(text)):
		return nil, true
	case c.Kind == plan.Boolean && isBoolean(text):
		return len(text) == len("true"), true
	case c.Kind == plan.Boolean:
		return text, true
	case c.isNumeric():
		return c.readNumber(text, f.form)
	case !bytes.Equal(text, c.lastText):
		if cell, ok = c.readTime(text); !ok {
			return text, false
		}
		c.lastText, c.lastTime = append(c.lastText[:0], text...), cell
	}
	return c.lastTime, true
}

func (c *cellReader) readNumber(text []byte, as form) (any, bool) {
	mark := c.mark
	if as == sheetNumber {
		mark = '.'
	}
	n := parseNumber(c.scratch, text, mark)
	if !n.ok || c.isCode(n) {
		return text, false
	}
	c.scratch = n.plain
	if c.Kind == plan.Decimal {
		return c.fitDecimal(n)
	}
	if c.Kind == plan.Integer {
		if integer, err := strconv.ParseInt(string(bytes.TrimSuffix(n.plain, []byte(".0"))), 10, 64); err == nil {
			return integer, true
		}
	}
	return n.plain, true
}

// isCode reports whether a whole number has a leading zero or plus sign, for which inference would have chosen text had the first
// file shown it.
func (c *cellReader) isCode(n number) bool { return c.guessed && n.ok && n.padded && !n.marked }

// fitDecimal drops extra trailing zeros, and reports whether the number fits the column's precision and scale. The engine does
// not check the digits of a Decimal column again.
func (c *cellReader) fitDecimal(n number) (any, bool) {
	for ; n.scale > c.Scale && n.plain[len(n.plain)-1] == '0'; n.scale-- {
		n.plain = n.plain[:len(n.plain)-1]
	}
	n.plain = bytes.TrimSuffix(n.plain, []byte("."))
	whole, _, _ := bytes.Cut(bytes.TrimLeft(n.plain, "-0"), []byte("."))
	return n.plain, c.Precision == 0 || (n.scale <= c.Scale && len(whole) <= c.Precision-c.Scale)
}

func (c *cellReader) readTime(text []byte) (any, bool) {
	d, ok := c.readDate(text)
	switch {
	case ok && d.isZero():
		return []byte("0000-00-00 00:00:00"), true
	case !ok || !d.isValid():
		return nil, false
	}
	at := d.instant()
	switch {
	case c.Kind == plan.Instant && d.hasZone:
		return at, true
	case c.Kind == plan.Instant:
		unix, _ := c.clock.Instant(at.Unix())
		return time.Unix(unix, int64(d.nanos)), true
	case d.hasZone:
		at = at.In(c.clock.Zone)
	}
	// Go writes RFC 3339 several times faster than any other layout.
	c.scratch = at.AppendFormat(c.scratch[:0], time.RFC3339Nano)
	day := bytes.IndexByte(c.scratch, 'T')
	c.scratch[day] = ' '
	if c.Kind == plan.Date && !d.hasTime {
		return c.scratch[:day], true
	}
	return c.scratch[:bytes.LastIndexAny(c.scratch, "Z+-")], true
}
