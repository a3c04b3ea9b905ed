package e2e

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/runner"
)

func (s *site) streamBecomes(job string, reached func(app.Stream) bool) {
	s.t.Helper()
	require.Eventually(s.t, func() bool {
		stream, err := s.App.Streams().Of(s.operator, s.job(job))
		return err == nil && reached(stream)
	}, waitTimeout, 20*time.Millisecond)
}

func TestOneSwitchMakesAStreamThatCanBeWatchedAndPaused(t *testing.T) {
	t.Parallel()
	s := newTunedSite(t, func(r *runner.Runner) { r.Latency = 200 * time.Millisecond })
	s.shop.Exec(t, usersTable+"; CREATE TABLE tags (name VARCHAR(9)); CREATE TABLE cities (id INT PRIMARY KEY)")
	s.shop.AllowBinlog(t)
	s.connect()
	b := s.signIn(models.Editor)
	isCurrent := func(stream app.Stream) bool { return stream.State == app.StreamCurrent && stream.Waiting == 0 }

	b.part("the job form", func(t *testing.T, b *browser) {
		b.followAt(`nav a[href="/streams"]`)
		b.sees("Nothing syncs in real time yet")
		b.open("/new/job")
		b.fill("source.table", "users")
		b.click(field("changes"))
		b.sees("changed rows cost no SQL instance")
		b.click(field("target.delta"))
		b.sees("up to 1,440 SQL instances a day")
		b.fill("latency", "1m")
		b.sees("up to 4,320 SQL instances a day")
		b.click(field("target.delta"))
		b.sees("changed rows cost no SQL instance")
		b.press("Remove it too")
		b.shot("real-time-form")
		b.follow("Review")
		b.sees("From the binlog, within 1m", "PRIMARY KEY", "00:30")
		b.follow("Save and run")
		b.runEnds(models.Succeeded)
		s.requireUsersEqual()
	})

	b.part("the wizard", func(t *testing.T, b *browser) {
		b.open(s.beginDraft("shop") + "/strategy")
		b.sees("Sync in real time")
		b.follow("Sync in real time")
		b.sees("On for 2 of 3 tables")
		b.press("Remove it too")
		b.shot("real-time-wizard")
		b.followAt("button[value=next]")
		b.sees("The real-time targets are Delta tables")
		b.fill("target.table", "rt_{table}", "latency", "10m")
		b.click(field("target.delta"))
		b.sees("up to 864 SQL instances a day in all")
		b.click(field("target.delta"))
		b.sees("The real-time targets are Delta tables")
		b.shot("real-time-targets")
		b.followAt("button[value=next]")
		b.follow("Save")
		job := s.job("shop.cities").Spec
		require.Equal(t, []any{spec.Binlog, spec.Duration(10 * time.Minute), true}, []any{job.Changes, job.Latency, job.Target.Delta})
	})

	b.part("the page", func(t *testing.T, b *browser) {
		s.streamBecomes("users", isCurrent)
		b.followAt(`nav a[href="/streams"]`)
		require.Contains(t, b.text(`[data-stream="users"]`), "Keeping up")
		b.followAt(`[data-stream="users"] button`)
		b.sees("Paused users.")
		s.shop.Exec(t, "UPDATE users SET name = 'live' WHERE uid < 3")
		s.streamBecomes("users", func(stream app.Stream) bool { return stream.Waiting == 2 })
		b.open("/jobs/users")
		require.Contains(t, b.text("#stream"), "Paused")
		b.followAt("#stream button")
		s.streamBecomes("users", isCurrent)
		s.requireUsersEqual()
		b.open("/jobs/users")
		b.sees("Complete up to")
		b.shot("stream-job")
		b.followAt(`nav a[href="/streams"]`)
		b.until(`document.querySelector(".chart .bar")`)
		b.shot("streams")
		s.shop.Exec(t, "TRUNCATE users")
		s.streamBecomes("users", func(stream app.Stream) bool { return stream.State == app.StreamFailing })
		b.open("/")
		b.sees("Needs attention", "Real-time sync is failing")
		b.shot("stream-failing")
		b.followAt(`nav a[href="/streams"]`)
		b.follow("Pause 3")
		b.sees("Resume 3")
		require.True(t, s.job("shop.cities").Paused)
	})
}
