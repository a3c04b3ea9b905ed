package app

import (
	"context"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

func TestANewShardJoinsItsGroupBeforeTheNextRun(t *testing.T) {
	c := newConnected(t)
	c.shop.Exec(t, "CREATE TABLE o_202611 LIKE t; CREATE TABLE o_202612 LIKE t")
	c.edit("shop", func(shop *spec.Connection) { shop.MaxConnections = 1 })
	file := shopMigration(`[t], skip: [o_old], exclude: ["o_2027*.phone", t.phone], shards: [{name: o, tables: ["o_*"]}]`)
	c.shop.Exec(t, "CREATE TABLE o_202700 LIKE t")
	_, err := c.apply(file)
	require.NoError(t, err)
	var read atomic.Pointer[spec.Source]
	c.outcomes.Store("all.o", func(_ context.Context, request engine.Request) (engine.Result, error) {
		read.Store(&request.Job.Source)
		return engine.Result{}, nil
	})

	c.shop.Exec(t, "CREATE TABLE o_202701 LIKE t; CREATE TABLE o_old LIKE t")
	c.look()
	runs, err := c.Runs().Start(c.ctx, "all.o", RunRequest{Task: engine.Verify})
	require.NoError(t, err)
	c.settle(0)
	require.Equal(t, []spec.TableName{{Table: "o_202611"}, {Table: "o_202612"}, {Table: "o_202700"}, {Table: "o_202701"}}, read.Load().Shards)
	job := c.job("all.o")
	require.Equal(t, *read.Load(), job.Spec.Source)
	run, err := c.Runs().Get(c.ctx, runs[0].ID)
	require.NoError(t, err)
	require.Equal(t, job.Version, run.JobVersion)
	saved, err := c.Migrations().Get(c.ctx, "all")
	require.NoError(t, err)
	require.Empty(t, saved.Unseen)
	applied, err := c.apply(file)
	require.NoError(t, err)
	require.Equal(t, Unchanged, applied.Items[0].Effect)

	c.shop.Exec(t, "CREATE TABLE o_202702 (id INT PRIMARY KEY, other INT)")
	c.run("all.o", "")
	job, err = c.Jobs().Get(c.ctx, "all.o")
	require.NoError(t, err)
	require.Equal(t, models.Failed, job.LastRun.Status)
	require.Contains(t, job.LastRun.Error.Error(), "o_202702")
	require.Len(t, job.Spec.Source.Shards, 4)
}

func TestApplyingSaysWhenAPartitionColumnHasTwoMeanings(t *testing.T) {
	c := newConnected(t)
	c.shop.Exec(t, "CREATE TABLE log (id INT PRIMARY KEY, created_at DATETIME); INSERT INTO log VALUES (1, '2024-03-01')")
	notice := func(column string) string {
		applied, err := c.apply(`migrations: [{name: all, source: {connection: shop, tables: [t, log]}, partition_by: {column: ` + column + `},
          target: {connection: warehouse, table: "ods_{table}", partition: "ds=${bizdate}"}, overrides: {log: {mode: window, created: created_at}}}]`)
		require.NoError(t, err)
		return applied.Items[0].Notice.String()
	}
	require.Contains(t, notice("ds"), "ds has two meanings")
	require.NotContains(t, notice("pt"), "two meanings")
}
