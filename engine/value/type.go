// Package value defines MaxCompute's column types, and the representation of their values between a source and Tunnel.
package value

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Kind is a MaxCompute type without its length or precision.
type Kind uint8

// The kinds. Other is any type that MaxSync does not write, such as ARRAY; such a column can only get NULL.
const (
	Other Kind = iota
	Boolean
	TinyInt
	SmallInt
	Int
	BigInt
	Float
	Double
	Decimal
	String
	Varchar
	Char
	JSON
	Binary
	Date
	DateTime
	Timestamp
	TimestampNTZ
)

var kindNames = [...]string{
	Boolean: "BOOLEAN", TinyInt: "TINYINT", SmallInt: "SMALLINT", Int: "INT", BigInt: "BIGINT", Float: "FLOAT", Double: "DOUBLE",
	Decimal: "DECIMAL", String: "STRING", Varchar: "VARCHAR", Char: "CHAR", JSON: "JSON", Binary: "BINARY", Date: "DATE",
	DateTime: "DATETIME", Timestamp: "TIMESTAMP", TimestampNTZ: "TIMESTAMP_NTZ",
}

// Type is a MaxCompute column type.
type Type struct {
	Kind Kind
	// Size is the precision of DECIMAL, or the characters of VARCHAR and CHAR. It is 0 for a bare DECIMAL.
	Size  int
	Scale int
	// Declared is the whole text of a type of kind Other.
	Declared string
}

// Limits of DECIMAL.
const (
	MaxPrecision = 38
	MaxScale     = 18
)

var typePattern = regexp.MustCompile(`^([A-Z_]+)(?:\((\d{1,5})(?:,(\d{1,2}))?\))?$`)

// ParseType parses a type as MaxCompute or a user writes it. An unknown type gets the kind Other.
func ParseType(text string) Type {
	match := typePattern.FindStringSubmatch(strings.ToUpper(strings.ReplaceAll(text, " ", "")))
	for kind, name := range kindNames {
		if match == nil || name != match[1] {
			continue
		}
		parsed := Type{Kind: Kind(kind)}
		parsed.Size, _ = strconv.Atoi(match[2])
		parsed.Scale, _ = strconv.Atoi(match[3])
		needsSize := parsed.Kind == Varchar || parsed.Kind == Char
		isValidDecimal := parsed.Kind == Decimal && parsed.Scale <= parsed.Size
		hasRightSize := needsSize == (parsed.Size > 0) && parsed.Scale == 0
		if isValidDecimal || hasRightSize {
			return parsed
		}
	}
	return Type{Declared: text}
}

func (t Type) String() string {
	switch {
	case t.Kind == Decimal && t.Size > 0:
		return fmt.Sprintf("DECIMAL(%d,%d)", t.Size, t.Scale)
	case t.Size > 0:
		return fmt.Sprintf("%s(%d)", kindNames[t.Kind], t.Size)
	}
	return cmp.Or(kindNames[t.Kind], t.Declared)
}

// Digits returns how many digits a DECIMAL holds before and after its point. A bare DECIMAL is the 1.0 edition's.
func (t Type) Digits() (whole, fraction int) {
	if t.Size == 0 {
		return 36, 18
	}
	return t.Size - t.Scale, t.Scale
}

// IsInteger reports whether the type is one of the four integers.
func (t Type) IsInteger() bool { return t.Kind >= TinyInt && t.Kind <= BigInt }

// IsNumber reports whether the type is an integer, FLOAT, DOUBLE or DECIMAL.
func (t Type) IsNumber() bool { return t.Kind >= TinyInt && t.Kind <= Decimal }

// IsText reports whether the type holds UTF-8 text.
func (t Type) IsText() bool { return t.Kind >= String && t.Kind <= JSON }

// MarshalText implements encoding.TextMarshaler.
func (t Type) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (t *Type) UnmarshalText(text []byte) error {
	*t = ParseType(string(text))
	return nil
}
