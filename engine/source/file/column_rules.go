package file

import (
	"bytes"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// columnRules are a job's exclude and mask rules and its connection's protect rules, as they apply to the names in files.
type columnRules struct {
	connection spec.Connection
	job        spec.Source
	newMasker  func(spec.Mask) func(text []byte) []byte
}

func (r *columnRules) all() policy.Rules { return policy.For(r.job).With(r.connection) }

// newJSONFilter returns the filter for the JSON values of a column, or nil if there are no exclude, mask or protect rules. If met is
// not nil, it is called with the path of each key that is excluded or masked.
func (r *columnRules) newJSONFilter(column string, met func(path string)) *policy.Filter {
	rules := r.all()
	if rules.Empty() {
		return nil
	}
	decide := func(path string) policy.Verdict {
		verdict := r.decideKey(column, path)
		if met != nil && !verdict.Clear() {
			met(path)
		}
		return verdict
	}
	return &policy.Filter{Path: column, Decide: decide, Mask: rules.Of(column).Mask, NewMasker: r.newMasker}
}

// decideKey says whether a JSON key inside a column is excluded or masked. A rule applies to every spelling of the key's name.
func (r *columnRules) decideKey(column, path string) policy.Verdict {
	rules, leaf := r.all(), strings.LastIndexByte(path, '.')+1
	verdict := rules.Inside(policy.Column{Name: column}, path)
	for _, name := range append(r.ruledSpellings(path[leaf:]), keyOf(path), keyOf(path[:leaf])+plan.ColumnName(path[leaf:])) {
		verdict = verdict.Or(rules.Of(name))
	}
	return verdict
}

// ruledSpellings lists the exclude and mask rules of an upload that spell this column's name differently, as an earlier file's header
// may have.
func (r *columnRules) ruledSpellings(name string) []string {
	if r.connection.Type != spec.Upload {
		return nil
	}
	return policy.For(r.job).RulesForHeading(name, plan.ColumnName)
}

// only returns rules that exclude what one exclude or mask rule matches, and nothing else.
func (r *columnRules) only(rule string) *columnRules {
	alone := *r
	alone.job.Exclude, alone.job.Mask, alone.connection.Protect = spec.ColumnPatterns{rule}, nil, nil
	return &alone
}

func (r *columnRules) isProtected(name string) bool { return r.all().Of(name).Protected }

func (r *columnRules) namesProtected(l layout) bool {
	isProtected := func(name string) bool { return name != "" && (r.isProtected(name) || r.isProtected(keyOf(name))) }
	return l.hasHeader && slices.ContainsFunc(l.names, isProtected)
}

// guardProtected refuses format options that would load a protected column under another name, such as c3, or as part of an
// unsplit line.
func (d detector) guardProtected(f *file, h head, text *stream) error {
	if len(d.rules.connection.Protect) == 0 {
		return nil
	}
	plain, asItIs := d, *f
	plain.format, plain.saved.Type = spec.Format{Charset: d.format.Charset, Sheet: d.format.Sheet}, ""
	// Detect the layout with no options. Even if detection fails, it leaves the names of a possible header to check.
	inDoubt := plain.detectLayout(&asItIs, h, text) != nil
	switch {
	case asItIs.isKeyed() || asItIs.kind == spec.Nginx:
		sameSeparators := bytes.Equal(f.separator, asItIs.separator) && bytes.Equal(f.keySeparator, asItIs.keySeparator)
		if f.kind == asItIs.kind && sameSeparators && bytes.Equal(f.lineEnd, asItIs.lineEnd) {
			return nil
		}
	case !d.rules.namesProtected(asItIs.layout) || (d.rules.namesProtected(f.layout) && (inDoubt || f.start.Line == asItIs.start.Line)):
		return nil
	}
	return fault.New(fault.Invalid, "%s has protected columns, which this format would not find by their names.", f.name).
		WithFix("Leave out the options that change how it is divided.")
}
