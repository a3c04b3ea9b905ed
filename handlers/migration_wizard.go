package handlers

import (
	"cmp"
	"context"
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
	definition := spec.Migration{Source: spec.MigrationSource{Tables: spec.Names{"*"}}, Target: spec.Target{Table: "ods_{table}"}, Mode: spec.Auto, Schedule: "0 2 * * *"}
	var id int64
	err := decodeForm(r.Request.PostForm, &definition)
	if definition.Name = cmp.Or(definition.Name, definition.Source.Connection+"-all"); err == nil {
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

// wizard is a request about a draft.
type wizard struct {
	request
	step  string
	draft migration.Draft
	// problem is why what was posted has been refused.
	problem error
}

// step is a page of the wizard. Its submit, if it has one, changes the draft and returns where to go next.
type step struct {
	name   string
	show   func(wizard) error
	submit func(wizard) (next string, err error)
}

// open readies the draft as far as the step needs. Sampling comes only after the step at which columns are excluded.
func (s step) open(r request) (wizard, error) {
	get := map[string]func(context.Context, int64) (migration.Draft, error){views.TablesStep: r.app.Drafts().Get, views.ColumnsStep: r.app.Drafts().Screened}[s.name]
	if get == nil {
		get = r.app.Drafts().Sampled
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
	case r.partial() || !fault.Is(err, fault.Invalid) && !fault.Is(err, fault.Conflict) && !fault.Is(err, fault.Permission):
		return err
	}
	refusal := err
	if w, err = s.open(r); err != nil {
		return err
	}
	w.problem = refusal
	return s.show(w)
}

// view fills the step's fields with values, or with what was posted if that has been refused.
func (w wizard) view(values url.Values) views.Wizard {
	if values == nil {
		values = url.Values{}
	}
	if w.problem != nil {
		// The post has passed the check of its version, and may have been saved in part.
		values = overlay(overlay(values, w.Request.PostForm), url.Values{"version": values["version"]})
	}
	return views.Wizard{Form: w.formOf(values, w.problem), Draft: w.draft, Step: w.step}
}

func (w wizard) url(below ...string) string { return views.DraftURL(w.draft.ID, below...) }

func (w wizard) do() string { return w.Request.Form.Get("do") }

func (w wizard) change(edit func(*spec.Migration) error) error {
	return w.app.Drafts().Change(w.ctx(), w.draft.ID, edit)
}

// changeSource is change for an edit that cannot fail, after which the person stays on the page.
func (w wizard) changeSource(edit func(*spec.MigrationSource)) (string, error) {
	return "", w.change(func(definition *spec.Migration) error {
		edit(&definition.Source)
		return nil
	})
}

// table returns the one that the request names.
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

// shows reports whether the page's filter lets a candidate through.
func (w wizard) shows(c planner.Candidate, inColumns bool) bool {
	fits, known := map[string]bool{"chosen": c.Chosen, "left": !c.Chosen, "keyless": len(c.Shape.Key) == 0, "views": c.Shape.View}[w.Request.Form.Get("show")]
	return (fits || !known) && c.Mentions(w.search(), inColumns)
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

// order compares candidates as the URL asks.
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

// tablePage sorts the filtered tables as the URL asks, or else puts first those for which a condition holds, in turn.
func (w wizard) tablePage(inColumns bool, first ...func(*planner.Table) bool) app.Page[*planner.Table] {
	tables, order := w.filtered(inColumns), w.order()
	ranks := map[*planner.Table]int{}
	for _, table := range tables {
		if i := slices.IndexFunc(first, func(holds func(*planner.Table) bool) bool { return holds(table) }); i >= 0 && w.Query("sort") == "" {
			ranks[table] = i - len(first)
		}
	}
	slices.SortStableFunc(tables, func(a, b *planner.Table) int { return cmp.Or(ranks[a]-ranks[b], order(a.Candidate, b.Candidate)) })
	return app.PageOf(tables, w.listQuery())
}
