package views

import (
	"time"

	"github.com/maxsync/maxsync/engine"
)

// calendarDay is the verify result of one date's partitions: one partition, or 24 for an hourly table.
type calendarDay struct {
	checked bool
	// differing names the first partition that differs.
	differing string
}

type calendarMonth struct {
	first time.Time
	days  []calendarDay
}

// blanks is how many cells come before the first day, in weeks that begin on Monday.
func (m calendarMonth) blanks() int { return (int(m.first.Weekday()) + 6) % 7 }

// calendar groups verified partitions, which must be sorted by name, into months. Partitions whose name is not a date are
// returned in undated.
func calendar(partitions []engine.PartitionCheck) (months []calendarMonth, undated []engine.PartitionCheck) {
	for _, partition := range partitions {
		date, err := time.Parse("20060102", partition.Name[:min(8, len(partition.Name))])
		if err != nil {
			undated = append(undated, partition)
			continue
		}
		first := date.AddDate(0, 0, 1-date.Day())
		if len(months) == 0 || !months[len(months)-1].first.Equal(first) {
			months = append(months, calendarMonth{first: first, days: make([]calendarDay, first.AddDate(0, 1, -1).Day())})
		}
		day := &months[len(months)-1].days[date.Day()-1]
		day.checked = true
		if partition.Differs() && day.differing == "" {
			day.differing = partition.Name
		}
	}
	return months, undated
}

func differing(partitions []engine.PartitionCheck) []engine.PartitionCheck {
	var found []engine.PartitionCheck
	for _, partition := range partitions {
		if partition.Differs() {
			found = append(found, partition)
		}
	}
	return found
}
