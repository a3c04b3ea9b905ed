package file

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"compress/bzip2"
	"errors"
	"io"
	"os"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/maxsync/maxsync/fault"
)

// These limits stop decompression bombs: beyond freeBytes, a file may expand to maxGrowth times the bytes read from disk. Real
// logs stay far below that.
const (
	freeBytes = 64 << 20
	maxGrowth = 300
)

// storage says how a file's text is stored.
type storage struct {
	// isPlain is set if the text is the file's own bytes, so that readers can begin anywhere. isCompressed is set if the file is gzip,
	// bzip2, zip or xlsx.
	isPlain, isCompressed bool
	// isConverted is set if the job names another charset than UTF-8.
	isConverted bool
}

// stream is a file's text, decompressed and converted to UTF-8.
type stream struct {
	io.Reader
	storage
	packed *diskFile
	// sheet is set for a workbook. Its text has the separators rowEnd and cellEnd.
	sheet *sheet
}

// diskFile is an open file that counts the bytes read from it, and adds them to the total for all files.
type diskFile struct {
	file  *os.File
	name  string
	read  int64
	total *atomic.Int64
}

func (p *diskFile) ReadAt(into []byte, offset int64) (int, error) {
	n, err := p.file.ReadAt(into, offset)
	p.read += int64(n)
	p.total.Add(int64(n))
	return n, err
}

// guardedReader wraps a decompressor. It reports read errors as a damaged file, and stops a file that expands too much.
type guardedReader struct {
	from   io.Reader
	packed *diskFile
	given  int64
}

func (u *guardedReader) Read(into []byte) (int, error) {
	n, err := u.from.Read(into)
	u.given += int64(n)
	if u.given > freeBytes && u.given > maxGrowth*u.packed.read {
		return 0, fault.New(fault.TooMany, "%s unpacks to more than %d times its size.", u.packed.name, maxGrowth).WithFix("If it is a real file, unpack it, or save it as CSV, and load that.")
	}
	if err != nil && err != io.EOF { //nolint:errorlint // a Reader returns io.EOF itself
		err = errDamaged(u.packed.name, err)
	}
	return n, err
}

func (p *diskFile) guard(from io.Reader) io.Reader { return &guardedReader{from: from, packed: p} }

func errDamaged(name string, cause error) error {
	if known, ok := errors.AsType[*fault.Error](cause); ok {
		return known
	}
	return fault.New(fault.Data, "%s is damaged or cut short.", name).WithFix("Save or copy it again.").WithCause(cause)
}

// opener opens the text of a folder's files.
type opener struct {
	root           *os.Root
	charset, sheet string
	bytesRead      *atomic.Int64
}

// open prepares a stream of a file's bytes.
func (o *opener) open(text *stream, f *file) error {
	opened, err := o.root.Open(f.path)
	if err != nil {
		return errUnreadable(f.name, err)
	}
	text.packed = &diskFile{file: opened, name: f.name, total: o.bytesRead}
	return nil
}

// openHead reads the beginning of a file's text, and returns the stream of the rest.
func (o *opener) openHead(f *file) (text *stream, h head, err error) {
	text, h = &stream{}, head{name: f.name}
	if err = o.open(text, f); err == nil {
		err = o.decompress(text, f)
	}
	if err == nil {
		h.text, err = io.ReadAll(io.LimitReader(text, headBytes))
	}
	h.isWhole = len(h.text) < headBytes
	if err != nil {
		text.close()
		return nil, h, errDamaged(f.name, err)
	}
	return text, h, nil
}

// section reads a range of the text of an indexed file. It opens the file on the first read.
type section struct {
	*opener
	file     *file
	from, to int64
	text     stream
	rest     io.Reader
}

func (s *section) Read(into []byte) (n int, err error) {
	if s.rest == nil {
		if s.rest, err = s.reach(); err != nil {
			return 0, err
		}
	}
	return s.rest.Read(into)
}

func (s *section) reach() (_ io.Reader, err error) {
	switch {
	case s.from == s.to:
		return nil, io.EOF
	case s.file.copied != nil:
		return s.file.copied.Section(s.from, s.to), nil
	}
	err = s.open(&s.text, s.file)
	if err != nil || s.file.isPlain {
		return io.NewSectionReader(s.text.packed, s.from, s.to-s.from), err
	}
	if err = s.decompress(&s.text, s.file); err == nil {
		_, err = io.CopyN(io.Discard, &s.text, s.from)
	}
	return io.LimitReader(&s.text, s.to-s.from), err
}

func (t *stream) close() {
	if t.packed != nil {
		_ = t.packed.file.Close()
	}
}

func (o *opener) decompress(text *stream, f *file) (err error) {
	raw := bufio.NewReaderSize(io.NewSectionReader(text.packed, 0, f.size), 16<<10)
	switch magic, _ := raw.Peek(10); {
	case bytes.HasPrefix(magic, []byte("\x1f\x8b")):
		text.Reader, err = gzip.NewReader(raw)
	case bytes.HasPrefix(magic, []byte("BZh")) && bytes.HasSuffix(magic, []byte("1AY&SY")):
		text.Reader = bzip2.NewReader(raw)
	case bytes.HasPrefix(magic, []byte("PK\x03\x04")):
		err = o.unzip(text, f)
	case bytes.HasPrefix(magic, []byte("\xd0\xcf\x11\xe0")):
		return fault.New(fault.Invalid, "%s is in Excel's old format, or has a password.", f.name).
			WithFix("Save it as .xlsx with no password, or as CSV.")
	default:
		text.Reader, text.isPlain = raw, true
	}
	if err != nil {
		return err
	}
	text.Reader, text.isCompressed = text.packed.guard(text.Reader), !text.isPlain
	charset, err := htmlindex.Get(cmp.Or(o.charset, "utf-8"))
	if err == nil && charset != unicode.UTF8 && text.sheet == nil {
		checked := &notUTF8{from: text.Reader, name: f.name, charset: o.charset}
		text.Reader, text.isPlain = transform.NewReader(checked, unicode.BOMOverride(charset.NewDecoder())), false
		text.isConverted = true
	}
	return err
}

// notUTF8 passes on bytes that are said to be in another charset, and fails at their end if they were valid UTF-8 and not just ASCII.
// A decoder of GB18030 or windows-1252 accepts most UTF-8, and would garble it with no error.
type notUTF8 struct {
	from          io.Reader
	name, charset string
	// char holds the bytes of an unfinished character.
	char []byte
	// isSettled is set by a byte that UTF-8 cannot have there, or by a byte order mark, which the decoder obeys.
	isSettled, hasNonASCII bool
}

func (r *notUTF8) Read(into []byte) (int, error) {
	n, err := r.from.Read(into)
	for i := 0; i < n && !r.isSettled; i++ {
		if into[i] < utf8.RuneSelf && len(r.char) == 0 {
			continue
		}
		if r.char = append(r.char, into[i]); utf8.FullRune(r.char) {
			r.isSettled = !utf8.Valid(r.char) || !r.hasNonASCII && bytes.Equal(r.char, byteOrderMark)
			r.char, r.hasNonASCII = r.char[:0], true
		}
	}
	if errors.Is(err, io.EOF) && r.hasNonASCII && !r.isSettled {
		return n, fault.At("source.format.charset", "%s is valid UTF-8, and would be garbled if it were read as %s. Choose UTF-8, or save the file as UTF-8 with a byte order mark.", r.name, r.charset)
	}
	return n, err
}

func (o *opener) unzip(text *stream, f *file) error {
	archive, err := zip.NewReader(text.packed, f.size)
	if err != nil {
		return err
	}
	archive.RegisterDecompressor(zip.Deflate, flate.NewReader)
	if slices.ContainsFunc(archive.File, func(part *zip.File) bool { return part.Name == workbookPart }) {
		text.sheet, err = openSheet(archive, text.packed, o.sheet)
		text.Reader = text.sheet
		return err
	}
	parts := slices.DeleteFunc(archive.File, func(part *zip.File) bool {
		return strings.HasSuffix(part.Name, "/") || isClutter(path.Base(part.Name))
	})
	if len(parts) != 1 {
		return fault.New(fault.Invalid, "%s is an archive of %d files.", f.name, len(parts)).WithFix("Unpack it, and load the files. Save a spreadsheet as .xlsx or CSV.")
	}
	text.Reader, err = parts[0].Open()
	return err
}
