package plan

import (
	"fmt"
	"slices"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// ShardPath returns the field path of a job's i-th source table for validation errors: source.table, or source.shards[i].
func ShardPath(selection spec.Source, i int) string {
	if len(selection.Shards) == 0 {
		return "source.table"
	}
	return fmt.Sprintf("source.shards[%d]", i)
}

// CombineShards merges the schemas of a job's shards into one, and adds the shard column. It returns an error if the shards'
// columns or keys differ.
func CombineShards(selection spec.Source, tables []SourceTable) (SourceTable, error) {
	whole := tables[0]
	whole.Columns, whole.Inner = slices.Clone(whole.Columns), slices.Clone(whole.Inner)
	inner := map[string]bool{}
	for _, field := range whole.Inner {
		inner[field.Name] = true
	}
	for _, table := range tables[1:] {
		whole.Rows, whole.Bytes = whole.Rows+table.Rows, whole.Bytes+table.Bytes
		if !SameShape(whole, table) {
			return whole, ErrOtherShape(selection, table.Name, whole.Name)
		}
		for _, field := range table.Inner {
			if !inner[field.Name] {
				inner[field.Name], whole.Inner = true, append(whole.Inner, field)
			}
		}
		for c := range whole.Columns {
			other, _ := table.Column(whole.Columns[c].Name)
			whole.Columns[c].Protected = whole.Columns[c].Protected || other.Protected
			whole.Columns[c].Untraced = whole.Columns[c].Untraced || other.Untraced
			whole.Columns[c].Origins = append(slices.Clip(whole.Columns[c].Origins), other.Origins...)
		}
	}
	if selection.ShardColumn == "" {
		return whole, nil
	}
	if _, taken := whole.Column(selection.ShardColumn); taken {
		return whole, fault.At("source.shard_column", "%s already has a column %s. Choose another name.", whole.Name, selection.ShardColumn)
	}
	whole.Columns = append(whole.Columns, SourceColumn{Name: selection.ShardColumn, Type: "text", Kind: Text})
	return whole, nil
}

// ErrOtherShape returns the error for a shard whose columns or key differ from those of the first shard.
func ErrOtherShape(selection spec.Source, shard, first spec.TableName) error {
	path := ShardPath(selection, slices.Index(selection.Shards, shard))
	return fault.At(path, "%s does not have the same columns and key as %s. Shards must be of one shape.", shard, first)
}

// SameShape reports whether two tables have the same key and the same columns, in any order.
func SameShape(a, b SourceTable) bool {
	differs := func(column SourceColumn) bool {
		other, ok := b.Column(column.Name)
		return !ok || other.Kind != column.Kind || other.Precision != column.Precision || other.Scale != column.Scale
	}
	return len(a.Columns) == len(b.Columns) && slices.Equal(a.Key, b.Key) && !slices.ContainsFunc(a.Columns, differs)
}
