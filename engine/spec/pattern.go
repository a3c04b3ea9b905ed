package spec

import (
	"slices"
	"strings"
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

// MatchColumn reports whether a pattern, written as "column" or "table.column", names a table's column.
// A nested field, such as contact.phone, is also named by any stretch of its path: contact, or phone.
func MatchColumn(pattern, table, column string) bool { return matchDepth(pattern, table, column) > 0 }

// matchDepth counts the steps of a path down to the first that a pattern names. It is 0 if there is none.
func matchDepth(pattern, table, column string) int {
	if !mayEndIn(pattern, column) {
		return 0
	}
	if !strings.Contains(column, ".") {
		if matchName(pattern, table, column) {
			return 1
		}
		return 0
	}
	steps := strings.Split(column, ".")
	for end := 1; end <= len(steps); end++ {
		for first := range end {
			if matchName(pattern, table, strings.Join(steps[first:end], ".")) {
				return end
			}
		}
	}
	return 0
}

// mayEndIn rules out at a glance most of a migration's rules, of which each collection has all.
func mayEndIn(pattern, column string) bool {
	last := pattern[strings.LastIndexByte(pattern, '.')+1:]
	for step := range strings.SplitSeq(column, ".") {
		if strings.EqualFold(step, last) {
			return true
		}
	}
	return IsPattern(pattern)
}

func matchName(pattern, table, column string) bool {
	if Match(pattern, column) {
		return true
	}
	// Either name may itself hold a dot, so each dot is tried as the divide.
	for i, r := range pattern {
		if r == '.' && Match(pattern[:i], table) && Match(pattern[i+1:], column) {
			return true
		}
	}
	return false
}

// ColumnPatterns is a list of patterns for MatchColumn.
type ColumnPatterns []string

// Match reports whether any pattern names the column.
func (p ColumnPatterns) Match(table, column string) bool {
	return slices.ContainsFunc(p, func(pattern string) bool { return MatchColumn(pattern, table, column) })
}
