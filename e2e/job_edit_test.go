package e2e

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

const jobsFromAFile = `
jobs:
  - name: new
    description: "two\nlines"
    source:
      connection: shop
      shards: [order_00, order_01]
      shard_column: shard
      where: |
        status <> 9
          AND id > ${floor}
      columns: [{name: note, as: remark, type: VARCHAR(80)}, id, email, made, changed, {name: status, type: DATETIME, unit: yyyymmdd}]
      exclude: [phone, "*_token", gone_long_ago]
      mask: {email: "keep:2,2", "*card*": hash}
      zero_dates: "null"
      charsets: {"*": utf-8, note: gbk}
    target: {connection: warehouse, table: ods_orders, lifecycle: 400}
    mode: merge
    key: [id]
    created: {column: made, unit: seconds}
    updated: {column: changed}
    deletes: keep
    partition_by: {column: ds, period: month}
    overlap: 90m
    reread_days: 0
    retries: 0
    skip_key_check: true
    max_reject_percent: 0.5
    compression: snappy
    params: {floor: "0"}
    schedule: "*/15 1-3 * * 1-5"
    after: [second, first]
    paused: true
    category: Sales/Orders
  - {name: first, mode: sql, sql: "SELECT 1;\n", target: {connection: warehouse}, schedule: "5 4 * * 0"}
  - {name: second, mode: auto, deletes: remove, source: {connection: shop, table: order_00}, target: {connection: warehouse, table: second}}
`

func TestAnEditLosesNothing(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.shop.Exec(t, `
		CREATE TABLE order_00 (id INT PRIMARY KEY, status INT, note TEXT, phone TEXT, email TEXT, api_token TEXT,
			made INT, changed DATETIME);
		INSERT INTO order_00 (id, made, changed) VALUES (1, 1710000000, '2024-03-10');
		CREATE TABLE order_01 LIKE order_00`)
	s.connect()
	s.apply(jobsFromAFile)
	b := s.signIn(models.Editor)
	for _, name := range []string{"new", "first", "second"} {
		want := s.job(name).Spec
		want.Deadline = spec.Duration(2 * time.Hour)
		b.open("/jobs/" + name + "/edit")
		b.fill("deadline", "2h")
		b.shot("job-edit-" + name)
		b.follow("Review")
		b.follow("Back to the form")
		b.follow("Save")
		require.Equal(t, want, s.job(name).Spec, b.text("main"))
	}

	b.follow("Versions")
	b.sees("+ deadline: 2h")
	b.follow("Restore")
	require.Zero(t, s.job("second").Spec.Deadline)
}

func (s *site) withUsersJob(settings string) *browser {
	s.shop.Exec(s.t, usersTable)
	s.connect()
	s.apply(`jobs: [{name: users, source: {connection: shop, table: users}, target: {connection: warehouse, table: ods_users}, ` + settings + `}]`)
	return s.signIn(models.Editor)
}

func TestARunAsksBeforeItEmptiesTheTarget(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	b := s.withUsersJob("mode: replace")
	s.run("users", app.RunRequest{})
	s.shop.Exec(t, "DELETE FROM users")
	b.open(s.run("users", app.RunRequest{}))
	b.sees("Needs a decision")
	b.shot("run-consent")
	require.Len(t, s.project.Query(t, "SELECT uid FROM ods_users"), 5)
	b.follow("Empty the target")
	b.runEnds(models.Succeeded)
	require.Empty(t, s.project.Query(t, "SELECT uid FROM ods_users"))
}

func TestAppendingADateTwiceNeedsConsent(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	b := s.withUsersJob("mode: append")
	b.open(s.run("users", app.RunRequest{}))
	b.follow("Run again")
	b.follow("Add the rows again")
	b.runEnds(models.Succeeded)
	require.Len(t, s.project.Query(t, "SELECT uid FROM ods_users"), 10)
}

func TestFollowingARenamedColumn(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	b := s.withUsersJob("mode: replace")
	s.run("users", app.RunRequest{})
	s.shop.Exec(t, "ALTER TABLE users CHANGE name nickname VARCHAR(30); UPDATE users SET nickname = 'renamed'")
	b.open(s.run("users", app.RunRequest{}))
	b.follow("Decide about the column")
	b.shot("job-column-changes")
	b.follow("It is now called nickname")
	b.follow("Run")
	b.runEnds(models.Succeeded)
	require.Equal(t, [][]string{{"renamed"}}, s.project.Query(t, "SELECT DISTINCT name FROM ods_users"))
}

func TestBackfillIsPreviewedFirst(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	b := s.withUsersJob("mode: window, created: {column: created_at, unit: seconds}")
	s.run("users", app.RunRequest{Date: "20240310"})
	b.open("/jobs/users/backfill")
	b.fill("from", "2024-03-10", "to", "2024-03-12")
	b.follow("Show the dates")
	b.sees("2 runs will be made")
	b.shot("backfill")
	b.follow("Start the backfill")
	b.until(`document.querySelectorAll("tbody .pill.tone-good").length === 2`)
	require.Equal(t, [][]string{{"4"}}, s.project.Query(t, "SELECT uid FROM ods_users WHERE pt = '20240311'"))
}

func TestEditingWhileTheSourceRefuses(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	b := s.withUsersJob("mode: merge, deletes: keep, key: [uid, name], updated: {column: updated_at, unit: seconds}")
	want := s.job("users").Spec
	want.Description = "changed"
	shop := s.shop.Connection(zone)
	shop.Name, shop.Password = "shop", "out of date"
	_, err := s.App.Files().Apply(s.operator, spec.File{Connections: []spec.Connection{shop}})
	require.NoError(t, err)

	b.open("/jobs/users/edit")
	b.sees("MySQL refused the user")
	b.fill("description", "changed")
	b.follow("Save")
	b.sees("could not be checked")
	require.Equal(t, want, s.job("users").Spec)
}

func TestMakingAndCopyingASQLJob(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	b := s.withUsersJob("mode: replace")
	b.open("/new/job")
	b.press("The result of my SQL")
	b.fill("sql", "CREATE TABLE counts AS SELECT COUNT(*) AS n, '${bizdate}' AS dt FROM ods_users;", "name", "counts")
	b.press("Dependencies")
	b.click(`[name=after][value=users]`)
	b.follow("Review")
	b.follow("Save")
	b.open("/jobs/users/run")
	b.fill("date", "2024-03-10")
	b.click(field("downstream"))
	b.follow("Run")
	b.open("/runs/2")
	b.runEnds(models.Succeeded)
	require.Equal(t, [][]string{{"5", "20240310"}}, s.project.Query(t, "SELECT n, dt FROM counts"))

	b.open("/jobs/counts")
	b.press("More")
	b.shot("job-menu")
	b.follow("Make a copy")
	b.follow("Review")
	b.follow("Save")
	require.Equal(t, s.job("counts").Spec.SQL, s.job("counts_copy").Spec.SQL)
	b.press("More")
	b.follow("Delete")
	b.sees("counts_copy has been deleted.")
}
