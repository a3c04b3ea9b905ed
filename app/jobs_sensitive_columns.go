package app

import (
	"context"
	"slices"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/policy/sensitive"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

// Screen reports which of a table's columns, and which JSON keys inside them, look sensitive. For a new job, it also samples the
// values of the columns that would be copied unmasked. If sampling fails, it judges by names and comments alone.
//
// opened is the job that is being edited or copied, if any. That job's source may have columns that nobody has approved, so
// Screen reads no values, and uses the findings of the job's runs instead.
func (s Jobs) Screen(ctx context.Context, opened models.Job, selection spec.Source, table plan.SourceTable) (findings []sensitive.Finding) {
	var screen sensitive.Screen
	for _, column := range table.Fields() {
		if finding := plan.Judge(&screen, table.Name.Table, column); finding.Found() {
			findings = append(findings, finding)
		}
	}
	if opened.Spec.Name != "" {
		return sensitive.Merge(foundByRuns(&screen, opened, selection), findings)
	}
	selection.Where, selection.Columns, selection.RemainingColumn, selection.ShardColumn = "", nil, "", ""
	_ = s.app.withSelection(ctx, selection, func(ctx context.Context, from source.Source, connection spec.Connection) error {
		// Sampling files would mean reading all of them. The review step does that anyway.
		if connection.Type.HoldsFiles() {
			return nil
		}
		from, shape, err := engine.Select(ctx, from, connection, source.Selection{Source: selection})
		if err != nil {
			return err
		}
		sampled, err := ScreenValues(ctx, from, selection, shape)
		findings = sensitive.Merge(sampled, findings)
		return err
	})
	return findings
}

func foundByRuns(screen *sensitive.Screen, job models.Job, selection spec.Source) (findings []sensitive.Finding) {
	if !slices.Equal(job.Spec.Source.Tables(), selection.Tables()) {
		return nil
	}
	for _, exposure := range job.State.Exposures(screen, job.Spec.Source, nil) {
		findings = append(findings, exposure.Finding)
	}
	return findings
}

// ScreenValues samples a table, and returns the findings that its column names could not give: columns whose values look
// sensitive, and sensitive keys inside JSON. It includes keys that a rule already covers.
func ScreenValues(ctx context.Context, from source.Source, selection spec.Source, shape plan.SourceTable) ([]sensitive.Finding, error) {
	query, rules := source.Query{Table: shape, Hidden: plan.HiddenColumns(selection, shape)}, policy.For(selection)
	for _, column := range shape.Columns {
		if rules.Decide(column.Lineage()).Clear() {
			query.Columns = append(query.Columns, column.Name)
		}
	}
	findings, err := source.Screen(ctx, from, query, policy.Rules{})
	return slices.DeleteFunc(findings, func(finding sensitive.Finding) bool {
		return finding.By != sensitive.ByValues && slices.Contains(query.Columns, finding.Column)
	}), err
}
