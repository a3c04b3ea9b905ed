package migration

import (
	"slices"

	"gorm.io/gorm"

	planner "github.com/maxsync/maxsync/engine/plan/migration"
	"github.com/maxsync/maxsync/models"
)

// How drafts and migrations follow what others change meanwhile.

// draftByID returns a draft that has taken in whatever has been saved to its migration since. Its next change stores that.
func draftByID(tx *gorm.DB, id int64) (models.MigrationDraft, error) {
	draft, err := models.Take[models.MigrationDraft](models.WithConnections(tx).Where("id = ?", id), "This draft has been finished or discarded.")
	if err != nil || draft.MigrationID == nil {
		return draft, err
	}
	saved, err := models.MigrationByID(withoutKnown(tx), *draft.MigrationID)
	// A draft has surveyed its own connections, so it cannot follow a migration to others.
	if err != nil || saved.Version == draft.MigrationVersion || saved.SourceID != draft.SourceID || saved.TargetID != draft.TargetID {
		return draft, err
	}
	merged, collisions, err := planner.Merge(draft.Opened, draft.Spec, saved.Spec)
	if err != nil {
		return draft, err
	}
	// No step of the wizard pauses or resumes.
	merged.Paused = saved.Spec.Paused
	draft.Version += saved.Version - draft.MigrationVersion
	draft.Collisions = append(draft.Collisions, collisions...)
	draft.Spec, draft.Opened, draft.MigrationVersion = merged, &saved.Spec, saved.Version
	return draft, screenMembers(tx, &draft)
}

// Unsettled returns the settings in which the draft collided with someone else's edit, and still differs from that.
func (d Draft) Unsettled() ([]planner.Collision, error) {
	if len(d.Collisions) == 0 {
		return nil, nil
	}
	_, differences, err := planner.Merge(nil, d.Spec, *d.Opened)
	return slices.DeleteFunc(differences, func(difference planner.Collision) bool {
		return !slices.ContainsFunc(d.Collisions, func(c planner.Collision) bool { return c.Table == difference.Table && c.Key == difference.Key })
	}), err
}

// screenMembers keeps a draft from excluding columns of the tables that have jobs, which a person has decided about.
func screenMembers(tx *gorm.DB, draft *models.MigrationDraft) error {
	var tables []string
	err := tx.Model(&models.MigrationTable{}).Where("migration_id = ? AND NOT dropped", draft.MigrationID).Pluck("name", &tables).Error
	if draft.Screened == nil {
		draft.Screened = planner.Screened{}
	}
	for _, table := range tables {
		draft.Screened[table] = true
	}
	return err
}
