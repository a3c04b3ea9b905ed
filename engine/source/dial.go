package source

import (
	"context"
	"errors"
	"io"
	"net"
	"time"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// Dial opens a socket to a database's host:port, through the connection's SSH bastion if it has one. Every driver must use Dial,
// and must not resolve the host name first, since only the bastion may know it. The socket supports deadlines, but may not be a
// *net.TCPConn. An error at the bastion is returned as a fault.
func Dial(ctx context.Context, connection spec.Connection, address string) (net.Conn, error) {
	if connection.SSH.IsZero() {
		return new(net.Dialer).DialContext(ctx, "tcp", address)
	}
	through, err := bastions.acquire(ctx, connection.SSH)
	if err != nil {
		return nil, err
	}
	channel, err := through.client.DialContext(ctx, "tcp", address)
	if err != nil {
		bastions.release(through)
		return nil, Fault(ctx, err, func() *fault.Error { return notForwarded(connection.SSH, address, err) })
	}
	// Relay through a net.Pipe, because an SSH channel does not support deadlines.
	near, far := net.Pipe()
	go func() {
		_, _ = io.Copy(far, channel)
		_ = far.Close()
	}()
	go func() {
		_, _ = io.Copy(channel, far)
		_ = channel.Close()
		bastions.release(through)
	}()
	return forwarded{near, remoteAddress(address)}, nil
}

// forwarded is a socket through a bastion. Its RemoteAddr is the database's address, which a driver dials again to cancel a
// query.
type forwarded struct {
	net.Conn
	remote remoteAddress
}

// Read and Write return a *net.OpError once the pipe is closed, because that is how drivers recognise a lost connection.
func (f forwarded) Read(p []byte) (int, error) {
	n, err := f.Conn.Read(p)
	return n, f.socketError("read", err)
}

func (f forwarded) Write(p []byte) (int, error) {
	n, err := f.Conn.Write(p)
	return n, f.socketError("write", err)
}

func (f forwarded) socketError(operation string, err error) error {
	if errors.Is(err, io.ErrClosedPipe) {
		return &net.OpError{Op: operation, Net: "tcp", Addr: f.remote, Err: net.ErrClosed}
	}
	return err
}

func (f forwarded) SetDeadline(t time.Time) error {
	return errors.Join(f.SetReadDeadline(t), f.SetWriteDeadline(t))
}

func (f forwarded) SetReadDeadline(t time.Time) error {
	return f.socketError("set", f.Conn.SetReadDeadline(t))
}

func (f forwarded) SetWriteDeadline(t time.Time) error {
	return f.socketError("set", f.Conn.SetWriteDeadline(t))
}

func (f forwarded) RemoteAddr() net.Addr { return f.remote }

type remoteAddress string

func (remoteAddress) Network() string  { return "tcp" }
func (a remoteAddress) String() string { return string(a) }
