package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/internal/faultproxy"
)

const (
	comparedRows   = 20_000
	smallTables    = 300
	smallTableRows = 1000
)

var (
	dataxShapes   = []shape{narrow, wide, orders, manyColumns, textKey}
	channelCounts = []int{1, 2, 4, 8}
)

func init() {
	register(suite{name: "datax", title: "against DataX", onRequest: os.Getenv("DATAX_HOME") == "", run: runDataX})
}

func runDataX(ctx context.Context, b *bench) error {
	if os.Getenv("DATAX_HOME") == "" {
		return errors.New("set DATAX_HOME to an installed DataX that has mysqlreader and odpswriter")
	}
	if err := compareRows(ctx, b, b.generated, dataxShapes); err != nil {
		return err
	}
	b.say("DataX has its own defaults and no speed limit, but looks for its job's end every 50 ms in place of every 10 s.")
	sink, err := b.sandbox(discarding)
	if err != nil {
		return err
	}
	proxy := faultproxy.New(sink.Endpoint)
	defer proxy.Close()
	proxy.Limit(faultproxy.ServiceLimits)
	limited := sink
	limited.Endpoint = proxy.Endpoint()

	for _, s := range dataxShapes {
		if b.wants(s.name) {
			err = errors.Join(err, raceShape(ctx, b, s, sink, limited))
		}
	}
	if b.wants("small") {
		err = errors.Join(err, raceSmallTables(ctx, b, sink))
	}
	return err
}

// rivals returns the contenders for one table: MaxSync with its defaults, and then DataX with each number of channels. All write
// the same target.
func rivals(ctx context.Context, b *bench, t table, to project, channels ...int) ([]contender, error) {
	if err := to.createClassic(ctx, t); err != nil {
		return nil, err
	}
	job, err := b.jobFile(t, to, "")
	if err != nil {
		return nil, err
	}
	contenders := []contender{to.filling(contender{name: "maxsync exec, defaults", command: []string{b.maxsync, "exec", job}}, t)}
	for _, count := range channels {
		if job, err = b.dataxFile(t, to, count); err != nil {
			return nil, err
		}
		datax := contender{name: format("DataX, channel %d", count), command: append(dataxCommand(), job)}
		contenders = append(contenders, to.filling(datax, t))
	}
	return contenders, nil
}

func compareRows(ctx context.Context, b *bench, generate func(context.Context, shape, int) (table, error), shapes []shape) error {
	store, err := b.sandbox(storing)
	if err != nil {
		return err
	}
	rows := b.scaled(comparedRows)
	for _, s := range shapes {
		t, err := generate(ctx, s, rows)
		if err != nil {
			return err
		}
		contenders, err := rivals(ctx, b, t, store, 2)
		if err != nil {
			return err
		}
		delivered := make([][]string, len(contenders))
		for i, c := range contenders {
			count := c.check
			c.check = func(ctx context.Context) (err error) {
				delivered[i], err = store.download(ctx, t.name)
				return errors.Join(err, count(ctx))
			}
			if _, err := c.run(ctx); err != nil {
				return fmt.Errorf("%s: %w", s.name, err)
			}
		}
		for i, ours := range delivered[0] {
			if theirs := delivered[1][i]; ours != theirs {
				return fmt.Errorf("%s: MaxSync delivered\n%s\nand DataX\n%s", s.name, ours, theirs)
			}
		}
	}
	b.say("On the storing sandbox, both delivered the same values in %d rows of each shape. The rest uses the discarding one.", rows)
	return nil
}

func raceShape(ctx context.Context, b *bench, s shape, sink, limited project) error {
	t, err := b.generated(ctx, s, b.scaled(s.rows))
	if err != nil {
		return err
	}
	free, err := raceFreely(ctx, b, t, sink)
	if err != nil {
		return err
	}
	contenders, err := rivals(ctx, b, t, limited, spec.DefaultParallelism)
	if err != nil {
		return err
	}
	held, err := race(ctx, b.rounds, contenders...)
	if err != nil {
		return err
	}
	b.speeds("10 MB/s a block, 20 ms round trip", t.rows, held)
	b.targets(
		atLeast("Rows a second", "%.2fx", free[1].Seconds/free[0].Seconds, 5),
		atLeast("Rows a second within the service's limits, at equal connections", "%.2fx", held[1].Seconds/held[0].Seconds, 3),
		atMost("CPU a row", "%.1f%%", 100*free[0].CPUSeconds/free[1].CPUSeconds, 8),
		atMost("Peak memory", "%.1f%%", 100*free[0].PeakMiB/free[1].PeakMiB, 25))
	return nil
}

// raceFreely copies a table with no network limits. It returns the results of MaxSync, and of DataX at its fastest number of
// channels.
func raceFreely(ctx context.Context, b *bench, t table, sink project) ([]result, error) {
	b.say("### %s, %d rows", strings.TrimSuffix(t.name, fmt.Sprint("_", t.rows)), t.rows)
	contenders, err := rivals(ctx, b, t, sink, channelCounts...)
	if err != nil {
		return nil, err
	}
	best, err := fastest(ctx, b, t, contenders[1:])
	if err != nil {
		return nil, err
	}
	free, err := race(ctx, b.rounds, contenders[0], best)
	if err == nil {
		b.speeds("No limits", t.rows, free)
	}
	return free, err
}

// fastest runs each contender once, and returns the fastest. It skips a contender that fails, as DataX does when it runs out of
// heap.
func fastest(ctx context.Context, b *bench, t table, contenders []contender) (best contender, err error) {
	var trials []result
	for _, c := range contenders {
		var trial []result
		if trial, err = race(ctx, 1, c); err != nil {
			log.Print(err)
			b.say("The trial of %s failed.", c.name)
			continue
		}
		if !slices.ContainsFunc(trials, func(other result) bool { return other.Seconds < trial[0].Seconds }) {
			best = c
		}
		trials = append(trials, trial...)
	}
	if len(trials) == 0 {
		return best, err
	}
	b.speeds("One trial each", t.rows, trials)
	return best, nil
}

// raceSmallTables compares MaxSync and DataX on many small tables. One round is enough, because each figure already sums many runs.
func raceSmallTables(ctx context.Context, b *bench, sink project) error {
	tables := make([]table, b.scaled(smallTables))
	var ours, theirs []string
	for i := range tables {
		s := narrow
		s.name = fmt.Sprintf("small%03d", i)
		t, err := b.generated(ctx, s, smallTableRows)
		if err != nil {
			return err
		}
		job, jobErr := b.jobFile(t, sink, "")
		dataxJob, dataxErr := b.dataxFile(t, sink, 1)
		if err := errors.Join(jobErr, dataxErr, sink.createClassic(ctx, t)); err != nil {
			return err
		}
		tables[i], ours, theirs = t, append(ours, job), append(theirs, dataxJob)
	}
	results, err := race(ctx, 1,
		sink.filling(contender{name: "maxsync exec, defaults", command: forEach(ours, runtime.NumCPU(), b.maxsync, "exec")}, tables...),
		sink.filling(contender{name: "DataX, channel 1", command: forEach(theirs, runtime.NumCPU(), dataxCommand()...)}, tables...))
	if err != nil {
		return err
	}
	b.say("### %d tables of %d rows", len(tables), smallTableRows)
	b.speeds(format("A process a table, %d at a time", runtime.NumCPU()), len(tables)*smallTableRows, results)
	b.targets(atLeast("Tables a second", "%.1fx", results[1].Seconds/results[0].Seconds, 20))
	return nil
}

// forEach returns a command line that runs command once for each file, with atOnce processes in parallel.
func forEach(files []string, atOnce int, command ...string) []string {
	script := fmt.Sprintf(`printf '%%s\0' "${@:1:%d}" | xargs -0 -n 1 -P "$0" "${@:%d}"`, len(files), len(files)+1)
	return slices.Concat([]string{"bash", "-c", script, strconv.Itoa(atOnce)}, files, command)
}
