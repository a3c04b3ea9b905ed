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

// HasEnded reports whether the period that a run loads is over: its business date, or its hour for an hourly job. An append adds
// each period only once, so if it ran earlier, the period's later rows would never arrive.
func HasEnded(job spec.Job, scheduledAt, now time.Time) bool {
	now = now.In(scheduledAt.Location())
	if !scheduledAt.After(now) {
		return true
	}
	return params.BusinessDate(scheduledAt) == params.BusinessDate(now) &&
		params.SameAt(job.Source.Template(), job.Params, scheduledAt, now)
}
