package catalog_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/catalog"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/internal/apptest"
	"github.com/maxsync/maxsync/internal/faultproxy"
	"github.com/maxsync/maxsync/models"
)

func TestAQueryRunsInItsProjectsEditionUnlessItSetsAnother(t *testing.T) {
	c := newLiveCatalog(t)
	const sql = "SELECT CAST(1 AS TINYINT)"
	for settings, want := range map[string]models.Status{"": models.Failed, "SET odps.sql.type.system.odps2 = true;\n": models.Succeeded} {
		query, err := c.Queries().Start(c.admin, catalog.QueryRequest{SQL: settings + sql})
		require.NoError(t, err)
		query, err = c.Queries().Get(c.admin, query.ID, time.Minute)
		require.NoError(t, err)
		require.Equal(t, want, query.Status, query.Error)
	}
	_, err := c.Queries().Start(c.admin, catalog.QueryRequest{SQL: "SET odps.sql.hive.compatible=true; SET odps.sql.allow.fullscan=true; " + sql})
	apptest.RequireKind(t, fault.Invalid, err)
}

func TestQueries(t *testing.T) {
	var values []string
	for n := range 110 {
		values = append(values, fmt.Sprintf("(%d)", n))
	}
	c := newLiveCatalog(t, "CREATE TABLE t (id BIGINT)", "INSERT INTO t VALUES "+strings.Join(values, ", "))
	queries := c.Queries()
	finish := func(sql string) catalog.QueryRun {
		query, err := queries.Start(c.admin, catalog.QueryRequest{SQL: sql})
		require.NoError(t, err)
		query, err = queries.Get(c.admin, query.ID, time.Minute)
		require.NoError(t, err)
		return query
	}
	query := finish("WITH n AS (SELECT a.id * 110 + b.id AS id FROM (SELECT id, 1 AS k FROM t) a JOIN (SELECT id, 1 AS k FROM t) b ON a.k = b.k) SELECT id FROM n ORDER BY id LIMIT 20000")
	require.Equal(t, models.Succeeded, query.Status, query.Error)
	for _, page := range []int{1, 242} {
		rows, err := queries.Rows(c.admin, query.ID, app.Query{Page: page})
		require.NoError(t, err)
		require.Equal(t, []any{int64(12100), fmt.Sprint(50 * (page - 1))}, []any{rows.Total, *rows.Items[0][0]})
	}
	export, err := queries.Download(c.admin, query.ID, "")
	require.NoError(t, err)
	var file bytes.Buffer
	require.NoError(t, export.Write(&file, i18n.English))
	require.Equal(t, []int{12101, 1}, []int{strings.Count(file.String(), "\n"), c.proxy.Seen(faultproxy.DownloadSession)})
	require.Contains(t, finish("SELECT nothing FROM t").Error.Error(), "nothing")

	submitted := c.proxy.Seen(faultproxy.Submit)
	_, err = queries.Start(c.admin, catalog.QueryRequest{SQL: "WITH a AS (SELECT 1) INSERT OVERWRITE TABLE t SELECT * FROM a"})
	apptest.RequireKind(t, fault.Invalid, err)
	require.Equal(t, submitted, c.proxy.Seen(faultproxy.Submit))

	c.project.DelayInstances(1, time.Hour)
	slow, err := queries.Start(c.admin, catalog.QueryRequest{SQL: "SELECT 1"})
	require.NoError(t, err)
	_, err = queries.Cancel(app.WithPerson(t.Context(), models.Person{Login: "other", Role: models.Editor}), slow.ID)
	apptest.RequireKind(t, fault.NotFound, err)
	slow, err = queries.Cancel(c.admin, slow.ID)
	require.NoError(t, err)
	statements := c.project.Stats().Statements
	require.Equal(t, []any{models.Cancelled, "Cancelled"}, []any{slow.Status, statements[len(statements)-1].Status})
}
