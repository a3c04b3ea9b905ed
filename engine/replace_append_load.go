package engine

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/maxsync/maxsync/engine/contract"
	"github.com/maxsync/maxsync/engine/load"
	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/mode"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/publish"
	"github.com/maxsync/maxsync/engine/transfer"
	"github.com/maxsync/maxsync/i18n"
)

// direct is a run of mode replace or append. It uploads every row that it reads, with no comparison.
type direct struct{ *run }

// overwrite replaces the table or one partition. The old rows stay until the commit.
func (d direct) overwrite(ctx context.Context) error {
	isPast := mode.IsPastSnapshot(d.Job, d.ScheduledAt, d.Now())
	at := slices.IndexFunc(d.journal().Unreported, func(done *load.Load) bool {
		return !done.Adds && done.Input.ScheduledAt.Equal(d.ScheduledAt)
	})
	var err error
	if at >= 0 && isPast && d.edit.Effect == contract.Same && d.Task == Sync && !d.agreed(ReplaceSnapshot) {
		d.log.Info("An interrupted attempt had already made this snapshot.")
		err = d.check(ctx, d.journal().Unreported[at])
	} else {
		err = d.copyOver(ctx)
	}
	if err != nil {
		return err
	}
	if isPast {
		d.notice(i18n.New("This snapshot was made late: it holds the rows as they were at %s.", d.result.ReadAt.In(d.plan.Zone).Format(time.DateTime)))
	}
	known := &d.state.Target
	d.result.ComparedInFull, known.Progress.ComparedAt = true, d.Now()
	// This copy clears the known differences of its own partition. With no date in the filter it clears those of the other
	// partitions too: they are snapshots of earlier days, which today's source cannot contradict.
	known.Health.resolve(func(name string) bool { return name == publish.NameOf(d.plan.Partition) || !d.Job.FiltersByDate() })
	return nil
}

func (d direct) copyOver(ctx context.Context) error {
	before, err := d.rowsThere(ctx)
	if err == nil {
		err = consent(d).toOverwrite(ctx, before)
	}
	if err != nil {
		return err
	}
	if err := d.copy(ctx, before, &overlap{run: d.run}); err != nil {
		return err
	}
	d.result.Replaced = before
	if d.result.Written > 0 {
		d.noticeShrinking(before, d.result.Written)
	}
	return nil
}

func (d direct) rowsThere(ctx context.Context) (int64, error) {
	if !d.plan.Exists {
		return 0, nil
	}
	return d.target.RowsIn(ctx, d.plan.Partition)
}

// begin divides the source's rows among readers, creates or alters the target, and makes the record of the load.
func (d direct) begin(ctx context.Context) (*load.Load, []transfer.Task, error) {
	d.journal().Discard(&d.state.Pending)
	tasks, err := d.reader.Split(ctx, d.plan, nil)
	if err == nil {
		err = d.createOrAlterTarget(ctx)
	}
	if err != nil {
		return nil, nil, err
	}
	current, err := d.newLoad(ctx)
	current.Adds = d.mode.Adds
	return current, tasks, err
}

// copy uploads the rows straight into the table or partition, and commits them. before is how many rows it held.
func (d direct) copy(ctx context.Context, before int64, held *overlap) error {
	current, tasks, err := d.begin(ctx)
	if err == nil {
		err = held.prepare(ctx)
	}
	if err != nil {
		return err
	}
	partition, existed := d.plan.Partition, true
	if len(partition) > 0 && before == 0 {
		if existed, err = d.target.Metadata.HasPartition(ctx, d.target.Name, partition); err != nil {
			return err
		}
	}
	d.log.Step(i18n.New("Copy rows"))
	to := maxcompute.Destination{Table: d.target.Name, Partition: partition, Overwrite: d.mode.Overwrites}
	opened := false
	found, upload, err := d.reader.Copy(ctx, func() *transfer.Pass {
		upload := &transfer.Upload{Open: func() (maxcompute.Session, error) {
			opened = true
			return d.target.OpenUpload(ctx, to, d.plan.Target.Columns)
		}}
		return held.watchPass(&transfer.Pass{Plan: d.plan, Fields: d.plan.Fields, Tasks: tasks, Open: uploadAll, Upload: upload})
	})
	defer upload.Close()
	found.Added = found.Written
	current.Counts, d.result.Counts = found.Counts, unwritten(found.Counts)
	if err = cmp.Or(err, d.reader.CheckRejectShare(found.Counts)); err == nil {
		err = held.judge(ctx)
	}
	if err == nil {
		err = checker(d).gateCopy(ctx, before, found.Written)
	}
	if err != nil {
		if opened && !existed {
			d.target.DropIfEmpty(ctx, partition)
		}
		return err
	}
	current.Commit = &publish.Commit{Partition: partition, Overwrite: to.Overwrite, After: found.Written}
	if current.Adds {
		current.Commit.Before, current.Commit.After = before, before+found.Written
	}
	if found.Written == 0 {
		err = d.publishNothing(ctx, current, before, existed)
	} else {
		err = d.commit(ctx, current, upload.Session().(*maxcompute.Upload))
	}
	if err == nil {
		err = d.check(ctx, current)
	}
	if err == nil {
		held.remember(ctx, current)
	}
	return err
}

func uploadAll(row *transfer.Row) transfer.Sink {
	return transfer.Sink{Take: func() error {
		if row.Rejected != nil {
			return nil
		}
		return row.Upload(row.Values)
	}}
}

// unwritten returns the counts with nothing written, for a run that has read its rows but not committed them yet.
func unwritten(counts Counts) Counts {
	counts.Written, counts.Added, counts.Changed = 0, 0, 0
	return counts
}

// claim records the load, the contract and the job's ownership of some partitions, just before the write. It also clears the
// progress of merge and window, which a direct write makes void.
func (d direct) claim(current *load.Load, partitions ...string) {
	for _, name := range partitions {
		if d.mode.Overwrites || d.owners[name] == "" {
			d.owners[name] = own
		}
	}
	d.recordWrite()
	d.state.Target.Restored = d.state.Target.Restored && d.mode.Adds
	d.state.Target.Progress = mode.Progress{ComparedAt: d.state.Target.Progress.ComparedAt}
	d.journal().Current = current
}

func (d direct) commit(ctx context.Context, current *load.Load, upload *maxcompute.Upload) error {
	d.log.Step(i18n.New("Commit"))
	current.Commit.UploadID = upload.ID()
	d.claim(current, publish.NameOf(d.plan.Partition))
	if err := d.journal().Publish(ctx, d.target); err != nil {
		return err
	}
	d.log.Info("Committing upload %s: %d {row|rows}.", upload.ID(), current.Counts.Written)
	if err := commitUpload(ctx, upload, d.slot.usage); err != nil {
		return err
	}
	d.journal().Complete()
	return nil
}

// publishNothing ends a copy that found no rows. It empties the target with SQL, since Tunnel does not document what an empty
// overwrite does.
func (d direct) publishNothing(ctx context.Context, current *load.Load, before int64, existed bool) (err error) {
	place := d.target.Place(d.plan.Partition)
	if d.mode.Overwrites && before > 0 {
		if err := consent(d).toEmpty(place, before); err != nil {
			return err
		}
		d.notice(i18n.New("The source gave no rows, so %s was emptied.", place))
		d.result.Shrank = true
		d.claim(nil, publish.NameOf(d.plan.Partition))
		return d.target.Execute(ctx, plan.Truncate(d.target.Name, d.plan.Partition))
	}
	if d.log.Info("The source has no rows to copy."); !existed {
		err = d.target.Execute(ctx, plan.AddPartitions(d.target.Name, d.plan.Partition))
	}
	if err == nil {
		d.claim(current)
		d.journal().Complete()
	}
	return err
}

// check compares MaxCompute's row count with the count that the load should have left. After an append there may be more rows, from
// other writers.
func (d direct) check(ctx context.Context, done *load.Load) (err error) {
	d.log.Step(i18n.New("Check"))
	d.result.Counts, d.result.ReadAt, d.result.Partition = done.Counts, done.ReadAt, done.Commit.Partition.String()
	if d.result.TargetRows, err = d.target.RowsIn(ctx, done.Commit.Partition); err != nil {
		return err
	}
	switch have, want, place := d.result.TargetRows, done.Commit.After, d.target.Place(done.Commit.Partition); {
	case have > want && done.Adds:
		d.notice(i18n.New("%s has %d {row|rows} more than this run accounts for. Something else has written to it.", place, have-want))
	case have != want:
		return d.failCount(done, place, have, want)
	default:
		d.log.Info("Checked: %s holds %d {row|rows}.", place, have)
	}
	return nil
}

func (d direct) failCount(done *load.Load, place string, have, want int64) error {
	differs := publish.ErrCountDiffers(place, have, want)
	if done.Adds && done.Input.Files == nil {
		differs = differs.WithFix("This run's rows were committed, so something else has removed rows. Look at the table first: running the job again adds its rows again.")
	}
	return d.journal().Forget(done, differs)
}
