package postgres

import (
	"context"
	"errors"
	"maps"
	"net"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/relational"
	"github.com/maxsync/maxsync/engine/spec"
)

// settings override server defaults that could change the rows returned, the meaning of a statement, or the load on the server.
var settings = map[string]string{
	"transaction_read_only": "on",
	// With row_security off, a query fails if a policy would hide rows from it.
	"row_security":                "off",
	"standard_conforming_strings": "on",
	"DateStyle":                   "ISO",
	"IntervalStyle":               "postgres",
	"extra_float_digits":          "3",
	"bytea_output":                "hex",
	// Turn off parallel queries, so that each reader uses one server process.
	"max_parallel_workers_per_gather": "0",
}

// showTree makes the server send each statement's parse tree to the client, as a log message.
var showTree = setAll(map[string]string{
	"debug_print_parse": "on", "debug_print_rewritten": "off", "debug_pretty_print": "off", "client_min_messages": "log",
})

// maskedSQL finds the label by which PostgreSQL Anonymizer gives a user false values.
const maskedSQL = `SELECT FROM pg_shseclabel JOIN pg_roles r ON r.oid = objoid
WHERE classoid = 'pg_authid'::regclass AND provider = 'anon' AND label ILIKE '%masked%' AND rolname = current_user`

func setAll(values map[string]string) string {
	return "SELECT " + plan.JoinEach(slices.Sorted(maps.Keys(values)), ", ", func(name string) string {
		return "set_config(" + quoteText(name) + ", " + quoteText(values[name]) + ", true)"
	})
}

// session is a relational.Session.
type session struct {
	conn *pgconn.PgConn
	wire *relational.Wire
	// setUp is the statement that begins each transaction.
	setUp string
	// tree is the last parse tree that the server sent.
	tree string
}

func (s *session) Wire() *relational.Wire { return s.wire }

func (s *session) Reusable() bool {
	return !s.conn.IsClosed() && !s.conn.IsBusy() && s.conn.TxStatus() == 'I'
}

func (s *session) Close() { _ = s.conn.Close(context.Background()) }

// loginError wraps an error that happened while connecting or signing in.
type loginError struct{ error }

func (e loginError) Unwrap() error { return e.error }

func (s *server) connect(ctx context.Context, database string) (*session, error) {
	opened, config := &session{}, s.config.Copy()
	config.Database = database
	config.OnNotice = func(_ *pgconn.PgConn, notice *pgconn.Notice) {
		if strings.HasPrefix(notice.Detail, "{QUERY") {
			opened.tree = notice.Detail
		}
	}
	config.DialFunc = func(ctx context.Context, _, _ string) (net.Conn, error) {
		conn, err := source.Dial(ctx, s.Connection, s.Address())
		if err != nil || opened.conn != nil { // later connections only cancel a statement
			return conn, err
		}
		opened.wire = relational.NewWire(conn)
		return opened.wire, nil
	}
	var err error
	if opened.conn, err = pgconn.ConnectConfig(ctx, config); err != nil {
		return nil, loginError{err}
	}
	opened.setUp = setAll(s.settingsFor(opened.conn.ParameterStatus("server_version")))
	labels, err := opened.ask(maskedSQL)
	if err == nil && len(labels) > 0 {
		err = s.Masked("SECURITY LABEL FOR anon ON ROLE " + s.Quote(s.Connection.User) + " IS NULL;")
	}
	if err != nil {
		opened.Close()
		return nil, loginError{err}
	}
	return opened, nil
}

func (s *server) settingsFor(version string) map[string]string {
	all := maps.Clone(settings)
	all["TimeZone"] = s.Connection.Timezone
	// PostgreSQL reads +08:00 as a POSIX zone, which is west of Greenwich, so flip the sign.
	if zone := s.Connection.Timezone; zone[0] == '+' || zone[0] == '-' {
		all["TimeZone"] = "UTC" + map[byte]string{'+': "-", '-': "+"}[zone[0]] + zone[1:]
	}
	if !strings.HasPrefix(version, "10.") {
		all["jit"] = "off" // compiling would take longer than reading a range
	}
	return all
}

// transact sends the settings and one request in a single transaction, and passes the request's result to read. It needs no
// context, because the pool cancels a statement by closing the socket.
func (s *session) transact(send func(*pgconn.Pipeline), read func(answer any) error, more ...string) error {
	pipeline := s.conn.StartPipeline(context.Background())
	before := append([]string{s.setUp}, more...)
	for _, sql := range before {
		pipeline.SendQueryParams(sql, nil, nil, nil, nil)
	}
	send(pipeline)
	err := pipeline.Sync()
	for i := 0; i <= len(before) && err == nil; i++ {
		var answer any
		answer, err = pipeline.GetResults()
		if err == nil && i == len(before) {
			err = read(answer)
		} else if result, ok := answer.(*pgconn.ResultReader); ok && err == nil {
			_, err = result.Close()
		}
	}
	if _, refused := errors.AsType[*pgconn.PgError](err); err != nil && !refused {
		_ = s.wire.Close() // otherwise closing the pipeline would read all the remaining rows
		_ = pipeline.Close()
		s.Close()
		return err
	}
	if closeErr := pipeline.Close(); err == nil {
		return closeErr
	}
	return err
}

// query runs a statement. formats says which fields are sent in binary.
func (s *session) query(sql string, formats []int16, read func(*pgconn.ResultReader) error) error {
	send := func(pipeline *pgconn.Pipeline) { pipeline.SendQueryParams(sql, nil, nil, nil, formats) }
	return s.transact(send, func(answer any) error {
		result, ok := answer.(*pgconn.ResultReader)
		if !ok {
			return net.ErrClosed
		}
		if err := read(result); err != nil {
			return err
		}
		_, err := result.Close()
		return err
	})
}

// record is a row of the catalog, with "" for NULL.
type record map[string]string

func (r record) number(field string) int {
	number, _ := strconv.Atoi(r[field])
	return number
}

func (r record) flag(field string) bool { return r[field] == "t" }

func (s *session) ask(sql string) (rows []record, err error) {
	err = s.query(sql, nil, func(result *pgconn.ResultReader) error {
		for result.NextRow() {
			row := make(record, len(result.Values()))
			for i, field := range result.FieldDescriptions() {
				row[field.Name] = string(result.Values()[i])
			}
			rows = append(rows, row)
		}
		return nil
	})
	return rows, err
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

// parse has the server parse and analyse a statement, without planning or running it.
func (d database) parse(ctx context.Context, sql string, more ...string) (described *pgconn.StatementDescription, tree string, err error) {
	err = d.use(ctx, func(session *session) error {
		session.tree = ""
		send := func(pipeline *pgconn.Pipeline) { pipeline.SendPrepare("", sql, nil) }
		return session.transact(send, func(answer any) error {
			described, _ = answer.(*pgconn.StatementDescription)
			if described == nil {
				return net.ErrClosed
			}
			tree = session.tree
			return nil
		}, more...)
	})
	return described, tree, err
}
