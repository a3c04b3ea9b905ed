package file

import (
	"bytes"
	"regexp"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/maxsync/maxsync/i18n"
)

const jsonSpace = " \t\r\n"

// lenient accepts JSON with duplicate keys or invalid Unicode. The row's reader reports a duplicate key, and fitsCharset bad bytes.
var lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

// compact removes the spaces from JSON, and leaves its strings and numbers as they are written.
var compact = append([]jsontext.Options{jsontext.PreserveRawStrings(true)}, lenient...)

// notANumber matches NaN and Infinity, which Python writes although they are not valid JSON.
var notANumber = regexp.MustCompile(`":\s*(NaN|-?Infinity)\s*[,}]`)

// parseJSON splits a JSON object into fields. Numbers keep their text, so that no digit is lost.
func (p *parser) parseJSON(record []byte) i18n.Text {
	isObject := p.objects.eachMember(record, func(key, raw []byte, _ int) {
		if !p.isFull() {
			p.addJSON(key, raw)
		}
	})
	switch {
	case isObject && p.isFull():
		return tooManyFields()
	case isObject:
		return i18n.Text{}
	}
	p.fields = p.fields[:0]
	if notANumber.Match(record) {
		return i18n.New("The line holds NaN or Infinity, which JSON does not have. Write null instead.")
	}
	return i18n.New("The line is not one whole JSON object.")
}

func (p *parser) addJSON(key, raw []byte) {
	switch raw[0] {
	case 'n':
		p.add(key, nil, absent)
	case '"':
		p.add(key, jsonText(raw), jsonString)
	case '{', '[':
		start := len(p.scratch)
		// raw has been validated, so formatting cannot fail.
		p.scratch, _ = jsontext.AppendFormat(p.scratch, raw, compact...)
		p.add(key, p.scratch[start:len(p.scratch):len(p.scratch)], jsonNested)
	default:
		p.add(key, raw, untyped)
	}
}

// objectReader reads the members of JSON objects, and reuses one decoder for all of them.
type objectReader struct {
	input   bytes.Buffer
	decoder jsontext.Decoder
}

// eachMember calls visit with each member's key, its raw value, and the offset in text at which the value ends. It reports
// whether text is exactly one valid JSON object. If not, visit may have been called for the members before the error.
func (r *objectReader) eachMember(text []byte, visit func(key, raw []byte, end int)) bool {
	r.input = *bytes.NewBuffer(text)
	r.decoder.Reset(&r.input, lenient...)
	if opening, err := r.decoder.ReadToken(); err != nil || opening.Kind() != '{' {
		return false
	}
	for r.decoder.PeekKind() == '"' {
		key, _, err := r.next(text)
		if err != nil {
			return false
		}
		raw, end, err := r.next(text)
		if err != nil {
			return false
		}
		visit(jsonText(key), raw, end)
	}
	_, err := r.decoder.ReadToken()
	return err == nil && len(bytes.TrimLeft(text[r.decoder.InputOffset():], jsonSpace)) == 0
}

// next returns the next value as a slice of text. The slice that the decoder returns is valid only until its next call.
func (r *objectReader) next(text []byte) (raw []byte, end int, err error) {
	raw, err = r.decoder.ReadValue()
	end = int(r.decoder.InputOffset())
	return text[end-len(raw) : end], end, err
}

// jsonText returns the content of a valid JSON string. It copies only if the string has escapes.
func jsonText(quoted []byte) []byte {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	// The only possible error is invalid Unicode, which is replaced by U+FFFD.
	text, _ := jsontext.AppendUnquote(make([]byte, 0, len(quoted)), quoted)
	return text
}
