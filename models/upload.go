package models

import (
	"path/filepath"
	"time"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
)

// Upload is an uploaded file that waits to be loaded. Its row and its file are deleted after the load.
type Upload struct {
	ID    int64
	Name  string
	Bytes int64
	// Stored is the file's name in DB.UploadDir, on the machine named Host.
	Stored, Host string
	Person       string
	// Spec is the job definition with which a user last asked to load the file, and Run is the run that was created for it.
	Spec      spec.Job `gorm:"serializer:json"`
	RunID     *int64
	Run       *Run `gorm:"->"`
	CreatedAt time.Time
}

// UploadState is the state of the job that loads uploads into a table, kept so that deleting that job does not forget
// which files the table holds.
type UploadState struct {
	TargetKey string       `gorm:"primaryKey"`
	State     engine.State `gorm:"serializer:json"`
}

// UploadDir is where uploaded files wait.
func (db *DB) UploadDir() string { return filepath.Join(db.Dir, "uploads") }
