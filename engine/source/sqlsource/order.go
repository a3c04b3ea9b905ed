package sqlsource

import (
	"slices"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
)

// order is the leading columns of a table's key, along which a table is divided and a cut read goes on.
type order struct {
	index   string
	columns []Column
	// unique is set if no two rows have the same position.
	unique bool
}

// position is a place in an order: the text of each column's mark. It may leave out the last columns.
type position [][]byte

// order returns as much of the table's key as names nothing hidden, which may be no column at all.
//
// No other index will do. Its values may change during a run, and a row that moved between ranges would be read twice
// or not at all; a single query sees one snapshot.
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

// positions begins a statement for the position of each row, in order.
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

// heldMark outlives the driver's buffer. It is kept for every row, so an integer is written out only when it is needed.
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
