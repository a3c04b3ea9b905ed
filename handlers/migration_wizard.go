package handlers

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/migration"
	planner "github.com/maxsync/maxsync/engine/plan/migration"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/views"
)

func (r request) migrationForm() error { return r.showMigrationForm(r.Request.Form, nil) }

func (r request) showMigrationForm(values url.Values, problem error) error {
	connections, err := r.app.Connections().All(r.ctx())
	if err != nil {
		return err
	}
	var sources, targets []views.Option
	for _, connection := range connections {
		switch driver := connection.Type.Driver(); {
		case driver.Database:
			sources = append(sources, views.Options(connection.Name)...)
		case driver.Target:
			targets = append(targets, views.Options(connection.Name)...)
		}
	}
	return r.renderAfter(problem, views.NewMigrationPage(r.formOf(values, problem), sources, targets))
}

func (r request) beginMigration() error {
	definition := spec.Migration{
		Source: spec.MigrationSource{Tables: spec.Names{"*"}},
		Target: spec.Target{Table: "ods_{table}"}, Mode: spec.Auto, Schedule: "0 2 * * *",
	}
	var id int64
	err := decodeForm(r.Request.PostForm, &definition)
	definition.Name = cmp.Or(definition.Name, definition.Source.Connection+"-all")
	if err == nil {
		id, err = r.app.Drafts().Begin(r.ctx(), definition)
	}
	if err != nil {
		return r.showMigrationForm(r.Request.PostForm, err)
	}
	return r.goTo(views.DraftURL(id, views.TablesStep))
}

func (r request) refreshDraft() error {
	if err := r.app.Drafts().Refresh(r.ctx(), r.id()); err != nil {
		return err
	}
	return r.done(r.back(), "The tables have been read again.")
}

func (r request) discardDraft() error {
	if err := r.app.Drafts().Discard(r.ctx(), r.id()); err != nil {
		return err
	}
	return r.done("/migrations", "The draft has been discarded.")
}

// wizard is a request for one step of the migration wizard, with its draft loaded.
type wizard struct {
	request
	step  string
	draft migration.Draft
	// problem is the error for which the posted form was refused, if any.
	problem error
}

// step is one page of the migration wizard. submit, if the page has a form, applies the form to the draft and returns the next
// address.
type step struct {
	name   string
	show   func(wizard) error
	submit func(wizard) (next string, err error)
}

// open loads the draft for a step. Tables are sampled only from the strategy step on, so that a person can exclude columns before
// any value is read.
func (s step) open(r request) (wizard, error) {
	get := r.app.Drafts().Sampled
	switch s.name {
	case views.TablesStep:
		get = r.app.Drafts().Get
	case views.ColumnsStep:
		get = r.app.Drafts().Screened
	}
	draft, err := get(r.ctx(), r.id())
	return wizard{request: r, step: s.name, draft: draft}, err
}

func (s step) get(r request) error {
	w, err := s.open(r)
	switch {
	case err != nil:
		return err
	case s.name != views.TablesStep && s.name != views.ColumnsStep && len(w.draft.Plan.Unsampled()) > 0:
		return r.render(views.SamplingPage(w.view(nil)))
	case r.Query("waiting") != "":
		return r.goTo(views.WithQuery(r.Request.URL.RequestURI(), "waiting", ""))
	}
	return s.show(w)
}

func (s step) post(r request) error {
	w, err := s.open(r)
	if err != nil {
		return err
	}
	next, err := s.submit(w)
	fitsInForm := fault.Is(err, fault.Invalid) || fault.Is(err, fault.Conflict) || fault.Is(err, fault.Permission)
	switch {
	case err == nil && r.partial():
		r.acceptInPlace()
		return s.get(r)
	case err == nil && r.PostForm("then") != "":
		return r.goTo(local(r.PostForm("then")))
	case err == nil:
		return r.goTo(cmp.Or(next, r.Request.URL.RequestURI()))
	case next != "" && r.changed():
		return r.doneUnless(err, next)
	case r.partial() || !fitsInForm:
		return err
	}
	refusal := err
	if w, err = s.open(r); err != nil {
		return err
	}
	w.problem = refusal
	return s.show(w)
}

// view returns the step's view with its fields set from values. If the posted form was refused, the posted values are shown
// instead.
func (w wizard) view(values url.Values) views.Wizard {
	if values == nil {
		values = url.Values{}
	}
	if w.problem != nil {
		// Use the current version, because the POST passed its version check and may have been partly saved.
		values = overlay(overlay(values, w.Request.PostForm), url.Values{"version": values["version"]})
	}
	return views.Wizard{Form: w.formOf(values, w.problem), Draft: w.draft, Step: w.step}
}

func (w wizard) url(below ...string) string { return views.DraftURL(w.draft.ID, below...) }

func (w wizard) do() string { return w.Request.Form.Get("do") }

func (w wizard) change(edit func(*spec.Migration) error) error {
	return w.app.Drafts().Change(w.ctx(), w.draft.ID, edit)
}

// changeSource applies an edit that cannot fail to the draft's source. It returns an empty address, so the person stays on the
// page.
func (w wizard) changeSource(edit func(*spec.MigrationSource)) (string, error) {
	return "", w.change(func(definition *spec.Migration) error {
		edit(&definition.Source)
		return nil
	})
}

// table returns the draft's table that the parameter "table" names.
func (w wizard) table() (*planner.Table, error) {
	name := w.Request.Form.Get("table")
	if table := w.draft.Plan.Table(name); table != nil {
		return table, nil
	}
	return nil, fault.New(fault.NotFound, "The table %s is not among those chosen.", name)
}

func (w wizard) leaveOut(table *planner.Table) error {
	_, err := w.changeSource(func(source *spec.MigrationSource) { planner.Choose(source, false, table.Name) })
	return err
}

func (w wizard) search() string {
	return strings.ToLower(strings.TrimSpace(w.Request.Form.Get("search")))
}

// shows reports whether a source table matches the page's search text and filter.
func (w wizard) shows(c planner.Candidate, inColumns bool) bool {
	filters := map[string]bool{"chosen": c.Chosen, "left": !c.Chosen, "keyless": len(c.Shape.Key) == 0, "views": c.Shape.View}
	fits, known := filters[w.Request.Form.Get("show")]
	passesFilter := fits || !known
	return passesFilter && c.Mentions(w.search(), inColumns)
}

// filtered returns the chosen tables that the page's filter lets through.
func (w wizard) filtered(inColumns bool) []*planner.Table {
	return w.draft.Plan.Select(func(t *planner.Table) bool {
		switch show := spec.Mode(w.Request.Form.Get("show")); show {
		case "decide":
			return t.NeedsDecision() && w.shows(t.Candidate, inColumns)
		case spec.Merge, spec.Replace, spec.Window, spec.History:
			return t.Job.Mode == show && w.shows(t.Candidate, inColumns)
		}
		return w.shows(t.Candidate, inColumns)
	})
}

// order returns the comparison function for the sort key in the URL.
func (w wizard) order() func(a, b planner.Candidate) int {
	key, descending := strings.CutPrefix(w.Query("sort"), "-")
	return func(a, b planner.Candidate) int {
		if descending {
			a, b = b, a
		}
		switch key {
		case "rows":
			return cmp.Compare(a.Shape.Rows, b.Shape.Rows)
		case "size":
			return cmp.Compare(a.Shape.Bytes, b.Shape.Bytes)
		}
		return strings.Compare(a.Name, b.Name)
	}
}

// tablePage returns a page of the filtered tables, sorted as the URL asks. With no sort key, the tables that satisfy first[0]
// come first, then those that satisfy first[1], and so on.
func (w wizard) tablePage(inColumns bool, first ...func(*planner.Table) bool) app.Page[*planner.Table] {
	tables, order := w.filtered(inColumns), w.order()
	ranks := map[*planner.Table]int{}
	for _, table := range tables {
		applies := func(holds func(*planner.Table) bool) bool { return holds(table) }
		if i := slices.IndexFunc(first, applies); i >= 0 && w.Query("sort") == "" {
			ranks[table] = i - len(first)
		}
	}
	slices.SortStableFunc(tables, func(a, b *planner.Table) int { return cmp.Or(ranks[a]-ranks[b], order(a.Candidate, b.Candidate)) })
	return app.PageOf(tables, w.listQuery())
}
