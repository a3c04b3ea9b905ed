package intake

import (
	"context"
	"crypto/rand"
	"crypto/sha512"
	"crypto/subtle"
	"crypto/tls"
	"encoding/hex"
	"errors"
	"os"
	"strings"
	"time"

	"github.com/tinylib/msgp/msgp"
)

const (
	// greetAfter is how long a new sender may speak first. One with a shared key waits for HELO, whereas most logging
	// libraries know no handshake, and would take HELO for a wrong ack.
	greetAfter = 100 * time.Millisecond
	// strangerTimeout is how long a sender has to show its secret.
	strangerTimeout = 5 * time.Minute
	// serverName must differ from the sender's own, or Fluentd takes the answer for an echo.
	serverName = "maxsync-intake"
	pingSize   = 6
)

var errWrongSecret = errors.New("neither the shared key nor the start of the tag is the secret of one intake connection")

func (s *session) greet(ctx context.Context) error {
	if secure, ok := s.conn.(*tls.Conn); ok {
		_ = s.conn.SetDeadline(time.Now().Add(ReadTimeout))
		if err := secure.HandshakeContext(ctx); err != nil {
			return err
		}
	}
	_ = s.conn.SetReadDeadline(time.Now().Add(greetAfter))
	if _, err := s.in.R.Peek(1); !errors.Is(err, os.ErrDeadlineExceeded) {
		return err
	}
	s.in.Reset(s.conn)
	s.nonce = []byte(rand.Text())
	helo := msgp.AppendMapHeader(msgp.AppendString(msgp.AppendArrayHeader(nil, 2), "HELO"), 3)
	helo = msgp.AppendBytes(msgp.AppendString(helo, "nonce"), s.nonce)
	helo = msgp.AppendBytes(msgp.AppendString(helo, "auth"), nil)
	_, err := s.conn.Write(msgp.AppendBool(msgp.AppendString(helo, "keepalive"), true))
	return err
}

// identify finds the sender's connection, by a PING or by the secret before the tag of its first message. It leaves a
// message to be read.
func (s *session) identify(ctx context.Context) error {
	if s.in.IsNil() {
		return s.in.ReadNil() // a heartbeat
	}
	count, first, err := s.peekFirstWord()
	if err != nil {
		return err
	}
	inlets, err := s.Inlets(ctx)
	if err != nil {
		return err
	}
	if count == pingSize && first == "PING" && s.nonce != nil {
		return s.shakeHands(inlets)
	}
	secret, _, _ := strings.Cut(first, ".")
	return s.admit(inlets, func(in Inlet) bool { return in.Accepts(secret) })
}

// peekFirstWord waits until an array's first element has arrived, and consumes nothing.
func (s *session) peekFirstWord() (count uint32, word string, err error) {
	for size := 1; size <= 2*maxWordBytes; size++ {
		data, err := s.in.R.Peek(max(size, s.in.Buffered()))
		if err != nil {
			return 0, "", err
		}
		var text []byte
		if count, data, err = msgp.ReadArrayHeaderBytes(data); err == nil {
			text, _, err = readText(data)
		}
		if err == nil {
			return count, string(text), nil
		} else if !errors.Is(err, msgp.ErrShortBytes) {
			break
		}
	}
	return 0, "", errNotAMessage
}

// admit refuses a secret that two connections share, since their rules may differ.
func (s *session) admit(inlets []Inlet, isOwn func(Inlet) bool) error {
	var own []Inlet
	for _, in := range inlets {
		if in.Connection.Password != "" && isOwn(in) {
			own = append(own, in)
		}
	}
	if len(own) != 1 {
		return errWrongSecret
	}
	s.inlet = own[0]
	return nil
}

func (s *session) shakeHands(inlets []Inlet) error {
	var ping [pingSize]string
	_, err := s.in.ReadArrayHeader()
	for i := 0; i < pingSize && err == nil; i++ {
		if s.in.IsNil() {
			err = s.in.ReadNil()
		} else {
			ping[i], err = s.readWord()
		}
	}
	if err != nil {
		return err
	}
	host, salt, digest := ping[1], ping[2], ping[3]
	sign := func(name string, in Inlet) string {
		sum := sha512.Sum512([]byte(salt + name + string(s.nonce) + in.Connection.Password))
		return hex.EncodeToString(sum[:])
	}
	refused := s.admit(inlets, func(in Inlet) bool { return subtle.ConstantTimeCompare([]byte(digest), []byte(sign(host, in))) == 1 })
	reason, proof := "shared_key mismatch", ""
	if refused == nil {
		reason, proof = "", sign(serverName, s.inlet)
	}
	pong := msgp.AppendBool(msgp.AppendString(msgp.AppendArrayHeader(nil, 5), "PONG"), refused == nil)
	_, err = s.conn.Write(msgp.AppendString(msgp.AppendString(msgp.AppendString(pong, reason), serverName), proof))
	return errors.Join(refused, err)
}
