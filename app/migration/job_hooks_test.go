package migration_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/internal/apptest"
)

// A migration's row lists all its tables, so saving it for each deleted job would take quadratic time.
func TestABulkDeletionSavesTheMigrationOnce(t *testing.T) {
	c := apptest.NewConnected(t)
	for i := range 5 {
		c.Shop.Exec(t, fmt.Sprintf("CREATE TABLE old_%d LIKE t", i))
	}
	file := apptest.ShopMigration(`["*"]`)
	_, err := c.Apply(file)
	require.NoError(t, err)
	c.AddJob("report", "after: all.old_4")
	before, err := c.Migrations().Get(c.Ctx, "all")
	require.NoError(t, err)

	done, err := c.Bulk().Apply(c.Ctx, app.BulkRequest{Action: app.BulkDelete, Jobs: []string{"all.old_*"}})
	require.NoError(t, err)
	require.Equal(t, map[app.BulkOutcome]int{app.BulkAffected: 4, app.BulkRefused: 1}, done.Counts)
	after, err := c.Migrations().Get(c.Ctx, "all")
	require.NoError(t, err)
	require.ElementsMatch(t, []string{"old_0", "old_1", "old_2", "old_3"}, after.Spec.Source.Skip)
	require.Equal(t, 3, after.Total)
	require.Equal(t, before.Version+1, after.Version)
}
