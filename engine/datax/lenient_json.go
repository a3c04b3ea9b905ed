package datax

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

const (
	// MaxFileBytes is the size limit of one file.
	MaxFileBytes = 1 << 20
	maxDepth     = 32
	maxKeyBytes  = 200
	maxValues    = 20_000
)

var (
	// space matches white space, comments and the byte order mark.
	space = regexp.MustCompile(`^(?:[\s\p{Zs}\x{FEFF}]|//[^\n]*|/\*(?s:.*?)\*/)*`)
	// word is a value with no quotes: a number, true, null, or a parameter.
	word    = regexp.MustCompile(`^(?:\$\{[^}\s]*\}|\$\[[^\]\s]*\]|[\pL\pN_.+$-])+`)
	escapes = map[byte]rune{'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t', '"': '"', '\'': '\'', '\\': '\\', '/': '/'}
)

// parser reads the relaxed JSON that DataX accepts: comments, single quotes, unquoted keys, line breaks in strings, trailing
// commas, and bare parameters such as ${day}. It cannot use jsontext, which rejects all of these. Its errors give a line and column
// but never quote the file, which contains passwords.
type parser struct {
	text   string
	file   *document
	at     int
	values int
	err    error
}

// parse reads text into nodes that belong to file. file may be nil if nothing is to be reported about them.
func parse(text string, file *document) (*node, error) {
	if len(text) > MaxFileBytes {
		return nil, fault.New(fault.TooMany, "This can be at most %d bytes long.", MaxFileBytes)
	}
	// Also reject U+FFFD itself: a browser or a JSON request has already replaced any invalid UTF-8 with it.
	if strings.ContainsRune(text, utf8.RuneError) {
		return nil, fault.New(fault.Invalid, "The file is not UTF-8 text. Save it as UTF-8, and try again.")
	}
	p := &parser{text: text, file: file}
	root := p.value("", 0)
	if p.skip(); p.at < len(text) {
		p.fail(i18n.New("Nothing may follow the job's last bracket."))
	}
	return root, p.err
}

func (p *parser) fail(reason i18n.Text) {
	if p.err == nil {
		before := p.text[:p.at]
		column := utf8.RuneCountInString(before[strings.LastIndex(before, "\n")+1:]) + 1
		line := strings.Count(before, "\n") + 1
		p.err = fault.New(fault.Invalid, "The file is not valid JSON at line %d, column %d. %s", line, column, reason)
	}
}

func (p *parser) skip() { p.at += len(space.FindString(p.text[p.at:])) }

// take skips white space, and consumes mark if it comes next. It reports whether it did.
func (p *parser) take(mark string) bool {
	p.skip()
	found := strings.HasPrefix(p.text[p.at:], mark)
	if found {
		p.at += len(mark)
	}
	return found
}

func (p *parser) value(path string, depth int) *node {
	n := &node{path: path, file: p.file}
	switch p.values++; {
	case p.values > maxValues:
		p.fail(i18n.New("It can hold at most %d values.", maxValues))
	case depth > maxDepth:
		p.fail(i18n.New("It can be nested at most %d levels deep.", maxDepth))
	case p.take("{"):
		n.kind, n.byKey = object, map[string]*node{}
		p.each("}", func() { p.member(n, depth) })
	case p.take("["):
		n.kind = list
		p.each("]", func() { n.items = append(n.items, p.value(fmt.Sprintf("%s[%d]", path, len(n.items)), depth+1)) })
	default:
		var quoted bool
		if n.literal, quoted = p.scalar(); quoted || n.literal != "null" {
			n.kind = scalar
		} else {
			n.kind, n.literal = null, ""
		}
	}
	return n
}

func (p *parser) each(end string, read func()) {
	for p.err == nil && !p.take(end) {
		if read(); p.take(",") {
			continue
		}
		if !p.take(end) {
			p.fail(i18n.New("A comma or %s is missing.", end))
		}
		return
	}
}

func (p *parser) member(parent *node, depth int) {
	key, _ := p.scalar()
	switch {
	case !p.take(":"):
		p.fail(i18n.New("A colon is missing."))
	case len(key) > maxKeyBytes:
		p.fail(i18n.New("This can be at most %d bytes long.", maxKeyBytes))
	default:
		member := p.value(parent.pathOf(key), depth+1)
		if earlier := parent.byKey[key]; earlier != nil {
			earlier.overridden = true
		}
		parent.items, parent.byKey[key] = append(parent.items, member), member
	}
}

func (p *parser) scalar() (text string, quoted bool) {
	for _, quote := range []string{`"`, `'`} {
		if p.take(quote) {
			return p.quoted(quote[0]), true
		}
	}
	if text = word.FindString(p.text[p.at:]); text == "" {
		p.fail(i18n.New("A value is missing."))
	}
	p.at += len(text)
	return text, false
}

func (p *parser) quoted(quote byte) string {
	var text strings.Builder
	start := p.at
	for p.err == nil && p.at < len(p.text) {
		next := p.text[p.at]
		switch p.at++; next {
		case quote:
			return text.String()
		case '\\':
			text.WriteRune(p.escape())
		default:
			text.WriteByte(next)
		}
	}
	p.at = start - 1
	p.fail(i18n.New("This quotation mark is never closed."))
	return ""
}

func (p *parser) escape() rune {
	if p.at < len(p.text) && escapes[p.text[p.at]] != 0 {
		p.at++
		return escapes[p.text[p.at-1]]
	}
	first, ok := p.codeUnit("u")
	if ok && utf16.IsSurrogate(first) {
		second, _ := p.codeUnit(`\u`)
		first = utf16.DecodeRune(first, second)
	}
	if !ok || first == unicode.ReplacementChar {
		p.fail(i18n.New("JSON has no such escape. Write a backslash as two."))
	}
	return first
}

func (p *parser) codeUnit(prefix string) (rune, bool) {
	digits, found := strings.CutPrefix(p.text[p.at:], prefix)
	if !found || len(digits) < 4 {
		return 0, false
	}
	unit, err := strconv.ParseUint(digits[:4], 16, 16)
	p.at += len(prefix) + 4
	return rune(unit), err == nil
}
