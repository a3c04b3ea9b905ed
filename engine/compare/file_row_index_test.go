package compare

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/rowindex"
)

func TestOnlyALargeIndexForgetsOldAndDroppedPartitions(t *testing.T) {
	const day, today = 24 * 3600, 1_700_000_000
	stamps := map[string]rowindex.Stamp{"old": {Modified: today - 8*day}, "recent": {Modified: today - 6*day}, "today": {Modified: today}}
	x := ValueIndex{index: &rowindex.Index{Rows: map[string]int64{"dropped": 1, "old": 1, "recent": 1, "today": 1}}}
	require.Empty(t, x.prunable(stamps))
	x.index.Rows["today"] = prunedAbove
	require.Equal(t, map[string]bool{"dropped": true, "old": true}, x.prunable(stamps))
}
