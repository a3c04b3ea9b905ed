package modeltest

import (
	"maps"
	"slices"

	"github.com/maxsync/maxsync/engine/spec"
)

func hasKeyedDatedFiles(s *source) bool { return s.key != noKey && s.store == inDatedFiles }

// mergeVersions makes a merge, which may have an update time that it does not copy.
func mergeVersions(h *history, job *spec.Job) {
	if h.drawModeAmong(job, spec.Merge); h.chance(25) {
		h.listed(job, "serial")
		job.Source.Columns = slices.DeleteFunc(job.Source.Columns, func(c spec.Column) bool { return c.Name == "touched" })
	}
}

// deliverVersion puts a new version of a row into yesterday's file, with or without a new update time. Older files keep theirs.
// It has that date run, and then the date of the older version.
func deliverVersion(h *history) {
	s, yesterday := h.source, h.now.In(shanghai).AddDate(0, 0, -1).Format(dateLayout)
	older := slices.DeleteFunc(slices.Clone(s.records), func(r record) bool {
		return r.table != "t0" || slices.ContainsFunc(s.records, func(other record) bool {
			return other.serial == r.serial && other.file >= yesterday
		})
	})
	if len(older) == 0 {
		return
	}
	old := pick(h, older...)
	version := record{serial: old.serial, table: old.table, file: yesterday, cells: maps.Clone(old.cells)}
	version.cells["day"] = yesterday
	h.say("deliver a new version of %d for %s", old.serial, yesterday)
	h.update(version)
	s.records = append(s.records, version)
	for _, date := range []string{yesterday, old.file} {
		h.runDate(date)
	}
	h.unchangedSinceRun = false
}

// isNewerVersion reports whether a loaded row came from a later date's file than a record, and is not known to be updated earlier.
func (r *run) isNewerVersion(old row, record record) bool {
	isOlder := r.job.Updated.Column != "" && old.cell("touched")[0] != null && old.cell("touched")[0] < record.cells["touched"]
	return r.readsDatedFiles() && old.cell("day")[0] > record.cells["day"] && !isOlder
}

// mayAskOfVersions reports whether the update times do not tell an earlier date's rows from those that are loaded.
func (r *run) mayAskOfVersions() bool {
	return r.readsDatedFiles() && (r.job.Updated.Column == "" || slices.ContainsFunc(r.selected(), func(record record) bool {
		return r.target().rows.where(withSerial(r.rowOf(record).serial())).any(func(old row) bool {
			return slices.Contains([]string{null, record.cells["touched"]}, old.cell("touched")[0])
		})
	}))
}
