package file

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// slots maps each field of a record to a T, by position or by key. For speed, it first tries the key that the previous record had
// in the same position.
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

// of returns the T for a field. Call it for a record's fields in order.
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

// profile holds statistics of the values in some rows, from which column types are inferred. Columns are keyed by keyOf.
type profile struct {
	declared declared
	stats    map[string]*columnStats
	// mostColumns limits stats. Events may have more fields than a table, since their rarest ones are left out later.
	mostColumns int
	// problem is the first unreadable row, which is reported if no row is readable. failure is the first error that stops the
	// run.
	problem, failure placedError
	// readable counts the rows that were parsed, and foreign counts the rows that are not in the job's charset.
	readable, foreign int64
	// undecoded is the first row with a value that URL decoding left as it is.
	undecoded example
	// listed collects the excluded and masked JSON keys for a preview. searches has one search for each rule that must match.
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

func newProfile(d declared) *profile {
	v := &profile{declared: d, stats: map[string]*columnStats{}, mostColumns: spec.MaxColumns, listed: newKeySearch(d.rules)}
	if d.rules.connection.Driver().Events {
		v.mostColumns = 4 * maxEventFields
	}
	for _, rule := range d.Files.Required {
		v.searches = append(v.searches, newKeySearch(d.rules.only(rule)))
	}
	return v
}

// profileAll profiles some files in parallel, and merges the results. each may return nil, to leave a file out.
func profileAll(ctx context.Context, d declared, files int, each func(ctx context.Context, at int) (*profile, error)) (*profile, error) {
	var mu sync.Mutex
	all := newProfile(d)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(coresFor(d.rules.connection))
	for at := range files {
		group.Go(func() error {
			part, err := each(ctx, at)
			if err == nil && part != nil {
				mu.Lock()
				defer mu.Unlock()
				all.merge(part)
			}
			return err
		})
	}
	return all, group.Wait()
}

func (v *profile) statsOf(h heading, first place) *columnStats {
	key := keyOf(h.name)
	if v.stats[key] == nil {
		v.stats[key] = &columnStats{column: v.declared.newColumn(h), heading: h, first: first}
		v.noteColumn(v.stats[key].Name)
	}
	return v.stats[key]
}

func (v *profile) merge(part *profile) {
	for key, t := range part.stats {
		if known := v.stats[key]; known != nil {
			known.merge(t)
		} else if v.checkWidth(t.first, 1) {
			v.stats[key] = t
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
func (v *profile) checkWidth(at place, more int) bool {
	if len(v.stats)+more > v.mostColumns && v.failure.err == nil {
		v.failure = placedError{at, errTooManyColumns(at.file.name)}
	}
	return v.failure.err == nil
}

// inOrder returns the statistics of each column, in the order in which the columns appear in the files.
func (v *profile) inOrder() []*columnStats {
	return slices.SortedFunc(maps.Values(v.stats), func(a, b *columnStats) int { return a.first.compare(b.first) })
}

// finish adds the columns that only a header has, and returns the statistics of all.
func (v *profile) finish(files []*file) ([]*columnStats, error) {
	for _, f := range files {
		headers := newProfile(v.declared)
		for at, h := range f.headings() {
			if !h.optional {
				headers.statsOf(h, place{file: f, field: at})
			}
		}
		v.merge(headers)
	}
	err := v.failure.err
	// Fail if most rows are unreadable: a new table would get its types from the few other rows, and keep the wrong types.
	isMostlyUnreadable := v.readable == 0 || v.readable < v.foreign
	wouldGetWrongTypes := v.declared.Target == nil && isMostlyUnreadable
	if err == nil && (len(v.stats) == 0 || wouldGetWrongTypes) {
		err = v.problem.err
	}
	if at := v.undecoded; at.exists() {
		messages(v.declared.Tell).notice("%s, line %s is the first with a value whose URL encoding is broken or not UTF-8. Such values are loaded as they are, undecoded.", at.file.name, at.line)
	}
	v.listed.reportHiddenKeys(v.declared.Tell)
	return slices.DeleteFunc(v.inOrder(), func(t *columnStats) bool { return t.optional && t.values+t.placeholders == 0 }), err
}

// record is one row of a file, with its first and last line numbers. If skip is set, its values are not profiled.
type record struct {
	text        []byte
	first, last int64
	skip        bool
}

// batch is some records, and the buffer that holds their text.
type batch struct {
	records []record
	text    []byte
}

const batchBytes = 256 << 10

var batches = sync.Pool{New: func() any { return &batch{text: make([]byte, 0, batchBytes)} }}

// fileScan distributes a file's records to scanners that profile them in parallel. One goroutine reads the file.
type fileScan struct {
	scanners []*scanner
	// filling is the batch being filled. It always holds the latest record, since a last record may be a total or unfinished.
	filling *batch
	full    chan *batch
	wait    func()
}

func startScan(d declared, f *file, scanners int) *fileScan {
	var group sync.WaitGroup
	scan := &fileScan{filling: batches.Get().(*batch), full: make(chan *batch, scanners)}
	scan.wait = sync.OnceFunc(func() { close(scan.full); group.Wait() })
	for range scanners {
		c := newScanner(d, f)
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

func (s *fileScan) add(r *records, skip bool) {
	if len(s.filling.text)+len(r.text) > batchBytes {
		s.full <- s.filling
		s.filling = batches.Get().(*batch)
	}
	b := s.filling
	b.text = append(b.text, r.text...)
	b.records = append(b.records, record{b.text[len(b.text)-len(r.text):], r.first, r.line, skip})
}

// allButLast waits for the scanners, and merges their results into one. It also returns the file's last record, not yet profiled.
func (s *fileScan) allButLast() (*scanner, record) {
	last := record{skip: true}
	if count := len(s.filling.records); count > 0 {
		last, s.filling.records = s.filling.records[count-1], s.filling.records[:count-1]
		last.text = bytes.Clone(last.text)
	}
	s.full <- s.filling
	s.wait()
	all := s.scanners[0]
	for _, other := range s.scanners[1:] {
		all.merge(other.profile)
		for i, sum := range other.sums {
			all.sum(sum.at, i%len(decimalMarks)).add(sum.sum, sum.size, sum.terms)
		}
	}
	return all, last
}

// scanner profiles the rows of one file. It is not safe for concurrent use.
type scanner struct {
	*profile
	file    *file
	parser  *parser
	slots   *slots[*columnStats]
	at      place
	sums    []columnSum
	scratch []byte
}

func newScanner(d declared, f *file) *scanner {
	c := &scanner{profile: newProfile(d), file: f, parser: newParser(f.layout, d.Format), at: place{file: f}, scratch: make([]byte, 0, 64)}
	c.slots = newSlots(f, c.statsAt)
	return c
}

// statsAt returns nil for a new column that there is no room for.
func (c *scanner) statsAt(h heading) *columnStats {
	at := c.at
	if !c.file.isKeyed() {
		at.line = 0
	}
	if c.stats[keyOf(h.name)] == nil && !c.checkWidth(c.at, 1) {
		return nil
	}
	return c.statsOf(h, at)
}

func (c *scanner) take(r record) {
	c.at.line = r.first
	if r.skip || c.failure.err != nil {
		return
	}
	p := c.parser
	if problem := p.parse(r.text); !problem.IsZero() {
		c.noteProblem(r, problem)
		return
	}
	if p.undecoded {
		c.undecoded.note(c.at, r.text)
	}
	c.addRow(p.fields)
	// Also limit the spellings of keys, since each spelling takes memory even if they all name one column.
	if len(c.slots.byKey) > 4*spec.MaxColumns {
		c.checkWidth(c.at, spec.MaxColumns)
	}
	if c.file.mayHaveTotal {
		c.addUp()
	}
}

func (c *scanner) addRow(fields []field) {
	c.readable++
	nullMarker, searches := c.declared.Format.NullMarker, c.declared.Reviewing || len(c.searches) > 0
	for i, cell := range fields {
		c.at.field = i
		t := c.slots.of(i, cell)
		if t == nil {
			continue
		}
		if isNullMarker := nullMarker != "" && string(cell.text) == nullMarker; cell.form != absent && !isNullMarker {
			t.add(cell, c.at, c.file.kind, c.scratch)
		}
		if searches && policy.MayBeJSON(cell.text) {
			c.searchInside(t, cell.text)
		}
	}
}

// noteProblem records a row that cannot be parsed, which the reader will reject. If stray quotes have joined several lines into
// the row, the run fails instead.
func (c *scanner) noteProblem(r record, problem i18n.Text) {
	if !c.parser.fitsCharset(r.text) {
		c.foreign++
	}
	if r.last > r.first {
		problem = i18n.New("%s By its quotation marks, this row runs on to line %s.", problem, r.last)
		c.failure = placedError{c.at, errAtLine(c.file.name, r.first, problem)}
	} else if c.problem.err == nil {
		c.problem = placedError{c.at, errAtLine(c.file.name, r.first, problem)}
	}
}

func errTooManyColumns(name string) error {
	return fault.New(fault.TooMany, "%s has more than the %d columns that MaxCompute allows in a table.", name, spec.MaxColumns).
		WithFix("Check the format and its separators.")
}
