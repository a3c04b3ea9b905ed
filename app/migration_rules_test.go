package app

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/plan/migration"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/internal/mongotest"
	"github.com/maxsync/maxsync/models"
)

func (c connected) job(name string) models.Job {
	job, err := models.JobByName(c.db.Read(c.ctx), name)
	require.NoError(c.t, err)
	return job
}

func (c connected) look() {
	_, err := c.Migrations().Look(c.ctx, "all")
	require.NoError(c.t, err)
}

func TestAJobOfTheFirstReleaseIsHeldToTheRulesForItsArrays(t *testing.T) {
	c := newConnected(t)
	server, err := mongotest.Start(mongotest.Options{})
	require.NoError(t, err)
	defer server.Close()
	db, err := server.NewDatabase(t.Context())
	require.NoError(t, err)
	db.Insert(t, "carts", `{"_id": 1, "items": [{"k": "kept", "buyer": {"phone": "LEAK", "email": "LEAK"}}]}`)
	_, err = c.Files().Apply(c.ctx, spec.File{Connections: []spec.Connection{db.Connection("UTC")}})
	require.NoError(t, err)
	file := "migrations: [{name: all, source: {connection: " + db.Name() + `, tables: [carts], exclude: [buyer.phone], mask: {buyer.email: hash}},
      target: {connection: warehouse, table: "ods_{table}"}}]`
	_, err = c.apply(file)
	require.NoError(t, err)

	// That release gave a job such a rule only if it named one of its columns.
	job := c.job("all.carts")
	job.Spec.Source.Exclude, job.Spec.Source.Mask, job.Approvals.Shared = nil, nil, nil
	require.NoError(t, c.db.Write(c.ctx).Model(&job).Select("spec", "approvals").UpdateColumns(&job).Error)
	require.NoError(t, c.db.Write(c.ctx).Where("job_id = ?", job.ID).Select("base").UpdateColumns(&models.MigrationTable{Base: job.Spec}).Error)
	require.Contains(t, c.preview("all.carts"), "kept")
	require.NotContains(t, c.preview("all.carts"), "LEAK")
}

func TestAViewIsHeldAtOnceToTheRulesOfATableThatItComesToRead(t *testing.T) {
	c := newConnected(t)
	c.shop.Exec(t, "CREATE VIEW v AS SELECT id, phone contact FROM u")
	_, err := c.apply(shopMigration("[v], exclude: [t.phone]"))
	require.NoError(t, err)
	c.shop.Exec(t, "ALTER VIEW v AS SELECT id, phone contact FROM t")
	require.NotContains(t, c.preview("all.v"), "phone-marker")
}

func TestTheWizardSamplesNoColumnThatIsHeldBack(t *testing.T) {
	c := newConnected(t)
	_, err := c.apply(shopMigration("[t]"))
	require.NoError(t, err)
	c.shop.Exec(t, "ALTER TABLE t ADD held BIGINT DEFAULT 13812345678")
	id, err := c.Drafts().Edit(c.ctx, "all")
	require.NoError(t, err)
	draft, err := c.Drafts().Get(c.ctx, id)
	require.NoError(t, err)
	connection, err := c.db.Reveal(*draft.Source)
	require.NoError(t, err)

	queries, err := c.shop.Server.LogQueries()
	require.NoError(t, err)
	require.NoError(t, c.sample(c.ctx, connection, draft.Plan.Tables, func(string, migration.Sample) error { return nil }))
	sent, err := queries()
	require.NoError(t, err)
	require.Contains(t, sent, "`id`")
	require.NotContains(t, sent, "`held`")
}

func (c connected) preview(job string) string {
	review, err := c.Jobs().Plan(c.ctx, job, "")
	require.NoError(c.t, err)
	rows, err := json.Marshal(review.Sample)
	require.NoError(c.t, err)
	return string(rows)
}
