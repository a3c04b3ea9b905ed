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

// spoolsSetting names the folder, inside intake in the data directory, that holds the spools. The name is random, so a
// machine that has it sees the same files as the one that made it.
const spoolsSetting = "spools"

// nameSpools is part of opening an install.
func (db *DB) nameSpools(tx *gorm.DB) (err error) {
	if db.spools, err = ReadSetting(tx, spoolsSetting); err != nil || db.spools != "" {
		return err
	}
	db.spools = strings.ToLower(rand.Text()[:12])
	return WriteSetting(tx, spoolsSetting, db.spools)
}

// SpoolsDir is where the intakes' events wait. It is in no backup.
func (db *DB) SpoolsDir() string { return filepath.Join(db.Dir, "intake", db.spools) }

// SpoolName is that of an intake's folder. Its time tells it from a deleted connection that had the same id.
func (c Connection) SpoolName() string { return fmt.Sprint(c.ID, "-", c.CreatedAt.Unix()) }

// MakeSpools is for when an intake is saved. Only the first makes the folder, so that two servers cannot each make their own.
func (db *DB) MakeSpools(tx *gorm.DB) error {
	var others int64
	err := tx.Model(&Connection{}).Where("type = ?", spec.Intake).Count(&others).Error
	if err != nil || others > 1 {
		return err
	}
	return os.MkdirAll(db.SpoolsDir(), 0o700)
}

// SpoolDir returns the folder of an intake's events. It refuses on a machine that does not share it with the others,
// which would acknowledge events that no run finds, or find none and take that for a success.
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
