package models

import (
	"time"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// Streams reports whether a job, whose source is loaded, runs whenever changes are waiting for it.
func (j Job) Streams() bool { return j.Spec.Changes != "" || j.LoadsEvents() }

// Stream is how far a job that Streams has got. Only the runner writes it. To pause it, pause its job.
type Stream struct {
	JobID int64 `gorm:"primaryKey;autoIncrement:false"`
	// Job is loaded by Preload("Job").
	Job       *Job `gorm:"->"`
	CreatedAt time.Time
	// Waiting counts the changes that no run has loaded. None of them is older than WaitingSince, which is nil if there
	// is nothing to do. A call for a full comparison counts as no change, but sets WaitingSince.
	Waiting      int64
	WaitingSince *time.Time
	// ReadThrough is the time up to which every change at the source is loaded or waiting.
	ReadThrough *time.Time
	// LoadedAt is when a run last loaded what was waiting. It is nil until the job's present target has been loaded.
	LoadedAt *time.Time
	// The next run is made after NotBefore, at DueAt. DueAt is nil while there is nothing to do, or a run is doing it.
	NotBefore, DueAt *time.Time
	// Failures counts the runs that have failed since the last success.
	Failures int
	// Fault is why changes cannot be read from the source now.
	Fault *fault.Error `gorm:"serializer:json"`
}

// LoadedThrough returns the time up to which every change is in the target, or zero before the first load.
func (s Stream) LoadedThrough() time.Time {
	switch {
	case s.LoadedAt == nil || s.ReadThrough == nil:
		return time.Time{}
	case s.WaitingSince != nil && s.WaitingSince.Before(*s.ReadThrough):
		return *s.WaitingSince
	}
	return *s.ReadThrough
}

// Lag returns how far the target is behind its source. Before the first load, it counts from when the stream began.
func (s Stream) Lag(now time.Time) time.Duration {
	through := s.LoadedThrough()
	if through.IsZero() {
		through = s.CreatedAt
	}
	return max(now.Sub(through), 0)
}

// StreamChange is changes that wait for a run. Those of a binlog come with keys or with AllBecause. Pushed events, which
// lie in a spool, are only counted.
type StreamChange struct {
	ID      int64
	JobID   int64
	Changes int64
	// Since is a time before which none of them was made.
	Since time.Time
	// AllBecause is why any row may have changed.
	AllBecause *i18n.Text      `gorm:"serializer:json"`
	Table      *spec.TableName `gorm:"column:table_name;serializer:json"`
	KeyColumns []string        `gorm:"serializer:json"`
	// SealedKeys are encrypted, since a job may mask its key.
	SealedKeys []byte
}

// StreamSample is one minute of a stream, for its chart.
type StreamSample struct {
	JobID  int64     `gorm:"primaryKey;autoIncrement:false"`
	Minute time.Time `gorm:"primaryKey"`
	// Loaded counts the changes that reached the target in the minute. Waiting and LagSeconds are the most that was seen in it.
	Loaded, Waiting, LagSeconds int64
}

// StreamSamplesKept is how far back a stream's samples go.
const StreamSamplesKept = 6 * time.Hour

// BinlogReader is how far one MySQL server's binlog has been read, and which worker reads it.
type BinlogReader struct {
	// Server is the account and the address.
	Server     string            `gorm:"primaryKey"`
	Checkpoint engine.Checkpoint `gorm:"serializer:json"`
	// Followed has a digest for each job's table whose changes up to the checkpoint have been stored.
	Followed    []string `gorm:"serializer:json"`
	ReadThrough *time.Time
	Worker      string
	LeaseUntil  *time.Time
}
