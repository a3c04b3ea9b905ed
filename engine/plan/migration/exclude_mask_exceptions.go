package migration

import (
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/spec"
)

// SetColumn copies, masks or excludes one column of one table. A wider rule that matches the column is kept and gets an exception,
// so that it still applies to other tables and to columns that are added later.
func (t *Table) SetColumn(source *spec.MigrationSource, column string, copied bool, mask spec.Mask) {
	own := policy.AsRule(t.Name + "." + column)
	for rule, spared := range source.Except {
		if source.Except[rule] = without(spared, []string{own}); len(source.Except[rule]) == 0 {
			delete(source.Except, rule)
		}
	}
	if !copied {
		isExcluded := slices.ContainsFunc(t.exclusions, func(rule jobRule) bool { return t.prefixNamed(rule, column) == column })
		if !isExcluded {
			AddRule(source, own, "")
		}
		return
	}
	for _, rule := range t.exclusions {
		t.exempt(source, rule, column, "")
	}
	if mask != "" {
		AddRule(source, own, mask)
		return
	}
	for _, rule := range t.masks {
		t.exempt(source, rule, column, t.plan.Definition.Source.Mask[rule.rule])
	}
}

// prefixNamed returns the shortest prefix of a dotted path that a rule matches, or "". It ignores the rule's exceptions.
func (t *Table) prefixNamed(rule jobRule, path string) string {
	source := t.Job.Source
	source.Except = nil
	return policy.For(source).PrefixNamed(rule.pattern, path)
}

// exempt stops a rule from applying to a column. If that would also expose other fields, each of them gets its own rule. For
// example, exempting contact.city from the rule contact adds a rule for contact.street.
func (t *Table) exempt(source *spec.MigrationSource, rule jobRule, column string, mask spec.Mask) {
	prefix := t.prefixNamed(rule, column)
	if prefix == "" {
		return
	}
	lifted := policy.AsRule(t.Name + "." + prefix)
	isOwn := strings.EqualFold(rule.rule, lifted)
	if isOwn {
		RemoveRule(source, rule.rule)
	} else {
		if source.Except == nil {
			source.Except = spec.Exceptions{}
		}
		source.Except[rule.rule] = union(source.Except[rule.rule], []string{lifted})
	}
	for _, field := range t.Shape.Fields() {
		named := t.prefixNamed(rule, field.Name)
		isTicked := field.Name == column || strings.HasPrefix(field.Name, column+".")
		// isRuled is false for a field that the user has already exempted, which must stay exempt.
		isRuled := t.matches(rule.pattern, field.Name)
		if !isTicked && isRuled && (named == prefix || isOwn) {
			AddRule(source, policy.AsRule(t.Name+"."+field.Name), mask)
		}
	}
}

// exceptions returns the migration's rule exceptions that apply to this table, in the form that its job needs. A rule that the
// table's override repeats gets no exceptions.
func (t *Table) exceptions(override spec.Source) (found spec.Exceptions) {
	for _, rule := range slices.Concat(t.exclusions, t.masks) {
		var spared []string
		for _, exception := range t.plan.Definition.Source.Except[rule.rule] {
			spared = append(spared, t.exceptionForJob(exception)...)
		}
		if len(spared) == 0 || slices.Contains(override.Exclude, rule.pattern) || override.Mask[rule.pattern] != "" {
			continue
		}
		if found == nil {
			found = spec.Exceptions{}
		}
		found[rule.pattern] = slices.Compact(spared)
	}
	return found
}

// exceptionForJob rewrites a migration's exception for the table's job, replacing a shard group's name with a shard's name, which
// the job knows. It returns nil if the exception is about another table.
func (t *Table) exceptionForJob(exception string) (rewritten []string) {
	if len(t.Shards) > 0 {
		for column := range policy.ColumnsIn(exception, t.Name) {
			rewritten = append(rewritten, t.Shards[0].Table+"."+column)
		}
	}
	tables := []string{t.Name}
	for _, shard := range t.Shards {
		tables = append(tables, shard.Table)
	}
	for _, column := range t.Shape.Columns {
		for _, origin := range column.Origins {
			tables = append(tables, origin.Table)
		}
	}
	isFor := func(table string) bool { return len(slices.Collect(policy.ColumnsIn(exception, table))) > 0 }
	first, _, dotted := strings.Cut(exception, ".")
	startsWithFirst := func(field plan.SourceColumn) bool { return strings.HasPrefix(field.Name+".", first+".") }
	isPath := slices.ContainsFunc(t.Shape.Fields(), startsWithFirst)
	if !dotted || isPath || slices.ContainsFunc(tables, isFor) {
		rewritten = append(rewritten, exception)
	}
	return rewritten
}

// sparedFrom returns the first of the migration's exclude and mask rules that has an exception for a column, or "".
func (t *Table) sparedFrom(column string) string {
	for _, rule := range slices.Concat(t.exclusions, t.masks) {
		if policy.For(t.Job.Source).HasException(rule.pattern, column) {
			return rule.rule
		}
	}
	return ""
}
