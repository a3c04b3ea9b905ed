package alerts_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/internal/apptest"
)

func TestAStreamThatFallsBehindIsToldOnceAndThenThatItCaughtUp(t *testing.T) {
	apptest.OnEachDatabase(t, func(t *testing.T, w *apptest.Install) {
		h := w.AddWebhook("team", i18n.English)
		w.AddJob("orders", apptest.RealTime)
		w.AddChanges("orders", 30)
		require.Positive(t, w.StreamBecomes("orders", app.StreamCurrent, 0).PerMinute)
		history, err := w.Streams().History(w.Ctx, app.StreamPeriod{Job: "orders", Hours: 6})
		require.NoError(t, err)
		require.EqualValues(t, 30, history[len(history)-1].Loaded)

		// Nobody reads the source any more.
		w.Advance(10 * time.Minute)
		require.NoError(t, w.Alerts().WatchLag(w.Ctx))
		require.Zero(t, h.Channel().Pending)
		w.Advance(10 * time.Minute)
		w.StreamBecomes("orders", app.StreamBehind, 0)
		require.NoError(t, w.Alerts().WatchLag(w.Ctx))
		require.Regexp(t, `Late \(20240311\): orders\nIts real-time sync is 2\d minutes behind`, h.Next())
		require.NoError(t, w.Alerts().WatchLag(w.Ctx))
		require.Zero(t, h.Channel().Pending)

		w.AddChanges("orders", 5)
		w.StreamBecomes("orders", app.StreamCurrent, 0)
		require.NoError(t, w.Alerts().WatchLag(w.Ctx))
		require.Contains(t, h.Next(), "Recovered (20240311): orders\nIts real-time sync has caught up.")

		require.NoError(t, w.Streams().SetPaused(w.Ctx, []string{"orders"}, true))
		w.AddChanges("orders", 7)
		w.Advance(time.Hour)
		w.StreamBecomes("orders", app.StreamPaused, 7)
		require.NoError(t, w.Alerts().WatchLag(w.Ctx))
		w.Hangs("orders")
		require.NoError(t, w.Streams().SetPaused(w.Ctx, []string{"orders"}, false))
		require.NoError(t, w.Alerts().WatchLag(w.Ctx))
		require.Zero(t, h.Channel().Pending, "neither a pause nor the catching up after it is news")
	})
}
