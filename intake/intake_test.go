package intake

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/maxsync/maxsync/engine/source/eventlog"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

const secret = "0123456789abcdefSECRET"

func inletAt(dir string, protect ...string) Inlet {
	connection := spec.Connection{Name: "events", Type: spec.Intake, Password: secret, Spool: dir, Protect: protect}
	return Inlet{Connection: connection.WithDefaults(), Store: eventlog.Open(dir)}
}

func stored(t *testing.T, in Inlet, tag string) (events []eventlog.Event) {
	spool := eventlog.Open(in.Connection.Spool)
	segments, err := spool.Seal(t.Context(), tag)
	require.NoError(t, err)
	for _, segment := range segments {
		require.NoError(t, spool.Read(t.Context(), segment, func(event eventlog.Event) error {
			event.Text = bytes.Clone(event.Text)
			events = append(events, event)
			return nil
		}))
	}
	return events
}

func texts(events []eventlog.Event) (all []string) {
	for _, event := range events {
		all = append(all, string(event.Text))
	}
	return all
}

func zipped(text []byte) []byte {
	var packed bytes.Buffer
	out, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, _ = out.Write(text)
	_ = out.Close()
	return packed.Bytes()
}

func TestABodyIsDividedIntoItsEvents(t *testing.T) {
	for body, want := range map[string][]string{
		"\ufeff{\"a\":1}\r\n\n{\"a\":2}":   {`{"a":1}`, `{"a":2}`},
		"[\n {\"a\":1},\n \"a line\", 5 ]": {`{"a":1}`, "a line", "5"},
		"{\n \"a\": 1\n}\n":                {"{\n \"a\": 1\n}"},
		"[INFO] one\n[WARN] two\n":         {"[INFO] one", "[WARN] two"},
		"[]":                               nil,
		"":                                 nil,
	} {
		in := inletAt(t.TempDir())
		receipt, err := in.Receive(t.Context(), Post{Tag: "t", Body: strings.NewReader(body)})
		require.NoError(t, err)
		require.Equal(t, Receipt{Events: len(want)}, receipt)
		require.Equal(t, want, texts(stored(t, in, "t")))
	}
}

func TestARequestIsStoredWholeOrNotAtAll(t *testing.T) {
	in, lines := inletAt(t.TempDir()), []byte("{\"a\":1}\n{\"a\":2}\n")
	bomb := bytes.Repeat(zipped(make([]byte, 1<<20)), MaxBatchBytes>>20+1)
	for kind, post := range map[fault.Kind][]Post{
		fault.Transient: {{Body: io.MultiReader(bytes.NewReader(lines), iotest.ErrReader(io.ErrUnexpectedEOF))}},
		fault.TooMany:   {{ContentEncoding: "gzip", Body: bytes.NewReader(bomb)}, {Length: MaxBatchBytes + 1}},
		fault.Invalid: {
			{ContentEncoding: "gzip", Body: bytes.NewReader(zipped(lines)[:25])},
			{ContentEncoding: "br", Body: bytes.NewReader(lines)},
			{ContentType: "application/json", Body: strings.NewReader(`[{"a":1},{"a":`)},
		},
	} {
		for _, post := range post {
			post.Tag = "t"
			_, err := in.Receive(t.Context(), post)
			require.Equal(t, kind, fault.From(err).Kind, err)
		}
	}
	require.Empty(t, stored(t, in, "t"))
}

func TestAnEventPastTheLimitsStopsNoOthers(t *testing.T) {
	in := inletAt(t.TempDir())
	nested := func(depth int) string { return strings.Repeat(`{"a":`, depth) + "1" + strings.Repeat("}", depth) }
	lines := []string{strings.Repeat("x", eventlog.MaxEventBytes+1), nested(101), nested(100), `{"a":"` + strings.Repeat("{", 200) + `"}`}
	_, err := in.Receive(t.Context(), Post{Tag: "t", Body: strings.NewReader(strings.Join(lines, "\n"))})
	require.NoError(t, err)
	events := stored(t, in, "t")
	require.Equal(t, []string{"", "", lines[2], lines[3]}, texts(events))
	require.Equal(t, []eventlog.Flaw{eventlog.TooLong, eventlog.TooDeep}, []eventlog.Flaw{events[0].Flaw, events[1].Flaw})
}

var protected = []string{"*password*", "id_card", "cookie", "remote_user", "user.phone"}

func protectCases(t testing.TB) (cases [][2]string) {
	data, err := os.ReadFile("testdata/protect.yaml")
	require.NoError(t, err)
	require.NoError(t, yaml.Unmarshal(data, &cases))
	return cases
}

func TestProtectedFieldsNeverReachTheSpool(t *testing.T) {
	in := inletAt(t.TempDir(), protected...)
	var sent, want []string
	for _, pair := range protectCases(t) {
		sent, want = append(sent, pair[0]), append(want, pair[1])
	}
	_, err := in.Receive(t.Context(), Post{Tag: "t", Body: strings.NewReader(strings.Join(sent, "\n"))})
	require.NoError(t, err)
	require.Equal(t, want, texts(stored(t, in, "t")))
}
