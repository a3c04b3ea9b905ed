package sandbox_test

import (
	"math"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aliyun/aliyun-odps-go-sdk/odps/data"
	"github.com/aliyun/aliyun-odps-go-sdk/odps/tunnel"
	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/demo/sandbox"
	"github.com/maxsync/maxsync/demo/sandbox/internal/records"
)

var compressions = map[string][]tunnel.Option{
	"none":    nil,
	"deflate": {tunnel.SessionCfg.WithDefaultDeflateCompressor()},
	"snappy":  {tunnel.SessionCfg.WithSnappyFramedCompressor()},
	"zstd":    {tunnel.SessionCfg.WithZstdCompressor(1)},
}

func TestExtremeValuesComeBackExactly(t *testing.T) {
	c := start(t, sandbox.Config{})
	c.run(`CREATE TABLE every (a TINYINT, b BIGINT, c FLOAT, d DOUBLE, e DECIMAL(38,18), f DECIMAL(4,4), g STRING, h BINARY,
		i BOOLEAN, j DATE, k DATETIME, l TIMESTAMP, m TIMESTAMP_NTZ);`)
	first, last := time.Date(1, 1, 1, 0, 0, 0, 1, time.UTC), time.Date(9999, 12, 31, 23, 59, 59, 999999999, time.UTC)
	rows := []data.Record{{
		data.TinyInt(-128), data.BigInt(math.MinInt64), data.Float(0.1), data.Double(math.SmallestNonzeroFloat64),
		data.NewDecimal(38, 18, "-99999999999999999999.999999999999999999"), data.NewDecimal(4, 4, "-0.0005"),
		data.String("a\x00订单😀"), data.Binary{0, 0xff}, data.Bool(false), data.Date(first.Truncate(time.Hour)),
		data.DateTime(first.Truncate(time.Hour)), data.Timestamp(first), data.TimestampNtz(first),
	}, {
		data.TinyInt(127), data.BigInt(math.MaxInt64), data.Float(math.MaxFloat32), data.Double(math.Inf(-1)),
		data.NewDecimal(38, 18, "0.000000000000000001"), data.NewDecimal(4, 4, "0"),
		data.String(""), data.Binary{}, data.Bool(true), data.Date(last.Truncate(24 * time.Hour)),
		data.DateTime(last.Truncate(time.Millisecond)), data.Timestamp(last), data.TimestampNtz(last),
	}, make(data.Record, 13)}
	for name, options := range compressions {
		c.upload("every", rows, append(options, tunnel.SessionCfg.Overwrite())...)
		c.run("INSERT OVERWRITE TABLE every SELECT * FROM every;")
		session, err := c.tunnel.CreateDownloadSession(project, "every", options...)
		require.NoError(t, err)
		require.Equal(t, plain(rows), plain(c.readAll(session.OpenRecordReader(0, 3, nil))), name)
	}
	require.Equal(t, `"6100E8AEA2E58D95F09F9880","00FF","-0.0005","0001-01-01 00:00:00.000000001"`,
		c.run("SELECT HEX(g), HEX(h), CAST(f AS STRING), CAST(m AS STRING) FROM every WHERE a < 0;"))
}

// plain converts the cells of rows to a form that a test can compare, whichever Go type and time zone the SDK gave them.
func plain(rows []data.Record) (cells []any) {
	for _, row := range rows {
		for _, v := range row {
			switch v := v.(type) {
			case interface{ Time() time.Time }:
				cells = append(cells, v.Time().UTC().String())
			case *data.Decimal:
				cells = append(cells, v.Value())
			case data.Binary:
				cells = append(cells, string(v))
			case *data.String:
				cells = append(cells, *v)
			default:
				cells = append(cells, v)
			}
		}
	}
	return cells
}

func TestSessionLifeCycle(t *testing.T) {
	c := start(t, sandbox.Config{})
	c.run("CREATE TABLE t (n BIGINT) PARTITIONED BY (pt STRING);")
	inA := tunnel.SessionCfg.WithPartitionKey("pt=a")
	_, err := c.tunnel.CreateUploadSession(project, "t", inA)
	require.ErrorContains(t, err, "NoSuchPartition")
	_, err = c.tunnel.CreateUploadSession(project, "t")
	require.ErrorContains(t, err, "MissingPartitionSpec")
	c.upload("t", numbered(1, 3), inA, tunnel.SessionCfg.WithCreatePartition())
	download, err := c.tunnel.CreateDownloadSession(project, "t", inA)
	require.NoError(t, err)

	session := c.begin("t", inA, tunnel.SessionCfg.Overwrite())
	require.NoError(t, put(session, 7, numbered(1, 9)...))
	require.NoError(t, put(session, 7, numbered(10, 11)...), "the same id replaces a block")
	require.ErrorContains(t, put(session, 20000), "InvalidBlockID")
	require.ErrorContains(t, put(session, 8, data.Record{data.String("text")}), "MalformedDataStream")
	require.Equal(t, numbered(2, 3), c.readAll(download.OpenRecordReader(1, 2, nil)), "old rows stay until the commit")

	require.NoError(t, session.Commit([]int{7}))
	require.Equal(t, "21", c.run("SELECT SUM(n) FROM t WHERE pt = 'a';"))
	require.ErrorContains(t, put(session, 9), "StatusConflict")
	require.ErrorContains(t, c.request("POST", "/projects/demo/tables/t", "partition=pt=a&uploadid="+session.Id, nil), "StatusConflict")
	_, err = download.OpenRecordReader(0, 1, nil)
	require.ErrorContains(t, err, "TableModified")

	stats := c.server.Stats().Tables["t"]
	require.Positive(t, stats.BytesUploaded)
	stats.BytesUploaded = 0
	want := sandbox.TableStats{UploadSessions: 2, Blocks: 3, Commits: 2, DownloadSessions: 1, RowsUploaded: 14, RowsCommitted: 5}
	require.Equal(t, want, stats)
}

func TestRateLimitsAndExpiryFollowTheClock(t *testing.T) {
	var elapsed atomic.Int64
	began := time.Now()
	c := start(t, sandbox.Config{RateLimits: true, Now: func() time.Time { return began.Add(time.Duration(elapsed.Load())) }})
	c.run("CREATE TABLE t (n BIGINT);")
	session := c.begin("t")
	for block := range 500 {
		require.NoError(t, put(session, block))
	}
	require.ErrorContains(t, put(session, 500), "429")
	elapsed.Add(int64(5 * time.Minute))
	require.NoError(t, put(session, 500))

	elapsed.Add(int64(24 * time.Hour))
	require.NoError(t, session.Load())
	require.Equal(t, tunnel.UploadStatusExpired, session.Status())
}

func TestDiscardCountsRowsWithoutKeepingThem(t *testing.T) {
	c := start(t, sandbox.Config{Discard: true})
	c.run("CREATE TABLE t (n BIGINT) PARTITIONED BY (pt STRING);")
	for name, options := range compressions {
		c.upload("t", numbered(1, 10_000+len(name)),
			append(options, tunnel.SessionCfg.WithPartitionKey("pt="+name), tunnel.SessionCfg.WithCreatePartition())...)
	}
	require.Equal(t, "\"deflate\",10007\n\"none\",10004\n\"snappy\",10006",
		c.run("SELECT pt, COUNT(*) FROM t WHERE pt < 'z' GROUP BY pt ORDER BY pt LIMIT 9;"))
	require.Equal(t, "10004", c.run("CREATE TABLE u AS SELECT n FROM t WHERE pt = 'zstd'; SELECT COUNT(*) FROM u;"))
	result, _ := c.try("SELECT SUM(n) FROM u;")
	require.Contains(t, result, "discards rows")
}

func TestLargestValueIsKept(t *testing.T) {
	c := start(t, sandbox.Config{Dir: t.TempDir()})
	c.run("CREATE TABLE t (b BINARY);")
	c.upload("t", []data.Record{{data.Binary(make([]byte, records.MaxFieldSize))}})
	require.Equal(t, "8388608", c.run("INSERT OVERWRITE TABLE t SELECT * FROM t; SELECT LENGTH(b) FROM t;"))
}

func TestEachWriteHasALaterStamp(t *testing.T) {
	now := time.Now()
	c := start(t, sandbox.Config{Now: func() time.Time { return now }})
	c.run("CREATE TABLE t (id BIGINT) PARTITIONED BY (pt STRING); ALTER TABLE t ADD PARTITION (pt = 'a') PARTITION (pt = 'b');")
	stamps := func() (written, other time.Time) {
		partitions, err := c.odps.Table("t").GetPartitions()
		require.NoError(t, err)
		return partitions[0].LastModifiedTime(), partitions[1].LastModifiedTime()
	}
	last, untouched := stamps()
	for _, write := range []func(){
		func() { c.run("INSERT INTO t PARTITION (pt = 'a') VALUES (1);") },
		func() { c.run("INSERT OVERWRITE TABLE t PARTITION (pt = 'a') VALUES (2);") },
		func() { c.upload("t", numbered(0, 1), tunnel.SessionCfg.WithPartitionKey("pt=a")) },
		func() { c.run("TRUNCATE TABLE t PARTITION (pt = 'a');") },
	} {
		write()
		written, other := stamps()
		require.Greater(t, written.Unix(), last.Unix())
		require.Equal(t, untouched, other)
		last = written
	}
}
