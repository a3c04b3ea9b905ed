package rowindex

import (
	"context"
	"math/bits"
)

// Filter is a Bloom filter of an index's row hashes. Looking up keys in random order costs one block read each, and the filter
// avoids that read for nearly every row that the index lacks.
type Filter []uint64

// A row sets four bits of one word, so at 16 bits a row about one in 200 others passes. The largest filter is 32 MiB.
const (
	rowsPerWord    = 4
	maxFilterWords = 4 << 20
)

// NewFilter reads the whole index.
func (x *Index) NewFilter(ctx context.Context) (Filter, error) {
	f := make(Filter, min((x.Base.Entries+x.Delta.Entries)/rowsPerWord+1, maxFilterWords))
	return f, x.NewMarks().Unmarked(ctx, func(entry Entry) error {
		word, mask := f.place(entry.Hash)
		f[word] |= mask
		return nil
	})
}

func (f Filter) place(hash uint64) (word, mask uint64) {
	word, _ = bits.Mul64(hash, uint64(len(f)))
	return word, 1<<(hash&63) | 1<<(hash>>6&63) | 1<<(hash>>12&63) | 1<<(hash>>18&63)
}

// MayHold is false only if the index has no row of a hash. The nil Filter passes all.
func (f Filter) MayHold(hash uint64) bool {
	if f == nil {
		return true
	}
	word, mask := f.place(hash)
	return f[word]&mask == mask
}
