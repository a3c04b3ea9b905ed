package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// partitionsPerCopy keeps a copy's filter within MaxCompute's 256 conditions.
const partitionsPerCopy = 40

// swap is a rebuilt table on its way to the target's name. MaxCompute has no atomic swap, so whichever run comes next
// finishes it, or gives it up, before it does anything else.
type swap struct {
	Target  string `json:"target"`
	Rebuilt string `json:"rebuilt"`
	Old     string `json:"old"`
}

// rebuild copies the target without its lingering columns and with its outgrown ones wider. It copies from the target
// itself, so that history which the source has purged stays.
func (r *run) rebuild(ctx context.Context) error {
	if len(r.plan.Lingering)+len(r.plan.Widened) == 0 {
		r.info("The target has no column to remove or to widen, so there is nothing to rebuild.")
		return nil
	}
	old := r.plan.Target
	if !r.state.Target.Created && !r.mayOverwrite() {
		return askToOverwrite(fault.New(fault.Consent, "This job did not create %s. Rebuilding replaces the table, and grants on it must be made again.", old.Name))
	}
	// A mirror removes the rows with the old keys, and an append matches none.
	if key := r.plan.RespeltKey(); key != "" && r.keeps() && r.Job.Mode != spec.Append {
		return errOtherKeys(key)
	}
	r.Observer.Step(i18n.New("Copy the target"))
	rebuilt := old
	rebuilt.Name, rebuilt.Lifecycle = newStageName(old.Name), cmp.Or(old.Lifecycle, spec.KeepForever)
	rebuilt.Columns = slices.DeleteFunc(slices.Clone(old.Columns[:len(old.Columns)-len(r.plan.Missing)]), func(column plan.TargetColumn) bool {
		return slices.Contains(r.result.Lingering, column.Name)
	})
	for _, wider := range r.plan.Widened {
		rebuilt.Columns[rebuilt.ColumnIndex(wider.Name)].Type = wider.Type
	}
	r.state.discardBatch()
	r.state.Leftovers = append(r.state.Leftovers, rebuilt.Name)
	if err := r.copyTable(ctx, old, rebuilt); err != nil {
		return err
	}
	r.Observer.Step(i18n.New("Put it in the target's place"))
	r.state.Leftovers = r.state.Leftovers[:len(r.state.Leftovers)-1]
	r.state.Swap = &swap{Target: old.Name, Rebuilt: rebuilt.Name, Old: newStageName(old.Name)}
	if err := r.executeOnce(ctx, maxcompute.Statement{SQL: plan.RenameTable(old.Name, r.state.Swap.Old)}); err != nil {
		return err
	}
	if err := r.finishSwap(ctx); err != nil {
		return err
	}
	r.state.Target.forgetDropped(rebuilt)
	if len(r.result.Lingering) > 0 {
		r.notice(i18n.New("%s was rebuilt without %s. It is a new table, so grants on the old one must be made again.", old.Name, strings.Join(r.result.Lingering, ", ")))
	}
	if len(r.plan.Widened) > 0 {
		r.notice(i18n.New("%s was rebuilt with wider types for %s. It is a new table, so grants on the old one must be made again.", old.Name, strings.Join(plan.ColumnNames(r.plan.Widened), ", ")))
	}
	r.result.Lingering = nil
	r.result.Changes = slices.DeleteFunc(r.result.Changes, func(change plan.ColumnChange) bool { return change.Kind == plan.Wider })
	return nil
}

func (r *run) copyTable(ctx context.Context, from, to plan.TargetTable) error {
	if err := r.execute(ctx, plan.CreateTable(to)); err != nil {
		return err
	}
	groups := [][]spec.Partition{nil}
	if len(to.PartitionColumns) > 0 {
		listed, err := r.target.Partitions(ctx, from.Name)
		if err != nil {
			return err
		}
		var partitions []spec.Partition
		for _, info := range listed {
			partitions = append(partitions, info.Partition)
		}
		groups = slices.Collect(slices.Chunk(partitions, partitionsPerCopy))
	}
	for _, group := range groups {
		statements := []string{plan.CopyRows(from, to, group)}
		if len(group) > 0 {
			// An empty partition marks a finished day, and a dynamic insert would not make it.
			statements = append(statements, plan.AddPartitions(to.Name, group...))
		}
		for _, sql := range statements {
			if err := r.executeIn(ctx, r.plan.Zone, sql); err != nil {
				return err
			}
		}
		var have, want int64
		if err := cmp.Or(r.summaryRow(ctx, plan.CountRows(from.Name, group...), &want), r.summaryRow(ctx, plan.CountRows(to.Name, group...), &have)); err != nil {
			return err
		}
		if r.result.TargetRows += have; have != want {
			return errCountDiffers(to.Name, have, want)
		}
	}
	return nil
}

// finishSwap goes by which tables exist. A swap that never began is given up, since its copy may be stale by now.
func (r *run) finishSwap(ctx context.Context) error {
	s := r.state.Swap
	if s == nil {
		return nil
	}
	ids, err := r.tableIDs(ctx, s.Target, s.Rebuilt, s.Old)
	if err == nil && ids[s.Target] == "" && ids[s.Old] != "" {
		heir := s.Rebuilt
		if ids[heir] == "" {
			heir = s.Old
		}
		if err = r.executeOnce(ctx, maxcompute.Statement{SQL: plan.RenameTable(heir, s.Target)}); err == nil {
			ids, err = r.tableIDs(ctx, s.Target, s.Rebuilt, s.Old)
		}
	}
	switch {
	case err != nil:
		return err
	case ids[s.Old] != "" && ids[s.Rebuilt] != "":
		return fault.New(fault.Conflict, "An interrupted rebuild had moved %s to %s, and another table has taken its name.", s.Target, s.Old).
			WithFix("Drop the one that is not wanted, then run the job again.")
	case ids[s.Old] != "":
		r.state.Target.ID, r.state.Target.Created = ids[s.Target], true
	}
	r.state.Swap, r.state.Leftovers = nil, append(r.state.Leftovers, s.Old, s.Rebuilt)
	return r.save(ctx)
}

// tableIDs leaves out the tables that do not exist.
func (r *run) tableIDs(ctx context.Context, names ...string) (map[string]string, error) {
	ids := map[string]string{}
	for _, name := range names {
		if table, err := r.target.Table(ctx, name); err == nil {
			ids[name] = table.ID
		} else if !fault.Is(err, fault.NotFound) {
			return nil, err
		}
	}
	return ids, nil
}
