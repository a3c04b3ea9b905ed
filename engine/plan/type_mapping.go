package plan

import (
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
)

// LosslessType returns the MaxCompute type that holds every value of a source column.
func LosslessType(column SourceColumn, edition spec.Edition, zeroDates spec.ZeroDates) value.Type {
	if column.Kind.IsTime() && zeroDates == spec.ZeroDatesText {
		return value.Type{Kind: value.String}
	}
	if column.Kind == Unsigned {
		column.Kind, column.Precision, column.Scale = Decimal, 20, 0
	}
	if column.Kind == Decimal {
		return decimalType(column, edition)
	}
	kinds := types2
	if edition == spec.Types1 {
		kinds = types1
	}
	kind, ok := kinds[column.Kind]
	if kind == value.TimestampNTZ && edition == spec.Types2DateTime {
		kind = value.DateTime
	}
	losesMicroseconds := kind == value.DateTime && column.Scale > 3
	if !ok || losesMicroseconds {
		kind = value.String
	}
	return value.Type{Kind: kind}
}

var (
	types2 = map[SourceKind]value.Kind{
		Integer: value.BigInt, Boolean: value.Boolean, Float: value.Float, Double: value.Double, Binary: value.Binary,
		Date: value.Date, WallClock: value.TimestampNTZ, Instant: value.Timestamp,
	}
	types1 = map[SourceKind]value.Kind{
		Integer: value.BigInt, Boolean: value.Boolean, Float: value.Double, Double: value.Double,
		WallClock: value.DateTime, Instant: value.DateTime,
	}
)

func decimalType(column SourceColumn, edition spec.Edition) value.Type {
	decimal := value.Type{Kind: value.Decimal, Size: column.Precision, Scale: column.Scale}
	if edition == spec.Types1 {
		decimal = oldDecimal
	}
	whole, _ := decimal.Digits()
	isTooWide := decimal.Size > value.MaxPrecision || column.Scale > value.MaxScale || column.Precision-column.Scale > whole
	if column.Precision == 0 || isTooWide {
		return value.Type{Kind: value.String}
	}
	return decimal
}

// canHold reports whether at least some values of a source kind can fit a target type. Each value is still checked when it is
// copied.
func canHold(target value.Type, kind SourceKind) bool {
	switch {
	case target.Kind == value.Other:
		return false
	case target.IsText() || target.Kind == value.Binary || kind == Text:
		return true
	case target.Kind >= value.Date:
		return kind.IsTime()
	}
	return !kind.IsTime() && kind != Binary
}

// widens reports whether a source column that changed kind, such as from integer to decimal, can keep its target column without
// changing what the values mean.
func widens(from, to SourceKind, target value.Type) bool {
	exactNumber := func(kind SourceKind) bool { return kind == Integer || kind == Unsigned || kind == Decimal }
	switch {
	case from == to,
		to == Text && target.IsText(),
		exactNumber(from) && exactNumber(to),
		from == Float && to == Double,
		from == Date && to.IsTime():
		return true
	}
	return false
}
