package models

import (
	"time"

	"github.com/maxsync/maxsync/alert"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// AlertChannel is a destination for alerts: a chat robot, an e-mail list or a webhook.
type AlertChannel struct {
	ID     int64         `json:"id"`
	Name   string        `json:"name"`
	Kind   alert.Kind    `json:"kind"`
	Lang   i18n.Lang     `json:"language"`
	Topics []alert.Topic `json:"topics" gorm:"serializer:json"`
	// Owners, MigrationIDs and CategoryIDs filter the jobs that the channel hears about. A job must match each list that is not
	// empty.
	Owners       []string       `json:"owners,omitempty" gorm:"serializer:json"`
	MigrationIDs []int64        `json:"-" gorm:"column:migration_ids;serializer:json"`
	CategoryIDs  []int64        `json:"-" gorm:"column:category_ids;serializer:json"`
	Mentions     alert.Mentions `json:"mentions,omitempty" gorm:"serializer:json"`
	// Sealed is the alert.Address, encrypted.
	Sealed []byte     `json:"-"`
	SentAt *time.Time `json:"sent_at,omitempty"`
	// Error, Failures and RetryAt are set when a delivery fails, and cleared when one succeeds.
	Error     *fault.Error `json:"error,omitempty" gorm:"serializer:json"`
	Failures  int          `json:"-"`
	RetryAt   *time.Time   `json:"retry_at,omitempty"`
	CreatedAt time.Time    `json:"created_at"`
}

// PendingAlert is an event that has not yet been delivered to a channel.
type PendingAlert struct {
	ID        int64
	ChannelID int64
	Event     alert.Event `gorm:"serializer:json"`
	At        time.Time
	// RecoveredJobID is set for a recovery event, so that the event can be withdrawn if the job fails again before the delivery.
	RecoveredJobID *int64
}

// AlertMark records which alerts have been raised about a job, so that none is raised twice.
type AlertMark struct {
	JobID int64 `gorm:"primaryKey;autoIncrement:false"`
	// TroubleDate is the latest business date that failed or was late. A success for that date or a later one is a recovery.
	TroubleDate string
	// Troubles has each business date that failed or was late and has not been loaded since, with a hash of the last cause.
	Troubles map[string]string `gorm:"serializer:json"`
	LateDate string
	// Lagging is set from the alert that the job's stream is behind until the stream has caught up.
	Lagging bool
	// Changes are the undecided column changes that have been reported.
	Changes []string `gorm:"serializer:json"`
	// WarnedChecks are the ids of the quality checks whose warnings have been reported for the business date WarnedDate.
	WarnedDate   string
	WarnedChecks []string `gorm:"serializer:json"`
}
