package models

import (
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// Status is where a run stands.
//
//	waiting -> queued -> running -> succeeded, failed or cancelled
//	running -> waiting              after a transient fault, or when its worker stops
//	waiting -> skipped -> waiting   when an upstream job fails, and when it succeeds after all
type Status string

// The statuses that a run goes through.
const (
	Waiting   Status = "waiting"
	Queued    Status = "queued"
	Running   Status = "running"
	Succeeded Status = "succeeded"
	Failed    Status = "failed"
	Cancelled Status = "cancelled"
	// Skipped means that the run did not execute. Run.Reason says why.
	Skipped Status = "skipped"
)

// Unfinished lists the statuses of runs that have not ended.
var Unfinished = []Status{Waiting, Queued, Running}

// Finished reports whether a run with this status has ended.
func (s Status) Finished() bool { return !slices.Contains(Unfinished, s) }

// Trigger is what made a run.
type Trigger string

// What can start a run.
const (
	BySchedule Trigger = "schedule"
	ByHand     Trigger = "manual"
	ByUpstream Trigger = "upstream"
	ByBackfill Trigger = "backfill"
	ByChanges  Trigger = "changes"
)

// Wait is the kind of thing that a run waits for.
type Wait string

// What a run that has not started can be waiting for.
const (
	ForDispatch   Wait = "dispatch"
	ForRetry      Wait = "retry"
	ForEarlierRun Wait = "earlier_run"
	ForUpstream   Wait = "upstream"
	ForTarget     Wait = "target"
	ForBackfill   Wait = "backfill"
	ForSource     Wait = "source"
	ForWorker     Wait = "worker"
	// ForRecovery marks a skipped run that is revived if the upstream job that blocked it succeeds later.
	ForRecovery Wait = "recovery"
)

// Run is one execution of a job for one business date. Only the runner writes it.
type Run struct {
	ID    int64
	JobID int64
	// Job is loaded by Preload("Job").
	Job *Job `gorm:"->"`
	// JobVersion is the version that the last attempt used.
	JobVersion  int
	MigrationID *int64
	BackfillID  *int64
	// Task is what the run does. Only a run with the task Sync counts as loading its business date.
	Task         engine.Task
	Trigger      Trigger `gorm:"column:triggered_by"`
	StartedBy    string
	BusinessDate string
	ScheduledAt  time.Time
	// Early marks a sync that was asked for before its business date had ended.
	Early bool
	// FromDate and ToDate limit a verify or repair.
	FromDate string
	ToDate   string
	Agreed   []string `gorm:"serializer:json"`
	// Priority is lower for runs that go first.
	Priority int

	Status Status
	// Warning marks a success with rejected rows or notices.
	Warning bool
	// WaitsFor and WaitKey name the wait list that the run is in, such as ForSource and the source's id.
	WaitsFor Wait
	WaitKey  string
	// Reason says why the run waits, or was skipped or cancelled.
	Reason i18n.Text `gorm:"serializer:json"`
	// Notes are the runner's remarks, such as why the run began late.
	Notes   []i18n.Text `gorm:"serializer:json"`
	RetryAt *time.Time

	// Attempt counts from 1, and is 0 until the run first starts.
	Attempt int
	// Failures counts the attempts that ended in a retryable error. Interruptions counts the attempts whose worker vanished.
	Failures      int
	Interruptions int
	// TargetKey, SourceID and Connections are what the run holds while it is queued or running: a target table, and a number of
	// connections to its source. It holds the same number of connections to each of PeerIDs.
	TargetKey   string
	SourceID    *int64
	PeerIDs     PeerIDs `gorm:"column:peer_ids"`
	Connections int
	// Aside is set while a running run has given up its worker slot to wait for MaxCompute. WantedConnections is the number of
	// source connections that such a run is waiting to get back.
	Aside             bool
	WantedConnections int
	// InstanceOn is the id of the MaxCompute connection on which the run has a SQL instance running, if it has one.
	InstanceOn *int64
	DeliveryID int64
	Worker     string
	LeaseUntil *time.Time
	// CancelledBy is set as soon as someone asks; a running run then takes a moment to stop.
	CancelledBy *string

	// Progress, Steps, Result and Error are those of the last attempt.
	Progress engine.Progress `gorm:"serializer:json"`
	Steps    []Step          `gorm:"serializer:json"`
	Result   *engine.Result  `gorm:"serializer:json"`
	Error    *fault.Error    `gorm:"serializer:json"`
	// RowsWritten is copied from Result, so that SQL can sum it.
	RowsWritten int64
	LogsPruned  bool

	CreatedAt time.Time
	// StartedAt is when the last attempt began.
	StartedAt  *time.Time
	FinishedAt *time.Time

	// Decided is set once the question that stopped the run has been answered. LacksFile is set for an upload's run whose file has
	// been deleted, or taken by a later run. Neither is stored: package app fills them in when it reads a run.
	Decided   bool `gorm:"-"`
	LacksFile bool `gorm:"-"`
}

// ReadsUpload reports whether a run of a job needs an uploaded file.
func (r Run) ReadsUpload(job Job) bool {
	return job.LoadsUploads() && (r.Task == engine.Sync || r.Task == engine.Scan)
}

// Asked reports whether a run stopped to ask a person something.
func (r Run) Asked() bool {
	return r.Status == Failed && r.Error != nil && r.Error.Kind == fault.Consent
}

// NeedsDecision reports whether a run's question is still open.
func (r Run) NeedsDecision() bool { return r.Asked() && !r.Decided }

// Step is a stage of an attempt.
type Step struct {
	Name       i18n.Text `json:"name"`
	StartedAt  time.Time `json:"started_at"`
	FinishedAt time.Time `json:"finished_at,omitzero"`
}

// RunByID finds a run.
func RunByID(tx *gorm.DB, id int64) (Run, error) {
	return Take[Run](tx.Where("id = ?", id), "There is no run %s.", id)
}

// OfLiveJobs is a scope that leaves out the runs of jobs that are being deleted, for which Run.Job would be nil.
func OfLiveJobs(tx *gorm.DB) *gorm.DB {
	return tx.Where("runs.job_id NOT IN (SELECT id FROM jobs WHERE deleted_at IS NOT NULL)")
}

// StandingForTheirDates is a scope that leaves out a job's early successes, which ran before their business date had ended and so
// did not load all of it. An early append, which only earlier releases allowed, does count, because a date is never appended
// twice.
func StandingForTheirDates(job *Job) func(*gorm.DB) *gorm.DB {
	return func(tx *gorm.DB) *gorm.DB {
		readsFiles := job.Source != nil && job.Source.Type.HoldsFiles()
		if job.Spec.Mode == spec.Append && !readsFiles {
			return tx
		}
		return tx.Where("NOT (runs.early AND runs.status = ?)", Succeeded)
	}
}

// BackfillDates is which dates of a range a backfill runs.
type BackfillDates string

// Which business dates of its range a backfill can be told to run.
const (
	// MissingDates are the dates that never ran, and the FailedDates.
	MissingDates BackfillDates = "missing"
	// FailedDates are the dates whose last run did not succeed.
	FailedDates BackfillDates = "failed"
	AllDates    BackfillDates = "all"
)

// Backfill is a set of runs over a range of business dates.
type Backfill struct {
	ID int64
	// JobID is set if the backfill is of one job, and MigrationID if all its jobs belong to one migration.
	JobID       *int64
	MigrationID *int64
	FromDate    string
	ToDate      string
	Dates       BackfillDates
	// Concurrency is how many of the backfill's runs may execute at the same time.
	Concurrency int
	Total       int
	StartedBy   string
	CreatedAt   time.Time
	CancelledAt *time.Time
}
