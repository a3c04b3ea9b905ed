package app

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/plan/migration"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

// checkAgainstMigrations holds a job that a person saves to the migrations: it takes no migration's name, and if it is a
// migration's own, it keeps its table and all the exclusions and masks that it was given.
func (b *batch) checkAgainstMigrations(tx *gorm.DB, change *jobChange) error {
	if change.migration != nil {
		return nil
	}
	_, err := models.MigrationByName(tx, change.definition.Name)
	if err == nil || slices.ContainsFunc(b.migrations, func(m *migrationChange) bool {
		return strings.EqualFold(m.plan.Definition.Name, change.definition.Name)
	}) {
		return fault.At("name", "There is already a migration named %s.", change.definition.Name)
	}
	if change.saved.MigrationID == nil {
		return nil
	}
	owner, member, err := membership(tx, change.saved)
	if err != nil {
		return err
	}
	var problems fault.Fields
	before, after := change.saved.Spec.Source, change.definition.Source
	if !strings.EqualFold(before.Connection, after.Connection) || !slices.Equal(before.Tables(), after.Tables()) || before.ShardColumn != after.ShardColumn {
		problems.Add("source.table", "The migration %s decides which table this job reads. For another table, make a copy of the job.", owner.Name)
	}
	if !maps.EqualFunc(before.Except, after.Except, slices.Equal) {
		problems.Add("source.except", "The migration %s decides which columns are exceptions to its rules.", owner.Name)
	}
	given := slices.Concat(change.saved.Approvals.Shared, member.Base.Source.Exclude, slices.Collect(maps.Keys(member.Base.Source.Mask)))
	for _, rule := range slices.Compact(slices.Sorted(slices.Values(given))) {
		switch {
		case hasRule(after.Exclude, rule):
		case hasRule(before.Exclude, rule):
			problems.Add("source.exclude", "The migration %s excludes %s. To copy it, edit the migration's rules.", owner.Name, rule)
		case before.Mask[rule] != "" && after.Mask[rule] != before.Mask[rule]:
			problems.Add("source.mask", "The migration %s masks %s. To change that, edit the migration's rules.", owner.Name, rule)
		}
	}
	return problems.Err()
}

func membership(tx *gorm.DB, job models.Job) (owner models.Migration, member models.MigrationTable, err error) {
	if owner, err = models.MigrationByID(tx, *job.MigrationID); err == nil {
		err = tx.Take(&member, "job_id = ?", job.ID).Error
	}
	return owner, member, err
}

// leaveMigration has a migration skip the table of a job that is being deleted, lest its rules make the job again.
func (a *App) leaveMigration(tx *gorm.DB, job models.Job) error {
	if job.MigrationID == nil {
		return nil
	}
	owner, member, err := membership(tx, job)
	if err != nil {
		return err
	}
	migration.Choose(&owner.Spec.Source, false, member.Name)
	return errors.Join(a.saveMigrationRow(tx, &owner), tx.Delete(&member).Error)
}

// noteLingering says at once, rather than after the next run, that a job's target holds values of a column that is now
// excluded, protected or masked. The job has its Source loaded; the shape may be zero.
func noteLingering(tx *gorm.DB, job *models.Job, shape plan.SourceTable) error {
	if job.Source == nil {
		return nil
	}
	protect, err := job.Protect(tx)
	if err != nil {
		return err
	}
	lingering := job.State.Lingering(job.Spec.Source, protect, job.Approvals, shape)
	if len(shape.Columns) == 0 {
		lingering = slices.Compact(slices.Sorted(slices.Values(slices.Concat(lingering, job.Lingering))))
	}
	if slices.Equal(lingering, job.Lingering) {
		return nil
	}
	job.Lingering = lingering
	return tx.Model(job).Select("lingering").UpdateColumns(job).Error
}

// noteProtected is noteLingering for each job of a connection whose protect rules have changed.
func noteProtected(tx *gorm.DB, before spec.Connection, after models.Connection) error {
	if slices.Equal(before.Protect, after.Spec.Protect) {
		return nil
	}
	var jobs []models.Job
	err := tx.Preload("Source").Where(models.Reading(after.ID)).Find(&jobs).Error
	for i := 0; i < len(jobs) && err == nil; i++ {
		err = noteLingering(tx, &jobs[i], plan.SourceTable{})
	}
	return err
}

// isStillFilled tells a column that lingers under a new mask from one that the job no longer reads.
func isStillFilled(job models.Job, column plan.LoadedColumn) bool {
	verdict := policy.For(job.Spec.Source).Of(column.Source)
	isNested := func(held plan.Holding) bool { return held.Target == column.Target && held.Nested }
	return !verdict.Excluded && (verdict.Mask != "" || slices.ContainsFunc(job.State.Holdings().Columns, isNested))
}
