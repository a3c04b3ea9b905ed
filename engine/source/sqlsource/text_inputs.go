package sqlsource

import (
	"regexp"
	"slices"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
)

// Rules find a key only while its JSON is intact. SUBSTRING(doc, 2) or doc LIKE '%138%' would get past them, and nothing in a schema
// tells such SQL from UPPER(name), because any text column may hold JSON. So the values decide: SQL may read a column as text, unless
// the column turns out to hold JSON with a key that a rule hides or masks.

var neverJSONType = regexp.MustCompile(`^(enum|set|time|uuid|inet|uniqueidentifier)\b`)

// TextLineage says which stored values an expression has read as text.
type TextLineage struct {
	// intact lists the values that the expression returns unchanged, so far.
	intact, inputs []plan.TextInput
}

// With returns the lineage of a value that is made from two others.
func (l TextLineage) With(other TextLineage) TextLineage {
	return TextLineage{union(l.intact, other.intact), union(l.inputs, other.inputs)}
}

func union(all, more []plan.TextInput) []plan.TextInput {
	for _, input := range more {
		if !slices.Contains(all, input) {
			all = append(slices.Clip(all), input)
		}
	}
	return all
}

// Named returns the lineage of a column as SQL reads it from a table or a view.
func (l TextLineage) Named(table spec.TableName, column string) TextLineage {
	return TextLineage{[]plan.TextInput{{Table: table, Column: column}}, l.inputs}
}

// OwnColumn returns the lineage of a column of the table that the job reads.
func OwnColumn(c plan.SourceColumn) TextLineage {
	return TextLineage{inputs: c.TextInputs}.Named(spec.TableName{}, c.Name)
}

// At returns the lineage of the values at some JSON paths, such as ".home.city". With no path, nothing of the value is returned.
func (l TextLineage) At(paths ...string) TextLineage {
	inside := TextLineage{inputs: l.inputs}
	for _, whole := range l.intact {
		for _, path := range paths {
			inside.intact = append(inside.intact, plan.TextInput{Table: whole.Table, Column: whole.Column, Path: whole.Path + path})
		}
	}
	return inside
}

// AsText returns the lineage of a text function's result.
func (l TextLineage) AsText() TextLineage { return TextLineage{inputs: union(l.inputs, l.intact)} }

// Inputs returns the text inputs of a column of a table. JSON that is returned as bytes counts too, since only text is filtered.
func (l TextLineage) Inputs(kind plan.SourceKind, table spec.TableName) (inputs []plan.TextInput) {
	if kind == plan.Binary {
		l = l.AsText()
	}
	for _, input := range l.inputs {
		if input.Table == table {
			input.Table = spec.TableName{}
		}
		inputs = append(inputs, input)
	}
	return inputs
}

// TextCheck holds the text inputs of one query to the rules.
type TextCheck struct {
	query source.Query
	rules policy.Rules
	// own are columns of the query's table. They are read and checked with each row, so no row is missed, and no scan is added.
	own []plan.TextInput
	// filtered are those of own that the filter reads. others are columns of the tables behind a view or a query.
	filtered, others []plan.TextInput
}

// NewTextCheck finds the text inputs of a query's columns and of its filter.
func NewTextCheck(query source.Query, filter TextLineage, rules policy.Rules) TextCheck {
	check := TextCheck{query: query, rules: rules}
	if rules.Empty() {
		return check
	}
	inputs := filter.inputs
	for _, name := range query.Columns {
		c, _ := query.Table.Column(name)
		inputs = union(inputs, c.TextInputs)
	}
	for _, input := range inputs {
		if input.Table.Table != "" {
			check.others = append(check.others, input)
		} else if c, _ := query.Table.Column(input.Column); mayHoldJSON(c) {
			check.own = append(check.own, input)
			if slices.Contains(filter.inputs, input) {
				check.filtered = append(check.filtered, input)
			}
		}
	}
	return check
}

func mayHoldJSON(c plan.SourceColumn) bool {
	return c.Kind == plan.Text && !neverJSONType.MatchString(c.Type)
}

// Columns returns the columns to select: the query's, and then the inputs that are not among them.
func (t TextCheck) Columns() []string {
	names := slices.Clip(t.query.Columns)
	for _, input := range t.own {
		if !slices.Contains(names, input.Column) {
			names = append(names, input.Column)
		}
	}
	return names
}
