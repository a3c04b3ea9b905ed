package e2e

import (
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/internal/mysqltest"
	"github.com/maxsync/maxsync/models"
)

const staleNote = "The fields have changed"

// previewIs waits until the page marks its preview as out of date, or, if stale is false, until it does not.
func (b *browser) previewIs(stale bool) {
	b.t.Helper()
	b.until(idle + " && document.body.innerText.includes(" + quoted(staleNote) + ") === " + strconv.FormatBool(stale))
}

func (b *browser) isDisabled(button string) bool {
	b.t.Helper()
	return eval[bool](b, element(named(button))+".disabled")
}

func TestAPreviewGoesStaleWhenItsFieldsChange(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.shop.Exec(t, salesTable)
	s.connect()
	s.apply(`jobs: [{name: sales, mode: replace, source: {connection: shop, table: sales}, target: {connection: warehouse, table: sales}}]`)
	b := s.signIn(models.Admin)

	b.part("backfill", func(t *testing.T, b *browser) {
		b.open("/jobs/sales/backfill?from=2024-03-01&to=2024-03-03")
		b.previewIs(false)
		b.fill("to", "2024-03-09")
		b.previewIs(true)
		require.True(t, b.isDisabled("Start the backfill"))
		b.inspect("backfill-stale")
		b.fill("to", "2024-03-03")
		b.previewIs(false)
		require.False(t, b.isDisabled("Start the backfill"))
		b.press("All dates")
		b.previewIs(true)
	})
	b.part("import", func(t *testing.T, b *browser) {
		b.open("/import")
		b.fill("text", s.dataxJob("seen", ""), "name", "pasted")
		b.press("Preview")
		b.sees("1 file is ready to import")
		b.previewIs(false)
		b.fill("text", s.dataxJob("unseen", ""))
		b.previewIs(true)
		require.True(t, b.isDisabled("Import 1 file"))
		b.shot("import-stale")
		b.press("Preview")
		b.sees("warehouse · unseen")
		b.previewIs(false)
		require.False(t, b.isDisabled("Import 1 file"))
	})
	b.part("connection test", func(_ *testing.T, b *browser) {
		b.open("/connections/shop/edit")
		b.fill("password", mysqltest.Password)
		b.press("Test")
		b.sees("The connection works.")
		b.previewIs(false)
		b.fill("password", "another")
		b.previewIs(true)
	})
	b.part("query", func(_ *testing.T, b *browser) {
		b.open("/new/query")
		b.fill("sql", "SELECT\n1")
		b.follow("Run the query")
		b.sees("1 row")
		b.previewIs(false)
		b.fill("sql", "SELECT 2")
		b.previewIs(true)
	})
}

func TestButtonsKeepTheirWord(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.shop.Exec(t, salesTable)
	b := s.signIn(models.Admin)

	b.part("a reload makes nothing twice", func(t *testing.T, b *browser) {
		for _, form := range [][]string{
			{"/account/tokens", "Create the token", "name", "deploys"},
			{"/admin/people", "Make the link", "note", "mei"},
			{"/admin/people/admin", "Make a link to set a new password"},
		} {
			b.open(form[0])
			b.fill(form[2:]...)
			b.follow(form[1])
			require.NotEmpty(t, b.text(".code pre"))
			before, err := s.App.Audit().List(s.operator, app.AuditQuery{})
			require.NoError(t, err)
			b.loading(func() { b.do(chromedp.Reload()) })
			after, err := s.App.Audit().List(s.operator, app.AuditQuery{})
			require.NoError(t, err)
			require.Equal(t, before.Total, after.Total, form[1])
			require.Empty(t, b.text(".code pre"), "a secret is shown once")
		}
	})
	b.part("a token of no days", func(t *testing.T, b *browser) {
		b.open("/account/tokens")
		b.fill("name", "brief", "days", "0")
		b.follow("Create the token")
		require.Contains(t, b.text("#field-days-notes"), "Give a number from 1 to 3,650.")
	})
	b.part("an error page leads away", func(t *testing.T, b *browser) {
		b.open("/jobs/none")
		b.follow("Go back")
		require.Equal(t, "/jobs", b.path())
		b.open("/runs?status=failed")
		b.loading(func() { eval[any](b, `location.assign("/jobs/none"), 0`) })
		b.follow("Go back")
		require.Equal(t, "/runs?status=failed", b.path())
	})
	b.part("a connection that cannot sign in", func(t *testing.T, b *browser) {
		shop := s.shop.Connection(zone)
		const ticked = `document.querySelectorAll(".checklist .step-mark.tone-good").length`
		b.open("/new/connection")
		b.fill("name", "shop", "host", shop.Host, "port", strconv.Itoa(shop.Port), "user", shop.User, "database", shop.Database,
			"timezone", zone, "password", "wrong")
		b.follow("Save")
		require.Contains(t, b.text("#flash"), "shop has been saved, but it failed its test")
		b.open("/connections")
		b.sees("Failed its last test")
		b.open("/")
		require.Zero(t, eval[int](b, ticked))
		b.inspect("home-failing-connection")
		b.follow("Edit shop")
		b.fill("password", mysqltest.Password)
		b.follow("Save")
		b.open("/")
		require.Equal(t, 1, eval[int](b, ticked))
	})
	s.connect()
	b.part("a question that has been answered", func(t *testing.T, b *browser) {
		s.project.Exec(t, "CREATE TABLE theirs (id BIGINT)", "INSERT INTO theirs VALUES (7)")
		s.apply(`jobs: [{name: taken, mode: replace, source: {connection: shop, table: sales, columns: [id]}, target: {connection: warehouse, table: theirs}}]`)
		asking := s.run("taken", app.RunRequest{})
		b.open(asking)
		b.sees("Needs a decision")
		b.follow("Replace the rows that are there")
		b.runEnds(models.Succeeded)
		for _, path := range []string{"/runs", asking} {
			b.open(path)
			require.NotContains(t, b.text("main"), "Needs a decision", path)
		}
		require.NotContains(t, b.text("main"), "Replace the rows that are there")
		b.shot("run-answered")
	})
	b.part("the overview follows what others start", func(t *testing.T, b *browser) {
		b.open("/")
		b.sees("1 of 1 job loaded")
		require.Contains(t, eval[string](b, element("#overview")+`.getAttribute("hx-trigger") ?? ""`), "every")
		s.apply(`jobs: [{name: more, mode: replace, source: {connection: shop, table: sales}, target: {connection: warehouse, table: more}}]`)
		s.run("more", app.RunRequest{})
		// Returning to the tab refreshes the page immediately, so simulate that instead of waiting for the next poll.
		eval[bool](b, `document.dispatchEvent(new Event("visibilitychange"))`)
		b.sees("2 of 2 jobs loaded")
	})
	b.part("a loaded upload cannot run again", func(t *testing.T, b *browser) {
		b.upload("a.csv", "id\n1\n")
		b.followAt(`[formaction$="do=load"]`)
		b.runEnds(models.Succeeded)
		require.NotContains(t, b.text(".page-head"), "Run again")
		require.Contains(t, b.text(".page-head"), "Upload a file")
	})
}

func TestLongNamesOnAPhone(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.shop.Exec(t, salesTable)
	s.connect()
	name := strings.Repeat("w", 120)
	author := app.WithPerson(t.Context(), models.Person{Login: "zhang.xiaoming@analytics.example.com.cn", Role: models.Admin})
	s.apply(`jobs: [{name: ` + name + `, mode: replace,
		source: {connection: shop, table: sales}, target: {connection: warehouse, table: sales}}]`)
	edit := app.JobEdit{Name: name, Version: 1, Definition: s.job(name).Spec}
	edit.Definition.Source.Where = "price > 0 AND phone IS NOT NULL"
	_, err := s.App.Jobs().Save(author, edit)
	require.NoError(t, err)
	b := s.signIn(models.Admin)
	b.followAt(`form[action="/language"] button`)
	b.do(chromedp.EmulateViewport(390, 800))

	for path, text := range map[string]string{"/jobs/" + name + "/versions": ".diff", "/admin/audit": "tbody td:last-child"} {
		b.part(path[strings.LastIndex(path, "/")+1:], func(t *testing.T, b *browser) {
			b.open(path)
			b.shot("long-" + path[strings.LastIndex(path, "/")+1:])
			width, _ := b.size(text)
			require.Greater(t, width, 280.0)
			require.True(t, eval[bool](b, `[...document.querySelectorAll("main, .table-responsive")].every(e => e.scrollWidth <= e.clientWidth)`))
		})
	}
	b.part("grid", func(t *testing.T, b *browser) {
		b.open("/grid")
		b.shot("long-grid")
		width, height := b.size(".days tbody th")
		require.Less(t, width, 200.0)
		require.Less(t, height, 100.0)
	})
}
