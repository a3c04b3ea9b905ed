// Package catalog describes tables and partitions, and holds the service's rules for them.
package catalog

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/maxsync/maxsync/demo/sandbox/internal/value"
)

// DefaultSchema exists in every project.
const DefaultSchema = "default"

// Name is a table's lower-case name within the project.
type Name struct{ Schema, Table string }

// String returns schema.table, or only the table's name in the default schema.
func (n Name) String() string {
	if n.Schema == DefaultSchema {
		return n.Table
	}
	return n.Schema + "." + n.Table
}

// Column is a column of a table or of a result.
type Column struct {
	Name    string
	Type    value.Type
	Comment string `json:",omitempty"`
	NotNull bool   `json:",omitempty"`
	// Default is the column's default value as a DuckDB expression. DefaultText is the same value as the DDL wrote it.
	Default     string `json:",omitempty"`
	DefaultText string `json:",omitempty"`
}

// Types lists the types of columns.
func Types(columns []Column) []value.Type {
	types := make([]value.Type, len(columns))
	for i, column := range columns {
		types[i] = column.Type
	}
	return types
}

// Index finds a column by name, or returns -1.
func Index(columns []Column, name string) int {
	return slices.IndexFunc(columns, func(c Column) bool { return strings.EqualFold(c.Name, name) })
}

// Table is a table or a view. A Table is immutable once its transaction has committed: to change a table, change a Clone.
type Table struct {
	ID                         int64
	Name                       Name
	Comment                    string
	Columns, PartitionKeys     []Column
	Lifecycle                  int
	Transactional              bool
	PrimaryKey                 []string
	Created, Altered, Modified time.Time
	// Buckets is the number of hash buckets. It is set only for a Delta table, which is a table with a primary key.
	Buckets int `json:",omitempty"`
	// DeleteMeta makes the lifecycle drop the table together with its last partition.
	DeleteMeta bool `json:",omitempty"`
	// ViewText is the SELECT of a view, and is empty for a table. ViewHints are the settings under which the view was created.
	ViewText  string
	ViewHints map[string]string
	// Stored says that DuckDB has a table for the rows. That table is created with the first rows, so an empty table costs nothing.
	Stored bool
	// Partitions is keyed by the result of the function Key. An unpartitioned table keeps its totals under the key "".
	Partitions map[string]Partition `json:"-"`
}

// Partition holds the row count, the size and the times of one partition.
type Partition struct {
	Rows int64
	// Bytes is the size of each column.
	Bytes             []int64
	Created, Modified time.Time
	// Version changes whenever the partition's rows change.
	Version int64
	// Deltas are the committed upserts that are not yet applied to the stored rows. Rows and Bytes do not include them.
	Deltas []Delta `json:",omitempty"`
}

// Delta is the file of one committed upsert session, with the number of columns that the table had at the time.
type Delta struct {
	File    string
	Columns int
	Bytes   int64
}

// RecordCount returns the partition's row count, or -1 while upserts that are not yet applied make the count unknown.
func (p Partition) RecordCount() int64 {
	if len(p.Deltas) > 0 {
		return -1
	}
	return p.Rows
}

// Size is the bytes of all columns.
func (p Partition) Size() (size int64) {
	for _, bytes := range p.Bytes {
		size += bytes
	}
	for _, delta := range p.Deltas {
		size += delta.Bytes
	}
	return size
}

// Add adds the row count and the sizes of more rows to the partition's totals.
func (p *Partition) Add(more Partition) {
	sum := make([]int64, max(len(p.Bytes), len(more.Bytes)))
	copy(sum, p.Bytes)
	for i, bytes := range more.Bytes {
		sum[i] += bytes
	}
	p.Rows, p.Bytes, p.Deltas = p.Rows+more.Rows, sum, append(slices.Clip(p.Deltas), more.Deltas...)
}

// Key joins a partition's values with commas, to identify the partition. A partition value cannot contain a comma.
func Key(values []string) string { return strings.Join(values, ",") }

// Values splits a partition's key into the partition's values.
func Values(key string) []string {
	if key == "" {
		return nil
	}
	return strings.Split(key, ",")
}

// Keys lists the partitions in order.
func (t *Table) Keys() []string { return slices.Sorted(maps.Keys(t.Partitions)) }

// Spec writes a partition's key as a=1/b=2.
func (t *Table) Spec(key string) string {
	levels := Values(key)
	for i, v := range levels {
		levels[i] = t.PartitionKeys[i].Name + "=" + v
	}
	return strings.Join(levels, "/")
}

// Partitioned reports whether the table has partition columns.
func (t *Table) Partitioned() bool { return len(t.PartitionKeys) > 0 }

// KeyColumns returns the positions of the primary key's columns.
func (t *Table) KeyColumns() (places []int) {
	for _, name := range t.PrimaryKey {
		places = append(places, Index(t.Columns, name))
	}
	return places
}

// DeltaFiles yields the name of each delta file in the table's partitions. The table may be nil.
func (t *Table) DeltaFiles(yield func(string) bool) {
	if t == nil || len(t.PrimaryKey) == 0 {
		return
	}
	for _, partition := range t.Partitions {
		for _, delta := range partition.Deltas {
			if !yield(delta.File) {
				return
			}
		}
	}
}

// IsView reports whether t is a view.
func (t *Table) IsView() bool { return t.ViewText != "" }

// Storage returns the name of the DuckDB table that holds the rows. Its first column, pt, holds the partition's key. The data columns are
// c0, c1 and so on.
func (t *Table) Storage() string { return fmt.Sprintf("t%d", t.ID) }

// Clone returns a copy that can be changed.
func (t *Table) Clone() *Table {
	clone := *t
	clone.Columns, clone.Partitions = slices.Clone(t.Columns), maps.Clone(t.Partitions)
	return &clone
}
