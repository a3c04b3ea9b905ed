package migration

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/policy/sensitive"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// ruleIndex finds the column rules that can apply to a table. It avoids matching thousands of rules against each of thousands of
// tables.
type ruleIndex struct {
	all, general []string
	// byTable holds the "table.column" rules, keyed by the table in lower case. patterned holds the rules with a wildcard in the
	// table, or with several dots.
	byTable   map[string][]string
	patterned []string
}

func newRuleIndex(rules []string) ruleIndex {
	index := ruleIndex{all: rules, byTable: map[string][]string{}}
	for _, rule := range rules {
		switch table, _, dotted := strings.Cut(rule, "."); {
		case !dotted:
			index.general = append(index.general, rule)
		case spec.IsPattern(table) || strings.Count(rule, ".") > 1:
			index.patterned = append(index.patterned, rule)
		default:
			index.byTable[strings.ToLower(table)] = append(index.byTable[strings.ToLower(table)], rule)
		}
	}
	return index
}

// jobRule is a migration's column rule, with the pattern that represents it in one job. The two differ for a shard group, whose
// name the job does not know.
type jobRule struct{ rule, pattern string }

// of returns the exclude and mask rules that could match a present or future column of a table.
func (x ruleIndex) of(table Candidate, except spec.Exceptions) []jobRule {
	var found []jobRule
	taken := map[jobRule]bool{}
	add := func(rule, pattern string) {
		if one := (jobRule{rule, pattern}); !taken[one] {
			taken[one], found = true, append(found, one)
		}
	}
	for _, rule := range x.general {
		add(rule, rule)
	}
	for _, shard := range table.Shards {
		x.qualified(shard.Table, func(rule, _ string) { add(rule, rule) })
	}
	x.qualified(table.Name, func(rule, column string) {
		switch {
		case table.Shards == nil:
			add(rule, rule)
		case except[column] != nil:
			add(rule, table.Shards[0].Table+"."+column) // a bare column would inherit the exceptions of the general rule with that name
		default:
			add(rule, column) // drop the group's name, which the job does not know
		}
	})
	for _, rule := range x.indirect(table) {
		add(rule, rule)
	}
	return found
}

// indirect returns the exclude and mask rules that do not name the table, but could still match its data through a view's lineage or a
// JSON path. For example, user.phone also matches the key phone in a JSON column named user. A collection or JSON column can gain any
// path, so it gets every rule.
func (x ruleIndex) indirect(table Candidate) (rules []string) {
	if table.Shape.Inferred || len(table.Shape.Inner) > 0 {
		return x.all
	}
	add := func(table string) { x.qualified(table, func(rule, _ string) { rules = append(rules, rule) }) }
	addPath := func(path string) {
		for step := range strings.SplitSeq(path, ".") {
			if step != path {
				add(step)
			}
		}
	}
	// A rule such as *.orders.phone may mean schema.table.column. Only the source knows the schema of orders, so keep the rule.
	for _, rule := range x.patterned {
		_, inSchema, _ := strings.Cut(rule, ".")
		isFor := func(name spec.TableName) bool { return len(slices.Collect(policy.ColumnsIn(inSchema, name.Table))) > 0 }
		if isFor(spec.TableName{Table: table.Name}) || slices.ContainsFunc(table.Shards, isFor) {
			rules = append(rules, rule)
		}
	}
	for _, column := range table.Shape.Columns {
		mayHaveAnyOrigin := column.Opaque && !column.Untraced
		if column.Nested || mayHaveAnyOrigin {
			return x.all
		}
		if column.Kind == plan.Text {
			add(column.Name)
		}
		addPath(column.Name)
		for _, origin := range column.Origins {
			add(origin.Table)
			addPath(origin.Column)
		}
	}
	return rules
}

func (x ruleIndex) qualified(table string, visit func(rule, column string)) {
	_, bare := spec.SplitSchema(table)
	for _, rule := range slices.Concat(x.byTable[strings.ToLower(bare)], x.patterned) {
		for column := range policy.ColumnsIn(rule, table) {
			visit(rule, column)
		}
	}
}

// RuleMatches is what one of a migration's column rules does to its tables.
type RuleMatches struct {
	Rule string
	// Mask is empty for an exclusion.
	Mask spec.Mask
	// Columns lists the columns that the rule matches, each as table.column.
	Columns []string
	// Except lists the columns that are exempt from the rule.
	Except []string
	// Finding says why the first matched column that looks sensitive does so. It is zero if none does.
	Finding sensitive.Finding
}

// Rules lists the exclusions and then the masks, each with the columns that it matches.
func (p *Plan) Rules() []RuleMatches {
	source := p.Definition.Source
	var rules []RuleMatches
	for _, rule := range source.Exclude {
		rules = append(rules, RuleMatches{Rule: rule, Except: source.Except[rule]})
	}
	for _, rule := range slices.Sorted(maps.Keys(source.Mask)) {
		rules = append(rules, RuleMatches{Rule: rule, Mask: source.Mask[rule], Except: source.Except[rule]})
	}
	p.fillMatches(rules[:len(source.Exclude)], func(t *Table) []jobRule { return t.Rules.exclusions })
	p.fillMatches(rules[len(source.Exclude):], func(t *Table) []jobRule { return t.Rules.masks })
	return rules
}

func (p *Plan) fillMatches(rules []RuleMatches, rulesOf func(*Table) []jobRule) {
	byRule := map[string]*RuleMatches{}
	for i := range rules {
		byRule[rules[i].Rule] = &rules[i]
	}
	for _, table := range p.Tables {
		fields, own := table.Shape.Fields(), policy.For(table.Job.Source)
		for _, rule := range rulesOf(table) {
			for _, column := range fields {
				if matches := byRule[rule.rule]; own.Reaches(rule.pattern, column.Lineage()) {
					matches.Columns = append(matches.Columns, table.Name+"."+column.Name)
					if !matches.Finding.Found() {
						matches.Finding = table.Screening.finding(column)
					}
				}
			}
		}
	}
}

// CheckRules rejects a new rule that matches no column, but is one typo away from the name of a column that would be copied
// unmasked.
func (p *Plan) CheckRules() error {
	var problems fault.Fields
	for _, rule := range p.Rules() {
		path, known := "source.exclude", slices.Contains(p.Previous.Source.Exclude, rule.Rule)
		if rule.Mask != "" {
			path, known = "source.mask", p.Previous.Source.Mask[rule.Rule] != ""
		}
		if known || len(rule.Columns) > 0 || spec.IsPattern(rule.Rule) {
			continue
		}
		if meant := p.nearlyNamed(rule.Rule); meant != "" && !p.namesAnyColumn(rule.Rule) {
			problems.Add(path, "No table has a column %s. If you meant %s, correct it: as it is, that column would be copied in the clear.", rule.Rule, meant)
		}
	}
	return problems.Err()
}

// namesAnyColumn reports whether a rule matches a column of any source table, including tables that the migration does not select.
func (p *Plan) namesAnyColumn(rule string) bool {
	return slices.ContainsFunc(p.Shapes, func(table plan.SourceTable) bool {
		matches := func(column plan.SourceColumn) bool { return policy.Names(rule, table.Name.Table, column.Name) }
		return slices.ContainsFunc(table.Columns, matches)
	})
}

func (p *Plan) nearlyNamed(rule string) string {
	qualified := strings.Contains(rule, ".")
	for _, table := range p.Tables {
		for _, column := range table.Shape.Fields() {
			name := column.Name
			if qualified {
				name = table.Name + "." + name
			}
			if gap := len(name) - len(rule); max(gap, -gap) > utf8.UTFMax {
				continue
			}
			isNear := plan.OneTypoApart(rule, name) || plan.SpellsPath(rule, name)
			if isNear && table.Fates.inTheClear(column) {
				return name
			}
		}
	}
	return ""
}
