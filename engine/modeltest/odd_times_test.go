package modeltest

import (
	"time"

	"github.com/maxsync/maxsync/engine/spec"
)

// Unix times outside these bounds are no usable times.
const (
	firstPlausibleSecond = 100_000_000
	lastPlausibleSecond  = 4_102_444_799
)

func storesUnixTimes(s *source) bool { return s.speaksSQL() && s.times == unixSeconds }

// partitionByTime makes a job that goes by creation time, which half of the sources store as text.
func partitionByTime(h *history, job *spec.Job) {
	h.drawModeAmong(job, spec.Window, spec.Merge)
	job.Created, h.source.bornIsText = h.timeColumn("born"), h.chance(50)
}

// insertAtOddTime adds a row whose creation time is implausible. As text, such a number also sorts among the plausible ones.
func insertAtOddTime(h *history) {
	r := h.insert("t0", h.ago(26*time.Hour))
	if r.cells["born"] = pick(h, "123456", "99", "-5"); h.source.bornIsText && h.chance(50) {
		r.cells["born"] = pick(h, "17090000000", "99999999999")
	}
	h.say("  or rather %s", r.cells["born"])
}
