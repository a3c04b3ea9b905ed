package migration

import (
	"cmp"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/policy/sensitive"
	"github.com/maxsync/maxsync/engine/spec"
)

// Column is one line of a migration's column report, which says for each source column whether it is copied, masked or excluded.
type Column struct {
	plan.SourceColumn
	Fate Fate
	// Rule is the migration's rule that excludes or masks the column.
	Rule string
	// Derived is set if Rule matches not this column, but a column from which its values are computed.
	Derived bool
	// SparedFrom is a rule that has an exception for the column.
	SparedFrom string
	Mask       spec.Mask
	// Finding is zero unless the column looks sensitive.
	Finding sensitive.Finding
	// Target is the column's name in the target table, or "" if it is not copied.
	Target string
}

// Report describes each column of one table: its fate, the rule that decides it, and whether it looks sensitive.
type Report struct {
	fates     Fates
	rules     Rules
	screening Screening
}

// Columns says what becomes of each of the table's columns.
func (r Report) Columns() []Column { return r.describe(r.fates.shape.Columns) }

// Lines lists each column, followed by the excluded or masked JSON keys inside it. Fields that belong to no column, and computed
// columns, come last.
func (r Report) Lines() (lines []Column) {
	columns, inside := r.Columns(), map[int][]Column{}
	for _, field := range r.describe(r.fates.shape.Inner) {
		if field.Fate != Excluded && field.Fate != Masked {
			continue
		}
		at, target := slices.IndexFunc(columns, field.isInside), r.fates.job.Source.RemainingColumn
		if at >= 0 {
			columns[at].Fate, target = Trimmed, columns[at].Target
		}
		if field.Fate == Masked {
			field.Target = target
		}
		inside[at] = append(inside[at], field)
	}
	for at, column := range columns {
		lines = append(append(lines, column), inside[at]...)
	}
	return slices.Concat(lines, inside[-1], r.computedColumns())
}

func (c Column) isInside(holder Column) bool {
	return holder.Target != "" && c.Type == plan.InnerField && strings.HasPrefix(c.Name, holder.Name+".")
}

func (r Report) describe(fields []plan.SourceColumn) []Column {
	targets := map[string]string{}
	built, _ := r.fates.build()
	for _, field := range built.Fields {
		targets[field.Source.Name] = field.Target.Name
	}
	columns := make([]Column, len(fields))
	for i, source := range fields {
		column := Column{SourceColumn: source, Fate: r.fates.of(source), Finding: r.screening.finding(source), Target: targets[source.Name]}
		switch verdict := r.fates.decide(source); column.Fate {
		case Excluded:
			column.Rule, column.Derived = r.rules.excludedBy(source, verdict), verdict.Derived
		case Masked:
			column.Rule = cmp.Or(r.rules.ruleFor(r.rules.masks, source.Name), r.rules.ruleFor(r.rules.masks, verdict.Rule))
			column.Mask = verdict.Mask
		}
		if len(r.fates.job.Source.Except) > 0 {
			column.SparedFrom = r.rules.sparedFrom(source.Name)
		}
		columns[i] = column
	}
	return columns
}

// Locked reports whether the wizard's checkbox cannot change the column's fate, for example because the connection protects the
// column.
func (c Column) Locked() bool {
	if c.Fate == Excluded {
		return c.Derived || c.Rule == ""
	}
	return c.Fate == Protected || c.Fate == HeldBack
}

// MaskLocked reports whether the column's mask comes from the table's own settings rather than a migration rule, so that the wizard
// cannot remove it.
func (c Column) MaskLocked() bool {
	return c.Fate == Masked && c.Rule == ""
}

// Lingering names the target's columns that hold values which the column rules would now hide or mask.
func (t *Table) Lingering() []string {
	if t.Member == nil || t.NewTarget() {
		return nil
	}
	return t.Member.Holdings.Lingering(policy.For(t.Job.Source).Protecting(t.Connection().Protect), t.Member.Approvals, t.Shape)
}

// Mentions reports whether a lower-case search text matches the table's name or comment. With inColumns, column names and comments
// are searched too.
func (c Candidate) Mentions(text string, inColumns bool) bool {
	has := func(name, comment string) bool {
		matchesPattern := spec.IsPattern(text) && spec.Match(text, name)
		return matchesPattern || strings.Contains(strings.ToLower(name), text) || strings.Contains(strings.ToLower(comment), text)
	}
	if has(c.Name, c.Shape.Comment) {
		return true
	}
	columnHas := func(column plan.SourceColumn) bool { return has(column.Name, column.Comment) }
	return inColumns && slices.ContainsFunc(c.Shape.Columns, columnHas)
}
