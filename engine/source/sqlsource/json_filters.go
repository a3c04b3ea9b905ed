package sqlsource

import (
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// JSONFilters applies the rules for keys inside JSON to each row of one statement.
type JSONFilters struct {
	// checks change a text input if it has a key with a rule. filters remove or mask such keys.
	checks, filters []jsonFilter
}

type jsonFilter struct {
	at int
	*policy.Filter
}

// Filters returns the filters for rows that have the check's Columns. If there is any rule, every text column needs a filter, because
// applications also keep JSON in plain text columns.
func (t TextCheck) Filters(newMasker func(spec.Mask) func([]byte) []byte) (j JSONFilters) {
	rules := t.rules.In(t.query.Table.Name.Table)
	for at, name := range t.Columns() {
		c, _ := t.query.Table.Column(name)
		if c.Kind != plan.Text || rules.Empty() {
			continue
		}
		lineage := c.Lineage()
		decide := func(path string) policy.Verdict { return rules.Inside(lineage, path) }
		if at < len(t.query.Columns) {
			filter := &policy.Filter{Path: c.Name, Decide: decide, Mask: rules.Of(c.Name).Mask, NewMasker: newMasker}
			j.filters = append(j.filters, jsonFilter{at, filter})
		}
		for _, input := range t.own {
			if input.Column == name {
				j.checks = append(j.checks, jsonFilter{at, &policy.Filter{Path: c.Name, Decide: ruledBelow(c.Name+input.Path, decide)}})
			}
		}
	}
	return j
}

// ruledBelow excludes each key below a path that has a rule of its own. A mask on the path itself is followed by lineage.
func ruledBelow(path string, decide func(string) policy.Verdict) func(string) policy.Verdict {
	outer := decide(path).Mask
	return func(key string) policy.Verdict {
		verdict := decide(key)
		return policy.Verdict{Excluded: strings.HasPrefix(key, path+".") && (verdict.Hidden() || verdict.Mask != outer)}
	}
}

// Apply replaces the cells that the rules change. It refuses a row in which a text input has a key with a rule.
func (j *JSONFilters) Apply(row []any) error {
	for _, check := range j.checks {
		text, _ := row[check.at].([]byte)
		if _, isRuled := check.Apply(text); isRuled {
			return fault.New(fault.Invalid, "%s holds JSON with a key that a rule hides or masks, so it cannot be searched or changed as text.", check.Path).
				WithFix("In the filter, query or computed column, name the keys that you need. Leave out a view's or a generated column that is made from this text.")
		}
	}
	for _, f := range j.filters {
		if text, _ := row[f.at].([]byte); policy.MayBeJSON(text) {
			if filtered, changed := f.Apply(text); changed {
				row[f.at] = filtered
			}
		}
	}
	return nil
}
