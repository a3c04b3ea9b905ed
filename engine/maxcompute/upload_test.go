package maxcompute_test

import (
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/maxsync/maxsync/demo/sandbox"
	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/internal/faultproxy"
	"github.com/maxsync/maxsync/internal/odpstest"
)

func TestASmallUploadIsOneBlockAndFourRequests(t *testing.T) {
	to := newNumbers(t)
	proxy, connection := project.Proxy(t)
	client := open(t, connection, maxcompute.Options{TempDir: filepath.Join(t.TempDir(), "absent")})
	upload := start(t, client, to, maxcompute.UploadOptions{Writers: 4})
	for i := range 4 {
		require.NoError(t, writeNumbers(upload, i*100, i*100+100))
	}
	_, err := upload.Finish(t.Context())
	require.NoError(t, err)
	requireNumbers(t, to.Table, 0)
	require.NoError(t, upload.Commit(t.Context()))
	requireNumbers(t, to.Table, 400)
	require.Equal(t, 1, proxy.Seen(faultproxy.Block))
	require.Equal(t, 4, proxy.Seen(faultproxy.Any)-proxy.Seen(faultproxy.Route))
}

func TestOverwriteReplacesOnePartitionInASchema(t *testing.T) {
	project.Exec(t, "CREATE SCHEMA IF NOT EXISTS sales")
	connection := project.Connection()
	connection.Schema, connection.Region = "sales", "cn-hangzhou"
	client := open(t, connection, maxcompute.Options{})
	for _, sql := range []string{
		"CREATE TABLE parts (id BIGINT, note STRING) PARTITIONED BY (pt STRING, area STRING)",
		"ALTER TABLE parts ADD PARTITION (pt='1', area='a b:#') PARTITION (pt='2', area='a b:#')",
	} {
		_, err := client.SQL.Exec(t.Context(), maxcompute.Statement{SQL: sql})
		require.NoError(t, err)
	}
	at := func(day string) maxcompute.Destination {
		partition := spec.Partition{{Column: "pt", Value: day}, {Column: "area", Value: "a b:#"}}
		return maxcompute.Destination{Table: "parts", Overwrite: true, Partition: partition}
	}
	require.NoError(t, finished(t, client, at("1"), 5).Commit(t.Context()))
	require.NoError(t, finished(t, client, at("2"), 7).Commit(t.Context()))
	require.NoError(t, finished(t, client, at("1"), 3).Commit(t.Context()))
	for day, want := range map[string]int64{"1": 3, "2": 7} {
		download, err := client.Tunnel.OpenTable(t.Context(), "parts", at(day).Partition)
		require.NoError(t, err)
		require.Equal(t, want, download.Rows)
	}
	schemas, err := client.Metadata.Schemas(t.Context())
	require.NoError(t, err)
	require.Contains(t, schemas, "sales")
}

func TestRowsArriveOnceThroughRandomFaults(t *testing.T) {
	for seed, compression := range []spec.Compression{spec.NoCompression, spec.Snappy, spec.Zstd, spec.Deflate} {
		to, temp := newNumbers(t), t.TempDir()
		proxy, connection := project.Proxy(t)
		proxy.AddRandom(uint64(seed), 0.2, faultproxy.Any)
		client := open(t, connection, maxcompute.Options{TempDir: temp})
		upload := start(t, client, to, maxcompute.UploadOptions{Compression: compression, BlockBytes: 16 << 10, Writers: 4})
		var writers errgroup.Group
		for i := range 4 {
			writers.Go(func() error { return writeNumbers(upload, i*10_000, (i+1)*10_000) })
		}
		require.NoError(t, writers.Wait())
		rows, err := upload.Finish(t.Context())
		require.NoError(t, err)
		require.EqualValues(t, 40_000, rows)
		require.NoError(t, upload.Commit(t.Context()))
		requireNumbers(t, to.Table, 40_000)
		require.Greater(t, upload.Stats().Blocks, 10)
		require.Positive(t, proxy.Faults())
		left, err := os.ReadDir(temp)
		require.NoError(t, err)
		require.Empty(t, left)
	}
}

func TestABlockOfManyBatchesSurvivesEachFault(t *testing.T) {
	const rows = 250_000 // enough to start sending before the end
	for name, fault := range map[string]faultproxy.Fault{
		"cut": faultproxy.CutRequest(600_000), "lost reply": faultproxy.DropReply(), "stall": faultproxy.Stall(),
	} {
		t.Run(name, func(t *testing.T) {
			to, options := newNumbers(t), maxcompute.Options{}
			proxy, connection := project.Proxy(t)
			proxy.Add(once(faultproxy.Block, fault))
			if name == "stall" {
				options.StallTimeout = 2 * time.Second
			}
			require.NoError(t, finished(t, open(t, connection, options), to, rows).Commit(t.Context()))
			requireNumbers(t, to.Table, rows)
		})
	}
}

func TestABlockThatIsRefusedWhileItIsBeingWrittenIsSentAgain(t *testing.T) {
	const rows = 250_000
	// The refusal leaves the connection open and unread, with the sender in the middle of a write.
	refuse := func(e faultproxy.Exchange) {
		socket, _, err := http.NewResponseController(e.Writer).Hijack()
		if err == nil {
			t.Cleanup(func() { _ = socket.Close() })
			_, _ = io.WriteString(socket, "HTTP/1.1 503 Service Unavailable\r\nContent-Length: 0\r\n\r\n")
		}
	}
	for _, compression := range []spec.Compression{spec.NoCompression, spec.Snappy} {
		to := newNumbers(t)
		client, proxy := proxied(t, once(faultproxy.Block, refuse))
		upload := start(t, client, to, maxcompute.UploadOptions{Compression: compression})
		require.NoError(t, writeNumbers(upload, 0, rows))
		_, err := upload.Finish(t.Context())
		require.NoError(t, err)
		require.NoError(t, upload.Commit(t.Context()))
		require.Greater(t, proxy.Seen(faultproxy.Block), upload.Stats().Blocks)
		requireNumbers(t, to.Table, rows)
	}
}

func TestFinishNoticesABlockThatTheServiceLacks(t *testing.T) {
	swallow := func(e faultproxy.Exchange) { _, _ = io.Copy(io.Discard, e.Request.Body) }
	client, _ := proxied(t, once(faultproxy.Block, swallow))
	upload := start(t, client, newNumbers(t), maxcompute.UploadOptions{})
	require.NoError(t, writeNumbers(upload, 0, 10))
	_, err := upload.Finish(t.Context())
	requireFault(t, err, fault.Transient, "sent 10 rows in 1 block, but MaxCompute holds 0 in 0")
	require.Error(t, upload.Commit(t.Context()))
}

func TestWriteReturnsWhyTheUploadDied(t *testing.T) {
	client, proxy := proxied(t, faultproxy.Rule{Kind: faultproxy.Block, Fault: func(e faultproxy.Exchange) {
		_, _ = io.Copy(io.Discard, e.Request.Body)
		faultproxy.Refuse(http.StatusForbidden, "NoPermission", "no Update")(e)
	}})
	upload := start(t, client, newNumbers(t), maxcompute.UploadOptions{BlockBytes: 64 << 10})
	requireFault(t, writeNumbers(upload, 0, 1<<40), fault.Permission, "no Update")
	require.LessOrEqual(t, proxy.Seen(faultproxy.Block), upload.Stats().Blocks)
}

func TestAFullDiskMattersOnlyWhenABlockFails(t *testing.T) {
	proxy, connection := project.Proxy(t)
	client := open(t, connection, maxcompute.Options{TempDir: filepath.Join(t.TempDir(), "absent")})
	try := func() error {
		upload := start(t, client, newNumbers(t), maxcompute.UploadOptions{BlockBytes: 16 << 10})
		_ = writeNumbers(upload, 0, 2000) // Finish repeats its error
		_, err := upload.Finish(t.Context())
		return err
	}
	require.NoError(t, try())
	proxy.Add(faultproxy.Rule{Kind: faultproxy.Block, Fault: faultproxy.DropReply()})
	requireFault(t, try(), fault.Transient, "temporary copy")
}

func TestAStalledUploadHoldsItsWriterBackButNotOtherUploads(t *testing.T) {
	client, _ := proxied(t, faultproxy.Rule{Kind: faultproxy.Block, Fault: faultproxy.Stall()})
	ctx, cancel := context.WithCancel(t.Context())
	stalled, err := client.Tunnel.StartUpload(ctx, newNumbers(t), maxcompute.UploadOptions{Compression: spec.NoCompression})
	require.NoError(t, err)
	ended := make(chan error)
	go func() {
		writer, row := stalled.NewWriter(), []value.Value{{}, {Bytes: make([]byte, 100_000)}}
		for {
			if err := writer.Write(row); err != nil {
				ended <- err
				return
			}
		}
	}()
	require.Eventually(t, maxcompute.QueuesAreFull, time.Minute, time.Millisecond)

	to := newNumbers(t)
	require.NoError(t, finished(t, project.Client, to, 250_000).Commit(t.Context()))
	requireNumbers(t, to.Table, 250_000)

	cancel()
	require.ErrorIs(t, <-ended, context.Canceled)
	stalled.Close()
	require.Positive(t, stalled.Stats().Waited)
	require.Zero(t, maxcompute.Held())
}

func TestWriteAllocatesNothing(t *testing.T) {
	writer := start(t, project.Client, newNumbers(t), maxcompute.UploadOptions{}).NewWriter()
	row := []value.Value{{Int: 7}, {Bytes: []byte("seven")}}
	require.Zero(t, testing.AllocsPerRun(50_000, func() { _ = writer.Write(row) }))
}

func TestACommitHappensOnceWhateverItsReply(t *testing.T) {
	garbled := func(e faultproxy.Exchange) {
		e.Record()
		faultproxy.Answer(http.StatusOK, "<html>")(e)
	}
	for name, test := range map[string]struct {
		fault   faultproxy.Fault
		commits int
	}{
		"reply lost":    {faultproxy.DropReply(), 1},
		"reply garbled": {garbled, 1},
		"request lost":  {faultproxy.CutRequest(0), 2},
		"false success": {faultproxy.Answer(http.StatusOK, `{"Status":"normal"}`), 2},
		"server error":  {faultproxy.ServerError(), 2},
		"throttled":     {faultproxy.Throttle(), 2},
	} {
		t.Run(name, func(t *testing.T) {
			to := newNumbers(t)
			client, proxy := proxied(t, once(faultproxy.Commit, test.fault))
			require.NoError(t, finished(t, client, to, 10).Commit(t.Context()))
			requireNumbers(t, to.Table, 10)
			require.Equal(t, test.commits, proxy.Seen(faultproxy.Commit))
		})
	}
}

func TestAnotherClientChecksAndCommitsAnUpload(t *testing.T) {
	to := newNumbers(t)
	upload := finished(t, project.Client, to, 10)
	upload.Close()
	other, proxy := proxied(t)
	outcomeOf := func(id string) maxcompute.Outcome {
		outcome, err := other.Tunnel.UploadOutcome(t.Context(), to, id)
		require.NoError(t, err)
		return outcome
	}
	require.Equal(t, maxcompute.NotCommitted, outcomeOf(upload.ID()))
	require.NoError(t, other.Tunnel.CommitUpload(t.Context(), to, upload.ID()))
	require.NoError(t, other.Tunnel.CommitUpload(t.Context(), to, upload.ID()))
	proxy.Add(faultproxy.Rule{Kind: faultproxy.Status, Times: 3, Fault: faultproxy.Answer(http.StatusOK, `{"Status":"CLOSING"}`)})
	require.Equal(t, maxcompute.Committed, outcomeOf(upload.ID()))
	require.Equal(t, maxcompute.Unknown, outcomeOf("absent"))
	requireNumbers(t, to.Table, 10)
}

func TestAnExpiredUploadIsAPassingFault(t *testing.T) {
	var ahead atomic.Int64
	own, err := odpstest.Start(sandbox.Config{Now: func() time.Time { return time.Now().Add(time.Duration(ahead.Load())) }})
	require.NoError(t, err)
	defer own.Close()
	own.Exec(t, "CREATE TABLE t (id BIGINT, note STRING)")
	to := maxcompute.Destination{Table: "t"}
	ready, late := finished(t, own.Client, to, 3), start(t, own.Client, to, maxcompute.UploadOptions{})
	ahead.Store(int64(25 * time.Hour))

	requireFault(t, ready.Commit(t.Context()), fault.Transient, "expired")
	require.NoError(t, writeNumbers(late, 0, 3))
	_, err = late.Finish(t.Context())
	requireFault(t, err, fault.Transient, "expired")
}

func TestABadDestinationIsExplained(t *testing.T) {
	parted := newTable(t, "(id BIGINT) PARTITIONED BY (pt STRING, area STRING)")
	project.Exec(t, "CREATE VIEW a_view AS SELECT id FROM "+newNumbers(t).Table)
	day := spec.Level{Column: "pt", Value: "1"}
	for _, test := range []struct {
		to    maxcompute.Destination
		kind  fault.Kind
		words string
	}{
		{maxcompute.Destination{Table: "absent"}, fault.NotFound, "table does not exist"},
		{maxcompute.Destination{Table: "a_view"}, fault.Invalid, "Choose a table"},
		{maxcompute.Destination{Table: parted}, fault.Invalid, "every level"},
		{maxcompute.Destination{Table: parted, Partition: spec.Partition{day}}, fault.Invalid, "every level"},
	} {
		_, err := project.Client.Tunnel.StartUpload(t.Context(), test.to, maxcompute.UploadOptions{})
		requireFault(t, err, test.kind, test.words)
	}
}

func TestAPartitionIsMadeAndCountedWithoutSQL(t *testing.T) {
	to := maxcompute.Destination{
		Table:     newTable(t, "(id BIGINT, note STRING) PARTITIONED BY (pt STRING)"),
		Partition: spec.Partition{{Column: "pt", Value: "1"}},
	}
	client, proxy := proxied(t)
	_, ok := client.Tunnel.CountRows(t.Context(), to.Table, to.Partition)
	require.False(t, ok, "a partition that does not exist has no count")

	require.NoError(t, finished(t, client, to, 7).Commit(t.Context()))
	rows, ok := client.Tunnel.CountRows(t.Context(), to.Table, to.Partition)
	require.True(t, ok)
	require.EqualValues(t, 7, rows)
	require.Zero(t, proxy.Seen(faultproxy.Submit))
}
