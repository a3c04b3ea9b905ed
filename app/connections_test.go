package app_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/jobfile"
	"github.com/maxsync/maxsync/engine/datax"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/internal/apptest"
	"github.com/maxsync/maxsync/internal/mysqltest"
	"github.com/maxsync/maxsync/runner"
)

func TestQuestionsCountAgainstTheCapOfTheRuns(t *testing.T) {
	c := apptest.NewConnected(t)
	c.Runner.BorrowTimeout = 0
	c.EditConnection("shop", func(shop *spec.Connection) { shop.MaxConnections = 1 })
	c.AddJob("long", "")
	c.Hangs("long")
	_, err := c.Runs().Start(c.Ctx, "long", app.RunRequest{})
	require.NoError(t, err)

	questions := map[string]func() (any, error){
		"test":      func() (any, error) { return c.Connections().Test(c.Ctx, "shop") },
		"tables":    func() (any, error) { return c.Connections().SourceTables(c.Ctx, "shop", "") },
		"proposal":  func() (any, error) { return c.Jobs().Propose(c.Ctx, spec.Source{Connection: "shop", Table: "t"}) },
		"preview":   func() (any, error) { return c.Jobs().Plan(c.Ctx, "long", "") },
		"migration": func() (any, error) { return c.Apply(apptest.ShopMigration("[t, u]")) },
	}
	for name, question := range questions {
		_, err := question()
		require.Error(t, err, name)
		require.Equal(t, runner.SourceBusy, fault.From(err).Code, name)
	}
	saved, err := c.Jobs().Copy(c.Ctx, "long", app.JobCopy{Name: "unchecked", Table: "unchecked"})
	require.NoError(t, err)
	require.Equal(t, "The job could not be checked against its source. Runs are using every connection that shop allows.", saved.Notice.String())

	c.EditConnection("shop", func(shop *spec.Connection) { shop.MaxConnections = 2 })
	for name, question := range questions {
		_, err := question()
		require.NoError(t, err, name)
	}
	saved, err = c.Jobs().Copy(c.Ctx, "long", app.JobCopy{})
	require.NoError(t, err)
	require.Equal(t, []string{"id", "phone"}, saved.Approvals.Baseline)
}

func TestAnImportedConnectionIsNoWayRoundALaterRule(t *testing.T) {
	c := apptest.NewConnected(t)
	byHand := c.Shop.Connection("UTC")
	byHand.Name = "by-hand"
	_, err := c.Connections().Save(c.Ctx, app.ConnectionEdit{Definition: byHand})
	require.NoError(t, err)
	// The file's time zone differs from that of every saved connection, so the import creates a new connection.
	_, err = c.Imports().Import(c.Ctx, jobfile.ImportRequest{Files: []datax.File{{Name: "j.json", Text: fmt.Sprintf(`{"job": {"content": [{
		"reader": {"name": "mysqlreader", "parameter": {"username": %[1]q, "password": %[2]q, "column": ["*"],
			"connection": [{"jdbcUrl": ["jdbc:mysql://%[3]s/%[1]s?serverTimezone=Asia/Tokyo"], "table": ["t"]}]}},
		"writer": {
			"name": "odpswriter",
			"parameter": {"datasource": "warehouse", "table": "j", "column": ["id", "phone"], "truncate": true},
		}}]}}`,
		c.Shop.Name, mysqltest.Password, c.Shop.Server.Addr())}}})
	require.NoError(t, err)
	earlier, err := c.Files().Export(c.Ctx, "j")
	require.NoError(t, err)
	readable := func(connection string) bool {
		job := spec.Job{
			Name: "new", Mode: spec.Replace, Source: spec.Source{Connection: connection, Table: "t"},
			Target: spec.Target{Connection: "warehouse", Table: "fresh"},
		}
		review, err := c.Jobs().Review(c.Ctx, app.JobEdit{Definition: job}, "")
		require.NoError(t, err)
		return len(review.Sample[0]) == 2
	}
	imported := earlier.Jobs[0].Source.Connection
	require.True(t, readable(imported))

	c.EditConnection("shanghai", func(elsewhere *spec.Connection) { elsewhere.Protect = spec.ColumnPatterns{"phone"} })
	require.True(t, readable(imported), "the rule is another source's")
	c.EditConnection("shop", func(shop *spec.Connection) { shop.Protect = spec.ColumnPatterns{"t.phone"} })
	require.False(t, readable(imported))
	require.True(t, readable("by-hand"), "an admin chose its rules")

	applied, err := c.Files().Apply(c.Ctx, earlier)
	require.NoError(t, err)
	require.False(t, readable(imported))
	require.Contains(t, fmt.Sprint(applied), "It keeps the protect rules that it shares with other connections to its source: t.phone.")

	c.EditConnection(imported, func(own *spec.Connection) { own.Protect = nil })
	c.EditConnection("shop", func(shop *spec.Connection) { shop.MaxConnections = 3 })
	require.True(t, readable(imported), "an admin took the rule away")
}

func TestAnImportLeavesAJobOfAnotherModeAlone(t *testing.T) {
	c := apptest.NewConnected(t)
	imported := func(truncate bool) jobfile.ImportedFile {
		result, err := c.Imports().Import(c.Ctx,
			jobfile.ImportRequest{Files: []datax.File{{Name: "j.json", Text: fmt.Sprintf(`{"job": {"content": [{
			"reader": {
				"name": "mysqlreader",
				"parameter": {"datasource": "shop", "column": ["id"], "connection": [{"datasource": "shop", "table": ["t"]}]},
			},
			"writer": {
				"name": "odpswriter", "parameter": {"datasource": "warehouse", "table": "j", "column": ["id"], "truncate": %t},
			}}]}}`, truncate)}}})
		require.NoError(t, err)
		return result.Files[0]
	}
	require.NoError(t, imported(true).Report.Err())
	require.ErrorContains(t, imported(false).Report.Err(), "another target or mode")
	require.Equal(t, spec.Replace, c.Job("j").Spec.Mode)
}
