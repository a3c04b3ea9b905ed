package models

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
)

// Job is a saved job. Runner.SaveJob, SetPaused and DeleteJob write it, and keep its versions, dependencies, target key
// and next due time in step. Others update single columns only, since a run may be writing State.
type Job struct {
	ID      int64
	Name    string
	Spec    spec.Job `gorm:"serializer:json"`
	Version int
	// Paused, Owner and Priority repeat Spec's, for queries. Owner is in lower case, as a person's login is.
	Paused   bool
	Owner    string
	Priority spec.Priority
	// SourceID is nil for a SQL job. Source and Target are loaded by WithConnections.
	SourceID    *int64
	Source      *Connection `gorm:"->"`
	PeerIDs     PeerIDs     `gorm:"column:peer_ids"`
	TargetID    int64
	Target      *Connection `gorm:"->"`
	TargetKey   string
	MigrationID *int64

	State     engine.State   `gorm:"serializer:json"`
	Approvals plan.Approvals `gorm:"serializer:json"`
	// Changes wait for a decision, and Lingering for a rebuild. Each is NULL in the table when it is empty.
	Changes   []plan.ColumnChange `gorm:"serializer:json"`
	Lingering []string            `gorm:"serializer:json"`
	Health    Health              `gorm:"embedded"`
	// EstimatedRows tells a large table from a small one when a source's connections are shared out. Each run updates it.
	EstimatedRows int64

	// NextDueAt is nil for a job that is paused or has no schedule.
	NextDueAt *time.Time
	// LastRunID is the sync that was last made, started or finished.
	LastRunID *int64
	LastRun   *Run `gorm:"->;foreignKey:ID;references:LastRunID"`

	CreatedAt time.Time
	UpdatedAt time.Time
	// DeletedAt is set while a deleted job's staging table is being dropped. GORM hides such jobs; raw SQL must too.
	DeletedAt gorm.DeletedAt
}

// JobVersion is a job's definition as one save left it.
type JobVersion struct {
	JobID     int64    `gorm:"primaryKey"`
	Version   int      `gorm:"primaryKey"`
	Spec      spec.Job `gorm:"serializer:json"`
	Author    string
	CreatedAt time.Time
}

// Dependency says that a job runs after another.
type Dependency struct {
	JobID      int64 `gorm:"primaryKey"`
	UpstreamID int64 `gorm:"primaryKey"`
}

// MigrationDependency says that a job runs after a migration. The job also has a Dependency on each of its jobs.
type MigrationDependency struct {
	JobID       int64 `gorm:"primaryKey"`
	MigrationID int64 `gorm:"primaryKey"`
}

// NamesUpstream reports whether a job runs after another by that one's own name, and not just by its migration's.
func (j Job) NamesUpstream(name string) bool {
	return slices.ContainsFunc(j.Spec.After, func(other string) bool { return strings.EqualFold(other, name) })
}

// WithConnections makes a query of jobs load their Source and Target.
func WithConnections(tx *gorm.DB) *gorm.DB { return tx.Preload("Source").Preload("Target") }

// JobByName finds a job, ignoring case, with its connections.
func JobByName(tx *gorm.DB, name string) (Job, error) {
	return Take[Job](WithConnections(tx).Where("lower(name) = lower(?)", Storable(name)), "There is no job named %s.", name)
}

// JobByID finds a job, with its connections.
func JobByID(tx *gorm.DB, id int64) (Job, error) {
	return Take[Job](WithConnections(tx).Where("id = ?", id), "This job does not exist, or has been deleted.")
}

// Zone returns the zone of a job whose connections are loaded.
func (j Job) Zone() *time.Location {
	return j.Spec.Zone(cmp.Or(j.Source, j.Target).Spec, j.Target.Spec)
}

// LoadsUploads reports whether a job, whose source is loaded, only holds the runs of uploaded files.
func (j Job) LoadsUploads() bool { return j.Source != nil && j.Source.Type.Driver().Uploads }

// LoadsEvents reports whether a job, whose source is loaded, reads an intake.
func (j Job) LoadsEvents() bool { return j.Source != nil && j.Source.Type.Driver().Events }

// TargetKey names a table in the same way through whichever connection it is reached. It is empty if table is.
func TargetKey(target spec.Connection, table string) string {
	if table == "" {
		return ""
	}
	host := target.Endpoint
	if endpoint, err := url.Parse(host); err == nil {
		host = strings.TrimSuffix(strings.TrimSuffix(endpoint.Host, ":443"), ":80")
	}
	return strings.ToLower(strings.Join([]string{host, target.Project, cmp.Or(target.Schema, "default"), table}, "/"))
}
