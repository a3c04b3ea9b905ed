package sqlserver

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/source/relational"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

type flow = relational.Flow

var (
	jsonPath = regexp.MustCompile(`(?is)^\s*(?:lax|strict)?\s*\$(.*)$`)
	pathStep = regexp.MustCompile(`\.\s*(?:"([^"]*)"|([^.\[\s]+))`)
)

// tracer works out lineage through views and computed columns. It uses only the catalog that has been loaded, and sends no query.
type tracer struct {
	*catalog
	rules  policy.Rules
	traced map[*relation][]flow
	// combined is true for each view that has a UNION, INTERSECT or EXCEPT, itself or in a view that it reads.
	combined map[*relation]bool
}

func (c *catalog) newTracer(rules policy.Rules) *tracer {
	return &tracer{catalog: c, rules: rules, traced: map[*relation][]flow{}, combined: map[*relation]bool{}}
}

// columnsOf returns the lineage of each column of a relation. A column is not listed among its own origins.
func (t *tracer) columnsOf(r *relation) []flow {
	if done, ok := t.traced[r]; ok {
		return done
	}
	columns := make([]flow, len(r.attributes))
	for i := range columns {
		// If the view seems to read itself, the recursion returns this placeholder: the lineage is unknown.
		columns[i].Opaque = r.View
	}
	t.traced[r] = columns
	var read reading
	if r.View {
		read = t.read(afterHeading(r.definition), r)
		read.undefined, t.combined[r] = len(r.definition) == 0, read.combined
	}
	for i, a := range r.attributes {
		switch {
		case r.View:
			columns[i] = t.result(a.stored, read)
		case a.computed:
			columns[i] = computedFrom(a.formula, r)
		}
		columns[i].Opaque = (columns[i].Opaque || columns[i].Unkeyed) && !t.rules.In(r.Name.Table).Trusts(a.Name)
		columns[i].Unkeyed = false
	}
	return columns
}

// afterHeading returns the SELECT of a view's definition, without "CREATE VIEW name (columns) AS".
func afterHeading(definition []token) []token {
	return definition[slices.IndexFunc(definition, func(w token) bool { return w.is("as") })+1:]
}

// computedFrom returns the lineage of a computed column. One step is enough, because a computed column cannot refer to another computed
// column.
func computedFrom(formula []token, r *relation) (all flow) {
	for _, a := range r.attributes {
		if mentions(formula, a.Name) {
			all = all.With(used(flow{}.Named(r.Name.Table, a.Name), mentions(textNames(formula), a.Name)))
		}
	}
	all.Opaque = len(formula) == 0 || unknownCall(formula, false) != ""
	return withKeys(all, formula)
}

// used returns the lineage of a column as some SQL uses it.
func used(column flow, asText bool) flow {
	if asText {
		column.Text = column.Text.AsText()
	}
	return column
}

func mentions(tokens []token, name string) bool {
	return slices.ContainsFunc(tokens, func(w token) bool { return w.isName() && strings.EqualFold(w.text, name) })
}

// withKeys adds to a lineage the JSON paths that JSON_VALUE and JSON_QUERY read in the tokens. It is not known which path belongs to
// which column, so every path is added to every column.
func withKeys(whole flow, tokens []token) flow {
	all, calls, paths := whole, 0, 0
	var chained []string
	for i, w := range tokens {
		if w.is("json_value", "json_query") {
			calls++
		}
		path := jsonPath.FindStringSubmatch(w.text)
		if w.kind != literal || path == nil || calls == 0 || !tokenAt(tokens, i-1).is(",") || !tokenAt(tokens, i+1).is(")") {
			continue
		}
		var keys []string
		for _, step := range pathStep.FindAllStringSubmatch(path[1], -1) {
			keys = append(keys, step[1]+step[2])
		}
		chained, paths = append(chained, keys...), paths+1
		all = all.With(whole.At(keys), whole.At(chained))
		all.Unkeyed = all.Unkeyed || strings.Contains(w.text, `\`)
	}
	all.Unkeyed = all.Unkeyed || paths != calls
	return all
}

// reading lists the columns that a SELECT may read.
type reading struct {
	// columns has the lineage of each column that may be read. all is the lineage of all those columns together.
	columns []flow
	all     flow
	// undefined is set if the SQL of the SELECT is hidden from the user. It is then unknown which other views the SELECT reads.
	undefined bool
	// combined is set if the SELECT, or a view that it reads, has a UNION, INTERSECT or EXCEPT. A result column then has several sources.
	combined bool
}

// read finds the columns that a SELECT may read: each column that the tokens name, in each relation that the tokens name. A * names every
// column.
func (t *tracer) read(tokens []token, self *relation) (found reading) {
	var seen []*relation
	starred, asText := hasStar(tokens), textNames(tokens)
	for _, w := range tokens {
		for _, r := range t.byName[strings.ToLower(w.text)] {
			if !w.isName() || r == self || slices.Contains(seen, r) {
				continue
			}
			seen, found.all.Opaque = append(seen, r), found.all.Opaque || r.synonym
			for i, a := range r.attributes {
				if starred || mentions(tokens, a.Name) {
					found.columns = append(found.columns, used(t.columnsOf(r)[i].Named(r.Name.Table, a.Name), mentions(asText, a.Name)))
				}
			}
		}
	}
	found.combined = slices.ContainsFunc(tokens, func(w token) bool { return w.is("union", "intersect", "except") }) ||
		slices.ContainsFunc(seen, func(r *relation) bool { return t.combined[r] })
	found.all = withKeys(used(found.all.With(found.columns...), hasAlias(tokens, asText, seen)), tokens)
	found.all.Opaque = found.all.Opaque || unknownCall(withoutHints(tokens), true) != "" || t.namesElsewhere(tokens)
	return found
}

func hasStar(tokens []token) bool {
	for i, w := range tokens {
		if w.is("*") && tokenAt(tokens, i+1).is(",", ")", "from") && !tokenAt(tokens, i-2).is("count", "count_big") {
			return true
		}
	}
	return false
}

// withoutHints removes the keyword WITH, so that a table hint such as WITH (NOLOCK) is not mistaken for a function call.
func withoutHints(tokens []token) []token {
	kept := slices.Clone(tokens)
	for i, w := range tokens {
		if w.is("with") {
			kept[i] = token{}
		}
	}
	return kept
}

// namesElsewhere reports whether the tokens name a system view, or a table in another database.
func (t *tracer) namesElsewhere(tokens []token) bool {
	for i, first := range tokens {
		if !first.isName() || tokenAt(tokens, i-1).is(".") || !tokenAt(tokens, i+1).is(".") {
			continue
		}
		second := tokenAt(tokens, i+2)
		isLocal := slices.ContainsFunc(t.byName[strings.ToLower(second.text)], func(r *relation) bool {
			return strings.EqualFold(r.Name.Table, spec.JoinSchema(first.text, second.text))
		})
		// A name such as crm..users or crm.dbo.users starts with a database. The local name dbo.users.phone has three parts too.
		startsWithDatabase := second.is(".") || (tokenAt(tokens, i+3).is(".") && !isLocal)
		if isSystemSchema(first.text) || startsWithDatabase {
			return true
		}
	}
	return false
}

// stored returns the lineage of a table's column. If the table is not in the catalog, the column might be computed from anything, so its
// lineage is unknown.
func (t *tracer) stored(c storedColumn) flow {
	own := relational.From(c.Table, c.Column)
	_, table := spec.SplitSchema(c.Table)
	for _, r := range t.byName[strings.ToLower(table)] {
		if !c.local || r.Name.Table != c.Table {
			continue
		}
		if at := slices.IndexFunc(r.attributes, func(a attribute) bool { return a.Name == c.Column }); at >= 0 {
			return own.With(t.columnsOf(r)[at])
		}
		// This is an internal column, such as the uniquifier of a clustered index.
		return own
	}
	return own.With(flow{Opaque: true})
}

// result returns the lineage of one result column of a SELECT. A computed result may come from any column that the SELECT reads.
func (t *tracer) result(handedOn storedColumn, read reading) flow {
	if handedOn.Column == "" || read.combined {
		return read.all.With(flow{Opaque: read.undefined})
	}
	found := t.stored(handedOn).With(flow{Opaque: read.undefined})
	for _, c := range read.columns {
		// The value may pass through other views, and a rule may name the column as one of those views calls it.
		if slices.Contains(c.Origins, handedOn.Origin) {
			found = found.With(viewsAmong(c, t.byName))
		}
	}
	return found
}

// viewsAmong returns only the origins of f that are columns of views.
func viewsAmong(f flow, byName map[string][]*relation) flow {
	return flow{Origins: slices.DeleteFunc(slices.Clone(f.Origins), func(origin plan.Origin) bool {
		_, table := spec.SplitSchema(origin.Table)
		isThatView := func(r *relation) bool { return r.View && r.Name.Table == origin.Table }
		return !slices.ContainsFunc(byName[strings.ToLower(table)], isThatView)
	})}
}

// onOwnTable returns the lineage of a filter or a computed column. Every name in the SQL must be a column of the job's table, or a known
// keyword.
func onOwnTable(tokens []token, fragment relational.Fragment) (all flow, err error) {
	_, table := spec.SplitSchema(fragment.Table.Name.Table)
	asText := textNames(tokens)
	for i, w := range tokens {
		name, isColumn := strings.ToLower(w.text), false
		if !w.isName() || tokenAt(tokens, i+1).is("(") || tokenAt(tokens, i-1).is("collate") || w.is("collate") {
			continue
		}
		for _, c := range fragment.Table.Columns {
			if strings.EqualFold(c.Name, name) {
				all, isColumn = all.With(used(fragment.Own(c.Name), mentions(asText, c.Name))), true
			}
		}
		isTable := strings.EqualFold(name, table) && tokenAt(tokens, i+1).is(".")
		if !isColumn && !isTable && (w.kind != bare || !keywords[name]) {
			return all, fault.New(fault.Invalid, "%s has no column named %s.", fragment.Table.Name, w.text)
		}
	}
	return withKeys(all, tokens), nil
}

// Trace implements relational.Server.
func (s *server) Trace(ctx context.Context, fragment relational.Fragment, rules policy.Rules) (relational.Trace, error) {
	d := database{server: s, name: fragment.Database, table: fragment.Table.Name.Table}
	tokens, err := validated(fragment.Text, fragment.Kind)
	if err != nil {
		return relational.Trace{}, err
	}
	if fragment.Kind == relational.Query {
		return d.traceQuery(ctx, fragment, tokens, rules)
	}
	uses, err := onOwnTable(tokens, fragment)
	if err != nil {
		return relational.Trace{}, err
	}
	sql := "SELECT 1 AS one FROM " + fragment.From + " WHERE " + relational.Enclosed(fragment.Text)
	if fragment.Kind == relational.Formula {
		sql = "SELECT " + relational.Enclosed(fragment.Text) + " AS one FROM " + fragment.From
	}
	rows, err := d.describe(ctx, sql)
	if err != nil {
		return relational.Trace{}, err
	}
	return relational.Trace{Columns: []plan.SourceColumn{resultColumn(rows[0])}, Flows: []flow{uses}, Uses: uses}, nil
}

// describe has the server compile a SELECT, and returns a row for each of its columns.
func (d database) describe(ctx context.Context, sql string) ([]record, error) {
	rows, err := d.ask(ctx, fmt.Sprintf(resultSQL, cast(quoteText(sql), "nvarchar(max)")))
	switch {
	case err != nil:
		return nil, err
	case len(rows) == 0:
		return nil, relational.WrongForm(relational.Query)
	case rows[0]["error_number"] != "":
		return nil, d.CompileError(rows[0]["error_message"])
	}
	return rows, nil
}

func resultColumn(row record) plan.SourceColumn {
	c := columnOf(row)
	c.Nullable = true
	return c
}

// traceQuery returns the lineage of a job's query. It also adds each stored column that the execution plan reads, because a collation may
// let the query spell a column's name differently, such as phóne for phone.
func (d database) traceQuery(ctx context.Context, query relational.Fragment, tokens []token, rules policy.Rules) (relational.Trace, error) {
	rows, err := d.describe(ctx, query.Text)
	if err != nil {
		return relational.Trace{}, err
	}
	// Compile the query as a subquery, where only a SELECT is valid. A subquery needs a name for each column.
	names := make([]string, len(rows))
	for i := range names {
		names[i] = fmt.Sprint("c", i)
	}
	planned, err := d.showplan(ctx, "SELECT * FROM "+query.From+" ("+strings.Join(names, ", ")+")")
	if refusal, refused := refusalOf(err); refused && fault.Is(err, fault.Invalid) {
		err = d.CompileError(refusal.Message)
	}
	if err != nil {
		return relational.Trace{}, err
	}
	named := slices.Clone(tokens)
	for _, c := range planned.columns {
		if c.isSystem() {
			return relational.Trace{}, relational.NotAllowed(c.schema + "." + c.table)
		}
		named = append(named, token{quoted, c.table})
	}
	t := d.newCatalog().newTracer(rules)
	if err := t.loadNamed(ctx, named); err != nil {
		return relational.Trace{}, err
	}
	return t.query(tokens, rows, planned.columns, d.name), nil
}

func (t *tracer) query(tokens []token, results []record, planned []planColumn, database string) relational.Trace {
	read := t.read(tokens, nil)
	for _, c := range planned {
		origin := plan.Origin{Table: spec.JoinSchema(c.schema, c.table), Column: c.name}
		read.all = read.all.With(t.stored(storedColumn{origin, strings.EqualFold(c.database, database)}))
	}
	traced := relational.Trace{Uses: read.all}
	for _, row := range results {
		traced.Columns, traced.Flows = append(traced.Columns, resultColumn(row)), append(traced.Flows, t.result(storedOf(row), read))
	}
	return traced
}
