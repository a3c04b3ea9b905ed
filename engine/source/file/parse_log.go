package file

import (
	"bytes"
	"strconv"

	"github.com/maxsync/maxsync/i18n"
)

// parsePairs parses a line of key-value pairs. A key ends at the first key separator, so a value may contain that separator.
func (p *parser) parsePairs(record []byte) i18n.Text {
	for len(record) > 0 {
		if p.isFull() {
			return tooManyFields()
		}
		pair, rest, _ := bytes.Cut(record, p.separator)
		key, text, isPair := bytes.Cut(pair, p.keySeparator)
		if unquoted, after, ok := p.unquote(record[len(pair)-len(text):]); ok && isPair {
			text, rest = unquoted, after
		} else {
			text = p.trim(text)
		}
		key = bytes.TrimSpace(key)
		switch {
		case isPair && len(key) > 0:
			p.add(key, text, untyped)
		case isPair || len(key) > 0:
			return i18n.New("Part %d of the line is not a key, %s and a value.", len(p.fields)+1, string(p.keySeparator))
		}
		record = rest
	}
	return i18n.Text{}
}

// unquote reads a value such as "a b" if the quotes hold all of it, and returns the pairs that follow.
func (p *parser) unquote(text []byte) (value, rest []byte, ok bool) {
	usesOtherQuote := p.format.Quote != "" && p.format.Quote != `"`
	if usesOtherQuote || len(text) == 0 || text[0] != '"' {
		return nil, nil, false
	}
	end := stringEnd(text)
	rest, separated := bytes.CutPrefix(text[end:], p.separator)
	unquoted, err := strconv.Unquote(string(text[:end]))
	return []byte(unquoted), rest, err == nil && (separated || len(rest) == 0) && p.fitsCharset([]byte(unquoted))
}

func (p *parser) parsePattern(record []byte) i18n.Text {
	match := p.pattern.FindSubmatchIndex(record)
	if match == nil {
		return i18n.New("The line does not match the pattern.")
	}
	for i, name := range p.pattern.SubexpNames() {
		switch from, to := match[2*i], match[2*i+1]; {
		case name == "":
		case from < 0:
			p.add(nil, nil, absent)
		default:
			p.add(nil, p.trim(record[from:to]), untyped)
		}
	}
	return i18n.Text{}
}

// nginxColumns are named as nginx names its variables. The last holds what a site adds to the end of the line.
var nginxColumns = []string{
	"remote_addr", "remote_user", "time_local", "request", "status", "body_bytes_sent", "http_referer", "http_user_agent", "extra",
}

// nginxEnds is what follows each value of the combined format. A regular expression would take ten times as long.
var nginxEnds = [][]byte{[]byte(" - "), []byte(" ["), []byte(`] "`), []byte(`" `), []byte(" "), []byte(` "`), []byte(`" "`), []byte(`"`)}

func (p *parser) parseNginx(record []byte) i18n.Text {
	for _, end := range nginxEnds {
		at := bytes.Index(record, end)
		// nginx writes a quotation mark as \x22, but Apache as \".
		for at > 0 && end[0] == '"' && (at-len(bytes.TrimRight(record[:at], `\`)))%2 == 1 {
			next := bytes.Index(record[at+1:], end)
			at += next + 1
			if next < 0 {
				at = -1
			}
		}
		if at < 0 {
			return i18n.New("The line is not in nginx's combined format.")
		}
		p.addLogged(record[:at])
		record = record[at+len(end):]
	}
	record = bytes.TrimSpace(record)
	if bytes.Count(record, []byte(`"`)) == 2 && record[0] == '"' && record[len(record)-1] == '"' {
		record = record[1 : len(record)-1]
	}
	p.addLogged(record)
	return i18n.Text{}
}

func (p *parser) addLogged(text []byte) {
	if len(text) == 0 || (len(text) == 1 && text[0] == '-') {
		p.add(nil, nil, absent)
	} else {
		p.add(nil, text, untyped)
	}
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
