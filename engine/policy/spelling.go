package policy

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/maxsync/maxsync/engine/spec"
)

var (
	camelHump    = regexp.MustCompile(`([\p{Ll}\d])(\p{Lu})`)
	numberedStep = regexp.MustCompile(`^\d+$`)
)

// keySpellings lets id_card name the key idCard, as Java writes it, and items.cost name items.0.cost, as PHP writes an
// array with gaps.
func keySpellings(path string) []string {
	unnumbered := strings.Join(slices.DeleteFunc(strings.Split(path, "."), numberedStep.MatchString), ".")
	spellings := []string{path, unnumbered, camelHump.ReplaceAllString(path, "${1}_$2"), camelHump.ReplaceAllString(unnumbered, "${1}_$2")}
	return slices.Compact(spellings)
}

// PathSpellings are a document's path and, if it has steps that are numbers, the path without them. items.0.cost is a
// way to items.cost in a filter, and where an array has been stored as a document.
func PathSpellings(path string) []string {
	steps := slices.DeleteFunc(strings.Split(path, "."), func(step string) bool { return strings.Trim(step, "0123456789") == "" })
	if named := strings.Join(steps, "."); named != path && len(steps) > 1 {
		return []string{path, named}
	}
	return []string{path}
}

// HeaderKey is what the spellings of one heading of a file have in common, as Home Phone and home-phone have home_phone.
func HeaderKey(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return unicode.IsSpace(r) || r == '-' })
	return cmp.Or(strings.Join(words, "_"), strings.TrimSpace(name))
}

// Respelling lists the job's rules that spell a heading in any way, as an earlier file's header may have. targetName
// gives the column of the target that a heading fills.
func (r Rules) Respelling(heading string, targetName func(string) string) []string {
	key := HeaderKey(heading)
	return slices.DeleteFunc(slices.Concat([]string(r.exclude), slices.Sorted(maps.Keys(r.masks))), func(rule string) bool {
		isSame := HeaderKey(rule) == key || targetName(rule) == key || targetName(heading) == HeaderKey(rule)
		return !isSame || spec.IsPattern(rule)
	})
}
