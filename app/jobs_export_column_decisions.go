package app

import (
	"maps"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

// activeDecisions returns the latest decision about each column, leaving out the columns whose latest decision is to approve.
func activeDecisions(approvals plan.Approvals) (status []plan.Decision) {
	for _, decision := range approvals.Decisions {
		status = slices.DeleteFunc(status, func(earlier plan.Decision) bool { return strings.EqualFold(earlier.Column, decision.Column) })
		if decision.Action != plan.Approve {
			status = append(status, decision)
		}
	}
	return status
}

// PortableDefinition returns a job's definition with its column decisions written in as exclude and mask rules, for a copy or an
// export, which gets none of the decisions. Ignored columns are left out, and renamed columns get the exclusions and masks of their old
// names. The job must have its Source loaded.
func PortableDefinition(job models.Job) spec.Job {
	definition := job.Spec
	source := &definition.Source
	var ignored []string
	for _, decision := range activeDecisions(job.Approvals) {
		if decision.Action == plan.FollowRename {
			followRules(source, decision.Column, decision.NewName)
		} else if decision.Action == plan.Ignore && len(source.Columns) == 0 && !HasRule(source.Exclude, decision.Column) {
			// A job that lists its columns needs no exclusion, because the list already leaves the column out.
			ignored = append(ignored, decision.Column)
		}
	}
	// In nested data, excluding "name" would also remove user.name and every "name" key inside JSON. So list the wanted columns
	// instead.
	if len(ignored) > 0 && job.Source != nil && !job.Source.Type.Driver().Declared {
		source.Columns = copiedColumns(job, *source)
		if len(source.Columns) > 0 {
			definition.NewColumns = "" // an ignored field that the next sample misses would be followed in
			return definition
		}
	}
	source.Exclude = append(slices.Clip(source.Exclude), ignored...)
	return definition
}

// copiedColumns returns the columns that a job with no explicit column list copies from its source.
func copiedColumns(job models.Job, source spec.Source) (columns []spec.Column) {
	var loaded []string
	for _, column := range job.State.Loaded() {
		loaded = append(loaded, column.Source)
	}
	names := slices.Concat(job.Approvals.Baseline, loaded)
	for _, decision := range job.Approvals.Decisions {
		keptAsNull := decision.Action == plan.FillWithNull && HasRule(loaded, decision.Column)
		if decision.Action == plan.Approve || keptAsNull {
			names = append(names, decision.Column)
			continue
		}
		for i, name := range names {
			if strings.EqualFold(name, decision.Column) {
				names[i] = decision.NewName // none, unless it is followed
			}
		}
	}
	source.Exclude = slices.Concat(source.Exclude, job.Source.Spec.Protect)
	taken := map[string]bool{"": true, source.ShardColumn: true, source.RemainingColumn: true}
	for _, name := range names {
		// When columns are matched to the target by position, an excluded column must keep its place in the list.
		isListed := len(job.Spec.Target.Columns) > 0 || !plan.IsHidden(source, plan.SourceColumn{Name: name})
		if !taken[name] && isListed {
			taken[name], columns = true, append(columns, spec.Column{Name: name, Optional: job.Source.Type.Driver().Documents})
		}
	}
	return columns
}

func followRules(source *spec.Source, old, renamed string) {
	if plan.IsHidden(*source, plan.SourceColumn{Name: old}) && !plan.IsHidden(*source, plan.SourceColumn{Name: renamed}) {
		source.Exclude = append(slices.Clip(source.Exclude), renamed)
	}
	if mask := plan.MaskOf(*source, old); mask != "" && mask != plan.MaskOf(*source, renamed) {
		source.Mask = maps.Clone(source.Mask)
		source.Mask[renamed] = mask
	}
}

// ApprovalsElsewhere returns a job's column approvals after it switches to another table, such as the same table on a replica.
// All of that table's columns are approved, except those with the name of a column that is ignored or waits for a decision.
// Earlier decisions about dropped and renamed columns still apply.
func ApprovalsElsewhere(job models.Job, columns []string) plan.Approvals {
	held := func(name string) bool {
		return slices.ContainsFunc(job.Changes, func(change plan.ColumnChange) bool {
			return change.Kind == plan.Added && strings.EqualFold(change.Column, name)
		})
	}
	approvals := plan.Approvals{Baseline: slices.DeleteFunc(columns, held), Decisions: activeDecisions(job.Approvals)}
	// The baseline lists a renamed column under its old name, which is the name that the job knows.
	for _, decision := range slices.Backward(approvals.Decisions) {
		if at := slices.Index(approvals.Baseline, decision.NewName); at >= 0 && !HasRule(approvals.Baseline, decision.Column) {
			approvals.Baseline[at] = decision.Column
		}
	}
	return approvals
}

func ColumnNames(table plan.SourceTable) (names []string) {
	for _, column := range table.Columns {
		names = append(names, column.Name)
	}
	return names
}
