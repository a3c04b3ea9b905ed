package sqlserver

import (
	"context"
	"errors"
	"strconv"

	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/relational"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// explain converts an error from the driver to a fault. name.Table is empty if the statement was not about a single table.
func (s *server) explain(ctx context.Context, err error, name spec.TableName) error {
	return source.Fault(ctx, err, func() *fault.Error {
		_, atLogin := errors.AsType[loginError](err)
		if atLogin {
			name.Table = ""
		}
		switch refusal, refused := refusalOf(err); {
		case refused:
			return s.refusal(int(refusal.Number), name).WithCode(strconv.Itoa(int(refusal.Number))).WithCause(refusal)
		case atLogin:
			return s.Unreachable(err)
		}
		return s.Broken(err)
	})
}

func (s *server) refusal(number int, name spec.TableName) *fault.Error {
	switch number {
	case 18456, 18452:
		return s.WrongPassword()
	case 18470, 18486, 18487, 18488:
		return fault.New(fault.Login, "The SQL Server login %s is disabled or locked, or its password has expired.", s.Connection.User).
			WithFix("Ask the database's administrator to unlock it or to set a new password.")
	case 4060, 4063, 911, 916, 229, 230, 262, 297, 300:
		return s.Denied(name, s.grant(name.Database))
	case 208:
		return relational.NoTable(name)
	case 207:
		return relational.ColumnGone(name)
	case 17809, 10928, 10929:
		return s.TooManyConnections()
	// Transient errors: deadlocks, lock timeouts, lack of memory, a changed table, killed sessions, shutdowns and failovers.
	case 1205, 1222, 1204, 701, 8645, 8651, 539, 601, 3961, 596, 6005, 6107, 976, 983, 40197, 40501, 40613:
		return s.Busy()
	}
	return s.Refused()
}
