package api

import (
	"io"

	"github.com/gin-gonic/gin"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/catalog"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/sheet"
)

// CategoryPath names a category, as in Sales/Orders. A slash inside a name is written \/.
type CategoryPath struct {
	Path string `json:"path" form:"path"`
}

// RuleAdded says how many existing tables match a new filing rule.
type RuleAdded struct {
	Tables int `json:"tables"`
}

// RefreshRequest names a connection. If it is empty, all are meant.
type RefreshRequest struct {
	Connection string `json:"connection,omitempty"`
}

// Definition is a table's DDL.
type Definition struct {
	SQL string `json:"sql"`
}

type tableQuery struct {
	catalog.TableQuery
	Category string `form:"category"`
	Unfiled  bool   `form:"unfiled"`
}

type partitionName struct {
	Partition string `form:"partition"`
}

type fileFormat struct {
	Format sheet.Format `form:"format"`
}

func init() {
	categoryRoutes()
	tableRoutes()
	queryRoutes()
}

func categoryRoutes() {
	handle("GET /catalog/categories", "listCategories", "List every category, each after its parent",
		func(c call, _ none) (List[catalog.Category], error) {
			return listOf(c.Categories().All(c))
		})
	handle("GET /catalog/category", "getCategory", "Get a category with its children and rules; no path is the top", func(c call, in CategoryPath) (catalog.CategoryDetail, error) {
		return c.Categories().Get(c, in.Path)
	})
	handle("POST /catalog/category", "createCategory", "Make a category, and any that are missing above it",
		func(c call, in CategoryPath) (catalog.Category, error) {
			return c.Categories().Create(c, in.Path)
		})
	handle("PUT /catalog/category", "editCategory", "Rename, move or reorder a category",
		func(c call, in catalog.CategoryEdit) (catalog.Category, error) {
			return c.Categories().Edit(c, in)
		})
	handle("DELETE /catalog/category", "deleteCategory", "Delete a category; what it holds goes to its parent",
		func(c call, in CategoryPath) (none, error) {
			return none{}, c.Categories().Delete(c, in.Path)
		})
	handle("POST /catalog/file", "fileTables", "File tables in a category, which is made if need be",
		func(c call, in catalog.Filing) (catalog.Category, error) {
			return c.Categories().File(c, in)
		})
	handle("POST /catalog/unfile", "unfileTables", "Take tables out of a category and those below it",
		func(c call, in catalog.Filing) (none, error) {
			return none{}, c.Categories().Unfile(c, in)
		})
	handle("POST /catalog/rules", "addFilingRule", "File the tables whose names fit a pattern, now and later",
		func(c call, in catalog.FilingRule) (RuleAdded, error) {
			matched, err := c.Categories().AddRule(c, in)
			return RuleAdded{matched}, err
		})
	handle("DELETE /catalog/rules", "deleteFilingRule", "End a rule, and take out what only it filed",
		func(c call, in catalog.FilingRule) (none, error) {
			return none{}, c.Categories().DeleteRule(c, in)
		})
}

func listTables(c call, in tableQuery) (catalog.TablePage, error) {
	category, err := c.Categories().Get(c, in.Category)
	if err != nil {
		return catalog.TablePage{}, err
	}
	// Refreshes starts a due refresh, so the tables of a new connection are listed without waiting for the background task.
	if _, err := c.Catalog().Refreshes(c); err != nil {
		return catalog.TablePage{}, err
	}
	in.CategoryID = category.ID
	if in.Unfiled {
		in.CategoryID = models.UnfiledCategory
		if category.ID != models.TopCategory {
			return catalog.TablePage{}, fault.At("unfiled", "An unfiled table is in no category, so give only one of the two.")
		}
	}
	return c.Catalog().List(c, in.TableQuery)
}

func tableRoutes() {
	handle("GET /catalog/tables", "listTables", "List or search the tables in and below a category", listTables)
	handle("GET /catalog/facets", "listFacets", "List the owners and tags that are in use", func(c call, _ none) (catalog.Facets, error) {
		return c.Catalog().Facets(c)
	})
	handle("GET /catalog/refreshes", "listRefreshes", "How the listing of each connection stands",
		func(c call, _ none) (List[catalog.Refresh], error) {
			return listOf(c.Catalog().Refreshes(c))
		})
	handle("POST /catalog/refreshes", "refreshCatalog", "List the tables again, in the background",
		func(c call, in RefreshRequest) (none, error) {
			return none{}, c.Catalog().Refresh(c, in.Connection)
		})
	handle("POST /catalog/refreshes/cancel", "cancelRefresh", "Stop a refresh, keeping what it has fetched",
		func(c call, in RefreshRequest) (none, error) {
			return none{}, c.Catalog().CancelRefresh(c, in.Connection)
		})
	handle("GET /catalog/tables/:name", "getTable", "Get a table, named CONNECTION.TABLE, with its columns and lineage", func(c call, _ none) (catalog.TableDetail, error) {
		return c.Catalog().Get(c, c.name)
	})
	handle("PUT /catalog/tables/:name", "saveTableNotes", "Change a table's owner, description or tags",
		func(c call, in catalog.Notes) (none, error) {
			return none{}, c.Catalog().SaveNotes(c, c.name, in)
		})
	handle("DELETE /catalog/tables/:name", "forgetTable", "Remove a table that has vanished from the catalog",
		func(c call, _ none) (none, error) {
			return none{}, c.Catalog().Forget(c, c.name)
		})
	handle("PUT /catalog/tables/:name/favourite", "addFavourite", "Add a table to your favourites", func(c call, _ none) (none, error) {
		return none{}, c.Catalog().SetFavourite(c, c.name, true)
	})
	handle("DELETE /catalog/tables/:name/favourite", "removeFavourite", "Take a table out of your favourites",
		func(c call, _ none) (none, error) {
			return none{}, c.Catalog().SetFavourite(c, c.name, false)
		})
	handle("POST /catalog/tables/:name/refresh", "refreshTable", "Fetch one table's details now", func(c call, _ none) (none, error) {
		return none{}, c.Catalog().RefreshTable(c, c.name)
	})
	handle("GET /catalog/tables/:name/ddl", "getTableDDL", "The statement that would make a table again",
		func(c call, _ none) (Definition, error) {
			sql, err := c.Catalog().Definition(c, c.name)
			return Definition{sql}, err
		})
	handle("GET /catalog/tables/:name/partitions", "listPartitions", "List a table's partitions, with rows per day",
		func(c call, in app.Query) (catalog.Partitions, error) {
			return c.Catalog().Partitions(c, c.name, in)
		})
	handle("GET /catalog/tables/:name/preview", "previewTable", "The first rows of a table or partition",
		func(c call, in partitionName) (catalog.Preview, error) {
			return c.Catalog().Preview(c, c.name, in.Partition)
		})
	handle("GET /catalog/tables/:name/download", "downloadTable", "A table or some partitions as csv, excel-csv, exact-csv or xlsx", func(c call, in catalog.TableDownload) (download, error) {
		return c.exported(c.Catalog().Download(c, c.name, in))
	})
}

func queryRoutes() {
	handle("GET /queries", "listQueries", "List your recent queries", func(c call, _ none) (List[catalog.QueryRun], error) {
		return listOf(c.Queries().Recent(c))
	})
	handle("POST /queries", "startQuery", "Start one read-only SELECT", func(c call, in catalog.QueryRequest) (catalog.QueryRun, error) {
		return c.Queries().Start(c, in)
	})
	handle("GET /queries/:id", "getQuery", "Get a query, waiting up to wait seconds for it to finish",
		func(c call, in LongPoll) (catalog.QueryRun, error) {
			return c.Queries().Get(c, c.id, min(in.duration(), app.MaxWait))
		})
	handle("POST /queries/:id/cancel", "cancelQuery", "Stop a query", func(c call, _ none) (catalog.QueryRun, error) {
		return c.Queries().Cancel(c, c.id)
	})
	handle("GET /queries/:id/rows", "listQueryRows", "A page of a query's result", func(c call, in app.Query) (catalog.Rows, error) {
		return c.Queries().Rows(c, c.id, in)
	})
	handle("GET /queries/:id/download", "downloadQuery", "A query's result as csv, excel-csv, exact-csv or xlsx",
		func(c call, in fileFormat) (download, error) {
			return c.exported(c.Queries().Download(c, c.id, in.Format))
		})
}

func (c call) exported(export *catalog.Export, err error) (download, error) {
	if err != nil {
		return download{}, err
	}
	return downloadOf(export, i18n.LangOf(c)), nil
}

func downloadOf(export *catalog.Export, lang i18n.Lang) download {
	write := func(out io.Writer) error { return export.Write(out, lang) }
	return download{filename: export.Filename, contentType: export.ContentType, write: write}
}

// SendExport streams a file to a browser.
func SendExport(c *gin.Context, export *catalog.Export) {
	downloadOf(export, i18n.LangOf(c.Request.Context())).send(c)
}
