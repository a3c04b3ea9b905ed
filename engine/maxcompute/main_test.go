package maxcompute_test

import (
	"fmt"
	"log"
	"os"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/demo/sandbox"
	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/internal/faultproxy"
	"github.com/maxsync/maxsync/internal/odpstest"
)

var (
	project *odpstest.Project
	tables  atomic.Int64
)

func TestMain(m *testing.M) {
	var err error
	if project, err = odpstest.Start(sandbox.Config{}); err != nil {
		log.Fatal(err)
	}
	code := m.Run()
	if err := project.Close(); err != nil {
		log.Fatal(err)
	}
	os.Exit(code)
}

func open(t testing.TB, connection spec.Connection, options maxcompute.Options) *maxcompute.Client {
	options.RetryDelay = 100 * time.Microsecond
	client, err := maxcompute.Open(connection, options)
	require.NoError(t, err)
	return client
}

// proxied returns a client that connects through a fault proxy with the given rules.
func proxied(t *testing.T, rules ...faultproxy.Rule) (*maxcompute.Client, *faultproxy.HTTP) {
	proxy, connection := project.Proxy(t)
	proxy.Add(rules...)
	return open(t, connection, maxcompute.Options{}), proxy
}

func once(kind faultproxy.Kind, fault faultproxy.Fault) faultproxy.Rule {
	return faultproxy.Rule{Kind: kind, Times: 1, Fault: fault}
}

// newTable creates a table with a unique name. definition is the rest of the CREATE TABLE statement.
func newTable(t *testing.T, definition string) string {
	name := fmt.Sprintf("t%d", tables.Add(1))
	project.Exec(t, "CREATE TABLE "+name+" "+definition)
	return name
}

func newNumbers(t *testing.T) maxcompute.Destination {
	return maxcompute.Destination{Table: newTable(t, "(id BIGINT, note STRING)")}
}

func writeNumbers(upload *maxcompute.Upload, from, to int) error {
	writer := upload.NewWriter()
	defer writer.Close()
	for id := from; id < to; id++ {
		if err := writer.Write([]value.Value{{Int: int64(id)}, {Bytes: strconv.AppendInt([]byte("note "), int64(id), 10)}}); err != nil {
			return err
		}
	}
	return writer.Close()
}

func start(t testing.TB, client *maxcompute.Client, to maxcompute.Destination, options maxcompute.UploadOptions) *maxcompute.Upload {
	upload, err := client.Tunnel.StartUpload(t.Context(), to, options)
	require.NoError(t, err)
	t.Cleanup(upload.Close)
	return upload
}

// finished returns an upload of the ids below count that is ready to commit.
func finished(t *testing.T, client *maxcompute.Client, to maxcompute.Destination, count int) *maxcompute.Upload {
	upload := start(t, client, to, maxcompute.UploadOptions{})
	require.NoError(t, writeNumbers(upload, 0, count))
	rows, err := upload.Finish(t.Context())
	require.NoError(t, err)
	require.EqualValues(t, count, rows)
	return upload
}

// requireNumbers checks that a table holds each id below count once, with its note.
func requireNumbers(t *testing.T, table string, count int) {
	t.Helper()
	n := strconv.Itoa(count)
	require.Equal(t, [][]string{{n, n}}, project.Query(t, fmt.Sprintf(
		"SELECT COUNT(*), COUNT(DISTINCT CASE WHEN id < %d AND note = CONCAT('note ', CAST(id AS STRING)) THEN id END) FROM %s", count, table)))
}

func requireFault(t *testing.T, err error, kind fault.Kind, words string) {
	t.Helper()
	require.ErrorContains(t, err, words)
	require.Equal(t, kind, fault.From(err).Kind, err)
	require.NotContains(t, err.Error(), project.Connection().AccessKeySecret)
}
