package compare

import (
	"bytes"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/rowindex"
	"github.com/maxsync/maxsync/engine/transfer"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// matcher looks up source rows in the row index by key. Each goroutine needs its own.
type matcher struct {
	*Comparison
	row         *transfer.Row
	cursor      *rowindex.Cursor
	codec, keys rowindex.Codec
	own         []rowindex.Entry
}

func (c *Comparison) newMatcher(row *transfer.Row, fields []plan.Field, marks *rowindex.Marks) *matcher {
	p := c.plan()
	return &matcher{
		Comparison: c, row: row, cursor: marks.NewCursor(),
		codec: codecOf(p, fields, p.Key), keys: codecOf(p, p.Key, p.Key),
	}
}

// match returns the current row's index entry, and the entries that the target holds for the same row. It marks those as met.
func (m *matcher) match() (entry rowindex.Entry, own []rowindex.Entry, err error) {
	entry = m.codec.Entry(m.row.Values, m.row.Partition)
	found, err := m.cursor.Find(entry.Key)
	isHere := func(held rowindex.Entry) bool { return bytes.Equal(held.Partition, entry.Partition) }
	// In a window, a row matches only within its partition. The exception is a row from before the present partition rule, which
	// may lie anywhere.
	anywhere := !m.Mode.KeyInPartition || m.row.Created < m.Run.Progress.PlacedSince && !slices.ContainsFunc(found, isHere)
	m.own = m.own[:0]
	for at, held := range found {
		// A row in partition 00000000 had no usable creation time, and may have been given one since.
		wasStray := string(held.Partition) == plan.StrayPartition && !slices.ContainsFunc(found, isHere)
		if !anywhere && !isHere(held) && !wasStray {
			m.keysRecur.Store(true)
			continue
		}
		if !m.cursor.Mark(at) {
			return entry, nil, m.errKeyRepeats()
		}
		if m.own = append(m.own, held); isHere(held) && !m.foundInPlace.Load() {
			m.foundInPlace.Store(true)
		}
	}
	return entry, m.own, err
}

// isLoaded reports whether the target holds the current row in its partition, as far as its key and creation time can tell.
func (m *matcher) isLoaded() (bool, error) {
	if m.row.Rejected != nil {
		return false, m.spare()
	}
	entry, held, err := m.match()
	if err != nil || !isInPlace(entry, held) {
		return false, err
	}
	return held[0].Hash != markedHash && (len(m.codec.Tagged) == 0 || held[0].Tag() == entry.Tag()), nil
}

// spare marks the loaded version of a rejected row as met. The row is still in the source, so it must not be taken for deleted.
func (m *matcher) spare() error {
	key := m.row.KeyValues()
	if key == nil {
		// A row whose key is invalid cannot be in the target. But a damaged line of a file could be any row, so nothing may be
		// deleted.
		if m.row.IsDamagedLine() {
			m.unreadable.CompareAndSwap(nil, new(m.row.Name()))
		}
		return nil
	}
	if m.Edit.NewOrigin && !m.Mode.Keeps {
		return nil // the loaded row with this key is another table's
	}
	found, err := m.cursor.Find(m.keys.Entry(key, nil).Key)
	for at, held := range found {
		if !m.Mode.KeyInPartition || bytes.Equal(held.Partition, m.row.Partition) {
			m.cursor.Mark(at)
		}
	}
	return err
}

// remove deletes or marks the loaded rows of a key that the binlog named and the source no longer has. A job that keeps deleted
// rows leaves them.
func (m *matcher) remove(changes *rowindex.Writer) error {
	if !m.Mode.SeeksDeleted() {
		return nil
	}
	key := m.row.KeyValues()
	if key == nil {
		return nil
	}
	found, err := m.cursor.Find(m.keys.Entry(key, nil).Key)
	for at := 0; at < len(found) && err == nil; at++ {
		if m.cursor.Mark(at) {
			err = m.retire(changes, found[at])
		}
	}
	return err
}

func isInPlace(entry rowindex.Entry, own []rowindex.Entry) bool {
	return len(own) == 1 && own[0].Count == 1 && bytes.Equal(own[0].Partition, entry.Partition)
}

func (c *Comparison) keyedSink(row *transfer.Row) transfer.Sink {
	m, changes, isBehind := c.newMatcher(row, c.plan().Sourced(), c.marks), c.Changes.NewWriter(), c.newStampCheck(row)
	known := c.Run.Progress
	// A change with no new update time counts as quiet only if the application made it, and not an edit of the job or another
	// writer.
	judgesStamps := c.plan().Updated != nil && !known.Recompare && !known.NextStamp.IsZero() && !c.Selection.ByKey
	return transfer.Sink{Close: changes.Close, Absent: func() error { return m.remove(changes) }, Take: func() error {
		if row.IsLookedUp() {
			c.found.Add(1)
		}
		if row.Rejected != nil {
			return m.spare()
		}
		if c.Selection.ByKey && c.isExpired(row) {
			row.Counts.Unchanged++
			return nil
		}
		entry, own, err := m.match()
		stays := isInPlace(entry, own) && (own[0].Hash == entry.Hash || c.Selection.LeavesLoaded(row.Created))
		if err == nil && !stays && len(own) > 0 && isBehind != nil {
			stays, err = isBehind(entry.Key)
		}
		switch {
		case err != nil || stays:
			row.Counts.Unchanged++
			return err
		case len(own) == 0:
			row.Counts.Added++
		default:
			if row.Counts.Changed++; judgesStamps && !row.UpdatedSince(known.NextStamp) {
				row.Counts.QuietChanges++
			}
		}
		for _, old := range own {
			if err := changes.Remove(old); err != nil {
				return err
			}
		}
		return c.stage(row, changes, entry)
	}}
}

func (c *Comparison) errKeyRepeats() error {
	return fault.New(fault.Data, "Several source rows have the same key (%s), so nothing was written.", strings.Join(c.plan().KeyNames(), ", ")).
		WithFix("Choose a key that is unique (%s). Shards whose ids overlap need a column that names the shard.", i18n.Setting("key"))
}
