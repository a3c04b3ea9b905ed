package modeltest

import (
	"slices"
	"strconv"
	"strings"
)

// renumbering marks a query that gives other ids for the same rows. The store is written accordingly.
const renumbering = " WHERE 'renumbered' <> ''"

// idFor returns a row's id as the job's query gives it.
func (h *history) idFor(cell string) string {
	id, err := strconv.Atoi(cell)
	if err != nil || !strings.HasSuffix(h.job.Source.Query, renumbering) {
		return cell
	}
	return strconv.Itoa(id + 1000)
}

// changeIdentity edits the job so that a key no longer stands for the row that it stood for.
func (h *history) changeIdentity() {
	job := cloneJob(h.job)
	switch {
	case job.Source.Query == "SELECT * FROM t0" && h.chance(60):
		job.Source.Query += renumbering
	case job.Source.Query == "SELECT * FROM t0":
		job.Source.Query = "SELECT * FROM t1"
		h.reuseKeys()
	case job.Source.Table == h.path("t0") && !h.readsDatedFiles():
		job.Source.Table = h.path("t1")
		h.reuseKeys()
	default:
		return
	}
	h.say("edit what a key stands for: %s", describe(job))
	h.setJob(job)
}

// reuseKeys empties t0, and gives its keys to other rows in t1.
func (h *history) reuseKeys() {
	s := h.source
	for _, old := range slices.Clone(s.records) {
		if old.table == "t0" {
			born, usable := (&run{history: h}).createdAt(old.cells["born"])
			if !usable {
				born = h.now
			}
			heir := h.insert("t1", born)
			heir.cells["id"], heir.cells["region"] = old.cells["id"], old.cells["region"]
		}
	}
	s.records = slices.DeleteFunc(s.records, func(r record) bool { return r.table == "t0" })
	h.sourceBackup, h.filesEdited, h.disturbed = cloneRecords(s.records), true, true
}

// isDisplaced reports whether a loaded row's key now stands for another row, or its row has another key. The question about such
// an edit says that these rows may be doubled or replaced later, so its answer holds for later runs too.
func (r *run) isDisplaced(held row) bool {
	return slices.ContainsFunc(slices.Concat(r.source.records, r.sourceBackup), func(record record) bool {
		hasSameKey := r.value(record, "id") == held.cell("id")[0] && record.cells["region"] == held.cell("region")[0]
		return hasSameKey != (strconv.Itoa(record.serial) == held.serial())
	})
}
