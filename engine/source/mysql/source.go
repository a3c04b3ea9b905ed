// Package mysql reads MySQL 5.7 to 8.4, MariaDB and servers that speak their protocol.
//
// Values are written into statements as typed literals, never bound as parameters: a parameter's type is the driver's
// guess, and a wrong guess makes the server compare wide integers and decimals as floats.
package mysql

import (
	"cmp"
	"context"
	"database/sql"
	"sync"
	"time"

	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/sqlsource"
	"github.com/maxsync/maxsync/engine/spec"
)

// Source reads one MySQL connection. Its exported fields may be changed before its first use.
type Source struct {
	sqlsource.Settings

	connection spec.Connection
	connector  *connector
	pool       *sql.DB
	clock      *clock
	// usualTypes is the set of sentType mismatches that were checked and found harmless, because the table had not changed.
	usualTypes *sync.Map
	// keysInUTF8 records, by full quoted name, whether a key column is stored in UTF-8. If so, its value can serve as its resume
	// mark, and need not be selected a second time as binary.
	keysInUTF8 *sync.Map
	// derived is set on the Source that Select returns.
	derived
}

var _ source.Source = (*Source)(nil)

// Open validates the settings. It does not connect until the first query.
func Open(_ context.Context, connection spec.Connection) (*Source, error) {
	connection = connection.WithDefaults()
	zone, err := spec.LoadZone(connection.Timezone)
	if err != nil {
		return nil, err
	}
	clock := newClock(zone, time.Now())
	connector, err := newConnector(connection, clock)
	if err != nil {
		return nil, err
	}
	pool := sql.OpenDB(connector)
	pool.SetMaxOpenConns(connection.MaxConnections)
	pool.SetMaxIdleConns(connection.MaxConnections)
	pool.SetConnMaxIdleTime(time.Minute)
	return &Source{
		Settings:   sqlsource.DefaultSettings(),
		connection: connection, connector: connector, pool: pool, clock: clock, usualTypes: &sync.Map{}, keysInUTF8: &sync.Map{},
	}, nil
}

// Close implements source.Source.
func (s *Source) Close() error { return s.pool.Close() }

// CloseIdle implements source.Pooled.
func (s *Source) CloseIdle() {
	s.pool.SetMaxIdleConns(0)
	s.pool.SetMaxIdleConns(s.connection.MaxConnections)
}

// Now implements source.Source.
func (s *Source) Now(ctx context.Context) (time.Time, error) {
	now, err := s.askOne(ctx, "SELECT UTC_TIMESTAMP(6)")
	if err != nil {
		return time.Time{}, s.explain(ctx, err, spec.TableName{})
	}
	return time.Parse(time.DateTime, now)
}

func (s *Source) database(name string) string { return cmp.Or(name, s.connection.Database) }

func (s *Source) qualified(name spec.TableName) string {
	return quoteName(s.database(name.Database)) + "." + quoteName(name.Table)
}
