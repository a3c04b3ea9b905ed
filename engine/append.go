package engine

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/maxsync/maxsync/engine/contract"
	"github.com/maxsync/maxsync/engine/load"
	"github.com/maxsync/maxsync/engine/mode"
	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/publish"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/transfer"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// append adds the rows once, however often the run is attempted.
func (d direct) append(ctx context.Context) error {
	earlier := d.addedFromFiles()
	if d.files.delivery == nil {
		if done := d.interruptedAppend(); done != nil {
			return d.adoptEarlierAttempt(ctx, done)
		}
		if err := d.guardRepeat(ctx); err != nil {
			return err
		}
	}
	held, err := d.openOverlap(ctx, maxOverlapBytes)
	defer held.close()
	if err != nil {
		return err
	}
	var before int64
	if d.plan.ByTime() {
		err = d.appendByTime(ctx, held)
	} else if before, err = d.rowsThere(ctx); err == nil {
		err = d.copy(ctx, before, held)
	}
	for _, done := range earlier {
		d.result.Add(done.Counts)
	}
	return err
}

func (d direct) guardRepeat(ctx context.Context) error {
	date, ledger, id := params.BusinessDate(d.ScheduledAt), d.journal().Ledger, d.input().ID
	switch {
	// A person who agrees to add a date more than once can run it again later for the remaining rows, so the date need not have
	// ended.
	case !mode.HasEnded(d.Job, d.ScheduledAt, d.Now()) && !d.agreed(RepeatAppend):
		return fault.New(fault.Invalid, "Business date %s has not ended. An append adds a date only once, so its later rows would never arrive.", date)
	case !ledger.HasAdded(d.Job, d.ScheduledAt, d.Scheduled) && (mode.ReadsClock(d.Job) || !ledger.HasAddedInput(d.Job, d.input())):
		return d.guardCovered(ctx, date)
	case !d.agreed(RepeatAppend):
		return fault.New(fault.Consent, "%s has already added the rows of business date %s.", d.Job.Name, date).
			WithFix("Running it again adds them a second time. If that is what you want, agree to %s.", i18n.Setting("repeat_append")).WithCode(RepeatAppend)
	}
	d.result.Repeated = slices.ContainsFunc(ledger.Added, func(entry load.Entry) bool { return entry.Input == id })
	return nil
}

func (d direct) guardCovered(ctx context.Context, date string) error {
	stored := d.state.Target.Contract
	hadOtherMode := stored != nil && !stored.Adds()
	if !d.Job.FiltersByDate() && !hadOtherMode || d.agreed(RepeatAppend) {
		return nil
	}
	if mayHold, err := d.mayHoldDate(ctx, date); err != nil || !mayHold {
		return err
	}
	return fault.New(fault.Consent, "%s may hold rows of business date %s that were loaded in another mode, under other settings or by another tool, and mode %s would add them again.", d.target.Name, date, spec.Append).
		WithFix("Running it again adds them a second time. If that is what you want, agree to %s.", i18n.Setting("repeat_append")).WithCode(RepeatAppend)
}

// mayHoldDate reports whether the target may hold rows of a date that the ledger does not list: from before an edit of the job, or
// from the tool that the job has taken over from. The job's nightly runs do not look for the latter, since another writer may
// rightly share their partitions.
func (d direct) mayHoldDate(ctx context.Context, date string) (bool, error) {
	if date <= d.covered() {
		empty, err := d.isEmpty(ctx)
		return !empty, err
	}
	isNightly := !d.edit.Adopts && !mode.IsPast(d.ScheduledAt, d.Now())
	hasDatedPartitions := d.plan.ByTime() || params.Varies(d.Job.Target.Partition, d.Job.Params)
	if !d.plan.Exists || d.state.Target.Created || isNightly || !hasDatedPartitions {
		return false, nil
	}
	if !d.plan.ByTime() {
		empty, err := d.isEmpty(ctx)
		return !empty && d.owners[publish.NameOf(d.plan.Partition)] == "", err
	}
	stamps, err := d.target.Stamps(ctx, d.plan.Target)
	period := d.Job.PartitionBy.Period
	own := plan.OwnPeriod(period, d.ScheduledAt, d.Scheduled)
	own.NoStrays = true
	for name, stamp := range stamps {
		if stamp.Bytes > 0 && d.owners[name] == "" && own.Reaches(period, name) {
			return true, err
		}
	}
	return false, err
}

// isEmpty reports whether the table, or the one partition that the run adds to, has no rows.
func (d direct) isEmpty(ctx context.Context) (bool, error) {
	if d.plan.ByTime() && d.plan.Exists {
		return d.target.IsEmpty(ctx, d.plan.Target)
	}
	rows, err := d.rowsThere(ctx)
	return rows == 0, err
}

// interruptedAppend returns the load of an earlier attempt at this same run, if that attempt added its rows and then crashed.
func (d direct) interruptedAppend() *load.Load {
	for _, done := range d.journal().Unreported {
		if done.Adds && done.Input.Files == nil && load.Repeats(d.Job, d.ScheduledAt, d.Scheduled, done.Input.ScheduledAt) {
			return done
		}
	}
	return nil
}

// adoptEarlierAttempt reports an earlier attempt's rows as this run's, and adds nothing. If the job's filter or parameters changed
// in between, it fails once instead: only a person knows whether adding would double rows, or skipping would lose some.
func (d direct) adoptEarlierAttempt(ctx context.Context, done *load.Load) error {
	if cmp.Or(done.Input.ID, d.input().ID) != d.input().ID {
		return d.journal().Forget(done, fault.New(fault.Data, "An interrupted run of this date had added %d {row|rows} with other parameters, tables or filter, so this run added none.", done.Counts.Written).
			WithFix("If this run's rows are different ones, run it again, and it will add them."))
	}
	if done.Merge != nil {
		if err := d.recount(ctx, done); err != nil {
			return err
		}
	}
	done.Input.ScheduledAt = d.ScheduledAt
	d.notice(i18n.New("An interrupted attempt had already uploaded these rows, so they were not added again."))
	return d.report(ctx, done)
}

// recount makes sure that the partitions which an earlier attempt added to have lost no rows since.
func (d direct) recount(ctx context.Context, done *load.Load) error {
	var names []string
	for _, partition := range done.Merge.Partitions {
		names = append(names, partition.Name)
	}
	counts, err := d.target.CountPartitions(ctx, d.plan.Target, names)
	if err != nil {
		return err
	}
	for _, partition := range done.Merge.Partitions {
		if have := counts[partition.Name]; have < partition.After {
			return d.failCount(done, d.target.Name+" "+partition.Name, have, partition.After)
		}
	}
	return nil
}

// report fills in the run's result from a finished load.
func (d direct) report(ctx context.Context, done *load.Load) error {
	if done.Commit != nil {
		return d.check(ctx, done)
	}
	d.result.Counts, d.result.ReadAt = done.Counts, done.ReadAt
	for _, partition := range cmp.Or(done.Merge, &publish.Merge{}).Partitions {
		d.result.PartitionsWritten, d.result.TargetRows = d.result.PartitionsWritten+1, d.result.TargetRows+partition.After
	}
	return nil
}

// addedFromFiles returns the loads of files that earlier attempts at this run finished. This attempt skips those files, but reports
// their rows.
func (d direct) addedFromFiles() []*load.Load {
	return slices.DeleteFunc(slices.Clone(d.journal().Unreported), func(done *load.Load) bool {
		return !done.Adds || done.Input.Files == nil || !done.Input.ScheduledAt.Equal(d.ScheduledAt)
	})
}

// finishNothingNew ends a run that has found every file loaded, with the counts of its earlier attempts.
func (d direct) finishNothingNew(ctx context.Context) error {
	if stored := d.state.Target.Contract; stored != nil {
		d.notice(contract.Compare(stored, stored.Under(d.Job, d.Source, d.ScheduledAt.Location()), nil).Warnings...)
	}
	if d.Task != Sync {
		return nil
	}
	d.journal().Ledger.KeepFiles(d.files.delivery)
	d.journal().Remainder = nil
	earlier := d.addedFromFiles()
	if len(earlier) == 0 {
		d.log.Info("There is nothing new to load.")
		return nil
	}
	err := d.report(ctx, earlier[len(earlier)-1])
	for _, done := range earlier[:len(earlier)-1] {
		d.result.Add(done.Counts)
	}
	return err
}

// appendByTime adds each row to the partition of its time, through a staging table.
func (d direct) appendByTime(ctx context.Context, held *overlap) error {
	stage, err := publish.NewStage(d.plan)
	if err != nil {
		return err
	}
	current, tasks, err := d.begin(ctx)
	if err == nil {
		err = held.prepare(ctx)
	}
	if err != nil {
		return err
	}
	current.Merge, d.journal().Current = &publish.Merge{Stage: stage, Unsent: true}, current
	if err := d.stager().expect(ctx, tasks); err != nil {
		return err
	}
	var arrivals map[string]int64
	d.log.Step(i18n.New("Copy rows to staging"))
	found, err := d.stager().stage(ctx, 0, func() *transfer.Pass {
		arrivals = map[string]int64{}
		open := func(row *transfer.Row) transfer.Sink { return stageAll(row, stage, arrivals) }
		return held.watchPass(&transfer.Pass{Plan: d.plan, Fields: d.plan.Sourced(), Tasks: tasks, Open: open})
	})
	if err = cmp.Or(err, found.CheckUnits(), d.reader.CheckRejectShare(found.Counts), checkPeriods(len(arrivals))); err != nil {
		return err
	}
	if err := held.judge(ctx); err != nil {
		return err
	}
	names := slices.Sorted(maps.Keys(arrivals))
	before, err := d.target.CountPartitions(ctx, d.plan.Target, checker(d).countedWith(names))
	if err == nil {
		err = checker(d).gateArrivals(ctx, before, arrivals, held.isNew)
	}
	if err != nil {
		return err
	}
	for _, name := range names {
		added := publish.Rewrite{Name: name, Before: before[name], After: before[name] + arrivals[name]}
		current.Merge.Partitions = append(current.Merge.Partitions, added)
	}
	if d.claim(current, names...); len(names) == 0 {
		d.log.Info("The source has no rows to copy.")
		d.journal().Complete()
	} else if err = d.journal().Publish(ctx, d.target); err == nil {
		_, err = d.journal().Merge(ctx, d.target, d.plan.Target, nil)
	}
	if err != nil {
		return err
	}
	held.remember(ctx, current)
	return d.report(ctx, current)
}

// stageAll stages every row, and counts those that are bound for each partition.
func stageAll(row *transfer.Row, stage *publish.Stage, arrivals map[string]int64) transfer.Sink {
	own := map[string]*int64{}
	take := func() error {
		if row.Rejected != nil {
			return nil
		}
		if own[string(row.Partition)] == nil {
			own[string(row.Partition)] = new(int64)
		}
		*own[string(row.Partition)]++
		row.Counts.Added++
		return row.Upload(stage.Row(row.Values, row.Partition))
	}
	return transfer.Sink{Take: take, Close: func() error {
		for name, rows := range own {
			arrivals[name] += *rows
		}
		return nil
	}}
}
