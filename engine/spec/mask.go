package spec

import (
	"regexp"
	"strconv"

	"github.com/maxsync/maxsync/fault"
)

// Mask hides a column's values: "hash", or "keep:3,4" to keep the first three and last four characters.
type Mask string

// Hash is a keyed hash. Equal values give equal hashes in every table, so joins still work.
const Hash Mask = "hash"

var keepPattern = regexp.MustCompile(`^keep:(\d{1,2}), ?(\d{1,2})$`)

// Keep parses a mask such as "keep:3,4" into the number of characters to keep at each end. ok is false for any other mask.
func (m Mask) Keep() (first, last int, ok bool) {
	match := keepPattern.FindStringSubmatch(string(m))
	if match == nil {
		return 0, 0, false
	}
	first, _ = strconv.Atoi(match[1])
	last, _ = strconv.Atoi(match[2])
	return first, last, true
}

// Check returns an error unless the mask is "hash" or has the form "keep:3,4".
func (m Mask) Check() error {
	if _, _, keeps := m.Keep(); !keeps && m != Hash {
		return fault.New(fault.Invalid, "Write hash, or keep:3,4 to keep the first three and last four characters.")
	}
	return nil
}
