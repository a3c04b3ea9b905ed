package plan

import (
	"slices"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/i18n"
)

// bigIntDigits is how many digits a BIGINT can have.
const bigIntDigits = 19

// checkOutgrown announces a column that has become wider in the source than the one that the job once made for it. It
// reports whether no row can be copied until that is rebuilt: text such as 007 would pass for a value that it is not.
func (b *builder) checkOutgrown(picked pick, field Field) (stops bool) {
	column, have := field.Source, field.Target.Type
	earlier := b.loaded(column.Name)
	// Only Written outlasts a change of table or query.
	if at := slices.IndexFunc(b.Written, func(written LoadedColumn) bool { return written.Target == field.Target.Name }); at >= 0 {
		earlier = &b.Written[at]
	}
	if !b.Owned || b.Source.Inferred || earlier == nil || picked.declared.Type != "" || picked.declared.Unit != "" || picked.mask != "" {
		return false
	}
	wider := b.widerType(column, earlier.Kind, have)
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

// widerType returns a type for a column's values and for those that were loaded, which CopyRows takes to it exactly.
// If there is none, it is the one that the target has.
func (b *builder) widerType(column SourceColumn, was SourceKind, have value.Type) value.Type {
	needed := b.losslessType(column, spec.ZeroDatesNull)
	switch {
	// A file's column is given the target's own type, whatever its values are.
	case column.Type == have.String():
	case column.Kind == Text:
		if was != Text && (have.IsInteger() || have.Kind == value.Decimal || have.Kind >= value.Date) {
			return needed
		}
	case !column.Kind.IsTime():
		return holdingBoth(have, needed)
	case have.Kind == value.Date && column.Kind != Date, have.Kind == value.DateTime && column.Scale > 3:
		return needed
	}
	return have
}

// RespeltKey names a column of the key that a rebuild would turn into other text than the source gives, such as 2.5 for 2.50.
func (p *Plan) RespeltKey() string {
	for _, field := range p.Key {
		have := field.Target.Type
		hasOneSpelling := have.IsInteger() || have.Kind == value.Date || have.Kind == value.Decimal && have.Size > 0 && have.Scale == 0
		becomesText := slices.Contains(p.Widened, TargetColumn{Name: field.Target.Name, Type: value.Type{Kind: value.String}})
		if becomesText && (!hasOneSpelling || field.Source.Kind != Text) {
			return field.Target.Name
		}
	}
	return ""
}

// holdingBoth returns a type for the values of both, to which a CAST takes the first's exactly. If there is none, it is the first.
func holdingBoth(have, needed value.Type) value.Type {
	if have.Kind == value.Float && needed.Kind == value.Double || have.Kind == value.BigInt && needed == oldDecimal {
		return needed
	}
	whole, fraction := bigIntDigits, 0
	if have.Kind == value.Decimal && have.Size > 0 {
		whole, fraction = have.Digits()
	} else if have.Kind != value.BigInt {
		return have
	}
	neededWhole, neededFraction := needed.Digits()
	if needed.Kind == value.BigInt && have.Kind != value.BigInt {
		neededWhole, neededFraction = bigIntDigits, 0
	} else if needed.Kind != value.Decimal || have.Kind == value.BigInt && neededWhole < bigIntDigits && neededFraction == 0 {
		return have
	}
	fraction = max(fraction, neededFraction)
	if size := max(whole, neededWhole) + fraction; size <= value.MaxPrecision {
		return value.Type{Kind: value.Decimal, Size: size, Scale: fraction}
	}
	return have
}
