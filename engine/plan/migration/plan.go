// Package migration plans a whole-database sync. From a migration's rules, the source's schemas and sampled values, it generates
// one job for each table, validation errors, and a report on every column. It does no I/O.
package migration

import (
	"maps"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy/sensitive"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// Input is all that a plan depends on.
type Input struct {
	Definition spec.Migration
	// Previous is the saved definition. It is zero for a new migration.
	Previous spec.Migration
	// Source and Target are the connections, which need no secrets.
	Source, Target spec.Connection
	Shapes         []plan.SourceTable
	// Members holds the saved jobs, and Samples the results of sampling values. Both are keyed by the name of the source table.
	Members map[string]*Member
	Samples map[string]Sample
	// Existing is the set of tables in the target project. Writers maps a target table to the job outside this migration that
	// writes it. JobNames is the set of all jobs outside this migration. All keys are in lower case.
	Existing map[string]bool
	Writers  map[string]string
	JobNames map[string]bool
}

// Member is a source table for which the migration has already saved a job.
type Member struct {
	// Stem is the text that replaces {table} in the name of the table's target.
	Stem string
	// Base is the job as the migration's rules made it. Wherever Job differs from it, someone has edited the job.
	Base, Job spec.Job
	// Proposal is the strategy that was first proposed. It is kept, so that the job's mode does not change when the data changes.
	Proposal  *plan.Proposal
	Approvals plan.Approvals
	// Findings are the sensitive columns that sampling found before the job was saved.
	Findings []sensitive.Finding
	Loaded   []plan.LoadedColumn
	Holdings plan.Holdings
	// Dropped is set if the table was removed from the migration, which no longer manages its job.
	Dropped bool
}

// Sample is the result of sampling a table's values: a proposed strategy, and any sensitive columns.
type Sample struct {
	// Of identifies the columns that were sampled. It is the hash from Fates.SampleOf.
	Of       string        `json:"of"`
	Proposal plan.Proposal `json:"proposal"`
	// Findings are the columns that look sensitive by their values, and the sensitive keys found inside JSON values.
	Findings []sensitive.Finding `json:"findings,omitempty"`
	// Problem is the error, if the table could not be sampled.
	Problem *fault.Error `json:"problem,omitempty"`
}

// Effect is what saving a plan does to a table's job.
type Effect string

// What saving a migration can do to one table's job.
const (
	Added     Effect = "added"
	Changed   Effect = "changed"
	Unchanged Effect = "unchanged"
)

// Table is a chosen table with the job that it gets.
type Table struct {
	Candidate
	// Member is nil for a table that has never had a job.
	Member    *Member
	Stem      string
	Base, Job spec.Job
	// Shared lists the job's column rules that come from the migration.
	Shared   []string
	Proposal *plan.Proposal
	// Findings are the sensitive columns and JSON keys that sampling has found in the table.
	Findings []sensitive.Finding
	// Unsampled is set if the table's values still have to be sampled.
	Unsampled bool
	// Reason explains why the table's sync mode was chosen. Doubtful is set if a person should review that choice.
	Reason   i18n.Text
	Doubtful bool
	// Overridden is set if a person has chosen the strategy.
	Overridden bool
	// Problem is why the table's runs will fail. It does not stop the other tables.
	Problem i18n.Text
	// Clashes are errors that prevent saving the migration, such as two tables with one target. Their field paths are relative to
	// the job.
	Clashes fault.Fields
	// Warnings are notes about the target table, for example that it already exists or had to get another name.
	Warnings []i18n.Text

	// These answer questions about the table's columns.
	Rules     Rules
	Fates     Fates
	Screening Screening
	Report    Report

	plan     *Plan
	built    *plan.Plan
	buildErr error
}

// Plan is the jobs that a migration's rules make.
type Plan struct {
	Input
	Candidates []Candidate
	// Tables are the selected candidates, sorted by name.
	Tables []*Table
	// Dropped names the tables that have a saved job, but that the migration no longer selects.
	Dropped []string

	problems fault.Fields
	screen   sensitive.Screen
}

// New generates the jobs of a migration. It does not validate them; call Check for that.
func New(input Input) *Plan {
	p := &Plan{Input: input, Candidates: Candidates(input.Definition, input.Source, input.Shapes)}
	p.chooseTables()
	p.assignStems()
	source := p.Definition.Source
	exclusions, masks := newRuleIndex(source.Exclude), newRuleIndex(slices.Sorted(maps.Keys(source.Mask)))
	overrides, previous := p.overridesByTable(p.Definition), p.overridesByTable(p.Previous)
	for _, table := range p.Tables {
		table.takeFindings()
		table.Rules = Rules{
			table: &table.Candidate, source: &table.Job.Source, definition: &p.Definition.Source,
			exclusions: exclusions.of(table.Candidate, source.Except), masks: masks.of(table.Candidate, source.Except),
		}
		table.Fates = Fates{job: &table.Job, shape: &table.Shape, member: table.Member, build: table.build}
		table.Screening = Screening{table: table.Name, fates: table.Fates, sampled: table.Findings, screen: &p.screen}
		table.Report = Report{table.Fates, table.Rules, table.Screening}
		table.makeJob(overrides[table.Name], previous[table.Name])
	}
	p.findClashes()
	return p
}

// chooseTables selects the migration's tables. It keeps a table that the source does not list, if the table has a job or is named
// explicitly. The cause may be only a missing grant, and the job must still receive new exclusions.
func (p *Plan) chooseTables() {
	shown, shownInAnyCase := map[string]bool{}, map[string]bool{}
	for _, shape := range p.Shapes {
		if IsOwn(shape.Name) {
			shown[shape.Name.Table], shownInAnyCase[strings.ToLower(shape.Name.Table)] = true, true
		}
	}
	chosen := map[string]bool{}
	add := func(candidate Candidate) {
		chosen[candidate.Name], shownInAnyCase[strings.ToLower(candidate.Name)] = true, true
		p.Tables = append(p.Tables, &Table{Candidate: candidate, Member: p.Members[candidate.Name], plan: p})
	}
	for _, candidate := range p.Candidates {
		if candidate.Chosen {
			add(candidate)
		}
	}
	selected := newSelection(p.Definition.Source)
	for _, name := range slices.Sorted(maps.Keys(p.Members)) {
		switch member := p.Members[name]; {
		case chosen[name] || member.Dropped:
		case !shown[name] && member.Job.Source.Shards == nil && selected.takes(name):
			add(Candidate{Name: name, Chosen: true, Gone: true})
		default:
			p.Dropped = append(p.Dropped, name)
		}
	}
	for _, name := range p.Definition.Source.Tables {
		hasName := func(group spec.ShardGroup) bool { return strings.EqualFold(group.Name, name) }
		isGroup := slices.ContainsFunc(p.Definition.Source.Shards, hasName)
		if !spec.IsPattern(name) && !shownInAnyCase[strings.ToLower(name)] && !isGroup && selected.takes(name) {
			add(Candidate{Name: name, Chosen: true, Gone: true})
		}
	}
	slices.SortStableFunc(p.Tables, func(a, b *Table) int { return strings.Compare(a.Name, b.Name) })
}

// Listed returns the rows of the wizard's table picker: the candidates, and the known tables that the source no longer lists.
func (p *Plan) Listed() []Candidate {
	listed, shown := slices.Clone(p.Candidates), map[string]bool{}
	for _, shape := range p.Shapes {
		shown[shape.Name.Table] = shown[shape.Name.Table] || IsOwn(shape.Name)
	}
	for _, table := range p.Select(func(t *Table) bool { return t.Gone }) {
		listed = append(listed, table.Candidate)
	}
	for _, name := range p.Dropped {
		if !shown[name] && p.Members[name].Job.Source.Shards == nil {
			listed = append(listed, Candidate{Name: name, Gone: true})
		}
	}
	return listed
}

// overridesByTable maps each table's name to its override. An override's key matches in any letter case, unless it is the exact
// name of another table.
func (p *Plan) overridesByTable(definition spec.Migration) map[string]spec.Override {
	inAnyCase := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(definition.Overrides)) {
		if p.Table(key) == nil {
			inAnyCase[strings.ToLower(key)] = key
		}
	}
	overrides := map[string]spec.Override{}
	for _, table := range p.Tables {
		if override, ok := definition.Overrides[table.Name]; ok {
			overrides[table.Name] = override
		} else if key, ok := inAnyCase[strings.ToLower(table.Name)]; ok {
			overrides[table.Name] = definition.Overrides[key]
		}
	}
	return overrides
}

// Table finds a chosen table, or returns nil.
func (p *Plan) Table(name string) *Table {
	byName := func(t *Table, name string) int { return strings.Compare(t.Name, name) }
	if i, found := slices.BinarySearchFunc(p.Tables, name, byName); found {
		return p.Tables[i]
	}
	return nil
}

// Select returns the tables for which a condition holds.
func (p *Plan) Select(holds func(*Table) bool) []*Table {
	return slices.DeleteFunc(slices.Clone(p.Tables), func(t *Table) bool { return !holds(t) })
}

// Unsampled returns the tables whose values must be looked at before the plan is complete.
func (p *Plan) Unsampled() []*Table { return p.Select(func(t *Table) bool { return t.Unsampled }) }

// Size returns the total rows and bytes of the selected tables, as the source estimates them.
func (p *Plan) Size() (rows, bytes int64) {
	for _, table := range p.Tables {
		rows, bytes = rows+table.Shape.Rows, bytes+table.Shape.Bytes
	}
	return rows, bytes
}

// Tally says what saving the plan does to its jobs.
func (p *Plan) Tally() i18n.Text {
	counts := map[Effect]int{}
	for _, table := range p.Tables {
		counts[table.Effect()]++
	}
	return i18n.New("%d {table|tables}: %d added, %d changed, %d dropped.", len(p.Tables), counts[Added], counts[Changed], len(p.Dropped))
}

// NeedsDeletes reports whether a table is in mode merge, but the migration does not say what happens to deleted rows.
func (p *Plan) NeedsDeletes() bool {
	return slices.ContainsFunc(p.Tables, func(t *Table) bool { return t.Job.Mode == spec.Merge && t.Job.Deletes == "" })
}

// Failing reports whether the runs of the table's job are expected to fail. Table.Problem says why.
func (t *Table) Failing() bool { return !t.Problem.IsZero() }

// Clashing reports whether the table has errors that prevent saving the migration.
func (t *Table) Clashing() bool { return len(t.Clashes) > 0 }

// NeedsDecision reports whether a person should look at the table's strategy.
func (t *Table) NeedsDecision() bool { return t.Doubtful || t.Failing() }

// Effect says what saving the plan does to the table's job.
func (t *Table) Effect() Effect {
	switch {
	case t.Member == nil || t.Member.Dropped:
		return Added
	case len(t.Changes()) > 0:
		return Changed
	}
	return Unchanged
}

// Changes lists the keys in which the table's job would change.
func (t *Table) Changes() []string {
	if t.Member == nil {
		return nil
	}
	var keys []string
	for _, key := range t.Job.Differences(t.Member.Job) {
		keys = append(keys, string(key))
	}
	before, after := t.Member.Job.Source, t.Job.Source
	for key, same := range map[string]bool{
		"source.connection": strings.EqualFold(before.Connection, after.Connection),
		"source.shards":     slices.Equal(before.Shards, after.Shards) && before.ShardColumn == after.ShardColumn,
		"source.exclude":    len(without(before.Exclude, after.Exclude))+len(without(after.Exclude, before.Exclude)) == 0,
		"source.mask":       maps.Equal(before.Mask, after.Mask),
		"source.except":     maps.EqualFunc(before.Except, after.Except, slices.Equal),
	} {
		if !same {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

// without returns the entries of list that are not in others, ignoring case.
func without[List ~[]string](list List, others []string) List {
	unwanted := map[string]bool{}
	for _, other := range others {
		unwanted[strings.ToLower(other)] = true
	}
	return slices.DeleteFunc(slices.Clone(list), func(entry string) bool { return unwanted[strings.ToLower(entry)] })
}
