package plan

import (
	"slices"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
)

// oldDecimal is the 1.0 edition's only DECIMAL. It cannot share a table with one that has a size.
var oldDecimal = value.Type{Kind: value.Decimal}

// HasOldDecimal reports whether statements about these columns must be run with the 1.0 edition's DECIMAL.
func HasOldDecimal(columns []TargetColumn) bool {
	return slices.ContainsFunc(columns, func(column TargetColumn) bool { return column.Type == oldDecimal })
}

// chooseDecimal decides the kind of every DECIMAL that the plan adds: that of those which the table has, or else that
// of a size which the job gives, or else the connection's.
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

// losslessType is LosslessType with the table's kind of DECIMAL.
func (b *builder) losslessType(column SourceColumn, zeroDates spec.ZeroDates) value.Type {
	switch {
	case column.Kind != Decimal && column.Kind != Unsigned:
		return LosslessType(column, b.Edition, zeroDates)
	case b.decimalIsOld:
		return LosslessType(column, spec.Types1, zeroDates)
	}
	return LosslessType(column, spec.Types2, zeroDates)
}

// declaredType gives a bare DECIMAL the meaning that it has in the table.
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
