package modeltest

import (
	"slices"
	"time"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
)

func hasKeyedFolder(s *source) bool { return s.key != noKey && s.store == inFolder }

// insertWithoutKey adds a row, new or late, whose id is NULL.
func insertWithoutKey(h *history) {
	delete(h.insert("t0", h.ago(pick(h, 26*time.Hour, 20*24*time.Hour))).cells, "id")
	h.say("  with no id")
	h.source.lacksKeys = true
}

func (r *run) lacksKey(record record) bool {
	_, hasID := record.cells["id"]
	return !hasID && slices.Contains(r.job.Key, "id") && (r.mode() == spec.Merge || r.mode() == spec.Window)
}

// judgeRejects checks that a run does not pass over a row that it cannot load, and that the target lacks.
func (r *run) judgeRejects(found rows) {
	if r.job.MaxRejects > 0 || r.job.MaxRejectPercent > 0 || r.request.Task != engine.Sync || r.request.Changes != nil {
		return
	}
	for _, record := range r.selected() {
		isOwed := r.mode() == spec.Merge && r.inFull || r.mode() == spec.Window && r.keyed() && r.isDue(record) && !r.skipsKeyOf(record)
		if want := r.rowOf(record); isOwed && r.rejects(record) && !found.any(withSerial(want.serial())) {
			r.fail("green, though a row is neither loaded nor rejected: %v", want)
		}
	}
}
