package handlers

import (
	"errors"
	"strconv"
	"strings"

	"github.com/maxsync/maxsync/app/catalog"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/views"
)

// openCookie holds the ids of the categories that are expanded in this browser, separated by dots. static/js/category_tree.js
// writes it.
const openCookie = "maxsync_open"

// tree returns the category tree, with the categories in the cookie and those in reveal expanded.
func (r request) tree(reveal ...catalog.Category) (catalog.Tree, error) {
	var open []int64
	remembered, _ := r.Cookie(openCookie)
	for _, text := range strings.SplitN(remembered, ".", 1000) {
		if id, err := strconv.ParseInt(text, 10, 64); err == nil {
			open = append(open, id)
		}
	}
	for _, category := range reveal {
		open = append(open, category.ID)
	}
	return r.app.Categories().Tree(r.ctx(), open)
}

func (r request) treeFragment() error {
	tree, err := r.tree()
	if err != nil {
		return err
	}
	return r.render(views.CategoryTree(tree, r.Query("current")))
}

func (r request) suggestCategories() error {
	all, err := r.app.Categories().All(r.ctx())
	if err != nil {
		return err
	}
	return r.render(views.Suggestions(views.CategoryOptions(all)))
}

func (r request) allTablesPage() error {
	return r.tablesPage(views.TableScope{URL: views.CatalogURL}, catalog.TableQuery{})
}

func (r request) unfiledPage() error {
	return r.tablesPage(views.TableScope{URL: views.UnfiledURL}, catalog.TableQuery{CategoryID: models.UnfiledCategory})
}

func (r request) favouritesPage() error {
	return r.tablesPage(views.TableScope{URL: views.FavouritesURL}, catalog.TableQuery{Favourites: true})
}

func (r request) categoryPage(category catalog.CategoryDetail) error {
	scope := views.TableScope{URL: views.CategoryURL(category.ID), Category: category}
	return r.tablesPage(scope, catalog.TableQuery{CategoryID: category.ID})
}

func (r request) tablesPage(scope views.TableScope, query catalog.TableQuery) error {
	query.Query, query.Freshness = r.listQuery(), catalog.Freshness(r.Query("freshness"))
	query.Connection, query.Owner, query.Tag = r.Query("connection"), r.Query("owner"), r.Query("tag")
	list := views.TableList{TableScope: scope}
	var errs [4]error
	// Read the refresh states before the tables. Otherwise a refresh could finish in between, and the page would stop polling
	// with an old list.
	list.Refreshes, errs[0] = r.app.Catalog().Refreshes(r.ctx())
	list.Tables, errs[1] = r.app.Catalog().List(r.ctx(), query)
	list.Words = list.Tables.Words
	if !r.partial() {
		list.Tree, errs[2] = r.tree(scope.Category.Above...)
		list.Facets, errs[3] = r.app.Catalog().Facets(r.ctx())
	}
	if err := errors.Join(errs[:]...); err != nil {
		return err
	}
	return r.render(views.CatalogPage(list))
}

func (r request) refreshCatalog() error {
	if err := r.app.Catalog().Refresh(r.ctx(), ""); err != nil {
		return err
	}
	return r.goTo(r.back())
}

func (r request) cancelRefresh() error {
	if err := r.app.Catalog().CancelRefresh(r.ctx(), ""); err != nil {
		return err
	}
	return r.goTo(r.back())
}

// fileTables files the ticked tables in the category that was typed or chosen, and creates that category if needed.
func (r request) fileTables() error {
	path, exists, err := r.app.Categories().Typed(r.ctx(), r.PostForm("path"))
	if err != nil {
		return err
	}
	if exists {
		return r.fileAt(path, "Filed %d {table|tables} in %s.")
	}
	return r.fileAt(path, "Filed %d {table|tables} in the new category %s.")
}

// dropTables files the tables that were dragged onto a category. The route names the category by id, because it may have been
// renamed or moved since the tree was drawn.
func (r request) dropTables(category catalog.CategoryDetail) error {
	return r.fileAt(category.Path, "Filed %d {table|tables} in %s.")
}

func (r request) fileAt(path string, message i18n.Format) error {
	tables := r.PostFormArray("tables")
	category, err := r.app.Categories().File(r.ctx(), catalog.Filing{Path: path, Tables: tables})
	if err != nil {
		return err
	}
	return r.done(r.back(), message, len(tables), category.Trail)
}

func (r request) unfileTables(category catalog.CategoryDetail) error {
	filing := catalog.Filing{Path: category.Path, Tables: r.PostFormArray("tables")}
	if err := r.app.Categories().Unfile(r.ctx(), filing); err != nil {
		return err
	}
	return r.done(r.back(), "Took %d {table|tables} out of %s.", len(filing.Tables), category.Trail)
}
