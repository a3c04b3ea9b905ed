package binlog

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/source"
)

func TestABusyServersBatchesAreStoredOnceAndInOrder(t *testing.T) {
	// Three commits are always under way, and a batch is read every five seconds.
	logged := []int{10, 12, 20, 30, 40}
	for inOrder, want := range map[bool][]int{true: {0, 0, 2, 3, 4}, false: {0, 0, 0, 1, 2}} {
		var stored []uint32
		queue := &commitQueue{store: func(batch source.LogBatch) error {
			stored = append(stored, batch.Checkpoint.Offset)
			return nil
		}}
		var counts []int
		for i, transactions := range logged {
			now := time.Unix(int64(5*i), 0)
			changes := []source.LoggedChanges{{Keys: source.PackedKeys{}.AppendPart([]byte("1"))}}
			queue.add(source.LogBatch{Checkpoint: source.Checkpoint{Offset: uint32(i + 1)}, Changes: changes}, transactions, now)
			require.NoError(t, queue.release(3, inOrder, now))
			counts = append(counts, len(stored))
		}
		require.Equal(t, want, counts)
		require.IsIncreasing(t, stored)
	}
}
