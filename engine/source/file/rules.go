package file

import (
	"context"
	"errors"
	"slices"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// SameName reports whether two names are spellings of one column's.
func SameName(a, b string) bool { return keyOf(a) == keyOf(b) }

// Require makes Select refuse a mask or exclusion that names nothing in the files. A pattern may match nothing.
func (s *Source) Require(rule string) {
	if !spec.IsPattern(rule) {
		s.required = append(s.required, rule)
	}
}

// ruledSpellings lists an upload's rules that name a column in another way, as an earlier file's header may have.
func (s *Source) ruledSpellings(name string) []string {
	if s.connection.Type != spec.Upload {
		return nil
	}
	return policy.For(s.selection.Source).Respelling(name, plan.ColumnName)
}

// checkRequired keeps a mistyped rule from letting its column through in the clear.
func (s *Source) checkRequired(ctx context.Context) error {
	for _, rule := range s.required {
		found, err := s.holds(ctx, rule)
		if err != nil {
			return err
		} else if found {
			continue
		}
		path := "source.mask"
		if slices.Contains(s.selection.Exclude, rule) {
			path = "source.exclude"
		}
		return fault.At(path, "%s has no column %s, so this rule would hide nothing. Correct the name, or remove the rule.", s.files[0].name, rule)
	}
	return nil
}

// holds reports whether a rule matches a column, or a key inside JSON.
func (s *Source) holds(ctx context.Context, rule string) (bool, error) {
	probe := *s
	probe.selection.Exclude, probe.selection.Mask = spec.ColumnPatterns{rule}, nil
	alone := policy.For(probe.selection.Source)
	isNamed := func(c column) bool {
		return alone.Of(c.Name).Excluded || len(alone.Respelling(c.Name, plan.ColumnName)) > 0
	}
	if slices.ContainsFunc(s.columns, isNamed) {
		return true, nil
	}
	found := &survey{Source: &probe, filters: map[string]*policy.Filter{}}
	probe.connection.Protect = nil
	for _, c := range s.chunks() {
		f := s.files[c.file]
		p := newParser(f.layout, s.selection.Format)
		slots := newSlots(f, func(h heading) string { return h.name })
		err := s.each(ctx, f, c.from, c.to, func(r *records) error {
			for i, parsed := 0, p.parse(r.text).IsZero(); parsed && i < len(p.fields); i++ {
				found.noteRuled(slots.of(i, p.fields[i]), p.fields[i].text)
			}
			if len(found.ruled) > 0 {
				return errEnough
			}
			return nil
		})
		if errors.Is(err, errEnough) {
			return true, nil
		} else if err != nil {
			return false, err
		}
	}
	return false, nil
}
