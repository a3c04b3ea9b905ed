package plan

import (
	"cmp"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// guessable lists the time units that can be detected, in order of preference. Date formats come first: 2024031012 is also a valid
// unix time, but few real unix times happen to look like dates.
var guessable = []spec.Unit{
	"yyyymmdd", "yyyymmddhh", "yyyymmddhhmi", "yyyymmddhhmiss", "yyyy-mm-dd", "yyyy-mm-dd hh:mi:ss", "yyyy-mm-dd hh:mi",
	"yyyy-mm-ddThh:mi:ss", "yyyy/mm/dd", "yyyy/mm/dd hh:mi:ss", spec.Seconds, spec.Milliseconds, spec.Microseconds,
}

// UnitTally detects a time column's unit, by counting how many of its values are plausible times in each unit.
type UnitTally struct {
	field  TimeField
	others []TimeField
	values int64
	fit    int64
	counts []int64
}

// NewUnitTally starts counting for a time column. A value that fits the column's configured unit is not counted for any other unit.
func NewUnitTally(field TimeField) *UnitTally {
	tally := &UnitTally{field: field, counts: make([]int64, len(guessable))}
	if !field.Column.Kind.IsTime() {
		for _, unit := range guessable {
			tally.others = append(tally.others, NewTimeField(field.Column, unit, time.UTC))
		}
	}
	return tally
}

// Add counts one cell. It returns the cell's time in seconds, and false if the cell is not a plausible time in the configured unit.
func (t *UnitTally) Add(cell any) (int64, bool) {
	if t.field.Unit != "" || t.field.Column.Kind.IsTime() {
		if seconds, ok := t.field.Seconds(cell); ok {
			t.values, t.fit = t.values+1, t.fit+1
			return seconds, true
		}
	}
	if IsBlank(cell) {
		return 0, false
	}
	t.values++
	for i := range t.others {
		if _, ok := t.others[i].Seconds(cell); ok {
			t.counts[i]++
		}
	}
	return 0, false
}

// IsBlank reports whether a cell is NULL, empty or zero in any spelling.
func IsBlank(cell any) bool {
	if text, ok := cell.([]byte); ok {
		return strings.Trim(string(text), "0-:./ ") == ""
	}
	whole, _, ok := splitNumber(cell)
	isZero := ok && whole == 0
	return cell == nil || isZero
}

// Plus adds another tally of the same field, and returns the sum. Either may be nil.
func (t *UnitTally) Plus(other *UnitTally) *UnitTally {
	if t == nil || other == nil {
		return cmp.Or(t, other)
	}
	t.values, t.fit = t.values+other.values, t.fit+other.fit
	for i, count := range other.counts {
		t.counts[i] += count
	}
	return t
}

// Blank reports whether every value was NULL or zero.
func (t *UnitTally) Blank() bool { return t.values == 0 }

// Other returns the unit that more than half of the values fit, if that is not the configured unit. Otherwise it returns "".
func (t *UnitTally) Other() spec.Unit {
	best := 0
	for i, count := range t.counts {
		if count > t.counts[best] {
			best = i
		}
	}
	if t.counts[best]*2 <= t.values {
		return ""
	}
	return guessable[best]
}

// Err returns an error if most values fit another unit than the configured one. With a wrong unit, runs would find no rows in their
// time range and still succeed. path is "created" or "updated".
func (t *UnitTally) Err(path string) error {
	if t == nil || t.Other() == "" {
		return nil
	}
	return fault.At(path+".unit", "Most values of %s are in the unit %s, not %s. Change the job's unit.", t.field.Column.Name, t.Other(), t.field.Unit)
}
