package handlers

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/probe"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/views"
)

func (r request) connectionsPage() error {
	connections, err := r.app.Connections().List(r.ctx(), r.listQuery())
	if err != nil {
		return err
	}
	return r.render(views.ConnectionsPage(connections))
}

func (r request) connectionPage() error {
	connection, err := r.app.Connections().Get(r.ctx(), r.Param("name"))
	if err != nil {
		return err
	}
	if connection.Type.Driver().Events {
		return r.intakePage(connection)
	}
	return r.render(views.ConnectionPage(connection))
}

func (r request) testConnection() error {
	report, err := r.app.Connections().Test(r.ctx(), r.Param("name"))
	if err != nil {
		return r.renderAfter(err, views.Fault(r.shown(err)))
	}
	return r.render(views.SavedTestReport(r.Param("name"), report))
}

func (r request) deleteConnection() error {
	if err := r.app.Connections().Delete(r.ctx(), r.Param("name")); err != nil {
		return err
	}
	return r.done("/connections", "%s has been deleted.", r.Param("name"))
}

// openedConnection returns the connection that the form edits: the saved connection, or an empty connection of the type in the
// URL.
func (r request) openedConnection() (models.Connection, views.ConnectionForm, error) {
	if name := r.Param("name"); name != "" {
		saved, err := r.app.Connections().Get(r.ctx(), name)
		return saved, views.ConnectionForm{
			URL: views.ConnectionURL(name, "edit"), Type: saved.Type, Saved: saved.Name, ID: saved.ID, HasBastion: !saved.Spec.SSH.IsZero(),
		}, err
	}
	kind := spec.ConnectionType(r.DefaultQuery("type", string(spec.Drivers[0].Type)))
	if !slices.Contains(spec.AddableTypes(), kind) {
		return models.Connection{}, views.ConnectionForm{}, fault.New(fault.NotFound, "There is no type of connection named %s.", kind)
	}
	form := views.ConnectionForm{URL: views.WithQuery("/new/connection", "type", string(kind)), Type: kind}
	return models.Connection{Spec: spec.Connection{Type: kind}}, form, nil
}

func (r request) connectionForm() error {
	opened, form, err := r.openedConnection()
	if err != nil {
		return err
	}
	form.Form = r.formOf(overlay(encodeForm(opened.Spec), url.Values{"version": {strconv.Itoa(opened.Version)}}), nil)
	return r.render(views.ConnectionFormPage(form, probe.Report{}))
}

func (r request) submitConnection() error {
	opened, form, err := r.openedConnection()
	if err != nil {
		return err
	}
	if err := r.checkVersion(strconv.Itoa(opened.Version)); err != nil && r.Query("do") != "test" {
		return err
	}
	edit, err := r.connectionEdit(opened)
	var report probe.Report
	switch {
	case err != nil:
	case r.Query("do") == "test":
		report, err = r.app.Connections().TestDraft(r.ctx(), edit)
	default:
		if opened, err = r.app.Connections().Save(r.ctx(), edit); err == nil {
			return r.connectionSaved(opened)
		}
	}
	form.Form = r.form(err)
	return r.renderAfter(err, views.ConnectionFormPage(form, report))
}

func (r request) connectionEdit(opened models.Connection) (app.ConnectionEdit, error) {
	edit := app.ConnectionEdit{
		Name: opened.Name, Version: r.number("version"), Definition: opened.Spec, ForgetSecrets: r.ticked("forget_secrets"),
	}
	if r.ticked(app.Repoint) {
		edit.Agreed = []string{app.Repoint}
	}
	err := decodeForm(r.Request.PostForm, &edit.Definition)
	// A password may begin or end with a space, which decodeForm would trim.
	edit.Definition.Password = r.PostForm("password")
	edit.Definition.SSH.Password, edit.Definition.SSH.Passphrase = r.PostForm("ssh.password"), r.PostForm("ssh.passphrase")
	if definition := &edit.Definition; definition.KeySource == spec.EnvironmentKeys {
		// The form hides these fields, but still sends them.
		definition.AccessKeyID, definition.AccessKeySecret, definition.STSToken = "", "", ""
	}
	if r.Query("do") == "test" {
		return edit, allProblems(err, edit.Definition.ValidateDraft())
	}
	return edit, allProblems(err, edit.Definition.Validate())
}

// connectionSaved tests a connection that has just been saved, and redirects. A new connection that works leads back to the setup
// guide on the home page, until there is a job. Otherwise the connection's own page is shown.
func (r request) connectionSaved(saved models.Connection) error {
	setup, err := r.setup()
	if err != nil {
		return err
	}
	address := views.ConnectionURL(saved.Name)
	query := app.JobQuery{Query: app.Query{Size: app.MaxPageSize}, Connection: saved.Name, Lingering: true}
	lingering, err := r.app.Jobs().List(r.ctx(), query)
	if err != nil {
		return err
	}
	if lingering.Total > 0 && len(saved.Spec.Protect) > 0 {
		return r.done(address, "%s has been saved. Columns that are no longer read keep their old values in MaxCompute: %s. The page of each job offers to rebuild its target without them.",
			saved.Name, app.Listed(views.LingeringColumns(lingering.Items)))
	}
	if !saved.Type.Driver().Uploads {
		report, err := r.app.Connections().Test(r.ctx(), saved.Name)
		if problem := r.shown(cmp.Or(err, report.Err())); problem != nil {
			message := i18n.New("%s has been saved, but it failed its test. %s", saved.Name, problem.Message)
			return r.flash(address, views.Flash{Tone: views.Warning, Message: message})
		}
	}
	// For an intake, go to its own page, which explains how to send events to it.
	if !setup.HasJob && saved.Version == 1 && !saved.Type.Driver().Events {
		address = "/"
	}
	return r.done(address, "%s has been saved.", saved.Name)
}

// connectionOptions returns the choices for a source field and for a target field.
func connectionOptions(connections []models.Connection) (sources, targets []views.Option) {
	for _, connection := range connections {
		if connection.Type.Driver().Target {
			targets = append(targets, views.Options(connection.Name)...)
		} else if !connection.Type.Driver().Uploads {
			sources = append(sources, views.Options(connection.Name)...)
		}
	}
	return sources, targets
}

// suggestTables answers a Combobox with a connection's tables.
func (r request) suggestTables() error {
	connection, err := r.app.Connections().Get(r.ctx(), r.Param("name"))
	if err != nil {
		return err
	}
	if connection.Type.Driver().Target {
		return r.suggestTargetTables(connection.Name, r.Query("prefix"))
	}
	tables, err := r.app.Connections().SourceTables(r.ctx(), connection.Name, "")
	if err != nil {
		return err
	}
	return r.render(views.Suggestions(views.SourceTableOptions(r.ctx(), tables)))
}

func (r request) suggestTargetTables(connection, prefix string) error {
	tables, err := r.app.Connections().TargetTables(r.ctx(), connection, prefix)
	if err != nil {
		return err
	}
	options := views.TargetTableOptions(tables)
	if prefix == "" && len(tables) < app.MaxTargetTables {
		return r.render(views.Suggestions(options))
	}
	return r.render(views.SomeSuggestions(options, prefix))
}
