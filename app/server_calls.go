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

// Whatever reaches a source outside a run does so through this file, and so stays within the cap that the runs share.

const (
	askTimeout = time.Minute
	// maxConcurrentCalls is how many questions from pages one process puts to a connection at a time.
	maxConcurrentCalls = 2
	// MaxAcquired bounds the connections of work that reads many tables, however many the source allows.
	MaxAcquired = 8
)

// serverCall is given its connection with MaxConnections set to those that it may open.
type serverCall func(context.Context, spec.Connection) error

// semaphoreKey names the line in which questions wait, so that however many people open forms, a server sees few at once.
type semaphoreKey struct {
	connection string
	width      int
}

// Ask puts a person's question to a server, in its turn and within a time limit.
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
			// Describing collections means sampling each.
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

// Acquire takes up to want of a database's connections, and never over half. Other servers have no cap to share.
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
		// One that is not saved yet has no runs.
		return use(ctx, want)
	case err != nil:
		return err
	}
	return a.Runner.Borrow(ctx, saved, want, use)
}

// WithOpenSource makes a question of work that needs its source open.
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

// AskReview has the engine say what a run would do.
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

// AskTarget puts a question to a MaxCompute connection that holds its secrets.
func (a *App) AskTarget(ctx context.Context, connection spec.Connection, use func(context.Context, *maxcompute.Client) error) error {
	return a.Ask(ctx, connection, func(ctx context.Context, connection spec.Connection) error {
		client, err := a.OpenTarget(connection)
		if err != nil {
			return err
		}
		return use(ctx, client)
	})
}

// AskProject is AskTarget for a saved connection. The caller has checked the role.
func (a *App) AskProject(ctx context.Context, saved models.Connection, use func(context.Context, *maxcompute.Client) error) error {
	connection, err := a.DB.Reveal(saved)
	if err != nil {
		return err
	}
	return a.AskTarget(ctx, connection, use)
}

func (a *App) OpenTarget(connection spec.Connection) (*maxcompute.Client, error) {
	return maxcompute.Open(connection, maxcompute.Options{RetryDelay: a.Runner.Tuning.RetryDelay})
}

// OpenProject is for work that may take longer than a question.
func (a *App) OpenProject(saved models.Connection) (*maxcompute.Client, error) {
	connection, err := a.DB.Reveal(saved)
	if err != nil {
		return nil, err
	}
	return a.OpenTarget(connection)
}
