package app

import (
	"context"
	"errors"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/plan/migration"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/runner"
)

// carryRules gives a migration's jobs the exclusions and masks that they lack. A job holds only the rules that bore on
// its table when it was saved, and since then a view may have come to read another table. Earlier releases also gave a
// collection's job too few of the rules for paths.
func (a *App) carryRules(ctx context.Context, saved models.Migration, shapes []plan.SourceTable) error {
	change, err := planMigration(a.db.Read(ctx), saved, saved.Spec, ends{saved.Source.Spec, saved.Target.Spec}, &models.Survey{Shapes: shapes}, nil)
	if err != nil {
		return err
	}
	for _, table := range change.plan.Tables {
		if member := table.Tightened(); member != nil {
			err = errors.Join(err, a.db.Tx(ctx, func(tx *gorm.DB) error { return a.storeTightened(tx, change, table, member) }))
		}
	}
	return err
}

func (a *App) storeTightened(tx *gorm.DB, change *migrationChange, table *migration.Table, member *migration.Member) error {
	job, err := a.amendMember(tx, change, table, member)
	if err != nil {
		return err
	}
	return a.record(tx, AreaMigration, change.saved.Name, "Gave %s the exclusions and masks that it lacked.", job.Name)
}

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
	job.Spec, job.Approvals.Shared = member.Job, member.Approvals.Shared
	if err := a.runner.SaveJob(tx, &job, actor(tx.Statement.Context).Login); err != nil {
		return job, err
	}
	row := models.MigrationTable{MigrationID: owner.ID, Name: table.Name, Base: member.Base}
	err := errors.Join(
		tx.Model(&row).Select("base").UpdateColumns(&row).Error, storeShared(tx, job.ID, member.Approvals.Shared), noteLingering(tx, &job, table.Shape))
	return job, err
}
