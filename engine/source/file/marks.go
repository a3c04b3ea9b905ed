package file

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
)

// A file's marks are the smallest hashes of its rows: a sample that does not depend on their order. The share of them that
// another file has is about the share of its rows.

const (
	// A job remembers thousands of a folder's files, but few uploads, which can so be sampled closely.
	marksPerFile, marksPerUpload = 8, 128
	// rowsPerChance is how many rows excuse one mark, since among millions a hash of 32 bits is met by chance.
	rowsPerChance = 100_000
)

// marker samples a file's rows, and looks among them for the marks of the files that are loaded.
type marker struct {
	*file
	loaded    map[uint32]bool
	mostMarks int
	// parser is set for a table, whose rows are marked by their values, and seeds has a hash of each column's name.
	parser  *parser
	seeds   []uint64
	scratch []byte
	rows    int
}

func (s *Source) newMarker(f *file) *marker {
	m := &marker{file: f, loaded: s.marks, mostMarks: marksPerFile, scratch: make([]byte, 0, 64)}
	if s.connection.Type == spec.Upload {
		m.mostMarks = marksPerUpload
	}
	if f.isDelimited() {
		m.parser = newParser(f.layout, s.selection.Format)
		for _, h := range f.headings() {
			m.seeds = append(m.seeds, xxhash.Sum64String(keyOf(h.name)))
		}
	}
	return m
}

// add takes a record and its hash. That is the mark of a log's line, and of any row in the receipts of earlier releases.
func (m *marker) add(record []byte, hash uint64) {
	mark := uint32(hash)
	m.lookFor(mark)
	// Parsing is slow, and no spreadsheet has saved the rows past its limit.
	if m.rows++; len(m.seeds) > 0 && m.rows <= maxRows && m.parser.parse(record).IsZero() {
		mark = m.markOf(m.parser.fields)
		m.lookFor(mark)
	}
	if marks := m.receipt.Marks; len(marks) < m.mostMarks || mark < marks[m.mostMarks-1] {
		if at, found := slices.BinarySearch(marks, mark); !found {
			m.receipt.Marks = slices.Insert(marks, at, mark)[:min(len(marks)+1, m.mostMarks)]
		}
	}
}

func (m *marker) lookFor(mark uint32) {
	if m.loaded[mark] {
		m.met[mark] = true
	}
}

func (m *marker) markOf(cells []field) (mark uint32) {
	for at, cell := range cells {
		if text := tidy(cell.text); len(text) > 0 {
			mark += uint32((xxhash.Sum64(gist(m.scratch, text)) ^ m.seeds[at]) * hashPrime >> 32)
		}
	}
	return mark
}

// gist is what is left of a value however a spreadsheet saves it again. It is written over scratch.
func gist(scratch, text []byte) []byte {
	if _, ok := shortInteger(text); ok {
		return text
	} else if isBoolean(text) {
		return append(scratch, text[0]|0x20)
	}
	if d, ok := parseDate(text); ok {
		// Where the month comes first, Excel does not pad it or the day with a zero.
		if d.eitherWay && d.swapped().isReal() && (!d.isReal() || bytes.LastIndexByte(text, '/') < len("10/10") && bytes.IndexByte(text, '/') > 0) {
			d = d.swapped()
		}
		// It leaves the seconds out of a CSV file.
		return binary.BigEndian.AppendUint32(append(scratch, byte(d.month), byte(d.day), byte(d.hour), byte(d.minute)), uint32(d.year))
	}
	for _, mark := range []byte(".,") {
		if n := parseNumber(scratch, text, mark); n.ok {
			if n.scale > 0 {
				n.plain = bytes.TrimSuffix(bytes.TrimRight(n.plain, "0"), []byte("."))
			}
			for len(n.plain) > 1 && n.plain[0] == '0' {
				n.plain = n.plain[1:]
			}
			return n.plain
		}
	}
	return text
}

func (s *Source) rememberMarks(receipt source.Receipt) {
	for _, mark := range receipt.Marks {
		s.marks[mark] = true
	}
}

// originalOf finds the file, loaded or about to be, of which f is an edited copy.
func (s *Source) originalOf(f *file) (source.Receipt, bool) {
	for _, mark := range f.receipt.Marks {
		if s.marks[mark] {
			f.met[mark] = true
		}
	}
	if len(f.met) == 0 {
		return source.Receipt{}, false
	}
	// A few lines of a log may well come again.
	isTelling := f.isDelimited() || len(f.receipt.Marks) == marksPerFile
	named, anyName := false, s.connection.Type == spec.Upload || isTelling && !s.tellsFilesApart()
	for _, other := range slices.Backward(s.receipts) {
		isLastOfName := !named && other.Name == f.name
		if named = named || isLastOfName; (isLastOfName || anyName) && f.repeats(other, isLastOfName) {
			return other, true
		}
	}
	return source.Receipt{}, false
}

// repeats reports whether two files share about half of the smaller one's rows, or under one name an eighth of the other's.
func (f *file) repeats(other source.Receipt, sameName bool) bool {
	var met int64
	for _, mark := range other.Marks {
		if f.met[mark] {
			met++
		}
	}
	marks, rows := int64(len(other.Marks)), f.receipt.Rows
	// In a close sample, a single row in common stands only for itself.
	if met == 1 && marks > marksPerFile {
		return rows <= 2
	}
	return met > 0 && 2*met >= marks || met > rows/rowsPerChance && (sameName && marksPerFile*met >= marks || 2*met*other.Rows >= marks*rows)
}

// tellsFilesApart reports whether a job gives each file a date or a label. Daily extracts may then have the same rows.
func (s *Source) tellsFilesApart() bool {
	job := s.selection
	namesPartition := job.Target != nil && len(job.Target.PartitionColumns) > 0 && job.Created.Column == ""
	return namesPartition || job.ShardColumn != "" || len(job.Computed) > 0 || strings.Contains(job.Template(), "$")
}
