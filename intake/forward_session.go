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
	// groupBytes limits a group commit: messages that have already arrived are stored with one disk sync, up to this size.
	groupBytes = 1 << 20
	// maxWordBytes limits a tag and each field of a handshake, which are all that is read before a sender is authenticated.
	maxWordBytes = 1024
)

// session is one Forward sender's TCP connection.
type session struct {
	Forward
	conn net.Conn
	in   *msgp.Reader
	// nonce is set once HELO has been sent.
	nonce []byte
	// inlet is zero until the sender has been authenticated.
	inlet Inlet
	// routes caches, for each tag as it is sent, the tag to store and the scrubber that removes protected fields.
	routes map[string]route

	message bytes.Buffer
	scratch []byte
	// batches and acks belong to the messages that have been read and not yet stored.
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
	authDeadline := time.Now().Add(authTimeout)
	for err == nil {
		// An authenticated sender may stay idle without limit. TCP keep-alive detects one that has gone.
		var idle time.Time
		if s.inlet.Store == nil {
			idle = authDeadline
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
	release, err := acquireBatchSlot(ctx, ReadTimeout)
	if err != nil {
		return err
	}
	defer release()
	_ = s.conn.SetDeadline(time.Now().Add(ReadTimeout))
	err = s.refresh(ctx)
	for more := err == nil; more; more = err == nil && s.in.Buffered() > 0 && s.size < groupBytes {
		err = s.readMessage()
	}
	// Store the good messages that came before a bad one, because a sender that does not ask for acks will not send them again.
	return cmp.Or(s.flush(ctx), err)
}

// refresh reloads the intake connection in case it was edited, and disconnects the sender if the secret has been changed.
func (s *session) refresh(ctx context.Context) error {
	inlets, err := s.Inlets(ctx)
	if err != nil {
		return err
	}
	was := s.inlet.Connection
	at := slices.IndexFunc(inlets, func(in Inlet) bool {
		return in.Connection.Spool == was.Spool && in.Connection.Password == was.Password
	})
	if at < 0 {
		return errWrongSecret
	}
	s.inlet = inlets[at]
	if !slices.Equal(s.inlet.Connection.Protect, was.Protect) || len(s.routes) > eventlog.MaxTags {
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
			return fmt.Errorf("a message is cut short or malformed: %v",
				err) //nolint:errorlint // a wrapped io.EOF would look like a clean disconnect
		}
	}
	m, err := parseMessage(s.message.Bytes(), count-1)
	if err != nil {
		return err
	}
	return s.gather(s.routeOf(tag), m)
}

// bounded is a writer to a buffer that fails once the buffer would exceed MaxBatchBytes.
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

// routeOf replaces an invalid tag with the nearest valid one. The protocol cannot refuse a message, and Fluentd would retry it for
// days.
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
	s.batches, s.size = append(s.batches, batch), s.size+batch.Size()
	if m.chunk != nil {
		s.acks = append(msgp.AppendString(msgp.AppendMapHeader(s.acks, 1), "ack"), m.chunk...)
	}
	return nil
}

// flush stores the pending batches, and then acknowledges them. If the spool is full and the sender asked for no acks, flush waits
// for room, because such a sender would not notice that its events were dropped.
func (s *session) flush(ctx context.Context) error {
	batches, acks := s.batches, s.acks
	s.batches, s.acks, s.size = nil, nil, 0
	if len(batches) == 0 {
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
