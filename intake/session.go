package intake

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"time"

	"github.com/tinylib/msgp/msgp"

	"github.com/maxsync/maxsync/engine/source/drivers"
	"github.com/maxsync/maxsync/engine/source/eventlog"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/fault/retry"
)

const (
	// groupBytes is how much of the messages that have already arrived a session stores with one sync.
	groupBytes = 1 << 20
	// maxWordBytes bounds a tag, and each part of a handshake: all that is read from a sender who is not yet known.
	maxWordBytes = 1024
)

// session is one sender's connection.
type session struct {
	Forward
	conn net.Conn
	in   *msgp.Reader
	// nonce is set once the sender has been greeted.
	nonce []byte
	// inlet has no Store until the sender has shown its secret.
	inlet Inlet
	// routes holds what each tag, as it is sent, stands for.
	routes map[string]route

	message bytes.Buffer
	scratch []byte
	// batches and acks are those of the messages that have been read and not yet stored.
	batches []*eventlog.Batch
	acks    []byte
	size    int
}

type route struct {
	tag      string
	scrubber *drivers.Scrubber
}

func newSession(f Forward, conn net.Conn) *session {
	return &session{Forward: f, conn: conn, in: msgp.NewReaderSize(conn, 64<<10), routes: map[string]route{}}
}

func (s *session) serve(ctx context.Context) (err error) {
	defer s.conn.Close()
	defer context.AfterFunc(ctx, func() { _ = s.conn.Close() })()
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	err = s.greet(ctx)
	strangerUntil := time.Now().Add(strangerTimeout)
	for err == nil {
		// A known sender may stay idle. TCP's keep-alive finds one that has gone.
		var idle time.Time
		if s.inlet.Store == nil {
			idle = strangerUntil
		}
		_ = s.conn.SetDeadline(idle)
		if _, err = s.in.R.Peek(1); err == nil && s.inlet.Store == nil {
			err = s.identify(ctx)
		} else if err == nil {
			err = s.takeGroup(ctx)
		}
	}
	return err
}

// takeGroup stores the messages that have arrived, and acknowledges them.
func (s *session) takeGroup(ctx context.Context) error {
	release, err := takeTurn(ctx, ReadTimeout)
	if err != nil {
		return err
	}
	defer release()
	_ = s.conn.SetDeadline(time.Now().Add(ReadTimeout))
	err = s.refresh(ctx)
	for more := err == nil; more; more = err == nil && s.in.Buffered() > 0 && s.size < groupBytes {
		err = s.readMessage()
	}
	// The messages before a bad one are whole, and a sender that asks for no acks will not send them again.
	return cmp.Or(s.flush(ctx), err)
}

// refresh follows an edit of the connection, and lets go of a sender whose secret is no longer its own.
func (s *session) refresh(ctx context.Context) error {
	inlets, err := s.Inlets(ctx)
	if err != nil {
		return err
	}
	was := s.inlet.Connection
	at := slices.IndexFunc(inlets, func(in Inlet) bool { return in.Connection.Spool == was.Spool && in.Connection.Password == was.Password })
	if at < 0 {
		return errWrongSecret
	}
	if s.inlet = inlets[at]; !slices.Equal(s.inlet.Connection.Protect, was.Protect) || len(s.routes) > eventlog.MaxTags {
		clear(s.routes)
	}
	return nil
}

func (s *session) readMessage() error {
	if s.in.IsNil() {
		return s.in.ReadNil() // a heartbeat
	}
	count, err := s.in.ReadArrayHeader()
	if err != nil || count < 2 || count > 4 {
		return errNotAMessage
	}
	tag, err := s.readWord()
	if err != nil {
		return err
	}
	if s.message.Cap() > 4*groupBytes {
		s.message = bytes.Buffer{}
	}
	s.message.Reset()
	for range count - 1 {
		if _, err := s.in.CopyNext(bounded{&s.message}); err != nil {
			return fmt.Errorf("a message is cut short or malformed: %v", err) //nolint:errorlint // io.EOF must not pass for a goodbye
		}
	}
	m, err := parseMessage(s.message.Bytes(), count-1)
	if err != nil {
		return err
	}
	return s.gather(s.routeOf(tag), m)
}

// bounded refuses to hold more than one batch may be.
type bounded struct{ to *bytes.Buffer }

func (b bounded) Write(data []byte) (int, error) {
	if b.to.Len()+len(data) > MaxBatchBytes {
		return 0, errTooLarge()
	}
	return b.to.Write(data)
}

func (s *session) readWord() (string, error) {
	kind, err := s.in.NextType()
	var size uint32
	if kind == msgp.BinType {
		size, err = s.in.ReadBytesHeader()
	} else if err == nil {
		size, err = s.in.ReadStringHeader()
	}
	if err != nil || size > maxWordBytes {
		return "", errNotAMessage
	}
	word := make([]byte, size)
	if _, err := io.ReadFull(s.in, word); err != nil {
		return "", errNotAMessage
	}
	return string(word), nil
}

// routeOf mends a tag that is not allowed. The protocol has no way to refuse it, and Fluentd would send it for days.
func (s *session) routeOf(sent string) route {
	found, known := s.routes[sent]
	if !known {
		found.tag = spec.NearestTag(strings.TrimPrefix(sent, s.inlet.Connection.Password+"."))
		found.scrubber = s.inlet.scrubber(found.tag)
		s.routes[sent] = found
	}
	return found
}

func (s *session) gather(to route, m message) error {
	if m.isSignal {
		return errors.New("metrics and traces are not taken: send only logs to this output")
	}
	batch := &eventlog.Batch{Tag: to.tag}
	if m.chunk != nil {
		batch.ID = eventlog.NewID(m.chunk)
	}
	batch.Grow(len(m.entries) + len(m.entries)/2)
	if err := m.eachEvent(&s.scratch, func(event eventlog.Event) error { return add(batch, to.scrubber, event) }); err != nil {
		return err
	}
	if s.batches, s.size = append(s.batches, batch), s.size+batch.Size(); m.chunk != nil {
		s.acks = append(msgp.AppendString(msgp.AppendMapHeader(s.acks, 1), "ack"), m.chunk...)
	}
	return nil
}

// flush waits a while for room in a full spool, which holds back a sender that would not notice a missing ack.
func (s *session) flush(ctx context.Context) error {
	batches, acks := s.batches, s.acks
	if s.batches, s.acks, s.size = nil, nil, 0; len(batches) == 0 {
		return nil
	}
	began := time.Now()
	err := retry.Policy{
		Backoff: retry.Backoff{First: time.Second, Max: time.Second},
		If: func(err error) bool {
			return fault.From(err).Code == eventlog.Full && len(acks) == 0 && time.Since(began) < ReadTimeout
		},
	}.Do(ctx, func() error { return s.inlet.store(ctx, batches...) })
	if err != nil || len(acks) == 0 {
		return err
	}
	_ = s.conn.SetDeadline(time.Now().Add(ReadTimeout))
	_, err = s.conn.Write(acks)
	return err
}
