// Package plan turns a job, the shapes of its tables and a time into types, DDL, windows and SQL. It does no I/O.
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
	// Type is the source's own name for it, such as "int unsigned".
	Type string     `json:"type"`
	Kind SourceKind `json:"kind"`
	// Precision is the digits of a Decimal. Scale is those after the point, also of a WallClock's or Instant's seconds.
	Precision int    `json:"precision,omitempty"`
	Scale     int    `json:"scale,omitempty"`
	Nullable  bool   `json:"nullable,omitempty"`
	Comment   string `json:"comment,omitempty"`
	// AutoUpdated is set where the server stamps each change itself: ON UPDATE CURRENT_TIMESTAMP.
	AutoUpdated bool `json:"auto_updated,omitempty"`
	// Protected is set if the connection's protect rules name the column, or one that it is computed from.
	Protected bool `json:"protected,omitempty"`
	// Untraced is set if the connection has protect rules, the column's origin is unknown, and no admin has trusted it.
	Untraced bool `json:"untraced,omitempty"`
	// Opaque is set if a view's column may also come from others than its Origins, and no admin has trusted it.
	Opaque bool `json:"opaque,omitempty"`
	// Origins are the columns that a view's or a generated column's values come from, through any number of steps.
	Origins []Origin `json:"origins,omitempty"`
	// Nested is set if the column is declared as JSON, or a file has JSON objects or arrays in it. Rules reach into any
	// text that is JSON, whether or not this is set.
	Nested bool `json:"nested,omitempty"`
	// Placeholders is set if a file has n/a or its like among the column's numbers or dates, and they are not taken for NULL.
	Placeholders bool `json:"-"`
	// Form stands for the settings that decide how the source itself writes the values. If it changes, they are read again.
	Form string `json:"form,omitempty"`
}

// Origin is a column whose values go into another.
type Origin = policy.Origin

// Lineage returns what the rules go by.
func (c SourceColumn) Lineage() policy.Column {
	return policy.Column{Name: c.Name, Origins: c.Origins, Protected: c.Protected || c.Untraced}
}

// Index is an index of a source table over whole columns.
type Index struct {
	Name    string   `json:"name"`
	Columns []string `json:"columns"`
	Unique  bool     `json:"unique,omitempty"`
}

// SourceTable is the shape of a table or view.
type SourceTable struct {
	Name    spec.TableName `json:"name"`
	Comment string         `json:"comment,omitempty"`
	View    bool           `json:"view,omitempty"`
	// Inferred is set if the columns come from a sample, so that rows may hold others.
	Inferred bool `json:"inferred,omitempty"`
	// Unseen is set if no row has shown its columns yet, so that Columns has only those that the job names or adds.
	Unseen bool `json:"unseen,omitempty"`
	// Rows and Bytes are the server's estimates.
	Rows    int64          `json:"rows"`
	Bytes   int64          `json:"bytes"`
	Columns []SourceColumn `json:"columns"`
	// Format is what files show of theirs.
	Format FileFormat `json:"format,omitzero"`
	// Inner has, in a list of collections, the fields that are no columns, for rules to be checked against.
	Inner []SourceColumn `json:"inner,omitempty"`
	// Key is the primary key, or else a unique index over columns that cannot be NULL.
	Key     []string `json:"key,omitempty"`
	Indexes []Index  `json:"indexes,omitempty"`
}

// The Type of a table's Inner fields.
const (
	// InnerField lies inside a column of JSON.
	InnerField = "inner field"
	// StrayField has a name that no column can have.
	StrayField = "stray field"
)

// Fields returns all that a rule can name.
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

// TargetTable is the shape of a MaxCompute table or view.
type TargetTable struct {
	Name string `json:"name"`
	// ID tells the table from an earlier one of the same name.
	ID               string         `json:"id,omitempty"`
	Comment          string         `json:"comment,omitempty"`
	Owner            string         `json:"owner,omitempty"`
	Columns          []TargetColumn `json:"columns"`
	PartitionColumns []TargetColumn `json:"partition_columns,omitempty"`
	// Lifecycle is in days; 0 is none.
	Lifecycle int `json:"lifecycle,omitempty"`
	// Temporary has the lifecycle drop a partitioned table itself, and not only its partitions.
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

// Span is a half-open range of one bare source column. A bound is nil (open), an int64, a string (to compare as the
// column's own type would) or, for an Instant column, a time.Time.
type Span struct {
	Column string `json:"column"`
	From   any    `json:"from,omitempty"`
	To     any    `json:"to,omitempty"`
	// Null makes the span match the rows where the column is NULL, and no others.
	Null bool `json:"null,omitempty"`
}
