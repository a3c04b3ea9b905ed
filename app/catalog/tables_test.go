package catalog_test

import (
	"bytes"
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/catalog"
	"github.com/maxsync/maxsync/app/services"
	"github.com/maxsync/maxsync/demo/sandbox"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/internal/apptest"
	"github.com/maxsync/maxsync/internal/faultproxy"
	"github.com/maxsync/maxsync/internal/odpstest"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/runner"
)

// liveCatalog is an install with a MaxCompute sandbox behind a fault proxy. Both use one clock, and the test calls the background
// tasks itself.
type liveCatalog struct {
	*app.App
	*services.Set
	t          *testing.T
	admin      context.Context
	project    *odpstest.Project
	proxy      *faultproxy.HTTP
	connection models.Connection
	ahead      atomic.Int64
}

func newLiveCatalog(t *testing.T, statements ...string) *liveCatalog {
	c := &liveCatalog{t: t, admin: app.AsOperator(t.Context())}
	now := func() time.Time { return time.Now().Add(time.Duration(c.ahead.Load())) }
	db, err := models.Open(t.Context(), models.Options{Dir: t.TempDir()})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	runs, err := runner.New(t.Context(), db)
	require.NoError(t, err)
	runs.Now, runs.Tuning.RetryDelay, c.App = now, time.Millisecond, app.New(db, runs)
	c.Set = services.New(c.App)
	c.project, err = odpstest.Start(sandbox.Config{Now: now})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, c.project.Close()) })
	var connection spec.Connection
	c.proxy, connection = c.project.Proxy(t)
	c.connection, err = c.Connections().Save(c.admin, app.ConnectionEdit{Definition: connection})
	require.NoError(t, err)
	c.project.Exec(t, statements...)
	require.Nil(t, c.refresh().Error)
	return c
}

func (c *liveCatalog) refresh() catalog.Refresh {
	c.ahead.Add(int64(time.Minute))
	require.NoError(c.t, c.Catalog().Refresh(c.admin, ""))
	require.NoError(c.t, c.Catalog().RunRefresh(c.admin, c.connection))
	states, err := c.Catalog().Refreshes(c.admin)
	require.NoError(c.t, err)
	require.False(c.t, states[0].Pending)
	return states[0]
}

func (c *liveCatalog) table(name string) catalog.TableDetail {
	table, err := c.Catalog().Get(c.admin, name)
	require.NoError(c.t, err)
	return table
}

func TestRefreshFetchesOnlyChangesAndKeepsNotes(t *testing.T) {
	c := newLiveCatalog(t, "CREATE TABLE a (id BIGINT) COMMENT '订单'", "CREATE TABLE b (id BIGINT)",
		"CREATE VIEW v AS SELECT id FROM a", "CREATE TABLE maxsync_stage_x (id BIGINT)")
	require.Equal(t, []string{"a", "b", "v"}, tableNames(c.admin, t, c.Set, catalog.TableQuery{}))
	require.True(t, c.table("v").View)
	require.NoError(t, c.Catalog().SaveNotes(c.admin, "b", catalog.Notes{Description: new("kept")}))
	requests, described := c.proxy.Seen(faultproxy.Any), c.table("b").DescribedAt
	c.refresh()
	require.Equal(t, requests+1, c.proxy.Seen(faultproxy.Any), "only the list")

	c.project.Exec(t, "ALTER TABLE a ADD COLUMNS (paid BIGINT COMMENT '实付')")
	c.refresh()
	require.Equal(t, []string{"a"}, tableNames(c.admin, t, c.Set, searching("实付")))
	require.Equal(t, described, c.table("b").DescribedAt)

	apptest.RequireKind(t, fault.Conflict, c.Catalog().Forget(c.admin, "b"))
	c.project.Exec(t, "DROP TABLE b")
	c.refresh()
	require.Equal(t, []string{"b"}, tableNames(c.admin, t, c.Set, catalog.TableQuery{Freshness: catalog.Gone}))
	c.project.Exec(t, "CREATE TABLE b (other STRING)")
	c.refresh()
	back := c.table("b")
	require.Equal(t, []any{"kept", "other", true}, []any{back.Description, back.Shape.Columns[0].Name, back.GoneAt == nil})
}

func TestRefreshThatFailsPartWayRemovesNothing(t *testing.T) {
	c := newLiveCatalog(t, "CREATE TABLE a (id BIGINT)", "CREATE TABLE b (id BIGINT)")
	c.proxy.Add(
		faultproxy.Rule{
			Match: func(r *http.Request) bool { return r.URL.Query().Has("marker") },
			Fault: faultproxy.Refuse(http.StatusForbidden, "AccessDenied", "no"),
		},
		faultproxy.Rule{Fault: faultproxy.Answer(http.StatusOK, "<Tables><Table><Name>a</Name></Table><Marker>b</Marker></Tables>")})
	require.NotNil(t, c.refresh().Error)
	require.Empty(t, tableNames(c.admin, t, c.Set, catalog.TableQuery{Freshness: catalog.Gone}))
	c.proxy.Clear()
	require.Nil(t, c.refresh().Error)
}

func TestACancelledRefreshStopsAndTheNextDoesTheRest(t *testing.T) {
	c := newLiveCatalog(t)
	c.project.Exec(t, "CREATE TABLE a (id BIGINT)")
	c.ahead.Add(int64(time.Minute))
	describing, stopped := make(chan struct{}), make(chan struct{})
	c.proxy.Add(faultproxy.Rule{Match: func(r *http.Request) bool {
		if r.Method == http.MethodPost {
			_, _ = io.Copy(io.Discard, r.Body)
			close(describing)
			<-r.Context().Done()
			close(stopped)
		}
		return r.Method == http.MethodPost
	}, Fault: faultproxy.Answer(http.StatusOK, "")})
	require.NoError(t, c.Catalog().Refresh(c.admin, ""))
	require.NoError(t, c.Runner.Start(t.Context()))
	<-describing

	require.NoError(t, c.Catalog().CancelRefresh(c.admin, "warehouse"))
	<-stopped
	require.NoError(t, c.Runner.Stop(t.Context()))
	states, err := c.Catalog().Refreshes(c.admin)
	require.NoError(t, err)
	require.Equal(t, []any{false, catalog.RefreshCancelled, false}, []any{states[0].Pending, states[0].Error.Code, c.table("a").Pending})
	var tasks int64
	require.NoError(t, c.DB.Read(c.admin).Model(&models.BackgroundTask{}).Where("name = ?", catalog.RefreshTask).Count(&tasks).Error)
	require.Zero(t, tasks)

	c.proxy.Clear()
	require.Nil(t, c.refresh().Error)
	require.Len(t, c.table("a").Shape.Columns, 1)
	require.NoError(t, c.Catalog().CancelRefresh(c.admin, ""))
	states, err = c.Catalog().Refreshes(c.admin)
	require.NoError(t, err)
	require.Nil(t, states[0].Error, "there was nothing to cancel")
}

func TestRunListsAndFilesItsTarget(t *testing.T) {
	c := newLiveCatalog(t, "CREATE TABLE other (id BIGINT)")
	require.NoError(t, c.Runner.Start(t.Context()))
	t.Cleanup(func() { require.NoError(t, c.Runner.Stop(context.Background())) })
	job := spec.Job{
		Name: "j", Mode: spec.SQL, SQL: "CREATE TABLE IF NOT EXISTS made (id BIGINT);",
		Target: spec.Target{Connection: "warehouse", Table: "Made"}, Category: `Sales/a\/b`,
	}
	filedAfterRun := func() (paths []string) {
		_, err := c.Files().Apply(c.admin, spec.File{Jobs: []spec.Job{job}})
		require.NoError(t, err)
		runs, err := c.Runs().Start(c.admin, "j", app.RunRequest{})
		require.NoError(t, err)
		run, err := c.Runs().Wait(c.admin, runs[0].ID, time.Minute)
		require.NoError(t, err)
		require.Equal(t, models.Succeeded, run.Status)
		for _, category := range c.table("made").Categories {
			paths = append(paths, category.Path)
		}
		return paths
	}
	described := c.table("other").DescribedAt
	require.Equal(t, []string{`Sales/a\/b`}, filedAfterRun())
	require.Eventually(t, func() bool { return len(c.table("made").Shape.Columns) == 1 }, time.Minute, 20*time.Millisecond)
	require.Equal(t, described, c.table("other").DescribedAt)

	_, err := c.Categories().Edit(c.admin, catalog.CategoryEdit{Path: "Sales", Name: new("Trade")})
	require.NoError(t, err)
	require.Equal(t, []string{`Trade/a\/b`}, filedAfterRun(), "a run does not undo what people did to the tree")
	job.Category = "Finance"
	require.Equal(t, []string{"Finance"}, filedAfterRun())
}

func (c *liveCatalog) download(name string, selection catalog.Selection) (string, error) {
	export, err := c.Catalog().Download(c.admin, name, catalog.TableDownload{Selection: selection})
	if err != nil {
		return "", err
	}
	var file bytes.Buffer
	err = export.Write(&file, i18n.English)
	return strings.TrimPrefix(file.String(), "\uFEFF"), err
}

func TestDownloadsAndPreviews(t *testing.T) {
	c := newLiveCatalog(t, "CREATE TABLE t (id BIGINT, note STRING) PARTITIONED BY (pt STRING, region STRING)",
		"INSERT INTO t PARTITION (pt = '20240310', region = 'e') VALUES (9007199254740993, ''), (-2, NULL)",
		"INSERT INTO t PARTITION (pt = '20240313', region = 'w') VALUES (3, '=1+1')", "CREATE VIEW v AS SELECT note FROM t WHERE pt = '20240313'")
	const head, first, last = "id,note,pt,region\r\n", "9007199254740993,\"\",20240310,e\r\n-2,,20240310,e\r\n", "3,'=1+1,20240313,w\r\n"
	statements := c.proxy.Seen(faultproxy.Submit)
	for want, selection := range map[string]catalog.Selection{
		head + first + last: {}, head + first: {Partitions: []string{"pt='20240310'"}}, head + last: {From: "20240311"},
	} {
		file, err := c.download("t", selection)
		require.NoError(t, err)
		require.Equal(t, want, file)
	}
	preview, err := c.Catalog().Preview(c.admin, "t", "pt=20240310")
	require.NoError(t, err)
	require.Equal(t, [][]*string{{new("9007199254740993"), new("")}, {new("-2"), nil}}, preview.Items)
	require.Equal(t, statements, c.proxy.Seen(faultproxy.Submit), "Tunnel costs no SQL")
	_, err = c.download("t", catalog.Selection{Partitions: []string{"pt=20240310", "pt=20240311"}})
	require.ErrorContains(t, err, "no partition pt=20240311")
	file, err := c.download("v", catalog.Selection{})
	require.NoError(t, err)
	require.Equal(t, "note\r\n'=1+1\r\n", file)

	partitions, err := c.Catalog().Partitions(c.admin, "t", app.Query{})
	require.NoError(t, err)
	var days []string
	for _, day := range partitions.Days {
		days = append(days, fmt.Sprint(day.Date[8:], ":", day.Partitions, ":", day.Rows))
	}
	require.Equal(t, []string{"10:1:2", "11:0:0", "12:0:0", "13:1:1"}, days)
	entries, err := c.Audit().List(c.admin, app.AuditQuery{Area: app.AreaTable})
	require.NoError(t, err)
	require.EqualValues(t, 5, entries.Total)

	c.proxy.Add(faultproxy.Rule{
		Kind: faultproxy.DownloadSession, Skip: 1, Fault: faultproxy.Refuse(http.StatusForbidden, "AccessDenied", "no"),
	})
	file, err = c.download("t", catalog.Selection{})
	require.Error(t, err)
	_, err = csv.NewReader(strings.NewReader(file)).ReadAll()
	require.Error(t, err, "a part must not pass for the whole")
}

func TestManyPartitionsStayWithinTheDownloadLimit(t *testing.T) {
	var values []string
	for n := range 260 {
		values = append(values, fmt.Sprintf("(%d, '%d')", n, 1000+n))
	}
	c := newLiveCatalog(t, "CREATE TABLE t (id BIGINT) PARTITIONED BY (pt STRING)",
		"INSERT INTO t PARTITION (pt) SELECT id, pt FROM VALUES "+strings.Join(values, ", ")+" v (id, pt)")
	for _, wanted := range []struct {
		selection catalog.Selection
		rows      int
	}{{catalog.Selection{}, 260}, {catalog.Selection{To: "1129"}, 130}, {catalog.Selection{From: "1130"}, 130}} {
		file, err := c.download("t", wanted.selection)
		require.NoError(t, err)
		require.Equal(t, wanted.rows+1, strings.Count(file, "\n"))
	}
	stats := c.project.Stats()
	require.Equal(t, []int{130, 0}, []int{stats.Tables["t"].DownloadSessions, stats.Throttled})
}

func TestADeltaTableIsPreviewedAndDownloadedByQuery(t *testing.T) {
	c := newLiveCatalog(t, "CREATE TABLE t (id BIGINT NOT NULL, PRIMARY KEY (id)) PARTITIONED BY (pt STRING) TBLPROPERTIES ('transactional' = 'true')",
		"INSERT INTO t PARTITION (pt) VALUES (1, 'a'), (2, 'b')")
	preview, err := c.Catalog().Preview(c.admin, "t", "")
	require.NoError(t, err)
	require.Equal(t, [][]*string{{new("2")}}, preview.Items)
	export, err := c.Catalog().Download(c.admin, "t", catalog.TableDownload{})
	require.NoError(t, err)
	var file strings.Builder
	require.NoError(t, export.Write(&file, i18n.English))
	require.Contains(t, file.String(), "1,a")
	require.Contains(t, file.String(), "2,b")
}

func TestViewersSeeOnlyMetadata(t *testing.T) {
	c := newLiveCatalog(t, "CREATE TABLE t (id BIGINT NOT NULL, PRIMARY KEY (id)) TBLPROPERTIES ('transactional' = 'true')")
	viewer := app.WithPerson(t.Context(), models.Person{Login: "v", Role: models.Viewer})
	sql, err := c.Catalog().Definition(viewer, "t")
	require.NoError(t, err)
	require.Contains(t, sql, "PRIMARY KEY (`id`)")
	c.project.Exec(t, "DROP TABLE t", sql)
	again, err := c.Catalog().Definition(viewer, "t")
	require.NoError(t, err)
	require.Equal(t, sql, again)

	failure := func(_ any, err error) error { return err }
	for _, err := range []error{
		failure(c.Catalog().Preview(viewer, "t", "")), failure(c.Catalog().Download(viewer, "t", catalog.TableDownload{})),
		failure(c.Queries().Start(viewer, catalog.QueryRequest{SQL: "SELECT 1"})),
		failure(c.Queries().Rows(viewer, 1, app.Query{})),
		failure(c.Queries().Download(viewer, 1, "")),
		failure(c.Categories().Create(viewer, "a")), failure(c.Categories().File(viewer, catalog.Filing{Path: "a", Tables: []string{"t"}})),
		c.Categories().Delete(viewer, "a"), c.Catalog().SaveNotes(viewer, "t", catalog.Notes{}),
		c.Catalog().Refresh(viewer, ""), c.Catalog().Forget(viewer, "t"),
	} {
		apptest.RequireKind(t, fault.Forbidden, err)
	}
}

func TestWhoeverTakesARemovedLoginGetsNothingOfIt(t *testing.T) {
	c := newLiveCatalog(t)
	join := func() context.Context {
		person, err := c.People().Ensure(c.admin, "analyst", "", models.Editor)
		require.NoError(t, err)
		return app.WithPerson(t.Context(), person)
	}
	first := join()
	query, err := c.Queries().Start(first, catalog.QueryRequest{SQL: "SELECT 1"})
	require.NoError(t, err)
	upload, err := c.Uploads().Receive(first, "t.csv", strings.NewReader("id\n1\n"))
	require.NoError(t, err)
	require.NoError(t, c.People().Remove(c.admin, "analyst"))

	second := join()
	_, err = c.Queries().Get(second, query.ID, 0)
	apptest.RequireKind(t, fault.NotFound, err)
	_, err = c.Uploads().Get(second, upload.ID)
	apptest.RequireKind(t, fault.NotFound, err)
}
