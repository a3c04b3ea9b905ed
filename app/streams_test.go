package app

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

const live = `mode: merge, deletes: remove, changes: binlog, latency: 1m, schedule: "0 12 * * *"`

// hear does what the reader of a binlog does.
func (w *team) hear(name string, changes int64) {
	job, err := w.Jobs().Get(w.ctx, name)
	require.NoError(w.t, err)
	require.NoError(w.t, w.db.Tx(w.ctx, func(tx *gorm.DB) error {
		if err := w.runner.NoteChanges(tx, models.StreamChange{JobID: job.ID, Changes: changes, Since: w.now()}); err != nil {
			return err
		}
		return w.runner.NoteReadThrough(tx, w.now(), job.ID)
	}))
}

// streamBecomes lets seconds pass until a stream is in a state, with so many changes waiting.
func (w *team) streamBecomes(name string, state StreamState, waiting int64) (stream Stream) {
	w.t.Helper()
	w.until(func() bool {
		w.pass(time.Second)
		page, err := w.Streams().List(w.ctx, StreamQuery{Query: Query{Search: name}})
		require.NoError(w.t, err)
		stream = page.Items[0]
		return stream.State == state && stream.Waiting == waiting
	})
	return stream
}

func TestAStreamThatFallsBehindIsToldOnceAndThenThatItCaughtUp(t *testing.T) {
	eachTeam(t, func(t *testing.T, w *team) {
		h := w.hook("team", i18n.English)
		w.add("orders", live)
		w.hear("orders", 30)
		require.Positive(t, w.streamBecomes("orders", StreamCurrent, 0).PerMinute)
		history, err := w.Streams().History(w.ctx, StreamPeriod{Job: "orders", Hours: 6})
		require.NoError(t, err)
		require.EqualValues(t, 30, history[len(history)-1].Loaded)

		// Nobody reads the source any more.
		w.pass(10 * time.Minute)
		require.NoError(t, w.Alerts().watchLag(w.ctx))
		require.Zero(t, h.channel().Pending)
		w.pass(10 * time.Minute)
		w.streamBecomes("orders", StreamBehind, 0)
		require.NoError(t, w.Alerts().watchLag(w.ctx))
		require.Regexp(t, `Late \(20240311\): orders\nIts real-time sync is 2\d minutes behind`, h.next())
		require.NoError(t, w.Alerts().watchLag(w.ctx))
		require.Zero(t, h.channel().Pending)

		w.hear("orders", 5)
		w.streamBecomes("orders", StreamCurrent, 0)
		require.NoError(t, w.Alerts().watchLag(w.ctx))
		require.Contains(t, h.next(), "Recovered (20240311): orders\nIts real-time sync has caught up.")

		require.NoError(t, w.Streams().SetPaused(w.ctx, []string{"orders"}, true))
		w.hear("orders", 7)
		w.pass(time.Hour)
		w.streamBecomes("orders", StreamPaused, 7)
		require.NoError(t, w.Alerts().watchLag(w.ctx))
		w.hangs("orders")
		require.NoError(t, w.Streams().SetPaused(w.ctx, []string{"orders"}, false))
		require.NoError(t, w.Alerts().watchLag(w.ctx))
		require.Zero(t, h.channel().Pending, "neither a pause nor the catching up after it is news")
	})
}

func TestAFailingStreamComesFirstAndQuotesNoRow(t *testing.T) {
	w := newTeam(t, "")
	for n := range 60 {
		w.add(fmt.Sprintf("t%02d", n), live)
	}
	w.add("nightly", nightly)
	w.ends("t42", engine.Result{}, fault.New(fault.Data, "No job writes the table %s.", "row-marker"))
	w.hear("t42", 3)
	w.streamBecomes("t42", StreamFailing, 3)
	page, err := w.Streams().List(WithPerson(t.Context(), models.Person{Login: "v", Role: models.Viewer}), StreamQuery{})
	require.NoError(t, err)
	require.Equal(t, []any{int64(60), DefaultPageSize, "t42"}, []any{page.Total, len(page.Items), page.Items[0].Job})
	require.Equal(t, "Rows were rejected, or a check of the result failed.", page.Items[0].Cause.String())
	require.NotZero(t, page.Items[0].RunID)
	_, err = w.Streams().List(w.ctx, StreamQuery{State: "slow"})
	requireKind(t, fault.Invalid, err)
}

func TestAStreamInTroubleSaysWhyWhereverItShows(t *testing.T) {
	eachTeam(t, func(t *testing.T, w *team) {
		w.add("orders", live)
		w.add("users", live)
		w.ends("orders", engine.Result{}, fault.New(fault.Invalid, "No job writes the table %s.", "marker"))
		w.hear("orders", 3)
		w.hear("users", 1)
		w.streamBecomes("orders", StreamFailing, 3)
		w.streamBecomes("users", StreamCurrent, 0)

		overview, err := w.Days().Overview(w.ctx, "")
		require.NoError(t, err)
		require.Len(t, overview.FailingStreams, 1)
		failing := overview.FailingStreams[0]
		require.Contains(t, failing.Cause.String(), "marker")
		others, err := w.Days().OwnedBy("nobody").Overview(w.ctx, "")
		require.NoError(t, err)
		require.Empty(t, others.FailingStreams)
		readiness, err := w.Runs().Ready(w.ctx, TableDate{Connection: "warehouse", Table: failing.Target, Date: overview.Date})
		require.NoError(t, err)
		require.Regexp(t, "first load.*marker", readiness.Jobs[0].Reason.String())

		latest, err := w.Runs().Latest(w.ctx, "users", 5)
		require.NoError(t, err)
		require.Equal(t, []any{engine.Stream, models.Succeeded}, []any{latest[0].Task, latest[0].Status})
		differs := models.Job{Health: models.Health{Difference: &failing.Cause}}
		require.NoError(t, w.db.Tx(w.ctx, func(tx *gorm.DB) error {
			return tx.Model(&models.Job{}).Where("name = ?", "users").Select("difference").Updates(&differs).Error
		}))
		require.Contains(t, w.streamBecomes("users", StreamDiffers, 0).Cause.String(), "marker")
	})
}

func TestADateIsReadyOnceItsStreamHasPassedItsEnd(t *testing.T) {
	w := newTeam(t, "")
	w.add("orders", live)
	job, err := w.Jobs().Get(w.ctx, "orders")
	require.NoError(t, err)
	ended, today := params.BusinessDate(w.now().In(job.Zone())), w.now().In(job.Zone()).Format(params.DateLayout)
	require.False(t, w.ready(job.Spec.Target.Table, ended))
	w.hear("orders", 1)
	w.streamBecomes("orders", StreamCurrent, 0)
	require.True(t, w.ready(job.Spec.Target.Table, ended))
	require.False(t, w.ready(job.Spec.Target.Table, today))
}
