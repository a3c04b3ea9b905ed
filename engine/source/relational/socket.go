package relational

import (
	"bufio"
	"net"
	"sync/atomic"
	"time"
)

const (
	// ConnectTimeout is how long signing in may take.
	ConnectTimeout = 20 * time.Second
	// wireBuffer spares most of the system calls that a driver's own few kilobytes would take.
	wireBuffer = 128 << 10
)

// Wire is a session's socket. It ends a silence by closing, since the drivers set its deadlines themselves.
type Wire struct {
	net.Conn
	buffer   *bufio.Reader
	silence  *time.Timer
	patience atomic.Int64
	stalled  atomic.Bool
}

// NewWire wraps a connection. Its first patience is ConnectTimeout.
func NewWire(conn net.Conn) *Wire {
	w := &Wire{Conn: conn, buffer: bufio.NewReaderSize(conn, wireBuffer)}
	w.silence = time.AfterFunc(ConnectTimeout, func() {
		w.stalled.Store(true)
		_ = conn.Close()
	})
	w.silence.Stop()
	w.SetPatience(ConnectTimeout)
	return w
}

// SetPatience says how long the server may be silent.
func (w *Wire) SetPatience(patience time.Duration) { w.patience.Store(int64(patience)) }

// Stalled reports whether the wire was closed for the server's silence.
func (w *Wire) Stalled() bool { return w.stalled.Load() }

func (w *Wire) Read(p []byte) (int, error) {
	if w.buffer.Buffered() == 0 {
		w.silence.Reset(time.Duration(w.patience.Load()))
		defer w.silence.Stop()
	}
	return w.buffer.Read(p)
}
