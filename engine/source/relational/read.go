package relational

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/sqlsource"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// maxIndexName is how many characters of a table's or a column's name go into the name of a suggested index. PostgreSQL cuts a name at 63
// bytes.
const maxIndexName = 20

// Split implements source.Source.
func (s *Source) Split(ctx context.Context, query source.Query, readers int) ([]source.Range, error) {
	q, err := s.checked(ctx, query, false)
	if err != nil {
		return nil, err
	}
	return q.Split(ctx, readers)
}

// Read implements source.Source.
func (s *Source) Read(ctx context.Context, query source.Query, part source.Range, emit func(row []any) error) error {
	q, err := s.checked(ctx, query, false)
	if err != nil {
		return err
	}
	return q.Read(ctx, part, emit)
}

// Sample implements source.Source.
func (s *Source) Sample(ctx context.Context, query source.Query, limit int) ([][]any, error) {
	q, err := s.checked(ctx, query, true)
	if err != nil {
		return nil, err
	}
	return q.Sample(ctx, limit)
}

// checked validates a query, and checks its text inputs.
func (s *Source) checked(ctx context.Context, query source.Query, isSample bool) (*sqlsource.Query, error) {
	q, err := s.selection(ctx, query)
	if err != nil {
		return nil, err
	}
	plain := *s
	plain.query, plain.computed = "", nil
	tables := sqlsource.Tables{Quote: s.server.Quote, Own: s.open, Other: plain.open, Passed: s.textPassed}
	tables.Describe = func(ctx context.Context, name spec.TableName) (plan.SourceTable, error) {
		return plain.Describe(ctx, spec.TableName{Database: query.Table.Name.Database, Table: name.Table})
	}
	return q.shared(), q.text.Before(ctx, tables, isSample)
}

func (s *Source) open(ctx context.Context, query source.Query) (*sqlsource.Query, error) {
	q, err := s.selection(ctx, query)
	if err != nil {
		return nil, err
	}
	return q.shared(), nil
}

// Explain implements source.Source.
func (s *Source) Explain(ctx context.Context, query source.Query) (source.Explanation, error) {
	q, err := s.selection(ctx, query)
	if err != nil {
		return source.Explanation{}, err
	}
	first, err := q.shared().FirstBatch()
	if err != nil {
		return source.Explanation{}, err
	}
	st, _, err := q.statement(first)
	if err != nil {
		return source.Explanation{}, err
	}
	route, err := q.plan(ctx, st)
	explanation := source.Explanation{Statement: st.SQL, Rows: route.Matched, Index: strings.Join(route.Indexes, ", ")}
	if len(route.Indexes) == 0 && len(q.Spans) > 0 && !q.Table.View && s.query == "" {
		explanation.Advice = q.advice(q.conditions[0].columns)
	}
	return explanation, err
}

// advice returns a CREATE INDEX statement for each of the named columns that no index starts with.
func (q *selection) advice(names []string) string {
	var statements []string
	for _, name := range names {
		isIndexed := slices.ContainsFunc(q.Table.Indexes, func(index plan.Index) bool { return index.Columns[0] == name })
		if isIndexed || q.source.computed[name] != "" {
			continue
		}
		index := fmt.Sprintf("idx_%.*s_%.*s", maxIndexName, q.Table.Name.Table, maxIndexName, name)
		statements = append(statements, fmt.Sprintf("CREATE INDEX %s ON %s (%s);",
			q.source.server.Quote(strings.ReplaceAll(index, ".", "_")), q.source.from(q.Table.Name), q.source.server.Quote(name)))
	}
	return strings.Join(statements, "\n")
}

func (q *selection) shared() *sqlsource.Query {
	return &sqlsource.Query{Query: q.Query, Settings: q.source.Settings, Syntax: q.source.server.Syntax(), Dialect: q}
}

// Column implements sqlsource.Dialect.
func (q *selection) Column(name string) (sqlsource.Column, error) {
	c, err := q.source.column(q.Query, name)
	if err != nil {
		return sqlsource.Column{}, err
	}
	q.keys[c.Name] = c
	_, ordered := q.source.server.Mark(c.SourceColumn, c.named)
	return sqlsource.Column{Name: c.Name, SQL: c.named, Ordered: ordered, Integer: c.Kind == plan.Integer}, nil
}

// Value implements sqlsource.Binder.
func (q *selection) Value(key sqlsource.Column, text string) (string, error) {
	return q.source.server.Literal(q.keys[key.Name].SourceColumn, text)
}

// Mark implements sqlsource.Binder.
func (q *selection) Mark(key sqlsource.Column, text []byte) (string, error) {
	return q.source.server.MarkLiteral(q.keys[key.Name].SourceColumn, string(text))
}

// statement writes the SELECT that sqlsource asks for. marksAt gives the position in the select list of each key column in asked.Marks.
func (q *selection) statement(asked sqlsource.Select) (st Statement, marksAt []int, err error) {
	server := q.source.server
	st = Statement{Table: q.source.located(q.Table.Name), ReadTimeout: asked.ReadTimeout}
	if asked.Values {
		for _, c := range q.columns {
			st.Fields = append(st.Fields, Field{server.Value(c.SourceColumn, c.named), c.SourceColumn})
		}
	}
	for _, key := range asked.Marks {
		mark, _ := server.Mark(q.keys[key.Name].SourceColumn, key.SQL)
		at := slices.IndexFunc(st.Fields, func(field Field) bool { return field.SQL == mark.SQL })
		if at < 0 {
			at, st.Fields = len(st.Fields), append(st.Fields, mark)
		}
		marksAt = append(marksAt, at)
	}
	if len(st.Fields) == 0 {
		st.Fields = []Field{{"1", plan.SourceColumn{Kind: plan.Integer}}}
	}
	where, err := q.where(asked)
	st.SQL = "SELECT " + q.selectList(st.Fields) + "\nFROM " + q.source.from(q.Table.Name) + where
	if order := asked.OrderBy(); order != "" {
		st.SQL += "\nORDER BY " + order
	}
	if asked.Limit > 0 {
		st.SQL = server.Limit(st.SQL, asked.Limit, asked.Offset)
	}
	return st, marksAt, err
}

// selectList writes the select list, and gives each expression an alias such as "#1" that differs from the table's columns. Without an
// alias, a server may name a cast after its column, and ORDER BY would then sort by the cast, which has no index. A column that is
// selected twice also gets an alias, or ORDER BY would be ambiguous.
func (q *selection) selectList(fields []Field) string {
	list := make([]string, len(fields))
	for i, field := range fields {
		list[i] = field.SQL
		if field.SQL != q.source.server.Quote(field.Name) || slices.Contains(list[:i], field.SQL) {
			list[i] += " AS " + q.source.server.Quote(fmt.Sprint("#", i+1))
		}
	}
	return strings.Join(list, ", ")
}

func (q *selection) where(asked sqlsource.Select) (string, error) {
	terms, err := asked.Conditions(q)
	isOffIndex := func(name string) bool {
		return !slices.ContainsFunc(asked.Marks, func(key sqlsource.Column) bool { return key.Name == name })
	}
	for _, c := range q.conditions {
		isOnIndex := len(c.columns) > 0 && !slices.ContainsFunc(c.columns, isOffIndex)
		if !asked.Seek || isOnIndex {
			terms = append(terms, c.sql)
		}
	}
	if len(terms) == 0 {
		return "", err
	}
	return "\nWHERE " + strings.Join(terms, "\n  AND "), err
}

// Route implements sqlsource.Dialect.
func (q *selection) Route(ctx context.Context, asked sqlsource.Select) (sqlsource.Route, error) {
	if len(q.conditions)+len(q.Keys) == 0 {
		return sqlsource.Route{Examined: q.Table.Rows, Matched: q.Table.Rows}, nil
	}
	st, _, err := q.statement(asked)
	if err != nil {
		return sqlsource.Route{}, err
	}
	return q.plan(ctx, st)
}

func (q *selection) plan(ctx context.Context, st Statement) (sqlsource.Route, error) {
	route, err := q.source.server.Plan(ctx, st)
	route.Examined = route.Matched
	if len(route.Indexes) == 0 {
		route.Examined = max(route.Matched, q.Table.Rows)
	}
	return route, q.withheld(err)
}

// withheld removes the server's own message from an error if the message might quote an excluded or masked value.
func (q *selection) withheld(err error) error {
	if problem := fault.From(err); problem != nil && problem.Code != "" {
		return source.Withheld(problem, q.source.rules())
	}
	return err
}

// Run implements sqlsource.Dialect.
func (q *selection) Run(ctx context.Context, asked sqlsource.Select, visit func(row, marks []any) error) error {
	st, marksAt, err := q.statement(asked)
	if err != nil {
		return err
	}
	width, marks := 0, make([]any, len(marksAt))
	var json sqlsource.JSONFilters
	if asked.Values {
		width, json = len(q.Columns), q.text.Filters(q.source.job.NewMasker)
	}
	return q.withheld(q.source.server.Rows(ctx, st, func(cells []any) error {
		for i, at := range marksAt {
			marks[i] = cells[at]
		}
		if err := json.Apply(cells); err != nil {
			return err
		}
		if len(cells) > len(st.Fields) {
			return visit(append(cells[:width:width], cells[len(st.Fields)]), marks)
		}
		return visit(cells[:width:width], marks)
	}))
}
