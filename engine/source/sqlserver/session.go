package sqlserver

import (
	"context"
	"crypto/tls"
	"database/sql/driver"
	"errors"
	"io"
	"net"
	"strconv"
	"strings"

	mssql "github.com/microsoft/go-mssqldb"
	"github.com/microsoft/go-mssqldb/msdsn"

	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/relational"
	"github.com/maxsync/maxsync/engine/spec"
)

// setUpSQL starts each session. It overrides the server's defaults that could change or cut the rows. Reads use row versions if the
// database keeps them, and otherwise take shared locks. They never use NOLOCK, which can skip or repeat even rows that were committed
// long before.
const setUpSQL = `SET ANSI_NULLS, ANSI_PADDING, ANSI_WARNINGS, CONCAT_NULL_YIELDS_NULL, QUOTED_IDENTIFIER, ARITHABORT, NOCOUNT ON;
SET IMPLICIT_TRANSACTIONS OFF; SET ROWCOUNT 0; SET TEXTSIZE 2147483647; SET DEADLOCK_PRIORITY LOW;
IF EXISTS (SELECT 1 FROM sys.databases WHERE name = DB_NAME() AND snapshot_isolation_state = 1 AND is_read_committed_snapshot_on = 0)
  SET TRANSACTION ISOLATION LEVEL SNAPSHOT ELSE SET TRANSACTION ISOLATION LEVEL READ COMMITTED;`

// session is a relational.Session.
type session struct {
	connection spec.Connection
	conn       driver.Conn
	wire       *relational.Wire
	// tls is the TLS version, or "" if the connection is not encrypted.
	tls string
	// failed is set after any error, which may have left a result unread or a setting changed.
	failed  bool
	dialErr error
}

func (s *session) Wire() *relational.Wire { return s.wire }

func (s *session) Reusable() bool { return !s.failed }

func (s *session) Close() { _ = s.conn.Close() }

// HostName implements mssql.HostDialer. The driver then leaves it to DialContext to resolve the host name, which an SSH bastion needs.
func (s *session) HostName() string { return s.connection.Host }

// DialContext implements mssql.Dialer. It saves a dial error in dialErr, because the driver passes on only the error's text.
func (s *session) DialContext(ctx context.Context, _, address string) (net.Conn, error) {
	conn, err := source.Dial(ctx, s.connection, address)
	if s.dialErr = err; err != nil {
		return nil, err
	}
	s.wire = relational.NewWire(conn)
	return s.wire, nil
}

// loginError marks an error that happened while connecting or signing in.
type loginError struct{ error }

func (e loginError) Unwrap() error { return e.error }

func (s *server) connect(ctx context.Context, database string) (*session, error) {
	opened, err := s.login(ctx, database, s.encryption)
	if err != nil && s.Connection.TLS == spec.TLSPreferred && strings.Contains(err.Error(), "does not support encryption") {
		opened, err = s.login(ctx, database, nil)
	}
	if err != nil {
		return nil, loginError{err}
	}
	if _, err := opened.ask(setUpSQL); err != nil {
		opened.Close()
		return nil, loginError{err}
	}
	return opened, nil
}

func (s *server) login(ctx context.Context, database string, encryption *tls.Config) (*session, error) {
	config, err := msdsn.Parse("protocol=tcp;app name=MaxSync;encrypt=disable;packet size=16384")
	if err != nil {
		return nil, err
	}
	opened := &session{connection: s.Connection}
	config.Host, config.Port, config.Database = s.Connection.Host, uint64(s.Connection.Port), database
	config.User, config.Password = s.Connection.User, s.Connection.Password
	if encryption != nil {
		config.Encryption, config.TLSConfig = msdsn.EncryptionRequired, encryption.Clone()
		config.TLSConfig.VerifyConnection = func(state tls.ConnectionState) error {
			opened.tls = tls.VersionName(state.Version)
			if encryption.VerifyConnection != nil {
				return encryption.VerifyConnection(state)
			}
			return nil
		}
	}
	connector := mssql.NewConnectorConfig(config)
	connector.Dialer = opened
	if opened.conn, err = connector.Connect(ctx); err != nil && opened.wire != nil {
		_ = opened.wire.Close()
	}
	if opened.dialErr != nil {
		return nil, opened.dialErr
	}
	return opened, err
}

// query sends a batch of SQL, and passes its first result set to read. The driver gets no context, because the pool cancels a statement
// by closing the socket.
func (s *session) query(sql string, read func(driver.Rows) error) error {
	s.failed = true
	statement, err := s.conn.Prepare(sql)
	if err != nil {
		return err
	}
	rows, err := statement.(driver.StmtQueryContext).QueryContext(context.Background(), nil)
	if err != nil {
		return err
	}
	if err := read(rows); err != nil {
		// Close the socket first. Otherwise rows.Close would read all the remaining rows.
		_ = s.wire.Close()
		_ = rows.Close()
		return err
	}
	err = rows.Close()
	s.failed = err != nil
	return err
}

func eachRow(rows driver.Rows, visit func([]driver.Value) error) error {
	values := make([]driver.Value, len(rows.Columns()))
	for {
		err := rows.Next(values)
		// Compare with ==, not errors.Is. The driver returns io.EOF itself at the end of a result, but wraps the io.EOF of a connection
		// that was cut.
		if err == io.EOF { //nolint:errorlint // see above
			return nil
		}
		if err == nil {
			err = visit(values)
		}
		if err != nil {
			return err
		}
	}
}

// record is a row of a catalog query, by column name. NULL is "".
type record map[string]string

func (r record) number(field string) int {
	number, _ := strconv.Atoi(r[field])
	return number
}

func (r record) flag(field string) bool { return r[field] == "1" || r[field] == "true" }

func (s *session) ask(sql string) (records []record, err error) {
	err = s.query(sql, func(rows driver.Rows) error {
		names := rows.Columns()
		return eachRow(rows, func(values []driver.Value) error {
			row := make(record, len(values))
			for i, value := range values {
				text, isText := value.(string)
				if !isText {
					text = string(source.AppendText(nil, value))
				}
				row[names[i]] = text
			}
			records = append(records, row)
			return nil
		})
	})
	return records, err
}

// database runs short statements, such as catalog queries, in one database of a server.
type database struct {
	*server
	name string
	// table is the table to name in an error message, if any.
	table string
}

func (s *server) in(name string) database { return database{server: s, name: name} }

func (d database) use(ctx context.Context, use func(*session) error) error {
	return d.RetryOnce(func() error {
		return d.explain(ctx, d.Use(ctx, d.name, d.readTimeout, use), spec.TableName{Database: d.name, Table: d.table})
	})
}

func (d database) ask(ctx context.Context, sql string) (rows []record, err error) {
	err = d.use(ctx, func(session *session) (err error) {
		rows, err = session.ask(sql)
		return err
	})
	if err != nil {
		return nil, err
	}
	return rows, nil
}

// refusalOf returns the error that the server sent, if any. Of several errors it returns the first, which is the most specific.
func refusalOf(err error) (mssql.Error, bool) {
	refusal, refused := errors.AsType[mssql.Error](err)
	if len(refusal.All) > 0 {
		return refusal.All[0], true
	}
	return refusal, refused
}
