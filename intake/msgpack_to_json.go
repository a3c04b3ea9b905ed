package intake

import (
	"encoding/binary"
	"errors"
	"math"
	"strconv"
	"time"

	"github.com/tinylib/msgp/msgp"

	"github.com/maxsync/maxsync/engine/source/eventlog"
)

var (
	errTooDeep  = errors.New("the record is nested too deeply")
	errNotJSON  = errors.New("JSON has no form for this value")
	errNotATime = errors.New("this is not a time")
)

// appendJSON converts the first MessagePack value in data to JSON, and returns the rest of data. It never alters a value to make
// it valid JSON: text that is not UTF-8, and NaN, are kept, and the job rejects them later.
func appendJSON(out, data []byte, depth int) (_, rest []byte, err error) {
	switch msgp.NextType(data) {
	case msgp.StrType, msgp.BinType:
		var text []byte
		text, rest, err = readText(data)
		return appendQuoted(out, text), rest, err
	case msgp.IntType:
		var n int64
		n, rest, err = msgp.ReadInt64Bytes(data)
		return strconv.AppendInt(out, n, 10), rest, err
	case msgp.UintType:
		var n uint64
		n, rest, err = msgp.ReadUint64Bytes(data)
		return strconv.AppendUint(out, n, 10), rest, err
	case msgp.Float64Type:
		var f float64
		f, rest, err = msgp.ReadFloat64Bytes(data)
		return appendFloat(out, f, 64), rest, err
	case msgp.Float32Type:
		var f float32
		f, rest, err = msgp.ReadFloat32Bytes(data)
		return appendFloat(out, float64(f), 32), rest, err
	case msgp.BoolType:
		var is bool
		is, rest, err = msgp.ReadBoolBytes(data)
		return strconv.AppendBool(out, is), rest, err
	case msgp.NilType:
		return append(out, "null"...), data[1:], nil
	case msgp.MapType:
		return appendObject(out, data, depth+1)
	case msgp.ArrayType:
		return appendArray(out, data, depth+1)
	}
	at, rest, err := readExtendedTime(data)
	return append(at.UTC().AppendFormat(append(out, '"'), time.RFC3339Nano), '"'), rest, err
}

func appendObject(out, data []byte, depth int) (_, rest []byte, err error) {
	if depth > eventlog.MaxDepth {
		return out, nil, errTooDeep
	}
	size, rest, err := msgp.ReadMapHeaderBytes(data)
	out = append(out, '{')
	for i := uint32(0); i < size && err == nil; i++ {
		if i > 0 {
			out = append(out, ',')
		}
		if out, rest, err = appendKey(out, rest); err == nil {
			out, rest, err = appendJSON(append(out, ':'), rest, depth)
		}
	}
	return append(out, '}'), rest, err
}

func appendKey(out, data []byte) (_, rest []byte, err error) {
	switch msgp.NextType(data) {
	case msgp.StrType, msgp.BinType:
		return appendJSON(out, data, 0)
	case msgp.IntType, msgp.UintType, msgp.BoolType:
		out, rest, err = appendJSON(append(out, '"'), data, 0)
		return append(out, '"'), rest, err
	}
	return out, nil, errNotJSON
}

func appendArray(out, data []byte, depth int) (_, rest []byte, err error) {
	if depth > eventlog.MaxDepth {
		return out, nil, errTooDeep
	}
	size, rest, err := msgp.ReadArrayHeaderBytes(data)
	out = append(out, '[')
	for i := uint32(0); i < size && err == nil; i++ {
		if i > 0 {
			out = append(out, ',')
		}
		out, rest, err = appendJSON(out, rest, depth)
	}
	return append(out, ']'), rest, err
}

// appendFloat writes a whole number as 5.00 rather than 5, so that its column is not inferred to be an integer column.
func appendFloat(out []byte, f float64, bits int) []byte {
	switch size := math.Abs(f); {
	case math.IsInf(f, 0):
		return append(out, "Infinity"...)
	case size >= 1e21 || size != 0 && size < 1e-18:
		return strconv.AppendFloat(out, f, 'e', -1, bits)
	case f == math.Trunc(f):
		return append(strconv.AppendFloat(out, f, 'f', -1, bits), ".00"...)
	}
	return strconv.AppendFloat(out, f, 'f', -1, bits)
}

// appendQuoted writes text as a JSON string. Unlike jsontext.AppendQuote it keeps invalid UTF-8, so that a job rejects the event
// instead of loading altered text.
func appendQuoted(out, text []byte) []byte {
	const hex = "0123456789abcdef"
	out = append(out, '"')
	done := 0
	for i, c := range text {
		switch {
		case c >= ' ' && c != '"' && c != '\\':
			continue
		case c >= ' ':
			out = append(append(out, text[done:i]...), '\\', c)
		default:
			out = append(append(out, text[done:i]...), '\\', 'u', '0', '0', hex[c>>4], hex[c&0xf])
		}
		done = i + 1
	}
	return append(append(out, text[done:]...), '"')
}

// readText reads a MessagePack string or binary, because senders use both types for text.
func readText(data []byte) (text, rest []byte, err error) {
	if msgp.NextType(data) == msgp.BinType {
		return msgp.ReadBytesZC(data)
	}
	return msgp.ReadStringZC(data)
}

// readTime reads an entry's time: seconds, Fluentd's EventTime, or Fluent Bit's [time, metadata] pair. Zero and nil mean "now",
// and give the zero time.
func readTime(data []byte) (at time.Time, err error) {
	if size, first, err := msgp.ReadArrayHeaderBytes(data); err == nil && size > 0 {
		data = first
	}
	var seconds float64
	switch msgp.NextType(data) {
	case msgp.NilType:
	case msgp.IntType, msgp.UintType:
		var whole int64
		whole, _, err = msgp.ReadInt64Bytes(data)
		seconds = float64(whole)
	case msgp.Float64Type, msgp.Float32Type:
		seconds, _, err = msgp.ReadFloat64Bytes(data)
	default:
		at, _, err = readExtendedTime(data)
		seconds = float64(at.Unix())
	}
	// Refuse a time that does not fit in 64 bits of nanoseconds, which is how the spool stores it.
	if err != nil || !(math.Abs(seconds) < math.MaxInt64/1e9-1) {
		return time.Time{}, errNotATime
	} else if at.IsZero() && seconds != 0 {
		whole, fraction := math.Modf(seconds)
		at = time.Unix(int64(whole), int64(math.Round(fraction*1e6))*1e3)
	}
	return at, nil
}

// readExtendedTime reads Fluentd's EventTime, which is extension 0, or MessagePack's own timestamp.
func readExtendedTime(data []byte) (at time.Time, rest []byte, err error) {
	const fixed8, sized = 0xd7, 0xc7
	switch {
	case len(data) >= 10 && data[0] == fixed8 && data[1] == 0:
		data = data[2:]
	case len(data) >= 11 && data[0] == sized && data[1] == 8 && data[2] == 0:
		data = data[3:]
	default:
		if at, rest, err = msgp.ReadTimeBytes(data); err != nil {
			err = errNotJSON
		}
		return at, rest, err
	}
	return time.Unix(int64(binary.BigEndian.Uint32(data)), int64(binary.BigEndian.Uint32(data[4:]))), data[8:], nil
}
