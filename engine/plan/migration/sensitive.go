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

// takeFindings keeps what the table's values have shown, now or before it was saved. The keys inside JSON that they have
// shown become fields of its shape, so that rules and reports know them.
func (t *Table) takeFindings() {
	if t.Findings = t.plan.Samples[t.Name].Findings; t.Member != nil {
		t.Findings = sensitive.Merge(t.Member.Findings, t.Findings)
	}
	for _, finding := range t.Findings {
		isKnown := func(field plan.SourceColumn) bool { return field.Name == finding.Column }
		isHolder := func(column plan.SourceColumn) bool { return strings.HasPrefix(finding.Column, column.Name+".") }
		if !slices.ContainsFunc(t.Shape.Fields(), isKnown) && slices.ContainsFunc(t.Shape.Columns, isHolder) {
			t.Shape.Inner = append(slices.Clip(t.Shape.Inner), plan.SourceColumn{Name: finding.Column, Type: plan.InnerField, Kind: plan.Text})
		}
	}
}

func (t *Table) finding(column plan.SourceColumn) sensitive.Finding {
	if finding := plan.Judge(&t.plan.screen, t.Name, column); finding.Found() {
		return finding
	}
	if at := slices.IndexFunc(t.Findings, func(finding sensitive.Finding) bool { return finding.Column == column.Name }); at >= 0 {
		return t.Findings[at]
	}
	return sensitive.Finding{}
}

// Exposed returns the table's columns, and the fields inside them, that look sensitive and would be copied in the clear.
func (t *Table) Exposed() []sensitive.Finding { return t.findings(Copied) }

// Sensitive names those that are Exposed.
func (t *Table) Sensitive() []string { return columnsOf(t.Exposed()) }

// SensitiveExcluded names those that look sensitive and are excluded.
func (t *Table) SensitiveExcluded() []string { return columnsOf(t.findings(Excluded)) }

// ExcludedByValues names those of them that only their values gave away.
func (t *Table) ExcludedByValues() []string {
	return columnsOf(slices.DeleteFunc(t.findings(Excluded), func(finding sensitive.Finding) bool {
		return !slices.ContainsFunc(t.Findings, func(sampled sensitive.Finding) bool { return sampled.Column == finding.Column })
	}))
}

func (t *Table) findings(fate Fate) (findings []sensitive.Finding) {
	for _, column := range t.Shape.Fields() {
		if finding := t.finding(column); finding.Found() && t.fate(column) == fate {
			findings = append(findings, finding)
		}
	}
	return findings
}

func columnsOf(findings []sensitive.Finding) (names []string) {
	for _, finding := range findings {
		names = append(names, finding.Column)
	}
	return names
}

// Screened records what has been excluded once for looking sensitive, so that what a person then lets through stays so.
// It holds each such table by its name, and each of its sampled findings by the name of the table and the column.
type Screened map[string]bool

func (t *Table) screeningKey(column string) string {
	if slices.ContainsFunc(t.Findings, func(finding sensitive.Finding) bool { return finding.Column == column }) {
		return t.Name + "/" + column
	}
	return t.Name
}

// Unscreened returns what Screened must gain once the rules of Screen have been added.
func (p *Plan) Unscreened(screened Screened) (keys []string) {
	// New rules would stop the sampling that is under way, so what it finds waits for its end.
	sampled := len(p.Unsampled()) == 0
	for _, table := range p.Tables {
		keys = append(keys, table.Name)
		for _, finding := range p.Samples[table.Name].Findings {
			if sampled {
				keys = append(keys, table.screeningKey(finding.Column))
			}
		}
	}
	return slices.DeleteFunc(keys, func(key string) bool { return screened[key] })
}

// Screen returns rules that exclude the credentials and identifiers that are not yet screened.
func (p *Plan) Screen(screened Screened) []string {
	fresh := map[string]bool{}
	for _, key := range p.Unscreened(screened) {
		fresh[key] = true
	}
	return p.rulesFor(func(table *Table, finding sensitive.Finding) bool {
		return finding.Kind.StartsExcluded() && fresh[table.screeningKey(finding.Column)]
	})
}

// HashKind adds rules that hash every column of a kind that would be copied in the clear.
func (p *Plan) HashKind(source *spec.MigrationSource, kind sensitive.Kind) {
	for _, rule := range p.rulesFor(func(_ *Table, finding sensitive.Finding) bool { return finding.Kind == kind }) {
		AddRule(source, rule, spec.Hash)
	}
}

// rulesFor returns rules for some of the exposed columns. A telling name becomes a rule for all tables, and so for future
// columns too, unless that would also take a column which someone has let through.
func (p *Plan) rulesFor(wanted func(*Table, sensitive.Finding) bool) []string {
	letThrough := map[string]bool{}
	for _, table := range p.Tables {
		for _, finding := range slices.Concat(table.Exposed(), table.findings(Masked)) {
			letThrough[finding.Telling] = letThrough[finding.Telling] || !wanted(table, finding)
		}
	}
	var rules []string
	for _, table := range p.Tables {
		for _, finding := range table.Exposed() {
			switch {
			case !wanted(table, finding):
			case finding.Telling != "" && !letThrough[finding.Telling]:
				rules = append(rules, policy.AsRule(finding.Telling))
			default:
				rules = append(rules, policy.AsRule(table.Name+"."+cmp.Or(finding.Telling, finding.Column)))
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(rules)))
}

// KindColumns is the columns of one kind, each written as table.column.
type KindColumns struct {
	Kind    sensitive.Kind
	Columns []string
}

// ExposedByKind groups the exposed columns of all tables, the gravest kind first.
func (p *Plan) ExposedByKind() (groups []KindColumns) {
	columns := map[sensitive.Kind][]string{}
	for _, table := range p.Tables {
		for _, finding := range table.Exposed() {
			columns[finding.Kind] = append(columns[finding.Kind], table.Name+"."+finding.Column)
		}
	}
	for _, kind := range sensitive.Kinds {
		if len(columns[kind]) > 0 {
			groups = append(groups, KindColumns{kind, columns[kind]})
		}
	}
	return groups
}
