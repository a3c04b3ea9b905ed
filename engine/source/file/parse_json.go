package file

import (
	"bytes"
	"encoding/json"
	"regexp"

	"github.com/maxsync/maxsync/i18n"
)

// notANumber finds what Python writes for a missing number.
var notANumber = regexp.MustCompile(`":\s*(NaN|-?Infinity)\s*[,}]`)

// parseJSON takes an object apart without decoding its numbers, once the library has found it well formed.
func (p *parser) parseJSON(record []byte) i18n.Text {
	record = bytes.Trim(record, jsonSpace)
	if !json.Valid(record) || record[0] != '{' {
		if notANumber.Match(record) {
			return i18n.New("The line holds NaN or Infinity, which JSON does not have. Write null instead.")
		}
		return i18n.New("The line is not one whole JSON object.")
	}
	eachMember(record, func(key, raw, _ []byte) bool {
		p.addJSON(key, raw)
		return !p.isFull()
	})
	if p.isFull() {
		return tooManyFields()
	}
	return i18n.Text{}
}

// eachMember visits the members of a well-formed object, each with the text that follows it, while visit returns true.
func eachMember(object []byte, visit func(key, raw, after []byte) bool) {
	for rest := skipSpace(object[1:]); rest[0] == '"'; {
		end := stringEnd(rest)
		key := jsonText(rest[:end])
		rest = skipSpace(skipSpace(rest[end:])[1:])
		end = valueEnd(rest)
		if !visit(key, rest[:end], rest[end:]) {
			return
		}
		if rest = skipSpace(rest[end:]); rest[0] == ',' {
			rest = skipSpace(rest[1:])
		}
	}
}

func (p *parser) addJSON(key, raw []byte) {
	switch raw[0] {
	case 'n':
		p.add(key, nil, absent)
	case '"':
		p.add(key, jsonText(raw), jsonString)
	case '{', '[':
		var compact bytes.Buffer
		_ = json.Compact(&compact, raw)
		p.add(key, compact.Bytes(), jsonNested)
	default:
		p.add(key, raw, untyped)
	}
}

const jsonSpace = " \t\r\n"

func skipSpace(text []byte) []byte {
	for text[0] <= ' ' {
		text = text[1:]
	}
	return text
}

func jsonText(quoted []byte) []byte {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	var text string
	_ = json.Unmarshal(quoted, &text)
	return []byte(text)
}

// stringEnd returns the length of the double-quoted string at the start of text, including the quotes.
func stringEnd(text []byte) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(text)
}

// valueEnd returns the length of the value that text begins with. Text goes on to the end of what holds it.
func valueEnd(text []byte) int {
	for i, depth := 0, 0; ; i++ {
		switch c := text[i]; {
		case depth == 0 && (c == ',' || c == '}' || c == ']' || c <= ' '):
			return i
		case c == '"':
			i += stringEnd(text[i:]) - 1
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		}
	}
}
