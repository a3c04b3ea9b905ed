package sqlsource

import (
	"context"
	"slices"

	"github.com/maxsync/maxsync/engine/source"
)

// Sample implements source.Source's Sample for one query.
func (q *Query) Sample(ctx context.Context, limit int) ([][]any, error) {
	st, err := q.FirstBatch()
	if err != nil || limit <= 0 {
		return nil, err
	}
	route, err := q.Dialect.Route(ctx, st)
	if err != nil {
		return nil, err
	}
	along := q.order()
	// Do not sort rows found through another index, because sorting would read all of them.
	if !along.unique || along.isAvoidedBy(route) {
		st.Limit = int64(limit)
		rows, _, err := q.copyRows(ctx, st)
		return rows, err
	}
	half := (limit + 1) / 2
	st.Marks, st.along, st.sorted, st.Limit = along.columns, along.columns, true, int64(half)
	head, last, err := q.copyRows(ctx, st)
	if err != nil || len(head) < half || half == limit {
		return head, err
	}
	st.Marks, st.after, st.descending, st.Limit = nil, last, true, int64(limit-half)
	tail, _, err := q.copyRows(ctx, st)
	slices.Reverse(tail)
	return append(head, tail...), err
}

// copyRows runs a statement, and returns copies of its rows and the position of the last row.
func (q *Query) copyRows(ctx context.Context, st Select) (copies [][]any, last position, err error) {
	err = q.runShort(ctx, st, func() { copies = nil }, func(row, marks []any) {
		copies, last = append(copies, source.CopyRow(row)), positionOf(marks)
	})
	return copies, last, err
}
