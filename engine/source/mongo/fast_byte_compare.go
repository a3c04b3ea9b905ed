package mongo

import (
	"encoding/binary"
	"math/bits"
)

// word holds eight bytes of text in little-endian order, so that they can be compared in one operation. For short keys and strings, this
// is much faster than a loop or a call to bytes.Equal.
type word uint64

const (
	wordBytes = 8
	eachByte  = word(0x0101010101010101)
)

// wordOf returns the first eight bytes of text, padded with zeros.
func wordOf(text []byte) word {
	if cap(text) < wordBytes {
		text = append(make([]byte, 0, wordBytes), text...)
	}
	return word(binary.LittleEndian.Uint64(text[:wordBytes])) & (1<<(8*uint(len(text))) - 1)
}

// below sets the high bit of the first byte that is less than limit, which must be at most 128. Later bytes may be set wrongly.
func (w word) below(limit byte) word { return (w - eachByte*word(limit)) &^ w & (eachByte << 7) }

// equal sets the high bit of the first byte that equals c. Later bytes may be set wrongly.
func (w word) equal(c byte) word { return (w ^ eachByte*word(c)).below(1) }

// unmarked counts the bytes before the first byte that below or equal has marked.
func (w word) unmarked() int { return bits.TrailingZeros64(uint64(w)) / 8 }
