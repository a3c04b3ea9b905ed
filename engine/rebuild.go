package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/contract"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// rebuild copies the target without its lingering columns and with its outgrown ones wider. It copies from the target
// itself, so that history which the source has purged stays.
func rebuild(ctx context.Context, r *run) (err error) {
	if len(r.plan.Lingering)+len(r.plan.Widened) == 0 {
		r.log.Info("The target has no column to remove or to widen, so there is nothing to rebuild.")
		return nil
	}
	old := r.plan.Target
	if !r.state.Target.Created && !(consent{r}).mayAdopt() {
		return askToAdopt(fault.New(fault.Consent, "This job did not create %s. Rebuilding replaces the table, and grants on it must be made again.", old.Name))
	}
	// A mirror removes the rows with the old keys, and an append matches none.
	if key := r.plan.RespeltKey(); key != "" && r.mode.Keeps && r.mode.Compares() {
		return contract.ErrOtherKeys(key)
	}
	rebuilt := old
	rebuilt.Lifecycle = cmp.Or(old.Lifecycle, spec.KeepForever)
	rebuilt.Columns = slices.DeleteFunc(slices.Clone(old.Columns[:len(old.Columns)-len(r.plan.Missing)]), func(column plan.TargetColumn) bool {
		return slices.Contains(r.result.Lingering, column.Name)
	})
	for _, wider := range r.plan.Widened {
		rebuilt.Columns[rebuilt.ColumnIndex(wider.Name)].Type = wider.Type
	}
	r.journal().Discard(&r.state.Pending)
	if r.result.TargetRows, err = r.target.BeginSwap(ctx, old, rebuilt, r.plan.Zone); err != nil {
		return err
	}
	if err := finishSwap(ctx, r); err != nil {
		return err
	}
	r.state.Target.follow(rebuilt)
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

func finishSwap(ctx context.Context, r *run) error {
	id, err := r.target.FinishSwap(ctx)
	if err != nil {
		return err
	}
	if id != "" {
		r.state.Target.ID, r.state.Target.Created = id, true
	}
	return r.save(ctx)
}
