package postgres

import (
	"slices"

	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/source/relational"
)

// The kinds of entry in a query's range table, as the server numbers them.
const (
	rangeRelation = 0
	rangeSubquery = 1
	rangeJoin     = 2
	rangeCTE      = 6
)

// maxSteps limits the work of tracing one parse tree, which nested recursive queries could otherwise make endless.
const maxSteps = 2_000_000

type flow = relational.Flow

func merged(flows []flow) flow { return flow{}.With(flows...) }

// result is the lineage of a query.
type result struct {
	columns []flow
	// uses is the lineage of the values that the query filters, joins, groups, sorts or computes with.
	uses flow
}

// scope is one level of a query.
type scope struct {
	outer *scope
	// ranges holds the columns of each entry of the range table, and ctes those of each WITH query.
	ranges [][]flow
	ctes   map[string][]flow
	uses   flow
}

func (s *scope) up(levels int) *scope {
	for ; levels > 0 && s != nil; levels-- {
		s = s.outer
	}
	return s
}

// tracer computes column lineage through parse trees, views and generated columns. It uses only the catalog already loaded.
type tracer struct {
	*catalog
	rules  policy.Rules
	traced map[*relation][]flow
	steps  int
	// own is the range table entry for the job's table, when a filter or computed column is traced. ownColumns is that table's
	// lineage.
	own        *node
	ownColumns []flow
}

func (c *catalog) newTracer(rules policy.Rules) *tracer {
	return &tracer{catalog: c, rules: rules, traced: map[*relation][]flow{}}
}

// columnsOf returns the lineage of each column of a relation, indexed by attnum minus one. A column is not listed as its own
// origin.
func (t *tracer) columnsOf(r *relation) []flow {
	if done, ok := t.traced[r]; ok {
		return done
	}
	columns := make([]flow, len(r.attributes))
	for i := range columns {
		columns[i].Opaque = r.View // stays set if the view reads itself
	}
	t.traced[r] = columns
	if r.definition != nil {
		outer := t.steps
		t.steps = 0
		copy(columns, t.query(nil, r.definition).columns)
		t.steps = outer
	}
	for i, a := range r.attributes {
		columns[i].Nested = columns[i].Nested || a.Nested
		for _, parent := range r.parents {
			columns[i] = columns[i].With(relational.From(parent, a.Name))
		}
		isProtected := func(child string) bool { return t.rules.In(child).Of(a.Name).Protected }
		isProtectedInChild := !t.rules.Empty() && slices.ContainsFunc(r.children, isProtected)
		columns[i].Protected = columns[i].Protected || isProtectedInChild
	}
	for i, a := range r.attributes {
		if a.generated != nil {
			columns[i] = columns[i].With(t.expression(&scope{ranges: [][]flow{r.named(columns)}}, a.generated))
		}
		columns[i].Opaque = (columns[i].Opaque || columns[i].Unkeyed) && !t.rules.In(r.Name.Table).Trusts(a.Name)
		columns[i].Unkeyed = false
	}
	return columns
}

// named returns a relation's columns as a query sees them: each with itself added to its origins.
func (r *relation) named(columns []flow) []flow {
	named := make([]flow, len(columns))
	for i, a := range r.attributes {
		if a.Name != "" { // a dropped column has no name
			named[i] = columns[i].Named(r.Name.Table, a.Name)
			named[i].Opaque = named[i].Opaque || r.system
		}
	}
	return named
}

func (t *tracer) query(outer *scope, query *node) result {
	s := &scope{outer: outer, ctes: map[string][]flow{}}
	for _, cte := range query.list("cteList") {
		t.addCTE(s, cte)
	}
	for _, entry := range query.list("rtable") {
		s.ranges = append(s.ranges, t.rangeColumns(s, entry))
	}
	for _, clause := range []string{"jointree", "havingQual", "windowClause", "limitOffset", "limitCount"} {
		s.uses = s.uses.With(t.expression(s, query.get(clause)))
	}
	var columns []flow
	combined := t.combine(s, query.get("setOperations"))
	for i, target := range query.list("targetList") {
		column := t.expression(s, target.get("expr"))
		if i < len(combined) {
			column = combined[i] // the target list refers only to the first query of a UNION
		}
		if !target.get("expr").is("VAR") || target.number("ressortgroupref") != 0 {
			s.uses = s.uses.With(column)
		}
		if !target.flag("resjunk") {
			columns = append(columns, column)
		}
	}
	return result{columns: columns, uses: s.uses}
}

// addCTE traces a WITH query. For a recursive one, it repeats until the columns' lineage stops growing.
func (t *tracer) addCTE(s *scope, cte *node) {
	name := cte.text("ctename")
	columns := make([]flow, len(cte.list("ctecolnames")))
	s.ctes[name] = columns
	for round, growing := 0, true; growing; round++ {
		found := t.query(s, cte.get("ctequery"))
		s.uses, growing = s.uses.With(found.uses), false
		for i, before := range columns {
			if i >= len(found.columns) { // SEARCH and CYCLE add columns that are made from the others
				found.columns = append(found.columns, merged(found.columns))
			}
			after := before.With(found.columns[i])
			growing = growing || len(after.Origins) != len(before.Origins) || after.Opaque != before.Opaque
			columns[i] = after
		}
		// The recursion reads ever deeper JSON keys, so the keys cannot be listed.
		if growing && round > len(columns) {
			s.uses.Unkeyed = true
			for i := range columns {
				columns[i].Unkeyed = true
			}
		}
		growing = growing && cte.flag("cterecursive") && round <= len(columns)
	}
}

// combine returns the columns of a UNION, INTERSECT or EXCEPT.
func (t *tracer) combine(s *scope, operation *node) []flow {
	if at := operation.number("rtindex"); operation.is("RANGETBLREF") && at > 0 && at <= len(s.ranges) {
		return slices.Clone(s.ranges[at-1])
	}
	if operation == nil {
		return nil
	}
	columns, others := t.combine(s, operation.get("larg")), t.combine(s, operation.get("rarg"))
	for i := range min(len(columns), len(others)) {
		columns[i] = columns[i].With(others[i])
	}
	if operation.get("groupClauses") != nil { // every set operation but UNION ALL compares whole rows
		s.uses = s.uses.With(merged(columns))
	}
	return columns
}

func (t *tracer) rangeColumns(s *scope, entry *node) []flow {
	if entry == t.own {
		return t.ownColumns
	}
	switch entry.number("rtekind") {
	case rangeRelation:
		s.uses = s.uses.With(t.expression(s, entry.get("tablesample")))
		if r := t.relations[entry.number("relid")]; r != nil {
			return r.named(t.columnsOf(r))
		}
		return nil
	case rangeSubquery:
		found := t.query(s, entry.get("subquery"))
		s.uses = s.uses.With(found.uses)
		return found.columns
	case rangeJoin:
		return t.each(s, entry.list("joinaliasvars"))
	case rangeCTE:
		if owner := s.up(entry.number("ctelevelsup")); owner != nil {
			return owner.ctes[entry.text("ctename")]
		}
		return nil
	}
	if grouped := entry.get("groupexprs"); grouped != nil { // since PostgreSQL 18
		return t.each(s, grouped.items)
	}
	// For a function, VALUES or an unknown kind of entry, assume that each column comes from everything in the entry.
	all := merged(t.each(s, entry.items)).Changed()
	s.uses = s.uses.With(all)
	return slices.Repeat([]flow{all}, len(entry.get("eref").list("colnames")))
}

func (t *tracer) each(s *scope, nodes []*node) []flow {
	flows := make([]flow, len(nodes))
	for i, n := range nodes {
		flows[i] = t.expression(s, n)
	}
	return flows
}

// expression returns the lineage of an expression. A node of an unknown kind is assumed to come from everything inside it.
func (t *tracer) expression(s *scope, n *node) flow {
	if n == nil || len(n.items) == 0 {
		return flow{}
	}
	t.steps++
	if t.steps > maxSteps {
		return flow{Opaque: true}
	}
	switch n.tag {
	case "VAR":
		return s.up(n.number("varlevelsup")).column(n.number("varno"), n.number("varattno"))
	case "SUBLINK":
		return t.subquery(s, n)
	case "SUBSCRIPTINGREF":
		if keys, known := keysOfEach(n.list("refupperindexpr")); known && n.get("reflowerindexpr") == nil {
			return t.expression(s, n.get("refexpr")).At(keys)
		}
	}
	if n.function() != 0 {
		return t.call(s, n)
	}
	all := merged(t.each(s, n.items))
	switch n.tag {
	case "", "TARGETENTRY", "RELABELTYPE", "COERCETODOMAIN", "COALESCEEXPR", "CASEWHEN":
	case "COERCEVIAIO":
		all.Nested = all.Nested || isJSON(n.number("resulttype"))
	// CASE x WHEN … may compare a whole JSON value.
	case "CASEEXPR":
		all.Unkeyed = all.Unkeyed || t.expression(s, n.get("arg")).Nested
	case "NULLTEST":
		all.Nested, all.Text = false, all.Text.At()
	default:
		all = all.Changed()
	}
	return all
}

func (s *scope) column(entry, number int) flow {
	switch {
	case s == nil || entry < 1 || entry > len(s.ranges) || number > len(s.ranges[entry-1]):
		return flow{Opaque: true}
	case number < 0: // a system column, such as ctid
		return flow{}
	case number == 0:
		return merged(s.ranges[entry-1]).Changed() // the whole row
	}
	return s.ranges[entry-1][number-1]
}

func (t *tracer) subquery(s *scope, link *node) flow {
	const exists, scalar = 0, 4
	found := t.query(s, link.get("subselect"))
	found.uses.Nested = false
	all := found.uses.With(t.expression(s, link.get("testexpr")))
	switch link.number("subLinkType") {
	case exists:
		return all
	case scalar:
		return all.With(merged(found.columns))
	}
	return all.With(merged(found.columns)).Changed()
}

func (t *tracer) call(s *scope, n *node) flow {
	called, arguments := t.functions[n.function()], n.list("args")
	if called.isPure() && keyReaders.MatchString(called.name) && len(arguments) > 0 {
		keys, known := keysOfEach(arguments[1:])
		if !known {
			all := merged(t.each(s, arguments))
			all.Unkeyed = true
			return all
		}
		inside := t.expression(s, arguments[0]).At(keys)
		inside.Nested = isJSON(max(n.number("opresulttype"), n.number("funcresulttype")))
		return inside
	}
	all := merged(t.each(s, n.items))
	all.Opaque = all.Opaque || !called.isPure()
	all.Nested = all.Nested && !shapeReaders.MatchString(called.name)
	if shapeReaders.MatchString(called.name) || equalityTests.MatchString(called.name) {
		all.Text = all.Text.At()
	}
	return all.Changed()
}
