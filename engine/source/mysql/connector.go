package mysql

import (
	"context"
	"database/sql/driver"
	"fmt"
	"net"
	"slices"
	"strconv"
	"sync/atomic"
	"syscall"
	"time"

	gomysql "github.com/go-sql-driver/mysql"

	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/relational"
	"github.com/maxsync/maxsync/engine/spec"
)

const killTimeout = 3 * time.Second

// sessionSettings override server defaults that could change the rows returned, or the meaning of a statement.
var sessionSettings = []string{
	"SET NAMES utf8mb4",
	"SET sql_mode = 'NO_ENGINE_SUBSTITUTION,ALLOW_INVALID_DATES', autocommit = 1",
	"SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY",
}

// optionalSettings may fail without harm, since some servers and proxies do not know them.
var optionalSettings = []string{
	"SET net_write_timeout = 3600",
	"SET sql_select_limit = 9223372036854775807",
	"SET max_sort_length = 8192",
	"SET group_concat_max_len = 1073741824", // by default the text is cut at 1 KB
	"SET sql_quote_show_create = 1",
	"SET information_schema_stats_expiry = 0",
}

// noPushdown stops MariaDB from pushing a condition down into a view, a subquery or a WHERE. Pushed down, the INTERVAL() that
// lookUp writes gives wrong answers, and rows would be lost.
const noPushdown = "SET optimizer_switch = 'condition_pushdown_for_derived=off,condition_pushdown_for_subquery=off,condition_pushdown_from_having=off'"

// connector opens sessions for the pool.
type connector struct {
	connection spec.Connection
	config     *gomysql.Config
	optional   []string
	// account is the CURRENT_USER() of the latest session, which a GRANT must name.
	account atomic.Pointer[string]
}

func newConnector(connection spec.Connection, clock *clock) (*connector, error) {
	config := gomysql.NewConfig()
	config.Net, config.Addr = "tcp", net.JoinHostPort(connection.Host, strconv.Itoa(connection.Port))
	config.User, config.Passwd, config.DBName = connection.User, connection.Password, connection.Database
	config.Logger = &gomysql.NopLogger{}
	config.AllowFallbackToPlaintext = connection.TLS == spec.TLSPreferred
	config.AllowCleartextPasswords = connection.TLS != spec.TLSPreferred && connection.TLS != spec.TLSDisabled
	var err error
	if config.TLS, err = source.TLSConfig(connection); err != nil {
		return nil, err
	}
	made := &connector{connection: connection, config: config, optional: optionalSettings}
	if len(clock.shifts) > fewShifts {
		made.optional = append(slices.Clip(optionalSettings), noPushdown)
	}
	return made, config.Apply(gomysql.TinyInt1IsBool(false))
}

// Driver implements driver.Connector.
func (c *connector) Driver() driver.Driver { return gomysql.MySQLDriver{} }

// Connect implements driver.Connector.
func (c *connector) Connect(ctx context.Context) (driver.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, relational.ConnectTimeout)
	defer cancel()
	opened, err := c.login(ctx)
	if err != nil {
		return nil, loginError{err}
	}
	if err := c.configure(ctx, opened); err != nil {
		_ = opened.Close()
		return nil, loginError{err}
	}
	return opened, nil
}

func (c *connector) login(ctx context.Context) (*session, error) {
	var socket *relational.Wire
	config := c.config.Clone()
	config.DialFunc = func(ctx context.Context, _, address string) (net.Conn, error) {
		conn, err := source.Dial(ctx, c.connection, address)
		if err != nil {
			return nil, err
		}
		socket = relational.NewWire(conn)
		if raw, ok := conn.(syscall.Conn); ok {
			return rawWire{socket, raw}, nil
		}
		return socket, nil
	}
	inner, err := gomysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	conn, err := inner.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return &session{driverConn: conn.(driverConn), wire: socket}, nil
}

func (c *connector) configure(ctx context.Context, opened *session) error {
	for _, setting := range sessionSettings {
		if err := opened.exec(ctx, setting); err != nil {
			return err
		}
	}
	for _, setting := range c.optional {
		if err := opened.exec(ctx, setting); err != nil && serverCode(err) == 0 {
			return err
		}
	}
	return opened.query(ctx, statement{sql: "SELECT CONNECTION_ID(), CURRENT_USER()"}, func(rows driver.Rows) error {
		return eachRecord(rows, func(row record) {
			opened.id = parseCount(row.cells[0])
			c.account.Store(new(row.cells[1]))
		})
	})
}

// kill stops a query whose socket was closed. Otherwise the server would keep running it until it had rows to send.
func (c *connector) kill(ctx context.Context, id int64) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), killTimeout)
	defer cancel()
	if killer, err := c.login(ctx); err == nil {
		_ = killer.exec(ctx, fmt.Sprintf("KILL QUERY %d", id)) // the query may have ended already
		_ = killer.Close()
	}
}

// loginError wraps an error that happened while connecting or signing in.
type loginError struct{ error }

func (e loginError) Unwrap() error { return e.error }

// rawWire exposes syscall.Conn, with which the driver checks whether the server has closed an idle socket.
type rawWire struct {
	*relational.Wire
	syscall.Conn
}
