package rowindex

import (
	"bufio"
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"sort"
)

// segment is a file of entries in order of key, which never changes. Its blocks are followed by a directory of them, in
// blocks of the same form. The zero segment is empty.
type segment struct {
	Name        string `json:"name"`
	Entries     int64  `json:"entries"`
	DirectoryAt int64  `json:"directory_at"`
	Size        int64  `json:"size"`

	file *os.File
	// blocks and separators are the directory, which is all that stays in memory. A block's keys sort at or after its
	// separator, and before the next.
	blocks     []blockPlace
	separators []byte
}

type blockPlace struct {
	offset, ordinal int64
	keyEnd          int
}

func (s *segment) addBlock(offset int64, key []byte, ordinal int64) {
	s.separators = append(s.separators, key...)
	s.blocks = append(s.blocks, blockPlace{offset, ordinal, len(s.separators)})
}

func (s *segment) separator(number int) []byte {
	if number == 0 {
		return s.separators[:s.blocks[0].keyEnd]
	}
	return s.separators[s.blocks[number-1].keyEnd:s.blocks[number].keyEnd]
}

// after returns the place that follows a block.
func (s *segment) after(number int) blockPlace {
	if number+1 < len(s.blocks) {
		return s.blocks[number+1]
	}
	return blockPlace{offset: s.DirectoryAt, ordinal: s.Entries}
}

func (s *segment) open(dir string) (err error) {
	if s.Name == "" {
		return nil
	}
	if s.file, err = os.Open(filepath.Join(dir, s.Name)); err != nil {
		return err
	}
	directory := stream{file: s.file, offset: s.DirectoryAt, end: s.Size}
	for {
		entry, err := directory.next()
		if entry == nil {
			return err
		}
		s.addBlock(int64(entry.Hash), entry.Key, entry.Count)
	}
}

// writeSegment makes a segment of the entries that fill adds.
func writeSegment(dir string, fill func(add func(Entry) error) error) (*segment, error) {
	file, err := os.CreateTemp(dir, "segment-")
	if err != nil {
		return nil, err
	}
	s := &segment{Name: filepath.Base(file.Name()), file: file}
	out := bufio.NewWriterSize(file, 64<<10)
	w := &blockWriter{out: out, began: s.addBlock}
	err = cmp.Or(fill(w.add), w.flush())
	s.Entries, s.DirectoryAt, w.began = w.written, w.offset, nil
	for number, place := range s.blocks {
		err = cmp.Or(err, w.add(Entry{Key: s.separator(number), Hash: uint64(place.offset), Count: place.ordinal}))
	}
	err = cmp.Or(err, w.flush(), out.Flush())
	s.Size = w.offset
	return s, err
}

// cachedBlocks is how many decoded blocks a seeker keeps. The cache helps when the source sorts keys a little differently from the
// index, as with a collation that ignores letter case.
const cachedBlocks = 64

// seeker finds keys in a segment, fastest when they come in order. It is for one goroutine.
type seeker struct {
	*segment
	cache [cachedBlocks]struct {
		block
		number int
	}
	// entries are those of the block with the last key, whose place in the segment is number. next is past that key.
	entries      []Entry
	number, next int
}

// find returns a key's entries, and the ordinal of the first. They last until the next call.
func (s *seeker) find(key []byte) ([]Entry, int64, error) {
	if len(s.blocks) == 0 {
		return nil, 0, nil
	}
	// A source that is read in order of key mostly asks for the very next entry.
	first := s.next
	if first < len(s.entries) && bytes.Equal(s.entries[first].Key, key) {
		s.next++
	} else if !s.isNext(key) {
		if err := s.seek(key); err != nil {
			return nil, 0, err
		}
		first = s.next
	}
	for s.next < len(s.entries) && bytes.Equal(s.entries[s.next].Key, key) {
		s.next++
	}
	return s.entries[first:s.next], s.blocks[s.number].ordinal + int64(first), nil
}

// isNext reports whether the key's entries, if it has any, are the next ones.
func (s *seeker) isNext(key []byte) bool {
	// A delta is small, so most keys sort before or after all of its entries.
	if s.next >= len(s.entries) {
		return s.next > 0 && s.number == len(s.blocks)-1 && bytes.Compare(key, s.entries[s.next-1].Key) > 0
	}
	order := bytes.Compare(key, s.entries[s.next].Key)
	if order >= 0 || s.next == 0 {
		return order == 0 || order < 0 && s.number == 0
	}
	return bytes.Compare(key, s.entries[s.next-1].Key) > 0
}

func (s *seeker) seek(key []byte) error {
	later := sort.Search(len(s.blocks), func(number int) bool { return bytes.Compare(s.separator(number), key) > 0 })
	if err := s.load(max(later-1, 0)); err != nil {
		return err
	}
	s.next = sort.Search(len(s.entries), func(at int) bool { return bytes.Compare(s.entries[at].Key, key) >= 0 })
	return nil
}

func (s *seeker) load(number int) error {
	cached := &s.cache[number%cachedBlocks]
	if len(cached.entries) == 0 || cached.number != number {
		s.entries, s.next = nil, 0
		if _, err := cached.read(s.file, s.blocks[number].offset, s.after(number).offset); err != nil {
			return err
		}
		cached.number = number
	}
	s.entries, s.number, s.next = cached.entries, number, 0
	return nil
}
