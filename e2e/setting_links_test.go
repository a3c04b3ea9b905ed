package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// focuses waits until the named field has the focus, and lies in the window.
func (b *browser) focuses(name string) {
	b.t.Helper()
	b.until(fmt.Sprintf(`(e => e.name === %q && e.checkVisibility() && e.getBoundingClientRect().bottom < innerHeight)(document.activeElement)`, name))
}

const wordsTable = `
	CREATE TABLE words (id INT PRIMARY KEY, word VARCHAR(9), created_at DATETIME);
	INSERT INTO words VALUES (1, '12', '2024-03-10'), (2, 'twelve', '2024-03-10')`

func TestARunsFaultLeadsToTheFieldThatItNames(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.shop.Exec(t, wordsTable)
	s.connect()
	s.apply(`jobs: [{name: words, source: {connection: shop, table: words, columns: [id, {name: word, type: BIGINT}]},
  target: {connection: warehouse, table: ods_words}, mode: replace}]`)
	run := s.run("words", app.RunRequest{})
	require.Contains(t, s.job("words").LastRun.Error.Error(), "raise max_rejects.")

	b := s.signIn(models.Editor)
	for _, page := range []string{"/", run + "?search=rows+to+tolerate", run} {
		b.open(page)
		b.sees("raise “Rejected rows to tolerate”.")
		require.NotContains(t, b.text("main"), "max_rejects")
		b.shot("setting-in-a-fault")
		require.Equal(t, page != "/", eval[bool](b, `Boolean(document.querySelector(".log a.setting"))`))
		b.follow("“Rejected rows to tolerate”")
		require.Equal(t, "/jobs/words/edit", b.path())
		b.focuses("max_rejects")
	}

	b.followAt(`form[action="/language"] button`)
	b.open(run)
	b.sees("也可以调大“允许的脏数据条数”。")
	b.shot("setting-in-a-fault-zh")
	b.follow("“允许的脏数据条数”")
	b.focuses("max_rejects")

	viewer := s.signIn(models.Viewer)
	viewer.open(run)
	require.False(t, eval[bool](viewer, `Boolean(document.querySelector(".setting"))`), "a viewer cannot open the form")
}

func TestAFaultsPathIsShownAsItsField(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.shop.Exec(t, wordsTable)
	s.connect()
	s.apply(`jobs: [{name: words, source: {connection: shop, table: words, where: "word <> ''"}, target: {connection: warehouse, table: ods_words}, mode: replace}]`)
	s.shop.Exec(t, `ALTER TABLE words DROP COLUMN word`)
	b := s.signIn(models.Editor)
	for _, page := range []string{s.run("words", app.RunRequest{}), "/jobs/words/preview"} {
		b.open(page)
		require.NotContains(t, b.text("main"), "source.")
		b.follow("“Only rows where”")
		b.focuses("source.where")
	}
}

func TestANoticeLeadsToItsFieldAndKeepsWhatWasTyped(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.connect()
	const prices = "name,price\na,1\nb,2\nc,n/a\nd,4\n"
	const label = "“Take n/a, NaN and #DIV/0! among numbers and dates for NULL”"
	b := s.signIn(models.Editor)

	b.upload("prices.csv", prices)
	b.press(label)
	b.focuses("source.format.null_placeholders")

	folder := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(folder, "prices.csv"), []byte(prices), 0o600))
	s.apply(fmt.Sprintf(`connections: [{name: exports, type: folder, path: %q, timezone: UTC}]`, folder))
	b.open("/new/job?source.connection=exports")
	b.fill("source.table", "prices.csv", "description", "not saved yet")
	b.follow("Review")
	b.shot("setting-in-a-review")
	b.follow(label)
	b.focuses("source.format.null_placeholders")
	require.Equal(t, "not saved yet", b.value("description"))
}

// Error messages link to form fields by the label and id that package i18n records for each setting. Check that each such field
// exists.
func TestEachSettingHasItsFieldInItsForm(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.shop.Exec(t, wordsTable+`; CREATE TABLE words_2 LIKE words`)
	s.connect()
	folder := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(folder, "a.txt"), []byte("a:1\n"), 0o600))
	s.apply(strings.ReplaceAll(`
connections: [{name: exports, type: folder, path: FOLDER, timezone: UTC}]
jobs:
  - {name: merged, source: {connection: shop, table: words}, target: {connection: warehouse, table: a}, mode: merge, deletes: keep}
  - {name: shards, source: {connection: shop, shards: [words, words_2]}, target: {connection: warehouse, table: b}, mode: replace}
  - {name: table, source: {connection: exports, table: a.txt, format: {type: csv}}, target: {connection: warehouse, table: c}, mode: append}
  - {name: pairs, source: {connection: exports, table: a.txt, format: {type: kv}}, target: {connection: warehouse, table: d}, mode: append}
  - {name: lines, source: {connection: exports, table: a.txt, format: {type: pattern, pattern: "(?P<a>.*)"}},
       target: {connection: warehouse, table: e}, mode: append}
  - {name: sql, target: {connection: warehouse}, mode: sql, sql: SELECT 1}`, "FOLDER", folder))
	s.apply(`connections: [{name: mongo, type: mongodb, host: 127.0.0.1, port: 1, database: d, timezone: UTC}]`)
	b := s.signIn(models.Admin)

	for form, pages := range map[i18n.Form][]string{
		i18n.JobForm: {"/jobs/merged/edit", "/jobs/shards/edit", "/jobs/table/edit", "/jobs/pairs/edit", "/jobs/lines/edit",
			"/jobs/sql/edit", "/new/job?source.connection=exports", "/new/job?source.connection=mongo",
			"/new/job?source.connection=shop&changes=binlog"},
		i18n.SourceForm: {"/connections/shop/edit", "/connections/mongo/edit", "/connections/exports/edit", "/new/connection?type=intake"},
		i18n.TargetForm: {"/connections/warehouse/edit"},
	} {
		missing := i18n.FieldsOf(form)
		for _, page := range pages {
			b.open(page)
			labels := eval[map[string]string](b, `Object.fromEntries([...document.querySelectorAll("[id^=field-]")].map(e =>
				[e.id, (e.labels?.[0] ?? e.querySelector("legend") ?? e.closest(".card")?.querySelector("h2") ??
					e.closest(".card")?.querySelector("summary")?.firstChild)?.textContent.replace(/optional\s*$/, "").trim()]))`)
			missing = slices.DeleteFunc(missing, func(field i18n.Field) bool {
				return labels["field-"+strings.ReplaceAll(field.Path, ".", "-")] == i18n.New(field.Label).String()
			})
		}
		require.Empty(t, missing, form)
	}
}
