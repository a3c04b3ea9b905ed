package modeltest

import (
	"crypto/sha256"
	"slices"
	"strconv"
	"strings"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
)

// outcomes lists the tables that a run which succeeds may leave, given the one that it starts from. If there are none,
// the run has to refuse, for the reason that is returned.
func (r *run) outcomes(before rows) ([]rows, string) {
	before = before.changed(func(old *row) {
		for _, id := range r.job.Source.Exclude {
			*old = old.with(id, union(old.cell(id), []string{null})...)
		}
	})
	switch {
	case r.request.Task == engine.Rebuild:
		return []rows{r.rebuilt(before)}, ""
	case r.mode() == spec.Replace:
		return r.replace(before)
	case r.mode() == spec.Merge:
		return r.merge(before)
	case r.mode() == spec.Window:
		return []rows{r.window(before)}, ""
	case r.source.holdsFiles():
		return []rows{r.appendFiles(before)}, ""
	}
	return r.append(before)
}

// rebuilt lets each value be masked that is not a hash yet. judgeSuccess checks that no clear one stays.
func (r *run) rebuilt(before rows) rows {
	return before.changed(func(held *row) {
		for id, values := range held.cells {
			for _, text := range values {
				if text != null && text != anything && len(text) != 2*sha256.Size {
					*held = held.with(id, union(held.cell(id), []string{r.masked(id, text)})...)
				}
			}
		}
	})
}

// fresh returns the rows that the job makes of all that it reads.
func (r *run) fresh() (all rows) {
	for _, record := range r.selected() {
		if !r.rejects(record) {
			all = append(all, r.rowOf(record))
		}
	}
	return all
}

// mayLose reports whether a row that the run does not write again may go.
func (r *run) mayLose(old row, written []string) bool {
	switch o := old.origin; {
	case o.released || old.optional:
		return true
	case o.foreign:
		adopts := r.job.OverwriteExisting || r.agreed(engine.OverwriteExisting)
		return o.adopted && adopts && (old.partition() == "" || slices.Contains(written, old.partition()))
	}
	return !old.origin.kept
}

func (r *run) mayEmpty(before rows) bool {
	unreleased := before.any(func(old row) bool { return !old.optional && !old.origin.released })
	return !unreleased || r.job.AllowEmpty || r.agreed(engine.AllowEmpty)
}

func withSerial(serial string) func(row) bool {
	return func(other row) bool { return other.serial() == serial }
}

func (r *run) replace(before rows) ([]rows, string) {
	fresh, partition := r.fresh(), r.partitionFor("")
	replaced := before.in(partition)
	if len(fresh) == 0 && !r.mayEmpty(replaced) {
		return nil, "it would empty the target"
	}
	isPast := r.date() < r.now.In(r.zone()).AddDate(0, 0, -1).Format(dateLayout)
	for _, old := range replaced {
		o := old.origin
		switch {
		case o.released || old.optional:
		case o.mode == spec.Replace && !o.foreign:
			if !o.snapshot || !isPast || r.agreed(engine.ReplaceSnapshot) {
				continue
			}
			if len(r.target().unfinished) > 0 {
				// The snapshot may be this run's own, from an attempt that crashed.
				return []rows{before}, ""
			}
			return nil, "it would replace a past day's snapshot"
		case r.holdsGoneValues(old) && o.mode != spec.Append && !o.foreign:
			return nil, "it would lose the values of a dropped column in " + old.String()
		case !fresh.any(withSerial(old.serial())) && !r.mayLose(old, []string{partition}):
			return nil, "it would lose " + old.String()
		}
	}
	others := before.where(func(old row) bool { return old.partition() != partition })
	others = others.changed(func(old *row) { old.optional = old.optional || old.origin.released })
	outcomes := []rows{slices.Concat(others, fresh)}
	if r.request.Task == engine.Repair {
		// Repair writes nothing if the copied columns are equal, and a column that the job no longer lists then keeps its values.
		untouched := fresh.changed(func(one *row) { *one = r.carry(*one, replaced.where(withSerial(one.serial()))) })
		outcomes = append(outcomes, slices.Concat(others, untouched))
	}
	return outcomes, ""
}

func (r *run) holdsGoneValues(old row) bool {
	return r.source.speaksSQL() && slices.ContainsFunc(r.source.columns, func(c *column) bool {
		return c.dropped && !slices.Contains(old.cell(c.id), null)
	})
}

// carry gives a row the old values of the columns that the job no longer fills.
func (r *run) carry(fresh row, olds rows) row {
	filled := fresh.cells
	for _, c := range r.shape.Columns {
		// Whoever agrees that two tables' keys stand for the same rows has those rows' other values carried over.
		if _, isFilled := filled[columnID(c.Name)]; !isFilled && r.rekeyed {
			fresh = fresh.with(columnID(c.Name), anything)
		}
	}
	for _, old := range olds {
		for id, values := range old.cells {
			if _, isFilled := filled[id]; isFilled {
				continue
			}
			// A field that documents or files no longer have cannot be told from one that is NULL in all of them.
			vanished := !r.source.speaksSQL() && slices.ContainsFunc(r.source.columns, func(c *column) bool {
				return c.id == id && c.dropped
			})
			if old.optional || vanished || old.origin.foreign || old.origin.released {
				values = union(values, []string{null})
			}
			fresh = fresh.with(id, union(fresh.cells[id], values)...)
		}
	}
	return fresh
}

// keep returns a row that stays though the run does not write it. A new layout may move it by its own creation time.
func (r *run) keep(old row) row {
	if old.origin.layout != r.origin().layout {
		old.partitions = union(old.partitions, []string{r.partitionFor(old.cell(r.job.Created.Column)[0])})
	}
	old.optional = old.optional || old.origin.released
	if !old.origin.foreign && !old.origin.snapshot {
		old.origin.mode, old.origin.kept = r.mode(), !r.mirrors()
	}
	return old
}

func (r *run) merge(before rows) ([]rows, string) {
	var after rows
	for _, record := range r.selected() {
		same := withSerial(strconv.Itoa(record.serial))
		olds := before.where(same)
		fresh := r.carry(r.rowOf(record), olds)
		// An earlier date's files replace only the rows that were updated no later.
		mayMiss := r.unstamped[record.serial] && (!r.inFull || r.readsDatedFiles())
		switch {
		case after.any(same):
			after = append(after, fresh.maybe())
		case r.rejects(record):
			for _, old := range olds {
				after = append(after, r.keep(old))
			}
		case mayMiss:
			for _, old := range olds {
				fresh = fresh.or(old)
			}
			fresh.optional = r.job.SkipKeyCheck && !olds.any(func(old row) bool { return !old.optional })
			after = append(after, fresh)
		default:
			after = append(after, fresh)
		}
	}
	if len(r.selected()) == 0 && r.mirrors() && !r.mayEmpty(before.where(func(old row) bool { return !old.origin.foreign })) {
		return nil, "it would empty the target"
	}
	written := slices.Clone(after)
	for _, old := range before {
		inSource := written.any(withSerial(old.serial()))
		// A mirror need not touch a partition that someone else made, unless it has rows to put there.
		isApart := old.origin.foreign && old.partition() != "" && !slices.Contains(written.partitions(), old.partition())
		switch {
		case old.origin.snapshot && !old.origin.released && !old.optional && (inSource || r.mirrors()):
			return nil, "it would lose the snapshot that holds " + old.String()
		case inSource && !r.mirrors() && len(before.where(withSerial(old.serial()))) > 1:
			// Someone has doubled a key. An archive may keep both rows, but the source's version must be one of them.
			after = append(after, r.keep(old).or(written.where(withSerial(old.serial()))[0]).maybe())
		case inSource && !r.mirrors() && old.origin.released:
			after = append(after, r.keep(old))
		case inSource:
		case !r.mirrors() || isApart:
			kept := r.keep(old)
			kept.optional = kept.optional || old.origin.foreign && r.mayLose(old, written.partitions())
			after = append(after, kept)
		case !r.mayLose(old, written.partitions()):
			return nil, "it would lose " + old.String()
		}
	}
	return []rows{after}, ""
}

// isDue reports whether a window must hold a row by now.
func (r *run) isDue(record record) bool {
	at, usable := r.createdAt(record.cells[r.job.Created.Column])
	isSync := r.request.Task == engine.Sync
	// No other run reads the rows of this date's filter.
	isOnlyChance := r.filtersByDate() && !r.readsDatedFiles()
	return at.Before(r.loadedUntil) || isSync && (!usable || at.Before(r.endOfDate()) || isOnlyChance || r.request.Changes != nil)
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
			again := r.reloaded(record, left[at])
			// With no key, a row that has gone with consent is a late row if it comes back. judgeReport checks that case.
			again.optional = again.optional || (!r.keyed() && left[at].optional)
			// With no key, a row with another creation time cannot be told from a new one.
			isNewRow := !r.keyed() && !slices.Equal(left[at].cell(r.job.Created.Column), want.cell(r.job.Created.Column))
			if after = append(after, again); isNewRow {
				after = append(after, want.maybe())
			}
			if left[at].origin.released {
				after = append(after, r.keep(left[at]))
			}
			left = slices.Delete(left, at, at+1)
			continue
		}
		created, usable := r.createdAt(record.cells[r.job.Created.Column])
		// With no key, a late row cannot be told from a changed one in a partition that holds rows which the source lacks.
		isDoubtful := !r.keyed() && len(compare(fresh, before.in(want.partition())).extra) > 0
		isNew := usable && created.After(r.target().reached) && !r.restored
		isTwin := r.keyed() && after.any(withSerial(want.serial()))
		isOutsideDate := !usable || created.Before(r.endOfDate().AddDate(0, 0, -1)) || !created.Before(r.endOfDate())
		isSkipped := r.job.SkipKeyCheck && r.request.Changes == nil && isOutsideDate
		want.optional = !r.isDue(record) || isSkipped || isDoubtful && !isNew || isTwin
		// Once a person has agreed, a row whose creation time has changed moves, with the values that it carries.
		moved := left.where(func(old row) bool { return old.serial() == want.serial() && old.origin.released })
		after = append(after, r.carry(want, moved))
	}
	for _, old := range left {
		kept := r.keep(old)
		if twins := fresh.in(old.partition()).where(withSerial(old.serial())); len(twins) > 0 && r.keyed() {
			kept = kept.or(twins[0]).maybe()
		}
		if old.partition() == plan.StrayPartition && r.keyed() && fresh.any(withSerial(old.serial())) {
			// It moves once it has a time.
			kept.optional = kept.optional || !fresh.in(old.partition()).any(withSerial(old.serial()))
		}
		after = append(after, kept)
	}
	return after
}

// reloaded returns what becomes of a row that a window already holds. Updates need not arrive, but a new column must.
func (r *run) reloaded(record record, old row) row {
	fresh := r.rowOf(record)
	want := r.carry(fresh, rows{old}).or(old)
	if !r.keyed() {
		return want.or(fresh)
	}
	if !r.isDue(record) {
		want.optional = old.optional
		return want
	}
	want.partitions = fresh.partitions
	for id, values := range fresh.cells {
		if _, had := old.cells[id]; !had {
			want.cells[id] = values
		}
	}
	return want
}

func (r *run) append(before rows) ([]rows, string) {
	if r.endOfDate().After(r.now) {
		return nil, "its date has not ended"
	}
	added := slices.Concat(before, r.fresh().changed(func(fresh *row) { fresh.origin.appendedFor = r.date() }))
	holdsDate := before.any(func(old row) bool { return old.origin.appendedFor == r.date() })
	switch {
	case holdsDate && r.attempted[r.appendID()] && len(r.appendIDsOfDate()) == 1 && !r.agreed(engine.RepeatAppend):
		return []rows{before}, ""
	case r.agreed(engine.RepeatAppend) && len(r.target().unfinished) == 0:
		return []rows{added}, ""
	case holdsDate || r.target().appended[r.date()]:
		return []rows{added, before}, ""
	}
	return []rows{added}, ""
}

// appendID differs between two appends of one date if the engine may take them for different work: after an edit or a
// restore, or at another scheduled time.
func (r *run) appendID() string {
	return strings.Join([]string{r.date(), r.request.ScheduledAt.String(), strconv.Itoa(r.epoch)}, " ")
}

func (r *run) appendIDsOfDate() (ids []string) {
	for id := range r.attempted {
		if strings.HasPrefix(id, r.date()) {
			ids = append(ids, id)
		}
	}
	return ids
}

// appendFiles adds each row of the files once, whatever the date.
func (r *run) appendFiles(before rows) rows {
	after, unpaired := slices.Clone(before), slices.Clone(before)
	// Whoever says that files only grow has an edited one taken for a new log.
	growing := r.job.Source.Format.Growing
	// Where each date has a partition, an edited file is that date's delivery.
	isDelivery := strings.Contains(r.job.Target.Partition, "$")
	isGrowing := growing != nil && *growing
	isAgreed := r.agreed(engine.ReloadFiles) || r.agreed(engine.AddChanged) || r.agreed(engine.RepeatAppend)
	mayRepeat := ((isGrowing || isDelivery) && r.filesEdited) || r.restored || r.filesRewritten || isAgreed
	for _, fresh := range r.fresh() {
		at := slices.IndexFunc(unpaired, func(old row) bool { return !old.optional && fresh.acceptsValues(old) })
		if at >= 0 {
			unpaired = slices.Delete(unpaired, at, at+1)
			if !mayRepeat {
				continue
			}
		}
		// A row that was added and has since been changed, in the file or in the target, may or may not come again.
		fresh.optional = before.any(withSerial(fresh.serial())) || r.target().addedRows[fresh.serial()]
		after = append(after, fresh)
	}
	return after
}
