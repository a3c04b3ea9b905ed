package app

import (
	"maps"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

// lasting returns the decisions to ignore a column or to follow it to a new name that no later one has undone.
func lasting(approvals plan.Approvals) (standing []plan.Decision) {
	for _, decision := range approvals.Decisions {
		standing = slices.DeleteFunc(standing, func(earlier plan.Decision) bool { return strings.EqualFold(earlier.Column, decision.Column) })
		if decision.Action == plan.Ignore || decision.Action == plan.FollowRename {
			standing = append(standing, decision)
		}
	}
	return standing
}

// portable returns a definition that by itself keeps out the columns which its job was told to ignore, and has its rules
// for the new names that it has followed, since a job that is made from it has none of the decisions.
func portable(definition spec.Job, approvals plan.Approvals) spec.Job {
	source := &definition.Source
	for _, decision := range lasting(approvals) {
		if decision.Action == plan.FollowRename {
			carryRules(source, decision.Column, decision.NewName)
		} else if len(source.Columns) == 0 && !hasRule(source.Exclude, decision.Column) {
			// A list of columns would keep it out already.
			source.Exclude = append(slices.Clip(source.Exclude), decision.Column)
		}
	}
	return definition
}

func carryRules(source *spec.Source, old, renamed string) {
	if plan.IsHidden(*source, plan.SourceColumn{Name: old}) && !plan.IsHidden(*source, plan.SourceColumn{Name: renamed}) {
		source.Exclude = append(slices.Clip(source.Exclude), renamed)
	}
	if mask := plan.MaskOf(*source, old); mask != "" && mask != plan.MaskOf(*source, renamed) {
		source.Mask = maps.Clone(source.Mask)
		source.Mask[renamed] = mask
	}
}

// approvalsElsewhere returns what a job knows of its columns once it reads another table, which may be the same one on a
// replica. All are approved, but for those of a name that the job ignores or holds back, and followed renames still hold.
func approvalsElsewhere(job models.Job, columns []string) plan.Approvals {
	held := func(name string) bool {
		return slices.ContainsFunc(job.Changes, func(change plan.ColumnChange) bool {
			return change.Kind == plan.Added && strings.EqualFold(change.Column, name)
		})
	}
	approvals := plan.Approvals{Baseline: slices.DeleteFunc(columns, held), Decisions: lasting(job.Approvals)}
	// A baseline has each column by the name that the job knows it by.
	for _, decision := range slices.Backward(approvals.Decisions) {
		if at := slices.Index(approvals.Baseline, decision.NewName); at >= 0 && !hasRule(approvals.Baseline, decision.Column) {
			approvals.Baseline[at] = decision.Column
		}
	}
	return approvals
}

func columnNames(table plan.SourceTable) (names []string) {
	for _, column := range table.Columns {
		names = append(names, column.Name)
	}
	return names
}
