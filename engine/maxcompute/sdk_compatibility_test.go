package maxcompute_test

import (
	"bytes"
	"html"
	"io"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/demo/sandbox"
	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/probe"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/internal/faultproxy"
	"github.com/maxsync/maxsync/internal/odpstest"
)

// The tests in this file check the client against what the vendor's own SDKs send and expect.

func TestAStatementThatIsSentAgainStartsOneInstance(t *testing.T) {
	table := newNumbers(t).Table
	client, _ := proxied(t, once(faultproxy.Submit, faultproxy.DropReply()),
		once(faultproxy.Poll, faultproxy.Refuse(http.StatusForbidden, "NoPermission", "may not list instances")))
	insert := maxcompute.Statement{SQL: "INSERT INTO TABLE " + table + " SELECT 0, 'note 0'", Repeatable: true}
	_, err := client.SQL.Exec(t.Context(), insert)
	require.NoError(t, err)
	requireNumbers(t, table, 1)
}

func TestAJobIsWrittenInTheOrderThatTheServiceReads(t *testing.T) {
	var job []byte
	client, _ := proxied(t, once(faultproxy.Submit, faultproxy.Before(func(r *http.Request) {
		job, _ = io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(job))
	})))
	_, err := client.SQL.Exec(t.Context(), maxcompute.Statement{SQL: "SELECT 1"})
	require.NoError(t, err)
	const uuid = `[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`
	require.Regexp(t, `</Priority><Guid>`+uuid+`</Guid><Tasks>.*<Name>uuid</Name><Value>`+uuid+`<`, string(job))
}

func TestPriorityIsTheStatementsOrElseTheConnections(t *testing.T) {
	for _, test := range []struct {
		connection int
		hint       string
		want       int
	}{{0, "", 9}, {3, "", 3}, {3, "0", 0}, {3, "high", 3}} {
		connection := project.Connection()
		connection.Priority = test.connection
		statement := maxcompute.Statement{SQL: "SELECT 1", Hints: map[string]string{"odps.instance.priority": test.hint}}
		_, err := open(t, connection, maxcompute.Options{}).SQL.Exec(t.Context(), statement)
		require.NoError(t, err)
		ended := project.Stats().Statements
		require.Equal(t, test.want, ended[len(ended)-1].Priority, test)
	}
}

func TestABusyProjectIsAskedAgainWhenItSays(t *testing.T) {
	client, _ := proxied(t, once(faultproxy.Submit, func(e faultproxy.Exchange) {
		e.Writer.Header().Set("Retry-After", "1")
		faultproxy.Refuse(http.StatusConflict, "Conflict", "ODPS-0420031: Too many instances")(e)
	}))
	began := time.Now()
	_, err := client.SQL.Exec(t.Context(), maxcompute.Statement{SQL: "SELECT 1"})
	require.NoError(t, err)
	require.GreaterOrEqual(t, time.Since(began), time.Second)
}

func TestTunnelRequestsSayWhatTheVendorsClientsDo(t *testing.T) {
	slow := odpstest.NewOf(t, sandbox.Profile{InstanceTime: time.Millisecond})
	slow.Exec(t, "CREATE TABLE t (id BIGINT)", "INSERT INTO t VALUES (1), (2)")
	proxy, connection := slow.Proxy(t)
	proxy.Add(faultproxy.Rule{Kind: faultproxy.DownloadSession, Fault: faultproxy.Before(func(r *http.Request) {
		assert.Equal(t, "true", r.Header.Get("odps-tunnel-sdk-support-schema-evolution"))
		assert.Equal(t, r.Method == http.MethodPost, r.URL.Query().Get("asyncmode") == "true")
	})})
	client := open(t, connection, maxcompute.Options{})
	download, err := client.Tunnel.OpenTable(t.Context(), "t", nil)
	require.NoError(t, err)
	counted, ok := client.Tunnel.CountRows(t.Context(), "t", nil)
	require.Equal(t, []any{int64(2), int64(2), true, 4}, []any{download.Rows, counted, ok, proxy.Seen(faultproxy.DownloadSession)})
}

func TestTheServicesOwnFaultsAreRetryable(t *testing.T) {
	failing := odpstest.NewOf(t, sandbox.Profile{FailEvery: 1})
	client := open(t, failing.Connection(), maxcompute.Options{})
	var codes []string
	for range 3 {
		_, err := client.SQL.Exec(t.Context(), maxcompute.Statement{SQL: "SELECT 1"})
		require.True(t, fault.Retryable(err), err)
		codes = append(codes, fault.From(err).Code)
	}
	require.ElementsMatch(t, []string{"ODPS-0010000", "ODPS-0110141", "ODPS-0420153"}, codes)
}

func TestAnErrorIsKnownHoweverTheServiceWritesIt(t *testing.T) {
	for code, words := range map[string]string{
		"ODPS-0420095: Access Denied - ": "lacks a permission",
		"RequestTimeTooSkewd":            "clock is wrong",
	} {
		client, _ := proxied(t, once(faultproxy.Metadata, faultproxy.Refuse(http.StatusForbidden, code, "no")))
		_, err := client.Metadata.Schemas(t.Context())
		assert.ErrorContains(t, err, words)
	}
}

func TestAPlainResultIsWholeOnlyIfTheServiceSaysSo(t *testing.T) {
	_, id := queryNumbers(t, 5)
	for status, text := range map[string]string{"TRUNCATED": "id,note\n0,note 0\n", "NO": ""} {
		descriptor := html.EscapeString(`{"IsSelect":true,"SelectResultStatus":"` + status + `"}`)
		reply := "<Instance><Tasks><Task><Result>" + text + "</Result>" +
			"<ResultDescriptor>" + descriptor + "</ResultDescriptor></Task></Tasks></Instance>"
		client, _ := proxied(t, once(faultproxy.Poll, faultproxy.Answer(http.StatusOK, reply)))
		rows, err := client.Results.ReadSummary(t.Context(), id)
		require.NoError(t, err)
		assert.Len(t, rows, 5, status)
	}
}

func stepNamed(t *testing.T, report probe.Report, name string) probe.Step {
	for _, step := range report.Steps {
		if step.Name.String() == name {
			return step
		}
	}
	require.Fail(t, "no step is called "+name)
	return probe.Step{}
}

func TestTheConnectionsTestReadsTheProjectsSettings(t *testing.T) {
	for edition, words := range map[sandbox.Edition]string{sandbox.Edition1: "1.0", sandbox.Edition2: "2.0", sandbox.EditionHive: "Hive"} {
		other := odpstest.NewOf(t, sandbox.Profile{Edition: edition, Settings: map[string]string{"odps.timezone": "Asia/Tokyo"}})
		report := maxcompute.Test(t.Context(), other.Connection())
		assert.Contains(t, stepNamed(t, report, "Project time zone").Result.String(), "Asia/Tokyo")
		require.Contains(t, stepNamed(t, report, "Data type edition").Result.String(), words)
		require.False(t, stepNamed(t, report, "Download a result").Warning)
	}
}

func TestTheConnectionsTestNamesAMissingDownloadGrant(t *testing.T) {
	locked := odpstest.NewOf(t, sandbox.Profile{DownloadControl: true})
	report := maxcompute.Test(t.Context(), locked.Connection())
	require.NoError(t, report.Err(), "jobs that replace or append need no download")
	step := stepNamed(t, report, "Download a result")
	require.True(t, step.Warning)
	require.Contains(t, step.Statement, "GRANT Download ON TABLE")
}

func TestARefusalNamesThePermissionAndItsTable(t *testing.T) {
	table := newNumbers(t).Table
	defer project.Deny("Download", table)()
	_, err := project.Client.Tunnel.OpenTable(t.Context(), table, nil)
	requireFault(t, err, fault.Permission, "GRANT Download ON TABLE "+table+" TO USER")
}
