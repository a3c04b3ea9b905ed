package mode

import (
	"time"

	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/spec"
)

var replace = Mode{Overwrites: true, Advice: nextRunMends}

// TakesSnapshots reports whether a job's partitions are named for dates, while its rows are those of when it runs.
func TakesSnapshots(job spec.Job) bool {
	return params.Varies(job.Target.Partition, job.Params) && !job.FiltersByDate()
}

// IsPastSnapshot reports whether a run's partition is named for a day that has gone, while the rows are today's.
func IsPastSnapshot(job spec.Job, scheduledAt, now time.Time) bool {
	return TakesSnapshots(job) && IsPast(scheduledAt, now)
}
