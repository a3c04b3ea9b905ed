package handlers

import (
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

// withOldColumnNames returns a source table with each renamed column under its old name. A job that has followed a rename still uses the
// old name in its definition, masks and exclusions.
func withOldColumnNames(job models.Job, table plan.SourceTable) plan.SourceTable {
	known := table
	known.Columns = slices.Clone(table.Columns)
	for _, decision := range slices.Backward(job.Approvals.Decisions) {
		if now, ok := job.Approvals.Resolve(table, decision.Column); ok && decision.Action == plan.FollowRename {
			at := slices.IndexFunc(table.Columns, func(column plan.SourceColumn) bool { return column.Name == now.Name })
			known.Columns[at].Name = decision.Column
		}
	}
	return known
}

// copiesUnlisted reports whether a job copies a column that source.columns does not list. A column that was added after the job
// was created waits for approval, and saving the form must not approve it by accident.
func copiesUnlisted(job models.Job, source spec.Source, column string) bool {
	same := func(name string) bool { return strings.EqualFold(name, column) }
	var decided plan.Action
	for _, decision := range job.Approvals.Decisions {
		if same(decision.Column) {
			decided = decision.Action
		}
	}
	awaitsDecision := func(change plan.ColumnChange) bool { return change.Kind != plan.Wider && same(change.Column) }
	switch {
	case decided == plan.Ignore || slices.ContainsFunc(job.Changes, awaitsDecision):
		return false
	case len(job.Approvals.Baseline) == 0 || slices.ContainsFunc(job.Approvals.Baseline, same):
		return len(source.Columns) == 0
	}
	return decided != "" || job.State.HasLoaded(column) || job.Spec.NewColumns == spec.FollowNewColumns
}
