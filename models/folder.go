package models

import (
	"os"
	"path/filepath"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// checkFolder keeps a folder connection away from the data directory, which holds the key and other people's uploads.
// It is asked at each use as well as on saving, since a link can change and each worker has a directory of its own.
func (db *DB) checkFolder(c spec.Connection) error {
	if c.Type.Driver().Folder && (isWithin(db.Dir, c.Path) || isWithin(c.Path, db.Dir)) {
		return fault.At("path", "This folder holds MaxSync's own data directory, or lies inside it. Choose another.")
	}
	return nil
}

// isWithin compares the directories themselves, so that neither links nor a file system's letter case can hide one.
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
