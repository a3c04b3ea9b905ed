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
	// asksAtOnce is how many questions from pages one process puts to a connection at a time.
	asksAtOnce = 2
	// mostBorrowed bounds the connections of work that reads many tables, however many the source allows.
	mostBorrowed = 8
)

// question is given its connection with MaxConnections set to those that it may open.
type question func(context.Context, spec.Connection) error

// queue names the line in which questions wait, so that however many people open forms, a server sees few at once.
type queue struct {
	connection string
	width      int
}

// ask puts a person's question to a server, in its turn and within a time limit.
func (a *App) ask(ctx context.Context, connection spec.Connection, put question) error {
	limited, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	line := queue{connection.Name, min(cmp.Or(connection.MaxConnections, asksAtOnce), asksAtOnce)}
	stored, _ := a.queues.LoadOrStore(line, make(chan struct{}, line.width))
	turns := stored.(chan struct{})
	var err error
	select {
	case turns <- struct{}{}:
		defer func() { <-turns }()
		want := 1
		if connection.Type.Driver().Documents {
			// Describing collections means sampling each.
			want = mostBorrowed
		}
		err = a.borrow(limited, connection, want, put)
	case <-limited.Done():
		err = limited.Err()
	}
	if err != nil && errors.Is(limited.Err(), context.DeadlineExceeded) {
		return fault.New(fault.Network, "%s did not answer in time.", connection.Name)
	}
	return err
}

// borrow takes up to want of a database's connections, and never over half. Other servers have no cap to share.
func (a *App) borrow(ctx context.Context, connection spec.Connection, want int, put question) error {
	if len(connection.Peers) > 0 {
		return a.borrowAll(ctx, connection, want, put)
	}
	if !connection.Driver().Database {
		return put(ctx, connection)
	}
	want = max(min(want, connection.WithDefaults().MaxConnections/2), 1)
	use := func(ctx context.Context, connections int) error {
		connection.MaxConnections = connections
		return put(ctx, connection)
	}
	saved, err := models.ConnectionByName(a.db.Read(ctx), connection.Name)
	switch {
	case fault.Is(err, fault.NotFound), err == nil && saved.Type != connection.Type:
		// One that is not saved yet has no runs.
		return use(ctx, want)
	case err != nil:
		return err
	}
	return a.runner.Borrow(ctx, saved, want, use)
}

// opening makes a question of work that needs its source open.
func opening(use func(context.Context, source.Source, spec.Connection) error) question {
	return func(ctx context.Context, connection spec.Connection) error {
		from, err := engine.OpenSource(ctx, connection)
		if err != nil {
			return err
		}
		defer from.Close()
		return use(ctx, from, connection)
	}
}

// askReview has the engine say what a run would do.
func (a *App) askReview(ctx context.Context, request engine.Request) (review engine.Review, err error) {
	asked := &request.Source
	if request.Job.Mode == spec.SQL {
		asked = &request.Target
	}
	err = a.ask(ctx, *asked, func(ctx context.Context, lent spec.Connection) error {
		*asked = lent
		review, err = engine.Preview(ctx, request)
		return err
	})
	return review, err
}

// askTarget puts a question to a MaxCompute connection that holds its secrets.
func (a *App) askTarget(ctx context.Context, connection spec.Connection, use func(context.Context, *maxcompute.Client) error) error {
	return a.ask(ctx, connection, func(ctx context.Context, connection spec.Connection) error {
		client, err := a.openTarget(connection)
		if err != nil {
			return err
		}
		return use(ctx, client)
	})
}

// askProject is askTarget for a saved connection. The caller has checked the role.
func (a *App) askProject(ctx context.Context, saved models.Connection, use func(context.Context, *maxcompute.Client) error) error {
	connection, err := a.db.Reveal(saved)
	if err != nil {
		return err
	}
	return a.askTarget(ctx, connection, use)
}

func (a *App) openTarget(connection spec.Connection) (*maxcompute.Client, error) {
	return maxcompute.Open(connection, maxcompute.Options{RetryDelay: a.runner.Tuning.RetryDelay})
}

// openProject is for work that may take longer than a question.
func (a *App) openProject(saved models.Connection) (*maxcompute.Client, error) {
	connection, err := a.db.Reveal(saved)
	if err != nil {
		return nil, err
	}
	return a.openTarget(connection)
}
