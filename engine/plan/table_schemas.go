// Package plan computes a job's column mapping, DDL, time ranges and SQL from the job, its tables' schemas and a scheduled time. It
// does no I/O.
package plan

import (
	"slices"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
)

// SourceKind is what a source column holds. Each kind names the Go type of its values in a row; NULL is always nil.
type SourceKind string

// The kinds of source column.
const (
	// Integer is int64: every integer that fits one, YEAR, and BIT below 64 bits.
	Integer SourceKind = "integer"
	// Unsigned is BIGINT UNSIGNED and BIT(64): int64, uint64, or []byte of digits.
	Unsigned SourceKind = "unsigned"
	Boolean  SourceKind = "boolean" // bool
	Float    SourceKind = "float"   // float32
	Double   SourceKind = "double"  // float64
	Decimal  SourceKind = "decimal" // []byte of plain decimal text
	Text     SourceKind = "text"    // []byte of UTF-8; also TIME, ENUM, SET and JSON
	Binary   SourceKind = "binary"  // []byte; also geometry
	// Date is []byte of yyyy-mm-dd, where any part may be zero.
	Date SourceKind = "date"
	// WallClock is []byte of yyyy-mm-dd hh:mm:ss[.ffffff], with no zone.
	WallClock SourceKind = "wall_clock"
	// Instant is time.Time, or []byte of a zero date.
	Instant SourceKind = "instant"
)

// SourceColumn is a column of a source table.
type SourceColumn struct {
	Name string `json:"name"`
	// Type is the source's own name for the column's type, such as "int unsigned".
	Type string     `json:"type"`
	Kind SourceKind `json:"kind"`
	// Precision is the total number of digits of a Decimal. Scale is its digits after the point, or a time's digits of fractional
	// seconds.
	Precision int    `json:"precision,omitempty"`
	Scale     int    `json:"scale,omitempty"`
	Nullable  bool   `json:"nullable,omitempty"`
	Comment   string `json:"comment,omitempty"`
	// AutoUpdated is set where the server stamps each change itself: ON UPDATE CURRENT_TIMESTAMP.
	AutoUpdated bool `json:"auto_updated,omitempty"`
	// Serial is set where the server numbers the rows itself, as with AUTO_INCREMENT.
	Serial bool `json:"-"`
	// Protected is set if the connection's protect rules name the column, or one that it is computed from.
	Protected bool `json:"protected,omitempty"`
	// Untraced is set if the connection has protect rules, the column's lineage is unknown, and no admin has trusted it. It is then
	// not read.
	Untraced bool `json:"untraced,omitempty"`
	// Opaque is set if a view column's lineage is incomplete, so that Origins may miss some columns, and no admin has trusted it.
	Opaque bool `json:"opaque,omitempty"`
	// Origins are the columns that a view's or a generated column's values come from, through any number of steps.
	Origins []Origin `json:"origins,omitempty"`
	// TextInputs are the values that SQL reads as text to make this column, so that rules cannot follow the keys of JSON in them.
	TextInputs []TextInput `json:"-"`
	// Nested is set if the column is declared as JSON, or a file has JSON objects or arrays in it. Exclude and mask rules reach into any
	// text that is JSON, whether or not this is set.
	Nested bool `json:"nested,omitempty"`
	// Placeholders is set if a file's number or date column contains placeholders such as n/a, and null_placeholders is off.
	Placeholders bool `json:"-"`
	// Form identifies the settings that determine how the source formats this column's values. When it changes, the values are
	// loaded again.
	Form string `json:"form,omitempty"`
}

// Origin is a column whose values go into another.
type Origin = policy.Origin

// TextInput is a column, or the value at a JSON path such as ".home.city" inside it. Table is empty for the table that the job reads.
type TextInput struct {
	Table        spec.TableName
	Column, Path string
}

// Lineage returns the column's name and origins in the form that package policy matches exclude, mask and protect rules against.
func (c SourceColumn) Lineage() policy.Column {
	return policy.Column{Name: c.Name, Origins: c.Origins, Protected: c.Protected || c.Untraced}
}

// Index is an index of a source table over whole columns.
type Index struct {
	Name    string   `json:"name"`
	Columns []string `json:"columns"`
	Unique  bool     `json:"unique,omitempty"`
}

// SourceTable is the schema of a source table or view.
type SourceTable struct {
	Name    spec.TableName `json:"name"`
	Comment string         `json:"comment,omitempty"`
	View    bool           `json:"view,omitempty"`
	// Inferred is set if the columns come from a sample, so that rows may hold others.
	Inferred bool `json:"inferred,omitempty"`
	// Unseen is set if the source has no rows yet to infer columns from. Columns then holds only the columns that the job names or
	// adds.
	Unseen bool `json:"unseen,omitempty"`
	// Rows and Bytes are the server's estimates.
	Rows    int64          `json:"rows"`
	Bytes   int64          `json:"bytes"`
	Columns []SourceColumn `json:"columns"`
	// Format is the detected file format, for a source that reads files.
	Format FileFormat `json:"format,omitzero"`
	// Inner lists known fields that are not columns, such as keys inside JSON. A migration checks its exclude and mask rules against
	// them too.
	Inner []SourceColumn `json:"inner,omitempty"`
	// Key is the primary key, or else a unique index over columns that cannot be NULL.
	Key     []string `json:"key,omitempty"`
	Indexes []Index  `json:"indexes,omitempty"`
}

// The values of SourceColumn.Type for the entries of SourceTable.Inner.
const (
	// InnerField is a key inside a JSON column.
	InnerField = "inner field"
	// StrayField is a document field that cannot become a column, because its name is empty, has a dot or starts with $.
	StrayField = "stray field"
)

// Fields returns everything that an exclusion or mask can match: the table's columns, and the known fields inside them.
func (t SourceTable) Fields() []SourceColumn { return append(slices.Clip(t.Columns), t.Inner...) }

// Column finds a column by name. An exact match wins over one in another letter case.
func (t SourceTable) Column(name string) (SourceColumn, bool) {
	i := slices.IndexFunc(t.Columns, func(c SourceColumn) bool { return c.Name == name })
	if i < 0 {
		i = slices.IndexFunc(t.Columns, func(c SourceColumn) bool { return strings.EqualFold(c.Name, name) })
	}
	if i < 0 {
		return SourceColumn{}, false
	}
	return t.Columns[i], true
}

// TargetColumn is a column of a MaxCompute table or result.
type TargetColumn struct {
	Name    string     `json:"name"`
	Type    value.Type `json:"type"`
	NotNull bool       `json:"not_null,omitempty"`
	Comment string     `json:"comment,omitempty"`
}

// TargetTable is the schema and metadata of a MaxCompute table or view.
type TargetTable struct {
	Name string `json:"name"`
	// ID distinguishes the table from an earlier, dropped table of the same name.
	ID               string         `json:"id,omitempty"`
	Comment          string         `json:"comment,omitempty"`
	Owner            string         `json:"owner,omitempty"`
	Columns          []TargetColumn `json:"columns"`
	PartitionColumns []TargetColumn `json:"partition_columns,omitempty"`
	// Lifecycle is in days; 0 is none.
	Lifecycle int `json:"lifecycle,omitempty"`
	// Temporary makes MaxCompute drop a partitioned table itself when its lifecycle ends, and not only its partitions.
	Temporary     bool      `json:"-"`
	View          bool      `json:"view,omitempty"`
	ViewText      string    `json:"view_text,omitempty"`
	External      bool      `json:"external,omitempty"`
	Transactional bool      `json:"transactional,omitempty"`
	PrimaryKey    []string  `json:"primary_key,omitempty"`
	Buckets       int       `json:"buckets,omitempty"`
	Bytes         int64     `json:"bytes,omitempty"`
	Created       time.Time `json:"created,omitzero"`
	Modified      time.Time `json:"modified,omitzero"`
}

// ColumnIndex finds a column by name, ignoring case as MaxCompute does. It returns -1 if there is none.
func (t TargetTable) ColumnIndex(name string) int {
	return slices.IndexFunc(t.Columns, func(c TargetColumn) bool { return strings.EqualFold(c.Name, name) })
}

// Span is a range [From, To) of one source column, for a WHERE clause. A bound is nil (unbounded), an int64, a string that the
// source compares in the column's own type, or a time.Time for an Instant column.
type Span struct {
	Column string `json:"column"`
	From   any    `json:"from,omitempty"`
	To     any    `json:"to,omitempty"`
	// Null makes the span match the rows where the column is NULL, and no others.
	Null bool `json:"null,omitempty"`
}
