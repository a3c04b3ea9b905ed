package mysql

import (
	"bytes"
	"context"
	"database/sql/driver"
	"fmt"
	"slices"

	"github.com/maxsync/maxsync/engine/source"
)

// Sample implements source.Source.
func (s *Source) Sample(ctx context.Context, query source.Query, limit int) ([][]any, error) {
	q, err := s.selection(query)
	if err != nil || limit <= 0 {
		return nil, err
	}
	if err := q.checkTimes(ctx, fmt.Sprintf(" LIMIT %d", limit)); err != nil {
		return nil, err
	}
	parts := clauses{fields: q.fields(), where: q.where()}
	if len(q.Keys) > 0 {
		keys, err := q.keysCondition(q.Keys)
		if err != nil {
			return nil, err
		}
		parts.where = append(parts.where, keys)
	}
	var rows [][]any
	err = q.withTypesChecked(ctx, func() (err error) {
		rows, err = q.sample(ctx, parts, limit)
		return err
	})
	return rows, q.explain(ctx, err)
}

func (q *selection) sample(ctx context.Context, parts clauses, limit int) ([][]any, error) {
	along := q.order()
	route, err := q.route(ctx, parts.where)
	if err != nil {
		return nil, err
	}
	// Ordering the rows that another index finds would read all of them.
	if !along.unique || route.avoids(along) {
		parts.tail = fmt.Sprintf(" LIMIT %d", limit)
		rows, _, err := q.copyRows(ctx, parts, nil)
		return rows, err
	}
	half := (limit + 1) / 2
	parts.tail = fmt.Sprintf("%s LIMIT %d", along.by(""), half)
	head, last, err := q.copyRows(ctx, parts, along.fields())
	if err != nil || len(head) < half {
		return head, err
	}
	rest, err := along.between(last, nil)
	if err != nil {
		return nil, err
	}
	parts.where, parts.tail = append(parts.where, rest...), fmt.Sprintf("%s LIMIT %d", along.by(" DESC"), limit-half)
	tail, _, err := q.copyRows(ctx, parts, nil)
	slices.Reverse(tail)
	return append(head, tail...), err
}

// copyRows also returns the last row's values of some more fields.
func (q *selection) copyRows(ctx context.Context, parts clauses, more []string) (copies [][]any, last position, err error) {
	parts.fields = slices.Concat(parts.fields, more)
	err = q.source.runShort(ctx, q.statement(parts), func(rows driver.Rows) error {
		copies = nil
		decoder, err := q.newDecoder(rows)
		if err != nil {
			return err
		}
		return eachRow(rows, func(cells []driver.Value) error {
			row, err := decoder.decode(cells)
			row = slices.Clone(row)
			for i, cell := range row {
				if text, ok := cell.([]byte); ok {
					row[i] = bytes.Clone(text)
				}
			}
			copies, last = append(copies, row), positionOf(cells[len(q.columns):])
			return err
		})
	})
	return copies, last, err
}
