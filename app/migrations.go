package app

import (
	"context"
	"errors"
	"slices"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine/plan/migration"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// AreaMigration is the audit log's area for migrations.
const AreaMigration Area = "migration"

// ofMigration narrows jobs or runs to those of the migration of a name.
const ofMigration = "migration_id = (SELECT id FROM migrations WHERE lower(migrations.name) = lower(?))"

// Migrations is the saved migrations. Files and Drafts make and change them.
type Migrations struct{ app *App }

// Migrations returns the saved migrations.
func (a *App) Migrations() Migrations { return Migrations{a} }

// Migration is a migration with how its tables stand. It lacks Known, so it is never to be saved.
type Migration struct {
	models.Migration
	Tally
	// Undecided counts the tables with a column change that waits, and Lingering those that wait for a rebuild.
	Undecided, Lingering int
	// Differing counts the tables that are known to differ from their sources. Tally has none of them as succeeded.
	Differing int
	// Partial is the tables whose success does not show that every row is equal.
	Partial Comparisons
}

// Tally counts tables by the status of a run of each. Those that have none are under "".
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

// Unfinished counts the runs that are still to settle.
func (t Tally) Unfinished() int {
	return t.Counts[models.Waiting] + t.Counts[models.Queued] + t.Counts[models.Running]
}

// Unsuccessful counts the runs that have settled in any way but success.
func (t Tally) Unsuccessful() int {
	return t.Counts[models.Failed] + t.Counts[models.Cancelled] + t.Counts[models.Skipped]
}

var migrationListing = listing{search: []string{"name"}, sorts: map[string]string{"name": "lower(name)", "updated": "updated_at"}, order: "name"}

// withoutKnown spares a migration that is only shown the decoding of every table's name.
func withoutKnown(tx *gorm.DB) *gorm.DB { return tx.Omit("known") }

// List returns migrations. They sort by "name" or "updated".
func (s Migrations) List(ctx context.Context, q Query) (Page[Migration], error) {
	if err := allow(ctx, models.Viewer); err != nil {
		return Page[Migration]{}, err
	}
	rows, err := list[models.Migration](s.app.db.Read(ctx), migrationListing, q, models.WithConnections, withoutKnown)
	page := Page[Migration]{Items: make([]Migration, len(rows.Items)), Total: rows.Total, Page: rows.Page, Size: rows.Size}
	for i := 0; i < len(rows.Items) && err == nil; i++ {
		page.Items[i], err = s.withTally(ctx, rows.Items[i])
	}
	return page, err
}

// Names returns the name of every migration, in order, for a filter to offer.
func (s Migrations) Names(ctx context.Context) (names []string, err error) {
	if err := allow(ctx, models.Viewer); err != nil {
		return nil, err
	}
	err = s.app.db.Read(ctx).Model(&models.Migration{}).Order("lower(name)").Pluck("name", &names).Error
	return names, err
}

// Get returns one migration.
func (s Migrations) Get(ctx context.Context, name string) (Migration, error) {
	if err := allow(ctx, models.Viewer); err != nil {
		return Migration{}, err
	}
	saved, err := models.MigrationByName(withoutKnown(s.app.db.Read(ctx)), name)
	if err != nil {
		return Migration{}, err
	}
	return s.withTally(ctx, saved)
}

// Of returns the name of the migration that a job belongs to, or "".
func (s Migrations) Of(ctx context.Context, job models.Job) (name string, err error) {
	if err = allow(ctx, models.Viewer); err == nil && job.MigrationID != nil {
		err = s.app.db.Read(ctx).Model(&models.Migration{}).Select("name").Where("id = ?", *job.MigrationID).Scan(&name).Error
	}
	return name, err
}

func (s Migrations) named(ctx context.Context, role models.Role, name string) (models.Migration, error) {
	if err := allow(ctx, role); err != nil {
		return models.Migration{}, err
	}
	return models.MigrationByName(s.app.db.Read(ctx), name)
}

func (s Migrations) withTally(ctx context.Context, saved models.Migration) (Migration, error) {
	var groups []struct {
		Status                     models.Status
		Jobs, Undecided, Lingering int
		Differing                  int
		Written                    int64
	}
	err := s.app.db.Read(ctx).Model(&models.Job{}).Joins("LEFT JOIN runs ON runs.id = jobs.last_run_id").Where("jobs.migration_id = ?", saved.ID).
		Select("coalesce(runs.status, '') AS status, count(*) AS jobs, count(changes) AS undecided, count(lingering) AS lingering, " +
			"count(difference) AS differing, coalesce(sum(rows_written), 0) AS written").
		Group("runs.status").Scan(&groups).Error
	found := Migration{Migration: saved}
	for _, group := range groups {
		found.add(group.Status, group.Jobs, group.Written)
		found.Undecided, found.Lingering = found.Undecided+group.Undecided, found.Lingering+group.Lingering
		if found.Differing += group.Differing; group.Status == models.Succeeded {
			found.Counts[models.Succeeded] -= group.Differing
		}
	}
	if err == nil {
		found.Partial, err = comparisonsOf(s.app.db.Read(ctx).Where("migration_id = ?", saved.ID))
	}
	return found, err
}

// MigrationPlan is a checked plan.
type MigrationPlan struct {
	*migration.Plan
	// Fault lists what must be settled before the plan can be saved.
	Fault error
	// Notice, if there is one, warns of something about the targets as a whole.
	Notice i18n.Text
	// Edits is what the jobs, as the rules make them, do to the rows that are loaded.
	Edits []TablesEdit
}

// Plan holds a migration's rules to its source as that is now, and changes nothing.
func (s Migrations) Plan(ctx context.Context, name string) (MigrationPlan, error) {
	saved, err := s.named(ctx, models.Editor, name)
	if err != nil {
		return MigrationPlan{}, err
	}
	e, err := s.app.endsOf(ctx, saved.Spec, &batch{})
	if err != nil {
		return MigrationPlan{}, err
	}
	change, survey, err := s.app.planAfresh(ctx, saved, saved.Spec, e)
	if err != nil {
		return MigrationPlan{}, err
	}
	change.plan.Foresee()
	planned := MigrationPlan{Plan: change.plan, Fault: change.plan.Check(), Notice: survey.Notice}
	for _, warning := range change.plan.MixedPartitions() {
		planned.Notice = joined(planned.Notice, warning)
	}
	planned.Edits, err = change.edits(s.app.db.Read(ctx), func(*migration.Table) bool { return true })
	return planned, err
}

// change runs an editor's work on one migration, in a transaction.
func (s Migrations) change(ctx context.Context, name string, work func(tx *gorm.DB, saved models.Migration) error) error {
	return s.app.change(ctx, models.Editor, func(tx *gorm.DB) error {
		saved, err := models.MigrationByName(tx, name)
		if err != nil {
			return err
		}
		return work(tx, saved)
	})
}

// SetPaused stops or resumes the scheduled runs of all the jobs. One that was paused on its own stays so.
func (s Migrations) SetPaused(ctx context.Context, name string, paused bool) error {
	return s.change(ctx, name, func(tx *gorm.DB, saved models.Migration) error {
		if saved.Spec.Paused == paused {
			return nil
		}
		found, jobs, err := members(tx, saved)
		if err != nil {
			return err
		}
		for table, member := range found {
			pausedAlone := member.Job.Paused && (paused || !member.Base.Paused || saved.Spec.Overrides[table].Paused)
			if member.Dropped || pausedAlone {
				continue
			}
			row := models.MigrationTable{MigrationID: saved.ID, Name: table, Base: member.Base}
			row.Base.Paused = paused
			if err := errors.Join(tx.Model(&row).Select("base").UpdateColumns(&row).Error, s.app.runner.SetPaused(tx, jobs[table].ID, paused, actor(ctx).Login)); err != nil {
				return err
			}
		}
		summary := i18n.New("Resumed the migration.")
		if saved.Spec.Paused = paused; paused {
			summary = i18n.New("Paused the migration.")
		}
		return errors.Join(s.app.saveMigrationRow(tx, &saved), s.app.record(tx, AreaMigration, saved.Name, "%s", summary))
	})
}

// Delete removes a migration with its jobs and their runs. Every target stays.
func (s Migrations) Delete(ctx context.Context, name string) error {
	return s.change(ctx, name, func(tx *gorm.DB, saved models.Migration) error {
		ids, err := jobIDs(tx, saved.ID)
		if err := errors.Join(err, s.app.runner.CheckUnawaited(tx, saved)); err != nil {
			return err
		}
		// Only a job outside the migration is a reason to keep one that it runs after.
		if err := tx.Where("job_id IN (SELECT id FROM jobs WHERE migration_id = ?)", saved.ID).Delete(&models.Dependency{}).Error; err != nil {
			return err
		}
		for _, id := range ids {
			if err := s.app.runner.DeleteJob(tx, id, actor(ctx).Login); err != nil {
				return err
			}
		}
		return errors.Join(tx.Delete(&saved).Error, s.app.record(tx, AreaMigration, saved.Name, "Deleted the migration."))
	})
}

func jobIDs(tx *gorm.DB, migrationID int64) (ids []int64, err error) {
	err = tx.Model(&models.Job{}).Where("migration_id = ?", migrationID).Order("id").Pluck("id", &ids).Error
	return ids, err
}

// Look notes the source's tables that nobody has seen yet, and returns how many there are.
func (s Migrations) Look(ctx context.Context, name string) (int, error) {
	saved, err := s.named(ctx, models.Editor, name)
	if err != nil {
		return 0, err
	}
	e, err := s.app.endsOf(ctx, saved.Spec, &batch{})
	if err != nil {
		return 0, err
	}
	shapes, err := s.app.sourceShapes(ctx, e.source, saved.Spec)
	if err != nil {
		return 0, err
	}
	saved.Unseen = migration.Unseen(saved.Spec, e.source, shapes, saved.Known)
	err = s.app.db.Write(ctx).Model(&saved).Where("version = ?", saved.Version).Select("unseen").UpdateColumns(&saved).Error
	return len(saved.Unseen), err
}

func (s Migrations) lookEverywhere(ctx context.Context) error {
	var names []string
	err := s.app.db.Read(ctx).Model(&models.Migration{}).Pluck("name", &names).Error
	for _, name := range names {
		_, failure := s.Look(AsOperator(ctx), name)
		err = errors.Join(err, failure)
	}
	return err
}

// IgnoreUnseen has a migration skip new tables that it has offered. Any that have come since stay on offer.
func (s Migrations) IgnoreUnseen(ctx context.Context, name string, offered []string) error {
	return s.change(ctx, name, func(tx *gorm.DB, saved models.Migration) error {
		wasOffered := func(table spec.TableName) bool { return slices.Contains(offered, table.String()) }
		ignored := slices.DeleteFunc(slices.Clone(saved.Unseen), func(table spec.TableName) bool { return !wasOffered(table) })
		names := ownTables(ignored)
		migration.Choose(&saved.Spec.Source, false, names...)
		saved.Known, saved.Unseen = slices.Concat(saved.Known, ignored), slices.DeleteFunc(saved.Unseen, wasOffered)
		return errors.Join(s.app.saveMigrationRow(tx, &saved), s.app.record(tx, AreaMigration, saved.Name, "Ignored the new tables %s.", Listed(names)))
	})
}

// ownTables leaves out the shards in other databases, whose names may be those of tables in this one.
func ownTables(tables []spec.TableName) (names []string) {
	for _, name := range tables {
		if migration.IsOwn(name) {
			names = append(names, name.Table)
		}
	}
	return names
}
