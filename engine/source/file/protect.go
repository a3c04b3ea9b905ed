package file

import (
	"bytes"
	"slices"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

func (s *Source) isProtected(name string) bool { return s.rules().Of(name).Protected }

func (s *Source) namesProtected(l layout) bool {
	return l.hasHeader && slices.ContainsFunc(l.names, func(name string) bool { return name != "" && (s.isProtected(name) || s.isProtected(keyOf(name))) })
}

// guardProtected keeps a format from reading a protected column under another name, as c3 or inside a whole line.
func (s *Source) guardProtected(f *file, h head, text *stream) error {
	if len(s.connection.Protect) == 0 {
		return nil
	}
	plain, asItIs := *s, *f
	plain.selection.Format, plain.selection.Saved.Type = spec.Format{Charset: s.selection.Format.Charset, Sheet: s.selection.Format.Sheet}, ""
	// What a failure leaves of the layout is still what the file says of itself, such as the names of a header in doubt.
	inDoubt := plain.layOut(&asItIs, h, text) != nil
	switch {
	case asItIs.isKeyed() || asItIs.kind == spec.Nginx:
		if f.kind == asItIs.kind && bytes.Equal(f.separator, asItIs.separator) && bytes.Equal(f.keySeparator, asItIs.keySeparator) && bytes.Equal(f.lineEnd, asItIs.lineEnd) {
			return nil
		}
	case !s.namesProtected(asItIs.layout) || s.namesProtected(f.layout) && (inDoubt || f.start.Line == asItIs.start.Line):
		return nil
	}
	return fault.New(fault.Invalid, "%s has protected columns, which this format would not find by their names.", f.name).
		WithFix("Leave out the options that change how it is divided.")
}
