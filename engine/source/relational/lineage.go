package relational

import (
	"maps"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/source/sqlsource"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// Flow is the lineage of a value: which stored columns the value comes from, as far as that is known.
type Flow struct {
	// Origins are the columns that the value comes from. Their table names include the schema.
	Origins []plan.Origin
	// Protected is set if a protect rule applies that Origins does not show, such as a rule on a partition of the table.
	Protected bool
	// Opaque is set if the value may also come from unknown columns, for example through a user-defined function.
	Opaque bool
	// Nested is set if the value is the unchanged JSON of its origins, so that exclude and mask rules can still find keys in the value.
	Nested bool
	// Unkeyed is set if the value was taken out of JSON, and it is not known from which key.
	Unkeyed bool
	// Text says which values have been read as text, in case they hold JSON.
	Text sqlsource.TextLineage
}

// From returns the lineage of a value that is read directly from a column.
func From(table, column string) Flow {
	return Flow{Origins: []plan.Origin{{Table: table, Column: column}}}
}

// Named returns the lineage of a column of a table or a view as SQL reads it, given the lineage of the column's definition.
func (f Flow) Named(table, column string) Flow {
	f.Text = f.Text.Named(spec.TableName{Table: table}, column)
	return f.With(From(table, column))
}

// With returns the lineage of a value that is computed from f and all the others.
func (f Flow) With(others ...Flow) Flow {
	for _, other := range others {
		for _, origin := range other.Origins {
			if !slices.Contains(f.Origins, origin) {
				f.Origins = append(slices.Clip(f.Origins), origin)
			}
		}
		f.Protected, f.Opaque = f.Protected || other.Protected, f.Opaque || other.Opaque
		f.Nested, f.Unkeyed = f.Nested || other.Nested, f.Unkeyed || other.Unkeyed
		f.Text = f.Text.With(other.Text)
	}
	return f
}

// At returns the lineage of the value at a path inside f's JSON. A number in the path may be an array index, which exclude and mask
// rules do not spell out. So the path is recorded both with and without its numbers.
func (f Flow) At(keys []string) Flow {
	names := slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return strings.Trim(key, "-0123456789") == "" })
	whole := f.Origins
	f.Origins, f.Text = nil, f.Text.At(jsonPath(keys), jsonPath(names))
	for _, origin := range whole {
		for _, path := range [][]string{keys, names} {
			f = f.With(From(origin.Table, origin.Column+jsonPath(path)))
		}
	}
	return f
}

func jsonPath(keys []string) string { return strings.Join(append([]string{""}, keys...), ".") }

// Changed returns the lineage of a value that is computed from f's value, and so is no longer the original JSON.
func (f Flow) Changed() Flow {
	f.Unkeyed, f.Nested, f.Text = f.Unkeyed || f.Nested, false, f.Text.AsText()
	return f
}

// Relation is a table or a view. Its Name leaves out the default schema.
type Relation struct {
	plan.SourceTable
	// Qualified is the name with its schema.
	Qualified string
	// Flows has the lineage of each column. A column is not listed among its own origins.
	Flows []Flow
}

// FragmentKind says what a piece of a user's SQL is: a row filter, a computed column or a query.
type FragmentKind int

// The kinds of SQL that a user can write in a job.
const (
	Filter  FragmentKind = iota // a condition
	Formula                     // a computed column's expression
	Query                       // a whole SELECT
)

// Fragment is a piece of SQL that a user wrote in a job.
type Fragment struct {
	Kind     FragmentKind
	Text     string
	Database string
	// Table is the table that a filter or a computed column applies to. From is the SQL that names the table after FROM.
	Table plan.SourceTable
	From  string
}

// Own returns the lineage of a column of the fragment's table.
func (f Fragment) Own(name string) Flow {
	for _, c := range f.Table.Columns {
		if c.Name == name {
			return From(f.Table.Name.Table, name).With(Flow{Origins: c.Origins, Nested: c.Nested, Text: sqlsource.OwnColumn(c)})
		}
	}
	return From(f.Table.Name.Table, name)
}

// Trace is the lineage of a Fragment: the columns that it reads, and the columns that it returns.
type Trace struct {
	// Columns are the result columns of a query, or the single result of a computed column. Flows has the lineage of each.
	Columns []plan.SourceColumn
	Flows   []Flow
	// Uses is the lineage of every value by which the fragment filters, joins, groups, sorts or computes. It need not include a column
	// that is only passed through.
	Uses Flow
}

// marked returns a relation as a plan.SourceTable in which each column has its lineage, and is marked if it is protected or untraced.
func (s *Source) marked(r Relation, name spec.TableName) plan.SourceTable {
	table := r.SourceTable
	table.Name = name
	hasLongRule := s.hasRuleWithSchema(r.Qualified, name.Table)
	for i := range table.Columns {
		flow := r.Flows[i]
		if hasLongRule {
			flow = flow.With(From(r.Qualified, table.Columns[i].Name))
		}
		s.mark(&table.Columns[i], r.Qualified, flow)
		if !s.rules().In(r.Qualified).Trusts(table.Columns[i].Name) {
			table.Columns[i].TextInputs = flow.Text.Inputs(table.Columns[i].Kind, spec.TableName{Table: r.Name.Table})
		}
	}
	return table
}

// hasRuleWithSchema reports whether a rule matches the table only by its qualified name. For example, a rule names erp.orders, the job
// says orders, and the user's default schema is erp. The caller then adds the qualified name to each column's origins, so that the rule
// applies.
func (s *Source) hasRuleWithSchema(qualified, name string) bool {
	rules := slices.Concat(s.connection.Protect, s.job.Exclude, slices.Collect(maps.Keys(s.job.Mask)))
	return slices.ContainsFunc(rules, func(rule string) bool {
		return !slices.Equal(slices.Collect(policy.ColumnsIn(rule, qualified)), slices.Collect(policy.ColumnsIn(rule, name)))
	})
}

func (s *Source) mark(c *plan.SourceColumn, table string, flow Flow) {
	rules := s.rules().In(table)
	c.Origins = flow.Origins
	c.Protected = flow.Protected || rules.Decide(policy.Column{Name: c.Name, Origins: c.Origins}).Protected
	c.Opaque = (flow.Opaque || flow.Unkeyed) && !rules.Trusts(c.Name)
	c.Untraced = c.Opaque && !c.Protected && len(s.connection.Protect) > 0
}

// checkUses refuses SQL that uses an excluded or protected column, since even a filter on such a column reveals something of its values.
func (s *Source) checkUses(uses Flow) error {
	for _, origin := range uses.Origins {
		if err := CheckNotHidden(origin.Column, s.rules().OfOrigin(origin)); err != nil {
			return err
		}
	}
	switch {
	case uses.Protected:
		return fault.New(fault.Invalid, "This reads a column that is protected on this connection.")
	case uses.Opaque && len(s.connection.Protect) > 0:
		return fault.New(fault.Invalid, "This reads a column of a view, and MaxSync cannot tell whether that comes from a protected column.")
	case uses.Unkeyed && !s.rules().Empty():
		return fault.New(fault.Invalid, "This reads JSON without naming its keys, so MaxSync cannot tell whether a rule hides them. "+
			"Name each key, as in doc ->> 'status'.")
	}
	return nil
}

// checkMasked refuses a column that is computed from a masked column and has no mask itself, since it would reveal the masked values.
func (s *Source) checkMasked(c plan.SourceColumn) error {
	isMasked := func(origin plan.Origin) bool { return s.rules().OfOrigin(origin).Mask != "" }
	isHidden := func(origin plan.Origin) bool { return s.rules().OfOrigin(origin).Hidden() }
	hasOwnRule := !s.rules().Of(c.Name).Clear()
	if hasOwnRule || !slices.ContainsFunc(c.Origins, isMasked) || slices.ContainsFunc(c.Origins, isHidden) {
		return nil
	}
	return NeedsMask(c.Name)
}
