package sqlsource

import (
	"slices"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/plan"
)

// Select is a statement on the query's table, for a Dialect to write out.
type Select struct {
	// Values selects the query's columns. Marks selects the mark of each listed key column: a form of its value that can be sent
	// back to the server as a range's bound.
	Values bool
	Marks  []Column
	// Indexes are the indexes that the ranges were sized for. A dialect with index hints should force them, if they still exist.
	Indexes []string
	// Seek is set for a statement that only skips along an index to find a range's bound. It must ignore the query's conditions
	// on columns other than Marks, so that it stays fast even if few rows match them.
	Seek bool
	// Limit is 0 for all rows. A statement with an Offset has an order and a Limit.
	Limit, Offset int64
	// ReadTimeout is how long the server may send nothing.
	ReadTimeout time.Duration

	rowComparison      bool
	along              []Column
	sorted, descending bool
	after, upTo        position
	lookup             lookup
}

// Binder writes values into one statement. Each method returns a typed literal or a numbered placeholder. The methods are called
// once for each value, in the order of the statement's text.
type Binder interface {
	// Mark writes a key mark that Dialect.Run returned earlier.
	Mark(c Column, text []byte) (string, error)
	// Value writes one value of Query.Keys.
	Value(c Column, text string) (string, error)
}

// OrderBy returns what follows ORDER BY, or "" if any order will do.
func (st Select) OrderBy() string {
	if !st.sorted {
		return ""
	}
	direction := ""
	if st.descending {
		direction = " DESC"
	}
	return plan.JoinEach(st.along, ", ", func(c Column) string { return c.SQL + direction })
}

// Conditions returns the range and key conditions to add to the query's own. Each can be joined with AND as it is.
func (st Select) Conditions(binder Binder) ([]string, error) {
	w := writer{binder: binder, rowComparison: st.rowComparison}
	var conditions []string
	if len(st.after) > 0 {
		conditions = append(conditions, w.compare(st.along, ">", ">", st.after))
	}
	if len(st.upTo) > 0 {
		conditions = append(conditions, w.compare(st.along, "<", "<=", st.upTo))
	}
	if len(st.lookup.keys) > 0 {
		conditions = append(conditions, w.match(st.lookup))
	}
	return conditions, w.err
}

// writer builds conditions, and remembers the binder's first error.
type writer struct {
	binder        Binder
	rowComparison bool
	err           error
}

func (w *writer) keep(sql string, err error) string {
	if w.err == nil {
		w.err = err
	}
	return sql
}

// compare returns the condition for one end of a range. lastOperator decides whether the bound itself is included.
func (w *writer) compare(columns []Column, operator, lastOperator string, bound position) string {
	columns = columns[:len(bound)]
	mark := func(at int) string { return w.keep(w.binder.Mark(columns[at], bound[at])) }
	if w.rowComparison && len(bound) > 1 {
		marks := make([]string, len(bound))
		for at := range bound {
			marks[at] = mark(at)
		}
		return tuple(columns) + " " + lastOperator + " (" + strings.Join(marks, ", ") + ")"
	}
	terms := make([]string, len(bound))
	for i, c := range columns {
		for at := range i {
			terms[i] += columns[at].SQL + " = " + mark(at) + " AND "
		}
		if i == len(bound)-1 {
			operator = lastOperator
		}
		terms[i] += c.SQL + " " + operator + " " + mark(i)
	}
	return AnyOf(terms)
}

// match returns the condition that a row has one of the lookup's keys.
func (w *writer) match(l lookup) string {
	value := func(key []string, at int) string { return w.keep(w.binder.Value(l.columns[at], key[at])) }
	last := len(l.columns) - 1
	if l.between {
		return l.columns[0].SQL + " BETWEEN " + value(l.keys[0], 0) + " AND " + value(l.keys[1], 0)
	}
	if w.rowComparison && last > 0 {
		return tuple(l.columns) + " IN (" + plan.JoinEach(l.keys, ", ", func(key []string) string {
			values := make([]string, len(key))
			for at := range key {
				values[at] = value(key, at)
			}
			return "(" + strings.Join(values, ", ") + ")"
		}) + ")"
	}
	// Group keys that differ only in the last column into one IN. A server evaluates each OR term on each row, but searches an
	// IN.
	var terms []string
	for keys := l.keys; len(keys) > 0; {
		alike := 1
		for alike < len(keys) && slices.Equal(keys[alike][:last], keys[0][:last]) {
			alike++
		}
		term := ""
		for at, c := range l.columns[:last] {
			term += c.SQL + " = " + value(keys[0], at) + " AND "
		}
		values := plan.JoinEach(keys[:alike], ", ", func(key []string) string { return value(key, last) })
		terms, keys = append(terms, term+l.columns[last].SQL+" IN ("+values+")"), keys[alike:]
	}
	return AnyOf(terms)
}

func tuple(columns []Column) string {
	return "(" + plan.JoinEach(columns, ", ", func(c Column) string { return c.SQL }) + ")"
}

// AnyOf joins terms with OR, in parentheses if there are several. A single term must not have an OR outside parentheses.
func AnyOf(terms []string) string {
	if len(terms) == 1 {
		return terms[0]
	}
	return "(" + strings.Join(terms, " OR ") + ")"
}
