package migration_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/internal/apptest"
	"github.com/maxsync/maxsync/internal/mongotest"
	"github.com/maxsync/maxsync/models"
)

func look(c apptest.Connected) {
	_, err := c.Migrations().Look(c.Ctx, "all")
	require.NoError(c.T, err)
}

func TestAJobOfTheFirstReleaseIsHeldToTheRulesForItsArrays(t *testing.T) {
	c := apptest.NewConnected(t)
	server, err := mongotest.Start(mongotest.Options{})
	require.NoError(t, err)
	defer server.Close()
	db, err := server.NewDatabase(t.Context())
	require.NoError(t, err)
	db.Insert(t, "carts", `{"_id": 1, "items": [{"k": "kept", "buyer": {"phone": "LEAK", "email": "LEAK"}}]}`)
	_, err = c.Files().Apply(c.Ctx, spec.File{Connections: []spec.Connection{db.Connection("UTC")}})
	require.NoError(t, err)
	file := "migrations: [{name: all, source: {connection: " + db.Name() + `, tables: [carts],
		exclude: [buyer.phone], mask: {buyer.email: hash}},
      target: {connection: warehouse, table: "ods_{table}"}}]`
	_, err = c.Apply(file)
	require.NoError(t, err)

	// The first release gave a job a migration's rule only if the rule named one of the job's columns.
	job := c.Job("all.carts")
	job.Spec.Source.Exclude, job.Spec.Source.Mask, job.Approvals.Shared = nil, nil, nil
	require.NoError(t, c.DB.Write(c.Ctx).Model(&job).Select("spec", "approvals").UpdateColumns(&job).Error)
	require.NoError(t, c.DB.Write(c.Ctx).Where("job_id = ?", job.ID).Select("base").
		UpdateColumns(&models.MigrationTable{Base: job.Spec}).Error)
	require.Contains(t, c.Preview("all.carts"), "kept")
	require.NotContains(t, c.Preview("all.carts"), "LEAK")
}

func TestAViewIsHeldAtOnceToTheRulesOfATableThatItComesToRead(t *testing.T) {
	c := apptest.NewConnected(t)
	c.Shop.Exec(t, "CREATE VIEW v AS SELECT id, phone contact FROM u")
	_, err := c.Apply(apptest.ShopMigration("[v], exclude: [t.phone]"))
	require.NoError(t, err)
	c.Shop.Exec(t, "ALTER VIEW v AS SELECT id, phone contact FROM t")
	require.NotContains(t, c.Preview("all.v"), "phone-marker")
}

func TestTheWizardSamplesNoColumnThatIsHeldBack(t *testing.T) {
	c := apptest.NewConnected(t)
	_, err := c.Apply(apptest.ShopMigration("[t]"))
	require.NoError(t, err)
	c.Shop.Exec(t, "ALTER TABLE t ADD held BIGINT DEFAULT 13812345678")
	id, err := c.Drafts().Edit(c.Ctx, "all")
	require.NoError(t, err)
	draft, err := c.Drafts().Get(c.Ctx, id)
	require.NoError(t, err)
	connection, err := c.DB.Decrypt(*draft.Source)
	require.NoError(t, err)

	queries, err := c.Shop.Server.LogQueries()
	require.NoError(t, err)
	require.NoError(t, c.Migrations().SampleTables(c.Ctx, connection, draft.Plan.Tables))
	sent, err := queries()
	require.NoError(t, err)
	require.Contains(t, sent, "`id`")
	require.NotContains(t, sent, "`held`")
}
