package relational

import (
	"crypto/tls"
	"errors"
	"net"
	"strconv"
	"strings"

	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/source/sqlsource"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// Faults makes the error messages that are the same for every kind of database server.
type Faults struct {
	// Product is the database's name as messages show it, such as "SQL Server".
	Product    string
	Connection spec.Connection
}

// Address is the server's host and port.
func (f Faults) Address() string {
	return net.JoinHostPort(f.Connection.Host, strconv.Itoa(f.Connection.Port))
}

// Unreachable explains a failure to connect in which the server sent no error of its own: a DNS, TCP or TLS failure.
func (f Faults) Unreachable(err error) *fault.Error { return f.unreachable(err).WithCause(err) }

func (f Faults) unreachable(err error) *fault.Error {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, unresolved := errors.AsType[*net.DNSError](err)
	socket, onSocket := errors.AsType[*net.OpError](err)
	// crypto/tls and the drivers give their other errors no type, so those errors can only be recognised by their text.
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
		return f.NoTLS()
	case says("tls: "):
		return f.TLSMismatch()
	}
	return fault.New(fault.Network, "%s did not answer as %s does.", f.Address(), f.Product).
		WithFix("Check the port, and any proxy or firewall on the way.")
}

// Broken explains a working connection that was cut or timed out, with no error from the server.
func (f Faults) Broken(err error) *fault.Error {
	if errors.Is(err, sqlsource.ErrStalled) {
		return fault.New(fault.Transient, "%s sent nothing for too long.", f.Product).
			WithFix("Check the network and the server's load. An index for the filter makes the query answer sooner.").WithCause(err)
	}
	return fault.New(fault.Transient, "The connection to %s was cut.", f.Product).
		WithFix("Try again. If it keeps happening, ask the database's administrator what closes connections.").WithCause(err)
}

// WrongPassword is the error for a login that the server refused.
func (f Faults) WrongPassword() *fault.Error {
	return fault.New(fault.Login, "%s refused the user %s with this password.", f.Product, f.Connection.User).
		WithFix("Check both, and that the user may sign in from the machine where MaxSync runs, with this TLS mode.")
}

// Denied is the error for a missing privilege. It shows the GRANT statement to ask for.
func (f Faults) Denied(name spec.TableName, grant string) *fault.Error {
	what := strings.TrimSuffix(name.String(), ".")
	return fault.New(fault.Permission, "The %s user %s may not read %s.", f.Product, f.Connection.User, what).
		WithFix("Check the name, then ask the database's administrator to run: %s", grant)
}

// RowsHidden is the error for row-level security. Without the error, a read would succeed and silently lack rows.
func (f Faults) RowsHidden() *fault.Error {
	return fault.New(fault.Permission,
		"Row-level security may hide rows from the user %s, so the copy would be incomplete.", f.Connection.User)
}

// Masked is the error for dynamic data masking. Without the error, a read would succeed and silently hold false values.
func (f Faults) Masked(grant string) *fault.Error {
	return fault.New(fault.Permission, "%s masks values for the user %s, so the copy would be false.", f.Product, f.Connection.User).
		WithFix("Ask the database's administrator to run: %s", grant)
}

// TooManyConnections is the error for a server that accepts no more connections.
func (f Faults) TooManyConnections() *fault.Error {
	return fault.New(fault.Transient, "%s has reached a limit on connections or queries.", f.Product).
		WithFix("Lower the connection's %s, or ask the database's administrator to raise the limit.", i18n.Setting("max_connections"))
}

// Busy is the error for a transient failure, such as a deadlock or a failover. A retry may succeed.
func (f Faults) Busy() *fault.Error {
	return fault.New(fault.Transient, "%s stopped the query: it is busy or restarting, or someone ended it.", f.Product).WithFix("Try again.")
}

// Refused is the error for any other failure that the server reports.
func (f Faults) Refused() *fault.Error {
	return fault.New(fault.Invalid, "%s refused the query.", f.Product).
		WithFix("Check the filter (%s), if there is one, or show the server's words to the database's administrator.",
			i18n.Setting("source.where"))
}

// CompileError is the error for a user's SQL that does not compile. It can show the server's message, because no row was read that the
// message could quote.
func (f Faults) CompileError(words string) *fault.Error {
	return fault.New(fault.Invalid, "%s refused this: %s", f.Product, words)
}

// NoTable is the error for a table that does not exist.
func NoTable(name spec.TableName) *fault.Error {
	return fault.New(fault.NotFound, "There is no table named %s.", name).
		WithFix("Check the name and its letter case. Write a table outside the default schema as schema.table.")
}

// ColumnGone is the error for a column that was dropped or renamed after its table was described.
func ColumnGone(name spec.TableName) *fault.Error {
	return fault.New(fault.Invalid, "A column of %s is gone or has been renamed.", name).WithFix("Run the job again to see what changed.")
}

// TypeChanged is the error for a column whose type changed after its table was described.
func TypeChanged(column string) *fault.Error {
	return fault.New(fault.Conflict, "The type of the column %s has changed.", column).WithFix("Run the job again to see what changed.")
}

// WrongForm is the error for a user's SQL that is not exactly one condition, one expression or one SELECT, whichever kind is expected.
func WrongForm(kind FragmentKind) *fault.Error {
	switch kind {
	case Filter:
		return fault.New(fault.Invalid,
			"Write one condition, such as status <> 9, with no WHERE before it and no ORDER BY, LIMIT or other statement after it.")
	case Formula:
		return fault.New(fault.Invalid, "Write one expression that gives one value for each row.")
	}
	return fault.New(fault.Invalid, "Write one whole SELECT, and no other statement.")
}

// NotAllowed is the error for a part of a user's SQL, such as a user-defined function, that might read more than the columns it names.
func NotAllowed(what string) *fault.Error {
	return fault.New(fault.Invalid, "This cannot use %s, since MaxSync cannot show that it only reads the columns that are named.", what)
}

// CheckNotHidden refuses a column, or a JSON key, that is protected or excluded.
func CheckNotHidden(column string, verdict policy.Verdict) error {
	switch {
	case verdict.Protected:
		return fault.New(fault.Invalid, "The column %s is protected on this connection, so it cannot be read.", column)
	case verdict.Excluded:
		return fault.New(fault.Invalid, "The column %s is excluded, so it cannot be read.", column)
	}
	return nil
}

// NeedsMask is the error for a column that is computed from a masked column, and has no mask itself.
func NeedsMask(column string) *fault.Error {
	return fault.New(fault.Invalid, "%s is made from a masked column, so it needs a mask too.", column)
}

// NotNumber is the error for a key or a range bound that is not a number, when its column is numeric.
func NotNumber(column, text string) *fault.Error {
	return fault.New(fault.Invalid, "The column %s holds numbers, and cannot be compared with %s.", column, strconv.Quote(text))
}

// NoTLS explains that the connection requires TLS, and the server does not offer it.
func (f Faults) NoTLS() *fault.Error {
	return fault.New(fault.Invalid, "%s does not offer TLS.", f.Address()).
		WithFix("Ask the database's administrator to turn TLS on, or set the connection's %s to %s.", i18n.Setting("tls"), spec.TLSPreferred)
}

// TLSMismatch explains a TLS handshake that failed, usually because the server supports only old versions of TLS.
func (f Faults) TLSMismatch() *fault.Error {
	return fault.New(fault.Invalid, "MaxSync and %s could not agree on TLS.", f.Address()).
		WithFix("Ask the database's administrator to allow TLS 1.2 or later.")
}
