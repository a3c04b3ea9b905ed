package check

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"os"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
)

const (
	buckets = 256
	// chunkBytes times buckets is what each reader holds in memory.
	chunkBytes = 8 << 10
	// chunkHead is the size of a chunk's header, which holds the offset and size of the bucket's previous chunk.
	chunkHead = 16
	// defaultRoundBytes is about how much of a bucket is searched at a time.
	defaultRoundBytes = 4 << 20
	// searchers is how many goroutines search the buckets. The commit waits for the search, so it runs in parallel.
	searchers = 2
)

var hashSeed = maphash.MakeSeed()

// spill finds the keys that occur more than once, exactly, in memory that does not grow with their number. It deals them
// into buckets by hash, in a temporary file, and then searches one bucket at a time. Its methods do nothing for nil.
type spill struct {
	dir string
	// roundBytes is 0 for the default.
	roundBytes int64

	mu            sync.Mutex
	file          *os.File
	size          int64
	present, kept [buckets]bucket
}

// bucket is a list of chunks in the file, from the last backwards. Each holds keys, each after its length.
type bucket struct {
	offset, size int64
	// bytes counts those of all the chunks.
	bytes int64
}

func (s *spill) keep() {
	if s != nil {
		s.kept = s.present
	}
}

func (s *spill) rewind() { s.present = s.kept }

func (s *spill) close() {
	if s != nil && s.file != nil {
		_ = s.file.Close()
		_ = os.Remove(s.file.Name())
	}
}

// write stores a chunk, which begins with room for its head.
func (s *spill) write(at int, chunk []byte) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.file == nil {
		if s.file, err = os.CreateTemp(s.dir, "maxsync-unique-"); err != nil {
			return err
		}
		// The file is unlinked immediately, so that a crash leaves nothing behind. On systems that refuse this, close removes it.
		_ = os.Remove(s.file.Name())
	}
	last, size := s.present[at], int64(len(chunk))
	binary.LittleEndian.PutUint64(chunk, uint64(last.offset))
	binary.LittleEndian.PutUint64(chunk[8:], uint64(last.size))
	if _, err := s.file.WriteAt(chunk, s.size); err != nil {
		return err
	}
	s.present[at], s.size = bucket{s.size, size, last.bytes + size}, s.size+size
	return nil
}

// spillWriter is for one goroutine.
type spillWriter struct {
	spill  *spill
	chunks [buckets][]byte
	key    []byte
}

func (s *spill) newWriter() *spillWriter {
	if s == nil {
		return nil
	}
	return &spillWriter{spill: s}
}

func (w *spillWriter) add(key []byte) error {
	at := int(maphash.Bytes(hashSeed, key) % buckets)
	chunk := w.chunks[at]
	if chunk == nil {
		chunk = make([]byte, chunkHead, chunkBytes)
	} else if len(chunk)+len(key)+binary.MaxVarintLen32 > chunkBytes {
		if err := w.spill.write(at, chunk); err != nil {
			return err
		}
		chunk = chunk[:chunkHead]
	}
	if w.chunks[at] = append(binary.AppendUvarint(chunk, uint64(len(key))), key...); len(key) < chunkBytes {
		return nil
	}
	// A very long key must not leave its bucket's buffer that large.
	chunk, w.chunks[at] = w.chunks[at], nil
	return w.spill.write(at, chunk)
}

func (w *spillWriter) close() error {
	if w == nil {
		return nil
	}
	for at, chunk := range w.chunks {
		if len(chunk) <= chunkHead {
			continue
		}
		if err := w.spill.write(at, chunk); err != nil {
			return err
		}
	}
	return nil
}

func cutKey(data []byte) (key, rest []byte) {
	length, size := binary.Uvarint(data)
	return data[size : size+int(length)], data[size+int(length):]
}

// eachDuplicate calls each for every key that was added more than once, with the number of times. Only reads that ended with keep
// count.
func (s *spill) eachDuplicate(ctx context.Context, each func(key []byte, times int64)) error {
	if s == nil {
		return nil
	}
	group, ctx := errgroup.WithContext(ctx)
	oneAtATime := func(key []byte, times int64) {
		s.mu.Lock()
		defer s.mu.Unlock()
		each(key, times)
	}
	for share := range slices.Chunk(s.kept[:], buckets/searchers) {
		group.Go(func() error { return s.search(ctx, share, oneAtATime) })
	}
	return group.Wait()
}

func (s *spill) search(ctx context.Context, share []bucket, each func(key []byte, times int64)) error {
	var seen keySet
	var chunk []byte
	for _, last := range share {
		// A large bucket is read several times, each for a share of its keys.
		roundBytes := cmp.Or(s.roundBytes, defaultRoundBytes)
		rounds := uint64((last.bytes + roundBytes - 1) / roundBytes)
		for round := range rounds {
			if err := ctx.Err(); err != nil {
				return err
			}
			seen.clear()
			for offset, size := last.offset, last.size; size > 0; {
				chunk = slices.Grow(chunk[:0], int(size))[:size]
				if _, err := s.file.ReadAt(chunk, offset); err != nil {
					return err
				}
				offset, size = int64(binary.LittleEndian.Uint64(chunk)), int64(binary.LittleEndian.Uint64(chunk[8:]))
				seen.addShare(chunk[chunkHead:], round, rounds)
			}
			seen.eachDuplicate(each)
		}
	}
	return nil
}

// keySet counts keys. A map of strings would cost an allocation for each row, which is as much as copying that row.
type keySet struct {
	// slots is open addressing, with a power of two of them.
	slots []slot
	used  int
	// keys has each one after its length.
	keys    []byte
	repeats bool
}

type slot struct {
	hash, offset uint32
	times        int64
}

func (k *keySet) clear() {
	if k.slots == nil {
		k.slots = make([]slot, 1024)
	}
	clear(k.slots)
	k.used, k.keys, k.repeats = 0, k.keys[:0], false
}

// addShare adds those of a chunk's keys that belong to one of several rounds.
func (k *keySet) addShare(chunk []byte, round, rounds uint64) {
	for len(chunk) > 0 {
		key, rest := cutKey(chunk)
		// The lowest bits chose the bucket, the next choose the slot, and the highest the round.
		hash := maphash.Bytes(hashSeed, key)
		if share, _ := bits.Mul64(hash, rounds); share == round {
			k.add(uint32(hash/buckets), key, chunk[:len(chunk)-len(rest)])
		}
		chunk = rest
	}
}

func (k *keySet) add(hash uint32, key, record []byte) {
	mask := uint32(len(k.slots) - 1)
	at := hash & mask
	for ; k.slots[at].times > 0; at = (at + 1) & mask {
		if found := &k.slots[at]; found.hash == hash && bytes.Equal(key, k.keyOf(*found)) {
			found.times++
			k.repeats = true
			return
		}
	}
	k.slots[at], k.keys = slot{hash, uint32(len(k.keys)), 1}, append(k.keys, record...)
	if k.used++; k.used*2 > len(k.slots) {
		k.grow()
	}
}

func (k *keySet) grow() {
	old := k.slots
	k.slots = make([]slot, 2*len(old))
	mask := uint32(len(k.slots) - 1)
	for _, moved := range old {
		at := moved.hash & mask
		for moved.times > 0 && k.slots[at].times > 0 {
			at = (at + 1) & mask
		}
		if moved.times > 0 {
			k.slots[at] = moved
		}
	}
}

func (k *keySet) keyOf(s slot) []byte {
	key, _ := cutKey(k.keys[s.offset:])
	return key
}

func (k *keySet) eachDuplicate(each func(key []byte, times int64)) {
	for at := 0; k.repeats && at < len(k.slots); at++ {
		if found := k.slots[at]; found.times > 1 {
			each(k.keyOf(found), found.times)
		}
	}
}
