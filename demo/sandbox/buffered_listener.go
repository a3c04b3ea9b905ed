package sandbox

import (
	"bufio"
	"net"
)

// bufferedListener gives each connection a large read buffer, to save system calls. With net/http's own 4 KiB buffer, each piece of a
// streamed block takes two or three system calls.
type bufferedListener struct{ net.Listener }

type bufferedConn struct {
	*net.TCPConn
	in *bufio.Reader
}

func (l bufferedListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return bufferedConn{conn.(*net.TCPConn), bufio.NewReaderSize(conn, 128<<10)}, nil
}

func (c bufferedConn) Read(into []byte) (int, error) { return c.in.Read(into) }
