// Package engine carries out one run: it reads, uploads, publishes and checks. It knows nothing of models or HTTP.
package engine

import (
	"context"
	"slices"
	"time"

	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/publish"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
)

// Task is what a run is asked to do.
type Task string

// What a run can be asked to do.
const (
	Sync Task = "sync"
	// Stream is a Sync that was started by waiting binlog changes or pushed events, and not by the schedule.
	Stream Task = "stream"
	// Verify compares every value with the source. It writes nothing, and fails if anything differs.
	Verify Task = "verify"
	// Repair is Verify, followed by a run that corrects the rows which differ.
	Repair Task = "repair"
	// Rebuild rewrites the target without the old values that the column rules now exclude or mask.
	Rebuild Task = "rebuild"
	// Scan reads and converts every row, reports those that would be rejected, and writes nothing.
	Scan Task = "scan"
	// CleanUp drops the job's staging table and row index. It is for a job that is being deleted.
	CleanUp Task = "clean_up"
)

// Loads reports whether a task brings the source's rows into the target.
func (t Task) Loads() bool { return t == Sync || t == Stream }

// writes reports whether a task may change the target.
func (t Task) writes() bool { return t != Verify && t != Scan }

// A run that could lose or double rows stops with a fault of kind Consent. These are the codes of those faults. A person answers by
// running again with the code in Request.Agreed.
const (
	AllowEmpty = "allow_empty"
	// OverwriteExisting adopts a table or partition that holds someone else's rows.
	OverwriteExisting = "overwrite_existing"
	// AcceptLoss gives up the rows that the last run named, which may exist only in the target.
	AcceptLoss = "accept_loss"
	// RepeatAppend adds a date's rows a second time.
	RepeatAppend = "repeat_append"
	// ReplaceSnapshot lets today's rows replace a past day's snapshot.
	ReplaceSnapshot = "replace_snapshot"
	// LoadToday runs a past date of a job whose filter reads the clock, and so picks today's rows.
	LoadToday = "load_today"
	// ReloadFiles adds files that are already loaded.
	ReloadFiles = "reload_files"
	// AddChanged adds, whole, a file of which the target holds some rows. OnlyNewRows is the other answer to its question.
	AddChanged  = "add_changed_files"
	OnlyNewRows = "only_new_rows"
	// AddUncompared adds, whole, a file that could not be compared with the target.
	AddUncompared = "add_uncompared"
	// AddUnconfirmed adds the rows of an interrupted append that may have arrived already. SkipUnconfirmed, the other
	// answer to its question, takes those rows to have arrived.
	AddUnconfirmed  = publish.AddUnconfirmed
	SkipUnconfirmed = publish.SkipUnconfirmed
	// IgnoreChecks has the checks that fail only warn.
	IgnoreChecks = "ignore_checks"
	// ColumnGone asks what to do about a loaded column that has left the source. Its answer is a plan.Decision, and not a code in
	// Agreed.
	ColumnGone = plan.ColumnGone
)

// Request is everything that one attempt at a run needs.
type Request struct {
	// Task defaults to Sync.
	Task Task
	Job  spec.Job
	// Source and Target include their decrypted secrets. The run opens at most Source.MaxConnections connections to the source. For
	// shards on other servers, each of Source.Peers has its own limit.
	Source, Target spec.Connection
	// ScheduledAt fixes the date parameters and the business date, which is the day before it in the job's zone.
	ScheduledAt time.Time
	// Scheduled is set if the schedule made this run. An hourly window job then loads one hour, not the whole date, and
	// a merge that has compared every row for the date reads by its update time.
	Scheduled bool
	// Manual is set if a person started this run, and not the schedule, a backfill or an upstream job.
	Manual bool
	// Changes, if set, lists the keys that the binlog reported as changed since the last run. A run that succeeds has loaded them
	// all.
	Changes *source.Changes
	// From and To, as YYYYMMDD, limit Verify and Repair to the partitions of those dates. Either may be empty.
	From, To string
	// Agreed lists what a person has agreed to for this run alone.
	Agreed []string
	// Approvals is what people have decided about the source's columns.
	Approvals plan.Approvals

	// State is what the job's last Save, or its last successful Result, left. It is zero for a new job.
	State State
	// Save stores the job's state durably. It must fail if this attempt no longer holds its lease: the engine calls it
	// just before each step that changes the target.
	Save func(context.Context, State) error
	// Observer and Host may be nil.
	Observer Observer
	Host     Host
	// MaskKey is the install's key for the hash mask.
	MaskKey []byte
	// WorkDir takes temporary files. It defaults to the system's.
	WorkDir string
	// IndexDir keeps the row indexes from run to run. Without it, each run reads its target to make one.
	IndexDir string
	// Now defaults to time.Now.
	Now    func() time.Time
	Tuning Tuning
}

// expand fills in the run's parameters.
func (r Request) expand(text string) (string, error) {
	return params.Expand(text, r.Job.Params, r.ScheduledAt)
}

// filter returns the job's filter, query or file path with this run's date parameters filled in.
func (r Request) filter() string {
	filled, _ := r.expand(r.Job.Source.Template())
	return filled
}

func (r Request) agreed(code string) bool { return slices.Contains(r.Agreed, code) }

// Tuning holds sizes and delays that only tests and benchmarks change. Zero is the default.
type Tuning struct {
	// SliceRows is about how many rows of a first load are committed to staging at a time.
	SliceRows int64
	// PartitionsPerStatement is how many partitions one statement may write.
	PartitionsPerStatement int
	BlockBytes             int
	// RetryDelay is the first wait before a retry after a transient error.
	RetryDelay time.Duration
}
