package warehouse

import (
	"cmp"
	"context"
	"database/sql/driver"
	"fmt"
	"maps"
	"math/big"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/duckdb/duckdb-go/v2"

	"github.com/maxsync/maxsync/demo/sandbox/internal/catalog"
	"github.com/maxsync/maxsync/demo/sandbox/internal/refusal"
	"github.com/maxsync/maxsync/demo/sandbox/internal/translate"
	"github.com/maxsync/maxsync/demo/sandbox/internal/value"
)

// Rows passes rows, one at a time, to a function.
type Rows func(each func(row []any) error) error

// Load stores uploaded rows in a partition. With Discard the rows are not read, and only their count is kept.
func (tx *Tx) Load(table *catalog.Table, key string, overwrite bool, count int64, rows Rows) error {
	table = tx.edit(table)
	if overwrite {
		if err := tx.clear(table, []string{key}); err != nil {
			return err
		}
	}
	added := catalog.Partition{Rows: count, Bytes: make([]int64, len(table.Columns))}
	if count > 0 && !tx.w.Discard {
		if err := tx.appendRows(table, key, rows, added.Bytes); err != nil {
			return err
		}
	}
	return tx.grow(table, key, added)
}

func (tx *Tx) appendRows(table *catalog.Table, key string, rows Rows, sizes []int64) error {
	if err := tx.makeStorage(table); err != nil {
		return err
	}
	types, stored := catalog.Types(table.Columns), make([]driver.Value, 1+len(table.Columns))
	stored[0] = key
	return tx.appendTo(table.Storage(), func(add func(...driver.Value) error) error {
		return rows(func(row []any) error {
			for i, v := range row {
				if data, ok := v.([]byte); ok {
					sizes[i] += int64(len(data))
				} else if v != nil {
					sizes[i] += int64(types[i].Width())
				}
				stored[i+1] = toStorage(v, types[i])
			}
			return add(stored...)
		})
	})
}

func toStorage(v any, t value.Type) any {
	unscaled, ok := v.(*big.Int)
	switch {
	case !ok || t.Kind != value.Decimal:
		return v
	case t == value.OldDecimal:
		return value.PackOldDecimal(unscaled)
	}
	return duckdb.Decimal{Width: uint8(t.Size), Scale: uint8(t.Scale), Value: unscaled}
}

func fromStorage(v any, t value.Type) any {
	switch v := v.(type) {
	case int8:
		return int64(v)
	case int16:
		return int64(v)
	case int32:
		return int64(v)
	case duckdb.Decimal:
		return v.Value
	case string:
		if t == value.OldDecimal {
			return value.UnpackOldDecimal(v)
		}
		return []byte(v)
	}
	return v
}

func converting(types []value.Type, each func(row []any) error) func([]any) error {
	return func(row []any) error {
		for i, v := range row {
			row[i] = fromStorage(v, types[i])
		}
		return each(row)
	}
}

// Read returns count rows of a partition, from position start. It fails if the partition has changed since the caller got table.
func (w *Warehouse) Read(ctx context.Context, table *catalog.Table, key string, columns []int, start, count int64) Rows {
	names, types := make([]string, len(columns)), make([]value.Type, len(columns))
	for i, index := range columns {
		names[i], types[i] = fmt.Sprintf("c%d", index), table.Columns[index].Type
	}
	return func(each func([]any) error) error {
		err := w.Unchanged(table, key)
		if err == nil && table.Stored {
			err = eachRow(ctx, w.db, fmt.Sprintf("SELECT %s FROM %s WHERE pt = %s LIMIT %d OFFSET %d",
				strings.Join(names, ", "), table.Storage(), translate.Quote(key), count, start), converting(types, each))
		}
		return cmp.Or(w.Unchanged(table, key), err)
	}
}

// Unchanged fails if a partition's rows have changed since the caller got table.
func (w *Warehouse) Unchanged(table *catalog.Table, key string) error {
	if now := w.Table(table.Name); now == nil || now.Partitions[key].Version != table.Partitions[key].Version {
		return refusal.New(http.StatusConflict, "TableModified", "The specified table has been modified since the download initiated.")
	}
	return nil
}

func (tx *Tx) makeStorage(table *catalog.Table) error {
	if table.Stored {
		return nil
	}
	table.Stored = true
	columns := []string{"pt VARCHAR"}
	for i, column := range table.Columns {
		columns = append(columns, fmt.Sprintf("c%d %s", i, column.Type.Storage()))
	}
	return tx.exec("CREATE TABLE " + table.Storage() + " (" + strings.Join(columns, ", ") + ")")
}

// touch sets a table's modification time after a write, at least one second later than the previous time. The real service reports times
// in whole seconds and takes seconds for a statement, so two writes never share a time there. The sandbox is fast enough that they would.
func (tx *Tx) touch(table *catalog.Table) {
	table.Modified = tx.w.Now()
	if before := tx.w.Table(table.Name); before != nil && before.ID == table.ID && table.Modified.Unix() <= before.Modified.Unix() {
		table.Modified = before.Modified.Add(time.Second)
	}
}

// clear deletes all rows of the listed partitions. It ignores a partition that does not exist.
func (tx *Tx) clear(table *catalog.Table, keys []string) error {
	var filled []string
	for _, key := range keys {
		if partition, exists := table.Partitions[key]; exists {
			if partition.Rows > 0 {
				filled = append(filled, translate.Quote(key))
			}
			tx.touch(table)
			table.Partitions[key] = catalog.Partition{Created: partition.Created, Modified: table.Modified, Version: tx.w.NewID()}
		}
	}
	switch {
	case !table.Stored:
		return nil
	case !slices.ContainsFunc(slices.Collect(maps.Values(table.Partitions)), func(p catalog.Partition) bool { return p.Rows > 0 }):
		// Dropping the DuckDB table frees its space immediately, which a DELETE would not.
		table.Stored = false
		return tx.exec("DROP TABLE " + table.Storage())
	case filled != nil:
		return tx.exec("DELETE FROM " + table.Storage() + " WHERE pt IN (" + strings.Join(filled, ", ") + ")")
	}
	return nil
}

// grow adds the count and size of new rows to a partition's totals. It creates the partition if necessary.
func (tx *Tx) grow(table *catalog.Table, key string, added catalog.Partition) error {
	tx.touch(table)
	partition, exists := table.Partitions[key]
	if !exists {
		if len(table.Partitions) >= catalog.MaxPartitions {
			return refusal.SQL(refusal.Partition, "a single table can have at most %d partitions", catalog.MaxPartitions)
		}
		partition.Created = table.Modified
	}
	partition.Add(added)
	partition.Modified, partition.Version = table.Modified, tx.w.NewID()
	table.Partitions[key] = partition
	return nil
}

// AddPartition creates an empty partition unless it exists.
func (tx *Tx) AddPartition(table *catalog.Table, key string) error {
	if _, exists := table.Partitions[key]; exists {
		return nil
	}
	return tx.grow(tx.edit(table), key, catalog.Partition{})
}
