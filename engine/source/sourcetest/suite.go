// Package sourcetest is the suite that every source must pass.
package sourcetest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

const itemCount = 600

// Item is a row of the suite's table, whose columns are id (the key, if the source has keys), name and made.
type Item struct {
	ID   int64
	Name string
	// Made is NULL if it is nil.
	Made *int64
}

// Load puts items in a new table, and returns a source that reads it. A source that splits should be set to split a few
// hundred rows.
type Load func(t *testing.T, items []Item) (source.Source, spec.TableName)

type suite struct {
	source source.Source
	table  plan.SourceTable
	items  []Item
}

// Run checks that a source follows the contract of source.Source.
func Run(t *testing.T, load Load) {
	s := run(t, load)
	t.Run("spans are half open", s.keepsSpans)
	t.Run("keys are exact", s.looksUpKeys)
}

// RunUnindexed is Run for a source that gives every row, whatever a query's spans and keys.
func RunUnindexed(t *testing.T, load Load) { run(t, load) }

func run(t *testing.T, load Load) suite {
	items := make([]Item, itemCount)
	for i := range items {
		// The ids are too large for a float to tell apart.
		items[i] = Item{ID: 1<<53 + int64(i), Name: fmt.Sprintf("名 '%d' \\ 🦊", i)}
		if i%10 != 0 {
			items[i].Made = new(int64(i))
		}
	}
	s := newSuite(t, load, items)
	t.Run("describes its tables", s.describes)
	t.Run("tells the time", s.tellsTime)
	t.Run("ranges hold each row once", s.splits)
	t.Run("ranges can be read at the same time", s.readsAtOnce)
	t.Run("a hidden column is refused", s.hides)
	t.Run("samples are copies", s.samples)
	t.Run("an error from emit comes back as it is", s.passesErrors)
	t.Run("a cancelled read does not look finished", s.cancels)
	t.Run("an empty table has no rows", func(t *testing.T) {
		empty := newSuite(t, load, nil)
		require.Empty(t, slices.Concat(SplitLines(t, empty.source, empty.query(), 4)...))
	})
	return s
}

func newSuite(t *testing.T, load Load, items []Item) suite {
	from, name := load(t, items)
	table, err := from.Describe(t.Context(), name)
	require.NoError(t, err)
	return suite{source: from, table: table, items: items}
}

func (s suite) query() source.Query {
	return source.Query{Table: s.table, Columns: []string{"name", "made", "id"}}
}

func (s suite) lines(keep func(Item) bool) []string {
	var lines []string
	for _, item := range s.items {
		row := []any{[]byte(item.Name), nil, item.ID}
		if item.Made != nil {
			row[1] = *item.Made
		}
		if keep == nil || keep(item) {
			lines = append(lines, Line(row))
		}
	}
	return lines
}

func (s suite) requireRows(t *testing.T, query source.Query, readers int, keep func(Item) bool) {
	t.Helper()
	got := slices.Concat(SplitLines(t, s.source, query, readers)...)
	require.Equal(t, slices.Sorted(slices.Values(s.lines(keep))), slices.Sorted(slices.Values(got)))
}

func (s suite) describes(t *testing.T) {
	for name, kind := range map[string]plan.SourceKind{"id": plan.Integer, "name": plan.Text, "made": plan.Integer} {
		column, _ := s.table.Column(name)
		require.Equal(t, kind, column.Kind, name)
	}
	tables, err := s.source.Tables(t.Context(), s.table.Name.Database)
	require.NoError(t, err)
	at := slices.IndexFunc(tables, func(table plan.SourceTable) bool { return table.Name == s.table.Name })
	require.NotEqual(t, -1, at)
	require.Equal(t, s.table.Columns, tables[at].Columns)

	_, err = s.source.Describe(t.Context(), spec.TableName{Table: "no_such_table"})
	require.True(t, fault.Is(err, fault.NotFound), err)
	explanation, err := s.source.Explain(t.Context(), s.query())
	require.NoError(t, err)
	require.NotEmpty(t, explanation.Statement)
}

func (s suite) tellsTime(t *testing.T) {
	now, err := s.source.Now(t.Context())
	require.NoError(t, err)
	require.WithinDuration(t, time.Now(), now, 10*time.Minute)
}

func (s suite) splits(t *testing.T) {
	for _, readers := range []int{1, 3, 16} {
		s.requireRows(t, s.query(), readers, nil)
	}
	require.Len(t, Lines(t, s.source, s.query(), source.Range{}), itemCount)
	paced := s.query()
	paced.RateLimit = 1
	s.requireRows(t, paced, 1, nil)
}

func (s suite) readsAtOnce(t *testing.T) {
	ranges, err := s.source.Split(t.Context(), s.query(), 8)
	require.NoError(t, err)
	var group errgroup.Group
	var count atomic.Int64
	for _, part := range ranges {
		group.Go(func() error {
			return s.source.Read(t.Context(), s.query(), part, func([]any) error { count.Add(1); return nil })
		})
	}
	require.NoError(t, group.Wait())
	require.EqualValues(t, itemCount, count.Load())
}

func (s suite) keepsSpans(t *testing.T) {
	query := s.query()
	query.Spans = []plan.Span{
		{Column: "made", From: int64(11), To: int64(25)}, {Column: "made", From: int64(21), To: int64(33)},
		{Column: "made", To: int64(3)}, {Column: "made", From: int64(591)},
	}
	s.requireRows(t, query, 3, func(item Item) bool {
		return item.Made != nil && (*item.Made < 3 || *item.Made >= 591 || (*item.Made >= 11 && *item.Made < 33))
	})
	query.Spans = []plan.Span{{Column: "made", Null: true}}
	s.requireRows(t, query, 3, func(item Item) bool { return item.Made == nil })
	query.Spans = []plan.Span{{Column: "made", From: int64(itemCount)}}
	s.requireRows(t, query, 3, func(Item) bool { return false })
}

func (s suite) looksUpKeys(t *testing.T) {
	query, wanted := s.query(), s.items[1]
	id := strconv.FormatInt(wanted.ID, 10)
	query.KeyColumns, query.Keys = []string{"id"}, [][]string{{id}, {"7"}, {id}}
	s.requireRows(t, query, 3, func(item Item) bool { return item.ID == wanted.ID })
	query.KeyColumns, query.Keys = []string{"name", "id"}, [][]string{{wanted.Name, id}, {s.items[2].Name, id}}
	s.requireRows(t, query, 3, func(item Item) bool { return item.ID == wanted.ID })
}

func (s suite) hides(t *testing.T) {
	query := s.query()
	query.Hidden = []string{"name"}
	err := s.source.Read(t.Context(), query, source.Range{}, func([]any) error { return nil })
	require.True(t, fault.Is(err, fault.Invalid), err)
	_, err = s.source.Sample(t.Context(), query, 1)
	require.True(t, fault.Is(err, fault.Invalid), err)

	query.Columns, query.Hidden = []string{"made"}, []string{"id"}
	require.Len(t, slices.Concat(SplitLines(t, s.source, query, 3)...), itemCount)
}

func (s suite) samples(t *testing.T) {
	for _, limit := range []int{1, 7, itemCount + 50} {
		rows, err := s.source.Sample(t.Context(), s.query(), limit)
		require.NoError(t, err)
		var lines []string
		for _, row := range rows {
			lines = append(lines, Line(row))
		}
		slices.Sort(lines)
		require.Len(t, slices.Compact(lines), min(limit, itemCount))
		require.Len(t, rows, min(limit, itemCount))
		require.Subset(t, s.lines(nil), lines[:min(limit, itemCount)])
	}
}

func (s suite) passesErrors(t *testing.T) {
	for _, stop := range []error{errors.New("stop"), &fault.Error{Kind: fault.Transient}} {
		calls := 0
		err := s.source.Read(t.Context(), s.query(), source.Range{}, func([]any) error { calls++; return stop })
		require.Same(t, stop, err)
		require.Equal(t, 1, calls)
	}
	s.requireRows(t, s.query(), 1, nil)
}

func (s suite) cancels(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	rows := 0
	err := s.source.Read(ctx, s.query(), source.Range{}, func([]any) error { rows++; cancel(); return nil })
	if rows < itemCount {
		require.ErrorIs(t, err, context.Canceled)
	}
	require.ErrorIs(t, s.source.Read(ctx, s.query(), source.Range{}, func([]any) error { return nil }), context.Canceled)
}
