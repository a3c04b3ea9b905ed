package sandbox_test

import (
	"bytes"
	"fmt"
	"io"
	"math/big"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/aliyun/aliyun-odps-go-sdk/odps/tunnel"
	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/demo/sandbox"
	"github.com/maxsync/maxsync/demo/sandbox/internal/records"
	"github.com/maxsync/maxsync/demo/sandbox/internal/value"
)

const (
	orderColumns = "(id BIGINT, name STRING, price DECIMAL(12,2), made TIMESTAMP_NTZ, status BIGINT)"
	uncompressed = "identity"
)

// orders returns an encoded block of order rows. It is encoded before the benchmark, because the SDK's encoder is slower than the
// sandbox.
func orders(b *testing.B, rows int64, encoding string) []byte {
	var plain, packed bytes.Buffer
	writer := records.NewWriter(&plain, []value.Type{
		value.Of(value.BigInt), value.Of(value.String), value.DecimalOf(12, 2), value.Of(value.TimestampNTZ), value.Of(value.BigInt),
	})
	for n := range rows {
		require.NoError(b, writer.Write([]any{n, fmt.Appendf(nil, "customer %d", n), big.NewInt(n), big.NewInt(n * 1e9), n % 5}))
	}
	require.NoError(b, writer.Close())
	if encoding == uncompressed {
		return plain.Bytes()
	}
	compressor := records.Compress(&packed, encoding)
	_, err := plain.WriteTo(compressor)
	require.NoError(b, err)
	require.NoError(b, compressor.Close())
	return packed.Bytes()
}

// stream uploads a block without a Content-Length, as a client does while it is still filling the block.
func (c client) stream(session *tunnel.UploadSession, block []byte, encoding string) {
	rest, query := c.odps.RestClient(), url.Values{"uploadid": {session.Id}, "blockid": {"0"}}
	request, err := rest.NewRequestWithUrlQuery(http.MethodPut, session.ResourceUrl(), struct{ io.Reader }{bytes.NewReader(block)}, query)
	require.NoError(c, err)
	request.Header.Set("Content-Encoding", encoding)
	reply, err := rest.Do(request)
	require.NoError(c, err)
	require.NoError(c, reply.Body.Close())
}

func BenchmarkStoredUpload(b *testing.B) {
	const rows = 200_000
	c, block := start(b, sandbox.Config{}), orders(b, rows, uncompressed)
	c.run("CREATE TABLE t " + orderColumns + ";")
	for b.Loop() {
		session := c.begin("t")
		c.stream(session, block, uncompressed)
		require.NoError(b, session.Commit([]int{0}))
	}
	b.ReportMetric(float64(rows*b.N)/b.Elapsed().Seconds(), "rows/s")
}

func BenchmarkDiscardedBlock(b *testing.B) {
	for _, encoding := range []string{uncompressed, records.Snappy, records.Zstd, records.Deflate} {
		b.Run(encoding, func(b *testing.B) {
			c, block := start(b, sandbox.Config{Dir: b.TempDir(), Discard: true}), orders(b, 500_000, encoding)
			c.run("CREATE TABLE t " + orderColumns + ";")
			session := c.begin("t")
			b.SetBytes(int64(len(block)))
			b.ReportAllocs()
			for b.Loop() {
				c.stream(session, block, encoding)
			}
		})
	}
}

// BenchmarkSmallTables fills one new table after another through a staging table. The time for each table should be the same with
// -benchtime 3000x as with 300x.
func BenchmarkSmallTables(b *testing.B) {
	c, block := start(b, sandbox.Config{Dir: b.TempDir()}), orders(b, 100, uncompressed)
	for n := 0; b.Loop(); n++ {
		named := strings.NewReplacer("target", fmt.Sprint("t", n), "stage", fmt.Sprint("s", n)).Replace
		c.run(named("CREATE TABLE target " + orderColumns + " PARTITIONED BY (pt STRING);"))
		c.run(named("CREATE TABLE stage " + orderColumns + ";"))
		session := c.begin(named("stage"))
		c.stream(session, block, uncompressed)
		require.NoError(b, session.Commit([]int{0}))
		c.run(named("SELECT status, SUM(CAST(CONV(SUBSTR(MD5(name), 1, 8), 16, 10) AS BIGINT)) FROM stage GROUP BY status;"))
		c.run(named("INSERT OVERWRITE TABLE target PARTITION (pt) SELECT *, 'a' FROM stage;"))
		require.Equal(b, "100", c.run(named("SELECT COUNT(*) FROM target WHERE pt > '';")))
		c.run(named("DROP TABLE stage;"))
	}
}
