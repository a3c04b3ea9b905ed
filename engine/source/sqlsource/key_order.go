package sqlsource

import (
	"slices"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
)

// order holds the leading columns of a table's key. Ranges follow this order, and an interrupted read resumes along it.
type order struct {
	index   string
	columns []Column
	// unique is set if no two rows have the same position.
	unique bool
}

// position is a point in key order: the mark of each key column, as text. Trailing columns may be omitted.
type position [][]byte

// order returns the leading key columns that are orderable and not excluded. There may be none.
//
// Only the key is used, because other indexed values may change during a run. A row that moved from one range to another would be
// read twice or not at all.
func (q *Query) order() order {
	at := slices.IndexFunc(q.Table.Indexes, func(index plan.Index) bool { return index.Unique && slices.Equal(index.Columns, q.Table.Key) })
	if at < 0 {
		return order{}
	}
	made := order{index: q.Table.Indexes[at].Name, unique: true}
	for _, name := range q.Table.Key {
		c, err := q.Dialect.Column(name)
		if err != nil || !c.Ordered {
			made.unique = false
			break
		}
		made.columns = append(made.columns, c)
	}
	return made
}

func (o order) names() []string {
	names := make([]string, len(o.columns))
	for i, c := range o.columns {
		names[i] = c.Name
	}
	return names
}

// isAvoidedBy reports whether the server would find the rows through other indexes.
func (o order) isAvoidedBy(r Route) bool {
	return len(r.Indexes) > 0 && !slices.Equal(r.Indexes, []string{o.index})
}

// positions returns a statement that selects the key marks of each row, in key order.
func (q *Query) positions(along order) Select {
	return Select{Marks: along.columns, rowComparison: q.RowComparison, along: along.columns, sorted: true}
}

func positionOf(marks []any) position {
	at := make(position, len(marks))
	for i, mark := range marks {
		at[i] = source.AppendText([]byte{}, mark)
	}
	return at
}

// heldMark is a copy of a key mark, which stays valid after the driver reuses its buffer. It is updated for every row, so an
// integer is not converted to text until needed.
type heldMark struct {
	isInteger bool
	integer   int64
	text      []byte
}

func (h *heldMark) hold(mark any) {
	h.integer, h.isInteger = mark.(int64)
	if !h.isInteger {
		h.text = source.AppendText(h.text[:0], mark)
	}
}

func heldPosition(held []heldMark) position {
	marks := make([]any, len(held))
	for i, h := range held {
		marks[i] = h.text
		if h.isInteger {
			marks[i] = h.integer
		}
	}
	return positionOf(marks)
}
