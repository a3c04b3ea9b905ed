package spec

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
)

// Mask hides a column's values: "hash", or "keep:3,4" to keep the first three and last four characters.
type Mask string

// Hash is a keyed hash. Equal values give equal hashes in every table, so joins still work.
const Hash Mask = "hash"

var keepPattern = regexp.MustCompile(`^keep:(\d{1,2}), ?(\d{1,2})$`)

// Keep returns how many characters a cutting mask keeps at each end.
func (m Mask) Keep() (first, last int, ok bool) {
	match := keepPattern.FindStringSubmatch(string(m))
	if match == nil {
		return 0, 0, false
	}
	first, _ = strconv.Atoi(match[1])
	last, _ = strconv.Atoi(match[2])
	return first, last, true
}

// MaskOf returns the mask of a column, or "". Of several rules that match, the most particular decides: a field's own
// over that of a document above it, then one without wildcards, then the longest.
func (s Source) MaskOf(table, column string) Mask {
	best, bestRank := "", [3]int{}
	for pattern := range s.Mask {
		rank := [3]int{matchDepth(pattern, table, column), 1, len(pattern)}
		if rank[0] == 0 {
			continue
		}
		if IsPattern(pattern) {
			rank[1] = 0
		}
		if cmp.Or(slices.Compare(rank[:], bestRank[:]), cmp.Compare(best, pattern)) > 0 {
			best, bestRank = pattern, rank
		}
	}
	return s.Mask[best]
}
