package app

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/datax"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/internal/mysqltest"
	"github.com/maxsync/maxsync/internal/odpstest"
	"github.com/maxsync/maxsync/runner"
)

// connected is a team whose shop and warehouse are real.
type connected struct {
	*team
	shop *mysqltest.Database
}

func newConnected(t *testing.T) connected {
	c := connected{newTeam(t, ""), mysqltest.NewDatabase(t)}
	c.shop.Exec(t, "CREATE TABLE t (id INT PRIMARY KEY, phone TEXT); INSERT INTO t VALUES (1, 'phone-marker'); CREATE TABLE u LIKE t")
	shop := c.shop.Connection("UTC")
	shop.Name = "shop"
	_, err := c.Files().Apply(c.ctx, spec.File{Connections: []spec.Connection{shop, odpstest.New(t).Connection()}})
	require.NoError(t, err)
	return c
}

func (c connected) edit(name string, edit func(*spec.Connection)) {
	saved, err := c.Connections().Get(c.ctx, name)
	require.NoError(c.t, err)
	edit(&saved.Spec)
	_, err = c.Connections().Save(c.ctx, ConnectionEdit{Name: name, Version: saved.Version, Definition: saved.Spec})
	require.NoError(c.t, err)
}

func (c connected) apply(text string) (Applied, error) {
	file, err := spec.ReadFile(strings.NewReader(text))
	require.NoError(c.t, err)
	return c.Files().Apply(c.ctx, file)
}

func shopMigration(tables string) string {
	return "migrations: [{name: all, source: {connection: shop, tables: " + tables + `}, target: {connection: warehouse, table: "ods_{table}"}}]`
}

func TestQuestionsCountAgainstTheCapOfTheRuns(t *testing.T) {
	c := newConnected(t)
	c.runner.LoanPatience = 0
	c.edit("shop", func(shop *spec.Connection) { shop.MaxConnections = 1 })
	c.add("long", "")
	c.hangs("long")
	_, err := c.Runs().Start(c.ctx, "long", RunRequest{})
	require.NoError(t, err)

	questions := map[string]func() (any, error){
		"test":      func() (any, error) { return c.Connections().Test(c.ctx, "shop") },
		"tables":    func() (any, error) { return c.Connections().SourceTables(c.ctx, "shop", "") },
		"proposal":  func() (any, error) { return c.Jobs().Propose(c.ctx, spec.Source{Connection: "shop", Table: "t"}) },
		"preview":   func() (any, error) { return c.Jobs().Plan(c.ctx, "long", "") },
		"migration": func() (any, error) { return c.apply(shopMigration("[t, u]")) },
	}
	for name, question := range questions {
		_, err := question()
		require.Error(t, err, name)
		require.Equal(t, runner.SourceBusy, fault.From(err).Code, name)
	}
	saved, err := c.Jobs().Copy(c.ctx, "long", JobCopy{Name: "unchecked", Table: "unchecked"})
	require.NoError(t, err)
	require.Equal(t, "The job could not be checked against its source. Runs are using every connection that shop allows.", saved.Notice.String())

	c.edit("shop", func(shop *spec.Connection) { shop.MaxConnections = 2 })
	for name, question := range questions {
		_, err := question()
		require.NoError(t, err, name)
	}
	saved, err = c.Jobs().Copy(c.ctx, "long", JobCopy{})
	require.NoError(t, err)
	require.Equal(t, []string{"id", "phone"}, saved.Approvals.Baseline)
}

func TestAnImportedConnectionIsNoWayRoundALaterRule(t *testing.T) {
	c := newConnected(t)
	byHand := c.shop.Connection("UTC")
	byHand.Name = "by-hand"
	_, err := c.Connections().Save(c.ctx, ConnectionEdit{Definition: byHand})
	require.NoError(t, err)
	// The file's zone is not that of the saved connections, so it gets one of its own.
	_, err = c.Imports().Import(c.ctx, ImportRequest{Files: []datax.File{{Name: "j.json", Text: fmt.Sprintf(`{"job": {"content": [{
		"reader": {"name": "mysqlreader", "parameter": {"username": %[1]q, "password": %[2]q, "column": ["*"],
			"connection": [{"jdbcUrl": ["jdbc:mysql://%[3]s/%[1]s?serverTimezone=Asia/Tokyo"], "table": ["t"]}]}},
		"writer": {"name": "odpswriter", "parameter": {"datasource": "warehouse", "table": "j", "column": ["id", "phone"], "truncate": true}}}]}}`,
		c.shop.Name, mysqltest.Password, c.shop.Server.Addr())}}})
	require.NoError(t, err)
	earlier, err := c.Files().Export(c.ctx, "j")
	require.NoError(t, err)
	readable := func(connection string) bool {
		job := spec.Job{Name: "new", Mode: spec.Replace, Source: spec.Source{Connection: connection, Table: "t"}, Target: spec.Target{Connection: "warehouse", Table: "fresh"}}
		review, err := c.Jobs().Review(c.ctx, JobEdit{Definition: job}, "")
		require.NoError(t, err)
		return len(review.Sample[0]) == 2
	}
	imported := earlier.Jobs[0].Source.Connection
	require.True(t, readable(imported))

	c.edit("shanghai", func(elsewhere *spec.Connection) { elsewhere.Protect = spec.ColumnPatterns{"phone"} })
	require.True(t, readable(imported), "the rule is another source's")
	c.edit("shop", func(shop *spec.Connection) { shop.Protect = spec.ColumnPatterns{"t.phone"} })
	require.False(t, readable(imported))
	require.True(t, readable("by-hand"), "an admin chose its rules")

	applied, err := c.Files().Apply(c.ctx, earlier)
	require.NoError(t, err)
	require.False(t, readable(imported))
	require.Contains(t, fmt.Sprint(applied), "It keeps the protect rules that it shares with other connections to its source: t.phone.")

	c.edit(imported, func(own *spec.Connection) { own.Protect = nil })
	c.edit("shop", func(shop *spec.Connection) { shop.MaxConnections = 3 })
	require.True(t, readable(imported), "an admin took the rule away")
}

func TestWhichConnectionsReadOneSource(t *testing.T) {
	mysql := func(host string, port int, database string) spec.Connection {
		return spec.Connection{Type: spec.MySQL, Host: host, Port: port, Database: database}
	}
	folder := func(path string) spec.Connection { return spec.Connection{Type: spec.Folder, Path: path} }
	for _, c := range []struct {
		a, b spec.Connection
		same bool
	}{
		{mysql("DB.example.", 0, "shop"), mysql("db.example", 3306, "crm"), true},
		{mysql("localhost", 0, "shop"), mysql("::1", 0, "crm"), true},
		{mysql("primary", 0, "shop"), mysql("replica", 0, "Shop"), true},
		{mysql("db", 3306, "shop"), mysql("db", 3307, "crm"), false},
		{folder("/var/log/"), folder("/var/log/shop"), true},
		{folder("/"), folder("/var"), true},
		{folder("/var/log"), folder("/var/logs"), false},
	} {
		require.Equal(t, []bool{c.same, c.same}, []bool{sameSource(c.a, c.b), sameSource(c.b, c.a)}, "%v", c)
	}
}

func TestAMigrationFollowsItsConnectionsNewNames(t *testing.T) {
	c := newConnected(t)
	for _, tables := range []string{"[t, u]", "[t]"} {
		_, err := c.apply(shopMigration(tables))
		require.NoError(t, err)
	}
	c.edit("shop", func(shop *spec.Connection) { shop.Name = "store" })
	c.edit("warehouse", func(warehouse *spec.Connection) { warehouse.Name = "lake" })
	file, err := c.Files().Export(c.ctx, "all")
	require.NoError(t, err)
	require.Empty(t, file.Migrations[0].Overrides, "nobody edited a job")

	file.Migrations[0].Source.Tables = spec.Names{"t", "u"}
	_, err = c.Files().Apply(c.ctx, file)
	require.NoError(t, err)
	back, err := c.Jobs().Get(c.ctx, "all.u")
	require.NoError(t, err)
	require.Equal(t, []bool{true, false}, []bool{back.MigrationID != nil, back.Paused})
}

func TestAnImportLeavesAJobOfAnotherModeAlone(t *testing.T) {
	c := newConnected(t)
	imported := func(truncate bool) ImportedFile {
		result, err := c.Imports().Import(c.ctx, ImportRequest{Files: []datax.File{{Name: "j.json", Text: fmt.Sprintf(`{"job": {"content": [{
			"reader": {"name": "mysqlreader", "parameter": {"datasource": "shop", "column": ["id"], "connection": [{"datasource": "shop", "table": ["t"]}]}},
			"writer": {"name": "odpswriter", "parameter": {"datasource": "warehouse", "table": "j", "column": ["id"], "truncate": %t}}}]}}`, truncate)}}})
		require.NoError(t, err)
		return result.Files[0]
	}
	require.NoError(t, imported(true).Report.Err())
	require.ErrorContains(t, imported(false).Report.Err(), "another target or mode")
	require.Equal(t, spec.Replace, c.job("j").Spec.Mode)
}
