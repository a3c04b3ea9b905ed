package syntax

func (p *parser) query() *Query {
	return p.queryAfter(p.with())
}

// atQuery reports whether a bracket opens a query.
func (p *parser) atQuery() bool { return p.at("(", "SELECT") || p.at("(", "WITH") }

func (p *parser) subquery() *Query {
	p.expect("(")
	query := p.query()
	p.expect(")")
	return query
}

func (p *parser) with() []CommonTable {
	if !p.accept("WITH") {
		return nil
	}
	return list(p, func() CommonTable {
		table := CommonTable{Name: p.identifier()}
		if p.at("(") {
			table.Columns = bracketed(p, p.identifier)
		}
		p.expect("AS")
		table.Query = p.subquery()
		return table
	})
}

func (p *parser) queryAfter(with []CommonTable) *Query {
	defer p.deeper()()
	query := p.queryTerm()
	for operator := p.setOperator(); operator != ""; operator = p.setOperator() {
		p.deeper()
		query = &Query{Left: query, Operator: operator, Right: p.queryTerm()}
	}
	query.With, query.OrderBy = with, p.orderBy()
	// DISTRIBUTE BY and CLUSTER BY only arrange rows among the service's workers, so the sandbox ignores them.
	if p.accept("DISTRIBUTE", "BY") || p.accept("CLUSTER", "BY") {
		list(p, p.expr)
	}
	if p.accept("SORT", "BY") {
		list(p, p.order)
	}
	if p.accept("LIMIT") {
		query.Limit = new(p.integer())
		if p.accept(",") {
			query.Offset, query.Limit = *query.Limit, new(p.integer())
		} else if p.accept("OFFSET") {
			query.Offset = p.integer()
		}
	}
	return query
}

func (p *parser) setOperator() string {
	operator := p.acceptAny("UNION", "INTERSECT", "EXCEPT", "MINUS")
	if operator == "MINUS" {
		operator = "EXCEPT"
	}
	if operator != "" && p.acceptAny("ALL", "DISTINCT") == "ALL" {
		operator += " ALL"
	}
	return operator
}

func (p *parser) queryTerm() *Query {
	switch {
	case p.at("("):
		return &Query{Left: p.subquery()}
	case p.at("VALUES"):
		return p.values()
	}
	return &Query{Select: p.selectBlock()}
}

func (p *parser) values() *Query {
	p.expect("VALUES")
	return &Query{Values: list(p, func() []*Expr { return bracketed(p, p.expr) })}
}

func (p *parser) selectBlock() *Select {
	p.expect("SELECT")
	block := &Select{Distinct: p.acceptAny("ALL", "DISTINCT") == "DISTINCT"}
	block.Items = list(p, func() Item { return Item{Expr: p.expr(), Alias: p.alias()} })
	if p.accept("FROM") {
		block.From = p.joins()
	}
	block.Where = p.clause("WHERE")
	if p.accept("GROUP", "BY") {
		block.GroupBy = list(p, p.expr)
	}
	block.Having = p.clause("HAVING")
	block.Qualify = p.clause("QUALIFY")
	return block
}

func (p *parser) clause(keyword string) *Expr {
	if p.accept(keyword) {
		return p.expr()
	}
	return nil
}

func (p *parser) alias() string {
	if p.accept("AS") || p.atIdentifier() {
		return p.identifier()
	}
	return ""
}

func (p *parser) orderBy() []Order {
	if p.accept("ORDER", "BY") {
		return list(p, p.order)
	}
	return nil
}

func (p *parser) order() Order {
	order := Order{Expr: p.expr(), Descending: p.acceptAny("ASC", "DESC") == "DESC"}
	order.NullsFirst = !order.Descending
	if p.accept("NULLS", "FIRST") {
		order.NullsFirst = true
	} else if p.accept("NULLS", "LAST") {
		order.NullsFirst = false
	}
	return order
}

func (p *parser) joins() *Source {
	defer p.deeper()()
	source := p.singleSource()
	for join := p.joinKind(); join != ""; join = p.joinKind() {
		p.deeper()
		source = &Source{Join: join, Left: source, Right: p.singleSource(), On: p.clause("ON")}
		if source.On == nil && p.accept("USING") {
			source.Using = bracketed(p, p.identifier)
		}
	}
	return source
}

func (p *parser) joinKind() string {
	if p.accept(",") || p.accept("JOIN") {
		return "INNER"
	}
	kind := p.acceptAny("INNER", "CROSS", "LEFT", "RIGHT", "FULL")
	switch {
	case kind == "":
		return ""
	case kind == "LEFT" && (p.at("SEMI") || p.at("ANTI")):
		kind = p.next().text
	case kind != "INNER" && kind != "CROSS":
		p.accept("OUTER")
	}
	p.expect("JOIN")
	return kind
}

func (p *parser) singleSource() *Source {
	source := &Source{}
	switch {
	case p.at("VALUES"):
		source.Query = p.values()
	case p.at("("):
		source.Query = p.subquery()
	default:
		source.Table = p.name()
	}
	source.Alias = p.alias()
	if source.Alias != "" && p.at("(") {
		source.Columns = bracketed(p, p.identifier)
	}
	return source
}
