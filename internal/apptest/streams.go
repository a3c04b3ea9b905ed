package apptest

import (
	"time"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/models"
)

const RealTime = `mode: merge, deletes: remove, changes: binlog, latency: 1m, schedule: "0 12 * * *"`

// AddChanges tells the runner of changes for a real-time job, as the binlog reader does.
func (w *Install) AddChanges(name string, changes int64) {
	job, err := w.Jobs().Get(w.Ctx, name)
	require.NoError(w.T, err)
	require.NoError(w.T, w.DB.Tx(w.Ctx, func(tx *gorm.DB) error {
		if err := w.Runner.NoteChanges(tx, models.StreamChange{JobID: job.ID, Changes: changes, Since: w.Now()}); err != nil {
			return err
		}
		return w.Runner.NoteReadThrough(tx, w.Now(), job.ID)
	}))
}

// StreamBecomes advances the clock until a real-time job is in a state, with the given number of changes waiting.
func (w *Install) StreamBecomes(name string, state app.StreamState, waiting int64) (stream app.Stream) {
	w.T.Helper()
	w.Until(func() bool {
		w.Advance(time.Second)
		page, err := w.Streams().List(w.Ctx, app.StreamQuery{Query: app.Query{Search: name}})
		require.NoError(w.T, err)
		stream = page.Items[0]
		return stream.State == state && stream.Waiting == waiting
	})
	return stream
}
