package postgres

import (
	"context"
	"errors"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/relational"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

const codeSyntax = "42601"

// explain converts a driver error to a fault. name.Table is empty if the statement was not about one table.
func (s *server) explain(ctx context.Context, err error, name spec.TableName) error {
	return source.Fault(ctx, err, func() *fault.Error {
		_, atLogin := errors.AsType[loginError](err)
		if atLogin {
			name.Table = ""
		}
		switch refusal, refused := errors.AsType[*pgconn.PgError](err); {
		case refused:
			return s.refusal(refusal, name).WithCode(refusal.Code).WithCause(refusal)
		case atLogin:
			return s.Unreachable(err)
		}
		return s.Broken(err)
	})
}

func (s *server) refusal(refusal *pgconn.PgError, name spec.TableName) *fault.Error {
	switch refusal.Code {
	case "28P01":
		return s.WrongPassword()
	case "28000":
		return fault.New(fault.Login, "PostgreSQL does not let the user %s sign in from the machine where MaxSync runs.", s.Connection.User).
			WithFix("Check the user's name and the connection's %s, then ask the database's administrator about pg_hba.conf.", i18n.Setting("tls"))
	case "3D000":
		return fault.New(fault.NotFound, "%s has no database named %s.", s.Product, name.Database).
			WithFix("Check the name and its letter case.")
	case "42501":
		if refusal.Routine == "check_enable_rls" {
			grant := "ALTER ROLE " + s.Quote(s.Connection.User) + " BYPASSRLS;"
			return s.RowsHidden().WithFix("Ask the database's administrator to run: %s", grant)
		}
		if name.Table == spec.QueryTable {
			return fault.New(fault.Permission, "The %s user %s may not read all that the query does.", s.Product, s.Connection.User).
				WithFix("Test the connection to see the grant that it lacks.")
		}
		return s.Denied(name, s.grant(name))
	case "42P01", "3F000":
		return relational.NoTable(name)
	case "42703":
		return relational.ColumnGone(name)
	case "53300":
		return s.TooManyConnections()
	case "22021", "22P05":
		return fault.New(fault.Invalid, "%s holds bytes that are not text in the database's encoding.", name).
			WithFix("Correct them, exclude the column, or read it as bytes through a computed column.")
	case "55P03":
		return s.Busy()
	}
	// These classes are lost connections, conflicts with a replica's replay, lack of resources, and cancels and shutdowns.
	for _, class := range []string{"08", "40", "53", "57"} {
		if strings.HasPrefix(refusal.Code, class) {
			return s.Busy()
		}
	}
	return s.Refused()
}
