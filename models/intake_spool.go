package models

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// spoolsSetting stores the name of the folder, inside intake in the data directory, that holds pushed events. The name is random,
// so a machine that finds this folder must share it with the machine that created it.
const spoolsSetting = "spools"

// nameSpools reads the name of the folder of pushed events, and chooses a name when the database is first opened.
func (db *DB) nameSpools(tx *gorm.DB) (err error) {
	if db.spools, err = ReadSetting(tx, spoolsSetting); err != nil || db.spools != "" {
		return err
	}
	db.spools = strings.ToLower(rand.Text()[:12])
	return WriteSetting(tx, spoolsSetting, db.spools)
}

// SpoolsDir is the directory in which pushed events wait to be loaded. Backups do not include it.
func (db *DB) SpoolsDir() string { return filepath.Join(db.Dir, "intake", db.spools) }

// SpoolName returns the name of an intake connection's folder. It includes the creation time, in case a deleted connection had the
// same id.
func (c Connection) SpoolName() string { return fmt.Sprint(c.ID, "-", c.CreatedAt.Unix()) }

// MakeSpools creates SpoolsDir when the first intake connection is saved. Later saves do not, so that a second server cannot
// create a folder of its own that the first does not share.
func (db *DB) MakeSpools(tx *gorm.DB) error {
	var others int64
	err := tx.Model(&Connection{}).Where("type = ?", spec.Intake).Count(&others).Error
	if err != nil || others > 1 {
		return err
	}
	return os.MkdirAll(db.SpoolsDir(), 0o700)
}

// SpoolDir returns the folder of an intake's events. It fails on a machine that does not share the folder with the others. Such a
// machine would acknowledge events that no run finds, or find no events and report a success.
func (db *DB) SpoolDir(c Connection) (string, error) {
	_, err := os.Stat(db.SpoolsDir())
	if errors.Is(err, fs.ErrNotExist) && !db.IsPostgres() {
		err = os.MkdirAll(db.SpoolsDir(), 0o700)
	}
	if err != nil {
		return "", fault.New(fault.Transient, "This machine cannot see the folder of pushed events, %s.", db.SpoolsDir()).WithCause(err).
			WithFix("Make intake in the data directory one shared folder on every server and worker. If it was lost, make that folder again, empty.")
	}
	return filepath.Join(db.SpoolsDir(), c.SpoolName()), nil
}
