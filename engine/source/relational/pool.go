package relational

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/puddle/v2"

	"github.com/maxsync/maxsync/engine/source/sqlsource"
	"github.com/maxsync/maxsync/fault"
)

// maxIdle is how long connections stay open after the last use of any.
const maxIdle = time.Minute

// Session is a driver's connection to one database.
type Session interface {
	Wire() *Wire
	// Reusable reports whether the session is open, and as it was before its last statement.
	Reusable() bool
	Close()
}

// Pool holds sessions to any of a server's databases, under one cap.
type Pool[S Session] struct {
	slots   *puddle.Pool[*slot[S]]
	connect func(ctx context.Context, database string) (S, error)
	idle    *time.Timer
}

// slot is the right to one connection. It has a session if database is set.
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

// NewPool connects only when there is something to ask.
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

// Use lends a session. Its wire is closed if the context ends, or if the server is silent for longer than patience; the
// error is then the context's, or sqlsource.ErrStalled.
func (p *Pool[S]) Use(ctx context.Context, database string, patience time.Duration, use func(S) error) error {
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
	wire.SetPatience(patience)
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

// Close waits for the sessions in use.
func (p *Pool[S]) Close() error {
	p.idle.Stop()
	p.slots.Close()
	return nil
}

// Again runs a short step, and once more if it was cut. The server may have closed the idle sessions, so none is reused.
func (p *Pool[S]) Again(step func() error) error {
	err := step()
	if fault.IsTransient(err) && !errors.Is(err, sqlsource.ErrStalled) {
		p.CloseIdle()
		return step()
	}
	return err
}
