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

// keySpellings returns the variants of a JSON key path that exclude, mask and protect rules are matched against. They let the rule
// id_card match the key idCard (Java style), and items.cost match items.0.cost (PHP encodes an array with gaps as an object).
func keySpellings(path string) []string {
	unnumbered := strings.Join(slices.DeleteFunc(strings.Split(path, "."), numberedStep.MatchString), ".")
	spellings := []string{path, unnumbered, camelHump.ReplaceAllString(path, "${1}_$2"), camelHump.ReplaceAllString(unnumbered, "${1}_$2")}
	return slices.Compact(spellings)
}

// PathSpellings returns a document path and, if it has numeric steps, the same path without them. A rule for items.cost must also
// match items.0.cost, which a MongoDB filter can use, and which occurs when an array was stored as a document.
func PathSpellings(path string) []string {
	steps := slices.DeleteFunc(strings.Split(path, "."), func(step string) bool { return strings.Trim(step, "0123456789") == "" })
	if named := strings.Join(steps, "."); named != path && len(steps) > 1 {
		return []string{path, named}
	}
	return []string{path}
}

// HeaderKey normalizes a column heading of a file, so that "Home Phone" and "home-phone" both become home_phone.
func HeaderKey(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return unicode.IsSpace(r) || r == '-' })
	return cmp.Or(strings.Join(words, "_"), strings.TrimSpace(name))
}

// RulesForHeading lists the job's exclusions and masks that name a file's column heading in any spelling, such as the rule "Home
// Phone" for the heading home-phone. targetName converts a heading to the name of its target column.
func (r Rules) RulesForHeading(heading string, targetName func(string) string) []string {
	key := HeaderKey(heading)
	return slices.DeleteFunc(slices.Concat([]string(r.exclude), slices.Sorted(maps.Keys(r.masks))), func(rule string) bool {
		isSame := HeaderKey(rule) == key || targetName(rule) == key || targetName(heading) == HeaderKey(rule)
		return !isSame || spec.IsPattern(rule)
	})
}
