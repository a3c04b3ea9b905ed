// Package value describes MaxCompute's types and how their values are held.
//
// In Go a value is nil, a bool, an int64, a float32, a float64, a []byte (text and binary) or a *big.Int: the unscaled
// digits of a decimal, or a time in nanoseconds since the epoch. DATE and TIMESTAMP_NTZ are wall clocks read as UTC.
package value

import "fmt"

// Kind is a type without its parameters.
type Kind string

// The kinds. Null is the type of a bare NULL.
const (
	Null         Kind = "VOID"
	Boolean      Kind = "BOOLEAN"
	TinyInt      Kind = "TINYINT"
	SmallInt     Kind = "SMALLINT"
	Int          Kind = "INT"
	BigInt       Kind = "BIGINT"
	Float        Kind = "FLOAT"
	Double       Kind = "DOUBLE"
	Decimal      Kind = "DECIMAL"
	String       Kind = "STRING"
	Varchar      Kind = "VARCHAR"
	Char         Kind = "CHAR"
	Binary       Kind = "BINARY"
	JSON         Kind = "JSON"
	Date         Kind = "DATE"
	DateTime     Kind = "DATETIME"
	Timestamp    Kind = "TIMESTAMP"
	TimestampNTZ Kind = "TIMESTAMP_NTZ"
	// Complex stands for ARRAY, MAP and STRUCT, whose columns can be declared but hold only NULL.
	Complex Kind = "COMPLEX"
)

// Type is a column's or an expression's type.
type Type struct {
	Kind Kind
	// Size is a decimal's precision, or the length of a VARCHAR or CHAR.
	Size  int `json:",omitempty"`
	Scale int `json:",omitempty"`
	// Spelling is the declaration of a Complex type.
	Spelling string `json:",omitempty"`
}

// OldDecimal is the only DECIMAL of the 1.0 edition.
var OldDecimal = Type{Kind: Decimal, Size: 54, Scale: 18}

// Of returns the type of a kind that has no parameters.
func Of(kind Kind) Type { return Type{Kind: kind} }

// DecimalOf returns DECIMAL(precision, scale). A precision or scale that is too large is reduced to MaxCompute's limit.
func DecimalOf(precision, scale int) Type {
	return Type{Kind: Decimal, Size: min(precision, 38), Scale: min(scale, 18)}
}

func (t Type) String() string {
	switch {
	case t.Kind == Complex:
		return t.Spelling
	case t.Kind == Varchar || t.Kind == Char:
		return fmt.Sprintf("%s(%d)", t.Kind, t.Size)
	case t.Kind == Decimal && t.Size > 0 && t != OldDecimal:
		return fmt.Sprintf("DECIMAL(%d,%d)", t.Size, t.Scale)
	}
	return string(t.Kind)
}

// IsInteger reports whether t is one of the four integer types.
func (t Type) IsInteger() bool {
	return t.Kind == BigInt || t.Kind == Int || t.Kind == SmallInt || t.Kind == TinyInt
}

// IsFloat reports whether t is FLOAT or DOUBLE.
func (t Type) IsFloat() bool { return t.Kind == Float || t.Kind == Double }

// IsNumber reports whether t is an integer, a float or a decimal.
func (t Type) IsNumber() bool { return t.IsInteger() || t.IsFloat() || t.Kind == Decimal }

// IsText reports whether t is STRING, VARCHAR or CHAR.
func (t Type) IsText() bool { return t.Kind == String || t.Kind == Varchar || t.Kind == Char }

// IsWallClock reports whether t is DATE or TIMESTAMP_NTZ, whose values do not depend on a time zone.
func (t Type) IsWallClock() bool { return t.Kind == Date || t.Kind == TimestampNTZ }

// IsTime reports whether t is a date or a time.
func (t Type) IsTime() bool { return t.IsWallClock() || t.Kind == DateTime || t.Kind == Timestamp }

// Width is the bytes that one value takes, or 0 where that varies.
func (t Type) Width() int {
	switch t.Kind {
	case Boolean, TinyInt:
		return 1
	case SmallInt:
		return 2
	case Int, Float, Date:
		return 4
	case BigInt, Double, DateTime:
		return 8
	case Timestamp, TimestampNTZ:
		return 12
	case Decimal:
		return 16
	}
	return 0
}

// Storage returns the DuckDB type that holds the values of t exactly. DuckDB's own time types cannot hold nanoseconds over 9,999 years,
// and its decimals have at most 38 digits.
func (t Type) Storage() string {
	switch {
	case t.IsTime():
		return "HUGEINT"
	case t.Kind == Binary:
		return "BLOB"
	case t.Kind == Boolean, t.IsNumber() && t != OldDecimal:
		return t.String()
	}
	return "VARCHAR"
}
