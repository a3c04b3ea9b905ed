package source

import (
	"cmp"
	"maps"
	"slices"
	"strings"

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
	job = withoutConfirmed(job, view.Name.Table)
	return cmp.Or(plan.CheckRulesFollowed(job, copied), plan.CheckRulesFollowed(job, inTheClear))
}

// withoutConfirmed drops each rule that the job also has with the view's name before it.
func withoutConfirmed(job spec.Source, view string) spec.Source {
	all := slices.AppendSeq(slices.Clone(job.Exclude), maps.Keys(job.Mask))
	confirmed := func(rule string) bool {
		return slices.ContainsFunc(all, func(other string) bool { return strings.EqualFold(other, view+"."+rule) })
	}
	job.Exclude, job.Mask = slices.DeleteFunc(slices.Clone(job.Exclude), confirmed), maps.Clone(job.Mask)
	maps.DeleteFunc(job.Mask, func(rule string, _ spec.Mask) bool { return confirmed(rule) })
	return job
}
