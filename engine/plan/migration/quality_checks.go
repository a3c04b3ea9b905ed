package migration

import (
	"reflect"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
)

// fitChecks keeps, in the table's job, only those of the migration's quality checks whose columns the table copies.
func (t *Table) fitChecks(own spec.Override) {
	if len(t.Job.Checks) == 0 || slices.Contains(own.Settings(), "checks") {
		return
	}
	var fitting []spec.Check
	for _, check := range t.Job.Checks {
		if check, fits := t.Fates.fit(check); fits {
			fitting = append(fitting, check)
		}
	}
	// Drop the cached plan too: it was built, to find held-back columns, before the job was complete.
	t.Job.Checks, t.built = fitting, nil
}

func (f Fates) fit(check spec.Check) (spec.Check, bool) {
	lacks := func(name string) bool {
		if f.job.Source.Computed[name] != "" || strings.EqualFold(name, f.job.Source.ShardColumn) {
			return false
		}
		column, found := f.shape.Column(name)
		// A masked column can still be checked for NULL and uniqueness, but not for its values.
		if !found {
			return true
		}
		fate := f.of(column)
		testsMaskedValues := check.Column != "" && fate == Masked
		return !fate.Leaves() || testsMaskedValues
	}
	if len(check.NotNull) > 0 {
		check.NotNull = slices.DeleteFunc(slices.Clone(check.NotNull), lacks)
		return check, len(check.NotNull) > 0
	}
	return check, !slices.ContainsFunc(check.Columns(), lacks)
}

// validateChecks rejects a new quality check that applies to no table, because the usual cause is a typo in a column name.
func (p *Plan) validateChecks() {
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
				_, fits := t.Fates.fit(one)
				return fits
			})
			if !fitsSome && len(p.Tables) > 0 {
				p.problems.Add(spec.CheckPath(at), "No table copies %s, so this check would judge nothing.", plan.ListNames(one.Columns()))
			}
		}
	}
}
