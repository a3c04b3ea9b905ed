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
	"github.com/maxsync/maxsync/engine/plan/migration"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/runner"
)

const checkTimeout = 20 * time.Second

// batch is connections and jobs that are saved together or not at all. Every save is one, so that a form, the API and
// a file all meet the same checks.
type batch struct {
	connections []*connectionChange
	migrations  []*migrationChange
	jobs        []*jobChange
}

// jobChange is a valid job on its way to being saved.
type jobChange struct {
	// place is the job's own in a file, and empty for a form.
	place string
	// saved is zero for a new job, until it is stored.
	saved      models.Job
	definition spec.Job
	// table is the source's shape, if it could be read; notice says why not, or warns of the filter.
	table  plan.SourceTable
	notice i18n.Text
	// edit is what the definition does to the rows that are loaded.
	edit engine.Edit
	// migration and member are set for a job that a migration's rules have made, and have held to its table already.
	migration *migrationChange
	member    *migration.Table
}

// placed puts the fields of an Invalid fault below a place in a file.
func placed(place string, err error) error {
	if place == "" || !fault.Is(err, fault.Invalid) {
		return err
	}
	var problems fault.Fields
	problems.Include(place, err)
	return problems.Err()
}

// check holds a batch to the other jobs, and then its jobs to their sources. It reports all the problems of one stage.
func (a *App) check(ctx context.Context, b *batch) error {
	if _, err := b.inOrder(a.db.Read(ctx)); err != nil {
		return err
	}
	var sources []string
	for _, change := range b.jobs {
		sources = append(sources, change.definition.Source.Connections()...)
	}
	connections, err := a.connectionsAfter(ctx, b, sources...)
	if err != nil {
		return err
	}
	failures := make([]error, len(b.jobs))
	var unreachable sync.Map
	var group errgroup.Group
	group.SetLimit(asksAtOnce)
	for i, change := range b.jobs {
		group.Go(func() error {
			failures[i] = a.checkSource(ctx, change, connections, &unreachable)
			change.notice = joined(change.notice, engine.ClockWarning(change.definition))
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	var problems fault.Fields
	for i, change := range b.jobs {
		problems.Include(change.place, failures[i])
	}
	return problems.Err()
}

// connectionsAfter returns the connections as a batch would leave them, with the secrets of those that are named.
func (a *App) connectionsAfter(ctx context.Context, b *batch, revealed ...string) ([]spec.Connection, error) {
	saved, err := allConnections(a.db.Read(ctx))
	if err != nil {
		return nil, err
	}
	for i, connection := range saved {
		if slices.ContainsFunc(revealed, func(name string) bool { return strings.EqualFold(name, connection.Name) }) {
			if saved[i].Spec, err = a.db.Reveal(connection); err != nil {
				return nil, err
			}
		}
	}
	return b.overlay(saved), nil
}

// checkSource refuses a job that its source shows to be wrong. A source that cannot be asked only earns a notice,
// and is not waited for again.
func (a *App) checkSource(ctx context.Context, change *jobChange, connections []spec.Connection, unreachable *sync.Map) error {
	source, target, err := change.definition.Connections(connections)
	if err != nil || change.definition.Mode == spec.SQL || change.migration != nil {
		return err
	}
	servers := strings.Join(change.definition.Source.Connections(), " ")
	if notice, known := unreachable.Load(servers); known {
		change.notice, change.edit = notice.(i18n.Text), change.saved.State.Compare(change.definition, source, target, nil)
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	err = a.ask(ctx, source, func(ctx context.Context, source spec.Connection) error {
		change.table, change.edit, err = engine.Check(ctx, a.request(change.definition, change.saved, source, target))
		return err
	})
	if err != nil {
		change.edit = change.saved.State.Compare(change.definition, source, target, nil)
	}
	problem := fault.From(err)
	switch {
	case fault.Is(err, fault.NotFound) && source.Type.Driver().Folder && readsSameTables(change.saved.Spec.Source, change.definition.Source):
		// A saved job's files may have been cleared away, which must not keep it from being changed.
	case problem == nil || len(problem.Fields) > 0:
		return err
	case problem.Kind == fault.Invalid || problem.Kind == fault.NotFound:
		return fault.At("source.table", "%s %s", problem.Message, problem.Fix)
	}
	change.notice = i18n.New("The job could not be checked against its source. %s", problem.Message)
	if problem.Kind == fault.Network || problem.Kind == fault.Login || problem.Code == runner.SourceBusy {
		unreachable.Store(servers, change.notice)
	}
	return nil
}

// request asks the engine about a definition, as the next run of the saved job would, if there is one.
func (a *App) request(definition spec.Job, saved models.Job, source, target spec.Connection) engine.Request {
	request := engine.Request{
		Job: definition, Source: source, Target: target, State: saved.State,
		ScheduledAt: a.now().In(definition.Zone(source, target)), MaskKey: a.db.MaskKey, WorkDir: a.db.WorkDir(), Now: a.now,
	}
	if request.Approvals = saved.Approvals; !readsSameTables(saved.Spec.Source, definition.Source) {
		request.Approvals = approvalsElsewhere(saved, nil)
	} else if !readsFilesAlike(saved.Spec.Source, definition.Source) {
		request.Approvals.Format = plan.FileFormat{}
	}
	return request
}

// readsSameTables lets shards come and go, since all have one shape.
func readsSameTables(a, b spec.Source) bool {
	return strings.EqualFold(a.Connection, b.Connection) && a.Query == b.Query && slices.ContainsFunc(a.Tables(), func(name spec.TableName) bool {
		return slices.Contains(b.Tables(), name)
	})
}

// commit stores a batch, unless someone has changed one of its items since it was read.
func (a *App) commit(ctx context.Context, b *batch) error {
	return a.change(ctx, models.Editor, func(tx *gorm.DB) error {
		ordered, err := b.inOrder(tx)
		if err == nil {
			err = forEach(tx, b.connections, a.storeConnection, a.passOnRules)
		}
		if err == nil {
			err = forEach(tx, b.migrations, a.storeMigration)
		}
		if err == nil {
			err = forEach(tx, ordered, a.storeJob)
		}
		if err == nil {
			err = forEach(tx, b.migrations, storeMembers)
		}
		return err
	})
}

// forEach takes one step for all the items before the next step, and stops at the first error.
func forEach[T any](tx *gorm.DB, items []T, steps ...func(*gorm.DB, T) error) error {
	for _, step := range steps {
		for _, item := range items {
			if err := step(tx, item); err != nil {
				return err
			}
		}
	}
	return nil
}

func (a *App) storeJob(tx *gorm.DB, change *jobChange) (err error) {
	if change.migration != nil {
		return a.storeMember(tx, change)
	}
	before := change.saved
	if before.ID != 0 {
		// A run may have stored new state since the job was read.
		if change.saved, err = currentJob(tx, before); err != nil {
			return err
		}
	}
	change.saved.Spec = change.definition
	if err := a.runner.SaveJob(tx, &change.saved, actor(tx.Statement.Context).Login); err != nil {
		return placed(change.place, err)
	}
	if !readsSameTables(before.Spec.Source, change.definition.Source) {
		if err := setBaseline(tx, &change.saved, change.table); err != nil {
			return err
		}
	} else if err := noteLingering(tx, &change.saved, change.table); err != nil {
		return err
	}
	if !readsFilesAlike(before.Spec.Source, change.definition.Source) {
		if err := saveFormat(tx, &change.saved, change.table.Format); err != nil {
			return err
		}
	}
	if before.ID == 0 {
		return a.record(tx, AreaJob, change.saved.Name, "Created the job.")
	}
	if err := renameInMigrations(tx, before.Name, change.saved.Name); err != nil {
		return err
	}
	return a.record(tx, AreaJob, change.saved.Name, "Changed %s.", i18n.Settings(changedKeys(before.Spec, change.definition)))
}

func currentJob(tx *gorm.DB, opened models.Job) (models.Job, error) {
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
	job.Approvals, job.Changes, job.EstimatedRows = approvalsElsewhere(*job, columnNames(table)), nil, table.Rows
	return tx.Model(job).Select("approvals", "changes", "estimated_rows").UpdateColumns(job).Error
}
