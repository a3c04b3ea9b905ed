package handlers

import (
	"strings"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/plan/migration"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/views"
)

var (
	targetStep   = step{views.TargetStep, wizard.showTargets, wizard.submitTargets}
	reviewStep   = step{views.ReviewStep, wizard.showReview, wizard.finish}
	draftColumns = step{views.ReviewStep, wizard.sendColumns, nil}
	draftDDL     = step{views.ReviewStep, wizard.sendDDL, nil}
)

func isWarned(t *migration.Table) bool { return len(t.Warnings) > 0 }

func (w wizard) showTargets() error {
	view := w.view(overlay(encodeForm(w.draft.Spec), views.ScheduleValues(w.draft.Spec.Schedule)))
	return w.renderAfter(w.problem, views.TargetStepPage(view, w.tablePage(false, (*migration.Table).Clashing, isWarned)))
}

func (w wizard) submitTargets() (string, error) {
	if w.do() == "rename" || w.do() == "leave" {
		return "", w.changeTarget()
	}
	categoryErr := w.readCategory(w.draft.Spec.Category)
	err := w.change(func(definition *spec.Migration) error {
		formErr := decodeForm(w.Request.PostForm, definition)
		schedule, scheduleErr := decodeSchedule(w.Request.PostForm)
		definition.Schedule = schedule
		return allProblems(formErr, categoryErr, scheduleErr, definition.Validate())
	})
	if err != nil || w.do() != "next" {
		return "", err
	}
	draft, err := w.app.Drafts().Get(w.ctx(), w.draft.ID)
	if err == nil && len(draft.Plan.Select((*migration.Table).Clashing)) > 0 {
		err = fault.New(fault.Invalid, "Some names clash.").WithFix("Change the pattern, or rename or leave out the tables that are listed first below.")
	}
	return w.url(views.ReviewStep), err
}

func (w wizard) changeTarget() error {
	table, err := w.table()
	if err != nil {
		return err
	}
	if w.do() == "leave" {
		return w.leaveOut(table)
	}
	return w.change(func(definition *spec.Migration) error {
		if err := table.SetTarget(definition, strings.TrimSpace(w.PostForm("renamed"))); err != nil {
			return fault.New(fault.Invalid, "%s: %s", table.Name, fault.From(err).Message)
		}
		return nil
	})
}

func (w wizard) showReview() error {
	problem := w.shown(w.app.Drafts().Check(w.ctx(), w.draft))
	if problem != nil {
		w.problem = nil // the page says it once
	}
	edits, err := w.app.Drafts().Edits(w.ctx(), w.draft)
	if err != nil && problem == nil {
		return err
	}
	changes := func(t *migration.Table) bool { return t.Effect() != migration.Unchanged }
	return w.renderAfter(w.problem, views.ReviewStepPage(w.view(nil), w.tablePage(true, (*migration.Table).Failing, isWarned, changes), edits, problem))
}

func (w wizard) finish() (string, error) {
	name, err := w.app.Drafts().Finish(w.ctx(), w.draft.ID, w.number("revision"))
	if err == nil && w.do() == "run" {
		_, err = w.app.Migrations().Start(w.ctx(), name, app.MigrationRunRequest{})
	}
	return views.MigrationURL(name), err
}

func (w wizard) sendColumns() error {
	return w.sendColumnReport(w.draft.Spec.Name, w.draft.Plan.Tables)
}

func (w wizard) sendDDL() error {
	var script []byte
	for _, table := range w.draft.Plan.Tables {
		if statement := table.DDL(); statement != "" {
			script = append(script, statement+"\n\n"...)
		}
	}
	return w.sendFile(w.draft.Spec.Name+".sql", "text/plain; charset=utf-8", script)
}
