package policy

import (
	"bytes"
	"regexp"
	"strings"
)

// These match a brace, or a name (group 1) with the colon that makes it a key (group 2). They accept what programs write in place
// of JSON, such as Python's {'a': None} and JavaScript's {a: 1}.
var (
	// pairedQuotes skips each string, so a brace inside one is not counted. An unclosed string runs to the end of the text, which
	// keeps the scan linear.
	pairedQuotes = regexp.MustCompile(`(?s)[{}]|("(?:[^"\\]|\\.)*(?:"|\\?$)|'[^'"]*'|[\pL\pN_$]+)(\s*:)?`)
	// strayQuotes looks inside strings too. It finds the keys after a quote that has no pair, as in 'O'Brien', and keys whose own
	// quotes are escaped, as in {\"a\": 1}.
	strayQuotes = regexp.MustCompile(`[{}]|(\\*["'](?:[^"'\\{}]|\\+u)*\\*["']|[\pL\pN_$]+)(\s*:)`)
)

// cutBrokenTail deals with the text after a syntax error, which the decoder has not filtered. If that text has a key that a rule
// hides or masks, everything from the key on is removed, since nothing tells where its value ends. Other text stays as it is.
func (e *editor) cutBrokenTail(root *keyNode) {
	if e.done == len(e.text) || bytes.IndexByte(e.text, '{') < 0 {
		return
	}
	if at := min(e.firstRuledKey(pairedQuotes, root), e.firstRuledKey(strayQuotes, root)); at < len(e.text) {
		e.cut(at, len(e.text))
	}
}

// firstRuledKey returns where the first unread key with a rule begins, or the length of the text. The scan starts at the beginning
// of the text, to learn the path of each key.
func (e *editor) firstRuledKey(tokens *regexp.Regexp, root *keyNode) int {
	open, key, unread := []*keyNode{root}, root, max(e.offset(), e.done)
	for from := 0; ; {
		match := tokens.FindSubmatchIndex(e.text[from:])
		if match == nil {
			return len(e.text)
		}
		start, isKey := from+match[0], match[4] >= 0
		token := e.text[start : from+max(match[3], match[0]+1)]
		from += match[1]
		isProse := len(open) == 1 && !bytes.ContainsAny(token, `"'`) // a bare word outside all braces
		switch {
		case token[0] == '{':
			open = append(open, key)
		case token[0] == '}' && len(open) > 1:
			key, open = open[len(open)-1], open[:len(open)-1]
		case isKey && !isProse:
			key = e.child(open[len(open)-1], asQuoted(token))
			if start >= unread && (key.Hidden() || e.masks(key)) {
				return start
			}
		}
	}
}

// escapedUnicode matches the start of a \u escape that has been escaped again any number of times.
var escapedUnicode = regexp.MustCompile(`\\+u`)

// asQuoted returns a key in double quotes, whichever way it was written.
func asQuoted(key []byte) []byte {
	name := escapedUnicode.ReplaceAllLiteralString(string(bytes.Trim(bytes.TrimLeft(key, `\`), `"'`)), `\u`)
	return []byte(`"` + strings.TrimRight(name, `\`) + `"`)
}

// endsMember reports whether the hidden or masked value that was just read ends there. If it does not, as in {"phone": 138-1234},
// the decoder has taken only the start of the value, so the rest of the text is removed.
func (e *editor) endsMember() bool {
	rest := bytes.TrimLeft(e.text[e.offset():], " \t\r\n")
	if len(rest) == 0 || rest[0] == ',' || rest[0] == '}' {
		return true
	}
	e.cut(e.offset(), len(e.text))
	return false
}
