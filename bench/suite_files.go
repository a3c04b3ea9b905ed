package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/file"
	"github.com/maxsync/maxsync/engine/spec"
)

func init() { register(suite{name: "files", title: "a 2 GB log", run: runFiles}) }

const logBytes = 2_000_000_000

// logShape generates the lines of one log format. The job does not name the format, so MaxSync must detect it.
type logShape struct {
	name string
	line func(to io.Writer, at time.Time, random *rand.Rand) (int, error)
}

var logShapes = []logShape{
	{"nginx", func(to io.Writer, at time.Time, r *rand.Rand) (int, error) {
		return fmt.Fprintf(to, "203.0.113.%d - - [%s] \"GET /products/%d?from=%x HTTP/1.1\" 200 %d \"https://shop.example.com/search?page=%d\" "+
			"\"Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/%d.0.0.0 Safari/537.36\"\n",
			r.IntN(256), at.Format("02/Jan/2006:15:04:05 -0700"), r.IntN(1e6), r.Uint64(), r.IntN(1e5), r.IntN(50), 100+r.IntN(30))
	}},
	{"pairs", func(to io.Writer, at time.Time, r *rand.Rand) (int, error) {
		return fmt.Fprintf(to, "ip:203.0.113.%d|uid:%d|url:/products/%d?from=%x|time:%d|status:200|took:0.%03d|agent:Shop/%d.0 (Android 14; zh-CN)\n",
			r.IntN(256), r.IntN(1e8), r.IntN(1e6), r.Uint64(), at.Unix(), r.IntN(1000), r.IntN(9))
	}},
}

func runFiles(ctx context.Context, b *bench) error {
	sink, err := b.sandbox(discarding)
	if err != nil {
		return err
	}
	for _, shape := range logShapes {
		if b.wants(shape.name) {
			err = errors.Join(err, raceLog(ctx, b, sink, shape))
		}
	}
	return err
}

func raceLog(ctx context.Context, b *bench, sink project, log logShape) error {
	folder := spec.Connection{Name: "logs", Type: spec.Folder, Path: filepath.Join(b.dir, log.name)}
	defer os.RemoveAll(folder.Path)
	// The log file has its table's name and no extension, so its format can be detected only from its content.
	t := table{shape: shape{name: log.name + "_log"}, source: folder}
	var err error
	if t.rows, err = writeLog(filepath.Join(folder.Path, t.name), log, b.scaled(logBytes)); err != nil {
		return err
	}
	job, err := b.jobFile(t, sink, "")
	if err != nil {
		return err
	}
	var parsing []float64
	loading := contender{name: "maxsync exec, into a new table", command: []string{b.maxsync, "exec", job}}
	loading.check = func(ctx context.Context) error {
		took, err := bareParse(ctx, t)
		parsing = append(parsing, took.Seconds())
		// Drop the table, so that every run is a first load, which must also infer the column types from the whole file.
		return errors.Join(err, sink.expectRows(ctx, t.name, t.rows), sink.sql(ctx, "DROP TABLE "+t.name, nil))
	}
	results, err := race(ctx, b.rounds, loading)
	if err != nil {
		return err
	}
	b.speeds(format("%s, %d lines, %.2f GB", log.name, t.rows, float64(b.scaled(logBytes))/1e9), t.rows, results)
	b.say("Parsing alone, by one reader, took %.2f s.", median(parsing))
	b.targets(
		atLeast("Rate, against parsing alone", "%.0f%%", 100*median(parsing)/results[0].Seconds, 50),
		atMost("Peak memory", "%.0f MiB", results[0].PeakMiB, memoryLimitMiB))
	return nil
}

func writeLog(path string, shape logShape, size int) (lines int, err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return 0, err
	}
	out, err := os.Create(path)
	if err != nil {
		return 0, err
	}
	buffered, random := bufio.NewWriterSize(out, mib), rand.New(rand.NewPCG(1, 2))
	start := time.Date(2024, 3, 10, 0, 0, 0, 0, time.FixedZone("", 8*3600))
	for written := 0; size > 0 && err == nil; size, lines = size-written, lines+1 {
		written, err = shape.line(buffered, start.Add(time.Duration(lines)*10*time.Millisecond), random)
	}
	return lines, errors.Join(err, buffered.Flush(), out.Close())
}

// bareParse is the lower bound on a log's load time: one pass that parses every line with MaxSync's reader and discards it. The
// earlier passes of a real run, which fingerprint the file and infer its types, are not timed.
func bareParse(ctx context.Context, t table) (took time.Duration, err error) {
	folder, err := file.Open(t.source.WithDefaults())
	if err != nil {
		return 0, err
	}
	defer folder.Close()
	selected, shape, err := folder.Select(ctx, source.Selection{Source: spec.Source{Table: t.name}})
	if err != nil {
		return 0, err
	}
	query, rows := source.Query{Table: shape}, 0
	for _, column := range shape.Columns {
		query.Columns = append(query.Columns, column.Name)
	}
	start := time.Now()
	err = selected.Read(ctx, query, source.Range{}, func([]any) error { rows++; return nil })
	return time.Since(start), errors.Join(err, expectRows(t.name, rows, t.rows))
}
