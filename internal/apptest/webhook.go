package apptest

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"sync/atomic"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/alert"
	"github.com/maxsync/maxsync/app/alerts"
	"github.com/maxsync/maxsync/i18n"
)

// Webhook is a webhook alert channel with a local server that receives its messages.
type Webhook struct {
	*Install
	ID       int64
	Down     atomic.Bool
	messages chan string
}

func (w *Install) AddWebhook(name string, lang i18n.Lang, topics ...alert.Topic) *Webhook {
	h := &Webhook{Install: w, messages: make(chan string, 100)}
	server := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, in *http.Request) {
		var message struct{ Text string }
		_ = json.NewDecoder(in.Body).Decode(&message)
		if h.Down.Load() {
			out.WriteHeader(http.StatusBadGateway)
		} else {
			h.messages <- message.Text
		}
	}))
	w.T.Cleanup(server.Close)
	channel, err := w.Alerts().Save(w.Ctx, 0, alerts.ChannelEdit{
		Name: name, Kind: alert.Webhook, Lang: lang, Topics: topics,
		Address: alert.Address{URL: server.URL + "/url-marker", Secret: "secret-marker"},
	})
	require.NoError(w.T, err)
	h.ID = channel.ID
	return h
}

func (h *Webhook) Channel() alerts.Channel {
	channel, err := h.Alerts().Get(h.Ctx, h.ID)
	require.NoError(h.T, err)
	return channel
}

// Next advances the clock until all waiting events have been sent, and returns their message. They must take exactly one message.
func (h *Webhook) Next() string {
	h.T.Helper()
	h.Until(func() bool { h.Advance(alerts.QuietPeriod); return len(h.messages) > 0 && h.Channel().Pending == 0 })
	require.Len(h.T, h.messages, 1)
	return <-h.messages
}
