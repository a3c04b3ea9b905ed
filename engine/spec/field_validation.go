package spec

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/maxsync/maxsync/fault"
)

// MaxIdentifierBytes is MaxCompute's limit on the name of a table or column.
const MaxIdentifierBytes = 128

const maxPatterns = 5000

var (
	namePattern       = regexp.MustCompile(`^[\pL\pN_][\pL\pN_.-]*$`)
	identifierPattern = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]{0,127}$`)
	columnPattern     = regexp.MustCompile(`^[A-Za-z0-9_\p{Han}]+$`)
)

// IsColumnName reports whether MaxCompute accepts name for a column.
func IsColumnName(name string) bool {
	return len(name) <= MaxIdentifierBytes && columnPattern.MatchString(name)
}

func checkRequired(problems *fault.Fields, path, value string) bool {
	if strings.TrimSpace(value) == "" {
		problems.Add(path, "This is required.")
		return false
	}
	return true
}

// isName reports whether name is valid for a job, connection or migration. The length is checked outside the regular expression,
// because compiling a counted repeat of all Unicode letters would allocate 8 MB at every start.
func isName(name string) bool {
	return utf8.RuneCountInString(name) <= 200 && namePattern.MatchString(name)
}

func checkName(problems *fault.Fields, path, name string) {
	if checkRequired(problems, path, name) && !isName(name) {
		problems.Add(path, "Use up to 200 letters, digits and the marks _ - . and start with a letter or digit.")
	}
}

func checkIdentifier(problems *fault.Fields, path, name string) {
	if checkRequired(problems, path, name) && !identifierPattern.MatchString(name) {
		problems.Add(path, "MaxCompute does not accept the name %s. Use up to 128 letters, digits and _, and start with a letter.", name)
	}
}

func checkChoice[T ~string](problems *fault.Fields, path string, value T, choices ...T) {
	if slices.Contains(choices, value) {
		return
	}
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	problems.Add(path, "Choose one of: %s.", strings.Join(names, ", "))
}

func checkRange[T int | int64](problems *fault.Fields, path string, value, low, high T) {
	if value < low || value > high {
		problems.Add(path, "Give a number from %d to %d.", low, high)
	}
}

func checkPatterns(problems *fault.Fields, path string, patterns []string) {
	if len(patterns) > maxPatterns {
		problems.Add(path, "There can be at most %d of these.", maxPatterns)
		return
	}
	for i, pattern := range patterns {
		// A stray space would make a rule match nothing, and so let a column through.
		if pattern == "" || pattern != strings.TrimSpace(pattern) || len(pattern) > 512 {
			problems.Add(fmt.Sprintf("%s[%d]", path, i), "Give a name or a pattern such as *_token, with no spaces around it.")
		}
	}
}
