package e2e

import (
	"fmt"
	"net"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/internal/mongotest"
	"github.com/maxsync/maxsync/internal/mysqltest"
	"github.com/maxsync/maxsync/internal/pgtest"
	"github.com/maxsync/maxsync/internal/sshtest"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/runner"
)

// addShards creates the same 32 shard tables in each database. Every table has the ids 1 to 3, so keys collide across shards.
func addShards(t *testing.T, databases ...*mysqltest.Database) {
	for _, database := range databases {
		statements := "CREATE TABLE orders_00 (id INT PRIMARY KEY, amount INT, remark VARCHAR(20));" +
			"INSERT INTO orders_00 VALUES (1, 1, 'LEAK'), (2, 2, 'LEAK'), (3, 3, 'LEAK');"
		for i := 1; i < 32; i++ {
			statements += fmt.Sprintf("CREATE TABLE orders_%02[1]d (PRIMARY KEY (id)) SELECT * FROM orders_00;", i)
		}
		database.Exec(t, statements)
	}
}

// onOwnServer starts a new MySQL server with a binlog, and returns a database on it whose read-only user may follow that binlog.
func onOwnServer(t *testing.T, name string) *mysqltest.Database {
	server, err := mysqltest.Start(mysqltest.Options{Flags: mysqltest.BinlogFlags})
	require.NoError(t, err)
	t.Cleanup(server.Stop)
	database, err := server.Database(name)
	require.NoError(t, err)
	t.Cleanup(func() { _ = database.DB.Close() })
	database.AllowBinlog(t)
	return database
}

func TestShardsOnTwoServersOneBehindABastion(t *testing.T) {
	t.Parallel()
	s := newTunedSite(t, func(r *runner.Runner) { r.Latency = time.Second })
	far := onOwnServer(t, "shop_1")
	s.shop = onOwnServer(t, "shop_0")
	addShards(t, s.shop, far)
	s.connect()
	b := s.signIn(models.Admin)
	addBehindBastion(t, b, far.Connection(zone), sshtest.New(t, far.Server.Addr()))
	totals := func(table string) []string {
		return s.project.Query(t, "SELECT COUNT(*), COUNT(DISTINCT shard), SUM(amount) FROM "+table+";")[0]
	}

	b.open("/new/job?source.connection=shop")
	b.press("Shards, on one server or several")
	b.fill("source.shards", "orders_[00-31]\nshop_c:orders_[00-31]")
	b.sees("There is no connection named shop_c.")
	b.fill("source.shards", "orders_[00-31]\nshop_b:orders_[00-31]")
	b.sees("The job reads 64 tables of one shape")
	b.fill("source.shard_column", "shard", "name", "orders", "target.table", "ods_orders")
	b.press("Merge changes")
	b.press("Remove it too")
	b.shot("shards-form")
	b.follow("Review")
	require.NotContains(t, b.text("main"), "LEAK", "one connection's protect rule holds for every shard")
	b.follow("Save and run")
	b.runEnds(models.Succeeded)
	require.Equal(t, []string{"192", "64", "384"}, totals("ods_orders"))

	far.Exec(t, "DELETE FROM orders_07 WHERE id = 1; UPDATE orders_31 SET amount = 103 WHERE id = 3")
	s.run("orders", app.RunRequest{})
	require.Equal(t, []string{"191", "64", "483"}, totals("ods_orders"))
	require.Equal(t, [][]string{{"3", "103", "shop_b:orders_31"}}, s.project.Query(t, "SELECT * FROM ods_orders WHERE amount > 3;"))

	b.open("/migrations")
	b.follow("New migration")
	b.fill("source.connection", "shop")
	b.follow("List the tables")
	b.press("Put shards into one target")
	b.fill("tables", "orders_??", "databases", s.shop.Name+"\nshop_b:", "name", "every_order")
	b.follow("Add the group")
	b.sees("64 shards")
	for _, step := range []string{"Columns", "Strategy", "Target", "Review"} {
		b.follow("Next: " + step)
	}
	b.follow("Save and run")
	b.migrationEnds()
	require.Equal(t, []string{"191", "64", "483"}, totals("ods_every_order"))

	s.apply(`jobs: [{name: live, mode: merge, deletes: remove, changes: binlog, target: {connection: warehouse, table: ods_live},
		source: {connection: shop, shards: [orders_00, {connection: shop_b, table: orders_00}], shard_column: shard}}]`)
	s.run("live", app.RunRequest{})
	for _, change := range []struct {
		database *mysqltest.Database
		want     []string
	}{{far, []string{"5", "2", "11"}}, {s.shop, []string{"4", "2", "10"}}} {
		change.database.Exec(t, "DELETE FROM orders_00 WHERE id = 1")
		require.Eventually(t, func() bool { return slices.Equal(totals("ods_live"), change.want) }, waitTimeout, 500*time.Millisecond)
	}

	far.Server.Kill()
	edited := s.job("orders")
	edited.Spec.Retries = new(0)
	_, err := s.App.Jobs().Save(s.operator, app.JobEdit{Name: "orders", Version: edited.Version, Definition: edited.Spec})
	require.NoError(t, err)
	b.open(s.run("orders", app.RunRequest{}))
	b.runEnds(models.Failed)
	b.sees("shop_b: The bastion")
	require.Equal(t, []string{"191", "64", "483"}, totals("ods_orders"))

	b.followAt(`form[action="/language"] button`)
	b.open("/connections/shop_b/edit")
	b.shot("bastion-form-zh")
}

func addBehindBastion(t *testing.T, b *browser, connection spec.Connection, bastion *sshtest.Bastion) {
	b.open("/new/connection?type=mysql")
	b.fill("name", "shop_b", "host", connection.Host, "port", strconv.Itoa(connection.Port), "user", connection.User,
		"database", connection.Database, "timezone", zone, "protect", "remark", "password", connection.Password)
	b.press("SSH bastion")
	settings := bastion.Settings
	b.fill("ssh.host", settings.Host, "ssh.port", strconv.Itoa(settings.Port),
		"ssh.user", settings.User, "ssh.private_key", settings.PrivateKey)
	b.press("Test")
	b.sees("not pinned yet", settings.HostKey)
	b.shot("bastion-form")
	kept := eval[string](b, "document.body.innerHTML + JSON.stringify([localStorage, sessionStorage])")
	require.NotContains(t, kept, settings.PrivateKey[40:90])
	b.fill("ssh.host_key", settings.HostKey)
	b.press("Test")
	b.sees("The connection works.")
	b.follow("Save")
}

func TestMongoShardsOnTwoConnectionsOneBehindABastion(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	near, far := mongotest.NewDatabase(t), mongotest.NewDatabase(t)
	near.Insert(t, "users", `{"_id": 1, "city": "杭州", "score": 1}`)
	far.Insert(t, "users", `{"_id": 2, "age": 30, "score": 2.5}`)
	own, peer := near.Connection(zone), far.Connection(zone)
	bastion := sshtest.New(t, net.JoinHostPort(peer.Host, strconv.Itoa(peer.Port)))
	own.Name, peer.Name, peer.SSH = "app", "app_b", bastion.Settings
	_, err := s.App.Files().Apply(s.operator, spec.File{Connections: []spec.Connection{own, peer, s.project.Connection()}})
	require.NoError(t, err)
	s.apply(`jobs: [{name: users, mode: replace, target: {connection: warehouse, table: ods_users},
		source: {connection: app, shards: [users, {connection: app_b, table: users}]}}]`)
	for range 2 {
		s.run("users", app.RunRequest{})
		require.Equal(t, [][]string{{"1", "杭州", "0", "1"}, {"2", "", "30", "2.5"}},
			s.project.Query(t, "SELECT `_id`, COALESCE(city, ''), COALESCE(age, 0), score FROM ods_users ORDER BY `_id` LIMIT 9;"))
	}
	require.Positive(t, bastion.Connections.Load())
}

func TestPostgresShardsOnTwoConnectionsOneBehindABastion(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	near, far := pgtest.NewDatabase(t), pgtest.NewDatabase(t)
	near.Exec(t, "CREATE TABLE orders (id int PRIMARY KEY); INSERT INTO orders VALUES (1)")
	far.Exec(t, "CREATE TABLE orders (id int PRIMARY KEY); INSERT INTO orders VALUES (1), (2)")
	own, peer := near.Connection(zone), far.Connection(zone)
	bastion := sshtest.New(t, net.JoinHostPort(peer.Host, strconv.Itoa(peer.Port)))
	own.Name, peer.Name, peer.SSH = "erp", "erp_b", bastion.Settings
	_, err := s.App.Files().Apply(s.operator, spec.File{Connections: []spec.Connection{own, peer, s.project.Connection()}})
	require.NoError(t, err)
	s.apply(`jobs: [{name: orders, mode: merge, deletes: remove, target: {connection: warehouse, table: ods_orders},
		source: {connection: erp, shards: [orders, {connection: erp_b, table: public.orders}], shard_column: shard}}]`)
	s.run("orders", app.RunRequest{})
	require.Equal(t, [][]string{{"erp_b:public.orders", "1"}, {"erp_b:public.orders", "2"}, {"orders", "1"}},
		s.project.Query(t, "SELECT shard, id FROM ods_orders ORDER BY shard, id LIMIT 9;"))
	require.Positive(t, bastion.Connections.Load())
}
