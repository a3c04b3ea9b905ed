package engine

import (
	"context"
	"slices"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// publish takes a staged batch into the partitions that it touches. Everything that can refuse the batch comes first,
// and each partition is then written once.
func (r *run) publish(ctx context.Context, b *batch) error {
	r.Observer.Step(i18n.New("Compare with the target"))
	// The key check is done again unless the writing has begun, and its new mends take the place of the old.
	b.Mended = b.Mended && b.Publishing
	if err := r.guardPlaces(ctx, b); err != nil {
		return err
	}
	if err := r.unstageOlder(ctx, b); err != nil {
		return err
	}
	surveyed, err := r.survey(ctx, r.merging(b), b.reach())
	if err != nil {
		return err
	}
	offsets := r.state.Target.Offsets
	justRead := b.Full && surveyed.present() == 0 && b.Counts.Rejected == 0
	if r.Job.Mode == spec.Merge && !r.Job.SkipKeyCheck && !b.Publishing && !justRead && !r.readsDatedFiles() {
		if surveyed, offsets, err = r.heal(ctx, b, surveyed); err != nil {
			return err
		}
	}
	touched := r.touched(b, surveyed)
	if b.meetsWholePeriods() {
		if err := r.claimNewPeriods(b, surveyed, touched); err != nil {
			return err
		}
	}
	if err := r.guardBatch(surveyed); err != nil {
		return err
	}
	if len(touched) == 0 {
		r.info("No partition needs to change.")
	} else if err := r.write(ctx, b, touched); err != nil {
		return err
	}
	r.state.Target.Offsets = offsets
	r.result.PartitionsWritten += len(touched)
	return nil
}

// touched picks the partitions to write, each with what it must hold afterwards.
func (r *run) touched(b *batch, surveyed survey) survey {
	touched := survey{}
	if b.meetsWholePeriods() {
		r.notePurge(b, surveyed)
	}
	var kept []string
	for _, name := range surveyed.names() {
		p := surveyed[name]
		switch {
		case b.Policy != plan.WholePartitions:
			if p.arrives > 0 || p.stays != p.present {
				touched[name] = p
			}
		case r.mayReplaceWhole(b, name, p):
			touched[name] = prospect{present: p.present, arrives: p.arrives}
		case p.arrives == 0 && r.readsDatedFiles():
			// It holds another date's files.
		case (p.arrives != p.present || name == r.state.Target.Purged) && !b.Repair:
			kept = append(kept, name)
		}
	}
	if len(kept) > 0 {
		r.notice(i18n.New("%d {partition differs|partitions differ} from the source (%s). The table has no key to tell which rows are late, so what was loaded is kept. Verify shows the difference.", len(kept), plan.ListNames(kept)))
	}
	return touched
}

// loadedPart returns what a window job has loaded of the period that it has reached.
func (r *run) loadedPart() plan.Window {
	until := r.state.Target.LoadedUntil
	return plan.Window{From: plan.PeriodStart(r.Job.PartitionBy.Period, until), To: until}
}

// notePurge remembers an unfinished period that the source has lost rows of, since its new rows will soon hide that.
func (r *run) notePurge(b *batch, surveyed survey) {
	known, part := &r.state.Target, r.loadedPart()
	name := plan.PartitionName(r.Job.PartitionBy.Period, part.From)
	if p, ok := surveyed[name]; part.From < part.To && p.present > b.Reread {
		known.Purged = name
	} else if ok && p.present == 0 && known.Purged == name {
		known.Purged = ""
	}
}

// mayReplaceWhole decides for a table with no key, where replacing a partition could lose rows that the source has purged.
func (r *run) mayReplaceWhole(b *batch, name string, p prospect) bool {
	if b.Repair {
		return slices.Contains(b.Only, name) && p.arrives > p.present
	}
	if name == r.state.Target.Purged && p.present > 0 {
		return false
	}
	loadedUntil := r.state.Target.LoadedUntil
	_, end, isPeriod := plan.PeriodOf(r.Job.PartitionBy.Period, name)
	unfinished := isPeriod && loadedUntil != 0 && end > loadedUntil
	refilling := b.Refill || b.Full && loadedUntil != 0
	return p.arrives > 0 && (p.present == 0 || unfinished && p.arrives > p.present || refilling && p.arrives == p.present)
}

func (r *run) guardBatch(surveyed survey) error {
	if len(surveyed) > maxPartitions {
		return errTooManyPeriods(len(surveyed))
	}
	for _, p := range surveyed {
		if p.after().Rows > 0 {
			return nil
		}
	}
	if len(surveyed) == 0 {
		return nil
	}
	return r.guardEmptying(r.plan.Target.Name, surveyed.present())
}

func errTooManyPeriods(periods int) error {
	return fault.At("partition_by.period", "The rows span %d periods, and MaxCompute allows %d partitions in a table. Choose a longer period.", periods, maxPartitions)
}

func (r *run) write(ctx context.Context, b *batch, touched survey) error {
	r.Observer.Step(i18n.New("Write partitions"))
	r.recordWrite()
	b.Publishing, r.state.Target.Reached = true, max(r.state.Target.Reached, b.Window.To)
	var filled []string
	var emptied []spec.Partition
	for _, name := range touched.names() {
		if touched[name].after().Rows > 0 || !r.plan.ByTime() {
			filled = append(filled, name)
		} else {
			emptied = append(emptied, r.plan.PartitionNamed(name))
		}
	}
	for _, scope := range namedScopes(filled, r.Tuning.PartitionsPerStatement) {
		if r.plan.ByTime() {
			r.info("Writing %d {partition|partitions}: %s.", len(scope.Names), plan.ListNames(scope.Names))
		}
		withSurvivors := slices.ContainsFunc(scope.Names, func(name string) bool { return touched[name].stays > 0 })
		if err := r.execute(ctx, r.merging(b).Overwrite(scope, withSurvivors)); err != nil {
			return err
		}
	}
	for chunk := range slices.Chunk(emptied, r.Tuning.PartitionsPerStatement) {
		r.info("Dropping %d {partition|partitions} with no rows left.", len(chunk))
		if err := r.execute(ctx, plan.DropPartitions(r.plan.Target.Name, chunk...)); err != nil {
			return err
		}
	}
	return r.checkWritten(ctx, touched)
}

// checkWritten holds each written partition's own count and keys to what the survey foretold.
func (r *run) checkWritten(ctx context.Context, touched survey) error {
	r.Observer.Step(i18n.New("Check"))
	names := touched.names()
	scopes := namedScopes(names, partitionsPerStatement)
	written, err := r.surveyScopes(ctx, plan.Merge{Plan: r.plan}, scopes)
	if err != nil {
		return err
	}
	for _, name := range names {
		place := r.plan.Target.Name
		if r.plan.ByTime() {
			place += " (" + r.plan.PartitionNamed(name).String() + ")"
		}
		have, want := written[name].after(), touched[name].after()
		if have.Rows != want.Rows {
			return errCountDiffers(place, have.Rows, want.Rows)
		}
		if have.Sum != want.Sum {
			return fault.New(fault.Data, "%s holds other keys than it should.", place).
				WithFix("Find out whether something else writes to this table, then run the job again.")
		}
	}
	r.result.TargetRows = written.present()
	r.info("Checked: what was written holds %d {row|rows}, as it should.", r.result.TargetRows)
	return nil
}
