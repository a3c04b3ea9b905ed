package intake

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/binary"
	"fmt"
	"io"
	"log/slog"
	"math"
	"net"
	"net/http/httptest"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	forward "github.com/IBM/fluent-forward-go/fluent/client"
	"github.com/IBM/fluent-forward-go/fluent/protocol"
	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/require"
	"github.com/tinylib/msgp/msgp"

	"github.com/maxsync/maxsync/engine/source/eventlog"
)

// server is a Forward server on loopback, with one intake connection that a test can edit.
type server struct {
	inlet   atomic.Pointer[Inlet]
	address *net.TCPAddr
	stop    func()
}

func serve(t *testing.T, in Inlet, secure *tls.Config) *server {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	s := &server{address: listener.Addr().(*net.TCPAddr)}
	if s.inlet.Store(&in); secure != nil {
		listener = tls.NewListener(listener, secure)
	}
	ctx, cancel := context.WithCancel(t.Context())
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		inlets := func(context.Context) ([]Inlet, error) { return []Inlet{*s.inlet.Load()}, nil }
		Forward{Inlets: inlets, Logger: slog.New(slog.NewTextHandler(t.Output(), nil))}.Serve(ctx, listener)
	}()
	s.stop = func() { cancel(); <-stopped }
	t.Cleanup(s.stop)
	return s
}

// client returns IBM's Forward client, which supports the handshake and every mode.
func (s *server) client(t *testing.T, key string, secure *tls.Config) (*forward.Client, error) {
	client := forward.New(forward.ConnectionOptions{
		Factory: &forward.ConnFactory{Address: s.address.String(),
			TLSConfig: secure}, RequireAck: true, AuthInfo: forward.AuthInfo{SharedKey: []byte(key)},
	})
	require.NoError(t, client.Connect())
	t.Cleanup(func() { _ = client.Disconnect() })
	return client, client.Handshake()
}

// raw is MessagePack that pack leaves as it is.
type raw []byte

func pack(values ...any) raw {
	out := msgp.AppendArrayHeader(nil, uint32(len(values)))
	for _, value := range values {
		if packed, isRaw := value.(raw); isRaw {
			out = append(out, packed...)
		} else {
			out, _ = msgp.AppendIntf(out, value)
		}
	}
	return out
}

type record = map[string]any

func eventTime(at time.Time) raw {
	return binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32([]byte{0xd7, 0}, uint32(at.Unix())), uint32(at.Nanosecond()))
}

func entries(from, to int) (packed []byte) {
	for n := from; n < to; n++ {
		packed = append(packed, pack(1710000000, record{"n": n})...)
	}
	return packed
}

// exchange sends messages as a sender with no handshake, and returns all that the server answers.
func (s *server) exchange(t *testing.T, messages ...raw) []byte {
	conn, err := net.DialTCP("tcp", nil, s.address)
	require.NoError(t, err)
	defer conn.Close()
	_, _ = conn.Write(slices.Concat(messages...))
	_ = conn.CloseWrite()
	answer, _ := io.ReadAll(conn)
	// On a busy machine the client may send so late that the server has already sent HELO.
	if bytes.Contains(answer, []byte("HELO")) {
		answer, _ = msgp.Skip(answer)
	}
	return answer
}

func ack(chunk string) []byte { return msgp.AppendMapStrStr(nil, map[string]string{"ack": chunk}) }

const tag = secret + ".t"

func TestALibraryWithASharedKeySendsInEveryMode(t *testing.T) {
	https := httptest.NewTLSServer(nil)
	https.Close()
	trusting := &tls.Config{RootCAs: x509.NewCertPool()}
	trusting.RootCAs.AddCert(https.Certificate())
	for _, sides := range [][2]*tls.Config{{}, {{Certificates: https.TLS.Certificates}, trusting}} {
		in := inletAt(t.TempDir(), "password")
		s := serve(t, in, sides[0])
		_, err := s.client(t, "another key", sides[1])
		require.Error(t, err)
		client, err := s.client(t, secret, sides[1])
		require.NoError(t, err)
		list := func(n int) protocol.EntryList {
			return protocol.EntryList{{Timestamp: protocol.EventTimeNow(), Record: record{"n": n, "password": "x"}}}
		}
		require.NoError(t, client.SendMessage("t", record{"n": 1}))
		require.NoError(t, client.SendMessageExt("t", record{"n": 2}))
		require.NoError(t, client.SendForward("t", list(3)))
		require.NoError(t, client.SendPacked("t", list(4)))
		require.NoError(t, client.SendCompressed("t", list(5)))
		require.Equal(t, []string{`{"n":1}`, `{"n":2}`, `{"n":3}`, `{"n":4}`, `{"n":5}`}, texts(stored(t, in, "t")))
	}
}

func TestARepeatedChunkIsAcknowledgedAfterARestartAndAddsNothing(t *testing.T) {
	dir, chunk := t.TempDir(), "YWJjZGVmZ2hpamtsbW5vcA==\n"
	message := pack(tag, string(slices.Concat(entries(0, 49), entries(0, 1))), record{"chunk": chunk, "size": 50})
	for range 2 {
		s := serve(t, inletAt(dir), nil)
		require.Equal(t, ack(chunk), s.exchange(t, message))
		s.stop()
	}
	all := texts(stored(t, inletAt(dir), "t"))
	require.Len(t, all, 50)
	require.Equal(t, all[0], all[49])
	// Fluent Bit's chunk id is a hash of the entries alone, so two tags can have the same id.
	serve(t, inletAt(dir), nil).exchange(t, pack(secret+".u", entries(0, 1), record{"chunk": chunk}))
	require.Len(t, stored(t, inletAt(dir), "u"), 1)
}

func TestEveryMemberOfAPackedChunkIsRead(t *testing.T) {
	encoder, err := zstd.NewWriter(nil)
	require.NoError(t, err)
	withZstd := func(text []byte) []byte { return encoder.EncodeAll(text, nil) }
	for name, compress := range map[string]func([]byte) []byte{"gzip": zipped, "zstd": withZstd} {
		in := inletAt(t.TempDir())
		s, members := serve(t, in, nil), slices.Concat(compress(entries(0, 2)), compress(entries(2, 5)), compress(entries(5, 9)))
		options := record{"chunk": "c", "compressed": name, "size": 9}
		require.Empty(t, s.exchange(t, pack(tag, members[:len(members)-5], options)))
		require.Empty(t, stored(t, in, "t"))
		require.Equal(t, ack("c"), s.exchange(t, pack(tag, members, options)))
		require.Len(t, stored(t, in, "t"), 9)
	}
}

func TestEachEntryKeepsItsOwnTime(t *testing.T) {
	in := inletAt(t.TempDir())
	want := []time.Time{time.Unix(1710000001, 0), time.Unix(1710000002, 5), time.Unix(1710000003, 7), time.Unix(1710000004, 9)}
	serve(t, in, nil).exchange(t,
		pack(tag, pack(pack(1710000001, record{}), pack(eventTime(want[1]), record{}),
			pack(pack(eventTime(want[2]), record{"m": 1}), record{}))),
		raw{0xc0}, pack(tag, pack(eventTime(want[3]), record{}), record{}), pack(tag, 0, record{}))
	events := stored(t, in, "t")
	require.Len(t, events, 5)
	for i, at := range want {
		require.Equal(t, eventlog.Event{Time: at, Text: []byte("{}")}, events[i])
	}
	require.True(t, events[4].Time.After(want[3]), "a time of 0 is that of arrival")
}

func TestValuesAreStoredExactlyAndAnOddEntryStopsNoOthers(t *testing.T) {
	in := inletAt(t.TempDir())
	values := []any{
		uint64(math.MaxUint64), int64(math.MinInt64), 0.1, float32(0.1), 5.0, 1e300, nil, true, []byte("中\"\n"), "\xff",
		math.NaN(),
	}
	deep := raw(append(bytes.Repeat([]byte{0x91}, 200), 1))
	answer := serve(t, in, nil).exchange(t, pack(tag, pack(
		pack(1, record{"v": values}), pack(1, raw{0x81, 7, 0xd4, 9, 0}), pack(1, deep), pack("noon",
			record{"n": 1}), pack(1710000000000, record{}),
		raw{5}, pack(1, raw{0x81, 7, 8}),
	), record{"chunk": "c"}))
	require.Equal(t, ack("c"), answer)
	var got []string
	for _, event := range stored(t, in, "t") {
		got = append(got, fmt.Sprint(event.Flaw, " ", string(event.Text)))
	}
	require.Equal(t, []string{
		`0 {"v":[18446744073709551615,-9223372036854775808,0.1,0.1,5.00,1e+300,null,true,"中\"\u000a","` + "\xff" + `",NaN]}`,
		"4 ", "2 ", `4 {"n":1}`, "4 {}", "4 ", `0 {"7":8}`,
	}, got)
}

func TestASenderFollowsEditsOfItsConnection(t *testing.T) {
	in := inletAt(t.TempDir())
	s := serve(t, in, nil)
	client, err := s.client(t, secret, nil)
	require.NoError(t, err)
	require.NoError(t, client.SendMessage("t", record{"phone": 1}))
	s.inlet.Store(new(inletAt(in.Connection.Spool, "phone")))
	require.NoError(t, client.SendMessage("t", record{"phone": 2}))
	in.Connection.Password = "a new secret"
	s.inlet.Store(&in)
	require.Error(t, client.SendMessage("t", record{"phone": 3}))
	require.Equal(t, []string{`{"phone":1}`, `{}`}, texts(stored(t, in, "t")))
}

func TestAFullSpoolGivesNoAck(t *testing.T) {
	in := inletAt(t.TempDir())
	in.Connection.MaxSpoolMB = 1
	s := serve(t, in, nil)
	var noise []byte
	for range 60_000 {
		noise = append(noise, pack(1, record{"id": rand.Text()})...)
	}
	require.Equal(t, ack("a"), s.exchange(t, pack(tag, noise, record{"chunk": "a"})))
	require.Empty(t, s.exchange(t, pack(tag, entries(0, 1), record{"chunk": "b"})))
	require.Len(t, stored(t, in, "t"), 60_000)
}
