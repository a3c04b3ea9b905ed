package migration

import (
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/spec"
)

// SetColumn decides what becomes of one column of one table. A rule that names it stays as it is, with an exception, and
// so goes on holding for every other table and for later columns.
func (t *Table) SetColumn(source *spec.MigrationSource, column string, copied bool, mask spec.Mask) {
	own := policy.AsRule(t.Name + "." + column)
	for rule, spared := range source.Except {
		if source.Except[rule] = without(spared, []string{own}); len(source.Except[rule]) == 0 {
			delete(source.Except, rule)
		}
	}
	if !copied {
		isExcluded := slices.ContainsFunc(t.exclusions, func(rule carried) bool { return t.prefixNamed(rule, column) == column })
		if !isExcluded {
			AddRule(source, own, "")
		}
		return
	}
	for _, rule := range t.exclusions {
		t.spare(source, rule, column, "")
	}
	if mask != "" {
		AddRule(source, own, mask)
		return
	}
	for _, rule := range t.masks {
		t.spare(source, rule, column, t.plan.Definition.Source.Mask[rule.rule])
	}
}

// prefixNamed takes no account of exceptions.
func (t *Table) prefixNamed(rule carried, path string) string {
	source := t.Job.Source
	source.Except = nil
	return policy.For(source).PrefixNamed(rule.pattern, path)
}

// spare lifts a rule from a column. Any other field that this would let through, as contact.street beside contact.city
// under the rule contact, gets a rule of its own.
func (t *Table) spare(source *spec.MigrationSource, rule carried, column string, mask spec.Mask) {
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
		// A field that an earlier tick has let through is an exception already.
		isRuled := t.matches(rule.pattern, field.Name)
		if !isTicked && isRuled && (named == prefix || isOwn) {
			AddRule(source, policy.AsRule(t.Name+"."+field.Name), mask)
		}
	}
}

// exceptions returns those of the migration's that bear on the table, as its job must write them. A rule that the table's
// override repeats has none.
func (t *Table) exceptions(override spec.Source) (found spec.Exceptions) {
	for _, rule := range slices.Concat(t.exclusions, t.masks) {
		var spared []string
		for _, exception := range t.plan.Definition.Source.Except[rule.rule] {
			spared = append(spared, t.spell(exception)...)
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

// spell writes an exception for the table's job, which knows its shards but not their group's name. It returns none for
// an exception that is about some other table.
func (t *Table) spell(exception string) (spelt []string) {
	if len(t.Shards) > 0 {
		for column := range policy.ColumnsIn(exception, t.Name) {
			spelt = append(spelt, t.Shards[0].Table+"."+column)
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
	isPath := slices.ContainsFunc(t.Shape.Fields(), func(field plan.SourceColumn) bool { return strings.HasPrefix(field.Name+".", first+".") })
	if !dotted || isPath || slices.ContainsFunc(tables, isFor) {
		spelt = append(spelt, exception)
	}
	return spelt
}

// sparedFrom returns the first of the migration's rules that has an exception for a column, or "".
func (t *Table) sparedFrom(column string) string {
	for _, rule := range slices.Concat(t.exclusions, t.masks) {
		if policy.For(t.Job.Source).Spares(rule.pattern, column) {
			return rule.rule
		}
	}
	return ""
}
