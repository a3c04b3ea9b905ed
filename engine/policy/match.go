package policy

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/spec"
)

// Names reports whether a rule, written as "column" or "table.column", names a table's column.
// A nested field, such as contact.phone, is also named by any stretch of its path: contact, or phone.
func Names(rule, table, column string) bool {
	return Rules{tables: []spec.TableName{{Table: table}}}.Names(rule, column)
}

// namedPrefixes yields, shortest first, each start of a path whose last steps a rule names. For the rule phone and the
// path user.phone.area, that is user.phone.
func namedPrefixes(rule, table, path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for end := 0; end <= len(path); end++ {
			atBreak := end == len(path) || path[end] == '.'
			if atBreak && namesEnd(rule, table, path[:end]) && !yield(path[:end]) {
				return
			}
		}
	}
}

// mayEndIn rules out at a glance most of a migration's rules, of which each job has all.
func mayEndIn(rule, path string) bool {
	last := rule[strings.LastIndexByte(rule, '.')+1:]
	for step := range strings.SplitSeq(path, ".") {
		if strings.EqualFold(step, last) {
			return true
		}
	}
	return spec.IsPattern(rule)
}

// namesEnd reports whether a rule names the last step of a path, or the last several.
func namesEnd(rule, table, path string) bool {
	for more := true; more; _, path, more = strings.Cut(path, ".") {
		if namesWhole(rule, table, path) {
			return true
		}
	}
	return false
}

func namesWhole(rule, table, path string) bool {
	if spec.Match(rule, path) {
		return true
	}
	for column := range ColumnsIn(rule, table) {
		if spec.Match(column, path) {
			return true
		}
	}
	return false
}

// rank orders the masks that match one path: a field's own over that of a document above it, then one without wildcards,
// then the longest.
type rank struct {
	rule   string
	prefix string
}

func (r rank) beats(other rank) bool {
	order := func(r rank) []int {
		plain := 1
		if spec.IsPattern(r.rule) {
			plain = 0
		}
		return []int{len(r.prefix), plain, len(r.rule)}
	}
	return other.rule == "" || cmp.Or(slices.Compare(order(r), order(other)), cmp.Compare(other.rule, r.rule)) > 0
}

// ColumnsIn yields each column pattern that a rule has for a table, where it begins with that table's name. A table
// such as sales.orders is also known without its schema, and orders as public.orders.
func ColumnsIn(rule, table string) iter.Seq[string] {
	return func(yield func(string) bool) {
		// Either name may itself hold a dot, so each dot is tried as the divide.
		for i, r := range rule {
			if r == '.' && namesTable(rule[:i], table) && !yield(rule[i+1:]) {
				return
			}
		}
	}
}

func namesTable(pattern, table string) bool {
	if spec.Match(pattern, table) {
		return true
	}
	schema, bare := spec.SplitSchema(table)
	if named, rest, dotted := strings.Cut(pattern, "."); dotted && schema == "" && spec.IsUsualSchema(named) {
		return spec.Match(rest, bare)
	}
	return bare != table && (spec.Match(pattern, bare) || spec.Match(pattern, schema+"."+bare))
}

// AsRule writes a name as a rule, which cannot start with a space.
func AsRule(name string) string {
	if trimmed := strings.TrimSpace(name); trimmed != name {
		return "*" + trimmed + "*"
	}
	return name
}
