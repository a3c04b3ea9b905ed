package mode

import (
	"time"

	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/spec"
)

var appendRows = Mode{
	Adds: true, Keeps: true,
	Advice: "The target of an append job also holds the rows of other runs, and cannot be repaired.",
}

// HasEnded reports whether all the rows of a run can exist by now: its business date is over, and so is its hour if the
// job goes by hours. Each is added only once, so its later rows would never arrive if it were added before that.
func HasEnded(job spec.Job, scheduledAt, now time.Time) bool {
	now = now.In(scheduledAt.Location())
	if !scheduledAt.After(now) {
		return true
	}
	return params.BusinessDate(scheduledAt) == params.BusinessDate(now) && params.SameAt(job.Source.Template(), job.Params, scheduledAt, now)
}
