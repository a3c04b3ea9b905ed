package compare

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/publish"
	"github.com/maxsync/maxsync/engine/rowindex"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/i18n"
)

// ErrTooLarge says that the partitions to compare with are too large to download.
var ErrTooLarge = errors.New("too large to compare")

// Above prunedAbove rows, an index keeps only the partitions that were written in the last keptFor. Otherwise each load of a log would
// take longer than the one before. A partition that was left out is downloaded if a row for it comes.
const (
	prunedAbove = 16 << 20
	keptFor     = 7 * 24 * time.Hour
)

// ValueIndex has a hash of all the values of each row that a target holds. Unlike the index of a merge, it need not cover the whole
// target: a partition is brought up to date only when a row is about to go there.
type ValueIndex struct {
	target *publish.Target
	plan   *plan.Plan
	fields []plan.Field
	index  *rowindex.Index
	// stamps are those of the target's partitions that had rows when the index was opened.
	stamps map[string]rowindex.Stamp
}

// OpenValueIndex opens the index in dir, in which rows are identified by the given fields. load is the id of the job's last load.
func OpenValueIndex(
	ctx context.Context, target *publish.Target, p *plan.Plan, fields []plan.Field, dir, load string,
) (x *ValueIndex, err error) {
	x = &ValueIndex{target: target, plan: p, fields: fields}
	if x.stamps, err = x.readStamps(ctx); err != nil {
		return nil, err
	}
	shape, err := json.Marshal([]any{p.Target.ID, plan.ColumnNames(p.Target.Columns), columnsOf(fields), p.Partition, p.ByTime()})
	if err != nil {
		return nil, err
	}
	if x.index, err = rowindex.Open(dir, string(shape)); err != nil {
		return nil, err
	}
	// If the index has missed a load and yet no stamp has changed, the stamps cannot be trusted.
	if x.index.Load != load && maps.Equal(x.index.Stamps, x.stamps) {
		clear(x.index.Stamps)
	}
	x.index.Load = load
	return x, nil
}

// readStamps leaves out empty partitions. If the append writes a single partition, that one's name is "".
func (x *ValueIndex) readStamps(ctx context.Context) (map[string]rowindex.Stamp, error) {
	all, err := x.target.Stamps(ctx, x.plan.Target)
	stamps := map[string]rowindex.Stamp{}
	for name, stamp := range all {
		if stamp.Bytes > 0 && x.plan.ByTime() {
			stamps[name] = stamp
		} else if stamp.Bytes > 0 && name == publish.NameOf(x.plan.Partition) {
			stamps[""] = stamp
		}
	}
	return stamps, err
}

// isCurrent reports whether the index has exactly the rows that a partition held when the index was opened.
func (x *ValueIndex) isCurrent(partition string) bool {
	stamp, hasRows := x.stamps[partition]
	return stamp == x.index.Stamps[partition] && (hasRows || x.index.Rows[partition] == 0)
}

// entries returns a function, for one goroutine, that makes the entry of a row with these fields. A key begins with the partition,
// so that a load reads only the blocks of its own partitions.
func (x *ValueIndex) entries(fields []plan.Field) entryFunc {
	codec := codecOf(x.plan, fields, nil)
	codec.Hashed = slices.DeleteFunc(codec.Hashed, func(at int) bool {
		return !slices.ContainsFunc(x.fields, func(field plan.Field) bool { return field.Target.Name == fields[at].Target.Name })
	})
	var key []byte
	return func(row []value.Value, partition []byte) rowindex.Entry {
		entry := codec.Entry(row, partition)
		key = append(append(key[:0], partition...), entry.Key...)
		entry.Key = key
		return entry
	}
}

// refresh brings some partitions up to date, and downloads at most mostBytes for that. If it fails, the index is as it was.
func (x *ValueIndex) refresh(ctx context.Context, partitions []string, mostBytes int64) error {
	stale := map[string]bool{}
	var present []string
	for _, name := range partitions {
		if x.isCurrent(name) {
			continue
		}
		stale[name] = true
		if stamp, hasRows := x.stamps[name]; hasRows {
			present, mostBytes = append(present, name), mostBytes-stamp.Bytes
		}
	}
	switch {
	case len(stale) == 0:
		return nil
	case mostBytes < 0:
		return ErrTooLarge
	case len(present) > 0:
		x.target.Log.Step(i18n.New("Read the target"))
		x.target.Log.Info("Reading %d {partition|partitions} of the target into the row index, which is missing or out of date.", len(present))
	}
	if err := fill(ctx, x.target, x.plan, x.fields, present, x.index, stale, x.entries(x.fields)); err != nil {
		return err
	}
	maps.DeleteFunc(x.index.Stamps, func(name string, _ rowindex.Stamp) bool { return stale[name] })
	for _, name := range present {
		x.index.Stamps[name] = x.stamps[name]
	}
	return x.index.Commit(x.index.Load, x.index.Stamps)
}

// commit applies the last changes of a load, and saves the index. written has MaxCompute's count of each partition that the load added
// to, and current names those that were up to date before it. Any other partition is left with no stamp, so it stays out of date.
func (x *ValueIndex) commit(
	ctx context.Context, load string, changes *rowindex.Changes, written map[string]int64, current map[string]bool,
) error {
	stamps, err := x.readStamps(ctx)
	if err != nil {
		return err
	}
	pruned := x.prunable(stamps)
	if err := x.index.Apply(ctx, changes, pruned, nil); err != nil {
		return err
	}
	maps.DeleteFunc(x.index.Stamps, func(name string, _ rowindex.Stamp) bool { return pruned[name] })
	for name, rows := range written {
		delete(x.index.Stamps, name)
		if stamp, hasRows := stamps[name]; hasRows && current[name] && x.index.Rows[name] == rows {
			x.index.Stamps[name] = stamp
		}
	}
	return x.index.Commit(load, x.index.Stamps)
}

// prunable returns the partitions that a large index is to forget: those that are gone, and those that have long been left alone.
func (x *ValueIndex) prunable(stamps map[string]rowindex.Stamp) map[string]bool {
	if x.index.Total() <= prunedAbove {
		return nil
	}
	var newest int64
	for _, stamp := range stamps {
		newest = max(newest, stamp.Modified)
	}
	old := map[string]bool{}
	for name := range x.index.Rows {
		if time.Duration(newest-stamps[name].Modified)*time.Second > keptFor {
			old[name] = true
		}
	}
	return old
}

// Close frees the index's files.
func (x *ValueIndex) Close() { x.index.Close() }
