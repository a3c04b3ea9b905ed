package e2e

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/alert"
	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/access"
	"github.com/maxsync/maxsync/app/alerts"
	"github.com/maxsync/maxsync/app/catalog"
	"github.com/maxsync/maxsync/app/jobfile"
	"github.com/maxsync/maxsync/app/overview"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

// long returns a name of a length, with nowhere to break a line.
func long(start string, length int) string {
	return (start + strings.Repeat("_customerorderlines", length))[:length]
}

// Each name is as long as MaxSync, MySQL or MaxCompute accepts.
var (
	longSource, longProject, longFolder = long("shop", 200), long("warehouse", 200), long("folder", 200)
	longJob, longFailing, longReport    = long("job", 200), long("failing", 200), long("report", 200)
	longTable, longColumn, longPhone    = long("table", 64), long("column", 64), long("phone", 58) + "_phone"
	longTarget, longTargetColumn        = long("ods", 128), long("renamed", 128)
	longCategory                        = long("category", 100) + "/" + long("child", 100)
	longMigration, longLogin, longLabel = long("migration", 100), long("login", 100), long("label", 100)
	longStream                          = long("stream", 200)
	longIntake, longTag                 = long("intake", 200), long("tag", 200)
	longFile                            = long("file", 196) + ".csv"
)

func must[T any](t *testing.T) func(T, error) T {
	return func(value T, err error) T {
		t.Helper()
		require.NoError(t, err)
		return value
	}
}

// longNamedSite returns a site with very long names and data for every page. The replacer turns placeholders such as JOB into real
// paths.
func longNamedSite(t *testing.T) (*site, *strings.Replacer) {
	s := newSite(t)
	s.shop.Exec(t, fmt.Sprintf(`CREATE TABLE %[1]s (id INT PRIMARY KEY, %[2]s TEXT COMMENT '%[4]s',
		%[3]s TEXT, created_at DATETIME) COMMENT '%[4]s';
		INSERT INTO %[1]s VALUES (1, '%[4]s', '13800000001', '2024-03-10 08:00:00'), (2, 'x', '13800000002', '2024-03-12 08:00:00');
		CREATE TABLE %[5]s LIKE %[1]s`, longTable, longColumn, longPhone, long("text", 200), long("other", 64)))
	shop, project := s.shop.Connection(zone), s.project.Connection()
	shop.Name, project.Name = longSource, longProject
	must[jobfile.Applied](t)(s.App.Files().Apply(s.operator, spec.File{Connections: []spec.Connection{shop, project}}))
	s.apply("connections: [{name: " + longIntake + ", type: intake, password: the-phones-own-secret}]")
	require.Equal(t, http.StatusOK, s.push(t, longIntake, longTag, "the-phones-own-secret", long("event", 300)))
	s.addFolder(longFolder)(longFile, "id,"+long("header", 128)+"\n1,a\n")
	person := must[models.Person](t)(s.App.People().Ensure(s.operator, longLogin, longLabel, models.Admin))
	s.operator = app.WithPerson(t.Context(), person)
	longNames := strings.NewReplacer("SOURCE", longSource, "PROJECT", longProject, "TABLE", longTable, "COLUMN", longColumn)
	jobs := longNames.Replace(fmt.Sprintf(`
migrations:
  - {name: %s, source: {connection: SOURCE, tables: ["*"]}, target: {connection: PROJECT, table: "%s{table}"},
       mode: auto, deletes: remove, schedule: "0 2 * * *"}
jobs:
  - {name: %s, description: %s, category: %s, mode: merge, deletes: remove, created: created_at, schedule: "0 2 * * *",
     source: {connection: SOURCE, table: TABLE, columns: [id, {name: COLUMN, as: %s}, %s]}, target: {connection: PROJECT, table: %s}}
  - {name: %s, mode: replace, schedule: "0 2 * * *",
       source: {connection: SOURCE, table: TABLE, columns: [id, {name: COLUMN, type: BIGINT}]},
     target: {connection: PROJECT, table: %s}}
  - {name: %s, mode: sql, sql: "SELECT 1;", target: {connection: PROJECT}, after: [%[3]s, %[9]s]}
  - {name: files, mode: append, source: {connection: %[12]s, table: %s}, target: {connection: PROJECT, table: files}}`,
		longMigration, long("prefix", 60), longJob, long("description", 200), longCategory, longTargetColumn, longPhone, longTarget,
		longFailing, long("rejected", 128), longReport, longFolder, longFile))
	s.apply(jobs)
	s.apply(strings.Replace(jobs, "deletes: remove, created", "retries: 1, deletes: remove, created", 1))
	s.apply(fmt.Sprintf(`jobs: [{name: %s, mode: merge, deletes: remove, changes: binlog, paused: true, source: {connection: %s, table: %s},
		target: {connection: %s, table: %s, delta: true}}]`, longStream, longSource, longTable, longProject, long("live", 128)))
	loaded, rejected := s.run(longJob, app.RunRequest{}), s.run(longFailing, app.RunRequest{})
	s.shop.Exec(t, fmt.Sprintf("UPDATE %s SET %s = 'changed'; ALTER TABLE %[1]s ADD %[3]s INT", longTable, longColumn, long("added", 64)))
	verified := s.run(longJob, app.RunRequest{Task: engine.Verify})
	s.run(longMigration+"."+longTable, app.RunRequest{})
	s.refreshCatalog()

	table := longProject + "." + longTarget
	require.NoError(t, s.App.Catalog().SaveNotes(s.operator, table, catalog.Notes{Owner: &longLabel, Tags: &[]string{long("tag", 30)}}))
	require.NoError(t, s.App.Catalog().SetFavourite(s.operator, table, true))
	must[int](t)(s.App.Categories().AddRule(s.operator, catalog.FilingRule{Path: longCategory, Pattern: long("rejected", 127) + "*"}))
	must[access.NewToken](t)(s.App.Tokens().Create(s.operator, access.TokenRequest{Name: longLabel}))
	require.NoError(t, s.App.Connections().StartExamination(s.operator, longProject))
	must[app.Examination](t)(s.App.Connections().Examination(s.operator, longProject, waitTimeout))
	selectAll := catalog.QueryRequest{SQL: "SELECT * FROM " + longTarget + " WHERE pt > '0'"}
	query := must[catalog.QueryRun](t)(s.App.Queries().Start(s.operator, selectAll))
	must[catalog.QueryRun](t)(s.App.Queries().Get(s.operator, query.ID, waitTimeout))
	channel := alerts.ChannelEdit{Name: longLabel, Kind: alert.Webhook, Address: alert.Address{URL: s.URL + "/" + longLabel}}
	return s, strings.NewReplacer(
		"JOB", "/jobs/"+longJob, "LOADED", loaded, "REJECTED", rejected, "VERIFIED", verified, "TABLE", "/catalog/tables/"+table,
		"MIGRATION", "/migrations/"+longMigration, "QUERY", fmt.Sprint(query.ID),
		"DRAFT", fmt.Sprint("/migration-drafts/", must[int64](t)(s.App.Drafts().Edit(s.operator, longMigration))),
		"CATEGORY", fmt.Sprint("/catalog/categories/",
			must[catalog.CategoryDetail](t)(s.App.Categories().Get(s.operator, longCategory)).ID),
		"GROUP", must[overview.Summary](t)(s.App.Days().Overview(s.operator, "")).Groups[0].Key,
		"CHANNEL", fmt.Sprint(must[alerts.Channel](t)(s.App.Alerts().Save(s.operator, 0, channel)).ID),
		"INVITATION", must[access.NewLink](t)(s.App.Links().Invite(s.operator, models.Editor, longLabel)).Path,
		"UPLOAD", fmt.Sprint(must[models.Upload](t)(
			s.App.Uploads().Receive(s.operator, longFile, strings.NewReader("id,"+longPhone+"\n1,13800000001\n"))).ID),
	)
}

// phonePages maps each page's route to the addresses to open at phone width. A nil list means that the route itself is the address.
var phonePages = map[string][]string{
	"/": nil, "/grid": nil, "/graph": nil, "/overview/:key": {"/overview/GROUP"}, "/sign-in": nil, "/link/:secret": {"INVITATION"},
	"/account": nil, "/account/tokens": nil, "/admin/tokens": nil, "/admin/workers": nil, "/admin/sensitive": nil, "/admin/audit": nil,
	"/admin/people": nil, "/admin/people/:name": {"/admin/people/" + longLogin},
	"/admin/alerts": nil, "/admin/alerts/:id": {"/admin/alerts/CHANNEL"}, "/new/alert": {"/new/alert?kind=email"},
	"/manual": {"/manual", "/manual?search=binlog"}, "/manual/:page": {"/manual/getting-started", "/manual/commands"},

	"/connections": nil, "/new/connection": {"/new/connection?type=mysql"},
	"/connections/:name": {
		"/connections/" + longSource, "/connections/" + longProject, "/connections/" + longFolder, "/connections/" + longIntake,
	},
	"/connections/:name/edit":   {"/connections/" + longSource + "/edit"},
	"/connections/:name/doctor": {"/connections/" + longProject + "/doctor"},

	"/jobs": nil, "/import": nil,
	"/new/job":         {"/new/job", "/new/job?source.connection=" + longFolder + "&source.table=" + url.QueryEscape(longFile)},
	"/bulk":            {"/bulk?action=reschedule&jobs=*", "/bulk?action=delete&jobs=" + longJob},
	"/jobs/:name":      {"JOB", "/jobs/" + longStream, "/jobs/" + longReport, "/jobs/" + longMigration + "." + longTable},
	"/jobs/:name/edit": {"JOB/edit", "/jobs/" + longReport + "/edit"}, "/jobs/:name/runs": {"JOB/runs"},
	"/jobs/:name/definition": {"JOB/definition"},
	"/jobs/:name/versions":   {"JOB/versions"}, "/jobs/:name/graph": {"JOB/graph"}, "/jobs/:name/preview": {"JOB/preview"},
	"/jobs/:name/run": {"JOB/run"}, "/jobs/:name/verify": {"JOB/verify"},
	"/jobs/:name/backfill": {"JOB/backfill?from=2024-03-01&to=2024-03-03&dates=all"},

	"/streams": nil, "/runs": nil, "/runs/:id": {"LOADED", "REJECTED", "VERIFIED"},
	"/runs/:id/sql": {"LOADED/sql"}, "/runs/:id/rejects": {"REJECTED/rejects"},

	"/catalog": {"/catalog", "/catalog?search=renamed"}, "/catalog/unfiled": nil, "/catalog/favourites": nil, "/new/category": nil,
	"/catalog/categories/:id": {"CATEGORY"}, "/catalog/categories/:id/edit": {"CATEGORY/edit"},
	"/catalog/tables/:name": {"TABLE"}, "/catalog/tables/:name/partitions": {"TABLE/partitions"},
	"/catalog/tables/:name/lineage": {"TABLE/lineage"},
	"/catalog/tables/:name/ddl":     {"TABLE/ddl"}, "/catalog/tables/:name/preview": {"TABLE/preview"},
	"/catalog/tables/:name/download": {"TABLE/download"}, "/catalog/tables/:name/notes": {"TABLE/notes"},
	"/new/query": nil, "/queries/:id": {"/queries/QUERY"}, "/uploads": nil, "/uploads/:id": {"/uploads/UPLOAD"},

	"/migrations": nil, "/new/migration": nil, "/migrations/:name": {"MIGRATION"}, "/migrations/:name/runs": {"MIGRATION/runs"},
	"/migrations/:name/definition": {"MIGRATION/definition"},
	"/migrations/:name/backfill":   {"MIGRATION/backfill?from=2024-03-01&to=2024-03-02&dates=all"},
	"/migration-drafts/:id/tables": {"DRAFT/tables"}, "/migration-drafts/:id/columns": {"DRAFT/columns"},
	"/migration-drafts/:id/columns/tables": {"DRAFT/columns/tables"},
	"/migration-drafts/:id/columns/table":  {"DRAFT/columns/table?table=" + longTable},
	"/migration-drafts/:id/strategy":       {"DRAFT/strategy"},
	"/migration-drafts/:id/strategy/table": {"DRAFT/strategy/table?table=" + longTable},
	"/migration-drafts/:id/target":         {"DRAFT/target"}, "/migration-drafts/:id/review": {"DRAFT/review"},
}

// notAPage matches the routes that give data, a download, or a part of another page.
var notAPage = regexp.MustCompile(`^/(api|static|manual/images)/|^/(healthz|metrics|schedule|owners|catalog/(tree|paths)|connections/:name/tables|admin/sensitive/download)$|/(file|rejected-events)$|\.(txt|xlsx|sql)$`)

// pageRoutes returns the server's routes from web/testdata/routes.txt, which a test in package web keeps equal to the router.
func pageRoutes(t *testing.T) (routes []string) {
	list, err := os.ReadFile("../web/testdata/routes.txt")
	require.NoError(t, err)
	for line := range strings.Lines(string(list)) {
		if route := strings.Fields(line); len(route) == 3 && route[1] == "GET" && !notAPage.MatchString(route[2]) {
			routes = append(routes, route[2])
		}
	}
	return routes
}

// unreadable is JavaScript that expands every collapsed section, and lists the text that overflows, is clipped or is squeezed. Only
// data tables, the date grid and the graph may scroll sideways, and each text in them must still fit the window.
const unreadable = `(async () => {
	for (const part of document.querySelectorAll("details:not(.menu)")) part.open = true;
	for (const fold of document.querySelectorAll(".tree-fold[aria-expanded=false]")) fold.click();
	await new Promise(done => setTimeout(done));
	const problems = new Set(), width = document.documentElement.clientWidth;
	const name = e => [e.parentElement, e].map(e => e.localName + [...e.classList].map(c => "." + c).join("")).join(" > ");
	const say = (e, what) => problems.add(name(e) + " " + what + ": " + e.textContent.trim().slice(0, 30));
	const scroller = e => e.closest(".table-responsive:has(td + td > .cell:not(.diff), .days), .row-grid, .graph");
	// A text that is cut on purpose shows an ellipsis.
	const cutter = e => e &&
		(style => style.textOverflow === "ellipsis" || style.webkitLineClamp !== "none" ? e : cutter(e.parentElement))(getComputedStyle(e));
	const shown = e => e.checkVisibility({visibilityProperty: true, opacityProperty: true})
		&& !e.closest(".visually-hidden, .skip-link, svg, option, textarea");
	if (document.documentElement.scrollWidth > width) problems.add("the page is wider than the window");
	for (const e of [...document.querySelectorAll("body *")].filter(shown)) {
		const box = e.getBoundingClientRect(),
			edge = Math.min(width, e.parentElement.closest(".card, .note")?.getBoundingClientRect().right ?? width);
		if (!scroller(e) && !cutter(e.parentElement) && box.width > 1 && (box.right > edge + 1 || box.left < -1)) say(e, "sticks out");
		if (e.matches("select, textarea, input:not([type=checkbox], [type=radio])") && box.width < 70) say(e, "is too narrow to use");
		for (const text of [...e.childNodes].filter(node => node.nodeType === Node.TEXT_NODE && node.data.trim())) {
			const range = new Range();
			range.selectNode(text);
			const all = range.getBoundingClientRect(), lines = new Set([...range.getClientRects()].map(line => Math.round(line.top))).size;
			const room = cutter(e)?.getBoundingClientRect().width ?? all.width, letters = text.data.trim().length;
			if (!cutter(e) && (scroller(e) ? all.width > width : all.right > edge + 1)) say(e, "runs out of sight");
			if (lines > 1 && letters / lines < 3 && room < 60 || lines > 3 && room < 120 || cutter(e) && letters > 20 && room < 80)
				say(e, "is squeezed");
		}
	}
	return [...problems].slice(0, 6);
})()`

func TestEveryPageIsReadableOnAPhoneWithTheLongestNames(t *testing.T) {
	t.Parallel()
	routes := pageRoutes(t)
	require.ElementsMatch(t, routes, slices.Collect(maps.Keys(phonePages)), "list each new page in phonePages")
	s, parameters := longNamedSite(t)
	b := s.signInAs(longLogin, models.Admin)
	stranger := newBrowser(t, s.URL)
	b.do(chromedp.EmulateViewport(390, 800))
	stranger.do(chromedp.EmulateViewport(390, 800))
	look := func(b *browser, name string) {
		name = strings.NewReplacer("/", "-", ":", "").Replace("phone" + name + "-" + eval[string](b, "document.documentElement.lang"))
		assert.Empty(t, eval[[]string](b, unreadable), name)
		b.shot(name)
	}
	for range 2 {
		for _, route := range routes {
			paths := phonePages[route]
			if paths == nil {
				paths = []string{route}
			}
			for i, path := range paths {
				b := b
				if route == "/sign-in" {
					b = stranger
				}
				b.open(parameters.Replace(path))
				require.Equal(t, 200, eval[int](b, `performance.getEntriesByType("navigation")[0].responseStatus`), "%s: %s", route, b.text("main"))
				look(b, fmt.Sprint(route, "-", i))
			}
		}
		b.open(parameters.Replace("/uploads/UPLOAD"))
		b.sees("13800000001")
		// Also check the pages that no GET route leads to: responses to a form post, and error pages.
		b.open(parameters.Replace("JOB/edit"))
		b.followAt(".form-actions .btn-primary")
		look(b, "/review")
		b.open("/jobs/" + long("missing", 200))
		look(b, "/not-found")
		b.click("[data-toggle-sidebar]")
		look(b, "/menu")
		b.followAt(`form[action="/language"] button`)
		stranger.followAt(`form[action="/language"] button`)
	}
}
