package app

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

func shopMigrationWith(tables, more string) string {
	return strings.TrimSuffix(shopMigration(tables), "}]") + ", " + more + "}]"
}

func TestAMigrationRunsAfterAJobThatIsRenamed(t *testing.T) {
	c := newConnected(t)
	file := shopMigrationWith("[t, u]", "after: [users]")
	_, err := c.apply(file)
	require.Len(t, fault.From(err).Fields, 1, "a missing job is named once, not for each table")
	_, err = c.apply(usersJob + "\n" + file)
	require.NoError(t, err)
	id, err := c.Drafts().Edit(c.ctx, "all")
	require.NoError(t, err)

	upstream := c.job("users")
	upstream.Spec.Name = "people"
	_, err = c.Jobs().Save(c.ctx, JobEdit{Name: "users", Version: upstream.Version, Definition: upstream.Spec})
	require.NoError(t, err)
	exported, err := c.Files().Export(c.ctx, "all")
	require.NoError(t, err)
	require.Equal(t, spec.Names{"people"}, exported.Migrations[0].After)
	require.Empty(t, exported.Migrations[0].Overrides)
	draft, err := c.Drafts().Get(c.ctx, id)
	require.NoError(t, err)
	require.Equal(t, "2 tables: 0 added, 0 changed, 0 dropped.", draft.Plan.Tally().String())
}

func TestADraftThatTakesInAnEditMustBeReviewedAgain(t *testing.T) {
	c := newConnected(t)
	_, err := c.apply(shopMigration("[t]"))
	require.NoError(t, err)
	id, err := c.Drafts().Edit(c.ctx, "all")
	require.NoError(t, err)
	setRetries := func(retries int) Draft {
		require.NoError(t, c.Drafts().Change(c.ctx, id, func(m *spec.Migration) error { m.Retries = &retries; return nil }))
		draft, err := c.Drafts().Get(c.ctx, id)
		require.NoError(t, err)
		return draft
	}
	reviewed := setRetries(1)
	_, err = c.apply(shopMigrationWith("[t]", "retries: 2"))
	require.NoError(t, err)
	_, err = c.Drafts().Finish(c.ctx, id, reviewed.Revision())
	require.ErrorContains(t, err, "since you reviewed it")

	for _, step := range []struct{ retries, unsettled int }{{3, 1}, {2, 0}} {
		collisions, err := setRetries(step.retries).Unsettled()
		require.NoError(t, err)
		require.Len(t, collisions, step.unsettled)
	}
}
