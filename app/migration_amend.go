package app

import (
	"errors"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine/plan/migration"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/runner"
)

// amendMember saves one job of a migration whose rules stay as they are, and returns it.
func (a *App) amendMember(tx *gorm.DB, change *migrationChange, table *migration.Table, member *migration.Member) (models.Job, error) {
	owner, ownerErr := models.MigrationByID(withoutKnown(tx), change.saved.ID)
	job, jobErr := currentJob(tx, *change.jobs[table.Name])
	if err := errors.Join(ownerErr, jobErr); err != nil {
		return job, err
	}
	if owner.Version != change.saved.Version {
		return job, runner.ErrEditedMeanwhile(owner.Name)
	}
	job.Spec = member.Job
	if err := a.runner.SaveJob(tx, &job, actor(tx.Statement.Context).Login); err != nil {
		return job, err
	}
	row := models.MigrationTable{MigrationID: owner.ID, Name: table.Name, Base: member.Base}
	return job, tx.Model(&row).Select("base").UpdateColumns(&row).Error
}
