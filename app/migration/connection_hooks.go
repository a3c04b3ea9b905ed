package migration

import (
	"errors"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

// renameConnection writes a connection's new name into every migration and draft that has shards on that connection. Package
// jobstore does the same for jobs.
func renameConnection(tx *gorm.DB, connection app.Rename) error {
	old, renamed := connection.From, connection.To
	var migrations []models.Migration
	var drafts []models.MigrationDraft
	if err := errors.Join(tx.Find(&migrations).Error, tx.Find(&drafts).Error); err != nil {
		return err
	}
	var err error
	for _, saved := range migrations {
		if !saved.Spec.RenameConnection(old, renamed) {
			continue
		}
		spec.RenameConnection(saved.Known, old, renamed)
		spec.RenameConnection(saved.Unseen, old, renamed)
		var members []models.MigrationTable
		err = errors.Join(err, tx.Model(&saved).Select("spec", "known", "unseen").UpdateColumns(&saved).Error,
			tx.Find(&members, "migration_id = ?", saved.ID).Error)
		for _, member := range members {
			if spec.RenameConnection(member.Base.Source.Shards, old, renamed) {
				err = errors.Join(err, tx.Save(&member).Error)
			}
		}
	}
	for _, draft := range drafts {
		wasOpened := draft.Opened != nil && draft.Opened.RenameConnection(old, renamed)
		if draft.Spec.RenameConnection(old, renamed) || wasOpened {
			err = errors.Join(err, tx.Model(&draft).Select("spec", "opened").UpdateColumns(&draft).Error)
		}
	}
	return err
}

// releaseConnection prepares for a connection's deletion. It refuses if a migration looks for shards on the connection, and
// deletes the drafts that do. A foreign key deletes the drafts whose own source is the connection.
func releaseConnection(tx *gorm.DB, connection models.Connection) error {
	var migrations []models.Migration
	var drafts []models.MigrationDraft
	err := errors.Join(tx.Order("name").Find(&migrations, "source_id <> ?", connection.ID).Error, tx.Find(&drafts).Error)
	looksThere := func(definition spec.Migration) bool {
		return app.ContainsFold(definition.Connections()[1:], connection.Name)
	}
	for _, saved := range migrations {
		if looksThere(saved.Spec) {
			return fault.New(fault.Conflict, "%s cannot be deleted, because the migration %s looks for shards there.", connection.Name, saved.Name)
		}
	}
	for _, draft := range drafts {
		if looksThere(draft.Spec) {
			err = errors.Join(err, tx.Delete(&draft).Error)
		}
	}
	return err
}
