package policy

import (
	"bytes"
	"regexp"
)

// looseToken matches a brace, or else a string or a bare word with the colon that follows it if it is a key. It accepts what
// programs write in place of JSON, such as Python's {'a': None} and JavaScript's {a: 1}. An unclosed string runs to the end of
// the text, which keeps the scan linear.
var looseToken = regexp.MustCompile(`(?s)[{}]|("(?:[^"\\]|\\.)*(?:"|\\?$)|'[^'"]*'|[\pL\pN_$]+)(\s*:)?`)

// cutBrokenTail deals with the text after a syntax error, which the decoder has not filtered. If that text has a key that a rule
// hides or masks, everything from the key on is removed, since nothing tells where its value ends. Other text stays as it is.
func (e *editor) cutBrokenTail(root *keyNode) {
	if e.done == len(e.text) || bytes.IndexByte(e.text, '{') < 0 {
		return
	}
	// The scan starts at the beginning of the text, to learn the path of each key.
	var open []*keyNode
	key, unread := root, max(e.offset(), e.done)
	for from := 0; ; {
		match := looseToken.FindSubmatchIndex(e.text[from:])
		if match == nil {
			return
		}
		start, isKey := from+match[0], match[4] >= 0
		token := e.text[start : from+max(match[3], match[0]+1)]
		from += match[1]
		isRuled := false
		switch {
		case token[0] == '{':
			open = append(open, key)
		case len(open) == 0:
		case token[0] == '}':
			key, open = open[len(open)-1], open[:len(open)-1]
		case isKey:
			key = e.child(open[len(open)-1], asQuoted(token))
			isRuled = !key.Clear()
		case token[0] == '"' && MayBeJSON(token):
			_, isRuled = e.apply(e.level+1, unquote(token), key, e.outer)
		}
		if isRuled && start >= unread {
			e.cut(start, len(e.text))
			return
		}
	}
}

// asQuoted returns a key in double quotes, whichever way it was written.
func asQuoted(key []byte) []byte {
	if key[0] == '"' {
		return key
	}
	return []byte(`"` + string(bytes.Trim(key, "'")) + `"`)
}
