package file

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

const (
	// maxRecordBytes is twice MaxCompute's limit on a cell.
	maxRecordBytes = 16 << 20
	bufferBytes    = 256 << 10
)

var byteOrderMark = []byte("\ufeff")

// records divides text into lines, or where a quoted field spans several, into groups of them.
type records struct {
	layout
	name    string
	scanner *bufio.Scanner
	// offset and line count the bytes and lines consumed so far.
	offset, line int64

	// text is the current record without its line ending, and first is its first line's number. ended is set if it had a line
	// ending.
	text  []byte
	first int64
	ended bool
	// unclosed is set if the text ran out inside quotes.
	unclosed bool
}

func newRecords(from io.Reader, name string, l layout, start position) *records {
	r := &records{layout: l, name: name, scanner: bufio.NewScanner(from), offset: start.Offset, line: start.Line}
	r.scanner.Buffer(make([]byte, bufferBytes), maxRecordBytes)
	r.scanner.Split(r.split)
	return r
}

// next moves to the next record that is not blank.
func (r *records) next() bool {
	for r.scanner.Scan() {
		r.text = r.scanner.Bytes()
		if !r.isBlank(r.text) {
			return true
		}
	}
	return false
}

func (r *records) err() error {
	if errors.Is(r.scanner.Err(), bufio.ErrTooLong) {
		return fault.New(fault.TooMany, "%s, line %s: the row is longer than %d MiB.", r.name, r.line+1, maxRecordBytes>>20).
			WithFix("Look for a quotation mark that is never closed, or give the line separator (%s).", i18n.Setting("line_separator"))
	}
	return r.scanner.Err()
}

func (r *records) split(data []byte, atEOF bool) (int, []byte, error) {
	if len(data) == 0 {
		return 0, nil, nil
	}
	// Skip leading NUL bytes. A log has them if it was truncated while open, as by logrotate's copytruncate.
	if data[0] == 0 && r.line == 0 && !r.isDelimited() {
		hole := len(data) - len(bytes.TrimLeft(data, "\x00"))
		r.offset += int64(hole)
		return hole, data[:0], nil
	}
	start := 0
	// In files that were concatenated, a byte order mark can begin any line.
	if bytes.HasPrefix(data, byteOrderMark) {
		start = len(byteOrderMark)
	}
	length, lines, unclosed := r.measure(data[start:])
	end, advance := start+length, start+length+len(r.lineEnd)
	if r.ended = length >= 0; !r.ended {
		if !atEOF {
			return 0, nil, nil
		}
		end, advance = len(data), len(data)
	}
	if end > start && data[end-1] == '\r' && r.lineEnd[0] == '\n' {
		end--
	}
	r.first, r.unclosed = r.line+1, unclosed
	r.offset, r.line = r.offset+int64(advance), r.line+lines
	return advance, data[start:end], nil
}

// measure returns the length of the first record in data, or -1 if it does not end there.
func (r *records) measure(data []byte) (length int, lines int64, unclosed bool) {
	end := bytes.Index(data, r.lineEnd)
	if r.quote == 0 {
		return end, 1, false
	}
	lines = 1
	for at := 0; ; {
		line := data
		if end >= 0 {
			line = data[:end]
		}
		opening := bytes.IndexByte(line[at:], r.quote)
		if opening < 0 {
			return end, lines, false
		}
		before := r.trimPadding(data[:at+opening])
		at += opening + 1
		if len(before) > 0 && !bytes.HasSuffix(before, r.separator) {
			continue
		}
		closing := closingQuote(data[at:], r.quote)
		if closing < 0 {
			return -1, lines, true
		}
		at += closing + 1
		if end >= 0 && at > end {
			lines += int64(bytes.Count(data[end:at], r.lineEnd))
			end = bytes.Index(data[at:], r.lineEnd)
			if end >= 0 {
				end += at
			}
		}
	}
}

// closingQuote finds the first quotation mark that is not doubled.
func closingQuote(text []byte, quote byte) int {
	for at := 0; ; at += 2 {
		found := bytes.IndexByte(text[at:], quote)
		if found < 0 {
			return -1
		}
		at += found
		if at+1 == len(text) || text[at+1] != quote {
			return at
		}
	}
}

// trimPadding drops the spaces that may lie between a separator and a quotation mark.
func (l *layout) trimPadding(text []byte) []byte {
	for len(text) > 0 && text[len(text)-1] == ' ' && !bytes.HasSuffix(text, l.separator) {
		text = text[:len(text)-1]
	}
	return text
}

// isBlank reports whether a record holds nothing but spaces and separators, as a spreadsheet writes an empty row.
func (l *layout) isBlank(text []byte) bool {
	for len(text) > 0 {
		switch {
		case l.isDelimited() && len(l.separator) > 0 && bytes.HasPrefix(text, l.separator):
			text = text[len(l.separator):]
		case text[0] == ' ' || text[0] == '\t' || text[0] == '\r' || text[0] == '\x1a':
			text = text[1:]
		default:
			return false
		}
	}
	return true
}
