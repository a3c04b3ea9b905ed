package engine

import (
	"cmp"
	"slices"
	"time"
)

// Health is what is known of how a target compares with its source.
type Health struct {
	// ComparedAt is when every row was last compared or copied.
	ComparedAt time.Time `json:"compared_at,omitzero"`
	// QuietChanges counts all the rows that runs have found changed without a new update time.
	QuietChanges int64       `json:"quiet_changes,omitempty"`
	Difference   *Difference `json:"difference,omitempty"`
	// Lost names the partitions, such as 20240310, that someone has dropped and that the source could not fill again.
	Lost []string `json:"lost,omitempty"`
}

// Difference is a known difference between a target and its source, which no run has corrected yet.
type Difference struct {
	FoundAt time.Time `json:"found_at"`
	// Partitions are named by their values. An unpartitioned table is the one with an empty name.
	Partitions []string `json:"partitions"`
	Rows       int64    `json:"rows"`
	// Filters holds the job's filter, query or path as it was filled in when each difference was found. Only a run with the same
	// filter can correct that difference.
	Filters []string `json:"filters,omitempty"`
}

// add records that some rows differ in some partitions, under a filter.
func (h *Health) add(now time.Time, filter string, partitions []string, rows int64) {
	found := cmp.Or(h.Difference, &Difference{})
	found.Partitions = slices.Compact(slices.Sorted(slices.Values(slices.Concat(found.Partitions, partitions))))
	found.Filters = slices.Compact(slices.Sorted(slices.Values(append(found.Filters, filter))))
	found.FoundAt, found.Rows, h.Difference = now, found.Rows+rows, found
}

// resolve removes from the known difference the partitions that are equal again.
func (h *Health) resolve(isEqual func(partition string) bool) {
	if h.Difference != nil {
		if h.Difference.Partitions = slices.DeleteFunc(h.Difference.Partitions, isEqual); len(h.Difference.Partitions) == 0 {
			h.Difference = nil
		}
	}
}
