package source

import (
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/fault"
)

// Filled replaces the date parameters, such as ${bizdate}, in the text of a job's field. An error is attached to the field at
// path.
func (s Selection) Filled(path, text string) (string, error) {
	if s.Expand == nil {
		return text, nil
	}
	var problems fault.Fields
	text, err := s.Expand(text)
	problems.Include(path, err)
	return text, problems.Err()
}

// Formulas returns the expressions of the computed columns by name, with their parameters filled in.
func (s Selection) Formulas() (map[string]string, error) {
	formulas := map[string]string{}
	for _, name := range s.ComputedNames() {
		var err error
		if formulas[name], err = s.Filled("source.computed."+name, s.Computed[name]); err != nil {
			return nil, err
		}
	}
	return formulas, nil
}

// CheckNameIsFree refuses a computed column that would hide one of a table's own.
func CheckNameIsFree(table plan.SourceTable, name string) error {
	if _, taken := table.Column(name); taken {
		return fault.At("source.computed."+name, "%s already has a column %s. Choose another name.", table.Name, name)
	}
	return nil
}
