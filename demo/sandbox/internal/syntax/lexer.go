package syntax

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/maxsync/maxsync/demo/sandbox/internal/refusal"
)

type tokenKind int

const (
	end tokenKind = iota
	word
	quotedName
	text
	number
	symbol
)

type token struct {
	kind tokenKind
	// text is in upper case for a word or a number, and without quotes and escapes for a name or a string.
	text   string
	offset int
}

var (
	numberPattern = regexp.MustCompile(`^(?i)(\d+\.?\d*|\.\d+)(e[-+]?\d+)?(bd|[lsyfd])?`)
	octalPattern  = regexp.MustCompile(`^[01][0-7][0-7]`)
	symbols       = strings.Fields(":= <=> <= >= <> != == || && ( ) , . ; + - * / % = < > & | ^ ~ ! :")
	escapes       = map[byte]byte{'n': '\n', 'r': '\r', 't': '\t', 'b': '\b', 'Z': 0x1a, '0': 0}
)

func tokenize(source string) []token {
	var tokens []token
	for offset := skipBlank(source, 0); offset < len(source); {
		next, size := scan(source[offset:])
		if size == 0 {
			refusal.Raise(refusal.Syntax, "%s invalid token '%.20s'", position(source, offset), source[offset:])
		}
		next.offset = offset
		tokens = append(tokens, next)
		offset = skipBlank(source, offset+size)
	}
	return append(tokens, token{offset: len(source)})
}

func position(source string, offset int) string {
	line, column := 1+strings.Count(source[:offset], "\n"), offset-strings.LastIndex(source[:offset], "\n")
	return "[" + strconv.Itoa(line) + "," + strconv.Itoa(column) + "]"
}

// skipBlank returns the offset after any white space, comments and optimiser hints.
func skipBlank(source string, offset int) int {
	for rest := source[offset:]; ; {
		rest = strings.TrimLeftFunc(rest, unicode.IsSpace)
		switch {
		case strings.HasPrefix(rest, "--"):
			_, rest, _ = strings.Cut(rest, "\n")
		case strings.HasPrefix(rest, "/*") && strings.Contains(rest[2:], "*/"):
			_, rest, _ = strings.Cut(rest[2:], "*/")
		default:
			return len(source) - len(rest)
		}
	}
}

// scan returns the token at the start of rest and its size, which is 0 if there is none.
func scan(rest string) (token, int) {
	switch first := rest[0]; {
	case first == '\'' || first == '"':
		return scanString(rest)
	// This comment is not closed, because skipBlank has skipped every closed comment.
	case strings.HasPrefix(rest, "/*"):
		return token{}, 0
	case first == '@':
		size := len(rest) - len(strings.TrimLeftFunc(rest[1:], isWordPart))
		return token{kind: quotedName, text: rest[:size]}, size
	case first == '`':
		name, _, closed := strings.Cut(rest[1:], "`")
		if !closed || name == "" {
			return token{}, 0
		}
		return token{kind: quotedName, text: name}, len(name) + 2
	case first == '.', first >= '0' && first <= '9':
		if digits := numberPattern.FindString(rest[:min(len(rest), 400)]); digits != "" {
			return token{kind: number, text: strings.ToUpper(digits)}, len(digits)
		}
	}
	if size := len(rest) - len(strings.TrimLeftFunc(rest, isWordPart)); size > 0 {
		return token{kind: word, text: strings.ToUpper(rest[:size])}, size
	}
	for _, s := range symbols {
		if strings.HasPrefix(rest, s) {
			return token{kind: symbol, text: s}, len(s)
		}
	}
	return token{}, 0
}

func isWordPart(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func scanString(rest string) (token, int) {
	var content []byte
	for i := 1; i < len(rest); i++ {
		b := rest[i]
		if b == rest[0] {
			return token{kind: text, text: string(content)}, i + 1
		}
		if b == '\\' && i+1 < len(rest) {
			i++
			b = rest[i]
			if octal := octalPattern.FindString(rest[i:min(len(rest), i+3)]); octal != "" {
				b = (octal[0]-'0')<<6 | (octal[1]-'0')<<3 | (octal[2] - '0')
				i += 2
			} else if escaped, ok := escapes[b]; ok {
				b = escaped
			}
		}
		content = append(content, b)
	}
	return token{}, 0
}
