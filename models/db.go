// Package models holds MaxSync's own tables, on SQLite or PostgreSQL.
//
// Times may be passed in any zone: they are stored in UTC, to the microsecond, and compare correctly on both databases.
package models

import (
	"cmp"
	"context"
	"crypto/cipher"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"

	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// Options say where an installation of MaxSync keeps its data.
type Options struct {
	// Dir is the data directory. It is made if it is missing.
	Dir string
	// URL is a postgres:// address. If it is empty, the database is a SQLite file in Dir.
	URL string
	// SecretKey is the value of MAXSYNC_SECRET_KEY. If it is empty, the key is a file in Dir.
	SecretKey string
	// Unlocked opens a SQLite database that a server may be using, for a command that starts no runner.
	Unlocked bool
	// CredentialsHosts are the hosts, besides Alibaba Cloud's own, to which the machine's cloud credentials may be sent.
	CredentialsHosts []string
	// Now gives the time at which rows are created and updated. It defaults to time.Now.
	Now func() time.Time
}

// DB is MaxSync's own database, with its data directory and encryption keys.
type DB struct {
	// Dir is the data directory.
	Dir string
	// MaskKey is the secret key with which masked columns are hashed. It never changes, so the same value always gets the same
	// hash.
	MaskKey []byte

	credentialsHosts []string
	now              func() time.Time
	// spools is the random name of the folder that holds pushed events. See spoolsSetting.
	spools string

	read, write *gorm.DB
	pool        *sql.DB
	listener    *pgxpool.Pool
	locked      bool
	cipher      cipher.AEAD
	closers     []func() error
}

// Open opens MaxSync's database. It creates the database, or migrates its tables, as needed.
func Open(ctx context.Context, options Options) (*DB, error) {
	db := &DB{Dir: options.Dir, credentialsHosts: options.CredentialsHosts, now: options.Now}
	if err := db.open(ctx, options); err != nil {
		_ = db.Close()
		return nil, Explain(err)
	}
	return db, nil
}

func (db *DB) open(ctx context.Context, options Options) error {
	if err := os.MkdirAll(db.WorkDir(), 0o700); err != nil {
		return errDataDirectory(db.Dir, err)
	}
	if err := db.connect(ctx, options); err != nil {
		return err
	}
	if err := db.migrate(ctx); err != nil {
		return err
	}
	return db.Tx(ctx, func(tx *gorm.DB) error { return cmp.Or(db.loadKeys(tx, options.SecretKey), db.nameSpools(tx)) })
}

func (db *DB) connect(ctx context.Context, options Options) error {
	if options.URL != "" {
		return db.openPostgres(ctx, options)
	}
	if err := refuseMoved(db.Dir); err != nil {
		return err
	}
	return db.openSQLite(options)
}

func errDataDirectory(dir string, cause error) error {
	return fault.New(fault.Permission, "The data directory %s cannot be used.", dir).
		WithFix("Give %s a directory that this user can write to.", i18n.Setting("--data")).WithCause(cause)
}

func (db *DB) openGORM(dialector gorm.Dialector) (*gorm.DB, error) {
	now := db.now
	if now == nil {
		now = time.Now
	}
	return gorm.Open(dialector, &gorm.Config{
		// GORM's log would print the values of failed statements.
		Logger:          logger.Discard,
		TranslateError:  true,
		CreateBatchSize: 200,
		NowFunc:         func() time.Time { return now().UTC().Truncate(time.Microsecond) },
	})
}

// Close closes the database and gives up the data directory's lock.
func (db *DB) Close() error {
	var err error
	for _, closer := range slices.Backward(db.closers) {
		err = errors.Join(err, closer())
	}
	db.closers = nil
	return err
}

// Read returns a handle for queries. It never waits for a writer.
func (db *DB) Read(ctx context.Context) *gorm.DB { return db.read.WithContext(ctx) }

// Write returns a handle for a single write that depends on no earlier read. Never call it inside Tx: on SQLite that would
// deadlock.
func (db *DB) Write(ctx context.Context) *gorm.DB { return db.write.WithContext(ctx) }

// writerLock is the number of the PostgreSQL advisory lock that Tx takes.
const writerLock = 0x6d617873796e63

// Tx runs work in a transaction. These transactions run one at a time over all machines, so what work reads stays true until the
// commit. Keep work short: use only tx, and make no network call.
func (db *DB) Tx(ctx context.Context, work func(tx *gorm.DB) error) error {
	return Explain(db.Write(ctx).Transaction(func(tx *gorm.DB) error {
		if db.IsPostgres() {
			if err := tx.Exec("SELECT pg_advisory_xact_lock(?)", writerLock).Error; err != nil {
				return err
			}
		}
		return work(tx.Session(&gorm.Session{SkipDefaultTransaction: true}))
	}))
}

// IsPostgres reports whether the database is PostgreSQL.
func (db *DB) IsPostgres() bool { return db.listener != nil }

// Exclusive reports whether this process holds the data directory's lock, which means that no other process can be executing runs.
func (db *DB) Exclusive() bool { return db.locked }

// Pools returns the connection pools for the runner's queue: the pool that Tx uses, and on PostgreSQL a pool for LISTEN.
func (db *DB) Pools() (*sql.DB, *pgxpool.Pool) { return db.pool, db.listener }

// IndexDir is the directory of the row indexes. They are a cache that runs can rebuild, so backups leave them out.
func (db *DB) IndexDir() string { return filepath.Join(db.Dir, "index") }

// WorkDir is where runs keep temporary files.
func (db *DB) WorkDir() string { return filepath.Join(db.Dir, "work") }
