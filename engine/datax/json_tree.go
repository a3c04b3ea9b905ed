package datax

import (
	"slices"
	"strconv"
	"strings"
)

type kind uint8

const (
	absent kind = iota
	null
	// scalar is text, a number or a boolean. These files write each of them with or without quotes.
	scalar
	list
	object
)

// node is a JSON value of the imported file, with its path. A key that the file lacks is represented by a node of kind absent. The
// methods that read a node's value refuse one that is wrong, in the report of the node's file.
type node struct {
	file *document
	kind kind
	path string
	// literal is a scalar's text as the file writes it, with no parameter filled in.
	literal string
	items   []*node
	byKey   map[string]*node
	// reported is set once the report covers this node and everything inside it.
	reported bool
	// isStep is set for the reader and the writer. An unknown key inside them is refused, because it could change the rows.
	isStep bool
	// overridden is set if the same key appears again later in the object, so that this value is unused.
	overridden bool
}

func (n *node) pathOf(key string) string { return strings.TrimPrefix(n.path+"."+key, ".") }

// at returns the node at a path of nested keys. It never returns nil: a missing key gives a node of kind absent.
func (n *node) at(keys ...string) *node {
	for _, key := range keys {
		next := n.byKey[key]
		if next == nil {
			next = &node{file: n.file, path: n.pathOf(key)}
		}
		n = next
	}
	return n
}

// holding returns a scalar that is reported under n's path, for a value that has been derived from n's own.
func (n *node) holding(text string) *node {
	return &node{file: n.file, kind: scalar, path: n.path, literal: text}
}

// all returns a list's items. A single value counts as a list of one.
func (n *node) all() []*node {
	switch {
	case n.kind == list:
		return n.items
	case n.isEmpty():
		return nil
	}
	return []*node{n}
}

func (n *node) isEmpty() bool {
	return strings.TrimSpace(n.literal) == "" && !slices.ContainsFunc(n.items, func(item *node) bool { return !item.isEmpty() })
}

// either returns the first non-empty one of several alternative keys, such as userName and username. The others are reported as
// having no effect.
func (n *node) either(keys ...string) *node {
	chosen := n.at(keys[0])
	for _, key := range keys[1:] {
		if other := n.at(key); chosen.isEmpty() && !other.isEmpty() {
			chosen = other
		} else {
			other.yieldsTo(chosen)
		}
	}
	return chosen
}

// raw returns a scalar's text without substituting parameters. It refuses a list or an object.
func (n *node) raw() string {
	if n.kind > scalar && !n.isEmpty() {
		n.refuse("Give a single value here, not a list or an object.")
	}
	return n.literal
}

// required refuses the import if a mandatory key is missing or empty. It returns the node, for chaining.
func (n *node) required() *node {
	if n.isEmpty() {
		n.refuse("This is required.")
	}
	return n
}

func (n *node) boolean() bool {
	text := strings.ToLower(n.text())
	if text != "" && text != "true" && text != "false" {
		n.refuse("Write true or false.")
	}
	return text == "true"
}

// number returns a key's integer value. It returns false if the key is empty, or is not an integer, in which case it also refuses
// the key.
func (n *node) number() (int, bool) {
	text := n.text()
	number, err := strconv.Atoi(text)
	if err != nil && text != "" {
		n.refuse("Give a whole number, in digits only.")
	}
	return number, err == nil
}
