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

// matcher finds the target's rows that stand for a source's row. It is for one goroutine.
type matcher struct {
	*Comparison
	row         *transfer.Row
	cursor      *rowindex.Cursor
	codec, keys rowindex.Codec
	own         []rowindex.Entry
	movesStrays bool
}

func (c *Comparison) newMatcher(row *transfer.Row, fields []plan.Field, marks *rowindex.Marks) *matcher {
	p := c.plan()
	return &matcher{Comparison: c, row: row, cursor: marks.NewCursor(), codec: codecOf(p, fields, p.Key), keys: codecOf(p, p.Key, p.Key), movesStrays: !c.Run.HasVersions()}
}

// match returns the row's entry, and marks and returns the entries that it replaces.
func (m *matcher) match() (entry rowindex.Entry, own []rowindex.Entry, err error) {
	entry = m.codec.Entry(m.row.Values, m.row.Partition)
	found, err := m.cursor.Find(entry.Key)
	isHere := func(held rowindex.Entry) bool { return bytes.Equal(held.Partition, entry.Partition) }
	// A row from before the present layout may lie in any partition.
	anywhere := !m.Mode.KeyInPartition || m.row.Created < m.Run.Progress.PlacedSince && !slices.ContainsFunc(found, isHere)
	m.own = m.own[:0]
	for at, held := range found {
		// A row that had no usable time may have been given one.
		wasStray := m.movesStrays && string(held.Partition) == plan.StrayPartition && !slices.ContainsFunc(found, isHere)
		if !anywhere && !isHere(held) && !wasStray {
			m.keysRecur.Store(true)
			continue
		}
		if !m.cursor.Mark(at) {
			return entry, nil, m.errKeyRepeats()
		}
		m.own = append(m.own, held)
	}
	return entry, m.own, err
}

// spare marks what the target holds of a rejected row, which has not left the source.
func (m *matcher) spare() error {
	key := m.row.KeyValues()
	if key == nil {
		// No row of the target has such a key, but a damaged line may stand for any of them.
		if m.row.IsDamagedLine() {
			m.unreadable.CompareAndSwap(nil, new(m.row.Name()))
		}
		return nil
	}
	found, err := m.cursor.Find(m.keys.Entry(key, nil).Key)
	for at, held := range found {
		if !m.Mode.KeyInPartition || bytes.Equal(held.Partition, m.row.Partition) {
			m.cursor.Mark(at)
		}
	}
	return err
}

// remove retires what the target holds under a key that the source no longer has, unless the mode keeps such rows.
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
	// Only the application's own changes say anything about its stamps.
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
