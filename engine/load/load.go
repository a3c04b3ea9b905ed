// Package load is the write-ahead record of a job's writes to its target. Each write is recorded before it begins, so that
// whichever run comes next can finish it. The package also keeps the ledger of what appends have added.
package load

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/contract"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/publish"
	"github.com/maxsync/maxsync/engine/report"
	"github.com/maxsync/maxsync/engine/source"
)

// Phase is how far a load has got.
type Phase string

// The phases of a write to the target, in order.
const (
	// Staging loads have not touched the target, and can be given up.
	Staging Phase = "staging"
	// Publishing loads may have changed the target, and must be finished.
	Publishing Phase = "publishing"
	Done       Phase = "done"
)

// Load is one write to a target: an upload that is committed into it, or staged rows that are merged into it.
type Load struct {
	ID     string        `json:"id"`
	Phase  Phase         `json:"phase"`
	Input  Input         `json:"input"`
	ReadAt time.Time     `json:"read_at"`
	Counts report.Counts `json:"counts"`
	// Adds is set if writing the rows again would double them.
	Adds   bool            `json:"adds,omitempty"`
	Commit *publish.Commit `json:"commit,omitempty"`
	Merge  *publish.Merge  `json:"merge,omitempty"`
	// Commits is used in place of Commit and Merge for pushed events, which are added to several partitions, with one upload for
	// each.
	Commits []publish.Commit `json:"commits,omitempty"`
	// Checkpoint is set for a first load that is staged in several slices.
	Checkpoint *Checkpoint `json:"checkpoint,omitempty"`
}

// Input says which rows a load holds.
type Input struct {
	ScheduledAt time.Time `json:"scheduled_at"`
	// ID is a digest of the job's tables, its partition and its filter, with the parameters filled in.
	ID    string `json:"id,omitempty"`
	Files *Files `json:"files,omitempty"`
}

// Files says which files the target holds once a load is done.
type Files struct {
	Scope    string           `json:"scope,omitempty"`
	Receipts []source.Receipt `json:"receipts"`
	// Again is set if a person asked for files to be added that were loaded before.
	Again bool `json:"again,omitempty"`
}

// Checkpoint lets an interrupted first load resume after its last committed slice.
type Checkpoint struct {
	Began    time.Time         `json:"began"`
	Contract contract.Contract `json:"contract"`
	Window   plan.Window       `json:"window,omitzero"`
	// Slices holds the ranges of each slice, of which the first Staged are committed.
	Slices [][]source.Range `json:"slices"`
	Staged int              `json:"staged,omitempty"`
	// Changes is the size in bytes of the row index's change file once those slices were staged.
	Changes int64 `json:"changes,omitempty"`
}

// New begins a load.
func New(input Input, readAt time.Time) *Load {
	return &Load{ID: strings.ToLower(rand.Text()), Phase: Staging, Input: input, ReadAt: readAt}
}

// InputID returns a short digest of some settings, for telling whether they have changed.
func InputID(settings ...any) string {
	data, _ := json.Marshal(settings)
	return fmt.Sprintf("%.12x", sha256.Sum256(data))
}

// Journal records the loads of one target.
type Journal struct {
	// Current is the load that is not done. Since each run recovers it first, there is at most one.
	Current *Load `json:"current,omitempty"`
	// Unreported loads are finished, but their run was not recorded as a success. A retry of that run reports them, and does not
	// write them again.
	Unreported []*Load `json:"unreported,omitempty"`
	// Remainder is set while the target holds a part of a load that is no longer current.
	Remainder *Remainder `json:"remainder,omitempty"`
	// Last is the id of the last load that may have changed the target.
	Last   string `json:"last,omitempty"`
	Ledger Ledger `json:"ledger,omitzero"`
}

// Discard gives up the current load, and leaves its staging table to be dropped.
func (j *Journal) Discard(pending *publish.Pending) {
	if current := j.Current; current != nil && current.Merge != nil && current.Merge.Stage.Made {
		pending.Leftovers = append(pending.Leftovers, current.Merge.Stage.Name)
	}
	j.Current = nil
}

// Publish saves the current load in the phase Publishing. Only after that may the target be changed.
func (j *Journal) Publish(ctx context.Context, target *publish.Target) error {
	j.Current.Phase, j.Current.Checkpoint, j.Last = Publishing, nil, j.Current.ID
	return target.Save(ctx)
}

// Complete records that the current load's rows are in the target.
func (j *Journal) Complete() {
	done := j.Current
	done.Phase, j.Current, j.Remainder = Done, nil, nil
	// A merge is safe to repeat, and may have taken only some rows of its files, so nothing needs to be kept of it.
	if done.Adds || done.Commit != nil {
		j.Ledger.KeepFiles(done.Input.Files)
		j.Unreported = append(j.Unreported, done)
	}
}

// Report takes the loads of a run that has succeeded out of Unreported, and enters the rows that they added in the ledger.
func (j *Journal) Report(scheduledAt time.Time) {
	j.Unreported = slices.DeleteFunc(j.Unreported, func(done *Load) bool {
		isOwn := done.Input.ScheduledAt.Equal(scheduledAt)
		if isOwn && done.Adds && done.Input.Files == nil {
			j.Ledger.enter(done)
		}
		// Loaded files were entered in the ledger by Complete already, so their loads can go whichever run made them.
		return isOwn || done.Input.Files != nil
	})
}

// Forget returns a failure that takes a load out of Unreported, so that the next run may write its rows again.
func (j *Journal) Forget(done *Load, failure error) error {
	return OnceRecorded(failure, func() {
		j.Unreported = slices.DeleteFunc(j.Unreported, func(other *Load) bool { return other == done })
	})
}

// Close returns the ledger of a target that the job is leaving. It first enters each append that may have added rows to that
// target.
func (j *Journal) Close() Ledger {
	for _, unreported := range append(j.Unreported, j.Current) {
		// Files in the ledger are skipped with no question, so files that may not have arrived are not entered.
		if unreported != nil && unreported.Adds && unreported.Phase != Staging && unreported.Input.Files == nil {
			j.Ledger.enter(unreported)
		}
	}
	return j.Ledger
}
