package models

import (
	"time"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// Streams reports whether a job runs whenever changes are waiting for it: it follows a binlog, or loads pushed events. The job's
// Source must be loaded.
func (j Job) Streams() bool { return j.Spec.Changes != "" || j.LoadsEvents() }

// Stream is the progress of a streaming job. Only the runner writes it. To pause a stream, pause its job.
type Stream struct {
	JobID int64 `gorm:"primaryKey;autoIncrement:false"`
	// Job is loaded by Preload("Job").
	Job       *Job `gorm:"->"`
	CreatedAt time.Time
	// Waiting counts the changes that no run has loaded yet. WaitingSince is no later than the oldest of them, and is nil if there
	// is nothing to do. A request for a full comparison sets WaitingSince but adds nothing to Waiting.
	Waiting      int64
	WaitingSince *time.Time
	// ReadThrough is the time up to which every change at the source is loaded or waiting.
	ReadThrough *time.Time
	// LoadedAt is when a run last loaded the waiting changes. It is nil until the job's current target has been loaded once.
	LoadedAt *time.Time
	// NotBefore is the earliest time for the next run, and DueAt is when that run is planned. DueAt is nil while there is nothing
	// to do, or a run is under way.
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

// StreamChange is a batch of changes that wait for a run. A batch from a binlog has either the changed keys or AllBecause. A batch
// of pushed events is only a count, because the events are in the intake's spool.
type StreamChange struct {
	ID      int64
	JobID   int64
	Changes int64
	// Since is a time no later than the earliest change in the batch.
	Since time.Time
	// AllBecause, if set, says why any row may have changed, such as a TRUNCATE. The run then compares the whole table.
	AllBecause *i18n.Text      `gorm:"serializer:json"`
	Table      *spec.TableName `gorm:"column:table_name;serializer:json"`
	KeyColumns []string        `gorm:"serializer:json"`
	// SealedKeys are the changed keys. They are encrypted, because the job may mask its key columns.
	SealedKeys []byte
}

// StreamSample is one minute of a stream, for its chart.
type StreamSample struct {
	JobID  int64     `gorm:"primaryKey;autoIncrement:false"`
	Minute time.Time `gorm:"primaryKey"`
	// Loaded counts the changes that reached the target in this minute. Waiting and LagSeconds are the highest values seen in it.
	Loaded, Waiting, LagSeconds int64
}

// StreamSamplesKept is how far back a stream's samples go.
const StreamSamplesKept = 6 * time.Hour

// BinlogReader is how far one MySQL server's binlog has been read, and which worker reads it.
type BinlogReader struct {
	// Server identifies the MySQL account and the server's address.
	Server     string            `gorm:"primaryKey"`
	Checkpoint engine.Checkpoint `gorm:"serializer:json"`
	// Followed has a digest of each job's table whose changes have been stored up to the checkpoint. Any other table is new to the
	// reader.
	Followed    []string `gorm:"serializer:json"`
	ReadThrough *time.Time
	Worker      string
	LeaseUntil  *time.Time
}
