package mysql

import (
	"cmp"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strconv"
	"strings"

	gomysql "github.com/go-sql-driver/mysql"

	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/relational"
	"github.com/maxsync/maxsync/engine/source/sqlsource"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// MySQL's error numbers that this package handles outside this file.
const (
	codeSortMemory      = 1038
	codeDatabaseDenied  = 1044
	codeUnknownDatabase = 1049
	codeUnknownIndex    = 1176
	codeTLSRequired     = 3159
)

// codesUnprepared are the errors after which a statement must be sent as text: max_prepared_stmt_count is reached or is 0,
// or a proxy does not support prepared statements.
var codesUnprepared = []uint16{1461, 1047, 1295}

// serverCode returns the number of an error that the server sent, or 0.
func serverCode(err error) uint16 {
	if refusal, ok := errors.AsType[*gomysql.MySQLError](err); ok {
		return refusal.Number
	}
	return 0
}

// isCut reports whether an error means that an established connection was lost.
func isCut(err error) bool {
	if _, ok := errors.AsType[loginError](err); ok {
		return false
	}
	_, onSocket := errors.AsType[*net.OpError](err)
	return onSocket ||
		isAny(err, gomysql.ErrInvalidConn, driver.ErrBadConn, gomysql.ErrMalformPkt, gomysql.ErrPktSync, gomysql.ErrPktSyncMul)
}

func isAny(err error, targets ...error) bool {
	return slices.ContainsFunc(targets, func(target error) bool { return errors.Is(err, target) })
}

// faults adds MySQL's own errors to those that all SQL servers share.
type faults struct {
	relational.Faults
	// currentUser is nil until a session has signed in.
	currentUser *string
	rules       policy.Rules
}

func (f faults) translate(err error, name spec.TableName) *fault.Error {
	_, atLogin := errors.AsType[loginError](err)
	if atLogin {
		name = spec.TableName{}
	}
	name.Database = cmp.Or(name.Database, f.Connection.Database)
	switch code := serverCode(err); {
	case code != 0:
		return source.Withheld(f.refusal(code, name).WithCode(strconv.Itoa(int(code))).WithCause(err), f.rules)
	case atLogin:
		return f.unreachable(err).WithCause(err)
	case errors.Is(err, sqlsource.ErrStalled), isCut(err):
		return f.Broken(err)
	}
	return fault.From(err)
}

// unreachable explains an error of signing in that did not come from the server.
func (f faults) unreachable(err error) *fault.Error {
	switch {
	case errors.Is(err, gomysql.ErrNoTLS):
		return f.NoTLS()
	// MySQL 5.7 refuses a TLS handshake in plain text, which crypto/tls reports as a truncated record.
	case errors.Is(err, io.ErrUnexpectedEOF):
		return f.TLSMismatch()
	case errors.Is(err, gomysql.ErrCleartextPassword):
		return fault.New(fault.Login, "MySQL asks for the password in clear text.").
			WithFix("Set the connection's %s to %s or stricter.", i18n.Setting("tls"), spec.TLSRequired)
	case isAny(err, gomysql.ErrOldPassword, gomysql.ErrUnknownPlugin):
		return fault.New(fault.Login, "The MySQL user %s signs in by a method that MaxSync does not support.", f.Connection.User).
			WithFix("Ask the database's administrator for a user with an ordinary password.")
	}
	return f.Unreachable(err)
}

func (f faults) refusal(code uint16, name spec.TableName) *fault.Error {
	if problem := f.loginRefusal(code); problem != nil {
		return problem
	}
	switch code {
	case codeDatabaseDenied:
		return fault.New(fault.Permission, "The MySQL user %s may not use the database %s, or there is no such database.", f.Connection.User, name.Database).
			WithFix("Check the name, then ask the database's administrator to run: %s", f.grant(spec.TableName{Database: name.Database}))
	case 1370:
		return fault.New(fault.Permission, "The MySQL user %s may not call a function that %s uses.", f.Connection.User, name).
			WithFix("Ask the database's administrator to grant EXECUTE on it.")
	case 1142, 1143, 1227:
		return f.Denied(name, f.grant(name))
	case codeUnknownDatabase:
		return fault.New(fault.NotFound, "MySQL has no database named %s.", name.Database).WithFix("Check the name and its letter case.")
	case 1146, 1103, 1059:
		return errNoTable(name)
	case 1054:
		return relational.ColumnGone(name)
	case 1356, 1449:
		return fault.New(fault.Invalid, "The view %s is broken: something that it reads is gone, or its owner may not read it.", name).
			WithFix("Ask the database's administrator to repair the view.")
	case 1040, 1203, 1226:
		return f.TooManyConnections()
	case 3024, 1969:
		return fault.New(fault.Transient, "The query ran past MySQL's time limit.").
			WithFix("Add an index for the filter, or ask the database's administrator to raise the limit.")
	case 1028, 1037, 1041, 1053, 1047, 1152, 1158, 1159, 1160, 1161, 1205, 1213, 1317, 1412, 1615, 1927, 2006, 2013, 3169, 4031:
		return f.Busy()
	}
	return f.Refused()
}

func errNoTable(name spec.TableName) *fault.Error {
	return fault.New(fault.NotFound, "MySQL has no table named %s.", name).WithFix("Check the name and its letter case.")
}

func (f faults) loginRefusal(code uint16) *fault.Error {
	switch code {
	case 1045, 1698:
		return f.WrongPassword()
	case 1129, 1130:
		return fault.New(fault.Login, "MySQL does not accept connections from the machine where MaxSync runs.").
			WithFix("Ask the database's administrator to allow or unblock its address.")
	case 1820, 1862, 3118, 3955, 4150, 4151:
		return fault.New(fault.Login, "The MySQL user %s is locked, or its password has expired.", f.Connection.User).
			WithFix("Ask the database's administrator to unlock it or to set a new password.")
	case codeTLSRequired:
		return fault.New(fault.Login, "MySQL accepts only encrypted connections.").
			WithFix("Set the connection's %s to %s or stricter.", i18n.Setting("tls"), spec.TLSRequired)
	}
	return nil
}

// account returns the user as a GRANT must name it.
func (f faults) account() string {
	user, host := f.Connection.User, "%"
	if account := f.currentUser; account != nil {
		if at := strings.LastIndex(*account, "@"); at >= 0 {
			user, host = (*account)[:at], (*account)[at+1:]
		}
	}
	return quoteText(user) + "@" + quoteText(host)
}

// grant returns the statement that lets the user read a table, or all of a database if no table is named.
func (f faults) grant(name spec.TableName) string {
	database, table := quoteName(cmp.Or(name.Database, f.Connection.Database)), "*"
	if name.Table != "" {
		table = quoteName(name.Table)
	}
	return fmt.Sprintf("GRANT SELECT, SHOW VIEW ON %s.%s TO %s;", database, table, f.account())
}
