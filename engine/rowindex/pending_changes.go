package rowindex

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"sync"
)

// Changes are entries that are to be added to an index, or with a negative Count taken out of it. They come in any
// order, from any number of goroutines, and lie in one file as sorted runs, each after its length.
type Changes struct {
	mu   sync.Mutex
	file *os.File
	size int64
}

const changesPrefix = "changes-"

// OpenChanges opens a named file of changes. size is 0 to start afresh, or an earlier result of Size to resume from there.
func (x *Index) OpenChanges(name string, size int64) (*Changes, error) {
	file, err := os.OpenFile(filepath.Join(x.dir, changesPrefix+name), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	x.files = append(x.files, file)
	if info, err := file.Stat(); err != nil || info.Size() < size {
		return nil, cmp.Or(err, ErrDamaged)
	}
	return &Changes{file: file, size: size}, nil
}

// Size counts the bytes of what closed Writers have added.
func (c *Changes) Size() int64 { return c.size }

// Rewind discards everything that was added after Size returned size.
func (c *Changes) Rewind(size int64) { c.size = size }

func (c *Changes) runs() (runs []*stream, err error) {
	var length [8]byte
	for offset := int64(0); offset < c.size; {
		if _, err := c.file.ReadAt(length[:], offset); err != nil {
			return nil, ErrDamaged
		}
		start := offset + int64(len(length))
		if offset = start + int64(binary.LittleEndian.Uint64(length[:])); offset <= start || offset > c.size {
			return nil, ErrDamaged
		}
		runs = append(runs, &stream{file: c.file, offset: start, end: offset})
	}
	return runs, nil
}

// Writer adds changes for one goroutine.
type Writer struct {
	changes *Changes
	entries []buffered
	// text holds the entries' keys and partitions.
	text []byte
	run  bytes.Buffer
}

// buffered is a compact Entry with no pointers for the garbage collector to scan. Its key is Writer.text[start:middle], and its
// partition Writer.text[middle:end].
type buffered struct {
	hash               uint64
	count              int64
	start, middle, end uint32
}

// A Writer sorts this much at a time: at most 6 MiB with its output.
const (
	runEntries   = 48 << 10
	runTextBytes = 2 << 20
)

// NewWriter makes a Writer, which must be closed.
func (c *Changes) NewWriter() *Writer { return &Writer{changes: c} }

// Add copies an entry.
func (w *Writer) Add(entry Entry) error {
	start := uint32(len(w.text))
	w.text = append(append(w.text, entry.Key...), entry.Partition...)
	w.entries = append(w.entries, buffered{entry.Hash, entry.Count, start, start + uint32(len(entry.Key)), uint32(len(w.text))})
	if len(w.entries) < runEntries && len(w.text) < runTextBytes {
		return nil
	}
	return w.Close()
}

// Remove adds the change that takes an entry out.
func (w *Writer) Remove(entry Entry) error {
	entry.Count = -entry.Count
	return w.Add(entry)
}

// Close writes what the Writer holds.
func (w *Writer) Close() error {
	if len(w.entries) == 0 {
		return nil
	}
	slices.SortFunc(w.entries, func(a, b buffered) int { return bytes.Compare(w.text[a.start:a.middle], w.text[b.start:b.middle]) })
	w.run.Reset()
	w.run.Write(make([]byte, 8))
	blocks := blockWriter{out: &w.run}
	for _, held := range w.entries {
		entry := Entry{Key: w.text[held.start:held.middle], Partition: w.text[held.middle:held.end], Hash: held.hash, Count: held.count}
		_ = blocks.add(entry) // a Buffer takes all
	}
	_ = blocks.flush()
	binary.LittleEndian.PutUint64(w.run.Bytes(), uint64(blocks.offset))
	w.entries, w.text = w.entries[:0], w.text[:0]

	c := w.changes
	c.mu.Lock()
	defer c.mu.Unlock()
	written, err := c.file.WriteAt(w.run.Bytes(), c.size)
	c.size += int64(written)
	return err
}
