// Package sample serves a small, made-up shop over MySQL's protocol, from memory.
package sample

import (
	"context"
	"crypto/rand"
	_ "embed"
	"fmt"
	"net"
	"slices"
	"strings"
	"time"

	gms "github.com/dolthub/go-mysql-server"
	"github.com/dolthub/go-mysql-server/memory"
	"github.com/dolthub/go-mysql-server/server"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/mysql_db"
	"github.com/sirupsen/logrus"
)

// The settings of a connection to the shop. User has only the right to read.
const (
	Database = "shop"
	User     = "reader"
	// Zone is the time zone of the shop's DATETIME values.
	Zone = "Asia/Shanghai"
)

// zone is Asia/Shanghai as a fixed offset. China has had no daylight saving time since 1991.
var zone = time.FixedZone(Zone, 8*60*60)

//go:embed schema.sql
var schema string

// Config says where the shop listens and which days it covers.
type Config struct {
	// Listen is a loopback address. Port 0 picks a free one.
	Listen   string
	Password string
	// Opened is the shop's first day, and Today is the time as of which the shop is filled. The shop stops changing after a year.
	Opened, Today time.Time
}

// Shop is a running sample database.
type Shop struct {
	Addr *net.TCPAddr

	server   *server.Server
	provider *memory.DbProvider
	// writer changes the tables. Clients are served by another engine, which is read-only.
	writer *gms.Engine
	opened time.Time
	// stored is what the tables hold now.
	stored tables
}

// Start fills the shop and serves it.
func Start(ctx context.Context, config Config) (*Shop, error) {
	// The embedded server logs each connection and each refused statement to logrus, which nothing else in this program uses.
	logrus.SetLevel(logrus.FatalLevel)
	provider := memory.NewDBProvider(memory.NewDatabase(Database))
	s := &Shop{provider: provider, writer: gms.NewDefault(provider), opened: config.Opened}
	if err := s.execute(ctx, s.writer, strings.Split(schema, ";\n\n")); err != nil {
		return nil, err
	}
	if err := s.MoveTo(ctx, config.Today); err != nil {
		return nil, err
	}
	reader, err := s.readOnlyEngine(ctx, config.Password)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", config.Listen)
	if err != nil {
		return nil, err
	}
	s.server, err = server.NewServer(server.Config{Listener: listener}, reader, sql.NewContext, memory.NewSessionBuilder(provider), nil)
	if err != nil {
		_ = listener.Close()
		return nil, err
	}
	s.Addr = listener.Addr().(*net.TCPAddr)
	go s.server.Listener.Accept()
	return s, nil
}

// Close stops accepting connections.
func (s *Shop) Close() error { return s.server.Close() }

// MoveTo inserts and updates rows until the tables are as they were at a later time.
func (s *Shop) MoveTo(ctx context.Context, now time.Time) error {
	wanted := rowsAt(s.opened, now)
	var statements []string
	for table, rows := range wanted {
		stored := s.stored[table]
		var updated [][]any
		for i, row := range stored {
			if !slices.Equal(row, rows[i]) {
				updated = append(updated, rows[i])
			}
		}
		if len(updated) > 0 {
			statements = append(statements, "REPLACE INTO "+table+" VALUES "+tuples(updated))
		}
		if added := rows[len(stored):]; len(added) > 0 {
			statements = append(statements, "INSERT INTO "+table+" VALUES "+tuples(added))
		}
	}
	s.stored = wanted
	return s.execute(ctx, s.writer, statements)
}

// owner is the account that creates the tables and the reader's account. Its password is random, and nobody is told it.
const owner = "owner"

// readOnlyEngine returns the engine that serves clients, with an account for User.
func (s *Shop) readOnlyEngine(ctx context.Context, password string) (*gms.Engine, error) {
	engine := gms.NewDefault(s.provider)
	accounts := engine.Analyzer.Catalog.MySQLDb
	accounts.SetPersister(&mysql_db.NoopPersister{})
	editor := accounts.Editor()
	accounts.AddSuperUser(editor, owner, "localhost", rand.Text())
	editor.Close()

	err := s.execute(ctx, engine, []string{
		"CREATE USER " + User + " IDENTIFIED BY " + literal(password),
		// This server describes a view only to an account that may create views. The engine is read-only, so the account cannot.
		"GRANT SELECT, CREATE VIEW, SHOW VIEW ON " + Database + ".* TO " + User,
		"SET GLOBAL time_zone = '+08:00'",
	})
	engine.ReadOnly.Store(true)
	return engine, err
}

// execute runs statements as the account that owns the tables. The session is in UTC, as are the generated TIMESTAMP values.
func (s *Shop) execute(parent context.Context, engine *gms.Engine, statements []string) error {
	base := sql.NewBaseSessionWithClientServer("", sql.Client{User: owner, Address: "localhost"}, 0)
	ctx := sql.NewContext(parent, sql.WithSession(memory.NewSession(base, s.provider)))
	ctx.SetCurrentDatabase(Database)
	for _, statement := range append([]string{"SET time_zone = '+00:00'"}, statements...) {
		_, rows, _, err := engine.Query(ctx, statement)
		if err == nil {
			_, err = sql.RowIterToRows(ctx, rows)
		}
		if err != nil {
			return fmt.Errorf("fill the sample shop: %.30s: %w", statement, err)
		}
	}
	return nil
}

// tuples writes rows as the list that follows VALUES.
func tuples(rows [][]any) string {
	written := make([]string, len(rows))
	for i, row := range rows {
		cells := make([]string, len(row))
		for j, cell := range row {
			cells[j] = literal(cell)
		}
		written[i] = "(" + strings.Join(cells, ",") + ")"
	}
	return strings.Join(written, ",")
}

var escaper = strings.NewReplacer(`\`, `\\`, `'`, `\'`)

func literal(cell any) string {
	switch cell := cell.(type) {
	case nil:
		return "NULL"
	case string:
		return "'" + escaper.Replace(cell) + "'"
	}
	return fmt.Sprint(cell)
}
