package modeltest

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/maxsync/maxsync/engine/spec"
)

func hasKeyAndOneVersion(s *source) bool { return s.key != noKey && s.store != inDatedFiles }

// keepRows makes a job whose target may hold the only copy of a row.
func keepRows(h *history, job *spec.Job) {
	if h.drawModeAmong(job, spec.Merge, spec.Window); job.Deletes == spec.RemoveDeleted {
		job.Deletes = pick(h, spec.KeepDeleted, spec.MarkDeleted)
	}
}

// reuseKey gives a new row the key of one that is deleted, now or earlier, as when ids start again.
func reuseKey(h *history) {
	s := h.source
	old := pick(h, s.inserted...)
	s.records = slices.DeleteFunc(s.records, func(r record) bool {
		return r.cells["id"] == old.cells["id"] && r.cells["region"] == old.cells["region"]
	})
	heir := h.insert(old.table, h.ago(pick(h, 26*time.Hour, 5*24*time.Hour)))
	heir.cells["id"], heir.cells["region"] = old.cells["id"], old.cells["region"]
	s.firstHolder[heir.serial], h.filesEdited = cmp.Or(s.firstHolder[old.serial], old.serial), true
	h.say("  with the key of %d, which is gone", old.serial)
	if h.chance(15) {
		h.say("  and so is every other row")
		s.records = []record{heir}
	}
}

// sharesKey reports whether the application has given two different rows the key that the job goes by.
func (r *run) sharesKey(a, b row) bool {
	first := func(one row) int {
		serial, _ := strconv.Atoi(one.serial())
		return cmp.Or(r.source.firstHolder[serial], serial)
	}
	return a.serial() != b.serial() && first(a) == first(b) && r.keyed() && !slices.Contains(r.job.Key, "serial")
}

// isToldApart reports whether a run can tell that a loaded row is not the source's row with its key. A row that has no time may
// have been given one. In a merge any row may be given another time, unless its key is a counter, and it was marked
// as deleted or all of several rows get a later one.
func (r *run) isToldApart(old, fresh row) bool {
	created := r.job.Created.Column
	_, usable := r.createdAt(old.cell(created)[0])
	if created == "" || !usable {
		return false
	}
	if r.mode() == spec.Window {
		return !slices.Equal(old.cell(created), fresh.cell(created))
	}
	someStayOrGoBack := r.fresh().any(func(one row) bool {
		return slices.Concat(r.target().starts()...).any(func(held row) bool {
			return (held.serial() == one.serial() || r.sharesKey(held, one)) && slices.Max(held.partitions) >= one.partition()
		})
	})
	moving := r.target().rows.where(func(held row) bool { return r.fresh().any(func(one row) bool { return r.sharesKey(held, one) }) })
	allMove := r.result.ComparedInFull && len(moving) > 1 && !someStayOrGoBack
	isCounter := r.source.hasCounter() && r.job.Source.Query == "" && len(r.job.Key) == 0
	moves := isCounter && old.partition() != fresh.partition() && !r.editedRows() && !r.disturbed
	return moves && (old.isMarked && r.job.Deletes == spec.MarkDeleted || allMove)
}

// mayPassFor reports whether a run may take a loaded row for an earlier version of a fresh row that has its key, and replace it.
func (r *run) mayPassFor(old, fresh row) bool {
	return r.sharesKey(old, fresh) && (r.mirrors() || old.optional || old.origin.released || !r.isToldApart(old, fresh))
}

// mayAskOfReusedKeys reports whether a kept row's key has come with another creation time, or a marked row's in another partition.
func (r *run) mayAskOfReusedKeys() bool {
	return !r.mirrors() && r.byTime() && r.target().rows.any(func(old row) bool {
		return r.fresh().any(func(fresh row) bool {
			isSameKey := r.sharesKey(old, fresh) || r.mode() == spec.Merge && old.serial() == fresh.serial()
			hasOtherTime := !slices.Equal(old.cell(r.job.Created.Column), fresh.cell(r.job.Created.Column))
			return isSameKey && (hasOtherTime || old.isMarked && old.partition() != fresh.partition())
		})
	})
}
