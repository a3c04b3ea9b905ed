package plan

import (
	"slices"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
)

// oldDecimal is the DECIMAL of MaxCompute's 1.0 data types, which has no precision or scale. One table cannot have both it and
// DECIMAL(p,s).
var oldDecimal = value.Type{Kind: value.Decimal}

// HasOldDecimal reports whether statements about these columns must be run with the 1.0 edition's DECIMAL.
func HasOldDecimal(columns []TargetColumn) bool {
	return slices.ContainsFunc(columns, func(column TargetColumn) bool { return column.Type == oldDecimal })
}

// targetTypes chooses the types of one target table's columns.
type targetTypes struct {
	edition spec.Edition
	// decimalIsOld is set if new DECIMAL columns use the 1.0 type, and not DECIMAL(p,s).
	decimalIsOld bool
}

// typesFor decides which DECIMAL a table uses. Its existing DECIMAL columns decide first, then any DECIMAL(p,s) that the job
// declares, and otherwise the connection's type edition.
func typesFor(edition spec.Edition, existing []TargetColumn, picks []pick) targetTypes {
	if slices.ContainsFunc(existing, func(column TargetColumn) bool { return column.Type.Kind == value.Decimal }) {
		return targetTypes{edition, HasOldDecimal(existing)}
	}
	declaresSize := slices.ContainsFunc(picks, func(picked pick) bool {
		declared := value.ParseType(picked.declared.Type)
		return declared.Kind == value.Decimal && declared != oldDecimal
	})
	return targetTypes{edition, edition == spec.Types1 && !declaresSize}
}

// losslessType is like LosslessType, but uses the kind of DECIMAL (1.0, or with precision and scale) that was chosen for this
// table.
func (t targetTypes) losslessType(column SourceColumn, zeroDates spec.ZeroDates) value.Type {
	switch {
	case column.Kind != Decimal && column.Kind != Unsigned:
		return LosslessType(column, t.edition, zeroDates)
	case t.decimalIsOld:
		return LosslessType(column, spec.Types1, zeroDates)
	}
	return LosslessType(column, spec.Types2, zeroDates)
}

// declaredType parses the type that the job declares for a column. A bare DECIMAL means DECIMAL(38,18), unless the table uses the
// 1.0 DECIMAL.
func (t targetTypes) declaredType(picked pick) value.Type {
	declared := value.ParseType(picked.declared.Type)
	if declared == oldDecimal && !t.decimalIsOld {
		return value.Type{Kind: value.Decimal, Size: value.MaxPrecision, Scale: value.MaxScale}
	}
	return declared
}

func (b *builder) checkDecimal(picked pick, added TargetColumn) {
	if b.types.decimalIsOld && added.Type.Kind == value.Decimal && added.Type != oldDecimal {
		b.problems.Add(picked.path, "%s has the 1.0 edition's DECIMAL, and the two kinds cannot share a table. Give %s the type DECIMAL, with no size.", b.plan.Target.Name, added.Name)
	}
}
