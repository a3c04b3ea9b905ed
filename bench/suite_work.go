package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"path/filepath"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/internal/mongotest"
)

func init() {
	register(suite{name: "work", title: "modes, sources, verify and downloads, as the data grows", run: runWork})
}

// The usual size of the data.
const (
	usualRowsPerDay     = 1000
	usualDays           = 50
	usualDocuments      = 10_000
	usualJSONBytes      = 5_000_000
	usualDatabaseTables = 30
	changedDocuments    = 100
)

var jsonLines = logShape{"jsonl", func(to io.Writer, at time.Time, r *rand.Rand) (int, error) {
	return fmt.Fprintf(to, `{"uid":%d,"at":%q,"url":"/products/%d","took":0.%03d,"device":{"os":"Android","app":%d}}`+"\n",
		r.IntN(1e8), at.Format(time.RFC3339), r.IntN(1e6), r.IntN(1000), r.IntN(9))
}}

// working holds what the usual and the large install of the suite "work" share.
type working struct {
	*bench
	mongo *mongotest.Server
	// changes holds, for each install, a function that changes its source data. Both change the same number of rows and documents.
	changes map[*install]func(context.Context) error
}

func runWork(ctx context.Context, b *bench) (err error) {
	w := working{bench: b, changes: map[*install]func(context.Context) error{}}
	if w.mongo, err = mongotest.Start(mongotest.Options{CacheGB: 1}); err != nil {
		return err
	}
	b.cleanup(w.mongo.Close)
	b.say("Through the server, into a sandbox that stores the rows. The usual size is %d days of %d narrow rows, %d documents of 1 KB, "+
		"%d bytes of JSON Lines, and a database of %d tables. Before the later runs, %d recent rows and %d documents change at either size.",
		usualDays, b.scaled(usualRowsPerDay), b.scaled(usualDocuments), b.scaled(usualJSONBytes), b.scaled(usualDatabaseTables),
		b.scaled(usualRowsPerDay), b.scaled(changedDocuments))
	return b.grow(ctx, w.fill, workStages(func(ctx context.Context, in *install) error { return w.changes[in](ctx) }))
}

func (w working) fill(ctx context.Context, in *install, times int) error {
	perDay := w.scaled(usualRowsPerDay)
	sink, sinkErr := w.sandbox(storing)
	rows, rowsErr := w.unchangedHistory(ctx, perDay, times*usualDays)
	documents, collection, documentsErr := w.indexedCollection(ctx, times*w.scaled(usualDocuments))
	database, databaseErr := w.manyTablesOf(ctx, times*w.scaled(usualDatabaseTables), 6, migratedRows)
	lines, linesErr := writeLog(filepath.Join(in.dir, "events.jsonl"), jsonLines, times*w.scaled(usualJSONBytes))
	if err := errors.Join(sinkErr, rowsErr, documentsErr, databaseErr, linesErr); err != nil {
		return err
	}
	w.changes[in] = func(ctx context.Context) error {
		last := bson.M{"number": bson.M{"$gte": documents.rows - w.scaled(changedDocuments)}}
		_, err := collection.UpdateMany(ctx, last, bson.M{"$inc": bson.M{"status": 1}, "$set": bson.M{"updated_at": time.Now().Unix()}})
		return errors.Join(err, w.changeHistory(ctx, rows, perDay))
	}
	in.names["rows"], in.names["documents"], in.names["lines"] = format("%d", rows.rows), format("%d", documents.rows), format("%d", lines)
	in.names["day"], in.names["source"], in.names["database"] = format("%d", perDay), rows.name, database.Name

	file := migrationFile(database, sink)
	file.Connections, file.Jobs = append(file.Connections, rows.source, documents.source), workJobs(rows, documents, sink)
	var fileErr, serveErr error
	in.names["job.json"], fileErr = w.jobFile(rows, sink, "")
	in.server, serveErr = w.serve(ctx, filepath.Join(in.dir, "data"))
	if err := errors.Join(fileErr, serveErr); err != nil {
		return err
	}
	return w.apply(ctx, in.server, file)
}

func (w working) indexedCollection(ctx context.Context, count int) (table, *mongo.Collection, error) {
	t, _, err := generateCollection(ctx, w.mongo, count)
	if err != nil {
		return t, nil, err
	}
	collection := w.mongo.Root.Database(t.source.Database).Collection(t.name)
	_, err = collection.Indexes().CreateMany(ctx, []mongo.IndexModel{{Keys: bson.M{"created_at": 1}}, {Keys: bson.M{"updated_at": 1}}})
	return t, collection, err
}

// workJobs returns one MySQL job for each sync mode, named after the mode, and a job named mongo that merges the collection.
func workJobs(rows, documents table, sink project) (jobs []spec.Job) {
	add := func(name string, job spec.Job) {
		job.Name, job.Target.Table = name, name+"_target"
		jobs = append(jobs, job)
	}
	appending, window, ofDocuments := rows.job(sink), rows.job(sink), documents.mergeJob(sink)
	appending.Mode, ofDocuments.Created.Unit = spec.Append, ""
	window.Mode, window.Created = spec.Window, rows.mergeJob(sink).Created
	add("replace", rows.job(sink))
	add("append", appending)
	add("window", window)
	add("merge", rows.mergeJob(sink))
	add("mongo", ofDocuments)
	return jobs
}
