package app_test

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/internal/apptest"
	"github.com/maxsync/maxsync/internal/mysqltest"
	"github.com/maxsync/maxsync/internal/sshtest"
	"github.com/maxsync/maxsync/models"
)

func TestARunHoldsConnectionsToEachOfItsServers(t *testing.T) {
	apptest.OnEachDatabase(t, func(t *testing.T, w *apptest.Install) {
		apptest.Connected{Install: w}.EditConnection("shanghai", func(peer *spec.Connection) { peer.MaxConnections = 2 })
		w.AddJob("spread", "")
		w.AddJob("plain", "source: {connection: shanghai}")
		job, err := w.Jobs().Get(w.Ctx, "spread")
		require.NoError(t, err)
		job.Spec.Source.Table, job.Spec.Source.Shards = "", []spec.TableName{{Table: "a"}, {Connection: "Shanghai", Table: "b"}}
		require.NoError(t, w.DB.Tx(w.Ctx, func(tx *gorm.DB) error { return w.Store.SaveJob(tx, &job, "test") }))
		var given atomic.Pointer[spec.Connection]
		hang := func(ctx context.Context, request engine.Request) (engine.Result, error) {
			given.Store(&request.Source)
			<-ctx.Done()
			return engine.Result{}, ctx.Err()
		}
		w.Outcomes.Store("spread", hang)
		w.Outcomes.Store("plain", hang)
		start := func(name string) models.Run {
			runs, err := w.Runs().Start(w.Ctx, name, app.RunRequest{})
			require.NoError(t, err)
			run, err := w.Runs().Get(w.Ctx, runs[0].ID)
			require.NoError(t, err)
			return run
		}
		running := func(own string) {
			w.Until(func() bool { return given.Load() != nil && given.Load().Name == own })
		}

		first := start("plain")
		running("shanghai")
		second := start("spread")
		require.Contains(t, second.Reason.String(), "Waiting for a connection to shanghai")
		require.NoError(t, w.Runs().Cancel(w.Ctx, first.ID))
		running("shop")
		require.Equal(t, []int{1, 1}, []int{given.Load().MaxConnections, given.Load().Peers[0].MaxConnections})
		require.Contains(t, start("plain").Reason.String(), "Waiting for a connection to shanghai")
		require.NoError(t, w.Runs().Cancel(w.Ctx, second.ID))
		running("shanghai")

		using, err := w.Jobs().List(w.Ctx, app.JobQuery{Connection: "shanghai"})
		require.NoError(t, err)
		require.Len(t, using.Items, 2)
	})
}

// withPeer adds the connection shop_b, to a database that has the table t too.
func withPeer(c apptest.Connected, edit func(*spec.Connection)) *mysqltest.Database {
	database := mysqltest.NewDatabase(c.T)
	database.Exec(c.T, "CREATE TABLE t (id INT PRIMARY KEY, phone TEXT); INSERT INTO t VALUES (2, 'peer-marker')")
	peer := database.Connection("UTC")
	peer.Name = "shop_b"
	edit(&peer)
	_, err := c.Connections().Save(c.Ctx, app.ConnectionEdit{Definition: peer})
	require.NoError(c.T, err)
	return database
}

func shardedJob(shards, settings string) string {
	return "jobs: [{name: j, source: {connection: shop, shard_column: shard, shards: " + shards + "}, " +
		"target: {connection: warehouse, table: ods_j}, " + settings + "}]"
}

func TestShardsAreHeldToTheirConnections(t *testing.T) {
	c := apptest.NewConnected(t)
	c.Runner.Execute = engine.Run
	peer := withPeer(c, func(peer *spec.Connection) { peer.Timezone = "Asia/Tokyo" })
	peer.Exec(t, "CREATE TABLE wide (id INT PRIMARY KEY, other INT); CREATE TABLE timed (at DATETIME)")
	c.Shop.Exec(t, "CREATE TABLE timed (at DATETIME)")
	succeeds := func() {
		t.Helper()
		c.Run("j", "")
		job, err := c.Jobs().Get(c.Ctx, "j")
		require.NoError(t, err)
		require.Equal(t, models.Succeeded, job.LastRun.Status, job.LastRun.Error)
	}
	for shards, refusal := range map[string]string{
		"[t, {connection: nowhere, table: t}]":                               "shards[1]: There is no connection named nowhere",
		"[t, {connection: warehouse, table: t}]":                             "shards[1]: warehouse is not a MySQL connection",
		"[t, {connection: shop, table: t}]":                                  "shards[1]: shop:t is listed twice",
		"[t, {connection: shop_b, database: " + c.Shop.Name + ", table: t}]": "is listed twice",
		"[t, u, {connection: shop_b, table: wide}]":                          "shards[2]: shop_b:wide does not have the same columns",
		"[t, {connection: shop_b, table: u}]":                                "shards[1]",

		"[timed, {connection: shop_b, table: timed}], columns: [{name: at, type: DATETIME}]": "The column at has no zone",
	} {
		_, err := c.Apply(shardedJob(shards, "mode: replace"))
		require.ErrorContains(t, err, refusal, shards)
	}

	_, err := c.Apply(shardedJob("[t, {connection: shop_b, table: t}]", "mode: merge, deletes: remove"))
	require.NoError(t, err)
	succeeds()
	require.ErrorContains(t, c.Connections().Delete(c.Ctx, "shop_b"), "the job j uses it")
	c.EditConnection("shop_b", func(peer *spec.Connection) { peer.Name, peer.Protect = "east", spec.ColumnPatterns{"phone"} })
	require.Equal(t, []string{"phone"}, c.Job("j").Lingering)
	file, err := c.Files().Export(c.Ctx, "j")
	require.NoError(t, err)
	require.Equal(t, []string{"shop", "east"}, file.Jobs[0].Source.Connections())
	require.Len(t, file.Connections, 3)

	_, err = c.Apply(shardedJob("[t, {connection: east, table: t}]", "mode: merge, deletes: remove"))
	require.NoError(t, err)
	succeeds()
	_, err = c.Apply(shardedJob("[t, {connection: east, table: t}]", "mode: merge, deletes: keep"))
	require.NoError(t, err)
	succeeds()
	saved, err := c.Connections().Get(c.Ctx, "east")
	require.NoError(t, err)
	saved.Spec.Name = "west"
	_, err = c.Connections().Save(c.Ctx, app.ConnectionEdit{Name: "east", Version: saved.Version, Definition: saved.Spec})
	require.ErrorContains(t, err, "east must keep its name")
}

func TestAMigrationFindsShardsOnOtherConnections(t *testing.T) {
	c := apptest.NewConnected(t)
	peer := withPeer(c, func(peer *spec.Connection) { peer.Protect = spec.ColumnPatterns{"phone"} })
	file := apptest.ShopMigration(`[u], shards: [{name: ts, tables: ["t*"], databases: [` + c.Shop.Name + `, "shop_b:"]}]`)
	_, err := c.Apply(file)
	require.NoError(t, err)
	require.Equal(t, []spec.TableName{{Table: "t"}, {Connection: "shop_b", Table: "t"}}, c.Job("all.ts").Spec.Source.Shards)
	for job, columns := range map[string]int{"all.ts": 2, "all.u": 2} {
		review, err := c.Jobs().Plan(c.Ctx, job, "")
		require.NoError(t, err)
		require.Len(t, review.Columns, columns, "%s: phone is protected only in the group, which has the column shard", job)
	}
	require.ErrorContains(t, c.Connections().Delete(c.Ctx, "shop_b"), "the migration all looks for shards there")

	c.EditConnection("shop_b", func(peer *spec.Connection) { peer.Name = "east" })
	peer.Exec(t, "CREATE TABLE t2 LIKE t")
	c.Run("all.ts", "")
	joined := []spec.TableName{{Table: "t"}, {Connection: "east", Table: "t"}, {Connection: "east", Table: "t2"}}
	require.Equal(t, joined, c.Job("all.ts").Spec.Source.Shards)
	applied, err := c.Apply(strings.ReplaceAll(file, "shop_b", "east"))
	require.NoError(t, err)
	require.Equal(t, app.Unchanged, applied.Items[0].Effect)
	exported, err := c.Files().Export(c.Ctx, "all")
	require.NoError(t, err)
	require.Len(t, exported.Connections, 3)
	require.Empty(t, exported.Migrations[0].Overrides)
}

func TestABastionsSecretsGoOnlyToIt(t *testing.T) {
	w := apptest.New(t, "")
	key, pin := sshtest.PEM(t, sshtest.NewKey(t), ""), sshtest.Line(sshtest.Public(t, sshtest.NewKey(t)))
	whole := spec.Connection{
		Name: "far", Type: spec.MySQL, Host: "db.invalid", User: "u", Password: "database-marker", Database: "d", Timezone: "UTC",
		SSH: spec.SSH{Host: "bastion.invalid", User: "u", PrivateKey: key, Passphrase: "phrase-marker", HostKey: pin},
	}
	unpinned := whole
	unpinned.SSH.HostKey = ""
	_, err := w.Connections().Save(w.Ctx, app.ConnectionEdit{Definition: unpinned})
	require.ErrorContains(t, err, "ssh.host_key: Pin")
	saved, err := w.Connections().Save(w.Ctx, app.ConnectionEdit{Definition: whole})
	require.NoError(t, err)
	require.Equal(t, spec.SSH{Host: "bastion.invalid", User: "u", HostKey: pin}, saved.Spec.SSH)
	require.NotContains(t, string(saved.Secrets), "marker")
	otherPin := sshtest.Line(sshtest.Public(t, sshtest.NewKey(t)))
	for name, c := range map[string]struct {
		edit  func(*spec.Connection)
		again string
	}{
		"nothing that matters": {edit: func(c *spec.Connection) { c.SSH.HostKey += " a comment" }},
		"the database's host":  {edit: func(c *spec.Connection) { c.Host, c.Password = "other.invalid", "database-marker" }},
		"the bastion's host":   {func(c *spec.Connection) { c.SSH.Host = "other.invalid" }, "(?s)password: .*ssh.private_key: "},
		"its host key":         {func(c *spec.Connection) { c.SSH.HostKey = otherPin }, "(?s)password: .*ssh.private_key: "},
		"no bastion":           {func(c *spec.Connection) { c.SSH = spec.SSH{} }, "^password: "},
	} {
		edited := saved.Spec
		c.edit(&edited)
		complete, err := w.WithSavedSecrets(saved, edited)
		if c.again != "" {
			require.Error(t, err, name)
			require.Regexp(t, c.again, err.Error(), name)
			continue
		}
		require.NoError(t, err, name)
		kept := []string{complete.Password, complete.SSH.PrivateKey, complete.SSH.Passphrase}
		require.Equal(t, []string{whole.Password, key, "phrase-marker"}, kept, name)
	}
	file, err := w.Files().Export(w.Ctx)
	require.NoError(t, err)
	require.Equal(t, spec.SSH{
		Host: "bastion.invalid", User: "u", HostKey: pin, PrivateKeyEnv: "FAR_SSH_PRIVATE_KEY", PassphraseEnv: "FAR_SSH_PASSPHRASE",
	}, file.Connections[0].SSH)
}
