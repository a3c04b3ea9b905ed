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
	// greetAfter is how long the server waits for a new sender to speak before it sends HELO. A sender with a shared key waits for
	// HELO. Most logging libraries have no handshake, send immediately, and would mistake HELO for a bad ack.
	greetAfter = 100 * time.Millisecond
	// authTimeout is how long a new sender has to present its secret.
	authTimeout = 5 * time.Minute
	// serverName is the hostname in the handshake's PONG. Fluentd rejects a PONG that has the sender's own hostname.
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

// identify authenticates a sender, and finds its intake connection. The secret comes in a PING, or as the first part of the tag of
// the first message, which identify leaves unread.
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

// peekFirstWord returns the length of the next MessagePack array, and its first element as text, without consuming them.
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

// admit binds the session to the one intake connection for which isOwn is true. It refuses a secret that two connections share,
// because their protect rules may differ.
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
