package check

import (
	"math/rand/v2"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func duplicatesOf(t *testing.T, s *spill) map[string]int64 {
	found := map[string]int64{}
	require.NoError(t, s.eachDuplicate(t.Context(), func(key []byte, times int64) { found[string(key)] += times }))
	return found
}

func TestASpillFindsExactlyTheDuplicatesOfThePassesThatWereKept(t *testing.T) {
	s := &spill{dir: t.TempDir(), roundBytes: 500}
	defer s.close()
	random, counts := rand.New(rand.NewPCG(1, 2)), map[string]int64{}
	for pass := range 4 {
		isKept, writer := pass != 2, s.newWriter()
		s.rewind()
		for row := range 30_000 {
			key := strconv.Itoa(random.IntN(400_000))
			if row%10_000 == 0 {
				key = strings.Repeat("long", chunkBytes)
			}
			require.NoError(t, writer.add([]byte(key)))
			if isKept {
				counts[key]++
			}
		}
		if require.NoError(t, writer.close()); isKept {
			s.keep()
		}
	}
	for key, times := range counts {
		if times == 1 {
			delete(counts, key)
		}
	}
	require.Equal(t, counts, duplicatesOf(t, s))
}

func TestASpillsMemoryDoesNotGrowWithItsKeys(t *testing.T) {
	allocated := func(keys int) uint64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		s := &spill{dir: t.TempDir(), roundBytes: 4 << 10}
		defer s.close()
		writer, key := s.newWriter(), make([]byte, 0, 16)
		for n := range keys {
			if err := writer.add(strconv.AppendInt(key, int64(n), 10)); err != nil {
				t.Fatal(err)
			}
		}
		require.NoError(t, writer.close())
		s.keep()
		require.Empty(t, duplicatesOf(t, s))
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	require.Less(t, allocated(1_000_000), allocated(100_000)+256<<10)
}

func TestDecimalsCompareByValue(t *testing.T) {
	ascending := [][]string{
		{"-10.5"}, {"-9.99"}, {"-0.1", "-0.10"}, {"0", "-0.00", "000"}, {"0.09"}, {"0.1", ".1"}, {"9"}, {"10", "10.0"}, {"100"},
	}
	for i, lows := range ascending {
		for j, highs := range ascending {
			for _, a := range lows {
				for _, b := range highs {
					require.Equal(t, min(max(i-j, -1), 1), compareDecimals([]byte(a), []byte(b)), "%s against %s", a, b)
				}
			}
		}
	}
}
