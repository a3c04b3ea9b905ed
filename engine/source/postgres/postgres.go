// Package postgres reads PostgreSQL 10 and later.
//
// Each statement runs in its own read-only transaction, which also sets its settings. Nothing depends on session state, so a
// pooler such as PgBouncer can be used.
package postgres

import (
	"context"
	"crypto/tls"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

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
	config *pgconn.Config
	// readTimeout applies to catalog queries. Statements that read rows carry their own timeout.
	readTimeout time.Duration
}

// Open validates the settings. It does not connect until the first query.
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

func newServer(connection spec.Connection) (*server, error) {
	if _, err := spec.LoadZone(connection.Timezone); err != nil {
		return nil, err
	}
	encryption, err := source.TLSConfig(connection)
	if err != nil {
		return nil, err
	}
	faults := relational.Faults{Product: "PostgreSQL", Connection: connection}
	s := &server{Faults: faults, readTimeout: sqlsource.DefaultSettings().ReadTimeout}
	if s.config, err = newConfig(connection, encryption); err != nil {
		return nil, err
	}
	s.Pool, err = relational.NewPool(connection.MaxConnections, s.connect)
	return s, err
}

// newConfig overrides everything that the driver would take from PGPASSWORD, .pgpass and the like. Those credentials belong to
// this machine, and must not be sent to a host that a user has chosen.
func newConfig(connection spec.Connection, encryption *tls.Config) (*pgconn.Config, error) {
	config, err := pgconn.ParseConfig(
		"host=localhost sslmode=disable sslnegotiation=postgres target_session_attrs=any channel_binding=prefer")
	if err != nil {
		return nil, err
	}
	config.Host, config.Port = connection.Host, uint16(connection.Port)
	config.User, config.Password = connection.User, connection.Password
	config.RuntimeParams = map[string]string{"application_name": "MaxSync", "client_encoding": "UTF8"}
	config.TLSConfig, config.Fallbacks, config.RequireAuth = encryption, nil, ""
	if connection.TLS == spec.TLSPreferred {
		config.Fallbacks = []*pgconn.FallbackConfig{{Host: config.Host, Port: config.Port}}
	}
	// Do not resolve the host name here, since it may be known only on the bastion.
	config.LookupFunc = func(_ context.Context, host string) ([]string, error) { return []string{host}, nil }
	return config, nil
}

// Now implements relational.Server.
func (s *server) Now(ctx context.Context, name string) (time.Time, error) {
	rows, err := s.in(name).ask(ctx, "SELECT (extract(epoch FROM clock_timestamp()) * 1e6)::bigint AS micros")
	if err != nil {
		return time.Time{}, err
	}
	micros, err := strconv.ParseInt(rows[0]["micros"], 10, 64)
	return time.UnixMicro(micros).UTC(), err
}

// Inspect implements relational.Inspector. The server's time zone is read from reset_val, since each transaction overrides it.
func (s *server) Inspect(ctx context.Context) (found relational.Inspection, err error) {
	d := s.in(s.Connection.Database)
	err = s.Use(ctx, d.name, s.readTimeout, func(session *session) error {
		found.Version = session.conn.ParameterStatus("server_version")
		if encrypted, ok := session.conn.Conn().(*tls.Conn); ok {
			found.TLS = tls.VersionName(encrypted.ConnectionState().Version)
		}
		return nil
	})
	if err != nil {
		return found, s.explain(ctx, err, spec.TableName{Database: d.name})
	}
	zone, err := d.ask(ctx, `SELECT set_config('TimeZone', reset_val, true) AS name, extract(timezone FROM now())::int AS seconds
FROM pg_settings WHERE name = 'TimeZone'`)
	if err != nil {
		return found, err
	}
	found.Zone, found.Offset = zone[0]["name"], time.Duration(zone[0].number("seconds"))*time.Second
	tables, err := d.ask(ctx, "SELECT n.nspname, c.relname, pg_table_is_visible(c.oid) AS visible, "+isGranted+" AS granted"+
		fromClasses+isOwn+" AND (row_security_active(c.oid) OR NOT ("+isGranted+")) ORDER BY 1, 2")
	for _, row := range tables {
		if row.flag("granted") {
			found.Secured = append(found.Secured, shortName(row))
		} else {
			found.Denied++
		}
	}
	return found, err
}

// Grant implements relational.Inspector.
func (s *server) Grant(ctx context.Context) string {
	user := s.Quote(s.Connection.User)
	rows, err := s.in(s.Connection.Database).ask(ctx, "SELECT DISTINCT n.nspname"+fromClasses+isOwn+" AND NOT ("+isGranted+") ORDER BY 1")
	if err != nil {
		return s.grant(spec.TableName{Database: s.Connection.Database})
	}
	schemas := []string{s.Quote("public")}
	if len(rows) > 0 {
		schemas = nil
	}
	for _, row := range rows {
		schemas = append(schemas, s.Quote(row["nspname"]))
	}
	return fmt.Sprintf("GRANT USAGE ON SCHEMA %[1]s TO %[2]s;\nGRANT SELECT ON ALL TABLES IN SCHEMA %[1]s TO %[2]s;",
		strings.Join(schemas, ", "), user)
}

// grant returns the statements that let the user read a table, or sign in to a database if no table is named.
func (s *server) grant(name spec.TableName) string {
	user := s.Quote(s.Connection.User)
	if name.Table == "" {
		return fmt.Sprintf("GRANT CONNECT ON DATABASE %s TO %s;", s.Quote(name.Database), user)
	}
	grant := fmt.Sprintf("GRANT SELECT ON %s TO %s;", relational.QuoteTable(s, name.Table), user)
	if schema, _ := spec.SplitSchema(name.Table); schema != "" {
		grant = fmt.Sprintf("GRANT USAGE ON SCHEMA %s TO %s; %s", s.Quote(schema), user, grant)
	}
	return grant
}
