package migration_test

import (
	"context"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/internal/apptest"
	"github.com/maxsync/maxsync/models"
)

func TestANewShardJoinsItsGroupBeforeTheNextRun(t *testing.T) {
	c := apptest.NewConnected(t)
	c.Shop.Exec(t, "CREATE TABLE o_202611 LIKE t; CREATE TABLE o_202612 LIKE t")
	c.EditConnection("shop", func(shop *spec.Connection) { shop.MaxConnections = 1 })
	file := apptest.ShopMigration(`[t], skip: [o_old], exclude: ["o_2027*.phone", t.phone], shards: [{name: o, tables: ["o_*"]}]`)
	c.Shop.Exec(t, "CREATE TABLE o_202700 LIKE t")
	_, err := c.Apply(file)
	require.NoError(t, err)
	var read atomic.Pointer[spec.Source]
	c.Outcomes.Store("all.o", func(_ context.Context, request engine.Request) (engine.Result, error) {
		read.Store(&request.Job.Source)
		return engine.Result{}, nil
	})

	c.Shop.Exec(t, "CREATE TABLE o_202701 LIKE t; CREATE TABLE o_old LIKE t")
	look(c)
	runs, err := c.Runs().Start(c.Ctx, "all.o", app.RunRequest{Task: engine.Verify})
	require.NoError(t, err)
	c.WaitIdle(0)
	require.Equal(t, []spec.TableName{
		{Table: "o_202611"}, {Table: "o_202612"}, {Table: "o_202700"}, {Table: "o_202701"},
	}, read.Load().Shards)
	job := c.Job("all.o")
	require.Equal(t, *read.Load(), job.Spec.Source)
	run, err := c.Runs().Get(c.Ctx, runs[0].ID)
	require.NoError(t, err)
	require.Equal(t, job.Version, run.JobVersion)
	saved, err := c.Migrations().Get(c.Ctx, "all")
	require.NoError(t, err)
	require.Empty(t, saved.Unseen)
	applied, err := c.Apply(file)
	require.NoError(t, err)
	require.Equal(t, app.Unchanged, applied.Items[0].Effect)

	c.Shop.Exec(t, "CREATE TABLE o_202702 (id INT PRIMARY KEY, other INT)")
	c.Run("all.o", "")
	job, err = c.Jobs().Get(c.Ctx, "all.o")
	require.NoError(t, err)
	require.Equal(t, models.Failed, job.LastRun.Status)
	require.Contains(t, job.LastRun.Error.Error(), "o_202702")
	require.Len(t, job.Spec.Source.Shards, 4)
}

func TestApplyingSaysWhenAPartitionColumnHasTwoMeanings(t *testing.T) {
	c := apptest.NewConnected(t)
	c.Shop.Exec(t, "CREATE TABLE log (id INT PRIMARY KEY, created_at DATETIME); INSERT INTO log VALUES (1, '2024-03-01')")
	notice := func(column string) string {
		applied, err := c.Apply(`migrations: [{name: all, source: {connection: shop, tables: [t, log]}, partition_by: {column: ` + column + `},
          target: {
	connection: warehouse, table: "ods_{table}", partition: "ds=${bizdate}",
}, overrides: {log: {mode: window, created: created_at}}}]`)
		require.NoError(t, err)
		return applied.Items[0].Notice.String()
	}
	require.Contains(t, notice("ds"), "ds has two meanings")
	require.NotContains(t, notice("pt"), "two meanings")
}
