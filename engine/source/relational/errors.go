package relational

import (
	"crypto/tls"
	"errors"
	"net"
	"strconv"
	"strings"

	"github.com/maxsync/maxsync/engine/source/sqlsource"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// Faults words what goes wrong alike on every server.
type Faults struct {
	// Product is the server's name for people.
	Product    string
	Connection spec.Connection
}

// Address is the server's host and port.
func (f Faults) Address() string {
	return net.JoinHostPort(f.Connection.Host, strconv.Itoa(f.Connection.Port))
}

// Unreachable is for an error of signing in that the server did not send.
func (f Faults) Unreachable(err error) *fault.Error { return f.unreachable(err).WithCause(err) }

func (f Faults) unreachable(err error) *fault.Error {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, unresolved := errors.AsType[*net.DNSError](err)
	socket, onSocket := errors.AsType[*net.OpError](err)
	// Neither crypto/tls nor the drivers give the rest of their errors a type.
	says := func(words string) bool { return strings.Contains(err.Error(), words) }
	switch {
	case unresolved:
		return fault.New(fault.Network, "The host name %s was not found.", f.Connection.Host).
			WithFix("Check its spelling, and that it is known on the network where MaxSync runs.")
	case onSocket && socket.Op == "dial":
		return fault.New(fault.Network, "Nothing answers at %s.", f.Address()).WithFix(
			"Check the host and port, that %s is running, and that its firewall or allow list admits the machine where MaxSync runs.", f.Product)
	case untrusted || says("failed to verify certificate"):
		return fault.New(fault.Invalid, "The TLS certificate of %s is not trusted.", f.Address()).
			WithFix("Give the connection the authority that signed it (%s), and use a host name that it lists.", i18n.Setting("tls_ca"))
	case f.Connection.TLS != spec.TLSPreferred && (says("refused TLS") || says("does not support encryption")):
		return fault.New(fault.Invalid, "%s does not offer TLS.", f.Address()).
			WithFix("Ask the database's administrator to turn TLS on, or set the connection's %s to %s.", i18n.Setting("tls"), spec.TLSPreferred)
	case says("tls: "):
		return fault.New(fault.Invalid, "MaxSync and %s could not agree on TLS.", f.Address()).
			WithFix("Ask the database's administrator to allow TLS 1.2 or later.")
	}
	return fault.New(fault.Network, "%s did not answer as %s does.", f.Address(), f.Product).
		WithFix("Check the port, and any proxy or firewall on the way.")
}

// Broken is for an error of a session that had worked, and that the server did not send.
func (f Faults) Broken(err error) *fault.Error {
	if errors.Is(err, sqlsource.ErrStalled) {
		return fault.New(fault.Transient, "%s sent nothing for too long.", f.Product).
			WithFix("Check the network and the server's load. An index for the filter makes the query answer sooner.").WithCause(err)
	}
	return fault.New(fault.Transient, "The connection to %s was cut.", f.Product).
		WithFix("Try again. If it keeps happening, ask the database's administrator what closes connections.").WithCause(err)
}

// WrongPassword is for a login that was refused.
func (f Faults) WrongPassword() *fault.Error {
	return fault.New(fault.Login, "%s refused the user %s with this password.", f.Product, f.Connection.User).
		WithFix("Check both, and that the user may sign in from the machine where MaxSync runs, with this TLS mode.")
}

// Denied is for a missing grant.
func (f Faults) Denied(name spec.TableName, grant string) *fault.Error {
	what := strings.TrimSuffix(name.String(), ".")
	return fault.New(fault.Permission, "The %s user %s may not read %s.", f.Product, f.Connection.User, what).
		WithFix("Check the name, then ask the database's administrator to run: %s", grant)
}

// RowsHidden is for row-level security, under which a read would look complete and lack rows.
func (f Faults) RowsHidden() *fault.Error {
	return fault.New(fault.Permission,
		"Row-level security may hide rows from the user %s, so the copy would be incomplete.", f.Connection.User)
}

// Masked is for data masking, under which a read would look right and hold false values.
func (f Faults) Masked(grant string) *fault.Error {
	return fault.New(fault.Permission, "%s masks values for the user %s, so the copy would be false.", f.Product, f.Connection.User).
		WithFix("Ask the database's administrator to run: %s", grant)
}

// Full is for a server that takes no more connections.
func (f Faults) Full() *fault.Error {
	return fault.New(fault.Transient, "%s has reached a limit on connections or queries.", f.Product).
		WithFix("Lower the connection's %s, or ask the database's administrator to raise the limit.", i18n.Setting("max_connections"))
}

// Busy is for a statement that may well work the next time.
func (f Faults) Busy() *fault.Error {
	return fault.New(fault.Transient, "%s stopped the query: it is busy or restarting, or someone ended it.", f.Product).WithFix("Try again.")
}

// Refused is for any other error that the server sent.
func (f Faults) Refused() *fault.Error {
	return fault.New(fault.Invalid, "%s refused the query.", f.Product).
		WithFix("Check the filter (%s), if there is one, or show the server's words to the database's administrator.",
			i18n.Setting("source.where"))
}

// Uncompiled gives a refusal of a person's SQL in the server's words. No row was read, so they can quote none.
func (f Faults) Uncompiled(words string) *fault.Error {
	return fault.New(fault.Invalid, "%s refused this: %s", f.Product, words)
}

// NoTable is for a table that does not exist.
func NoTable(name spec.TableName) *fault.Error {
	return fault.New(fault.NotFound, "There is no table named %s.", name).
		WithFix("Check the name and its letter case. Write a table outside the default schema as schema.table.")
}

// ColumnGone is for a statement that names a column which its table had when it was described.
func ColumnGone(name spec.TableName) *fault.Error {
	return fault.New(fault.Invalid, "A column of %s is gone or has been renamed.", name).WithFix("Run the job again to see what changed.")
}

// Retyped is for a column that is sent in another type than it was described with.
func Retyped(column string) *fault.Error {
	return fault.New(fault.Conflict, "The type of the column %s has changed.", column).WithFix("Run the job again to see what changed.")
}

// Misshapen is for a fragment that is more than what its place takes.
func Misshapen(kind FragmentKind) *fault.Error {
	switch kind {
	case Filter:
		return fault.New(fault.Invalid,
			"Write one condition, such as status <> 9, with no WHERE before it and no ORDER BY, LIMIT or other statement after it.")
	case Formula:
		return fault.New(fault.Invalid, "Write one expression that gives one value for each row.")
	}
	return fault.New(fault.Invalid, "Write one whole SELECT, and no other statement.")
}

// NotAllowed is for a part of a fragment that cannot be shown to read nothing but columns.
func NotAllowed(what string) *fault.Error {
	return fault.New(fault.Invalid, "This cannot use %s, since MaxSync cannot show that it only reads the columns that are named.", what)
}

// NotNumber is for a key or a bound that a column of numbers cannot be compared with.
func NotNumber(column, text string) *fault.Error {
	return fault.New(fault.Invalid, "The column %s holds numbers, and cannot be compared with %s.", column, strconv.Quote(text))
}
