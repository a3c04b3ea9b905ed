package sqlsource

import (
	"bytes"
	"context"
	"fmt"
	"strconv"
)

const (
	// randomDigits is how many leading hexadecimal digits of a key place it, and randomPlaces how many places they give.
	randomDigits = 8
	randomPlaces = 1 << (4 * randomDigits)
	// probeRows is how far the index is followed from a cut, to see that the keys there lie as densely as they should.
	probeRows = 200
)

// placeOf reads the hexadecimal digits that a position begins with.
func placeOf(at position) (place int64, ok bool) {
	if len(at) == 0 || len(at[0]) < randomDigits {
		return 0, false
	}
	number, err := strconv.ParseUint(string(at[0][:randomDigits]), 16, 4*randomDigits)
	return int64(number), err == nil
}

// randomCuts divides a key of random UUIDs or hashes by arithmetic, which spares reading all of it before any row can be
// read. It returns none unless the keys run from near 00 to near ff, and are as dense as that implies at every cut.
//
// The arithmetic only guesses. Each cut is a key that the server found after the cut before, so no collation can make
// two ranges overlap.
func (p splitter) randomCuts(ctx context.Context, first, last position, total, size int64) ([]position, error) {
	lowest, isHex := placeOf(first)
	highest, _ := placeOf(last)
	count := total/size + 1
	if !isHex || highest-lowest < randomPlaces*9/10 || size < 2*probeRows {
		return nil, nil
	}
	digits := "%0*x%s"
	if bytes.HasPrefix(last[0], []byte("F")) {
		digits = "%0*X%s"
	}
	var cuts []position
	for previous := first; int64(len(cuts))+1 < count; cuts = append(cuts, previous) {
		place := randomPlaces / count * int64(len(cuts)+1)
		guess := position{fmt.Appendf(nil, digits, randomDigits, place, first[0][randomDigits:])}
		if between, err := p.seek(ctx, seek{after: previous, upTo: guess}); err != nil || between == nil {
			return nil, err
		}
		cut, err := p.seek(ctx, seek{after: guess, skip: probeRows})
		reached, _ := placeOf(cut)
		// The server's count of rows is an estimate, so this only rules out keys that come in clumps.
		if expected := probeRows * randomPlaces / total; err != nil || reached-place < expected/3 || reached-place > expected*3 {
			return nil, err
		}
		previous = cut
	}
	return cuts, nil
}
