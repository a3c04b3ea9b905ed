package migration_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/migration"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/internal/apptest"
)

func TestAMigrationRunsAfterAJobThatIsRenamed(t *testing.T) {
	c := apptest.NewConnected(t)
	file := apptest.ShopMigrationWith("[t, u]", "after: [users]")
	_, err := c.Apply(file)
	require.Len(t, fault.From(err).Fields, 1, "a missing job is named once, not for each table")
	_, err = c.Apply(apptest.UsersJob + "\n" + file)
	require.NoError(t, err)
	id, err := c.Drafts().Edit(c.Ctx, "all")
	require.NoError(t, err)

	upstream := c.Job("users")
	upstream.Spec.Name = "people"
	_, err = c.Jobs().Save(c.Ctx, app.JobEdit{Name: "users", Version: upstream.Version, Definition: upstream.Spec})
	require.NoError(t, err)
	exported, err := c.Files().Export(c.Ctx, "all")
	require.NoError(t, err)
	require.Equal(t, spec.Names{"people"}, exported.Migrations[0].After)
	require.Empty(t, exported.Migrations[0].Overrides)
	draft, err := c.Drafts().Get(c.Ctx, id)
	require.NoError(t, err)
	require.Equal(t, "2 tables: 0 added, 0 changed, 0 dropped.", draft.Plan.Tally().String())
}

func TestADraftThatTakesInAnEditMustBeReviewedAgain(t *testing.T) {
	c := apptest.NewConnected(t)
	_, err := c.Apply(apptest.ShopMigration("[t]"))
	require.NoError(t, err)
	id, err := c.Drafts().Edit(c.Ctx, "all")
	require.NoError(t, err)
	setRetries := func(retries int) migration.Draft {
		require.NoError(t, c.Drafts().Change(c.Ctx, id, func(m *spec.Migration) error { m.Retries = &retries; return nil }))
		draft, err := c.Drafts().Get(c.Ctx, id)
		require.NoError(t, err)
		return draft
	}
	reviewed := setRetries(1)
	_, err = c.Apply(apptest.ShopMigrationWith("[t]", "retries: 2"))
	require.NoError(t, err)
	_, err = c.Drafts().Finish(c.Ctx, id, reviewed.Revision())
	require.ErrorContains(t, err, "since you reviewed it")

	for _, step := range []struct{ retries, unresolved int }{{3, 1}, {2, 0}} {
		collisions, err := setRetries(step.retries).Unresolved()
		require.NoError(t, err)
		require.Len(t, collisions, step.unresolved)
	}
}

func TestAMigrationFollowsItsConnectionsNewNames(t *testing.T) {
	c := apptest.NewConnected(t)
	for _, tables := range []string{"[t, u]", "[t]"} {
		_, err := c.Apply(apptest.ShopMigration(tables))
		require.NoError(t, err)
	}
	c.EditConnection("shop", func(shop *spec.Connection) { shop.Name = "store" })
	c.EditConnection("warehouse", func(warehouse *spec.Connection) { warehouse.Name = "lake" })
	file, err := c.Files().Export(c.Ctx, "all")
	require.NoError(t, err)
	require.Empty(t, file.Migrations[0].Overrides, "nobody edited a job")

	file.Migrations[0].Source.Tables = spec.Names{"t", "u"}
	_, err = c.Files().Apply(c.Ctx, file)
	require.NoError(t, err)
	back, err := c.Jobs().Get(c.Ctx, "all.u")
	require.NoError(t, err)
	require.Equal(t, []bool{true, false}, []bool{back.MigrationID != nil, back.Paused})
}
