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

// Job is a saved job. Package app/jobstore writes it, together with its versions, dependencies and target key. Other code must
// update only single columns, because a run may be writing State.
type Job struct {
	ID      int64
	Name    string
	Spec    spec.Job `gorm:"serializer:json"`
	Version int
	// Paused, Owner and Priority are copied from Spec, so that SQL can filter by them. Owner is in lower case, like a login.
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
	// Changes are the source's column changes that wait for a user's decision. Lingering are the excluded columns whose values
	// stay in the target until a rebuild. Each is NULL in the database when it is empty.
	Changes   []plan.ColumnChange `gorm:"serializer:json"`
	Lingering []string            `gorm:"serializer:json"`
	Health    Health              `gorm:"embedded"`
	// EstimatedRows is the table's size as of the last run. The runner gives a large table more source connections.
	EstimatedRows int64

	// NextDueAt is nil for a job that is paused or has no schedule.
	NextDueAt *time.Time
	// LastRunID is the sync run that was most recently created, started or finished.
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

// MigrationDependency says that a job runs after a whole migration. The job also has a Dependency on each of the migration's jobs.
type MigrationDependency struct {
	JobID       int64 `gorm:"primaryKey"`
	MigrationID int64 `gorm:"primaryKey"`
}

// NamesUpstream reports whether a job's after setting has the given name itself, and not only the name of that job's migration.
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

// Zone returns a job's time zone. The job's connections must be loaded.
func (j Job) Zone() *time.Location {
	return j.Spec.Zone(cmp.Or(j.Source, j.Target).Spec, j.Target.Spec)
}

// LoadsUploads reports whether a job exists only to load uploaded files. The job's Source must be loaded.
func (j Job) LoadsUploads() bool { return j.Source != nil && j.Source.Type.Driver().Uploads }

// LoadsEvents reports whether a job loads pushed events from an intake. The job's Source must be loaded.
func (j Job) LoadsEvents() bool { return j.Source != nil && j.Source.Type.Driver().Events }

// TargetKey identifies a MaxCompute table, and is the same for every connection that reaches the table. It is empty if table is
// empty.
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
