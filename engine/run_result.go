package engine

import (
	"time"

	"github.com/maxsync/maxsync/engine/contract"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/report"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
)

// These aliases let callers use the types of a run's result without importing the engine's inner packages.
type (
	Observer       = report.Observer
	Level          = report.Level
	Statement      = report.Statement
	Progress       = report.Progress
	Side           = report.Side
	Reject         = report.Reject
	Counts         = report.Counts
	Usage          = report.Usage
	Verification   = report.Verification
	PartitionCheck = report.PartitionCheck
	DifferenceKind = report.DifferenceKind
	CheckResult    = report.CheckResult
	Output         = report.Output
	Edit           = contract.Edit
	Effect         = contract.Effect
	Checkpoint     = source.Checkpoint
)

// The constants of the aliased types.
const (
	Debug, Info, Warn, Error        = report.Debug, report.Info, report.Warn, report.Error
	Reading, Uploading, RateLimited = report.Reading, report.Uploading, report.RateLimited
	Missing, Extra, Changed         = report.Missing, report.Extra, report.Changed
	Same, Extend, Reload, Ask       = contract.Same, contract.Extend, contract.Reload, contract.Ask
	MaxReportedRejects              = report.MaxReportedRejects
)

// Result is the outcome of a run. A failed run returns one too, filled as far as it got.
type Result struct {
	// Mode is the job's, with auto resolved.
	Mode spec.Mode `json:"mode"`
	Counts
	// Replaced counts the rows that a full copy took the place of.
	Replaced int64 `json:"replaced,omitempty"`
	// Refetched counts the rows that the check of keys, or Repair, found missing or different, and that were read again.
	Refetched int64 `json:"mended,omitempty"`
	// ComparedInFull is set if the run read every row of the source.
	ComparedInFull bool `json:"compared_in_full,omitempty"`
	// Shrank is set if the run left the target with fewer than half as many rows as before (a net drop), or emptied it.
	Shrank bool `json:"shrank,omitempty"`
	// Repeated is set if an append added, with consent, rows that an earlier run with the same parameters had added.
	Repeated bool `json:"repeated,omitempty"`
	// Partition is the one that replace or append wrote.
	Partition string `json:"partition,omitempty"`
	// PartitionsWritten counts those that window or merge wrote or dropped.
	PartitionsWritten int `json:"partitions_written,omitempty"`
	// TargetRows is the target's own count of the table or partitions that were written.
	TargetRows int64 `json:"target_rows"`
	// Upserted is set if the rows were upserted into a Delta table. Only SQL can count such a table, so TargetRows is then computed.
	Upserted bool `json:"upserted,omitempty"`
	// ReadAt is the source's clock when reading began.
	ReadAt time.Time `json:"read_at,omitzero"`
	Usage  Usage     `json:"usage,omitzero"`
	// FileBytes counts what was read from the source's files, as they are stored.
	FileBytes int64 `json:"file_bytes,omitempty"`
	// Notices deserve a look, though the run succeeded.
	Notices []i18n.Text `json:"notices,omitempty"`
	// Changes lists the source's new or changed columns that wait for a person's decision. It is valid only if ChangesKnown is set.
	Changes      []plan.ColumnChange `json:"changes,omitempty"`
	ChangesKnown bool                `json:"-"`
	// Lingering lists target columns that still hold values which the column rules now exclude or mask. Rebuild removes or masks them.
	Lingering    []string      `json:"lingering,omitempty"`
	Verification *Verification `json:"verification,omitempty"`
	// Checks has the verdict of each check that the run came to.
	Checks []CheckResult `json:"checks,omitempty"`
	// Outputs are the results of a SQL job's SELECTs.
	Outputs []Output `json:"outputs,omitempty"`
	// If MustStore is set, State must be stored in the transaction that marks the run as succeeded or failed. It is set after every
	// success, and after a failure that changes what the next run may do. Otherwise, or if the run is cancelled or will be tried
	// again, ignore State.
	State     State `json:"-"`
	MustStore bool  `json:"-"`
}

// countNotices tell of the rows that a run did not write as they were.
func countNotices(counts Counts, ofEvents bool) (notices []i18n.Text) {
	if counts.Rejected > 0 && ofEvents {
		notices = append(notices, i18n.New("%d {event was|events were} rejected. The connection's page keeps them for a week.", counts.Rejected))
	} else if counts.Rejected > 0 {
		notices = append(notices, i18n.New("%d {row was|rows were} rejected, which the job tolerates.", counts.Rejected))
	}
	if counts.ZeroDates > 0 {
		notices = append(notices, i18n.New("%d zero {date|dates} became NULL.", counts.ZeroDates))
	}
	if counts.SkippedHours > 0 {
		notices = append(notices, i18n.New("%d {time|times} fell in an hour that daylight saving skips, and moved forward by it.", counts.SkippedHours))
	}
	if counts.StrayTimes > 0 {
		notices = append(notices, i18n.New("%d {row has|rows have} no usable creation time, and went to partition %s.", counts.StrayTimes, plan.StrayPartition))
	}
	return notices
}
