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
)

const (
	dateLayout = "2006-01-02T15:04:05.000Z"
	// lastDate is the last millisecond of the year 9999.
	lastDate = 253_402_300_799_999
)

// appendJSON writes a value as relaxed extended JSON. The driver's writer allocates for every value.
func appendJSON(dst []byte, v bsoncore.Value) []byte {
	switch v.Type {
	case bsoncore.TypeEmbeddedDocument:
		return appendDocument(dst, v.Data)
	case bsoncore.TypeArray:
		return appendArray(dst, v.Data)
	case bsoncore.TypeString:
		return appendQuoted(dst, stringOf(v))
	case bsoncore.TypeInt32, bsoncore.TypeInt64:
		return strconv.AppendInt(dst, integerOf(v), 10)
	case bsoncore.TypeDouble:
		number := doubleOf(v)
		if size := math.Abs(number); number == 0 || (size >= 1e-6 && size <= 1<<53) {
			dst = appendDouble(dst, number)
			if number == float64(int64(number)) {
				dst = append(dst, ".0"...)
			}
			return dst
		}
	}
	return appendRarer(dst, v)
}

func appendDocument(dst, document []byte) []byte {
	dst = append(dst, '{')
	for key, member := range elements(document) {
		dst = appendMember(dst, key, member)
	}
	return closeWith(dst, '}')
}

func appendArray(dst, array []byte) []byte {
	dst = append(dst, '[')
	for _, element := range elements(array) {
		dst = append(appendJSON(dst, element), ',')
	}
	return closeWith(dst, ']')
}

// appendMember writes "key":value and a comma.
func appendMember(dst, key []byte, v bsoncore.Value) []byte {
	return append(appendJSON(append(appendQuoted(dst, key), ':'), v), ',')
}

// closeWith ends a document or an array, and drops the comma after its last member.
func closeWith(dst []byte, bracket byte) []byte {
	if dst[len(dst)-1] == ',' {
		dst = dst[:len(dst)-1]
	}
	return append(dst, bracket)
}

// appendRarer writes the less common types. It is a separate function to keep appendJSON small and fast.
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

// appendQuoted writes a JSON string. Unlike jsontext.AppendQuote, it keeps bytes that are not UTF-8, so that the row is rejected
// and not silently changed.
func appendQuoted(dst, text []byte) []byte {
	dst = append(dst, '"')
	for len(text) > 0 {
		// Find the first of eight bytes that needs escaping. The zero padding after the text's end also counts as such a byte.
		w := wordOf(text)
		plain := (w.below(' ') | w.equal('"') | w.equal('\\')).unmarked()
		at := len(dst)
		dst = binary.LittleEndian.AppendUint64(dst, uint64(w))
		switch {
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

// appendText writes a value for a text column. Strings, ids, dates and numbers are written bare, and other types as JSON.
func appendText(dst []byte, v bsoncore.Value) []byte {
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
	return appendJSON(dst, v)
}
