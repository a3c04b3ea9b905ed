package file

import (
	"bytes"
	"slices"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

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
