package mysql

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
)

// join adds the tables of a FROM clause to a scope, and returns the columns that * stands for.
func (r *resolver) join(f *scope, node ast.ResultSetNode) []result {
	switch node := node.(type) {
	case *ast.TableSource:
		columns := r.tableSource(f, node)
		f.columns = append(f.columns, columns...)
		return slices.DeleteFunc(columns, func(c result) bool { return c.invisible })
	case *ast.Join:
		left, right := r.join(f, node.Left), r.join(f, node.Right)
		if node.On != nil {
			r.expression(f, node.On)
		}
		for _, name := range node.Using {
			r.column(f, name)
		}
		if len(node.Using) == 0 && !node.NaturalJoin {
			return slices.Concat(left, right)
		}
		return r.coalesced(node, left, right)
	}
	return nil
}

// coalesced returns the columns of a USING or NATURAL join: the common columns once, and then the others.
func (r *resolver) coalesced(join *ast.Join, first, second []result) []result {
	if join.Tp == ast.RightJoin {
		first, second = second, first
	}
	isCommon := func(c result) bool {
		named := func(other result) bool { return strings.EqualFold(other.name, c.name) }
		if join.NaturalJoin {
			return slices.ContainsFunc(first, named) && slices.ContainsFunc(second, named)
		}
		return slices.ContainsFunc(join.Using, func(name *ast.ColumnName) bool { return strings.EqualFold(name.Name.O, c.name) })
	}
	var common, rest []result
	for i, c := range slices.Concat(first, second) {
		if !isCommon(c) {
			rest = append(rest, c)
		} else if r.check(c.tracedColumn); i < len(first) {
			common = append(common, c)
		}
	}
	return append(common, rest...)
}

func (r *resolver) tableSource(f *scope, node *ast.TableSource) (columns []result) {
	alias, table := node.AsName.O, ""
	if name, ok := node.Source.(*ast.TableName); ok {
		columns = r.named(f, name)
		alias, table = cmp.Or(alias, name.Name.O), name.Name.O
	} else {
		// Only a LATERAL subquery can refer to the tables before it in the FROM clause.
		around := &scope{outer: f.outer, common: f.common}
		if node.Lateral {
			around = f
		}
		columns = renamed(r.keep(r.query(around, node.Source)), node.ColumnNames)
	}
	if columns == nil && r.view != "" {
		f.unknown = append(f.unknown, unknownTable{alias, table})
	}
	for i := range columns {
		columns[i].table = alias
	}
	return columns
}

// named returns the columns of a table or common table expression. It rewrites the name in full, so that the server cannot
// resolve it to a different table.
func (r *resolver) named(f *scope, name *ast.TableName) []result {
	for at := f; at != nil && name.Schema.O == ""; at = at.outer {
		if i := slices.IndexFunc(at.common, func(common commonTable) bool { return common.name.L == name.Name.L }); i >= 0 {
			name.Name = at.common[i].name
			return slices.Clone(at.common[i].columns)
		}
	}
	wanted := tableNamed(name, r.database)
	name.Schema = ast.NewCIStr(wanted.Database)
	found := r.fetch(wanted)
	if found == nil || len(found.Columns) == 0 {
		r.missing = cmp.Or(r.missing, &wanted)
		r.refuse(queryFault("MySQL has no table named %s.", wanted))
		return nil
	}
	r.read = append(r.read, found)
	var columns []result
	for i, c := range r.trace(found) {
		if !r.protects && r.view == "" {
			c.taint &^= untraced
		}
		columns = append(columns, result{
			tracedColumn: c.readFrom(wanted),
			instant:      found.Columns[i].Kind == plan.Instant, invisible: slices.Contains(found.invisible, c.name),
		})
	}
	return columns
}

func tableNamed(name *ast.TableName, database string) spec.TableName {
	return spec.TableName{Database: cmp.Or(name.Schema.O, database), Table: name.Name.O}
}

// starred returns the columns that * or t.* stands for.
func (r *resolver) starred(f *scope, star *ast.WildCardField, all []result) []result {
	if star.Table.O != "" {
		isLeftOut := func(c result) bool { return c.invisible || !strings.EqualFold(c.table, star.Table.O) }
		all = slices.DeleteFunc(slices.Clone(f.columns), isLeftOut)
	}
	if len(all) == 0 {
		r.refuse(queryFault("No table of the query has a column %s.", strings.TrimPrefix(star.Table.O+".*", ".")))
	}
	return all
}
