package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
)

// errNothingNew ends a run, as a success, before it is planned.
var errNothingNew = errors.New("nothing new")

// delivery says which files a write to the target holds. It is stored with that write, and takes effect if it lands.
type delivery struct {
	Scope    string           `json:"scope,omitempty"`
	Receipts []source.Receipt `json:"receipts"`
	// Repeat is the scheduled time of a run that was told to add files again.
	Repeat time.Time `json:"repeat,omitzero"`
}

// addition is the rows of files that a run has put in the target.
type addition struct {
	ScheduledAt time.Time `json:"scheduled_at"`
	Counts      Counts    `json:"counts"`
	// TargetRows is what Partition should then hold, or what the Partitions by time were counted to hold.
	Partition  spec.Partition `json:"partition,omitempty"`
	Partitions int            `json:"partitions,omitempty"`
	TargetRows int64          `json:"target_rows"`
}

func (r *run) noteAdded(added addition) {
	if earlier := r.state.Target.Added; earlier.ScheduledAt.Equal(added.ScheduledAt) {
		added.Counts.add(earlier.Counts)
	}
	r.state.Target.Added = added
}

// finishResumed ends a run whose earlier attempts have left it nothing to add, with their counts.
func (r *run) finishResumed(ctx context.Context) (err error) {
	added, result := r.resumed, &r.result
	result.Counts, result.Partition, result.PartitionsWritten, result.TargetRows = added.Counts, added.Partition.String(), added.Partitions, added.TargetRows
	if added.Counts.Written > 0 && added.Partitions == 0 {
		if result.TargetRows, err = r.rowsIn(ctx, added.Partition); err != nil {
			return err
		}
	}
	if result.TargetRows < added.TargetRows {
		r.state.Target.Added = addition{}
		return cmp.Or[error](r.save(ctx), errCountDiffers(r.targetName(), result.TargetRows, added.TargetRows))
	}
	r.noticeCounts()
	return nil
}

// receiptScope keeps a folder's file from being added again under the next day's partition, while a person who uploads
// one file to two partitions means it to be in both.
func (r *run) receiptScope() string {
	if r.Source.Type != spec.Upload {
		return ""
	}
	partition, _ := r.Job.PartitionAt(r.ScheduledAt)
	slices.SortFunc(partition, func(a, b spec.Level) int { return strings.Compare(a.Column, b.Column) })
	return partition.String()
}

// account notes what the run will deliver. A source that is not files never calls it.
func (r *run) account(receipts []source.Receipt, fresh bool) {
	r.delivery = &delivery{Scope: r.receiptScope(), Receipts: receipts}
	if r.nothingNew = !fresh && r.Job.Mode == spec.Append && r.Task != Rebuild; r.repeating {
		// The source was not told of them, but the earlier files are still in the target.
		r.delivery.Receipts, r.delivery.Repeat = slices.Concat(r.state.Target.Receipts[r.delivery.Scope], receipts), r.ScheduledAt
	}
}

func (r *run) keepReceipts(landed *delivery) {
	if landed == nil {
		return
	}
	if r.state.Target.Receipts == nil {
		r.state.Target.Receipts = map[string][]source.Receipt{}
	}
	r.state.Target.Receipts[landed.Scope], r.state.Target.Repeated = landed.Receipts, landed.Repeat
}

// settleAppends finishes what interrupted runs were adding. It comes before the source is looked at, since what is left
// to read depends on it, and since the files of those runs may be gone.
func (r *run) settleAppends(ctx context.Context, target *plan.TargetTable) error {
	if err := r.resumeSpread(ctx, target); err != nil || r.Job.Mode != spec.Append || !r.Source.Type.HoldsFiles() {
		return err
	}
	if err := r.settleCommits(ctx); err != nil {
		return err
	}
	if added := r.state.Target.Added; added.ScheduledAt.Equal(r.ScheduledAt) {
		r.resumed = added
	}
	return r.forgetEmptied(ctx, target)
}

// keepLanded takes the receipts out of commits that have landed. An append's then has nothing more to tell.
func (r *run) keepLanded() {
	var kept []commit
	for _, landed := range r.state.Target.Commits {
		if r.keepReceipts(landed.Delivery); landed.Delivery != nil && !landed.Overwrite {
			r.info("An interrupted run had added %d {row|rows}.", landed.Counts.Written)
			r.noteAdded(addition{ScheduledAt: landed.ScheduledAt, Counts: landed.Counts, Partition: landed.Partition, TargetRows: landed.Before + landed.Counts.Written})
			continue
		}
		landed.Delivery = nil
		kept = append(kept, landed)
	}
	r.state.Target.Commits = kept
}

// forgetEmptied lets a file be uploaded again to a table or partition that someone has emptied since.
func (r *run) forgetEmptied(ctx context.Context, target *plan.TargetTable) error {
	scope := r.receiptScope()
	if r.Source.Type != spec.Upload || len(r.state.Target.Receipts[scope]) == 0 {
		return nil
	}
	partition, _ := r.Job.PartitionAt(r.ScheduledAt)
	var rows int64
	var err error
	switch len(partition) {
	case 0:
		rows, err = r.rowsOrPartitions(ctx, *target)
	case len(target.PartitionColumns):
		rows, err = r.rowsIn(ctx, partition)
	default:
		return nil
	}
	if err == nil && rows == 0 {
		delete(r.state.Target.Receipts, scope)
		r.state.Target.Added, r.resumed = addition{}, addition{}
	}
	return err
}

// stopIfNothingNew returns errNothingNew if every file is already loaded.
func (r *run) stopIfNothingNew() error {
	if !r.nothingNew {
		return nil
	}
	if r.resumed.Counts.Written == 0 {
		r.info("There is nothing new to load.")
	}
	if r.Task == Sync {
		r.keepReceipts(r.delivery)
	}
	return errNothingNew
}
