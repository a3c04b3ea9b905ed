package handlers

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/views"
)

// openedJob returns the job that the form starts from: the saved one, a copy of one, or an empty one.
func (r request) openedJob() (models.Job, views.JobForm, error) {
	if name := r.Param("name"); name != "" {
		saved, err := r.app.Jobs().Get(r.ctx(), name)
		return saved, views.JobForm{URL: views.JobURL(name, "edit"), Saved: saved.Name, ID: saved.ID}, err
	}
	if original := r.Query("copy"); original != "" {
		draft, err := r.app.Jobs().Draft(r.ctx(), original)
		return models.Job{Spec: draft}, views.JobForm{URL: views.WithQuery("/new/job", "copy", original)}, err
	}
	return models.Job{Spec: spec.Job{Mode: spec.Replace}}, views.JobForm{URL: "/new/job"}, nil
}

// jobForm renders the job form. For a new job, parameters of the URL such as source.table fill in the form's fields.
func (r request) jobForm() error {
	opened, form, err := r.openedJob()
	if err != nil {
		return err
	}
	draft := openDraft(opened)
	if opened.Spec.Name == "" {
		draft = readDraft(opened, overlay(r.Request.URL.Query(), url.Values{"drawn.table": {""}}), r.postedDriver(r.Request.URL.Query()))
	}
	draft.values.Set("version", strconv.Itoa(opened.Version))
	return r.drawJobForm(form, draft, nil)
}

func (r request) submitJob() error {
	// The form's URL holds the job's name at the time of rendering. If the job has been renamed since, reopen the form under the
	// new name.
	if name, err := r.app.Jobs().NameOf(r.ctx(), int64(r.number("opened"))); err != nil {
		return err
	} else if name != "" && name != r.Param("name") {
		return r.reopenAt(views.JobURL(name, "edit"))
	}
	opened, form, err := r.openedJob()
	if err != nil {
		return err
	}
	// The form is redrawn while the person types, so report someone else's edit only when the person saves or reviews.
	if err := r.checkVersion(strconv.Itoa(opened.Version)); err != nil && r.Query("do") != "draw" {
		return err
	}
	categoryErr := r.readCategory(opened.Spec.Category)
	draft := readDraft(opened, r.Request.PostForm, r.postedDriver(r.Request.PostForm))
	// Nothing is saved before the person has seen the columns of the table that they chose.
	if r.Query("do") == "draw" || draft.columnsUnseen() {
		return r.drawJobForm(form, draft, nil)
	}
	edit := app.JobEdit{Name: opened.Name, Version: r.number("version"), Definition: draft.job}
	err = allProblems(draft.err, categoryErr, draft.job.Validate())
	if err == nil && r.Query("do") == "review" {
		err = r.reviewJob(form, edit)
	} else if err == nil && r.Query("do") == "check" {
		err = r.checkJob(form, edit)
	} else if err == nil {
		err = r.saveJob(edit)
	}
	if err != nil {
		return r.drawJobForm(form, draft, atRows(err, draft.rowIDs))
	}
	return nil
}

func (r request) reviewJob(form views.JobForm, edit app.JobEdit) error {
	review, err := r.app.Jobs().Review(r.ctx(), edit, "")
	if err != nil {
		return err
	}
	form.Form = r.form(nil)
	return r.render(views.JobReviewPage(form, review))
}

// checkJob saves an edit immediately if it does not affect loaded rows. Otherwise it shows a page that explains the effect and asks
// for confirmation.
func (r request) checkJob(form views.JobForm, edit app.JobEdit) error {
	effect, err := r.app.Jobs().Check(r.ctx(), edit)
	if err != nil {
		return err
	}
	if len(effect.Notes) == 0 {
		return r.saveJob(edit)
	}
	form.Form = r.form(nil)
	return r.render(views.JobEditPage(form, effect))
}

func (r request) saveJob(edit app.JobEdit) error {
	saved, err := r.app.Jobs().Save(r.ctx(), edit)
	if err != nil {
		return err
	}
	if r.Query("do") != "run" {
		return r.jobSaved(saved)
	}
	// The job is already saved, so show a failure to start its run on the job's page instead of on the form.
	if err := r.start(saved.Job, app.RunRequest{}); err != nil {
		return r.doneUnless(err, views.JobURL(saved.Name))
	}
	return nil
}

func (r request) jobSaved(saved app.SavedJob) error {
	if !saved.Notice.IsZero() {
		message := i18n.New("%s has been saved. %s", saved.Name, saved.Notice)
		return r.flash(views.JobURL(saved.Name), views.Flash{Tone: views.Warning, Message: message})
	}
	return r.done(views.JobURL(saved.Name), "%s has been saved.", saved.Name)
}

func (r request) drawJobForm(form views.JobForm, draft *jobDraft, problem error) error {
	if err := r.offerNames(&form, draft); err != nil {
		return err
	}
	if source := draft.job.Source; source.Connection != "" && source.Tables()[0].Table != "" {
		err := r.offerColumns(&form, draft)
		sameAsSaved := form.Saved != "" && drawnTable(source) == drawnTable(draft.opened.Spec.Source)
		if fault.Is(err, fault.NotFound) && form.SourceType.Driver().Folder && sameAsSaved {
			form.SourceFault = r.shown(err)
		} else if fault.Is(err, fault.NotFound) {
			problem = allProblems(problem, fault.At("source.table", "%s", fault.From(err).Message))
		} else if err != nil && len(fault.From(err).Fields) > 0 {
			problem = allProblems(problem, err)
		} else {
			form.SourceFault = r.shown(err)
		}
	}
	r.offerDelta(&form, draft)
	form.Form, form.Job = r.formOf(draft.values, atShards(problem)), draft.job
	return r.renderAfter(problem, views.JobFormPage(form))
}

// offerNames fills the form's lists of connections and upstream jobs. If there is only one source or only one target connection,
// it is preselected.
func (r request) offerNames(form *views.JobForm, draft *jobDraft) error {
	connections, err := r.app.Connections().All(r.ctx())
	if err != nil {
		return err
	}
	form.Sources, form.Targets = connectionOptions(connections)
	job := &draft.job
	if len(form.Sources) == 1 && job.Mode != spec.SQL {
		job.Source.Connection = cmp.Or(job.Source.Connection, form.Sources[0].Value)
	}
	if len(form.Targets) == 1 {
		job.Target.Connection = cmp.Or(job.Target.Connection, form.Targets[0].Value)
	}
	draft.refill("source.connection", "target.connection")
	form.Zone = time.UTC
	for _, connection := range connections {
		if strings.EqualFold(connection.Name, job.Source.Connection) {
			form.Zone, form.SourceType = job.Zone(connection.Spec, connection.Spec), connection.Type
		}
		if strings.EqualFold(connection.Name, job.Target.Connection) {
			form.Edition = connection.Spec.WithDefaults().Types
		}
	}
	if form.SourceType.Driver().Events {
		draft.fitToEvents()
	}
	names, err := r.app.Jobs().Names(r.ctx())
	migrations, migrationsErr := r.app.Migrations().Names(r.ctx())
	others := slices.DeleteFunc(names, func(name string) bool { return name == form.Saved })
	form.Jobs = append(views.MigrationOptions(r.ctx(), migrations), views.Options(others...)...)
	return cmp.Or(err, migrationsErr)
}

func (r request) offerColumns(form *views.JobForm, draft *jobDraft) (err error) {
	if form.SourceType.HoldsFiles() {
		return r.offerFiles(form, draft)
	}
	source := draft.job.Source
	if form.SourceType.Driver().Documents || source.Query != "" || len(source.Computed) > 0 || len(source.Shards) > 0 {
		return r.offerFields(form, draft)
	}
	if form.Table, err = r.app.Connections().SourceTable(r.ctx(), source.Connection, source.Tables()[0]); err != nil {
		return err
	}
	r.showColumns(form, draft)
	source.Exclude = draft.job.Source.Exclude
	// The job's filter is ignored here, because it may be half typed, and the proposal is for the whole table.
	source.Where, source.Columns = "", draft.job.Source.Columns
	if form.Proposal, err = r.app.Jobs().Propose(r.ctx(), source); err == nil {
		draft.propose(form.Proposal)
	}
	return err
}

// offerFields is offerColumns for a source whose columns depend on the job: a MongoDB collection, a query, shards, or a table
// with computed columns.
func (r request) offerFields(form *views.JobForm, draft *jobDraft) error {
	source, err := expandedSource(draft.job)
	if err != nil {
		return err
	}
	if draft.tableChanged() {
		source.Columns = nil
	}
	if form.Table, form.Proposal, err = r.app.Jobs().Infer(r.ctx(), source, draft.opened); err != nil {
		return err
	}
	r.showColumns(form, draft)
	draft.propose(form.Proposal)
	return nil
}

func (r request) nextTimes() error {
	connection := cmp.Or(r.Query("source.connection"), r.Query("target.connection"))
	schedule, err := decodeSchedule(r.Request.URL.Query())
	var times []time.Time
	if schedule != "" && connection != "" {
		times, err = r.app.Jobs().NextTimes(r.ctx(), schedule, connection)
	}
	return r.render(views.NextTimes(times, r.shown(err)))
}
