package plan

import (
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/policy/sensitive"
)

// Judge says whether a column of a table looks sensitive, without its values.
func Judge(screen *sensitive.Screen, table string, column SourceColumn) sensitive.Finding {
	judged := sensitive.Column{
		Table: table, Name: column.Name, Comment: column.Comment, Class: column.Class(), Inner: column.Type == InnerField,
	}
	for _, origin := range column.Origins {
		judged.Origins = append(judged.Origins, origin.Column)
	}
	return screen.Judge(judged)
}

// Class classifies the column for sensitive data detection. It uses the column's kind, except that a declared type too small for
// sensitive data, such as tinyint, gives Other.
func (c SourceColumn) Class() sensitive.Class {
	switch {
	case c.Kind == Boolean || sensitive.ClassOf(c.Type) == sensitive.Other:
		return sensitive.Other
	case c.Kind == Integer || c.Kind == Unsigned:
		return sensitive.Integer
	case c.Kind == Decimal || c.Kind == Float || c.Kind == Double:
		return sensitive.Fraction
	case c.Kind.IsTime():
		return sensitive.Time
	}
	return sensitive.Text
}

// IsWorthSampling reports whether a column's values could show it to be sensitive.
func (c SourceColumn) IsWorthSampling() bool {
	return c.Kind != Binary && (c.Class() == sensitive.Text || c.Class() == sensitive.Integer)
}

// InKey reports whether a column, or a path inside one, is part of a key.
func InKey(key []string, path string) bool {
	return slices.ContainsFunc(key, func(column string) bool { return strings.HasPrefix(path+".", column+".") })
}
