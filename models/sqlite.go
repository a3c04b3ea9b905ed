package models

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/mattn/go-sqlite3"
	"gorm.io/driver/sqlite"
	"gorm.io/gorm"

	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// DatabaseFile is the name of the SQLite database in the data directory.
const DatabaseFile = "maxsync.db"

const sqliteReaders = 8

func (db *DB) openSQLite(options Options) error {
	if !options.Unlocked {
		if err := db.lockDirectory(); err != nil {
			return err
		}
	}
	path, err := filepath.Abs(filepath.Join(db.Dir, DatabaseFile))
	if err != nil {
		return err
	}
	// Create the file first, because SQLite would make it readable by everyone. Do not open an existing file: closing it would
	// drop the POSIX locks that SQLite holds on it.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		_ = file.Close()
	}
	address := (&url.URL{Scheme: "file", Path: path}).String() + "?_busy_timeout=30000&_foreign_keys=on"
	// Use synchronous=FULL, because a run's record that it is about to commit to MaxCompute must survive a power cut.
	if db.write, db.pool, err = db.sqlitePool(address+"&_journal_mode=WAL&_synchronous=FULL&_txlock=immediate", 1); err != nil {
		return err
	}
	db.read, _, err = db.sqlitePool(address+"&_query_only=on", sqliteReaders)
	return err
}

func (db *DB) sqlitePool(address string, size int) (*gorm.DB, *sql.DB, error) {
	pool := sql.OpenDB(sqliteConnector(address))
	pool.SetMaxOpenConns(size)
	pool.SetMaxIdleConns(size)
	db.closers = append(db.closers, pool.Close)
	handle, err := db.openGORM(sqlite.New(sqlite.Config{Conn: pool}))
	return handle, pool, err
}

// lockDirectory takes an exclusive lock on the data directory. The operating system releases it when the process ends, even in a
// crash.
func (db *DB) lockDirectory() error {
	file, err := os.OpenFile(filepath.Join(db.Dir, "lock"), os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return errDataDirectory(db.Dir, err)
	}
	db.closers = append(db.closers, file.Close)
	err = syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return fault.New(fault.Conflict, "Another MaxSync is using the data directory %s.", db.Dir).
			WithFix("Stop it, or give %s another directory. Several processes can share a PostgreSQL database.", i18n.Setting("--data"))
	}
	db.locked = err == nil
	return err
}

type sqliteConnector string

func (sqliteConnector) Driver() driver.Driver { return &sqlite3.SQLiteDriver{} }

func (c sqliteConnector) Connect(context.Context) (driver.Conn, error) {
	conn, err := c.Driver().Open(string(c))
	if err != nil {
		return nil, err
	}
	return utcConn{conn.(*sqlite3.SQLiteConn)}, nil
}

// utcConn writes every time in UTC, because SQLite compares times as text.
type utcConn struct{ *sqlite3.SQLiteConn }

func (utcConn) CheckNamedValue(arg *driver.NamedValue) (err error) {
	arg.Value, err = driver.DefaultParameterConverter.ConvertValue(arg.Value)
	if at, ok := arg.Value.(time.Time); ok {
		arg.Value = at.UTC().Truncate(time.Microsecond)
	}
	return err
}
