package mongo

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"math"
	"strconv"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/x/bsonx/bsoncore"

	"github.com/maxsync/maxsync/engine/spec"
)

const (
	dateLayout = "2006-01-02T15:04:05.000Z"
	// lastDate is the last millisecond of the year 9999.
	lastDate = 253_402_300_799_999
)

// appendJSON writes a value as relaxed extended JSON. It leaves out the hidden fields below at, and masks the masked.
// The driver's writer can do neither, and allocates for every value.
func (d *decoder) appendJSON(dst []byte, v bsoncore.Value, at *node) []byte {
	switch v.Type {
	case bsoncore.TypeEmbeddedDocument:
		return d.appendDocument(dst, v.Data, at)
	case bsoncore.TypeArray:
		return d.appendArray(dst, v.Data, at)
	case bsoncore.TypeString:
		return appendQuoted(dst, stringOf(v))
	case bsoncore.TypeInt32, bsoncore.TypeInt64:
		return strconv.AppendInt(dst, integerOf(v), 10)
	case bsoncore.TypeDouble:
		number := doubleOf(v)
		if size := math.Abs(number); number == 0 || size >= 1e-6 && size <= 1<<53 {
			if dst = appendDouble(dst, number); number == float64(int64(number)) {
				dst = append(dst, ".0"...)
			}
			return dst
		}
	}
	return appendRarer(dst, v)
}

func (d *decoder) appendDocument(dst, document []byte, at *node) []byte {
	dst = append(dst, '{')
	place := 0
	for key, member := range elements(document) {
		if !d.hasRules {
			dst = append(d.appendJSON(append(appendQuoted(dst, key), ':'), member, at), ',')
			continue
		}
		child := d.child(at, key, place)
		if place++; !child.hidden {
			dst = d.appendMember(dst, key, member, child)
		}
	}
	return closeWith(dst, '}')
}

func (d *decoder) appendArray(dst, array []byte, at *node) []byte {
	dst = append(dst, '[')
	for _, element := range elements(array) {
		dst = append(d.appendJSON(dst, element, at), ',')
	}
	return closeWith(dst, ']')
}

// appendMember writes "key":value and a comma.
func (d *decoder) appendMember(dst, key []byte, v bsoncore.Value, at *node) []byte {
	dst = append(appendQuoted(dst, key), ':')
	// A mask that keeps a document's ends must not show what another mask hides there.
	outer := d.outerMask
	if at.mask == "" || at.mask == outer || outer == spec.Hash || isNull(v) {
		return append(d.appendJSON(dst, v, at), ',')
	}
	// The value is masked once, as the text that a column of its own would hold, so that their hashes agree.
	d.outerMask = at.mask
	start := len(dst)
	dst = d.appendText(dst, v, at)
	d.outerMask = outer
	return append(appendQuoted(dst[:start], d.masked(at.mask, dst[start:])), ',')
}

// closeWith ends a document or an array, in place of the comma after its last member.
func closeWith(dst []byte, bracket byte) []byte {
	if dst[len(dst)-1] == ',' {
		dst = dst[:len(dst)-1]
	}
	return append(dst, bracket)
}

// appendRarer is apart so that appendJSON, which is called for every value, stays light.
func appendRarer(dst []byte, v bsoncore.Value) []byte {
	switch v.Type {
	case bsoncore.TypeBoolean:
		return strconv.AppendBool(dst, v.Boolean())
	case bsoncore.TypeNull:
		return append(dst, "null"...)
	case bsoncore.TypeObjectID:
		return append(hex.AppendEncode(append(dst, `{"$oid":"`...), v.Data), `"}`...)
	case bsoncore.TypeDecimal128:
		return append(appendDecimalAsStored(append(dst, `{"$numberDecimal":"`...), v), `"}`...)
	case bsoncore.TypeDateTime:
		if v.DateTime() >= 0 && v.DateTime() <= lastDate {
			return append(appendDate(append(dst, `{"$date":"`...), v), `"}`...)
		}
	}
	wrapped, _ := bson.MarshalExtJSON(doc("", rawValue(v)), false, false)
	return append(dst, bytes.TrimSuffix(bytes.TrimPrefix(wrapped, []byte(`{"":`)), []byte("}"))...)
}

func appendDate(dst []byte, v bsoncore.Value) []byte {
	return time.UnixMilli(v.DateTime()).UTC().AppendFormat(dst, dateLayout)
}

// appendQuoted keeps bytes that are not UTF-8, so that the row is rejected rather than changed.
func appendQuoted(dst, text []byte) []byte {
	dst = append(dst, '"')
	for len(text) > 0 {
		// The zeros past the text's end are marked too.
		w := wordOf(text)
		plain := (w.below(' ') | w.equal('"') | w.equal('\\')).unmarked()
		at := len(dst)
		switch dst = binary.LittleEndian.AppendUint64(dst, uint64(w)); {
		case plain == len(text):
			return append(dst[:at+len(text)], '"')
		case plain == wordBytes:
			text = text[wordBytes:]
		default:
			dst, text = appendEscaped(dst[:at+plain], text[plain]), text[plain+1:]
		}
	}
	return append(dst, '"')
}

func appendEscaped(dst []byte, c byte) []byte {
	switch c {
	case '"', '\\':
		return append(dst, '\\', c)
	case '\n':
		return append(dst, `\n`...)
	}
	return hex.AppendEncode(append(dst, `\u00`...), []byte{c})
}

func quote(text string) string { return string(appendQuoted(nil, []byte(text))) }

// appendText writes any value for a column of text: bare where it has a usual spelling, and else as JSON.
func (d *decoder) appendText(dst []byte, v bsoncore.Value, at *node) []byte {
	switch {
	case v.Type == bsoncore.TypeString:
		return append(dst, stringOf(v)...)
	case v.Type == bsoncore.TypeObjectID:
		return hex.AppendEncode(dst, v.Data)
	case isUUID(v):
		return appendUUID(dst, v)
	case v.Type == bsoncore.TypeDateTime && v.DateTime() <= lastDate && v.Time().Year() > 0:
		return appendDate(dst, v)
	case v.Type == bsoncore.TypeDecimal128:
		return appendDecimalAsStored(dst, v)
	case v.Type == bsoncore.TypeDouble && v.Double() == math.Trunc(v.Double()) && math.Abs(v.Double()) <= 1<<53:
		return appendDouble(dst, v.Double())
	}
	return d.appendJSON(dst, v, at)
}
