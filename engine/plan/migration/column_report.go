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

// Fate is what a migration does with a column.
type Fate string

// The fates of a column. Only Copied, Trimmed and Masked columns reach the target.
const (
	Copied Fate = "copied"
	// Trimmed is a JSON column that is copied with some keys excluded or masked. Only Table.Report uses this fate.
	Trimmed   Fate = "trimmed"
	Masked    Fate = "masked"
	Excluded  Fate = "excluded"
	Protected Fate = "protected"
	// HeldBack is a column that is not copied because it is new and not yet approved, or because the job lists its columns without
	// it.
	HeldBack Fate = "held_back"
)

// Leaves reports whether anything of the column reaches the target.
func (f Fate) Leaves() bool { return f == Copied || f == Trimmed || f == Masked }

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

func (t *Table) fate(column plan.SourceColumn) Fate {
	switch verdict := t.decide(column); {
	case isInner(column):
		return t.innerFate(column)
	case column.Protected || column.Untraced:
		return Protected
	case verdict.Excluded:
		return Excluded
	case (t.Member != nil || len(t.Job.Source.Columns) > 0) && t.isHeldBack(column):
		return HeldBack
	case verdict.Mask != "":
		return Masked
	}
	return Copied
}

func (t *Table) isHeldBack(column plan.SourceColumn) bool {
	if len(t.Job.Source.Columns) == 0 && slices.Contains(t.Member.Approvals.Baseline, column.Name) {
		return false
	}
	built, err := t.build()
	awaitsDecision := slices.ContainsFunc(built.Changes, func(change plan.ColumnChange) bool {
		return change.Column == column.Name && change.Kind != plan.Wider
	})
	isUnread := err == nil && !slices.Contains(built.Reads, column.Name)
	return awaitsDecision || isUnread
}

// Named lists the names of the table's columns that have any of the given fates, such as Excluded or Masked.
func (t *Table) Named(fates ...Fate) []string {
	var names []string
	for _, column := range t.Shape.Columns {
		if slices.Contains(fates, t.fate(column)) {
			names = append(names, column.Name)
		}
	}
	return names
}

// Fates counts the table's columns by what becomes of them.
func (t *Table) Fates() map[Fate]int {
	counts := map[Fate]int{}
	for _, column := range t.Shape.Columns {
		counts[t.fate(column)]++
	}
	return counts
}

// Columns says what becomes of each of the table's columns.
func (t *Table) Columns() []Column { return t.describe(t.Shape.Columns) }

// Report lists each column, followed by the excluded or masked JSON keys inside it. Fields that belong to no column, and computed
// columns, come last.
func (t *Table) Report() (lines []Column) {
	columns, inside := t.Columns(), map[int][]Column{}
	for _, field := range t.describe(t.Shape.Inner) {
		if field.Fate != Excluded && field.Fate != Masked {
			continue
		}
		at, target := slices.IndexFunc(columns, field.isInside), t.Job.Source.RemainingColumn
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
	return slices.Concat(lines, inside[-1], t.computedColumns())
}

func (c Column) isInside(holder Column) bool {
	return holder.Target != "" && c.Type == plan.InnerField && strings.HasPrefix(c.Name, holder.Name+".")
}

func (t *Table) describe(fields []plan.SourceColumn) []Column {
	targets := map[string]string{}
	built, _ := t.build()
	for _, field := range built.Fields {
		targets[field.Source.Name] = field.Target.Name
	}
	columns := make([]Column, len(fields))
	for i, source := range fields {
		column := Column{SourceColumn: source, Fate: t.fate(source), Finding: t.finding(source), Target: targets[source.Name]}
		switch verdict := t.decide(source); column.Fate {
		case Excluded:
			column.Rule, column.Derived = t.excludedBy(source, verdict), verdict.Derived
		case Masked:
			column.Rule, column.Mask = cmp.Or(t.ruleFor(t.masks, source.Name), t.ruleFor(t.masks, verdict.Rule)), verdict.Mask
		}
		if len(t.Job.Source.Except) > 0 {
			column.SparedFrom = t.sparedFrom(source.Name)
		}
		columns[i] = column
	}
	return columns
}

func (t *Table) decide(column plan.SourceColumn) policy.Verdict {
	var approvals plan.Approvals
	if t.Member != nil {
		approvals = t.Member.Approvals
	}
	return approvals.Decide(policy.For(t.Job.Source), t.Shape, column)
}

func (t *Table) excludedBy(column plan.SourceColumn, verdict policy.Verdict) string {
	for _, rule := range slices.Concat(t.exclusions, t.masks) {
		if verdict.Derived && rule.pattern == verdict.Rule {
			return rule.rule
		}
	}
	return t.ruleFor(t.exclusions, column.Name)
}

// ruleFor returns a migration rule that matches a column. It prefers a wildcard rule, since that match is the harder one for a user
// to spot. It returns "" if only the table's own settings match the column.
func (t *Table) ruleFor(rules []jobRule, column string) (found string) {
	for _, rule := range rules {
		if t.matches(rule.pattern, column) && (found == "" || spec.IsPattern(rule.rule)) {
			found = rule.rule
		}
	}
	return found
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
