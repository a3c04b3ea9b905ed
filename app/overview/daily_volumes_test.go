package overview

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/models"
)

func TestUnusualDays(t *testing.T) {
	for name, c := range map[string]struct {
		rows []int64
		want []int
	}{
		"a drop and a spike":  {[]int64{100, 110, 90, 100, 105, 0, 100, 950}, []int{5, 7}},
		"too little history":  {[]int64{100, 100, 100, 100, 0}, nil},
		"a first load":        {[]int64{1e6, 100, 100, 100, 100, 100}, nil},
		"a tiny table":        {[]int64{1, 2, 1, 2, 1, 12}, nil},
		"a weekly re-read":    {[]int64{1e6, 100, 100, 100, 100, 100, 100, 1e6}, nil},
		"days with no load":   {[]int64{100, 100, -1, 100, 100, 100, -1, 100}, nil},
		"rows where none are": {[]int64{0, 0, 0, 0, 0, 500}, []int{5}},
	} {
		days := make([]DayVolume, len(c.rows))
		for i, rows := range c.rows {
			days[i] = DayVolume{Loaded: rows >= 0, Volume: models.Volume{RowsWritten: rows}}
		}
		markUnusual(days)
		var got []int
		for i, day := range days {
			if day.Unusual {
				got = append(got, i)
			}
		}
		require.Equal(t, c.want, got, name)
	}
}
