package app

import (
	"cmp"
	"context"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// Jobs manages the saved jobs. Every job that it returns has its Source, Target and LastRun loaded.
type Jobs struct{ app *App }

// Jobs returns the saved jobs.
func (a *App) Jobs() Jobs { return Jobs{a} }

// JobQuery filters and sorts jobs. The sort keys are "name", "updated", "next_due", "last_run" and "attention". The search
// matches a job's name or target.
type JobQuery struct {
	Query
	// Connection keeps the jobs that read or write the connection with this name.
	Connection string `form:"connection"`
	Owner      string `form:"owner"`
	// Status keeps the jobs whose last run has this status.
	Status models.Status `form:"status"`
	Paused *bool         `form:"paused"`
	// Undecided keeps the jobs with a column change that waits for a decision.
	Undecided bool `form:"undecided"`
	// Lingering keeps the jobs whose targets hold old values that the column rules now exclude or mask.
	Lingering bool `form:"lingering"`
	// Differing keeps the jobs whose targets are known to differ from their sources.
	Differing bool `form:"differing"`
	// Partial keeps the jobs whose runs can succeed without comparing every row.
	Partial bool `form:"partial"`
	// Migration keeps the jobs of the migration with this name. Standalone keeps the jobs that belong to no migration.
	Migration  string `form:"migration"`
	Standalone bool   `form:"standalone"`
}

// byAttention sorts first the jobs that failed or whose target differs from the source, then the running jobs, then the rest.
const byAttention = `CASE WHEN difference IS NOT NULL THEN 0 ELSE
	CASE (SELECT status FROM runs WHERE runs.id = jobs.last_run_id) WHEN 'failed' THEN 0 WHEN 'running' THEN 1 ELSE 2 END END`

var JobListing = Listing{
	Search: []string{"name", "target_key"},
	Sorts: map[string]string{
		"name": "lower(name)", "updated": "updated_at", "next_due": "next_due_at",
		"last_run": "coalesce(last_run_id, 0)", "attention": byAttention,
	},
	Order: "name",
}

func withLastRun(tx *gorm.DB) *gorm.DB { return tx.Preload("LastRun") }

// List returns jobs.
func (s Jobs) List(ctx context.Context, q JobQuery) (Page[models.Job], error) {
	if err := Require(ctx, models.Viewer); err != nil {
		return Page[models.Job]{}, err
	}
	query := WhereSet(s.app.DB.Read(ctx), "(SELECT status FROM runs WHERE runs.id = jobs.last_run_id) = ?", q.Status)
	query = WhereSet(query, `EXISTS (SELECT 1 FROM connections c WHERE lower(c.name) = lower(?)
		AND (c.id IN (source_id, target_id) OR peer_ids LIKE '%,' || c.id || ',%'))`, q.Connection)
	query = WhereSet(query, "owner = ?", NormalLogin(q.Owner))
	if q.Paused != nil {
		query = query.Where("paused = ?", *q.Paused)
	}
	if q.Undecided {
		query = query.Where("changes IS NOT NULL")
	}
	if q.Lingering {
		query = query.Where("lingering IS NOT NULL")
	}
	if q.Differing {
		query = query.Where("difference IS NOT NULL")
	}
	if q.Partial {
		query = query.Where("partial")
	}
	query = WhereSet(query, InMigration, q.Migration)
	if q.Standalone {
		query = query.Where("migration_id IS NULL")
	}
	page, err := FindPage[models.Job](query, JobListing, q.Query, models.WithConnections, withLastRun)
	var lastRuns []*models.Run
	for _, job := range page.Items {
		lastRuns = append(lastRuns, job.LastRun)
	}
	return page, cmp.Or(err, PrepareRuns(ctx, s.app.DB.Read(ctx), lastRuns...))
}

// Names returns the name of every job, in order, for a form to offer.
func (s Jobs) Names(ctx context.Context) (names []string, err error) {
	if err := Require(ctx, models.Viewer); err != nil {
		return nil, err
	}
	err = s.app.DB.Read(ctx).Model(&models.Job{}).Order("lower(name)").Pluck("name", &names).Error
	return names, err
}

// Owners returns the user names that own a job, in order.
func (s Jobs) Owners(ctx context.Context) (owners []string, err error) {
	if err := Require(ctx, models.Viewer); err != nil {
		return nil, err
	}
	err = s.app.DB.Read(ctx).Model(&models.Job{}).Where("owner <> ''").Distinct().Order("owner").Pluck("owner", &owners).Error
	return owners, err
}

// PossibleOwners returns the login and name of every person, with no other field, for the owner field of a form.
func (s Jobs) PossibleOwners(ctx context.Context) (people []models.Person, err error) {
	if err := Require(ctx, models.Editor); err != nil {
		return nil, err
	}
	err = s.app.DB.Read(ctx).Select("login", "name").Order("login").Find(&people).Error
	return people, err
}

// NameOf returns the current name of the job with an id, or "" if the job has been deleted.
func (s Jobs) NameOf(ctx context.Context, id int64) (name string, err error) {
	if err := Require(ctx, models.Viewer); err != nil {
		return "", err
	}
	err = s.app.DB.Read(ctx).Model(&models.Job{}).Where("id = ?", id).Select("name").Scan(&name).Error
	return name, err
}

// Get returns one job.
func (s Jobs) Get(ctx context.Context, name string) (models.Job, error) {
	if err := Require(ctx, models.Viewer); err != nil {
		return models.Job{}, err
	}
	job, err := models.JobByName(withLastRun(s.app.DB.Read(ctx)), name)
	return job, cmp.Or(err, PrepareRuns(ctx, s.app.DB.Read(ctx), job.LastRun))
}

// JobEdit is a request to create or change a job.
type JobEdit struct {
	// Name and Version identify the saved job that is being edited. Name is empty for a new job.
	Name       string   `json:"-"`
	Version    int      `json:"version,omitempty"`
	Definition spec.Job `json:"definition"`
}

// SavedJob is a job that has just been saved.
type SavedJob struct {
	models.Job
	// Notice, if set, says why the job could not be checked against its source, or warns about the job's filter.
	Notice i18n.Text
	// Edit is the effect of the change on the rows that the job has already loaded.
	Edit engine.Edit
}

// Save creates or changes a job. Each change makes a new version. Saving an unchanged definition does nothing.
func (s Jobs) Save(ctx context.Context, edit JobEdit) (SavedJob, error) {
	saved, err := s.opened(ctx, edit)
	if err != nil {
		return SavedJob{}, err
	}
	if saved.ID != 0 {
		saved.Version = edit.Version
		if _, err := CurrentJob(s.app.DB.Read(ctx), saved); err != nil {
			return SavedJob{}, err
		}
	}
	change := &JobChange{Saved: saved, Definition: edit.Definition}
	if ChangedKeys(saved.Spec, edit.Definition) != nil {
		if err := s.app.save(ctx, &Batch{Jobs: []*JobChange{change}}); err != nil {
			return SavedJob{}, err
		}
	}
	job, err := s.Get(ctx, edit.Definition.Name)
	return SavedJob{Job: job, Notice: change.Notice, Edit: change.Edit}, err
}

func (a *App) save(ctx context.Context, b *Batch) error {
	if err := a.CheckBatch(ctx, b); err != nil {
		return err
	}
	return a.CommitBatch(ctx, b)
}

// opened validates an edit, and returns the saved job that it applies to. For a new job it returns the zero job.
func (s Jobs) opened(ctx context.Context, edit JobEdit) (models.Job, error) {
	if err := Require(ctx, models.Editor); err != nil {
		return models.Job{}, err
	}
	if err := edit.Definition.Validate(); err != nil || edit.Name == "" {
		return models.Job{}, err
	}
	return models.JobByName(s.app.DB.Read(ctx), edit.Name)
}

// JobCopy gives the name and the target table of a job's copy.
type JobCopy struct {
	Name  string `json:"name"`
	Table string `json:"table"`
}

// Draft returns a copy of a job's definition, for the form of a new job to start from. It clears overwrite_existing and
// allow_empty, which were chosen for the original's target.
func (s Jobs) Draft(ctx context.Context, name string) (spec.Job, error) {
	if err := Require(ctx, models.Editor); err != nil {
		return spec.Job{}, err
	}
	job, err := s.Get(ctx, name)
	draft := PortableDefinition(job)
	draft.Name += "_copy"
	if draft.Target.Table != "" {
		draft.Target.Table += "_copy"
	}
	draft.OverwriteExisting, draft.AllowEmpty = false, false
	return draft, err
}

// Copy saves a job's Draft as a new job, with the name and target table in as, where those are given.
func (s Jobs) Copy(ctx context.Context, name string, as JobCopy) (SavedJob, error) {
	draft, err := s.Draft(ctx, name)
	if err != nil {
		return SavedJob{}, err
	}
	draft.Name, draft.Target.Table = cmp.Or(as.Name, draft.Name), cmp.Or(as.Table, draft.Target.Table)
	return s.Save(ctx, JobEdit{Definition: draft})
}

// changeJob checks that the caller is an editor, and calls work in a transaction with the named job.
func (a *App) changeJob(ctx context.Context, name string, work func(tx *gorm.DB, job models.Job) error) error {
	return a.Change(ctx, models.Editor, func(tx *gorm.DB) error {
		job, err := models.JobByName(tx, name)
		if err != nil {
			return err
		}
		return work(tx, job)
	})
}

// SetPaused stops or resumes a job's scheduled runs.
func (s Jobs) SetPaused(ctx context.Context, name string, paused bool) error {
	return s.app.changeJob(ctx, name, func(tx *gorm.DB, job models.Job) error { return s.setPaused(tx, job, paused) })
}

func (s Jobs) setPaused(tx *gorm.DB, job models.Job, paused bool) error {
	if job.Paused == paused {
		return nil
	}
	if err := s.app.Store.SetPaused(tx, job.ID, paused, Actor(tx.Statement.Context).Login); err != nil {
		return err
	}
	if paused {
		return s.app.Record(tx, AreaJob, job.Name, "Paused the job.")
	}
	return s.app.Record(tx, AreaJob, job.Name, "Resumed the job.")
}

// Delete deletes a job and its runs, and has its staging table dropped. The target table stays.
func (s Jobs) Delete(ctx context.Context, name string) error {
	return s.app.changeJob(ctx, name, func(tx *gorm.DB, job models.Job) error { return s.app.deleteJobs(tx, job) })
}

// deleteJobs deletes jobs in the order given, which must put each job before its upstream jobs.
func (a *App) deleteJobs(tx *gorm.DB, jobs ...models.Job) error {
	if err := a.Hooks.DeletingJobs.call(tx, jobs); err != nil {
		return err
	}
	return ForEach(tx, jobs, func(tx *gorm.DB, job models.Job) error {
		if err := a.Store.DeleteJob(tx, job.ID, Actor(tx.Statement.Context).Login); err != nil {
			return err
		}
		return a.Record(tx, AreaJob, job.Name, "Deleted the job.")
	})
}

// InMigration is a SQL condition that keeps the jobs or runs of one migration. Its argument is the migration's name.
const InMigration = "migration_id = (SELECT id FROM migrations WHERE lower(migrations.name) = lower(?))"

func UploadJobs(tx *gorm.DB) *gorm.DB {
	return tx.Model(&models.Job{}).Where("source_id IN (SELECT id FROM connections WHERE type = ?)", spec.Upload)
}
