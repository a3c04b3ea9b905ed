package models

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// movedFile is what the SQLite database is called once its install has moved to PostgreSQL.
const movedFile = DatabaseFile + ".moved"

// Restore creates a new installation from a backup. It migrates a temporary copy and passes that to prepare first, so a failure
// leaves nothing half restored.
func Restore(ctx context.Context, file string, options Options, prepare func(*DB) error) error {
	if err := os.MkdirAll(options.Dir, 0o700); err != nil {
		return errDataDirectory(options.Dir, err)
	}
	to := &DB{Dir: options.Dir}
	defer to.Close()
	if err := to.claimEmpty(ctx, options); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(options.Dir, "restore-")
	if err != nil {
		return errDataDirectory(options.Dir, err)
	}
	defer os.RemoveAll(scratch)
	key := cmp.Or(options.SecretKey, readIfAny(filepath.Join(options.Dir, KeyFile)), readIfAny(file+KeySuffix))
	restored, err := openCopy(ctx, file, scratch, key, options.Dir)
	if err != nil {
		return Explain(err)
	}
	defer restored.Close()
	if err := prepare(restored); err != nil {
		return err
	}
	if keyFile := filepath.Join(options.Dir, KeyFile); options.SecretKey == "" && readIfAny(keyFile) == "" {
		if err := os.WriteFile(keyFile, []byte(key+"\n"), 0o600); err != nil {
			return errDataDirectory(options.Dir, err)
		}
	}
	return Explain(to.takeOver(ctx, restored))
}

func readIfAny(file string) string {
	content, _ := os.ReadFile(file)
	return strings.TrimSpace(string(content))
}

// claimEmpty opens or locks the destination of a restore, and fails if that already holds a MaxSync database.
func (db *DB) claimEmpty(ctx context.Context, options Options) error {
	if options.URL == "" {
		// Refuse a leftover write-ahead log too, because SQLite would apply it to the restored database.
		file := filepath.Join(db.Dir, DatabaseFile)
		return cmp.Or(refuseExisting(file), refuseExisting(file+"-wal"), db.lockDirectory())
	}
	if err := db.openPostgres(ctx, options); err != nil {
		return err
	}
	if db.isInstall(ctx) {
		return fault.New(fault.Conflict, "This PostgreSQL database already holds an install of MaxSync, which would be overwritten.").
			WithFix("Create an empty database, and give its address.")
	}
	return nil
}

// openCopy opens a copy of a backup in scratch. dir is where the restored install will look for its key.
func openCopy(ctx context.Context, file, scratch, key, dir string) (_ *DB, err error) {
	if err := copyFile(file, filepath.Join(scratch, DatabaseFile)); err != nil {
		return nil, err
	}
	db := &DB{Dir: scratch}
	defer func() {
		if err != nil {
			_ = db.Close()
		}
	}()
	var verdict string
	opens := db.openSQLite(Options{}) == nil && db.pool.QueryRowContext(ctx, "PRAGMA quick_check(1)").Scan(&verdict) == nil
	if !opens || verdict != "ok" || !db.isInstall(ctx) {
		return nil, cmp.Or[error](ctx.Err(), fault.New(fault.Invalid, "%s is not a whole backup of MaxSync.", file).
			WithFix("Give a file that maxsync backup wrote."))
	}
	if key == "" || db.loadKeys(db.Read(ctx), key) != nil {
		return nil, fault.New(fault.Invalid, "The secret key of this backup is missing, or is not the right one.").
			WithFix("MaxSync uses the first of MAXSYNC_SECRET_KEY, %s and %s. Put the original key there.", filepath.Join(dir, KeyFile), file+KeySuffix)
	}
	return db, db.migrate(ctx)
}

func copyFile(from, to string) error {
	in, err := os.Open(from)
	if err != nil {
		return fault.New(fault.NotFound, "The backup %s cannot be read.", from).WithCause(err)
	}
	defer in.Close()
	out, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close())
}

// takeOver fills this database, which claimEmpty has checked, with the content of a SQLite database, and closes that one.
func (db *DB) takeOver(ctx context.Context, from *DB) error {
	if !db.IsPostgres() {
		if err := from.Close(); err != nil {
			return err
		}
		return place(filepath.Join(from.Dir, DatabaseFile), filepath.Join(db.Dir, DatabaseFile))
	}
	if err := db.migrate(ctx); err != nil {
		return err
	}
	return errors.Join(copyToPostgres(ctx, from, db), from.Close())
}

// MoveToPostgres moves a stopped installation from the SQLite file in options.Dir to the empty database at options.URL. It calls
// release on the old database first. The SQLite file is kept, under a name that no server opens.
func MoveToPostgres(ctx context.Context, options Options, release func(*DB) error) error {
	old := Options{Dir: options.Dir, SecretKey: options.SecretKey}
	if err := cmp.Or(RequireExisting(old), refuseExisting(filepath.Join(old.Dir, movedFile))); err != nil {
		return err
	}
	to := &DB{Dir: options.Dir}
	defer to.Close()
	if err := to.claimEmpty(ctx, options); err != nil {
		return err
	}
	from, err := Open(ctx, old)
	if err != nil {
		return err
	}
	defer from.Close()
	if err := release(from); err != nil {
		return err
	}
	if err := to.takeOver(ctx, from); err != nil {
		return Explain(err)
	}
	return os.Rename(filepath.Join(old.Dir, DatabaseFile), filepath.Join(old.Dir, movedFile))
}

// refuseMoved fails if the directory's database has moved to PostgreSQL. Otherwise forgetting --database would start a new, empty
// one.
func refuseMoved(dir string) error {
	if refuseExisting(filepath.Join(dir, movedFile)) == nil || RequireExisting(Options{Dir: dir}) == nil {
		return nil
	}
	return fault.New(fault.Conflict, "The install in %s has moved to PostgreSQL.", dir).
		WithFix("Give its address as %s.", i18n.Setting("--database"))
}
