package app

import (
	"context"
	"log/slog"

	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

type (
	personKey  struct{}
	addressKey struct{}
	loggerKey  struct{}
)

// WithPerson returns a context in which person is the caller.
func WithPerson(ctx context.Context, person models.Person) context.Context {
	return context.WithValue(ctx, personKey{}, person)
}

// AsOperator returns a context whose caller has the admin role. It is for background tasks, and for commands that open the data
// directory directly.
func AsOperator(ctx context.Context) context.Context {
	return WithPerson(ctx, models.Person{Login: "(operator)", Name: "MaxSync", Role: models.Admin})
}

// PersonOf returns the caller, or false if nobody is signed in.
func PersonOf(ctx context.Context) (models.Person, bool) {
	person, ok := ctx.Value(personKey{}).(models.Person)
	return person, ok
}

// Can reports whether the caller has at least a role. A page uses it to hide the actions that would be refused.
func Can(ctx context.Context, role models.Role) bool { return Require(ctx, role) == nil }

// WithAddress returns a context that holds the client's IP address, for the audit log and the limits on sign-in attempts.
func WithAddress(ctx context.Context, address string) context.Context {
	return context.WithValue(ctx, addressKey{}, address)
}

func AddressOf(ctx context.Context) string {
	address, _ := ctx.Value(addressKey{}).(string)
	return address
}

// WithLogger returns a context that holds the logger to which Shown writes unexpected errors.
func WithLogger(ctx context.Context, log *slog.Logger) context.Context {
	return context.WithValue(ctx, loggerKey{}, log)
}

// LoggerOf returns the logger that WithLogger put in the context.
func LoggerOf(ctx context.Context) (*slog.Logger, bool) {
	log, ok := ctx.Value(loggerKey{}).(*slog.Logger)
	return log, ok
}

// ErrNotSignedIn is the error for a request with no valid session or API token.
func ErrNotSignedIn() error {
	return fault.New(fault.Unauthorized, "You are not signed in.").WithFix("Sign in, or send an API token that has not expired or been revoked.")
}

func Require(ctx context.Context, role models.Role) error {
	person, ok := PersonOf(ctx)
	switch {
	case !ok:
		return ErrNotSignedIn()
	case person.Role.Allows(role):
		return nil
	case role == models.Admin:
		return fault.New(fault.Forbidden, "Only an admin can do this.").WithFix("Ask an admin to do it, or to change your role.")
	}
	return fault.New(fault.Forbidden, "A viewer cannot do this.").WithFix("Ask an admin to do it, or to change your role.")
}

func Actor(ctx context.Context) models.Person {
	person, _ := PersonOf(ctx)
	return person
}
