package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/internal/mysqltest"
	"github.com/maxsync/maxsync/models"
)

const markup = "<b>hi</b>"

// filledSite returns a site with HTML markup in every name, comment and value, to test escaping. Run 1 succeeded, run 2 rejected a
// row, and run 3 is a verify.
func filledSite(t *testing.T) *site {
	s := newSite(t)
	s.shop.Exec(t, usersTable+"; UPDATE users SET name = '<b>hi</b>' WHERE uid = 1;"+
		"CREATE TABLE `<b>hi</b>` (id VARCHAR(20) PRIMARY KEY COMMENT '<b>hi</b>', `<b>hi</b>` TEXT) COMMENT '<b>hi</b>';"+
		"INSERT INTO `<b>hi</b>` VALUES ('<b>hi</b>', '<b>hi</b>')")
	s.connect()
	s.apply(`
jobs:
  - {name: users, description: <b>hi</b>, category: <b>hi</b>, mode: merge, deletes: remove, schedule: "0 2 1 1 *",
     source: {connection: shop, table: users, where: "name <> '<b>hi</b>!'"}, target: {connection: warehouse, table: ods_users},
     created: {column: created_at, unit: seconds}, updated: {column: updated_at, unit: seconds}}
  - {name: odd, mode: replace, target: {connection: warehouse, table: odd},
     source: {connection: shop, table: <b>hi</b>, columns: [id, {name: <b>hi</b>, as: n, type: BIGINT}]}}
  - {name: report, mode: sql, sql: "SELECT '<b>hi</b>';", target: {connection: warehouse}, after: [users, odd], paused: true}`)
	s.run("users", app.RunRequest{})
	s.run("odd", app.RunRequest{})
	s.run("users", app.RunRequest{Task: engine.Verify})
	return s
}

// pages lists the console pages to inspect, each with the name of its screenshot, and whether it shows text in which a user put
// HTML markup.
var pages = []struct {
	name, path string
	marked     bool
}{
	{"home", "/", false},
	{"grid", "/grid", false},
	{"people", "/admin/people", true},
	{"person", "/admin/people/admin", true},
	{"alerts", "/admin/alerts", false},
	{"alert-new", "/new/alert?kind=email", false},
	{"workers", "/admin/workers", false},
	{"audit", "/admin/audit", true},
	{"connections", "/connections", false},
	{"connection", "/connections/shop", false},
	{"connection-edit", "/connections/shop/edit", false},
	{"connection-new", "/new/connection?type=maxcompute", false},
	{"examination-none", "/connections/warehouse/doctor", false},
	{"jobs", "/jobs", true},
	{"graph", "/graph", false},
	{"job-new", "/new/job", false},
	{"job", "/jobs/users", true},
	{"job-edit", "/jobs/users/edit", false},
	{"job-edit-odd", "/jobs/odd/edit", true},
	{"job-definition", "/jobs/odd/definition", true},
	{"job-versions", "/jobs/users/versions", true},
	{"job-preview", "/jobs/users/preview", true},
	{"job-backfill", "/jobs/users/backfill?from=2024-03-01&to=2024-03-09&dates=all", false},
	{"job-run", "/jobs/users/run", false},
	{"streams", "/streams", false},
	{"runs", "/runs", false},
	{"run", "/runs/1", false},
	{"run-sql", "/runs/1/sql", true},
	{"run-rejects", "/runs/2/rejects", true},
	{"run-verify", "/runs/3", false},
	{"account", "/account", false},
	{"tokens", "/account/tokens", false},
	{"not-found", "/jobs/%3Cb%3Ehi%3C%2Fb%3E", true},
}

func TestEveryPage(t *testing.T) {
	t.Parallel()
	s := filledSite(t)
	b := s.signIn(models.Admin)
	b.open("/account")
	b.fill("name", markup)
	b.follow("Save")
	visit := func(look string) {
		for _, page := range pages {
			b.open(page.path)
			if page.marked && look == "" {
				assert.Contains(t, b.text("main"), markup, page.path)
			}
			b.inspect(page.name + look)
		}
	}
	visit("")
	b.followAt(`form[action="/language"] button`)
	b.click("[data-toggle-theme]")
	b.do(chromedp.EmulateViewport(390, 800))
	visit("-zh-dark-phone")
	require.Equal(t, "zh-CN dark", eval[string](b, `document.documentElement.lang + " " + document.documentElement.dataset.bsTheme`))
	b.sees("未找到")
}

// inspect runs the checks that every page must pass, including axe-core's accessibility rules, and takes a screenshot.
func (b *browser) inspect(name string) {
	b.t.Helper()
	b.shot(name)
	assert.False(b.t, eval[bool](b, `Boolean(document.querySelector("b"))`), "%s took users' text for markup", name)
	assert.True(b.t, eval[bool](b, `document.documentElement.scrollWidth <= innerWidth`), "%s is wider than the window", name)
	b.until(`/* static/update adds missing icons */ [...document.querySelectorAll("use")].every(
		icon => !icon.checkVisibility() || icon.getBBox().height || icon.getBBox().width)`)
	axe, err := os.ReadFile(filepath.Join(mysqltest.CacheDir(), "axe/node_modules/axe-core/axe.min.js"))
	require.NoError(b.t, err, "scripts/install chromium fetches axe-core")
	assert.Empty(b.t, eval[[]string](b, string(axe)+`;axe.run({preload: false}).then(found => found.violations.flatMap(
			rule => rule.nodes.slice(0, 3).map(node => rule.id + ": " + node.target + " " + node.failureSummary)))`), name)
}

func TestAViewerIsOfferedNothingThatChanges(t *testing.T) {
	t.Parallel()
	s := filledSite(t)
	b := s.signIn(models.Viewer)
	for _, path := range []string{
		"/", "/connections", "/connections/shop", "/jobs", "/jobs/users", "/jobs/users/versions", "/runs/2", "/runs/3",
	} {
		b.open(path)
		require.Empty(t, eval[[]string](b, `[...document.querySelectorAll("main form[method=post], main a[href$='/edit'], main a[href^='/new/']")].map(e => e.outerHTML)`), path)
	}
	b.open("/jobs/users/edit")
	b.sees("A viewer cannot do this.")

	b.open("/jobs")
	b.fill("search", "odd")
	b.until(`document.querySelectorAll("tbody tr").length === 1`)
	require.Contains(t, b.path(), "search=odd")
}

func TestInvitationPasswordAndToken(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	invitation, err := s.App.Links().Invite(s.operator, models.Editor, "")
	require.NoError(t, err)
	b := newBrowser(t, s.URL)
	b.open(invitation.Path)
	b.fill("login", "mei", "password", "first password")
	b.follow("Join MaxSync")

	b.open("/account")
	b.fill("current", "first password", "password", " second password ")
	b.follow("Change the password")
	b.follow("Sign out everywhere")
	b.open("/account/tokens")
	b.inspect("sign-in")
	b.fill("login", "mei", "password", "first password")
	b.follow("Sign in")
	b.sees("The user name or password is wrong.")
	b.fill("password", " second password ")
	b.follow("Sign in")
	require.Equal(t, "/account/tokens", b.path())

	b.fill("name", "deploys")
	b.follow("Create the token")
	secret := strings.TrimSpace(b.text(".code pre"))
	b.inspect("token-made")
	_, err = s.App.Tokens().Authenticate(t.Context(), secret)
	require.NoError(t, err)
	b.follow("Revoke")
	_, err = s.App.Tokens().Authenticate(t.Context(), secret)
	require.Error(t, err)
}
