package models

import (
	"context"
	"database/sql"
	"embed"
	"io/fs"
	"strings"

	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"

	"github.com/maxsync/maxsync/fault"
)

// migrationFiles are the schema migrations, named NUMBER_topic.sql and written in SQL that SQLite and PostgreSQL share. For
// SQLite, sqliteWords replaces three PostgreSQL types. A file that ends in .sqlite.sql or .postgres.sql is for that database only.
//
//go:embed migrations/*.sql
var migrationFiles embed.FS

var sqliteWords = strings.NewReplacer(
	"BIGSERIAL PRIMARY KEY", "INTEGER PRIMARY KEY AUTOINCREMENT",
	"TIMESTAMPTZ", "TIMESTAMP",
	"BYTEA", "BLOB",
)

func (db *DB) migrate(ctx context.Context) error {
	provider, err := db.migrator()
	if err != nil {
		return err
	}
	if _, err := provider.Up(ctx); err != nil {
		return err
	}
	current, known, err := provider.GetVersions(ctx)
	if err == nil && current > known {
		return fault.New(fault.Conflict, "This database was made by a newer release of MaxSync: it is at version %d, and this release knows %d.", current, known).
			WithFix("Run the newer release, or restore a backup made by this one.")
	}
	return err
}

func (db *DB) migrator() (*goose.Provider, error) {
	migrations, err := db.migrations()
	if err != nil {
		return nil, err
	}
	options := []goose.ProviderOption{goose.WithGoMigrations(migrations...), goose.WithAllowOutofOrder(true)}
	if !db.IsPostgres() {
		return goose.NewProvider(goose.DialectSQLite3, db.pool, nil, options...)
	}
	locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, 600))
	if err != nil {
		return nil, err
	}
	return goose.NewProvider(goose.DialectPostgres, db.pool, nil, append(options, goose.WithSessionLocker(locker))...)
}

func (db *DB) migrations() ([]*goose.Migration, error) {
	names, err := fs.Glob(migrationFiles, "migrations/*.sql")
	if err != nil {
		return nil, err
	}
	words, foreign := sqliteWords, ".postgres.sql"
	if db.IsPostgres() {
		words, foreign = strings.NewReplacer(), ".sqlite.sql"
	}
	var migrations []*goose.Migration
	for _, name := range names {
		if strings.HasSuffix(name, foreign) {
			continue
		}
		version, err := goose.NumericComponent(name)
		if err != nil {
			return nil, err
		}
		migrations = append(migrations, goose.NewGoMigration(version, &goose.GoFunc{RunTx: func(ctx context.Context, tx *sql.Tx) error {
			script, err := migrationFiles.ReadFile(name)
			if err == nil {
				_, err = tx.ExecContext(ctx, words.Replace(string(script)))
			}
			return err
		}}, nil))
	}
	return migrations, nil
}
