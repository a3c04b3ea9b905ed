package upgrade

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/maxsync/maxsync/alert"
	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/catalog"
	"github.com/maxsync/maxsync/app/overview"
	"github.com/maxsync/maxsync/app/services"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// reading collects, one fact per line, what the current code finds in an old release's install. The lines are compared with
// testdata/RELEASE.txt, so you can add new kinds of line, but must not reword existing ones.
type reading struct {
	release
	app   *services.Set
	db    *models.DB
	ctx   context.Context
	tx    *gorm.DB
	lines []string
}

func (r release) facts() []string {
	db, runs := r.open()
	f := &reading{release: r, app: services.New(app.New(db, runs)), db: db, ctx: app.AsOperator(r.Context()), tx: db.Read(r.Context())}
	for _, read := range []func(){f.secrets, f.people, f.jobs, f.runs, f.migrations, f.catalog} {
		read()
	}
	return f.lines
}

func (f *reading) add(format string, args ...any) {
	f.lines = append(f.lines, strings.TrimSpace(fmt.Sprintf(format, args...)))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (f *reading) secrets() {
	f.add("mask key: %s", f.db.MaskKey)
	for _, saved := range must(f.app.Connections().All(f.ctx)) {
		c := must(f.db.Decrypt(saved))
		f.add("connection %s: %s in %s, protects %v, secret %q", c.Name, c.Type, c.Timezone, []string(c.Protect),
			c.Password+c.AccessKeySecret)
		f.add("connection %s: imported %t", c.Name, saved.Imported)
	}
	for _, channel := range must(f.app.Alerts().List(f.ctx)) {
		// The upgrade subscribes every channel that gets failure alerts to these topics too.
		added := []alert.Topic{alert.Shrinkage, alert.CheckWarning}
		for _, topic := range added {
			require.Equal(f, slices.Contains(channel.Topics, alert.Failure), slices.Contains(channel.Topics, topic))
		}
		topics := slices.DeleteFunc(channel.Topics, func(topic alert.Topic) bool { return slices.Contains(added, topic) })
		f.add("channel %s: %s in %s for %v, %d pending, %s", channel.Name, channel.Kind, channel.Lang, topics, channel.Pending,
			must(f.db.Unseal(channel.Sealed, "alert channel")))
	}
	for _, pending := range all[models.PendingAlert](f.release, f.tx) {
		f.add("alert %d: %s of %s. %s", pending.ID, pending.Event.Topic, pending.Event.Job, pending.Event.Cause)
	}
}

func (f *reading) people() {
	for _, person := range must(f.app.People().List(f.ctx, app.Query{})).Items {
		_, err := f.app.People().SignIn(f.ctx, person.Login, Password)
		f.add("person %s: %s, has the password %t", person.Login, person.Role, err == nil)
	}
	for _, invitation := range must(f.app.Links().Invitations(f.ctx)) {
		person := must(f.app.Tokens().Authenticate(f.ctx, invitation.Note))
		f.add("invitation as %s, noting a token of %s as %s", invitation.Role, person.Login, person.Role)
	}
	for _, entry := range must(f.app.Audit().List(f.ctx, app.AuditQuery{Area: app.AreaMigration})).Items {
		f.add("audit %d: %s, %s: %s", entry.ID, entry.Actor, entry.Subject, entry.Summary)
	}
}

func (f *reading) jobs() {
	for _, job := range must(f.app.Jobs().List(f.ctx, app.JobQuery{})).Items {
		require.NoError(f, job.Spec.Validate(), job.Name)
		versions := must(f.app.Jobs().Versions(f.ctx, job.Name, 1)).Items
		f.add("job %s: %s into %q, schedule %q, after %v, paused %t, %d versions", job.Name, job.Spec.Mode, job.Spec.Target.Table, job.Spec.Schedule,
			[]string(job.Spec.After), job.Paused, len(versions))
		for _, change := range job.Changes {
			f.add("job %s: column %s is %s", job.Name, change.Column, change.Kind)
		}
		target := job.State.Target
		if !target.Progress.Watermark.IsZero() {
			f.add("job %s: watermark %s", job.Name, target.Progress.Watermark.UTC().Format(time.RFC3339))
		}
		if target.Progress.LoadedUntil != 0 {
			f.add("job %s: loaded until %d", job.Name, target.Progress.LoadedUntil)
		}
		for _, receipt := range target.Journal.Ledger.Receipts[""] {
			f.add("job %s: holds %s, with %d rows", job.Name, receipt.Name, receipt.Rows)
		}
	}
	for _, upload := range must(f.app.Uploads().List(f.ctx)) {
		f.add("upload %s: %d bytes from %s", upload.Name, upload.Bytes, upload.Person)
	}
}

func (f *reading) runs() {
	for _, run := range slices.Backward(must(f.app.Runs().List(f.ctx, app.RunQuery{})).Items) {
		log := must(f.app.Runs().Log(f.ctx, run.ID, app.LogQuery{})).Lines
		f.add("run %d: %s of %s for %s, %s, %d rows, %d lines, %d statements. %s", run.ID, run.Task, run.Job.Name, run.BusinessDate, run.Status,
			run.RowsWritten, len(log), must(f.app.Runs().Statements(f.ctx, run.ID, 0, app.Query{})).Total, run.Reason)
		if run.Error != nil {
			f.add("run %d: %s fault: %s", run.ID, run.Error.Kind, run.Error.Message)
		}
		if run.ID == 1 {
			f.add("run %d: begins %q, and ends %q", run.ID, log[0].Message, log[len(log)-1].Message.In(i18n.Chinese))
		}
		for _, reject := range must(f.app.Runs().Rejects(f.ctx, run.ID, 0, app.Query{})).Items {
			f.add("run %d: rejected %s at %s: %s", run.ID, reject.Key, reject.Column, reject.Reason)
		}
	}
	for _, day := range must(f.app.Days().Totals(f.ctx, overview.DateRange{Days: 1})) {
		f.add("date %s: %d rows", day.Date, day.RowsWritten)
	}
}

func (f *reading) migrations() {
	exported := must(f.app.Files().Export(f.ctx))
	require.NoError(f, exported.Validate())
	for _, definition := range exported.Migrations {
		saved := must(f.app.Migrations().Get(f.ctx, definition.Name))
		f.add("migration %s: %d of %d tables loaded, %d rows, %d overrides",
			saved.Name, saved.Counts[models.Succeeded], saved.Total, saved.Rows, len(definition.Overrides))
	}
	for _, row := range must(f.app.Drafts().All(f.ctx)) {
		for _, table := range must(f.app.Drafts().Get(f.ctx, row.ID)).Plan.Tables {
			f.add("draft %s: %s into %s", row.Spec.Name, table.Name, table.Job.Target.Table)
		}
	}
}

func (f *reading) catalog() {
	owner := app.WithPerson(f.ctx, must(f.app.People().Get(f.ctx, "demo")))
	for _, category := range must(f.app.Categories().All(owner)) {
		f.add("category %s: %d tables, rules %v", category.Path, category.Tables, must(f.app.Categories().ByID(owner, category.ID)).Rules)
	}
	for _, search := range []string{"订单金额", "one row", "ods_"} {
		for _, found := range must(f.app.Catalog().List(owner, catalog.TableQuery{Query: app.Query{Search: search}})).Items {
			table := must(f.app.Catalog().Get(owner, found.FullName()))
			f.add("search %s: %s, %d columns, owner %q, tags %v, starred %t, filled by %s", search, table.FullName(), len(table.Shape.Columns),
				table.AssignedOwner, table.Tags, table.Favourite, table.Lineage[0].Job)
		}
	}
	for _, query := range must(f.app.Queries().Recent(owner)) {
		f.add("query %s: %s", query.SQL, query.Status)
	}
}
