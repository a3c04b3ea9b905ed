package models

import (
	"slices"
	"strings"
	"time"

	"github.com/maxsync/maxsync/i18n"
)

// Health is what is known about whether a job's target agrees with its source. The runner copies it from the job's state into
// columns, so that a list of jobs need not decode each state.
type Health struct {
	// ComparedAt is when every row was last compared with the source. It is nil if that is not known.
	ComparedAt *time.Time `json:"compared_at,omitempty"`
	// Partial is set if a run can succeed without comparing every row. A page that shows the table as good must then
	// show ComparedAt too.
	Partial bool `json:"partial,omitempty"`
	// QuietChanges counts the rows that were found changed though their update time was not.
	QuietChanges int64 `json:"quiet_changes,omitempty"`
	// Difference says how the target is known to differ from the source, and is nil once it no longer does.
	Difference *i18n.Text `json:"difference,omitempty" gorm:"serializer:json"`
	// Differing lists the values of the partitions that differ from the source.
	Differing []string `json:"differing_partitions,omitempty" gorm:"serializer:json"`
	// DifferenceRunID is the run that found the Difference.
	DifferenceRunID int64 `json:"difference_run,omitempty"`
	// Lost lists the partitions that someone dropped, and that the source could not fill again.
	Lost []string `json:"lost,omitempty" gorm:"serializer:json"`
}

// HealthColumns are the columns of jobs that hold a Health.
var HealthColumns = []string{"compared_at", "partial", "quiet_changes", "difference", "differing", "difference_run_id", "lost"}

// HasLost reports whether a business date's rows were in a lost partition. A partition may be named for a month, a day or an hour.
func (h Health) HasLost(date string) bool {
	return slices.ContainsFunc(h.Lost, func(partition string) bool {
		return strings.HasPrefix(partition, date) || strings.HasPrefix(date, partition)
	})
}
