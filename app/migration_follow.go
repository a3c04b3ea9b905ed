package app

import (
	"errors"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine/plan/migration"
	"github.com/maxsync/maxsync/engine/spec"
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
	merged, collisions, err := migration.Merge(draft.Opened, draft.Spec, saved.Spec)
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
func (d Draft) Unsettled() ([]migration.Collision, error) {
	if len(d.Collisions) == 0 {
		return nil, nil
	}
	_, differences, err := migration.Merge(nil, d.Spec, *d.Opened)
	return slices.DeleteFunc(differences, func(difference migration.Collision) bool {
		return !slices.ContainsFunc(d.Collisions, func(c migration.Collision) bool { return c.Table == difference.Table && c.Key == difference.Key })
	}), err
}

// screenMembers keeps a draft from excluding columns of the tables that have jobs, which a person has decided about.
func screenMembers(tx *gorm.DB, draft *models.MigrationDraft) error {
	var tables []string
	err := tx.Model(&models.MigrationTable{}).Where("migration_id = ? AND NOT dropped", draft.MigrationID).Pluck("name", &tables).Error
	if draft.Screened == nil {
		draft.Screened = migration.Screened{}
	}
	for _, table := range tables {
		draft.Screened[table] = true
	}
	return err
}

// renameInMigrations has the migrations and drafts that run after a job follow its new name. It makes no new version.
func renameInMigrations(tx *gorm.DB, from, to string) error {
	if from == to {
		return nil
	}
	rename := func(names spec.Names) bool {
		at := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, from) })
		if at >= 0 {
			names[at] = to
		}
		return at >= 0
	}
	renameIn := func(definition *spec.Migration) bool {
		if definition == nil {
			return false
		}
		renamed := rename(definition.After)
		for _, override := range definition.Overrides {
			renamed = rename(override.After) || renamed
		}
		return renamed
	}
	var migrations []models.Migration
	var tables []models.MigrationTable
	var drafts []models.MigrationDraft
	err := errors.Join(
		tx.Select("id", "spec").Find(&migrations).Error,
		tx.Select("migration_id", "name", "base").Where("base LIKE ?", `%"after":%`).Find(&tables).Error,
		tx.Select("id", "spec", "opened").Find(&drafts).Error)
	for _, saved := range migrations {
		if renameIn(&saved.Spec) {
			err = errors.Join(err, tx.Model(&saved).Select("spec").UpdateColumns(&saved).Error)
		}
	}
	for _, table := range tables {
		if rename(table.Base.After) {
			err = errors.Join(err, tx.Model(&table).Select("base").UpdateColumns(&table).Error)
		}
	}
	for _, draft := range drafts {
		if inSpec, inOpened := renameIn(&draft.Spec), renameIn(draft.Opened); inSpec || inOpened {
			err = errors.Join(err, tx.Model(&draft).Select("spec", "opened").UpdateColumns(&draft).Error)
		}
	}
	return err
}
