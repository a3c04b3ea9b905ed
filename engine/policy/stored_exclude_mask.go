package policy

import (
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/spec"
)

// List returns the rules as the sorted strings that a job's contract stores: "phone" for an excluded or protected column,
// "email=hash" for a mask, and "phone!shops.phone" for an exception.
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

// Unmet returns the entries of List that have not been applied to rows loaded in the past, whose JSON may therefore still contain
// keys that are now excluded or masked. earlier is the List in force when the rows were last written, and lacked is the part of
// earlier that was already unmet at that time.
func (r Rules) Unmet(earlier, lacked []string) []string {
	now := r.List()
	lostException := func(rule string) bool {
		return slices.ContainsFunc(earlier, func(entry string) bool {
			return strings.HasPrefix(entry, rule+"!") && !slices.Contains(now, entry)
		})
	}
	return slices.DeleteFunc(r.withoutExceptions().List(), func(entry string) bool {
		_, held := slices.BinarySearch(earlier, entry)
		rule, _, _ := strings.Cut(entry, "=")
		return held && !slices.Contains(lacked, entry) && !lostException(rule)
	})
}

// ShowsMore reports whether values stored under the mask written reveal characters that the mask wanted would hide. For example,
// keep:3,4 shows more than keep:1,1. An empty mask means that values are not masked.
func ShowsMore(written, wanted spec.Mask) bool {
	if wanted == "" || written == wanted || written == spec.Hash {
		return false
	}
	hadFirst, hadLast, hadKept := written.Keep()
	first, last, keeps := wanted.Keep()
	return !hadKept || !keeps || hadFirst > first || hadLast > last
}

// hashLength is the length of a SHA-256 hash in hexadecimal.
const hashLength = 64

// LooksHashed reports whether text is 64 lower-case hexadecimal digits, like the output of the hash mask.
func LooksHashed(text []byte) bool {
	return len(text) == hashLength && !slices.ContainsFunc(text, func(c byte) bool { return (c < '0' || c > '9') && (c < 'a' || c > 'f') })
}
