package transfer

import (
	"bytes"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/value"
)

func TestASpoolGivesBackItsRowsAndTakesNoMoreThanItsLimit(t *testing.T) {
	var s spool
	defer s.close()
	dir := t.TempDir()
	rows := func() func() []value.Value {
		random := rand.New(rand.NewPCG(1, 1))
		return func() []value.Value {
			text := bytes.Repeat([]byte{byte(random.Int())}, random.IntN(3)*random.IntN(100_000))
			return []value.Value{{Int: int64(random.Uint64()), Nanos: random.Int32N(1e9)}, {Null: random.IntN(2) == 0}, {Bytes: text}}
		}
	}
	for next, added := rows(), true; added; {
		var err error
		added, err = s.add(dir, next())
		require.NoError(t, err)
	}
	require.InDelta(t, maxSpoolBytes, s.bytes, 200_000)
	names, err := os.ReadDir(dir)
	require.NoError(t, err)
	require.Empty(t, names, "rows must not outlive the process")

	next, count := rows(), int64(0)
	require.NoError(t, s.each(func(row []value.Value) error {
		for i, want := range next() {
			require.Equal(t, want.Null, row[i].Null)
			require.True(t, want.Null || (want.Int == row[i].Int && want.Nanos == row[i].Nanos && bytes.Equal(want.Bytes, row[i].Bytes)))
		}
		count++
		return nil
	}))
	require.Equal(t, s.rows, count)
}
