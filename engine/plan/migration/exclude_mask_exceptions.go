package migration

import (
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/spec"
)

// Rules are those of a migration's exclude and mask rules that could match a column of one table.
type Rules struct {
	table *Candidate
	// source is that of the table's job, and definition that of the migration.
	source            *spec.Source
	definition        *spec.MigrationSource
	exclusions, masks []jobRule
}

// SetColumn copies, masks or excludes one column of one table. A wider rule that matches the column is kept and gets an exception,
// so that it still applies to other tables and to columns that are added later.
func (r Rules) SetColumn(source *spec.MigrationSource, column string, copied bool, mask spec.Mask) {
	own := policy.AsRule(r.table.Name + "." + column)
	for rule, spared := range source.Except {
		if source.Except[rule] = without(spared, []string{own}); len(source.Except[rule]) == 0 {
			delete(source.Except, rule)
		}
	}
	if !copied {
		isExcluded := slices.ContainsFunc(r.exclusions, func(rule jobRule) bool { return r.prefixNamed(rule, column) == column })
		if !isExcluded {
			AddRule(source, own, "")
		}
		return
	}
	for _, rule := range r.exclusions {
		r.exempt(source, rule, column, "")
	}
	if mask != "" {
		AddRule(source, own, mask)
		return
	}
	for _, rule := range r.masks {
		r.exempt(source, rule, column, r.definition.Mask[rule.rule])
	}
}

// prefixNamed returns the shortest prefix of a dotted path that a rule matches, or "". It ignores the rule's exceptions.
func (r Rules) prefixNamed(rule jobRule, path string) string {
	source := *r.source
	source.Except = nil
	return policy.For(source).PrefixNamed(rule.pattern, path)
}

// exempt stops a rule from applying to a column. If that would also expose other fields, each of them gets its own rule. For
// example, exempting contact.city from the rule contact adds a rule for contact.street.
func (r Rules) exempt(source *spec.MigrationSource, rule jobRule, column string, mask spec.Mask) {
	prefix := r.prefixNamed(rule, column)
	if prefix == "" {
		return
	}
	lifted := policy.AsRule(r.table.Name + "." + prefix)
	isOwn := strings.EqualFold(rule.rule, lifted)
	if isOwn {
		RemoveRule(source, rule.rule)
	} else {
		if source.Except == nil {
			source.Except = spec.Exceptions{}
		}
		source.Except[rule.rule] = union(source.Except[rule.rule], []string{lifted})
	}
	for _, field := range r.table.Shape.Fields() {
		named := r.prefixNamed(rule, field.Name)
		isTicked := field.Name == column || strings.HasPrefix(field.Name, column+".")
		// isRuled is false for a field that the user has already exempted, which must stay exempt.
		isRuled := r.matches(rule.pattern, field.Name)
		if !isTicked && isRuled && (named == prefix || isOwn) {
			AddRule(source, policy.AsRule(r.table.Name+"."+field.Name), mask)
		}
	}
}

// exceptions returns the migration's rule exceptions that apply to this table, in the form that its job needs. A rule that the
// table's override repeats gets no exceptions.
func (r Rules) exceptions(override spec.Source) (found spec.Exceptions) {
	for _, rule := range slices.Concat(r.exclusions, r.masks) {
		var spared []string
		for _, exception := range r.definition.Except[rule.rule] {
			spared = append(spared, r.exceptionForJob(exception)...)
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
func (r Rules) exceptionForJob(exception string) (rewritten []string) {
	if len(r.table.Shards) > 0 {
		for column := range policy.ColumnsIn(exception, r.table.Name) {
			rewritten = append(rewritten, r.table.Shards[0].Table+"."+column)
		}
	}
	tables := []string{r.table.Name}
	for _, shard := range r.table.Shards {
		tables = append(tables, shard.Table)
	}
	for _, column := range r.table.Shape.Columns {
		for _, origin := range column.Origins {
			tables = append(tables, origin.Table)
		}
	}
	isFor := func(table string) bool { return len(slices.Collect(policy.ColumnsIn(exception, table))) > 0 }
	first, _, dotted := strings.Cut(exception, ".")
	startsWithFirst := func(field plan.SourceColumn) bool { return strings.HasPrefix(field.Name+".", first+".") }
	isPath := slices.ContainsFunc(r.table.Shape.Fields(), startsWithFirst)
	if !dotted || isPath || slices.ContainsFunc(tables, isFor) {
		rewritten = append(rewritten, exception)
	}
	return rewritten
}

// sparedFrom returns the first of the migration's exclude and mask rules that has an exception for a column, or "".
func (r Rules) sparedFrom(column string) string {
	for _, rule := range slices.Concat(r.exclusions, r.masks) {
		if policy.For(*r.source).HasException(rule.pattern, column) {
			return rule.rule
		}
	}
	return ""
}

func (r Rules) excludedBy(column plan.SourceColumn, verdict policy.Verdict) string {
	for _, rule := range slices.Concat(r.exclusions, r.masks) {
		if verdict.Derived && rule.pattern == verdict.Rule {
			return rule.rule
		}
	}
	return r.ruleFor(r.exclusions, column.Name)
}

// ruleFor returns a migration rule that matches a column. It prefers a wildcard rule, since that match is the harder one for a user
// to spot. It returns "" if only the table's own settings match the column.
func (r Rules) ruleFor(rules []jobRule, column string) (found string) {
	for _, rule := range rules {
		if r.matches(rule.pattern, column) && (found == "" || spec.IsPattern(rule.rule)) {
			found = rule.rule
		}
	}
	return found
}

func (r Rules) matches(pattern, column string) bool {
	return policy.For(*r.source).Names(pattern, column)
}
