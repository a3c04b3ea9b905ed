package maxcompute_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/demo/sandbox"
	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/internal/odpstest"
)

// sendUpsert upserts the given ids into the table t, each with the same number, and returns the uncommitted session's id.
func sendUpsert(t *testing.T, client *maxcompute.Client, compression spec.Compression, number int64, ids ...int64) (session string) {
	table, err := client.Metadata.Table(t.Context(), "t")
	require.NoError(t, err)
	changes := client.Tunnel.NewChanges(table)
	defer changes.Close()
	writer := changes.NewWriter()
	for _, id := range ids {
		copy(writer.Row(), []value.Value{{Int: id}, {Int: number}})
		require.NoError(t, writer.Write(nil, maxcompute.Put))
	}
	require.NoError(t, writer.Close())
	sent, err := client.Tunnel.SendUpsert(t.Context(), nil, compression, changes)
	require.NoError(t, err)
	return sent.ID
}

func TestCommittedUpsertsOutlastCompactionANewColumnAndARestart(t *testing.T) {
	config := sandbox.Config{Dir: t.TempDir()}
	box, err := odpstest.Start(config)
	require.NoError(t, err)
	box.Exec(t, "CREATE TABLE t (id BIGINT NOT NULL, n BIGINT, PRIMARY KEY (id)) TBLPROPERTIES ('transactional' = 'true')")
	commit := func(session string) maxcompute.Outcome {
		outcome, err := box.Client.Tunnel.CommitUpsert(t.Context(), maxcompute.Destination{Table: "t"}, session)
		require.NoError(t, err)
		return outcome
	}
	codecs := []spec.Compression{spec.NoCompression, spec.Snappy, spec.Deflate, spec.Zstd}
	first := sendUpsert(t, box.Client, "", -1, 0, 1, 2)
	require.Equal(t, maxcompute.Committed, commit(first))
	// The sandbox compacts a partition by itself at 100 files.
	for n := range int64(104) {
		require.Equal(t, maxcompute.Committed, commit(sendUpsert(t, box.Client, codecs[n%4], n, n%2)))
	}
	require.Equal(t, maxcompute.Committed, commit(first))
	box.Exec(t, "ALTER TABLE t ADD COLUMNS (note STRING)")
	open := sendUpsert(t, box.Client, "", 7, 2)
	require.NoError(t, box.Close())

	box, err = odpstest.Start(config)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, box.Close()) })
	require.Equal(t, maxcompute.Unknown, commit(open))
	require.ElementsMatch(t, [][]string{{"0", "102"}, {"1", "103"}, {"2", "-1"}}, box.Query(t, "SELECT id, n FROM t WHERE note IS NULL"))
}
