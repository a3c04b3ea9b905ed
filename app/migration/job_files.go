package migration

import (
	"context"
	"maps"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/app"
	planner "github.com/maxsync/maxsync/engine/plan/migration"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// AddToBatch plans the migrations of a job file, and returns the result for each. It adds to the batch each migration that is
// new, differs from the saved one, or now matches other tables.
func (s Service) AddToBatch(ctx context.Context, b *app.Batch, definitions []spec.Migration) (items []app.AppliedItem, err error) {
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

func (s Service) addMigration(ctx context.Context, b *app.Batch, place string, definition spec.Migration) (app.AppliedItem, error) {
	item, tx := app.AppliedItem{Kind: app.AreaMigration, Name: definition.Name}, s.app.DB.Read(ctx)
	saved, err := models.MigrationByName(tx, definition.Name)
	if err != nil && !fault.Is(err, fault.NotFound) {
		return item, err
	}
	if err := checkMigrationName(tx, saved, definition.Name); err != nil {
		return item, err
	}
	e, err := s.endpointsOf(ctx, definition, b)
	if err != nil {
		return item, err
	}
	change, survey, err := s.surveyAndPlan(ctx, saved, definition, e)
	if err == nil {
		err = change.plan.Check()
	}
	if err != nil {
		return item, err
	}
	change.place, item.Notice = place, notices(change.plan, survey.Notice)
	item.Effect = change.effect()
	if item.Effect != app.Unchanged {
		s.addChange(b, change)
	}
	if item.Effect == app.Updated {
		item.Changes = app.ChangesOf(saved.Spec, change.plan.Definition)
		item.Edits, err = change.edits(tx, isChanged)
	}
	return item, err
}

func (c *pendingSave) effect() app.Effect {
	p := c.plan
	jobsChange := len(p.Dropped) > 0 || slices.ContainsFunc(p.Tables, isChanged)
	// An exported file has the edits of jobs as overrides, so the definition is unchanged if it equals either form.
	differsFrom := func(saved spec.Migration) bool { return app.ChangedKeys(saved, p.Definition) != nil }
	rulesChange := differsFrom(c.saved.Spec) && differsFrom(withEdits(c.saved.Spec, p.Members))
	switch {
	case c.saved.ID == 0:
		return app.Created
	case jobsChange || rulesChange:
		return app.Updated
	}
	return app.Unchanged
}

// notices summarises a checked plan, with its warnings, for the output of `maxsync apply`.
func notices(p *planner.Plan, surveyed i18n.Text) i18n.Text {
	all := p.Tally()
	about := func(format i18n.Format, holds func(*planner.Table) bool) {
		var names []string
		for _, table := range p.Select(holds) {
			names = append(names, table.Name)
		}
		if len(names) > 0 {
			all = app.JoinText(all, i18n.New(format, app.Listed(names)))
		}
	}
	about("These cannot be copied as they are, and maxsync plan says why: %s.", (*planner.Table).Failing)
	about("The targets of these deserve a look, and maxsync plan says why: %s.", func(t *planner.Table) bool { return len(t.Warnings) > 0 })
	about("Old values of columns that are now excluded remain in the targets of these, until maxsync rebuild removes them: %s.",
		func(t *planner.Table) bool { return len(t.Lingering()) > 0 })
	if len(p.Dropped) > 0 {
		all = app.JoinText(all, i18n.New("The jobs of these are paused, and their targets stay: %s.", app.Listed(p.Dropped)))
	}
	for _, warning := range p.MixedPartitions() {
		all = app.JoinText(all, warning)
	}
	return app.JoinText(all, surveyed)
}

// withEdits returns a migration's definition with the edits that people made to its jobs added as overrides.
func withEdits(definition spec.Migration, members map[string]*planner.Member) spec.Migration {
	original := definition
	definition.Overrides = maps.Clone(definition.Overrides)
	for name, member := range members {
		if !member.Dropped {
			key := planner.OverrideKey(original, name, func(key string) bool { return members[key] != nil })
			planner.SetOverride(&definition, key, member.Fold(original.Overrides[key]))
		}
	}
	return definition
}

// Export adds to file each migration that is named in names, or every migration if names is empty. It returns the names that are
// not migrations. It checks no role.
func Export(tx *gorm.DB, file *spec.File, names []string) (others []string, err error) {
	var all []models.Migration
	if err := models.WithConnections(tx).Order("lower(name)").Find(&all).Error; err != nil {
		return nil, err
	}
	others = slices.Clone(names)
	for _, saved := range all {
		named := func(name string) bool { return strings.EqualFold(name, saved.Name) }
		if len(names) > 0 && !slices.ContainsFunc(names, named) {
			continue
		}
		found, jobs, err := members(tx, saved)
		if err != nil {
			return nil, err
		}
		for name, member := range found {
			jobs[name].Source = saved.Source
			member.Job = app.PortableDefinition(*jobs[name])
		}
		file.Migrations, others = append(file.Migrations, withEdits(saved.Spec, found)), slices.DeleteFunc(others, named)
	}
	return others, nil
}
