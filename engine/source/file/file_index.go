package file

import (
	"bytes"
	"context"
	"io"
	"math/bits"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/spool"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

const (
	hashPrime = 0x9e3779b185ebca87
	// headRows is how many first lines identify a log file. One is too few, since every log may start with the same banner.
	headRows = 8
	// checkEvery is how many records are read between checks for cancellation.
	checkEvery = 1024
	// keptHeadBytes limits the total size of the files' first bytes that are kept in memory for sampling.
	keptHeadBytes = 4 << 20
)

// position is a point between two records of a file. Rows counts the data records before that point, and Sum is their hash.
type position struct {
	Offset int64  `json:"offset"`
	Line   int64  `json:"line"`
	Rows   int64  `json:"rows"`
	Sum    uint64 `json:"sum"`
}

// past returns the position after the current record. Line endings, blank lines and compression do not affect its Sum.
func (p position) past(r *records) position {
	return position{Offset: r.offset, Line: r.line, Rows: p.Rows + 1, Sum: bits.RotateLeft64(p.Sum, 27)*hashPrime + xxhash.Sum64(r.text)}
}

// index is the result of the first pass over a file: its fingerprint, and where it can be split for parallel reading.
type index struct {
	// cuts are the boundaries of the ranges to read, in order.
	cuts []position
	// reached maps a row count to a position at which an earlier load ended, if this file has the same rows up to there.
	reached map[int64]position
	receipt source.Receipt
	// endsInLine is set if the last line has no line ending. mayHaveTotal is set if the last line may be a row of totals.
	endsInLine, mayHaveTotal bool
	// head is the beginning of the text, and copied is a temporary copy of all of it. Either is nil if it was not kept.
	head   []byte
	copied *spool.Copy
}

func (i *index) end() position { return i.cuts[len(i.cuts)-1] }

// fingerprinter builds a file's index, one record at a time.
type fingerprinter struct {
	*file
	scan *fileScan
	// stops are the receipts of earlier loads that have more rows than have been read so far.
	stops []source.Receipt
	// before and at are the positions before and after the last record read.
	before, at position
	// loadedRows counts the first rows of a log that earlier runs appear to have loaded. Their values are not profiled.
	loadedRows              int64
	unclosed, repeatsHeader bool
}

// indexer makes the first pass over a selection's files.
type indexer struct {
	opener   *opener
	detector detector
	ledger   *ledger
	declared declared
	copies   *textCopies
	// stops are the receipts of all earlier loads, sorted by row count.
	stops []source.Receipt
	// chunkBytes is about how much of a file one range covers.
	chunkBytes int64
}

// indexAll indexes files in parallel. The profile that it returns leaves out files that are already loaded.
func (s *indexer) indexAll(ctx context.Context, files []*file, cores int) (*profile, error) {
	return profileAll(ctx, s.declared, len(files), func(ctx context.Context, at int) (*profile, error) {
		values, err := s.buildIndex(ctx, files[at], max(cores/len(files), 1), false)
		if _, isLoaded := s.ledger.same(files[at], s.stops); isLoaded && !s.ledger.folder.isUpload() {
			return nil, err
		}
		return values, err
	})
}

// buildIndex is the first pass over a file: it fingerprints the records, and profiles their values. Unless thorough is set, it
// assumes that a log with the same first lines as a loaded log is that log, and skips the loaded rows' values. If the assumption
// proves wrong, it starts again.
func (s *indexer) buildIndex(ctx context.Context, f *file, scanners int, thorough bool) (*profile, error) {
	f.index = index{}
	text, h, err := s.opener.openHead(f)
	if err != nil {
		return nil, err
	}
	defer text.close()
	if err := s.detector.detectLayout(f, h, text); err != nil {
		return nil, err
	}
	if err := s.detector.guardProtected(f, h, text); err != nil {
		return nil, err
	}
	x := s.newFingerprinter(f)
	if s.copies.headBytes.Add(int64(len(h.text))) <= keptHeadBytes {
		f.head = h.text
	}
	var copied *spool.Copy
	isWorthCopying, isInMemory := text.sheet != nil || s.declared.Files.Rereading, f.head != nil && h.isWhole
	if isWorthCopying && !isInMemory {
		copied = s.copies.spool.NewCopy(s.declared.Files.WorkDir)
		_, _ = copied.Write(h.text)
		text.Reader = io.TeeReader(text.Reader, copied)
	}
	f.mayHaveTotal = f.mayEndInTotal(h, text)
	x.scan = startScan(s.declared, f, scanners)
	defer x.scan.wait()
	var records io.Reader = bytes.NewReader(h.text[f.start.Offset:])
	if !h.isWhole {
		records = io.MultiReader(records, text)
	}
	if err := s.follow(ctx, x, newRecords(records, f.name, f.layout, f.start), thorough); err != nil {
		return nil, err
	}
	if _, isReached := f.reached[x.loadedRows]; !isReached {
		return s.buildIndex(ctx, f, scanners, true)
	}
	f.copied = copied.Finish()
	if text.sheet != nil {
		if err := text.sheet.merged.check(f); err != nil {
			return nil, err
		}
	}
	return s.closeIndex(x)
}

func (s *indexer) newFingerprinter(f *file) *fingerprinter {
	if f.hasHeader {
		var keys []string
		for _, name := range f.names {
			keys = append(keys, keyOf(name))
		}
		f.start.Sum = xxhash.Sum64String(strings.TrimRight(strings.Join(keys, ","), ","))
	}
	f.index = index{
		cuts:    []position{f.start},
		reached: map[int64]position{0: f.start},
		receipt: source.Receipt{Name: f.name, Stamp: f.stamp()},
	}
	return &fingerprinter{file: f, stops: s.stops, at: f.start}
}

func (s *indexer) follow(ctx context.Context, x *fingerprinter, r *records, thorough bool) error {
	for r.next() {
		if x.at.Rows%checkEvery == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if x.isPlain && x.at.Offset-x.end().Offset >= s.chunkBytes {
			x.cuts = append(x.cuts, x.at)
		}
		x.add(r)
		if x.at.Rows == headRows && s.ledger.isGrowing(x.file) && !thorough && !x.mayHaveTotal {
			for _, earlier := range s.stops {
				if earlier.Head == x.receipt.Head && s.ledger.mayContinue(x.file, earlier) {
					x.loadedRows = earlier.Rows
				}
			}
		}
	}
	if err := r.err(); err != nil {
		return errDamaged(x.name, err)
	}
	return nil
}

func (x *fingerprinter) add(r *records) {
	x.before, x.at = x.at, x.at.past(r)
	if x.at.Rows == headRows {
		x.receipt.Head = x.at.Sum
	}
	x.endsInLine, x.unclosed = !r.ended, r.unclosed
	for ; len(x.stops) > 0 && x.stops[0].Rows <= x.at.Rows; x.stops = x.stops[1:] {
		if x.stops[0].Rows == x.at.Rows && x.stops[0].Sum == x.at.Sum {
			x.reached[x.at.Rows] = x.at
		}
	}
	isHeader := bytes.Equal(r.text, x.header)
	if isHeader && !x.repeatsHeader {
		x.repeatsHeader = true
		x.notices = append(x.notices, i18n.New("%s repeats its header, first on line %s. The repeats were left out.", x.name, r.first))
	}
	x.scan.add(r, isHeader || x.at.Rows <= x.loadedRows)
}

// closeIndex finishes the index. It leaves out the last record if that is an unfinished line or a row of totals.
func (s *indexer) closeIndex(x *fingerprinter) (*profile, error) {
	found, last := x.scan.allButLast()
	_, wasLoaded := s.ledger.continued(x.file, func(earlier source.Receipt) bool { return earlier.Rows == x.at.Rows })
	switch rows := x.at.Rows; {
	case rows == 0 || wasLoaded:
	case x.endsInLine && s.mayBeUnfinished(x.file, found.parser, last.text):
		x.notices = append(x.notices, i18n.New("%s, line %s has no end yet, so it is left until the file is read again. If the job's files arrive whole, say so (%s: %s).", x.name, last.first, i18n.Setting("growing"), i18n.Setting("growing=false")))
		x.at, x.receipt.Stamp, last.skip = x.before, "", true
	case x.unclosed:
		return nil, fault.New(fault.Invalid, "%s, line %s: a quotation mark is never closed.", x.name, last.first).WithFix("Correct it, or if such marks are ordinary text, set %s to none.", i18n.Setting("quote"))
	case rows > 1 && found.isTotal(last):
		x.at, last.skip = x.before, true
	}
	found.take(last)
	if x.end() != x.at {
		x.cuts = append(x.cuts, x.at)
	}
	x.receipt.Rows, x.receipt.Sum = x.at.Rows, x.at.Sum
	return found.profile, nil
}

// mayBeUnfinished reports whether a last line with no line ending may still be being written. An upload, a compressed file and a
// whole JSON object are always complete.
func (s *indexer) mayBeUnfinished(f *file, p *parser, line []byte) bool {
	if s.ledger.folder.isUpload() || f.isCompressed || (f.kind == spec.JSONLines && p.parse(line).IsZero()) {
		return false
	}
	mayGrow := s.ledger.isGrowing(f) && !f.modified.Before(s.ledger.selection.Files.FinishedBy)
	return mayGrow || !s.ledger.folder.isUnchanged(f.receipt)
}

// eachRecord calls visit for the records between two positions. It fails if the file has changed since it was indexed.
func (o *opener) eachRecord(ctx context.Context, f *file, from, to position, visit func(*records) error) error {
	inHead := min(to.Offset, int64(len(f.head)))
	rest := &section{opener: o, file: f, from: max(from.Offset, inHead), to: to.Offset}
	defer rest.text.close()
	r, at := newRecords(io.MultiReader(bytes.NewReader(f.head[min(from.Offset, inHead):inHead]), rest), f.name, f.layout, from), from
	for at.Rows < to.Rows && r.next() {
		if (at.Rows-from.Rows)%checkEvery == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		at = at.past(r)
		if bytes.Equal(r.text, f.header) {
			continue
		}
		if err := visit(r); err != nil {
			return err
		}
	}
	if fault.Is(r.err(), fault.Permission) {
		return r.err()
	} else if at != to {
		return errChangedMeanwhile(f.name)
	}
	return ctx.Err()
}

func errChangedMeanwhile(name string) error {
	return fault.New(fault.Transient, "%s changed while it was being read.", name).WithFix("Run the job again.")
}
