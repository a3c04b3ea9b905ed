package mysql

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strconv"
	"strings"

	gomysql "github.com/go-sql-driver/mysql"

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

// explain converts a driver error to a fault. name.Table is empty if the statement was not about one table.
func (s *Source) explain(ctx context.Context, err error, name spec.TableName) error {
	return source.Fault(ctx, err, func() *fault.Error { return s.translate(err, name) })
}

func (s *Source) translate(err error, name spec.TableName) *fault.Error {
	_, atLogin := errors.AsType[loginError](err)
	if atLogin {
		name = spec.TableName{}
	}
	name.Database = s.database(name.Database)
	switch code := serverCode(err); {
	case code != 0:
		return source.Withheld(s.refusal(code, name).WithCode(strconv.Itoa(int(code))).WithCause(err), s.rules(name.Table))
	case atLogin:
		return s.unreachable(err).WithCause(err)
	case errors.Is(err, sqlsource.ErrStalled), isCut(err):
		return s.faults().Broken(err)
	}
	return fault.From(err)
}

// faults gives the messages that MySQL shares with the other SQL servers.
func (s *Source) faults() relational.Faults {
	return relational.Faults{Product: "MySQL", Connection: s.connection}
}

// unreachable explains an error of signing in that did not come from the server.
func (s *Source) unreachable(err error) *fault.Error {
	switch {
	case errors.Is(err, gomysql.ErrNoTLS):
		return s.faults().NoTLS()
	// MySQL 5.7 refuses a TLS handshake in plain text, which crypto/tls reports as a truncated record.
	case errors.Is(err, io.ErrUnexpectedEOF):
		return s.faults().TLSMismatch()
	case errors.Is(err, gomysql.ErrCleartextPassword):
		return fault.New(fault.Login, "MySQL asks for the password in clear text.").
			WithFix("Set the connection's %s to %s or stricter.", i18n.Setting("tls"), spec.TLSRequired)
	case isAny(err, gomysql.ErrOldPassword, gomysql.ErrUnknownPlugin):
		return fault.New(fault.Login, "The MySQL user %s signs in by a method that MaxSync does not support.", s.connection.User).
			WithFix("Ask the database's administrator for a user with an ordinary password.")
	}
	return s.faults().Unreachable(err)
}

func (s *Source) refusal(code uint16, name spec.TableName) *fault.Error {
	if problem := s.loginRefusal(code); problem != nil {
		return problem
	}
	switch code {
	case codeDatabaseDenied:
		return fault.New(fault.Permission, "The MySQL user %s may not use the database %s, or there is no such database.", s.connection.User, name.Database).
			WithFix("Check the name, then ask the database's administrator to run: %s", s.grant(spec.TableName{Database: name.Database}))
	case 1370:
		return fault.New(fault.Permission, "The MySQL user %s may not call a function that %s uses.", s.connection.User, name).
			WithFix("Ask the database's administrator to grant EXECUTE on it.")
	case 1142, 1143, 1227:
		return s.faults().Denied(name, s.grant(name))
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
		return s.faults().TooManyConnections()
	case 3024, 1969:
		return fault.New(fault.Transient, "The query ran past MySQL's time limit.").
			WithFix("Add an index for the filter, or ask the database's administrator to raise the limit.")
	case 1028, 1037, 1041, 1053, 1047, 1152, 1158, 1159, 1160, 1161, 1205, 1213, 1317, 1412, 1615, 1927, 2006, 2013, 3169, 4031:
		return s.faults().Busy()
	}
	return s.faults().Refused()
}

func errNoTable(name spec.TableName) *fault.Error {
	return fault.New(fault.NotFound, "MySQL has no table named %s.", name).WithFix("Check the name and its letter case.")
}

func (s *Source) loginRefusal(code uint16) *fault.Error {
	switch code {
	case 1045, 1698:
		return s.faults().WrongPassword()
	case 1129, 1130:
		return fault.New(fault.Login, "MySQL does not accept connections from the machine where MaxSync runs.").
			WithFix("Ask the database's administrator to allow or unblock its address.")
	case 1820, 1862, 3118, 3955, 4150, 4151:
		return fault.New(fault.Login, "The MySQL user %s is locked, or its password has expired.", s.connection.User).
			WithFix("Ask the database's administrator to unlock it or to set a new password.")
	case codeTLSRequired:
		return fault.New(fault.Login, "MySQL accepts only encrypted connections.").
			WithFix("Set the connection's %s to %s or stricter.", i18n.Setting("tls"), spec.TLSRequired)
	}
	return nil
}

// account returns the user as a GRANT must name it.
func (s *Source) account() string {
	user, host := s.connection.User, "%"
	if account := s.connector.account.Load(); account != nil {
		if at := strings.LastIndex(*account, "@"); at >= 0 {
			user, host = (*account)[:at], (*account)[at+1:]
		}
	}
	return quoteText(user) + "@" + quoteText(host)
}

// grant returns the statement that lets the user read a table, or all of a database if no table is named.
func (s *Source) grant(name spec.TableName) string {
	object := s.qualified(name)
	if name.Table == "" {
		object = quoteName(s.database(name.Database)) + ".*"
	}
	return fmt.Sprintf("GRANT SELECT, SHOW VIEW ON %s TO %s;", object, s.account())
}
