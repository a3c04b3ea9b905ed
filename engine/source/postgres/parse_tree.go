package postgres

import (
	"encoding/binary"
	"errors"
	"iter"
	"strconv"
	"strings"
)

// Lineage is read from the server's own parse trees. In them every name is already resolved to a table, column or function, so
// MaxSync needs no SQL parser that could disagree with the server's. A tree's text looks like this:
//
// {OPEXPR :opfuncid 65 :args ({VAR :varno 1 :varattno 2} {CONST :constvalue 4 [ 7 0 0 0 ]})}

var errTree = errors.New("the server's parse tree has an unknown form")

// node is a part of a parse tree: a record with a tag and fields, a list of items, or a word. A nil node is an absent one.
type node struct {
	tag    string
	fields map[string]*node
	// items holds the elements of a list, or the field values of a record in order.
	items []*node
	// word is the text of a single token, or the bytes of a constant.
	word string
}

func (n *node) get(field string) *node {
	if n == nil {
		return nil
	}
	return n.fields[field]
}

func (n *node) is(tag string) bool { return n != nil && n.tag == tag }

func (n *node) text(field string) string {
	if value := n.get(field); value != nil {
		return value.word
	}
	return ""
}

func (n *node) number(field string) int {
	number, _ := strconv.Atoi(n.text(field))
	return number
}

func (n *node) flag(field string) bool { return n.text(field) == "true" }

func (n *node) list(field string) []*node {
	if value := n.get(field); value != nil {
		return value.items
	}
	return nil
}

// records yields every record at or below a node.
func (n *node) records() iter.Seq[*node] {
	return func(yield func(*node) bool) { n.visit(yield) }
}

func (n *node) visit(yield func(*node) bool) bool {
	if n == nil {
		return true
	}
	if n.tag != "" && !yield(n) {
		return false
	}
	for _, item := range n.items {
		if !item.visit(yield) {
			return false
		}
	}
	return true
}

// function returns the id of the function that a record calls, or 0.
func (n *node) function() int {
	return max(n.number("funcid"), n.number("opfuncid"), n.number("aggfnoid"), n.number("winfnoid"))
}

func parseTree(text string) (*node, error) {
	r := treeReader{rest: text}
	root := r.value(r.next())
	if r.broken || r.next() != "" {
		return nil, errTree
	}
	return root, nil
}

type treeReader struct {
	rest   string
	broken bool
}

// next returns a bracket, or a word with its backslashes. It returns "" at the end.
func (r *treeReader) next() string {
	r.rest = strings.TrimLeft(r.rest, " \t\n")
	end := 0
	for end < len(r.rest) && !strings.ContainsRune(" \t\n(){}", rune(r.rest[end])) {
		if r.rest[end] == '\\' {
			end++
		}
		end++
	}
	end = min(max(end, 1), len(r.rest))
	token := r.rest[:end]
	r.rest = r.rest[end:]
	return token
}

func (r *treeReader) value(token string) *node {
	switch token {
	case "<>":
		return nil
	case "{":
		return r.record()
	case "(":
		list := &node{}
		for token = r.next(); token != ")" && !r.broken; token = r.next() {
			list.items = append(list.items, r.value(token))
		}
		return list
	case "", ")", "}":
		r.broken = true
	}
	// The server wraps a long tree by replacing spaces with newlines, even inside a name.
	return &node{word: strings.ReplaceAll(token, "\n", " ")}
}

func (r *treeReader) record() *node {
	record := &node{tag: r.next(), fields: map[string]*node{}}
	for token := r.next(); token != "}" && !r.broken; token = r.next() {
		field, isField := strings.CutPrefix(token, ":")
		value := r.value(r.next())
		if field == "constvalue" && value != nil {
			value.word = r.bytes()
		}
		r.broken = r.broken || !isField
		record.fields[field], record.items = value, append(record.items, value)
	}
	return record
}

func (r *treeReader) bytes() string {
	var bytes []byte
	r.broken = r.broken || r.next() != "["
	for token := r.next(); token != "]" && !r.broken; token = r.next() {
		number, err := strconv.Atoi(token)
		bytes, r.broken = append(bytes, byte(number)), err != nil
	}
	return string(bytes)
}

// constantKeys returns the JSON keys that a constant names: one for a text, several for an array of texts, and none for an array
// index. It returns false for anything else, such as a key that is computed for each row.
func (n *node) constantKeys() (keys []string, known bool) {
	switch {
	case n.is("RELABELTYPE"):
		return n.get("arg").constantKeys()
	case n.is("ARRAYEXPR"):
		return keysOfEach(n.list("elements"))
	case !n.is("CONST"):
		return nil, false
	}
	// A value of varying length begins with four bytes of length. An array of one dimension has 20 more before its elements.
	const lengthBytes, arrayHeader = 4, 24
	switch value := n.text("constvalue"); n.number("consttype") {
	case oidInt4:
		return nil, true
	case oidText, oidVarchar:
		return []string{value[min(lengthBytes, len(value)):]}, true
	case oidTextArray:
		if len(value) < arrayHeader || binary.LittleEndian.Uint64([]byte(value[lengthBytes:])) != 1 {
			return nil, false
		}
		for rest := value[arrayHeader:]; len(rest) >= lengthBytes; {
			size := int(binary.LittleEndian.Uint32([]byte(rest[:lengthBytes])) >> 2)
			if size < lengthBytes || size > len(rest) {
				return nil, false
			}
			keys, rest = append(keys, rest[lengthBytes:size]), rest[min((size+3)&^3, len(rest)):]
		}
		return keys, true
	}
	return nil, false
}

func keysOfEach(nodes []*node) (keys []string, known bool) {
	for _, n := range nodes {
		more, known := n.constantKeys()
		if !known {
			return nil, false
		}
		keys = append(keys, more...)
	}
	return keys, true
}
