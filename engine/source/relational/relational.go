// Package relational is the part of the PostgreSQL and SQL Server readers that the two share. It checks a job's filter, query and
// computed columns against the rules on columns (exclude, mask and protect), and writes the SELECT statements. Each database implements
// Server, which supplies its catalog, column lineage, rows and SQL dialect.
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

// Server is one kind of database server. Every table name that is passed to a Server has its Database set. A Server returns errors of
// package fault, with the database's own message in Detail.
type Server interface {
	Language
	// Relations describes one table or view. If the name has no Table, it describes every table and view that the user may read.
	Relations(ctx context.Context, name spec.TableName, rules policy.Rules) ([]Relation, error)
	// Names lists the tables and views of a database that the user may read.
	Names(ctx context.Context, database string) ([]string, error)
	// Trace finds which columns a user's SQL reads, without running the SQL. It refuses SQL that might write, or whose lineage is
	// unknown.
	Trace(ctx context.Context, fragment Fragment, rules policy.Rules) (Trace, error)
	// Rows runs a statement, calls visit for each row, and returns visit's first error. A row has a cell for each field, in the Go type
	// that plan.SourceKind describes. A row that must be rejected has a source.Origin as an extra last cell. Rows fails if the result's
	// column types differ from the fields' types.
	Rows(ctx context.Context, st Statement, visit func(cells []any) error) error
	// Plan asks the server which indexes it would use for a statement, and how many rows it expects.
	Plan(ctx context.Context, st Statement) (sqlsource.Route, error)
	Now(ctx context.Context, database string) (time.Time, error)
	CloseIdle()
	Close() error
}

// Language writes the parts of a statement in a database's SQL dialect. The parameter named is the SQL that refers to the column: its
// quoted name, or the expression of a computed column.
type Language interface {
	Syntax() sqlsource.Syntax
	Quote(name string) string
	// Value returns the expression that reads a column exactly.
	Value(c plan.SourceColumn, named string) string
	// Literal writes a SQL literal that the server compares exactly with the column. text is the value as source.AppendText writes it.
	Literal(c plan.SourceColumn, text string) (string, error)
	// Mark returns the field to select in order to remember a row's position in a key column. A read resumes from such a position, which
	// MarkLiteral writes as a literal. ordered is false if the server would compare that literal in another order than it sorts the
	// column.
	Mark(c plan.SourceColumn, named string) (field Field, ordered bool)
	MarkLiteral(c plan.SourceColumn, text string) (string, error)
	// Limit makes a SELECT return at most limit rows. If offset is not 0, the SELECT already has an ORDER BY.
	Limit(sql string, limit, offset int64) string
}

// Statement is a SELECT to run.
type Statement struct {
	// Table is what the statement reads.
	Table  spec.TableName
	SQL    string
	Fields []Field
	// ReadTimeout is how long the server may send nothing.
	ReadTimeout time.Duration
}

// Field is one expression in a select list, with the name and type of the column that the expression reads.
type Field struct {
	SQL string
	plan.SourceColumn
}

// Source reads one connection. Its Settings may be changed before its first use.
type Source struct {
	sqlsource.Settings
	server     Server
	connection spec.Connection
	// filters caches each row filter that has been validated, by table and text. So the server is asked about a filter once, and not for
	// every key range.
	filters *sync.Map

	// The following fields are set only on the Source that Select returns.
	job source.Selection
	// query is the job's SELECT, and computed has the expression of each computed column by name. Date parameters are already filled in.
	query    string
	computed map[string]string
	// results are the query's columns, once they are known.
	results    []plan.SourceColumn
	textPassed *sync.Map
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

// rules returns the job's exclude and mask rules together with the connection's protect rules.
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

// from returns the SQL that follows FROM: a table, or the job's query as a subquery. The query is put on lines of its own, because it may
// end in a -- comment.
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
