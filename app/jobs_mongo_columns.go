package app

import (
	"context"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

// Infer returns the columns of a source whose columns depend on the job, such as a MongoDB collection, with a proposal for its
// mode and time columns. Columns that the saved job has already seen are kept, and excluded fields are not sampled. saved is zero
// for a new job.
func (s Jobs) Infer(
	ctx context.Context, selection spec.Source, saved models.Job,
) (table plan.SourceTable, proposal plan.Proposal, err error) {
	// The form has separate fields for these two columns, so they are left out of the column list.
	selection.RemainingColumn, selection.ShardColumn = "", ""
	asked := source.Selection{Source: selection}
	if ReadsSameTables(saved.Spec.Source, selection) {
		asked.Known = engine.KnownColumns(saved.State, saved.Approvals, saved.Spec.Source)
	}
	err = s.app.withSelection(ctx, selection, func(ctx context.Context, from source.Source, connection spec.Connection) error {
		if from, table, err = engine.Select(ctx, from, connection, asked); err == nil {
			proposal, err = engine.Propose(ctx, from, connection, selection, table)
		}
		return err
	})
	return table, proposal, err
}
