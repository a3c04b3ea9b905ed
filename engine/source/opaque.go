package source

import (
	"cmp"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
)

// CheckRulesFollowed refuses a rule that a view's opaque columns could evade. That it has found a column is no proof that
// there is no other copy of it, so the plan is shown only the columns that the rules have not found.
func CheckRulesFollowed(job spec.Source, view plan.SourceTable) error {
	copied, inTheClear := plan.SourceTable{Name: view.Name}, plan.SourceTable{Name: view.Name}
	for _, column := range view.Columns {
		if plan.IsHidden(job, column) {
			continue
		}
		column.Origins = nil
		if copied.Columns = append(copied.Columns, column); plan.MaskOf(job, column.Name) == "" {
			inTheClear.Columns = append(inTheClear.Columns, column)
		}
	}
	return cmp.Or(plan.CheckRulesFollowed(job, copied), plan.CheckRulesFollowed(job, inTheClear))
}
