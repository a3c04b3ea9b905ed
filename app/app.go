// Package app is what a person can do. Permissions, validation, transactions and the audit log are enforced here, so
// that no page, route or command can skip them.
//
// A service is a struct that holds the App, with a method of App that returns it: see audit.go for the smallest.
// Each method takes who is asking from its context, and begins with allow or change.
package app

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/runner"
)

// App is one install.
type App struct {
	db     *models.DB
	runner *runner.Runner
	// queues holds a channel of turns for each queue.
	queues  sync.Map
	settled signal
	results openResults
	surveys surveyCache
	// spools holds the eventlog.Spool of each intake, by its folder.
	spools  sync.Map
	forward ForwardListener
}

// New makes an App, and gives the runner all its hooks and chores. Call it before the runner starts.
func New(db *models.DB, runs *runner.Runner) *App {
	a := &App{db: db, runner: runs}
	alerts, catalog, uploads := a.Alerts(), a.Catalog(), a.Uploads()

	runs.OnJobSaved(refileTarget)
	runs.OnJobSaved(a.Intakes().noteJob)
	runs.OnAttempt(uploads.handOver)
	runs.OnAttempt(a.Migrations().joinShards)
	runs.OnSettled(alerts.onSettled)
	runs.OnSettled(catalog.noteRun)
	runs.OnSettled(uploads.settled)
	runs.OnSettled(a.wakeWaiters)

	// A chore's name is stored, so it cannot change.
	runs.Handle(deliverChore, alerts.deliver)
	runs.Handle(refreshChore, catalog.onConnection(catalog.refresh))
	runs.Handle(describeChore, catalog.onConnection(catalog.describeStale))
	runs.Handle(examineChore, a.Connections().examine)
	runs.Handle(samplingChore, a.Drafts().sample)
	runs.Every("alerts.deadlines", time.Minute, alerts.watchDeadlines)
	runs.Every("alerts.lag", time.Minute, alerts.watchLag)
	runs.Every("catalog.schedule", time.Minute, catalog.askDueRefreshes)
	runs.Every("look for new tables", time.Hour, a.Migrations().lookEverywhere)
	runs.Every(sweepUploads, time.Hour, uploads.sweep)
	runs.Every(watchSpools, time.Minute, a.Intakes().watch)
	runs.Every("intake.tidy", time.Hour, a.Intakes().tidy)
	runs.Every("queries.prune", 24*time.Hour, a.Queries().prune)
	return a
}

func (a *App) now() time.Time { return a.runner.Now() }

type (
	personKey  struct{}
	addressKey struct{}
	loggerKey  struct{}
)

// WithPerson records who is asking.
func WithPerson(ctx context.Context, person models.Person) context.Context {
	return context.WithValue(ctx, personKey{}, person)
}

// AsOperator is for code that holds the data directory itself, and so may do anything.
func AsOperator(ctx context.Context) context.Context {
	return WithPerson(ctx, models.Person{Login: "(operator)", Name: "MaxSync", Role: models.Admin})
}

// PersonOf returns who is asking, and false for a stranger.
func PersonOf(ctx context.Context) (models.Person, bool) {
	person, ok := ctx.Value(personKey{}).(models.Person)
	return person, ok
}

// Can reports whether whoever is asking has a role, so that a page can leave out what they would be refused.
func Can(ctx context.Context, role models.Role) bool { return allow(ctx, role) == nil }

// Require is Can with the fault that a refusal earns, for a page whose only use is an action that needs the role.
func Require(ctx context.Context, role models.Role) error { return allow(ctx, role) }

// WithAddress records where a request came from, for the audit log and the limits on sign-in attempts.
func WithAddress(ctx context.Context, address string) context.Context {
	return context.WithValue(ctx, addressKey{}, address)
}

func addressOf(ctx context.Context) string {
	address, _ := ctx.Value(addressKey{}).(string)
	return address
}

// WithLogger says where Shown writes unexpected errors.
func WithLogger(ctx context.Context, log *slog.Logger) context.Context {
	return context.WithValue(ctx, loggerKey{}, log)
}

// LoggerOf returns what WithLogger was given.
func LoggerOf(ctx context.Context) (*slog.Logger, bool) {
	log, ok := ctx.Value(loggerKey{}).(*slog.Logger)
	return log, ok
}

// Shown returns what a person may see of an error. The text of an unexpected one goes to the server's log instead.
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

// ErrStranger is the fault of a request from nobody.
func ErrStranger() error {
	return fault.New(fault.Unauthorized, "You are not signed in.").WithFix("Sign in, or send an API token that has not expired or been revoked.")
}

func allow(ctx context.Context, role models.Role) error {
	person, ok := PersonOf(ctx)
	switch {
	case !ok:
		return ErrStranger()
	case person.Role.Allows(role):
		return nil
	case role == models.Admin:
		return fault.New(fault.Forbidden, "Only an admin can do this.").WithFix("Ask an admin to do it, or to change your role.")
	}
	return fault.New(fault.Forbidden, "A viewer cannot do this.").WithFix("Ask an admin to do it, or to change your role.")
}

func actor(ctx context.Context) models.Person {
	person, _ := PersonOf(ctx)
	return person
}

// change runs work in a transaction, if whoever is asking has the role. The work ends by calling record.
func (a *App) change(ctx context.Context, role models.Role, work func(tx *gorm.DB) error) error {
	if err := allow(ctx, role); err != nil {
		return err
	}
	recorded := false
	err := a.db.Tx(context.WithValue(ctx, recordedKey{}, &recorded), work)
	if changed, watched := ctx.Value(changedKey{}).(*atomic.Bool); watched && recorded && err == nil {
		changed.Store(true)
	}
	return err
}

type (
	changedKey  struct{}
	recordedKey struct{}
)

// WatchChanges returns a context, and a function that reports whether any call with it has made a change that the audit
// log tells of.
func WatchChanges(ctx context.Context) (context.Context, func() bool) {
	changed := new(atomic.Bool)
	return context.WithValue(ctx, changedKey{}, changed), changed.Load
}

// record writes an entry of the audit log in the name of whoever the handle's context says is asking.
func (a *App) record(tx *gorm.DB, area Area, subject string, summary i18n.Format, args ...any) error {
	ctx := tx.Statement.Context
	if recorded, inChange := ctx.Value(recordedKey{}).(*bool); inChange {
		*recorded = true
	}
	return tx.Create(&models.AuditEntry{
		At: a.now(), Actor: actor(ctx).Login, Address: addressOf(ctx),
		Area: string(area), Subject: models.Storable(subject), Summary: i18n.New(summary, args...),
	}).Error
}
