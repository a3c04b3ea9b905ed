package handlers

import (
	"bytes"
	"cmp"
	"mime"
	"net/http"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/migration"
	"github.com/maxsync/maxsync/engine"
	planner "github.com/maxsync/maxsync/engine/plan/migration"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/sheet"
	"github.com/maxsync/maxsync/views"
)

// undecidedShown is the most tables whose column changes a migration's page asks about at one time.
const undecidedShown = 5

func (r request) migrationsPage() error {
	page, err := r.app.Migrations().List(r.ctx(), r.listQuery())
	var drafts []models.MigrationDraft
	if err == nil && app.Can(r.ctx(), editor) {
		drafts, err = r.app.Drafts().All(r.ctx())
	}
	if err != nil {
		return err
	}
	return r.render(views.MigrationsPage(page, drafts))
}

func ofMigration(handle func(request, migration.Summary) error) func(request) error {
	return about(func(r request) (migration.Summary, error) { return r.app.Migrations().Get(r.ctx(), r.Param("name")) }, handle)
}

func (r request) migrationPage(m migration.Summary) error {
	query := r.jobQuery()
	query.Sort, query.Migration = cmp.Or(query.Sort, "attention"), m.Name
	jobs, err := r.app.Jobs().List(r.ctx(), query)
	var undecided, lingering app.Page[models.Job]
	if err == nil && m.Undecided > 0 {
		query := app.JobQuery{Query: app.Query{Size: undecidedShown}, Migration: m.Name, Undecided: true}
		undecided, err = r.app.Jobs().List(r.ctx(), query)
	}
	if err == nil && m.Lingering > 0 {
		query := app.JobQuery{Query: app.Query{Size: app.MaxPageSize}, Migration: m.Name, Lingering: true}
		lingering, err = r.app.Jobs().List(r.ctx(), query)
	}
	if err != nil {
		return err
	}
	return r.render(views.MigrationPage(m, jobs, undecided.Items, lingering.Items))
}

func (r request) migrationRunsPage(m migration.Summary) error {
	query := r.runQuery("")
	query.Migration = m.Name
	runs, err := r.app.Runs().List(r.ctx(), query)
	if err != nil {
		return err
	}
	return r.render(views.MigrationRunsPage(m, runs))
}

func (r request) migrationDefinitionPage(m migration.Summary) error {
	file, err := r.app.Files().Export(r.ctx(), m.Name)
	if err != nil {
		return err
	}
	yaml, err := spec.YAML(spec.File{Migrations: file.Migrations})
	if err != nil {
		return err
	}
	return r.render(views.MigrationDefinitionPage(m, yaml))
}

func (r request) migrationColumns(m migration.Summary) error {
	planned, err := r.app.Migrations().Plan(r.ctx(), m.Name)
	if err != nil {
		return err
	}
	// Leave out the tables that have no job yet, because none of their columns leave the database.
	return r.sendColumnReport(m.Name, planned.Select(func(t *planner.Table) bool { return t.Effect() != planner.Added }))
}

func (r request) sendColumnReport(name string, tables []*planner.Table) error {
	var file bytes.Buffer
	if err := migration.WriteColumnReport(&file, sheet.XLSX, i18n.LangOf(r.ctx()), tables); err != nil {
		return err
	}
	return r.sendFile(name+"-columns"+sheet.XLSX.Extension(), sheet.XLSX.ContentType(), file.Bytes())
}

func (r request) sendFile(name, contentType string, content []byte) error {
	r.Header("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	r.Data(http.StatusOK, contentType, content)
	return nil
}

func (r request) runMigration(m migration.Summary) error {
	task := engine.Task(r.Query("task"))
	wanted := migration.RunRequest{
		RunRequest: app.RunRequest{Task: task}, Failed: r.Query("failed") != "", Differing: r.Query("differing") != "",
	}
	wanted.Jobs = r.PostFormArray("job")
	if _, err := r.app.Migrations().Start(r.ctx(), m.Name, wanted); err != nil {
		return err
	}
	if task != "" {
		return r.goTo(views.WithQuery(views.MigrationURL(m.Name, "runs"), "task", string(task)))
	}
	return r.goTo(views.MigrationURL(m.Name))
}

// migrationDone ends the handler of an action on a migration. It returns err, or if that is nil redirects to the migration's page
// with a message.
func (r request) migrationDone(m migration.Summary, err error, format i18n.Format, args ...any) error {
	if err != nil {
		return err
	}
	return r.done(views.MigrationURL(m.Name), format, args...)
}

func (r request) cancelMigration(m migration.Summary) error {
	return r.migrationDone(m, r.app.Migrations().Cancel(r.ctx(), m.Name), "The runs are being stopped. Retry goes on with the tables that had not finished.")
}

func (r request) pauseMigration(m migration.Summary) error {
	return r.migrationDone(m, r.app.Migrations().SetPaused(r.ctx(), m.Name, true), "The migration is paused. Its jobs run only when someone starts them.")
}

func (r request) resumeMigration(m migration.Summary) error {
	return r.migrationDone(m, r.app.Migrations().SetPaused(r.ctx(), m.Name, false), "The migration has been resumed.")
}

func (r request) lookForTables(m migration.Summary) error {
	found, err := r.app.Migrations().Look(r.ctx(), m.Name)
	if err == nil && found > 0 {
		return r.goTo(views.MigrationURL(m.Name))
	}
	return r.migrationDone(m, err, "The source has no new table.")
}

func (r request) ignoreNewTables(m migration.Summary) error {
	return r.migrationDone(m, r.app.Migrations().IgnoreUnseen(r.ctx(), m.Name, r.PostFormArray("table")), "The new tables are skipped. You can still add them by editing the rules.")
}

func (r request) editMigration(m migration.Summary) error {
	id, err := r.app.Drafts().Edit(r.ctx(), m.Name)
	if err != nil {
		return err
	}
	if r.Query("step") == views.ColumnsStep {
		return r.goTo(views.DraftURL(id, views.ColumnsStep))
	}
	return r.goTo(views.DraftURL(id, views.TablesStep))
}

func (r request) deleteMigration(m migration.Summary) error {
	if err := r.app.Migrations().Delete(r.ctx(), m.Name); err != nil {
		return err
	}
	return r.done("/migrations", "%s has been deleted.", m.Name)
}
