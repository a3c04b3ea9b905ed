package mysql

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source/relational"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

const queryField = "source.query"

var queryName = spec.TableName{Table: spec.QueryTable}

// systemDatabases may not be read by a query. They hold passwords, and statistics and statements that quote protected values.
var systemDatabases = wordSet("mysql information_schema performance_schema sys")

func queryFault(format i18n.Format, args ...any) error { return fault.At(queryField, format, args...) }

func notOneSelect() error {
	return relational.AtField(queryField, relational.WrongForm(relational.Query))
}

// CheckQuery validates a source's SELECT as far as is possible without its tables.
func CheckQuery(query string) error {
	_, err := parseQuery(query)
	return err
}

func parseQuery(query string) (ast.Node, error) {
	switch {
	case len(query) > spec.MaxQueryBytes:
		return nil, queryFault("This can be at most %d bytes long.", spec.MaxQueryBytes)
	case !utf8.ValidString(query):
		return nil, queryFault("The query is not valid UTF-8 text.")
	case hasActiveComment(query):
		return nil, queryFault("A query cannot hold a hint or a comment that the server would execute.")
	}
	parsed, err := parseStatement(query + "\n")
	if place, _ := placeOf(err); place != "" {
		return nil, queryFault("The query is not valid SQL near: %s", place)
	}
	switch parsed.(type) {
	case *ast.SelectStmt, *ast.SetOprStmt:
	default:
		return nil, notOneSelect()
	}
	tooDeep := queryFault("A query can be nested at most %d levels deep.", maxFilterDepth)
	if err := checkTree(parsed, checkQueryNode, tooDeep); err != nil {
		return nil, err
	}
	return visitor{leave: bracketRemainder}.walk(parsed), nil
}

// checkQueryNode allows the nodes that a filter may hold, plus the read-only clauses of a SELECT.
func checkQueryNode(node ast.Node) error {
	var with *ast.WithClause
	switch node := node.(type) {
	case *ast.SelectStmt:
		locksRows := node.LockInfo != nil && node.LockInfo.LockType != ast.SelectLockNone
		if node.Kind != ast.SelectStmtKindSelect || node.SelectIntoOpt != nil || locksRows {
			return queryFault("A query must be a plain SELECT, which locks no rows and has no INTO.")
		}
		with = node.With
	case *ast.WithClause:
		with = node
	case *ast.TableName:
		if systemDatabases[node.Schema.L] {
			return queryFault("A query cannot read the server's own database %s.", node.Schema.O)
		}
	case *ast.FuncCallExpr:
		if node.Schema.L == "" && viewFunctions[functionName(node)] {
			return nil
		}
		if err := checkCall(node); err != nil && node.FnName.L != ast.ConvertTz {
			return errNotInQuery(calledName(node))
		}
		return checkCall(node)
	case *ast.SetOprStmt, *ast.SetOprSelectList, *ast.CommonTableExpression, *ast.FieldList, *ast.SelectField,
		*ast.TableRefsClause, *ast.Join, *ast.TableSource, *ast.OnCondition, *ast.GroupByClause, *ast.HavingClause,
		*ast.OrderByClause, *ast.ByItem, *ast.PositionExpr, *ast.Limit, *ast.AggregateFuncExpr,
		*ast.WindowFuncExpr, *ast.WindowSpec, *ast.PartitionByClause, *ast.FrameClause, *ast.FrameBound,
		*ast.SubqueryExpr, *ast.ExistsSubqueryExpr, *ast.CompareSubqueryExpr:
	default:
		if checkNode(node) != nil {
			text, _ := restore(node)
			return errNotInQuery(text)
		}
	}
	// Refuse recursion, because MariaDB cuts a long one short with only a warning, and rows would be lost.
	if with != nil && with.IsRecursive {
		return errNotInQuery("WITH RECURSIVE")
	}
	return nil
}

func errNotInQuery(text string) error {
	return queryFault("A query cannot use %s. It may use joins, subqueries, aggregates and MySQL's functions for text, numbers, dates and JSON.", text)
}

// describeQuery validates and rewrites the job's SELECT, saves the result in s.job.query, and returns the query's columns.
func (s selected) describeQuery(ctx context.Context) (plan.SourceTable, error) {
	table := plan.SourceTable{Name: queryName}
	results, joined, err := s.writeQuery(ctx)
	if err != nil {
		return table, err
	}
	if table.Columns, err = s.describeResult(ctx, queryName, "*", s.job.query.sql); err != nil {
		return table, err
	}
	if len(table.Columns) != len(results) {
		return table, notOneSelect()
	}
	for i, result := range results {
		c := &table.Columns[i]
		c.Name = result.name
		c.Untraced = result.taint&hidden == untraced
		comesFromExcluded := result.taint&excluded != 0 && !plan.IsHidden(s.job.Source, *c)
		c.Protected = result.taint&protected != 0 || comesFromExcluded
		if err := s.job.checkKeysNamed(c.Name, result.tracedColumn); err != nil {
			return table, err
		}
		switch {
		case result.taint&hidden != 0:
		case s.job.rules.In(spec.QueryTable).Of(c.Name).Hidden():
			return table, errHiddenInQuery(c.Name)
		case result.taint&masked != 0 && plan.MaskOf(s.job.Source, c.Name) == "":
			return table, relational.NeedsMask(c.Name)
		}
		c.Origins, c.TextInputs = result.origins, result.text.Inputs(c.Kind, queryName)
	}
	return table, s.keepValues(ctx, joined, table.Columns)
}

func (s selected) writeQuery(ctx context.Context) (results []result, joined []ast.Node, err error) {
	text, err := s.job.Filled(queryField, s.job.Query)
	if err != nil {
		return nil, nil, err
	}
	parsed, err := parseQuery(text)
	if err != nil {
		return nil, nil, err
	}
	r := s.catalog.newTracer(ctx, queryName).newResolver(s.client.connection.Database)
	r.joined = joinedQueries(parsed)
	results = r.keep(r.query(nil, parsed))
	if r.err == nil && r.missing != nil {
		_, err := s.Source.Describe(ctx, *r.missing) // to learn whether the table is missing or forbidden
		r.problem = cmp.Or(err, r.problem)
	}
	if err := cmp.Or(r.err, r.problem); err != nil {
		return nil, nil, s.client.explain(ctx, err, spec.TableName{})
	}
	for _, found := range r.read {
		r.mark(found)
		if err := plan.CheckRulesFollowed(s.job.Source, found.SourceTable); err != nil {
			return nil, nil, err
		}
	}
	for i := range results {
		results[i].text = results[i].text.With(r.text)
	}
	namesInstants := slices.Contains(slices.Collect(maps.Values(r.instants)), true)
	if err := s.zones.chooseClock(ctx, queryName, r.tracer, r.read, namesInstants); err != nil {
		return nil, nil, err
	}
	return results, r.joined, s.restoreQuery(parsed, r)
}

func (s selected) restoreQuery(parsed ast.Node, r *resolver) (err error) {
	if s.job.query.shown, err = restore(parsed); err != nil {
		return err
	}
	if plain, ok := parsed.(*ast.SelectStmt); ok {
		for _, field := range plain.Fields.Fields {
			if isNull(field.Expr) {
				field.Expr = &verbatim{ExprNode: field.Expr, sql: nullText}
			}
		}
	}
	s.job.query.sql, err = inZone(parsed, s.zones.clockOf(queryName), r.isInstant, r.kept...)
	return err
}
