package e2e

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/catalog"
	"github.com/maxsync/maxsync/models"
)

const catalogOrders = `
CREATE TABLE orders (
  id BIGINT PRIMARY KEY COMMENT '订单号', amount DECIMAL(20,2) COMMENT '金额（元）', code VARCHAR(20), note TEXT COMMENT '<b>x</b>', made DATETIME
) COMMENT '订单主表';
INSERT INTO orders VALUES
  (9007199254740993, 812345678901234567.89, '00123', 'a,"b"\n🦊', '2024-03-10 08:00:00'), (2, -0.25, '', NULL, '2024-03-10 23:59:59'),
  (3, 1.25, 'x', '<b>x</b>', '2024-03-11 00:00:00'), (4, 1.25, 'y', 'y', '2024-03-14 10:00:00')`

// cataloguedSite returns a site whose catalog has one table that a job fills, and several that no job fills.
func cataloguedSite(t *testing.T) *site {
	s := newSite(t)
	s.shop.Exec(t, catalogOrders)
	s.project.Exec(t, "CREATE TABLE ods_shop_users (uid BIGINT COMMENT '用户编号', last_order BIGINT COMMENT '最近一笔订单') COMMENT '用户'",
		"CREATE TABLE ods_shop_items (id BIGINT) COMMENT '<b>x</b>' LIFECYCLE 30", "CREATE TABLE dim_region (id BIGINT) COMMENT '地区'",
		"CREATE VIEW v_users AS SELECT uid FROM ods_shop_users")
	s.connect()
	s.apply(`jobs: [{name: orders, mode: window, created: made, category: Sales/Orders,
		source: {connection: shop, table: orders}, target: {connection: warehouse, table: ods_orders}}]`)
	s.run("orders", app.RunRequest{})
	s.refreshCatalog()
	return s
}

func (s *site) refreshCatalog() {
	require.NoError(s.t, s.App.Catalog().Refresh(s.operator, ""))
	require.Eventually(s.t, func() bool {
		refreshes, err := s.App.Catalog().Refreshes(s.operator)
		return err == nil && !refreshes[0].Pending
	}, waitTimeout, 20*time.Millisecond)
}

func treeItem(name string) string { return fmt.Sprintf(`[role=treeitem][title=%q]`, name) }

func tableRow(name string) string { return fmt.Sprintf(`[data-table="warehouse.%s"]`, name) }

// treeIs waits for the tree to show these categories, each written as its level, name and count.
func (b *browser) treeIs(want string) {
	b.t.Helper()
	b.until(idle + ` && [...document.querySelectorAll("[role=treeitem]")].map(
		e => e.ariaLevel + " " + e.title + " " + e.lastElementChild.textContent).join(", ") === ` + quoted(want))
}

// loading runs an action that navigates, and waits for the new page.
func (b *browser) loading(act func()) {
	b.t.Helper()
	eval[bool](b, "window.left = true")
	act()
	b.until("!window.left && " + idle)
}

// drag drags one element onto another. down is the drop point as a fraction of the second element's height, from its top.
func (b *browser) drag(from, to string, down float64) {
	b.t.Helper()
	point := func(selector string, down float64) [2]float64 {
		b.ready(selector)
		return eval[[2]float64](b, fmt.Sprintf(`(box => [box.x + box.width * 0.7, box.y + box.height * %v])(%s.getBoundingClientRect())`, down, element(selector)))
	}
	start, end := point(from, 0.5), point(to, down)
	b.loading(func() {
		b.do(chromedp.MouseEvent("mousePressed", start[0], start[1], chromedp.ButtonLeft, chromedp.ClickCount(1)))
		for _, at := range [][2]float64{{start[0] - 10, start[1]}, {end[0] - 5, end[1]}, end, end} {
			b.do(chromedp.MouseEvent("mouseMoved", at[0], at[1], chromedp.ButtonLeft))
		}
		b.ready(to + "[data-drop]")
		b.do(chromedp.MouseEvent("mouseReleased", end[0], end[1], chromedp.ButtonLeft, chromedp.ClickCount(1)))
	})
}

// download presses a button, and returns the file of this name that the browser saves.
func (b *browser) download(button, name string) string {
	b.t.Helper()
	dir := b.t.TempDir()
	_, err := chromedp.CallBrowser(b.ctx, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{
		Behavior: cdpbrowser.SetDownloadBehaviorBehaviorAllow, DownloadPath: dir,
		BrowserContextID: chromedp.FromContext(b.ctx).BrowserContextID,
	})
	require.NoError(b.t, err)
	b.press(button)
	var content []byte
	require.Eventually(b.t, func() bool {
		// The browser reserves the name with an empty file, and then moves the download there.
		content, err = os.ReadFile(filepath.Join(dir, name))
		return len(content) > 0
	}, waitTimeout, 20*time.Millisecond)
	return string(content)
}

func TestCatalogFromTreeToDownload(t *testing.T) {
	t.Parallel()
	s := cataloguedSite(t)
	b := s.signIn(models.Editor)
	b.open("/catalog")
	for level, name := range []string{"ODS", "<b>x</b>", "a/b", "电商", "five", "six"} {
		b.follow([]string{"New category", "New subcategory"}[min(level, 1)])
		b.fill("name", name)
		b.follow("Save")
		require.Equal(t, name, b.text("h1"))
	}
	require.Equal(t, "Catalog ODS <b>x</b> a/b 电商 five", strings.Join(strings.Fields(b.text(".crumbs")), " "))

	b.followAt(`#tree [href="/catalog/unfiled"]`)
	b.click(tableRow("ods_shop_items") + " input")
	b.click(tableRow("ods_shop_users") + " input")
	b.sees("2 ticked")
	b.fill("path", `ODS/<b>x<\/b>/a\/b/电商/five/six`)
	b.inspect("catalog-filing")
	b.follow("File them")
	b.treeIs("1 Sales 1, 1 ODS 2, 2 <b>x</b> 2, 3 a/b 2, 4 电商 2, 5 five 2, 6 six 2")

	b.drag(tableRow("dim_region"), treeItem("a/b"), 0.5)
	b.drag(treeItem("电商"), treeItem("Sales"), 0.5)
	b.treeIs("1 Sales 3, 2 Orders 1, 2 电商 2, 3 five 2, 4 six 2, 1 ODS 1, 2 <b>x</b> 1, 3 a/b 1")
	b.drag(treeItem("ODS"), treeItem("Sales"), 0.1)
	b.click(treeItem("电商") + " .tree-toggle")
	b.treeIs("1 ODS 1, 2 <b>x</b> 1, 3 a/b 1, 1 Sales 3, 2 Orders 1, 2 电商 2")
	b.followAt(treeItem("Sales") + " .tree-name")
	b.treeIs("1 ODS 1, 2 <b>x</b> 1, 3 a/b 1, 1 Sales 3, 2 Orders 1, 2 电商 2")
	b.sees("ods_orders", "ods_shop_items", "ods_shop_users")

	// The slash is the shortcut for search. chromedp types it into the field although the page handled the key, so delete it again.
	b.keys("/" + kb.Backspace + "订单")
	require.Equal(t, "订单", b.value("search"))
	b.until(`[...document.querySelectorAll("[data-table]")]
		.map(e => e.dataset.table + ":" + e.querySelector("mark")?.parentNode.textContent).join() ===
		"warehouse.ods_orders:订单主表,warehouse.ods_shop_users:最近一笔订单"`)
	b.click(tableRow("ods_orders") + " .star")
	b.until(`document.querySelector('[href="/catalog/favourites"] .tree-count').textContent === "1"`)
	b.followAt(tableRow("ods_orders") + " a")
	b.follow("Partitions")
	b.sees("No partition for 2 days", "2024-03-12 – 2024-03-13")
	b.follow("Download")
	b.fill("from", "20240310", "to", "20240310")
	b.press("CSV")
	file := b.download("Download the file", "ods_orders_20240310.csv")
	got, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(file, "\uFEFF"))).ReadAll()
	require.NoError(t, err)
	want := [][]string{{"id", "amount", "code", "note", "made", "pt"}}
	rows, err := s.shop.DB.Query("SELECT id, amount, code, coalesce(note, ''), CAST(made AS CHAR), '20240310' FROM orders WHERE DATE(made) = '2024-03-10'")
	require.NoError(t, err)
	defer rows.Close()
	for rows.Next() {
		row := make([]string, 6)
		require.NoError(t, rows.Scan(&row[0], &row[1], &row[2], &row[3], &row[4], &row[5]))
		want = append(want, row)
	}
	require.NoError(t, rows.Err())
	require.Len(t, want, 3)
	require.ElementsMatch(t, want, got)
	require.Contains(t, file, `2,-0.25,"",,2024`, "NULL is not empty text")
}

func TestCatalogTreeByKeyboard(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	for _, path := range []string{"a/x", "b", "c"} {
		_, err := s.App.Categories().Create(s.operator, path)
		require.NoError(t, err)
	}
	b := s.signIn(models.Editor)
	b.open("/catalog")
	shifted := func(key, want string) {
		b.loading(func() { b.do(chromedp.KeyEvent(key, chromedp.KeyModifiers(chromedp.ModifierShift))) })
		b.treeIs(want)
	}
	eval[any](b, `document.querySelector('[href="/catalog/unfiled"]').focus(), 0`)
	b.keys(kb.Tab + kb.ArrowRight)
	b.treeIs("1 a 0, 2 x 0, 1 b 0, 1 c 0")
	b.keys(kb.End)
	shifted(kb.ArrowUp, "1 a 0, 2 x 0, 1 c 0, 1 b 0")
	shifted(kb.ArrowRight, "1 a 0, 2 x 0, 2 c 0, 1 b 0")
	b.keys(kb.ArrowUp)
	shifted(kb.ArrowDown, "1 a 0, 2 c 0, 2 x 0, 1 b 0")
	shifted(kb.ArrowLeft, "1 a 0, 2 c 0, 1 x 0, 1 b 0")
	b.keys("b")
	b.do(chromedp.KeyEvent("x", chromedp.KeyModifiers(chromedp.ModifierCtrl)))
	b.keys("c")
	b.loading(func() { b.do(chromedp.KeyEvent("v", chromedp.KeyModifiers(chromedp.ModifierCtrl))) })
	b.treeIs("1 a 0, 2 c 0, 3 b 0, 1 x 0")

	b.keys(kb.ArrowLeft + kb.Delete)
	b.sees("Delete the category c?")
	b.loading(func() { b.click("#confirm [value=yes]") })
	b.treeIs("1 a 0, 2 b 0, 1 x 0")
	eval[any](b, element(treeItem("a"))+".focus(), 0")
	b.loading(func() { b.keys(kb.F2) })
	b.fill("parent", "a/b")
	b.follow("Save")
	b.sees("A category cannot move into itself.")
}

func TestQueryBox(t *testing.T) {
	t.Parallel()
	s := cataloguedSite(t)
	b := s.signIn(models.Editor)
	b.open("/catalog/tables/warehouse.ods_orders")
	b.follow("Query")
	b.follow("Run the query")
	b.sees("1 row", "2024-03-14 10:00:00")
	require.Contains(t, b.download("CSV", "query_1.csv"), "4,1.25,y,y,2024-03-14 10:00:00,20240314")

	b.fill("sql", "SET a=b; SELECT 1")
	b.follow("Run the query")
	b.sees("Give one statement only")
	s.project.DelayInstances(1, time.Hour)
	b.fill("sql", "SELECT 1")
	b.follow("Run the query")
	b.follow("Cancel")
	b.sees("The query was cancelled.")
}

func TestEveryCatalogPage(t *testing.T) {
	t.Parallel()
	s := cataloguedSite(t)
	_, err := s.App.Categories().File(s.operator, catalog.Filing{Path: `Sales/<b>x<\/b>`, Tables: []string{"ods_orders", "ods_shop_users"}})
	require.NoError(t, err)
	_, err = s.App.Categories().AddRule(s.operator, catalog.FilingRule{Path: "Sales", Pattern: "ods_shop_*"})
	require.NoError(t, err)
	notes := catalog.Notes{
		Owner: new("<b>x</b>"), Description: new("One row for each order. 每笔订单一行。<b>x</b>"), Tags: &[]string{"core, <b>x</b>"},
	}
	require.NoError(t, s.App.Catalog().SaveNotes(s.operator, "ods_orders", notes))
	b := s.signIn(models.Editor)
	b.open("/new/query")
	b.fill("sql", "SELECT * FROM ods_orders WHERE pt > '0'")
	b.follow("Run the query")
	b.sees("4 rows")
	const orders = "/catalog/tables/warehouse.ods_orders"
	visit := func(look string) {
		for name, path := range map[string]string{
			"catalog": "/catalog", "catalog-search": "/catalog?search=订单",
			"category": "/catalog/categories/5", "category-edit": "/catalog/categories/3/edit",
			"table": orders, "table-partitions": orders + "/partitions", "table-preview": orders + "/preview?partition=pt=20240310",
			"table-lineage": orders + "/lineage", "table-ddl": orders + "/ddl",
			"table-notes": orders + "/notes", "table-download": orders + "/download",
			"table-expiring": "/catalog/tables/warehouse.ods_shop_items", "query": "/queries/1",
		} {
			b.open(path)
			b.inspect(name + look)
		}
	}
	visit("")
	b.followAt(`form[action="/language"] button`)
	b.click("[data-toggle-theme]")
	b.do(chromedp.EmulateViewport(390, 800))
	visit("-zh-dark-phone")

	viewer := s.signIn(models.Viewer)
	for _, path := range []string{"/catalog/categories/3", orders, orders + "/partitions"} {
		viewer.open(path)
		require.Empty(t, eval[[]string](viewer, `[...document.querySelectorAll(
			"main form[method=post], [data-editable], [name=tables], a[href*='/file'], a[href*='/preview'], a[href^='/new/']")].map(e => e.outerHTML)`), path)
	}
	viewer.open(orders + "/file")
	viewer.sees("A viewer cannot do this.")
}
