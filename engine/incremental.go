package engine

import (
	"context"
	"slices"
	"time"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/fault"
)

// widestZoneGap bounds how far a wrong zone can put a row's stamp from the source's clock.
const widestZoneGap = 26 * time.Hour

// syncInBatches runs window and merge. It first finishes a batch that an earlier run left, whose rows may be stale by
// now, and then always reads afresh.
func (r *run) syncInBatches(ctx context.Context) error {
	if err := r.resumeBatch(ctx); err != nil {
		return err
	}
	b, err := r.newBatch(ctx)
	if err == nil && r.Job.Mode == spec.Window {
		err = r.settleWindow(ctx, b)
	}
	if err != nil {
		return err
	}
	if err := r.claimForBatch(ctx, b); err != nil {
		return err
	}
	ranges, err := r.split(ctx, r.query(r.plan, r.spans(b)))
	if err != nil {
		return err
	}
	if err := r.shapeTarget(ctx); err != nil {
		return err
	}
	b.Slices, r.state.Target.Batch = r.slice(ranges), b
	return r.applyBatch(ctx, b)
}

func (r *run) resumeBatch(ctx context.Context) error {
	b := r.state.Target.Batch
	if b == nil {
		return nil
	}
	otherFiles := r.delivery != nil && !b.Publishing && b.Files != digest(r.delivery)
	if !b.worthResuming() || b.Plan != r.planDigest() || r.Now().Sub(b.Began) > resumeWithin || otherFiles {
		r.state.discardBatch()
		return nil
	}
	if _, err := r.target.Table(ctx, b.Stage); fault.Is(err, fault.NotFound) {
		r.state.discardBatch()
		return nil
	} else if err != nil {
		return err
	}
	r.info("Going on with an interrupted load, of which %d {row was|rows were} already uploaded.", b.Counts.Written)
	b.stageMade = true
	return r.applyBatch(ctx, b)
}

// applyBatch takes a batch from wherever it has got to into the target.
func (r *run) applyBatch(ctx context.Context, b *batch) error {
	if !b.Checked {
		if err := r.stage(ctx, b); err != nil {
			return err
		}
		b.Checked = true
	}
	if err := r.publish(ctx, b); err != nil {
		return err
	}
	r.result.add(b.Counts)
	r.result.ReadAt = b.ReadAt
	r.advance(b)
	r.state.discardBatch()
	return r.save(ctx)
}

// advance records how far the job has now read.
func (r *run) advance(b *batch) {
	known := &r.state.Target
	if b.Full {
		known.Rejected, known.LastFull, known.Watermark = nil, b.Began, plan.Watermark{}
	}
	known.Rejected = slices.Compact(slices.Sorted(slices.Values(slices.Concat(known.Rejected, b.Rejected))))
	known.Rejected = known.Rejected[:min(len(known.Rejected), maxRememberedRejects)]
	if b.Repair {
		return
	}
	r.recordLoaded()
	known.Rules, known.Layout, known.Manner = r.rulesDigest(), r.layout(), r.manner()
	if r.Job.Mode == spec.Merge {
		known.Watermark = known.Watermark.Advance(b.ReadAt, b.Newest, min(r.Now().Sub(b.Began), widestZoneGap))
		return
	}
	clock := value.Clock{Zone: r.plan.Zone}
	known.LoadedUntil = max(known.LoadedUntil, min(b.Window.To, clock.Wall(b.ReadAt.Unix())))
}

func (r *run) rulesDigest() string {
	job, key, layout := r.Job, r.manner().Key, r.layout()
	if job.Mode == spec.Merge {
		// A watermark speaks only of the rows that the filter and the query let through, which their dates change.
		job.Source.Where = r.plan.Where
		job.Source.Query, _ = r.expand(job.Source.Query)
	}
	if layout == mergedLayout {
		// It also stands for another wall clock in another zone. A layout by time has the zone in it already.
		layout += r.plan.Zone.String()
	}
	return digest(layout, job.Mode, r.state.Connection, r.Source.Database, job.Source.Tables(), job.Source.Where, job.Params,
		job.Source.Query, job.Source.Computed, job.Target.EmptyAsNull, job.Source.ZeroDates, key, job.Created, job.Updated, job.Deletes)
}

func (r *run) planDigest() string { return digest(r.rulesDigest(), r.plan.Loads(), r.plan.Where) }

// historyIsStale reports whether rows loaded earlier lack something that the job now asks for, such as a new column.
func (r *run) historyIsStale() bool {
	known := r.state.Target
	return known.Rules != r.rulesDigest() || slices.ContainsFunc(r.plan.Loads(), func(column plan.LoadedColumn) bool {
		return !slices.Contains(known.Loaded, column)
	})
}

// newBatch decides what the run reads.
func (r *run) newBatch(ctx context.Context) (*batch, error) {
	readAt, err := r.source.Now(ctx)
	if err != nil {
		return nil, err
	}
	b := &batch{Plan: r.planDigest(), Files: digest(r.delivery), Began: r.Now(), ReadAt: readAt}
	if skew := time.Since(readAt).Round(time.Second); skew.Abs() > time.Minute {
		r.warn("The source's clock differs from this machine's by %s. No row is lost by that, but schedules run by this machine's.", skew.Abs())
	}
	if r.Job.Mode == spec.Window {
		r.chooseWindow(b)
	} else {
		r.chooseChanges(b)
	}
	return b, nil
}

func (r *run) chooseChanges(b *batch) {
	known, grain := r.state.Target, r.plan.Updated.Grain()
	b.Policy, b.Full = plan.Upsert, true
	since, rereadDays := known.Watermark.From(time.Duration(r.Job.Overlap), grain), *r.Job.RereadDays
	switch {
	case known.Rules == "":
		r.info("This is the first load, so it reads every row.")
	case r.historyIsStale():
		r.info("The job or its columns have changed, so it reads every row again.")
	case r.readsDatedFiles():
		r.info("Each date has files of its own, so it reads all their rows.")
	case since.IsZero():
		r.info("No row has had a usable time yet, so it reads every row.")
	// The hour to spare keeps a nightly job on the same night of the week.
	case rereadDays > 0 && b.Began.Sub(known.LastFull) > time.Duration(rereadDays)*24*time.Hour-time.Hour:
		r.info("Every %d {day|days} it reads every row again, for changes that left the update time alone.", rereadDays)
	default:
		b.Full, b.Since = false, since
		r.info("Reading the rows created or changed since %s.", since.In(r.plan.Zone).Format(time.DateTime))
	}
}

func (r *run) chooseWindow(b *batch) {
	known, period := r.state.Target, r.Job.PartitionBy.Period
	own := plan.OwnPeriod(period, r.ScheduledAt, r.Scheduled)
	b.Policy = plan.AddMissing
	switch {
	case known.LoadedUntil == 0 && len(known.Written) == 0:
		b.Full, b.Window = true, plan.Window{To: own.To}
	case known.LoadedUntil == 0 || r.historyIsStale():
		r.info("The job or its columns have changed, so it reads every row again.")
		b.Full, b.Refill, b.Policy = true, true, plan.UpsertInPlace
		b.Window = plan.Window{To: max(own.To, known.LoadedUntil, known.Reached)}
	default:
		// Starting no later than what is loaded leaves no gap after days with no run.
		b.Window = plan.Window{From: r.plan.Created.LookBack(min(own.From, known.LoadedUntil), time.Duration(r.Job.Overlap)), To: own.To}
	}
	if len(r.plan.Key) == 0 {
		// Without a key only whole periods can be compared, so one that is partly loaded is read as far as before.
		b.Policy = plan.WholePartitions
		_, end, _ := plan.PeriodOf(period, plan.PartitionName(period, b.Window.To-1))
		// Stopping at the present makes LoadedUntil tell exactly which rows are loaded.
		clock := value.Clock{Zone: r.plan.Zone}
		b.Window.To = max(min(b.Window.To, clock.Wall(b.ReadAt.Unix())), min(end, known.LoadedUntil))
		if !b.Full {
			b.Window.From = plan.PeriodStart(period, b.Window.From)
		}
	}
}

// settleWindow is left out of a preview, whose files may stand in for those of its date.
func (r *run) settleWindow(ctx context.Context, b *batch) error {
	if r.readsDatedFiles() {
		if err := r.coverOwnFiles(ctx, b); err != nil {
			return err
		}
	}
	if b.Window.From == 0 {
		r.info("Reading the rows created before %s.", showWall(b.Window.To))
	} else {
		r.info("Reading the rows created from %s to before %s.", showWall(b.Window.From), showWall(b.Window.To))
	}
	return nil
}

func showWall(wall int64) string { return time.Unix(wall, 0).UTC().Format(time.DateTime) }
