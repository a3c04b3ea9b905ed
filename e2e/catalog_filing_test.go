package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/catalog"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

// offers opens a field's suggestion list, and checks that it has a given option that can be clicked.
func (b *browser) offers(name, option string) {
	b.t.Helper()
	b.fill(name, "")
	b.click(field(name))
	b.click(fmt.Sprintf(`%s + [role=listbox] [data-value=%q]`, field(name), option))
	b.until(element(field(name)) + ".value === " + quoted(option))
}

func TestEveryListThatIsLoadedOnDemandOpens(t *testing.T) {
	t.Parallel()
	s := cataloguedSite(t)
	folder := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(folder, "a.csv"), []byte("id\n1\n"), 0o600))
	drop := spec.Connection{Name: "drop", Type: spec.Folder, Path: folder, Timezone: zone}
	_, err := s.App.Files().Apply(s.operator, spec.File{Connections: []spec.Connection{drop}})
	require.NoError(t, err)
	b := s.signIn(models.Editor)

	b.part("filing bar", func(_ *testing.T, b *browser) {
		b.open("/catalog")
		b.click(tableRow("dim_region") + " input")
		b.offers("path", "Sales/Orders")
	})
	b.part("table", func(_ *testing.T, b *browser) {
		b.open("/catalog/tables/warehouse.dim_region/notes")
		b.offers("path", "Sales/Orders")
	})
	b.part("category", func(_ *testing.T, b *browser) {
		b.open("/catalog/categories/4/edit")
		b.offers("parent", "Sales")
	})
	b.part("job", func(_ *testing.T, b *browser) {
		b.open("/new/job?source.connection=shop")
		b.offers("source.table", "orders")
		b.offers("target.table", "dim_region")
		b.offers("category", "Sales")
	})
	b.part("folder job", func(_ *testing.T, b *browser) {
		b.open("/new/job?source.connection=drop")
		b.offers("source.table", "a.csv")
	})
	b.part("upload", func(_ *testing.T, b *browser) {
		b.upload("a.csv", "id\n1\n")
		b.offers("target.table", "dim_region")
	})
	b.part("migration", func(_ *testing.T, b *browser) {
		b.open("/new/migration")
		b.fill("source.connection", "shop", "name", "whole")
		b.followAt("main form .btn-primary")
		b.open("/migration-drafts/1/target")
		b.offers("category", "Sales")
	})
}

func TestFilingInTheCatalog(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	for n := range app.DefaultPageSize + 2 {
		s.project.Exec(t, fmt.Sprintf("CREATE TABLE t%02d (id BIGINT) PARTITIONED BY (pt STRING)", n))
	}
	s.project.Exec(t, "INSERT INTO t00 PARTITION (pt = '20261228') VALUES (1)", "INSERT INTO t00 PARTITION (pt = '20261230') VALUES (2)")
	s.connect()
	s.refreshCatalog()
	for _, path := range []string{"Shop/Ledger", "Shop/Q4", "Shop/Old", "Stock/Old"} {
		_, err := s.App.Categories().Create(s.operator, path)
		require.NoError(t, err)
	}
	b := s.signIn(models.Editor)
	paths := func(t *testing.T) (paths []string) {
		all, err := s.App.Categories().All(s.operator)
		require.NoError(t, err)
		for _, category := range all {
			paths = append(paths, category.Path)
		}
		return paths
	}

	b.part("ticks outlast Next and a search", func(t *testing.T, b *browser) {
		b.open("/catalog")
		b.click(tableRow("t01") + " input")
		b.follow("Next")
		b.click(tableRow("t51") + " input")
		b.sees("2 ticked")
		b.fill("search", "t01")
		b.until(element(tableRow("t01")+" input") + "?.checked")
		b.fill("path", "Shop/Ledger")
		b.inspect("catalog-ticks")
		b.follow("File them")
		require.Contains(t, b.text("#flash"), "Filed 2 tables in Shop › Ledger.")
		require.NotContains(t, b.text("main"), "ticked")
	})
	b.part("a typed name finds its category", func(t *testing.T, b *browser) {
		b.open("/catalog/tables/warehouse.t02/notes")
		for _, typed := range [][2]string{
			{"q4", "in Shop › Q4."}, {"Shop › Ledger", "in Shop › Ledger."},
			{"Q4/Audit", "in the new category Shop › Q4 › Audit."}, {"/Q4", "in the new category Q4."},
		} {
			b.fill("path", typed[0])
			b.follow("File it")
			require.Contains(t, b.text("#flash"), typed[1])
		}
		b.fill("path", "Old")
		b.press("File it")
		b.sees("Several categories are called Old: Shop › Old, Stock › Old.")
	})
	b.part("so does one in the job form", func(t *testing.T, b *browser) {
		s.apply(`jobs: [{name: totals, mode: sql, sql: "SELECT 1;", target: {connection: warehouse}}]`)
		b.open("/jobs/totals/edit")
		b.fill("category", "ledger › 2026")
		b.follow("Save")
		require.Equal(t, "Shop/Ledger/2026", s.job("totals").Spec.Category)
	})
	b.part("a drop on a category that was renamed meanwhile", func(t *testing.T, b *browser) {
		b.open("/catalog")
		_, err := s.App.Categories().Edit(s.operator, catalog.CategoryEdit{Path: "Stock", Name: new("Store")})
		require.NoError(t, err)
		b.drag(tableRow("t03"), treeItem("Stock"), 0.5)
		require.Contains(t, b.text("#flash"), "Filed 1 table in Store.")
		require.NotContains(t, paths(t), "Stock")
	})
	b.part("a page past the end", func(t *testing.T, b *browser) {
		b.open("/catalog?search=t0&page=7")
		require.Equal(t, "10 tables", b.text(".list-bar [role=status]"))
		b.follow("Go to the first page")
		b.sees("t09")
	})
	b.part("a table by its project", func(_ *testing.T, b *browser) {
		b.open("/catalog?search=" + s.project.Connection().Project + ".t07")
		b.ready(tableRow("t07") + " mark")
	})
	b.part("a download says which rows it holds", func(t *testing.T, b *browser) {
		b.open("/catalog/tables/warehouse.t00/download")
		b.shot("download")
		require.NotContains(t, b.text("main"), "Every row is included")
		b.fill("from", "2026-12-30", "to", "2027-01-01")
		b.press("Exact CSV")
		require.Equal(t, "id,pt\r\n2,20261230\r\n", b.download("Download the file", "t00_20261230.csv"))
	})
}
