package syntax

import "github.com/maxsync/maxsync/demo/sandbox/internal/value"

// Statement is a *Query or a pointer to one of the statement types below.
type Statement any

// Name is a lower-case name of one to three dotted parts.
type Name []string

// PartitionSpec lists partition columns with their values.
type PartitionSpec []PartitionValue

// PartitionValue is one column of a PARTITION clause. The column of a dynamic partition has no value.
type PartitionValue struct {
	Column, Value string
	Dynamic       bool
}

// ColumnDef declares a column.
type ColumnDef struct {
	Name, Comment string
	Type          value.Type
	NotNull       bool
	Default       *Expr
}

// Set is SET key=value.
type Set struct{ Key, Value string }

// Explain is EXPLAIN before a *Query or an *Insert.
type Explain struct{ Statement Statement }

// CreateSchema is CREATE SCHEMA.
type CreateSchema struct {
	Name        Name
	IfNotExists bool
}

// DropSchema is DROP SCHEMA.
type DropSchema struct {
	Name     Name
	IfExists bool
}

// CreateTable is CREATE TABLE with columns, with LIKE or with AS.
type CreateTable struct {
	Name, Like             Name
	IfNotExists            bool
	Columns, PartitionKeys []ColumnDef
	PrimaryKey             []string
	Comment                string
	Properties             map[string]string
	Lifecycle              *int
	As                     *Query
}

// CreateView is CREATE VIEW.
type CreateView struct {
	Name                   Name
	IfNotExists, OrReplace bool
	Columns                []ColumnDef
	Comment, Text          string
	As                     *Query
}

// Drop is DROP TABLE or DROP VIEW.
type Drop struct {
	Name           Name
	IfExists, View bool
}

// Truncate is TRUNCATE TABLE.
type Truncate struct {
	Name       Name
	Partitions []PartitionSpec
}

// Alter is ALTER TABLE. Only the fields of one kind of change are set.
type Alter struct {
	Name Name
	// Lenient is IF EXISTS or IF NOT EXISTS.
	Lenient                       bool
	AddColumns                    []ColumnDef
	AddPartitions, DropPartitions []PartitionSpec
	RenameTo                      string
	Lifecycle                     *int
	Comment                       *string
	// Column makes RenameTo and Comment apply to a column.
	Column string
}

// Insert is INSERT INTO or INSERT OVERWRITE.
type Insert struct {
	Name      Name
	Overwrite bool
	Partition PartitionSpec
	Columns   []string
	Query     *Query
}

// Variable is a script's statement @name := query. It is empty, because the parser copies the query into the statements that follow.
type Variable struct{}

// Query is a SELECT, a VALUES list, a query in brackets (only Left is set) or a set operation, together with its WITH, ORDER BY and
// LIMIT.
type Query struct {
	With        []CommonTable
	Select      *Select
	Values      [][]*Expr
	Left, Right *Query
	Operator    string
	OrderBy     []Order
	Limit       *int
	Offset      int
}

// CommonTable is one entry of WITH.
type CommonTable struct {
	Name    string
	Columns []string
	Query   *Query
}

// Select is one SELECT block.
type Select struct {
	Distinct               bool
	Items                  []Item
	From                   *Source
	Where, Having, Qualify *Expr
	GroupBy                []*Expr
}

// Item is one entry of a select list.
type Item struct {
	Expr  *Expr
	Alias string
}

// Order is one sort key.
type Order struct {
	Expr                   *Expr
	Descending, NullsFirst bool
}

// Source is a table, a subquery or a join.
type Source struct {
	Table   Name
	Query   *Query
	Alias   string
	Columns []string

	Join        string // INNER, CROSS, LEFT, RIGHT, FULL, SEMI or ANTI
	Left, Right *Source
	On          *Expr
	Using       []string
}

// The values of Expr.Op that are not operators. The comment on each value says which fields of Expr it uses.
const (
	Column  = "column"  // Name
	Star    = "star"    // Name is the qualifier
	Number  = "number"  // Text
	Literal = "literal" // Text of Type
	Call    = "call"    // Text is the function
	Cast    = "cast"    // Args[0] as Type
	Case    = "case"    // Args are pairs of condition and result, then the default
	Scalar  = "scalar"  // Query
	Negate  = "negate"
)

// Expr is an expression.
type Expr struct {
	Op       string
	Text     string
	Name     Name
	Type     value.Type
	Args     []*Expr
	Query    *Query
	Distinct bool
	Over     *Window
}

// Window is an OVER clause. Frame holds only keywords and numbers.
type Window struct {
	PartitionBy []*Expr
	OrderBy     []Order
	Frame       string
}
