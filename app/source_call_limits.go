package app

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

// Every call to a source outside a run, such as a preview or a connection test, goes through this file. Such calls therefore
// count against the connection's max_connections, as runs do.

const (
	askTimeout = time.Minute
	// maxConcurrentCalls is how many calls from pages and the API one process makes to one connection at a time.
	maxConcurrentCalls = 2
	// MaxAcquired is the most database connections that one call may take to read many tables, however many the source allows.
	MaxAcquired = 8
)

// serverCall is work against a server. The MaxConnections of the connection that it is given says how many connections it may
// open.
type serverCall func(context.Context, spec.Connection) error

// semaphoreKey identifies the semaphore that limits concurrent calls to one connection, so that many people with open forms
// cannot overload its server. width is the semaphore's size.
type semaphoreKey struct {
	connection string
	width      int
}

// Ask makes a call to a server on behalf of a person. It waits for the connection's semaphore, and fails after askTimeout.
func (a *App) Ask(ctx context.Context, connection spec.Connection, put serverCall) error {
	limited, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	line := semaphoreKey{connection.Name, min(cmp.Or(connection.MaxConnections, maxConcurrentCalls), maxConcurrentCalls)}
	stored, _ := a.semaphores.LoadOrStore(line, make(chan struct{}, line.width))
	turns := stored.(chan struct{})
	var err error
	select {
	case turns <- struct{}{}:
		defer func() { <-turns }()
		want := 1
		if connection.Type.Driver().Documents {
			// Describing MongoDB collections means sampling each of them, which is faster in parallel.
			want = MaxAcquired
		}
		err = a.Acquire(limited, connection, want, put)
	case <-limited.Done():
		err = limited.Err()
	}
	if err != nil && errors.Is(limited.Err(), context.DeadlineExceeded) {
		return fault.New(fault.Network, "%s did not answer in time.", connection.Name)
	}
	return err
}

// Acquire reserves up to want of a database's max_connections for a call, and never more than half of them. A connection that is
// not a database has no such limit, so the call is made immediately.
func (a *App) Acquire(ctx context.Context, connection spec.Connection, want int, put serverCall) error {
	if len(connection.Peers) > 0 {
		return a.acquireAll(ctx, connection, want, put)
	}
	if !connection.Driver().Database {
		return put(ctx, connection)
	}
	want = max(min(want, connection.WithDefaults().MaxConnections/2), 1)
	use := func(ctx context.Context, connections int) error {
		connection.MaxConnections = connections
		return put(ctx, connection)
	}
	saved, err := models.ConnectionByName(a.DB.Read(ctx), connection.Name)
	switch {
	case fault.Is(err, fault.NotFound), err == nil && saved.Type != connection.Type:
		// A connection that is not saved yet has no runs to share its limit with.
		return use(ctx, want)
	case err != nil:
		return err
	}
	return a.Runner.Borrow(ctx, saved, want, use)
}

// WithOpenSource returns a serverCall that opens the source, calls use, and closes the source.
func WithOpenSource(use func(context.Context, source.Source, spec.Connection) error) serverCall {
	return func(ctx context.Context, connection spec.Connection) error {
		from, err := engine.OpenSource(ctx, connection)
		if err != nil {
			return err
		}
		defer from.Close()
		return use(ctx, from, connection)
	}
}

// AskReview asks the engine what a run of the request would do, with Ask's timeout and concurrency limit.
func (a *App) AskReview(ctx context.Context, request engine.Request) (review engine.Review, err error) {
	asked := &request.Source
	if request.Job.Mode == spec.SQL {
		asked = &request.Target
	}
	err = a.Ask(ctx, *asked, func(ctx context.Context, lent spec.Connection) error {
		*asked = lent
		review, err = engine.Preview(ctx, request)
		return err
	})
	return review, err
}

// AskTarget is Ask for a MaxCompute connection, which must include its secrets. It gives use an open client.
func (a *App) AskTarget(ctx context.Context, connection spec.Connection, use func(context.Context, *maxcompute.Client) error) error {
	return a.Ask(ctx, connection, func(ctx context.Context, connection spec.Connection) error {
		client, err := a.OpenTarget(connection)
		if err != nil {
			return err
		}
		return use(ctx, client)
	})
}

// AskProject is AskTarget for a saved connection, whose secrets it decrypts. The caller must have checked the role.
func (a *App) AskProject(ctx context.Context, saved models.Connection, use func(context.Context, *maxcompute.Client) error) error {
	connection, err := a.DB.Decrypt(saved)
	if err != nil {
		return err
	}
	return a.AskTarget(ctx, connection, use)
}

func (a *App) OpenTarget(connection spec.Connection) (*maxcompute.Client, error) {
	return maxcompute.Open(connection, maxcompute.Options{RetryDelay: a.Runner.Tuning.RetryDelay})
}

// OpenProject opens a client for a saved MaxCompute connection, without the time limit of Ask. It is for long work, such as a
// download.
func (a *App) OpenProject(saved models.Connection) (*maxcompute.Client, error) {
	connection, err := a.DB.Decrypt(saved)
	if err != nil {
		return nil, err
	}
	return a.OpenTarget(connection)
}
