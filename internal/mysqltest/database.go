package mysqltest

import (
	"database/sql"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/spec"
)

// Password is the password of every test database's read-only user. It is distinctive, so that tests can check that it never leaks.
const Password = "reader-Marker-7q2x"

// SharedFlags are extra mysqld flags for the server that a package's tests share. Set them in TestMain.
var SharedFlags []string

var shared struct {
	once      sync.Once
	server    *Server
	err       error
	databases atomic.Int64
}

// Main is a TestMain for a package that has nothing else to stop.
func Main(m *testing.M) {
	code := m.Run()
	Stop()
	os.Exit(code)
}

// Stop stops the shared server, if any test started it.
func Stop() {
	if shared.server != nil {
		shared.server.Stop()
	}
}

// Shared returns the test binary's server, which starts on first use.
func Shared(t testing.TB) *Server {
	t.Helper()
	shared.once.Do(func() { shared.server, shared.err = Start(Options{Flags: SharedFlags}) })
	require.NoError(t, shared.err)
	return shared.server
}

// Database is a database with a user of the same name, who has SELECT and SHOW VIEW on it and nothing else.
type Database struct {
	Name   string
	Server *Server
	// DB is an administrator's pool. It takes several statements in one call, allows zero dates, and is in UTC.
	DB *sql.DB
}

// NewDatabase makes an empty database on the shared server.
func NewDatabase(t testing.TB) *Database {
	t.Helper()
	database, err := Shared(t).Database(fmt.Sprintf("db%d", shared.databases.Add(1)))
	require.NoError(t, err)
	t.Cleanup(func() { _ = database.DB.Close() })
	return database
}

// Database opens a database, making it and its reader if they are missing. The caller closes its DB.
func (s *Server) Database(name string) (*Database, error) {
	const setup = "CREATE DATABASE IF NOT EXISTS `%[1]s`; CREATE USER IF NOT EXISTS `%[1]s` IDENTIFIED BY '%[2]s'; " +
		"GRANT SELECT, SHOW VIEW ON `%[1]s`.* TO `%[1]s`"
	if _, err := s.DB.Exec(fmt.Sprintf(setup, name, Password)); err != nil {
		return nil, err
	}
	db, err := s.open(name)
	return &Database{Name: name, Server: s, DB: db}, err
}

// AllowBinlog grants the database's read-only user the privileges to read the binlog.
func (d *Database) AllowBinlog(t testing.TB) {
	t.Helper()
	d.Exec(t, "GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO `"+d.Name+"`")
}

// Exec runs statements as the administrator.
func (d *Database) Exec(t testing.TB, statements string, args ...any) {
	t.Helper()
	_, err := d.DB.Exec(statements, args...)
	require.NoError(t, err, "%.500s", statements)
}

// Connection returns a connection for the database's read-only user. It has the database's name.
func (d *Database) Connection(zone string) spec.Connection {
	return spec.Connection{
		Name: d.Name, Type: spec.MySQL, Timezone: zone,
		Host: host, Port: d.Server.Port, User: d.Name, Password: Password, Database: d.Name,
	}
}

// Numbers returns a table expression of the integers 1 to count in a column n, for INSERT ... SELECT ... FROM.
func Numbers(count int) string {
	const digits = "(SELECT 0 d UNION ALL SELECT 1 UNION ALL SELECT 2 UNION ALL SELECT 3 UNION ALL SELECT 4 " +
		"UNION ALL SELECT 5 UNION ALL SELECT 6 UNION ALL SELECT 7 UNION ALL SELECT 8 UNION ALL SELECT 9)"
	sum, tables := "1 + p1.d", digits+" p1"
	for place := 10; place < count; place *= 10 {
		sum += fmt.Sprintf(" + %[1]d * p%[1]d.d", place)
		tables += fmt.Sprintf(", %s p%d", digits, place)
	}
	return fmt.Sprintf("(SELECT %[1]s AS n FROM %[2]s WHERE %[1]s <= %[3]d ORDER BY n LIMIT %[3]d) numbers", sum, tables, count)
}
