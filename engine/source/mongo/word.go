package mongo

import (
	"encoding/binary"
	"math/bits"
)

// word is eight bytes, the first lowest. Keys and most texts inside arrays are so short that a loop over their bytes, or
// a call to compare or copy them, would be most of the work.
type word uint64

const (
	wordBytes = 8
	eachByte  = word(0x0101010101010101)
)

// wordOf returns the start of a text, padded with zeros.
func wordOf(text []byte) word {
	if cap(text) < wordBytes {
		text = append(make([]byte, 0, wordBytes), text...)
	}
	return word(binary.LittleEndian.Uint64(text[:wordBytes])) & (1<<(8*uint(len(text))) - 1)
}

// below marks the first byte that is less than a limit of at most 128. It may mark later ones wrongly.
func (w word) below(limit byte) word { return (w - eachByte*word(limit)) &^ w & (eachByte << 7) }

// equal marks the first byte that is c, likewise.
func (w word) equal(c byte) word { return (w ^ eachByte*word(c)).below(1) }

// unmarked counts the bytes before the first mark.
func (w word) unmarked() int { return bits.TrailingZeros64(uint64(w)) / 8 }
