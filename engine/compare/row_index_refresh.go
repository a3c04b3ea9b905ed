// Package compare compares a source's rows with the row index of the target, and works out which rows to upload and delete.
package compare

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"os"
	"slices"

	"github.com/maxsync/maxsync/engine/mode"
	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/publish"
	"github.com/maxsync/maxsync/engine/rowindex"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/i18n"
)

// codecOf returns the codec that computes the key and hash of rows with these fields. With no key, a row is identified by all of
// its values.
func codecOf(p *plan.Plan, fields, key []plan.Field) rowindex.Codec {
	codec, isWindow := rowindex.Codec{ByValue: len(key) == 0}, mode.Of(p.Job).KeyInPartition
	for at, field := range fields {
		codec.Types = append(codec.Types, field.Target.Type)
		// In a window, a computed column such as '${bizdate}' is the date on which the row was loaded. It is not hashed, or every
		// row would differ each day.
		if isLoadDate := isWindow && params.Varies(p.Job.Source.Computed[field.Source.Name], p.Job.Params); !isLoadDate {
			codec.Hashed = append(codec.Hashed, at)
		}
		// A source may use a key again, as when a log table is truncated. The creation time gets bits of its own in the hash, so
		// that this can be detected.
		if len(key) > 0 && isWindow && p.Created != nil && field.Source.Name == p.Created.Column.Name {
			codec.Tagged = append(codec.Tagged, at)
		}
	}
	for _, part := range key {
		at := slices.IndexFunc(fields, func(field plan.Field) bool { return field.Target.Name == part.Target.Name })
		// The shard column comes first in the key, so that the index is in the order in which the shards are read.
		if part.Source.Name == p.Job.Source.ShardColumn {
			codec.Key = slices.Insert(codec.Key, 0, at)
		} else {
			codec.Key = append(codec.Key, at)
		}
	}
	return codec
}

func columnsOf(fields []plan.Field) (columns []plan.TargetColumn) {
	for _, field := range fields {
		columns = append(columns, plan.TargetColumn{Name: field.Target.Name, Type: field.Target.Type})
	}
	return columns
}

// OpenIndex returns the index of a plan's target, as the last run left it.
func OpenIndex(dir string, p *plan.Plan, tableID string) (*rowindex.Index, error) {
	codec := codecOf(p, p.Sourced(), p.Key)
	parts := []any{tableID, plan.ColumnNames(p.Target.Columns), columnsOf(p.Sourced()), codec.Key, codec.Hashed, codec.Tagged}
	if mark, marks := p.Mark(); marks {
		parts = append(parts, mark.Target.Name)
	}
	shape, err := json.Marshal(parts)
	if err != nil {
		return nil, err
	}
	return rowindex.Open(dir, string(shape))
}

// Refresh brings the index up to date with the target. It downloads the partitions whose modification time or size has changed, and
// those named in doubted. load is the id of the job's last load.
func Refresh(
	ctx context.Context, target *publish.Target, p *plan.Plan, index *rowindex.Index, load string,
	stamps map[string]rowindex.Stamp, doubted []string,
) error {
	fields, entry := loadedRows(p, codecOf(p, p.Sourced(), p.Key))
	// If the index has missed a load and yet no stamp has changed, the stamps cannot be trusted, and everything is downloaded.
	distrusts := index.Load != load && maps.Equal(index.Stamps, stamps)
	stale := map[string]bool{}
	var present []string
	for _, name := range slices.Concat(slices.Collect(maps.Keys(stamps)), slices.Collect(maps.Keys(index.Stamps))) {
		stamp, exists := stamps[name]
		if !stale[name] && (distrusts || stamp != index.Stamps[name] || slices.Contains(doubted, name)) {
			if stale[name] = true; exists {
				present = append(present, name)
			}
		}
	}
	if len(stale) == 0 {
		return nil
	}
	if len(present) > 0 {
		target.Log.Step(i18n.New("Read the target"))
		target.Log.Info("Reading %d {partition|partitions} of the target into the row index, which is missing or out of date.", len(present))
	}
	slices.Sort(present)
	if err := fill(ctx, target, p, fields, present, index, stale, entry); err != nil {
		return err
	}
	return index.Commit(load, stamps)
}

type entryFunc func(row []value.Value, partition []byte) rowindex.Entry

// markedHash is the hash in the index of a row that is marked as deleted, so that the row differs from the source if it comes back.
const markedHash = 0

// loadedRows returns the target's columns to download, and the function that makes an index entry of each downloaded row.
func loadedRows(p *plan.Plan, codec rowindex.Codec) ([]plan.Field, entryFunc) {
	fields := p.Sourced()
	mark, marks := p.Mark()
	if !marks {
		return fields, codec.Entry
	}
	return append(fields, mark), func(row []value.Value, partition []byte) rowindex.Entry {
		entry := codec.Entry(row, partition)
		if !row[len(fields)].Null {
			entry.Hash = markedHash
		}
		return entry
	}
}

func fill(
	ctx context.Context, target *publish.Target, p *plan.Plan, fields []plan.Field, names []string,
	index *rowindex.Index, forget map[string]bool, entry entryFunc,
) error {
	changes, err := index.OpenChanges("target", 0)
	if err != nil {
		return err
	}
	writer := changes.NewWriter()
	err = target.Download(ctx, p, columnsOf(fields), names, func(row []value.Value, partition []byte) error {
		return writer.Add(entry(row, partition))
	})
	if err = cmp.Or(err, writer.Close()); err != nil {
		return err
	}
	return index.Apply(ctx, changes, forget, nil)
}

// scratchIndex downloads some partitions into an index that lasts until it is closed.
func scratchIndex(
	ctx context.Context, target *publish.Target, p *plan.Plan, fields []plan.Field, names []string, workDir string, entry entryFunc,
) (*rowindex.Index, error) {
	dir, err := os.MkdirTemp(workDir, "maxsync-index-")
	if err != nil {
		return nil, err
	}
	// The directory is removed while the index has its files open, so that a crash leaves nothing behind.
	defer os.RemoveAll(dir)
	index, err := rowindex.Open(dir, "")
	if err != nil {
		return nil, err
	}
	if err := fill(ctx, target, p, fields, names, index, nil, entry); err != nil {
		index.Close()
		return nil, err
	}
	return index, nil
}

// takeEqual looks among found for a row that equals entry and is not matched yet. It marks that row as matched, and reports whether
// there was one.
func takeEqual(cursor *rowindex.Cursor, found []rowindex.Entry, entry rowindex.Entry) bool {
	at := slices.IndexFunc(found, entry.Same)
	return at >= 0 && cursor.Take(at)
}
