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

// takeFindings collects the sensitive columns that sampling has found, now or before the job was saved. Sensitive JSON keys are
// added to the table's schema as nested fields, so that reports, and exclude and mask rules, can see them.
func (t *Table) takeFindings() {
	t.Findings = t.plan.Samples[t.Name].Findings
	if t.Member != nil {
		t.Findings = sensitive.Merge(t.Member.Findings, t.Findings)
	}
	for _, finding := range t.Findings {
		isKnown := func(field plan.SourceColumn) bool { return field.Name == finding.Column }
		isHolder := func(column plan.SourceColumn) bool { return strings.HasPrefix(finding.Column, column.Name+".") }
		if !slices.ContainsFunc(t.Shape.Fields(), isKnown) && slices.ContainsFunc(t.Shape.Columns, isHolder) {
			field := plan.SourceColumn{Name: finding.Column, Type: plan.InnerField, Kind: plan.Text}
			t.Shape.Inner = append(slices.Clip(t.Shape.Inner), field)
		}
	}
}

// Screening finds the columns of one table that look sensitive, by their names or by their sampled values.
type Screening struct {
	table   string
	fates   Fates
	sampled []sensitive.Finding
	screen  *sensitive.Screen
}

func (s Screening) finding(column plan.SourceColumn) sensitive.Finding {
	if finding := plan.Judge(s.screen, s.table, column); finding.Found() {
		return finding
	}
	if at := s.sampledAt(column.Name); at >= 0 {
		return s.sampled[at]
	}
	return sensitive.Finding{}
}

func (s Screening) sampledAt(column string) int {
	return slices.IndexFunc(s.sampled, func(finding sensitive.Finding) bool { return finding.Column == column })
}

// Exposed returns the table's columns, and the fields inside them, that look sensitive and would be copied in the clear.
func (s Screening) Exposed() []sensitive.Finding { return s.withFate(Copied) }

// Sensitive names the table's columns and nested fields that look sensitive, but would be copied unmasked.
func (s Screening) Sensitive() []string { return columnsOf(s.Exposed()) }

// SensitiveExcluded names the table's columns and nested fields that look sensitive and are excluded.
func (s Screening) SensitiveExcluded() []string { return columnsOf(s.withFate(Excluded)) }

// ExcludedByValues names the excluded columns and nested fields that were found to be sensitive by sampling their values.
func (s Screening) ExcludedByValues() []string {
	return slices.DeleteFunc(s.SensitiveExcluded(), func(column string) bool { return s.sampledAt(column) < 0 })
}

func (s Screening) withFate(fate Fate) (findings []sensitive.Finding) {
	for _, column := range s.fates.shape.Fields() {
		if finding := s.finding(column); finding.Found() && s.fates.of(column) == fate {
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

// Screened records which tables and sampled columns have already had their automatic exclusions for sensitive data. Each gets them
// only once, so that a column which a person then chooses to copy is not excluded again. Keys are "table" and "table/column".
type Screened map[string]bool

func (s Screening) key(column string) string {
	if s.sampledAt(column) >= 0 {
		return s.table + "/" + column
	}
	return s.table
}

// Unscreened returns the tables and sampled columns that are not in screened yet. The caller records them there after adding the
// rules from Screen.
func (p *Plan) Unscreened(screened Screened) (keys []string) {
	// Adding exclude rules would interrupt any sampling in progress, so findings from samples wait until every table is sampled.
	sampled := len(p.Unsampled()) == 0
	for _, table := range p.Tables {
		keys = append(keys, table.Name)
		for _, finding := range p.Samples[table.Name].Findings {
			if sampled {
				keys = append(keys, table.Screening.key(finding.Column))
			}
		}
	}
	return slices.DeleteFunc(keys, func(key string) bool { return screened[key] })
}

// Screen returns exclusion rules for the credentials and identifiers in the tables and columns that are not in screened yet.
func (p *Plan) Screen(screened Screened) []string {
	fresh := map[string]bool{}
	for _, key := range p.Unscreened(screened) {
		fresh[key] = true
	}
	return p.rulesFor(func(table *Table, finding sensitive.Finding) bool {
		return finding.Kind.StartsExcluded() && fresh[table.Screening.key(finding.Column)]
	})
}

// HashKind adds a hash mask for every column of one sensitive kind, such as people's names, that would be copied unmasked.
func (p *Plan) HashKind(source *spec.MigrationSource, kind sensitive.Kind) {
	for _, rule := range p.rulesFor(func(_ *Table, finding sensitive.Finding) bool { return finding.Kind == kind }) {
		AddRule(source, rule, spec.Hash)
	}
}

// rulesFor returns exclude and mask rules that match the unmasked sensitive columns for which wanted is true. A clearly sensitive name
// such as phone becomes a rule for all tables, which also covers future columns. If that would match a column that a person chose to copy,
// table.column rules are used instead.
func (p *Plan) rulesFor(wanted func(*Table, sensitive.Finding) bool) []string {
	letThrough := map[string]bool{}
	for _, table := range p.Tables {
		for _, finding := range slices.Concat(table.Screening.Exposed(), table.Screening.withFate(Masked)) {
			letThrough[finding.Keyword] = letThrough[finding.Keyword] || !wanted(table, finding)
		}
	}
	var rules []string
	for _, table := range p.Tables {
		for _, finding := range table.Screening.Exposed() {
			switch {
			case !wanted(table, finding):
			case finding.Keyword != "" && !letThrough[finding.Keyword]:
				rules = append(rules, policy.AsRule(finding.Keyword))
			default:
				rules = append(rules, policy.AsRule(table.Name+"."+cmp.Or(finding.Keyword, finding.Column)))
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(rules)))
}

// KindColumns lists the columns that hold one kind of sensitive data, each as table.column.
type KindColumns struct {
	Kind    sensitive.Kind
	Columns []string
}

// ExposedByKind groups the sensitive columns that would be copied unmasked by their kind, the most serious kind first.
func (p *Plan) ExposedByKind() (groups []KindColumns) {
	columns := map[sensitive.Kind][]string{}
	for _, table := range p.Tables {
		for _, finding := range table.Screening.Exposed() {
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
