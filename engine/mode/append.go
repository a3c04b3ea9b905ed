package mode

import (
	"time"

	"github.com/maxsync/maxsync/engine/params"
)

var appendRows = Mode{
	Adds: true, Keeps: true,
	Advice: "The target of an append job also holds the rows of other runs, and cannot be repaired.",
}

// HasEnded reports whether a run's business date is over. A date is added only once, so its later rows would never
// arrive if it were added before that.
func HasEnded(scheduledAt, now time.Time) bool {
	return params.BusinessDate(scheduledAt) <= params.BusinessDate(now.In(scheduledAt.Location()))
}
