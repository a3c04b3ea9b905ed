package app

import (
	"context"
	"errors"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

// revealSource is reveal for all the connections that a job reads.
func (a *App) revealSource(ctx context.Context, selection spec.Source) (spec.Connection, error) {
	if err := allow(ctx, models.Editor); err != nil {
		return spec.Connection{}, err
	}
	saved, err := models.ConnectionByName(a.db.Read(ctx), selection.Connection)
	if err != nil {
		return spec.Connection{}, err
	}
	return a.db.RevealSource(a.db.Read(ctx), saved, selection)
}

// withSelection is withSource for all the connections that a job reads.
func (a *App) withSelection(
	ctx context.Context, selection spec.Source, use func(context.Context, source.Source, spec.Connection) error,
) error {
	connection, err := a.revealSource(ctx, selection)
	if err != nil {
		return err
	}
	if connection.Driver().Target {
		return fault.New(fault.Invalid, "%s is a MaxCompute connection, so it cannot be a source.", connection.Name)
	}
	return a.ask(ctx, connection, opening(use))
}

// borrowAll borrows from a connection and from each of its peers. It goes by their names, so that no two borrowers can
// each hold what the other waits for.
func (a *App) borrowAll(ctx context.Context, connection spec.Connection, want int, put question) error {
	servers := connection.Servers()
	order := slices.SortedFunc(slices.Values(servers), func(a, b spec.Connection) int { return strings.Compare(a.Name, b.Name) })
	var next func(ctx context.Context, rest []spec.Connection) error
	next = func(ctx context.Context, rest []spec.Connection) error {
		if len(rest) == 0 {
			servers[0].Peers = servers[1:]
			return put(ctx, servers[0])
		}
		return a.borrow(ctx, rest[0], want, func(ctx context.Context, lent spec.Connection) error {
			servers[slices.IndexFunc(servers, func(server spec.Connection) bool { return server.Name == lent.Name })] = lent
			return next(ctx, rest[1:])
		})
	}
	return next(ctx, order)
}

// savedEnds returns a migration's connections as they are saved, without their secrets.
func savedEnds(tx *gorm.DB, definition spec.Migration, source, target *models.Connection) (e ends, err error) {
	e = ends{source.Spec, target.Spec}
	if len(definition.Connections()) > 1 {
		all, err := allConnections(tx)
		if err != nil {
			return e, err
		}
		e.source, err = e.source.Migrating(definition, models.Specs(all))
		return e, err
	}
	return e, nil
}

// sourceVersion changes with each edit of any connection that a migration reads.
func sourceVersion(tx *gorm.DB, definition spec.Migration) (sum int, err error) {
	for _, name := range definition.Connections() {
		connection, err := models.ConnectionByName(tx, name)
		if err != nil && !fault.Is(err, fault.NotFound) {
			return 0, err
		}
		sum += connection.Version
	}
	return sum, nil
}

// renamePeer follows a connection's new name wherever a migration has shards on it. The runner does so for the jobs.
func renamePeer(tx *gorm.DB, old, renamed string) error {
	var migrations []models.Migration
	var drafts []models.MigrationDraft
	if err := errors.Join(tx.Find(&migrations).Error, tx.Find(&drafts).Error); err != nil {
		return err
	}
	var err error
	for _, saved := range migrations {
		if !saved.Spec.RenameConnection(old, renamed) {
			continue
		}
		spec.RenameConnection(saved.Known, old, renamed)
		spec.RenameConnection(saved.Unseen, old, renamed)
		var members []models.MigrationTable
		err = errors.Join(err, tx.Model(&saved).Select("spec", "known", "unseen").UpdateColumns(&saved).Error,
			tx.Find(&members, "migration_id = ?", saved.ID).Error)
		for _, member := range members {
			if spec.RenameConnection(member.Base.Source.Shards, old, renamed) {
				err = errors.Join(err, tx.Save(&member).Error)
			}
		}
	}
	for _, draft := range drafts {
		wasOpened := draft.Opened != nil && draft.Opened.RenameConnection(old, renamed)
		if draft.Spec.RenameConnection(old, renamed) || wasOpened {
			err = errors.Join(err, tx.Model(&draft).Select("spec", "opened").UpdateColumns(&draft).Error)
		}
	}
	return err
}

// releasePeer readies the migrations for a connection's deletion. It refuses if one still looks for shards there, and
// discards the drafts that do, as the database does with those whose own source it is.
func releasePeer(tx *gorm.DB, connection models.Connection) error {
	var migrations []models.Migration
	var drafts []models.MigrationDraft
	err := errors.Join(tx.Order("name").Find(&migrations, "source_id <> ?", connection.ID).Error, tx.Find(&drafts).Error)
	looksThere := func(definition spec.Migration) bool {
		return containsFold(definition.Connections()[1:], connection.Name)
	}
	for _, saved := range migrations {
		if looksThere(saved.Spec) {
			return fault.New(fault.Conflict, "%s cannot be deleted, because the migration %s looks for shards there.", connection.Name, saved.Name)
		}
	}
	for _, draft := range drafts {
		if looksThere(draft.Spec) {
			err = errors.Join(err, tx.Delete(&draft).Error)
		}
	}
	return err
}

func containsFold(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}
