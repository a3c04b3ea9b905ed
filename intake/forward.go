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

// maxSenders limits how many Forward connections one server keeps open.
const maxSenders = 4096

// Forward serves Fluentd's Forward protocol. A sender's secret decides which intake connection its events belong to.
type Forward struct {
	// Inlets returns the intake connections as they are now.
	Inlets func(context.Context) ([]Inlet, error)
	Logger *slog.Logger
}

// Serve accepts senders until ctx ends. It then closes the listener, and returns once every sender has been disconnected.
func (f Forward) Serve(ctx context.Context, listener net.Listener) {
	var sessions sync.WaitGroup
	defer sessions.Wait()
	defer context.AfterFunc(ctx, func() { _ = listener.Close() })()
	room := make(chan struct{}, maxSenders)
	// Rate-limit the warnings, because a rejected sender reconnects immediately and would flood the log.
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
			if err := s.serve(ctx); !isCleanDisconnect(err) && ctx.Err() == nil && warnings.Allow() {
				f.Logger.Warn("a Forward sender was disconnected", "from", conn.RemoteAddr(), "connection", s.inlet.Connection.Name,
					"error", err)
			}
		})
	}
}

// isCleanDisconnect reports whether err only means that a sender or a health check closed its connection between two messages.
func isCleanDisconnect(err error) bool {
	return err == nil || errors.Is(err, io.EOF) || errors.Is(err, syscall.ECONNRESET) || errors.Is(err, syscall.EPIPE)
}
