package intake

import (
	"bytes"
	"context"
	"encoding/json"
	"net"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/source/eventlog"
)

// counter is a Store that keeps nothing.
type counter struct{ events int }

func (c *counter) Append(_ context.Context, _ int64, batches ...*eventlog.Batch) error {
	for _, batch := range batches {
		c.events += batch.Len()
	}
	return nil
}

// script is a fake connection from a sender that sends some bytes and then disconnects.
type script struct {
	net.Conn
	said *bytes.Reader
}

func (s script) Read(into []byte) (int, error)  { return s.said.Read(into) }
func (script) Write(answer []byte) (int, error) { return len(answer), nil }
func (script) Close() error                     { return nil }
func (script) SetDeadline(time.Time) error      { return nil }
func (script) SetReadDeadline(time.Time) error  { return nil }

func FuzzForward(f *testing.F) {
	f.Add([]byte(pack(tag, 1, record{"a": []any{1.5, "x", nil, record{"password": true}}}, record{"chunk": "c"})))
	f.Add([]byte(pack(tag, pack(pack(pack(eventTime(time.Now()), record{}), record{"log": "a=1 password=2"})))))
	f.Add([]byte(pack(tag, zipped(entries(0, 3)), record{"compressed": "gzip"})))
	f.Add([]byte(pack(tag, entries(0, 3), record{"fluent_signal": 1})))
	f.Add([]byte(pack("PING", "host", "salt", "digest", "", "")))
	f.Fuzz(func(t *testing.T, said []byte) {
		in, count := inletAt("", protected...), &counter{}
		in.Store = count
		s := newSession(Forward{Inlets: func(context.Context) ([]Inlet, error) {
			return []Inlet{in}, nil
		}}, script{said: bytes.NewReader(said)})
		s.nonce = []byte("greeted")
		require.NotContains(t, s.serve(t.Context()).Error(), "panic")
		if !bytes.Contains(said, []byte(secret)) {
			require.Zero(t, count.events)
		}
	})
}

func FuzzRecord(f *testing.F) {
	f.Add([]byte(pack(record{"a": []any{1.5, "x\n", nil, -1, []byte("y"), time.Now()}}, eventTime(time.Now()))))
	f.Fuzz(func(t *testing.T, data []byte) {
		text, _, err := appendJSON(nil, data, 0)
		if err == nil && utf8.Valid(text) && !bytes.Contains(text, []byte("NaN")) && !bytes.Contains(text, []byte("Infinity")) {
			require.True(t, json.Valid(text), "%s", text)
		}
	})
}

func FuzzPost(f *testing.F) {
	for _, pair := range protectCases(f) {
		f.Add([]byte(pair[0]))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		scrubber := inletAt("", protected...).scrubber("t")
		require.NoError(t, split(body, "", func(event []byte) error {
			var fields map[string]any
			if clean, _ := scrubber.Scrub(event); json.Unmarshal(event, &fields) == nil && len(fields) > 0 {
				fields = nil
				require.NoError(t, json.Unmarshal(clean, &fields))
				require.NotContains(t, fields, "password")
			}
			return nil
		}))
	})
}
