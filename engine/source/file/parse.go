package file

import (
	"bytes"
	"net/url"
	"regexp"
	"unicode/utf8"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
)

// form is the type information that a file format gives about a value, such as JSON's difference between "1" and 1.
type form uint8

const (
	untyped form = iota
	// jsonString is a quoted JSON value. It may be inferred as text or a date, but never as a number.
	jsonString
	jsonNested
	// sheetNumber is a numeric cell of a workbook. Its decimal mark is always a point, whatever the text cells use.
	sheetNumber
	absent
)

// field is one value of a record. Its key is nil in a format that goes by position.
type field struct {
	key, text []byte
	form      form
}

// parser splits records into fields. Its error messages never quote a record, which may hold excluded values. It is not safe for
// concurrent use.
type parser struct {
	layout
	format  spec.Format
	pattern *regexp.Regexp
	fields  []field
	objects objectReader
	// scratch holds the texts that had to be unescaped.
	scratch []byte
	// undecoded is set once a value with URL escapes has had to be left as it is.
	undecoded bool
}

func newParser(l layout, format spec.Format) *parser {
	p := &parser{layout: l, format: format}
	if l.kind == spec.Pattern {
		p.pattern = regexp.MustCompile(format.Pattern)
	}
	return p
}

// parse fills fields, which last until the next call, or says what is wrong with a record.
func (p *parser) parse(record []byte) (problem i18n.Text) {
	p.fields, p.scratch = p.fields[:0], p.scratch[:0]
	if !p.fitsCharset(record) {
		return p.charsetProblem()
	}
	switch p.kind {
	case spec.JSONLines:
		return p.parseJSON(record)
	case spec.KeyValue:
		problem = p.parsePairs(record)
	case spec.Pattern:
		problem = p.parsePattern(record)
	case spec.Nginx:
		problem = p.parseNginx(record)
	default:
		problem = p.parseDelimited(record)
		if problem.IsZero() {
			problem = p.checkWidth()
		}
	}
	if p.format.URLDecode {
		p.decodeURLs()
	}
	return problem
}

// fitsCharset reports whether a record was decoded without error. A decoder turns each invalid byte into U+FFFD.
func (p *parser) fitsCharset(record []byte) bool {
	return utf8.Valid(record) && (!p.isConverted || !bytes.ContainsRune(record, utf8.RuneError))
}

func (p *parser) charsetProblem() i18n.Text {
	if !p.isConverted {
		return i18n.New("The bytes are not UTF-8. If the file was saved on Chinese Windows, choose the charset GB18030; for Excel's Unicode text, UTF-16LE (%s).", i18n.Setting("charset"))
	}
	return i18n.New("The bytes are not %s. Choose another charset, such as UTF-8 (%s).", p.format.Charset, i18n.Setting("charset"))
}

func (p *parser) add(key, text []byte, as form) {
	p.fields = append(p.fields, field{key: key, text: text, form: as})
}

// isFull reports whether the record has too many fields. The limit bounds the memory used by a line made only of separators.
func (p *parser) isFull() bool { return len(p.fields) > maxFields }

// maxFields is Excel's maximum number of columns. A CSV file saved by Excel can have that many, most of them empty.
const maxFields = 16_384

func tooManyFields() i18n.Text {
	return i18n.New("The row has more than the %d columns that MaxCompute allows in a table.", spec.MaxColumns)
}

func (p *parser) trim(text []byte) []byte {
	if p.format.KeepSpaces {
		return text
	}
	return bytes.TrimSpace(text)
}

var urlEscape = regexp.MustCompile(`%[[:xdigit:]]{2}`)

// decodeURLs leaves a value as it is if it was not encoded, as with a stray %.
func (p *parser) decodeURLs() {
	for i, f := range p.fields {
		if !bytes.ContainsAny(f.text, "%+") {
			continue
		}
		// Leave a time as it is: the + in its zone offset is not an encoded space.
		if _, isTime := parseDate(f.text); isTime {
			continue
		}
		if decoded, err := url.QueryUnescape(string(f.text)); err == nil && utf8.ValidString(decoded) {
			p.fields[i].text = []byte(decoded)
		} else if !p.undecoded {
			p.undecoded = urlEscape.Match(f.text)
		}
	}
}

func (p *parser) parseDelimited(record []byte) i18n.Text {
	for more := true; more; {
		if p.isFull() {
			return tooManyFields()
		}
		var text []byte
		inside, isQuoted := p.openQuote(record)
		if !isQuoted {
			text, record, more = bytes.Cut(record, p.separator)
			if p.kind == spec.XLSX && len(text) > 0 && text[0] == numberMark {
				p.add(nil, text[1:], sheetNumber)
			} else {
				p.add(nil, p.trim(text), untyped)
			}
			continue
		}
		closing := closingQuote(inside, p.quote)
		if closing >= 0 {
			text, record, more = bytes.Cut(inside[closing+1:], p.separator)
		}
		if closing < 0 || len(bytes.TrimSpace(text)) > 0 {
			return i18n.New("The quotation marks of field %d do not match. Correct them, or if they are ordinary text, set %s to none.", len(p.fields)+1, i18n.Setting("quote"))
		}
		p.add(nil, p.undouble(inside[:closing]), untyped)
	}
	return i18n.Text{}
}

// openQuote returns what follows the quotation mark that a field begins with.
func (p *parser) openQuote(text []byte) ([]byte, bool) {
	for len(text) > 0 && text[0] == ' ' && !bytes.HasPrefix(text, p.separator) {
		text = text[1:]
	}
	if p.quote == 0 || len(text) == 0 || text[0] != p.quote {
		return nil, false
	}
	return text[1:], true
}

func (p *parser) undouble(text []byte) []byte {
	if bytes.IndexByte(text, p.quote) < 0 {
		return text
	}
	start := len(p.scratch)
	for i := 0; i < len(text); i++ {
		p.scratch = append(p.scratch, text[i])
		if text[i] == p.quote {
			i++
		}
	}
	return p.scratch[start:]
}

// checkWidth checks that a row has the right number of fields. Extra fields at the end are allowed if they are empty.
func (p *parser) checkWidth() i18n.Text {
	if p.names == nil {
		return i18n.Text{}
	}
	count := len(p.fields)
	for len(p.fields) > len(p.names) && len(p.fields[len(p.fields)-1].text) == 0 {
		p.fields = p.fields[:len(p.fields)-1]
	}
	if count < p.least {
		return i18n.New("The row has only %d {field|fields}, but should have %d. An empty value still needs its separator.", count, p.least)
	} else if len(p.fields) > len(p.names) {
		return i18n.New("The row has %d {field|fields}, but should have %d. A value that holds the separator must be in quotes.", count, len(p.names))
	}
	return i18n.Text{}
}
