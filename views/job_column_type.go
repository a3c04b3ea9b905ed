package views

import (
	"context"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
)

const fromUnit = " / "

// Becomes encodes a column's target type and time unit as the value of a single select option.
func Becomes(column spec.Column) string {
	if column.Unit == "" {
		return column.Type
	}
	return column.Type + fromUnit + string(column.Unit)
}

// ParseBecomes is the inverse of Becomes.
func ParseBecomes(choice string) (columnType string, unit spec.Unit) {
	columnType, rest, _ := strings.Cut(choice, fromUnit)
	return columnType, spec.Unit(rest)
}

// becomesOptions offers the conversions that make sense for a source column.
func becomesOptions(ctx context.Context, column plan.SourceColumn) []Option {
	options := []Option{{Label: T(ctx, "Lossless")}}
	switch {
	case column.Kind.IsTime():
		return append(options, Options("DATETIME", "STRING")...)
	case column.Kind == plan.Text:
		options = append(options, Options("BIGINT", "DOUBLE", "DATETIME")...)
	case column.Kind == plan.Integer || column.Kind == plan.Unsigned:
		options = append(options, Options("BIGINT", "DOUBLE", "BOOLEAN", "STRING")...)
	default:
		return append(options, Options("STRING")...)
	}
	return append(options,
		Option{Value: Becomes(spec.Column{Unit: spec.Seconds}), Label: T(ctx, "A time, from Unix seconds")},
		Option{Value: Becomes(spec.Column{Unit: spec.Milliseconds}), Label: T(ctx, "A time, from Unix milliseconds")})
}
