package handlers

import (
	"net/url"
	"strings"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/catalog"
	"github.com/maxsync/maxsync/app/overview"
	"github.com/maxsync/maxsync/handlers/api"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/sheet"
	"github.com/maxsync/maxsync/views"
)

func ofTable(handle func(request, catalog.TableDetail) error) func(request) error {
	return about(func(r request) (catalog.TableDetail, error) { return r.app.Catalog().Get(r.ctx(), r.Param("name")) }, handle)
}

func (r request) tablePage(table catalog.TableDetail) error {
	var checks []overview.CheckHistory
	for _, lineage := range table.Lineage {
		own, err := r.app.Days().Checks(r.ctx(), lineage.Job)
		if err != nil {
			return err
		}
		checks = append(checks, own...)
	}
	return r.render(views.TablePage(table, checks))
}

func (r request) tablePartitionsPage(table catalog.TableDetail) error {
	partitions, err := r.app.Catalog().Partitions(r.ctx(), table.FullName(), r.listQuery())
	return r.renderAfter(err, views.TablePartitionsPage(table, partitions, r.shown(err)))
}

func (r request) tablePreviewPage(table catalog.TableDetail) error {
	preview, err := r.app.Catalog().Preview(r.ctx(), table.FullName(), r.Query("partition"))
	return r.renderAfter(err, views.TablePreviewPage(table, preview, r.shown(err)))
}

func (r request) tableDefinitionPage(table catalog.TableDetail) error {
	sql, err := r.app.Catalog().Definition(r.ctx(), table.FullName())
	return r.renderAfter(err, views.TableDefinitionPage(table, sql, r.shown(err)))
}

func (r request) tableLineagePage(table catalog.TableDetail) error {
	runs := map[string][]models.Run{}
	for _, lineage := range table.Lineage {
		page, err := r.app.Runs().List(r.ctx(), app.RunQuery{Query: app.Query{Size: recentRuns}, Job: lineage.Job})
		if err != nil {
			return err
		}
		runs[lineage.Job] = page.Items
	}
	return r.render(views.TableLineagePage(table, runs))
}

func notesValues(table catalog.TableDetail) url.Values {
	return url.Values{"owner": {table.AssignedOwner}, "description": {table.Description}, "tags": {strings.Join(table.Tags, ", ")}}
}

func (r request) tableNotesPage(table catalog.TableDetail) error {
	return r.render(views.TableNotesPage(table, r.formOf(versioned(notesValues(table)), nil)))
}

func (r request) saveTableNotes(table catalog.TableDetail) error {
	if err := r.checkVersion(versionOf(notesValues(table))); err != nil {
		return err
	}
	notes := catalog.Notes{
		Owner: new(r.PostForm("owner")), Description: new(r.PostForm("description")), Tags: &[]string{r.PostForm("tags")},
	}
	if err := r.app.Catalog().SaveNotes(r.ctx(), table.FullName(), notes); err != nil {
		return r.renderAfter(err, views.TableNotesPage(table, r.form(err)))
	}
	return r.done(views.TableURL(table.Table), "%s has been saved.", table.Name)
}

func (r request) starTable(table catalog.TableDetail) error {
	table.Favourite = r.Request.Form.Get("on") == "true"
	if err := r.app.Catalog().SetFavourite(r.ctx(), table.FullName(), table.Favourite); err != nil {
		return err
	}
	return r.render(views.Star(table.Table))
}

func (r request) refreshTable(table catalog.TableDetail) error {
	if err := r.app.Catalog().RefreshTable(r.ctx(), table.FullName()); err != nil {
		return err
	}
	return r.done(views.TableURL(table.Table), "This is what MaxCompute says now.")
}

func (r request) forgetTable(table catalog.TableDetail) error {
	if err := r.app.Catalog().Forget(r.ctx(), table.FullName()); err != nil {
		return err
	}
	return r.done(views.CatalogURL, "%s has been removed from the catalog.", table.Name)
}

// tableDownloadPage offers the last partition, so that nobody downloads years of rows by accident.
func (r request) tableDownloadPage(table catalog.TableDetail) error {
	values := url.Values{"format": {string(sheet.XLSX)}}
	partitions, err := r.app.Catalog().Partitions(r.ctx(), table.FullName(), app.Query{Size: app.MaxPageSize})
	if offered := views.FirstLevels(partitions.Items); len(offered) > 0 {
		values["from"], values["to"] = offered[:1], offered[:1]
	}
	return r.renderAfter(err, views.TableDownloadPage(table, partitions.Items, r.formOf(values, err)))
}

func (r request) downloadTable(table catalog.TableDetail) error {
	export, err := r.app.Catalog().Download(r.ctx(), table.FullName(), catalog.TableDownload{
		Selection: catalog.Selection{
			Partitions: r.QueryArray("partition"),
			From:       strings.TrimSpace(r.Query("from")),
			To:         strings.TrimSpace(r.Query("to")),
		},
		Format: sheet.Format(r.Query("format")),
	})
	if err != nil {
		return r.renderAfter(err, views.TableDownloadPage(table, nil, r.formOf(r.Request.URL.Query(), err)))
	}
	api.SendExport(r.Context, export)
	return nil
}
