package file

import (
	"slices"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// ruledSpellings lists the exclude and mask rules of an upload that spell this column's name differently, as an earlier file's header
// may have.
func (r *columnRules) ruledSpellings(name string) []string {
	if r.connection.Type != spec.Upload {
		return nil
	}
	return policy.For(r.job).RulesForHeading(name, plan.ColumnName)
}

// only returns rules that exclude what one exclude or mask rule matches, and nothing else.
func (r *columnRules) only(rule string) *columnRules {
	alone := *r
	alone.job.Exclude, alone.job.Mask, alone.connection.Protect = spec.ColumnPatterns{rule}, nil, nil
	return &alone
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
