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

// A Delta table is merged when it is read, as in the real service. The commit of an upsert only adds a delta file to the partition, so
// its cost does not grow with the table. The next job that reads the table compacts the delta files into the stored rows.

// maxDeltas is how many delta files a partition may collect before they are compacted, even if nobody reads the partition.
const maxDeltas = 100

// DeltaBlock is one block of an upsert session, as the client sent it. A delta file is a gob stream of DeltaBlocks.
type DeltaBlock struct {
	Encoding string
	Records  []byte
}

// errNeedsWriter stops a read-only job that meets a table with delta files. The job is then run again with the write lock, to compact
// them.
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

// compacted applies all the delta files of a table to its stored rows, and returns the updated table.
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

// compact applies one partition's delta files to its stored rows. The last record for each key wins. Compacting changes the partition's
// size, but not its modification time.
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

// deltaRows reads the records of delta files. Each row has the table's current columns, then the record's sequence number, then whether
// the record is a delete.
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

// checkUnique refuses two rows with the same primary key in one partition. The real service might accept them and keep either row.
func (tx *Tx) checkUnique(table *catalog.Table) error {
	if len(table.PrimaryKey) == 0 || !table.Stored {
		return nil
	}
	return tx.query("SELECT 1 FROM "+table.Storage()+" GROUP BY pt, "+keyList(table)+" HAVING count(*) > 1 LIMIT 1", func([]any) error {
		return refusal.SQL(refusal.Argument, "the rows written to %s repeat a primary key", table.Name)
	})
}

// obsoleteDeltas returns the delta files that can be removed once the transaction has committed.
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
