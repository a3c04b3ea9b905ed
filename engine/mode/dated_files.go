package mode

import (
	"maps"
	"slices"
	"time"

	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// RereadsFiles reports whether a run may read its files more than once, so that they are worth caching. A window first reads keys
// or counts rows, except for dated files with a key.
func RereadsFiles(job spec.Job) bool {
	return job.Mode == spec.Window && (len(job.Key) == 0 || !job.FiltersByDate())
}

// IsLastToRead reports whether the job's next run, or with no schedule the next day's, reads other files than a run at this time.
func IsLastToRead(job spec.Job, scheduledAt time.Time) bool {
	next := scheduledAt.AddDate(0, 0, 1)
	if schedule, err := spec.ParseSchedule(job.Schedule); err == nil {
		next = schedule.Next(scheduledAt)
	}
	return !params.SameAt(job.Source.Template(), job.Params, scheduledAt, next)
}

// readsSameAt reports whether a run at another scheduled time would read the same files, or use the same filter, as this run.
func (r Run) readsSameAt(scheduledAt time.Time) bool {
	return params.SameAt(r.Plan.Job.Source.Template(), r.Plan.Job.Params, r.ScheduledAt, scheduledAt.In(r.Plan.Zone))
}

// CheckOwnFiles guards a window with no key that reads one set of files for each date. rows counts those files' rows by partition.
// With no key, equal rows in two dates' files could be one row or two, so each partition must be filled by one date's files alone.
// A full export is allowed too, and is recognised by most of its rows being from earlier dates.
func (r Run) CheckOwnFiles(rows map[string]int64) error {
	period := r.Plan.Job.PartitionBy.Period
	own := plan.OwnPeriod(period, r.ScheduledAt, r.Scheduled)
	var lead int64
	var shared []string
	for _, name := range slices.Sorted(maps.Keys(rows)) {
		_, end, isPeriod := plan.PeriodOf(period, name)
		isShared := !r.ownsPartition(name, spec.Day) && (period != spec.Hour || !r.ownsPartition(name, spec.Hour))
		if lead -= rows[name]; isShared {
			shared = append(shared, name)
		}
		if isShared && isPeriod && end <= own.From {
			lead += 2 * rows[name]
		}
	}
	if lead > 0 || len(shared) == 0 {
		return nil
	}
	return fault.New(fault.Data, "This date's files have rows for partition %s, which other dates' files may fill too. With no key, mode %s would lose some of them, so nothing was written.", shared[0], spec.Window).
		WithFix("Give the job a key. If no two files hold the same rows, mode %s with the same creation time (%s) will also do.", spec.Append, i18n.Setting("created"))
}

// ownsPartition reports whether this run's files are the only ones for a partition, if the job runs once after every day or hour.
func (r Run) ownsPartition(name string, every spec.Period) bool {
	now := plan.PeriodStart(every, r.wall(r.ScheduledAt))
	owns := func(wall int64) bool {
		ahead := plan.PeriodStart(every, wall) - now
		if every == spec.Hour {
			return r.readsSameAt(r.ScheduledAt.Add(time.Duration(ahead)*time.Second + time.Hour))
		}
		return r.readsSameAt(r.ScheduledAt.AddDate(0, 0, int(ahead/86400)+1))
	}
	start, end, isPeriod := plan.PeriodOf(r.Plan.Job.PartitionBy.Period, name)
	return isPeriod && owns(start) && owns(end-1)
}
