package translate

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/maxsync/maxsync/demo/sandbox/internal/refusal"
	"github.com/maxsync/maxsync/demo/sandbox/internal/syntax"
	"github.com/maxsync/maxsync/demo/sandbox/internal/value"
)

const maxUnionInputs = 256

func (t *translator) query(query *syntax.Query, outer *scope) relation {
	defer func(common *commonTable) { t.common = common }(t.common)
	for _, table := range query.With {
		t.common = &commonTable{CommonTable: table, earlier: t.common}
	}
	var rel relation
	switch {
	case query.Select != nil:
		rel = t.selectBlock(query.Select, query.OrderBy, outer)
	case query.OrderBy != nil:
		inner := t.aliased(t.compound(query, outer), "", nil)
		order := t.orderBy(query.OrderBy, inner.columns, nil)
		rel = relation{sql: "SELECT * FROM " + inner.sql + order, columns: inner.columns}
	default:
		rel = t.compound(query, outer)
	}
	if query.Limit != nil {
		rel.sql += fmt.Sprintf(" LIMIT %d OFFSET %d", *query.Limit, query.Offset)
		blockPruning(rel.columns)
	} else if query.OrderBy != nil && !t.Hints.Off("odps.sql.validate.orderby.limit") {
		fail("ORDER BY must be used with a LIMIT clause, please set odps.sql.validate.orderby.limit=false to use it")
	}
	t.spend(rel.sql)
	return rel
}

// blockPruning stops an outer query's conditions from pruning the partitions behind these columns. It is used where filtering the rows
// first would change the result.
func blockPruning(columns []column) {
	for i := range columns {
		columns[i].levels = nil
	}
}

func (t *translator) compound(query *syntax.Query, outer *scope) relation {
	switch {
	case query.Values != nil:
		return t.values(query.Values)
	case query.Right != nil:
		return t.setOperation(query, outer)
	}
	inner := t.query(query.Left, outer)
	return relation{sql: "SELECT * FROM (" + inner.sql + ")", columns: inner.columns}
}

func (t *translator) values(rows [][]*syntax.Expr) relation {
	cells := make([][]string, len(rows))
	columns := make([]column, len(rows[0]))
	for i := range columns {
		var down []expr
		for _, row := range rows {
			if len(row) != len(columns) {
				fail("the rows of VALUES differ in length")
			}
			down = append(down, t.expr(row[i], nil))
		}
		for r, e := range t.unified(down, refusal.ImplicitCast) {
			cells[r] = append(cells[r], e.sql)
			columns[i] = column{expr: expr{fmt.Sprintf("col%d", i), e.typ}, name: fmt.Sprintf("_c%d", i)}
		}
	}
	tuples := make([]string, len(rows))
	for r, row := range cells {
		tuples[r] = call("", row...)
	}
	return relation{sql: "SELECT " + selectList(columns) + " FROM (VALUES " + strings.Join(tuples, ", ") + ")", columns: columns}
}

func (t *translator) setOperation(query *syntax.Query, outer *scope) relation {
	inputs := 1
	for q := query; q.Right != nil; q = q.Left {
		inputs++
	}
	if inputs > maxUnionInputs {
		fail("%s has more than %d inputs", query.Operator, maxUnionInputs)
	}
	left, right := t.aliased(t.query(query.Left, outer), "", nil), t.aliased(t.query(query.Right, outer), "", nil)
	if len(left.columns) != len(right.columns) {
		refusal.Raise(refusal.Union, "the sides have %d and %d columns", len(left.columns), len(right.columns))
	}
	for i := range left.columns {
		a, b := &left.columns[i], &right.columns[i]
		pair := t.unified([]expr{a.expr, b.expr}, refusal.Union)
		if a.typ.Kind != value.Null && b.typ.Kind != value.Null && a.typ.IsText() != b.typ.IsText() {
			refusal.Raise(refusal.Union, "type mismatch for %s: column %d is %s and %s", query.Operator, i+1, a.typ, b.typ)
		}
		a.expr, b.expr = pair[0], pair[1]
		a.uses, a.levels = distinctUses(slices.Concat(a.uses, b.uses)), slices.Concat(a.levels, b.levels)
		if query.Operator != "UNION ALL" {
			t.use(a.uses)
		}
	}
	return relation{columns: left.columns, sql: fmt.Sprintf("SELECT %s FROM %s %s SELECT %s FROM %s",
		selectList(left.columns), left.sql, query.Operator, selectList(right.columns), right.sql)}
}

func (t *translator) selectBlock(block *syntax.Select, order []syntax.Order, outer *scope) relation {
	defer func(windowed bool) { t.windowed = windowed }(t.windowed)
	in, clauses := &scope{outer: outer}, ""
	if block.From != nil {
		from := t.source(block.From, block.Where, outer)
		in.columns, clauses = from.columns, " FROM "+from.sql
	}
	if block.Where != nil {
		clauses += " WHERE " + t.condition(block.Where, in)
		t.prune(block.Where, in, in.columns)
	}
	if block.GroupBy != nil {
		clauses += " GROUP BY " + t.keys(block.GroupBy, in)
	}
	t.windowed = false
	columns := t.items(block, in)
	withAliases := &scope{columns: in.columns, outer: &scope{columns: columns, outer: outer}}
	if block.Having != nil {
		clauses += " HAVING " + t.condition(block.Having, withAliases)
	}
	if block.Qualify != nil {
		clauses += " QUALIFY " + t.condition(block.Qualify, withAliases)
	}
	if t.windowed {
		blockPruning(columns)
	}
	keyword := "SELECT "
	if block.Distinct {
		keyword += "DISTINCT "
	}
	return relation{sql: keyword + selectList(columns) + clauses + t.orderBy(order, columns, in), columns: columns}
}

func (t *translator) items(block *syntax.Select, in *scope) (columns []column) {
	for _, item := range block.Items {
		if item.Expr.Op == syntax.Star {
			columns = append(columns, expand(item.Expr.Name, in)...)
			continue
		}
		c := t.item(item.Expr, in)
		c.name = cmp.Or(item.Alias, c.name, fmt.Sprintf("_c%d", len(columns)))
		columns = append(columns, c)
	}
	for i, c := range columns {
		columns[i].hidden = false
		if block.Distinct {
			t.use(c.uses)
		}
	}
	return columns
}

func expand(qualifier syntax.Name, in *scope) []column {
	columns := slices.DeleteFunc(slices.Clone(in.columns), func(c column) bool { return !c.under(qualifier) })
	if len(columns) == 0 {
		fail("%s cannot be resolved", strings.Join(append(qualifier, "*"), "."))
	}
	return columns
}

// item translates one entry of a select list, and records which stored columns the entry uses. Those columns count as read only if an
// outer query uses the entry.
func (t *translator) item(e *syntax.Expr, in *scope) column {
	if e.Op == syntax.Column {
		return in.find(e.Name)
	}
	defer func(uses *[]use) { t.uses = uses }(t.uses)
	t.uses = new([]use)
	translated := t.expr(e, in)
	return column{expr: translated, uses: distinctUses(*t.uses)}
}

func distinctUses(uses []use) []use {
	seen := map[use]bool{}
	return slices.DeleteFunc(uses, func(u use) bool {
		repeated := seen[u]
		seen[u] = true
		return repeated
	})
}

func (t *translator) keys(keys []*syntax.Expr, in *scope) string {
	translated := t.exprs(keys, in)
	for _, key := range translated {
		checkKey(key.typ)
	}
	return strings.Join(sqlOf(translated), ", ")
}

func checkKey(t value.Type) {
	if t.Kind == value.JSON || t.Kind == value.Complex {
		fail("a value of type %s cannot be compared, grouped or sorted", t)
	}
}

// orderBy translates ORDER BY. A number is the position of an output column. A name is looked up first among the output columns, and then
// among the input columns.
func (t *translator) orderBy(order []syntax.Order, outputs []column, in *scope) string {
	if order == nil {
		return ""
	}
	keys := make([]string, len(order))
	for i, key := range order {
		position, err := strconv.Atoi(key.Expr.Text)
		switch {
		case key.Expr.Op == syntax.Number && err == nil && position >= 1 && position <= len(outputs):
			keys[i] = strconv.Itoa(position)
			t.use(outputs[position-1].uses)
		case !callsAggregate(key.Expr):
			keys[i] = t.keys([]*syntax.Expr{key.Expr}, &scope{columns: outputs, outer: in})
		default:
			keys[i] = t.keys([]*syntax.Expr{key.Expr}, in)
		}
		if key.Descending {
			keys[i] += " DESC"
		}
		if key.NullsFirst {
			keys[i] += " NULLS FIRST"
		}
	}
	return " ORDER BY " + strings.Join(keys, ", ")
}
