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
func Can(ctx context.Context, role models.Role) bool { return Require(ctx, role) == nil }

// WithAddress records where a request came from, for the audit log and the limits on sign-in attempts.
func WithAddress(ctx context.Context, address string) context.Context {
	return context.WithValue(ctx, addressKey{}, address)
}

func AddressOf(ctx context.Context) string {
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

// ErrStranger is the fault of a request from nobody.
func ErrStranger() error {
	return fault.New(fault.Unauthorized, "You are not signed in.").WithFix("Sign in, or send an API token that has not expired or been revoked.")
}

func Require(ctx context.Context, role models.Role) error {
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

func Actor(ctx context.Context) models.Person {
	person, _ := PersonOf(ctx)
	return person
}
