package modeltest

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/spec"
)

// Special cells.
const (
	null = "~"
	// anything stands for a value that the model does not predict.
	anything = "*"
)

// row is a row of a target. One that was read has one partition and one value in each cell. One that the oracle wants
// lists all that it would accept.
type row struct {
	partitions []string
	// cells is keyed by column id. A column that the table lacks has no entry, and counts as NULL.
	cells    map[string][]string
	optional bool
	// isMarked is set on a row that was read with a value in deleted_at, which is none of its cells.
	isMarked bool
	origin   origin
}

// origin is how a row came to be in the target, which decides what it takes to lose it.
type origin struct {
	// mode is that of the last run to answer for the row.
	mode spec.Mode
	// layout is the rule that chose the row's partition.
	layout string
	// kept rows stay when they leave the source, so the target may hold their only copy.
	kept bool
	// snapshot rows record a day, so the source is no copy of them even while it has their keys.
	snapshot bool
	// foreign rows are in a table or partition that the job did not make. adopted ones were there before the job came.
	foreign, adopted bool
	// appendedFor is the business date that added the row.
	appendedFor string
	// periodEnd is the end of the business date whose run first wrote the row.
	periodEnd time.Time
	// named is set once a question has been asked while the row was there, and released once a person has agreed to it.
	named, released bool
}

type rows []row

func (r row) cell(id string) []string {
	if values, found := r.cells[id]; found {
		return values
	}
	return []string{null}
}

func (r row) serial() string    { return r.cell("serial")[0] }
func (r row) partition() string { return r.partitions[0] }

func union(a, b []string) []string {
	return slices.Concat(a, slices.DeleteFunc(slices.Clone(b), func(value string) bool { return slices.Contains(a, value) }))
}

// or returns a row that also accepts the other's partition and values.
func (r row) or(other row) row {
	cells := map[string][]string{}
	for _, id := range slices.Concat(slices.Collect(maps.Keys(r.cells)), slices.Collect(maps.Keys(other.cells))) {
		cells[id] = union(r.cell(id), other.cell(id))
	}
	r.partitions, r.cells = union(r.partitions, other.partitions), cells
	return r
}

func (r row) with(id string, values ...string) row {
	r.cells = maps.Clone(r.cells)
	r.cells[id] = values
	return r
}

func (r row) maybe() row {
	r.optional = true
	return r
}

func (r row) accepts(found row) bool {
	return slices.Contains(r.partitions, found.partition()) && r.acceptsValues(found)
}

func (r row) acceptsValues(found row) bool {
	for _, cells := range []map[string][]string{r.cells, found.cells} {
		for id := range cells {
			if !slices.Contains(r.cell(id), found.cell(id)[0]) && !slices.Contains(r.cell(id), anything) {
				return false
			}
		}
	}
	return true
}

func (all rows) where(keep func(row) bool) rows {
	return slices.DeleteFunc(slices.Clone(all), func(r row) bool { return !keep(r) })
}

func (all rows) any(test func(row) bool) bool { return slices.ContainsFunc(all, test) }

func (all rows) changed(change func(*row)) rows {
	all = slices.Clone(all)
	for i := range all {
		change(&all[i])
	}
	return all
}

// in returns the rows that may be in a partition. Those that may also be elsewhere are optional.
func (all rows) in(partition string) rows {
	inside := all.where(func(r row) bool { return slices.Contains(r.partitions, partition) })
	return inside.changed(func(r *row) { r.optional = r.optional || len(r.partitions) > 1 })
}

func (all rows) partitions() (names []string) {
	for _, r := range all {
		names = union(names, r.partitions)
	}
	return names
}

// comparison is how the rows of a target differ from those wanted.
type comparison struct {
	// matched are the target's rows that were wanted, with their origins.
	matched, missing, extra rows
}

func (c comparison) differences() int { return len(c.missing) + len(c.extra) }

// compare pairs rows off by augmenting paths, since a wanted row may accept several. Required rows choose first.
func compare(wanted, found rows) (c comparison) {
	pairs := map[int]int{}
	var pair func(want int, tried map[int]bool) bool
	pair = func(want int, tried map[int]bool) bool {
		for i, candidate := range found {
			if tried[i] || !wanted[want].accepts(candidate) {
				continue
			}
			tried[i] = true
			if other, taken := pairs[i]; !taken || pair(other, tried) {
				pairs[i] = want
				return true
			}
		}
		return false
	}
	for _, optional := range []bool{false, true} {
		for i, want := range wanted {
			if want.optional == optional && !pair(i, map[int]bool{}) && !optional {
				c.missing = append(c.missing, want)
			}
		}
	}
	for i, r := range found {
		if want, paired := pairs[i]; paired {
			r.origin = wanted[want].origin
			c.matched = append(c.matched, r)
		} else {
			c.extra = append(c.extra, r)
		}
	}
	return c
}

// closest compares with each of several acceptable tables, and returns the first of the least different.
func closest(tables []rows, found rows) comparison {
	best := compare(tables[0], found)
	for _, wanted := range tables[1:] {
		if c := compare(wanted, found); c.differences() < best.differences() {
			best = c
		}
	}
	return best
}

func (r row) String() string {
	text := fmt.Sprintf("[%s] #%s", strings.Join(r.partitions, " or "), r.serial())
	for _, id := range slices.Sorted(maps.Keys(r.cells)) {
		if id != "serial" {
			text += fmt.Sprintf(" %s=%s", id, strings.Join(r.cells[id], "|"))
		}
	}
	return text
}

func (all rows) String() (text string) {
	for _, r := range all {
		text += "\n    " + r.String()
	}
	return text
}

func (c comparison) String() string {
	return fmt.Sprintf("\n  missing:%v\n  extra:%v", c.missing, c.extra)
}
