package app

import (
	"context"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

// decryptSource returns a job's source connection with its secrets decrypted. The connections of shards on other servers are
// returned in Peers.
func (a *App) decryptSource(ctx context.Context, selection spec.Source) (spec.Connection, error) {
	if err := Require(ctx, models.Editor); err != nil {
		return spec.Connection{}, err
	}
	saved, err := models.ConnectionByName(a.DB.Read(ctx), selection.Connection)
	if err != nil {
		return spec.Connection{}, err
	}
	return a.DB.DecryptSource(a.DB.Read(ctx), saved, selection)
}

// withSelection opens every connection that a job's source reads, within the limits of Ask, and calls use.
func (a *App) withSelection(
	ctx context.Context, selection spec.Source, use func(context.Context, source.Source, spec.Connection) error,
) error {
	connection, err := a.decryptSource(ctx, selection)
	if err != nil {
		return err
	}
	if connection.Driver().Target {
		return fault.New(fault.Invalid, "%s is a MaxCompute connection, so it cannot be a source.", connection.Name)
	}
	return a.Ask(ctx, connection, WithOpenSource(use))
}

// acquireAll is Acquire for a connection and each of its peers. It acquires them in order of name, so that two callers cannot
// deadlock.
func (a *App) acquireAll(ctx context.Context, connection spec.Connection, want int, put serverCall) error {
	servers := connection.Servers()
	order := slices.SortedFunc(slices.Values(servers), func(a, b spec.Connection) int { return strings.Compare(a.Name, b.Name) })
	var next func(ctx context.Context, rest []spec.Connection) error
	next = func(ctx context.Context, rest []spec.Connection) error {
		if len(rest) == 0 {
			servers[0].Peers = servers[1:]
			return put(ctx, servers[0])
		}
		return a.Acquire(ctx, rest[0], want, func(ctx context.Context, lent spec.Connection) error {
			servers[slices.IndexFunc(servers, func(server spec.Connection) bool { return server.Name == lent.Name })] = lent
			return next(ctx, rest[1:])
		})
	}
	return next(ctx, order)
}
