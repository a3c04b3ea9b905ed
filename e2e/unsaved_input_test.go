package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/access"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

const (
	outdatedNote  = "Someone changed this while you had it open"
	collisionNote = "These were also changed elsewhere"
)

// edit saves a change to a job directly, as if another user had edited it while the browser has the form open.
func (s *site) edit(name string, change func(*spec.Job)) {
	s.t.Helper()
	job := s.job(name)
	change(&job.Spec)
	_, err := s.App.Jobs().Save(s.operator, app.JobEdit{Name: name, Version: job.Version, Definition: job.Spec})
	require.NoError(s.t, err)
}

func TestTheJobFormLosesNothing(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.shop.Exec(t, usersTable)
	s.connect()
	s.apply(`jobs: [{name: users, mode: replace, source: {connection: shop, table: users}, target: {connection: warehouse, table: ods_users}}]`)
	b := s.withPassword("mei", models.Editor)

	b.part("Back from Review, and signing in there", func(t *testing.T, b *browser) {
		b.open("/new/job")
		b.fill("source.table", "users", "name", "second", "target.table", "second")
		b.click("[name=mode][value=merge]")
		b.press("Keep it")
		b.click(`[data-row^="name"] [data-move-row=up]`)
		b.follow("Review")
		b.back()
		b.holds("name", "second", "created.column", "created_at")
		b.inspect("kept-restored")
		b.follow("Review")
		b.follow("Back to the form")
		b.fill("description", "typed later")
		b.reload()
		b.follow("Review")
		s.endSessions("mei")
		b.follow("Save")
		b.signInAgain("mei")
		b.follow("Review")
		b.follow("Save")
		job := s.job("second").Spec
		require.Equal(t, []any{spec.Merge, spec.KeepDeleted, "typed later", "name"},
			[]any{job.Mode, job.Deletes, job.Description, job.Source.Columns[0].Name})
		b.open("/new/job")
		b.holds("name", "")
	})
	b.part("a form too long for a stranger to send", func(_ *testing.T, b *browser) {
		long := strings.Repeat("long ", 20_000)
		b.open("/jobs/users/edit")
		b.fill("description", long)
		s.endSessions("mei")
		b.follow("Save")
		b.signInAgain("mei")
		b.holds("description", long)
		b.follow("Discard it")
	})
	b.part("a pause", func(t *testing.T, b *browser) {
		b.open("/jobs/users/edit")
		b.fill("description", "mine")
		require.NoError(t, s.App.Jobs().SetPaused(s.operator, "users", true))
		b.follow("Save")
		b.sees(outdatedNote)
		b.lacks(collisionNote)
		b.follow("Save")
		job := s.job("users").Spec
		require.Equal(t, []any{"mine", true}, []any{job.Description, job.Paused})
	})
	b.part("an edit of other fields and the same", func(t *testing.T, b *browser) {
		b.open("/jobs/users/edit")
		b.fill("description", "mine again", "deadline", "2h", "target.partition", "pt=a")
		b.click(`[data-row^="name"] [type=checkbox]`)
		b.follow("Review")
		// Every column moves to another place in the list.
		s.shop.Exec(t, "ALTER TABLE users ADD first_of_all INT FIRST")
		s.edit("users", func(job *spec.Job) {
			job.Description, job.Deadline, job.Parallelism = "theirs", spec.Duration(3600e9), 3
			job.Source.Exclude = spec.ColumnPatterns{"updated_at"}
		})
		b.follow("Save")
		b.sees(outdatedNote, collisionNote, "theirs")
		b.inspect("kept-collision")
		b.followAt(`form[action="/language"] button`)
		b.sees("theirs")
		b.inspect("kept-collision-zh")
		b.followAt(`form[action="/language"] button`)
		b.click(`//*[@id="kept"]//li[strong="Deadline"]/button`)
		b.holds("deadline", "1h", "description", "mine again")
		b.follow("Save")
		job := s.job("users").Spec
		require.Equal(t, []any{"mine again", "1h", 3, "pt=a"},
			[]any{job.Description, job.Deadline.String(), job.Parallelism, job.Target.Partition})
		require.ElementsMatch(t, []string{"name", "updated_at"}, job.Source.Exclude)
	})
	b.part("an edit that takes a field away", func(_ *testing.T, b *browser) {
		b.open("/jobs/second/edit")
		b.fill("partition_by.column", "day_of")
		s.edit("second", func(job *spec.Job) {
			*job = spec.Job{Name: "renamed", Mode: spec.Replace, Source: job.Source, Target: job.Target}
		})
		b.follow("Save")
		b.holds("name", "renamed")
		b.sees(outdatedNote, "no longer has a place", "day_of")
	})
	b.part("someone else at the same browser", func(t *testing.T, b *browser) {
		invitation, err := s.App.Links().Invite(s.operator, models.Editor, "")
		require.NoError(t, err)
		token := strings.TrimPrefix(invitation.Path, access.LinkPath)
		_, err = s.App.Links().Use(t.Context(), token, access.Account{Login: "li", Password: password})
		require.NoError(t, err)
		b.open("/new/query")
		b.fill("sql", "SELECT 'private'")
		s.endSessions("mei")
		b.follow("Run the query")
		b.signInAgain("li")
		b.holds("sql", "")
		b.back()
		b.back()
		b.holds("sql", "")
		b.fill("sql", "SELECT 'private too'")
		b.followAt(`form[action="/sign-out"] button`)
		require.NotContains(t, eval[string](b, "JSON.stringify(sessionStorage)"), "private")
	})
}

func TestTwoPeopleEditOneForm(t *testing.T) {
	t.Parallel()
	s := formsSite(t)
	mine, theirs := s.signIn(models.Admin), s.withPassword("li", models.Admin)
	_, err := s.App.Categories().Create(s.operator, "Above")
	require.NoError(t, err)
	theirs.open("/new/alert?kind=email")
	theirs.fill("name", "ops", "server", "127.0.0.1:1", "from", "a@example.com", "to", "b@example.com")
	theirs.follow("Save")
	// Both users change the field named by shared, appending 1 or 2 to value. Only the second user changes the field named by
	// other.
	for _, c := range []struct{ path, shared, value, other, otherValue, send string }{
		{"/connections/shop/edit", "max_connections", "1", "protect", "x", "Save"},
		{"/admin/alerts/1", "name", "ops", "from", "c@example.com", "Save"},
		{"/catalog/tables/warehouse.ods_users/notes", "description", "text", "owner", "li", "Save"},
		{"/catalog/categories/3/edit", "name", "Shop", "parent", "Above", "Save"},
		{"/migration-drafts/1/target", "target.table", "t_{table}_", "deadline", "2h", ""},
	} {
		mine.part(c.path, func(_ *testing.T, b *browser) {
			b.open(c.path)
			b.ready(field(c.shared))
			theirs.open(c.path)
			theirs.fill(c.shared, c.value+"2", c.other, c.otherValue)
			if c.send != "" {
				theirs.follow(c.send)
			}
			theirs.ready("main")
			b.fill(c.shared, c.value+"1")
			if c.send != "" {
				b.follow(c.send)
			}
			b.sees(outdatedNote, collisionNote, c.value+"2")
			b.holds(c.shared, c.value+"1", c.other, c.otherValue)
			if c.send == "" {
				c.send = "Rename"
			}
			b.follow(c.send)
			b.open(c.path)
			b.holds(c.shared, c.value+"1", c.other, c.otherValue)
			b.lacks(restoredNote)
		})
	}
}
