package sqlsource

import (
	"bytes"
	"context"
	"fmt"
	"strconv"
)

const (
	// randomDigits is how many leading hexadecimal digits of a key are used to place it. randomPlaces is the number of their
	// values.
	randomDigits = 8
	randomPlaces = 1 << (4 * randomDigits)
	// probeRows is how many keys are skipped after each guessed cut, to check that the keys there are as dense as expected.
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

// randomCuts computes range bounds for a key of random UUIDs or hashes, without reading the whole index. It returns nil unless
// the keys run from near 00 to near ff, with the expected density at every cut.
//
// The computed values are only guesses. Each cut is a real key that the server found after the previous cut, so ranges cannot
// overlap under any collation.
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
		// Allow a factor of three, since the row count is an estimate. This only rules out clustered keys.
		if expected := probeRows * randomPlaces / total; err != nil || reached-place < expected/3 || reached-place > expected*3 {
			return nil, err
		}
		previous = cut
	}
	return cuts, nil
}
