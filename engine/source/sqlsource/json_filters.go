package sqlsource

import (
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/spec"
)

// JSONFilters removes or masks keys inside the JSON of each row of one statement.
type JSONFilters struct {
	filters []jsonFilter
}

type jsonFilter struct {
	at int
	*policy.Filter
}

// Add filters the column at a position in the row. If there is any rule, every text column needs a filter, because applications also
// keep JSON in plain text columns.
func (j *JSONFilters) Add(at int, c plan.SourceColumn, rules policy.Rules, newMasker func(spec.Mask) func([]byte) []byte) {
	if c.Kind != plan.Text || rules.Empty() {
		return
	}
	lineage := c.Lineage()
	decide := func(path string) policy.Verdict { return rules.Inside(lineage, path) }
	filter := &policy.Filter{Path: c.Name, Decide: decide, Mask: rules.Of(c.Name).Mask, NewMasker: newMasker}
	j.filters = append(j.filters, jsonFilter{at, filter})
}

// Apply replaces the cells that the rules change.
func (j *JSONFilters) Apply(row []any) {
	for _, f := range j.filters {
		if text, _ := row[f.at].([]byte); policy.MayBeJSON(text) {
			if filtered, changed := f.Apply(text); changed {
				row[f.at] = filtered
			}
		}
	}
}
