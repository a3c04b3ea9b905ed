package mysql

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/source/sqlsource"
	"github.com/maxsync/maxsync/engine/spec"
)

// taint is a set of flags for the privacy rules that apply to a column, or to the columns that its values come from.
type taint uint8

const (
	protected taint = 1 << iota
	untraced
	// excluded and masked come from a job's rules. They are used for queries; for a table, package plan derives them from
	// Origins.
	excluded
	masked
	// wholeJSON marks a value of the type JSON that still has its keys. unkeyed marks a value that came out of JSON from unknown
	// keys, so that rules for keys cannot be applied to it.
	wholeJSON
	unkeyed
)

var quotedName = regexp.MustCompile(namePattern)

// relation is the columns of a table, a view or a subquery. It is nil if they are unknown.
type relation []tracedColumn

type tracedColumn struct {
	name    string
	taint   taint
	origins []plan.Origin
	text    sqlsource.TextLineage
}

// inherit adds the taint and origins of a value that flows into this column.
func (c *tracedColumn) inherit(from tracedColumn) {
	c.taint, c.text = c.taint|from.taint, c.text.With(from.text)
	for _, origin := range from.origins {
		if !slices.Contains(c.origins, origin) {
			c.origins = append(slices.Clip(c.origins), origin)
		}
	}
}

// readFrom returns the column with itself added to its origins, as a column of table. For a subquery, table is empty and nothing is
// added.
func (c tracedColumn) readFrom(table spec.TableName) tracedColumn {
	if table.Table != "" {
		c.origins = append(slices.Clip(c.origins), plan.Origin{Table: table.Table, Column: c.name})
		c.text = c.text.Named(table, c.name)
	}
	return c
}

func (r relation) find(name string) (tracedColumn, bool) {
	for _, c := range r {
		if strings.EqualFold(c.name, name) {
			return c, true
		}
	}
	return tracedColumn{}, false
}

// tracer computes column lineage through generated columns and views, so that a rule on a column also covers what is derived from
// it.
type tracer struct {
	rules policy.Rules
	// protects is set if the connection has protect rules.
	protects bool
	// load returns the definitions of a table, or of all tables in a database, and caches them. err is the first error from load.
	load func(spec.TableName) map[string]*table
	err  error
	// byDatabase is set if a whole database is loaded in one go, and not table by table.
	byDatabase bool
	traced     map[*table]relation
	timed      map[*table]bool
}

// newTracer returns a tracer for a table, or for all of a database if none is named.
func (k *catalog) newTracer(ctx context.Context, name spec.TableName) *tracer {
	t := &tracer{
		rules: k.client.rules, protects: len(k.client.connection.Protect) > 0, byDatabase: name.Table == "",
		traced: map[*table]relation{}, timed: map[*table]bool{},
	}
	loaded := map[spec.TableName]map[string]*table{}
	t.load = func(unit spec.TableName) map[string]*table {
		unit.Database = k.client.database(unit.Database)
		if _, done := loaded[unit]; !done && t.err == nil {
			loaded[unit], t.err = k.load(ctx, unit)
		}
		return loaded[unit]
	}
	return t
}

// fetch returns a table's definition, or nil if the user cannot see the table.
func (t *tracer) fetch(name spec.TableName) *table {
	if t.byDatabase {
		return t.load(spec.TableName{Database: name.Database})[name.Table]
	}
	return t.load(name)[name.Table]
}

// mark traces a table's columns, and sets their Protected, Origins, Opaque and Untraced fields.
func (t *tracer) mark(found *table) {
	for i, c := range t.trace(found) {
		column := &found.Columns[i]
		column.Protected, column.Origins = c.taint&protected != 0, c.origins
		if !t.rules.In(found.Name.Table).Trusts(c.name) {
			column.TextInputs = c.text.Inputs(column.Kind, found.fullName())
		}
		column.Opaque = (found.View && c.taint&untraced != 0) || c.taint&unkeyed != 0
		column.Untraced = c.taint&(untraced|unkeyed) != 0 && !column.Protected && t.protects
	}
}

func (t *tracer) trace(found *table) relation {
	if done, ok := t.traced[found]; ok {
		return done
	}
	t.traced[found] = nil // stops the recursion if a view reads itself
	var origins relation
	if found.View {
		origins = t.traceView(found)
	}
	columns := make(relation, len(found.Columns))
	for i, c := range found.Columns {
		var inherited tracedColumn
		switch {
		case found.View && len(origins) == len(columns):
			inherited = origins[i]
		case found.View:
			inherited.taint = untraced
		}
		if c.Nested {
			inherited.taint |= wholeJSON
		}
		inherited.name, inherited.taint = c.Name, t.apply(inherited.taint, found.Name.Table, c.Name)
		columns[i] = inherited
	}
	t.followGenerated(found, columns)
	t.traced[found] = columns
	return columns
}

// apply adds the exclude, mask and protect rules that name a column directly to the taint that it inherits.
func (t *tracer) apply(inherited taint, table, column string) taint {
	rules := t.rules.In(table)
	if inherited&(untraced|unkeyed) != 0 && rules.Trusts(column) {
		inherited &^= untraced | unkeyed
	}
	return inherited | taintOf(rules.Of(column))
}

func taintOf(verdict policy.Verdict) (all taint) {
	if verdict.Protected {
		all |= protected
	}
	if verdict.Excluded {
		all |= excluded
	}
	if verdict.Mask != "" {
		all |= masked
	}
	return all
}

// followGenerated traces a table's generated columns by searching their expressions for quoted names. That is enough, since such
// an expression has no stored function or subquery. A parser would refuse the text, which the server garbles.
func (t *tracer) followGenerated(found *table, columns relation) {
	for changed := len(found.generated) > 0; changed; {
		changed = false
		for i, c := range columns {
			if expression := found.generated[c.name]; expression != "" {
				named, read := namedIn(expression, found.fullName(), columns), generatedRead(found.Columns[i], expression)
				columns[i].inherit(t.narrowed(named, read.keys).usedAs(read))
				columns[i].taint = t.apply(columns[i].taint, found.Name.Table, c.name)
				changed = changed || columns[i].taint != c.taint || len(columns[i].origins) != len(c.origins)
			}
		}
	}
}

// garbled returns text as MySQL 8 shows it in a generated column's expression: with each UTF-8 byte as one Latin-1 character.
func garbled(text string) string {
	garbled, _ := charmap.ISO8859_1.NewDecoder().String(text)
	return garbled
}

// ungarbled undoes garbled, and leaves alone the text of a server that does not garble it.
func ungarbled(text string) string {
	if plain, err := charmap.ISO8859_1.NewEncoder().String(text); err == nil && utf8.ValidString(plain) {
		return plain
	}
	return text
}

func namedIn(expression string, table spec.TableName, columns relation) tracedColumn {
	for _, c := range columns {
		expression = strings.ReplaceAll(expression, garbled(quoteName(c.name)), quoteName(c.name))
	}
	var all tracedColumn
	names := quotedName.FindAllString(expression, -1)
	for _, quoted := range names {
		if _, known := columns.find(unquoteName(quoted)); !known {
			all.taint |= untraced
		}
	}
	expression = strings.ToLower(expression)
	for _, c := range columns {
		name := strings.ToLower(c.name)
		if strings.Contains(expression, quoteName(name)) || (len(names) == 0 && strings.Contains(expression, name)) {
			all.inherit(c.readFrom(table))
		}
	}
	return all
}
