package migration

import (
	"maps"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/policy/sensitive"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// ruleIndex finds the column rules that bear on a table, without trying each of thousands on each table.
type ruleIndex struct {
	all, general []string
	// byTable is keyed by the lower-case table that a rule names, and patterned holds those that name tables by a pattern.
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

// carried is a migration's rule, with the pattern that stands for it in one job.
type carried struct{ rule, pattern string }

// of returns the rules that could match a present or future column of a table.
func (x ruleIndex) of(table Candidate, except spec.Exceptions) []carried {
	var found []carried
	taken := map[carried]bool{}
	add := func(rule, pattern string) {
		if one := (carried{rule, pattern}); !taken[one] {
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
			add(rule, table.Shards[0].Table+"."+column) // it must not pass for the rule that has the exception
		default:
			add(rule, column) // a job knows its shards, but not their group's name
		}
	})
	for _, rule := range x.beneath(table) {
		add(rule, rule)
	}
	return found
}

// beneath returns the rules that could reach a table's values by another way than its name: through a view or a path.
// A collection or a column of JSON may gain any path, so user.phone is not only for the table user.
func (x ruleIndex) beneath(table Candidate) (rules []string) {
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
	// The rule *.orders.phone may be for the table orders, whose schema only its source knows.
	for _, rule := range x.patterned {
		_, inSchema, _ := strings.Cut(rule, ".")
		isFor := func(name spec.TableName) bool { return len(slices.Collect(policy.ColumnsIn(inSchema, name.Table))) > 0 }
		if isFor(spec.TableName{Table: table.Name}) || slices.ContainsFunc(table.Shards, isFor) {
			rules = append(rules, rule)
		}
	}
	for _, column := range table.Shape.Columns {
		if column.Nested || column.Opaque && !column.Untraced {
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
	// Columns are written as table.column.
	Columns []string
	// Except lists the columns that it does not hold for.
	Except []string
	// Finding is that of the first of them to look sensitive.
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
	p.fillMatches(rules[:len(source.Exclude)], func(t *Table) []carried { return t.exclusions })
	p.fillMatches(rules[len(source.Exclude):], func(t *Table) []carried { return t.masks })
	return rules
}

func (p *Plan) fillMatches(rules []RuleMatches, carriedBy func(*Table) []carried) {
	byRule := map[string]*RuleMatches{}
	for i := range rules {
		byRule[rules[i].Rule] = &rules[i]
	}
	for _, table := range p.Tables {
		fields, own := table.Shape.Fields(), policy.For(table.Job.Source)
		for _, rule := range carriedBy(table) {
			for _, column := range fields {
				if matches := byRule[rule.rule]; own.Reaches(rule.pattern, column.Lineage()) {
					matches.Columns = append(matches.Columns, table.Name+"."+column.Name)
					if !matches.Finding.Found() {
						matches.Finding = table.finding(column)
					}
				}
			}
		}
	}
}

func (t *Table) matches(pattern, column string) bool {
	return policy.For(t.Job.Source).Names(pattern, column)
}

// CheckRules refuses a new rule that names no column, but is one letter off a column that would be copied in the clear.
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

// namesAnyColumn looks in the tables that are left out too.
func (p *Plan) namesAnyColumn(rule string) bool {
	return slices.ContainsFunc(p.Shapes, func(table plan.SourceTable) bool {
		return slices.ContainsFunc(table.Columns, func(column plan.SourceColumn) bool { return policy.Names(rule, table.Name.Table, column.Name) })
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
			if gap := len(name) - len(rule); gap*gap <= 16 && (plan.OneSlipApart(rule, name) || plan.SpellsPath(rule, name)) && table.inTheClear(column) {
				return name
			}
		}
	}
	return ""
}

func (t *Table) inTheClear(column plan.SourceColumn) bool {
	return t.decide(column).Clear()
}
