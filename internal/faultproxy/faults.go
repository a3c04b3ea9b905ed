package faultproxy

import (
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"testing/iotest"
	"time"

	"golang.org/x/time/rate"
)

// Fault is an injected failure. It handles a request in place of the proxy's normal forwarding.
type Fault func(Exchange)

// Exchange is one intercepted HTTP request with its response writer.
type Exchange struct {
	Writer  http.ResponseWriter
	Request *http.Request
	proxy   *HTTP
}

// forward passes the request to the server, and its reply back.
func (e Exchange) forward() { e.proxy.forward.ServeHTTP(e.Writer, e.Request) }

// Record forwards the request to the server and returns the reply, without sending it to the client.
func (e Exchange) Record() *httptest.ResponseRecorder {
	reply := httptest.NewRecorder()
	e.proxy.forward.ServeHTTP(reply, e.Request)
	return reply
}

// hangUp closes the client's connection without a response.
func hangUp() { panic(http.ErrAbortHandler) }

// transientFaults are failures that a client should survive by retrying. None of them involves a stall.
func transientFaults() []Fault {
	return []Fault{Throttle(), ServerError(), CutRequest(100), CutReply(100), DropReply()}
}

// Answer returns a fault that replies with a status and a body, without forwarding the request.
func Answer(status int, body string) Fault {
	return func(e Exchange) {
		e.Writer.Header().Set("Connection", "close") // or the reply would wait for more of the request's body
		e.Writer.Header().Set("x-odps-request-id", "injected")
		e.Writer.WriteHeader(status)
		_, _ = io.WriteString(e.Writer, body)
	}
}

// Refuse returns a fault that replies with a MaxCompute error code, without forwarding the request.
func Refuse(status int, code, message string) Fault {
	return Answer(status, fmt.Sprintf(`{"Code":%q,"Message":%q}`, code, message))
}

// Throttle returns a fault that replies 429 FlowExceeded, as MaxCompute does when a quota is exceeded.
func Throttle() Fault {
	return Refuse(http.StatusTooManyRequests, "FlowExceeded", "Your flow quota is exceeded.")
}

// ServerError answers 500.
func ServerError() Fault {
	return Refuse(http.StatusInternalServerError, "InternalServerError", "Service internal error.")
}

// CutRequest cuts the connection after this much of the request's body, or at its end. The server never sees a whole request.
func CutRequest(bytes int64) Fault {
	return func(e Exchange) {
		if e.Request.ContentLength != 0 {
			if e.Request.ContentLength > 0 {
				e.Request.ContentLength = -1
			}
			e.Request.Body = io.NopCloser(io.MultiReader(io.LimitReader(e.Request.Body, bytes), iotest.ErrReader(io.ErrUnexpectedEOF)))
			e.Record()
		}
		hangUp()
	}
}

// CutReply lets the server do the work, then cuts the connection after this much of the reply's body, or at its end.
func CutReply(bytes int64) Fault {
	return func(e Exchange) {
		reply := e.Record()
		maps.Copy(e.Writer.Header(), reply.Header())
		e.Writer.WriteHeader(reply.Code)
		_, _ = io.CopyN(e.Writer, reply.Body, bytes)
		_ = http.NewResponseController(e.Writer).Flush()
		hangUp()
	}
}

// DropReply lets the server do the work, then cuts the connection.
func DropReply() Fault { return After(func(*http.Request) { hangUp() }) }

// Stall returns a fault that neither forwards the request nor replies.
func Stall() Fault {
	return func(e Exchange) {
		select {
		case <-e.Request.Context().Done():
		case <-e.proxy.closing:
		case <-time.After(2 * time.Minute): // net/http does not notice a disconnect while the request body is unread
		}
		hangUp()
	}
}

// Before calls hook, then forwards the request.
func Before(hook func(*http.Request)) Fault {
	return func(e Exchange) {
		hook(e.Request)
		e.forward()
	}
}

// After returns a fault that calls hook after the server has handled the request, and before the client gets the reply.
func After(hook func(*http.Request)) Fault {
	return func(e Exchange) {
		reply := e.Record()
		hook(e.Request)
		maps.Copy(e.Writer.Header(), reply.Header())
		e.Writer.WriteHeader(reply.Code)
		_, _ = reply.Body.WriteTo(e.Writer)
	}
}

// slowBody is a request's body, read no faster than a rate.
type slowBody struct {
	io.ReadCloser
	ctx     context.Context
	limiter *rate.Limiter
}

func newSlowBody(r *http.Request, bytesPerSecond int) io.ReadCloser {
	// A burst of 20 ms makes up for late wake-ups on a busy machine.
	return slowBody{r.Body, r.Context(), rate.NewLimiter(rate.Limit(bytesPerSecond), bytesPerSecond/50+1)}
}

func (b slowBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p[:min(len(p), b.limiter.Burst())])
	if waitErr := b.limiter.WaitN(b.ctx, n); waitErr != nil {
		return 0, waitErr
	}
	return n, err
}
