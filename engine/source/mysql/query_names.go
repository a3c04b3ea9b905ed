package mysql

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/maxsync/maxsync/engine/source/sqlsource"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
)

// hidden combines the taints that forbid a query to name a column.
const hidden = protected | untraced | excluded

// resolver resolves each name in a SELECT, to find which table columns each result column comes from.
//
// A job's query may not name an excluded or protected column anywhere, since even a condition on it would reveal its value. The
// query is also rewritten: each field gets an alias, each table gets its database, and * is expanded, with NULL in place of each
// such column.
//
// In a view's definition nothing is refused, and what cannot be resolved is marked untraced. A SELECT in a view has nil results
// if even the number of its columns is unknown.
type resolver struct {
	*tracer
	database string
	// view is the definition of the view being traced, in lower case. It is empty for a job's query.
	view string
	// instants holds the names that refer to TIMESTAMP columns. kept lists the uses of them that need no zone conversion.
	instants map[*ast.ColumnName]bool
	kept     []ast.ExprNode
	// aliases maps a name that refers to an alias in the SELECT list to that alias's expression.
	aliases map[*ast.ColumnName]ast.ExprNode
	// joined lists the parts of the job's query, if it is a plain UNION ALL of several queries.
	joined []ast.Node
	read   []*table
	// text has what any clause reads as text.
	text    sqlsource.TextLineage
	missing *spec.TableName
	problem error
}

func (t *tracer) newResolver(database string) *resolver {
	return &resolver{tracer: t, database: database, instants: map[*ast.ColumnName]bool{}, aliases: map[*ast.ColumnName]ast.ExprNode{}}
}

// result is a column of a table or of a SELECT.
type result struct {
	tracedColumn
	// table is the alias of the table or subquery that the column belongs to.
	table     string
	instant   bool
	invisible bool
	// bare lists the SELECT fields that return this column as an unconverted TIMESTAMP.
	bare []ast.ExprNode
}

// scope holds what the names in one SELECT can refer to.
type scope struct {
	outer   *scope
	common  []commonTable
	columns []result
	// unknown lists the tables read by a view whose columns the user cannot list.
	unknown []unknownTable
	// fields is set in clauses where a name may refer to an alias of the SELECT list. fieldsFirst is set where an alias takes
	// priority over a table's column, as in ORDER BY.
	fields      []result
	fieldsFirst bool
}

// unknownTable is a table whose columns cannot be listed. Its table name is empty if it is a subquery.
type unknownTable struct{ alias, table string }

type commonTable struct {
	name    ast.CIStr
	columns []result
}

func (r *resolver) refuse(err error) {
	if r.view == "" {
		r.problem = cmp.Or(r.problem, err)
	}
}

func errHiddenInQuery(name string) error {
	return queryFault("The column %s is protected or excluded, or comes from one that is, so the query cannot name it.", name)
}

// keep marks the TIMESTAMP columns among results to be read as instants. Other uses are converted to the connection's zone.
func (r *resolver) keep(results []result) []result {
	for _, c := range results {
		r.kept = append(r.kept, c.bare...)
	}
	return results
}

func (r *resolver) isInstant(name *ast.ColumnName) bool {
	field, isAlias := r.aliases[name]
	return r.instants[name] && (!isAlias || slices.Contains(r.kept, field))
}

func (r *resolver) with(outer *scope, with *ast.WithClause) *scope {
	inner := &scope{outer: outer}
	if with == nil {
		return inner
	}
	for _, common := range with.CTEs {
		reading := inner
		if with.IsRecursive {
			reading = &scope{outer: inner, common: []commonTable{{name: common.Name}}}
		}
		columns := renamed(r.keep(r.query(reading, common.Query)), common.ColNameList)
		inner.common = append(inner.common, commonTable{common.Name, columns})
	}
	return inner
}

func renamed(results []result, names []ast.CIStr) []result {
	for i := range min(len(results), len(names)) {
		results[i].name = names[i].O
	}
	return results
}

func (r *resolver) query(outer *scope, node ast.Node) []result {
	switch node := node.(type) {
	case *ast.SubqueryExpr:
		return r.query(outer, node.Query)
	case *ast.SelectStmt:
		return r.selected(r.with(outer, node.With), node)
	case *ast.SetOprStmt:
		return r.union(r.with(outer, node.With), []ast.Node{node.SelectList}, node.OrderBy)
	case *ast.SetOprSelectList:
		return r.union(r.with(outer, node.With), node.Selects, node.OrderBy)
	}
	r.refuse(notOneSelect())
	return nil
}

func (r *resolver) union(f *scope, branches []ast.Node, order *ast.OrderByClause) []result {
	all := r.branch(f, branches[0])
	for _, branch := range branches[1:] {
		results := r.branch(f, branch)
		if r.view != "" && len(results) != len(all) {
			return nil
		}
		for i := range min(len(all), len(results)) { // the server refuses branches that differ in width
			all[i].inherit(results[i].tracedColumn)
			all[i].bare = append(all[i].bare, results[i].bare...)
			all[i].instant = all[i].instant && results[i].instant
			if !all[i].instant {
				all[i].bare = nil
			}
		}
	}
	if order != nil {
		f.columns = all
		r.sorted(f, order.Items)
	}
	return all
}

// branch resolves one part of a UNION. In a plain UNION ALL, each part keeps its TIMESTAMP columns as instants.
func (r *resolver) branch(f *scope, node ast.Node) []result {
	results := r.query(f, node)
	if slices.Contains(r.joined, node) {
		r.keep(results)
	}
	return results
}

func (r *resolver) selected(f *scope, statement *ast.SelectStmt) []result {
	if statement.Fields == nil {
		return nil
	}
	var star []result
	if statement.From != nil {
		star = r.join(f, statement.From.TableRefs)
	}
	results := r.fields(f, statement.Fields, star)
	r.expression(f, statement.Where)
	for i := range statement.WindowSpecs {
		r.expression(f, &statement.WindowSpecs[i])
	}
	f.fields = results
	if statement.GroupBy != nil {
		r.sorted(f, statement.GroupBy.Items)
	}
	f.fieldsFirst = true
	if statement.Having != nil {
		r.expression(f, statement.Having)
	}
	if statement.OrderBy != nil {
		r.sorted(f, statement.OrderBy.Items)
	}
	return results
}

func (r *resolver) sorted(f *scope, items []*ast.ByItem) {
	for _, item := range items {
		r.expression(f, item)
		if bare, ok := unwrap(item.Expr).(*ast.ColumnNameExpr); ok && r.instants[bare.Name] {
			r.kept = append(r.kept, bare)
		}
	}
}

// fields rewrites a SELECT list, and returns its result columns.
func (r *resolver) fields(f *scope, list *ast.FieldList, star []result) (results []result) {
	var fields []*ast.SelectField
	taken := map[string]bool{}
	add := func(expression ast.ExprNode, made result) {
		if len(results) == spec.MaxColumns && r.view == "" {
			r.refuse(queryFault("A SELECT can give at most %d columns.", spec.MaxColumns))
			return
		}
		made.name = takeName(taken, cmp.Or(made.name, fmt.Sprint("column_", len(results)+1)))
		sent := made.name
		if made.taint&hidden != 0 {
			expression, sent, made.instant = ast.NewValueExpr(nil, "", ""), fmt.Sprint("hidden_", len(results)+1), false
		}
		made.bare = nil
		if made.instant {
			made.bare = []ast.ExprNode{unwrap(expression)}
		}
		fields, results = append(fields, &ast.SelectField{Expr: expression, AsName: ast.NewCIStr(sent)}), append(results, made)
	}
	for _, field := range list.Fields {
		if r.problem != nil {
			break
		}
		if field.WildCard != nil {
			if len(f.unknown) > 0 {
				return nil
			}
			for _, c := range r.starred(f, field.WildCard, star) {
				name := &ast.ColumnName{Table: ast.NewCIStr(c.table), Name: ast.NewCIStr(c.name)}
				r.instants[name] = c.instant
				add(&ast.ColumnNameExpr{Name: name}, c)
			}
			continue
		}
		made := result{tracedColumn: r.expression(f, field.Expr)}
		made.name = field.AsName.O
		if bare, ok := unwrap(field.Expr).(*ast.ColumnNameExpr); ok {
			made.name, made.instant = cmp.Or(made.name, bare.Name.Name.O), r.instants[bare.Name]
		}
		add(field.Expr, made)
	}
	list.Fields = fields
	return results
}

func takeName(taken map[string]bool, name string) string {
	free := name
	for i := 2; taken[strings.ToLower(free)]; i++ {
		free = fmt.Sprint(name, "_", i)
	}
	taken[strings.ToLower(free)] = true
	return free
}

// expression checks every name in an expression, and returns the combined lineage of its value. Names in a subquery's WHERE are
// checked too, but are not part of that lineage.
func (r *resolver) expression(f *scope, node ast.Node) (all tracedColumn) {
	if node == nil {
		return all
	}
	all = r.reading(f, node, jsonReads(node))
	r.text = r.text.With(all.text.At())
	return all
}

func (r *resolver) reading(f *scope, node ast.Node, reads map[ast.Node]jsonRead) (all tracedColumn) {
	visitor{enter: func(node ast.Node) bool {
		if r.view != "" && r.hidesOrigin(node) {
			all.taint |= untraced
		}
		switch node := node.(type) {
		case *ast.ColumnName:
			all.inherit(r.column(f, node, reads[node].keys...).usedAs(reads[node]))
		case *ast.AggregateFuncExpr:
			if f.fieldsFirst {
				inside := *f
				inside.fieldsFirst = false
				all.inherit(r.reading(&inside, node, reads))
				return false
			}
		case *ast.ExistsSubqueryExpr:
			r.query(f, node.Sel)
			return false
		case *ast.SubqueryExpr:
			results := r.query(f, node)
			if results == nil {
				all.taint |= untraced
			}
			for _, c := range results {
				all.inherit(r.check(r.narrowed(c.tracedColumn, reads[node].keys)).usedAs(reads[node]))
			}
			return false
		}
		return true
	}}.walk(node)
	return all
}

func (r *resolver) check(c tracedColumn) tracedColumn {
	switch {
	case c.taint&(protected|excluded) != 0:
		r.refuse(errHiddenInQuery(c.name))
	case c.taint&untraced != 0:
		r.refuse(queryFault("MaxSync cannot tell whether %s comes from a protected column. An admin can list it under %s in the connection.", c.name, i18n.Setting("trust")))
	}
	return c
}

// column resolves a name, and checks it against every column that it could mean, since the real meaning depends on the clause.
// keys lists the JSON paths read from the column, or is empty if the whole column is read.
func (r *resolver) column(f *scope, name *ast.ColumnName, keys ...string) (all tracedColumn) {
	var meanings []result
	for at := f; at != nil; at = at.outer {
		for _, c := range at.columns {
			if strings.EqualFold(c.name, name.Name.O) && (name.Table.O == "" || strings.EqualFold(c.table, name.Table.O)) {
				meanings = append(meanings, c)
			}
		}
	}
	at := slices.IndexFunc(f.fields, func(c result) bool { return strings.EqualFold(c.name, name.Name.O) })
	if at >= 0 && name.Table.O == "" {
		if field := f.fields[at]; f.fieldsFirst || len(meanings) == 0 {
			meanings = slices.Insert(meanings, 0, field)
			if field.instant {
				r.aliases[name] = field.bare[0]
			}
		}
	}
	meanings = append(meanings, r.guess(f, name)...)
	if len(meanings) == 0 {
		r.refuse(queryFault("No table of the query has a column %s.", name.OrigColName()))
		return tracedColumn{taint: untraced}
	}
	for _, c := range meanings {
		all.inherit(r.check(r.narrowed(c.tracedColumn, keys)))
	}
	r.instants[name] = meanings[0].instant
	return all
}
