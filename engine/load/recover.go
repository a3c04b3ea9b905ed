package load

import (
	"cmp"
	"context"
	"slices"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/publish"
	"github.com/maxsync/maxsync/fault"
)

// Recover finishes the load that an interrupted run had begun to publish. Afterwards nothing of that run can change the
// target, and the journal says whether its rows are there.
func (j *Journal) Recover(ctx context.Context, target *publish.Target, table plan.TargetTable) (err error) {
	current := j.Current
	switch {
	case current == nil:
		return nil
	case current.Phase == Staging:
		if !current.IsResumable() {
			j.Discard(target.Pending)
		}
		return nil
	case current.Commit != nil:
		var landed bool
		if landed, err = target.RecoverCommit(ctx, current.Commit); landed {
			j.Complete()
		} else if err == nil {
			j.Current = nil
		}
	case current.Merge == nil:
		err = j.recoverCommits(ctx, target)
	case current.Merge.Upserts:
		if err = (publish.Upsert{Target: target, Table: table, Merge: current.Merge}).Recover(ctx); err == nil {
			j.Current = nil
		}
	default:
		target.Log.Info("Going on with an interrupted load, of which %d {row was|rows were} already uploaded.", current.Counts.Written)
		if err := target.Recount(ctx, table, current.Merge); err != nil {
			return err
		}
		// If a merge had to be given up, that is no error: this run's comparison finds whatever it left undone.
		if _, err = j.Merge(ctx, target, table, nil); j.Current == nil && !current.Adds {
			err = nil
		}
	}
	return cmp.Or(target.Save(ctx), err)
}

// IsResumable reports whether a first load has committed slices to its staging table, from which a later run can resume.
func (l *Load) IsResumable() bool {
	return l.Checkpoint != nil && l.Checkpoint.Staged > 0 && !l.Merge.Upserts
}

// Merge writes the current load's staged rows into the target, and returns how many rows the written partitions hold. If written is
// set, it is called after the last write and before the count. After an error that a retry may overcome, the load stays current.
func (j *Journal) Merge(ctx context.Context, target *publish.Target, table plan.TargetTable, written func() error) (int64, error) {
	current := j.Current
	if current.Merge.Upserts {
		return j.upsert(ctx, target, table, written)
	}
	var counts map[string]int64
	err := target.Write(ctx, table, current.Merge)
	if err == nil && written != nil {
		err = written()
	}
	if err == nil {
		counts, err = target.Finish(ctx, table, current.Merge)
		current.Merge.Stage.Made = err != nil
	}
	stopped := err
	if isFinal(err) {
		// The staging table may be missing because an interrupted attempt finished the merge and dropped it. The counts will tell.
		counts, err = target.CountPartitions(ctx, table, current.Merge.Names())
	}
	if err != nil {
		return 0, err
	}
	rows, err := target.Check(table, current.Merge, counts)
	// Right counts prove that an append arrived, so its error can be dropped. They do not prove that a merge's updated rows
	// arrived.
	if err != nil || !current.Adds {
		err = cmp.Or(stopped, err)
	}
	if j.Discard(target.Pending); err == nil {
		j.Current = current
		j.Complete()
		return rows, nil
	}
	if current.Adds {
		err = j.abandon(current, counts, err)
	}
	return 0, cmp.Or(target.Save(ctx), err)
}

// upsert writes into a Delta table. It does not count the rows afterwards, since that would take SQL. Each Tunnel request carries
// the count and checksum of its records instead.
func (j *Journal) upsert(ctx context.Context, target *publish.Target, table plan.TargetTable, written func() error) (int64, error) {
	rows, err := publish.Upsert{Target: target, Table: table, Merge: j.Current.Merge}.Write(ctx)
	if err == nil {
		err = written()
	}
	if err != nil {
		return 0, err
	}
	j.Complete()
	return rows, nil
}

func isFinal(err error) bool {
	return fault.Is(err, fault.Data) || fault.Is(err, fault.Invalid) || fault.Is(err, fault.NotFound)
}

// abandon gives up an append that cannot be finished. If any partition may have received its rows, it enters the append in the
// ledger, so that no later run adds them again without asking.
func (j *Journal) abandon(failed *Load, counts map[string]int64, cause error) error {
	all := failed.Merge.Partitions
	if !slices.ContainsFunc(all, func(partition publish.Rewrite) bool { return counts[partition.Name] != partition.Before }) {
		return cause
	}
	var wrong []string
	for _, partition := range all {
		if counts[partition.Name] != partition.After {
			wrong = append(wrong, partition.Name)
		}
	}
	differs := fault.New(fault.Data, "The target does not hold the rows that it should in %d of %d {partition|partitions}: %s.", len(wrong), len(all), plan.ListNames(wrong)).
		WithFix("Something else wrote to them during the load, or the load was left for too long. Look at them, and load the rows that they lack.")
	// The load stays current until then, without its staging table, so that a retry counts again and fails in the same way.
	j.Current, failed.Merge.Stage.Made = failed, false
	return OnceRecorded(differs, func() {
		j.Ledger.enter(failed)
		j.Current = nil
	})
}
