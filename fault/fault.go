// Package fault is the one error type that users see. A fault says what happened, who can fix it, and how.
package fault

import (
	"errors"
	"strings"

	"github.com/maxsync/maxsync/i18n"
)

// Kind classifies a fault by what should happen next, such as a retry or a correction of the input.
type Kind string

// The kinds of error. The kind decides the HTTP status, and whether a run is retried.
const (
	Internal     Kind = "internal"     // unexpected: a bug, or an error that nobody explained
	Invalid      Kind = "invalid"      // the input or the definition must change
	NotFound     Kind = "not_found"    // the thing named does not exist
	Conflict     Kind = "conflict"     // someone else changed or holds it
	Unauthorized Kind = "unauthorized" // not signed in to MaxSync
	Forbidden    Kind = "forbidden"    // signed in, but the role does not allow it
	TooMany      Kind = "too_many"     // past one of MaxSync's limits of size or rate
	Consent      Kind = "consent"      // stopped until a user agrees or decides; Code says to what
	Data         Kind = "data"         // rows were rejected, or a check of the result failed
	Network      Kind = "network"      // a server could not be reached
	Login        Kind = "login"        // a server refused the password or keys
	Permission   Kind = "permission"   // a server refused because a grant is missing
	Transient    Kind = "passing"      // throttled, cut off or busy: a retry may succeed
)

// Error is a fault: an error with a translatable message and fix. It never holds a secret, so it is safe to store and show.
type Error struct {
	Kind    Kind      `json:"kind"`
	Message i18n.Text `json:"message"`
	Fix     i18n.Text `json:"fix,omitzero"`
	// Code is a server's error code. For the kind Consent, it names the consent or decision that the user must give.
	Code string `json:"code,omitempty"`
	// Detail is the untranslated text of the underlying error, such as a database server's message.
	Detail string  `json:"detail,omitempty"`
	Fields []Field `json:"fields,omitempty"`
	cause  error
}

// New makes a fault.
func New(kind Kind, format i18n.Format, args ...any) *Error {
	return &Error{Kind: kind, Message: i18n.New(format, args...)}
}

// WithFix says who can fix the fault and how.
func (e *Error) WithFix(format i18n.Format, args ...any) *Error {
	e.Fix = i18n.New(format, args...)
	return e
}

// WithCode sets Code.
func (e *Error) WithCode(code string) *Error {
	e.Code = code
	return e
}

// WithCause keeps the error behind the fault and shows its text as Detail.
func (e *Error) WithCause(cause error) *Error {
	e.cause, e.Detail = cause, cause.Error()
	return e
}

func (e *Error) Unwrap() error { return e.cause }

func (e *Error) Error() string { return e.In(i18n.English) }

// In returns the whole fault as plain text.
func (e *Error) In(lang i18n.Lang) string {
	var out strings.Builder
	if len(e.Fields) == 0 {
		out.WriteString(e.Message.In(lang))
	}
	for i, field := range e.Fields {
		if i > 0 {
			out.WriteString("\n")
		}
		out.WriteString(field.Path + ": " + field.Message.In(lang))
	}
	if !e.Fix.IsZero() {
		out.WriteString(" " + e.Fix.In(lang))
	}
	if e.Detail != "" {
		out.WriteString(" (" + e.Detail + ")")
	}
	return out.String()
}

// Text returns the whole fault as one sentence, for a log line or a flash message. It includes only the first five Fields.
func (e *Error) Text() i18n.Text {
	const mostFields = 5
	text := e.Message
	for i, field := range e.Fields[:min(len(e.Fields), mostFields)] {
		if i == 0 {
			text = field.Text()
		} else {
			text = i18n.New("%s %s", text, field.Text())
		}
	}
	if !e.Fix.IsZero() {
		text = i18n.New("%s %s", text, e.Fix)
	}
	if e.Detail != "" {
		text = i18n.New("%s (%s)", text, e.Detail)
	}
	return text
}

// From returns the fault in an error's chain. It wraps any other error as a fault of the kind Internal, and returns nil for nil.
func From(err error) *Error {
	if err == nil {
		return nil
	}
	if found, ok := errors.AsType[*Error](err); ok {
		return found
	}
	return New(Internal, "Something unexpected went wrong.").WithCause(err)
}

// Is reports whether err is a fault of the kind.
func Is(err error, kind Kind) bool { return err != nil && From(err).Kind == kind }

// IsTransient reports whether err is a fault of the kind Transient.
func IsTransient(err error) bool { return Is(err, Transient) }

// Retryable reports whether a retry may succeed with nothing changed: the error is transient, or a server could not be reached.
func Retryable(err error) bool { return IsTransient(err) || Is(err, Network) }
