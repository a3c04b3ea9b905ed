package mysql

import (
	"regexp"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
)

var (
	// keyReaders are the JSON functions that read the value at a path in their first argument.
	keyReaders = wordSet("json_extract json_value json_query json_contains")
	pathStep   = regexp.MustCompile(`\.\s*(?:"((?:[^"\\]|\\.)*)"|([^.\[\s*]+))`)
	// pathLiteral finds a path in a generated column's expression, where the server may have escaped its quotes.
	pathLiteral = regexp.MustCompile(`'(\$[.\[*][^']*?)\\?'`)
)

// stepsOf converts a MySQL JSON path to the form that exclude and mask rules use: $.items[0]."unit price" becomes .items.unit price.
func stepsOf(path string) (steps string) {
	for _, step := range pathStep.FindAllStringSubmatch(path, -1) {
		steps += "." + step[1] + step[2]
	}
	return steps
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
	inside := tracedColumn{name: c.name, taint: c.taint, text: c.text}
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
