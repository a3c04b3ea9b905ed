package migration

import (
	"reflect"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
)

// fitChecks leaves a table those of the migration's checks whose columns it copies.
func (t *Table) fitChecks(own spec.Override) {
	if len(t.Job.Checks) == 0 || slices.Contains(own.Settings(), "checks") {
		return
	}
	var fitting []spec.Check
	for _, check := range t.Job.Checks {
		if check, fits := t.fit(check); fits {
			fitting = append(fitting, check)
		}
	}
	// The plan that told which columns are held back was made of a job that is not complete yet.
	t.Job.Checks, t.built = fitting, nil
}

func (t *Table) fit(check spec.Check) (spec.Check, bool) {
	lacks := func(name string) bool {
		if t.isComputed(name) || strings.EqualFold(name, t.ShardColumn) {
			return false
		}
		column, found := t.Shape.Column(name)
		// A mask keeps a NULL, but not what a value was.
		return !found || !t.fate(column).Leaves() || check.Column != "" && t.fate(column) == Masked
	}
	if len(check.NotNull) > 0 {
		check.NotNull = slices.DeleteFunc(slices.Clone(check.NotNull), lacks)
		return check, len(check.NotNull) > 0
	}
	return check, !slices.ContainsFunc(check.Columns(), lacks)
}

// checkChecks refuses a new check that would judge nothing, since that is most often a slip in a column's name.
func (p *Plan) checkChecks() {
	for at, check := range p.Definition.Checks {
		if slices.ContainsFunc(p.Previous.Checks, func(known spec.Check) bool { return reflect.DeepEqual(known, check) }) {
			continue
		}
		if check.Kind() == spec.SQLCheck {
			_, sql := plan.EditionSettings(check.SQL)
			_, err := plan.ReadOnlyQuery(sql)
			p.problems.Include(spec.CheckPath(at), err)
		}
		each := []spec.Check{check}
		if len(check.NotNull) > 1 {
			each = nil
			for _, column := range check.NotNull {
				each = append(each, spec.Check{NotNull: spec.Names{column}})
			}
		}
		for _, one := range each {
			fitsSome := slices.ContainsFunc(p.Tables, func(t *Table) bool {
				_, fits := t.fit(one)
				return fits
			})
			if !fitsSome && len(p.Tables) > 0 {
				p.problems.Add(spec.CheckPath(at), "No table copies %s, so this check would judge nothing.", plan.ListNames(one.Columns()))
			}
		}
	}
}
