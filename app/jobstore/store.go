// Package jobstore writes jobs and connections to the database, with the rows that are derived from them: versions,
// dependencies, target keys and the tables that SQL jobs read and write.
//
// It checks no role and writes no audit entry; package app does both. Every method must be called inside models.DB.Tx.
package jobstore

import (
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

// Scheduler is told of each change in the transaction that stores it, so that it can update schedules and runs.
// *runner.Runner implements it.
type Scheduler interface {
	// JobSaved is given a nil old for a new job.
	JobSaved(tx *gorm.DB, old, job *models.Job, by string) error
	// JobDeleted is called once the job is marked as deleted. The scheduler removes its row after its last run.
	JobDeleted(tx *gorm.DB, job *models.Job, by string) error
	// FollowersUnlinked is called when some jobs no longer run after an upstream job.
	FollowersUnlinked(tx *gorm.DB, upstreamID int64) error
	// ConnectionSaved is given a zero old for a new connection.
	ConnectionSaved(tx *gorm.DB, old, saved models.Connection) error
	// PurgeDeletedJobs is called before a connection is deleted, to remove the deleted jobs that still refer to it.
	PurgeDeletedJobs(tx *gorm.DB, connectionID int64) error
}

// Store saves and deletes jobs and connections.
type Store struct {
	db        *models.DB
	scheduler Scheduler
	now       func() time.Time
	jobHooks  []func(*gorm.DB, models.Job) error
}

// New makes a Store.
func New(db *models.DB, scheduler Scheduler, now func() time.Time) *Store {
	return &Store{db: db, scheduler: scheduler, now: now}
}

// ErrEditedMeanwhile is the error for an edit that was made to a version which is no longer the latest.
func ErrEditedMeanwhile(name string) error {
	return fault.New(fault.Conflict, "Someone else has changed %s since you opened it.", name).
		WithFix("Open it again, and make your change to the new version.")
}

// rename replaces each of names that equals old, ignoring case, and reports whether there was such a name.
func rename(names []*string, old, renamed string) (found bool) {
	for _, name := range names {
		if strings.EqualFold(*name, old) {
			*name, found = renamed, true
		}
	}
	return found
}

// renameInVersions writes the new name of a job or connection into all earlier versions of all jobs. Otherwise a restored
// version would refer to whatever takes the old name next. names returns the fields of a definition that may hold the name.
func renameInVersions(tx *gorm.DB, old, renamed string, names func(*spec.Job) []*string) error {
	var versions []*models.JobVersion
	if err := tx.Find(&versions).Error; err != nil {
		return err
	}
	for _, version := range versions {
		if !rename(names(&version.Spec), old, renamed) {
			continue
		}
		if err := tx.Model(version).Select("spec").UpdateColumns(version).Error; err != nil {
			return err
		}
	}
	return nil
}
