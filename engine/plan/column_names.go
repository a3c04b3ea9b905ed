package plan

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/maxsync/maxsync/engine/spec"
)

var (
	unfitForName = regexp.MustCompile(`[^a-z0-9_\p{Han}]`)
	numbered     = regexp.MustCompile(`_\d+$`)
)

// ColumnName returns the nearest name to a source column's that MaxCompute accepts.
func ColumnName(source string) string {
	name := unfitForName.ReplaceAllString(strings.ToLower(source), "_")
	return cutBytes(name, spec.MaxIdentifierBytes)
}

// cutBytes shortens text to a number of bytes without splitting a character.
func cutBytes(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "")
}

// names is the set of target column names that are already taken.
type names map[string]bool

func (n names) take(name string) bool {
	free := !n[name]
	n[name] = true
	return free
}

// takeNear reserves and returns name or, if it is taken, the first free one of name_2, name_3 and so on.
func (n names) takeNear(name string) string {
	candidate := name
	for i := 2; !n.take(candidate); i++ {
		suffix := "_" + strconv.Itoa(i)
		candidate = cutBytes(name, spec.MaxIdentifierBytes-len(suffix)) + suffix
	}
	return candidate
}

// OneTypoApart reports whether two names differ by one missing, added or changed letter, or by two swapped letters.
func OneTypoApart(a, b string) bool {
	x, y := []rune(strings.ToLower(a)), []rune(strings.ToLower(b))
	for len(x) > 0 && len(y) > 0 && x[0] == y[0] {
		x, y = x[1:], y[1:]
	}
	for len(x) > 0 && len(y) > 0 && x[len(x)-1] == y[len(y)-1] {
		x, y = x[:len(x)-1], y[:len(y)-1]
	}
	isSwap := len(x) == 2 && len(y) == 2 && x[0] == y[1] && x[1] == y[0]
	return max(len(x), len(y)) == 1 || isSwap
}
