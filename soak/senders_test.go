package soak

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tinylib/msgp/msgp"

	"github.com/maxsync/maxsync/app/intakes"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault/retry"
	"github.com/maxsync/maxsync/handlers/api"
)

var intakeConnection = spec.Connection{Name: "logs", Type: spec.Intake, Password: "the-soaks-own-secret"}

// batchEvents is the size of each batch, whose events fall on three days.
const batchEvents = 3

// senders push events over HTTP and over Forward. Each sends a batch again until it is acknowledged, as a shipper does.
type senders struct {
	server *server
	// batches counts those that each has had acknowledged.
	batches [2]atomic.Int64
}

// eventID gives the HTTP sender the even numbers.
func eventID(sender int, batch, event int64) int64 {
	return (batch*batchEvents+event)*2 + int64(sender)
}

func (s *senders) acknowledged() [2]int64 { return [2]int64{s.batches[0].Load(), s.batches[1].Load()} }

func (s *senders) keepSending() (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var group sync.WaitGroup
	for sender, send := range []func(string, []map[string]any) error{s.post, s.forward} {
		group.Go(func() {
			for retry.Sleep(ctx, 100*time.Millisecond) == nil {
				batch := s.batches[sender].Load()
				var events []map[string]any
				for event := range int64(batchEvents) {
					events = append(events, map[string]any{
						"id": eventID(sender, batch, event), "at": fmt.Sprintf("2024-03-1%d 08:00:00", event),
					})
				}
				if send(fmt.Sprint(batch), events) == nil {
					s.batches[sender].Add(1)
				}
			}
		})
	}
	return func() { cancel(); group.Wait() }
}

func (s *senders) post(key string, events []map[string]any) error {
	body, _ := json.Marshal(events)
	request, _ := http.NewRequest(http.MethodPost, s.server.url+api.Prefix+"/intake/logs/soak.http", strings.NewReader(string(body)))
	request.Header = http.Header{"Authorization": {"Bearer " + intakeConnection.Password}, "Idempotency-Key": {key}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusOK {
		return nil
	} else if response.StatusCode != http.StatusServiceUnavailable {
		s.server.t.Errorf("events were answered with %s, after which Fluentd would drop them", response.Status)
	}
	return errors.New(response.Status)
}

func (s *senders) forward(chunk string, events []map[string]any) error {
	var entries []any
	for _, event := range events {
		entries = append(entries, []any{0, event})
	}
	message, _ := msgp.AppendIntf(nil, []any{intakeConnection.Password + ".soak.forward", entries, map[string]any{"chunk": chunk}})
	conn, err := net.Dial("tcp", s.server.forward)
	if err != nil {
		return err
	}
	defer conn.Close()
	if _, err := conn.Write(message); err != nil {
		return err
	}
	return msgp.NewReader(conn).ReadMapStrIntf(map[string]any{})
}

// checkPushed wants each event that was acknowledged before a round, and none twice.
func (s *soak) checkPushed(acknowledged [2]int64) {
	if acknowledged == [2]int64{} {
		return
	}
	found := map[int64]bool{}
	for _, row := range s.project.Query(s.t, "SELECT id, pt FROM pushed WHERE pt > '0'") {
		id := int64(number(row[0]))
		require.False(s.t, found[id], "event %d is there twice", id)
		require.Equal(s.t, fmt.Sprint("2024031", id/2%batchEvents), row[1], "event %d", id)
		found[id] = true
	}
	for sender, batches := range acknowledged {
		for event := range batches * batchEvents {
			require.True(s.t, found[eventID(sender, 0, event)], "event %d was acknowledged, and is lost", eventID(sender, 0, event))
		}
	}
}

func (s *soak) awaitEmptySpool() {
	require.Eventually(s.t, func() bool {
		var status intakes.Status
		return json.Unmarshal(s.server.get(api.Prefix+"/connections/logs/intake"), &status) == nil && status.SpoolBytes == 0
	}, patience, 100*time.Millisecond, "loaded events are still in the spool")
}
