package models

import (
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/plan/migration"
	"github.com/maxsync/maxsync/engine/policy/sensitive"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// Migration is a saved whole-database migration: the rules that make one job for each table. WithConnections loads Source and
// Target.
type Migration struct {
	ID       int64
	Name     string
	Spec     spec.Migration `gorm:"serializer:json"`
	Version  int
	SourceID int64
	Source   *Connection `gorm:"->"`
	TargetID int64
	Target   *Connection `gorm:"->"`
	// Known lists the source's tables that a user has seen, whether chosen or not. Unseen lists the tables that have appeared
	// since.
	Known     []spec.TableName `gorm:"serializer:json"`
	Unseen    []spec.TableName `gorm:"serializer:json"`
	CreatedAt time.Time
	UpdatedAt time.Time
}

// AfterFind puts the connections' current names in the definition, in case a connection has been renamed.
func (m *Migration) AfterFind(*gorm.DB) error {
	nameConnections(&m.Spec, m.Source, m.Target)
	return nil
}

func nameConnections(definition *spec.Migration, source, target *Connection) {
	if source != nil && target != nil {
		definition.Source.Connection, definition.Target.Connection = source.Name, target.Name
	}
}

// MigrationByName finds a migration, ignoring case, with its connections.
func MigrationByName(tx *gorm.DB, name string) (Migration, error) {
	return Take[Migration](WithConnections(tx).Where("lower(name) = lower(?)", Storable(name)), "There is no migration named %s.", name)
}

// MigrationByID finds a migration, with its connections.
func MigrationByID(tx *gorm.DB, id int64) (Migration, error) {
	return Take[Migration](WithConnections(tx).Where("id = ?", id), "This migration does not exist, or has been deleted.")
}

// MigrationTable links a source table of a migration to its job. The other fields are described at migration.Member.
type MigrationTable struct {
	MigrationID int64  `gorm:"primaryKey;autoIncrement:false"`
	Name        string `gorm:"primaryKey"`
	JobID       int64
	Stem        string
	Base        spec.Job       `gorm:"serializer:json"`
	Proposal    *plan.Proposal `gorm:"serializer:json"`
	// Findings are the sensitive values that sampling found in the table when it was added.
	Findings []sensitive.Finding `gorm:"serializer:json"`
	Dropped  bool
}

// MigrationDraft is the unsaved work in the migration wizard, on a new migration or on an edit of a saved one.
type MigrationDraft struct {
	ID int64
	// MigrationID and MigrationVersion say which migration was opened, if any.
	MigrationID      *int64
	MigrationVersion int
	// Opened is the saved migration's definition when the draft began. It is nil for a new migration, and for a draft that was
	// already out of date when MaxSync was upgraded.
	Opened *spec.Migration `gorm:"serializer:json"`
	// Collisions are the settings that both the draft and someone else have changed since it began.
	Collisions []migration.Collision `gorm:"serializer:json"`
	Spec       spec.Migration        `gorm:"serializer:json"`
	// Version counts the changes to Spec.
	Version  int
	SourceID int64
	Source   *Connection `gorm:"->"`
	TargetID int64
	Target   *Connection                 `gorm:"->"`
	Screened migration.Screened          `gorm:"serializer:json"`
	Samples  map[string]migration.Sample `gorm:"serializer:json"`
	// Problem is why sampling has stopped.
	Problem *fault.Error `gorm:"serializer:json"`
	// Surveys counts how often the draft's Survey has been taken.
	Surveys   int
	Author    string
	UpdatedAt time.Time
}

// AfterFind puts the connections' current names in the definition, in case a connection has been renamed.
func (d *MigrationDraft) AfterFind(*gorm.DB) error {
	nameConnections(&d.Spec, d.Source, d.Target)
	if d.Opened != nil {
		nameConnections(d.Opened, d.Source, d.Target)
	}
	return nil
}

// MigrationSurvey stores a draft's Survey in a table of its own, because the survey is large and seldom changes.
type MigrationSurvey struct {
	DraftID int64  `gorm:"primaryKey;autoIncrement:false"`
	Survey  Survey `gorm:"serializer:json"`
}

// Survey lists the tables in a migration's source database and in its target project.
type Survey struct {
	Shapes []plan.SourceTable `json:"shapes"`
	// Databases lists the other source databases that were searched for shards.
	Databases []string `json:"databases,omitempty"`
	// SourceVersion is the sum of the source connections' versions. When it changes, their protect rules may have changed.
	SourceVersion int `json:"source_version"`
	// Existing holds the names of the target project's tables, in lower case. If they could not be listed, Notice says why.
	Existing map[string]bool `json:"existing"`
	Notice   i18n.Text       `json:"notice,omitzero"`
}

// BindToMigration adds the column rules of the job's migration, if it belongs to one, to a request for the engine.
func (j Job) BindToMigration(tx *gorm.DB, request *engine.Request) error {
	if j.MigrationID == nil {
		return nil
	}
	var owner Migration
	err := tx.Select("spec").Take(&owner, "id = ?", *j.MigrationID).Error
	migration.Bind(&request.Job.Source, &request.Approvals, owner.Spec.Source)
	return err
}
