package maxcompute

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/maxsync/maxsync/fault"
)

var errStalled = errors.New("no byte moved before the deadline")

// watchdog cancels a request when no bytes move for too long. Its timer runs only while waiting for the network, so a long block,
// a slow source or a slow consumer does not trigger it.
type watchdog struct {
	parent, ctx context.Context
	cancel      context.CancelCauseFunc
	timer       *time.Timer
	timeout     time.Duration
	host        string
}

func newWatchdog(parent context.Context, timeout time.Duration) *watchdog {
	ctx, cancel := context.WithCancelCause(parent)
	timer := time.AfterFunc(timeout, func() { cancel(errStalled) })
	return &watchdog{parent: parent, ctx: ctx, cancel: cancel, timer: timer, timeout: timeout}
}

func (w *watchdog) stop() {
	w.timer.Stop()
	w.cancel(nil)
}

// explain turns an error of the transport into a fault, or into the context's error if the caller gave up.
func (w *watchdog) explain(err error) error {
	if w.parent.Err() != nil {
		return w.parent.Err()
	}
	if errors.Is(context.Cause(w.ctx), errStalled) {
		return fault.New(fault.Network, "%s stopped answering.", w.host).WithCause(errStalled).
			WithFix("If this goes on, ask your network admin about the route to MaxCompute.")
	}
	return networkFault(w.host, err)
}

type requestBody struct {
	io.Reader
	watch *watchdog
}

func (b requestBody) Read(p []byte) (int, error) {
	b.watch.timer.Stop()
	defer b.watch.timer.Reset(b.watch.timeout)
	return b.Reader.Read(p)
}

// WriteTo lets the body use its own WriteTo method, and runs the watchdog during each write.
func (b requestBody) WriteTo(w io.Writer) (int64, error) {
	b.watch.timer.Stop()
	defer b.watch.timer.Reset(b.watch.timeout)
	return io.Copy(watchedWriter{w, b.watch}, b.Reader)
}

type watchedWriter struct {
	io.Writer
	watch *watchdog
}

func (w watchedWriter) Write(p []byte) (int, error) {
	w.watch.timer.Reset(w.watch.timeout)
	defer w.watch.timer.Stop()
	return w.Writer.Write(p)
}

type replyBody struct {
	io.ReadCloser
	watch *watchdog
}

func (b replyBody) Read(p []byte) (int, error) {
	b.watch.timer.Reset(b.watch.timeout)
	defer b.watch.timer.Stop()
	n, err := b.ReadCloser.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = b.watch.explain(err)
	}
	return n, err
}

func (b replyBody) Close() error {
	defer b.watch.stop()
	return b.ReadCloser.Close()
}
