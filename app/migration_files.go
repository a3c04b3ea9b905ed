package app

import (
	"context"
	"maps"
	"slices"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/plan/migration"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// addMigrations adds those that differ from what is saved, or whose patterns now match other tables.
func (s Files) addMigrations(ctx context.Context, b *batch, definitions []spec.Migration) (items []AppliedItem, err error) {
	var problems fault.Fields
	for i, definition := range definitions {
		place := spec.Place("migrations", i, definition.Name)
		item, err := s.addMigration(ctx, b, place, definition)
		if err != nil && !fault.Is(err, fault.Invalid) {
			return nil, err
		}
		problems.Include(place, err)
		items = append(items, item)
	}
	return items, problems.Err()
}

func (s Files) addMigration(ctx context.Context, b *batch, place string, definition spec.Migration) (AppliedItem, error) {
	item, tx := AppliedItem{Kind: AreaMigration, Name: definition.Name}, s.app.db.Read(ctx)
	saved, err := models.MigrationByName(tx, definition.Name)
	if err != nil && !fault.Is(err, fault.NotFound) {
		return item, err
	}
	if err := checkMigrationName(tx, saved, definition.Name); err != nil {
		return item, err
	}
	e, err := s.app.endsOf(ctx, definition, b)
	if err != nil {
		return item, err
	}
	change, survey, err := s.app.planAfresh(ctx, saved, definition, e)
	if err == nil {
		err = change.plan.Check()
	}
	if err != nil {
		return item, err
	}
	change.place, item.Notice = place, notices(change.plan, survey.Notice)
	if item.Effect = change.effect(); item.Effect != Unchanged {
		b.addMigration(change)
	}
	if item.Effect == Updated {
		item.Changes = changesOf(saved.Spec, change.plan.Definition)
		item.Edits, err = change.edits(tx, isChanged)
	}
	return item, err
}

func (c *migrationChange) effect() Effect {
	p := c.plan
	jobsChange := len(p.Dropped) > 0 || slices.ContainsFunc(p.Tables, isChanged)
	switch {
	case c.saved.ID == 0:
		return Created
	case jobsChange || changedKeys(c.saved.Spec, p.Definition) != nil && changedKeys(withEdits(c.saved.Spec, p.Members), p.Definition) != nil:
		return Updated
	}
	return Unchanged
}

// Listed shortens a list of names for a sentence.
func Listed(names []string) i18n.Text { return i18n.Raw(plan.ListNames(names)) }

// notices sums up a checked plan for someone who applies a file.
func notices(p *migration.Plan, surveyed i18n.Text) i18n.Text {
	all := p.Tally()
	about := func(format i18n.Format, holds func(*migration.Table) bool) {
		var names []string
		for _, table := range p.Select(holds) {
			names = append(names, table.Name)
		}
		if len(names) > 0 {
			all = joined(all, i18n.New(format, Listed(names)))
		}
	}
	about("These cannot be copied as they are, and maxsync plan says why: %s.", (*migration.Table).Failing)
	about("The targets of these deserve a look, and maxsync plan says why: %s.", func(t *migration.Table) bool { return len(t.Warnings) > 0 })
	about("Old values of columns that are now excluded remain in the targets of these, until maxsync rebuild removes them: %s.",
		func(t *migration.Table) bool { return len(t.Lingering()) > 0 })
	if len(p.Dropped) > 0 {
		all = joined(all, i18n.New("The jobs of these are paused, and their targets stay: %s.", Listed(p.Dropped)))
	}
	for _, warning := range p.MixedPartitions() {
		all = joined(all, warning)
	}
	return joined(all, surveyed)
}

// withEdits returns a definition whose overrides also hold the edits that were made to its jobs.
func withEdits(definition spec.Migration, members map[string]*migration.Member) spec.Migration {
	original := definition
	definition.Overrides = maps.Clone(definition.Overrides)
	for name, member := range members {
		if !member.Dropped {
			key := migration.OverrideKey(original, name, func(key string) bool { return members[key] != nil })
			migration.SetOverride(&definition, key, member.Fold(original.Overrides[key]))
		}
	}
	return definition
}
