// Package migration turns a migration's rules, a database's shapes and what their values have shown into jobs, clashes
// and a report on every column. It does no I/O.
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
	// Members and Samples are keyed by table.
	Members map[string]*Member
	Samples map[string]Sample
	// Existing holds the target project's tables. Writers gives the job, outside the migration, that writes each table,
	// and JobNames holds the names of all those jobs. All are keyed in lower case.
	Existing map[string]bool
	Writers  map[string]string
	JobNames map[string]bool
}

// Member is a table that has a job.
type Member struct {
	// Stem stands for the table in its target's name.
	Stem string
	// Base is the job as the rules made it. Wherever Job differs from it, someone has edited the job.
	Base, Job spec.Job
	// Proposal stands once it is made, so that a job does not change its ways with the data.
	Proposal  *plan.Proposal
	Approvals plan.Approvals
	// Findings are what its values showed before it was saved.
	Findings []sensitive.Finding
	Loaded   []plan.LoadedColumn
	Holdings plan.Holdings
	// Dropped is set for a table that has left the migration, and whose job has been let go.
	Dropped bool
}

// Sample is what a table's values have shown.
type Sample struct {
	// Of names the columns that were read.
	Of       string        `json:"of"`
	Proposal plan.Proposal `json:"proposal"`
	// Findings are the columns that look sensitive by their values alone, and such keys inside JSON.
	Findings []sensitive.Finding `json:"findings,omitempty"`
	// Problem is why they could not be.
	Problem *fault.Error `json:"problem,omitempty"`
}

// Effect is what saving a plan does to a table's job.
type Effect string

// The effects.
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
	// Findings are what its values have shown.
	Findings []sensitive.Finding
	// Unsampled is set while the table waits for a look at its values.
	Unsampled bool
	// Reason explains the strategy, and Doubtful says that a person should decide on it.
	Reason   i18n.Text
	Doubtful bool
	// Overridden is set if a person has chosen the strategy.
	Overridden bool
	// Problem is why the table's runs will fail. It does not stop the other tables.
	Problem i18n.Text
	// Clashes must be settled before anything is made. Their paths are those of the job.
	Clashes fault.Fields
	// Warnings are about the target.
	Warnings []i18n.Text

	plan              *Plan
	exclusions, masks []carried
	built             *plan.Plan
	buildErr          error
}

// Plan is the jobs that a migration's rules make.
type Plan struct {
	Input
	Candidates []Candidate
	// Tables are the chosen candidates, by name.
	Tables []*Table
	// Dropped names the members that the rules no longer take.
	Dropped []string

	problems fault.Fields
	screen   sensitive.Screen
}

// New makes a plan. What is wrong with it is for Check to find.
func New(input Input) *Plan {
	p := &Plan{Input: input, Candidates: Candidates(input.Definition, input.Source, input.Shapes)}
	p.chooseTables()
	p.assignStems()
	source := p.Definition.Source
	exclusions, masks := newRuleIndex(source.Exclude), newRuleIndex(slices.Sorted(maps.Keys(source.Mask)))
	overrides, previous := p.overridesByTable(p.Definition), p.overridesByTable(p.Previous)
	for _, table := range p.Tables {
		table.takeFindings()
		table.exclusions, table.masks = exclusions.of(table.Candidate, source.Except), masks.of(table.Candidate, source.Except)
		table.makeJob(overrides[table.Name], previous[table.Name])
	}
	p.findClashes()
	return p
}

// chooseTables also keeps a table that the source does not show, if it has a job or is asked for by name. That may be
// for want of a grant, and its job must get each new exclusion all the same.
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
		isGroup := slices.ContainsFunc(p.Definition.Source.Shards, func(group spec.ShardGroup) bool { return strings.EqualFold(group.Name, name) })
		if !spec.IsPattern(name) && !shownInAnyCase[strings.ToLower(name)] && !isGroup && selected.takes(name) {
			add(Candidate{Name: name, Chosen: true, Gone: true})
		}
	}
	slices.SortStableFunc(p.Tables, func(a, b *Table) int { return strings.Compare(a.Name, b.Name) })
}

// Listed returns all that a person can tick or untick: the candidates, and the tables that are gone.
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

// overridesByTable lets a key be in any letter case, unless it is exactly the name of another table.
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
	if i, found := slices.BinarySearchFunc(p.Tables, name, func(t *Table, name string) int { return strings.Compare(t.Name, name) }); found {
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

// Size adds up the source's estimates.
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

// NeedsDeletes reports whether a table is merged without its being said what becomes of deleted rows.
func (p *Plan) NeedsDeletes() bool {
	return slices.ContainsFunc(p.Tables, func(t *Table) bool { return t.Job.Mode == spec.Merge && t.Job.Deletes == "" })
}

// Failing reports whether the table has a Problem.
func (t *Table) Failing() bool { return !t.Problem.IsZero() }

// Clashing reports whether the table has Clashes.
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

// without returns the entries of a list that are not among others, in any letter case.
func without[List ~[]string](list List, others []string) List {
	unwanted := map[string]bool{}
	for _, other := range others {
		unwanted[strings.ToLower(other)] = true
	}
	return slices.DeleteFunc(slices.Clone(list), func(entry string) bool { return unwanted[strings.ToLower(entry)] })
}
