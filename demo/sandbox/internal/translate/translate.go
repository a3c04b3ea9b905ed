// Package translate checks the names and types of a MaxCompute query and writes it in DuckDB's SQL.
//
// No name from the query reaches DuckDB: tables come from the catalog, columns and aliases are numbered, and functions
// come from a fixed list. That is what keeps a query away from DuckDB's files, settings and other tables.
package translate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/demo/sandbox/internal/catalog"
	"github.com/maxsync/maxsync/demo/sandbox/internal/refusal"
	"github.com/maxsync/maxsync/demo/sandbox/internal/syntax"
	"github.com/maxsync/maxsync/demo/sandbox/internal/value"
)

// These limits bound the size of a translated query. Views and WITH entries are expanded at each use, so even a short query could grow
// without end.
const (
	maxSteps     = 1_000_000
	maxGenerated = 32 << 20
	maxViewDepth = 16
)

// Env gives the translator what a query depends on: the tables, the settings and the time.
type Env struct {
	Hints Hints
	// Table finds a table that the query may read.
	Table func(syntax.Name, Hints) (*catalog.Table, error)
	// Discard says that tables hold only row counts, and no rows.
	Discard bool
	// Now is the DuckDB value of the current time.
	Now string
}

// Plan is a translated query. Its columns in DuckDB are c0, c1 and so on.
type Plan struct {
	SQL     string
	Columns []catalog.Column
	Scans   []*Scan
}

type translator struct {
	Env
	scans     []*Scan
	common    *commonTable
	uses      *[]use // collects the stored columns that the expression at hand depends on
	pruning   *Scan  // set while a condition is being tried as this scan's partition filter
	windowed  bool   // a window function has been met in the SELECT at hand
	aliases   int
	steps     int
	viewDepth int
}

// Query translates a query.
func Query(env Env, query *syntax.Query) (*Plan, error) {
	return plan(env, func(t *translator) relation { return t.query(query, nil) })
}

func plan(env Env, build func(*translator) relation) (result *Plan, err error) {
	defer refusal.Catch(&err)
	t := &translator{Env: env, uses: new([]use)}
	rel := build(t)
	result = &Plan{SQL: rel.sql}
	for _, c := range rel.columns {
		result.Columns = append(result.Columns, catalog.Column{Name: c.name, Type: c.typ})
		t.use(c.uses)
	}
	for _, u := range *t.uses {
		u.scan.Used[u.index] = true
	}
	result.Scans = t.scans
	return result, nil
}

// Insert translates the query of an INSERT. The plan yields the table's columns, and then the partition's key.
func Insert(env Env, insert *syntax.Insert, table *catalog.Table, static catalog.Filter) (*Plan, error) {
	return plan(env, func(t *translator) relation {
		source := t.aliased(t.query(insert.Query, nil), "", nil)
		targets := insertTargets(insert, table, static)
		if len(source.columns) != len(targets) {
			fail("wrong columns count %d in data source, requires %d columns (includes dynamic partitions if any)",
				len(source.columns), len(targets))
		}
		given := map[string]expr{}
		for i, name := range targets {
			given[name] = source.columns[i].expr
			t.use(source.columns[i].uses)
		}
		var items []column
		for _, target := range table.Columns {
			items = append(items, column{expr: t.assigned(given, target)})
		}
		levels := []string{"''"}
		for i, key := range table.PartitionKeys {
			level := Quote(static[i])
			if static[i] == "" {
				level = t.cast(t.assigned(given, key), stringType).sql
			}
			levels = append(levels[:i], level)
		}
		items = append(items, column{expr: expr{strings.Join(levels, " || ',' || "), stringType}})
		return relation{sql: "SELECT " + selectList(items) + " FROM " + source.sql}
	})
}

// insertTargets names the columns that an INSERT's query must supply, in order.
func insertTargets(insert *syntax.Insert, table *catalog.Table, static catalog.Filter) []string {
	targets := slices.Clone(insert.Columns)
	for i, name := range targets {
		if catalog.Index(slices.Concat(table.Columns, table.PartitionKeys), name) < 0 || slices.Index(targets, name) < i {
			fail("column %s is not in table %s, or is listed twice", name, table.Name)
		}
	}
	if targets == nil {
		for _, c := range table.Columns {
			targets = append(targets, c.Name)
		}
	}
	for i, key := range table.PartitionKeys {
		if static[i] == "" && !slices.Contains(targets, key.Name) {
			targets = append(targets, key.Name)
		}
	}
	return targets
}

func (t *translator) assigned(given map[string]expr, target catalog.Column) expr {
	e, ok := given[target.Name]
	switch {
	case ok && !t.convertible(e.typ, target.Type):
		fail("incompatible type %s with destination column %s, which has type %s", e.typ, target.Name, target.Type)
	case ok:
		e = t.cast(e, target.Type)
	case target.Default != "":
		e = expr{target.Default, target.Type}
	default:
		e = null(target.Type)
	}
	if target.NotNull && !t.Discard {
		e.sql = call("coalesce", e.sql, raise(refusal.Argument, "column "+target.Name+" is NOT NULL"))
	}
	return e
}

// Column converts a column's declaration in DDL to a catalog column.
func Column(hints Hints, def syntax.ColumnDef) (result catalog.Column, err error) {
	defer refusal.Catch(&err)
	result = catalog.Column{Name: def.Name, Type: hints.resolve(def.Type), Comment: def.Comment, NotNull: def.NotNull}
	if def.Default != nil {
		if def.Default.Op != syntax.Literal && def.Default.Op != syntax.Number {
			fail("the default of column %s must be a constant", def.Name)
		}
		t := &translator{Env: Env{Hints: hints}}
		result.Default, result.DefaultText = t.cast(t.expr(def.Default, nil), result.Type).sql, def.Default.Text
	}
	return result, nil
}

// Quote writes text as a DuckDB constant.
func Quote(text string) string {
	quoted := "'" + strings.ReplaceAll(text, "'", "''") + "'"
	if strings.Contains(text, "\x00") {
		return call("concat", strings.ReplaceAll(quoted, "\x00", "', chr(0), '"))
	}
	return quoted
}

func fail(format string, args ...any) { refusal.Raise(refusal.Semantic, format, args...) }

// raise returns a DuckDB expression that fails the job with an error code when the expression is evaluated.
func raise(code, message string) string {
	return call("error", Quote(refusal.SQL(code, "%s", message).Message))
}

func call(function string, args ...string) string {
	return fmt.Sprintf("%s(%s)", function, strings.Join(args, ", "))
}

func (t *translator) spend(generated string) {
	if t.steps += 1 + len(generated)/128; t.steps > maxSteps || len(generated) > maxGenerated {
		fail("the plan is too large")
	}
}

func null(t value.Type) expr { return expr{"CAST(NULL AS " + t.Storage() + ")", t} }
