package file

import (
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/spec"
)

// columnRules are a job's exclude and mask rules and its connection's protect rules, as they apply to the names in files.
type columnRules struct {
	connection spec.Connection
	job        spec.Source
	newMasker  func(spec.Mask) func(text []byte) []byte
}

func (r *columnRules) all() policy.Rules { return policy.For(r.job).With(r.connection) }

// newJSONFilter returns the filter for the JSON values of a column, or nil if there are no exclude, mask or protect rules. If met is
// not nil, it is called with the path of each key that is excluded or masked.
func (r *columnRules) newJSONFilter(column string, met func(path string)) *policy.Filter {
	rules := r.all()
	if rules.Empty() {
		return nil
	}
	decide := func(path string) policy.Verdict {
		verdict := r.decideKey(column, path)
		if met != nil && !verdict.Clear() {
			met(path)
		}
		return verdict
	}
	return &policy.Filter{Path: column, Decide: decide, Mask: rules.Of(column).Mask, NewMasker: r.newMasker}
}

// decideKey says whether a JSON key inside a column is excluded or masked. A rule applies to every spelling of the key's name.
func (r *columnRules) decideKey(column, path string) policy.Verdict {
	rules, leaf := r.all(), strings.LastIndexByte(path, '.')+1
	verdict := rules.Inside(policy.Column{Name: column}, path)
	for _, name := range append(r.ruledSpellings(path[leaf:]), keyOf(path), keyOf(path[:leaf])+plan.ColumnName(path[leaf:])) {
		verdict = verdict.Or(rules.Of(name))
	}
	return verdict
}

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
