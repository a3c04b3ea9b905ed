package compare

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/publish"
	"github.com/maxsync/maxsync/engine/rowindex"
	"github.com/maxsync/maxsync/engine/transfer"
)

// ErrTooLarge is returned by OpenOverlap if the target is too large to download.
var ErrTooLarge = errors.New("too large to compare")

// Overlap counts, while files are read, how many of their rows the target holds already. Rows are matched by all of their values.
type Overlap struct {
	// Files names the files whose rows are counted.
	Files map[string]bool
	// Skips leaves out the rows that are held.
	Skips bool
	// Rows counts those files' rows, of which some are Held and some Rejected.
	Rows, Held, Rejected int64
	// HeldOf has the Held rows by file.
	HeldOf map[string]int64

	target *publish.Target
	plan   *plan.Plan
	fields []plan.Field
	index  *rowindex.Index
	filter rowindex.Filter
	marks  *rowindex.Marks
	// changes is nil unless the pass adds its rows.
	changes *rowindex.Changes
}

// OpenOverlap opens the index of an append's target, in which rows are identified by the given fields, and brings it up to date. It
// downloads at most mostBytes.
func OpenOverlap(
	ctx context.Context, target *publish.Target, p *plan.Plan, fields []plan.Field, dir, load string, mostBytes int64,
) (*Overlap, error) {
	o := &Overlap{target: target, plan: p, fields: fields}
	stamps, err := o.stamps(ctx)
	if err != nil {
		return nil, err
	}
	shape, err := json.Marshal([]any{p.Target.ID, plan.ColumnNames(p.Target.Columns), columnsOf(fields), p.Partition, p.ByTime()})
	if err == nil {
		o.index, err = rowindex.Open(dir, string(shape))
	}
	if err != nil {
		return nil, err
	}
	for name, stamp := range stamps {
		if stamp != o.index.Stamps[name] {
			mostBytes -= stamp.Bytes
		}
	}
	if err = ErrTooLarge; mostBytes >= 0 {
		err = refresh(ctx, target, p, fields, new(codecOf(p, fields, nil)).Entry, o.index, load, stamps, nil)
	}
	if err != nil {
		o.Close()
		return nil, err
	}
	return o, nil
}

// IsEmpty reports whether the target has no rows to compare with. o may be nil.
func (o *Overlap) IsEmpty() bool { return o == nil || o.index.Total() == 0 }

// Expect prepares for a read of about this many rows. adds is set if they will be added to the target, and not only counted.
func (o *Overlap) Expect(ctx context.Context, rows int64, adds bool) (err error) {
	// One random look-up costs about as much as reading this many entries in order, which is what building a Bloom filter takes.
	const rowsPerLookUp = 100
	if rows*rowsPerLookUp > o.index.Total() {
		o.filter, err = o.index.NewFilter(ctx)
	}
	if err == nil && adds {
		o.changes, err = o.index.OpenChanges("added", 0)
	}
	return err
}

// stamps returns the stamps of the partitions that the append writes to, except empty ones. If it writes a single partition, that
// one's name is "".
func (o *Overlap) stamps(ctx context.Context) (map[string]rowindex.Stamp, error) {
	all, err := o.target.Stamps(ctx, o.plan.Target)
	stamps := map[string]rowindex.Stamp{}
	for name, stamp := range all {
		if stamp.Bytes > 0 && o.plan.ByTime() {
			stamps[name] = stamp
		} else if stamp.Bytes > 0 && name == publish.NameOf(o.plan.Partition) {
			stamps[""] = stamp
		}
	}
	return stamps, err
}

// Watch resets the counts, and adds the comparison to a read. o may be nil.
func (o *Overlap) Watch(pass *transfer.Pass) *transfer.Pass {
	if o == nil {
		return pass
	}
	o.marks, o.Rows, o.Held, o.Rejected, o.HeldOf = o.index.NewMarks(), 0, 0, 0, map[string]int64{}
	if o.changes != nil {
		o.changes.Rewind(0)
	}
	open := pass.Open
	pass.Open = func(row *transfer.Row) transfer.Sink { return o.sink(row, pass.Fields, open(row)) }
	return pass
}

func (o *Overlap) sink(row *transfer.Row, fields []plan.Field, next transfer.Sink) transfer.Sink {
	codec, cursor, changes := codecOf(o.plan, fields, nil), o.marks.NewCursor(), o.changes.NewWriter()
	codec.Hashed = slices.DeleteFunc(codec.Hashed, func(at int) bool {
		return !slices.ContainsFunc(o.fields, func(field plan.Field) bool { return field.Target.Name == fields[at].Target.Name })
	})
	var rows, rejected int64
	held := map[string]int64{}
	take := func() error {
		counts := o.Files[row.File()]
		if counts {
			rows++
		}
		if row.Rejected != nil {
			rejected++
			return next.Take()
		}
		entry := codec.Entry(row.Values, row.Partition)
		if counts && o.filter.MayHold(entry.Hash) {
			found, err := cursor.Find(entry.Key)
			if err != nil {
				return err
			}
			if takeEqual(cursor, found, entry) {
				if held[row.File()]++; o.Skips {
					row.Counts.Unchanged++
					return nil
				}
			}
		}
		if o.changes == nil {
			return next.Take()
		}
		return cmp.Or(changes.Add(entry), next.Take())
	}
	return transfer.Sink{Take: take, Close: func() (err error) {
		for file, count := range held {
			o.Held, o.HeldOf[file] = o.Held+count, o.HeldOf[file]+count
		}
		if o.Rows, o.Rejected = o.Rows+rows, o.Rejected+rejected; next.Close != nil {
			err = next.Close()
		}
		return cmp.Or(err, changes.Close())
	}}
}

// Added puts the rows that a load has added into the index, so that the next load need not download them. rows is MaxCompute's
// count of the written partitions. If the index disagrees, it is not saved, and the next load downloads them after all.
func (o *Overlap) Added(ctx context.Context, load string, rows int64) error {
	written := map[string]bool{}
	err := o.index.Apply(ctx, o.changes, nil, func(changes []rowindex.Entry) error {
		for _, change := range changes {
			written[string(change.Partition)] = true
		}
		return nil
	})
	now, stampsErr := o.stamps(ctx)
	for name := range written {
		rows, o.index.Stamps[name] = rows-o.index.Rows[name], now[name]
	}
	if err = cmp.Or(err, stampsErr); err != nil || rows != 0 {
		return err
	}
	return o.index.Commit(load, o.index.Stamps)
}

// Close may be called on nil.
func (o *Overlap) Close() {
	if o != nil {
		o.index.Close()
	}
}
