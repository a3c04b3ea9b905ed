package file

import (
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
)

func (s *Source) rules() policy.Rules { return policy.For(s.selection.Source).With(s.connection) }

// newJSONFilter returns the filter for a column's JSON, or nil if there are no rules. met, if it is set, is told the paths
// of the keys that are hidden or masked.
func (s *Source) newJSONFilter(column string, met func(path string)) *policy.Filter {
	rules := s.rules()
	if rules.Empty() {
		return nil
	}
	decide := func(path string) policy.Verdict {
		verdict := s.DecideKey(column, path)
		if met != nil && !verdict.Clear() {
			met(path)
		}
		return verdict
	}
	return &policy.Filter{Path: column, Decide: decide, Mask: rules.Of(column).Mask, NewMasker: s.selection.NewMasker}
}

// DecideKey decides a key of the JSON in a column. As for a column, a rule holds under any spelling of a name.
func (s *Source) DecideKey(column, path string) policy.Verdict {
	rules, leaf := s.rules(), strings.LastIndexByte(path, '.')+1
	verdict := rules.Inside(policy.Column{Name: column}, path)
	for _, name := range append(s.ruledSpellings(path[leaf:]), keyOf(path), keyOf(path[:leaf])+plan.ColumnName(path[leaf:])) {
		verdict = verdict.Or(rules.Of(name))
	}
	return verdict
}

// mostRuled is how many keys a preview lists.
const mostRuled = 50

// keySearch finds the keys inside JSON that its source's rules hide or mask.
type keySearch struct {
	*Source
	filters map[string]*policy.Filter
	found   []string
}

func (k *keySearch) note(paths ...string) {
	for _, path := range paths {
		if len(k.found) <= mostRuled && !slices.Contains(k.found, path) {
			k.found = append(k.found, path)
		}
	}
}

func (k *keySearch) lookInside(column string, text []byte) {
	filter, known := k.filters[column]
	if !known {
		filter = k.newJSONFilter(column, func(path string) { k.note(path) })
		k.filters[column] = filter
	}
	if filter != nil {
		filter.Apply(text)
	}
}

func (v *survey) searchInside(t *tally, text []byte) {
	if v.selection.Reviewing && !t.unseen && !t.unread {
		v.listed.lookInside(t.Name, text)
	}
	for _, search := range v.searches {
		if len(search.found) == 0 {
			search.lookInside(t.name, text)
		}
	}
}

// tellOfRuled shows what the list of columns cannot.
func (k *keySearch) tellOfRuled() {
	paths := slices.Sorted(slices.Values(k.found))
	if len(paths) > mostRuled {
		paths = append(paths[:mostRuled], "…")
	}
	if len(paths) > 0 {
		k.remark("Masked or left out inside JSON: %s.", strings.Join(paths, ", "))
	}
}
