package file

import (
	"bytes"
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// A file's layout is detected from at most this many of its first bytes and records.
const (
	headBytes   = 256 << 10
	headRecords = 100
)

// layout is the complete format of one file: the job's settings, plus what was detected for the settings that it omits.
type layout struct {
	kind                             spec.FormatType
	lineEnd, separator, keySeparator []byte
	// quote is 0 if a record cannot span lines.
	quote byte
	storage
	// names are the columns of a positional format, such as CSV. least is the minimum number of fields in a row.
	names []string
	least int
	// hasHeader is set if the names come from the file.
	hasHeader bool
	// header is the header's text, used to skip repeats of it in concatenated files. It is nil if there is only one column,
	// because a value could equal that column's name.
	header []byte
	// firstRow holds the cells of the first row below the header, and firstLine is that row's line number.
	firstRow  []string
	firstLine int64
	// start is where the data begins.
	start position
	// notices holds notices for the user about what was detected or left out.
	notices []i18n.Text
}

func (l *layout) isDelimited() bool { return l.kind.IsTable() }

func (l *layout) isKeyed() bool { return l.kind == spec.JSONLines || l.kind == spec.KeyValue }

// headRecord is one of the first records of a file, which are used to detect the layout.
type headRecord struct {
	text []byte
	line int64
	// after is the position just after the record.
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

// detector finds the layout of each file.
type detector struct {
	format spec.Format
	saved  plan.FileFormat
	rules  *columnRules
	// targetNames, if not nil, name the columns of a file with no header.
	targetNames []string
	// wasDivided is set if the job's earlier files had several columns.
	wasDivided bool
}

func (d detector) detectLayout(f *file, h head, text *stream) error {
	format := d.format
	f.layout = baseLayout(format, h, text)
	expectsWorkbook := f.kind == spec.XLSX || (extensionOf(f.name) == ".xlsx" && f.kind == "")
	if expectsWorkbook && text.sheet == nil {
		return fault.New(fault.Invalid, "%s is not an Excel workbook.", f.name).
			WithFix("Save it as .xlsx, or choose its real format (%s).", i18n.Setting("type"))
	}
	if format.Type == "" && format.Pattern == "" && format.SkipLines == 0 && text.sheet == nil && markup.Match(h.text) {
		return fault.New(fault.Invalid, "%s is a web page or XML, which some programs export under the name of a spreadsheet.", f.name).
			WithFix("Open it in a spreadsheet program, and save it as .xlsx or CSV.")
	}
	if err := f.skipLines(h, format.SkipLines); err != nil {
		return err
	}
	if f.kind == "" && !f.useSavedFormat(d.saved, format, h) {
		f.kind = guessKind(f.layout, format, h)
	}
	if err := d.checkKind(f, h); err != nil {
		return err
	}
	return d.detectLayoutOfKind(f, h)
}

func baseLayout(format spec.Format, h head, text *stream) layout {
	if text.sheet != nil {
		return layout{
			kind: spec.XLSX, lineEnd: []byte{rowEnd}, separator: []byte{cellEnd}, storage: text.storage, notices: text.sheet.notices,
		}
	}
	l := layout{
		kind: format.Type, storage: text.storage,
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

// guessPairs tries common separators for key-value lines, and reports whether some pair of them parses most of the lines.
func (l *layout) guessPairs(format spec.Format, lines []headRecord) bool {
	trial := *l
	trial.kind = spec.KeyValue
	for _, separator := range []string{"|", "\t", "&", ";", ",", " "} {
		for _, keySeparator := range []string{":", "="} {
			trial.separator = []byte(cmp.Or(string(l.separator), separator))
			trial.keySeparator = []byte(cmp.Or(string(l.keySeparator), keySeparator))
			p := newParser(trial, format)
			if mostOf(lines, func(line []byte) bool {
				hasOddKey := func(f field) bool { return !keyName.Match(f.key) }
				return p.parse(line).IsZero() && len(p.fields) > 1 && !slices.ContainsFunc(p.fields, hasOddKey)
			}) {
				*l = trial
				return true
			}
		}
	}
	return false
}

// choosePairSeparators guesses the separators of key-value lines, and falls back to "|" and ":".
func (l *layout) choosePairSeparators(format spec.Format, lines []headRecord) {
	if !l.guessPairs(format, lines) {
		l.separator, l.keySeparator = []byte(cmp.Or(string(l.separator), "|")), []byte(cmp.Or(string(l.keySeparator), ":"))
	}
}

// beginsJSONDocument reports whether a file's first line opens a JSON array or a pretty-printed object.
func beginsJSONDocument(line []byte) bool {
	line = bytes.TrimSpace(line)
	return bytes.HasPrefix(line, []byte("[")) || string(line) == "{"
}

// fixedNames returns the columns of a format that fixes them, or else nil.
func fixedNames(kind spec.FormatType, format spec.Format) []string {
	if kind == spec.Nginx {
		return nginxColumns
	} else if kind != spec.Pattern {
		return nil
	}
	return slices.DeleteFunc(regexp.MustCompile(format.Pattern).SubexpNames(), func(name string) bool { return name == "" })
}

func (d detector) detectLayoutOfKind(f *file, h head) error {
	format := d.format
	switch f.kind {
	case spec.Nginx, spec.Pattern:
		f.names = fixedNames(f.kind, format)
	case spec.KeyValue:
		f.choosePairSeparators(format, h.records(f.layout))
	case spec.JSONLines:
		if lines := h.records(f.layout); len(lines) > 0 && beginsJSONDocument(lines[0].text) {
			return fault.New(fault.Invalid, "%s is a JSON document, not one object on each line.", f.name).WithFix("Convert it to JSON Lines, as with: jq -c '.[]' for an array, or jq -c . for objects.")
		}
	default:
		return d.detectTableLayout(f, h)
	}
	return nil
}
