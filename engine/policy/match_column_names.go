package policy

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/spec"
)

// Names reports whether a rule, written as "column" or "table.column", matches a column of a table. A nested field such as
// contact.phone is also matched by any consecutive part of its path: contact, or phone.
func Names(rule, table, column string) bool {
	return Rules{tables: []spec.TableName{{Table: table}}}.Names(rule, column)
}

// namedPrefixes yields, shortest first, each prefix of a dotted path whose end matches a rule. For the rule phone and the path
// user.phone.area, it yields user.phone.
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

// mayEndIn is a fast pre-check: it returns false if the rule's last step appears nowhere in the path. This saves time in
// migrations, where every job carries every rule and few of the rules match.
func mayEndIn(rule, path string) bool {
	last := rule[strings.LastIndexByte(rule, '.')+1:]
	for step := range strings.SplitSeq(path, ".") {
		if strings.EqualFold(step, last) {
			return true
		}
	}
	return spec.IsPattern(rule)
}

// namesEnd reports whether a rule matches the end of a dotted path, as phone and user.phone both match doc.user.phone.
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

// rank decides which mask rule wins when several match one path. A rule for the field itself beats a rule for an enclosing
// document. After that, a rule without wildcards wins, and then the longest rule.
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

// ColumnsIn yields the column part of a "table.column" rule, if the table part matches table. For the rule users.phone and the
// table users, it yields phone. The table sales.orders also matches orders, and the table orders also matches public.orders.
func ColumnsIn(rule, table string) iter.Seq[string] {
	return func(yield func(string) bool) {
		// Table and column names can contain dots themselves, so try each dot as the separator.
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

// AsRule turns a column name into a valid rule. A rule cannot start or end with a space, so " phone" becomes "*phone*".
func AsRule(name string) string {
	if trimmed := strings.TrimSpace(name); trimmed != name {
		return "*" + trimmed + "*"
	}
	return name
}
