package migration

import (
	"slices"

	"gorm.io/gorm"

	planner "github.com/maxsync/maxsync/engine/plan/migration"
	"github.com/maxsync/maxsync/models"
)

// Someone may save a migration while another person has a draft of it open. This file merges such saves into the draft.

// draftByID returns a draft, merged with any changes that have been saved to its migration since the draft began. The merged
// draft is stored with its next change.
func draftByID(tx *gorm.DB, id int64) (models.MigrationDraft, error) {
	query := models.WithConnections(tx).Where("id = ?", id)
	draft, err := models.Take[models.MigrationDraft](query, "This draft has been finished or discarded.")
	if err != nil || draft.MigrationID == nil {
		return draft, err
	}
	saved, err := models.MigrationByID(withoutKnown(tx), *draft.MigrationID)
	// Do not merge if the migration now uses other connections, because the draft's survey is of the old connections.
	if err != nil || saved.Version == draft.MigrationVersion || saved.SourceID != draft.SourceID || saved.TargetID != draft.TargetID {
		return draft, err
	}
	merged, collisions, err := planner.Merge(draft.Opened, draft.Spec, saved.Spec)
	if err != nil {
		return draft, err
	}
	// The wizard cannot pause or resume a migration, so the saved value always wins.
	merged.Paused = saved.Spec.Paused
	draft.Version += saved.Version - draft.MigrationVersion
	draft.Collisions = append(draft.Collisions, collisions...)
	draft.Spec, draft.Opened, draft.MigrationVersion = merged, &saved.Spec, saved.Version
	return draft, screenMembers(tx, &draft)
}

// Unresolved returns the settings that both the draft and someone else's save have changed, and in which the two still differ.
func (d Draft) Unresolved() ([]planner.Collision, error) {
	if len(d.Collisions) == 0 {
		return nil, nil
	}
	_, differences, err := planner.Merge(nil, d.Spec, *d.Opened)
	return slices.DeleteFunc(differences, func(difference planner.Collision) bool {
		return !slices.ContainsFunc(d.Collisions, func(c planner.Collision) bool {
			return c.Table == difference.Table && c.Key == difference.Key
		})
	}), err
}

// screenMembers marks the tables that already have jobs as screened. A person has decided about their columns, so the draft must
// not exclude any automatically.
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
