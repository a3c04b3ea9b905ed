package relational

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/puddle/v2"

	"github.com/maxsync/maxsync/engine/source/sqlsource"
	"github.com/maxsync/maxsync/fault"
)

// maxIdle is how long the pool keeps its connections open after it was last used.
const maxIdle = time.Minute

// Session is a driver's connection to one database.
type Session interface {
	Wire() *Wire
	// Reusable reports whether the session is still open, and its last statement left no unread result or changed setting.
	Reusable() bool
	Close()
}

// Pool is a connection pool for one server. Its size limits the connections to all of the server's databases together.
type Pool[S Session] struct {
	slots   *puddle.Pool[*slot[S]]
	connect func(ctx context.Context, database string) (S, error)
	idle    *time.Timer
}

// slot is one place in the pool. It holds an open session if database is set.
type slot[S Session] struct {
	database string
	session  S
}

func (s *slot[S]) empty() {
	if s.database != "" {
		s.session.Close()
		s.database = ""
	}
}

// NewPool returns an empty pool. A connection is opened only when it is first needed.
func NewPool[S Session](size int, connect func(ctx context.Context, database string) (S, error)) (*Pool[S], error) {
	slots, err := puddle.NewPool(&puddle.Config[*slot[S]]{
		Constructor: func(context.Context) (*slot[S], error) { return &slot[S]{}, nil },
		Destructor:  (*slot[S]).empty,
		MaxSize:     int32(size),
	})
	if err != nil {
		return nil, err
	}
	p := &Pool[S]{slots: slots, connect: connect}
	p.idle = time.AfterFunc(maxIdle, p.CloseIdle)
	return p, nil
}

// Use calls use with a session from the pool. It closes the session's socket if ctx ends, or if the server sends nothing for longer than
// readTimeout. A timeout is returned as sqlsource.ErrStalled.
func (p *Pool[S]) Use(ctx context.Context, database string, readTimeout time.Duration, use func(S) error) error {
	lease, err := p.slots.Acquire(ctx)
	if err != nil {
		return err
	}
	defer p.idle.Reset(maxIdle)
	defer lease.Release()
	held := lease.Value()
	if held.database != database {
		held.empty()
		connecting, cancel := context.WithTimeout(ctx, ConnectTimeout)
		defer cancel()
		if held.session, err = p.connect(connecting, database); err != nil {
			return err
		}
		held.database = database
	}
	wire := held.session.Wire()
	wire.SetReadTimeout(readTimeout)
	stop := context.AfterFunc(ctx, func() { _ = wire.Close() })
	err = use(held.session)
	if !stop() || !held.session.Reusable() {
		held.empty()
	}
	if err != nil && wire.Stalled() {
		return sqlsource.ErrStalled
	}
	return err
}

// CloseIdle closes the sessions that are not in use.
func (p *Pool[S]) CloseIdle() {
	for _, lease := range p.slots.AcquireAllIdle() {
		lease.Value().empty()
		lease.ReleaseUnused()
	}
}

// Close waits until no session is in use, and then closes all sessions.
func (p *Pool[S]) Close() error {
	p.idle.Stop()
	p.slots.Close()
	return nil
}

// RetryOnce runs a short step, and retries the step once after a transient error. The server may have closed all idle sessions, so the
// retry uses a new connection.
func (p *Pool[S]) RetryOnce(step func() error) error {
	err := step()
	if fault.IsTransient(err) && !errors.Is(err, sqlsource.ErrStalled) {
		p.CloseIdle()
		return step()
	}
	return err
}
