package engine

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/maxsync/maxsync/engine/convert"
	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/fault"
)

// readsDatedFiles reports whether each date has files of its own. Unlike a table, they hold rows as those were then.
func (r *run) readsDatedFiles() bool { return r.Source.Type == spec.Folder && r.Job.FiltersByDate() }

// unstageOlder is for a merge of one date's files after a later date's. It takes out of the batch the rows of which the
// target has a newer version.
func (r *run) unstageOlder(ctx context.Context, b *batch) error {
	if r.Job.Mode != spec.Merge || !r.readsDatedFiles() || b.Publishing {
		return nil
	}
	if !r.noteLatestFiles() || b.Stage == "" {
		return nil
	}
	name := r.plan.Updated.Column.Name
	at := slices.IndexFunc(r.plan.Fields, func(field plan.Field) bool { return field.Source.Name == name })
	if at < 0 {
		return fault.At("source.columns", "The files of a later date are already merged. The job must copy %s, to tell which rows are newer.", name)
	}
	scopes, err := r.scopes(ctx, plan.Window{})
	for _, scope := range scopes {
		// A repair has one slice, and no ranges.
		for slice := 0; slice < max(len(b.Slices), 1) && err == nil; slice++ {
			err = r.execute(ctx, r.merging(b).UnstageOlder(plan.Slice(slice), r.plan.Fields[at], scope))
		}
	}
	return err
}

// noteLatestFiles reports whether the job has merged other files than this run's, of a later time.
func (r *run) noteLatestFiles() (isBehind bool) {
	known := &r.state.Target
	known.LatestFiles = cmp.Or(known.LatestFiles, known.Watermark.LastRead)
	if !r.ScheduledAt.Before(known.LatestFiles) {
		known.LatestFiles = r.ScheduledAt
		return false
	}
	return !r.readsSameFilesAt(known.LatestFiles)
}

func (r *run) readsSameFilesAt(scheduledAt time.Time) bool {
	own, _ := r.expand(r.Job.Source.Template())
	other, _ := params.Expand(r.Job.Source.Template(), r.Job.Params, scheduledAt.In(r.plan.Zone))
	return own == other
}

// startOfOwnFiles returns when the rows of a date's files begin, or 0 if they have none. It is for a window with no key,
// which writes whole partitions, and so refuses rows for one that the runs of other files fill.
func (r *run) startOfOwnFiles(ctx context.Context) (int64, error) {
	first, last, err := r.partitionsOfSource(ctx)
	if err != nil || first == "" {
		return 0, err
	}
	period, unit := r.Job.PartitionBy.Period, spec.Day
	if period == spec.Hour && r.ownsPartition(first, spec.Hour) && r.ownsPartition(last, spec.Hour) {
		unit = spec.Hour
	}
	for _, name := range []string{first, last} {
		if !r.ownsPartition(name, unit) {
			return 0, fault.New(fault.Data, "This date's files have rows for partition %s, which other dates' files may fill too. With no key, mode window would lose some of them, so nothing was written.", name).
				WithFix("Give the job a key, or use mode append with the same creation time (created).")
		}
	}
	start, _, _ := plan.PeriodOf(period, first)
	return start, nil
}

// ownsPartition reports whether the runs for all of a partition, one after each day or hour, read this run's files.
func (r *run) ownsPartition(name string, every spec.Period) bool {
	clock := value.Clock{Zone: r.plan.Zone}
	now := plan.PeriodStart(every, clock.Wall(r.ScheduledAt.Unix()))
	owns := func(wall int64) bool {
		ahead := plan.PeriodStart(every, wall) - now
		if every == spec.Hour {
			return r.readsSameFilesAt(r.ScheduledAt.Add(time.Duration(ahead)*time.Second + time.Hour))
		}
		return r.readsSameFilesAt(r.ScheduledAt.AddDate(0, 0, int(ahead/86400)+1))
	}
	start, end, isPeriod := plan.PeriodOf(r.Job.PartitionBy.Period, name)
	return isPeriod && owns(start) && owns(end-1)
}

// partitionsOfSource returns the first and the last partition that the source has rows for.
func (r *run) partitionsOfSource(ctx context.Context) (first, last string, err error) {
	times := r.plan.KeysOnly()
	query := r.query(times, nil)
	ranges, err := r.source.Split(ctx, query, r.readers())
	if err != nil {
		return "", "", err
	}
	meter := r.startMeter(0, estimate(ranges))
	defer meter.stop()
	var mu sync.Mutex
	_, err = r.read(ctx, &pass{plan: times, feed: feedRanges(query, ranges), meter: meter}, func(d *decoder) (sink, error) {
		var seen string
		return sink{take: func(_ []any, reject *convert.Reject) error {
			if reject == nil && seen != string(d.partition) {
				mu.Lock()
				defer mu.Unlock()
				seen = string(d.partition)
				first, last = min(cmp.Or(first, seen), seen), max(last, seen)
			}
			return nil
		}}, nil
	})
	return first, last, err
}
