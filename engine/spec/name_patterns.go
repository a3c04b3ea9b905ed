package spec

import (
	"maps"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/fault"
)

// IsPattern reports whether text has a wildcard, and so may stand for many names.
func IsPattern(text string) bool { return strings.Contains(text, "*") || strings.Contains(text, "?") }

// Match reports whether name fits pattern, ignoring case. * stands for any run of characters and ? for one;
// everything else, brackets and slashes too, stands for itself.
func Match(pattern, name string) bool {
	if !IsPattern(pattern) {
		return strings.EqualFold(pattern, name)
	}
	want, have := []rune(strings.ToLower(pattern)), []rune(strings.ToLower(name))
	w, h, star, resume := 0, 0, -1, 0
	for h < len(have) {
		switch {
		case w < len(want) && want[w] == '*':
			star, resume = w, h
			w++
		case w < len(want) && (want[w] == '?' || want[w] == have[h]):
			w, h = w+1, h+1
		case star >= 0:
			resume++
			w, h = star+1, resume
		default:
			return false
		}
	}
	return strings.Trim(string(want[w:]), "*") == ""
}

// ColumnPatterns is a list of column rules, such as exclusions, each written as "column" or "table.column". Package policy matches them.
type ColumnPatterns []string

// Exceptions maps an exclude or mask rule to the columns that are exempt from it, as in {"*phone*": ["shops.phone"]}.
type Exceptions map[string]ColumnPatterns

func (s Source) validateExceptions(problems *fault.Fields) {
	for _, rule := range slices.Sorted(maps.Keys(s.Except)) {
		if s.Mask[rule] == "" && !slices.Contains(s.Exclude, rule) {
			problems.Add("source.except", "There is no exclusion or mask %s to make an exception to.", rule)
		}
		checkPatterns(problems, "source.except."+rule, s.Except[rule])
	}
}
