package warehouse

import (
	"context"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/maxsync/maxsync/demo/sandbox/internal/catalog"
)

// The journal is a DuckDB table of keys and values. It stores the catalog and all other state except rows, so that the state commits
// together with the rows. The last entry for a key is the current value, and a null value deletes the key.
const openJournal = `
	CREATE TABLE IF NOT EXISTS journal (position BIGINT, key VARCHAR, body VARCHAR);
	DELETE FROM journal WHERE position NOT IN (SELECT max(position) FROM journal GROUP BY key);
	DELETE FROM journal WHERE body = 'null'`

type entry struct {
	key  string
	body any
}

// replay rebuilds the catalog from the journal. It returns the journal's other entries, which were saved by Tx.Note.
func (w *Warehouse) replay(ctx context.Context) (map[string][]byte, error) {
	if _, err := w.db.ExecContext(ctx, openJournal); err != nil {
		return nil, err
	}
	notes, byStorage := map[string][]byte{}, map[string]*catalog.Table{}
	// In descending order of keys, a table's entry comes before the entries of its partitions.
	err := eachRow(ctx, w.db, "SELECT position, key, body FROM journal ORDER BY key DESC", func(row []any) (err error) {
		w.lastID.Store(max(w.lastID.Load(), row[0].(int64)))
		body := []byte(row[2].(string))
		switch key := strings.SplitN(row[1].(string), "/", 3); key[0] {
		case "table":
			table := &catalog.Table{Partitions: map[string]catalog.Partition{}}
			err = json.Unmarshal(body, table)
			w.tables[table.Name], byStorage[key[1]] = table, table
		case "partition":
			var partition catalog.Partition
			err = json.Unmarshal(body, &partition)
			byStorage[key[1]].Partitions[key[2]] = partition
		case "schema":
			var created time.Time
			err = json.Unmarshal(body, &created)
			w.schemas[key[1]] = created
		default:
			notes[row[1].(string)] = body
		}
		return err
	})
	return notes, err
}

// Note saves a value under a key when the transaction commits. Nil removes the key.
func (tx *Tx) Note(key string, body any) {
	tx.entries = append(tx.entries, entry{key, body})
}

// noteTables adds to the journal the changes that the transaction has made to tables and partitions.
func (tx *Tx) noteTables() {
	before := map[int64]*catalog.Table{}
	for name := range tx.tables {
		if old := tx.w.Table(name); old != nil {
			before[old.ID] = old
		}
	}
	for _, table := range tx.tables {
		if table != nil {
			tx.Note("table/"+table.Storage(), table)
			tx.notePartitions(table, before[table.ID], table.Partitions)
			delete(before, table.ID)
		}
	}
	for _, dropped := range before {
		tx.Note("table/"+dropped.Storage(), nil)
		tx.notePartitions(dropped, dropped, nil)
	}
}

func (tx *Tx) notePartitions(table, old *catalog.Table, partitions map[string]catalog.Partition) {
	var earlier map[string]catalog.Partition
	if old != nil {
		earlier = old.Partitions
	}
	prefix := "partition/" + table.Storage() + "/"
	for key, partition := range partitions {
		if earlier[key].Version != partition.Version {
			tx.Note(prefix+key, partition)
		}
	}
	for key := range earlier {
		if _, kept := partitions[key]; !kept {
			tx.Note(prefix+key, nil)
		}
	}
}

func (tx *Tx) writeJournal() error {
	if tx.w.File == "" {
		return nil
	}
	tx.noteTables()
	return tx.appendTo("journal", func(add func(...driver.Value) error) error {
		for _, e := range tx.entries {
			body, err := json.Marshal(e.body)
			if err := errors.Join(err, add(tx.w.NewID(), e.key, body)); err != nil {
				return err
			}
		}
		return nil
	})
}
