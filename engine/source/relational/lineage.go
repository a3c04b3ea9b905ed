package relational

import (
	"maps"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// Flow is what is known of where a value comes from.
type Flow struct {
	// Origins name their tables with the schema.
	Origins []plan.Origin
	// Protected is set for a protect rule that the origins do not show, such as one on a partition of the table.
	Protected bool
	// Opaque is set if the value may also come from elsewhere, as from a user's function.
	Opaque bool
	// Nested is set while the value is still the JSON of its origins, so that rules can find keys in it.
	Nested bool
	// Unkeyed is set if the value was taken out of JSON in a way that does not show from which key.
	Unkeyed bool
}

// From returns the flow of a column's own value.
func From(table, column string) Flow {
	return Flow{Origins: []plan.Origin{{Table: table, Column: column}}}
}

// With returns the flow of a value that comes from all of some others.
func (f Flow) With(others ...Flow) Flow {
	for _, other := range others {
		for _, origin := range other.Origins {
			if !slices.Contains(f.Origins, origin) {
				f.Origins = append(slices.Clip(f.Origins), origin)
			}
		}
		f.Protected, f.Opaque = f.Protected || other.Protected, f.Opaque || other.Opaque
		f.Nested, f.Unkeyed = f.Nested || other.Nested, f.Unkeyed || other.Unkeyed
	}
	return f
}

// At narrows a flow to a path inside its JSON. A number in a path may be an array's index, which rules leave out.
func (f Flow) At(keys []string) Flow {
	names := slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return strings.Trim(key, "-0123456789") == "" })
	whole := f.Origins
	f.Origins = nil
	for _, origin := range whole {
		for _, path := range [][]string{keys, names} {
			f = f.With(From(origin.Table, strings.Join(append([]string{origin.Column}, path...), ".")))
		}
	}
	return f
}

// Changed returns the flow of a value that is worked out from this one.
func (f Flow) Changed() Flow {
	f.Unkeyed, f.Nested = f.Unkeyed || f.Nested, false
	return f
}

// Relation is a table or a view. Its Name leaves out the default schema.
type Relation struct {
	plan.SourceTable
	// Qualified is the name with its schema.
	Qualified string
	// Flows has one for each column. A column is not among its own origins.
	Flows []Flow
}

// FragmentKind is the place that a person's SQL has in a statement.
type FragmentKind int

// The kinds of fragment.
const (
	Filter  FragmentKind = iota // a condition
	Formula                     // a computed column's expression
	Query                       // a whole SELECT
)

// Fragment is a person's SQL.
type Fragment struct {
	Kind     FragmentKind
	Text     string
	Database string
	// Table is what a filter or a formula is on, and From is its SQL.
	Table plan.SourceTable
	From  string
}

// Own returns the flow of one of the columns of the fragment's table.
func (f Fragment) Own(name string) Flow {
	for _, c := range f.Table.Columns {
		if c.Name == name {
			return From(f.Table.Name.Table, name).With(Flow{Origins: c.Origins, Nested: c.Nested})
		}
	}
	return From(f.Table.Name.Table, name)
}

// Trace is what a fragment reads and gives.
type Trace struct {
	// Columns are those of a query, or the one of a formula, and Flows has one for each.
	Columns []plan.SourceColumn
	Flows   []Flow
	// Uses is all that the fragment does more with than hand it on: it filters, joins, groups, sorts or computes by it.
	Uses Flow
}

// verdictOn returns what the rules make of one origin by its name.
func (s *Source) verdictOn(origin plan.Origin) policy.Verdict {
	holder, _, _ := strings.Cut(origin.Column, ".")
	return s.rules().In(origin.Table).Inside(policy.Column{Name: holder}, origin.Column)
}

// marked writes into a relation's shape what is known of its columns.
func (s *Source) marked(r Relation, name spec.TableName) plan.SourceTable {
	table := r.SourceTable
	table.Name = name
	hasLongRule := s.namesOnly(r.Qualified, name.Table)
	for i := range table.Columns {
		flow := r.Flows[i]
		if hasLongRule {
			flow = flow.With(From(r.Qualified, table.Columns[i].Name))
		}
		s.mark(&table.Columns[i], r.Qualified, flow)
	}
	return table
}

// namesOnly reports whether a rule is for erp.orders, where the job says orders and the user's default schema is erp.
// The longer name is then made an origin of each column, since rules are held to origins wherever the column goes.
func (s *Source) namesOnly(qualified, name string) bool {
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

// checkUses refuses SQL whose result could tell something of a hidden value.
func (s *Source) checkUses(uses Flow) error {
	for _, origin := range uses.Origins {
		switch verdict := s.verdictOn(origin); {
		case verdict.Protected:
			return errProtected(origin.Column)
		case verdict.Excluded:
			return errExcluded(origin.Column)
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

// checkMasked refuses a column that would give in the clear what a mask hides.
func (s *Source) checkMasked(c plan.SourceColumn) error {
	isMasked := func(origin plan.Origin) bool { return s.verdictOn(origin).Mask != "" }
	isHidden := func(origin plan.Origin) bool { return s.verdictOn(origin).Hidden() }
	hasOwnRule := !s.rules().Of(c.Name).Clear()
	if hasOwnRule || !slices.ContainsFunc(c.Origins, isMasked) || slices.ContainsFunc(c.Origins, isHidden) {
		return nil
	}
	return fault.New(fault.Invalid, "%s is made from a masked column, so it needs a mask too.", c.Name)
}

func errProtected(column string) error {
	return fault.New(fault.Invalid, "The column %s is protected on this connection, so it cannot be read.", column)
}

func errExcluded(column string) error {
	return fault.New(fault.Invalid, "The column %s is excluded, so it cannot be read.", column)
}
