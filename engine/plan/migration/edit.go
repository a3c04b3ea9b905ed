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

// What a person ticks or picks becomes rules and overrides here, so that the wizard makes nothing that a file could not say.

// Choose takes tables into a migration, or leaves them out, and keeps its patterns.
func Choose(source *spec.MigrationSource, chosen bool, names ...string) {
	source.Tables, source.Skip = without(source.Tables, names), without(source.Skip, names)
	patterns := newSelection(*source)
	for _, name := range names {
		isGroup := slices.ContainsFunc(source.Shards, func(group spec.ShardGroup) bool { return group.Name == name })
		switch taken := patterns.takes(name) || isGroup && !patterns.skips(name); {
		case chosen && !taken:
			source.Tables = append(source.Tables, name)
		case !chosen && taken:
			source.Skip = append(source.Skip, name)
		}
	}
}

// Group puts shards into one target. They stop being tables with settings of their own.
func Group(definition *spec.Migration, group spec.ShardGroup) {
	definition.Source.Shards = append(definition.Source.Shards, group)
	shards := newNameSet(group.Tables)
	maps.DeleteFunc(definition.Overrides, func(table string, _ spec.Override) bool { return shards.has(table) })
}

// Ungroup makes a group's shards tables again, each with the column rules that the group had.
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

// AddRule excludes what a pattern matches or, given a mask, masks it.
func AddRule(source *spec.MigrationSource, rule string, mask spec.Mask) {
	RemoveRule(source, rule)
	if mask == "" {
		source.Exclude = append(source.Exclude, rule)
	} else {
		source.Mask = overlay(source.Mask, map[string]spec.Mask{rule: mask})
	}
}

// Exclude adds those of some exclusions that are new.
func Exclude(source *spec.MigrationSource, rules ...string) {
	source.Exclude = union(source.Exclude, rules)
}

// RemoveRule removes the exclusion or mask of a pattern, with its exceptions.
func RemoveRule(source *spec.MigrationSource, rule string) {
	source.Exclude = without(source.Exclude, []string{rule})
	maps.DeleteFunc(source.Mask, func(other string, _ spec.Mask) bool { return strings.EqualFold(other, rule) })
	maps.DeleteFunc(source.Except, func(other string, _ spec.ColumnPatterns) bool { return strings.EqualFold(other, rule) })
}

// Strategy is a person's choice of how a table is kept current. An empty Mode goes back to the proposal.
type Strategy struct {
	Mode    spec.Mode       `json:"mode"`
	Key     []string        `json:"key"`
	Created spec.TimeColumn `json:"created"`
	Updated spec.TimeColumn `json:"updated"`
}

// Strategy returns the choice that stands for the table, for a form to start from. Units are left to its values.
func (t *Table) Strategy() Strategy {
	choice := t.orProposed(Strategy{Key: t.Job.Key, Created: t.Job.Created, Updated: t.Job.Updated})
	if t.Overridden {
		choice.Mode = t.Job.Mode
	}
	if t.Job.Mode == spec.Merge {
		choice.Created = t.Job.Created
	}
	if len(choice.Key) == 0 {
		choice.Key = slices.DeleteFunc(slices.Clone(t.Shape.Key), func(name string) bool { return plan.UnusableKeyColumn(t.Job.Source, t.Shape, []string{name}) != "" })
	}
	for _, column := range []*spec.TimeColumn{&choice.Created, &choice.Updated} {
		if column.Unit == t.TimeCandidate(column.Column).Unit {
			column.Unit = ""
		}
	}
	return choice
}

func (t *Table) orProposed(choice Strategy) Strategy {
	if t.Proposal != nil {
		choice.Created.Column = cmp.Or(choice.Created.Column, t.Proposal.Created.Column)
		choice.Updated.Column = cmp.Or(choice.Updated.Column, t.Proposal.Updated.Column)
	}
	return choice
}

// mostUnsuited is how many of the tables that a choice does not suit are explained.
const mostUnsuited = 10

// SetStrategies is SetStrategy for many tables, each with its proposed time columns where the choice names none.
func SetStrategies(definition *spec.Migration, tables []*Table, choice Strategy) error {
	var problems fault.Fields
	for _, table := range tables {
		own := table.orProposed(choice)
		if own.Key = table.Job.Key; own.Mode == "" && choice.Created.Column+choice.Updated.Column+string(choice.Created.Unit) != "" {
			return fault.At("mode", "Choose the strategy that is to use these time columns.")
		}
		if err := table.SetStrategy(definition, own); err != nil && len(problems) < mostUnsuited {
			problems.Add(table.Name, "%s", fault.From(err).Message)
		}
	}
	return problems.Err()
}

// SetStrategy makes a choice the table's override, if the table can be kept current in that way.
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
	err := cmp.Or(t.settleUnit("created", &job.Created), t.settleUnit("updated", &job.Updated), job.Validate())
	if err == nil && job.Mode != spec.Replace {
		_, err = trial.build()
	}
	if err != nil {
		return err
	}
	t.override(definition, func(o *spec.Override) {
		o.Clear(strategy...)
		if o.Take(*job, strategy...); job.Mode == spec.Merge {
			o.Set(*job, "created", "updated")
		}
	})
	return nil
}

// settleUnit takes a missing unit from the table's values, and refuses one that they contradict.
func (t *Table) settleUnit(path string, declared *spec.TimeColumn) error {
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

// SetTarget gives the table a target of its own name or, with none, the one that the pattern gives.
func (t *Table) SetTarget(definition *spec.Migration, name string) error {
	job := t.Job
	job.Target.Table, job.Mode = cmp.Or(name, t.plan.targetName(t)), spec.Replace
	fitToMode(&job)
	if err := job.Validate(); err != nil {
		return err
	}
	t.override(definition, func(o *spec.Override) {
		if o.Target.Table = name; name == t.plan.targetName(t) && t.Member == nil {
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

// OverrideKey returns the key under which a table has its override, or would have it.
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
