package main

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/klauspost/compress/s2"
	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"
	"golang.org/x/sync/errgroup"
)

// bareCursor is the lower bound for one MongoDB cursor: it reads every document without decoding it, and discards it.
var bareCursor = role("cursor", func(b baseline) error {
	return readCursors(b, cursorRead{options.Find(), func(*mongo.Cursor) error { return nil }})
})

// decodingCursor reads and decodes every document with one cursor, as a straightforward copy program would, but writes nothing.
var decodingCursor = role("decoding cursor", func(b baseline) error {
	return readCursors(b, cursorRead{options.Find(), func(cursor *mongo.Cursor) error { return cursor.Decode(new(bson.D)) }})
})

// compressingRanges reads the collection in four ranges and compresses it with Snappy. Any copy must do at least this, so it is an
// upper bound on a copy's rate.
var compressingRanges = role("compressing ranges", func(b baseline) error {
	const ranges, batch, chunkBytes = 4, 2000, 64 << 10
	bound := func(part int) bson.M {
		id := bson.NewObjectIDFromTimestamp(orderTime(b.Rows * part / ranges))
		clear(id[4:])
		return bson.M{"_id": id}
	}
	var reads []cursorRead
	for part := range ranges {
		var chunk, compressed []byte
		settings := options.Find().SetHint(bson.M{"_id": 1}).SetMin(bound(part)).SetMax(bound(part + 1)).SetBatchSize(batch)
		reads = append(reads, cursorRead{settings, func(cursor *mongo.Cursor) error {
			if len(chunk)+len(cursor.Current) > chunkBytes {
				compressed, chunk = s2.EncodeSnappy(compressed[:cap(compressed)], chunk), chunk[:0]
			}
			chunk = append(chunk, cursor.Current...)
			return nil
		}})
	}
	return readCursors(b, reads...)
})

type cursorRead struct {
	settings *options.FindOptionsBuilder
	take     func(*mongo.Cursor) error
}

// readCursors runs several MongoDB reads in parallel, and checks that together they returned every document of the collection.
func readCursors(b baseline, reads ...cursorRead) error {
	login := options.Credential{Username: b.Source.User, Password: b.Source.Password, AuthSource: b.Source.Database}
	client, err := mongo.Connect(options.Client().SetHosts(b.Source.Addresses()).SetAuth(login))
	if err != nil {
		return err
	}
	var total atomic.Int64
	var group errgroup.Group
	for _, read := range reads {
		group.Go(func() error {
			ctx := context.Background()
			cursor, err := client.Database(b.Source.Database).Collection(b.Table).Find(ctx, bson.D{}, read.settings)
			if err != nil {
				return err
			}
			var count int64
			for ; err == nil && cursor.Next(ctx); count++ {
				err = read.take(cursor)
			}
			total.Add(count)
			return errors.Join(err, cursor.Err())
		})
	}
	return errors.Join(group.Wait(), expectRows(b.Table, int(total.Load()), b.Rows))
}
