package publish

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/fault/retry"
	"github.com/maxsync/maxsync/i18n"
)

// partitionsPerCopy keeps a copy's filter within MaxCompute's 256 conditions.
const partitionsPerCopy = 40

// Swap records that a rebuilt table is about to replace the target. MaxCompute cannot swap two tables atomically, so if the run is
// interrupted, the next run first finishes the swap or gives it up.
type Swap struct {
	Target  string `json:"target"`
	Rebuilt string `json:"rebuilt"`
	Old     string `json:"old"`
}

// Rebuild makes a changed copy of a target, and puts it in the target's place.
type Rebuild struct {
	Target *Target
	// Old is the table as it is, less any columns that the copy is to lack.
	Old plan.TargetTable
	// With Edits, the rows are downloaded, edited and uploaded.
	Edits Edits
}

// BeginSwap copies the target into a new table with the columns of rebuilt, and renames the copy into the target's place. Time
// columns that change type are converted in zone. It returns the number of rows copied.
func (r Rebuild) BeginSwap(ctx context.Context, rebuilt plan.TargetTable, zone *time.Location) (int64, error) {
	t, old := r.Target, r.Old
	t.Log.Step(i18n.New("Copy the target"))
	stamps, err := t.Stamps(ctx, old)
	if err != nil {
		return 0, err
	}
	rebuilt.Name = scratchName(old.Name)
	t.Pending.Leftovers = append(t.Pending.Leftovers, rebuilt.Name)
	rows, err := r.copyTo(ctx, rebuilt, zone)
	if err != nil {
		return 0, err
	}
	t.Log.Step(i18n.New("Put it in the target's place"))
	if err := t.CheckUnwritten(ctx, old, stamps); err != nil {
		return 0, err
	}
	t.Pending.Leftovers = slices.DeleteFunc(t.Pending.Leftovers, func(name string) bool { return name == rebuilt.Name })
	t.Pending.Swap = &Swap{Target: old.Name, Rebuilt: rebuilt.Name, Old: scratchName(old.Name)}
	// In one script, the second rename does not depend on this process staying alive.
	renames := plan.RenameTable(old.Name, t.Pending.Swap.Old) + "\n" + plan.RenameTable(rebuilt.Name, old.Name)
	_, err = t.ExecuteOnce(ctx, maxcompute.Statement{SQL: renames, Script: true})
	return rows, err
}

func (r Rebuild) copyTo(ctx context.Context, to plan.TargetTable, zone *time.Location) (rows int64, err error) {
	t, from, edits := r.Target, r.Old, r.Edits
	if err := t.Execute(ctx, plan.CreateTable(to)); err != nil {
		return 0, err
	}
	read := from
	if len(edits) > 0 {
		read = editedShape(from, to, edits)
		t.Pending.Leftovers = append(t.Pending.Leftovers, read.Name)
		if err := t.Execute(ctx, plan.CreateTable(read)); err != nil {
			return 0, err
		}
	}
	groups, err := r.partitionGroups(ctx)
	if err != nil {
		return 0, err
	}
	for _, group := range groups {
		if len(edits) > 0 {
			stage := func() error { return r.stageEdited(ctx, read, group) }
			if err := retry.Step(ctx, t.RetryDelay, t.Log.Warn, stage); err != nil {
				return 0, err
			}
		}
		statements := []string{plan.CopyRows(read, to, group)}
		if len(group) > 0 {
			// An empty partition marks a finished day, and a dynamic insert would not make it.
			statements = append(statements, plan.AddPartitions(to.Name, group...))
		}
		for _, sql := range statements {
			if _, err := t.execute(ctx, maxcompute.Statement{SQL: sql, Zone: zone.String()}); err != nil {
				return 0, err
			}
		}
		want, wantErr := t.counts(ctx, plan.CountRows(from.Name, group...))
		have, haveErr := t.counts(ctx, plan.CountRows(to.Name, group...))
		if err := cmp.Or(wantErr, haveErr); err != nil {
			return 0, err
		}
		if rows += have[""]; have[""] != want[""] {
			return 0, ErrCountDiffers(to.Name, have[""], want[""])
		}
	}
	return rows, nil
}

// FinishSwap completes a swap, judging its progress by which tables exist, and returns the target's new id if the swap took place.
// A swap that never began is given up, since its copy may be stale by now. The caller saves the state.
func (t *Target) FinishSwap(ctx context.Context) (newID string, err error) {
	s := t.Pending.Swap
	ids, err := t.tableIDs(ctx, s.Target, s.Rebuilt, s.Old)
	if err == nil && ids[s.Target] == "" && ids[s.Old] != "" {
		heir := s.Rebuilt
		if ids[heir] == "" {
			heir = s.Old
		}
		if _, err = t.ExecuteOnce(ctx, maxcompute.Statement{SQL: plan.RenameTable(heir, s.Target)}); err == nil {
			ids, err = t.tableIDs(ctx, s.Target, s.Rebuilt, s.Old)
		}
	}
	switch {
	case err != nil:
		return "", err
	case ids[s.Old] != "" && ids[s.Rebuilt] != "":
		return "", fault.New(fault.Conflict, "An interrupted rebuild had moved %s to %s, and another table has taken its name.", s.Target, s.Old).
			WithFix("Drop the one that is not wanted, then run the job again.")
	case ids[s.Old] != "":
		newID = ids[s.Target]
	}
	t.Pending.Swap, t.Pending.Leftovers = nil, append(t.Pending.Leftovers, s.Old, s.Rebuilt)
	return newID, nil
}

// tableIDs leaves out the tables that do not exist.
func (t *Target) tableIDs(ctx context.Context, names ...string) (map[string]string, error) {
	ids := map[string]string{}
	for _, name := range names {
		if table, err := t.Metadata.Table(ctx, name); err == nil {
			ids[name] = table.ID
		} else if !fault.Is(err, fault.NotFound) {
			return nil, err
		}
	}
	return ids, nil
}
