package mongo_test

import (
	"context"
	"fmt"
	"net"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/sourcetest"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/internal/faultproxy"
	"github.com/maxsync/maxsync/internal/mongotest"
)

const indexOnN = `{"createIndexes": "t", "indexes": [{"key": {"n": 1}, "name": "by_n"}]}`

// mixedID gives ids of eight types, many of which print alike.
func mixedID(i int) any {
	n := i / 8
	oid := bson.ObjectID{0: 0x65, 10: byte(n >> 8), 11: byte(n)}
	return []any{
		n, strconv.Itoa(n), oid, oid.Hex(), float64(n) + 0.5, bson.M{"k": n}, bson.DateTime(n),
		bson.Binary{Subtype: bson.TypeBinaryUUID, Data: append(oid[:], 0, 0, 0, 0)},
	}[i%8]
}

func numbers(from, to int) (lines []string) {
	for i := from; i < to; i++ {
		lines = append(lines, strconv.Itoa(i))
	}
	return sorted(lines)
}

func sorted(parts ...[]string) []string { return slices.Sorted(slices.Values(slices.Concat(parts...))) }

func TestRangesHoldEachDocumentOnce(t *testing.T) {
	const count = 8000
	for name, options := range map[string]string{
		"plain":     ``,
		"collated":  `, "collation": {"locale": "en", "numericOrdering": true}`,
		"clustered": `, "clusteredIndex": {"key": {"_id": 1}, "unique": true}`,
	} {
		t.Run(name, func(t *testing.T) {
			db := mongotest.NewDatabase(t)
			db.Exec(t, `{"create": "t"`+options+`}`)
			documents := make([]any, count)
			for i := range documents {
				documents[i] = bson.M{"_id": mixedID(i), "n": i}
			}
			_, err := db.Collection("t").InsertMany(t.Context(), documents)
			require.NoError(t, err)
			db.Exec(t, indexOnN)
			job := whole(t, db)
			job.query.Columns = []string{"n"}
			for _, below := range []int{count, 400} {
				job.query.Where = fmt.Sprintf(`{"n": {"$lt": %d}}`, below)
				parts := sourcetest.SplitLines(t, job, job.query, 4)
				require.Greater(t, len(parts), 1)
				require.Equal(t, numbers(0, below), sorted(parts...))
			}
		})
	}
}

func TestIDsThatPrintAlikeAreDifferentKeys(t *testing.T) {
	db := mongotest.NewDatabase(t)
	db.Insert(t, "t", `{"_id": "900", "n": 0}`)
	amongStrings := whole(t, db)
	require.Equal(t, []string{"900|0"}, amongStrings.lines(t))
	for i := range 16 {
		_, err := db.Collection("t").InsertOne(t.Context(), bson.M{"_id": mixedID(i), "n": i + 1})
		require.NoError(t, err)
	}
	db.Insert(t, "t", `{"_id": "{\"_id\":1}"}`, `{"_id": "\"1\""}`, `{"_id": "{\"$gt\":1}"}`, `{"_id": true}`, `{"_id": "true"}`,
		`{"_id": {"$numberDecimal": "0.25"}}`, `{"_id": {"$binary": {"base64": "YWI=", "subType": "00"}}}`)
	for _, job := range []selected{amongStrings, whole(t, db)} {
		job.query.Columns = []string{"_id"}
		keys := sorted(job.lines(t))
		require.Len(t, slices.Compact(keys), 24)
		for _, key := range keys {
			job.query.KeyColumns, job.query.Keys = []string{"_id"}, [][]string{{key}}
			require.Equal(t, []string{key}, job.lines(t))
		}
	}
}

func TestPlanningCostFollowsTheMatches(t *testing.T) {
	db := mongotest.NewDatabase(t)
	// A full scan would examine a hundred times as many documents as the test allows.
	const count, first = 30_000, 1_710_000_000
	db.Fill(t, "t", count, func(i int) any {
		id := bson.NewObjectIDFromTimestamp(time.Unix(first+int64(i), 0))
		return bson.D{{Key: "_id", Value: id}, {Key: "n", Value: i}, {Key: "plain", Value: i}}
	})
	db.Exec(t, indexOnN)
	job := whole(t, db)
	job.query.Columns = []string{"n"}
	byFilter, bySpan, byID := job.query, job.query, job.query
	byFilter.Where = `{"n": {"$gte": 100, "$lt": 120}}`
	bySpan.Spans = []plan.Span{{Column: "n", From: int64(100), To: int64(120)}, {Column: "n", Null: true}}
	byID.Spans = []plan.Span{
		{Column: "_id.time", From: time.Unix(first+100, 0), To: time.Unix(first+120, 0)},
		{Column: "_id.time", Null: true},
	}
	byBoth := job.query
	byBoth.Spans = slices.Concat(bySpan.Spans, byID.Spans)
	for _, query := range []source.Query{byFilter, bySpan, byID, byBoth} {
		examined := 0
		for _, operation := range db.Profile(t, func() {
			explanation, err := job.Explain(t.Context(), query)
			require.NoError(t, err)
			require.EqualValues(t, 20, explanation.Rows)
			require.NotEmpty(t, explanation.Index)
			require.Equal(t, numbers(100, 120), sorted(sourcetest.SplitLines(t, job, query, 8)...))
		}) {
			examined += operation.KeysExamined + operation.DocsExamined
		}
		require.Less(t, examined, 300)
	}

	job.query.Where = `{"plain": 1}`
	explanation, err := job.Explain(t.Context(), job.query)
	require.NoError(t, err)
	require.Contains(t, explanation.Advice, `.createIndex({"plain": 1})`)
}

func TestBuffersAreCappedInBytes(t *testing.T) {
	db := mongotest.NewDatabase(t)
	// Together the documents are three times what the test lets a read hold.
	const count, size = 24, 4 << 20
	blob := strings.Repeat("x", size)
	db.Fill(t, "t", count, func(i int) any { return bson.M{"_id": i, "blob": blob} })
	defer db.Exec(t, `{"drop": "t"}`)
	job, rows, before := whole(t, db), 0, liveBytes()
	for _, operation := range db.Profile(t, func() {
		require.NoError(t, job.Read(t.Context(), job.query, source.Range{}, func(row []any) error {
			require.Equal(t, size, len(row[1].([]byte)))
			rows++
			if rows%6 == 0 {
				require.Less(t, liveBytes()-before, int64(8*size))
			}
			return nil
		}))
	}) {
		require.Less(t, operation.ResponseLength, 2*size)
	}
	require.Equal(t, count, rows)
}

func liveBytes() int64 {
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	return int64(memory.HeapAlloc)
}

func throughProxy(t *testing.T, db *mongotest.Database) (*faultproxy.TCP, spec.Connection) {
	proxy := faultproxy.NewTCP(db.Server.Addr())
	t.Cleanup(proxy.Close)
	connection := db.Connection(shanghai)
	_, port, _ := net.SplitHostPort(proxy.Addr())
	connection.Port, _ = strconv.Atoi(port)
	return proxy, connection
}

func TestACutReadGoesOnWhereItWas(t *testing.T) {
	db := mongotest.NewDatabase(t)
	const count = 1000
	db.Fill(t, "t", count, func(i int) any { return bson.M{"_id": mixedID(i), "n": i} })
	db.Exec(t, indexOnN)
	proxy, connection := throughProxy(t, db)
	s := open(t, connection)
	read := func(job selected, where string, interrupt func()) (lines []string, err error) {
		job.query.Columns, job.query.Where = []string{"n"}, where
		err = job.Read(t.Context(), job.query, source.Range{}, func(row []any) error {
			lines = append(lines, sourcetest.Line(row))
			if len(lines) == 50 || len(lines) == 150 {
				interrupt()
			}
			return nil
		})
		return lines, err
	}
	moveAhead := func() { db.Exec(t, `{"update": "t", "updates": [{"q": {"n": 0}, "u": {"$set": {"n": 5000}}}]}`) }
	loseCursor := func() { db.Exec(t, fmt.Sprintf(`{"killAllSessions": [{"user": %[1]q, "db": %[1]q}]}`, db.Name())) }
	for _, c := range []struct {
		where     string
		interrupt func()
	}{{"", proxy.CutAll}, {"", loseCursor}, {`{"n": {"$gte": 0}}`, proxy.CutAll}, {`{"n": {"$gte": 0}}`, moveAhead}} {
		lines, err := read(choose(t, s, source.Selection{}), c.where, c.interrupt)
		require.NoError(t, err)
		require.Equal(t, numbers(0, count), sorted(lines))
	}
	_, err := read(choose(t, s, source.Selection{Source: spec.Source{Exclude: spec.ColumnPatterns{"_id"}}}), "", proxy.CutAll)
	requireFault(t, err, fault.Transient, "was cut")
}

func TestACancelledReadLeavesNoCursor(t *testing.T) {
	db := mongotest.NewDatabase(t)
	db.Fill(t, "t", 1000, func(i int) any { return bson.M{"_id": i} })
	job := whole(t, db)
	ctx, cancel := context.WithCancel(t.Context())
	require.ErrorIs(t, job.Read(ctx, job.query, source.Range{}, func([]any) error { cancel(); return nil }), context.Canceled)
	cursor, err := db.Server.Root.Database("admin").Aggregate(t.Context(), bson.A{
		bson.M{"$currentOp": bson.M{"allUsers": true, "idleCursors": true}}, bson.M{"$match": bson.M{"ns": db.Name() + ".t"}},
	})
	require.NoError(t, err)
	require.False(t, cursor.Next(t.Context()), cursor.Current)
}
