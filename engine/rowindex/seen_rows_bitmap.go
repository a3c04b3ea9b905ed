package rowindex

import (
	"context"
	"sync"
	"sync/atomic"
)

// Marks records which of an index's rows a read of the source has met. It takes one bit an entry.
type Marks struct {
	index *Index
	bits  []atomic.Uint64

	mu sync.Mutex
	// taken counts, for an entry that stands for several equal rows, how many have been met. The entry's bit is set once all have.
	taken map[int64]int64
}

// NewMarks begins a read.
func (x *Index) NewMarks() *Marks {
	return &Marks{index: x, bits: make([]atomic.Uint64, (x.Base.Entries+x.Delta.Entries)/64+1), taken: map[int64]int64{}}
}

func (m *Marks) isSet(ordinal int64) bool { return m.bits[ordinal/64].Load()&(1<<(ordinal%64)) != 0 }

// Include adds the marks of another read of the same index.
func (m *Marks) Include(other *Marks) {
	for i := range m.bits {
		m.bits[i].Or(other.bits[i].Load())
	}
}

// Cursor looks keys up and marks their entries. It is for one goroutine.
type Cursor struct {
	marks       *Marks
	base, delta seeker
	// found are the entries of the last key, and ordinal is that of the first of them.
	found   []Entry
	ordinal int64
}

// NewCursor makes a Cursor.
func (m *Marks) NewCursor() *Cursor {
	return &Cursor{marks: m, base: seeker{segment: m.index.Base}, delta: seeker{segment: m.index.Delta}}
}

// Find returns a key's entries, which last until the next call.
func (c *Cursor) Find(key []byte) (found []Entry, err error) {
	c.found, c.ordinal, err = c.delta.find(key)
	switch {
	case err != nil:
	case len(c.found) == 0:
		c.found, c.ordinal, err = c.base.find(key)
	case c.found[0].Count == 0:
		c.found = nil
	default:
		c.ordinal += c.base.Entries
	}
	return c.found, err
}

// Mark marks one of the entries that Find returned, and reports whether it had no mark before.
func (c *Cursor) Mark(at int) bool {
	ordinal := c.ordinal + int64(at)
	bit := uint64(1) << (ordinal % 64)
	return c.marks.bits[ordinal/64].Or(bit)&bit == 0
}

// Take marks one of the equal rows that an entry from Find stands for, and reports whether any was still unmarked.
func (c *Cursor) Take(at int) bool {
	m, ordinal := c.marks, c.ordinal+int64(at)
	if c.found[at].Count == 1 {
		return c.Mark(at)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.isSet(ordinal) {
		return false
	}
	if m.taken[ordinal]++; m.taken[ordinal] == c.found[at].Count {
		delete(m.taken, ordinal)
		c.Mark(at)
	}
	return true
}

// Unmarked passes each entry whose rows were not all met, with the Count of those that were not. It reads only the
// blocks that hold one.
func (m *Marks) Unmarked(ctx context.Context, each func(Entry) error) error {
	base, delta := m.index.Base, m.index.Delta
	newer := seeker{segment: delta}
	err := m.eachUnmarked(ctx, base, 0, func(entry Entry) error {
		if replacing, _, err := newer.find(entry.Key); err != nil || len(replacing) > 0 {
			return err
		}
		return each(entry)
	})
	if err != nil {
		return err
	}
	return m.eachUnmarked(ctx, delta, base.Entries, each)
}

func (m *Marks) eachUnmarked(ctx context.Context, of *segment, before int64, each func(Entry) error) error {
	blocks := seeker{segment: of}
	for number, place := range of.blocks {
		for ordinal, end := place.ordinal, of.after(number).ordinal; ordinal < end; ordinal++ {
			if m.isSet(before + ordinal) {
				continue
			}
			if err := blocks.load(number); err != nil {
				return err
			}
			entry := blocks.entries[ordinal-place.ordinal]
			if entry.Count -= m.taken[before+ordinal]; entry.Count == 0 {
				continue
			}
			if err := each(entry); err != nil {
				return err
			}
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}
