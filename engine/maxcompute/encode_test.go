package maxcompute_test

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aliyun/aliyun-odps-go-sdk/odps"
	"github.com/aliyun/aliyun-odps-go-sdk/odps/account"
	"github.com/aliyun/aliyun-odps-go-sdk/odps/data"
	"github.com/aliyun/aliyun-odps-go-sdk/odps/tunnel"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
)

// cell is one value in our form and in the SDK's.
type cell struct {
	ours value.Value
	sdk  data.Data
}

const firstSecond, lastSecond = -62135596800, 253402300799 // the years 1 to 9999

func integers(low, high int64, sdk func(int64) data.Data) *rapid.Generator[cell] {
	return rapid.Map(rapid.Int64Range(low, high), func(n int64) cell { return cell{value.Value{Int: n}, sdk(n)} })
}

func texts(text *rapid.Generator[string], sdk func(string) data.Data) *rapid.Generator[cell] {
	return rapid.Map(text, func(s string) cell { return cell{value.Value{Bytes: []byte(s)}, sdk(s)} })
}

func instants(sdk func(time.Time) data.Data) *rapid.Generator[cell] {
	return rapid.Custom(func(t *rapid.T) cell {
		v := value.Value{
			Int:   rapid.Int64Range(firstSecond, lastSecond).Draw(t, "seconds"),
			Nanos: rapid.Int32Range(0, 999_999_999).Draw(t, "nanos"),
		}
		return cell{v, sdk(time.Unix(v.Int, int64(v.Nanos)).UTC())}
	})
}

func sdkString(s string) data.Data { return data.String(s) }

var cells = map[string]*rapid.Generator[cell]{
	"BOOLEAN":  integers(0, 1, func(n int64) data.Data { return data.Bool(n == 1) }),
	"TINYINT":  integers(math.MinInt8, math.MaxInt8, func(n int64) data.Data { return data.TinyInt(n) }),
	"SMALLINT": integers(math.MinInt16, math.MaxInt16, func(n int64) data.Data { return data.SmallInt(n) }),
	"INT":      integers(math.MinInt32, math.MaxInt32, func(n int64) data.Data { return data.Int(n) }),
	"BIGINT":   integers(math.MinInt64+1, math.MaxInt64, func(n int64) data.Data { return data.BigInt(n) }),
	"FLOAT":    rapid.Map(rapid.Float32(), func(f float32) cell { return cell{value.OfFloat(float64(f)), data.Float(f)} }),
	"DOUBLE":   rapid.Map(rapid.Float64(), func(f float64) cell { return cell{value.OfFloat(f), data.Double(f)} }),
	"DECIMAL(38,18)": texts(rapid.StringMatching(`-?[1-9][0-9]{0,19}(\.[0-9]{1,18})?`),
		func(s string) data.Data { return data.NewDecimal(38, 18, s) }),
	"STRING":      texts(rapid.OneOf(rapid.String(), rapid.Just(strings.Repeat("长🦊", 3000))), sdkString),
	"VARCHAR(20)": texts(rapid.StringN(0, 20, -1), sdkString),
	"CHAR(5)":     texts(rapid.StringMatching(`[a-z中]{5}`), sdkString),
	"JSON": texts(rapid.StringMatching(`\{"[a-z]{1,5}":[1-9]{1,9}\}`),
		func(s string) data.Data { return &data.Json{Data: s, Valid: true} }),
	"BINARY": texts(rapid.Map(rapid.SliceOf(rapid.Byte()), func(b []byte) string { return string(b) }),
		func(s string) data.Data { return data.Binary(s) }),
	"DATE": integers(firstSecond/86400, lastSecond/86400, func(n int64) data.Data {
		return data.Date(time.Unix(n*86400, 0).UTC())
	}),
	"DATETIME":      integers(firstSecond*1000, lastSecond*1000, func(n int64) data.Data { return data.DateTime(time.UnixMilli(n)) }),
	"TIMESTAMP":     instants(func(at time.Time) data.Data { return data.Timestamp(at) }),
	"TIMESTAMP_NTZ": instants(func(at time.Time) data.Data { return data.TimestampNtz(at) }),
}

func allTypes() (types []string) {
	for kind := value.Boolean; kind <= value.TimestampNTZ; kind++ {
		sizes := map[value.Kind]string{value.Decimal: "(38,18)", value.Varchar: "(20)", value.Char: "(5)"}
		types = append(types, value.Type{Kind: kind}.String()+sizes[kind])
	}
	return types
}

func drawRows(t *rapid.T, types []string) (ours [][]value.Value, sdk []data.Record) {
	for range rapid.IntRange(1, 4).Draw(t, "rows") {
		row, record := make([]value.Value, len(types)), make(data.Record, len(types))
		for i, name := range types {
			drawn := rapid.OneOf(cells[name], cells[name], rapid.Just(cell{ours: value.Null})).Draw(t, name)
			row[i], record[i] = drawn.ours, drawn.sdk
		}
		ours, sdk = append(ours, row), append(sdk, record)
	}
	return ours, sdk
}

func uploadRows(t require.TestingT, upload *maxcompute.Upload, rows [][]value.Value) {
	writer := upload.NewWriter()
	for _, row := range rows {
		require.NoError(t, writer.Write(row))
	}
	require.NoError(t, writer.Close())
}

// sink is a fake Tunnel server that accepts any block, and passes its bytes to a function.
type sink struct {
	*httptest.Server
	mu     sync.Mutex
	types  []string
	blocks []map[string]json.Number
}

func newSink(t testing.TB, take func(io.Reader)) *sink {
	s := &sink{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPut {
			take(r.Body)
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		if r.URL.Query().Has("uploads") {
			s.blocks = nil
		} else if id := r.URL.Query().Get("blockid"); id != "" {
			s.blocks = append(s.blocks, map[string]json.Number{"BlockID": json.Number(id)})
		}
		var columns []map[string]string
		for i, name := range s.types {
			columns = append(columns, map[string]string{"name": fmt.Sprint("c", i), "type": name})
		}
		_ = json.NewEncoder(w).Encode(map[string]any{
			"UploadID": "1", "Status": "normal", "Schema": map[string]any{"columns": columns}, "UploadedBlockList": s.blocks,
		})
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *sink) client(t testing.TB, endpoint string) *maxcompute.Client {
	connection := project.Connection()
	connection.Endpoint, connection.TunnelEndpoint = endpoint, endpoint
	return open(t, connection, maxcompute.Options{})
}

func TestBlocksAreTheBytesThatTheSDKWrites(t *testing.T) {
	bodies := make(chan []byte, 1)
	sink := newSink(t, func(body io.Reader) {
		block, _ := io.ReadAll(body)
		bodies <- block
	})
	client := sink.client(t, sink.URL)
	sdk := tunnel.NewTunnel(odps.NewOdps(account.NewAliyunAccount("id", "secret"), sink.URL), sink.URL)
	rapid.Check(t, func(rt *rapid.T) {
		// Over 15 columns, so that tags of two bytes occur too.
		sink.types = rapid.Permutation(allTypes()).Draw(rt, "types")
		ours, records := drawRows(rt, sink.types)

		session, err := sdk.CreateUploadSession("ods", "t")
		require.NoError(rt, err)
		writer, err := session.OpenRecordWriter(0)
		require.NoError(rt, err)
		for _, record := range records {
			require.NoError(rt, writer.Write(record))
		}
		require.NoError(rt, writer.Close())
		want := <-bodies

		to := maxcompute.Destination{Table: fmt.Sprint("t", tables.Add(1))}
		upload := start(t, client, to, maxcompute.UploadOptions{Compression: spec.NoCompression})
		uploadRows(rt, upload, ours)
		_, err = upload.Finish(t.Context())
		require.NoError(rt, err)
		require.Equal(rt, want, <-bodies)
	})
}

func TestEveryTypeComesBackAsItWentUp(t *testing.T) {
	types := allTypes()
	var columns []string
	for i, name := range types {
		columns = append(columns, fmt.Sprintf("c%d %s", i, name))
	}
	var rows [][]value.Value
	for seed := range 40 {
		rows = append(rows, rapid.Custom(func(t *rapid.T) [][]value.Value {
			ours, _ := drawRows(t, types)
			return ours
		}).Example(seed)...)
	}
	show := func(row []value.Value) (line []*string) {
		for i, v := range row {
			line = append(line, value.ParseType(types[i]).Text(v, time.UTC))
		}
		return line
	}
	var want [][]*string
	for _, row := range rows {
		want = append(want, show(row))
	}
	to := maxcompute.Destination{Table: newTable(t, "("+strings.Join(columns, ", ")+")"), Overwrite: true}
	for _, compression := range []spec.Compression{spec.NoCompression, spec.Snappy, spec.Zstd, spec.Deflate} {
		upload := start(t, project.Client, to, maxcompute.UploadOptions{Compression: compression})
		uploadRows(t, upload, rows)
		_, err := upload.Finish(t.Context())
		require.NoError(t, err)
		require.NoError(t, upload.Commit(t.Context()))

		download, err := project.Client.Tunnel.OpenTable(t.Context(), to.Table, nil)
		require.NoError(t, err)
		var got [][]*string
		require.NoError(t, download.Read(t.Context(), 0, download.Rows, func(row []value.Value) error {
			got = append(got, show(row))
			return nil
		}))
		require.Equal(t, want, got, compression)
	}
}
