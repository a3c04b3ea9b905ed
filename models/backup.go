package models

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// KeySuffix is added to a backup's file name to name the file that holds the secret key.
const KeySuffix = ".key"

// Backup describes the files that WriteBackup wrote.
type Backup struct {
	File  string `json:"file"`
	Bytes int64  `json:"bytes"`
	// KeyFile is empty if the key was not copied.
	KeyFile string `json:"key_file,omitempty"`
}

// WriteBackup writes a consistent snapshot of the database, while MaxSync may be running. The backup is a SQLite file even if the
// database is PostgreSQL. Secrets stay encrypted; withKey also copies the key file, if there is one, next to the backup.
func WriteBackup(ctx context.Context, options Options, file string, withKey bool) (Backup, error) {
	backup := Backup{File: file}
	if err := errors.Join(refuseExisting(file), refuseExisting(file+KeySuffix)); err != nil {
		return backup, err
	}
	db, err := connectExisting(ctx, options)
	if err != nil {
		return backup, err
	}
	defer db.Close()
	scratch, err := os.MkdirTemp(filepath.Dir(file), ".maxsync-backup-")
	if err != nil {
		return backup, errBackupPlace(file, err)
	}
	defer os.RemoveAll(scratch)
	if withKey && options.SecretKey == "" {
		backup.KeyFile = file + KeySuffix
		if err := db.copyKey(ctx, filepath.Join(scratch, KeyFile)); err != nil {
			return backup, err
		}
	}
	if err := db.snapshot(ctx, scratch); err != nil {
		return backup, errBackupPlace(file, err)
	}
	if backup.KeyFile != "" {
		err = place(filepath.Join(scratch, KeyFile), backup.KeyFile)
	}
	if err == nil {
		err = place(filepath.Join(scratch, DatabaseFile), file)
	}
	if err != nil {
		return backup, errBackupPlace(file, err)
	}
	written, err := os.Stat(file)
	if err == nil {
		backup.Bytes = written.Size()
	}
	return backup, err
}

func errBackupPlace(file string, cause error) error {
	return fault.New(fault.Permission, "The backup could not be written to %s.", file).
		WithFix("Choose a directory that exists, that this user can write to, and that has room for the whole database.").WithCause(cause)
}

func refuseExisting(file string) error {
	if _, err := os.Lstat(file); err == nil {
		return fault.New(fault.Conflict, "%s already exists, and MaxSync does not overwrite it.", file).
			WithFix("Give another name, or move it away first.")
	}
	return nil
}

// RequireExisting returns a fault if the data directory has no database. Open would create a new, empty one at a mistyped path.
func RequireExisting(options Options) error {
	if _, err := os.Stat(filepath.Join(options.Dir, DatabaseFile)); err != nil && options.URL == "" {
		return errNoDatabase(options.Dir)
	}
	return nil
}

func errNoDatabase(where string) error {
	return fault.New(fault.NotFound, "There is no MaxSync database in %s.", where).
		WithFix("Give the same %s or %s as maxsync serve has.", i18n.Setting("--data"), i18n.Setting("--database"))
}

// connectExisting opens a database without migrating it, so that a newer release can take a backup before it upgrades.
func connectExisting(ctx context.Context, options Options) (*DB, error) {
	if err := RequireExisting(options); err != nil {
		return nil, err
	}
	options.Unlocked = true
	db := &DB{Dir: options.Dir}
	err := db.connect(ctx, options)
	if err == nil && !db.isInstall(ctx) {
		err = errNoDatabase("--database")
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func (db *DB) isInstall(ctx context.Context) bool {
	key, err := ReadSetting(db.Read(ctx), maskKeySetting)
	return err == nil && key != ""
}

// copyKey copies the secret key to a file, after checking that the key decrypts this database.
func (db *DB) copyKey(ctx context.Context, file string) error {
	key, err := db.readKeyFile(false)
	if err == nil {
		err = db.loadKeys(db.Read(ctx), key)
	}
	if err != nil {
		return err
	}
	return os.WriteFile(file, []byte(key), 0o600)
}

// snapshot writes the database as a SQLite file in a directory.
func (db *DB) snapshot(ctx context.Context, dir string) (err error) {
	if !db.IsPostgres() {
		_, err := db.pool.ExecContext(ctx, "VACUUM INTO ?", filepath.Join(dir, DatabaseFile))
		return err
	}
	copied := &DB{Dir: dir}
	defer func() { err = errors.Join(err, copied.Close()) }()
	if err := copied.openSQLite(Options{}); err != nil {
		return err
	}
	var version int64
	if err := db.Read(ctx).Raw("SELECT max(version_id) FROM goose_db_version").Scan(&version).Error; err != nil {
		return err
	}
	migrator, err := copied.migrator()
	if err == nil {
		_, err = migrator.UpTo(ctx, version)
	}
	if err != nil {
		return err
	}
	return copyToSQLite(ctx, db, copied)
}

// place syncs a finished file to disk, makes it readable only by the file's owner, and renames it to its final name.
func place(finished, name string) error {
	file, err := os.Open(finished)
	if err != nil {
		return err
	}
	if err := errors.Join(file.Chmod(0o600), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(finished, name)
}
