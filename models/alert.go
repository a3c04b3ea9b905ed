package models

import (
	"time"

	"github.com/maxsync/maxsync/alert"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// AlertChannel is a place that alerts go to.
type AlertChannel struct {
	ID     int64         `json:"id"`
	Name   string        `json:"name"`
	Kind   alert.Kind    `json:"kind"`
	Lang   i18n.Lang     `json:"language"`
	Topics []alert.Topic `json:"topics" gorm:"serializer:json"`
	// Owners, MigrationIDs and CategoryIDs narrow the channel to the jobs that fit every list that is not empty.
	Owners       []string       `json:"owners,omitempty" gorm:"serializer:json"`
	MigrationIDs []int64        `json:"-" gorm:"column:migration_ids;serializer:json"`
	CategoryIDs  []int64        `json:"-" gorm:"column:category_ids;serializer:json"`
	Mentions     alert.Mentions `json:"mentions,omitempty" gorm:"serializer:json"`
	// Sealed is the alert.Address, encrypted.
	Sealed []byte     `json:"-"`
	SentAt *time.Time `json:"sent_at,omitempty"`
	// Error, Failures and RetryAt are set from a delivery that fails until one succeeds.
	Error     *fault.Error `json:"error,omitempty" gorm:"serializer:json"`
	Failures  int          `json:"-"`
	RetryAt   *time.Time   `json:"retry_at,omitempty"`
	CreatedAt time.Time    `json:"created_at"`
}

// PendingAlert is an event that a channel has yet to be told of.
type PendingAlert struct {
	ID        int64
	ChannelID int64
	Event     alert.Event `gorm:"serializer:json"`
	At        time.Time
	// RecoveredJobID is set for a recovery, which is withdrawn if the job is in trouble again before it has been sent.
	RecoveredJobID *int64
}

// AlertMark is what has been announced about a job, so that nothing is announced twice.
type AlertMark struct {
	JobID int64 `gorm:"primaryKey;autoIncrement:false"`
	// TroubleDate is the newest business date that failed or was late. A success from that date on is a recovery.
	TroubleDate string
	// Troubles has each date that failed or was late and has not been loaded since, with what stands for its last cause.
	Troubles map[string]string `gorm:"serializer:json"`
	LateDate string
	// Lagging is set from when its stream is behind until it has caught up.
	Lagging bool
	Changes []string `gorm:"serializer:json"`
}
