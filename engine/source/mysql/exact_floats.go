package mysql

import (
	"slices"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source/sqlsource"
)

// floatFields lists the positions of a statement's FLOAT and DOUBLE fields.
//
// In the text protocol, MySQL rounds a FLOAT to six digits and a DOUBLE(M,D) to D places, but sends a plain DOUBLE exactly. So a
// statement that cannot be prepared selects each such field a second time, as a plain DOUBLE. The original field stays, to show
// its type.
type floatFields []int

func (q *selection) floatFields(st sqlsource.Select, marksAt []int) (places floatFields) {
	isFloat := func(c column) bool { return c.Kind == plan.Float || c.Kind == plan.Double }
	for at, c := range q.columns {
		if st.Values && isFloat(c) {
			places = append(places, at)
		}
	}
	for i, key := range st.Marks {
		if isFloat(*q.keyColumns[key.Name]) {
			places = append(places, marksAt[i])
		}
	}
	return places
}

func (f floatFields) widenedIn(parts clauses) clauses {
	parts.fields = slices.Clip(parts.fields)
	for _, at := range f {
		parts.fields = append(parts.fields, "("+parts.fields[at]+") * 1e0")
	}
	return parts
}

// restore replaces the rounded values in a row with the exact ones, which are the row's last cells.
func (f floatFields) restore(cells []any) {
	for i, at := range f {
		exact, _ := cells[len(cells)-len(f)+i].(float64)
		switch cells[at].(type) {
		case float32:
			cells[at] = float32(exact)
		case float64:
			cells[at] = exact
		}
	}
}
