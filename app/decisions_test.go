package app

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/internal/mongotest"
	"github.com/maxsync/maxsync/models"
)

// ignoresSSN gives t the columns ssn, which a job is told to ignore, and age, which waits for a decision.
func (c connected) ignoresSSN(t *testing.T, job string) {
	c.shop.Exec(t, "ALTER TABLE t ADD ssn TEXT, ADD age INT")
	c.ends(job, engine.Result{ChangesKnown: true, Changes: []plan.ColumnChange{{Column: "ssn", Kind: plan.Added}, {Column: "age", Kind: plan.Added}}}, nil)
	c.run(job, "")
	require.NoError(t, c.Jobs().Decide(c.ctx, job, plan.Decision{Column: "ssn", Action: plan.Ignore}))
}

func (c connected) reads(t *testing.T, job string) string {
	review, err := c.Jobs().Plan(c.ctx, job, "")
	require.NoError(t, err)
	require.NotEmpty(t, review.Select)
	return review.Select
}

const usersJob = "jobs: [{name: users, mode: replace, source: {connection: shop, table: t}, target: {connection: warehouse, table: users}}]"

func TestAnIgnoredColumnStaysOut(t *testing.T) {
	for name, event := range map[string]func(*testing.T, connected) (job string){
		"of a job that turns to a replica": func(t *testing.T, c connected) string {
			replica := c.shop.Connection("UTC")
			replica.Name = "replica"
			job, err := c.Jobs().Get(c.ctx, "users")
			require.NoError(t, err)
			job.Spec.Source.Connection = "replica"
			_, err = c.Files().Apply(c.ctx, spec.File{Connections: []spec.Connection{replica}, Jobs: []spec.Job{job.Spec}})
			require.NoError(t, err)
			require.NotContains(t, c.reads(t, "users"), "`age`", "nobody has approved it")
			return "users"
		},
		"of a copy": func(t *testing.T, c connected) string {
			_, err := c.Jobs().Copy(c.ctx, "users", JobCopy{})
			require.NoError(t, err)
			return "users_copy"
		},
		"of a job made from an export": func(t *testing.T, c connected) string {
			file, err := c.Files().Export(c.ctx, "users")
			require.NoError(t, err)
			applied, err := c.Files().Apply(c.ctx, spec.File{Jobs: file.Jobs})
			require.NoError(t, err)
			require.Equal(t, Unchanged, applied.Items[0].Effect)
			require.NoError(t, c.Jobs().Delete(c.ctx, "users"))
			_, err = c.Files().Apply(c.ctx, spec.File{Jobs: file.Jobs})
			require.NoError(t, err)
			return "users"
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := newConnected(t)
			_, err := c.apply(usersJob)
			require.NoError(t, err)
			c.ignoresSSN(t, "users")
			require.NotContains(t, c.reads(t, event(t, c)), "ssn")
		})
	}
}

func TestAMigrationsExportKeepsAnIgnoredColumnOut(t *testing.T) {
	c := newConnected(t)
	_, err := c.apply(shopMigration("[t]"))
	require.NoError(t, err)
	names, err := c.Jobs().Names(c.ctx)
	require.NoError(t, err)
	c.ignoresSSN(t, names[0])
	file, err := c.Files().Export(c.ctx, "all")
	require.NoError(t, err)

	other := newConnected(t)
	other.shop.Exec(t, "ALTER TABLE t ADD ssn TEXT")
	_, err = other.Files().Apply(other.ctx, spec.File{Migrations: file.Migrations})
	require.NoError(t, err)
	require.NotContains(t, other.reads(t, names[0]), "ssn")
}

func TestAnIgnoredFieldTakesNoOtherWithItFromACopyOrExport(t *testing.T) {
	c := newConnected(t)
	server, err := mongotest.Start(mongotest.Options{})
	require.NoError(t, err)
	defer server.Close()
	db, err := server.NewDatabase(t.Context())
	require.NoError(t, err)
	db.Insert(t, "carts", `{"_id": 1, "user": {"name": "nested"}, "items": [{"name": "inside"}], "pin": "LEAK"}`)
	_, err = c.Files().Apply(c.ctx, spec.File{Connections: []spec.Connection{db.Connection("UTC")}})
	require.NoError(t, err)
	_, err = c.apply("migrations: [{name: all, source: {connection: " + db.Name() + `, tables: [carts], exclude: [pin]}, target: {connection: warehouse, table: "ods_{table}"}}]`)
	require.NoError(t, err)
	_, err = c.Jobs().Copy(c.ctx, "all.carts", JobCopy{Name: "own", Table: "own"})
	require.NoError(t, err)

	db.Insert(t, "carts", `{"_id": 2, "name": "LEAK", "age": "approved"}`)
	for _, job := range []string{"all.carts", "own"} {
		c.ends(job, engine.Result{ChangesKnown: true, Changes: []plan.ColumnChange{{Column: "name", Kind: plan.Added}, {Column: "age", Kind: plan.Added}}}, nil)
		c.run(job, "")
		require.NoError(t, c.Jobs().Decide(c.ctx, job, plan.Decision{Column: "name", Action: plan.Ignore}, plan.Decision{Column: "age", Action: plan.Approve}))
	}
	_, err = c.Jobs().Copy(c.ctx, "own", JobCopy{})
	require.NoError(t, err)
	file, err := c.Files().Export(c.ctx)
	require.NoError(t, err)
	applied, err := c.Files().Apply(c.ctx, spec.File{Jobs: file.Jobs[:1]})
	require.NoError(t, err)
	require.Equal(t, Unchanged, applied.Items[0].Effect)

	other := newConnected(t)
	_, err = other.Files().Apply(other.ctx, spec.File{Connections: []spec.Connection{db.Connection("UTC")}, Jobs: file.Jobs, Migrations: file.Migrations})
	require.NoError(t, err)
	for _, rows := range []string{c.preview("own_copy"), other.preview("own"), other.preview("all.carts")} {
		require.NotContains(t, rows, "LEAK")
		for _, kept := range []string{"nested", "inside", "approved"} {
			require.Contains(t, rows, kept)
		}
	}
}

func TestACopyOfAFileJobListsTheColumnsThatItWasLeftWith(t *testing.T) {
	copied := portable(models.Job{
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
