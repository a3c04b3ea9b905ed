package mongo

import (
	"bytes"
	"strconv"
	"time"
	"unicode/utf8"

	simd "github.com/segmentio/asm/utf8"
	"go.mongodb.org/mongo-driver/v2/x/bsonx/bsoncore"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/i18n"
)

// cell holds one column's value for the document being decoded.
type cell struct {
	plan.SourceColumn
	at   *node
	join string
	// json removes or masks keys inside JSON values. It is nil if the job has no exclude, mask or protect rules.
	json *policy.Filter
	// value is nil for NULL, or points into one of the slots below. If the BSON value does not fit the column, misfit is set and
	// value holds it as JSON.
	value  any
	misfit bool

	integer source.Slot[int64]
	double  source.Slot[float64]
	instant source.Slot[time.Time]
	text    source.Slot[[]byte]
	scratch []byte
}

// set stores a non-null value in a cell. The fast path is for values that already have the column's type.
func (d *decoder) set(c *cell, v bsoncore.Value) {
	c.value = nil
	switch {
	case c.Kind == plan.Integer && (v.Type == bsoncore.TypeInt32 || v.Type == bsoncore.TypeInt64):
		c.value = c.integer.Of(integerOf(v))
	case c.Kind == plan.Double && v.Type == bsoncore.TypeDouble:
		c.value = c.double.Of(doubleOf(v))
	case c.Kind == plan.Boolean && v.Type == bsoncore.TypeBoolean:
		c.value = v.Boolean()
	case c.Kind == plan.Text && v.Type == bsoncore.TypeString && c.Name != idField:
		c.value = c.checked(c.filtered(stringOf(v)))
	}
	if c.value == nil {
		d.setConverted(c, v)
	}
}

// setConverted converts a value to the cell's kind. If the conversion would not be exact, it rejects the row.
func (d *decoder) setConverted(c *cell, v bsoncore.Value) {
	// A string _id is never converted to another kind: the ids "7" and 7 would become the same key.
	c.value = c.convert(v)
	if c.value != nil && (v.Type != bsoncore.TypeString || c.Name != idField || c.Kind == plan.Text) {
		return
	}
	c.scratch = c.appendFiltered(c.scratch[:0], v, appendJSON)
	c.value, c.misfit = c.text.Of(c.scratch), true
	if c.Kind == plan.Text {
		d.reject(c.Name, i18n.New("The bytes are not UTF-8 text, which %s needs.", "STRING"))
		return
	}
	d.reject(c.Name, i18n.New("The value, of type %s, does not convert exactly to this column's kind, %s. Correct it, or copy the field under another name with the type STRING.",
		typeNames[v.Type], c.Kind))
}

// convert returns nil for a value that does not fit.
func (c *cell) convert(v bsoncore.Value) any {
	switch c.Kind {
	case plan.Text:
		return c.toText(v)
	case plan.Integer:
		return c.toInteger(v)
	case plan.Double:
		return c.toDouble(v)
	case plan.Instant:
		return c.toInstant(v)
	case plan.Decimal:
		if c.readNumber(v) && (c.Precision == 0 || fitsDecimal(c.scratch)) {
			return c.text.Of(c.scratch)
		}
	case plan.Boolean:
		return c.toBoolean(v)
	case plan.Binary:
		if _, data, ok := v.BinaryOK(); ok {
			return c.text.Of(data)
		} else if v.Type == bsoncore.TypeString {
			return c.text.Of(stringOf(v))
		}
	}
	return nil
}

func (c *cell) readNumber(v bsoncore.Value) (ok bool) {
	c.scratch, ok = appendNumber(c.scratch[:0], v)
	return ok
}

func (c *cell) toText(v bsoncore.Value) any {
	switch {
	case c.Name == idField:
		c.scratch = c.appendID(c.scratch[:0], v)
	case v.Type == bsoncore.TypeArray && c.join != "":
		c.scratch = c.scratch[:0]
		for _, element := range elements(v.Data) {
			c.scratch = append(c.appendFiltered(c.scratch, element, appendText), c.join...)
		}
		c.scratch = c.scratch[:max(len(c.scratch)-len(c.join), 0)]
	default:
		c.scratch = c.appendFiltered(c.scratch[:0], v, appendText)
	}
	return c.checked(c.scratch)
}

// checked returns text as the cell's value, or nil if it is not UTF-8. MongoDB does not validate strings. A SIMD check is used
// because utf8.Valid would take a third of the time of decoding Chinese text.
func (c *cell) checked(text []byte) any {
	// The SIMD library is slower than the standard one on text shorter than this.
	const simdBytes = 32
	valid := simd.Valid
	if len(text) < simdBytes {
		valid = utf8.Valid
	}
	if !valid(text) {
		return nil
	}
	return c.text.Of(text)
}

func (c *cell) toInteger(v bsoncore.Value) any {
	if !c.readNumber(v) {
		return nil
	}
	number, err := strconv.ParseInt(string(c.scratch), 10, 64)
	if err != nil {
		return nil
	}
	return c.integer.Of(number)
}

// toDouble converts another numeric type to a double, but only if the double prints as the same number.
func (c *cell) toDouble(v bsoncore.Value) any {
	if !c.readNumber(v) {
		return nil
	}
	text := c.scratch
	if bytes.IndexByte(text, '.') >= 0 {
		text = bytes.TrimSuffix(bytes.TrimRight(text, "0"), []byte("."))
	}
	number, err := strconv.ParseFloat(string(text), 64)
	var buffer [32]byte
	if err != nil || !bytes.Equal(appendDouble(buffer[:0], number), text) {
		return nil
	}
	return c.double.Of(number)
}

// toInstant converts a date, or an RFC 3339 string. A string with no time zone is not accepted.
func (c *cell) toInstant(v bsoncore.Value) any {
	switch v.Type {
	case bsoncore.TypeDateTime:
		return c.instant.Of(time.UnixMilli(v.DateTime()).UTC())
	case bsoncore.TypeString:
		if at, err := time.Parse(time.RFC3339, string(stringOf(v))); err == nil && at.Nanosecond()%1e6 == 0 {
			return c.instant.Of(at.UTC())
		}
	}
	return nil
}

func (c *cell) toBoolean(v bsoncore.Value) any {
	if !c.readNumber(v) && v.Type != bsoncore.TypeString {
		return nil
	}
	switch string(c.scratch) {
	case "1", "true":
		return true
	case "0", "false":
		return false
	}
	return nil
}
