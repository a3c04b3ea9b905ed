package file

import (
	"bytes"
	"slices"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

func (s *Source) isProtected(name string) bool { return s.rules().Of(name).Protected }

func (s *Source) namesProtected(l layout) bool {
	isProtected := func(name string) bool { return name != "" && (s.isProtected(name) || s.isProtected(keyOf(name))) }
	return l.hasHeader && slices.ContainsFunc(l.names, isProtected)
}

// guardProtected refuses format options that would load a protected column under another name, such as c3, or as part of an
// unsplit line.
func (s *Source) guardProtected(f *file, h head, text *stream) error {
	if len(s.connection.Protect) == 0 {
		return nil
	}
	plain, asItIs := *s, *f
	plain.selection.Format = spec.Format{Charset: s.selection.Format.Charset, Sheet: s.selection.Format.Sheet}
	plain.selection.Saved.Type = ""
	// Detect the layout with no options. Even if detection fails, it leaves the names of a possible header to check.
	inDoubt := plain.detectLayout(&asItIs, h, text) != nil
	switch {
	case asItIs.isKeyed() || asItIs.kind == spec.Nginx:
		sameSeparators := bytes.Equal(f.separator, asItIs.separator) && bytes.Equal(f.keySeparator, asItIs.keySeparator)
		if f.kind == asItIs.kind && sameSeparators && bytes.Equal(f.lineEnd, asItIs.lineEnd) {
			return nil
		}
	case !s.namesProtected(asItIs.layout) || (s.namesProtected(f.layout) && (inDoubt || f.start.Line == asItIs.start.Line)):
		return nil
	}
	return fault.New(fault.Invalid, "%s has protected columns, which this format would not find by their names.", f.name).
		WithFix("Leave out the options that change how it is divided.")
}
