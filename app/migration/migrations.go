// Package migration saves and runs migrations, and the drafts of the wizard. A migration is a set of jobs that rules make from
// the tables of one database. Package engine/plan/migration, imported here as planner, computes those jobs.
package migration

import (
	"context"
	"errors"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/jobstore"
	planner "github.com/maxsync/maxsync/engine/plan/migration"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// Service lists, runs, pauses and deletes saved migrations. They are created and edited through Drafts, or by a job file.
type Service struct{ app *app.App }

// New returns the migration service, and registers the hooks that keep migrations in step with edits of jobs and connections.
func New(a *app.App) Service {
	s := Service{a}
	a.Hooks.ValidateJob.Add(validateMemberEdit)
	a.Hooks.JobRenamed.Add(renameUpstream)
	a.Hooks.DeletingJobs.Add(s.skipDeletedJobs)
	a.Hooks.ConnectionRenamed.Add(renameConnection)
	a.Hooks.DeletingConnection.Add(releaseConnection)
	a.Runner.OnAttempt(s.joinShards)
	a.Runner.Every("look for new tables", time.Hour, s.lookForAllNewTables)
	return s
}

// Summary is a saved migration with counts of its tables by status. Its Known field is not loaded, so it must never be saved.
type Summary struct {
	models.Migration
	Tally
	// Undecided counts the tables with a column change that waits for a decision. Lingering counts the tables that need a rebuild
	// to remove excluded values.
	Undecided, Lingering int
	// Differing counts the tables that are known to differ from their sources. Tally does not count these as succeeded.
	Differing int
	// Partial summarises the tables whose runs can succeed without comparing every row.
	Partial app.Comparisons
}

// Tally counts a migration's tables by the status of one run of each table. Tables that have no run are counted under "".
type Tally struct {
	Counts map[models.Status]int
	Total  int
	Rows   int64
}

func (t *Tally) add(status models.Status, tables int, rows int64) {
	if t.Counts == nil {
		t.Counts = map[models.Status]int{}
	}
	t.Counts[status], t.Total, t.Rows = t.Counts[status]+tables, t.Total+tables, t.Rows+rows
}

// Unfinished counts the runs that are waiting, queued or running.
func (t Tally) Unfinished() int {
	return t.Counts[models.Waiting] + t.Counts[models.Queued] + t.Counts[models.Running]
}

// Unsuccessful counts the runs that failed, were cancelled or were skipped.
func (t Tally) Unsuccessful() int {
	return t.Counts[models.Failed] + t.Counts[models.Cancelled] + t.Counts[models.Skipped]
}

var migrationListing = app.Listing{
	Search: []string{"name"}, Sorts: map[string]string{"name": "lower(name)", "updated": "updated_at"}, Order: "name",
}

// withoutKnown omits the column known from a query. It lists every table of the source, so it is slow to decode, and pages do not
// need it.
func withoutKnown(tx *gorm.DB) *gorm.DB { return tx.Omit("known") }

// List returns migrations. They sort by "name" or "updated".
func (s Service) List(ctx context.Context, q app.Query) (app.Page[Summary], error) {
	if err := app.Require(ctx, models.Viewer); err != nil {
		return app.Page[Summary]{}, err
	}
	rows, err := app.FindPage[models.Migration](s.app.DB.Read(ctx), migrationListing, q, models.WithConnections, withoutKnown)
	page := app.Page[Summary]{Items: make([]Summary, len(rows.Items)), Total: rows.Total, Page: rows.Page, Size: rows.Size}
	for i := 0; i < len(rows.Items) && err == nil; i++ {
		page.Items[i], err = s.withTally(ctx, rows.Items[i])
	}
	return page, err
}

// Names returns the name of every migration, in order, for a filter to offer.
func (s Service) Names(ctx context.Context) (names []string, err error) {
	if err := app.Require(ctx, models.Viewer); err != nil {
		return nil, err
	}
	err = s.app.DB.Read(ctx).Model(&models.Migration{}).Order("lower(name)").Pluck("name", &names).Error
	return names, err
}

// Get returns one migration.
func (s Service) Get(ctx context.Context, name string) (Summary, error) {
	if err := app.Require(ctx, models.Viewer); err != nil {
		return Summary{}, err
	}
	saved, err := models.MigrationByName(withoutKnown(s.app.DB.Read(ctx)), name)
	if err != nil {
		return Summary{}, err
	}
	return s.withTally(ctx, saved)
}

// Of returns the name of the migration that a job belongs to, or "".
func (s Service) Of(ctx context.Context, job models.Job) (name string, err error) {
	if err = app.Require(ctx, models.Viewer); err == nil && job.MigrationID != nil {
		err = s.app.DB.Read(ctx).Model(&models.Migration{}).Select("name").Where("id = ?", *job.MigrationID).Scan(&name).Error
	}
	return name, err
}

func (s Service) named(ctx context.Context, role models.Role, name string) (models.Migration, error) {
	if err := app.Require(ctx, role); err != nil {
		return models.Migration{}, err
	}
	return models.MigrationByName(s.app.DB.Read(ctx), name)
}

func (s Service) withTally(ctx context.Context, saved models.Migration) (Summary, error) {
	var groups []struct {
		Status                     models.Status
		Jobs, Undecided, Lingering int
		Differing                  int
		Written                    int64
	}
	err := s.app.DB.Read(ctx).Model(&models.Job{}).Joins("LEFT JOIN runs ON runs.id = jobs.last_run_id").
		Where("jobs.migration_id = ?", saved.ID).
		Select("coalesce(runs.status, '') AS status, count(*) AS jobs, count(changes) AS undecided, count(lingering) AS lingering, " +
			"count(difference) AS differing, coalesce(sum(rows_written), 0) AS written").
		Group("runs.status").Scan(&groups).Error
	found := Summary{Migration: saved}
	for _, group := range groups {
		found.add(group.Status, group.Jobs, group.Written)
		found.Undecided, found.Lingering = found.Undecided+group.Undecided, found.Lingering+group.Lingering
		found.Differing += group.Differing
		if group.Status == models.Succeeded {
			found.Counts[models.Succeeded] -= group.Differing
		}
	}
	if err == nil {
		found.Partial, err = app.ComparisonsOf(s.app.DB.Read(ctx).Where("migration_id = ?", saved.ID))
	}
	return found, err
}

// Plan is the jobs that a migration's rules make from its source, with the result of validating them.
type Plan struct {
	*planner.Plan
	// Fault lists the problems that must be fixed before the plan can be saved.
	Fault error
	// Notice, if set, is a warning about the target tables as a whole.
	Notice i18n.Text
	// Edits is the effect of the planned jobs on the rows that are already loaded.
	Edits []app.TablesEdit
}

// Plan applies a migration's rules to its source as it is now, and returns the result without saving anything.
func (s Service) Plan(ctx context.Context, name string) (Plan, error) {
	saved, err := s.named(ctx, models.Editor, name)
	if err != nil {
		return Plan{}, err
	}
	e, err := s.endpointsOf(ctx, saved.Spec, &app.Batch{})
	if err != nil {
		return Plan{}, err
	}
	change, survey, err := s.surveyAndPlan(ctx, saved, saved.Spec, e)
	if err != nil {
		return Plan{}, err
	}
	change.plan.PredictFailures()
	planned := Plan{Plan: change.plan, Fault: change.plan.Check(), Notice: survey.Notice}
	for _, warning := range change.plan.MixedPartitions() {
		planned.Notice = app.JoinText(planned.Notice, warning)
	}
	planned.Edits, err = change.edits(s.app.DB.Read(ctx), func(*planner.Table) bool { return true })
	return planned, err
}

// change checks that the caller is an editor, and calls work in a transaction with the named migration.
func (s Service) change(ctx context.Context, name string, work func(tx *gorm.DB, saved models.Migration) error) error {
	return s.app.Change(ctx, models.Editor, func(tx *gorm.DB) error {
		saved, err := models.MigrationByName(tx, name)
		if err != nil {
			return err
		}
		return work(tx, saved)
	})
}

// SetPaused pauses or resumes all of a migration's jobs. A job that was paused individually stays paused.
func (s Service) SetPaused(ctx context.Context, name string, paused bool) error {
	return s.change(ctx, name, func(tx *gorm.DB, saved models.Migration) error {
		if saved.Spec.Paused == paused {
			return nil
		}
		found, jobs, err := members(tx, saved)
		if err != nil {
			return err
		}
		for table, member := range found {
			notByMigration := paused || !member.Base.Paused || saved.Spec.Overrides[table].Paused
			pausedAlone := member.Job.Paused && notByMigration
			if member.Dropped || pausedAlone {
				continue
			}
			row := models.MigrationTable{MigrationID: saved.ID, Name: table, Base: member.Base}
			row.Base.Paused = paused
			err := tx.Model(&row).Select("base").UpdateColumns(&row).Error
			if err := errors.Join(err, s.app.Store.SetPaused(tx, jobs[table].ID, paused, app.Actor(ctx).Login)); err != nil {
				return err
			}
		}
		summary := i18n.New("Resumed the migration.")
		saved.Spec.Paused = paused
		if paused {
			summary = i18n.New("Paused the migration.")
		}
		return errors.Join(s.saveMigrationRow(tx, &saved), s.app.Record(tx, app.AreaMigration, saved.Name, "%s", summary))
	})
}

// Delete removes a migration with its jobs and their runs. Every target stays.
func (s Service) Delete(ctx context.Context, name string) error {
	return s.change(ctx, name, func(tx *gorm.DB, saved models.Migration) error {
		ids, err := jobIDs(tx, saved.ID)
		if err := errors.Join(err, jobstore.CheckUnawaited(tx, saved)); err != nil {
			return err
		}
		// Delete the dependencies of the migration's own jobs first, so that only a downstream job outside the migration can
		// prevent the deletion.
		ownLinks := tx.Where("job_id IN (SELECT id FROM jobs WHERE migration_id = ?)", saved.ID)
		if err := ownLinks.Delete(&models.Dependency{}).Error; err != nil {
			return err
		}
		for _, id := range ids {
			if err := s.app.Store.DeleteJob(tx, id, app.Actor(ctx).Login); err != nil {
				return err
			}
		}
		return errors.Join(tx.Delete(&saved).Error, s.app.Record(tx, app.AreaMigration, saved.Name, "Deleted the migration."))
	})
}

func jobIDs(tx *gorm.DB, migrationID int64) (ids []int64, err error) {
	err = tx.Model(&models.Job{}).Where("migration_id = ?", migrationID).Order("id").Pluck("id", &ids).Error
	return ids, err
}

// Look lists the source's tables, stores those that are new to the migration in Unseen, and returns how many are new.
func (s Service) Look(ctx context.Context, name string) (int, error) {
	saved, err := s.named(ctx, models.Editor, name)
	if err != nil {
		return 0, err
	}
	e, err := s.endpointsOf(ctx, saved.Spec, &app.Batch{})
	if err != nil {
		return 0, err
	}
	shapes, err := s.sourceShapes(ctx, e.source, saved.Spec)
	if err != nil {
		return 0, err
	}
	saved.Unseen = planner.Unseen(saved.Spec, e.source, shapes, saved.Known)
	err = s.app.DB.Write(ctx).Model(&saved).Where("version = ?", saved.Version).Select("unseen").UpdateColumns(&saved).Error
	return len(saved.Unseen), err
}

func (s Service) lookForAllNewTables(ctx context.Context) error {
	var names []string
	err := s.app.DB.Read(ctx).Model(&models.Migration{}).Pluck("name", &names).Error
	for _, name := range names {
		_, failure := s.Look(app.AsOperator(ctx), name)
		err = errors.Join(err, failure)
	}
	return err
}

// IgnoreUnseen adds the new tables named in offered to the migration's skip list. Tables that have appeared since the page was
// drawn stay in Unseen.
func (s Service) IgnoreUnseen(ctx context.Context, name string, offered []string) error {
	return s.change(ctx, name, func(tx *gorm.DB, saved models.Migration) error {
		wasOffered := func(table spec.TableName) bool { return slices.Contains(offered, table.String()) }
		ignored := slices.DeleteFunc(slices.Clone(saved.Unseen), func(table spec.TableName) bool { return !wasOffered(table) })
		names := ownTables(ignored)
		planner.Choose(&saved.Spec.Source, false, names...)
		saved.Known, saved.Unseen = slices.Concat(saved.Known, ignored), slices.DeleteFunc(saved.Unseen, wasOffered)
		return errors.Join(
			s.saveMigrationRow(tx, &saved),
			s.app.Record(tx, app.AreaMigration, saved.Name, "Ignored the new tables %s.", app.Listed(names)),
		)
	})
}

// ownTables returns the names of the tables in the migration's own database. It skips shards in other databases, which may have
// the same names.
func ownTables(tables []spec.TableName) (names []string) {
	for _, name := range tables {
		if planner.IsOwn(name) {
			names = append(names, name.Table)
		}
	}
	return names
}
