package file

import (
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/fault"
)

// maxListedKeys is how many excluded or masked JSON keys a preview lists.
const maxListedKeys = 50

// keySearch finds the keys inside JSON that some exclude, mask and protect rules hide or mask.
type keySearch struct {
	rules   *columnRules
	filters map[string]*policy.Filter
	found   []string
}

func newKeySearch(rules *columnRules) *keySearch {
	return &keySearch{rules: rules, filters: map[string]*policy.Filter{}}
}

func (k *keySearch) note(paths ...string) {
	for _, path := range paths {
		if len(k.found) <= maxListedKeys && !slices.Contains(k.found, path) {
			k.found = append(k.found, path)
		}
	}
}

func (k *keySearch) lookInside(column string, text []byte) {
	filter, known := k.filters[column]
	if !known {
		filter = k.rules.newJSONFilter(column, func(path string) { k.note(path) })
		k.filters[column] = filter
	}
	if filter != nil {
		filter.Apply(text)
	}
}

func (v *profile) searchInside(t *columnStats, text []byte) {
	if v.declared.Reviewing && !t.sensitive && !t.unselected {
		v.listed.lookInside(t.Name, text)
	}
	for _, search := range v.searches {
		if len(search.found) == 0 {
			search.lookInside(t.name, text)
		}
	}
}

// reportHiddenKeys lists the excluded and masked JSON keys in a remark, since a preview's list of columns does not show them.
func (k *keySearch) reportHiddenKeys(to messages) {
	paths := slices.Sorted(slices.Values(k.found))
	if len(paths) > maxListedKeys {
		paths = append(paths[:maxListedKeys], "…")
	}
	if len(paths) > 0 {
		to.remark("Masked or left out inside JSON: %s.", strings.Join(paths, ", "))
	}
}

// noteColumn records a column as a match for each required rule that names it.
func (v *profile) noteColumn(name string) {
	for _, search := range v.searches {
		if rule := policy.For(search.rules.job); rule.Of(name).Excluded || len(rule.RulesForHeading(name, plan.ColumnName)) > 0 {
			search.note(name)
		}
	}
}

// checkRequired fails if a required exclude or mask rule matches nothing. A mistyped rule would leave its column unprotected.
func (v *profile) checkRequired(columns []column, file string) error {
	for _, c := range columns {
		v.noteColumn(c.Name)
	}
	for i, rule := range v.declared.Files.Required {
		path := "source.mask"
		if slices.Contains(v.declared.Exclude, rule) {
			path = "source.exclude"
		}
		if len(v.searches[i].found) == 0 {
			return fault.At(path, "%s has no column %s, so this rule would hide nothing. Correct the name, or remove the rule.", file, rule)
		}
	}
	return nil
}
