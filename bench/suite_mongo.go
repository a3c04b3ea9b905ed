package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"slices"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"golang.org/x/sync/errgroup"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/internal/mongotest"
)

func init() { register(suite{name: "mongo", title: "a 3 GB collection", run: runMongo}) }

// mongoDocuments of about 1 KB make 3 GB.
const mongoDocuments = 3_000_000

func runMongo(ctx context.Context, b *bench) error {
	sink, err := b.sandbox(discarding)
	if err != nil {
		return err
	}
	server, err := mongotest.Start(mongotest.Options{CacheGB: 6})
	if err != nil {
		return err
	}
	b.cleanup(server.Close)
	t, bytes, err := generateCollection(ctx, server, b.scaled(mongoDocuments))
	if err != nil {
		return err
	}
	job, err := b.jobFile(t, sink, "")
	if err != nil {
		return err
	}
	plain, err := b.jobFile(t, sink, spec.NoCompression)
	if err != nil {
		return err
	}
	copying := sink.filling(contender{name: "maxsync exec, defaults", command: []string{b.maxsync, "exec", job}}, t)
	collection := baseline{Source: t.source, Table: t.name, Rows: t.rows}
	results, err := race(ctx, b.rounds, contender{name: "a bare cursor", command: bareCursor(collection)}, copying,
		sink.filling(contender{name: "maxsync exec, uncompressed", command: []string{b.maxsync, "exec", plain}}, t),
		contender{name: "a cursor whose documents the driver decodes", command: decodingCursor(collection)},
		contender{name: "four ranges of ids, compressed undecoded and dropped", command: compressingRanges(collection)})
	if err != nil {
		return err
	}
	var steadiness []float64
	for range b.rounds {
		ratio, err := lastTenthAgainstFirst(ctx, server, copying, t.rows)
		if err != nil {
			return err
		}
		steadiness = append(steadiness, ratio)
	}
	b.speeds(format("%d documents, %.2f GB", t.rows, float64(bytes)/1e9), t.rows, results)
	b.targets(
		atLeast("Rate, against a program that only reads its ranges and compresses them", "%.0f%%", 100*results[4].Seconds/results[1].Seconds, 70),
		// Allow 10%: a tenth of the copy lasts only a second or two, and timing noise over that period is about as large.
		atLeast("Rate of the last tenth, against the first's", "%.0f%%", 100*median(steadiness), 90),
		atMost("Peak memory", "%.0f MiB", results[1].PeakMiB, memoryLimitMiB))
	return nil
}

// lastTenthAgainstFirst returns the copy's rate over the last tenth of the collection divided by its rate over the first tenth. It
// polls MongoDB's count of returned documents during an extra run.
func lastTenthAgainstFirst(ctx context.Context, server *mongotest.Server, c contender, rows int) (float64, error) {
	var times, counts []float64
	start, done := time.Now(), make(chan error, 1)
	look := func() error {
		status, err := server.Root.Database("admin").RunCommand(ctx, bson.D{{Key: "serverStatus", Value: 1}}).Raw()
		returned, _ := status.Lookup("metrics", "document", "returned").AsInt64OK()
		times, counts = append(times, time.Since(start).Seconds()), append(counts, float64(returned))
		return err
	}
	err := look()
	go func() { _, err := c.run(ctx); done <- err }()
	for running := true; running; err = errors.Join(err, look()) {
		select {
		case failure := <-done:
			running, err = false, errors.Join(err, failure)
		case <-time.After(100 * time.Millisecond):
		}
	}
	if err != nil {
		return 0, err
	}
	// MaxSync samples documents before it copies, so count progress back from the end. Skip the first and last 1%, where not all
	// readers are running.
	reached := func(share float64) float64 {
		count := counts[len(counts)-1] - (1-share)*float64(rows)
		i, _ := slices.BinarySearch(counts, count)
		return times[i-1] + (times[i]-times[i-1])*(count-counts[i-1])/(counts[i]-counts[i-1])
	}
	return (reached(0.11) - reached(0.01)) / (reached(0.99) - reached(0.89)), nil
}

// generateCollection creates a MongoDB collection of generated orders, and returns it with its size in bytes.
func generateCollection(ctx context.Context, server *mongotest.Server, count int) (t table, bytes int64, err error) {
	const batch = 2000
	database, err := server.NewDatabase(ctx)
	if err != nil {
		return t, 0, err
	}
	t.name, t.rows, t.source = "orders", count, database.Connection(zone)
	t.source.TLS = spec.TLSDisabled
	log.Printf("generating %d documents", count)
	group, inserting := errgroup.WithContext(ctx)
	group.SetLimit(2)
	random := rand.New(rand.NewPCG(1, 2))
	for first := 0; first < count && inserting.Err() == nil; first += batch {
		var documents []any
		for i := first; i < min(first+batch, count); i++ {
			documents = append(documents, orderDocument(i, random))
		}
		group.Go(func() error { _, err := database.Collection(t.name).InsertMany(inserting, documents); return err })
	}
	if err := group.Wait(); err != nil {
		return t, 0, err
	}
	// Flush the collection to disk now, so that MongoDB does not do it while a contender is being timed.
	if err := server.Root.Database("admin").RunCommand(ctx, bson.D{{Key: "fsync", Value: 1}}).Err(); err != nil {
		return t, 0, err
	}
	stats, err := database.RunCommand(ctx, bson.D{{Key: "collStats", Value: t.name}}).Raw()
	bytes, _ = stats.Lookup("size").AsInt64OK()
	return t, bytes, err
}

type orderItem struct {
	SKU      string
	Quantity int32
	Price    float64
}

func orderTime(i int) time.Time { return time.Unix(1_600_000_000+int64(i)*20, 0) }

// orderDocument has 16 columns: numbers, times, a decimal, nested fields, two arrays and text.
func orderDocument(i int, random *rand.Rand) any {
	words := func(count int) (text string) {
		vocabulary := []string{"order ", "shipped ", "please ", "gift ", "订单 ", "发货 ", "tomorrow ", "door "}
		var made []byte
		for range count {
			made = append(made, vocabulary[random.IntN(len(vocabulary))]...)
		}
		return string(made)
	}
	made := orderTime(i)
	amount, _ := bson.ParseDecimal128(fmt.Sprintf("%d.%02d", random.IntN(100_000), random.IntN(100)))
	var items []orderItem
	for range 3 {
		sku := fmt.Sprintf("SKU-%08d", random.IntN(1e8))
		items = append(items, orderItem{sku, random.Int32N(9) + 1, float64(random.IntN(100_000)) / 100})
	}
	user := bson.D{{Key: "id", Value: random.Int64()}, {Key: "name", Value: words(2)}, {Key: "city", Value: words(1)}}
	return bson.D{
		{Key: "_id", Value: bson.NewObjectIDFromTimestamp(made)}, {Key: "number", Value: int64(i)},
		{Key: "status", Value: random.Int32N(9)},
		{Key: "paid", Value: i%3 > 0}, {Key: "amount", Value: amount}, {Key: "score", Value: random.Float64()},
		{Key: "created_at", Value: made}, {Key: "updated_at", Value: made.Unix() + random.Int64N(86400)}, {Key: "user", Value: user},
		{Key: "tags", Value: []string{words(1), words(1)}}, {Key: "items", Value: items},
		{Key: "address", Value: words(12)}, {Key: "note", Value: words(70)},
	}
}
