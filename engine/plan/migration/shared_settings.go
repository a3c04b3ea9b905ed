package migration

import (
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
)

// This file adapts the settings that a migration shares among its jobs, where they do not suit every job.

// dropUnusedShared removes inherited settings that the job's mode does not use, so that changing them in the migration does not
// mark this job as changed.
func (t *Table) dropUnusedShared(own spec.Override) {
	var unused []spec.Setting
	switch t.Job.Mode {
	case spec.Replace, spec.Append:
		unused = []spec.Setting{"overlap", "reread_days", "target.delta"}
	case spec.Window:
		unused = []spec.Setting{"reread_days"}
	}
	t.Job.Take(spec.Job{}, slices.DeleteFunc(unused, func(key spec.Setting) bool { return slices.Contains(own.Settings(), key) })...)
}

// upstreamsOf returns the upstream jobs of one job in the migration. If the migration's after list names some of its own jobs,
// those jobs wait only for the outside entries, because otherwise they would wait for each other.
func (p *Plan) upstreamsOf(job string) spec.Names {
	after := slices.Clone(p.Definition.After)
	if !slices.ContainsFunc(after, func(name string) bool { return strings.EqualFold(name, job) }) {
		return after
	}
	return slices.DeleteFunc(after, func(name string) bool {
		return slices.ContainsFunc(p.Tables, func(t *Table) bool { return strings.EqualFold(p.jobName(t), name) })
	})
}

func computedProblem(source spec.Source, shape plan.SourceTable) i18n.Text {
	for _, name := range source.ComputedNames() {
		if _, taken := shape.Column(name); taken {
			return i18n.New("It has a column %s already, so a computed column cannot have that name.", name)
		}
	}
	return i18n.Text{}
}

// computedColumns returns a report line for each computed column of the job. The line shows the column's expression in place of a
// type.
func (r Report) computedColumns() (columns []Column) {
	source := r.fates.job.Source
	for _, name := range source.ComputedNames() {
		column := Column{SourceColumn: plan.SourceColumn{Name: name, Type: "= " + source.Computed[name]}, Fate: Copied, Target: name}
		switch verdict := policy.For(source).Of(name); {
		case verdict.Excluded:
			column.Fate, column.Rule, column.Target = Excluded, verdict.Rule, ""
		case verdict.Mask != "":
			column.Fate, column.Rule, column.Mask = Masked, verdict.Rule, verdict.Mask
		}
		columns = append(columns, column)
	}
	return columns
}

// computedRemark returns a SQL comment for the DDL preview, which lists the computed columns that the preview omits because their
// types are not known yet.
func computedRemark(source spec.Source) string {
	names := source.ComputedNames()
	if len(names) == 0 {
		return ""
	}
	return "-- The first run also creates these computed columns, with the types that the source gives them: " + strings.Join(names, ", ") + "\n"
}
