package mysql

import (
	"regexp"
	"slices"
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/fault"
)

var (
	// keyReaders are the JSON functions that read the value at a path in their first argument.
	keyReaders = wordSet("json_extract json_value json_query json_contains")
	pathStep   = regexp.MustCompile(`\.\s*(?:"((?:[^"\\]|\\.)*)"|([^.\[\s*]+))`)
	// pathLiteral finds a path in a generated column's expression, where the server may have escaped its quotes.
	pathLiteral = regexp.MustCompile(`'(\$[.\[*][^']*?)\\?'`)
)

// rules returns the exclude, mask and protect rules of the job and the connection, for one table.
func (s *Source) rules(table string) policy.Rules {
	return policy.For(s.job.Source).With(s.connection).In(table)
}

// newJSONFilter returns the filter for a column's values, or nil if none is needed. Any text can be JSON: applications
// keep it in VARCHAR, and MariaDB's JSON is LONGTEXT.
func (q *selection) newJSONFilter(c column) *policy.Filter {
	rules, lineage := q.source.rules(q.Table.Name.Table), c.Lineage()
	if c.Kind != plan.Text || rules.Empty() {
		return nil
	}
	decide := func(path string) policy.Verdict { return rules.Inside(lineage, path) }
	return &policy.Filter{Path: c.Name, Decide: decide, Mask: rules.Of(c.Name).Mask, NewMasker: q.source.job.NewMasker}
}

// stepsOf converts a MySQL JSON path to the form that exclude and mask rules use: $.items[0]."unit price" becomes .items.unit price.
func stepsOf(path string) (steps string) {
	for _, step := range pathStep.FindAllStringSubmatch(path, -1) {
		steps += "." + step[1] + step[2]
	}
	return steps
}

// keysRead finds the JSON keys that an expression reads. For doc->'$.a.b', it maps the column doc to ".a.b".
func keysRead(expression ast.Node) map[*ast.ColumnName][]string {
	keys := map[*ast.ColumnName][]string{}
	visitor{leave: func(node ast.Node) ast.Node {
		call, isCall := node.(*ast.FuncCallExpr)
		if !isCall || !keyReaders[call.FnName.L] || len(call.Args) < 2 {
			return node
		}
		var paths []string
		for _, argument := range call.Args[1:] {
			if literal, ok := unwrap(argument).(ast.ValueExpr); ok && strings.HasPrefix(literal.GetString(), "$") {
				paths = append(paths, stepsOf(literal.GetString()))
			}
		}
		for _, name := range columnsIn(call.Args[0]) {
			keys[name] = chained(keys[name], paths)
		}
		return node
	}}.walk(expression)
	return keys
}

// maxChained limits the combinations of paths from nested JSON calls that each have several paths.
const maxChained = 1000

// chained returns every path of first joined with every path of second.
func chained(first, second []string) (paths []string) {
	if len(first) == 0 || len(second) == 0 || len(first)*len(second) > maxChained {
		return slices.Concat(first, second)
	}
	for _, start := range first {
		for _, rest := range second {
			paths = append(paths, start+rest)
		}
	}
	return paths
}

// keysNamedIn lists the JSON paths in the text of a generated column's expression. The text is not parsed, so the paths are not
// matched to columns.
func keysNamedIn(expression string) (paths []string) {
	whole := ""
	for _, literal := range pathLiteral.FindAllStringSubmatch(expression, -1) {
		steps := stepsOf(strings.ReplaceAll(ungarbled(literal[1]), `\"`, `"`))
		paths, whole = append(paths, steps), whole+steps
	}
	if len(paths) > 1 {
		return append(paths, whole)
	}
	return paths
}

// narrowed returns the lineage of some JSON keys inside a column. With no keys, it returns the whole column's lineage.
func (t *tracer) narrowed(c tracedColumn, keys []string) tracedColumn {
	if len(keys) == 0 {
		return c
	}
	inside := tracedColumn{name: c.name, taint: c.taint}
	for _, origin := range c.origins {
		for _, steps := range keys {
			key := plan.Origin{Table: origin.Table, Column: origin.Column + steps}
			verdict := t.rules.In(key.Table).Inside(policy.Column{Name: origin.Column}, key.Column)
			inside.inherit(tracedColumn{taint: taintOf(verdict), origins: []plan.Origin{key}})
			if !verdict.Clear() {
				inside.name = key.Column
			}
		}
	}
	return inside
}

// traceKeys returns the lineage of the JSON keys that a filter or computed column reads. It refuses an excluded or protected key.
func (q *selection) traceKeys(c column, keys []string) (tracedColumn, error) {
	table := q.Table.Name.Table
	t := tracer{rules: q.source.rules(table)}
	traced := t.narrowed(tracedColumn{name: c.Name, origins: c.Origins}.readFrom(table), keys)
	if c.Nested {
		traced.taint |= wholeJSON
	}
	switch {
	case traced.taint&protected != 0:
		return traced, fault.New(fault.Invalid, "The column %s is protected on this connection, so it cannot be read.", traced.name)
	case traced.taint&excluded != 0:
		return traced, fault.New(fault.Invalid, "The column %s is excluded, so it cannot be read.", traced.name)
	}
	return traced, nil
}
