package file

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// chunk is a part of a file that one reader takes.
type chunk struct {
	file     int
	from, to position
}

func (s *Source) chunks() []chunk {
	var chunks []chunk
	for i, f := range s.files {
		for at := range len(f.cuts) - 1 {
			chunks = append(chunks, chunk{i, f.cuts[at], f.cuts[at+1]})
		}
	}
	return chunks
}

// slots finds what belongs to each field of a record: by position, or by key with the last record's keys tried first.
type slots[T any] struct {
	headings []heading
	find     func(heading) T
	byKey    map[string]T
	recent   []T
	keys     [][]byte
}

func newSlots[T any](f *file, find func(heading) T) *slots[T] {
	return &slots[T]{headings: f.headings(), find: find, byKey: map[string]T{}}
}

// of must be called for a record's fields in their order.
func (s *slots[T]) of(at int, f field) T {
	if at < len(s.recent) && (len(s.headings) > 0 || bytes.Equal(s.keys[at], f.key)) {
		return s.recent[at]
	}
	if len(s.headings) > 0 {
		s.recent = append(s.recent, s.find(s.headings[at]))
		return s.recent[at]
	}
	found, ok := s.byKey[string(f.key)]
	if !ok {
		found = s.find(heading{name: cmp.Or(strings.TrimSpace(string(f.key)), "_")})
		s.byKey[string(f.key)] = found
	}
	if at == len(s.recent) {
		s.recent, s.keys = append(s.recent, found), append(s.keys, nil)
	}
	s.recent[at], s.keys[at] = found, append(s.keys[at][:0], f.key...)
	return found
}

// survey is the tallies of some chunks, by key.
type survey struct {
	*Source
	tallies map[string]*tally
	// problem is the first row that could not be read, for when none can.
	problem   error
	problemAt place
	// readable counts the rows that could be, and foreign those in another charset.
	readable, foreign int64
	// undecoded is the first row with a value that URL decoding left as it is.
	undecoded example
	// filters is set for a preview, by column, and ruled lists the nested keys that they hide or mask.
	filters map[string]*policy.Filter
	ruled   []string
}

func (v *survey) tallyOf(h heading, first place) *tally {
	key := keyOf(h.name)
	if v.tallies[key] == nil {
		v.tallies[key] = &tally{column: v.newColumn(h), heading: h, first: first}
	}
	return v.tallies[key]
}

// scan returns a tally of every value of each column, in the order in which the columns appear.
func (s *Source) scan(ctx context.Context) ([]*tally, error) {
	whole := &survey{Source: s, tallies: map[string]*tally{}}
	for i, f := range s.files {
		for at, h := range f.headings() {
			if !h.optional {
				whole.tallyOf(h, place{file: i, field: at})
			}
		}
	}
	var mu sync.Mutex
	err := inParallel(ctx, s, s.chunks(), func(ctx context.Context, c chunk) error {
		part := &survey{Source: s, tallies: map[string]*tally{}}
		if s.selection.Reviewing {
			part.filters = map[string]*policy.Filter{}
		}
		if err := part.scanChunk(ctx, c); err != nil {
			return err
		}
		mu.Lock()
		defer mu.Unlock()
		return whole.merge(part, s.files[c.file].name)
	})
	// A table made from the rows that are left would keep the wrong types once the file is read properly.
	if err == nil && (len(whole.tallies) == 0 || s.selection.Target == nil && (whole.readable == 0 || whole.readable < whole.foreign)) {
		err = whole.problem
	}
	if at := whole.undecoded; at.exists() {
		s.notice("%s, line %s is the first with a value whose URL encoding is broken or not UTF-8. Such values are loaded as they are, undecoded.", s.files[at.file].name, at.line)
	}
	s.tellOfRuled(whole.ruled)
	tallies := slices.SortedFunc(maps.Values(whole.tallies), func(a, b *tally) int { return a.first.compare(b.first) })
	return slices.DeleteFunc(tallies, func(t *tally) bool { return t.optional && t.values+t.placeholders == 0 }), err
}

func (v *survey) scanChunk(ctx context.Context, c chunk) error {
	f, format := v.files[c.file], v.selection.Format
	p, at, scratch := newParser(f.layout, format), place{file: c.file}, make([]byte, 0, 64)
	slots := newSlots(f, func(h heading) *tally {
		if !f.isKeyed() {
			return v.tallyOf(h, place{file: at.file, field: at.field})
		}
		return v.tallyOf(h, at)
	})
	return v.each(ctx, f, c.from, c.to, func(r *records) error {
		at.line = r.first
		if problem := p.parse(r.text); !problem.IsZero() {
			if !p.fitsCharset(r.text) {
				v.foreign++
			}
			return v.noteProblem(at, r, problem)
		}
		if v.readable++; p.undecoded {
			v.undecoded.note(at, r.text)
		}
		for i, cell := range p.fields {
			at.field = i
			t := slots.of(i, cell)
			if len(slots.byKey) > 4*spec.MaxColumns || len(v.tallies) > spec.MaxColumns {
				return errTooManyColumns(f.name)
			}
			if cell.form != absent && (format.NullMarker == "" || string(cell.text) != format.NullMarker) {
				t.add(cell, at, f.kind, scratch)
			}
			if v.filters != nil && policy.MayBeJSON(cell.text) && !t.unseen && !t.unread {
				v.noteRuled(t.Name, cell.text)
			}
		}
		return nil
	})
}

// noteProblem leaves a bad row for the reader to reject, unless stray quotes have made one row of several lines.
func (v *survey) noteProblem(at place, r *records, problem i18n.Text) error {
	if r.line > r.first {
		return errAtLine(r.name, r.first, i18n.New("%s By its quotation marks, this row runs on to line %s.", problem, r.line))
	}
	if v.problem == nil {
		v.problem, v.problemAt = errAtLine(r.name, r.first, problem), at
	}
	return nil
}

func (v *survey) merge(part *survey, name string) error {
	for key, t := range part.tallies {
		if known := v.tallies[key]; known != nil {
			known.merge(t)
		} else {
			v.tallies[key] = t
		}
	}
	v.undecoded.merge(part.undecoded)
	v.ruled = append(v.ruled, part.ruled...)
	v.readable, v.foreign = v.readable+part.readable, v.foreign+part.foreign
	if part.problem != nil && (v.problem == nil || part.problemAt.compare(v.problemAt) < 0) {
		v.problem, v.problemAt = part.problem, part.problemAt
	}
	if len(v.tallies) > spec.MaxColumns {
		return errTooManyColumns(name)
	}
	return nil
}

func errTooManyColumns(name string) error {
	return fault.New(fault.TooMany, "%s has more than the %d columns that MaxCompute allows in a table.", name, spec.MaxColumns).
		WithFix("Check the format and its separators.")
}
