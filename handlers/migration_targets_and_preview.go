package handlers

import (
	"net/url"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/app/migration"
	planner "github.com/maxsync/maxsync/engine/plan/migration"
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

func isWarned(t *planner.Table) bool { return len(t.Warnings) > 0 }

// targetValues returns the values of the wizard's target step. It omits the earlier steps' rules, so that editing those does not
// make this step's form outdated.
func (w wizard) targetValues() url.Values {
	definition := w.draft.Spec
	definition.Source = spec.MigrationSource{Computed: definition.Source.Computed, Charsets: definition.Source.Charsets}
	definition.Deletes, definition.Paused = "", false
	values := overlay(encodeForm(definition), views.ScheduleValues(definition.Schedule))
	values = overlay(values, encodeChecks(definition.Checks))
	for table, override := range definition.Overrides {
		if override.Target.Table != "" {
			values.Set(views.RenamedField+table, override.Target.Table)
		}
	}
	return values
}

func (w wizard) showTargets() error {
	names, err := w.app.Jobs().Names(w.ctx())
	if err != nil {
		return err
	}
	migrations, err := w.app.Migrations().Names(w.ctx())
	if err != nil {
		return err
	}
	migrations = slices.DeleteFunc(migrations, func(name string) bool { return strings.EqualFold(name, w.draft.Spec.Name) })
	others := slices.DeleteFunc(names, func(name string) bool { return !w.draft.Plan.JobNames[strings.ToLower(name)] })
	page := w.tablePage(false, (*planner.Table).Clashing, isWarned)
	upstreams := append(views.MigrationOptions(w.ctx(), migrations), views.Options(others...)...)
	return w.renderAfter(w.problem, views.TargetStepPage(w.view(versioned(w.targetValues())), page, upstreams))
}

func (w wizard) submitTargets() (string, error) {
	if w.do() == "leave" {
		table, err := w.table()
		if err != nil {
			return "", err
		}
		return "", w.leaveOut(table)
	}
	if err := w.checkVersion(versionOf(w.targetValues())); err != nil {
		return "", err
	}
	categoryErr := w.readCategory(w.draft.Spec.Category)
	err := w.change(func(definition *spec.Migration) error {
		formErr := decodeForm(w.Request.PostForm, definition)
		schedule, scheduleErr := decodeSchedule(w.Request.PostForm)
		definition.Schedule = schedule
		checksErr := decodeChecks(w.Request.PostForm, &definition.Checks)
		return allProblems(formErr, checksErr, categoryErr, scheduleErr, w.renameTargets(definition), definition.Validate())
	})
	if err != nil || w.do() != "next" {
		return "", err
	}
	draft, err := w.app.Drafts().Get(w.ctx(), w.draft.ID)
	if err == nil && len(draft.Plan.Select((*planner.Table).Clashing)) > 0 {
		err = fault.New(fault.Invalid, "Some names clash.").WithFix("Change the pattern, or rename or leave out the tables that are listed first below.")
	}
	return w.url(views.ReviewStep), err
}

// renameTargets applies the target table names that the person has edited. It skips unedited fields, because they show the names
// from the previous pattern.
func (w wizard) renameTargets(definition *spec.Migration) error {
	var problems fault.Fields
	for _, table := range w.draft.Plan.Tables {
		path := views.RenamedField + table.Name
		if typed := strings.TrimSpace(w.PostForm(path)); typed != w.PostForm("drawn."+path) {
			if err := table.SetTarget(definition, typed); err != nil {
				problems.Add(path, "%s", fault.From(err).Message)
			}
		}
	}
	return problems.Err()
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
	collisions, err := w.draft.Unresolved()
	if err != nil {
		return err
	}
	changes := func(t *planner.Table) bool { return t.Effect() != planner.Unchanged }
	page := w.tablePage(true, (*planner.Table).Failing, isWarned, changes)
	return w.renderAfter(w.problem, views.ReviewStepPage(w.view(nil), page, edits, collisions, problem))
}

func (w wizard) finish() (string, error) {
	name, err := w.app.Drafts().Finish(w.ctx(), w.draft.ID, w.PostForm("revision"))
	if err == nil && w.do() == "run" {
		_, err = w.app.Migrations().Start(w.ctx(), name, migration.RunRequest{})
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
