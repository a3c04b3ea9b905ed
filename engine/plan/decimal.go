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

// chooseDecimal decides whether new DECIMAL columns use the 1.0 type or DECIMAL(p,s). Existing DECIMAL columns of the target decide
// first, then any DECIMAL(p,s) that the job declares, and otherwise the connection's type edition.
func (b *builder) chooseDecimal(picks []pick) {
	isDecimal := func(column TargetColumn) bool { return column.Type.Kind == value.Decimal }
	if columns := b.plan.Target.Columns; slices.ContainsFunc(columns, isDecimal) {
		b.decimalIsOld = HasOldDecimal(columns)
		return
	}
	b.decimalIsOld = b.Edition == spec.Types1 && !slices.ContainsFunc(picks, func(picked pick) bool {
		declared := value.ParseType(picked.declared.Type)
		return declared.Kind == value.Decimal && declared != oldDecimal
	})
}

// losslessType is like LosslessType, but uses the kind of DECIMAL (1.0, or with precision and scale) that was chosen for this
// table.
func (b *builder) losslessType(column SourceColumn, zeroDates spec.ZeroDates) value.Type {
	switch {
	case column.Kind != Decimal && column.Kind != Unsigned:
		return LosslessType(column, b.Edition, zeroDates)
	case b.decimalIsOld:
		return LosslessType(column, spec.Types1, zeroDates)
	}
	return LosslessType(column, spec.Types2, zeroDates)
}

// declaredType parses the type that the job declares for a column. A bare DECIMAL means DECIMAL(38,18), unless the table uses the
// 1.0 DECIMAL.
func (b *builder) declaredType(picked pick) value.Type {
	declared := value.ParseType(picked.declared.Type)
	if declared == oldDecimal && !b.decimalIsOld {
		return value.Type{Kind: value.Decimal, Size: value.MaxPrecision, Scale: value.MaxScale}
	}
	return declared
}

func (b *builder) checkDecimal(picked pick, added TargetColumn) {
	if b.decimalIsOld && added.Type.Kind == value.Decimal && added.Type != oldDecimal {
		b.problems.Add(picked.path, "%s has the 1.0 edition's DECIMAL, and the two kinds cannot share a table. Give %s the type DECIMAL, with no size.", b.plan.Target.Name, added.Name)
	}
}
