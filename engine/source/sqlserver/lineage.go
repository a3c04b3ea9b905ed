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

// tracer follows values through views and computed columns. It asks no server.
type tracer struct {
	*catalog
	rules  policy.Rules
	traced map[*relation][]flow
	// combined holds the views whose reading is.
	combined map[*relation]bool
}

func (c *catalog) newTracer(rules policy.Rules) *tracer {
	return &tracer{catalog: c, rules: rules, traced: map[*relation][]flow{}, combined: map[*relation]bool{}}
}

// columnsOf returns the flow of each column of a relation. A column is not among its own origins.
func (t *tracer) columnsOf(r *relation) []flow {
	if done, ok := t.traced[r]; ok {
		return done
	}
	columns := make([]flow, len(r.attributes))
	for i := range columns {
		columns[i].Opaque = r.View // this stands if the view seems to read itself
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

// afterHeading leaves out CREATE VIEW name (columns) AS.
func afterHeading(definition []word) []word {
	return definition[slices.IndexFunc(definition, func(w word) bool { return w.is("as") })+1:]
}

// computedFrom needs no further step, since a computed column cannot name another.
func computedFrom(formula []word, r *relation) (all flow) {
	for _, a := range r.attributes {
		if mentions(formula, a.Name) {
			all = all.With(relational.From(r.Name.Table, a.Name))
		}
	}
	all.Opaque = len(formula) == 0 || unknownCall(formula, false) != ""
	return withKeys(all, formula)
}

func mentions(words []word, name string) bool {
	return slices.ContainsFunc(words, func(w word) bool { return w.isName() && strings.EqualFold(w.text, name) })
}

// withKeys adds the keys that some words read of JSON. It is not known which path is for which column.
func withKeys(whole flow, words []word) flow {
	all, calls, paths := whole, 0, 0
	var chained []string
	for i, w := range words {
		if w.is("json_value", "json_query") {
			calls++
		}
		path := jsonPath.FindStringSubmatch(w.text)
		if w.kind != literal || path == nil || calls == 0 || !wordAt(words, i-1).is(",") || !wordAt(words, i+1).is(")") {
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

// reading is what a SELECT may read.
type reading struct {
	// columns has the flow of each, and all has them together.
	columns []flow
	all     flow
	// undefined is set if the SELECT's text is unknown, and with it the views between it and the stored columns.
	undefined bool
	// combined is set if the SELECT, or a view that it reads, has a UNION or its like. A column then has several sources.
	combined bool
}

// read takes each column that some words name, of each relation that they name. A star names every column.
func (t *tracer) read(words []word, self *relation) (found reading) {
	var seen []*relation
	starred := hasStar(words)
	for _, w := range words {
		for _, r := range t.byName[strings.ToLower(w.text)] {
			if !w.isName() || r == self || slices.Contains(seen, r) {
				continue
			}
			seen, found.all.Opaque = append(seen, r), found.all.Opaque || r.synonym
			for i, a := range r.attributes {
				if starred || mentions(words, a.Name) {
					found.columns = append(found.columns, t.columnsOf(r)[i].With(relational.From(r.Name.Table, a.Name)))
				}
			}
		}
	}
	found.combined = slices.ContainsFunc(words, func(w word) bool { return w.is("union", "intersect", "except") }) ||
		slices.ContainsFunc(seen, func(r *relation) bool { return t.combined[r] })
	found.all = withKeys(found.all.With(found.columns...), words)
	found.all.Opaque = found.all.Opaque || unknownCall(withoutHints(words), true) != "" || t.namesElsewhere(words)
	return found
}

func hasStar(words []word) bool {
	for i, w := range words {
		if w.is("*") && wordAt(words, i+1).is(",", ")", "from") && !wordAt(words, i-2).is("count", "count_big") {
			return true
		}
	}
	return false
}

// withoutHints leaves out the WITH of a table's hints, which are no call.
func withoutHints(words []word) []word {
	kept := slices.Clone(words)
	for i, w := range words {
		if w.is("with") {
			kept[i] = word{}
		}
	}
	return kept
}

// namesElsewhere reports whether some words name a system view, or a table of another database.
func (t *tracer) namesElsewhere(words []word) bool {
	for i, first := range words {
		if !first.isName() || wordAt(words, i-1).is(".") || !wordAt(words, i+1).is(".") {
			continue
		}
		second := wordAt(words, i+2)
		isLocal := slices.ContainsFunc(t.byName[strings.ToLower(second.text)], func(r *relation) bool {
			return strings.EqualFold(r.Name.Table, spec.JoinSchema(first.text, second.text))
		})
		if isSystemSchema(first.text) || second.is(".") || wordAt(words, i+3).is(".") && !isLocal {
			return true
		}
	}
	return false
}

// stored returns the flow of a stored column. That of a table which the catalog lacks may be computed from anything.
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
		return own // it is the server's own, such as the number that makes a clustered key unique
	}
	return own.With(flow{Opaque: true})
}

// result returns the flow of one column of a SELECT. One that is worked out may come from all that the SELECT reads.
func (t *tracer) result(handedOn storedColumn, read reading) flow {
	if handedOn.Column == "" || read.combined {
		return read.all.With(flow{Opaque: read.undefined})
	}
	found := t.stored(handedOn).With(flow{Opaque: read.undefined})
	for _, c := range read.columns {
		// A view between may have a rule under its own name for the column.
		if slices.Contains(c.Origins, handedOn.Origin) {
			found = found.With(viewsAmong(c, t.byName))
		}
	}
	return found
}

// viewsAmong keeps those of a flow's origins that are columns of views.
func viewsAmong(f flow, byName map[string][]*relation) flow {
	return flow{Origins: slices.DeleteFunc(slices.Clone(f.Origins), func(origin plan.Origin) bool {
		_, table := spec.SplitSchema(origin.Table)
		return !slices.ContainsFunc(byName[strings.ToLower(table)], func(r *relation) bool { return r.View && r.Name.Table == origin.Table })
	})}
}

// onOwnTable returns the flow of a filter or a formula, in which every name must be a column or a known word.
func onOwnTable(words []word, fragment relational.Fragment) (all flow, err error) {
	_, table := spec.SplitSchema(fragment.Table.Name.Table)
	for i, w := range words {
		name, isColumn := strings.ToLower(w.text), false
		if !w.isName() || wordAt(words, i+1).is("(") || wordAt(words, i-1).is("collate") || w.is("collate") {
			continue
		}
		for _, c := range fragment.Table.Columns {
			if strings.EqualFold(c.Name, name) {
				all, isColumn = all.With(fragment.Own(c.Name)), true
			}
		}
		isTable := strings.EqualFold(name, table) && wordAt(words, i+1).is(".")
		if !isColumn && !isTable && (w.kind != bare || !keywords[name]) {
			return all, fault.New(fault.Invalid, "%s has no column named %s.", fragment.Table.Name, w.text)
		}
	}
	return withKeys(all, words), nil
}

// Trace implements relational.Server.
func (s *server) Trace(ctx context.Context, fragment relational.Fragment, rules policy.Rules) (relational.Trace, error) {
	d := database{server: s, name: fragment.Database, table: fragment.Table.Name.Table}
	words, err := checked(fragment.Text, fragment.Kind)
	if err != nil {
		return relational.Trace{}, err
	}
	if fragment.Kind == relational.Query {
		return d.traceQuery(ctx, fragment, words, rules)
	}
	uses, err := onOwnTable(words, fragment)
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
		return nil, relational.Misshapen(relational.Query)
	case rows[0]["error_number"] != "":
		return nil, d.Uncompiled(rows[0]["error_message"])
	}
	return rows, nil
}

func resultColumn(row record) plan.SourceColumn {
	c := columnOf(row)
	c.Nullable = true
	return c
}

// traceQuery also counts each stored column of the server's plan, since a collation may let a name be spelled otherwise.
func (d database) traceQuery(ctx context.Context, query relational.Fragment, words []word, rules policy.Rules) (relational.Trace, error) {
	rows, err := d.describe(ctx, query.Text)
	if err != nil {
		return relational.Trace{}, err
	}
	// In brackets each column needs a name, and nothing compiles but a SELECT.
	names := make([]string, len(rows))
	for i := range names {
		names[i] = fmt.Sprint("c", i)
	}
	planned, err := d.showplan(ctx, "SELECT * FROM "+query.From+" ("+strings.Join(names, ", ")+")")
	if refusal, refused := refusalOf(err); refused && fault.Is(err, fault.Invalid) {
		err = d.Uncompiled(refusal.Message)
	}
	if err != nil {
		return relational.Trace{}, err
	}
	named := slices.Clone(words)
	for _, c := range planned.columns {
		if c.isSystem() {
			return relational.Trace{}, relational.NotAllowed(c.schema + "." + c.table)
		}
		named = append(named, word{quoted, c.table})
	}
	t := d.newCatalog().newTracer(rules)
	if err := t.loadNamed(ctx, named); err != nil {
		return relational.Trace{}, err
	}
	return t.query(words, rows, planned.columns, d.name), nil
}

func (t *tracer) query(words []word, results []record, planned []planColumn, database string) relational.Trace {
	read := t.read(words, nil)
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
