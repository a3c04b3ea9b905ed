package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/contract"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/publish"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// rebuilt is the state that the target will have once a rebuilt table has replaced it. It is stored before the swap, so that a
// later run which finishes the swap knows that the values are masked, and does not hash them again.
type rebuilt struct {
	Contract *contract.Contract  `json:"contract,omitempty"`
	Loaded   []plan.LoadedColumn `json:"loaded,omitempty"`
	Scrubbed []string            `json:"scrubbed,omitempty"`
}

// rebuild replaces the target with a copy that lacks the excluded columns, has today's masks applied to every row, and has wider
// types where the source has outgrown them. It copies from the target itself, so rows that the source has purged are kept.
func rebuild(ctx context.Context, r *run) error {
	scrubber := newScrubber(r)
	needed := len(r.plan.Lingering)+len(r.plan.Widened)+len(scrubber.masked) > 0
	if !needed && len(scrubber.filtered) > 0 {
		// Most new exclude and mask rules match no JSON key of this table. Check first, since a rebuild makes a new table, which loses
		// its grants.
		r.log.Step(i18n.New("Read the target"))
		var err error
		trial := publish.Rebuild{Target: r.target, Old: r.plan.Target, Edits: scrubber.edits(r.plan.Target)}
		if needed, err = trial.WouldChange(ctx, scrubber.filtered); err != nil {
			return err
		}
	}
	if needed || len(r.state.staged().Holdings().Lingering(r.rules(), r.Approvals, r.table)) > 0 {
		r.journal().Discard(&r.state.Pending)
	}
	if needed {
		if err := swapRebuilt(ctx, r, scrubber); err != nil {
			return err
		}
	} else {
		r.log.Info("The target has nothing to remove, to mask or to widen, so there is nothing to rebuild.")
		r.state.Target.become(scrubber.outcome(r.plan.Target))
	}
	// The replaced table and any staged rows hold the old values for as long as they exist.
	if err := r.target.DropLeftovers(ctx); err != nil {
		return err
	}
	r.result.Lingering = nil
	r.result.Changes = slices.DeleteFunc(r.result.Changes, func(change plan.ColumnChange) bool { return change.Kind == plan.Wider })
	return nil
}

func swapRebuilt(ctx context.Context, r *run, scrubber *scrubber) (err error) {
	old := r.plan.Target
	if !r.state.Target.Created && !(consent{r}).mayAdopt() {
		return askToAdopt(fault.New(fault.Consent, "This job did not create %s. Rebuilding replaces the table, and grants on it must be made again.", old.Name))
	}
	// A changed key would double the rows of a job that keeps deleted rows. Other jobs remove the rows with old keys, or match
	// none.
	if key := cmp.Or(r.plan.ReformattedKey(), scrubber.changedKeyColumn()); key != "" && r.mode.Keeps && r.mode.Compares() {
		return contract.ErrOtherKeys(key)
	}
	old.Columns = old.Columns[:len(old.Columns)-len(r.plan.Missing)]
	var removed []string
	for _, column := range r.plan.Lingering {
		removed = append(removed, column.Target)
	}
	old.Columns = slices.DeleteFunc(slices.Clone(old.Columns), func(column plan.TargetColumn) bool {
		return slices.Contains(removed, column.Name)
	})
	table := scrubber.retyped(old)
	table.Lifecycle = cmp.Or(old.Lifecycle, spec.KeepForever)
	for _, wider := range r.plan.Widened {
		table.Columns[table.ColumnIndex(wider.Name)].Type = wider.Type
	}
	r.state.Target.Rebuilt = scrubber.outcome(table)
	copying := publish.Rebuild{Target: r.target, Old: old, Edits: scrubber.edits(old)}
	if r.result.TargetRows, err = copying.BeginSwap(ctx, table, r.plan.Zone); err != nil {
		return err
	}
	if err := finishSwap(ctx, r); err != nil {
		return err
	}
	if len(removed) > 0 {
		r.notice(i18n.New("%s was rebuilt without %s. It is a new table, so grants on the old one must be made again.", old.Name, strings.Join(removed, ", ")))
	}
	if scrubbed := slices.Concat(scrubber.masked, scrubber.filtered); len(scrubbed) > 0 {
		r.notice(i18n.New("%s was rebuilt with the rules applied to every value of %s. It is a new table, so grants on the old one must be made again.", old.Name, strings.Join(scrubbed, ", ")))
	}
	if len(r.plan.Widened) > 0 {
		r.notice(i18n.New("%s was rebuilt with wider types for %s. It is a new table, so grants on the old one must be made again.", old.Name, strings.Join(plan.ColumnNames(r.plan.Widened), ", ")))
	}
	if len(scrubber.doubled) > 0 {
		r.notice(i18n.New("Clear values of %s look like hashes, so the rows written since the mask was added are hashed twice. The next run corrects those that it reads.", strings.Join(scrubber.doubled, ", ")))
	}
	return nil
}

func finishSwap(ctx context.Context, r *run) error {
	id, err := r.target.FinishSwap(ctx)
	if err != nil {
		return err
	}
	known := &r.state.Target
	if id != "" {
		known.ID, known.Created, known.Layout = id, true, ""
		known.become(known.Rebuilt)
		// The row index holds the old table's keys, which may have been clear.
		if err := r.indexes().drop(known.Name); err != nil {
			r.log.Warn("The row index could not be removed. %s", fault.From(err).Message)
		}
	}
	known.Rebuilt = nil
	return r.save(ctx)
}

// become applies the state that a rebuild stored. outcome is nil for a swap that an earlier release began.
func (t *targetState) become(outcome *rebuilt) {
	if outcome != nil {
		t.Contract, t.Loaded, t.Scrubbed = outcome.Contract, outcome.Loaded, outcome.Scrubbed
		t.Progress.Recompare = t.Progress.Recompare || len(outcome.Scrubbed) > 0
	}
}
