package constants

import (
	"context"
	"slices"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
)

type widened struct {
	source.Source
	table plan.SourceTable
	cells map[string]any
}

// Add wraps a source so that every query reads the given table, plus constant columns. cells maps their names to their values.
func Add(inner source.Source, table plan.SourceTable, cells map[string]any) source.Source {
	return &widened{Source: inner, table: table, cells: cells}
}

func (s *widened) isConstant(name string) bool {
	_, found := s.cells[name]
	return found
}

// narrow removes the constant columns from a query, for the inner source. It returns false if no key matches the constants.
func (s *widened) narrow(query source.Query) (source.Query, bool) {
	own := func(names []string) []string { return slices.DeleteFunc(slices.Clone(names), s.isConstant) }
	narrowed := query
	narrowed.Table, narrowed.Columns, narrowed.KeyColumns = s.table, own(query.Columns), own(query.KeyColumns)
	if len(query.Keys) == 0 || len(narrowed.KeyColumns) == len(query.KeyColumns) {
		return narrowed, true
	}
	narrowed.Keys = nil
	matches := false
	for _, key := range query.Keys {
		rest, ok := s.narrowKey(query.KeyColumns, key)
		matches = matches || ok
		if len(rest) > 0 {
			narrowed.Keys = append(narrowed.Keys, rest)
		}
	}
	return narrowed, matches
}

func (s *widened) narrowKey(columns, key []string) (rest []string, ok bool) {
	for i, name := range columns {
		if cell, isConstant := s.cells[name]; !isConstant {
			rest = append(rest, key[i])
		} else if key[i] != string(source.AppendText(nil, cell)) {
			return nil, false
		}
	}
	return rest, true
}

// widener returns a function that inserts the constants into a row. It reuses one output row. A trailing *source.Origin stays
// last.
func (s *widened) widener(columns []string) func(row []any) []any {
	var places []int
	var cells, wide []any
	for at, name := range columns {
		if cell, isConstant := s.cells[name]; isConstant {
			places, cells = append(places, at), append(cells, cell)
		}
	}
	return func(row []any) []any {
		wide = append(wide[:0], row...)
		for i, at := range places {
			wide = slices.Insert(wide, at, cells[i])
		}
		return wide
	}
}

func (s *widened) Explain(ctx context.Context, query source.Query) (source.Explanation, error) {
	narrowed, _ := s.narrow(query)
	return s.Source.Explain(ctx, narrowed)
}

func (s *widened) Split(ctx context.Context, query source.Query, readers int) ([]source.Range, error) {
	narrowed, ok := s.narrow(query)
	if !ok {
		return nil, nil
	}
	return s.Source.Split(ctx, narrowed, readers)
}

func (s *widened) Read(ctx context.Context, query source.Query, part source.Range, emit func([]any) error) error {
	narrowed, ok := s.narrow(query)
	switch {
	case !ok:
		return nil
	case len(narrowed.Columns) == len(query.Columns):
		return s.Source.Read(ctx, narrowed, part, emit)
	}
	widen := s.widener(query.Columns)
	return s.Source.Read(ctx, narrowed, part, func(row []any) error { return emit(widen(row)) })
}

func (s *widened) Sample(ctx context.Context, query source.Query, limit int) ([][]any, error) {
	narrowed, ok := s.narrow(query)
	if !ok {
		return nil, nil
	}
	rows, err := s.Source.Sample(ctx, narrowed, limit)
	widen := s.widener(query.Columns)
	for i, row := range rows {
		rows[i] = slices.Clone(widen(row))
	}
	return rows, err
}
