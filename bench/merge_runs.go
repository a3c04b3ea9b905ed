package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
)

const (
	// mergedDays is the number of daily partitions in the merged table: the most that one MaxCompute statement may write.
	mergedDays       = 500
	mergedRowsPerDay = 10_000
	// changeEvery makes every 14th row of the last changedDays days change. That is half of one day's rows, or 0.1% of the table.
	changeEvery = 2 * changedDays
)

// The kinds of key of a merged table.
const (
	integerKeys = "integer_key"
	textKeys    = "text_key"
)

// mergedShape returns a table of daily rows with only a primary key. A merge that compares every row needs no other index.
func mergedShape(keys string, perDay int) shape {
	s := history(perDay)
	s.name, s.indexes = "merged_"+keys, ""
	if keys == textKeys {
		// MySQL would take hours to load random keys. These keys are spread as evenly, but are generated in ascending order.
		step := math.MaxUint64 / uint64(perDay*mergedDays+1)
		s.columns[0] = column{"id", textKey.columns[0].kind, func(out []byte, g *generator) []byte {
			return fmt.Appendf(out, "%016x%016x", uint64(g.row)*step+g.Uint64N(step), g.Uint64())
		}}
	}
	return s
}

// mergeRun is one `maxsync exec` of a merge job.
type mergeRun struct {
	usage
	cost
}

// ownSeconds returns a run's time without the sandbox's SQL. The real MaxCompute runs SQL on other machines, and at another speed.
func (r mergeRun) ownSeconds() float64 { return r.Seconds - r.sqlSeconds }

// merging is a merge job with default settings, and the measurements of its runs. All but the first load are medians over the
// rounds.
type merging struct {
	table
	sink    *metered
	perDay  int
	command []string
	state   string

	first, changed, unchanged, bareRead mergeRun
	// peakMiB is the highest memory use of any MaxSync run.
	peakMiB    float64
	indexBytes int64
}

// measureMerge loads a table. In each round it then changes some rows, merges them, times a bare read of the table, and merges
// again with no change.
func (b *bench) measureMerge(ctx context.Context, sink *metered, keys string, perDay int) (m *merging, err error) {
	m = &merging{sink: sink, perDay: max(2, perDay/2*2)}
	if m.table, err = b.generated(ctx, mergedShape(keys, m.perDay), m.perDay*mergedDays); err != nil {
		return nil, err
	}
	connections := []spec.Connection{m.source, sink.Connection}
	file, fileErr := b.writeJSON(spec.File{Connections: connections, Jobs: []spec.Job{m.mergeJob(sink.project)}})
	if m.state, err = os.MkdirTemp(b.dir, "state-"); err != nil || fileErr != nil {
		return nil, errors.Join(err, fileErr)
	}
	m.command = []string{b.maxsync, "exec", file, "--state", m.state}
	if m.first, err = m.run(ctx, "first load"); err != nil {
		return nil, err
	}
	wholeTable := baseline{Source: m.source, Table: m.name, Rows: m.rows, HexKeys: keys == textKeys}
	reader := contender{name: "bare read", command: bareRead(wholeTable)}
	changed, unchanged, reads := make([]mergeRun, b.rounds), make([]mergeRun, b.rounds), make([]mergeRun, b.rounds)
	for round := range b.rounds {
		if err = m.changeQuietly(ctx, b); err != nil {
			return nil, err
		}
		if changed[round], err = m.run(ctx, "changed"); err != nil {
			return nil, err
		}
		if reads[round].usage, err = reader.run(ctx); err != nil {
			return nil, err
		}
		if unchanged[round], err = m.run(ctx, "unchanged"); err != nil {
			return nil, err
		}
	}
	m.changed, m.unchanged, m.bareRead = medianRun(changed), medianRun(unchanged), medianRun(reads)
	return m, errors.Join(m.measureIndex(), m.checkTarget(ctx, b))
}

func medianRun(runs []mergeRun) mergeRun {
	slices.SortFunc(runs, func(a, b mergeRun) int { return cmp.Compare(a.ownSeconds(), b.ownSeconds()) })
	return runs[len(runs)/2]
}

func (m *merging) run(ctx context.Context, name string) (run mergeRun, err error) {
	run.cost, err = m.sink.costOf(m.name, func() (err error) {
		run.usage, err = contender{name: m.name + ", " + name, command: m.command}.run(ctx)
		return err
	})
	m.peakMiB = max(m.peakMiB, run.PeakMiB)
	return run, err
}

func (m *merging) changedRows() int { return m.perDay / 2 }

func (m *merging) changedPartitions() map[string]bool {
	partitions := map[string]bool{}
	for _, row := range m.changedRowNumbers() {
		partitions["pt="+time.Date(2024, 12, 31-(row-1)/m.perDay, 0, 0, 0, 0, time.UTC).Format("20060102")] = true
	}
	return partitions
}

func (m *merging) changedRowNumbers() (numbers []int) {
	for i := range m.changedRows() {
		numbers = append(numbers, (i+1)*changeEvery)
	}
	return numbers
}

// changeQuietly changes the age of some rows without touching their update time. The cached table needs no reset, because the
// benchmark works with any ages.
func (m *merging) changeQuietly(ctx context.Context, b *bench) error {
	source := new(rand.PCG)
	g := &generator{Rand: rand.New(source)}
	for numbers := range slices.Chunk(m.changedRowNumbers(), 1000) {
		var keys []string
		for _, g.row = range numbers {
			source.Seed(uint64(g.row), uint64(g.row))
			keys = append(keys, "'"+string(m.columns[0].cell(nil, g))+"'")
		}
		change := fmt.Sprintf("UPDATE %s SET age = (age + 1) %% 90 WHERE id IN (%s)", m.name, strings.Join(keys, ", "))
		if _, err := b.database.DB.ExecContext(ctx, change); err != nil {
			return err
		}
	}
	return nil
}

// measureIndex measures the row index as the size of the job's state directory. The other files in it take only a few kilobytes.
func (m *merging) measureIndex() error {
	return filepath.WalkDir(m.state, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			m.indexBytes += info.Size()
		}
		return err
	})
}

// checkTarget verifies that the target equals the source after the merges, so that a run which skipped its work cannot produce a
// figure.
func (m *merging) checkTarget(ctx context.Context, b *bench) error {
	log.Printf("checking %s", m.name)
	query := "SELECT COUNT(*), SUM(age * age) FROM " + m.name
	var rows, sum int64
	if err := b.database.DB.QueryRowContext(ctx, query).Scan(&rows, &sum); err != nil {
		return err
	}
	return m.sink.sql(ctx, query, func(row []value.Value) error {
		if row[0].Int != rows || row[1].Int != sum {
			return fmt.Errorf("%s: %d rows with a checksum of %d, in place of %d with %d", m.name, row[0].Int, row[1].Int, rows, sum)
		}
		return nil
	})
}

// report writes a table of the time, memory and MaxCompute work of each merge run.
func (m *merging) report(b *bench, title string) {
	var lines [][]string
	for _, line := range []struct {
		name string
		mergeRun
	}{{"First load", m.first}, {"0.1% changed quietly", m.changed}, {"Nothing changed", m.unchanged}, {"Bare read", m.bareRead}} {
		lines = append(lines, []string{
			line.name, format("%.2f", line.Seconds), format("%.2f", line.sqlSeconds), format("%.2f", line.CPUSeconds/float64(m.rows)*1e6),
			format("%.0f", line.PeakMiB), format("%d", line.rowsUploaded), format("%d", line.instances), format("%d", len(line.read)),
		})
	}
	b.table([]string{
		format("%s, %d rows", title, m.rows), "Seconds", "Of those, in the sandbox's SQL", "CPU s per million rows", "Peak RSS, MiB",
		"Rows uploaded", "SQL instances", "Partitions read",
	}, lines)
	b.say("The row index takes %.1f bytes a row.", float64(m.indexBytes)/float64(m.rows))
}

// costTargets returns the benchmark targets for rows uploaded, partitions touched and SQL instances. They do not depend on the
// machine's speed.
func (m *merging) costTargets(prefix string) []target {
	changed, uploaded := m.changedPartitions(), m.changed.rowsUploaded+m.unchanged.rowsUploaded
	wroteOnlyChanged := maps.Equal(m.changed.written, changed)
	return []target{
		{prefix + "Rows uploaded", format("the %d changed", m.changedRows()), format("%d", uploaded), uploaded == int64(m.changedRows())},
		{prefix + "Partitions rewritten", format("the %d changed", len(changed)), format("%d", len(m.changed.written)), wroteOnlyChanged},
		atMost(prefix+"Untouched partitions read", "%.0f", float64(m.changed.untouchedReads(changed)+m.unchanged.untouchedReads(nil)), 0),
		atMost(prefix+"SQL instances, nothing changed", "%.0f", float64(m.unchanged.instances), 0),
		atMost(prefix+"SQL instances, rows changed", "%.0f", float64(m.changed.instances), 3),
		atMost(prefix+"SQL instances, first load", "%.0f", float64(m.first.instances), 4),
	}
}
