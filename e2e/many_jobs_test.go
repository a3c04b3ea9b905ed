package e2e

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

func TestAnEditorLinksASQLJobAndTakesOverManyJobs(t *testing.T) {
	s := newSite(t)
	s.shop.Exec(t, usersTable)
	s.connect()
	s.apply(`jobs:
- {name: users, mode: replace, source: {connection: shop, table: users}, target: {connection: warehouse, table: ods_users}}
- {name: spare, mode: replace, source: {connection: shop, table: users}, target: {connection: warehouse, table: ods_spare}}`)
	s.run("users", app.RunRequest{})
	s.run("spare", app.RunRequest{})
	s.project.Exec(t, "CREATE TABLE totals (n BIGINT);")
	b := s.signIn(models.Editor)

	b.open("/new/job?mode=sql")
	b.fill("name", "totals", "sql", "INSERT INTO totals SELECT SUM(missing) FROM ods_users WHERE 0 NOT IN (SELECT n FROM totals);")
	b.sees("filled by users", "It does not wait for users")
	b.press("Check the SQL")
	b.sees("Refused", "missing")
	b.inspect("job-sql-checked")
	b.press("Run after them")
	b.press("Wait for the previous date")
	b.fill("sql", "INSERT INTO totals SELECT COUNT(*) FROM ods_users;")
	b.press("Check the SQL")
	b.sees("Accepted")
	require.Empty(t, s.project.Query(t, "SELECT n FROM totals;"))
	b.follow("Review")
	b.follow("Save")
	totals := s.job("totals").Spec
	require.Equal(t, []any{spec.Names{"users"}, true}, []any{totals.After, totals.AfterPrevious})

	b.open("/jobs/users/backfill?from=2024-03-01&to=2024-03-02")
	b.sees("4 runs will be made", "It also runs 1 job downstream: totals.")
	b.inspect("backfill-followers")
	b.click(field("with_followers"))
	b.follow("Show the dates")
	b.sees("2 runs will be made")
	s.run("totals", app.RunRequest{})
	b.open("/catalog/tables/warehouse.totals/lineage")
	b.sees("Its SQL reads", "ods_users")

	b.open("/jobs")
	b.click("[name=jobs][value=users]")
	b.fill("search", "tot")
	b.until(`!document.querySelector("[type=checkbox][value=users]")`)
	b.press("Tick this page")
	b.sees("2 ticked")
	b.inspect("jobs-ticked")
	b.follow("Change many jobs")
	b.fill("action", "reassign")
	b.fill("owner", "editor")
	b.follow("Preview")
	b.sees("2 jobs will get the owner editor.")
	b.inspect("bulk-preview")
	b.follow("Change the owner: 2 jobs")
	b.sees("Done for 2 jobs.")
	require.Empty(t, s.job("spare").Owner)

	b.open("/")
	b.sees("3 of 3 jobs loaded.")
	b.follow("Mine")
	b.sees("2 of 2 jobs loaded.")
	b.inspect("overview-mine")

	b.followAt(`form[action="/language"] button`)
	b.do(chromedp.EmulateViewport(390, 800))
	b.open("/bulk?action=delete&jobs=users&jobs=spare")
	b.sees("将删除 1 个任务", "1 个任务被跳过")
	b.inspect("bulk-delete-zh-phone")
	b.open("/jobs/totals/edit")
	b.sees("由 users 产出")
	b.inspect("job-sql-zh-phone")
}
