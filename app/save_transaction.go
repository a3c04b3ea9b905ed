package app

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/runner"
)

const CheckTimeout = 20 * time.Second

// Batch is connections, migrations and jobs that are saved in one transaction. Every save is a Batch, so the job form, the API
// and a job file all get the same validation.
type Batch struct {
	Connections []*ConnectionChange
	Migrations  []BatchMigration
	Jobs        []*JobChange
}

// BatchMigration is a migration that is saved in a Batch, together with its jobs. Package migration implements it.
type BatchMigration interface {
	Outline() MigrationOutline
	// StoreBeforeJobs stores the migration's own row, which its jobs refer to.
	StoreBeforeJobs(tx *gorm.DB) error
	// StoreAfterJobs stores the rows that refer to the migration's jobs.
	StoreAfterJobs(tx *gorm.DB) error
}

// MigrationOutline is what a Batch must know of a migration to check names and dependencies.
type MigrationOutline struct {
	// ID is 0 for a new migration.
	ID int64
	// Place is the migration's path in a job file, such as migrations[shop]. It is empty for the wizard.
	Place string
	Name  string
	// After names the jobs and migrations that the migration runs after, and Jobs names its own jobs.
	After, Jobs spec.Names
}

// JobChange is a job in a Batch. Its Definition has already passed spec.Job.Validate.
type JobChange struct {
	// Place is the job's path in a job file, such as jobs[orders], for error messages. It is empty for a form.
	Place string
	// Saved is the job as it is in the database. For a new job it is zero until the batch is committed.
	Saved      models.Job
	Definition spec.Job
	// Table is the source table's columns, if the source could be read. Notice says why it could not, or warns about the job's
	// filter.
	Table  plan.SourceTable
	Notice i18n.Text
	// Edit is the effect of the new definition on the rows that the job has already loaded.
	Edit engine.Edit
	// StoreInMigration is set for a job that a migration's rules have made, and stores the job in place of the usual code.
	// Such a job is not checked against its source again, because the migration's plan has done that.
	StoreInMigration func(tx *gorm.DB) error
}

// AtPath puts a prefix before the field paths of a validation error: with place "jobs[orders]", the field "mode" becomes
// "jobs[orders].mode". Other errors are returned unchanged.
func AtPath(place string, err error) error {
	if place == "" || !fault.Is(err, fault.Invalid) {
		return err
	}
	var problems fault.Fields
	problems.Include(place, err)
	return problems.Err()
}

// CheckBatch validates a batch in two stages: against the other saved jobs, and then against each job's source. It returns all
// the problems of the first stage that has any.
func (a *App) CheckBatch(ctx context.Context, b *Batch) error {
	if _, err := a.validateAndOrder(a.DB.Read(ctx), b); err != nil {
		return err
	}
	var sources []string
	for _, change := range b.Jobs {
		sources = append(sources, change.Definition.Source.Connections()...)
	}
	connections, err := a.ConnectionsAfter(ctx, b, sources...)
	if err != nil {
		return err
	}
	failures := make([]error, len(b.Jobs))
	var unreachable sync.Map
	var group errgroup.Group
	group.SetLimit(maxConcurrentCalls)
	for i, change := range b.Jobs {
		group.Go(func() error {
			failures[i] = a.checkSource(ctx, change, connections, &unreachable)
			change.Notice = JoinText(change.Notice, engine.ClockWarning(change.Definition))
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	var problems fault.Fields
	for i, change := range b.Jobs {
		problems.Include(change.Place, failures[i])
	}
	return problems.Err()
}

// ConnectionsAfter returns all connections as they would be once the batch is saved. Only those named in decrypted have their
// secrets decrypted.
func (a *App) ConnectionsAfter(ctx context.Context, b *Batch, decrypted ...string) ([]spec.Connection, error) {
	saved, err := AllConnections(a.DB.Read(ctx))
	if err != nil {
		return nil, err
	}
	for i, connection := range saved {
		if slices.ContainsFunc(decrypted, func(name string) bool { return strings.EqualFold(name, connection.Name) }) {
			if saved[i].Spec, err = a.DB.Decrypt(connection); err != nil {
				return nil, err
			}
		}
	}
	return b.overlay(saved), nil
}

// checkSource validates a job against its source table. If the source cannot be reached, the job only gets a notice, and the
// source is added to unreachable so that the batch's other jobs do not wait for it again.
func (a *App) checkSource(ctx context.Context, change *JobChange, connections []spec.Connection, unreachable *sync.Map) error {
	source, target, err := change.Definition.Connections(connections)
	if err != nil || change.Definition.Mode == spec.SQL || change.StoreInMigration != nil {
		return err
	}
	servers := strings.Join(change.Definition.Source.Connections(), " ")
	if notice, known := unreachable.Load(servers); known {
		change.Notice, change.Edit = notice.(i18n.Text), change.Saved.State.Compare(change.Definition, source, target, nil)
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, CheckTimeout)
	defer cancel()
	err = a.Ask(ctx, source, func(ctx context.Context, source spec.Connection) error {
		change.Table, change.Edit, err = engine.Check(ctx, a.EngineRequest(change.Definition, change.Saved, source, target))
		return err
	})
	if err != nil {
		change.Edit = change.Saved.State.Compare(change.Definition, source, target, nil)
	}
	problem := fault.From(err)
	readsSavedFiles := source.Type.Driver().Folder && ReadsSameTables(change.Saved.Spec.Source, change.Definition.Source)
	switch {
	case fault.Is(err, fault.NotFound) && readsSavedFiles:
		// The files of a saved job may have been deleted since they were loaded. That must not prevent editing the job.
	case problem == nil || len(problem.Fields) > 0:
		return err
	case problem.Kind == fault.Invalid || problem.Kind == fault.NotFound:
		return fault.At("source.table", "%s %s", problem.Message, problem.Fix)
	}
	change.Notice = i18n.New("The job could not be checked against its source. %s", problem.Message)
	if problem.Kind == fault.Network || problem.Kind == fault.Login || problem.Code == runner.SourceBusy {
		unreachable.Store(servers, change.Notice)
	}
	return nil
}

// EngineRequest builds the request that a run of a definition would be given now. saved supplies the state and column approvals
// of the existing job, and is zero for a new job.
func (a *App) EngineRequest(definition spec.Job, saved models.Job, source, target spec.Connection) engine.Request {
	request := engine.Request{
		Job: definition, Source: source, Target: target, State: saved.State,
		ScheduledAt: a.Now().In(definition.Zone(source, target)), MaskKey: a.DB.MaskKey, WorkDir: a.DB.WorkDir(), Now: a.Now,
	}
	request.Approvals = saved.Approvals
	if !ReadsSameTables(saved.Spec.Source, definition.Source) {
		request.Approvals = ApprovalsElsewhere(saved, nil)
	} else if !readsFilesAlike(saved.Spec.Source, definition.Source) {
		request.Approvals.Format = plan.FileFormat{}
	}
	return request
}

// ReadsSameTables reports whether two sources read the same table or query. Two lists of shards count as the same if they share
// any table, because all shards have the same columns.
func ReadsSameTables(a, b spec.Source) bool {
	readByB := func(name spec.TableName) bool { return slices.Contains(b.Tables(), name) }
	return strings.EqualFold(a.Connection, b.Connection) && a.Query == b.Query && slices.ContainsFunc(a.Tables(), readByB)
}

// CommitBatch stores a batch in one transaction. It fails if someone has changed one of the batch's items since the item was
// read.
func (a *App) CommitBatch(ctx context.Context, b *Batch) error {
	return a.Change(ctx, models.Editor, func(tx *gorm.DB) error {
		ordered, err := a.validateAndOrder(tx, b)
		if err != nil {
			return err
		}
		if err := ForEach(tx, b.Connections, a.storeConnection, a.propagateRules); err != nil {
			return err
		}
		for _, migration := range b.Migrations {
			if err := migration.StoreBeforeJobs(tx); err != nil {
				return err
			}
		}
		if err := ForEach(tx, ordered, a.storeJob); err != nil {
			return err
		}
		return ForEach(tx, b.Migrations, func(tx *gorm.DB, migration BatchMigration) error { return migration.StoreAfterJobs(tx) })
	})
}

// ForEach applies the first step to every item, then the second step to every item, and so on. It stops at the first error.
func ForEach[T any](tx *gorm.DB, items []T, steps ...func(*gorm.DB, T) error) error {
	for _, step := range steps {
		for _, item := range items {
			if err := step(tx, item); err != nil {
				return err
			}
		}
	}
	return nil
}

func (a *App) storeJob(tx *gorm.DB, change *JobChange) (err error) {
	if change.StoreInMigration != nil {
		return change.StoreInMigration(tx)
	}
	before := change.Saved
	if before.ID != 0 {
		// A run may have stored new state since the job was read.
		if change.Saved, err = CurrentJob(tx, before); err != nil {
			return err
		}
	}
	change.Saved.Spec = change.Definition
	if err := a.Store.SaveJob(tx, &change.Saved, Actor(tx.Statement.Context).Login); err != nil {
		return AtPath(change.Place, err)
	}
	if !ReadsSameTables(before.Spec.Source, change.Definition.Source) {
		if err := setBaseline(tx, &change.Saved, change.Table); err != nil {
			return err
		}
	} else if err := UpdateLingering(tx, &change.Saved, change.Table); err != nil {
		return err
	}
	if !readsFilesAlike(before.Spec.Source, change.Definition.Source) {
		if err := saveFormat(tx, &change.Saved, change.Table.Format); err != nil {
			return err
		}
	}
	if before.ID == 0 {
		return a.Record(tx, AreaJob, change.Saved.Name, "Created the job.")
	}
	if before.Name != change.Saved.Name {
		if err := a.Hooks.JobRenamed.call(tx, Rename{before.Name, change.Saved.Name}); err != nil {
			return err
		}
	}
	return a.Record(tx, AreaJob, change.Saved.Name, "Changed %s.", i18n.Settings(ChangedKeys(before.Spec, change.Definition)))
}

func CurrentJob(tx *gorm.DB, opened models.Job) (models.Job, error) {
	current, err := models.JobByID(tx, opened.ID)
	if err != nil || current.Version == opened.Version {
		return current, err
	}
	last, err := jobVersion(tx, current, current.Version)
	if err != nil {
		return current, err
	}
	return current, errStale(last.Author, current.Name, current.Version)
}

// setBaseline resets a job's approved columns to those of table. It is for a new job, and for a job that now reads another table.
func setBaseline(tx *gorm.DB, job *models.Job, table plan.SourceTable) error {
	if table.Unseen {
		table.Columns = nil
	}
	job.Approvals, job.Changes, job.EstimatedRows = ApprovalsElsewhere(*job, ColumnNames(table)), nil, table.Rows
	return tx.Model(job).Select("approvals", "changes", "estimated_rows").UpdateColumns(job).Error
}
