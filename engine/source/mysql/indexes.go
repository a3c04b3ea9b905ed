package mysql

import (
	"context"
	"maps"
	"slices"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
)

func (k *catalog) addIndexes(ctx context.Context, name spec.TableName, tables map[string]*table) error {
	if len(tables) == 0 {
		return nil
	}
	// Select all columns, because MySQL and MariaDB use different ones to mark an invisible index.
	rows, err := k.lookUp(ctx, "*", "STATISTICS", name)
	for tableName, rows := range groupBy(rows, "TABLE_NAME", "SEQ_IN_INDEX") {
		if owner := tables[tableName]; owner != nil {
			owner.addIndexes(groupBy(rows, "INDEX_NAME", "SEQ_IN_INDEX"))
		}
	}
	return err
}

func (t *table) addIndexes(indexes map[string][]record) {
	names := slices.Sorted(maps.Keys(indexes))
	if at := slices.Index(names, primaryIndex); at > 0 {
		names = slices.Insert(slices.Delete(names, at, at+1), 0, primaryIndex)
	}
	for _, name := range names {
		parts := indexes[name]
		unique := parts[0].get("NON_UNIQUE") == "0"
		if unique && t.Key == nil {
			t.Key = t.keyColumns(parts)
		}
		if sorted := t.sortedColumns(parts); len(sorted) > 0 {
			t.Indexes = append(t.Indexes, plan.Index{Name: name, Columns: sorted, Unique: unique && len(sorted) == len(parts)})
		}
	}
}

// keyColumns returns nil unless every part of a unique index is a column that cannot be NULL.
func (t *table) keyColumns(parts []record) []string {
	var names []string
	for _, part := range parts {
		c, ok := t.Column(part.get("COLUMN_NAME"))
		if !ok || c.Nullable {
			return nil
		}
		names = append(names, c.Name)
	}
	return names
}

// sortedColumns returns the leading columns by which an index sorts, whole and in one direction.
func (t *table) sortedColumns(parts []record) []string {
	first := parts[0]
	if first.get("INDEX_TYPE") == "HASH" || first.get("INDEX_TYPE") == "FULLTEXT" || first.get("INDEX_TYPE") == "SPATIAL" ||
		first.get("IS_VISIBLE") == "NO" || first.get("IGNORED") == "YES" {
		return nil
	}
	var names []string
	for _, part := range parts {
		c, ok := t.Column(part.get("COLUMN_NAME"))
		if !ok || part.get("SUB_PART") != "" || part.get("COLLATION") != first.get("COLLATION") {
			break
		}
		names = append(names, c.Name)
	}
	return names
}
