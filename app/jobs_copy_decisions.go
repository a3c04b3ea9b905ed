package app

import (
	"maps"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

// activeDecisions returns the decisions, other than approvals, that no later one has undone.
func activeDecisions(approvals plan.Approvals) (status []plan.Decision) {
	for _, decision := range approvals.Decisions {
		status = slices.DeleteFunc(status, func(earlier plan.Decision) bool { return strings.EqualFold(earlier.Column, decision.Column) })
		if decision.Action != plan.Approve {
			status = append(status, decision)
		}
	}
	return status
}

// PortableDefinition returns a definition that by itself keeps out the columns which its job was told to ignore, and has its rules
// for the new names that it has followed, since a job that is made from it has none of the decisions. The job has its Source loaded.
func PortableDefinition(job models.Job) spec.Job {
	definition := job.Spec
	source := &definition.Source
	var ignored []string
	for _, decision := range activeDecisions(job.Approvals) {
		if decision.Action == plan.FollowRename {
			followRules(source, decision.Column, decision.NewName)
		} else if decision.Action == plan.Ignore && len(source.Columns) == 0 && !HasRule(source.Exclude, decision.Column) {
			// A list of columns would keep it out already.
			ignored = append(ignored, decision.Column)
		}
	}
	// Where values nest, an exclusion would also take user.name with name, and the same name from inside JSON.
	if len(ignored) > 0 && job.Source != nil && !job.Source.Type.Driver().Declared {
		if source.Columns = copiedColumns(job, *source); len(source.Columns) > 0 {
			definition.NewColumns = "" // an ignored field that the next sample misses would be followed in
			return definition
		}
	}
	source.Exclude = append(slices.Clip(source.Exclude), ignored...)
	return definition
}

// copiedColumns lists what a job with no list of its own takes from its source.
func copiedColumns(job models.Job, source spec.Source) (columns []spec.Column) {
	var loaded []string
	for _, column := range job.State.Loaded() {
		loaded = append(loaded, column.Source)
	}
	names := slices.Concat(job.Approvals.Baseline, loaded)
	for _, decision := range job.Approvals.Decisions {
		if decision.Action == plan.Approve || decision.Action == plan.FillWithNull && HasRule(loaded, decision.Column) {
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
		// Columns that pair by position keep their places, hidden or not.
		if !taken[name] && (len(job.Spec.Target.Columns) > 0 || !plan.IsHidden(source, plan.SourceColumn{Name: name})) {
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

// ApprovalsElsewhere returns what a job knows of its columns once it reads another table, which may be the same one on a
// replica. All are approved, but for those of a name that the job ignores or holds back, and what was decided about gone columns still holds.
func ApprovalsElsewhere(job models.Job, columns []string) plan.Approvals {
	held := func(name string) bool {
		return slices.ContainsFunc(job.Changes, func(change plan.ColumnChange) bool {
			return change.Kind == plan.Added && strings.EqualFold(change.Column, name)
		})
	}
	approvals := plan.Approvals{Baseline: slices.DeleteFunc(columns, held), Decisions: activeDecisions(job.Approvals)}
	// A baseline has each column by the name that the job knows it by.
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
