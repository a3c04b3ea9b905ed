package policy

import (
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/spec"
)

// List returns the rules in the form that a contract stores: a rule that hides as it is written, a mask as rule=mask,
// and an exception as rule!column. It is sorted.
func (r Rules) List() []string {
	list := slices.Concat([]string(r.exclude), r.protect)
	for rule, mask := range r.masks {
		list = append(list, rule+"="+string(mask))
	}
	for rule, columns := range r.except {
		for _, column := range columns {
			list = append(list, rule+"!"+column)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(list)))
}

// Unmet returns the entries of List that rows do not meet, if they were written under an earlier list and lacked some
// entries even then. Such rows may hold keys that the rules would now cut out or mask.
func (r Rules) Unmet(earlier, lacked []string) []string {
	now := r.List()
	lostException := func(rule string) bool {
		return slices.ContainsFunc(earlier, func(entry string) bool { return strings.HasPrefix(entry, rule+"!") && !slices.Contains(now, entry) })
	}
	return slices.DeleteFunc(r.firm().List(), func(entry string) bool {
		_, held := slices.BinarySearch(earlier, entry)
		rule, _, _ := strings.Cut(entry, "=")
		return held && !slices.Contains(lacked, entry) && !lostException(rule)
	})
}

// ShowsMore reports whether values that were written under one mask, or none, show anything that another mask hides.
func ShowsMore(written, wanted spec.Mask) bool {
	if wanted == "" || written == wanted || written == spec.Hash {
		return false
	}
	hadFirst, hadLast, hadKept := written.Keep()
	first, last, keeps := wanted.Keep()
	return !hadKept || !keeps || hadFirst > first || hadLast > last
}

// hashLength is that of a SHA-256 in hexadecimal.
const hashLength = 64

// LooksHashed reports whether text has the form that the hash mask gives.
func LooksHashed(text []byte) bool {
	return len(text) == hashLength && !slices.ContainsFunc(text, func(c byte) bool { return (c < '0' || c > '9') && (c < 'a' || c > 'f') })
}
