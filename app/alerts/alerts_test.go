package alerts_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/alert"
	"github.com/maxsync/maxsync/app/alerts"
	"github.com/maxsync/maxsync/app/uploads"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/internal/apptest"
	"github.com/maxsync/maxsync/models"
)

func TestThreeHundredFailuresMakeOneMessage(t *testing.T) {
	w := apptest.New(t, "")
	h := w.AddWebhook("team", i18n.English)
	for n := range 300 {
		w.AddJob(fmt.Sprintf("t%03d", n), apptest.Nightly)
		w.Ends(fmt.Sprintf("t%03d", n), engine.Result{}, apptest.Refused("t"))
	}
	w.Advance(2 * time.Hour)
	w.WaitIdle(0)
	require.Contains(t, h.Next(), "300 jobs failed\n\nFailed (20240310): t000, t001, t002, t003, t004, t005, t006, t007 and 292 more\nNo job writes the table t.")
}

func TestAFailureIsToldOnceAndThenItsRecovery(t *testing.T) {
	apptest.OnEachDatabase(t, func(t *testing.T, w *apptest.Install) {
		all, chinese := w.AddWebhook("all", i18n.English), w.AddWebhook("chinese", i18n.Chinese, alert.Recovery)
		require.NoError(t, w.SetConsoleURL(w.Ctx, "https://maxsync.example.com"))
		w.AddJob("orders", "")
		problem := fault.New(fault.Data, "No job writes the table %s.", "row-marker")
		problem.Detail = "row-marker"
		w.Ends("orders", engine.Result{}, problem)
		w.Run("orders", "")
		require.Equal(t, "[MaxSync] 1 job failed\n\nFailed (20240310): orders\nRows were rejected, or a check of the result failed.\n\nhttps://maxsync.example.com/runs/1", all.Next())

		w.Run("orders", "20240310")
		w.Outcomes.Clear()
		w.Run("orders", "20240301")
		require.Zero(t, all.Channel().Pending, "neither a repeat nor an older date's success is news")

		w.Ends("orders", engine.Result{ChangesKnown: true, Changes: []plan.ColumnChange{{Column: "<at>", Kind: plan.Added}}}, nil)
		w.Run("orders", "20240310")
		require.Contains(t, all.Next(), "1 job has column changes to decide · 1 job recovered\n\nColumn changes (20240310): orders\nNew in the source, and not read until someone approves: ＜at＞.")
		require.Contains(t, chinese.Next(), "[MaxSync] 1 个任务已恢复\n")
		w.Run("orders", "20240310")
		require.Zero(t, all.Channel().Pending)
	})
}

func TestAJobThatFailsAgainAtOnceIsNotReportedAsRecovered(t *testing.T) {
	w := apptest.New(t, "")
	h := w.AddWebhook("team", i18n.English)
	w.AddJob("orders", "")
	w.Ends("orders", engine.Result{}, apptest.Refused("o"))
	w.Run("orders", "")
	h.Next()
	w.Outcomes.Clear()
	w.Run("orders", "")
	w.Ends("orders", engine.Result{}, apptest.Refused("o"))
	w.Run("orders", "")
	message := h.Next()
	require.Contains(t, message, "Failed (20240310): orders")
	require.NotContains(t, message, "ecovered")
}

func TestEachFailedDateIsToldOnceAndRecoversByItself(t *testing.T) {
	apptest.OnEachDatabase(t, func(t *testing.T, w *apptest.Install) {
		h := w.AddWebhook("team", i18n.English)
		w.AddJob("orders", "")
		w.Ends("orders", engine.Result{}, apptest.Refused("o"))
		w.Run("orders", "20240309")
		w.Run("orders", "20240310")
		require.Contains(t, h.Next(), "Failed (20240309–20240310): orders")
		w.Run("orders", "20240309")
		w.Run("orders", "20240310")
		require.Zero(t, h.Channel().Pending)

		w.Outcomes.Clear()
		w.Run("orders", "20240310")
		require.Contains(t, h.Next(), "Recovered (20240310): orders\nStill not loaded: 20240309.")
		w.Run("orders", "20240309")
		require.Equal(t, "[MaxSync] 1 job recovered\n\nRecovered (20240309): orders", h.Next())
	})
}

func TestATestShowsWhetherAChannelDelivers(t *testing.T) {
	w := apptest.New(t, "")
	h := w.AddWebhook("team", i18n.English)
	h.Down.Store(true)
	require.Error(t, w.Alerts().Test(w.Ctx, h.ID))
	require.NotNil(t, h.Channel().Error)
	h.Down.Store(false)
	require.NoError(t, w.Alerts().Test(w.Ctx, h.ID))
	require.Nil(t, h.Channel().Error)
	require.NotNil(t, h.Channel().SentAt)

	moved, err := w.Alerts().Save(w.Ctx, h.ID, alerts.ChannelEdit{Name: "team", Kind: alert.Webhook, RemoveSecret: true})
	require.NoError(t, err)
	require.Nil(t, moved.SentAt, "nothing has been delivered with the new settings")
}

func TestLatenessIsToldEvenIfNothingRan(t *testing.T) {
	apptest.OnEachDatabase(t, func(t *testing.T, w *apptest.Install) {
		h := w.AddWebhook("team", i18n.English, alert.Lateness, alert.Recovery)
		for _, name := range []string{"slow", "absent", "punctual"} {
			w.AddJob(name, `schedule: "0 23 * * *", deadline: 3h`)
		}
		w.Hangs("slow")
		require.NoError(t, w.DB.Write(w.Ctx).Exec("UPDATE jobs SET next_due_at = NULL WHERE name = 'absent'").Error)
		w.Advance(25 * time.Hour)
		w.WaitIdle(1)
		require.NoError(t, w.Alerts().WatchDeadlines(w.Ctx))
		require.Zero(t, h.Channel().Pending)

		w.Advance(2 * time.Hour)
		w.Until(func() bool { w.Advance(time.Second); return h.Channel().Pending == 2 })
		message := h.Next()
		require.Contains(t, message, "2 jobs are late")
		require.Contains(t, message, "Late (20240310): slow\nIts deadline was 2024-03-12 02:00 +00:00, and it is still running.")
		require.Contains(t, message, "Late (20240310): absent\nIts deadline was 2024-03-12 02:00 +00:00, and it did not run.")
		require.NoError(t, w.Alerts().WatchDeadlines(w.Ctx))
		require.Zero(t, h.Channel().Pending)

		w.Run("absent", "20240310")
		require.Contains(t, h.Next(), "Recovered (20240310): absent")
	})
}

func TestAnAlertWaitsForItsChannel(t *testing.T) {
	apptest.OnEachDatabase(t, func(t *testing.T, w *apptest.Install) {
		h := w.AddWebhook("team", i18n.English)
		h.Down.Store(true)
		require.ErrorContains(t, w.Alerts().Test(w.Ctx, h.ID), "HTTP 502")
		w.AddJob("orders", "")
		w.Ends("orders", engine.Result{}, apptest.Refused("o"))
		w.Run("orders", "")
		w.Until(func() bool { w.Advance(alerts.MaxAlertDelay / 6); return h.Channel().Failures >= 3 })
		metrics, err := w.Metrics(w.Ctx)
		require.NoError(t, err)
		require.Equal(t, []int64{1, 1}, []int64{metrics.FailingChannels, metrics.PendingAlerts})

		var row models.AlertChannel
		require.NoError(t, w.DB.Read(w.Ctx).Take(&row).Error)
		shown, err := json.Marshal(h.Channel())
		require.NoError(t, err)
		require.NotContains(t, string(shown)+string(row.Sealed), "marker")

		h.Down.Store(false)
		_, err = w.Alerts().Save(w.Ctx, h.ID, alerts.ChannelEdit{Name: "renamed", Kind: alert.Webhook})
		require.NoError(t, err)
		require.Contains(t, h.Next(), "Failed (20240310): orders")
		require.Nil(t, h.Channel().Error)

		_, err = w.Alerts().Save(w.Ctx, 0, alerts.ChannelEdit{Name: "Renamed", Kind: alert.Feishu, Lang: "fr", Topics: []alert.Topic{}})
		require.Len(t, fault.From(err).Fields, 4)
	})
}

func TestAFailedUploadIsNoNews(t *testing.T) {
	w := apptest.New(t, "")
	h := w.AddWebhook("team", i18n.English)
	w.Ends("upload.t", engine.Result{}, apptest.Refused("u"))
	upload, err := w.Uploads().Receive(w.Ctx, "t.csv", strings.NewReader("id\n1\n"))
	require.NoError(t, err)
	runs, err := w.Uploads().Load(w.Ctx, upload.ID, uploads.Order{
		Definition: spec.Job{Target: spec.Target{Connection: "warehouse", Table: "t"}},
	})
	require.NoError(t, err)
	w.WaitIdle(0)
	run, err := w.Runs().Get(w.Ctx, runs[0].ID)
	require.NoError(t, err)
	require.Equal(t, models.Failed, run.Status)
	require.Zero(t, h.Channel().Pending)
}
