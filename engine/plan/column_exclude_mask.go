package plan

import (
	"maps"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/i18n"
)

// IsHidden reports whether a job must never read a column.
func IsHidden(source spec.Source, column SourceColumn) bool {
	return policy.For(source).Decide(column.Lineage()).Hidden()
}

// Decide applies a job's exclude and mask rules to a column. If the column was renamed in the source, rules for its earlier names still
// apply.
func (a Approvals) Decide(rules policy.Rules, table SourceTable, column SourceColumn) policy.Verdict {
	verdict := rules.Decide(column.Lineage())
	for _, decision := range a.Decisions {
		if decision.Action != FollowRename {
			continue
		}
		if now, found := a.Resolve(table, decision.Column); found && now.Name == column.Name {
			verdict = rules.Of(decision.Column).Or(verdict)
		}
	}
	return verdict
}

// HiddenColumns names the columns of a table that a job must never read.
func HiddenColumns(source spec.Source, table SourceTable) []string {
	var hidden []string
	for _, column := range table.Columns {
		if IsHidden(source, column) {
			hidden = append(hidden, column.Name)
		}
	}
	return hidden
}

func matches(source spec.Source, patterns spec.ColumnPatterns, column string) bool {
	return policy.For(source).Protecting(patterns).Of(column).Protected
}

// MaskOf returns the mask that a job puts on a column, or "".
func MaskOf(source spec.Source, column string) spec.Mask { return policy.For(source).Of(column).Mask }

// isSensitive reports whether any rule hides or masks a column name. The column need not exist any more.
func (p *picker) isSensitive(name string) bool {
	return !policy.For(p.Job.Source).Protecting(p.Protect).Of(name).Clear()
}

// mayNameKey reports whether a rule begins with the name of a column that can hold JSON, as receiver.phone does.
func mayNameKey(rule string, table SourceTable) bool {
	steps := strings.Split(rule, ".")
	return slices.ContainsFunc(steps[:len(steps)-1], func(step string) bool {
		column, found := table.Column(step)
		return found && column.Kind == Text
	})
}

// checkRules looks for exclusions and masks that match no column, because a typo in a rule would let the intended column be copied
// unmasked.
func (p *picker) checkRules(picks []pick) {
	if p.Uploaded {
		return // the upload's source has already checked the exclude and mask rules against every key in the file
	}
	shared := map[string]bool{}
	for _, rule := range p.Approvals.Shared {
		shared[rule] = true
	}
	check := func(path, pattern string) {
		named := func(name string) bool { return policy.For(p.Job.Source).Names(pattern, name) }
		if spec.IsPattern(pattern) || shared[pattern] || slices.ContainsFunc(p.Approvals.Baseline, named) ||
			slices.ContainsFunc(p.Source.Columns, func(column SourceColumn) bool { return named(column.Name) }) {
			return
		}
		for _, pick := range picks {
			if pick.mask == "" && (OneTypoApart(pattern, pick.column.Name) || SpellsPath(pattern, pick.column.Name)) {
				p.problems.Add(path, "The table has no column %s. If you meant %s, correct it: as it is, that column would be copied in the clear.", pattern, pick.column.Name)
				return
			}
		}
		switch {
		case mayNameKey(pattern, p.Source):
		case slices.ContainsFunc(p.Source.Columns, func(column SourceColumn) bool { return column.Nested }):
			p.remarks = append(p.remarks, i18n.New("The rule for %s matches no column of this table, so it holds only for keys inside JSON.", pattern))
		default:
			p.remarks = append(p.remarks, i18n.New("The rule for %s matches no column of this table.", pattern))
		}
	}
	p.problems.Include("", CheckRulesFollowed(p.Job.Source, p.Source))
	for _, pattern := range p.Job.Source.Exclude {
		check("source.exclude", pattern)
	}
	for _, pattern := range slices.Sorted(maps.Keys(p.Job.Source.Mask)) {
		check("source.mask."+pattern, pattern)
	}
}

// SpellsPath reports whether a rule equals a nested path once dots are replaced by _, as user_phone equals user.phone. Such a rule
// was probably copied from the target's column name, and does not match the source field.
func SpellsPath(rule, path string) bool {
	return len(rule) == len(path) && strings.EqualFold(strings.ReplaceAll(rule, ".", "_"), strings.ReplaceAll(path, ".", "_"))
}

// roomForMask returns the target column unchanged, unless a loaded column that is not text has a new mask. It then records that the
// target needs a rebuild, and returns the column as STRING.
func (b *builder) roomForMask(field Field, column TargetColumn) TargetColumn {
	isClear := func(written LoadedColumn) bool { return written.Target == column.Name && written.Mask == "" }
	if field.Mask == "" || column.Type.IsText() || !b.Owned || !slices.ContainsFunc(b.Written, isClear) {
		return column
	}
	b.plan.Unmaskable = append(b.plan.Unmaskable, column.Name)
	b.plan.Remarks = append(b.plan.Remarks, AwaitsRebuild(column.Name, column.Type.String()))
	column.Type = value.Type{Kind: value.String}
	return column
}

// AwaitsRebuild is the warning about a new mask on a column that was not loaded as text.
func AwaitsRebuild(column, typeName string) i18n.Text {
	return i18n.New("A mask gives text, and %s was loaded as %s. Runs stop until the target is rebuilt, which masks the loaded values and makes the column STRING.", column, typeName)
}
