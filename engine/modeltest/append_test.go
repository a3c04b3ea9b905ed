package modeltest

import (
	"slices"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine"
)

// appends is what a target has been given in mode append.
type appends struct {
	// attempts has the scheduled times of the appends that may have written, since MaxSync's backup was last restored.
	attempts []time.Time
	// interrupted has the dates of those that no run has reported yet.
	interrupted map[string]bool
	// addedRows has the serials of the rows that the target has held after an append.
	addedRows map[string]bool
	// addedFiles has the text of each file as the job last knew it to be in the target, by path.
	addedFiles map[string]string
}

func (r *run) append(before rows) ([]rows, string) {
	agreed := r.agreed(engine.RepeatAppend)
	if r.endOfDate().After(r.now) && !agreed {
		return nil, "its date has not ended"
	}
	var outcomes []rows
	if r.target().interrupted[r.date()] {
		outcomes = append(outcomes, before)
	}
	holdsDate := before.any(func(old row) bool { return old.origin.appendedFor == r.date() && !old.optional && !old.origin.foreign })
	if !holdsDate || agreed || !r.repeatsAnAppend() {
		outcomes = append(outcomes, slices.Concat(before, r.fresh().changed(func(fresh *row) { fresh.origin.appendedFor = r.date() })))
	}
	return outcomes, "it would add its date again"
}

// repeatsAnAppend reports whether the job has tried the same work before. With no date in the filter, each time of a schedule
// that is not daily is work of its own.
func (r *run) repeatsAnAppend() bool {
	return slices.ContainsFunc(r.target().attempts, func(wall time.Time) bool {
		if r.request.Scheduled && r.job.Schedule != dailySchedule && !r.filtersByDate() {
			return wall.Equal(r.wallClock())
		}
		return wall.AddDate(0, 0, -1).Format(dateLayout) == r.date()
	})
}

// wallClock returns the run's scheduled time as the job's zone shows it, so that it stays the same date when the zone is edited.
func (r *run) wallClock() time.Time {
	_, offset := r.request.ScheduledAt.In(r.zone()).Zone()
	return r.request.ScheduledAt.UTC().Add(time.Duration(offset) * time.Second)
}

// appendFiles adds each row of the files once, whatever the date.
func (r *run) appendFiles(before rows) rows {
	after, unpaired := slices.Clone(before), slices.Clone(before)
	for _, record := range r.selected() {
		if r.rejects(record) {
			continue
		}
		fresh, path := r.rowOf(record), r.filePath(record)
		added, isKnown := r.target().addedFiles[path]
		isIntact := isKnown && strings.HasPrefix(r.files[path], added)
		at := slices.IndexFunc(unpaired, func(old row) bool { return !old.optional && fresh.acceptsValues(old) })
		if at >= 0 {
			unpaired = slices.Delete(unpaired, at, at+1)
			if isIntact || !r.mayAddAgain(fresh, before) {
				continue
			}
		} else if isIntact && len(before.where(withSerial(fresh.serial()))) >= len(r.fresh().where(withSerial(fresh.serial()))) {
			continue
		}
		// A row that was added and has since been changed in the file, or removed from the target, may or may not come again.
		fresh.optional = before.any(withSerial(fresh.serial())) || r.target().addedRows[fresh.serial()]
		after = append(after, fresh)
	}
	return after
}

// mayAddAgain reports whether a row that the target holds may be added again, from a file that was edited or is not known to be loaded.
func (r *run) mayAddAgain(fresh row, before rows) bool {
	// A row is compared only with the partition that it goes to.
	isNewHere := !before.in(fresh.partition()).any(fresh.acceptsValues)
	return isNewHere && (r.filesEdited || r.restored) || r.agreed(engine.AddChanged) || r.agreed(engine.AddUncompared)
}

// rememberAppend notes an append that may have written.
func (r *run) rememberAppend(isReported bool) {
	t := r.target()
	t.attempts, t.interrupted[r.date()] = append(t.attempts, r.wallClock()), !isReported
	for _, held := range t.rows {
		t.addedRows[held.serial()] = true
	}
	for _, record := range r.selected() {
		if path := r.filePath(record); isReported {
			t.addedFiles[path] = r.files[path]
		} else if t.addedFiles[path] != r.files[path] {
			delete(t.addedFiles, path)
		}
	}
}
