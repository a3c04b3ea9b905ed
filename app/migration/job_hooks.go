package migration

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/app"
	planner "github.com/maxsync/maxsync/engine/plan/migration"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

// validateMemberEdit checks a person's edit of a job that belongs to a migration. The job must keep its source table, and
// every exclusion and mask that the migration gave it.
func validateMemberEdit(tx *gorm.DB, change *app.JobChange) error {
	if change.Saved.MigrationID == nil {
		return nil
	}
	owner, member, err := membership(tx, change.Saved)
	if err != nil {
		return err
	}
	var problems fault.Fields
	before, after := change.Saved.Spec.Source, change.Definition.Source
	otherTables := !slices.Equal(before.Tables(), after.Tables()) || before.ShardColumn != after.ShardColumn
	if !strings.EqualFold(before.Connection, after.Connection) || otherTables {
		problems.Add("source.table", "The migration %s decides which table this job reads. For another table, make a copy of the job.", owner.Name)
	}
	if !maps.EqualFunc(before.Except, after.Except, slices.Equal) {
		problems.Add("source.except", "The migration %s decides which columns are exceptions to its rules.", owner.Name)
	}
	given := slices.Concat(change.Saved.Approvals.Shared, member.Base.Source.Exclude, slices.Collect(maps.Keys(member.Base.Source.Mask)))
	for _, rule := range slices.Compact(slices.Sorted(slices.Values(given))) {
		switch {
		case app.HasRule(after.Exclude, rule):
		case app.HasRule(before.Exclude, rule):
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

// skipDeletedJobs adds the tables of jobs that are being deleted to their migrations' skip lists. Otherwise the rules would
// create the jobs again. It saves each migration only once, because a migration's row lists every table of its source.
func (s Service) skipDeletedJobs(tx *gorm.DB, jobs []models.Job) error {
	byMigration := map[int64][]int64{}
	for _, job := range jobs {
		if job.MigrationID != nil {
			byMigration[*job.MigrationID] = append(byMigration[*job.MigrationID], job.ID)
		}
	}
	for migrationID, jobIDs := range byMigration {
		if err := s.skipTablesOf(tx, migrationID, jobIDs); err != nil {
			return err
		}
	}
	return nil
}

func (s Service) skipTablesOf(tx *gorm.DB, migrationID int64, jobIDs []int64) error {
	saved, err := models.MigrationByID(tx, migrationID)
	if err != nil {
		return err
	}
	var tables []string
	if err := tx.Model(&models.MigrationTable{}).Where("job_id IN ?", jobIDs).Order("name").Pluck("name", &tables).Error; err != nil {
		return err
	}
	planner.Choose(&saved.Spec.Source, false, tables...)
	return errors.Join(s.saveMigrationRow(tx, &saved), tx.Delete(&models.MigrationTable{}, "job_id IN ?", jobIDs).Error)
}

// renameUpstream writes a job's new name into the `after` of every migration and draft. It creates no new version of them.
func renameUpstream(tx *gorm.DB, job app.Rename) error {
	rename := func(names spec.Names) bool {
		at := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, job.From) })
		if at >= 0 {
			names[at] = job.To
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
