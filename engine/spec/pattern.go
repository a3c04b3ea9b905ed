package spec

import "strings"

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

// ColumnPatterns is a list of rules, each written as "column" or "table.column". Package policy matches them.
type ColumnPatterns []string
