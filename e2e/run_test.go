package e2e

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/internal/mysqltest"
	"github.com/maxsync/maxsync/models"
)

func TestWatchingAndCancellingARun(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	b := s.withUsersJob("mode: replace, rate_limit: 20")
	s.shop.Exec(t, "INSERT INTO users (uid) SELECT n + 10 FROM "+mysqltest.Numbers(5000)+"; ANALYZE TABLE users")
	b.open("/jobs/users")
	b.follow("Run")
	b.until(`document.querySelector("progress")?.value > 0`)
	b.sees("rows/s", "Time left", "The job's rate limit")
	b.inspect("run-running")
	b.follow("Cancel the run")
	b.runEnds(models.Cancelled)

	first := b.text("#L1 > :last-child")
	require.Contains(t, eval[string](b, "fetch("+element(named("Download"))+".href).then(answer => answer.text())"), first)
	b.fill("search", "no line says this")
	b.sees("Nothing matches")
	b.follow("Clear the filters")
	b.followAt("#L1 a")
	require.Equal(t, first, b.text(":target > :last-child"))
}

func TestRebuildingWithoutAnExcludedColumn(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	b := s.withUsersJob("mode: merge, deletes: keep, created: {column: created_at, unit: seconds}, updated: {column: updated_at, unit: seconds}")
	s.run("users", app.RunRequest{})
	b.open("/jobs/users/edit")
	b.click(`[name="rows[name].copy"]`)
	b.follow("Review")
	b.follow("Save and run")
	b.runEnds(models.Succeeded)
	b.open("/jobs/users")
	b.sees("The target still holds old values of: name")
	b.follow("Rebuild")
	b.runEnds(models.Succeeded)
	rows := s.project.Query(t, "SELECT * FROM ods_users WHERE uid = 2")
	require.Len(t, rows, 1)
	require.NotContains(t, rows[0], "at midnight")
}

func TestWideningATargetThatTheSourceHasOutgrown(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	b := s.withUsersJob("mode: replace")
	s.run("users", app.RunRequest{})
	s.shop.Exec(t, "ALTER TABLE users MODIFY uid BIGINT UNSIGNED")
	s.run("users", app.RunRequest{})
	b.open("/jobs/users/edit")
	require.True(t, eval[bool](b, `document.querySelector('[name="rows[uid].copy"]').checked`))
	b.open("/jobs/users")
	b.sees("The column uid has become wider in the source: bigint")
	b.inspect("job-wider")
	chinese := s.signIn(models.Admin)
	chinese.followAt(`form[action="/language"] button`)
	chinese.open("/jobs/users")
	chinese.inspect("job-wider-zh")
	s.shop.Exec(t, "UPDATE users SET uid = 18000000000000000007 WHERE uid = 1")
	b.follow("Run")
	b.runEnds(models.Failed)
	b.follow("Decide about the column")
	b.follow("Widen the target")
	b.runEnds(models.Succeeded)
	s.run("users", app.RunRequest{})
	require.Len(t, s.project.Query(t, "SELECT uid FROM ods_users WHERE uid > 100"), 1)
	b.open("/jobs/users")
	require.NotContains(t, b.text("main"), "has become wider")
}
