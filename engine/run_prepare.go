package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/contract"
	"github.com/maxsync/maxsync/engine/convert"
	"github.com/maxsync/maxsync/engine/load"
	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/mode"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/constants"
	"github.com/maxsync/maxsync/engine/source/shards"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/transfer"
	"github.com/maxsync/maxsync/fault"
)

// prepare describes the source and the target as they are now, and builds the run's plan. Except in a preview, it first finishes
// any write that an interrupted run left behind, since that changes what the target holds.
func (r *run) prepare(ctx context.Context, reviewing bool) (err error) {
	var target *plan.TargetTable
	if r.target != nil {
		if target, err = r.describeTarget(ctx, reviewing); err != nil {
			return err
		}
	}
	if target != nil && r.Task.writes() && !reviewing {
		if err := cmp.Or(r.journal().Recover(ctx, r.target, *target), (files{r}).forgetEmptied(ctx, *target)); err != nil {
			return err
		}
	}
	if err := r.describeSource(ctx, target, reviewing); err != nil {
		return err
	}
	if r.files.nothingNew && !reviewing {
		return errNothingNew
	}
	if err := r.makePlan(ctx, target, reviewing); err != nil {
		return err
	}
	events{r}.remarkOnMinutes()
	if r.mode = mode.Of(r.Job); r.target != nil {
		r.target.SolePartition = r.plan.SolePartition()
	}
	r.reader = &transfer.Reader{
		Source: r.source, Table: r.table, Plan: r.plan, Keyed: r.mode.Compares(), Readers: readers(r.Request), MaskKey: r.MaskKey,
		RetryDelay: r.Tuning.RetryDelay, Log: r.log, Usage: r.slot.usage, Found: r.found.finder(r.Job, r.table), WorkDir: r.WorkDir,
	}
	if err := r.finishMigration(ctx); err != nil {
		return err
	}
	known := r.state.Target
	r.wanted = contract.Of(r.plan, r.Source, known.Contract)
	r.edit = contract.Compare(known.Contract, r.wanted, r.plan)
	r.owners = known.Partitions.after(r.edit)
	r.profiler = newProfiler(r.plan, &r.wanted, r.rules())
	r.reader.Watch = r.profiler.see
	r.result.Lingering = r.state.lingering(r.wanted, r.plan)
	return nil
}

func (r *run) makePlan(ctx context.Context, target *plan.TargetTable, reviewing bool) error {
	if len(r.Approvals.Baseline) == 0 || (files{r}).namedByTarget() {
		r.Approvals.Baseline = r.state.Baseline
	}
	r.declared.Target.Delta = r.declared.Target.Delta || target != nil && target.IsDelta()
	// If a time column has been dropped from the source, resolveTimes reports a wrong name, while plan.Build asks what to do about
	// the dropped column. The question is more useful, so it wins below.
	resolveErr := resolver{r}.resolveTimes(ctx)
	built, err := plan.Build(plan.Input{
		Job: r.Job, ScheduledAt: r.ScheduledAt, Edition: r.Target.Types, Protect: r.Source.Protect, Source: r.table, Target: target,
		Owned: r.mayAddColumns(), Approvals: r.Approvals, Loaded: r.state.Target.Loaded, Written: r.state.Target.Contract.Written(),
		Reviewing: reviewing, Rebuilding: r.Task == Rebuild, Uploaded: r.Source.Driver().Uploads, SpentNulls: r.state.Target.SpentNulls,
	})
	r.plan, r.result.Mode, r.result.Changes, r.result.ChangesKnown = built, r.Job.Mode, built.Changes, true
	if r.target != nil {
		r.target.OldDecimal = plan.HasOldDecimal(built.Target.Columns) || r.Task == Rebuild && plan.HasOldDecimal(built.Widened)
	}
	// A table's dropped column has lost its values for good, whereas a file can be delivered again.
	isDropped := err != nil && fault.From(err).Code == ColumnGone && r.Source.Driver().Declared
	if stored := r.state.Target.Contract; stored != nil && isDropped && !reviewing {
		for _, change := range built.Changes {
			if change.Kind == plan.Gone {
				stored.Lose(change.Column)
			}
		}
		return cmp.Or(r.save(ctx), err)
	}
	if resolveErr != nil && !fault.Is(err, fault.Consent) {
		return resolveErr
	}
	if err == nil {
		err = checkPeersZones(built, r.Source, r.ScheduledAt.Year())
	}
	if err == nil && len(r.Approvals.Baseline) == 0 && !r.table.Unseen {
		for _, column := range r.table.Columns {
			r.state.Baseline = append(r.state.Baseline, column.Name)
		}
	}
	return err
}

func (r *run) describeSource(ctx context.Context, target *plan.TargetTable, reviewing bool) error {
	if err := cmp.Or(r.Job.Source.ValidateFor(r.Source), r.Job.CheckChangesFrom(r.Source), mode.CheckLoggedFilter(r.Job)); err != nil {
		return err
	}
	if err := r.slot.resume(ctx, true); err != nil {
		return err
	}
	opened, err := r.openSource(ctx)
	if err != nil {
		return err
	}
	r.slot.locked(func() { r.source, r.slot.source = opened, opened })
	// What is remembered about the source's columns is void once the job reads another table. Each uploaded file is also a new
	// source, which only has to fit the target's columns.
	if reads := r.Job.Source.Table + r.Job.Source.Query; r.state.Table != reads || r.Source.Driver().Uploads {
		if r.state.forgetSourceTable(r.Source.Driver().Documents); !r.Source.Driver().Uploads {
			r.state.Target.Spellings = nil
		}
		r.state.Table = reads
	}
	if r.rebuildsUploads() {
		r.state.Target.Loaded = r.state.Target.Contract.Written()
	}
	selection := source.Selection{
		Source: r.Job.Source, Loaded: r.state.Target.Loaded, Known: knownColumns(r.state, r.Request), Relied: reliedOn(r.Job),
		NewMasker: func(mask spec.Mask) func([]byte) []byte { return convert.NewMasker(mask, r.MaskKey) },
		Expand:    r.expand,
	}
	files{r}.complete(&selection, target, reviewing)
	files{r}.applyUploadRules(&selection)
	events{r}.complete(&selection)
	reader, table, err := Select(ctx, opened, r.Source, selection)
	if err == nil {
		r.source, r.table = slotSource{reader, r.slot}, table
		if r.state.Inferred = nil; table.Inferred && !table.Unseen {
			r.state.Inferred = slices.Clone(table.Columns)
		}
	}
	return err
}

// mayAddColumns reports whether the run may add columns to the target. An upload needs explicit permission, so that the wrong file,
// or a typo in its header, does not widen a table.
func (r *run) mayAddColumns() bool {
	if r.Source.Driver().Uploads {
		return r.Job.NewColumns == spec.FollowNewColumns
	}
	return r.state.Target.Created
}

// Select describes the table, query or files that a job reads from an open source. It also returns the source to read them from,
// which may be a wrapper that adds shards or constant columns.
func Select(
	ctx context.Context, opened source.Source, from spec.Connection, selection source.Selection,
) (source.Source, plan.SourceTable, error) {
	// Every shard's connection must be present. A missing one would be skipped, and its rows would be taken for deleted.
	if _, err := from.Reading(selection.Source, from.Peers); err != nil {
		return nil, plan.SourceTable{}, err
	}
	if selector, ok := opened.(source.Selector); ok && !from.Driver().Expressions && len(selection.Computed) > 0 {
		return constants.Select(ctx, selector, selection)
	}
	return shards.Select(ctx, opened, selection)
}

// describeTarget returns the target table, or nil if it does not exist. If it is not the table that the job last wrote (another
// name, or dropped and made again), the state of the old table is cleared.
func (r *run) describeTarget(ctx context.Context, reviewing bool) (*plan.TargetTable, error) {
	table, err := r.target.Metadata.Table(ctx, r.Job.Target.Table)
	missing := fault.Is(err, fault.NotFound)
	if err != nil && !missing {
		return nil, err
	}
	known, name := &r.state.Target, targetName(r.Job, r.Target)
	if known.Name != name && known.Name != "" && !reviewing {
		_ = r.indexes().drop(known.Name)
	}
	if missing || known.Name != name || known.ID != "" && known.ID != table.ID {
		r.state.switchTarget(name, table)
	}
	if missing {
		return nil, nil //nolint:nilnil // a missing table is an ordinary state, which the plan deals with
	}
	// If the job sent CREATE TABLE but crashed before it saw the result, it has written no rows yet. So a table with rows is
	// someone else's.
	known.Created = known.Created && (known.ID != "" || table.Bytes == 0)
	known.ID, r.target.OldDecimal = table.ID, plan.HasOldDecimal(table.Columns)
	// Someone who has altered the table may have put an empty column under a loaded column's name.
	layout := load.InputID(plan.ColumnNames(table.Columns))
	if known.Layout != "" && known.Layout != layout {
		known.Progress.Recompare = true
	}
	known.Layout = layout
	known.follow(table)
	return &table, nil
}

// createOrAlterTarget creates the target, or gives it the columns that the plan has.
func (r *run) createOrAlterTarget(ctx context.Context) error {
	p, known, statements := r.plan, &r.state.Target, r.plan.DDL()
	switch known.Renaming = p.Renames; {
	case len(statements) == 0:
		return nil
	case !p.Exists:
		r.log.Info("Creating the table %s.", p.Target.Name)
		known.Created = true
	case len(p.Missing) > 0:
		r.log.Info("Adding %s to %s.", strings.Join(plan.ColumnNames(p.Missing), ", "), p.Target.Name)
	}
	// A column that someone dropped is added again empty. Partition sizes and times do not show that, so the row index must be
	// rebuilt.
	if err := r.indexes().drop(known.Name); err != nil {
		return err
	}
	for _, sql := range statements {
		var err error
		if p.Exists {
			// An ALTER cannot be repeated, so only a new run, with a new plan, tries it again.
			_, err = r.target.ExecuteOnce(ctx, maxcompute.Statement{SQL: sql})
		} else {
			err = r.target.Execute(ctx, sql)
		}
		if err != nil {
			return err
		}
	}
	table, err := r.target.Metadata.Table(ctx, p.Target.Name)
	if err != nil {
		return err
	}
	if !slices.Equal(plan.ColumnNames(table.Columns), plan.ColumnNames(p.Target.Columns)) {
		known.Created = known.Created && p.Exists
		return maxcompute.ErrTableChanged(table.Name)
	}
	known.follow(table)
	known.Layout = load.InputID(plan.ColumnNames(table.Columns))
	known.ID, p.Exists, p.Missing, p.Renames = table.ID, true, nil, nil
	p.Target.ID, p.Target.Created, p.Target.Modified, p.Target.Bytes = table.ID, table.Created, table.Modified, table.Bytes
	return r.save(ctx)
}
