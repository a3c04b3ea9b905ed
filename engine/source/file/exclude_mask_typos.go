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
func (s *Source) ruledSpellings(name string) []string {
	if s.connection.Type != spec.Upload {
		return nil
	}
	return policy.For(s.selection.Source).RulesForHeading(name, plan.ColumnName)
}

// searchFor returns a search for the columns and JSON keys that one exclude or mask rule matches.
func (s *Source) searchFor(rule string) *keySearch {
	alone := &Source{connection: s.connection, selection: s.selection}
	alone.selection.Exclude, alone.selection.Mask, alone.connection.Protect = spec.ColumnPatterns{rule}, nil, nil
	return &keySearch{Source: alone, filters: map[string]*policy.Filter{}}
}

// noteColumn records a column as a match for each required rule that names it.
func (v *profile) noteColumn(name string) {
	for _, search := range v.searches {
		if rule := policy.For(search.selection.Source); rule.Of(name).Excluded || len(rule.RulesForHeading(name, plan.ColumnName)) > 0 {
			search.note(name)
		}
	}
}

// checkRequired fails if a required exclude or mask rule matches nothing. A mistyped rule would leave its column unprotected.
func (v *profile) checkRequired() error {
	for _, c := range v.columns {
		v.noteColumn(c.Name)
	}
	for i, rule := range v.Required {
		path := "source.mask"
		if slices.Contains(v.selection.Exclude, rule) {
			path = "source.exclude"
		}
		if len(v.searches[i].found) == 0 {
			return fault.At(path, "%s has no column %s, so this rule would hide nothing. Correct the name, or remove the rule.", v.files[0].name, rule)
		}
	}
	return nil
}
