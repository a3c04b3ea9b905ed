package engine

import (
	"cmp"
	"context"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

const sampleRows = 200

// choice is the mode, time columns and units that were detected for a job which leaves them open (mode auto, or a time column with
// no unit). It is stored and reused until the job is edited, so that new data cannot change how the job behaves.
type choice struct {
	For     declared        `json:"declared"`
	Mode    spec.Mode       `json:"mode"`
	Created spec.TimeColumn `json:"created,omitzero"`
	Updated spec.TimeColumn `json:"updated,omitzero"`
	Reason  i18n.Text       `json:"reason,omitzero"`
}

// declared is the part of a job's own settings on which a choice depends.
type declared struct {
	Mode    spec.Mode       `json:"mode"`
	Key     string          `json:"key,omitempty"`
	Created spec.TimeColumn `json:"created,omitzero"`
	Updated spec.TimeColumn `json:"updated,omitzero"`
}

func declaredIn(job spec.Job) declared {
	return declared{job.Mode, strings.Join(job.Key, ","), job.Created, job.Updated}
}

// applyTo returns the job with the stored choice filled in, unless the job was edited since. The choice may be nil.
func (c *choice) applyTo(job spec.Job) spec.Job {
	if c != nil && (c.For == declaredIn(job) || job.Mode == spec.Auto) {
		job.Mode, job.Created, job.Updated = c.Mode, c.Created, c.Updated
	}
	return job
}

// resolver detects the mode, time columns and units that a job leaves open.
type resolver struct{ *run }

// Propose suggests a mode, key and time columns for a table of src. It never reads what selection excludes or masks.
func Propose(
	ctx context.Context, src source.Source, connection spec.Connection, selection spec.Source, table plan.SourceTable,
) (plan.Proposal, error) {
	rows, err := sample(ctx, src, selection, table, plan.WorthSampling(selection, table))
	return plan.Propose(selection, table, rows, connection.Zone()), err
}

func sample(
	ctx context.Context, src source.Source, selection spec.Source, table plan.SourceTable, columns []plan.SourceColumn,
) ([][]any, error) {
	if len(columns) == 0 {
		return nil, nil
	}
	query := source.Query{Table: table, Hidden: plan.HiddenColumns(selection, table)}
	for _, column := range columns {
		query.Columns = append(query.Columns, column.Name)
	}
	return src.Sample(ctx, query, sampleRows)
}

// resolveTimes fills in the job's mode and time columns, and checks each column's unit against sampled values.
func (r resolver) resolveTimes(ctx context.Context) error {
	job := &r.Job
	*job = r.declared
	if job.Mode == spec.Replace || job.Mode == spec.Append && job.Created.Column == "" {
		return nil
	}
	declared := declaredIn(r.declared)
	chosen := r.state.Chosen
	if chosen == nil || chosen.For != declared || job.Mode == spec.Auto && !r.stillUsable(chosen) {
		chosen = &choice{For: declared, Mode: job.Mode, Created: job.Created, Updated: job.Updated}
		if job.Mode == spec.Auto {
			if err := r.chooseMode(ctx, chosen); err != nil {
				return err
			}
		}
	}
	job.Mode, r.reason = chosen.Mode, chosen.Reason
	updated := &chosen.Updated
	// A merge does not need its update time column, so it can go on after that column has been dropped from the source.
	if _, found := r.Approvals.Resolve(r.table, updated.Column); !found && r.Approvals.GivesNull(updated.Column) {
		updated = &spec.TimeColumn{}
	}
	err := cmp.Or(r.resolveUnit(ctx, "created", &chosen.Created), r.resolveUnit(ctx, "updated", updated))
	job.Created, job.Updated, r.state.Chosen = chosen.Created, *updated, chosen
	if err == nil && job.Mode == spec.Merge && job.Deletes == "" {
		var problems fault.Fields
		problems.Include("deletes", spec.ErrDeletesUndecided())
		return problems.Err()
	}
	return err
}

// stillUsable reports whether the stored choice of mode auto is still valid. It is not if a column that it relies on has since been
// excluded or masked, or if the job now has a setting that needs a merge.
func (r resolver) stillUsable(chosen *choice) bool {
	for _, declared := range []spec.TimeColumn{chosen.Created, chosen.Updated} {
		column, found := r.table.Column(declared.Column)
		if found && (plan.IsHidden(r.Job.Source, column) || plan.MaskOf(r.Job.Source, column.Name) != "") {
			return false
		}
	}
	if chosen.Mode != spec.Merge {
		return r.whyMerge().IsZero()
	}
	return plan.UnusableKeyColumn(r.Job.Source, r.table, r.key()) == ""
}

// whyMerge returns a reason if the job has a setting that a full copy would ignore, such as `deletes: keep`. Mode auto then merges
// even though the table has no update time.
func (r resolver) whyMerge() i18n.Text {
	hasKey := len(r.key()) > 0 && plan.UnusableKeyColumn(r.Job.Source, r.table, r.key()) == ""
	switch {
	case r.Job.Changes != "" && hasKey:
		return plan.MergedByLog()
	case r.Job.Target.Delta:
		return plan.MergedIntoDelta()
	case hasKey && r.keepsDeleted():
		return i18n.New("It has a key, and deleted rows are to stay, which a full copy would not let them.")
	}
	return i18n.Text{}
}

func (r resolver) keepsDeleted() bool {
	return r.Job.Deletes == spec.KeepDeleted || r.Job.Deletes == spec.MarkDeleted
}

func (r resolver) key() []string {
	if len(r.Job.Key) > 0 {
		return r.Job.Key
	}
	return r.table.Key
}

func (r resolver) chooseMode(ctx context.Context, chosen *choice) error {
	table := r.table
	table.Key = r.key()
	proposal, err := Propose(ctx, r.source, r.Source, r.Job.Source, table)
	if err != nil {
		return err
	}
	chosen.Mode, chosen.Reason = proposal.Mode, proposal.Reason
	if chosen.Updated.Column != "" && len(proposal.Key) > 0 {
		chosen.Mode = spec.Merge
		chosen.Reason = i18n.New("It has a key, and %s looks like an update time, so its rows are compared and only changes are merged.", chosen.Updated.Column)
	}
	if why := r.whyMerge(); !why.IsZero() && chosen.Mode != spec.Merge {
		chosen.Mode, chosen.Reason = spec.Merge, why
	}
	// A table that was loaded with no partitions cannot gain them.
	if loaded := r.state.Target.Contract; loaded != nil && !loaded.ByTime {
		proposal.Created = spec.TimeColumn{}
	}
	if chosen.Mode == spec.Merge {
		chosen.Created, chosen.Updated = cmp.Or(chosen.Created, proposal.Created), cmp.Or(chosen.Updated, proposal.Updated)
	}
	if chosen.Mode != spec.Merge || !r.stillUsable(chosen) {
		chosen.Mode, chosen.Created, chosen.Updated = spec.Replace, spec.TimeColumn{}, spec.TimeColumn{}
	}
	if chosen.Mode == spec.Merge && r.Job.FiltersByDate() && r.Job.Deletes != spec.KeepDeleted {
		return fault.At("mode", "The filter has a date parameter, so choose the mode yourself.")
	}
	if chosen.Mode == spec.Replace && r.keepsDeleted() {
		chosen.Reason = i18n.New("%s With no usable key, rows that the source deletes cannot be kept.", chosen.Reason)
	}
	r.log.Log(Info, i18n.New("Mode %s chose %s. %s", spec.Auto, chosen.Mode, chosen.Reason))
	return nil
}

// resolveUnit detects a time column's unit from sampled values if the job gives none. If the job gives one, it fails when the
// values contradict that unit.
func (r resolver) resolveUnit(ctx context.Context, path string, declared *spec.TimeColumn) error {
	if declared.Column == "" {
		return nil
	}
	column, err := plan.TimeColumnOf(r.Job.Source, r.table, r.Approvals, path, declared.Column)
	// Once pushed events have been loaded, the unit is not checked again: a small batch of events with bad times must not stop the
	// stream. Those events go to partition 00000000.
	isExpected := r.Source.Driver().Events && declared.Unit != "" && len(r.state.Target.Loaded) > 0
	if err != nil || column.Kind.IsTime() || isExpected {
		return err
	}
	rows, err := sample(ctx, r.source, r.Job.Source, r.table, []plan.SourceColumn{column})
	if err != nil {
		return err
	}
	tally := plan.NewUnitTally(plan.NewTimeField(column, declared.Unit, r.ScheduledAt.Location()))
	for _, row := range rows {
		tally.Add(row[0])
	}
	if declared.Unit != "" {
		return tally.Err(path)
	}
	if declared.Unit = tally.Other(); declared.Unit == "" && !tally.Blank() {
		return fault.At(path+".column", "The values of %s do not look like times in any unit. Choose another column, or give its unit.", column.Name)
	}
	return nil
}
