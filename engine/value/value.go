package value

import (
	"bytes"
	"encoding/hex"
	"math"
	"strconv"
	"time"
)

// Value is one cell. Which fields count depends on its column's Type:
//
//	BOOLEAN                   Int is 0 or 1
//	TINYINT to BIGINT         Int
//	FLOAT, DOUBLE             Int holds the bits of a float64; see OfFloat
//	DECIMAL                   Bytes is plain decimal text
//	text and BINARY           Bytes
//	DATE                      Int is days since 1970-01-01
//	DATETIME                  Int is milliseconds since the epoch
//	TIMESTAMP, TIMESTAMP_NTZ  Int is seconds since the epoch, floored, and Nanos the rest; NTZ is the wall clock read as UTC
//	Other                     Bytes is the value as JSON text (only ever read)
//
// Bytes is usually borrowed from a buffer that the next row reuses.
type Value struct {
	Bytes []byte
	Int   int64
	Nanos int32
	Null  bool
}

// Null is the missing value of any type.
var Null = Value{Null: true}

// OfFloat makes a FLOAT or DOUBLE.
func OfFloat(f float64) Value { return Value{Int: int64(math.Float64bits(f))} }

// Float returns a FLOAT or DOUBLE.
func (v Value) Float() float64 { return math.Float64frombits(uint64(v.Int)) }

const timeLayout = "2006-01-02 15:04:05.999999999"

// Append writes a value that is not NULL as exact text, with instants shown in zone. Equal values give equal text.
func (t Type) Append(dst []byte, v Value, zone *time.Location) []byte {
	switch t.Kind {
	case Boolean:
		return strconv.AppendBool(dst, v.Int != 0)
	case TinyInt, SmallInt, Int, BigInt:
		return strconv.AppendInt(dst, v.Int, 10)
	case Float:
		return strconv.AppendFloat(dst, v.Float(), floatStyle(v.Float()), -1, 32)
	case Double:
		return strconv.AppendFloat(dst, v.Float(), floatStyle(v.Float()), -1, 64)
	case Binary:
		return hex.AppendEncode(append(dst, "0x"...), v.Bytes)
	case Date:
		return time.Unix(v.Int*86400, 0).UTC().AppendFormat(dst, time.DateOnly)
	case DateTime:
		return time.UnixMilli(v.Int).In(zone).AppendFormat(dst, timeLayout)
	case Timestamp:
		return time.Unix(v.Int, int64(v.Nanos)).In(zone).AppendFormat(dst, timeLayout)
	case TimestampNTZ:
		return time.Unix(v.Int, int64(v.Nanos)).UTC().AppendFormat(dst, timeLayout)
	}
	return append(dst, t.Kind.Canonical(v.Bytes)...)
}

// Text formats a value for display, as Append does. It returns nil for NULL, which differs from the empty string.
func (t Type) Text(v Value, zone *time.Location) *string {
	if v.Null {
		return nil
	}
	return new(string(t.Append(nil, v, zone)))
}

func floatStyle(f float64) byte {
	if size := math.Abs(f); size != 0 && (size < 1e-6 || size >= 1e21) {
		return 'e'
	}
	return 'f'
}

// Canonical removes padding that does not affect a value: a DECIMAL's trailing zeros after the point, and a CHAR's trailing
// spaces.
func (k Kind) Canonical(text []byte) []byte {
	switch {
	case k == Char:
		return bytes.TrimRight(text, " ")
	case k == Decimal && len(text) > 0 && text[len(text)-1] > '0': // fast path: no trailing zero
		return text
	case k == Decimal && bytes.IndexByte(text, '.') >= 0:
		return bytes.TrimSuffix(bytes.TrimRight(text, "0"), []byte("."))
	}
	return text
}
