package handlers

import (
	"cmp"
	"fmt"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/views"
)

func (r request) runQuery(job string) app.RunQuery {
	return app.RunQuery{
		Query: r.listQuery(), Job: job, Migration: r.Query("migration"),
		Status: models.Status(r.Query("status")), Task: engine.Task(r.Query("task")),
		Backfill: int64(r.number("backfill")), From: r.date("from"), To: r.date("to"),
	}
}

func (r request) runsPage() error {
	runs, err := r.app.Runs().List(r.ctx(), r.runQuery(""))
	if err != nil {
		return err
	}
	migrations, err := r.app.Migrations().Names(r.ctx())
	if err != nil {
		return err
	}
	return r.render(views.RunsPage(runs, migrations))
}

func ofRun(handle func(request, models.Run) error) func(request) error {
	return about(func(r request) (models.Run, error) { return r.app.Runs().Get(r.ctx(), r.id()) }, handle)
}

// runLogPage shows the end of the log, unless its URL says where to start.
func (r request) runLogPage() error {
	query := app.LogQuery{
		Attempt: r.number("attempt"), After: int64(r.number("after")),
		Before: int64(r.number("before")), Last: !r.Request.Form.Has("after"),
		Level: cmp.Or(engine.Level(r.Query("level")), engine.Info), Search: r.Query("search"),
	}
	log, err := r.app.Runs().Log(r.ctx(), r.id(), query)
	if err != nil {
		return err
	}
	return r.render(views.RunLogPage(views.Log{
		Log:     log,
		Earlier: query.After > 0 || (query.Last && log.More),
		Later:   query.Before > 0 || (!query.Last && log.More),
	}))
}

func (r request) downloadLog(run models.Run) error {
	attempt := cmp.Or(r.number("attempt"), run.Attempt)
	r.Header("Content-Type", "text/plain; charset=utf-8")
	r.Header("Content-Disposition", fmt.Sprintf(`attachment; filename="run-%d-attempt-%d.txt"`, run.ID, attempt))
	err := r.app.Runs().WriteLog(r.ctx(), run.ID, attempt, r.Writer)
	if err != nil {
		r.Header("Content-Type", "")
		r.Header("Content-Disposition", "")
	}
	return err
}

func (r request) runStatementsPage(run models.Run) error {
	statements, err := r.app.Runs().Statements(r.ctx(), run.ID, r.number("attempt"), r.listQuery())
	if err != nil {
		return err
	}
	return r.render(views.RunStatementsPage(run, statements))
}

func (r request) runRejectsPage(run models.Run) error {
	rejects, err := r.app.Runs().Rejects(r.ctx(), run.ID, r.number("attempt"), r.listQuery())
	if err != nil {
		return err
	}
	return r.render(views.RunRejectsPage(run, rejects))
}

func (r request) cancelRun(run models.Run) error {
	if err := r.app.Runs().Cancel(r.ctx(), run.ID); err != nil {
		return err
	}
	return r.goTo(views.RunURL(run.ID))
}

// runAgain repeats a run. When a person accepts a run's warning, the warnings accepted for that run are accepted again too.
// Otherwise two warnings could alternate for ever.
func (r request) runAgain(run models.Run) error {
	extras := r.extras()
	if len(extras.Agreed) > 0 && run.Error != nil && run.Error.Kind == fault.Consent {
		extras.Agreed = append(extras.Agreed, run.Agreed...)
	}
	runs, err := r.app.Runs().Again(r.ctx(), run.ID, extras)
	if fault.Is(err, fault.Consent) {
		return r.renderAfter(err, views.RunAgainPage(run, r.form(err)))
	}
	if err != nil {
		return err
	}
	return r.goTo(views.RunURL(runs[0].ID))
}
