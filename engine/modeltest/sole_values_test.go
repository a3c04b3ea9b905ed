package modeltest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/maxsync/maxsync/engine/spec"
)

// strangersValue is what a stranger writes into a column that only the target has. returnedPrefix begins each value of a column that
// has come back, so that the values from before can be told from them.
const (
	strangersValue = "by hand"
	returnedPrefix = "w"
)

// riskSoleValues leaves values that only the target holds, or does something that might overwrite them.
func riskSoleValues(h *history) {
	note := h.source.column("note")
	h.disturbed, h.columnsChanged = true, true
	switch {
	case h.chance(25):
		h.addColumnAsAStranger()
	case note.name != note.id || note.fixed || note.returned:
	case !note.dropped:
		h.dropColumn(note)
	case !note.seenGone || h.chance(40):
		h.editSetting(pick(h, "source.shards", "source.table", "source.where", "key", "deletes"))
	default:
		h.say("the column note comes back")
		note.dropped, note.undecided, note.returned = false, false, true
		for _, r := range slices.Concat(h.source.records, h.sourceBackup) {
			r.cells["note"] = returnedPrefix
		}
	}
}

// addColumnAsAStranger adds a column to the target and fills it in one partition. The source's next new column has the same name.
func (h *history) addColumnAsAStranger() {
	t, id := h.target(), fmt.Sprint("note", len(h.source.columns))
	if _, has := columnOf(t.shape, id); has || len(t.rows) == 0 || len(t.unfinished) > 0 {
		return
	}
	victim := pick(h, t.rows...)
	h.runAsAStranger("ALTER TABLE "+t.shape.Name+" ADD COLUMNS ("+id+" STRING)", victim.partition())
	filled := map[string]string{id: "'" + strangersValue + "'"}
	h.runAsAStranger(copyRows("OVERWRITE", t.shape, victim, "TRUE", t.shape.Name, victim.partition(), filled), victim.partition())
	if h.chance(60) {
		h.addColumn()
		h.decide()
	}
}

func (r *run) isSoleValue(id, value string) bool {
	return value == strangersValue || value != null && value != "" && slices.ContainsFunc(r.source.columns, func(c *column) bool {
		return c.id == id && (c.dropped && r.source.namesColumns() || c.returned && c.seenGone && !strings.HasPrefix(value, returnedPrefix))
	})
}

func (r *run) holdsSoleValues(held row) bool {
	for id, values := range held.cells {
		if r.isSoleValue(id, values[0]) {
			return true
		}
	}
	return false
}

// judgeSoleValues checks that a merge or a window has kept each value that only the target holds, unless a person has agreed, or the
// application has deleted its row from a mirror's source.
func (r *run) judgeSoleValues(found rows) {
	if r.mode() != spec.Merge && r.mode() != spec.Window || len(r.target().unfinished) > 0 {
		return
	}
	for _, old := range r.target().rows {
		exists := slices.ContainsFunc(r.source.records, func(one record) bool { return strconv.Itoa(one.serial) == old.serial() })
		isDeleted := !found.any(withSerial(old.serial())) && (!exists || r.job.Source.Where != "" || !r.editedRows())
		if old.origin.released || old.origin.foreign || old.origin.mode == spec.Replace || isDeleted {
			continue
		}
		for id, values := range old.cells {
			isKept := found.where(withSerial(old.serial())).any(func(now row) bool { return now.cell(id)[0] == values[0] })
			if r.isSoleValue(id, values[0]) && !r.excludes(id) && !isKept {
				r.fail("the run lost a value of %s that only the target held: %v", id, old)
			}
		}
	}
}
