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
//	running -> waiting              after a passing fault, or when its worker stops
//	waiting -> skipped -> waiting   when an upstream job fails, and when it succeeds after all
type Status string

// The statuses.
const (
	Waiting   Status = "waiting"
	Queued    Status = "queued"
	Running   Status = "running"
	Succeeded Status = "succeeded"
	Failed    Status = "failed"
	Cancelled Status = "cancelled"
	// Skipped did not run, for the Reason given.
	Skipped Status = "skipped"
)

// Unfinished lists the statuses of runs that are still to settle.
var Unfinished = []Status{Waiting, Queued, Running}

// Finished reports whether a run has settled.
func (s Status) Finished() bool { return !slices.Contains(Unfinished, s) }

// Trigger is what made a run.
type Trigger string

// The triggers.
const (
	BySchedule Trigger = "schedule"
	ByHand     Trigger = "manual"
	ByUpstream Trigger = "upstream"
	ByBackfill Trigger = "backfill"
	ByChanges  Trigger = "changes"
)

// Wait is the kind of thing that a run waits for.
type Wait string

// The kinds of wait.
const (
	ForDispatch   Wait = "dispatch"
	ForRetry      Wait = "retry"
	ForEarlierRun Wait = "earlier_run"
	ForUpstream   Wait = "upstream"
	ForTarget     Wait = "target"
	ForBackfill   Wait = "backfill"
	ForSource     Wait = "source"
	ForWorker     Wait = "worker"
	// ForRecovery is of a skipped run, which goes ahead after all if the upstream job that stopped it succeeds.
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
	// Task is Sync for the runs that count as a date's sync.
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
	// WaitsFor and WaitKey name the line that the run stands in.
	WaitsFor Wait
	WaitKey  string
	// Reason says why the run waits, or was skipped or cancelled.
	Reason i18n.Text `gorm:"serializer:json"`
	// Notes are the runner's remarks, such as why the run began late.
	Notes   []i18n.Text `gorm:"serializer:json"`
	RetryAt *time.Time

	// Attempt counts from 1, and is 0 until the run first starts.
	Attempt int
	// Failures counts the attempts that met a passing fault, and Interruptions those whose worker vanished.
	Failures      int
	Interruptions int
	// TargetKey, SourceID and Connections are what the run holds while it is queued or running. It holds as many
	// Connections to each of PeerIDs.
	TargetKey   string
	SourceID    *int64
	PeerIDs     PeerIDs `gorm:"column:peer_ids"`
	Connections int
	// Aside is set while a running run holds no slot. WantedConnections are those that it then waits to have again.
	Aside             bool
	WantedConnections int
	// InstanceOn is the connection on which it has a SQL instance in flight.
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
	// RowsWritten repeats the result's count, for sums and charts.
	RowsWritten int64
	LogsPruned  bool

	CreatedAt time.Time
	// StartedAt is when the last attempt began.
	StartedAt  *time.Time
	FinishedAt *time.Time

	// Decided is set once the question that stopped the run is no longer open. LacksFile is set for the run of an upload
	// whose file has gone, or has passed to a later run. Neither is stored: the app works them out for each reader.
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

// OfLiveJobs makes a query of runs leave out those of a job that is being deleted, for which Job would be nil.
func OfLiveJobs(tx *gorm.DB) *gorm.DB {
	return tx.Where("runs.job_id NOT IN (SELECT id FROM jobs WHERE deleted_at IS NOT NULL)")
}

// StandingForTheirDates makes a query of a job's runs leave out early successes, since their dates have yet to be loaded
// whole. Earlier releases let a table be appended early. Such a run does stand for its date, which is not added again.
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

// The choices of dates.
const (
	// MissingDates are those that never ran, and the FailedDates.
	MissingDates BackfillDates = "missing"
	// FailedDates are those whose last run did not succeed.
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
	// Concurrency is how many of its runs may go at once.
	Concurrency int
	Total       int
	StartedBy   string
	CreatedAt   time.Time
	CancelledAt *time.Time
}
