// Package syntax parses MaxCompute SQL.
package syntax

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/maxsync/maxsync/demo/sandbox/internal/refusal"
)

const (
	maxSource = 2 << 20
	maxDepth  = 600
)

// reserved lists the keywords that can be used as names only inside backticks.
var reserved = strings.Fields(`ALL ALTER AND ANTI AS ASC BETWEEN BIGINT BOOLEAN BY CASE CAST CLUSTER COLUMN COMMENT CREATE
	CROSS DESC DISTINCT DISTRIBUTE DOUBLE DROP ELSE END EXCEPT EXISTS FALSE FROM FULL GROUP HAVING IF IN INNER INSERT
	INTERSECT INTO IS JOIN LATERAL LEFT LIFECYCLE LIKE LIMIT MINUS NOT NULL ON OR ORDER OUTER OVERWRITE PARTITION QUALIFY
	REGEXP RENAME REPLACE RIGHT RLIKE SELECT SEMI SORT STRING TABLE THEN TOUCH TRUE UNION USING VALUES VIEW WHEN WHERE WITH`)

type parser struct {
	source string
	tokens []token
	depth  int
	// variables are the table variables that the script has defined so far. Each later query sees them as entries of its own WITH.
	variables []CommonTable
}

// Parse reads statements that each end in a semicolon.
func Parse(source string) (statements []Statement, err error) {
	defer refusal.Catch(&err)
	if len(source) > maxSource {
		refusal.Raise(refusal.Syntax, "the SQL is longer than %d bytes", maxSource)
	}
	if !utf8.ValidString(source) {
		refusal.Raise(refusal.Syntax, "the SQL is not UTF-8")
	}
	p := &parser{source: source, tokens: tokenize(source)}
	for len(statements) == 0 || p.peek().kind != end {
		if !p.accept(";") {
			statements = append(statements, p.statement())
			p.expect(";")
		}
	}
	return statements, nil
}

func (p *parser) peek() token { return p.tokens[0] }

func (p *parser) next() token {
	t := p.peek()
	if t.kind == end {
		p.unexpected()
	}
	p.tokens = p.tokens[1:]
	return t
}

// at reports whether these keywords or symbols come next.
func (p *parser) at(texts ...string) bool {
	for i, want := range texts {
		t := p.tokens[i]
		isWordOrSymbol := t.kind == word || t.kind == symbol
		if !isWordOrSymbol || t.text != want {
			return false
		}
	}
	return true
}

func (p *parser) accept(texts ...string) bool {
	found := p.at(texts...)
	if found {
		p.tokens = p.tokens[len(texts):]
	}
	return found
}

// acceptAny consumes the next token if it is one of the choices, and returns the token. Otherwise it returns "".
func (p *parser) acceptAny(choices ...string) string {
	for _, choice := range choices {
		if p.accept(choice) {
			return choice
		}
	}
	return ""
}

func (p *parser) expect(texts ...string) {
	for _, want := range texts {
		if !p.accept(want) {
			p.fail("expect '" + want + "'")
		}
	}
}

func (p *parser) unexpected() { p.fail("which cannot stand here") }

func (p *parser) fail(reason string) {
	t := p.peek()
	if t.kind == end {
		t.text = "<EOF>"
	}
	refusal.Raise(refusal.Syntax, "%s invalid token '%.60s', %s", position(p.source, t.offset), t.text, reason)
}

// deeper adds one to the nesting depth, and fails the statement if it is nested too deeply. The returned function restores the depth.
func (p *parser) deeper() func() {
	depth := p.depth
	if p.depth++; p.depth > maxDepth {
		p.fail("the statement is nested too deeply")
	}
	return func() { p.depth = depth }
}

func (p *parser) atIdentifier() bool {
	t := p.peek()
	isPlainName := t.kind == word && !slices.Contains(reserved, t.text)
	return t.kind == quotedName || isPlainName
}

func (p *parser) identifier() string {
	if !p.atIdentifier() {
		p.fail("expect a name")
	}
	return strings.ToLower(p.next().text)
}

func (p *parser) name() Name {
	name := Name{p.identifier()}
	for !p.at(".", "*") && p.accept(".") {
		name = append(name, p.identifier())
	}
	return name
}

// text parses a string literal. Adjacent literals are joined into one string.
func (p *parser) text() string {
	if p.peek().kind != text {
		p.fail("expect a string")
	}
	var joined strings.Builder
	for p.peek().kind == text {
		joined.WriteString(p.next().text)
	}
	return joined.String()
}

func (p *parser) integer() int {
	n, err := strconv.Atoi(p.peek().text)
	if p.peek().kind != number || err != nil {
		p.fail("expect a whole number")
	}
	p.next()
	return n
}

func list[T any](p *parser, item func() T) []T {
	items := []T{item()}
	for p.accept(",") {
		items = append(items, item())
	}
	return items
}

func bracketed[T any](p *parser, item func() T) []T {
	p.expect("(")
	items := list(p, item)
	p.expect(")")
	return items
}
