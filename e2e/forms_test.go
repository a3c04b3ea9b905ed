package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

const (
	restoredNote = "has been put back"
	typedSecret  = "Zq7-typed-secret"
	password     = "a long password"
)

// formCase describes how to fill in and submit one form, for the test that a form never loses what was typed.
type formCase struct {
	// in names the templ component that contains the <form> tag, and path is the page that shows it.
	in, path string
	// unfold is the id of a collapsed section to open before typing, if any.
	unfold string
	// typed lists field names and values alternately. ticks lists CSS selectors of checkboxes and radio buttons to click.
	typed, ticks []string
	// secret names a password field, into which the test types typedSecret.
	secret string
	// send is the text of the submit button. It is empty for a form that saves itself on each change.
	send string
	// stays is set if the typed values remain in the form after submitting, as with a Test or Review button.
	stays bool
}

// formCases lists the console's forms. The ids in their paths are those of the draft, category and upload that formsSite creates.
var formCases = []formCase{
	{in: "JobFormPage", path: "/new/job", typed: []string{"source.table", "users", "rows[name].as", "nick", "name", "second"},
		ticks: []string{`[name="rows[uid].copy"]`}, send: "Review", stays: true},
	{in: "queryForm", path: "/new/query", typed: []string{"sql", "SELECT\n  1"},
		ticks: []string{field("full_scan")}, send: "Run the query"},
	{in: "ConnectionFormPage", path: "/connections/shop/edit", typed: []string{"max_connections", "7", "protect", "a\nb"},
		secret: "password", send: "Test", stays: true},
	{in: "ChannelPage", path: "/new/alert?kind=email",
		typed: []string{"name", "ops", "server", "127.0.0.1:1", "from", "a@example.com", "to", "b@example.com"},
		ticks: []string{"[name=topics]:not([type=hidden])"}, secret: "secret", send: "Save"},
	{in: "ImportPage", path: "/import", typed: []string{"name", "pasted"}, secret: "text", send: "Preview", stays: true},
	{in: "UploadPage", path: "/uploads/1", typed: []string{"target.table", "loaded", "max_rejects", "3"}, send: "Load"},
	{in: "AccountPage", path: "/account", typed: []string{"name", "Mei"}, send: "Save"},
	{in: "AccountPage", path: "/account", secret: "current", send: "Change the password", stays: true},
	{in: "TokensPage", path: "/account/tokens", typed: []string{"name", "deploys", "role", "viewer"}, send: "Create the token"},
	{in: "PeoplePage", path: "/admin/people", unfold: "invite", typed: []string{"note", "for Li"},
		ticks: []string{"[name=role][value=editor]"}, send: "Make the link"},
	{in: "PersonPage", path: "/admin/people/editor", ticks: []string{"[name=role][value=viewer]"}, send: "Save"},
	{in: "maskedDecision", path: "/jobs/users", typed: []string{"mask", "keep:0,4"}, send: "Approve masked"},
	{in: "RunFormPage", path: "/jobs/users/run", typed: []string{"date", "2024-03-10"}, send: "Run"},
	{in: "VerifyFormPage", path: "/jobs/users/verify", typed: []string{"from", "2024-03-10", "to", "2024-03-11"}, send: "Start comparing"},
	{in: "backfillForm", path: "/jobs/users/backfill", typed: []string{"from", "2024-03-01", "to", "2024-03-02"}, send: "Show the dates"},
	{in: "BulkPage", path: "/bulk", typed: []string{"jobs", "user*", "action", "pause"}, send: "Preview"},
	{in: "NewCategoryPage", path: "/new/category", typed: []string{"name", "Ledger"}, send: "Save"},
	{in: "EditCategoryPage", path: "/catalog/categories/3/edit", typed: []string{"name", "Shop"}, send: "Save"},
	{in: "categoryRules", path: "/catalog/categories/3/edit", typed: []string{"pattern", "dim_*"}, send: "Add the rule"},
	{in: "listBar", path: "/catalog", ticks: []string{"[name=tables]"}, typed: []string{"path", "Filed"}, send: "File them"},
	{in: "TableNotesPage", path: "/catalog/tables/warehouse.ods_users/notes",
		typed: []string{"description", "Who buys", "tags", "a, b"}, send: "Save"},
	{in: "tableFiling", path: "/catalog/tables/warehouse.ods_users/notes", typed: []string{"path", "Also"}, send: "File it"},
	{in: "TableDownloadPage", path: "/catalog/tables/warehouse.ods_users/download",
		ticks: []string{"[name=format][value=csv]"}, send: downloads},

	{in: "NewMigrationPage", path: "/new/migration", typed: []string{"name", "another"}, send: "List the tables"},
	{in: "candidateTable", path: "/migration-drafts/1/tables", ticks: []string{"[name=chosen][value=tmp_a]"}},
	{in: "tablePatterns", path: "/migration-drafts/1/tables", unfold: "patterns",
		typed: []string{"source.skip", "tmp_*"}, send: "Apply the patterns"},
	{in: "shardForm", path: "/migration-drafts/1/tables", unfold: "shards",
		typed: []string{"tables", "part_?", "name", "part"}, send: "Add the group"},
	{in: "RulesStepPage", path: "/migration-drafts/1/columns", typed: []string{"rule", "*_diary", "mask", "hash"}, send: "Add the rule"},
	{in: "TableColumnsPage", path: "/migration-drafts/1/columns/table?table=users",
		ticks: []string{"[name=copied][value=name]"}, send: "Save"},
	{in: "StrategyStepPage", path: "/migration-drafts/1/strategy", ticks: []string{"[name=deletes][value=keep]"}},
	{in: "TableStrategyPage", path: "/migration-drafts/1/strategy/table?table=users",
		ticks: []string{"[name=mode][value=window]"}, send: "Save"},
	{in: "bulkStrategy", path: "/migration-drafts/1/strategy", unfold: "many", typed: []string{"mode", "replace"},
		ticks: []string{"[form=bulk][value=users]"}, send: "Apply to the ticked tables"},
	{in: "TargetStepPage", path: "/migration-drafts/1/target", typed: []string{"renamed.users", "ods_people"}},
}

// downloads is the formCase.send value of a form whose response is a file download rather than a page.
const downloads = "a download"

// formsWithNothingToKeep lists the forms that have no typed input to preserve, each with the reason.
var formsWithNothingToKeep = map[string]string{
	"PostForm":       "counted where it is used",
	"RedrawnForm":    "counted where it is used",
	"Filters":        "the address holds its values",
	"tickedJobs":     "only ticks, which its own script keeps",
	"SignInPage":     "nobody is signed in whom it could be kept for",
	"LinkPage":       "nobody is signed in whom it could be kept for",
	"UploadsPage":    "only a file, which no page can choose",
	"JobReviewPage":  "carries the job form's values",
	"JobEditPage":    "carries the job form's values",
	"ReviewStepPage": "only buttons",
	"PostButton":     "only a button",
	"confirmDialog":  "only buttons",
	"sidebar":        "only a button",
	"preferences":    "only a button",
	"manualSearch":   "a search, which the address keeps",
	"treeTools":      "only a button",
}

func TestEveryFormHasACase(t *testing.T) {
	files, err := filepath.Glob("../views/*.templ")
	require.NoError(t, err)
	var found, listed []string
	for _, file := range files {
		source, err := os.ReadFile(file)
		require.NoError(t, err)
		component := ""
		componentOrForm := regexp.MustCompile(`(?m)^templ (\w+)|<form\b|@(?:PostForm|RedrawnForm)\(`)
		for _, match := range componentOrForm.FindAllStringSubmatch(string(source), -1) {
			if match[1] != "" {
				component = match[1]
			} else {
				found = append(found, component)
			}
		}
	}
	for _, c := range formCases {
		listed = append(listed, c.in)
	}
	for component := range formsWithNothingToKeep {
		listed = append(listed, component)
	}
	require.ElementsMatch(t, found, listed, "give a new form the attributes of views.kept, and a line in formCases")
}

// withPassword returns a browser that is signed in as a new person, who can sign in again.
func (s *site) withPassword(login string, role models.Role) *browser {
	invitation, err := s.App.Links().Invite(s.operator, role, "")
	require.NoError(s.t, err)
	b := newBrowser(s.t, s.URL)
	b.open(invitation.Path)
	b.fill("login", login, "password", password)
	b.follow("Join MaxSync")
	return b
}

func (s *site) endSessions(login string) {
	require.NoError(s.t, s.App.People().SignOutEverywhere(s.operator, login))
}

// signInAgain waits for the prompt that appears when the session has expired, and signs in.
func (b *browser) signInAgain(login string) {
	b.t.Helper()
	b.until(`location.pathname === "/sign-in"`)
	b.fill("login", login, "password", password)
	b.follow("Sign in")
}

func (b *browser) reload() {
	b.t.Helper()
	b.loading(func() { eval[any](b, "location.reload(), 0") })
}

func (b *browser) back() {
	b.t.Helper()
	b.loading(func() { eval[any](b, "history.back(), 0") })
}

func (b *browser) isTicked(selector string) bool {
	b.t.Helper()
	b.ready(selector)
	return eval[bool](b, element(selector)+".checked")
}

// holds checks the values of form fields, given as name, value, name, value and so on.
func (b *browser) holds(pairs ...string) {
	b.t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		require.Equal(b.t, pair[1], b.value(pair[0]), pair[0])
	}
}

func (b *browser) lacks(text string) {
	b.t.Helper()
	b.ready("main")
	require.NotContains(b.t, b.text("main"), text)
}

func (s *site) beginDraft(name string) string {
	definition := spec.Migration{Name: name, Source: spec.MigrationSource{Connection: "shop", Tables: spec.Names{"*"}}}
	definition.Target = spec.Target{Connection: "warehouse", Table: "all_{table}"}
	id, err := s.App.Drafts().Begin(s.operator, definition)
	require.NoError(s.t, err)
	return fmt.Sprint("/migration-drafts/", id)
}

func formsSite(t *testing.T) *site {
	s := newSite(t)
	s.shop.Exec(t, usersTable+"; CREATE TABLE tmp_a (id INT); CREATE TABLE part_a (id INT PRIMARY KEY); CREATE TABLE part_b LIKE part_a")
	s.connect()
	s.apply(`jobs: [{name: users, category: Sales, mode: merge, deletes: remove, created: {column: created_at, unit: seconds},
		source: {connection: shop, table: users}, target: {connection: warehouse, table: ods_users}}]`)
	s.shop.Exec(t, "ALTER TABLE users ADD nickname TEXT")
	s.run("users", app.RunRequest{})
	s.refreshCatalog()
	s.beginDraft("all")
	_, err := s.App.People().Ensure(s.operator, "editor", "", models.Editor)
	require.NoError(t, err)
	_, err = s.App.Uploads().Receive(s.operator, "a.csv", strings.NewReader("id\n1\n"))
	require.NoError(t, err)
	return s
}

func TestEveryFormKeepsItsInput(t *testing.T) {
	t.Parallel()
	s := formsSite(t)
	b := s.withPassword("mei", models.Admin)
	for _, c := range formCases {
		b.part(c.in, func(_ *testing.T, b *browser) { c.play(s, b) })
	}
}

func (c formCase) play(s *site, b *browser) {
	b.open(c.path)
	if c.unfold != "" {
		b.until(element("#"+c.unfold) + "?.toggleAttribute('open', true)")
	}
	if c.send == "" {
		b.ready(slices.Concat(c.ticks, []string{".rename"})[0])
		s.endSessions("mei")
	}
	shows := c.enter(b)
	if c.send != "" {
		b.reload()
		shows("a reload")
		require.Equal(b.t, c.secret != "", strings.Contains(b.text("main"), "Enter these again"))
		b.open("/admin/alerts")
		b.back()
		shows("Back")
		b.ready("main")
		s.endSessions("mei")
	}
	if c.send == downloads {
		b.reload()
	} else if c.send != "" {
		b.follow(c.send)
	}
	b.signInAgain("mei")
	shows("signing in")

	switch {
	case c.send == "":
		b.until(idle + " && !document.body.innerText.includes(" + quoted(restoredNote) + ")")
		b.reload()
		shows("it was saved")
	case c.stays || c.send == downloads:
		if len(c.typed)+len(c.ticks) > 0 {
			b.follow("Discard it")
		}
	case c.in != "backfillForm": // signing in has led to its answer
		b.follow(c.send)
		b.open(c.path)
	}
	b.lacks(restoredNote)
}

// enter fills in the form, and returns a function that checks that the form still shows those values.
func (c formCase) enter(b *browser) (shows func(after string)) {
	ticked := map[string]bool{}
	tick := func() {
		for _, box := range c.ticks {
			ticked[box] = !b.isTicked(box)
			b.click(box)
		}
	}
	// The bar for moving tables to a category appears only after a table is selected.
	if c.in == "listBar" {
		tick()
		b.fill(c.typed...)
	} else {
		b.fill(c.typed...)
		tick()
	}
	if c.secret != "" {
		b.fill(c.secret, typedSecret)
		require.NotContains(b.t, eval[string](b, "JSON.stringify([sessionStorage, localStorage, history.state])"), typedSecret)
	}
	return func(after string) {
		b.t.Log("after", after)
		b.holds(c.typed...)
		for box, want := range ticked {
			require.Equal(b.t, want, b.isTicked(box), box)
		}
		if c.secret != "" {
			b.holds(c.secret, "")
		}
	}
}
