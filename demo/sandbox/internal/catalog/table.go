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

// String leaves out the default schema.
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
	// Default is a DuckDB expression, and DefaultText the constant as it was declared.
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

// Table is a table or a view. Once others can see it, it never changes: a change makes a copy.
type Table struct {
	ID                         int64
	Name                       Name
	Comment                    string
	Columns, PartitionKeys     []Column
	Lifecycle                  int
	Transactional              bool
	PrimaryKey                 []string
	Created, Altered, Modified time.Time
	// Buckets is set for a table with a primary key.
	Buckets int `json:",omitempty"`
	// DeleteMeta has the table dropped when its lifecycle takes the last partition.
	DeleteMeta bool `json:",omitempty"`
	// ViewText makes this a view. ViewHints are the settings under which it was written.
	ViewText  string
	ViewHints map[string]string
	// Stored says that DuckDB has a table for the rows. The first rows make it, so empty tables cost nothing.
	Stored bool
	// Partitions is keyed by Key. An unpartitioned table keeps its totals under the key "".
	Partitions map[string]Partition `json:"-"`
}

// Partition holds the totals of a partition's rows.
type Partition struct {
	Rows int64
	// Bytes is the size of each column.
	Bytes             []int64
	Created, Modified time.Time
	// Version changes with the rows.
	Version int64
	// Deltas are the upserts that have yet to be applied to the stored rows, which alone Rows and Bytes count.
	Deltas []Delta `json:",omitempty"`
}

// Delta is the file of one committed upsert, from when the table had so many columns.
type Delta struct {
	File    string
	Columns int
	Bytes   int64
}

// RecordCount is -1 while upserts leave it unknown.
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

// Add counts in more rows.
func (p *Partition) Add(more Partition) {
	sum := make([]int64, max(len(p.Bytes), len(more.Bytes)))
	copy(sum, p.Bytes)
	for i, bytes := range more.Bytes {
		sum[i] += bytes
	}
	p.Rows, p.Bytes, p.Deltas = p.Rows+more.Rows, sum, append(slices.Clip(p.Deltas), more.Deltas...)
}

// Key identifies a partition by its values, which cannot hold a comma.
func Key(values []string) string { return strings.Join(values, ",") }

// Values undoes Key.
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

// KeyColumns gives the places of the primary key's columns.
func (t *Table) KeyColumns() (places []int) {
	for _, name := range t.PrimaryKey {
		places = append(places, Index(t.Columns, name))
	}
	return places
}

// DeltaFiles yields the file of each delta. The table may be nil.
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

// Storage names the DuckDB table. Its columns are pt, which holds the partition's key, then c0, c1 and so on.
func (t *Table) Storage() string { return fmt.Sprintf("t%d", t.ID) }

// Clone returns a copy that can be changed.
func (t *Table) Clone() *Table {
	clone := *t
	clone.Columns, clone.Partitions = slices.Clone(t.Columns), maps.Clone(t.Partitions)
	return &clone
}
