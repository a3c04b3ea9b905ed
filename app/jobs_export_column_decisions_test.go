package app_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/internal/apptest"
	"github.com/maxsync/maxsync/internal/mongotest"
	"github.com/maxsync/maxsync/models"
)

// ignoresSSN adds two columns to the table t: ssn, which the job is told to ignore, and age, which waits for a decision.
func ignoresSSN(t *testing.T, c apptest.Connected, job string) {
	c.Shop.Exec(t, "ALTER TABLE t ADD ssn TEXT, ADD age INT")
	c.Ends(job, engine.Result{
		ChangesKnown: true, Changes: []plan.ColumnChange{{Column: "ssn", Kind: plan.Added}, {Column: "age", Kind: plan.Added}},
	}, nil)
	c.Run(job, "")
	require.NoError(t, c.Jobs().Decide(c.Ctx, job, plan.Decision{Column: "ssn", Action: plan.Ignore}))
}

func reads(t *testing.T, c apptest.Connected, job string) string {
	review, err := c.Jobs().Plan(c.Ctx, job, "")
	require.NoError(t, err)
	require.NotEmpty(t, review.Select)
	return review.Select
}

func TestAnIgnoredColumnStaysOut(t *testing.T) {
	for name, event := range map[string]func(*testing.T, apptest.Connected) (job string){
		"of a job that turns to a replica": func(t *testing.T, c apptest.Connected) string {
			replica := c.Shop.Connection("UTC")
			replica.Name = "replica"
			job, err := c.Jobs().Get(c.Ctx, "users")
			require.NoError(t, err)
			job.Spec.Source.Connection = "replica"
			_, err = c.Files().Apply(c.Ctx, spec.File{Connections: []spec.Connection{replica}, Jobs: []spec.Job{job.Spec}})
			require.NoError(t, err)
			require.NotContains(t, reads(t, c, "users"), "`age`", "nobody has approved it")
			return "users"
		},
		"of a copy": func(t *testing.T, c apptest.Connected) string {
			_, err := c.Jobs().Copy(c.Ctx, "users", app.JobCopy{})
			require.NoError(t, err)
			return "users_copy"
		},
		"of a job made from an export": func(t *testing.T, c apptest.Connected) string {
			file, err := c.Files().Export(c.Ctx, "users")
			require.NoError(t, err)
			applied, err := c.Files().Apply(c.Ctx, spec.File{Jobs: file.Jobs})
			require.NoError(t, err)
			require.Equal(t, app.Unchanged, applied.Items[0].Effect)
			require.NoError(t, c.Jobs().Delete(c.Ctx, "users"))
			_, err = c.Files().Apply(c.Ctx, spec.File{Jobs: file.Jobs})
			require.NoError(t, err)
			return "users"
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := apptest.NewConnected(t)
			_, err := c.Apply(apptest.UsersJob)
			require.NoError(t, err)
			ignoresSSN(t, c, "users")
			require.NotContains(t, reads(t, c, event(t, c)), "ssn")
		})
	}
}

func TestAMigrationsExportKeepsAnIgnoredColumnOut(t *testing.T) {
	c := apptest.NewConnected(t)
	_, err := c.Apply(apptest.ShopMigration("[t]"))
	require.NoError(t, err)
	names, err := c.Jobs().Names(c.Ctx)
	require.NoError(t, err)
	ignoresSSN(t, c, names[0])
	file, err := c.Files().Export(c.Ctx, "all")
	require.NoError(t, err)

	other := apptest.NewConnected(t)
	other.Shop.Exec(t, "ALTER TABLE t ADD ssn TEXT")
	_, err = other.Files().Apply(other.Ctx, spec.File{Migrations: file.Migrations})
	require.NoError(t, err)
	require.NotContains(t, reads(t, other, names[0]), "ssn")
}

func TestAnIgnoredFieldTakesNoOtherWithItFromACopyOrExport(t *testing.T) {
	c := apptest.NewConnected(t)
	server, err := mongotest.Start(mongotest.Options{})
	require.NoError(t, err)
	defer server.Close()
	db, err := server.NewDatabase(t.Context())
	require.NoError(t, err)
	db.Insert(t, "carts", `{"_id": 1, "user": {"name": "nested"}, "items": [{"name": "inside"}], "pin": "LEAK"}`)
	_, err = c.Files().Apply(c.Ctx, spec.File{Connections: []spec.Connection{db.Connection("UTC")}})
	require.NoError(t, err)
	_, err = c.Apply("migrations: [{name: all, source: {connection: " + db.Name() + `, tables: [carts], exclude: [pin]}, target: {connection: warehouse, table: "ods_{table}"}}]`)
	require.NoError(t, err)
	_, err = c.Jobs().Copy(c.Ctx, "all.carts", app.JobCopy{Name: "own", Table: "own"})
	require.NoError(t, err)

	db.Insert(t, "carts", `{"_id": 2, "name": "LEAK", "age": "approved"}`)
	for _, job := range []string{"all.carts", "own"} {
		c.Ends(job, engine.Result{
			ChangesKnown: true,
			Changes:      []plan.ColumnChange{{Column: "name", Kind: plan.Added}, {Column: "age", Kind: plan.Added}},
		}, nil)
		c.Run(job, "")
		require.NoError(t, c.Jobs().Decide(c.Ctx, job, plan.Decision{Column: "name", Action: plan.Ignore},
			plan.Decision{Column: "age", Action: plan.Approve}))
	}
	_, err = c.Jobs().Copy(c.Ctx, "own", app.JobCopy{})
	require.NoError(t, err)
	file, err := c.Files().Export(c.Ctx)
	require.NoError(t, err)
	applied, err := c.Files().Apply(c.Ctx, spec.File{Jobs: file.Jobs[:1]})
	require.NoError(t, err)
	require.Equal(t, app.Unchanged, applied.Items[0].Effect)

	other := apptest.NewConnected(t)
	_, err = other.Files().Apply(other.Ctx, spec.File{
		Connections: []spec.Connection{db.Connection("UTC")}, Jobs: file.Jobs, Migrations: file.Migrations,
	})
	require.NoError(t, err)
	for _, rows := range []string{c.Preview("own_copy"), other.Preview("own"), other.Preview("all.carts")} {
		require.NotContains(t, rows, "LEAK")
		for _, kept := range []string{"nested", "inside", "approved"} {
			require.Contains(t, rows, kept)
		}
	}
}

func TestACopyOfAFileJobListsTheColumnsThatItWasLeftWith(t *testing.T) {
	copied := app.PortableDefinition(models.Job{
		Spec:   spec.Job{Source: spec.Source{Exclude: spec.ColumnPatterns{"pin"}}, NewColumns: spec.FollowNewColumns},
		Source: &models.Connection{Type: spec.Upload, Spec: spec.Connection{Protect: spec.ColumnPatterns{"card"}}},
		Approvals: plan.Approvals{Baseline: []string{"id", "old", "gone", "pin", "card"}, Decisions: []plan.Decision{
			{Column: "name", Action: plan.Ignore}, {Column: "old", Action: plan.FollowRename, NewName: "new"},
			{Column: "gone", Action: plan.FillWithNull}, {Column: "age", Action: plan.Approve},
		}},
	})
	require.Equal(t, []spec.Column{{Name: "id"}, {Name: "new"}, {Name: "age"}}, copied.Source.Columns)
	require.Equal(t, spec.ColumnPatterns{"pin"}, copied.Source.Exclude)
	require.Empty(t, copied.NewColumns)
}

func TestAMaskFollowsARenamedColumnToACopyAndAReplica(t *testing.T) {
	c := apptest.NewConnected(t)
	c.Shop.Exec(t, "CREATE TABLE people (id INT, phone TEXT, mail TEXT); INSERT INTO people VALUES (1, '13800001111', 'a@b')")
	_, err := c.Apply("jobs: [{name: people, mode: replace, source: {connection: shop, table: people, mask: {phone: hash}}, target: {connection: warehouse, table: people}}]")
	require.NoError(t, err)
	c.Shop.Exec(t, "ALTER TABLE people CHANGE phone mobile TEXT, CHANGE mail address TEXT")
	c.Ends("people", engine.Result{
		ChangesKnown: true,
		Changes:      []plan.ColumnChange{{Column: "phone", Kind: plan.Gone}, {Column: "mail", Kind: plan.Gone}},
	}, nil)
	c.Run("people", "")
	for old, renamed := range map[string]string{"phone": "mobile", "mail": "address"} {
		require.NoError(t, c.Jobs().Decide(c.Ctx, "people", plan.Decision{Column: old, Action: plan.FollowRename, NewName: renamed}))
	}
	job, err := c.Jobs().Get(c.Ctx, "people")
	require.NoError(t, err)
	job.Spec.Source.Exclude = spec.ColumnPatterns{"mail"}
	_, err = c.Files().Apply(c.Ctx, spec.File{Jobs: []spec.Job{job.Spec}})
	require.NoError(t, err)

	_, err = c.Jobs().Copy(c.Ctx, "people", app.JobCopy{})
	require.NoError(t, err)
	replica := c.Shop.Connection("UTC")
	replica.Name, job.Spec.Source.Connection = "replica", "replica"
	_, err = c.Files().Apply(c.Ctx, spec.File{Connections: []spec.Connection{replica}, Jobs: []spec.Job{job.Spec}})
	require.NoError(t, err)

	for name, target := range map[string]string{"people": "phone", "people_copy": "mobile"} {
		t.Run(name, func(t *testing.T) {
			review, err := c.Jobs().Plan(c.Ctx, name, "")
			require.NoError(t, err)
			require.Equal(t, []engine.ReviewColumn{
				{Source: "mobile", SourceType: "text", Target: target, TargetType: "STRING", Mask: spec.Hash},
			}, review.Columns[1:])
		})
	}
}
