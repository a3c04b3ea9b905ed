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

func TestAQueryCannotReadOldValuesOfAnExcludedColumn(t *testing.T) {
	c := newLiveCatalog(t, "CREATE TABLE t (id BIGINT, phone STRING)", "INSERT INTO t VALUES (1, '138')", "CREATE TABLE u (phone STRING)",
		"CREATE VIEW v AS SELECT phone AS p FROM t", "CREATE VIEW w AS SELECT p FROM v", "CREATE VIEW ids AS SELECT id FROM t")
	start := func(sql string) (catalog.QueryRun, error) {
		return c.Queries().Start(c.admin, catalog.QueryRequest{SQL: sql})
	}
	earlier, err := start("SELECT phone FROM t")
	require.NoError(t, err)
	_, err = c.Queries().Get(c.admin, earlier.ID, time.Minute)
	require.NoError(t, err)
	job := models.Job{Name: "users", TargetID: c.connection.ID, TargetKey: models.TargetKey(c.connection.Spec, "t")}
	job.Spec.Target.Table, job.Lingering = "t", []string{"phone"}
	require.NoError(t, c.DB.Write(c.admin).Create(&job).Error)

	const refusal = "t still holds values that the job users now excludes or masks. Rebuild"
	for _, sql := range []string{
		"SELECT `Phone` FROM T", "SELECT * FROM t", "SELECT 1, x.* FROM " + c.connection.Spec.Project + ".t x", "SELECT `(id)?+.+` FROM t",
		"SELECT id FROM t WHERE phone LIKE '1%'", "SELECT p FROM w", "WITH t AS (SELECT phone FROM t) SELECT 1 FROM t",
		"SELECT phone FROM (WITH t AS (SELECT 1) SELECT 1 FROM t) a JOIN t",
	} {
		_, err := start(sql)
		require.ErrorContains(t, err, refusal, sql)
		require.ErrorContains(t, err, "The column phone of")
	}
	for _, sql := range []string{"SELECT id * 2, 'phone' FROM t", "SELECT COUNT(*) FROM t", "SELECT * FROM u", "SELECT * FROM ids"} {
		_, err := start(sql)
		require.NoError(t, err, sql)
	}
	_, err = c.Queries().Rows(c.admin, earlier.ID, app.Query{})
	require.ErrorContains(t, err, refusal)
	_, err = c.download("v", catalog.Selection{})
	require.ErrorContains(t, err, refusal)

	require.NoError(t, c.DB.Write(c.admin).Model(&job).UpdateColumn("lingering", nil).Error)
	_, err = start("SELECT * FROM t")
	require.NoError(t, err)
}
