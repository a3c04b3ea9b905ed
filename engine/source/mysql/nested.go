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
	// keyReaders give, or compare, the value that a path leads to in their first argument.
	keyReaders = wordSet("json_extract json_value json_query json_contains")
	pathStep   = regexp.MustCompile(`\.\s*(?:"((?:[^"\\]|\\.)*)"|([^.\[\s*]+))`)
	// pathLiteral finds a path in a generated column's expression, where the server may have escaped its quotes.
	pathLiteral = regexp.MustCompile(`'(\$[.\[*][^']*?)\\?'`)
)

// rules returns the job's and the connection's, for a table that the job reads.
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

// stepsOf turns a path of MySQL's, such as $.items[0]."unit price", into .items.unit price.
func stepsOf(path string) (steps string) {
	for _, step := range pathStep.FindAllStringSubmatch(path, -1) {
		steps += "." + step[1] + step[2]
	}
	return steps
}

// keysRead returns, for the names of an expression that it reads keys of, the steps to those keys.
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

// maxChained bounds the paths that nested calls with several paths each can multiply to.
const maxChained = 1000

// chained returns each of the first paths followed by each of the second.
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

// keysNamedIn is keysRead for the text of a generated column's expression, where it is not known which path is of which column.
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

// narrowed returns what is known of some keys of a column's JSON, or of the whole column if no key is given.
func (t *tracer) narrowed(c tracedColumn, keys []string) tracedColumn {
	if len(keys) == 0 {
		return c
	}
	inside := tracedColumn{name: c.name, taint: c.taint}
	for _, origin := range c.origins {
		for _, steps := range keys {
			key := plan.Origin{Table: origin.Table, Column: origin.Column + steps}
			verdict := t.rules.In(key.Table).Inside(policy.Column{Name: origin.Column}, key.Column)
			if inside.inherit(tracedColumn{taint: taintOf(verdict), origins: []plan.Origin{key}}); !verdict.Clear() {
				inside.name = key.Column
			}
		}
	}
	return inside
}

// traceKeys returns what is known of the keys that a filter or a formula reads of a column. It refuses a hidden key.
func (q *selection) traceKeys(c column, keys []string) (tracedColumn, error) {
	table := q.Table.Name.Table
	t := tracer{rules: q.source.rules(table)}
	traced := t.narrowed(tracedColumn{name: c.Name, origins: c.Origins}.readFrom(table), keys)
	switch {
	case traced.taint&protected != 0:
		return traced, fault.New(fault.Invalid, "The column %s is protected on this connection, so it cannot be read.", traced.name)
	case traced.taint&excluded != 0:
		return traced, fault.New(fault.Invalid, "The column %s is excluded, so it cannot be read.", traced.name)
	}
	return traced, nil
}
