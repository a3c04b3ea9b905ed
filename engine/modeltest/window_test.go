package modeltest

import (
	"slices"
	"time"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
)

// isDue reports whether a window must hold a row by now.
func (r *run) isDue(record record) bool {
	at, usable := r.createdAt(record.cells[r.job.Created.Column])
	isSync := r.request.Task == engine.Sync
	// No other run reads the rows of this date's filter.
	isOnlyChance := r.filtersByDate() && !r.readsDatedFiles()
	return at.Before(r.loadedUntil) || isSync && (!usable || at.Before(r.endOfDate()) || isOnlyChance || r.request.Changes != nil)
}

// isOfOwnPeriod reports whether a row was created in the business date or, with hourly partitions and a schedule, in the last hour.
func (r *run) isOfOwnPeriod(record record) bool {
	from, to := r.endOfDate().AddDate(0, 0, -1), r.endOfDate()
	if r.request.Scheduled && r.job.PartitionBy.Period == spec.Hour {
		from, to = r.request.ScheduledAt.Add(-time.Hour), r.request.ScheduledAt
	}
	at, usable := r.createdAt(record.cells[r.job.Created.Column])
	return usable && !at.Before(from) && at.Before(to)
}

// comparesValues reports whether a window answers for a loaded row's values, and not only for its being there.
func (r *run) comparesValues(record record) bool {
	switch {
	case !r.isDue(record):
		return false
	case r.request.Task == engine.Verify:
		return true
	case r.readsDatedFiles():
		return r.isOfOwnPeriod(record)
	case r.request.Task == engine.Repair, r.result.ComparedInFull:
		return true
	case r.request.Changes != nil:
		// The binlog names only the rows that have changed since the last run.
		return false
	}
	return r.isOfOwnPeriod(record)
}

// skipsKeyOf reports whether skip_key_check lets a window miss a row: one that an earlier run should have met.
func (r *run) skipsKeyOf(record record) bool {
	created, _ := r.createdAt(record.cells[r.job.Created.Column])
	isLate := !r.isOfOwnPeriod(record) && created.Before(r.target().reached)
	return r.job.SkipKeyCheck && r.request.Changes == nil && !r.result.ComparedInFull && r.request.Task == engine.Sync && isLate
}

func (r *run) window(before rows) (after rows) {
	fresh, left := r.fresh(), slices.Clone(before)
	for _, record := range r.selected() {
		if r.rejects(record) {
			continue
		}
		want := r.rowOf(record)
		at := slices.IndexFunc(left, func(old row) bool { return old.serial() == want.serial() && old.partition() == want.partition() })
		if at < 0 {
			at = slices.IndexFunc(left, func(old row) bool {
				return old.serial() == want.serial() && old.origin.layout != want.origin.layout
			})
		}
		if at >= 0 {
			after = append(after, r.reloaded(record, left[at])...)
			if left[at].origin.released {
				after = append(after, r.keep(left[at]))
			}
			left = slices.Delete(left, at, at+1)
			continue
		}
		created, usable := r.createdAt(record.cells[r.job.Created.Column])
		// With no key, a late row cannot be told from a changed one in a partition that holds rows which the source lacks.
		isDoubtful := !r.keyed() && len(compare(fresh, before.in(want.partition())).extra) > 0
		isNew := usable && created.After(r.target().reached) && !r.justRestored
		isTwin := r.keyed() && after.any(withSerial(want.serial()))
		want.optional = !r.isDue(record) || r.skipsKeyOf(record) || isDoubtful && !isNew || isTwin
		// Once a person has agreed, a row whose creation time has changed moves, with the values that it carries.
		moved := left.where(func(old row) bool {
			return old.serial() == want.serial() && old.origin.released || r.mayPassFor(old, want)
		})
		after = append(after, r.carry(want, moved))
	}
	for _, old := range left {
		kept := r.keep(old)
		if twins := fresh.in(old.partition()).where(withSerial(old.serial())); len(twins) > 0 && r.keyed() {
			kept = kept.or(twins[0]).maybe()
		}
		kept.optional = kept.optional || fresh.any(func(heir row) bool { return r.mayPassFor(old, heir) })
		if old.partition() == plan.StrayPartition && r.keyed() && fresh.any(withSerial(old.serial())) {
			// It moves once it has a time.
			kept.optional = kept.optional || !fresh.in(old.partition()).any(withSerial(old.serial()))
		}
		after = append(after, kept)
	}
	return after
}

// reloaded returns what becomes of a row that a window already holds. An update of an older row need not arrive, but a new
// column must.
func (r *run) reloaded(record record, old row) rows {
	fresh := r.rowOf(record)
	updated := r.carry(fresh, rows{old})
	want := updated.or(old)
	switch {
	case !r.keyed():
		return r.reloadedWithoutKey(want.or(fresh), fresh, old)
	case r.comparesValues(record):
		return rows{updated}
	case !r.isDue(record):
		want.optional = old.optional
		return rows{want}
	}
	want.partitions = fresh.partitions
	for id, values := range fresh.cells {
		if _, had := old.cells[id]; !had {
			want.cells[id] = values
		}
	}
	return rows{want}
}

func (r *run) reloadedWithoutKey(either, fresh, old row) rows {
	// A row that an unfinished load may not have left is a late row, and judgeKeylessDifferences answers for it.
	either.optional, either.origin.periodEnd = old.optional, old.origin.periodEnd
	// A row whose creation time has moved past that of the loaded one cannot be told from a new row.
	was, _ := r.createdAt(old.cell(r.job.Created.Column)[0])
	now, _ := r.createdAt(fresh.cell(r.job.Created.Column)[0])
	// Nor can a changed row that an earlier date's filter gave before its own period had ended.
	cameEarly := r.filtersByDate() && !was.Before(old.origin.periodEnd)
	if now.After(was) || cameEarly && !fresh.acceptsValues(old) {
		return rows{either, fresh.maybe()}
	}
	return rows{either}
}

// judgeKeylessDifferences checks that a window with no key reports each partition in which it has left a row missing or changed.
// Older periods are compared only by their counts, so one row may hide another if both change between the same two runs.
func (r *run) judgeKeylessDifferences(found rows) {
	var reported []string
	if difference := r.result.State.Health().Difference; difference != nil {
		reported = difference.Partitions
	}
	for _, record := range r.selected() {
		want := r.rowOf(record)
		if !r.isDue(record) || r.rejects(record) || r.skipsKeyOf(record) || slices.Contains(reported, want.partition()) {
			continue
		}
		held := found.in(want.partition())
		versions := held.where(withSerial(want.serial()))
		if r.comparesValues(record) && !versions.any(r.carry(want, versions).accepts) {
			r.fail("a row is missing or changed, and no difference is reported: %v", want)
		}
		count := len(r.fresh().in(want.partition()))
		earlier, wasCounted := r.target().counted[want.partition()]
		if len(versions) == 0 && !r.filtersByDate() && (count != len(held) || wasCounted && count != earlier) {
			r.fail("a late row is missing, and no difference is reported: %v", want)
		}
	}
	r.target().counted = map[string]int{}
	for _, fresh := range r.fresh() {
		r.target().counted[fresh.partition()]++
	}
}

func hasNoKey(s *source) bool { return s.key == noKey && s.store != inDatedFiles }

func loadByWindow(h *history, job *spec.Job) { h.drawModeAmong(job, spec.Window) }

// deleteOrAddOldRow changes the count of the first day, in either direction.
func deleteOrAddOldRow(h *history) {
	s, day := h.source, h.dates[0]
	at := slices.IndexFunc(s.records, func(r record) bool { return r.table == "t0" && r.cells["day"] == day })
	if at >= 0 && h.chance(50) {
		h.say("delete %d", s.records[at].serial)
		s.records, h.filesEdited = slices.Delete(s.records, at, at+1), true
		return
	}
	start, _ := time.ParseInLocation(dateLayout, day, shanghai)
	h.insert("t0", start.Add(12*time.Hour))
}
