package warehouse

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/demo/sandbox/internal/catalog"
	"github.com/maxsync/maxsync/demo/sandbox/internal/records"
	"github.com/maxsync/maxsync/demo/sandbox/internal/refusal"
	"github.com/maxsync/maxsync/demo/sandbox/internal/translate"
	"github.com/maxsync/maxsync/demo/sandbox/internal/value"
)

// A Delta table is merged on reading, as the service's is. An upsert's commit only adds its file to the partition, so
// its cost does not grow with the table. The files are compacted into the stored rows by the next job that reads them.

// maxDeltas is how many files a partition that nobody reads may gather.
const maxDeltas = 100

// DeltaBlock is one request of an upsert, as it was sent. A delta file is a gob stream of them.
type DeltaBlock struct {
	Encoding string
	Records  []byte
}

// errNeedsWriter ends a job that only meant to read, and has met a table to compact.
var errNeedsWriter = refusal.SQL(refusal.Internal, "the table has delta files")

// Upsert adds a delta file to a partition. With Discard there is no file, and every record counts as a new row.
func (tx *Tx) Upsert(table *catalog.Table, key string, delta catalog.Delta, count int64) error {
	table = tx.edit(table)
	if tx.w.Discard || count == 0 {
		return tx.grow(table, key, catalog.Partition{Rows: count})
	}
	if len(table.Partitions[key].Deltas) >= maxDeltas {
		if err := tx.compact(table, key); err != nil {
			return err
		}
	}
	return tx.grow(table, key, catalog.Partition{Deltas: []catalog.Delta{delta}})
}

// compacted returns a table all of whose rows are stored.
func (x *execution) compacted(table *catalog.Table) (*catalog.Table, error) {
	if len(table.PrimaryKey) == 0 {
		return table, nil
	}
	for key, partition := range table.Partitions {
		if len(partition.Deltas) == 0 {
			continue
		}
		if !x.isWriter {
			x.needsWriter = true
			return nil, errNeedsWriter
		}
		if err := x.compact(x.edit(table), key); err != nil {
			return nil, err
		}
	}
	return x.Table(table.Name), nil
}

func keyList(table *catalog.Table) string {
	var names []string
	for _, column := range table.KeyColumns() {
		names = append(names, fmt.Sprintf("c%d", column))
	}
	return strings.Join(names, ", ")
}

// compact applies a partition's delta files, in which the last record of a key wins. It changes the partition's size,
// and not its modification time.
func (tx *Tx) compact(table *catalog.Table, key string) error {
	partition, width := table.Partitions[key], len(table.Columns)
	order, deletes := catalog.Column{Type: value.Of(value.BigInt)}, catalog.Column{Type: value.Of(value.Boolean)}
	changes := &catalog.Table{ID: tx.w.NewID(), Columns: append(slices.Clip(table.Columns), order, deletes)}
	err := tx.appendRows(changes, key, tx.w.deltaRows(table, partition.Deltas), make([]int64, width+2))
	if err = cmp.Or(err, tx.makeStorage(table)); err != nil {
		return err
	}
	stored, changed, keys, here := table.Storage(), changes.Storage(), keyList(table), "pt = "+translate.Quote(key)
	err = tx.exec(fmt.Sprintf(`DELETE FROM %[1]s WHERE %[4]s AND (%[3]s) IN (SELECT %[3]s FROM %[2]s);
		INSERT INTO %[1]s SELECT * EXCLUDE (c%[5]d, c%[6]d) FROM %[2]s
			WHERE NOT c%[6]d AND c%[5]d IN (SELECT max(c%[5]d) FROM %[2]s GROUP BY %[3]s);
		DROP TABLE %[2]s`, stored, changed, keys, here, width, width+1))
	if err != nil {
		return err
	}
	return tx.query("SELECT "+totalsOf(table)+" FROM "+stored+" WHERE "+here, func(row []any) error {
		totals := readTotals(row)
		partition.Rows, partition.Bytes, partition.Deltas, partition.Version = totals.Rows, totals.Bytes, nil, tx.w.NewID()
		table.Partitions[key] = partition
		return nil
	})
}

// deltaRows gives the records of delta files in the table's present columns, then their number and whether they delete.
func (w *Warehouse) deltaRows(table *catalog.Table, deltas []catalog.Delta) Rows {
	return func(each func([]any) error) error {
		width, number := len(table.Columns), int64(0)
		wide := make([]any, width+2)
		for _, delta := range deltas {
			err := w.readDelta(delta, catalog.Types(table.Columns[:delta.Columns]), func(row []any, deletes bool) error {
				number++
				copy(wide, row)
				wide[width], wide[width+1] = number, deletes
				return each(wide)
			})
			if err != nil {
				return err
			}
		}
		return nil
	}
}

func (w *Warehouse) readDelta(delta catalog.Delta, types []value.Type, each func(row []any, deletes bool) error) error {
	file, err := os.Open(filepath.Join(w.Files, delta.File))
	if err != nil {
		return err
	}
	defer file.Close()
	for blocks := gob.NewDecoder(bufio.NewReader(file)); ; {
		var block DeltaBlock
		if err := blocks.Decode(&block); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if _, err := records.ReadUpserts(bytes.NewReader(block.Records), block.Encoding, types, each); err != nil {
			return err
		}
	}
}

// checkUnique refuses what the service may take and resolve as it likes: one key twice in a partition.
func (tx *Tx) checkUnique(table *catalog.Table) error {
	if len(table.PrimaryKey) == 0 || !table.Stored {
		return nil
	}
	return tx.query("SELECT 1 FROM "+table.Storage()+" GROUP BY pt, "+keyList(table)+" HAVING count(*) > 1 LIMIT 1", func([]any) error {
		return refusal.SQL(refusal.Argument, "the rows written to %s repeat a primary key", table.Name)
	})
}

// obsoleteDeltas names the files that are of no use once the transaction has committed.
func (tx *Tx) obsoleteDeltas() map[string]bool {
	files := map[string]bool{}
	for name := range tx.tables {
		for file := range tx.w.Table(name).DeltaFiles {
			files[file] = true
		}
	}
	for _, table := range tx.tables {
		for file := range table.DeltaFiles {
			delete(files, file)
		}
	}
	return files
}
