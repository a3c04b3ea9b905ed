package file

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/orisano/gosax"
)

const (
	// maxPartBytes limits the size of a workbook's XML file that is read into memory, and of one cell or tag in a streamed file.
	maxPartBytes = 16 << 20
	// maxPathBytes bounds the nesting of elements.
	maxPathBytes = 4 << 10
)

// part streams one of the large XML files inside a workbook. It uses gosax, because encoding/xml is many times slower.
type part struct {
	events *gosax.Reader
	limit  *io.LimitedReader
	// path names the open elements without their prefixes, as in /worksheet/sheetData/row.
	path []byte
	// name and attributes are those of the last tag.
	name, attributes []byte
}

func newPart(from *io.LimitedReader) *part {
	p := &part{events: gosax.NewReaderSize(from, 64<<10), limit: from}
	p.events.EmitSelfClosingTag = true
	return p
}

// next returns the next XML event. It checks that start and end tags match, which the tokenizer does not do.
func (p *part) next() (gosax.Event, error) {
	event, err := p.events.Event()
	if errors.Is(err, io.EOF) || (event.Type() == gosax.EventEOF && len(p.path) > 0) {
		return event, io.ErrUnexpectedEOF
	}
	switch event.Type() {
	case gosax.EventEOF:
		return event, io.EOF
	case gosax.EventStart:
		p.readTag(event)
		p.path = append(append(p.path, '/'), p.name...)
		if len(p.path) > maxPathBytes {
			return event, errors.New("elements are nested too deeply")
		}
	case gosax.EventEnd:
		p.readTag(event)
		parent := bytes.LastIndexByte(p.path, '/')
		if parent < 0 || !bytes.Equal(p.path[parent+1:], p.name) {
			return event, fmt.Errorf("</%.40s> in %.200s", p.name, p.path)
		}
		p.path = p.path[:parent]
	}
	return event, err
}

// nextTag skips to the next start or end tag. It resets the size limit for each event, because the whole file may be of any size.
func (p *part) nextTag() (name []byte, isStart bool, err error) {
	for {
		p.limit.N = maxPartBytes
		if event, err := p.next(); err != nil || event.Type() == gosax.EventStart || event.Type() == gosax.EventEnd {
			return p.name, event.Type() == gosax.EventStart, err
		}
	}
}

func (p *part) readTag(event gosax.Event) {
	p.name, p.attributes = gosax.Name(event.Bytes)
	p.name = p.name[bytes.IndexByte(p.name, ':')+1:]
}

// eachAttribute calls visit for each attribute of the tag that was just read.
func (p *part) eachAttribute(visit func(name, value []byte)) error {
	for rest := p.attributes; len(rest) > 0; {
		attribute, after, err := gosax.NextAttribute(rest)
		if err != nil || len(attribute.Value) < len(`""`) {
			return err
		}
		value, err := gosax.Unescape(attribute.Value[1 : len(attribute.Value)-1])
		if err != nil {
			return err
		}
		visit(attribute.Key, value)
		rest = after
	}
	return nil
}

// eachInside reads to the end of the element that was just opened. It calls visit for each nested start tag, with nil text, and
// for each piece of text. The path is relative to the opened element.
func (p *part) eachInside(visit func(path, text []byte)) error {
	for depth := len(p.path); ; {
		event, err := p.next()
		if err != nil || len(p.path) < depth {
			return err
		}
		var text []byte
		switch event.Type() {
		case gosax.EventStart:
		case gosax.EventText:
			text, err = gosax.Unescape(event.Bytes)
		case gosax.EventCData:
			text = bytes.TrimSuffix(bytes.TrimPrefix(event.Bytes, []byte("<![CDATA[")), []byte("]]>"))
			text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
		default:
			continue
		}
		if err != nil || !isXMLText(text) {
			return errors.Join(fmt.Errorf("text in %.200s", p.path), err)
		}
		visit(p.path[depth:], text)
	}
}

// isXMLText reports whether text is valid in XML. This keeps the control characters rowEnd and cellEnd out of cell values.
func isXMLText(text []byte) bool {
	for _, c := range text {
		if c < ' ' && c != '\t' && c != '\n' && c != '\r' {
			return false
		}
	}
	return utf8.Valid(text)
}
