package maxcompute_test

import (
	"bytes"
	"context"
	"html"
	"io"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/internal/faultproxy"
)

func TestSubmitNeverStartsAStatementTwice(t *testing.T) {
	for name, test := range map[string]struct {
		fault      faultproxy.Fault
		repeatable bool
		rows       int
	}{
		"reply lost":               {faultproxy.DropReply(), false, 1},
		"reply lost, repeatable":   {faultproxy.DropReply(), true, 1},
		"request lost":             {faultproxy.CutRequest(10), false, 0},
		"request lost, repeatable": {faultproxy.CutRequest(10), true, 1},
		"throttled":                {faultproxy.Throttle(), false, 1},
		"too many instances":       {faultproxy.Answer(http.StatusConflict, ""), false, 1},
	} {
		t.Run(name, func(t *testing.T) {
			table := newNumbers(t).Table
			client, _ := proxied(t, once(faultproxy.Submit, test.fault))
			sql := "INSERT INTO TABLE " + table + " SELECT 0, 'note 0' -- one"
			_, err := client.SQL.Exec(t.Context(), maxcompute.Statement{SQL: sql, Repeatable: test.repeatable})
			if test.rows == 0 {
				require.Equal(t, maxcompute.SubmitUnknown, fault.From(err).Code)
				require.False(t, fault.Retryable(err))
			} else {
				require.NoError(t, err)
			}
			requireNumbers(t, table, test.rows)
		})
	}
}

func TestWaitOutlastsFailedPolls(t *testing.T) {
	client, proxy := proxied(t, faultproxy.Rule{Kind: faultproxy.Poll, Times: 15, Fault: faultproxy.ServerError()})
	_, err := client.SQL.Exec(t.Context(), maxcompute.Statement{SQL: "SELECT 1"})
	require.NoError(t, err)
	require.Equal(t, 15, proxy.Faults())
}

func TestWaitAsksAboutTheInstanceWhenTheTaskReplyDoesNotSay(t *testing.T) {
	taskOnly := faultproxy.Answer(http.StatusOK, "<Instance><Tasks><Task><Status>Running</Status></Task></Tasks></Instance>")
	client, _ := proxied(t, once(faultproxy.Poll, taskOnly))
	_, err := client.SQL.Exec(t.Context(), maxcompute.Statement{SQL: "SELECT * FROM absent"})
	requireFault(t, err, fault.NotFound, "ODPS-0130131")
}

func TestCancellingStopsTheInstance(t *testing.T) {
	for _, during := range []faultproxy.Kind{faultproxy.Submit, faultproxy.Poll} {
		ctx, cancel := context.WithCancel(t.Context())
		client, _ := proxied(t, once(during, faultproxy.After(func(*http.Request) { cancel() })))
		project.DelayInstances(1, time.Hour)
		_, err := client.SQL.Exec(ctx, maxcompute.Statement{SQL: "SELECT 'cancel me'"})
		require.Equal(t, context.Canceled, err)

		ended := project.Stats().Statements
		last := ended[len(ended)-1]
		require.Equal(t, "Cancelled", last.Status)
		requireFault(t, client.SQL.Wait(t.Context(), last.Instance), fault.Conflict, "was stopped")
		require.NoError(t, client.SQL.Stop(t.Context(), last.Instance))
	}
	require.NoError(t, project.Client.SQL.Stop(t.Context(), "unknown"))
}

func TestFailedStatementsAreExplained(t *testing.T) {
	parted, secret := newTable(t, "(id BIGINT) PARTITIONED BY (pt STRING)"), newNumbers(t).Table
	defer project.Deny("Select", secret)()
	for _, test := range []struct {
		sql         string
		kind        fault.Kind
		code, words string
	}{
		{"SELECT * FROM absent", fault.NotFound, "ODPS-0130131", "does not exist"},
		{"SELECT * FROM " + parted, fault.Invalid, "ODPS-0130071", "Add a filter"},
		{"SELECT token FROM " + parted + " WHERE pt = '1'", fault.Invalid, "ODPS-0130071", "column names"},
		{"SELECT * FROM " + secret, fault.Permission, "ODPS-0420095", "GRANT Select ON TABLE " + secret},
		{"CREATE TABLE " + parted + " (id BIGINT)", fault.Conflict, "ODPS-0130211", "already exists"},
	} {
		id, err := project.Client.SQL.Exec(t.Context(), maxcompute.Statement{SQL: test.sql})
		requireFault(t, err, test.kind, test.words)
		require.Equal(t, test.code, fault.From(err).Code)
		require.Contains(t, fault.From(err).Detail, id)
	}
}

func TestAStatementRunsInItsZone(t *testing.T) {
	for zone, want := range map[string]string{"": "00:00", "+08:00": "08:00", "-05:00": "19:00", "+05:30": "05:30", "Asia/Tokyo": "09:00"} {
		statement := maxcompute.Statement{SQL: "SELECT TO_CHAR(FROM_UNIXTIME(1704067200), 'hh:mi')", Zone: zone}
		id, err := project.Client.SQL.Exec(t.Context(), statement)
		require.NoError(t, err)
		rows, err := project.Client.Results.ReadSummary(t.Context(), id)
		require.NoError(t, err)
		require.Equal(t, [][]string{{want}}, rows, zone)
	}
	_, err := project.Client.SQL.Submit(t.Context(), maxcompute.Statement{SQL: "SELECT 1", Zone: "+01:23"})
	requireFault(t, err, fault.Invalid, "Name the region")
}

func TestAStatementIsNeverAlteredOnItsWay(t *testing.T) {
	for _, sql := range []string{"SELECT 'a\x01b'", "SELECT '\xff'"} {
		_, err := project.Client.SQL.Submit(t.Context(), maxcompute.Statement{SQL: sql})
		requireFault(t, err, fault.Invalid, "control character")
	}
	require.Equal(t, [][]string{{"<&]]>🦊"}}, project.Query(t, "SELECT '<&]]>🦊'"))
}

func TestEachQuotaGoesToItsOwnService(t *testing.T) {
	proxy, connection := project.Proxy(t)
	connection.Quota, connection.TunnelQuota = "compute", "transfer"
	proxy.Add(faultproxy.Rule{Fault: faultproxy.Before(func(r *http.Request) {
		switch faultproxy.KindOf(r) {
		case faultproxy.Submit:
			job, _ := io.ReadAll(r.Body)
			r.Body = io.NopCloser(bytes.NewReader(job))
			assert.Contains(t, html.UnescapeString(string(job)), `"odps.task.wlm.quota":"compute"`)
		case faultproxy.Poll:
		default:
			assert.Equal(t, "transfer", r.URL.Query().Get("quotaName"))
		}
	})})
	client := open(t, connection, maxcompute.Options{})
	_, err := client.SQL.Exec(t.Context(), maxcompute.Statement{SQL: "SELECT 1"})
	require.NoError(t, err)
	require.NoError(t, finished(t, client, newNumbers(t), 1).Commit(t.Context()))
}

func TestTablesAndPartitionsAreDescribed(t *testing.T) {
	const create = "CREATE TABLE shape (id BIGINT NOT NULL COMMENT '编号', tags ARRAY<STRING>) COMMENT '形状' PARTITIONED BY (pt STRING) LIFECYCLE 9"
	project.Exec(t, create)
	first, err := project.Client.Metadata.Table(t.Context(), "shape")
	require.NoError(t, err)
	require.Equal(t, plan.TargetColumn{Name: "id", Type: value.Type{Kind: value.BigInt}, NotNull: true, Comment: "编号"}, first.Columns[0])
	require.Equal(t, value.Other, first.Columns[1].Type.Kind)
	require.Equal(t, []any{"形状", 9, "pt"}, []any{first.Comment, first.Lifecycle, first.PartitionColumns[0].Name})

	project.Exec(t, "DROP TABLE shape")
	_, err = project.Client.Metadata.Table(t.Context(), "shape")
	requireFault(t, err, fault.NotFound, "has no table shape")
	project.Exec(t, create, "ALTER TABLE shape ADD PARTITION (pt='1') PARTITION (pt='2') PARTITION (pt='3')",
		"CREATE TABLE shape_keyed (id BIGINT NOT NULL, PRIMARY KEY (id)) TBLPROPERTIES ('transactional'='true')")
	second, err := project.Client.Metadata.Table(t.Context(), "shape")
	require.NoError(t, err)
	require.NotEqual(t, first.ID, second.ID)
	keyed, err := project.Client.Metadata.Table(t.Context(), "shape_keyed")
	require.NoError(t, err)
	require.Equal(t, []any{true, []string{"id"}}, []any{keyed.Transactional, keyed.PrimaryKey})

	client, _ := proxied(t, once(faultproxy.Metadata, faultproxy.CutReply(200)))
	partitions, err := client.Metadata.Partitions(t.Context(), "shape")
	require.NoError(t, err)
	require.Len(t, partitions, 3)
	for day, want := range map[string]bool{"2": true, "4": false} {
		has, err := client.Metadata.HasPartition(t.Context(), "shape", spec.Partition{{Column: "pt", Value: day}})
		require.NoError(t, err)
		require.Equal(t, want, has)
	}
}

func TestListsFollowTheirMarkers(t *testing.T) {
	project.Exec(t, "CREATE TABLE paged (id BIGINT)")
	firstPage := "<Tables><Table><Name>page</Name><Type>VIRTUAL_VIEW</Type></Table><Marker>paged</Marker></Tables>"
	client, _ := proxied(t, once(faultproxy.Metadata, faultproxy.Answer(http.StatusOK, firstPage)))
	views := map[string]bool{}
	require.NoError(t, client.Metadata.Tables(t.Context(), "page", func(table plan.TargetTable) error {
		views[table.Name] = table.View
		return nil
	}))
	require.Equal(t, map[string]bool{"page": true, "paged": false}, views)
}
