package e2e

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/models"
)

const secretMarker = "Zq7-never-leaves"

// timeKinds are the ways in which the generated tables store times. Each has the SQL for one moment on 2024-03-10 in Shanghai.
var timeKinds = []struct{ columns, moment, unit string }{
	{"created_at INT, updated_at INT", "1710000000 + n", "seconds"},
	{"create_time BIGINT, update_time BIGINT", "1710000000000 + n", "milliseconds"},
	{"gmt_create DATETIME, gmt_modified DATETIME", "TIMESTAMP '2024-03-10 00:00:00' + INTERVAL n SECOND", ""},
}

// kindOf returns the index into timeKinds for a generated table. Only every fifth table has time columns; the others are copied in
// full.
func kindOf(table int) (kind int, timed bool) { return table / 5 % len(timeKinds), table%5 == 0 }

func tableName(i int) string { return fmt.Sprintf("t%03d_data", i) }

// fillWithTables creates count tables. Each has secretMarker in three columns: one with a sensitive name, one with a sensitive
// comment, and one that looks harmless.
func (s *site) fillWithTables(count int) {
	var script strings.Builder
	for i := range count {
		columns, values := "", ""
		if kind, timed := kindOf(i); timed {
			columns, values = ", "+timeKinds[kind].columns, strings.Repeat(", "+timeKinds[kind].moment, 2)
		}
		fmt.Fprintf(&script, `CREATE TABLE %[1]s (id INT PRIMARY KEY, label VARCHAR(20), zq_phone VARCHAR(20),
			zq_c9 VARCHAR(20) COMMENT '身份证号', zq_diary TEXT%[2]s);
			INSERT INTO %[1]s SELECT n, CONCAT('%[1]s-', n), '%[4]s', '%[4]s', '%[4]s'%[3]s
				FROM (SELECT 1 AS n UNION SELECT 2) numbers;`, tableName(i), columns, values, secretMarker)
	}
	s.shop.Exec(s.t, script.String())
}

// download returns a target's rows as sorted lines. It reads the table itself, since a project allows few query results.
func (s *site) download(table string, partitioned bool) (lines []string) {
	var partition spec.Partition
	if partitioned {
		partition = spec.Partition{{Column: "pt", Value: "20240310"}}
	}
	rows, err := s.project.Client.Tunnel.OpenTable(s.t.Context(), table, partition)
	require.NoError(s.t, err, table)
	require.NoError(s.t, rows.Read(s.t.Context(), 0, rows.Rows, func(row []value.Value) error {
		var cells []string
		for i, cell := range row {
			cells = append(cells, *cmp.Or(rows.Columns[i].Type.Text(cell, time.UTC), new("NULL")))
		}
		lines = append(lines, strings.Join(cells, "|"))
		return nil
	}))
	slices.Sort(lines)
	return lines
}

func (s *site) requireEqualToSource(i int) {
	columns := "id, label"
	kind, timed := kindOf(i)
	if timed {
		columns += ", " + regexp.MustCompile(` [A-Z]+`).ReplaceAllString(timeKinds[kind].columns, "")
		job := s.job("shop-all." + tableName(i)).Spec
		require.Equal(s.t, []string{"merge", timeKinds[kind].unit}, []string{string(job.Mode), string(job.Updated.Unit)}, job.Name)
	}
	var want string
	require.NoError(s.t, s.shop.DB.QueryRow("SELECT GROUP_CONCAT(CONCAT_WS('|', "+columns+") ORDER BY id) FROM "+tableName(i)).Scan(&want))
	require.Equal(s.t, want, strings.Join(s.download("ods_"+tableName(i), timed), ","))
}

func (b *browser) migrationEnds() {
	b.t.Helper()
	// Wait for each further table to finish separately, so that the timeout applies per table and not to the whole migration.
	for left := ""; left != "0"; left = eval[string](b, element("#progress")+".dataset.unfinished") {
		b.until(element("#progress") + " && " + element("#progress") + ".dataset.unfinished !== " + quoted(left))
	}
}

func (b *browser) fetch(path string) []byte {
	content, err := base64.StdEncoding.DecodeString(eval[string](b, "fetch("+quoted(path)+").then(r => r.bytes()).then(all => btoa(Array.from(all, c => String.fromCharCode(c)).join('')))"))
	require.NoError(b.t, err)
	return content
}

func TestThreeHundredTablesInOneSitting(t *testing.T) {
	const tables = 300
	s := newSite(t)
	s.fillWithTables(tables)
	s.shop.Exec(t, "CREATE TABLE tmp_import (a INT)")
	s.connect()
	sentToMySQL, err := s.shop.Server.LogQueries()
	require.NoError(t, err)
	b := s.signIn(models.Editor)
	var pages []byte
	next := func(button string) {
		pages = append(pages, eval[string](b, "document.documentElement.outerHTML")...)
		b.follow(button)
	}

	b.open("/migrations")
	next("New migration")
	next("List the tables")
	b.fill("search", "tmp_")
	b.click(`[name=chosen][value=tmp_import]`)
	b.sees("300 of 301 chosen")
	b.open(b.path())
	b.sees("300 of 301 chosen")
	next("Next: Columns")
	b.sees("Excluded: 600 columns")
	b.fill("rule", "*_DIARY")
	next("Add the rule")
	next("Next: Strategy")
	b.press("Remove it too")
	b.sees("Unix seconds", "Unix milliseconds", "datetime")
	next("Next: Target")
	b.fill("deadline", "3h")
	next("Next: Review")
	report, err := excelize.OpenReader(bytes.NewReader(b.fetch(strings.Replace(b.path(), "review", "columns.xlsx", 1))))
	require.NoError(t, err)
	lines, err := report.GetRows(report.GetSheetName(0))
	require.NoError(t, err)
	require.Len(t, slices.DeleteFunc(lines, func(line []string) bool { return line[4] != "No" }), 3*tables)
	require.Equal(t, tables, bytes.Count(b.fetch(strings.Replace(b.path(), "review", "tables.sql", 1)), []byte("CREATE TABLE")))
	next("Save and run")
	b.migrationEnds()
	b.sees("300 succeeded")
	require.Equal(t, "3h", s.job("shop-all.t000_data").Spec.Deadline.String())

	sent, err := sentToMySQL()
	require.NoError(t, err)
	require.Contains(t, sent, "`label`")
	require.NotRegexp(t, "(?i)zq_", sent)
	// Check that the sandbox has exactly the expected tables, and compare every row of each.
	held := 0
	require.NoError(t, s.project.Client.Metadata.Tables(t.Context(), "", func(plan.TargetTable) error { held++; return nil }))
	require.Equal(t, tables, held)
	for i := range tables {
		s.requireEqualToSource(i)
	}
	for _, path := range []string{"/migrations/shop-all", "/jobs/shop-all.t000_data/preview", "/runs/1", "/runs/1/sql"} {
		pages = append(pages, b.fetch(path)...)
	}
	require.NotContains(t, string(pages), secretMarker)
	requireNoFileHolds(t, filepath.Dir(t.TempDir()), secretMarker)
}

// requireNoFileHolds fails if any file below dir contains text. That covers the console's database, with the logs of its runs.
func requireNoFileHolds(t *testing.T, dir, text string) {
	files := 0
	require.NoError(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if content, _ := os.ReadFile(path); err == nil && !entry.IsDir() {
			files++
			require.False(t, bytes.Contains(content, []byte(text)), path)
		}
		return err
	}))
	require.NotZero(t, files)
}

// awkwardTables has shards, clashing and illegal names, markup, a table with no key and a broken view.
const awkwardTables = `
	CREATE TABLE users (id INT PRIMARY KEY, name VARCHAR(20) COMMENT '=1+1', phone CHAR(11) COMMENT '手机号', email VARCHAR(40),
		bio TEXT, created_at INT, updated_at INT) COMMENT '用户 <b>hi</b>';
	INSERT INTO users VALUES (1, 'Li', '13812345678', 'li@example.com', 'old bio', 1710000000, 1710000000);
	CREATE TABLE events (what TEXT, pt TEXT, made BIGINT) COMMENT '事件'; INSERT INTO events VALUES ('login', 'x', 1710000000000);
	CREATE TABLE ` + "`订单` (id INT PRIMARY KEY, `<b>hi</b>` TEXT); INSERT INTO `订单` VALUES (1, 'x');" + `
	CREATE TABLE log_00 (id INT PRIMARY KEY); CREATE TABLE log_01 LIKE log_00; INSERT INTO log_00 VALUES (1); INSERT INTO log_01 VALUES (1);
	CREATE TABLE stock (id INT PRIMARY KEY); INSERT INTO stock VALUES (1);
	CREATE TABLE gone (id INT); CREATE VIEW broken AS SELECT id FROM gone; DROP TABLE gone`

// inspectTwice runs inspect on the current page, and again in a second window that is in Chinese, dark and phone-sized.
func (b *browser) inspectTwice(phone *browser, name string) {
	b.t.Helper()
	b.inspect("migration-" + name)
	phone.open(b.path())
	phone.inspect("migration-" + name + "-zh-dark-phone")
}

func TestAMigrationOfAwkwardTablesLasts(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.shop.Exec(t, awkwardTables)
	s.connect()
	s.apply(`jobs: [{name: stock, mode: replace, source: {connection: shop, table: stock}, target: {connection: warehouse, table: ods_stock}}]`)
	b, phone := s.signIn(models.Admin), s.signIn(models.Editor)
	phone.followAt(`form[action="/language"] button`)
	phone.click("[data-toggle-theme]")
	phone.do(chromedp.EmulateViewport(390, 800))

	makeAwkwardMigration(b, phone)
	b.migrationEnds()
	b.sees("5 succeeded", "1 failed")
	b.inspectTwice(phone, "page")
	require.Equal(t, [][]string{{"138****5678", "20240310"}}, s.project.Query(t, "SELECT phone, pt FROM ods_users"))
	require.ElementsMatch(t, [][]string{{"log_00"}, {"log_01"}}, s.project.Query(t, "SELECT shard FROM ods_log"))
	require.Equal(t, [][]string{{"x", "20240310"}}, s.project.Query(t, "SELECT pt_2, pt FROM ods_events"))

	// The broken view's columns were never reviewed, so after it is repaired they count as new and wait for approval.
	s.shop.Exec(t, "CREATE TABLE gone (id INT); INSERT INTO gone VALUES (7); CREATE TABLE cards (id INT PRIMARY KEY, bank_card TEXT); INSERT INTO cards VALUES (1, '6222')")
	usersRun := *s.job("shop-all.users").LastRunID
	b.follow("Retry 1 table")
	b.migrationEnds()
	b.press("More")
	b.follow("Look for new tables")
	b.sees("2 new tables: cards, gone", "The source has a new column: id")
	b.inspectTwice(phone, "news")
	b.follow("Approve")
	b.follow("Retry 1 table")
	b.migrationEnds()
	b.sees("6 succeeded")
	require.Equal(t, usersRun, *s.job("shop-all.users").LastRunID)

	editAwkwardMigration(s, b, phone)
	b.open("/jobs")
	b.inspectTwice(phone, "jobs")
	b.open("/migrations")
	b.inspectTwice(phone, "list")
	b.follow("shop-all")
	require.NoError(t, s.App.Jobs().SetPaused(s.operator, "shop-all.log", true))
	for _, action := range []string{"Pause", "Resume"} {
		b.press("More")
		b.follow(action)
		require.Equal(t, []bool{action == "Pause", true}, []bool{s.job("shop-all.users").Paused, s.job("shop-all.log").Paused})
	}
	b.press("More")
	b.follow("Delete")
	b.sees("No migrations yet")
	require.Len(t, s.project.Query(t, "SELECT id FROM ods_users"), 1)
}

func makeAwkwardMigration(b, phone *browser) {
	b.open("/new/migration")
	b.inspectTwice(phone, "new")
	b.follow("List the tables")
	b.inspectTwice(phone, "1-tables")
	b.follow("Put them into one target")
	b.follow("Next: Columns")
	b.fill("rule", "bioo")
	b.follow("Next: Strategy")
	b.sees("If you meant bio")
	b.inspectTwice(phone, "2-rules")
	b.fill("rule", "")
	b.follow("Table by table")
	b.inspectTwice(phone, "2-tables")
	b.followAt(`.table-link[href$="=users"]`)
	b.click(`[name=copied][value=phone]`)
	b.fill("mask.phone", "keep:3,4")
	b.inspectTwice(phone, "2-table")
	b.follow("Save")
	b.follow("Next: Strategy")
	b.sees("It looks like a log")
	assert.Equal(b.t, []string{"broken", "events"}, eval[[]string](b, `[...document.querySelectorAll("[data-table]")].slice(0, 2).map(row => row.dataset.table)`))
	b.click(`[form=bulk][value=stock]`)
	b.press("Change many tables")
	b.fill("mode", "window")
	b.follow("Apply to the ticked tables")
	b.sees("Mode “Incremental by time” needs")
	b.inspectTwice(phone, "3-strategy")
	b.followAt(`.table-link[href$="=events"]`)
	b.press("Incremental by time")
	b.fill("created.column", "made", "created.unit", "seconds")
	b.follow("Save")
	b.sees("1710000000000, which does not look like this unit")
	b.inspectTwice(phone, "3-table")
	b.fill("created.unit", "")
	b.follow("Save")
	b.follow("Next: Target")
	b.sees("Say what happens to rows")
	b.press("Keep it")
	b.follow("Next: Target")
	b.follow("Next: Review")
	b.sees("Some names clash", "The job stock already writes ods_stock",
		"does not accept the name ods_订单", "has the name of the partition column")
	b.inspectTwice(phone, "4-target")
	b.fill("renamed.stock", "ods_stock_all")
	b.follow("Rename")
	b.follow("Next: Review")
	b.click(`[data-table=users] summary`)
	b.inspectTwice(phone, "5-review")
	b.follow("Save and run")
}

func editAwkwardMigration(s *site, b, phone *browser) {
	b.open("/jobs/shop-all.users/edit")
	b.fill("category", "Mine")
	b.follow("Review")
	b.follow("Save")

	b.open("/migrations/shop-all")
	b.follow("Review and add")
	b.sees("bank_card")
	b.fill("rule", "bio")
	b.follow("Table by table") // any link saves a rule that has been typed
	b.sees("Already loaded: users.bio")
	b.follow("Target")
	b.fill("category", "ODS")
	b.follow("Next: Review")
	b.sees("8 tables: 2 added, 6 changed")
	b.inspectTwice(phone, "edit-review")
	b.follow("Save and run")
	b.migrationEnds()
	require.Equal(s.t, []string{"Mine", "ODS"}, []string{s.job("shop-all.users").Spec.Category, s.job("shop-all.cards").Spec.Category})
	require.Equal(s.t, []string{"1"}, s.download("ods_cards", false))

	b.sees("still holds old values of: ods_users.bio")
	b.follow("Rebuild 1 table")
	b.until(`!document.querySelector("[data-live]")`)
	require.NotContains(s.t, s.download("ods_users", true)[0], "old bio")

	b.open("/connections/shop/edit")
	b.fill("protect", "users.name")
	b.follow("Save")
	b.sees("keep their old values in MaxCompute: ods_users.name")
}
