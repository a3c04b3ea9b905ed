package rowindex

import (
	"encoding/binary"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAFilterPassesEveryRowOfItsIndexAndFewOthers(t *testing.T) {
	index, err := Open(t.TempDir(), "")
	require.NoError(t, err)
	defer index.Close()
	random := rand.New(rand.NewPCG(1, 2))
	var held []uint64
	// The second, small change goes to the delta.
	for _, rows := range []int{20_000, 100} {
		changes, err := index.OpenChanges("rows", 0)
		require.NoError(t, err)
		writer := changes.NewWriter()
		for range rows {
			hash := random.Uint64()
			held = append(held, hash)
			require.NoError(t, writer.Add(Entry{Key: binary.BigEndian.AppendUint64(nil, hash), Hash: hash, Count: 1}))
		}
		require.NoError(t, writer.Close())
		require.NoError(t, index.Apply(t.Context(), changes, nil, nil))
	}
	filter, err := index.NewFilter(t.Context())
	require.NoError(t, err)
	others := 0
	for _, hash := range held {
		require.True(t, filter.MayHold(hash))
		if filter.MayHold(random.Uint64()) {
			others++
		}
	}
	require.Less(t, others, len(held)/100)
}
