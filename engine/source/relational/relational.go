// Package relational is a source for a SQL server that has schemas, and that can itself say where a statement's values
// come from. It holds a job's filter, query and computed columns to the rules, and writes the statements. A Server gives
// the catalog, the lineage, the rows and the spelling.
package relational

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/sqlsource"
	"github.com/maxsync/maxsync/engine/spec"
)

// Server is one kind of database server. The names that it is given have their Database. Its errors are those of package
// fault, with the server's own words in Detail.
type Server interface {
	Language
	// Relations describes one table or view, or all that the user may read if the name has no Table.
	Relations(ctx context.Context, name spec.TableName, rules policy.Rules) ([]Relation, error)
	// Names lists what Relations would describe.
	Names(ctx context.Context, database string) ([]string, error)
	// Trace refuses a person's SQL unless it can show that the SQL only reads, and what it reads. It runs none of it.
	Trace(ctx context.Context, fragment Fragment, rules policy.Rules) (Trace, error)
	// Rows calls visit with a cell for each field, as plan.SourceKind describes them, and returns visit's first error. A
	// source.Origin that rejects the row may follow them. Rows refuses a result whose types are not those of the fields.
	Rows(ctx context.Context, st Statement, visit func(cells []any) error) error
	// Plan says how the server would find a statement's rows.
	Plan(ctx context.Context, st Statement) (sqlsource.Route, error)
	Now(ctx context.Context, database string) (time.Time, error)
	CloseIdle()
	Close() error
}

// Language spells the parts of a statement. Where a method takes named, that is the SQL which stands for the column.
type Language interface {
	Syntax() sqlsource.Syntax
	Quote(name string) string
	// Value returns the expression that reads a column exactly.
	Value(c plan.SourceColumn, named string) string
	// Literal writes a value, given as source.AppendText does, so that the server compares it exactly.
	Literal(c plan.SourceColumn, text string) (string, error)
	// Mark returns the field that gives a row's place in the column's order, which MarkLiteral writes back. ordered is
	// false if the server would not compare that literal as it sorts.
	Mark(c plan.SourceColumn, named string) (field Field, ordered bool)
	MarkLiteral(c plan.SourceColumn, text string) (string, error)
	// Limit makes a SELECT give at most some rows. One with an offset has an ORDER BY.
	Limit(sql string, limit, offset int64) string
}

// Statement is a SELECT to run.
type Statement struct {
	// Table is what the statement reads.
	Table  spec.TableName
	SQL    string
	Fields []Field
	// Patience is how long the server may be silent.
	Patience time.Duration
}

// Field is an expression of a SELECT, with the column that it reads.
type Field struct {
	SQL string
	plan.SourceColumn
}

// Source reads one connection. Its Settings may be changed before its first use.
type Source struct {
	sqlsource.Settings
	server     Server
	connection spec.Connection
	// filters holds each condition that has passed, by table and text, so that the server is asked once for all ranges.
	filters *sync.Map

	// The rest is set on the Source that Select returns.
	job source.Selection
	// query is the job's SELECT, and computed has its expressions by name. Their parameters are filled in.
	query    string
	computed map[string]string
	// results are the query's columns, once they are known.
	results []plan.SourceColumn
}

var _ interface {
	source.Source
	source.Selector
	source.Lister
	source.Pooled
} = (*Source)(nil)

// New returns a source that reads through a server.
func New(server Server, connection spec.Connection) *Source {
	return &Source{Settings: sqlsource.DefaultSettings(), server: server, connection: connection, filters: &sync.Map{}}
}

// Close implements source.Source.
func (s *Source) Close() error { return s.server.Close() }

// CloseIdle implements source.Pooled.
func (s *Source) CloseIdle() { s.server.CloseIdle() }

// Now implements source.Source.
func (s *Source) Now(ctx context.Context) (time.Time, error) {
	return s.server.Now(ctx, s.connection.Database)
}

// rules returns the job's and the connection's.
func (s *Source) rules() policy.Rules { return policy.For(s.job.Source).With(s.connection) }

func (s *Source) located(name spec.TableName) spec.TableName {
	return spec.TableName{Database: cmp.Or(name.Database, s.connection.Database), Table: name.Table}
}

// Names implements source.Lister.
func (s *Source) Names(ctx context.Context, database string) ([]spec.TableName, error) {
	tables, err := s.server.Names(ctx, cmp.Or(database, s.connection.Database))
	slices.Sort(tables)
	names := make([]spec.TableName, len(tables))
	for i, table := range tables {
		names[i] = spec.TableName{Database: database, Table: table}
	}
	return names, err
}

// Tables implements source.Source.
func (s *Source) Tables(ctx context.Context, database string) ([]plan.SourceTable, error) {
	relations, err := s.server.Relations(ctx, s.located(spec.TableName{Database: database}), s.rules())
	tables := make([]plan.SourceTable, len(relations))
	for i, r := range relations {
		tables[i] = s.marked(r, spec.TableName{Database: database, Table: r.Name.Table})
	}
	slices.SortFunc(tables, func(a, b plan.SourceTable) int { return strings.Compare(a.Name.Table, b.Name.Table) })
	return tables, err
}

// Describe implements source.Source.
func (s *Source) Describe(ctx context.Context, name spec.TableName) (plan.SourceTable, error) {
	if name.Table == "" {
		return plan.SourceTable{}, NoTable(name)
	}
	relations, err := s.server.Relations(ctx, s.located(name), s.rules())
	if err != nil {
		return plan.SourceTable{}, err
	}
	if len(relations) == 0 {
		return plan.SourceTable{}, NoTable(s.located(name))
	}
	return s.marked(relations[0], name), nil
}

// QuoteTable writes a table's name, with its schema if it has one.
func QuoteTable(language Language, name string) string {
	schema, table := spec.SplitSchema(name)
	if schema == "" {
		return language.Quote(table)
	}
	return language.Quote(schema) + "." + language.Quote(table)
}

// from is what follows FROM. The job's query has lines of its own, since it may end in a comment.
func (s *Source) from(name spec.TableName) string {
	if s.query == "" {
		return QuoteTable(s.server, name.Table)
	}
	from := "(\n" + s.query + "\n) AS " + s.server.Quote(spec.QueryTable)
	if len(s.results) == 0 {
		return from
	}
	return from + " (" + plan.JoinEach(s.results, ", ", func(c plan.SourceColumn) string { return s.server.Quote(c.Name) }) + ")"
}
