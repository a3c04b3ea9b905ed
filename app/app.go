// Package app is what a person can do with jobs, runs and connections. Permissions, validation, transactions and the audit
// log are enforced here and in the packages below app, so that no page, route or command can skip them.
//
// A service is a small struct that holds the App: see audit.go for the smallest. Each of its methods reads the caller from
// its context, and begins with Require or Change. Package services puts all the services together.
package app

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/app/jobstore"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/runner"
)

// App is one install: its database, its runner, and the jobs, runs and connections in them.
//
// The packages below app use DB, Runner, Store and the methods that take a transaction, none of which check a role. Pages and
// commands are therefore given a services.Set, which hides them.
type App struct {
	DB     *models.DB
	Runner *runner.Runner
	Store  *jobstore.Store
	Hooks  Hooks

	// semaphores holds one semaphore, a chan struct{}, for each semaphoreKey.
	semaphores sync.Map
	// runFinished is fired whenever a run finishes, to wake the requests that wait for a run.
	runFinished signal
}

// New makes an App, and registers its hooks and background tasks with the runner. Call it before the runner starts.
// services.New adds the features that are built on the App.
func New(db *models.DB, runs *runner.Runner) *App {
	a := &App{DB: db, Runner: runs}
	a.Store = jobstore.New(db, runs, a.Now)
	runs.OnFinished(a.wakeWaiters)
	runs.Handle(examineTask, a.Connections().examine)
	return a
}

func (a *App) Now() time.Time { return a.Runner.Now() }

// Shown returns the form of an error that a person may see. An unexpected error may hold internal details, so its text goes to
// the server's log, and the person gets only a general message.
func Shown(ctx context.Context, err error) *fault.Error {
	problem := fault.From(models.Explain(err))
	if problem == nil || problem.Kind != fault.Internal {
		return problem
	}
	if errors.Is(err, context.Canceled) {
		return fault.New(fault.Transient, "The request was cut short.")
	}
	if log, ok := LoggerOf(ctx); ok {
		log.ErrorContext(ctx, "unexpected error", "error", err)
	}
	return (&fault.Error{Kind: fault.Internal, Message: problem.Message}).WithFix("An admin will find the cause in the server's log.")
}

// Change runs work in a transaction, if the caller has at least the role. The work should end by calling Record.
func (a *App) Change(ctx context.Context, role models.Role, work func(tx *gorm.DB) error) error {
	if err := Require(ctx, role); err != nil {
		return err
	}
	recorded := false
	err := a.DB.Tx(context.WithValue(ctx, recordedKey{}, &recorded), work)
	if changed, watched := ctx.Value(changedKey{}).(*atomic.Bool); watched && recorded && err == nil {
		changed.Store(true)
	}
	return err
}

type (
	changedKey  struct{}
	recordedKey struct{}
)

// WatchChanges returns a context, and a function that reports whether any call made with that context has committed a change with
// an audit entry. A page uses it to know that it must redirect.
func WatchChanges(ctx context.Context) (context.Context, func() bool) {
	changed := new(atomic.Bool)
	return context.WithValue(ctx, changedKey{}, changed), changed.Load
}

// Record writes an entry of the audit log. The entry's author is the caller in the transaction's context.
func (a *App) Record(tx *gorm.DB, area Area, subject string, summary i18n.Format, args ...any) error {
	ctx := tx.Statement.Context
	if recorded, inChange := ctx.Value(recordedKey{}).(*bool); inChange {
		*recorded = true
	}
	return tx.Create(&models.AuditEntry{
		At: a.Now(), Actor: Actor(ctx).Login, Address: AddressOf(ctx),
		Area: string(area), Subject: models.Storable(subject), Summary: i18n.New(summary, args...),
	}).Error
}
