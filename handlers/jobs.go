package handlers

import (
	"slices"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/migration"
	"github.com/maxsync/maxsync/app/overview"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/views"
)

// recentRuns is how many runs are listed on a job's page, the overview and a table's lineage page.
const recentRuns = 8

func (r request) jobQuery() app.JobQuery {
	return app.JobQuery{
		Query: r.listQuery(), Connection: r.Query("connection"), Status: models.Status(r.Query("status")), Owner: r.Query("owner"),
		Undecided: r.Query("undecided") == "true", Differing: r.Query("differing") == "true", Partial: r.Query("partial") == "true",
	}
}

func (r request) jobsPage() error {
	query := r.jobQuery()
	query.Standalone = query.Search == "" && query == app.JobQuery{Query: query.Query}
	jobs, err := r.app.Jobs().List(r.ctx(), query)
	var migrations app.Page[migration.Summary]
	if err == nil && query.Standalone {
		migrations, err = r.app.Migrations().List(r.ctx(), app.Query{Size: app.MaxPageSize})
	}
	if err != nil {
		return err
	}
	connections, err := r.app.Connections().All(r.ctx())
	if err != nil {
		return err
	}
	owners, err := r.app.Jobs().Owners(r.ctx())
	if err != nil {
		return err
	}
	sources, targets := connectionOptions(connections)
	return r.render(views.JobsPage(jobs, migrations.Items, append(sources, targets...), views.Options(owners...)))
}

func (r request) suggestOwners() error {
	people, err := r.app.Jobs().PossibleOwners(r.ctx())
	if err != nil {
		return err
	}
	options := make([]views.Option, len(people))
	for i, person := range people {
		options[i] = views.Option{Value: person.Login, Hint: person.Name}
	}
	return r.render(views.Suggestions(options))
}

func (r request) graphPage() error {
	nodes, err := r.app.Jobs().Graph(r.ctx(), "")
	if err != nil {
		return err
	}
	return r.render(views.GraphPage(nodes))
}

func ofJob(handle func(request, models.Job) error) func(request) error {
	return about(func(r request) (models.Job, error) { return r.app.Jobs().Get(r.ctx(), r.Param("name")) }, handle)
}

// jobOrMigration shows a job's page, or redirects if the name belongs to a migration. Links made from a job's `after` can have
// either kind of name.
func (r request) jobOrMigration() error {
	err := ofJob(request.jobPage)(r)
	if !fault.Is(err, fault.NotFound) {
		return err
	}
	if names, _ := r.app.Migrations().Names(r.ctx()); slices.Contains(names, r.Param("name")) {
		r.redirect(views.MigrationURL(r.Param("name")))
		return nil
	}
	return err
}

func (r request) jobPage(job models.Job) error {
	runs, err := r.app.Runs().Latest(r.ctx(), job.Name, recentRuns)
	if err != nil {
		return err
	}
	volumes, err := r.app.Days().Volumes(r.ctx(), job.Name, overview.DateRange{Days: chartDays})
	if err != nil {
		return err
	}
	migration, err := r.app.Migrations().Of(r.ctx(), job)
	if err != nil {
		return err
	}
	outdated, err := r.app.Jobs().Outdated(r.ctx(), job)
	if err != nil {
		return err
	}
	stream, err := r.jobStream(job)
	if err != nil {
		return err
	}
	return r.render(views.JobPage(job, runs, volumes, migration, outdated, stream))
}

func (r request) jobRunsPage(job models.Job) error {
	runs, err := r.app.Runs().List(r.ctx(), r.runQuery(job.Name))
	if err != nil {
		return err
	}
	return r.render(views.JobRunsPage(job, runs))
}

func (r request) jobDefinitionPage(job models.Job) error {
	yaml, err := spec.YAML(spec.File{Jobs: []spec.Job{job.Spec}})
	if err != nil {
		return err
	}
	return r.render(views.JobDefinitionPage(job, yaml))
}

func (r request) jobVersionsPage(job models.Job) error {
	versions, err := r.app.Jobs().Versions(r.ctx(), job.Name, r.number("page"))
	if err != nil {
		return err
	}
	return r.render(views.JobVersionsPage(job, versions))
}

func (r request) jobGraphPage(job models.Job) error {
	nodes, err := r.app.Jobs().Graph(r.ctx(), job.Name)
	if err != nil {
		return err
	}
	return r.render(views.JobGraphPage(job, nodes))
}

func (r request) jobPreviewPage(job models.Job) error {
	review, err := r.app.Jobs().Plan(r.ctx(), job.Name, r.date("date"))
	return r.renderAfter(err, views.JobPreviewPage(job, review, r.shown(err)))
}

func (r request) restoreJob(job models.Job) error {
	saved, err := r.app.Jobs().Restore(r.ctx(), job.Name, r.number("version"))
	if err != nil {
		return err
	}
	return r.jobSaved(saved)
}

func (r request) pauseJob(job models.Job) error {
	if err := r.app.Jobs().SetPaused(r.ctx(), job.Name, true); err != nil {
		return err
	}
	return r.done(views.JobURL(job.Name), "The job is paused. It runs only when someone starts it.")
}

func (r request) resumeJob(job models.Job) error {
	if err := r.app.Jobs().SetPaused(r.ctx(), job.Name, false); err != nil {
		return err
	}
	return r.done(views.JobURL(job.Name), "The job has been resumed.")
}

func (r request) deleteJob(job models.Job) error {
	if err := r.app.Jobs().Delete(r.ctx(), job.Name); err != nil {
		return err
	}
	return r.done("/jobs", "%s has been deleted.", job.Name)
}

func (r request) decideColumn(job models.Job) error {
	decision := plan.Decision{
		Column: r.PostForm("column"), Action: plan.Action(r.PostForm("action")),
		NewName: r.PostForm("new_name"), Mask: spec.Mask(r.PostForm("mask")),
	}
	if err := r.app.Jobs().Decide(r.ctx(), job.Name, decision); err != nil {
		return err
	}
	return r.done(r.back(), "The next run acts on your decision about %s.", decision.Column)
}
