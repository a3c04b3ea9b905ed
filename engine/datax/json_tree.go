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

// node is a JSON value of the imported file, with its path. A key that the file lacks is represented by a node of kind absent.
type node struct {
	kind  kind
	path  string
	text  string
	items []*node
	byKey map[string]*node
	// reported is set once the report covers this node and everything inside it.
	reported bool
	// overridden is set if the same key appears again later in the object, so that this value is unused.
	overridden bool
}

func (n *node) pathOf(key string) string { return strings.TrimPrefix(n.path+"."+key, ".") }

// at returns the node at a path of nested keys. It never returns nil: a missing key gives a node of kind absent.
func (n *node) at(keys ...string) *node {
	for _, key := range keys {
		next := n.byKey[key]
		if next == nil {
			next = &node{path: n.pathOf(key)}
		}
		n = next
	}
	return n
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
	return strings.TrimSpace(n.text) == "" && !slices.ContainsFunc(n.items, func(item *node) bool { return !item.isEmpty() })
}

// either returns the first non-empty one of several alternative keys, such as userName and username. The others are reported as
// having no effect.
func (c *converter) either(parent *node, keys ...string) *node {
	chosen := parent.at(keys[0])
	for _, key := range keys[1:] {
		if other := parent.at(key); chosen.isEmpty() && !other.isEmpty() {
			chosen = other
		} else {
			c.ignore(other, "%s says this instead.", chosen.path)
		}
	}
	return chosen
}

// raw returns a scalar's text without substituting parameters. It refuses a list or an object.
func (c *converter) raw(n *node) string {
	if n.kind > scalar && !n.isEmpty() {
		c.refuse(n, "Give a single value here, not a list or an object.")
	}
	return n.text
}

// required refuses the import if a mandatory key is missing or empty. It returns the node, for chaining.
func (c *converter) required(n *node) *node {
	if n.isEmpty() {
		c.refuse(n, "This is required.")
	}
	return n
}

func (c *converter) boolean(n *node) bool {
	text := strings.ToLower(c.text(n))
	if text != "" && text != "true" && text != "false" {
		c.refuse(n, "Write true or false.")
	}
	return text == "true"
}

// number returns a key's integer value. It returns false if the key is empty, or is not an integer, in which case it also refuses
// the key.
func (c *converter) number(n *node) (int, bool) {
	text := c.text(n)
	number, err := strconv.Atoi(text)
	if err != nil && text != "" {
		c.refuse(n, "Give a whole number, in digits only.")
	}
	return number, err == nil
}
