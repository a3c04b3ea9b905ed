// Package shards reads several tables with the same columns as if they were one table.
package shards

import (
	"context"
	"strconv"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/constants"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

type sharded struct {
	source.Source
	shards []source.Source
}

// Open describes the job's shards on its own connection. It returns a source that reads them as one table, and that table's
// columns.
func Open(ctx context.Context, inner source.Source, selection spec.Source) (source.Source, plan.SourceTable, error) {
	s := &sharded{Source: inner}
	var tables []plan.SourceTable
	for i, name := range selection.Tables() {
		if !strings.EqualFold(selection.ConnectionOf(name), selection.Connection) {
			continue
		}
		table, err := inner.Describe(ctx, name)
		if fault.Is(err, fault.NotFound) {
			var problems fault.Fields
			problems.Include(plan.ShardPath(selection, i), err)
			err = problems.Err()
		}
		if err != nil {
			return nil, plan.SourceTable{}, err
		}
		table.Name = name
		cells := map[string]any{}
		if selection.ShardColumn != "" {
			cells[selection.ShardColumn] = []byte(name.ShardValue())
		}
		tables, s.shards = append(tables, table), append(s.shards, constants.Add(inner, table, cells))
	}
	if len(tables) == 1 && selection.ShardColumn == "" {
		return inner, tables[0], nil
	}
	table, err := plan.CombineShards(selection, tables)
	return s, table, err
}

func (s *sharded) Explain(ctx context.Context, query source.Query) (source.Explanation, error) {
	explanation, err := s.shards[0].Explain(ctx, query)
	explanation.Rows *= int64(len(s.shards))
	return explanation, err
}

func (s *sharded) Split(ctx context.Context, query source.Query, readers int) ([]source.Range, error) {
	var all []source.Range
	for i, shard := range s.shards {
		ranges, err := shard.Split(ctx, query, max(readers/len(s.shards), 1))
		if err != nil {
			return nil, err
		}
		for _, part := range ranges {
			all = append(all, source.Range{Bounds: strconv.Itoa(i) + ":" + part.Bounds, Rows: part.Rows})
		}
	}
	return all, nil
}

func (s *sharded) Read(ctx context.Context, query source.Query, part source.Range, emit func([]any) error) error {
	only, bounds, isPart := strings.Cut(part.Bounds, ":")
	for i, shard := range s.shards {
		if isPart && only != strconv.Itoa(i) {
			continue
		}
		if err := shard.Read(ctx, query, source.Range{Bounds: bounds}, emit); err != nil {
			return err
		}
	}
	return nil
}

func (s *sharded) Sample(ctx context.Context, query source.Query, limit int) ([][]any, error) {
	var sample [][]any
	for i := 0; i < len(s.shards) && len(sample) < limit; i++ {
		rows, err := s.shards[i].Sample(ctx, query, limit-len(sample))
		if err != nil {
			return nil, err
		}
		sample = append(sample, rows...)
	}
	return sample, nil
}
