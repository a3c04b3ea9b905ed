// Package mysql reads MySQL 5.7 to 8.4, MariaDB and servers that speak their protocol.
//
// Values are written into statements as typed literals, never bound as parameters: a parameter's type is the driver's
// guess, and a wrong guess makes the server compare wide integers and decimals as floats.
package mysql

import (
	"context"
	"sync"
	"time"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/sqlsource"
	"github.com/maxsync/maxsync/engine/spec"
)

// Source reads one MySQL connection. Its exported fields may be changed before its first use.
type Source struct {
	sqlsource.Settings

	client  *client
	catalog *catalog
	zones   zones
	// job is empty, except on the Source that Select returns.
	job *job
	// usualTypes is the set of sentType mismatches that were checked and found harmless, because the table had not changed.
	usualTypes *sync.Map
}

var _ source.Source = (*Source)(nil)

// Open validates the settings. It does not connect until the first query.
func Open(_ context.Context, connection spec.Connection) (*Source, error) {
	s := &Source{Settings: sqlsource.DefaultSettings(), usualTypes: &sync.Map{}}
	client, clock, err := newClient(connection, &s.Settings)
	if err != nil {
		return nil, err
	}
	s.client, s.catalog, s.job = client, &catalog{client: client, keysInUTF8: &sync.Map{}}, &job{rules: client.rules}
	s.zones = zones{client: client, clock: clock}
	return s, nil
}

// Close implements source.Source.
func (s *Source) Close() error { return s.client.pool.Close() }

// CloseIdle implements source.Pooled.
func (s *Source) CloseIdle() {
	s.client.pool.SetMaxIdleConns(0)
	s.client.pool.SetMaxIdleConns(s.client.connection.MaxConnections)
}

// Now implements source.Source.
func (s *Source) Now(ctx context.Context) (time.Time, error) {
	now, err := s.client.askOne(ctx, "SELECT UTC_TIMESTAMP(6)")
	if err != nil {
		return time.Time{}, s.client.explain(ctx, err, spec.TableName{})
	}
	return time.Parse(time.DateTime, now)
}

// Tables implements source.Source.
func (s *Source) Tables(ctx context.Context, database string) ([]plan.SourceTable, error) {
	name := spec.TableName{Database: database}
	tables, err := s.catalog.shapes(ctx, s.catalog.newTracer(ctx, name), name)
	if err == nil && len(tables) == 0 {
		// information_schema returns no rows for a missing or forbidden database. SHOW TABLES returns the actual error.
		_, err = s.client.askOne(ctx, "SHOW TABLES FROM "+quoteName(s.client.database(database)))
	}
	shapes := make([]plan.SourceTable, len(tables))
	for i, found := range tables {
		shapes[i] = found.SourceTable
	}
	return shapes, s.client.explain(ctx, err, name)
}

// Names implements source.Lister.
func (s *Source) Names(ctx context.Context, database string) ([]spec.TableName, error) {
	rows, err := s.catalog.lookUp(ctx, "TABLE_NAME", "TABLES", spec.TableName{Database: database})
	names := make([]spec.TableName, len(rows))
	for i, row := range rows {
		names[i] = spec.TableName{Database: database, Table: row.get("TABLE_NAME")}
	}
	return names, s.client.explain(ctx, err, spec.TableName{Database: database})
}

// Describe implements source.Source.
func (s *Source) Describe(ctx context.Context, name spec.TableName) (plan.SourceTable, error) {
	return s.catalog.describe(ctx, name)
}
