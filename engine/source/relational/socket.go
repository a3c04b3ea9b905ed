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
	// wireBuffer is the size of the read buffer. The drivers' own buffers are a few kilobytes, which takes many more system calls.
	wireBuffer = 128 << 10
)

// Wire is a session's socket, with a read buffer and a read timeout. At the timeout it closes the socket. It cannot use the socket's
// deadline, because the drivers set that themselves.
type Wire struct {
	net.Conn
	buffer      *bufio.Reader
	silence     *time.Timer
	readTimeout atomic.Int64
	stalled     atomic.Bool
}

// NewWire wraps a connection. Its read timeout starts as ConnectTimeout.
func NewWire(conn net.Conn) *Wire {
	w := &Wire{Conn: conn, buffer: bufio.NewReaderSize(conn, wireBuffer)}
	w.silence = time.AfterFunc(ConnectTimeout, func() {
		w.stalled.Store(true)
		_ = conn.Close()
	})
	w.silence.Stop()
	w.SetReadTimeout(ConnectTimeout)
	return w
}

// SetReadTimeout sets how long the server may send nothing.
func (w *Wire) SetReadTimeout(readTimeout time.Duration) { w.readTimeout.Store(int64(readTimeout)) }

// Stalled reports whether the socket was closed because of the read timeout.
func (w *Wire) Stalled() bool { return w.stalled.Load() }

func (w *Wire) Read(p []byte) (int, error) {
	if w.buffer.Buffered() == 0 {
		w.silence.Reset(time.Duration(w.readTimeout.Load()))
		defer w.silence.Stop()
	}
	return w.buffer.Read(p)
}
