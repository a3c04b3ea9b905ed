package maxcompute_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/internal/faultproxy"
)

func queryNumbers(t *testing.T, count int) (table, instanceID string) {
	to := newNumbers(t)
	require.NoError(t, finished(t, project.Client, to, count).Commit(t.Context()))
	sql := "SELECT id, note FROM " + to.Table + " ORDER BY id LIMIT 100000"
	instanceID, err := project.Client.SQL.Exec(t.Context(), maxcompute.Statement{SQL: sql})
	require.NoError(t, err)
	return to.Table, instanceID
}

func TestAResultResumesAfterCutsWithNoRowLostOrRepeated(t *testing.T) {
	_, id := queryNumbers(t, 30_000)
	// A cut at the end of a chunk looks like a clean end to the decompressor.
	cleanEnd := faultproxy.Answer(http.StatusOK, "")
	cut := faultproxy.Rule{Kind: faultproxy.Download, Fault: faultproxy.CutReply(100_000)}
	client, proxy := proxied(t, once(faultproxy.Download, cleanEnd), cut)
	next := int64(0)
	columns, err := client.Results.Read(t.Context(), id, func(row []value.Value) error {
		require.Equal(t, next, row[0].Int)
		next++
		return nil
	})
	require.NoError(t, err)
	require.EqualValues(t, 30_000, next)
	require.Equal(t, value.BigInt, columns[0].Type.Kind)
	require.Greater(t, proxy.Seen(faultproxy.Download), 2)

	enough := fault.New(fault.Transient, "Run the job again.")
	_, err = client.Results.Read(t.Context(), id, func([]value.Value) error { return enough })
	require.ErrorIs(t, err, enough, "the caller's own error is never retried")
}

func TestATableIsReadByColumnsAndRange(t *testing.T) {
	table, _ := queryNumbers(t, 10)
	download, err := project.Client.Tunnel.OpenTable(t.Context(), table, nil, "NOTE")
	require.NoError(t, err)
	var notes []string
	require.NoError(t, download.Read(t.Context(), 8, 50, func(row []value.Value) error {
		require.Len(t, row, 1)
		notes = append(notes, string(row[0].Bytes))
		return nil
	}))
	require.Equal(t, []string{"note 8", "note 9"}, notes)
	_, err = project.Client.Tunnel.OpenTable(t.Context(), table, nil, "absent")
	requireFault(t, err, fault.Invalid, "no column absent")
}

func TestAProtectedProjectGivesShortResultsOnly(t *testing.T) {
	refusal := faultproxy.Refuse(http.StatusForbidden, "NoPermission", "protected")
	client, _ := proxied(t, faultproxy.Rule{Kind: faultproxy.DownloadSession, Fault: refusal})
	_, short := queryNumbers(t, 9_999)
	var last []value.Value
	columns, err := client.Results.Read(t.Context(), short, func(row []value.Value) error {
		last = row
		return nil
	})
	require.NoError(t, err)
	require.Equal(t, []any{value.BigInt, int64(9998), value.String, "note 9998"},
		[]any{columns[0].Type.Kind, last[0].Int, columns[1].Type.Kind, string(last[1].Bytes)})

	_, full := queryNumbers(t, 10_001)
	_, err = client.Results.Read(t.Context(), full, nil)
	requireFault(t, err, fault.Permission, "cut off at 10,000 rows")
}

func TestASummaryIsWholeEvenPastTheProjectsOwnLimit(t *testing.T) {
	_, id := queryNumbers(t, 5)
	client, proxy := proxied(t)
	rows, err := client.Results.ReadSummary(t.Context(), id)
	require.NoError(t, err)
	require.Equal(t, []string{"4", "note 4"}, rows[4])
	require.Zero(t, proxy.Seen(faultproxy.DownloadSession))

	const limited = "<Project><Properties><Property><Name>READ_TABLE_MAX_ROW</Name><Value>2</Value></Property></Properties></Project>"
	const cut = "<Instance><Tasks><Task><Result>id,note\n0,note 0\n1,note 1\n</Result></Task></Tasks></Instance>"
	proxy.Add(
		once(faultproxy.Metadata, faultproxy.Answer(http.StatusOK, limited)),
		once(faultproxy.Poll, faultproxy.Answer(http.StatusOK, cut)),
	)
	whole, err := client.Results.ReadSummary(t.Context(), id)
	require.NoError(t, err)
	require.Equal(t, rows, whole)
}
