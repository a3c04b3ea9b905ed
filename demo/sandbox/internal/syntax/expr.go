package syntax

import (
	"strconv"
	"strings"

	"github.com/maxsync/maxsync/demo/sandbox/internal/value"
)

// arithmetic lists the binary operators by precedence, from the lowest to the highest.
var arithmetic = [][]string{{"|"}, {"&"}, {"||"}, {"+", "-"}, {"*", "/", "%", "DIV"}, {"^"}}

var synonyms = map[string]string{"==": "=", "!=": "<>", "REGEXP": "RLIKE"}

func operation(op string, args ...*Expr) *Expr { return &Expr{Op: op, Args: args} }

func negatedIf(negated bool, e *Expr) *Expr {
	if negated {
		return operation("NOT", e)
	}
	return e
}

func (p *parser) expr() *Expr {
	defer p.deeper()()
	return p.chain("OR", func() *Expr { return p.chain("AND", p.negation) })
}

// chain parses a series of ANDs or ORs into one expression with many arguments, so that a long series does not make a deep tree.
func (p *parser) chain(op string, operand func() *Expr) *Expr {
	args := []*Expr{operand()}
	for p.accept(op) {
		args = append(args, operand())
	}
	if len(args) == 1 {
		return args[0]
	}
	return operation(op, args...)
}

func (p *parser) negation() *Expr {
	defer p.deeper()()
	if p.acceptAny("NOT", "!") != "" {
		return operation("NOT", p.negation())
	}
	left := p.binary(0)
	for next := p.predicate(left); next != nil; next = p.predicate(left) {
		p.deeper()
		left = next
	}
	return left
}

// predicate parses the comparison or other test that follows the expression left. It returns nil if no test follows.
func (p *parser) predicate(left *Expr) *Expr {
	if p.accept("IS") {
		negated := p.accept("NOT")
		if p.accept("DISTINCT", "FROM") {
			return negatedIf(!negated, operation("<=>", left, p.binary(0)))
		}
		p.expect("NULL")
		return negatedIf(negated, operation("IS NULL", left))
	}
	negated := p.accept("NOT")
	op := p.acceptAny("BETWEEN", "IN", "LIKE", "RLIKE", "REGEXP")
	if op == "" && negated {
		p.unexpected()
	} else if op == "" {
		op = p.acceptAny("=", "==", "<>", "!=", "<", "<=", ">", ">=", "<=>")
	}
	switch {
	case op == "":
		return nil
	case op == "BETWEEN":
		low := p.binary(0)
		p.expect("AND")
		return negatedIf(negated, operation("AND", operation(">=", left, low), operation("<=", left, p.binary(0))))
	case op == "IN" && p.atQuery():
		return negatedIf(negated, &Expr{Op: op, Args: []*Expr{left}, Query: p.subquery()})
	case op == "IN":
		return negatedIf(negated, operation(op, append([]*Expr{left}, bracketed(p, p.expr)...)...))
	case synonyms[op] != "":
		op = synonyms[op]
	}
	return negatedIf(negated, operation(op, left, p.binary(0)))
}

func (p *parser) binary(level int) *Expr {
	if level == len(arithmetic) {
		return p.unary()
	}
	defer func(depth int) { p.depth = depth }(p.depth)
	left := p.binary(level + 1)
	for op := p.acceptAny(arithmetic[level]...); op != ""; op = p.acceptAny(arithmetic[level]...) {
		p.deeper()
		left = operation(op, left, p.binary(level+1))
	}
	return left
}

func (p *parser) unary() *Expr {
	defer p.deeper()()
	switch {
	case p.accept("+"):
		return p.unary()
	case !p.accept("-"):
		return p.primary()
	case p.peek().kind == number:
		return &Expr{Op: Number, Text: "-" + p.next().text}
	}
	return operation(Negate, p.unary())
}

func (p *parser) primary() *Expr {
	if literal := p.literal(); literal != nil {
		return literal
	}
	switch {
	case p.accept("*"):
		return &Expr{Op: Star}
	case p.accept("CASE"):
		return p.caseExpr()
	case p.accept("EXISTS"):
		return &Expr{Op: "EXISTS", Query: p.subquery()}
	case p.accept("CAST", "("):
		cast := operation(Cast, p.expr())
		p.expect("AS")
		cast.Type = p.dataType()
		p.expect(")")
		return cast
	case p.atQuery():
		return &Expr{Op: Scalar, Query: p.subquery()}
	case p.accept("("):
		inner := p.expr()
		p.expect(")")
		return inner
	case p.peek().kind == word && p.tokens[1].kind == symbol && p.tokens[1].text == "(":
		return p.call()
	}
	name := p.name()
	if p.accept(".", "*") {
		return &Expr{Op: Star, Name: name}
	}
	return &Expr{Op: Column, Name: name}
}

func (p *parser) literal() *Expr {
	t := p.peek()
	typed := value.Of(value.Kind(t.text))
	switch {
	case t.kind == number:
		return &Expr{Op: Number, Text: p.next().text}
	case t.kind == text:
		return &Expr{Op: Literal, Type: value.Of(value.String), Text: p.text()}
	case p.accept("NULL"):
		return &Expr{Op: Literal, Type: value.Of(value.Null)}
	case p.accept("TRUE"), p.accept("FALSE"):
		return &Expr{Op: Literal, Type: value.Of(value.Boolean), Text: t.text}
	case t.kind != word || p.tokens[1].kind != text:
	case p.accept("X"):
		return &Expr{Op: Call, Text: "UNHEX", Args: []*Expr{p.literal()}}
	case typed.IsTime() || typed.Kind == value.JSON:
		p.next()
		return &Expr{Op: Cast, Type: typed, Args: []*Expr{p.literal()}}
	}
	return nil
}

func (p *parser) caseExpr() *Expr {
	var subject *Expr
	if !p.at("WHEN") {
		subject = p.expr()
	}
	result := operation(Case)
	for more := true; more; more = p.at("WHEN") {
		p.expect("WHEN")
		condition := p.expr()
		if subject != nil {
			condition = operation("=", subject, condition)
		}
		p.expect("THEN")
		result.Args = append(result.Args, condition, p.expr())
	}
	otherwise := &Expr{Op: Literal, Type: value.Of(value.Null)}
	if p.accept("ELSE") {
		otherwise = p.expr()
	}
	p.expect("END")
	result.Args = append(result.Args, otherwise)
	return result
}

func (p *parser) call() *Expr {
	call := &Expr{Op: Call, Text: p.next().text}
	p.expect("(")
	call.Distinct = p.accept("DISTINCT")
	if !p.at(")") {
		call.Args = list(p, p.expr)
	}
	p.expect(")")
	if p.accept("OVER", "(") {
		call.Over = &Window{}
		if p.accept("PARTITION", "BY") {
			call.Over.PartitionBy = list(p, p.expr)
		}
		call.Over.OrderBy = p.orderBy()
		call.Over.Frame = p.frame()
		p.expect(")")
	}
	return call
}

func (p *parser) frame() string {
	unit := p.acceptAny("ROWS", "RANGE")
	switch {
	case unit == "":
		return ""
	case !p.accept("BETWEEN"):
		return unit + " " + p.frameBound()
	}
	first := p.frameBound()
	p.expect("AND")
	return strings.Join([]string{unit, "BETWEEN", first, "AND", p.frameBound()}, " ")
}

func (p *parser) frameBound() string {
	if p.accept("CURRENT", "ROW") {
		return "CURRENT ROW"
	}
	distance := p.acceptAny("UNBOUNDED")
	if distance == "" {
		distance = strconv.Itoa(p.integer())
	}
	if p.accept("PRECEDING") {
		return distance + " PRECEDING"
	}
	p.expect("FOLLOWING")
	return distance + " FOLLOWING"
}
