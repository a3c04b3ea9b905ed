package app

import (
	"context"
	"reflect"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

// DescribeFiles returns the columns of the files that a job would read, given its format and date parameters, with a proposal for
// its mode and time columns. saved is zero for a new job.
func (s Jobs) DescribeFiles(
	ctx context.Context, job spec.Job, saved models.Job,
) (table plan.SourceTable, proposal plan.Proposal, err error) {
	err = s.app.withSource(ctx, job.Source.Connection, func(ctx context.Context, from source.Source, connection spec.Connection) error {
		if err := job.Source.Format.Validate(); err != nil {
			return AtPath("source.format", err)
		}
		// The form must list every column, and the filter may be half typed, so both are ignored here.
		wanted := job.Source
		wanted.Where, wanted.Columns = "", nil
		asked := source.Selection{Source: wanted, Reviewing: true, Expand: func(text string) (string, error) {
			return params.Expand(text, job.Params, s.app.Now().In(job.Zone(connection, connection)))
		}}
		// Events are deleted from the spool once loaded, so only the saved job still knows their fields.
		if ReadsSameTables(saved.Spec.Source, wanted) {
			asked.Known = engine.KnownColumns(saved.State, saved.Approvals, saved.Spec.Source)
		}
		from, table, err = engine.Select(ctx, from, connection, asked)
		if err == nil {
			proposal, err = engine.Propose(ctx, from, connection, wanted, table)
		}
		return err
	})
	return table, proposal, err
}

// readsFilesAlike reports whether two sources read the same files with the same declared format, so that the detected format
// still applies.
func readsFilesAlike(a, b spec.Source) bool {
	return ReadsSameTables(a, b) && a.Template() == b.Template() && reflect.DeepEqual(a.Format, b.Format)
}

// saveFormat stores the detected format of a job's files in its approvals. The format is kept out of the definition, so that a
// job file which omits it still equals the saved job.
func saveFormat(tx *gorm.DB, job *models.Job, found plan.FileFormat) error {
	if reflect.DeepEqual(found, job.Approvals.Format) {
		return nil
	}
	job.Approvals.Format = found
	return tx.Model(job).Select("approvals").UpdateColumns(job).Error
}
