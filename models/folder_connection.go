package models

import (
	"os"
	"path/filepath"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// checkFolder refuses a folder connection that overlaps the data directory, which holds the secret key and other users' uploads.
// It runs at each use as well as on saving, because a symbolic link can change and each worker has its own data directory.
func (db *DB) checkFolder(c spec.Connection) error {
	if c.Type.Driver().Folder && (isWithin(db.Dir, c.Path) || isWithin(c.Path, db.Dir)) {
		return fault.At("path", "This folder holds MaxSync's own data directory, or lies inside it. Choose another.")
	}
	return nil
}

// isWithin reports whether the directory inner is outer or lies below it. It compares files, not paths, so symbolic links and a
// case-insensitive file system cannot mislead it.
func isWithin(inner, outer string) bool {
	outerInfo, err := os.Stat(outer)
	if err != nil {
		return false
	}
	if inner, err = filepath.Abs(inner); err != nil {
		return false
	}
	if resolved, err := filepath.EvalSymlinks(inner); err == nil {
		inner = resolved
	}
	for previous := ""; inner != previous; previous, inner = inner, filepath.Dir(inner) {
		if info, err := os.Stat(inner); err == nil && os.SameFile(info, outerInfo) {
			return true
		}
	}
	return false
}
