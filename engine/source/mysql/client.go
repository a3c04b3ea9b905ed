package mysql

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/relational"
	"github.com/maxsync/maxsync/engine/source/sqlsource"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// client runs statements on a pool of sessions, and turns their errors into faults.
type client struct {
	connection spec.Connection
	connector  *connector
	pool       *sql.DB
	settings   *sqlsource.Settings
	// rules decide whether a fault may quote the server, whose words can hold a value.
	rules policy.Rules
}

// newClient does not connect until the first query.
func newClient(connection spec.Connection, settings *sqlsource.Settings) (*client, *clock, error) {
	connection = connection.WithDefaults()
	zone, err := spec.LoadZone(connection.Timezone)
	if err != nil {
		return nil, nil, err
	}
	clock := newClock(zone, time.Now())
	connector, err := newConnector(connection, clock)
	if err != nil {
		return nil, nil, err
	}
	pool := sql.OpenDB(connector)
	pool.SetMaxOpenConns(connection.MaxConnections)
	pool.SetMaxIdleConns(connection.MaxConnections)
	pool.SetConnMaxIdleTime(time.Minute)
	rules := policy.For(spec.Source{}).With(connection)
	return &client{connection: connection, connector: connector, pool: pool, settings: settings, rules: rules}, clock, nil
}

func (c *client) faults() faults {
	return faults{relational.Faults{Product: "MySQL", Connection: c.connection}, c.connector.account.Load(), c.rules}
}

func (c *client) database(name string) string { return cmp.Or(name, c.connection.Database) }

func (c *client) qualified(name spec.TableName) string {
	return quoteName(c.database(name.Database)) + "." + quoteName(name.Table)
}

// explain converts a driver error to a fault. name.Table is empty if the statement was not about one table.
func (c *client) explain(ctx context.Context, err error, name spec.TableName) error {
	return source.Fault(ctx, err, func() *fault.Error { return c.faults().translate(err, name) })
}

// run executes a statement and passes its rows to consume, which must read them all or fail. The error is not yet converted to a
// fault.
func (c *client) run(ctx context.Context, st statement, consume func(driver.Rows) error) error {
	return c.withSession(ctx, st.readTimeout, func(opened *session) error { return opened.query(ctx, st, consume) })
}

// withSession runs work on a pooled session. If work is interrupted, its query is killed on the server.
func (c *client) withSession(ctx context.Context, readTimeout time.Duration, work func(*session) error) error {
	conn, err := c.pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()
	_ = conn.Raw(func(raw any) error {
		opened := raw.(*session)
		opened.wire.SetReadTimeout(cmp.Or(readTimeout, c.settings.ReadTimeout))
		err = work(opened)
		if err == nil || serverCode(err) != 0 {
			return nil // the pool checks a session before it is used again
		}
		_ = opened.wire.Close()
		if opened.wire.Stalled() {
			err = sqlsource.ErrStalled
		}
		// Do not kill after a lost connection: the server may have restarted, and given the id to someone else.
		if !isCut(err) || ctx.Err() != nil {
			c.connector.kill(ctx, opened.id)
		}
		return driver.ErrBadConn
	})
	return err
}

// runShort is like run, but retries once if the pooled connection turns out to be dead. Use it only for short statements.
func (c *client) runShort(ctx context.Context, st statement, consume func(driver.Rows) error) error {
	err := c.run(ctx, st, consume)
	if isCut(err) && ctx.Err() == nil {
		return c.run(ctx, st, consume)
	}
	return err
}

// ask returns a whole result as text.
func (c *client) ask(ctx context.Context, st statement) ([]record, error) {
	var records []record
	err := c.runShort(ctx, st, func(rows driver.Rows) error {
		records = nil
		return eachRecord(rows, func(row record) { records = append(records, row) })
	})
	return records, err
}

// askOne returns the first value of a result, or "" if it is NULL or there is none.
func (c *client) askOne(ctx context.Context, sql string) (string, error) {
	records, err := c.ask(ctx, statement{sql: sql})
	if err != nil || len(records) == 0 {
		return "", err
	}
	return records[0].cells[0], nil
}

// from returns what follows FROM: the table, or the job's SELECT as a subquery. query is that SELECT's text, or "".
func (c *client) from(table spec.TableName, query string) string {
	if query == "" {
		return c.qualified(table)
	}
	return "(" + query + ") AS " + quoteName(spec.QueryTable)
}

// named runs SHOW VARIABLES or SHOW STATUS for some names, and returns the values keyed by lower-case name.
func (c *client) named(ctx context.Context, show string, names ...string) (map[string]string, error) {
	rows, err := c.ask(ctx, statement{sql: show + " WHERE Variable_name IN ('" + strings.Join(names, "', '") + "')"})
	values := map[string]string{}
	for _, row := range rows {
		values[strings.ToLower(row.cells[0])] = row.cells[1]
	}
	return values, c.explain(ctx, err, spec.TableName{})
}
