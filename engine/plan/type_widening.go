package plan

import (
	"slices"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/i18n"
)

// bigIntDigits is how many digits a BIGINT can have.
const bigIntDigits = 19

// checkOutgrown reports a source column whose type has become wider than the target column that the job created for it. It returns
// true if runs must stop until the target is rebuilt. That is so when the column became text, because a value such as "007" would
// be stored as 7.
func (b *builder) checkOutgrown(picked pick, field Field) (stops bool) {
	column, have := field.Source, field.Target.Type
	earlier := b.loaded(column.Name)
	// Prefer b.Written, because b.Loaded is cleared when the job's source table or query changes.
	if at := slices.IndexFunc(b.Written, func(written LoadedColumn) bool { return written.Target == field.Target.Name }); at >= 0 {
		earlier = &b.Written[at]
	}
	if !b.Owned || b.Source.Inferred || earlier == nil || picked.declared.Type != "" || picked.declared.Unit != "" || picked.mask != "" {
		return false
	}
	wider := b.types.widerType(column, earlier.Kind, have)
	if wider == have || b.isUnsignedDeltaKey(column) {
		return false
	}
	b.plan.Widened = append(b.plan.Widened, TargetColumn{Name: field.Target.Name, Type: wider})
	b.plan.Changes = append(b.plan.Changes, ColumnChange{Column: column.Name, Kind: Wider, Type: column.Type})
	if stops = column.Kind == Text; !stops {
		b.plan.Notices = append(b.plan.Notices,
			i18n.New("%s has become %s, which is wider than the target's %s. A value that does not fit will be rejected. Rebuild the target to make it %s.", column.Name, column.Type, have, wider))
	} else if !b.Rebuilding {
		b.problems.Add(picked.path, "The source's %s has become %s, and the target's column is %s, so nothing was written. Rebuild the target to make it STRING, or copy it under another name.", column.Name, column.Type, have)
	}
	return stops
}

// widerType returns a target type that holds both the column's new values and its loaded values, and to which a rebuild can convert
// the loaded values exactly. If there is no such type, it returns have, the target's current type.
func (t targetTypes) widerType(column SourceColumn, was SourceKind, have value.Type) value.Type {
	needed := t.losslessType(column, spec.ZeroDatesNull)
	switch {
	// A file's column takes the type of the existing target column, so it never needs widening.
	case column.Type == have.String():
	case column.Kind == Text:
		castsExactly := have.IsInteger() || have.Kind == value.Decimal || have.Kind >= value.Date
		if was != Text && castsExactly {
			return needed
		}
	case !column.Kind.IsTime():
		return holdingBoth(have, needed)
	case have.Kind == value.Date && column.Kind != Date, have.Kind == value.DateTime && column.Scale > 3:
		return needed
	}
	return have
}

// ReformattedKey returns a key column that a rebuild would convert to different text than the source now gives, such as 2.5 instead
// of 2.50, so that keys would no longer match. It returns "" if there is none.
func (p *Plan) ReformattedKey() string {
	for _, field := range p.Key {
		have := field.Target.Type
		isWholeDecimal := have.Kind == value.Decimal && have.Size > 0 && have.Scale == 0
		hasOneSpelling := have.IsInteger() || have.Kind == value.Date || isWholeDecimal
		becomesText := slices.Contains(p.Widened, TargetColumn{Name: field.Target.Name, Type: value.Type{Kind: value.String}})
		if becomesText && (!hasOneSpelling || field.Source.Kind != Text) {
			return field.Target.Name
		}
	}
	return ""
}

// holdingBoth returns a numeric type that holds all values of both have and needed, and to which have can be cast exactly. If there
// is no such type, it returns have.
func holdingBoth(have, needed value.Type) value.Type {
	becomesDouble := have.Kind == value.Float && needed.Kind == value.Double
	becomesOldDecimal := have.Kind == value.BigInt && needed == oldDecimal
	if becomesDouble || becomesOldDecimal {
		return needed
	}
	whole, fraction := bigIntDigits, 0
	if have.Kind == value.Decimal && have.Size > 0 {
		whole, fraction = have.Digits()
	} else if have.Kind != value.BigInt {
		return have
	}
	neededWhole, neededFraction := needed.Digits()
	fitsBigInt := have.Kind == value.BigInt && neededWhole < bigIntDigits && neededFraction == 0
	if needed.Kind == value.BigInt && have.Kind != value.BigInt {
		neededWhole, neededFraction = bigIntDigits, 0
	} else if needed.Kind != value.Decimal || fitsBigInt {
		return have
	}
	fraction = max(fraction, neededFraction)
	if size := max(whole, neededWhole) + fraction; size <= value.MaxPrecision {
		return value.Type{Kind: value.Decimal, Size: size, Scale: fraction}
	}
	return have
}
