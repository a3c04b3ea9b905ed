package migration

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// This file turns choices in the migration wizard into rules and overrides, so that every result can also be written as a job file.

// Choose adds tables to a migration, or leaves them out, by editing its tables and skip lists. Existing wildcard patterns are kept.
func Choose(source *spec.MigrationSource, chosen bool, names ...string) {
	source.Tables, source.Skip = without(source.Tables, names), without(source.Skip, names)
	patterns := newSelection(*source)
	for _, name := range names {
		isGroup := slices.ContainsFunc(source.Shards, func(group spec.ShardGroup) bool { return group.Name == name })
		isTakenGroup := isGroup && !patterns.skips(name)
		taken := patterns.takes(name) || isTakenGroup
		switch {
		case chosen && !taken:
			source.Tables = append(source.Tables, name)
		case !chosen && taken:
			source.Skip = append(source.Skip, name)
		}
	}
}

// Group adds a shard group, whose tables fill one target. Any overrides of those tables are removed.
func Group(definition *spec.Migration, group spec.ShardGroup) {
	definition.Source.Shards = append(definition.Source.Shards, group)
	shards := newNameSet(group.Tables)
	maps.DeleteFunc(definition.Overrides, func(table string, _ spec.Override) bool { return shards.has(table) })
}

// Ungroup turns a shard group back into separate tables. Each table inherits the group's exclusions, masks and exceptions.
func Ungroup(definition *spec.Migration, group Candidate) {
	source := &definition.Source
	source.Shards = slices.DeleteFunc(source.Shards, func(other spec.ShardGroup) bool { return other.Name == group.Name })
	delete(definition.Overrides, group.Name)
	forShards := func(rule string) (rules []string) {
		table, column, _ := strings.Cut(rule, ".")
		for _, shard := range group.Shards {
			if column != "" && strings.EqualFold(table, group.Name) {
				rules = append(rules, shard.Table+"."+column)
			}
		}
		return rules
	}
	for _, rule := range source.Exclude {
		source.Exclude = union(source.Exclude, forShards(rule))
	}
	for rule, columns := range source.Except {
		for _, column := range columns {
			source.Except[rule] = union(source.Except[rule], forShards(column))
		}
	}
	for rule, mask := range maps.Clone(source.Mask) {
		for _, own := range forShards(rule) {
			source.Mask[own] = mask
		}
	}
}

// AddRule adds a column rule to a migration: an exclusion if mask is empty, and otherwise a mask. It replaces any rule with the
// same pattern.
func AddRule(source *spec.MigrationSource, rule string, mask spec.Mask) {
	RemoveRule(source, rule)
	if mask == "" {
		source.Exclude = append(source.Exclude, rule)
	} else {
		source.Mask = overlay(source.Mask, map[string]spec.Mask{rule: mask})
	}
}

// Exclude adds exclusion rules to a migration, skipping rules that it already has.
func Exclude(source *spec.MigrationSource, rules ...string) {
	source.Exclude = union(source.Exclude, rules)
}

// RemoveRule removes the exclusion or mask of a pattern, with its exceptions.
func RemoveRule(source *spec.MigrationSource, rule string) {
	source.Exclude = without(source.Exclude, []string{rule})
	maps.DeleteFunc(source.Mask, func(other string, _ spec.Mask) bool { return strings.EqualFold(other, rule) })
	maps.DeleteFunc(source.Except, func(other string, _ spec.ColumnPatterns) bool { return strings.EqualFold(other, rule) })
}

// Strategy is a person's choice of sync mode, key and time columns for a table. An empty Mode restores the proposed strategy.
type Strategy struct {
	Mode    spec.Mode       `json:"mode"`
	Key     []string        `json:"key"`
	Created spec.TimeColumn `json:"created"`
	Updated spec.TimeColumn `json:"updated"`
}

// Strategy returns the table's current strategy, as initial values for a form. A time unit that equals the detected unit is left
// empty.
func (t *Table) Strategy() Strategy {
	choice := Strategy{Key: t.Job.Key, Created: t.Job.Created, Updated: t.Job.Updated}.orProposed(t.Proposal)
	if t.Overridden {
		choice.Mode = t.Job.Mode
	}
	if t.Job.Mode == spec.Merge {
		choice.Created = t.Job.Created
	}
	if len(choice.Key) == 0 {
		isUnusable := func(name string) bool { return plan.UnusableKeyColumn(t.Job.Source, t.Shape, []string{name}) != "" }
		choice.Key = slices.DeleteFunc(slices.Clone(t.Shape.Key), isUnusable)
	}
	for _, column := range []*spec.TimeColumn{&choice.Created, &choice.Updated} {
		if column.Unit == t.TimeCandidate(column.Column).Unit {
			column.Unit = ""
		}
	}
	return choice
}

func (s Strategy) orProposed(proposal *plan.Proposal) Strategy {
	if proposal != nil {
		s.Created.Column = cmp.Or(s.Created.Column, proposal.Created.Column)
		s.Updated.Column = cmp.Or(s.Updated.Column, proposal.Updated.Column)
	}
	return s
}

// maxStrategyErrors limits how many tables are listed when a strategy cannot be applied to some of the selected tables.
const maxStrategyErrors = 10

// SetStrategies applies one strategy to many tables. If the strategy names no time column, each table uses its own proposed column.
func SetStrategies(definition *spec.Migration, tables []*Table, choice Strategy) error {
	var problems fault.Fields
	for _, table := range tables {
		own := choice.orProposed(table.Proposal)
		own.Key = table.Job.Key
		if own.Mode == "" && choice.Created.Column+choice.Updated.Column+string(choice.Created.Unit) != "" {
			return fault.At("mode", "Choose the strategy that is to use these time columns.")
		}
		if err := table.SetStrategy(definition, own); err != nil && len(problems) < maxStrategyErrors {
			problems.Add(table.Name, "%s", fault.From(err).Message)
		}
	}
	return problems.Err()
}

// SetStrategy stores a strategy as the table's override. It returns an error if the table cannot be synced in that way.
func (t *Table) SetStrategy(definition *spec.Migration, choice Strategy) error {
	if choice.Mode == "" {
		t.override(definition, func(o *spec.Override) { o.Clear(strategy...) })
		return nil
	}
	trial := *t
	trial.built = nil
	job := &trial.Job
	job.Mode, job.Key, job.Created, job.Updated, job.Deletes = choice.Mode, choice.Key, choice.Created, choice.Updated, spec.KeepDeleted
	if slices.Equal(job.Key, t.Shape.Key) {
		job.Key = nil
	}
	fitToMode(job)
	err := cmp.Or(t.resolveUnit("created", &job.Created), t.resolveUnit("updated", &job.Updated), job.Validate())
	if err == nil && job.Mode != spec.Replace {
		_, err = trial.build()
	}
	if err != nil {
		return err
	}
	t.override(definition, func(o *spec.Override) {
		o.Clear(strategy...)
		o.Take(*job, strategy...)
		if job.Mode == spec.Merge {
			o.Set(*job, "created", "updated")
		}
	})
	return nil
}

// resolveUnit fills in a time column's missing unit from the sampled values, and rejects a unit that the samples contradict.
func (t *Table) resolveUnit(path string, declared *spec.TimeColumn) error {
	if declared.Column == "" {
		return nil
	}
	column, err := plan.TimeColumnOf(t.Job.Source, t.Shape, plan.Approvals{}, path, declared.Column)
	seen := t.TimeCandidate(declared.Column)
	switch {
	case err != nil:
		return err
	case column.Kind.IsTime():
		declared.Unit = ""
	case declared.Unit == "":
		declared.Unit = seen.Unit
	case seen.Unit != "" && seen.Unit != declared.Unit:
		return fault.At(path+".unit", "A real value is %s, which does not look like this unit.", seen.Sample)
	}
	declared.Column = column.Name
	return nil
}

// SetTarget overrides the name of the table's target. An empty name restores the name from the migration's pattern.
func (t *Table) SetTarget(definition *spec.Migration, name string) error {
	job := t.Job
	job.Target.Table, job.Mode = cmp.Or(name, t.plan.targetName(t)), spec.Replace
	fitToMode(&job)
	if err := job.Validate(); err != nil {
		return err
	}
	t.override(definition, func(o *spec.Override) {
		o.Target.Table = name
		if name == t.plan.targetName(t) && t.Member == nil {
			o.Target.Table = ""
		}
	})
	return nil
}

func (t *Table) override(definition *spec.Migration, change func(*spec.Override)) {
	key := OverrideKey(*definition, t.Name, func(name string) bool { return t.plan.Table(name) != nil })
	override := definition.Overrides[key]
	change(&override)
	SetOverride(definition, key, override)
}

// OverrideKey returns the key of a table's entry in definition.Overrides, which may differ from the table's name in case. If there
// is no entry, it returns the name.
func OverrideKey(definition spec.Migration, table string, isTable func(name string) bool) string {
	if _, exact := definition.Overrides[table]; !exact {
		for key := range definition.Overrides {
			if strings.EqualFold(key, table) && !isTable(key) {
				return key
			}
		}
	}
	return table
}

// SetOverride stores an override, or removes one that changes nothing.
func SetOverride(definition *spec.Migration, key string, override spec.Override) {
	if override.IsZero() {
		delete(definition.Overrides, key)
		return
	}
	if definition.Overrides == nil {
		definition.Overrides = map[string]spec.Override{}
	}
	definition.Overrides[key] = override
}
