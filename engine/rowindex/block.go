package rowindex

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"slices"
)

// A block is its length and checksum, and then entries in order of key. Each entry leaves out the start of its key, and
// its partition, where they repeat the entry before.
const (
	headerBytes  = 8
	blockEntries = 128
	blockBytes   = 32 << 10
)

// ErrDamaged says that a file of the index is not as it was written. The index must then be made again.
var ErrDamaged = errors.New("the row index is damaged")

type blockWriter struct {
	out io.Writer
	// began, if set, is called at the start of each block, with its offset, the shortest prefix of its first key that sorts after
	// the previous key, and the number of entries before it.
	began func(offset int64, key []byte, ordinal int64)

	offset, written      int64
	entries              int
	data, key, partition []byte
}

// add takes entries in order of key. Those of one key stay in one block.
func (w *blockWriter) add(entry Entry) error {
	isFull := w.entries >= blockEntries || len(w.data) >= blockBytes
	if isFull && !bytes.Equal(entry.Key, w.key) {
		if err := w.flush(); err != nil {
			return err
		}
	}
	shared := 0
	for shared < min(len(w.key), len(entry.Key)) && w.key[shared] == entry.Key[shared] {
		shared++
	}
	if w.entries == 0 {
		if w.began != nil {
			w.began(w.offset, entry.Key[:min(shared+1, len(entry.Key))], w.written)
		}
		w.data, w.partition, shared = append(w.data[:0], make([]byte, headerBytes)...), w.partition[:0], 0
	}
	w.data = binary.AppendUvarint(binary.AppendUvarint(w.data, uint64(shared)), uint64(len(entry.Key)-shared))
	w.data, w.key = append(w.data, entry.Key[shared:]...), append(w.key[:0], entry.Key...)
	if bytes.Equal(entry.Partition, w.partition) {
		w.data = append(w.data, 0)
	} else {
		w.data = append(binary.AppendUvarint(w.data, uint64(len(entry.Partition)+1)), entry.Partition...)
		w.partition = append(w.partition[:0], entry.Partition...)
	}
	w.data = binary.AppendVarint(binary.LittleEndian.AppendUint64(w.data, entry.Hash), entry.Count)
	w.entries, w.written = w.entries+1, w.written+1
	return nil
}

func (w *blockWriter) flush() error {
	if w.entries == 0 {
		return nil
	}
	binary.LittleEndian.PutUint32(w.data, uint32(len(w.data)-headerBytes))
	binary.LittleEndian.PutUint32(w.data[4:], crc32.ChecksumIEEE(w.data[headerBytes:]))
	_, err := w.out.Write(w.data)
	w.offset, w.entries = w.offset+int64(len(w.data)), 0
	return err
}

// block holds the decoded entries of one block, which are valid until the next read.
type block struct {
	entries    []Entry
	data, keys []byte
}

// read decodes the block that starts at offset and ends no later than end, and returns where the next one starts.
func (b *block) read(file io.ReaderAt, offset, end int64) (next int64, err error) {
	// The old entries point into the data that is read over.
	b.entries = b.entries[:0]
	// One read usually brings the header and all that follows it.
	const usualBytes = 6 << 10
	if err := b.fetch(file, offset, min(end-offset, usualBytes)); err != nil || len(b.data) < headerBytes {
		return 0, ErrDamaged
	}
	size := headerBytes + int64(binary.LittleEndian.Uint32(b.data))
	if size > end-offset || size > int64(len(b.data)) && b.fetch(file, offset, size) != nil {
		return 0, ErrDamaged
	}
	if crc32.ChecksumIEEE(b.data[headerBytes:size]) != binary.LittleEndian.Uint32(b.data[4:]) || size == headerBytes {
		return 0, ErrDamaged
	}
	b.decode(b.data[headerBytes:size])
	return offset + size, nil
}

func (b *block) fetch(file io.ReaderAt, offset, size int64) error {
	b.data = slices.Grow(b.data[:0], int(size))[:size]
	_, err := file.ReadAt(b.data, offset)
	return err
}

func (b *block) decode(data []byte) {
	b.keys = b.keys[:0]
	var entry Entry
	for len(data) > 0 {
		shared, n := binary.Uvarint(data)
		own, m := binary.Uvarint(data[n:])
		data = data[n+m:]
		start := len(b.keys)
		b.keys = append(append(b.keys, entry.Key[:shared]...), data[:own]...)
		entry.Key, data = b.keys[start:], data[own:]
		length, n := binary.Uvarint(data)
		if data = data[n:]; length > 0 {
			entry.Partition, data = data[:length-1], data[length-1:]
		}
		entry.Hash = binary.LittleEndian.Uint64(data)
		entry.Count, n = binary.Varint(data[8:])
		b.entries, data = append(b.entries, entry), data[8+n:]
	}
}

// stream reads the entries of a stretch of blocks in turn.
type stream struct {
	file        io.ReaderAt
	offset, end int64
	block
	rest []Entry
}

// next returns nil at the end. The entry lasts until the next call.
func (s *stream) next() (entry *Entry, err error) {
	if len(s.rest) == 0 {
		if s.offset >= s.end {
			return nil, nil //nolint:nilnil // the end is no error
		}
		if s.offset, err = s.read(s.file, s.offset, s.end); err != nil {
			return nil, err
		}
		s.rest = s.entries
	}
	entry, s.rest = &s.rest[0], s.rest[1:]
	return entry, nil
}
