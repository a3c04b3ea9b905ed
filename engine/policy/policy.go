// Package policy decides which columns, and which keys inside JSON, may leave a source, and under what masks. It is the
// only place where a rule is held to a name. It does no I/O.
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

// Origin is a column, or a path inside one, whose values go into another column.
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

// Verdict is what the rules make of a column. The zero Verdict copies it as it is.
type Verdict struct {
	// Protected is by the connection's rules, and Excluded by the job's.
	Protected, Excluded bool
	// Mask is set for a hidden column too, if a mask matches it.
	Mask spec.Mask
	// Rule is the job's rule that excludes the column or, failing that, masks it.
	Rule string
	// Derived is set if Rule names a column that this one's values come from.
	Derived bool
}

// Hidden reports whether nothing of the column may be read.
func (v Verdict) Hidden() bool { return v.Protected || v.Excluded }

// Clear reports whether the column is copied as it is.
func (v Verdict) Clear() bool { return !v.Hidden() && v.Mask == "" }

// Rules are a job's exclusions and masks, and perhaps its connection's, as they bear on the tables that the job reads.
// A rule for one shard holds for them all.
type Rules struct {
	tables                  []spec.TableName
	exclude, protect, trust spec.ColumnPatterns
	masks                   map[string]spec.Mask
	except                  spec.Exceptions
}

// For returns a job's own rules.
func For(source spec.Source) Rules {
	return Rules{tables: source.Tables(), exclude: source.Exclude, masks: source.Mask, except: source.Except}
}

// Protecting adds a connection's protect rules.
func (r Rules) Protecting(protect spec.ColumnPatterns) Rules {
	r.protect = protect
	return r
}

// With adds all of a connection's rules.
func (r Rules) With(connection spec.Connection) Rules {
	r.protect, r.trust = connection.Protect, connection.Trust
	return r
}

// In returns the rules as they bear on a table that the job's own takes values from.
func (r Rules) In(table string) Rules {
	if !r.reads(table) {
		r.tables = []spec.TableName{{Table: table}}
	}
	return r
}

func (r Rules) reads(table string) bool {
	return slices.ContainsFunc(r.tables, func(name spec.TableName) bool { return name.Table == table })
}

// firm drops the job's exceptions, which have no say over the connection's rules.
func (r Rules) firm() Rules {
	r.except = nil
	return r
}

// Empty reports whether there is no rule that could hide or mask anything.
func (r Rules) Empty() bool { return len(r.exclude)+len(r.protect)+len(r.masks) == 0 }

// Of decides a column by its name alone.
func (r Rules) Of(name string) Verdict {
	mask, exclusion := r.bestMask(name), r.first(r.exclude, name)
	return Verdict{
		Protected: r.firm().first(r.protect, name) != "", Excluded: exclusion != "",
		Mask: r.masks[mask], Rule: cmp.Or(exclusion, mask),
	}
}

// Decide decides a column by its name and its lineage. One that is made from a masked column is excluded unless it has a
// mask of its own, since nothing says that the origin's mask would suit it.
func (r Rules) Decide(column Column) Verdict {
	verdict := r.Of(column.Name)
	verdict.Protected = verdict.Protected || column.Protected
	for _, origin := range column.Origins {
		holder, _, _ := strings.Cut(origin.Column, ".")
		from := r.In(origin.Table).Inside(Column{Name: holder}, origin.Column)
		verdict.Protected = verdict.Protected || from.Protected
		unmasked := from.Mask != "" && verdict.Mask == ""
		if !verdict.Derived && (from.Excluded || unmasked) {
			verdict.Excluded, verdict.Rule, verdict.Derived = true, from.Rule, true
		}
	}
	return verdict
}

// Inside decides a key of the JSON in a column, given its whole path, such as doc.receiver.phone. Rules find the key
// under the column's own name and under those of its origins, in each of the path's spellings.
func (r Rules) Inside(column Column, path string) (verdict Verdict) {
	for _, below := range keySpellings(strings.TrimPrefix(path, column.Name)) {
		verdict = verdict.Or(r.Of(column.Name + below))
		for _, origin := range column.Origins {
			verdict = verdict.Or(r.In(origin.Table).Of(origin.Column + below))
		}
	}
	return verdict
}

// Or joins the verdicts on two names of one value. What either hides is hidden, and the first mask stands.
func (v Verdict) Or(other Verdict) Verdict {
	if v.Rule == "" || other.Excluded && !v.Excluded {
		v.Rule, v.Derived = other.Rule, other.Derived
	}
	v.Protected, v.Excluded = v.Protected || other.Protected, v.Excluded || other.Excluded
	v.Mask = cmp.Or(v.Mask, other.Mask)
	return v
}

// Trusts reports whether an admin has vouched for a column whose origin is unknown.
func (r Rules) Trusts(name string) bool { return r.firm().first(r.trust, name) != "" }

// Names reports whether one rule, which need not be among these, would name a column of the job's tables.
func (r Rules) Names(rule, name string) bool {
	return r.PrefixNamed(rule, name) != ""
}

// PrefixNamed returns the shortest start of a path that a rule names in one of the tables, or "". An exception for a
// column leaves the rule in force for the keys inside it.
func (r Rules) PrefixNamed(rule, path string) string {
	prefix := r.shortestNamed(rule, path)
	if prefix == "" || !r.Spares(rule, prefix) {
		return prefix
	}
	if inside, nested := strings.CutPrefix(path, prefix+"."); nested {
		if key := r.shortestNamed(rule, inside); key != "" {
			return prefix + "." + key
		}
	}
	return ""
}

// Spares reports whether a column is an exception to a rule.
func (r Rules) Spares(rule, name string) bool {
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
			break // it names no table, so the other shards would answer alike
		}
	}
	return ""
}

// Reaches is Names for a column or any of its origins.
func (r Rules) Reaches(rule string, column Column) bool {
	return r.Names(rule, column.Name) ||
		slices.ContainsFunc(column.Origins, func(origin Origin) bool { return r.In(origin.Table).Names(rule, origin.Column) })
}

// Digest changes whenever what the rules do to a value may, given the other settings that shape the value. It is empty
// if there is neither a rule nor a setting. Jobs store it, so the same rules must always give the same digest.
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

// first returns the first of some rules to name a column, or "".
func (r Rules) first(rules []string, name string) string {
	for _, rule := range rules {
		if r.Names(rule, name) {
			return rule
		}
	}
	return ""
}

// bestMask returns the most particular of the mask rules that name a column, or "".
func (r Rules) bestMask(name string) string { return r.MostParticular(maps.Keys(r.masks), name) }

// MostParticular returns the one of some rules, which need not be among these, that names a column most closely, or "".
func (r Rules) MostParticular(rules iter.Seq[string], name string) string {
	var best rank
	for rule := range rules {
		if found := (rank{rule, r.PrefixNamed(rule, name)}); found.prefix != "" && found.beats(best) {
			best = found
		}
	}
	return best.rule
}
