package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

func init() {
	register(suite{name: "merge", title: "what a small, quiet change costs in a long history", run: runMerge})
}

// explainMergeTimes writes the paragraph of the report that explains how the merge figures were measured.
func (b *bench) explainMergeTimes() {
	b.say("`maxsync exec` merges %d daily partitions with default settings. One row in a thousand changes, in the last %d days, and keeps "+
		"its update time. The sandbox stores the rows on the same cores, so its SQL is timed apart, and it takes most of a first load's time.",
		mergedDays, changedDays)
}

func runMerge(ctx context.Context, b *bench) error {
	sink, err := b.meteredSandbox()
	if err != nil {
		return err
	}
	defer sink.server.Close()
	m, err := b.measureMerge(ctx, sink, integerKeys, b.scaled(mergedRowsPerDay))
	if err != nil {
		return err
	}
	whole, err := m.mergeWholeTable(ctx)
	if err != nil {
		return err
	}
	b.explainMergeTimes()
	m.report(b, "narrow")

	rowBytes := whole.bytesRead / int64(m.rows)
	line := func(name string, c cost) []string {
		return []string{
			name, format("%d", m.changed.bytesUploaded),
			format("%d", c.bytesRead), format("%d", c.rowsWritten*rowBytes), format("%d", len(c.written)),
		}
	}
	b.say("Bytes written are rows written times the mean row of %d bytes.", rowBytes)
	b.table([]string{"Merge", "Bytes uploaded", "Bytes read", "Bytes written", "Partitions written"}, [][]string{
		line("MaxSync", m.changed.cost),
		line("FULL OUTER JOIN of that upload and all rows", whole),
	})
	b.targets(append(m.costTargets(""),
		atMost("Time, against the bare read", "%.2fx", m.changed.Seconds/m.bareRead.Seconds, 1.5),
		atMost("Time without the sandbox's SQL, against the bare read", "%.2fx", m.changed.ownSeconds()/m.bareRead.Seconds, 1.5),
		atMost("Peak memory of any run", "%.0f MiB", m.peakMiB, memoryLimitMiB))...)
	return nil
}

// mergeWholeTable measures the cost of the usual hand-written merge: a FULL OUTER JOIN of the changed rows with the whole table.
func (m *merging) mergeWholeTable(ctx context.Context) (cost, error) {
	increment := fmt.Sprintf("CREATE TABLE increment AS SELECT * FROM %s WHERE id <= %d AND id %% %d = 0", m.name, m.changedRows()*changeEvery, changeEvery)
	if err := m.sink.sql(ctx, increment, nil); err != nil {
		return cost{}, err
	}
	var picks []string
	for _, column := range append(slices.Clone(m.columns), column{name: "pt"}) {
		picks = append(picks, fmt.Sprintf("CASE WHEN b.id IS NULL THEN a.%[1]s ELSE b.%[1]s END AS %[1]s", column.name))
	}
	statement := fmt.Sprintf("INSERT OVERWRITE TABLE %[1]s PARTITION (pt) SELECT %[2]s FROM %[1]s a FULL OUTER JOIN increment b ON a.id = b.id", m.name, strings.Join(picks, ", "))
	return m.sink.costOf(m.name, func() error { return m.sink.sql(ctx, statement, nil) })
}
