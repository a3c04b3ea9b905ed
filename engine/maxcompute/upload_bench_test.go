package maxcompute_test

import (
	"encoding/hex"
	"fmt"
	"io"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/internal/faultproxy"
)

var shapes = []struct {
	name      string
	types     []string
	textBytes int
}{
	{"narrow", []string{"BIGINT", "STRING", "BIGINT", "BIGINT", "BIGINT", "BIGINT", "STRING", "TIMESTAMP_NTZ"}, 8},
	{
		"wide",
		[]string{"BIGINT", "STRING", "STRING", "STRING", "STRING", "STRING", "STRING", "BIGINT", "BIGINT", "TIMESTAMP_NTZ", "DOUBLE"},
		70,
	},
}

func sampleRows(types []string, textBytes int) [][]value.Value {
	random := rand.NewChaCha8([32]byte{})
	rows := make([][]value.Value, 4096)
	for i := range rows {
		for _, name := range types {
			v := value.Value{Int: int64(random.Uint64() >> 40)}
			if name == "STRING" {
				v.Bytes = make([]byte, textBytes/2)
				_, _ = random.Read(v.Bytes)
				v.Bytes = hex.AppendEncode(nil, v.Bytes)
			}
			rows[i] = append(rows[i], v)
		}
	}
	return rows
}

// BenchmarkUpload times one row, from Write to a server that discards it, with and without the service's limits.
func BenchmarkUpload(b *testing.B) {
	for _, shape := range shapes {
		rows := sampleRows(shape.types, shape.textBytes)
		for _, way := range []string{"none", "snappy", "zstd", "limited"} {
			b.Run(shape.name+"/"+way, func(b *testing.B) {
				sink := newSink(b, func(body io.Reader) { _, _ = io.Copy(io.Discard, body) })
				sink.types = shape.types
				endpoint, compression := sink.URL, spec.Compression(way)
				if way == "limited" {
					proxy := faultproxy.New(sink.URL)
					b.Cleanup(proxy.Close)
					proxy.Limit(faultproxy.ServiceLimits)
					endpoint, compression = proxy.Endpoint(), spec.Snappy
				}
				to := maxcompute.Destination{Table: fmt.Sprint("t", tables.Add(1))}
				upload := start(b, sink.client(b, endpoint), to, maxcompute.UploadOptions{Compression: compression})
				writer := upload.NewWriter()
				b.ResetTimer()
				for i := range b.N {
					if err := writer.Write(rows[i%len(rows)]); err != nil {
						b.Fatal(err)
					}
				}
				require.NoError(b, writer.Close())
				_, err := upload.Finish(b.Context())
				require.NoError(b, err)
				b.SetBytes(upload.Stats().Bytes / int64(b.N))
				b.ReportMetric(float64(upload.Stats().Blocks), "blocks")
			})
		}
	}
}

// BenchmarkUpsert times one row, from Write until a sandbox that checks and keeps it has committed it.
func BenchmarkUpsert(b *testing.B) {
	for _, shape := range shapes {
		b.Run(shape.name, func(b *testing.B) {
			table := plan.TargetTable{Name: fmt.Sprint("t", tables.Add(1)), Transactional: true, PrimaryKey: []string{"c0"}}
			for i, name := range shape.types {
				column := plan.TargetColumn{Name: fmt.Sprint("c", i), Type: value.ParseType(name), NotNull: i == 0}
				table.Columns = append(table.Columns, column)
			}
			project.Exec(b, plan.CreateTable(table))
			rows, changes := sampleRows(shape.types, shape.textBytes), project.Client.Tunnel.NewChanges(table)
			defer changes.Close()
			writer := changes.NewWriter()
			b.ResetTimer()
			for i := range b.N {
				copy(writer.Row(), rows[i%len(rows)])
				writer.Row()[0].Int = int64(i)
				if err := writer.Write(nil, maxcompute.Put); err != nil {
					b.Fatal(err)
				}
			}
			require.NoError(b, writer.Close())
			session, err := project.Client.Tunnel.SendUpsert(b.Context(), nil, "", changes)
			require.NoError(b, err)
			_, err = project.Client.Tunnel.CommitUpsert(b.Context(), maxcompute.Destination{Table: table.Name}, session.ID)
			require.NoError(b, err)
		})
	}
}
