package app

import (
	"context"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/plan/migration"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// What an edit does to loaded rows is for the engine to say. Nothing here has a rule of its own.

// Check says what saving an edit would do to the rows that the job has loaded. It refuses what Save would.
func (s Jobs) Check(ctx context.Context, edit JobEdit) (engine.Edit, error) {
	saved, err := s.opened(ctx, edit)
	if err != nil || saved.ID == 0 || changedKeys(saved.Spec, edit.Definition) == nil {
		return engine.Edit{Effect: engine.Same}, err
	}
	change := &jobChange{saved: saved, definition: edit.Definition}
	err = s.app.check(ctx, &batch{jobs: []*jobChange{change}})
	return change.edit, err
}

// TablesEdit is what saving a migration does to the loaded rows of some of its tables.
type TablesEdit struct {
	Tables []string `json:"tables"`
	engine.Edit
}

// Edits says what finishing a draft would do to loaded rows.
func (s Drafts) Edits(ctx context.Context, draft Draft) ([]TablesEdit, error) {
	return draft.change.edits(s.app.db.Read(ctx), isChanged)
}

func isChanged(table *migration.Table) bool { return table.Effect() != migration.Unchanged }

// edits lists together the wanted tables that fare alike, and first those that may lose rows.
func (c *migrationChange) edits(tx *gorm.DB, wanted func(*migration.Table) bool) ([]TablesEdit, error) {
	var asking, others []TablesEdit
	for _, table := range c.plan.Select(wanted) {
		edit, err := c.editOf(tx, table)
		switch {
		case err != nil:
			return nil, err
		case edit.Effect == engine.Ask:
			asking = withEdit(asking, table.Name, edit)
		case len(edit.Notes) > 0:
			others = withEdit(others, table.Name, edit)
		}
	}
	return append(asking, others...), nil
}

func withEdit(edits []TablesEdit, table string, edit engine.Edit) []TablesEdit {
	sameText := func(a, b i18n.Text) bool { return a.String() == b.String() }
	for i, other := range edits {
		if slices.EqualFunc(other.Notes, edit.Notes, sameText) {
			edits[i].Tables = append(other.Tables, table)
			return edits
		}
	}
	return append(edits, TablesEdit{Tables: []string{table}, Edit: edit})
}

func (c *migrationChange) editOf(tx *gorm.DB, table *migration.Table) (engine.Edit, error) {
	saved, source, target := c.jobs[table.Name], table.Connection(), c.plan.Target
	if saved == nil || len(saved.State.Loaded()) == 0 {
		return engine.Edit{}, nil
	}
	if name := table.Job.Target.Connection; !strings.EqualFold(name, target.Name) {
		other, err := models.ConnectionByName(tx, name)
		if err != nil {
			return engine.Edit{}, err
		}
		target = other.Spec
	}
	zone := table.Job.Zone(source.WithDefaults(), target.WithDefaults())
	return saved.State.Compare(table.Job, source, target, table.NextRun(zone)), nil
}

// restoring says what going back to an earlier definition would do, as far as that is known without asking the source.
func restoring(job models.Job, earlier spec.Job, connections []spec.Connection) engine.Edit {
	source, target, err := earlier.Connections(connections)
	if err != nil {
		return engine.Edit{}
	}
	return job.State.Compare(earlier, source, target, nil)
}
