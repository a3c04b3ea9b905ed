package modeltest

import (
	"crypto/sha256"
	"slices"
	"strconv"

	"github.com/maxsync/maxsync/engine"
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
	for _, old := range replaced {
		o := old.origin
		switch {
		case o.released || old.optional:
		case r.isPast() && o.kept && !o.foreign && o.mode == spec.Replace && r.holdsGoneValues(old) && len(r.target().unfinished) == 0:
			return nil, "it would lose a past day's values of a dropped column in " + old.String()
		case o.mode == spec.Replace && !o.foreign:
			if !o.snapshot || !r.isPast() || r.agreed(engine.ReplaceSnapshot) {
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
	return r.source.namesColumns() && slices.ContainsFunc(r.source.columns, func(c *column) bool {
		return c.dropped && !slices.Contains(old.cell(c.id), null)
	})
}

// carry gives a row the old values of the columns that the job no longer fills.
func (r *run) carry(fresh row, olds rows) row {
	filled := fresh.cells
	for _, old := range olds {
		for id, values := range old.cells {
			if _, isFilled := filled[id]; isFilled {
				continue
			}
			// A field that documents or lines of JSON no longer have cannot be told from one that is NULL in all of them.
			vanished := !r.source.namesColumns() && slices.ContainsFunc(r.source.columns, func(c *column) bool {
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
		olds := before.where(func(old row) bool { return same(old) || r.mayPassFor(old, r.rowOf(record)) })
		fresh := r.carry(r.rowOf(record), olds)
		// An earlier date's files replace only the rows that were updated no later.
		isBehind := r.readsDatedFiles() && r.job.Updated.Column != "" &&
			olds.any(func(old row) bool {
				return slices.Max(old.cell("touched")) > record.cells["touched"] || r.isNewerVersion(old, record)
			})
		mayMiss := isBehind || r.unstamped[record.serial] && !r.inFull
		switch {
		case after.any(same):
			after = append(after, fresh.maybe())
		case r.rejects(record), olds.any(func(old row) bool { return r.isNewerVersion(old, record) && !old.origin.released }):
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
		heirs := r.fresh().where(func(fresh row) bool { return r.sharesKey(old, fresh) })
		// A mirror need not touch a partition that someone else made, unless it has rows to put there.
		isApart := old.origin.foreign && old.partition() != "" && !slices.Contains(written.partitions(), old.partition())
		switch {
		case old.origin.snapshot && !old.origin.released && !old.optional && (inSource || r.mirrors()):
			return nil, "it would lose the snapshot that holds " + old.String()
		case len(heirs) > 0 && !r.mirrors() && r.mayPassFor(old, heirs[0]):
		case len(heirs) > 0 && !r.mirrors():
			return nil, "a reused key would replace " + old.String()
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
