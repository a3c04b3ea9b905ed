package app

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/plan/migration"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/runner"
)

// migrationChange is a migration on its way to being saved. Its jobs go in the same batch.
type migrationChange struct {
	place string
	// saved is zero for a new migration, until it is stored.
	saved models.Migration
	plan  *migration.Plan
	// jobs holds the saved job of each member, by table.
	jobs map[string]*models.Job
	// draftID is that of the draft in which a person has looked at the tables. It is 0 for a file.
	draftID int64
}

// members loads a migration's tables with their jobs. It leaves out one whose job is being deleted, or has been let go
// and put to another use.
func members(tx *gorm.DB, saved models.Migration) (map[string]*migration.Member, map[string]*models.Job, error) {
	var tables []models.MigrationTable
	var jobs []models.Job
	err := errors.Join(
		tx.Where("migration_id = ?", saved.ID).Find(&tables).Error,
		tx.Where("id IN (SELECT job_id FROM migration_tables WHERE migration_id = ?)", saved.ID).Find(&jobs).Error)
	byID := map[int64]*models.Job{}
	for i := range jobs {
		byID[jobs[i].ID] = &jobs[i]
	}
	found, byTable := map[string]*migration.Member{}, map[string]*models.Job{}
	for _, table := range tables {
		job := byID[table.JobID]
		if job == nil {
			continue
		}
		// A connection's new name is no edit of the job.
		if job.SourceID != nil && *job.SourceID == saved.SourceID {
			table.Base.Source.Connection = job.Spec.Source.Connection
		}
		if job.TargetID == saved.TargetID && saved.Spec.Overrides[table.Name].Target.Connection == "" {
			table.Base.Target.Connection = job.Spec.Target.Connection
		}
		if !table.Dropped || readsSameTables(job.Spec.Source, table.Base.Source) {
			byTable[table.Name] = job
			found[table.Name] = &migration.Member{
				Stem: table.Stem, Base: table.Base, Job: job.Spec, Proposal: table.Proposal, Findings: table.Findings, Dropped: table.Dropped,
				Approvals: job.Approvals, Loaded: job.State.Loaded(), Holdings: job.State.Holdings(),
			}
		}
	}
	return found, byTable, err
}

// planMigration plans a definition against a survey and all that is saved.
func planMigration(tx *gorm.DB, saved models.Migration, definition spec.Migration, e ends, survey *models.Survey, samples map[string]migration.Sample) (*migrationChange, error) {
	definition.Source.Connection, definition.Target.Connection = e.source.Name, e.target.Name
	input := migration.Input{
		Definition: definition, Previous: saved.Spec, Source: e.source, Target: e.target,
		Shapes: survey.Shapes, Existing: survey.Existing, Samples: samples, Writers: map[string]string{}, JobNames: map[string]bool{},
	}
	change := &migrationChange{saved: saved}
	var others []models.Job
	var err error
	if input.Members, change.jobs, err = members(tx, saved); err != nil {
		return nil, err
	}
	err = tx.Select("name", "target_key").Where("id NOT IN (SELECT job_id FROM migration_tables WHERE migration_id = ?)", saved.ID).Find(&others).Error
	project := strings.TrimSuffix(models.TargetKey(e.target, "t"), "t")
	for _, job := range others {
		input.JobNames[strings.ToLower(job.Name)] = true
		if table, inProject := strings.CutPrefix(job.TargetKey, project); inProject {
			input.Writers[table] = job.Name
		}
	}
	change.plan = migration.New(input)
	return change, err
}

// planAfresh surveys both ends, and samples the tables that have no strategy yet.
func (a *App) planAfresh(ctx context.Context, saved models.Migration, definition spec.Migration, e ends) (*migrationChange, *models.Survey, error) {
	survey, err := a.survey(ctx, e, definition)
	if err != nil {
		return nil, nil, err
	}
	change, err := planMigration(a.db.Read(ctx), saved, definition, e, &survey, nil)
	if err != nil || len(change.plan.Unsampled()) == 0 {
		return change, &survey, err
	}
	// A mistyped exclusion must be refused before the column that it was meant for is sampled.
	if err := change.plan.CheckRules(); err != nil {
		return nil, nil, err
	}
	input := change.plan.Input
	input.Samples = map[string]migration.Sample{}
	var mu sync.Mutex
	err = a.sample(ctx, e.source, change.plan.Unsampled(), func(table string, sample migration.Sample) error {
		mu.Lock()
		defer mu.Unlock()
		input.Samples[table] = sample
		return nil
	})
	change.plan = migration.New(input)
	return change, &survey, err
}

// addMigration adds a checked migration, with those of its jobs that are new or would change.
func (b *batch) addMigration(change *migrationChange) {
	b.migrations = append(b.migrations, change)
	for _, table := range change.plan.Tables {
		if table.Effect() == migration.Unchanged {
			continue
		}
		job := &jobChange{place: within(change.place, table.Place()), definition: table.Job, table: table.Shape, migration: change, member: table}
		if saved := change.jobs[table.Name]; saved != nil {
			job.saved = *saved
		}
		b.jobs = append(b.jobs, job)
	}
}

// storeMigration stores the migration's own row, which its jobs refer to, and lets go of the tables that it drops.
func (a *App) storeMigration(tx *gorm.DB, change *migrationChange) error {
	saved, definition := &change.saved, change.plan.Definition
	if err := checkMigrationName(tx, *saved, definition.Name); err != nil {
		return placed(change.place, err)
	}
	source, sourceErr := models.ConnectionByName(tx, definition.Source.Connection)
	target, targetErr := models.ConnectionByName(tx, definition.Target.Connection)
	if err := errors.Join(sourceErr, targetErr); err != nil {
		return err
	}
	saved.Known = change.known()
	saved.Name, saved.Spec, saved.SourceID, saved.TargetID = definition.Name, definition, source.ID, target.ID
	saved.Unseen = migration.Unseen(definition, change.plan.Source, change.plan.Shapes, saved.Known)
	if err := a.saveMigrationRow(tx, saved); err != nil {
		return err
	}
	for _, name := range change.plan.Dropped {
		if err := a.dropMember(tx, change.jobs[name].ID); err != nil {
			return err
		}
	}
	return a.record(tx, AreaMigration, saved.Name, "Saved the migration. %s", change.plan.Tally())
}

// checkMigrationName keeps jobs and migrations apart by name, since commands take either.
func checkMigrationName(tx *gorm.DB, saved models.Migration, name string) error {
	if _, err := models.JobByName(tx, name); err == nil {
		return fault.At("name", "There is already a job named %s.", name)
	}
	if other, err := models.MigrationByName(tx, name); err == nil && other.ID != saved.ID {
		return fault.At("name", "There is already a migration named %s.", name)
	}
	return nil
}

// known takes every table as seen if a person has looked at them or the migration is new, and else only those chosen.
func (c *migrationChange) known() (known []spec.TableName) {
	seen := map[spec.TableName]bool{}
	for _, name := range c.saved.Known {
		seen[name] = true
	}
	for _, table := range c.plan.Tables {
		for _, name := range table.Job.Source.Tables() {
			seen[name] = true
		}
	}
	for _, shape := range c.plan.Shapes {
		if seen[shape.Name] || c.saved.ID == 0 || c.draftID != 0 {
			known = append(known, shape.Name)
		}
	}
	return known
}

func (a *App) saveMigrationRow(tx *gorm.DB, saved *models.Migration) error {
	saved.Version, saved.UpdatedAt = saved.Version+1, a.now()
	if saved.ID == 0 {
		return tx.Create(saved).Error
	}
	update := tx.Model(saved).Where("version = ?", saved.Version-1).Select("*").Omit("id", "created_at").UpdateColumns(saved)
	if update.Error == nil && update.RowsAffected == 0 {
		return runner.ErrEditedMeanwhile(saved.Name)
	}
	return update.Error
}

// dropMember pauses a job and makes it one of its own. Its target, history and edits stay, in case the table comes back.
func (a *App) dropMember(tx *gorm.DB, jobID int64) error {
	job, err := models.JobByID(tx, jobID)
	if err != nil {
		return err
	}
	var member models.MigrationTable
	if err := tx.Take(&member, "job_id = ?", jobID).Error; err != nil {
		return err
	}
	member.Dropped, member.Base.Paused = true, member.Base.Paused || !job.Paused
	job.MigrationID, job.Spec.Paused = nil, true
	return errors.Join(tx.Save(&member).Error, a.runner.SaveJob(tx, &job, actor(tx.Statement.Context).Login))
}

// storeMember stores one of a migration's jobs. The audit log has a single entry for them all.
func (a *App) storeMember(tx *gorm.DB, change *jobChange) (err error) {
	job, before := &change.saved, change.saved
	if job.ID != 0 {
		if *job, err = currentJob(tx, before); err != nil {
			return err
		}
	}
	job.Spec, job.MigrationID = change.definition, &change.migration.saved.ID
	sameTable := readsSameTables(before.Spec.Source, change.definition.Source)
	if !sameTable {
		job.Approvals, job.Changes, job.EstimatedRows = approvalsElsewhere(*job, change.migration.baseline(change.table)), nil, change.table.Rows
	}
	job.Approvals.Shared = change.member.Shared
	if err := a.runner.SaveJob(tx, job, actor(tx.Statement.Context).Login); err != nil {
		return placed(change.place, err)
	}
	change.migration.jobs[change.member.Name] = job
	if before.ID == 0 {
		return nil
	}
	return errors.Join(tx.Model(job).Select("approvals", "changes", "estimated_rows").UpdateColumns(job).Error, noteLingering(tx, job, change.table))
}

// noColumn is the baseline of a table whose columns could not be shown to the person who approved it. No column has
// that name, so each is held back when the table becomes readable.
const noColumn = ""

func (c *migrationChange) baseline(table plan.SourceTable) []string {
	if len(table.Columns) == 0 && c.draftID != 0 {
		return []string{noColumn}
	}
	return columnNames(table)
}

const membersPerInsert = 200

// storeMembers ties each table to its job, once those are stored, and ends the draft.
func storeMembers(tx *gorm.DB, change *migrationChange) error {
	var rows []models.MigrationTable
	for _, table := range change.plan.Tables {
		job, proposal := change.jobs[table.Name], table.StandingProposal()
		rows = append(rows, models.MigrationTable{
			MigrationID: change.saved.ID, Name: table.Name, JobID: job.ID, Stem: table.Stem, Base: table.Base,
			Proposal: proposal, Findings: table.Findings,
		})
		if !slices.Equal(job.Approvals.Shared, table.Shared) {
			if err := storeShared(tx, job.ID, table.Shared); err != nil {
				return err
			}
		}
	}
	return errors.Join(
		tx.Clauses(clause.OnConflict{UpdateAll: true}).CreateInBatches(rows, membersPerInsert).Error,
		tx.Where("id = ?", change.draftID).Delete(&models.MigrationDraft{}).Error)
}

func storeShared(tx *gorm.DB, jobID int64, shared []string) error {
	job, err := models.JobByID(tx, jobID)
	if err != nil {
		return err
	}
	job.Approvals.Shared = shared
	return tx.Model(&job).Select("approvals").UpdateColumns(&job).Error
}
