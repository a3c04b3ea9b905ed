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

// noteRuled adds the keys of a value that are hidden or masked to those that a preview lists.
func (v *survey) noteRuled(column string, text []byte) {
	filter, known := v.filters[column]
	if !known {
		filter = v.newJSONFilter(column, func(path string) {
			if len(v.ruled) <= mostRuled && !slices.Contains(v.ruled, path) {
				v.ruled = append(v.ruled, path)
			}
		})
		v.filters[column] = filter
	}
	if filter != nil {
		filter.Apply(text)
	}
}

// mostRuled is how many keys a preview lists.
const mostRuled = 50

// tellOfRuled shows what the list of columns cannot.
func (s *Source) tellOfRuled(paths []string) {
	slices.Sort(paths)
	if paths = slices.Compact(paths); len(paths) > mostRuled {
		paths = append(paths[:mostRuled], "…")
	}
	if len(paths) > 0 {
		s.remark("Masked or left out inside JSON: %s.", strings.Join(paths, ", "))
	}
}
