package sqlsource

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math/big"
	"slices"

	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

const (
	// rangesPerReader lets readers that finish early take work from the others.
	rangesPerReader = 4
	// rangeBytes shortens the ranges of a table with very wide rows.
	rangeBytes = 128 << 20
	// lookupCost is how many rows a scan reads in the time that one row is fetched through another index.
	lookupCost = 4
)

// bounds is the content of source.Range.Bounds, stored as JSON.
type bounds struct {
	Columns []string `json:"columns,omitempty"`
	Unique  bool     `json:"unique,omitempty"`
	// Indexes are forced, so that the server keeps to the route that the ranges were sized for.
	Indexes []string `json:"indexes,omitempty"`
	After   position `json:"after,omitempty"`
	UpTo    position `json:"up_to,omitempty"`
	// Keys is set, in place of all other fields, for a query that reads by key.
	Keys *keyRange `json:"keys,omitempty"`
}

func (b bounds) asRange(rows int64) source.Range {
	text, _ := json.Marshal(b)
	return source.Range{Bounds: string(text), Rows: rows}
}

func (q *Query) boundsOf(part source.Range) (b bounds, err error) {
	if part.Bounds == "" {
		return b, nil
	}
	if err := json.Unmarshal([]byte(part.Bounds), &b); err != nil || max(len(b.After), len(b.UpTo)) > len(b.Columns) {
		return b, fault.New(fault.Invalid, "The stored range of %s is damaged.", q.Table.Name).WithFix("Start the run afresh.")
	}
	return b, nil
}

// Split implements source.Source's Split for one query. Ranges always follow the key, even if another index finds the rows.
func (q *Query) Split(ctx context.Context, readers int) ([]source.Range, error) {
	p := splitter{Query: q, order: q.order(), readers: int64(max(readers, 1))}
	if len(q.Keys) > 0 {
		return q.splitKeys(p.readers)
	}
	if p.isOneRange(q.Table.Rows) {
		return []source.Range{{Rows: q.Table.Rows}}, nil
	}
	return p.split(ctx)
}

// splitter divides one query into ranges.
type splitter struct {
	*Query
	order   order
	readers int64
}

// rangeRows returns the target number of rows in a range, for a query with total rows.
func (p splitter) rangeRows(total int64) int64 {
	size := min(max(total/(p.readers*rangesPerReader), p.MinRangeRows), p.MaxRangeRows)
	if width := p.Table.Bytes / max(p.Table.Rows, 1); width > 0 {
		size = min(size, max(rangeBytes/width, 1))
	}
	return size
}

func (p splitter) isOneRange(rows int64) bool { return rows < p.rangeRows(rows)*3/2 }

func (p splitter) split(ctx context.Context) ([]source.Range, error) {
	found, err := p.Dialect.Route(ctx, Select{Values: true, ReadTimeout: p.ReadTimeout})
	if err != nil {
		return nil, err
	}
	if len(p.order.columns) == 0 {
		p.log("%s has no key that it can be divided by, so one reader reads it all.", p.Table.Name)
		if p.RateLimit > 0 {
			p.log("Its query runs at full speed, so that it holds no lock for long. The rows then wait on disk for %s.", i18n.Setting("rate_limit"))
		}
		return []source.Range{{Rows: found.Matched}}, nil
	}
	total := p.Table.Rows
	if p.order.isAvoidedBy(found) {
		// Use few ranges, because each range's statement goes through all the matching index entries.
		size := min(max(found.Examined/p.readers+1, p.MinRangeRows), p.MaxRangeRows)
		if passes := found.Examined/size + 1; found.Examined*(lookupCost+passes/lookupCost) < p.Table.Rows {
			return p.splitFound(ctx, found, size)
		}
	} else if len(found.Indexes) > 0 {
		total = found.Examined
	}
	cuts, err := p.cuts(ctx, total)
	return p.ranges(cuts, []string{p.order.index}, found.Matched), err
}

// splitFound divides the few rows that other indexes find, by sorting their keys.
func (p splitter) splitFound(ctx context.Context, found Route, size int64) ([]source.Range, error) {
	if found.Examined < size*3/2 || !p.order.unique {
		return p.ranges(nil, found.Indexes, found.Matched), nil
	}
	var cuts []position
	var count int64
	st := p.positions(p.order)
	st.Indexes = found.Indexes
	err := p.runShort(ctx, st, func() { cuts, count = nil, 0 }, func(_, marks []any) {
		count++
		if count%size == 0 {
			cuts = append(cuts, positionOf(marks))
		}
	})
	if len(cuts) > 0 && count%size < size/2 {
		cuts = cuts[:len(cuts)-1]
	}
	return p.ranges(cuts, found.Indexes, count), err
}

// cuts returns the position at which each range but the last ends.
func (p splitter) cuts(ctx context.Context, total int64) ([]position, error) {
	if p.isOneRange(total) {
		return nil, nil
	}
	size := p.rangeRows(total)
	if cuts, err := p.evenCuts(ctx, total, size); err != nil || len(cuts) > 0 {
		return cuts, err
	}
	var cuts []position
	for last := position(nil); ; cuts = append(cuts, last) {
		var err error
		last, err = p.seek(ctx, seek{after: last, skip: size - 1})
		if err != nil || last == nil {
			return cuts, err
		}
	}
}

// evenCuts computes range bounds for an evenly distributed key, without reading the whole index. It returns nil for any other
// key.
func (p splitter) evenCuts(ctx context.Context, total, size int64) ([]position, error) {
	if !p.order.unique || len(p.order.columns) > 1 {
		return nil, nil
	}
	first, err := p.seek(ctx, seek{})
	if err != nil || first == nil {
		return nil, err
	}
	last, err := p.seek(ctx, seek{descending: true})
	switch {
	case err != nil || last == nil:
		return nil, err
	case p.order.columns[0].Integer:
		return denseCuts(first, last, total, size), nil
	}
	return p.randomCuts(ctx, first, last, total, size)
}

// denseCuts divides an integer key evenly between its first and last values. It returns nil if more than half the values are
// unused.
func denseCuts(first, last position, total, size int64) []position {
	var ends [2]big.Int
	ends[0].SetString(string(first[0]), 10)
	ends[1].SetString(string(last[0]), 10)
	width := new(big.Int).Sub(&ends[1], &ends[0])
	if width.Cmp(big.NewInt(2*total)) > 0 {
		return nil
	}
	var cuts []position
	count := width.Int64()/size + 1
	for i := int64(1); i < count; i++ {
		cut := new(big.Int).Add(&ends[0], big.NewInt((width.Int64()+1)/count*i-1))
		cuts = append(cuts, position{[]byte(cut.String())})
	}
	return cuts
}

// seek describes a search along the key's index: the bounds, the direction, and how many rows to skip.
type seek struct {
	after, upTo position
	descending  bool
	skip        int64
}

// seek returns the position that a search along the key's index reaches, or nil if it runs past the end.
func (p splitter) seek(ctx context.Context, to seek) (position, error) {
	st := p.positions(p.order)
	st.Seek, st.Indexes, st.Limit, st.Offset = true, []string{p.order.index}, 1, to.skip
	st.after, st.upTo, st.descending = to.after, to.upTo, to.descending
	var found position
	err := p.runShort(ctx, st, func() { found = nil }, func(_, marks []any) { found = positionOf(marks) })
	if found != nil && slices.EqualFunc(found, to.after, bytes.Equal) {
		return nil, fault.From(fmt.Errorf("the index %s does not sort as its columns compare", p.order.index))
	}
	return found, err
}

// ranges turns cuts into ranges. The first and last are unbounded, so that they include rows inserted during the run.
func (p splitter) ranges(cuts []position, indexes []string, rows int64) []source.Range {
	edges := slices.Concat([]position{nil}, cuts, []position{nil})
	ranges := make([]source.Range, len(cuts)+1)
	for i := range ranges {
		b := bounds{Columns: p.order.names(), Unique: p.order.unique, Indexes: indexes, After: edges[i], UpTo: edges[i+1]}
		ranges[i] = b.asRange(rows / int64(len(ranges)))
	}
	return ranges
}
