package engine

import (
	"context"
	"maps"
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
	known, name := &r.state.Target, r.plan.Updated.Column.Name
	latest := known.LatestFiles
	// With no record of it, newer rows in the target say that files as late as the last run may be merged.
	if latest.IsZero() && b.Newest.Before(known.Watermark.Newest) {
		latest = known.Watermark.LastRead
	}
	if !r.ScheduledAt.Before(latest) {
		latest = r.ScheduledAt
	}
	isBehind := b.Stage != "" && !r.readsSameFilesAt(latest)
	at := slices.IndexFunc(r.plan.Fields, func(field plan.Field) bool { return field.Source.Name == name })
	if isBehind && at < 0 {
		return fault.At("source.columns", "The files of a later date are already merged. The job must copy %s, to tell which rows are newer.", name)
	}
	if known.LatestFiles = latest; !isBehind {
		return nil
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

func (r *run) readsSameFilesAt(scheduledAt time.Time) bool {
	own, _ := r.expand(r.Job.Source.Template())
	other, _ := params.Expand(r.Job.Source.Template(), r.Job.Params, scheduledAt.In(r.plan.Zone))
	return own == other
}

// coverOwnFiles widens a window to the rows of its date's files, which seldom begin and end at midnight, and which no
// other run reads.
func (r *run) coverOwnFiles(ctx context.Context, b *batch) error {
	rows, err := r.rowsByPartition(ctx)
	if err != nil || len(rows) == 0 {
		return err
	}
	names := slices.Sorted(maps.Keys(rows))
	clock := value.Clock{Zone: r.plan.Zone}
	for _, name := range names {
		start, end, isPeriod := plan.PeriodOf(r.Job.PartitionBy.Period, name)
		if isPeriod {
			b.Window.From = min(b.Window.From, start)
		}
		if isPeriod && b.Policy != plan.WholePartitions {
			b.Window.To = max(b.Window.To, min(end, clock.Wall(b.ReadAt.Unix())))
		}
	}
	if b.Policy == plan.WholePartitions && !r.isFullExport(rows) {
		return r.guardOthersPartitions(names[0], names[len(names)-1])
	}
	return nil
}

// isFullExport reports whether most rows are of earlier files' times. Those periods are then compared with the target, as
// a table's are, and the next files will have the latest rows again.
func (r *run) isFullExport(rows map[string]int64) bool {
	period := r.Job.PartitionBy.Period
	own := plan.OwnPeriod(period, r.ScheduledAt, r.Scheduled)
	var lead int64
	for name, count := range rows {
		_, end, isPeriod := plan.PeriodOf(period, name)
		if isPeriod && end <= own.From && !r.ownsPartition(name, spec.Day) && (period != spec.Hour || !r.ownsPartition(name, spec.Hour)) {
			lead += count
		} else {
			lead -= count
		}
	}
	return lead > 0
}

// guardOthersPartitions is for a window with no key, which writes whole partitions, and so refuses rows for one that the
// runs of other files fill.
func (r *run) guardOthersPartitions(first, last string) error {
	unit := spec.Day
	if r.Job.PartitionBy.Period == spec.Hour && r.ownsPartition(first, spec.Hour) && r.ownsPartition(last, spec.Hour) {
		unit = spec.Hour
	}
	for _, name := range []string{first, last} {
		if !r.ownsPartition(name, unit) {
			return fault.New(fault.Data, "This date's files have rows for partition %s, which other dates' files may fill too. With no key, mode window would lose some of them, so nothing was written.", name).
				WithFix("Give the job a key. If no two files hold the same rows, mode append with the same creation time (created) will also do.")
		}
	}
	return nil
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

// rowsByPartition counts the source's rows.
func (r *run) rowsByPartition(ctx context.Context) (map[string]int64, error) {
	times := r.plan.KeysOnly()
	query := r.query(times, nil)
	ranges, err := r.source.Split(ctx, query, r.readers())
	if err != nil {
		return nil, err
	}
	meter := r.startMeter(0, estimate(ranges))
	defer meter.stop()
	var mu sync.Mutex
	rows := map[string]int64{}
	_, err = r.read(ctx, &pass{plan: times, feed: feedRanges(query, ranges), meter: meter}, func(d *decoder) (sink, error) {
		var last string
		var count int64
		flush := func() error {
			mu.Lock()
			defer mu.Unlock()
			if count > 0 {
				rows[last] += count
			}
			last, count = string(d.partition), 0
			return nil
		}
		return sink{close: flush, take: func(_ []any, reject *convert.Reject) error {
			// A row with a bad key has its partition all the same, and must be read to be reported.
			if reject != nil && len(r.plan.Key) == 0 {
				return nil
			}
			if last != string(d.partition) {
				_ = flush()
			}
			count++
			return nil
		}}, nil
	})
	return rows, err
}
