package file

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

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

// survey is the tallies of some rows, by key.
type survey struct {
	*Source
	tallies map[string]*tally
	// problem is the first row that could not be read, for when none can, and failure the first that stops the run.
	problem, failure placedError
	// readable counts the rows that could be, and foreign those in another charset.
	readable, foreign int64
	// undecoded is the first row with a value that URL decoding left as it is.
	undecoded example
	// listed finds, for a preview, the nested keys that are hidden or masked. searches look for the required rules.
	listed   *keySearch
	searches []*keySearch
}

type placedError struct {
	place
	err error
}

func (e *placedError) merge(other placedError) {
	if other.err != nil && (e.err == nil || other.compare(e.place) < 0) {
		*e = other
	}
}

func (s *Source) newSurvey() *survey {
	v := &survey{Source: s, tallies: map[string]*tally{}, listed: &keySearch{Source: s, filters: map[string]*policy.Filter{}}}
	for _, rule := range s.Required {
		v.searches = append(v.searches, s.searchFor(rule))
	}
	return v
}

func (v *survey) tallyOf(h heading, first place) *tally {
	key := keyOf(h.name)
	if v.tallies[key] == nil {
		v.tallies[key] = &tally{column: v.newColumn(h), heading: h, first: first}
		v.noteColumn(v.tallies[key].Name)
	}
	return v.tallies[key]
}

func (v *survey) merge(part *survey) {
	for key, t := range part.tallies {
		if known := v.tallies[key]; known != nil {
			known.merge(t)
		} else if v.checkWidth(t.first, 1) {
			v.tallies[key] = t
		}
	}
	v.undecoded.merge(part.undecoded)
	v.problem.merge(part.problem)
	v.failure.merge(part.failure)
	v.readable, v.foreign = v.readable+part.readable, v.foreign+part.foreign
	v.listed.note(part.listed.found...)
	for i, search := range part.searches {
		v.searches[i].note(search.found...)
	}
}

// checkWidth reports whether there is room for some more columns.
func (v *survey) checkWidth(at place, more int) bool {
	if len(v.tallies)+more > spec.MaxColumns && v.failure.err == nil {
		v.failure = placedError{at, errTooManyColumns(at.file.name)}
	}
	return v.failure.err == nil
}

// conclude returns a tally of every value of each column of some files, in the order in which the columns appear.
func (v *survey) conclude(files []*file) ([]*tally, error) {
	for _, f := range files {
		headers := v.newSurvey()
		for at, h := range f.headings() {
			if !h.optional {
				headers.tallyOf(h, place{file: f, field: at})
			}
		}
		v.merge(headers)
	}
	err := v.failure.err
	// A table made from the rows that are left would keep the wrong types once the file is read properly.
	if err == nil && (len(v.tallies) == 0 || v.selection.Target == nil && (v.readable == 0 || v.readable < v.foreign)) {
		err = v.problem.err
	}
	if at := v.undecoded; at.exists() {
		v.notice("%s, line %s is the first with a value whose URL encoding is broken or not UTF-8. Such values are loaded as they are, undecoded.", at.file.name, at.line)
	}
	v.listed.tellOfRuled()
	tallies := slices.SortedFunc(maps.Values(v.tallies), func(a, b *tally) int { return a.first.compare(b.first) })
	return slices.DeleteFunc(tallies, func(t *tally) bool { return t.optional && t.values+t.placeholders == 0 }), err
}

// record is a row of a file, with the numbers of its lines. One that isPassed needs no look.
type record struct {
	text        []byte
	first, last int64
	isPassed    bool
}

// batch is some records, and the buffer that holds their text.
type batch struct {
	records []record
	text    []byte
}

const batchBytes = 256 << 10

var batches = sync.Pool{New: func() any { return &batch{text: make([]byte, 0, batchBytes)} }}

// fileScan shares a file's records among scanners, while one goroutine reads them.
type fileScan struct {
	scanners []*scanner
	// filling always holds the latest record, which may prove to be no data if it is the last.
	filling *batch
	full    chan *batch
	wait    func()
}

func (s *Source) startScan(f *file, scanners int) *fileScan {
	var group sync.WaitGroup
	scan := &fileScan{filling: batches.Get().(*batch), full: make(chan *batch, scanners)}
	scan.wait = sync.OnceFunc(func() { close(scan.full); group.Wait() })
	for range scanners {
		c := &scanner{survey: s.newSurvey(), file: f, parser: newParser(f.layout, s.selection.Format), at: place{file: f}, scratch: make([]byte, 0, 64)}
		c.slots = newSlots(f, c.tallyAt)
		scan.scanners = append(scan.scanners, c)
		group.Go(func() {
			for b := range scan.full {
				for _, r := range b.records {
					c.take(r)
				}
				b.records, b.text = b.records[:0], b.text[:0]
				batches.Put(b)
			}
		})
	}
	return scan
}

func (s *fileScan) add(r *records, isPassed bool) {
	if len(s.filling.text)+len(r.text) > batchBytes {
		s.full <- s.filling
		s.filling = batches.Get().(*batch)
	}
	b := s.filling
	b.text = append(b.text, r.text...)
	b.records = append(b.records, record{b.text[len(b.text)-len(r.text):], r.first, r.line, isPassed})
}

// allButLast returns one scanner that has what all have found, and the last record, which none has seen.
func (s *fileScan) allButLast() (*scanner, record) {
	last := record{isPassed: true}
	if count := len(s.filling.records); count > 0 {
		last, s.filling.records = s.filling.records[count-1], s.filling.records[:count-1]
		last.text = bytes.Clone(last.text)
	}
	s.full <- s.filling
	s.wait()
	all := s.scanners[0]
	for _, other := range s.scanners[1:] {
		all.merge(other.survey)
		for i, sum := range other.sums {
			all.sum(sum.at, i%len(decimalMarks)).add(sum.sum, sum.size, sum.terms)
		}
	}
	return all, last
}

// scanner surveys rows of one file, for one goroutine.
type scanner struct {
	*survey
	file    *file
	parser  *parser
	slots   *slots[*tally]
	at      place
	sums    []columnSum
	scratch []byte
}

func (c *scanner) tallyAt(h heading) *tally {
	if !c.file.isKeyed() {
		return c.tallyOf(h, place{file: c.file, field: c.at.field})
	}
	return c.tallyOf(h, c.at)
}

func (c *scanner) take(r record) {
	if c.at.line = r.first; r.isPassed || c.failure.err != nil {
		return
	}
	p := c.parser
	if problem := p.parse(r.text); !problem.IsZero() {
		c.noteProblem(r, problem)
		return
	}
	if c.readable++; p.undecoded {
		c.undecoded.note(c.at, r.text)
	}
	for i, cell := range p.fields {
		c.at.field = i
		t := c.slots.of(i, cell)
		// Many spellings of one key take room too.
		if len(c.tallies) > spec.MaxColumns || len(c.slots.byKey) > 4*spec.MaxColumns {
			c.checkWidth(c.at, spec.MaxColumns)
			return
		}
		c.addCell(t, cell)
	}
	if c.file.mayHaveTotal {
		c.addUp()
	}
}

func (c *scanner) addCell(t *tally, cell field) {
	if nullMarker := c.selection.Format.NullMarker; cell.form != absent && (nullMarker == "" || string(cell.text) != nullMarker) {
		t.add(cell, c.at, c.file.kind, c.scratch)
	}
	if searches := c.selection.Reviewing || len(c.searches) > 0; searches && policy.MayBeJSON(cell.text) {
		c.searchInside(t, cell.text)
	}
}

// noteProblem leaves a bad row for the reader to reject, unless stray quotes have made one row of several lines.
func (c *scanner) noteProblem(r record, problem i18n.Text) {
	if !c.parser.fitsCharset(r.text) {
		c.foreign++
	}
	if r.last > r.first {
		c.failure = placedError{c.at, errAtLine(c.file.name, r.first, i18n.New("%s By its quotation marks, this row runs on to line %s.", problem, r.last))}
	} else if c.problem.err == nil {
		c.problem = placedError{c.at, errAtLine(c.file.name, r.first, problem)}
	}
}

func errTooManyColumns(name string) error {
	return fault.New(fault.TooMany, "%s has more than the %d columns that MaxCompute allows in a table.", name, spec.MaxColumns).
		WithFix("Check the format and its separators.")
}
