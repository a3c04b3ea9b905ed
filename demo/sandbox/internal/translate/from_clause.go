package translate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/demo/sandbox/internal/catalog"
	"github.com/maxsync/maxsync/demo/sandbox/internal/refusal"
	"github.com/maxsync/maxsync/demo/sandbox/internal/syntax"
)

// relation is a translated query or FROM clause.
type relation struct {
	sql     string
	columns []column
}

type column struct {
	expr
	name, qualifier string
	// uses lists the stored columns that this column is computed from. levels lists the partition columns that it passes on unchanged.
	uses, levels []use
	// hidden is set for a column that can be found only by a qualified name, such as t.id.
	hidden bool
}

// scope holds the columns that an expression can name.
type scope struct {
	columns []column
	outer   *scope
}

// commonTable is one entry of a WITH clause, with a link to the earlier entries.
type commonTable struct {
	syntax.CommonTable
	earlier *commonTable
}

func (s *scope) find(name syntax.Name) column {
	for ; s != nil; s = s.outer {
		var found []column
		for _, c := range s.columns {
			if c.name == name[len(name)-1] && c.under(name[:len(name)-1]) {
				found = append(found, c)
			}
		}
		if len(found) > 1 {
			fail("%s is ambiguous", strings.Join(name, "."))
		} else if len(found) == 1 {
			return found[0]
		}
	}
	fail("column %s cannot be resolved", strings.Join(name, "."))
	return column{}
}

func (c column) under(qualifier syntax.Name) bool {
	if len(qualifier) == 0 {
		return !c.hidden
	}
	return c.qualifier == qualifier[len(qualifier)-1]
}

func selectList(columns []column) string {
	items := make([]string, len(columns))
	for i, c := range columns {
		items[i] = fmt.Sprintf("%s AS c%d", c.sql, i)
	}
	return strings.Join(items, ", ")
}

// aliased turns a query into a subquery for FROM, with the given alias and column names.
func (t *translator) aliased(query relation, qualifier string, names []string) relation {
	t.aliases++
	columns := renamed(query.columns, names)
	for i := range columns {
		columns[i].sql, columns[i].qualifier = fmt.Sprintf("s%d.c%d", t.aliases, i), qualifier
	}
	return relation{sql: fmt.Sprintf("(%s) s%d", query.sql, t.aliases), columns: columns}
}

func renamed(columns []column, names []string) []column {
	if names != nil && len(names) != len(columns) {
		fail("%d column names are given for %d columns", len(names), len(columns))
	}
	columns = slices.Clone(columns)
	for i, name := range names {
		columns[i].name = name
	}
	return columns
}

func (t *translator) source(source *syntax.Source, where *syntax.Expr, outer *scope) relation {
	switch {
	case source.Join != "":
		return t.join(source, where, outer)
	case source.Query != nil:
		return t.aliased(t.query(source.Query, outer), source.Alias, source.Columns)
	case source.Alias == "":
		return t.aliased(t.named(source.Table), source.Table[len(source.Table)-1], nil)
	}
	return t.aliased(t.named(source.Table), source.Alias, source.Columns)
}

func (t *translator) named(name syntax.Name) relation {
	for entry := t.common; entry != nil && len(name) == 1; entry = entry.earlier {
		if entry.Name == name[0] {
			visible := t.common
			t.common = entry.earlier
			rel := t.query(entry.Query, nil)
			t.common = visible
			return relation{sql: rel.sql, columns: renamed(rel.columns, entry.Columns)}
		}
	}
	table := t.table(name)
	if table.IsView() {
		return t.view(table)
	}
	return t.scan(table)
}

func (t *translator) table(name syntax.Name) *catalog.Table {
	table, err := t.Table(name, t.Hints)
	if err != nil {
		panic(err)
	}
	return table
}

func (t *translator) view(view *catalog.Table) relation {
	statements, err := syntax.Parse(view.ViewText + "\n;")
	if err != nil {
		panic(err)
	}
	if t.viewDepth++; t.viewDepth > maxViewDepth {
		fail("view %s is nested too deeply, or refers to itself", view.Name)
	}
	hints, common := t.Hints, t.common
	t.Hints, t.common = Hints{}, nil
	maps.Copy(t.Hints, view.ViewHints)
	t.Hints["odps.sql.timezone"] = hints.Zone()
	rel := t.query(statements[0].(*syntax.Query), nil)
	t.Hints, t.common, t.viewDepth = hints, common, t.viewDepth-1
	var names []string
	for _, c := range view.Columns {
		names = append(names, c.Name)
	}
	return relation{sql: rel.sql, columns: renamed(rel.columns, names)}
}

func (t *translator) join(join *syntax.Source, where *syntax.Expr, outer *scope) relation {
	left, right := t.source(join.Left, where, outer), t.source(join.Right, where, outer)
	in := &scope{columns: slices.Concat(left.columns, right.columns), outer: outer}
	columns, condition := in.columns, "TRUE"
	switch {
	case join.On != nil:
		condition = t.condition(join.On, in)
		// The ON condition of a join cannot prune a side whose rows are kept even when they do not match.
		if join.Join != "LEFT" && join.Join != "ANTI" && join.Join != "FULL" {
			t.prune(join.On, in, left.columns)
		}
		if join.Join != "RIGHT" && join.Join != "FULL" {
			t.prune(join.On, in, right.columns)
		}
	case join.Using != nil:
		condition, columns = t.using(join.Using, left.columns, right.columns)
	case !t.Hints.On("odps.sql.allow.cartesian") && !equatesColumns(where):
		refusal.Raise(refusal.Cartesian, "cartesian product is not allowed without mapjoin")
	}
	kind := join.Join
	switch kind {
	case "CROSS":
		kind = "INNER"
	case "SEMI", "ANTI":
		columns = left.columns
	}
	return relation{sql: fmt.Sprintf("%s %s JOIN %s ON %s", left.sql, kind, right.sql, condition), columns: columns}
}

// equatesColumns reports whether a WHERE clause can serve as the condition of a join.
func equatesColumns(where *syntax.Expr) bool {
	switch {
	case where == nil:
		return false
	case where.Op == "AND":
		return slices.ContainsFunc(where.Args, equatesColumns)
	}
	return where.Op == "=" && where.Args[0].Op == syntax.Column && where.Args[1].Op == syntax.Column
}

func (t *translator) using(names []string, left, right []column) (condition string, columns []column) {
	var tests []string
	for _, name := range names {
		a, b := (&scope{columns: left}).find(syntax.Name{name}), (&scope{columns: right}).find(syntax.Name{name})
		t.use(slices.Concat(a.uses, b.uses))
		pair := t.comparable([]expr{a.expr, b.expr})
		tests = append(tests, pair[0].sql+" = "+pair[1].sql)
		merged := expr{call("coalesce", sqlOf(pair)...), pair[0].typ}
		columns = append(columns, column{expr: merged, name: name, levels: slices.Concat(a.levels, b.levels)})
	}
	for _, c := range slices.Concat(left, right) {
		c.hidden = c.hidden || slices.Contains(names, c.name)
		columns = append(columns, c)
	}
	return strings.Join(tests, " AND "), columns
}
