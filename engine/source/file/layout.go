package file

import (
	"bytes"
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// How much of a file's head shows its layout.
const (
	headBytes   = 256 << 10
	headRecords = 100
)

// layout is a job's format, with what it leaves open settled for one file.
type layout struct {
	kind                             spec.FormatType
	lineEnd, separator, keySeparator []byte
	// quote is 0 if a record cannot span lines.
	quote                     byte
	isUTF8, isPlain, isPacked bool
	// names are the columns of a format that goes by position. A row needs the first least of them.
	names []string
	least int
	// hasHeader is set if the names come from the file.
	hasHeader bool
	// header is the record that comes again where files were joined. It is nil for one column, whose name may be a value.
	header []byte
	// firstRow is the cells below the header, on firstLine.
	firstRow  []string
	firstLine int64
	// start is where the data begins.
	start position
	// told is what a person should know of the choices made.
	told []i18n.Text
}

func (l *layout) isDelimited() bool { return l.kind.IsTable() }

func (l *layout) isKeyed() bool { return l.kind == spec.JSONLines || l.kind == spec.KeyValue }

// headRecord is a record of a file's head.
type headRecord struct {
	text []byte
	line int64
	// after is the position that follows it.
	after position
}

// head is the beginning of a file's text.
type head struct {
	name    string
	text    []byte
	isWhole bool
}

// records returns the first whole records from the layout's start.
func (h head) records(l layout) []headRecord {
	var found []headRecord
	r := newRecords(bytes.NewReader(h.text[l.start.Offset:]), h.name, l, l.start)
	for len(found) < headRecords && r.next() && (r.ended || h.isWhole || len(found) == 0) {
		found = append(found, headRecord{bytes.Clone(r.text), r.first, position{Offset: r.offset, Line: r.line}})
	}
	return found
}

var markup = regexp.MustCompile(`^\x{feff}?\s*(?i:<(\?xml|!doctype|html|head|meta|style|table)[\s>])`)

func (s *Source) layOut(f *file, h head, text *stream) error {
	format := s.selection.Format
	if f.layout = baseLayout(format, h, text); text.sheet == nil && (f.kind == spec.XLSX || extensionOf(f.name) == ".xlsx" && f.kind == "") {
		return fault.New(fault.Invalid, "%s is not an Excel workbook.", f.name).WithFix("Save it as .xlsx, or choose its real format (%s).", i18n.Setting("type"))
	}
	if format.Type == "" && format.Pattern == "" && format.SkipLines == 0 && text.sheet == nil && markup.Match(h.text) {
		return fault.New(fault.Invalid, "%s is a web page or XML, which some programs export under the name of a spreadsheet.", f.name).
			WithFix("Open it in a spreadsheet program, and save it as .xlsx or CSV.")
	}
	if err := f.skipLines(h, format.SkipLines); err != nil {
		return err
	}
	if f.kind == "" && !f.takeSaved(s.selection.Saved, format, h) {
		f.kind = guessKind(f.layout, format, h)
	}
	if err := s.checkKind(f, h); err != nil {
		return err
	}
	return s.layOutKind(f, h)
}

func baseLayout(format spec.Format, h head, text *stream) layout {
	if text.sheet != nil {
		return layout{kind: spec.XLSX, lineEnd: []byte{rowEnd}, separator: []byte{cellEnd}, isUTF8: true, isPacked: true, told: text.sheet.told}
	}
	charset, _ := htmlindex.Get(cmp.Or(format.Charset, "utf-8"))
	l := layout{
		kind: format.Type, isPlain: text.isPlain, isPacked: text.isPacked, isUTF8: charset == unicode.UTF8,
		lineEnd: unescape(format.LineSeparator), separator: unescape(format.Separator), keySeparator: unescape(format.KeySeparator),
	}
	if len(l.lineEnd) == 0 {
		l.lineEnd = []byte("\n")
		if bytes.Count(h.text, []byte("\r")) > 2*bytes.Count(h.text, l.lineEnd) {
			l.lineEnd = []byte("\r")
		}
	}
	return l
}

// unescape reads a separator as people can type it: \t, \u0001 or \001.
func unescape(separator string) []byte {
	if text, err := strconv.Unquote(`"` + separator + `"`); err == nil {
		return []byte(text)
	}
	return []byte(separator)
}

func (l *layout) skipLines(h head, count int) error {
	for ; count > 0; count-- {
		length := bytes.Index(h.text[l.start.Offset:], l.lineEnd)
		if length < 0 && !h.isWhole {
			return fault.At("source.format.skip_lines", "The lines to skip must lie in the first %d KiB of %s.", headBytes>>10, h.name)
		} else if length < 0 {
			l.start.Offset = int64(len(h.text))
			return nil
		}
		l.start.Offset, l.start.Line = l.start.Offset+int64(length+len(l.lineEnd)), l.start.Line+1
	}
	return nil
}

func extensionOf(name string) string {
	name = strings.ToLower(name)
	if ext := path.Ext(name); ext == ".gz" || ext == ".bz2" || ext == ".zip" {
		name = strings.TrimSuffix(name, ext)
	}
	return path.Ext(name)
}

func guessKind(l layout, format spec.Format, h head) spec.FormatType {
	switch ext := extensionOf(h.name); {
	case format.Pattern != "":
		return spec.Pattern
	case format.KeySeparator != "":
		return spec.KeyValue
	case ext == ".csv" || format.Header != nil:
		return spec.CSV
	case ext == ".tsv" || ext == ".tab":
		return spec.TSV
	case ext == ".jsonl" || ext == ".ndjson" || ext == ".json":
		return spec.JSONLines
	}
	return guessKindOfLines(l, format, h.records(l))
}

func guessKindOfLines(l layout, format spec.Format, lines []headRecord) spec.FormatType {
	for _, l.kind = range []spec.FormatType{spec.JSONLines, spec.Nginx} {
		if l.reads(format, lines) {
			return l.kind
		}
	}
	if l.guessPairs(format, lines) {
		return spec.KeyValue
	}
	return spec.CSV
}

func (l *layout) reads(format spec.Format, lines []headRecord) bool {
	p := newParser(*l, format)
	return mostOf(lines, func(line []byte) bool { return p.parse(line).IsZero() })
}

func mostOf(lines []headRecord, fits func([]byte) bool) bool {
	count := 0
	for _, line := range lines {
		if fits(line.text) {
			count++
		}
	}
	return count*2 >= max(len(lines), 1)
}

var keyName = regexp.MustCompile(`^[\pL_@][\pL\pN_.@-]*$`)

// guessPairs finds the separators that the format leaves out, if some make pairs of most lines.
func (l *layout) guessPairs(format spec.Format, lines []headRecord) bool {
	trial := *l
	trial.kind = spec.KeyValue
	for _, separator := range []string{"|", "\t", "&", ";", ",", " "} {
		for _, keySeparator := range []string{":", "="} {
			trial.separator, trial.keySeparator = []byte(cmp.Or(string(l.separator), separator)), []byte(cmp.Or(string(l.keySeparator), keySeparator))
			p := newParser(trial, format)
			if mostOf(lines, func(line []byte) bool {
				return p.parse(line).IsZero() && len(p.fields) > 1 && !slices.ContainsFunc(p.fields, func(f field) bool { return !keyName.Match(f.key) })
			}) {
				*l = trial
				return true
			}
		}
	}
	return false
}

// settlePairs is guessPairs, with the usual separators if no others fit.
func (l *layout) settlePairs(format spec.Format, lines []headRecord) {
	if !l.guessPairs(format, lines) {
		l.separator, l.keySeparator = []byte(cmp.Or(string(l.separator), "|")), []byte(cmp.Or(string(l.keySeparator), ":"))
	}
}

func (s *Source) layOutKind(f *file, h head) error {
	format := s.selection.Format
	switch f.kind {
	case spec.Nginx:
		f.names = nginxColumns
	case spec.Pattern:
		f.names = slices.DeleteFunc(regexp.MustCompile(format.Pattern).SubexpNames(), func(name string) bool { return name == "" })
	case spec.KeyValue:
		f.settlePairs(format, h.records(f.layout))
	case spec.JSONLines:
		if lines := h.records(f.layout); len(lines) > 0 && (bytes.HasPrefix(bytes.TrimSpace(lines[0].text), []byte("[")) || string(bytes.TrimSpace(lines[0].text)) == "{") {
			return fault.New(fault.Invalid, "%s is a JSON document, not one object on each line.", f.name).WithFix("Convert it to JSON Lines, as with: jq -c '.[]' for an array, or jq -c . for objects.")
		}
	default:
		return s.layOutTable(f, h)
	}
	return nil
}
