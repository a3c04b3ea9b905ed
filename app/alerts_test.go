package app

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/alert"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// hook is a webhook channel with its receiver.
type hook struct {
	*team
	id       int64
	down     atomic.Bool
	messages chan string
}

func (w *team) hook(name string, lang i18n.Lang, topics ...alert.Topic) *hook {
	h := &hook{team: w, messages: make(chan string, 100)}
	server := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, in *http.Request) {
		var message struct{ Text string }
		if _ = json.NewDecoder(in.Body).Decode(&message); h.down.Load() {
			out.WriteHeader(http.StatusBadGateway)
		} else {
			h.messages <- message.Text
		}
	}))
	w.t.Cleanup(server.Close)
	channel, err := w.Alerts().Save(w.ctx, 0, ChannelEdit{Name: name, Kind: alert.Webhook, Lang: lang, Topics: topics, Address: alert.Address{URL: server.URL + "/url-marker", Secret: "secret-marker"}})
	require.NoError(w.t, err)
	h.id = channel.ID
	return h
}

func (h *hook) channel() Channel {
	channel, err := h.Alerts().Get(h.ctx, h.id)
	require.NoError(h.t, err)
	return channel
}

// next lets time pass until all that waits has been sent, which must take one message.
func (h *hook) next() string {
	h.t.Helper()
	h.until(func() bool { h.pass(alertQuiet); return len(h.messages) > 0 && h.channel().Pending == 0 })
	require.Len(h.t, h.messages, 1)
	return <-h.messages
}

func TestThreeHundredFailuresMakeOneMessage(t *testing.T) {
	w := newTeam(t, "")
	h := w.hook("team", i18n.English)
	for n := range 300 {
		w.add(fmt.Sprintf("t%03d", n), nightly)
		w.ends(fmt.Sprintf("t%03d", n), engine.Result{}, refused("t"))
	}
	w.pass(2 * time.Hour)
	w.settle(0)
	require.Contains(t, h.next(), "300 jobs failed\n\nFailed (20240310): t000, t001, t002, t003, t004, t005, t006, t007 and 292 more\nNo job writes the table t.")
}

func TestAFailureIsToldOnceAndThenItsRecovery(t *testing.T) {
	eachTeam(t, func(t *testing.T, w *team) {
		all, chinese := w.hook("all", i18n.English), w.hook("chinese", i18n.Chinese, alert.Recovery)
		require.NoError(t, w.SetConsoleURL(w.ctx, "https://maxsync.example.com"))
		w.add("orders", "")
		problem := fault.New(fault.Data, "No job writes the table %s.", "row-marker")
		problem.Detail = "row-marker"
		w.ends("orders", engine.Result{}, problem)
		w.run("orders", "")
		require.Equal(t, "[MaxSync] 1 job failed\n\nFailed (20240310): orders\nRows were rejected, or a check of the result failed.\n\nhttps://maxsync.example.com/runs/1", all.next())

		w.run("orders", "20240310")
		w.outcomes.Clear()
		w.run("orders", "20240301")
		require.Zero(t, all.channel().Pending, "neither a repeat nor an older date's success is news")

		w.ends("orders", engine.Result{ChangesKnown: true, Changes: []plan.ColumnChange{{Column: "<at>", Kind: plan.Added}}}, nil)
		w.run("orders", "20240310")
		require.Contains(t, all.next(), "1 job has column changes to decide · 1 job recovered\n\nColumn changes (20240310): orders\nNew in the source, and not read until someone approves: ＜at＞.")
		require.Contains(t, chinese.next(), "[MaxSync] 1 个任务已恢复\n")
		w.run("orders", "20240310")
		require.Zero(t, all.channel().Pending)
	})
}

func TestAJobThatFailsAgainAtOnceIsNotReportedAsRecovered(t *testing.T) {
	w := newTeam(t, "")
	h := w.hook("team", i18n.English)
	w.add("orders", "")
	w.ends("orders", engine.Result{}, refused("o"))
	w.run("orders", "")
	h.next()
	w.outcomes.Clear()
	w.run("orders", "")
	w.ends("orders", engine.Result{}, refused("o"))
	w.run("orders", "")
	message := h.next()
	require.Contains(t, message, "Failed (20240310): orders")
	require.NotContains(t, message, "ecovered")
}

func TestEachFailedDateIsToldOnceAndRecoversByItself(t *testing.T) {
	eachTeam(t, func(t *testing.T, w *team) {
		h := w.hook("team", i18n.English)
		w.add("orders", "")
		w.ends("orders", engine.Result{}, refused("o"))
		w.run("orders", "20240309")
		w.run("orders", "20240310")
		require.Contains(t, h.next(), "Failed (20240309–20240310): orders")
		w.run("orders", "20240309")
		w.run("orders", "20240310")
		require.Zero(t, h.channel().Pending)

		w.outcomes.Clear()
		w.run("orders", "20240310")
		require.Contains(t, h.next(), "Recovered (20240310): orders\nStill not loaded: 20240309.")
		w.run("orders", "20240309")
		require.Equal(t, "[MaxSync] 1 job recovered\n\nRecovered (20240309): orders", h.next())
	})
}

func TestATestShowsWhetherAChannelDelivers(t *testing.T) {
	w := newTeam(t, "")
	h := w.hook("team", i18n.English)
	h.down.Store(true)
	require.Error(t, w.Alerts().Test(w.ctx, h.id))
	require.NotNil(t, h.channel().Error)
	h.down.Store(false)
	require.NoError(t, w.Alerts().Test(w.ctx, h.id))
	require.Nil(t, h.channel().Error)
	require.NotNil(t, h.channel().SentAt)

	moved, err := w.Alerts().Save(w.ctx, h.id, ChannelEdit{Name: "team", Kind: alert.Webhook, RemoveSecret: true})
	require.NoError(t, err)
	require.Nil(t, moved.SentAt, "nothing has been delivered with the new settings")
}

func TestLatenessIsToldEvenIfNothingRan(t *testing.T) {
	eachTeam(t, func(t *testing.T, w *team) {
		h := w.hook("team", i18n.English, alert.Lateness, alert.Recovery)
		for _, name := range []string{"slow", "absent", "punctual"} {
			w.add(name, `schedule: "0 23 * * *", deadline: 3h`)
		}
		w.hangs("slow")
		require.NoError(t, w.db.Write(w.ctx).Exec("UPDATE jobs SET next_due_at = NULL WHERE name = 'absent'").Error)
		w.pass(25 * time.Hour)
		w.settle(1)
		require.NoError(t, w.Alerts().watchDeadlines(w.ctx))
		require.Zero(t, h.channel().Pending)

		w.pass(2 * time.Hour)
		w.until(func() bool { w.pass(time.Second); return h.channel().Pending == 2 })
		message := h.next()
		require.Contains(t, message, "2 jobs are late")
		require.Contains(t, message, "Late (20240310): slow\nIts deadline was 2024-03-12 02:00 +00:00, and it is still running.")
		require.Contains(t, message, "Late (20240310): absent\nIts deadline was 2024-03-12 02:00 +00:00, and it did not run.")
		require.NoError(t, w.Alerts().watchDeadlines(w.ctx))
		require.Zero(t, h.channel().Pending)

		w.run("absent", "20240310")
		require.Contains(t, h.next(), "Recovered (20240310): absent")
	})
}

func TestAnAlertWaitsForItsChannel(t *testing.T) {
	eachTeam(t, func(t *testing.T, w *team) {
		h := w.hook("team", i18n.English)
		h.down.Store(true)
		require.ErrorContains(t, w.Alerts().Test(w.ctx, h.id), "HTTP 502")
		w.add("orders", "")
		w.ends("orders", engine.Result{}, refused("o"))
		w.run("orders", "")
		w.until(func() bool { w.pass(maxAlertDelay / 6); return h.channel().Failures >= 3 })
		vitals, err := w.Vitals(w.ctx)
		require.NoError(t, err)
		require.Equal(t, []int64{1, 1}, []int64{vitals.FailingChannels, vitals.PendingAlerts})

		var row models.AlertChannel
		require.NoError(t, w.db.Read(w.ctx).Take(&row).Error)
		shown, err := json.Marshal(h.channel())
		require.NoError(t, err)
		require.NotContains(t, string(shown)+string(row.Sealed), "marker")

		h.down.Store(false)
		_, err = w.Alerts().Save(w.ctx, h.id, ChannelEdit{Name: "renamed", Kind: alert.Webhook})
		require.NoError(t, err)
		require.Contains(t, h.next(), "Failed (20240310): orders")
		require.Nil(t, h.channel().Error)

		_, err = w.Alerts().Save(w.ctx, 0, ChannelEdit{Name: "Renamed", Kind: alert.Feishu, Lang: "fr", Topics: []alert.Topic{}})
		require.Len(t, fault.From(err).Fields, 4)
	})
}

func TestAFailedUploadIsNoNews(t *testing.T) {
	w := newTeam(t, "")
	h := w.hook("team", i18n.English)
	w.ends("upload.t", engine.Result{}, refused("u"))
	upload, err := w.Uploads().Receive(w.ctx, "t.csv", strings.NewReader("id\n1\n"))
	require.NoError(t, err)
	runs, err := w.Uploads().Load(w.ctx, upload.ID, UploadOrder{Definition: spec.Job{Target: spec.Target{Connection: "warehouse", Table: "t"}}})
	require.NoError(t, err)
	w.settle(0)
	run, err := w.Runs().Get(w.ctx, runs[0].ID)
	require.NoError(t, err)
	require.Equal(t, models.Failed, run.Status)
	require.Zero(t, h.channel().Pending)
}
