// Package policy decides which columns, and which keys inside JSON, may be copied from a source, and with which masks. No other
// package matches column rules against names. It does no I/O.
package policy

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/spec"
)

// Origin is a column, or a JSON path inside a column, from which a view's or a generated column's values are derived.
type Origin struct {
	Table  string `json:"table"`
	Column string `json:"column"`
}

// Column is a column or a nested field, with its lineage.
type Column struct {
	Name    string
	Origins []Origin
	// Protected is set where the source itself has found that the column must not be read.
	Protected bool
}

// Verdict is the result of applying the exclude, mask and protect rules to one column. The zero Verdict means that the column is copied
// unchanged.
type Verdict struct {
	// Protected is set by the connection's protect rules, and Excluded by the job's exclude rules.
	Protected, Excluded bool
	// Mask is the mask that matches the column. It is set even if the column is also hidden.
	Mask spec.Mask
	// Rule is the job's rule that excludes the column or, if none excludes it, the rule that masks it.
	Rule string
	// Derived is set if Rule matches not this column, but an origin from which its values are computed.
	Derived bool
}

// Hidden reports whether the column is protected or excluded, and so must never be read.
func (v Verdict) Hidden() bool { return v.Protected || v.Excluded }

// Clear reports whether the column is copied unchanged: neither hidden nor masked.
func (v Verdict) Clear() bool { return !v.Hidden() && v.Mask == "" }

// Rules holds a job's exclusions and masks, optionally its connection's protect and trust rules, and the tables that the job reads.
// A rule that names one shard applies to all of the job's shards.
type Rules struct {
	tables                  []spec.TableName
	exclude, protect, trust spec.ColumnPatterns
	masks                   map[string]spec.Mask
	except                  spec.Exceptions
}

// For returns the exclusions and masks of a job's source, without the protect rules of its connection.
func For(source spec.Source) Rules {
	return Rules{tables: source.Tables(), exclude: source.Exclude, masks: source.Mask, except: source.Except}
}

// Protecting adds a connection's protect rules.
func (r Rules) Protecting(protect spec.ColumnPatterns) Rules {
	r.protect = protect
	return r
}

// With adds a connection's protect and trust rules.
func (r Rules) With(connection spec.Connection) Rules {
	r.protect, r.trust = connection.Protect, connection.Trust
	return r
}

// In returns the same exclude, mask and protect rules, to be matched against the columns of another table, such as a base table of the
// job's view.
func (r Rules) In(table string) Rules {
	if !r.reads(table) {
		r.tables = []spec.TableName{{Table: table}}
	}
	return r
}

func (r Rules) reads(table string) bool {
	return slices.ContainsFunc(r.tables, func(name spec.TableName) bool { return name.Table == table })
}

// withoutExceptions drops the job's exceptions, for example so that a job cannot lift its connection's protect rules.
func (r Rules) withoutExceptions() Rules {
	r.except = nil
	return r
}

// Empty reports whether there is no rule that could hide or mask anything.
func (r Rules) Empty() bool { return len(r.exclude)+len(r.protect)+len(r.masks) == 0 }

// Of returns the verdict for a column by its name alone, ignoring its lineage.
func (r Rules) Of(name string) Verdict {
	mask, exclusion := r.bestMask(name), r.first(r.exclude, name)
	return Verdict{
		Protected: r.withoutExceptions().first(r.protect, name) != "", Excluded: exclusion != "",
		Mask: r.masks[mask], Rule: cmp.Or(exclusion, mask),
	}
}

// Decide returns the verdict for a column by its name and its lineage. A column that is computed from a masked column is excluded
// unless it has its own mask, because the origin's mask may not hide enough of the computed value.
func (r Rules) Decide(column Column) Verdict {
	verdict := r.Of(column.Name)
	verdict.Protected = verdict.Protected || column.Protected
	for _, origin := range column.Origins {
		from := r.OfOrigin(origin)
		verdict.Protected = verdict.Protected || from.Protected
		unmasked := from.Mask != "" && verdict.Mask == ""
		if !verdict.Derived && (from.Excluded || unmasked) {
			verdict.Excluded, verdict.Rule, verdict.Derived = true, from.Rule, true
		}
	}
	return verdict
}

// OfOrigin returns the verdict for a column of any table, or for a JSON key inside it.
func (r Rules) OfOrigin(origin Origin) Verdict {
	holder, _, _ := strings.Cut(origin.Column, ".")
	return r.In(origin.Table).Inside(Column{Name: holder}, origin.Column)
}

// Inside returns the verdict for a JSON key in a column, given the key's full path, such as doc.receiver.phone. The path is matched
// under the column's name and under the name of each of its origins, in every variant from keySpellings.
func (r Rules) Inside(column Column, path string) (verdict Verdict) {
	for _, below := range keySpellings(strings.TrimPrefix(path, column.Name)) {
		verdict = verdict.Or(r.Of(column.Name + below))
		for _, origin := range column.Origins {
			verdict = verdict.Or(r.In(origin.Table).Of(origin.Column + below))
		}
	}
	return verdict
}

// Or combines the verdicts for two names of the same value. The value is hidden if either verdict hides it. If both have a mask,
// v's mask wins.
func (v Verdict) Or(other Verdict) Verdict {
	if v.Rule == "" || other.Excluded && !v.Excluded {
		v.Rule, v.Derived = other.Rule, other.Derived
	}
	v.Protected, v.Excluded = v.Protected || other.Protected, v.Excluded || other.Excluded
	v.Mask = cmp.Or(v.Mask, other.Mask)
	return v
}

// Trusts reports whether the connection's trust list matches a column, which may then be read although its lineage is unknown.
func (r Rules) Trusts(name string) bool { return r.withoutExceptions().first(r.trust, name) != "" }

// Names reports whether a rule matches a column of the job's tables. The rule does not have to be one of r's own.
func (r Rules) Names(rule, name string) bool {
	return r.PrefixNamed(rule, name) != ""
}

// PrefixNamed returns the shortest prefix of a dotted path that a rule matches in any of the job's tables, or "". An exception for
// a column does not cover the JSON keys inside it: the rule can still match those keys.
func (r Rules) PrefixNamed(rule, path string) string {
	prefix := r.shortestNamed(rule, path)
	if prefix == "" || !r.HasException(rule, prefix) {
		return prefix
	}
	if inside, nested := strings.CutPrefix(path, prefix+"."); nested {
		if key := r.shortestNamed(rule, inside); key != "" {
			return prefix + "." + key
		}
	}
	return ""
}

// HasException reports whether the job lists a column as an exception to a rule.
func (r Rules) HasException(rule, name string) bool {
	return slices.ContainsFunc(r.except[rule], func(exception string) bool {
		return slices.ContainsFunc(r.tables, func(table spec.TableName) bool { return namesWhole(exception, table.Table, name) })
	})
}

func (r Rules) shortestNamed(rule, path string) string {
	if !mayEndIn(rule, path) {
		return ""
	}
	for _, table := range r.tables {
		for prefix := range namedPrefixes(rule, table.Table, path) {
			return cmp.Or(prefix, ".") // a key may be empty
		}
		if !strings.Contains(rule, ".") {
			break // the rule names no table, so the other shards would give the same result
		}
	}
	return ""
}

// Reaches reports whether a rule matches a column or any of the columns that it is derived from.
func (r Rules) Reaches(rule string, column Column) bool {
	return r.Names(rule, column.Name) ||
		slices.ContainsFunc(column.Origins, func(origin Origin) bool { return r.In(origin.Table).Names(rule, origin.Column) })
}

// Digest hashes the exclude, mask and protect rules together with settings, the other options that affect a value, so that a change to
// either can be detected. It is empty if there are no rules and no settings. Jobs store it, so the algorithm must never change.
func (r Rules) Digest(settings string) string {
	all := slices.Concat(r.protect, r.exclude)
	for _, rule := range slices.Sorted(maps.Keys(r.masks)) {
		all = append(all, rule+"="+string(r.masks[rule]))
	}
	for _, rule := range slices.Sorted(maps.Keys(r.except)) {
		all = append(all, rule+"!"+strings.Join(r.except[rule], ","))
	}
	text := strings.Join(all, " ") + settings
	if text == "" {
		return ""
	}
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text)))
}

// first returns the first rule in a list that matches a column, or "".
func (r Rules) first(rules []string, name string) string {
	for _, rule := range rules {
		if r.Names(rule, name) {
			return rule
		}
	}
	return ""
}

// bestMask returns the most specific mask rule that matches a column, or "".
func (r Rules) bestMask(name string) string { return r.MostParticular(maps.Keys(r.masks), name) }

// MostParticular returns the rule that matches a column most specifically, or "" if none matches. For example, phone beats *phone*.
// The rules do not have to be r's own.
func (r Rules) MostParticular(rules iter.Seq[string], name string) string {
	var best rank
	for rule := range rules {
		if found := (rank{rule, r.PrefixNamed(rule, name)}); found.prefix != "" && found.beats(best) {
			best = found
		}
	}
	return best.rule
}
