package migration

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/jobstore"
	"github.com/maxsync/maxsync/engine/plan"
	planner "github.com/maxsync/maxsync/engine/plan/migration"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

// pendingSave is a migration with its plan, ready to be saved in an app.Batch together with its jobs.
type pendingSave struct {
	place string
	// saved is the migration as it is in the database. For a new migration it is zero until the batch is committed.
	saved models.Migration
	plan  *planner.Plan
	// jobs holds the saved job of each of the migration's tables, by table name.
	jobs map[string]*models.Job
	// draftID is the wizard draft in which a person reviewed the tables. It is 0 for a migration from a job file.
	draftID int64
}

// members loads a migration's tables and their jobs, both keyed by table name. It skips a table whose job is being deleted, and a
// dropped table whose job now reads another table.
func members(tx *gorm.DB, saved models.Migration) (map[string]*planner.Member, map[string]*models.Job, error) {
	var tables []models.MigrationTable
	var jobs []models.Job
	err := errors.Join(
		tx.Where("migration_id = ?", saved.ID).Find(&tables).Error,
		tx.Where("id IN (SELECT job_id FROM migration_tables WHERE migration_id = ?)", saved.ID).Find(&jobs).Error)
	byID := map[int64]*models.Job{}
	for i := range jobs {
		byID[jobs[i].ID] = &jobs[i]
	}
	found, byTable := map[string]*planner.Member{}, map[string]*models.Job{}
	for _, table := range tables {
		job := byID[table.JobID]
		if job == nil {
			continue
		}
		// Renaming a connection changes the job's definition, but must not count as a person's edit of the job.
		if job.SourceID != nil && *job.SourceID == saved.SourceID {
			table.Base.Source.Connection = job.Spec.Source.Connection
		}
		if job.TargetID == saved.TargetID && saved.Spec.Overrides[table.Name].Target.Connection == "" {
			table.Base.Target.Connection = job.Spec.Target.Connection
		}
		if !table.Dropped || app.ReadsSameTables(job.Spec.Source, table.Base.Source) {
			byTable[table.Name] = job
			found[table.Name] = &planner.Member{
				Stem: table.Stem, Base: table.Base, Job: job.Spec,
				Proposal: table.Proposal, Findings: table.Findings, Dropped: table.Dropped,
				Approvals: job.Approvals, Loaded: job.State.Loaded(), Holdings: job.State.Holdings(),
			}
		}
	}
	return found, byTable, err
}

// planMigration computes a migration's jobs from its definition and a survey of its tables, taking the saved jobs into account.
func planMigration(
	tx *gorm.DB, saved models.Migration, definition spec.Migration,
	e endpoints, survey *models.Survey, samples map[string]planner.Sample,
) (*pendingSave, error) {
	definition.Source.Connection, definition.Target.Connection = e.source.Name, e.target.Name
	input := planner.Input{
		Definition: definition, Previous: saved.Spec, Source: e.source, Target: e.target,
		Shapes: survey.Shapes, Existing: survey.Existing, Samples: samples, Writers: map[string]string{}, JobNames: map[string]bool{},
	}
	change := &pendingSave{saved: saved}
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
	change.plan = planner.New(input)
	return change, err
}

// surveyAndPlan lists the tables of the source and the target, and plans the migration. It samples the tables for which no mode
// has been proposed yet.
func (s Service) surveyAndPlan(
	ctx context.Context, saved models.Migration, definition spec.Migration, e endpoints,
) (*pendingSave, *models.Survey, error) {
	survey, err := s.survey(ctx, e, definition)
	if err != nil {
		return nil, nil, err
	}
	change, err := planMigration(s.app.DB.Read(ctx), saved, definition, e, &survey, nil)
	if err != nil || len(change.plan.Unsampled()) == 0 {
		return change, &survey, err
	}
	// Check the exclude and mask rules before sampling. If an exclusion is mistyped, the column that it was meant for must not be read.
	if err := change.plan.CheckRules(); err != nil {
		return nil, nil, err
	}
	input := change.plan.Input
	input.Samples = map[string]planner.Sample{}
	var mu sync.Mutex
	err = s.sampleTables(ctx, e.source, change.plan.Unsampled(), func(table string, sample planner.Sample) error {
		mu.Lock()
		defer mu.Unlock()
		input.Samples[table] = sample
		return nil
	})
	change.plan = planner.New(input)
	return change, &survey, err
}

// batchEntry is a pendingSave as part of an app.Batch.
type batchEntry struct {
	service Service
	change  *pendingSave
	outline app.MigrationOutline
}

func (e batchEntry) Outline() app.MigrationOutline     { return e.outline }
func (e batchEntry) StoreBeforeJobs(tx *gorm.DB) error { return e.service.storeMigration(tx, e.change) }
func (e batchEntry) StoreAfterJobs(tx *gorm.DB) error  { return storeMembers(tx, e.change) }

// addChange adds a checked migration to a batch, with each of its jobs that is new or would change.
func (s Service) addChange(b *app.Batch, change *pendingSave) {
	definition := change.plan.Definition
	outline := app.MigrationOutline{ID: change.saved.ID, Place: change.place, Name: definition.Name, After: definition.After}
	for _, table := range change.plan.Tables {
		outline.Jobs = append(outline.Jobs, table.Job.Name)
		if !isChanged(table) {
			continue
		}
		job := &app.JobChange{Place: app.JoinPath(change.place, table.Place()), Definition: table.Job, Table: table.Shape}
		if saved := change.jobs[table.Name]; saved != nil {
			job.Saved = *saved
		}
		job.StoreInMigration = func(tx *gorm.DB) error { return s.storeMember(tx, change, table, job) }
		b.Jobs = append(b.Jobs, job)
	}
	b.Migrations = append(b.Migrations, batchEntry{s, change, outline})
}

// storeMigration stores the migration's own row, and detaches the jobs of the tables that the migration no longer selects.
func (s Service) storeMigration(tx *gorm.DB, change *pendingSave) error {
	saved, definition := &change.saved, change.plan.Definition
	if err := checkMigrationName(tx, *saved, definition.Name); err != nil {
		return app.AtPath(change.place, err)
	}
	source, sourceErr := models.ConnectionByName(tx, definition.Source.Connection)
	target, targetErr := models.ConnectionByName(tx, definition.Target.Connection)
	if err := errors.Join(sourceErr, targetErr); err != nil {
		return err
	}
	saved.Known = change.known()
	saved.Name, saved.Spec, saved.SourceID, saved.TargetID = definition.Name, definition, source.ID, target.ID
	saved.Unseen = planner.Unseen(definition, change.plan.Source, change.plan.Shapes, saved.Known)
	if err := s.saveMigrationRow(tx, saved); err != nil {
		return err
	}
	for _, name := range change.plan.Dropped {
		if err := s.dropMember(tx, change.jobs[name].ID); err != nil {
			return err
		}
	}
	return s.app.Record(tx, app.AreaMigration, saved.Name, "Saved the migration. %s", change.plan.Tally())
}

// checkMigrationName refuses a name that a job or another migration has. Commands accept either kind of name, so the names must
// be distinct.
func checkMigrationName(tx *gorm.DB, saved models.Migration, name string) error {
	if _, err := models.JobByName(tx, name); err == nil {
		return fault.At("name", "There is already a job named %s.", name)
	}
	if other, err := models.MigrationByName(tx, name); err == nil && other.ID != saved.ID {
		return fault.At("name", "There is already a migration named %s.", name)
	}
	return nil
}

// known returns the source tables that the migration should not offer as new. For a new migration, or after a review in the
// wizard, that is all tables. After a job file, it is those known before and those that the file selects.
func (c *pendingSave) known() (known []spec.TableName) {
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

func (s Service) saveMigrationRow(tx *gorm.DB, saved *models.Migration) error {
	saved.Version, saved.UpdatedAt = saved.Version+1, s.app.Now()
	if saved.ID == 0 {
		return tx.Create(saved).Error
	}
	update := tx.Model(saved).Where("version = ?", saved.Version-1).Select("*").Omit("id", "created_at").UpdateColumns(saved)
	if update.Error == nil && update.RowsAffected == 0 {
		return jobstore.ErrEditedMeanwhile(saved.Name)
	}
	return update.Error
}

// dropMember pauses a job and detaches it from its migration. Its target, history and edits stay, in case the table is selected
// again.
func (s Service) dropMember(tx *gorm.DB, jobID int64) error {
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
	return errors.Join(tx.Save(&member).Error, s.app.Store.SaveJob(tx, &job, app.Actor(tx.Statement.Context).Login))
}

// storeMember stores one of a migration's jobs. It writes no audit entry, because storeMigration writes one for the whole
// migration.
func (s Service) storeMember(tx *gorm.DB, owner *pendingSave, table *planner.Table, change *app.JobChange) (err error) {
	job, before := &change.Saved, change.Saved
	if job.ID != 0 {
		if *job, err = app.CurrentJob(tx, before); err != nil {
			return err
		}
	}
	job.Spec, job.MigrationID = change.Definition, &owner.saved.ID
	sameTable := app.ReadsSameTables(before.Spec.Source, change.Definition.Source)
	if !sameTable {
		job.Approvals, job.Changes, job.EstimatedRows = app.ApprovalsElsewhere(*job, owner.baseline(change.Table)), nil, change.Table.Rows
	}
	job.Approvals.Shared = table.Shared
	if err := s.app.Store.SaveJob(tx, job, app.Actor(tx.Statement.Context).Login); err != nil {
		return app.AtPath(change.Place, err)
	}
	owner.jobs[table.Name] = job
	if before.ID == 0 {
		return nil
	}
	return errors.Join(
		tx.Model(job).Select("approvals", "changes", "estimated_rows").UpdateColumns(job).Error,
		app.UpdateLingering(tx, job, change.Table),
	)
}

// noColumn is the only approved column of a table that could not be read when a person reviewed it. No real column has this name,
// so when the table becomes readable, all its columns wait for approval.
const noColumn = ""

func (c *pendingSave) baseline(table plan.SourceTable) []string {
	if len(table.Columns) == 0 && c.draftID != 0 {
		return []string{noColumn}
	}
	return app.ColumnNames(table)
}

const membersPerInsert = 200

// storeMembers stores the rows that link each table to its job, and deletes the draft. The jobs must already be stored.
func storeMembers(tx *gorm.DB, change *pendingSave) error {
	var rows []models.MigrationTable
	for _, table := range change.plan.Tables {
		job, proposal := change.jobs[table.Name], table.ProposalToStore()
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
