package compare

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/maxsync/maxsync/engine/contract"
	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/publish"
	"github.com/maxsync/maxsync/engine/rowindex"
	"github.com/maxsync/maxsync/engine/transfer"
	"github.com/maxsync/maxsync/engine/value"
)

// NewMerge returns the merge of a plan's staged rows, before it is known which partitions they change.
func NewMerge(p *plan.Plan, stage *publish.Stage) *publish.Merge {
	merge := &publish.Merge{Stage: stage, Key: plan.ColumnNames(columnsOf(p.Key))}
	if len(merge.Key) > 0 {
		merge.Carried = p.Carried()
	}
	return merge
}

// Conclude ends the comparison. It finds the rows that have left the source, applies all changes to the index, and lists the
// changed partitions in merge. The keys to delete are uploaded to deleted, which the caller commits.
func (c *Comparison) Conclude(ctx context.Context, merge *publish.Merge, deleted *transfer.Upload) error {
	if err := cmp.Or(c.keyless.checkUnchanged(), c.findUnmatched(ctx)); err != nil {
		return err
	}
	p := c.plan()
	d := &deletions{Comparison: c, merge: merge, upload: deleted, codec: codecOf(p, p.Sourced(), p.Key)}
	err := c.Index.Apply(ctx, c.Changes, c.keyless.whole, d.judge)
	if d.writer != nil {
		err = cmp.Or(err, d.writer.Close())
	}
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(c.Losses)) {
		if loss := c.Losses[name]; d.movesMayBeReuse(name) {
			loss.Reused = max(loss.Reused, loss.Moved)
		}
		merge.Partitions = append(merge.Partitions, publish.Rewrite{
			Name: name, Before: c.Run.Held[name], After: c.Index.Rows[name],
			Whole: c.keyless.whole[name], MovedFrom: c.Losses[name].Moved > 0,
		})
	}
	merge.Rows += d.rows
	return deleted.Finish(ctx, d.rows)
}

func (c *Comparison) findUnmatched(ctx context.Context) error {
	if c.checked != nil {
		c.marks.Include(c.checked)
	} else if !c.Selection.Full || len(c.Run.Held) == 0 {
		return nil
	}
	doubts := c.Mode.Keeps && c.isKeyed() && c.Edit.DoubtsRows()
	if !doubts && !c.Mode.SeeksDeleted() {
		return nil
	}
	p, changes := c.plan(), c.Changes.NewWriter()
	keys, key := codecOf(p, p.Key, p.Key), make([]value.Value, len(p.Key))
	err := c.marks.Unmarked(ctx, func(entry rowindex.Entry) error {
		if doubts {
			if c.Edit.NewKey && keys.DecodeKey(entry.Key, key) {
				return contract.ErrOtherKeys(p.KeyNames()...)
			}
			c.Unmatched[string(entry.Partition)] += entry.Count
		}
		switch line := c.unreadable.Load(); {
		case !c.Mode.SeeksDeleted():
		case line != nil:
			c.Spared, c.Unreadable = c.Spared+entry.Count, *line
		default:
			return c.retire(changes, entry)
		}
		return nil
	})
	return cmp.Or(err, changes.Close())
}

// retire records that a row has left the source. It removes the row from the index or, with `deletes: mark`, marks it as deleted.
func (c *Comparison) retire(changes *rowindex.Writer, entry rowindex.Entry) error {
	if !c.Mode.Marks {
		return changes.Remove(entry)
	}
	if entry.Hash == markedHash {
		return nil
	}
	marked := entry
	marked.Hash = markedHash
	return cmp.Or(changes.Remove(entry), changes.Add(marked))
}

// deletions looks at the index changes of each key, counts what each partition loses, and uploads a delete for each partition that
// the key leaves.
type deletions struct {
	*Comparison
	merge  *publish.Merge
	upload *transfer.Upload
	codec  rowindex.Codec
	writer maxcompute.RowWriter
	row    []value.Value
	rows   int64
	// moves counts the rows that change their partition. movedBack is set once a row has moved to an earlier partition,
	// which a new row with an old key would not seem to do.
	moves     int
	movedBack bool

	arriving []rowindex.Entry
}

func (d *deletions) judge(changes []rowindex.Entry) error {
	// Millions of rows can leave under one key, such as NULL. To stay linear, the loop below searches only the arriving rows.
	d.arriving = slices.DeleteFunc(append(d.arriving[:0], changes...), func(change rowindex.Entry) bool { return change.Count < 0 })
	if d.Mode.Marks && len(d.arriving) > 0 && d.arriving[0].Hash == markedHash {
		return d.mark()
	}
	// arrivals counts the key's new rows, in one partition or anywhere.
	arrivals := func(partition []byte, anywhere bool) (rows int64) {
		for _, change := range d.arriving {
			if anywhere || bytes.Equal(change.Partition, partition) {
				rows += change.Count
			}
		}
		return rows
	}
	hasSuccessor, succeeded := arrivals(nil, true) > 0, false
	for _, change := range changes {
		loss, gone := d.lossIn(change.Partition), -change.Count
		if change.Count > 0 {
			if d.isKeyed() && arrivals(change.Partition, !d.Mode.KeyInPartition) > 1 {
				return d.errKeyRepeats()
			}
			continue
		}
		replaced := arrivals(change.Partition, false) > 0
		hasSameTag := func(arrival rowindex.Entry) bool { return arrival.Tag() == change.Tag() }
		hasOtherTime := replaced && len(d.codec.Tagged) > 0 && !slices.ContainsFunc(d.arriving, hasSameTag)
		// A row that was deleted cannot have moved, so its id in another partition is another row's.
		followsDeleted := d.Mode.Marks && change.Hash == markedHash && hasSuccessor && !replaced && d.idsMayRestart()
		if hasOtherTime || followsDeleted {
			loss.Reused += gone
		}
		switch {
		case !hasSuccessor:
			loss.Deleted += gone
		case succeeded:
			loss.Copies += gone
		case replaced:
			loss.Replaced, loss.Copies = loss.Replaced+1, loss.Copies+gone-1
		default:
			loss.Moved, loss.Copies = loss.Moved+1, loss.Copies+gone-1
			d.moves++
			d.movedBack = d.movedBack || bytes.Compare(d.arriving[0].Partition, change.Partition) < 0
		}
		if succeeded = true; !replaced {
			if err := d.send(change); err != nil {
				return err
			}
		}
	}
	return nil
}

// movesMayBeReuse reports whether the rows that seem to move out of a partition may be other rows that have taken their keys.
func (d *deletions) movesMayBeReuse(partition string) bool {
	if partition == plan.StrayPartition {
		// A row may well be given its creation time late, unless the source is known to use its keys again.
		return d.keysRecur.Load() && !d.Edit.NewPlaces
	}
	// One row may be given a later creation time, but not every row that the source or its filter gives.
	metAll := d.Selection.Full || d.checked != nil
	return metAll && d.idsMayRestart() && d.moves > 1 && !d.foundInPlace.Load() && !d.movedBack
}

// idsMayRestart reports whether a merge keeps rows by a counter, which gives their ids to other rows if it starts again, as after
// TRUNCATE. Any other key that comes back, such as a user's, means the same thing as before.
func (d *deletions) idsMayRestart() bool {
	isCounter := slices.ContainsFunc(d.plan().Key, func(field plan.Field) bool { return field.Source.Serial })
	return isCounter && d.Mode.Keeps && !d.Mode.KeyInPartition && !d.Edit.NewPlaces
}

// mark counts and uploads the keys of rows that are to be marked as deleted.
func (d *deletions) mark() error {
	for _, marked := range d.arriving {
		d.lossIn(marked.Partition).Marked += marked.Count
		if err := d.send(marked); err != nil {
			return err
		}
	}
	return nil
}

// send uploads one key to delete, as a row whose other columns are NULL.
func (d *deletions) send(entry rowindex.Entry) (err error) {
	if d.writer == nil {
		if d.writer, err = d.upload.NewWriter(); err != nil {
			return err
		}
		d.row = make([]value.Value, len(d.codec.Types), len(d.codec.Types)+1)
	}
	for i := range d.row {
		d.row[i] = value.Null
	}
	if d.codec.DecodeKey(entry.Key, d.row) {
		d.merge.DropsNullKeys = true
	}
	d.rows++
	return d.writer.Write(d.Stage.Row(d.row, entry.Partition))
}

// HasMarkedAll reports whether the source was empty, so that the run would mark every row as deleted. read is the number of rows
// that it read.
func (c *Comparison) HasMarkedAll(read int64) bool {
	return c.Mode.Marks && c.Selection.Full && read == 0 && len(c.Losses) > 0
}
