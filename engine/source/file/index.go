package file

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"math/bits"
	"os"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

const (
	hashPrime = 0x9e3779b185ebca87
	// logHeadRows is how many lines a log is known by, since each may begin with the same few.
	logHeadRows = 8
	// checkEvery is how many records pass between looks at the context.
	checkEvery = 1024
)

// position lies between two records of a file's text. Rows counts the records of data before it, and Sum is their hash.
type position struct {
	Offset int64  `json:"offset"`
	Line   int64  `json:"line"`
	Rows   int64  `json:"rows"`
	Sum    uint64 `json:"sum"`
}

// past returns the position after the present record. Line ends, blank lines and packing do not change its Sum.
func (p position) past(r *records, hash uint64) position {
	return position{Offset: r.offset, Line: r.line, Rows: p.Rows + 1, Sum: bits.RotateLeft64(p.Sum, 27)*hashPrime + hash}
}

// index is what one pass over a file's records shows.
type index struct {
	// cuts bound the ranges that are to be read.
	cuts []position
	// reached holds, by their rows, the positions at which the file agrees with a stop.
	reached map[int64]position
	receipt source.Receipt
	// sheetText is a sheet's text from its start on, if there was room to keep it.
	sheetText *os.File
}

func (i *index) end() position { return i.cuts[len(i.cuts)-1] }

// stop is where an earlier load ended.
type stop struct {
	rows int64
	sum  uint64
}

func stopsOf(receipts []source.Receipt) (stops []stop) {
	for _, r := range receipts {
		stops = append(stops, stop{r.Rows, r.Sum})
	}
	slices.SortFunc(stops, func(a, b stop) int { return cmp.Compare(a.rows, b.rows) })
	return stops
}

// indexer follows a file record by record.
type indexer struct {
	*file
	headRows int64
	// stops are those still ahead.
	stops []stop
	// at is after the last record, and before before it.
	before, at    position
	last          headRecord
	ended         bool
	unclosed      bool
	repeatsHeader bool
}

func (s *Source) buildIndex(ctx context.Context, f *file) error {
	f.index = index{}
	if err := s.layOut(f); err != nil {
		return err
	}
	if err := s.guardProtected(f); err != nil {
		return err
	}
	text, err := s.open(f, f.start.Offset)
	if err != nil {
		return err
	}
	defer text.close()
	x := s.newIndexer(f)
	var kept *sheetCopy
	if text.sheet != nil {
		text.sheet.merged.layout, kept = &f.layout, s.copies.start()
	}
	if kept != nil {
		text.Reader = io.TeeReader(text.Reader, kept)
	}
	r := newRecords(text, f.name, f.layout, f.start)
	for r.next() {
		if x.at.Rows%checkEvery == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if f.isPlain && x.at.Offset-f.end().Offset >= s.chunkBytes {
			f.cuts = append(f.cuts, x.at)
		}
		x.add(r)
	}
	if err := r.err(); err != nil {
		return errDamaged(f.name, err)
	}
	if text.sheet != nil {
		if err := text.sheet.merged.check(f); err != nil {
			return err
		}
		f.sheetText = kept.finish()
	}
	return s.closeIndex(ctx, x)
}

func (s *Source) newIndexer(f *file) *indexer {
	if f.hasHeader {
		var keys []string
		for _, name := range f.names {
			keys = append(keys, keyOf(name))
		}
		f.start.Sum = xxhash.Sum64String(strings.TrimRight(strings.Join(keys, ","), ","))
	}
	f.index = index{cuts: []position{f.start}, reached: map[int64]position{0: f.start}, receipt: source.Receipt{Name: f.name, Stamp: f.stamp()}}
	x := &indexer{file: f, headRows: 1, stops: s.stops, at: f.start, ended: true}
	if s.isGrowing(f) {
		x.headRows = logHeadRows
	}
	return x
}

func (x *indexer) add(r *records) {
	if x.before, x.at = x.at, x.at.past(r, xxhash.Sum64(r.text)); x.at.Rows == x.headRows {
		x.receipt.Head = x.at.Sum
	}
	x.last.text, x.last.line, x.ended, x.unclosed = append(x.last.text[:0], r.text...), r.first, r.ended, r.unclosed
	for ; len(x.stops) > 0 && x.stops[0].rows <= x.at.Rows; x.stops = x.stops[1:] {
		if x.stops[0] == (stop{x.at.Rows, x.at.Sum}) {
			x.reached[x.at.Rows] = x.at
		}
	}
	if !x.repeatsHeader && bytes.Equal(r.text, x.header) {
		x.repeatsHeader = true
		x.told = append(x.told, i18n.New("%s repeats its header, first on line %s. The repeats were left out.", x.name, r.first))
	}
}

// closeIndex decides whether the last record is data.
func (s *Source) closeIndex(ctx context.Context, x *indexer) error {
	p := newParser(x.layout, s.selection.Format)
	_, wasLoaded := s.continued(x.file, func(earlier source.Receipt) bool { return earlier.Rows == x.at.Rows })
	switch {
	case x.at.Rows == 0 || wasLoaded:
	case !x.ended && s.mayGoOn(x, p):
		x.told = append(x.told, i18n.New("%s, line %s has no end yet, so it is left for the next run. If the job's files arrive whole, say so (%s: %s).", x.name, x.last.line, i18n.Setting("growing"), i18n.Setting("growing=false")))
		x.at, x.receipt.Stamp = x.before, ""
	case x.unclosed:
		return fault.New(fault.Invalid, "%s, line %s: a quotation mark is never closed.", x.name, x.last.line).WithFix("Correct it, or if such marks are ordinary text, set %s to none.", i18n.Setting("quote"))
	case x.at.Rows > 1:
		if err := s.leaveOutTotal(ctx, x, p); err != nil {
			return err
		}
	}
	if x.end() != x.at {
		x.cuts = append(x.cuts, x.at)
	}
	x.receipt.Rows, x.receipt.Sum = x.at.Rows, x.at.Sum
	return nil
}

// mayGoOn is for a last line with no end. Only JSON shows by itself that it is whole, and nothing is added to a packed file.
func (s *Source) mayGoOn(x *indexer, p *parser) bool {
	if s.connection.Type == spec.Upload || x.isPacked || x.kind == spec.JSONLines && p.parse(x.last.text).IsZero() {
		return false
	}
	return s.isGrowing(x.file) || !s.isStillThere(x.receipt)
}

// each calls visit for the rows between two positions, and fails if they are not the ones that were indexed.
func (s *Source) each(ctx context.Context, f *file, from, to position, visit func(*records) error) error {
	text, err := s.open(f, from.Offset)
	if err != nil {
		return err
	}
	defer text.close()
	r, at := newRecords(text, f.name, f.layout, from), from
	for at.Rows < to.Rows && r.next() {
		if (at.Rows-from.Rows)%checkEvery == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if at = at.past(r, xxhash.Sum64(r.text)); bytes.Equal(r.text, f.header) {
			continue
		}
		if err := visit(r); err != nil {
			return err
		}
	}
	if at != to {
		return errChangedMeanwhile(f.name)
	}
	return ctx.Err()
}

func errChangedMeanwhile(name string) error {
	return fault.New(fault.Passing, "%s changed while it was being read.", name).WithFix("Run the job again.")
}
