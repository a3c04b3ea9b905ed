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

// Batch is connections and jobs that are saved together or not at all. Every save is one, so that a form, the API and
// a file all meet the same checks.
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

// JobChange is a valid job on its way to being saved.
type JobChange struct {
	// Place is the job's own in a file, and empty for a form.
	Place string
	// Saved is zero for a new job, until it is stored.
	Saved      models.Job
	Definition spec.Job
	// Table is the source's shape, if it could be read; notice says why not, or warns of the filter.
	Table  plan.SourceTable
	Notice i18n.Text
	// Edit is what the definition does to the rows that are loaded.
	Edit engine.Edit
	// StoreInMigration is set for a job that a migration's rules have made, and stores the job in place of the usual code.
	// Such a job is not checked against its source again, because the migration's plan has done that.
	StoreInMigration func(tx *gorm.DB) error
}

// AtPath puts the fields of an Invalid fault below a place in a file.
func AtPath(place string, err error) error {
	if place == "" || !fault.Is(err, fault.Invalid) {
		return err
	}
	var problems fault.Fields
	problems.Include(place, err)
	return problems.Err()
}

// CheckBatch holds a batch to the other jobs, and then its jobs to their sources. It reports all the problems of one stage.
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

// ConnectionsAfter returns the connections as a batch would leave them, with the secrets of those that are named.
func (a *App) ConnectionsAfter(ctx context.Context, b *Batch, revealed ...string) ([]spec.Connection, error) {
	saved, err := AllConnections(a.DB.Read(ctx))
	if err != nil {
		return nil, err
	}
	for i, connection := range saved {
		if slices.ContainsFunc(revealed, func(name string) bool { return strings.EqualFold(name, connection.Name) }) {
			if saved[i].Spec, err = a.DB.Reveal(connection); err != nil {
				return nil, err
			}
		}
	}
	return b.overlay(saved), nil
}

// checkSource refuses a job that its source shows to be wrong. A source that cannot be asked only earns a notice,
// and is not waited for again.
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
	switch {
	case fault.Is(err, fault.NotFound) && source.Type.Driver().Folder && ReadsSameTables(change.Saved.Spec.Source, change.Definition.Source):
		// A saved job's files may have been cleared away, which must not keep it from being changed.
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

// EngineRequest asks the engine about a definition, as the next run of the saved job would, if there is one.
func (a *App) EngineRequest(definition spec.Job, saved models.Job, source, target spec.Connection) engine.Request {
	request := engine.Request{
		Job: definition, Source: source, Target: target, State: saved.State,
		ScheduledAt: a.Now().In(definition.Zone(source, target)), MaskKey: a.DB.MaskKey, WorkDir: a.DB.WorkDir(), Now: a.Now,
	}
	if request.Approvals = saved.Approvals; !ReadsSameTables(saved.Spec.Source, definition.Source) {
		request.Approvals = ApprovalsElsewhere(saved, nil)
	} else if !readsFilesAlike(saved.Spec.Source, definition.Source) {
		request.Approvals.Format = plan.FileFormat{}
	}
	return request
}

// ReadsSameTables lets shards come and go, since all have one shape.
func ReadsSameTables(a, b spec.Source) bool {
	return strings.EqualFold(a.Connection, b.Connection) && a.Query == b.Query && slices.ContainsFunc(a.Tables(), func(name spec.TableName) bool {
		return slices.Contains(b.Tables(), name)
	})
}

// CommitBatch stores a batch, unless someone has changed one of its items since it was read.
func (a *App) CommitBatch(ctx context.Context, b *Batch) error {
	return a.Change(ctx, models.Editor, func(tx *gorm.DB) error {
		ordered, err := a.validateAndOrder(tx, b)
		if err == nil {
			err = ForEach(tx, b.Connections, a.storeConnection, a.propagateRules)
		}
		if err == nil {
			err = ForEach(tx, b.Migrations, func(tx *gorm.DB, m BatchMigration) error { return m.StoreBeforeJobs(tx) })
		}
		if err == nil {
			err = ForEach(tx, ordered, a.storeJob)
		}
		if err == nil {
			err = ForEach(tx, b.Migrations, func(tx *gorm.DB, m BatchMigration) error { return m.StoreAfterJobs(tx) })
		}
		return err
	})
}

// ForEach takes one step for all the items before the next step, and stops at the first error.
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

// setBaseline starts a job on the columns of another table.
func setBaseline(tx *gorm.DB, job *models.Job, table plan.SourceTable) error {
	if table.Unseen {
		table.Columns = nil
	}
	job.Approvals, job.Changes, job.EstimatedRows = ApprovalsElsewhere(*job, ColumnNames(table)), nil, table.Rows
	return tx.Model(job).Select("approvals", "changes", "estimated_rows").UpdateColumns(job).Error
}
