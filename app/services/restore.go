package services

import (
	"cmp"
	"context"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/runner"
)

// Restore makes a new install from a backup. With pause, every job is paused and every unfinished run cancelled.
func Restore(ctx context.Context, file string, store models.Options, pause bool) error {
	return models.Restore(ctx, file, store, asIdleApp(ctx, func(a *app.App, tx *gorm.DB) error {
		err := cmp.Or(
			// A session or link that ended after the backup must not work again, and no alert may be sent twice.
			tx.Exec("DELETE FROM sessions").Error, tx.Exec("DELETE FROM links").Error, tx.Exec("DELETE FROM pending_alerts").Error,
			a.Runner.Restored(tx),
		)
		if err == nil && pause {
			by := app.Actor(ctx).Login
			err = cmp.Or(a.Store.PauseAll(tx, by), a.Runner.CancelAll(tx, by))
		}
		return cmp.Or(err, a.Record(tx, app.AreaInstall, "", "Restored the install from a backup."))
	}))
}

// MoveToPostgres moves a stopped install from SQLite to the empty database that store names.
func MoveToPostgres(ctx context.Context, store models.Options) error {
	return models.MoveToPostgres(ctx, store, asIdleApp(ctx, func(a *app.App, tx *gorm.DB) error { return a.Runner.Release(tx) }))
}

// asIdleApp returns a function that applies change to a database in one transaction, through an App whose runner is never
// started.
func asIdleApp(ctx context.Context, change func(*app.App, *gorm.DB) error) func(*models.DB) error {
	return func(db *models.DB) error {
		runs, err := runner.New(ctx, db)
		if err != nil {
			return err
		}
		a := app.New(db, runs)
		New(a) // for its hooks, since a restore may save jobs
		return a.Change(ctx, models.Admin, func(tx *gorm.DB) error { return change(a, tx) })
	}
}
