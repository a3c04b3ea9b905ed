package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

const wizardTables = usersTable + `;
	CREATE TABLE stock (id INT PRIMARY KEY, note VARCHAR(9), n INT); INSERT INTO stock VALUES (1, 'a', 1);
	CREATE TABLE spare (id INT PRIMARY KEY);
	CREATE TABLE user_login_log (id INT PRIMARY KEY, login_time DATETIME); INSERT INTO user_login_log VALUES (1, '2024-03-10 08:00:00');
	CREATE TABLE price_history (id INT PRIMARY KEY, created_at DATETIME); INSERT INTO price_history VALUES (1, '2024-03-10 08:00:00')`

func (s *site) migration(name string) spec.Migration {
	s.t.Helper()
	saved, err := s.App.Migrations().Get(s.operator, name)
	require.NoError(s.t, err)
	return saved.Spec
}

// migrate saves a migration of some tables, whose targets are named after it.
func (s *site) migrate(name, source, more string) {
	s.t.Helper()
	s.apply(`migrations: [{name: ` + name + `, source: {connection: shop, ` + source + `},
		target: {connection: warehouse, table: "` + name + `_{table}"}, ` + more + `}]`)
}

// cutOff simulates a lost network: if cut is true the page's requests fail, and if it is false they work again.
func (b *browser) cutOff(cut bool) {
	if cut {
		eval[any](b, `window.send = XMLHttpRequest.prototype.send, XMLHttpRequest.prototype.send = function () { setTimeout(() => this.onerror()) }, console.error = () => {}, 0`)
	} else {
		eval[any](b, `XMLHttpRequest.prototype.send = window.send, dispatchEvent(new Event("online"))`)
	}
}

func TestTheWizardLosesNothing(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.shop.Exec(t, wizardTables)
	s.connect()
	b := s.signIn(models.Editor)

	b.part("an untick made offline", func(t *testing.T, b *browser) {
		b.open(s.beginDraft("offline") + "/tables")
		b.cutOff(true)
		b.click("[name=chosen][value=spare]")
		b.until(`getComputedStyle(` + element("form:has([value=spare])") + `, "::after").content === '"Not saved"'`)
		b.shot("wizard-unsaved")
		b.cutOff(false)
		b.sees("4 of 5 chosen")
		b.until(`!document.querySelector("[data-unsaved]")`)
		b.cutOff(true)
		b.click("[name=chosen][value=stock]")
		b.ready("[data-unsaved]")
		b.reload()
		b.sees("3 of 5 chosen")
		require.False(t, b.isTicked("[name=chosen][value=stock]"))
	})
	b.part("Next takes a typed pattern", func(t *testing.T, b *browser) {
		b.open(s.beginDraft("typed") + "/tables")
		b.click("#patterns summary")
		b.fill("source.tables", "s*")
		b.follow("Next: Columns")
		b.follow("Table by table")
		b.sees("stock", "spare")
		b.lacks("users")
	})
	b.part("Next takes a typed target name", func(t *testing.T, b *browser) {
		b.open(s.beginDraft("named") + "/target")
		b.click(`[data-table=stock] .rename .form-control`)
		eval[any](b, "document.activeElement.select(), 0")
		b.keys("goods")
		b.follow("Next: Review")
		b.sees("stock → goods", "spare → all_spare")
		b.follow("Target")
		b.click(`[data-table=spare] .rename .form-control`)
		eval[any](b, "document.activeElement.select(), 0")
		b.keys("extra")
		b.follow("Review")
		b.sees("stock → goods", "spare → extra")
	})
	b.part("what was not applied is pointed out", func(_ *testing.T, b *browser) {
		b.open(s.beginDraft("unapplied") + "/columns/table?table=stock")
		b.click("[name=copied][value=note]")
		b.follow("Review")
		b.sees("did not apply it", "Columns · stock", "Rows, estimated")
		b.inspect("wizard-unapplied")
		b.followAt("#kept a")
		b.follow("Save")
		b.lacks("did not apply it")
	})
	b.part("a second draft of one name", func(t *testing.T, b *browser) {
		second := s.beginDraft("twin")
		s.migrate("twin", "tables: [spare]", "")
		b.open(second + "/strategy")
		b.press("Keep it")
		b.follow("Review")
		b.sees("There is already a migration named twin")
		b.followAt("[role=alert] li a")
		b.fill("name", "other")
		b.follow("Next: Review")
		b.follow("Save")
		require.Equal(t, "all_stock", s.job("other.stock").Spec.Target.Table)
	})
	b.part("a pause and an edit meanwhile", func(t *testing.T, b *browser) {
		s.migrate("both", "tables: [stock, users]", "mode: replace")
		b.open("/migrations/both")
		b.follow("Edit the rules")
		b.follow("Next: Columns")
		b.fill("rule", "note")
		b.follow("Target")
		b.fill("deadline", "2h")
		b.ready("main")
		s.migrate("both", "tables: [stock, users], exclude: [name]", "mode: replace, deadline: 5h, parallelism: 2")
		b.follow("Review")
		b.sees("they saved 5h, and the draft has 2h")
		b.inspect("wizard-collision")
		require.NoError(t, s.App.Migrations().SetPaused(s.operator, "both", true))
		b.follow("Save")
		saved := s.migration("both")
		require.Equal(t, []any{"2h", 2, true, true},
			[]any{saved.Deadline.String(), saved.Parallelism, saved.Paused, s.job("both.users").Paused})
		require.ElementsMatch(t, []string{"note", "name"}, saved.Source.Exclude)
	})
	b.part("a dropped table", func(t *testing.T, b *browser) {
		s.shop.Exec(t, "CREATE TABLE doomed (id INT PRIMARY KEY)")
		s.migrate("drop", "tables: [doomed, spare]", "")
		s.shop.Exec(t, "DROP TABLE doomed")
		b.open("/migrations/drop")
		b.follow("Edit the rules")
		b.sees("Gone from the source")
		b.click("[name=chosen][value=doomed]")
		b.sees("1 of 6 chosen")
		b.follow("Review")
		b.follow("Save")
		require.Nil(t, s.job("drop.doomed").MigrationID)
	})
}

func TestAMigrationDoesWhatItsPagesSay(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.shop.Exec(t, wizardTables)
	s.connect()
	b := s.signIn(models.Editor)
	runAll := func(b *browser, name string) {
		b.open("/migrations/" + name)
		b.follow("Run all")
		b.migrationEnds()
	}

	b.part("logs are suggested for window", func(t *testing.T, b *browser) {
		b.open(s.beginDraft("logs") + "/strategy")
		b.ready("[data-table]")
		b.inspect("wizard-logs")
		for table, column := range map[string]string{"user_login_log": "login_time", "price_history": "created_at"} {
			row := "[data-table=" + table + "]"
			require.Contains(t, b.text(row), "It looks like a log")
			b.followAt(row + " button")
			require.Contains(t, b.text(row), column)
			require.Contains(t, b.text(row), "Chosen by hand")
		}
		b.open("/new/job?source.table=user_login_log")
		b.sees("This table looks like a log")
	})
	b.part("settings for all tables", func(t *testing.T, b *browser) {
		s.apply(`jobs: [{name: first, mode: sql, sql: "SELECT 1;", target: {connection: warehouse}}]`)
		s.run("first", app.RunRequest{})
		b.open(s.beginDraft("all") + "/strategy")
		b.press("Keep it")
		b.follow("Next: Target")
		b.click("#more summary")
		b.fill("reread_days", "7", "overlap", "2h", "retries", "0", "timeout", "90m",
			"max_rejects", "5", "source.computed", "region='east'")
		b.fill("source.charsets", "*=utf-8")
		b.press("Dependencies")
		b.click("[name=after][value=first]")
		b.ready("main")
		b.inspect("wizard-settings")
		b.follow("Next: Review")
		b.follow("Save and run")
		b.migrationEnds()
		b.sees("5 succeeded")
		job := s.job("all.users").Spec
		require.Equal(t, []any{7, "2h", 0, spec.Duration(90 * 60e9), int64(5), spec.Names{"first"}},
			[]any{*job.RereadDays, job.Overlap.String(), *job.Retries, job.Timeout, job.MaxRejects, job.After})
		require.Equal(t, [][]string{{"east"}}, s.project.Query(t, "SELECT region FROM all_stock"))
		require.Equal(t, map[string]spec.Charset{"*": spec.UTF8}, job.Source.Charsets)
	})
	b.part("an ignored column", func(t *testing.T, b *browser) {
		s.migrate("ignore", "tables: [price_history]", "")
		s.shop.Exec(t, "ALTER TABLE price_history ADD price INT DEFAULT 9")
		runAll(b, "ignore")
		b.follow("Ignore")
		b.follow("Edit the rules")
		b.open(strings.Replace(b.path(), "/tables", "/columns/table?table=price_history", 1))
		b.followAt(`main form a[href^="/jobs/"]`)
		b.click("#ignored summary")
		b.inspect("job-ignored")
		b.follow("Approve in the clear")
		b.lacks("Ignored columns")
		runAll(b, "ignore")
		require.Equal(t, [][]string{{"9"}}, s.project.Query(t, "SELECT price FROM ignore_price_history"))
	})
	b.part("Ignore ignores the tables that it names", func(t *testing.T, b *browser) {
		s.migrate("news", "tables: [spare]", "")
		gains := func(table string) {
			s.shop.Exec(t, "CREATE TABLE "+table+" (id INT)")
			_, err := s.App.Migrations().Look(s.operator, "news")
			require.NoError(t, err)
		}
		gains("seen")
		b.open("/migrations/news")
		gains("unseen")
		b.follow("Ignore")
		b.sees("1 new table: unseen")
	})
	b.part("Rebuild rebuilds the tables that it names", func(t *testing.T, b *browser) {
		s.migrate("re", "tables: [stock, users]", "deletes: keep")
		runAll(b, "re")
		s.shop.Exec(t, "ALTER TABLE stock MODIFY n BIGINT UNSIGNED")
		s.migrate("re", "tables: [stock, users], exclude: [name]", "deletes: keep")
		runAll(b, "re")
		b.sees("has become wider")
		b.follow("Rebuild 1 table")
		b.until(`!document.querySelector("[data-live]")`)
		require.Equal(t, 1, eval[int](b, `document.querySelectorAll("tbody tr").length`))
		require.Contains(t, b.text("tbody"), "re.users")
	})
}
