package migration

import (
	"context"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine"
	planner "github.com/maxsync/maxsync/engine/plan/migration"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// Edits returns the effect that finishing a draft would have on rows that are already loaded.
func (s Drafts) Edits(ctx context.Context, draft Draft) ([]app.TablesEdit, error) {
	return draft.change.edits(s.app.DB.Read(ctx), isChanged)
}

func isChanged(table *planner.Table) bool { return table.Effect() != planner.Unchanged }

// edits returns the effect on loaded rows for each table that wanted accepts. Tables with the same effect share one entry, and
// entries that may lose rows come first.
func (c *pendingSave) edits(tx *gorm.DB, wanted func(*planner.Table) bool) ([]app.TablesEdit, error) {
	var asking, others []app.TablesEdit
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

func withEdit(edits []app.TablesEdit, table string, edit engine.Edit) []app.TablesEdit {
	sameText := func(a, b i18n.Text) bool { return a.String() == b.String() }
	for i, other := range edits {
		if slices.EqualFunc(other.Notes, edit.Notes, sameText) {
			edits[i].Tables = append(other.Tables, table)
			return edits
		}
	}
	return append(edits, app.TablesEdit{Tables: []string{table}, Edit: edit})
}

func (c *pendingSave) editOf(tx *gorm.DB, table *planner.Table) (engine.Edit, error) {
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
