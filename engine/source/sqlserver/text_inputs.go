package sqlserver

import (
	"slices"
	"strings"
)

var (
	// textOperators search or change the value beside them. THEN and ELSE hand it to an expression whose end is not looked for.
	textOperators = strings.Fields("+ | < > like not between collate then else")
	// beforeGroup are the words after which a bracket opens a subquery or a group of conditions, and not a call.
	beforeGroup = strings.Fields("select from join apply as in exists where on having and or not union all intersect except")
)

// textNames lists the names that the tokens may search or change as text. It leaves out a name that is only returned, sorted by, tested
// for equality, or read by JSON_VALUE.
func textNames(tokens []token) (names []token) {
	for i, w := range tokens {
		first := i
		for tokenAt(tokens, first-1).is(".") {
			first -= 2
		}
		if w.isName() && !tokenAt(tokens, i+1).is("(", ".") && isReadAsText(tokens, first, i) {
			names = append(names, w)
		}
	}
	return names
}

// isReadAsText reports whether the value of tokens[first:last+1] may be searched or changed as text.
func isReadAsText(tokens []token, first, last int) bool {
	if tokenAt(tokens, first-1).is(textOperators...) || tokenAt(tokens, last+1).is(textOperators...) {
		return true
	}
	open, end := bracket(tokens, first, -1), bracket(tokens, last, 1)
	switch called := tokenAt(tokens, open-1); {
	case open < 0, called.is("json_value", "isjson", "count", "len", "datalength"):
		return false
	case called.is("json_query"):
		return isReadAsText(tokens, open-1, end)
	case called.isName() && !called.is(beforeGroup...):
		return true
	}
	return isReadAsText(tokens, open, end)
}

// bracket returns the position of the bracket that encloses a token, searching backwards if step is -1. If there is none, the position is
// outside the tokens.
func bracket(tokens []token, at, step int) int {
	for depth := 0; depth >= 0; {
		if at += step; at < 0 || at >= len(tokens) {
			break
		} else if tokens[at].is("(") {
			depth += step
		} else if tokens[at].is(")") {
			depth -= step
		}
	}
	return at
}

// hasAlias reports whether one of the names may be an alias that a subquery gives to a column.
func hasAlias(tokens, names []token, relations []*relation) bool {
	var aliases []token
	selects := 0
	for i, w := range tokens {
		if w.is("select") {
			selects++
		} else if w.is("as") {
			aliases = append(aliases, tokenAt(tokens, i+1))
		}
	}
	return selects > 1 && slices.ContainsFunc(names, func(name token) bool {
		isColumn := slices.ContainsFunc(relations, func(r *relation) bool {
			return slices.ContainsFunc(r.attributes, func(a attribute) bool { return strings.EqualFold(a.Name, name.text) })
		})
		return mentions(aliases, name.text) || (!isColumn && !keywords[strings.ToLower(name.text)])
	})
}
