// Package sqlserver reads Microsoft SQL Server 2012 and later.
//
// SQL Server has no read-only transaction. To stay read-only, the reader sends a user's SQL only inside brackets that the SQL cannot
// close. In that position only an expression or a SELECT compiles.
package sqlserver

import (
	"context"
	"crypto/tls"
	"fmt"
	"time"

	"github.com/maxsync/maxsync/engine/probe"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/relational"
	"github.com/maxsync/maxsync/engine/source/sqlsource"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// server is a relational.Server.
type server struct {
	language
	relational.Faults
	*relational.Pool[*session]
	encryption *tls.Config
	// readTimeout is how long a catalog query may send nothing. A statement that reads rows has its own timeout.
	readTimeout time.Duration
}

// Open validates the connection's settings and returns a source. The source connects only when it is first used.
func Open(_ context.Context, connection spec.Connection) (*relational.Source, error) {
	connection = connection.WithDefaults()
	s, err := newServer(connection)
	if err != nil {
		return nil, err
	}
	return relational.New(s, connection), nil
}

// Test tries a connection step by step.
func Test(ctx context.Context, connection spec.Connection) probe.Report {
	connection = connection.WithDefaults()
	s, err := newServer(connection)
	if err != nil {
		return probe.Report{Steps: []probe.Step{{Name: i18n.New("Settings"), Fault: fault.From(err)}}}
	}
	s.readTimeout = relational.ConnectTimeout
	return relational.Test(ctx, connection, s)
}

func newServer(connection spec.Connection) (s *server, err error) {
	faults := relational.Faults{Product: "SQL Server", Connection: connection}
	s = &server{Faults: faults, readTimeout: sqlsource.DefaultSettings().ReadTimeout}
	if s.encryption, err = source.TLSConfig(connection); err != nil {
		return nil, err
	}
	s.Pool, err = relational.NewPool(connection.MaxConnections, s.connect)
	return s, err
}

// Now implements relational.Server.
func (s *server) Now(ctx context.Context, database string) (time.Time, error) {
	rows, err := s.in(database).ask(ctx, "SELECT SYSUTCDATETIME() AS now")
	if err != nil {
		return time.Time{}, err
	}
	return time.Parse(time.RFC3339Nano, rows[0]["now"])
}

const (
	inspectSQL = `SELECT CAST(SERVERPROPERTY('ProductVersion') AS nvarchar(128)) AS version,
  DATEPART(TZOFFSET, SYSDATETIMEOFFSET()) AS minutes, DATENAME(TZOFFSET, SYSDATETIMEOFFSET()) AS zone,
  HAS_PERMS_BY_NAME(QUOTENAME(DB_NAME()), 'DATABASE', 'SHOWPLAN') AS shows_plans,
  (SELECT COUNT(*) FROM sys.objects o WHERE ` + isOwn + ` AND NOT ` + isGranted + `) AS denied`
	// securedSQL lists the tables with data masking or row-level security. It returns nothing before SQL Server 2016, which introduced
	// both.
	securedSQL = `IF OBJECT_ID('sys.masked_columns') IS NOT NULL SELECT ` + nameFields + ` FROM sys.objects o WHERE ` + isGranted + ` AND (
  EXISTS (SELECT 1 FROM sys.masked_columns c WHERE c.object_id = o.object_id AND ` + isMaskedForUser + `)
  OR EXISTS (SELECT 1 FROM sys.security_predicates d JOIN sys.security_policies p ON p.object_id = d.object_id
    WHERE d.target_object_id = o.object_id AND d.predicate_type = 0 AND p.is_enabled = 1)) ORDER BY 1, 2`
)

// Inspect implements relational.Inspector.
func (s *server) Inspect(ctx context.Context) (found relational.Inspection, err error) {
	d := s.in(s.Connection.Database)
	var rows, secured []record
	err = d.use(ctx, func(session *session) (err error) {
		found.TLS = session.tls
		if rows, err = session.ask(inspectSQL); err == nil {
			secured, err = session.ask(securedSQL)
		}
		return err
	})
	if err != nil {
		return found, err
	}
	found.Version, found.Denied = rows[0]["version"], rows[0].number("denied")
	if !rows[0].flag("shows_plans") {
		found.MissingPrivilege = "SHOWPLAN"
	}
	found.Zone, found.Offset = rows[0]["zone"], time.Duration(rows[0].number("minutes"))*time.Minute
	for _, row := range secured {
		found.Secured = append(found.Secured, shortName(row))
	}
	return found, nil
}

// Grant implements relational.Inspector.
func (s *server) Grant(context.Context) string { return s.grant(s.Connection.Database) }

// grant returns the statements that let a login read a database, whether or not it is a user there yet.
func (s *server) grant(database string) string {
	return fmt.Sprintf("USE %[1]s;\nIF USER_ID(%[3]s) IS NULL CREATE USER %[2]s;\nGRANT SELECT, SHOWPLAN, VIEW DEFINITION TO %[2]s;",
		s.Quote(database), s.Quote(s.Connection.User), quoteText(s.Connection.User))
}
