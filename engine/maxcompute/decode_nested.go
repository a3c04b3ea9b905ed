package maxcompute

import (
	"bytes"
	"encoding/json"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/value"
)

// jsonReader reads one value from a record stream and appends it as JSON.
type jsonReader func(d *decoder, out []byte) []byte

// parseNested makes the reader of a type such as map<string,array<bigint>>. It returns nil for a type that it does not know.
func parseNested(declared string) jsonReader {
	name, inner, _ := strings.Cut(strings.TrimSpace(declared), "<")
	parts := splitTypes(strings.TrimSuffix(inner, ">"))
	name = strings.ToUpper(strings.TrimSpace(name))
	switch {
	case name == "ARRAY" && len(parts) == 1:
		return arrayReader(parseNested(parts[0]))
	case name == "MAP" && len(parts) == 2:
		return mapReader(parseNested(parts[0]), parseNested(parts[1]))
	case name == "STRUCT":
		return structReader(parts)
	case name == "INTERVAL_YEAR_MONTH":
		return scalarReader(value.Type{Kind: value.BigInt})
	case name == "INTERVAL_DAY_TIME":
		return readSeconds
	case name == "GEOGRAPHY":
		return scalarReader(value.Type{Kind: value.Binary})
	case name == "VOID":
		return func(_ *decoder, out []byte) []byte { return append(out, "null"...) }
	}
	return scalarReader(value.ParseType(declared))
}

// splitTypes splits a list of types at the commas that are outside all brackets and backticks.
func splitTypes(list string) (parts []string) {
	depth, start, quoted := 0, 0, false
	for i, r := range list {
		switch {
		case r == '`':
			quoted = !quoted
		case quoted:
		case r == '<' || r == '(':
			depth++
		case r == '>' || r == ')':
			depth--
		case r == ',' && depth == 0:
			parts, start = append(parts, list[start:i]), i+1
		}
	}
	return append(parts, list[start:])
}

// scalarReader returns the reader for a simple type. It writes numbers with all their digits, and instants in UTC.
func scalarReader(t value.Type) jsonReader {
	layout := layoutOf(t)
	if layout == layoutUnknown {
		return nil
	}
	return func(d *decoder, out []byte) []byte {
		v := d.scalar(layout)
		finite := (t.Kind == value.Float || t.Kind == value.Double) && !math.IsNaN(v.Float()) && !math.IsInf(v.Float(), 0)
		if finite || t.IsInteger() || t.Kind == value.Boolean || t.Kind == value.Decimal || t.Kind == value.JSON {
			return t.Append(out, v, time.UTC)
		}
		text := string(t.Append(nil, v, time.UTC))
		if t.Kind == value.DateTime || t.Kind == value.Timestamp {
			text += "Z"
		}
		return appendQuoted(out, text)
	}
}

func readSeconds(d *decoder, out []byte) []byte {
	v := d.scalar(layoutTimestamp)
	if v.Int < 0 && v.Nanos > 0 { // the seconds of a negative interval are rounded down
		out, v.Int, v.Nanos = append(out, '-'), -v.Int-1, 1e9-v.Nanos
	}
	fraction := strings.TrimRight("."+strconv.Itoa(1e9 + int(v.Nanos))[1:], "0")
	return append(strconv.AppendInt(out, v.Int, 10), strings.TrimSuffix(fraction, ".")...)
}

func appendQuoted(out []byte, text string) []byte {
	buffer := bytes.NewBuffer(out)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n"))
}

// nullable reads an element or a field, which starts with a byte that says whether it is NULL.
func (read jsonReader) nullable(d *decoder, out []byte) []byte {
	if d.unsigned() != 0 {
		return append(out, "null"...)
	}
	return read(d, out)
}

func arrayReader(element jsonReader) jsonReader {
	if element == nil {
		return nil
	}
	return func(d *decoder, out []byte) []byte {
		out = append(out, '[')
		for left := d.length(); left > 0 && d.err == nil; left-- {
			out = append(element.nullable(d, out), ',')
		}
		return closeList(out, ']')
	}
}

func mapReader(key, element jsonReader) jsonReader {
	if key == nil || element == nil {
		return nil
	}
	return func(d *decoder, out []byte) []byte {
		var keys [][]byte
		for left := d.length(); left > 0 && d.err == nil; left-- {
			name := key.nullable(d, nil)
			if !bytes.HasPrefix(name, []byte(`"`)) {
				name = appendQuoted(nil, string(name))
			}
			keys = append(keys, name)
		}
		d.expect(d.length() == len(keys), "a map has more keys than values, or fewer")
		out = append(out, '{')
		for _, name := range keys {
			out = append(element.nullable(d, append(append(out, name...), ':')), ',')
		}
		return closeList(out, '}')
	}
}

func structReader(fields []string) jsonReader {
	names, readers := make([][]byte, len(fields)), make([]jsonReader, len(fields))
	for i, field := range fields {
		name, declared, _ := strings.Cut(strings.TrimSpace(field), ":")
		if quoted, ok := strings.CutPrefix(strings.TrimSpace(field), "`"); ok {
			name, declared, _ = strings.Cut(quoted, "`:")
		}
		names[i], readers[i] = append(appendQuoted(nil, name), ':'), parseNested(declared)
		if readers[i] == nil {
			return nil
		}
	}
	return func(d *decoder, out []byte) []byte {
		out = append(out, '{')
		for i, read := range readers {
			out = append(read.nullable(d, append(out, names[i]...)), ',')
		}
		return closeList(out, '}')
	}
}

func closeList(out []byte, bracket byte) []byte {
	return append(bytes.TrimSuffix(out, []byte(",")), bracket)
}
