package modeltest

import (
	"time"

	"github.com/maxsync/maxsync/engine/spec"
)

// sinceDate is a filter that gives a row to several dates.
const sinceDate = "day >= ${bizdate}"

// filterByDate makes a window whose dates read rows beyond their own period.
func filterByDate(h *history, job *spec.Job) {
	h.drawModeAmong(job, spec.Window)
	job.Source.Where = pick(h, sinceDate, sinceDate, "day = ${bizdate}")
}

// changeRowOfToday adds a row after the business date's end, has that date run, and then changes the row. Its clock may be far ahead.
func changeRowOfToday(h *history) {
	r := h.insert("t0", h.ago(2*time.Hour))
	if h.chance(15) {
		r.cells["born"] = h.source.timeCell(time.Date(2037, 1, 1, 0, 0, 0, 0, shanghai))
		h.say("  or rather in 2037")
	}
	h.runDate(h.now.In(h.zone()).AddDate(0, 0, -1).Format(dateLayout))
	h.now, h.unchangedSinceRun = h.now.AddDate(0, 0, 1), false
	h.update(r)
}
