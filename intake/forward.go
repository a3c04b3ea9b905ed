package intake

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"sync"
	"syscall"
	"time"

	"golang.org/x/time/rate"

	"github.com/maxsync/maxsync/fault/retry"
)

// maxSenders bounds the connections that one server holds.
const maxSenders = 4096

// Forward serves Fluentd's Forward protocol. A sender's secret tells which connection its events are for.
type Forward struct {
	// Inlets returns the intake connections as they are now.
	Inlets func(context.Context) ([]Inlet, error)
	Logger *slog.Logger
}

// Serve answers senders until ctx ends. It closes the listener, and returns once every sender has been let go.
func (f Forward) Serve(ctx context.Context, listener net.Listener) {
	var sessions sync.WaitGroup
	defer sessions.Wait()
	defer context.AfterFunc(ctx, func() { _ = listener.Close() })()
	room := make(chan struct{}, maxSenders)
	// A sender that is turned away comes back at once, and must not flood the log.
	warnings := rate.NewLimiter(1, 20)
	for ctx.Err() == nil {
		conn, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil {
			f.Logger.Warn("a Forward sender could not be accepted", "error", err)
			_ = retry.Sleep(ctx, time.Second)
			continue
		}
		select {
		case room <- struct{}{}:
		default:
			_ = conn.Close()
			continue
		}
		sessions.Go(func() {
			defer func() { <-room }()
			s := newSession(f, conn)
			if err := s.serve(ctx); !isGoodbye(err) && ctx.Err() == nil && warnings.Allow() {
				f.Logger.Warn("a Forward sender was disconnected", "from", conn.RemoteAddr(), "connection", s.inlet.Connection.Name, "error", err)
			}
		})
	}
}

// isGoodbye is true of the ways in which a sender, or a heartbeat, leaves between two messages.
func isGoodbye(err error) bool {
	return err == nil || errors.Is(err, io.EOF) || errors.Is(err, syscall.ECONNRESET) || errors.Is(err, syscall.EPIPE)
}
